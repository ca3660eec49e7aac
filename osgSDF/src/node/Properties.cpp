#include <osgSDF/Properties>

#include <osgSDF/src/io/TreeSize.h>
#include <osgSDF/src/model/NamedFiles.h>
#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/node/FieldCache.h>
#include <osgSDF/src/node/ParameterAccess.h>
#include <osgSDF/src/shapes/Registry.h>
#include <osgSDF/src/tree/FlatTree.h>

#include <osgDB/Registry>

namespace osgSDF {
namespace {

using Kind = Property::Kind;
using Range = Property::Range;

/** A property, and which object holds it: the one that was given, or a shape's Material or Medium. */
struct Slot
{
    const Property* property;
    /** The default Material or Medium, or null for the object itself. */
    const PropertyOwner* attribute;
    PropertyInfo::Group group;
};

std::vector<Slot> slotsOf(const osg::Object& object)
{
    using Group = PropertyInfo::Group;
    std::vector<Slot> slots;
    const auto add = [&](const PropertyOwner& owner, Group group, std::size_t first = 0) {
        const std::vector<Property>& properties = PropertyTable::of(owner).properties;
        for (std::size_t i = first; i < properties.size(); ++i)
            slots.push_back(
                {&properties[i], &owner == dynamic_cast<const PropertyOwner*>(&object) ? nullptr : &owner, group});
    };
    if (const auto* owner = dynamic_cast<const PropertyOwner*>(&object))
        add(*owner, dynamic_cast<const ShapeAttribute*>(owner) ? Group::Material : Group::Own);
    if (!dynamic_cast<const Shape*>(&object))
        return slots;
    for (unsigned i = 0; i < ShapeType::commonCount; ++i)
        slots[i].group = i == ShapeType::color ? Group::Material : Group::Placement;
    // A Material's first property is Color, which the shape has itself.
    add(Material::getDefault(), Group::Material, 1);
    add(Medium::getDefault(), Group::Material);
    const ShapeType& type = declaredTypeOf(static_cast<const Shape&>(object));
    const auto isLeftOut = [&](const Slot& slot) {
        return slot.attribute ? type.find(slot.property->keyword) != nullptr
                              : slot.property->kind == Kind::Volume && !slot.property->items.form.empty();
    };
    slots.erase(std::remove_if(slots.begin(), slots.end(), isLeftOut), slots.end());
    return slots;
}

/** Null if the shape has no such attribute. */
const PropertyOwner* holderOf(const osg::Object& object, const Slot& slot)
{
    if (!slot.attribute)
        return dynamic_cast<const PropertyOwner*>(&object);
    return attributesOf(static_cast<const Shape&>(object))[slot.attribute == &Material::getDefault() ? 0 : 1];
}

std::optional<Slot> slotOf(const osg::Object& object, const std::string& keyword)
{
    for (const Slot& slot : slotsOf(object))
        if (isSameWord(slot.property->keyword, keyword))
            return slot;
    return {};
}

PropertyInfo::Kind publicKind(Kind kind)
{
    using Public = PropertyInfo::Kind;
    // clang-format off
    switch (kind)
    {
    case Kind::Color: return Public::Color;
    case Kind::Choice: return Public::Choice;
    case Kind::Flags: return Public::Flags;
    case Kind::Text: return Public::Text;
    case Kind::File: case Kind::Image: case Kind::Model: case Kind::Volume: case Kind::Loaded: return Public::File;
    case Kind::List: return Public::List;
    case Kind::Lists: return Public::Lists;
    case Kind::Named: return Public::Named;
    case Kind::Commands: return Public::Commands;
    default: return Public::Numbers;
    }
    // clang-format on
}

PropertyInfo infoOf(const Slot& slot)
{
    const Property& property = *slot.property;
    PropertyInfo info;
    info.keyword = property.keyword;
    info.kind = publicKind(property.kind);
    info.group = slot.group;
    info.defaults.assign(property.defaults.numbers.begin(), property.defaults.numbers.begin() + property.count());
    if (property.kind == Kind::List)
        info.defaults = property.defaults.entries.front().numbers;
    info.words.assign(property.words.begin(), property.words.end());
    for (std::size_t start = 0; start < property.items.form.size(); start += info.words.back().size() + 1)
        info.words.emplace_back(property.items.form.substr(start, property.items.form.find(' ', start) - start));
    const bool mayBeNegative = property.range == Range::Any || property.range == Range::NotZero;
    info.least = std::max(property.least, mayBeNegative                       ? -largestNumber
                                          : property.range == Range::Positive ? 1.0 / largestNumber
                                                                              : 0.0);
    info.most = std::min(property.most, property.range == Range::Fraction ? 1.0 : largestNumber);
    info.isWhole = property.range == Range::Whole;
    info.dimension = property.dimension;
    return info;
}

PropertyValue valueOf(const Entry& entry)
{
    PropertyValue value{entry.numbers, entry.text};
    if (entry.raster && entry.text.empty())
    {
        value.numbers = {static_cast<double>(entry.raster->width), static_cast<double>(entry.raster->height)};
        value.numbers.insert(value.numbers.end(), entry.raster->values.begin(), entry.raster->values.end());
    }
    return value;
}

/** Throws Error. */
AnyValue checkedValue(const Property& property, const PropertyValues& values)
{
    if (values.empty())
        return property.defaults;
    property.require(values.size() <=
                         (property.mayRepeat() || property.kind == Kind::Commands ? property.items.most : 1),
                     "is given too often");
    AnyValue result;
    for (const PropertyValue& value : values)
    {
        const auto isNamesake = [&](const Entry& entry) { return entry.text == value.text; };
        if (property.kind == Kind::Named && std::any_of(result.entries.begin(), result.entries.end(), isNamesake))
            property.require(false, value.text + " is given twice");
        if (!property.hasEntries())
        {
            if (value.numbers.size() != property.count())
                property.require(false, "takes " + std::to_string(property.count()) + " numbers, not " +
                                            std::to_string(value.numbers.size()));
            std::copy(value.numbers.begin(), value.numbers.end(), result.numbers.begin());
        }
        else if (property.kind >= Kind::List)
            result.entries.push_back({property.kind >= Kind::Named ? value.text : "", value.numbers});
        else if (!value.text.empty())
            result.entries.push_back(textEntry(property, value.text, osgDB::Registry::instance()->getOptions()));
        else if (!value.numbers.empty() && property.kind == Kind::Image)
            result.entries.push_back(imageEntry(property, value.numbers));
    }
    property.check(result);
    return result;
}

PropertyOwner& editableHolderOf(osg::Object& object, const Slot& slot)
{
    if (slot.attribute == &Material::getDefault())
        return *static_cast<Shape&>(object).getOrCreateMaterial();
    if (slot.attribute == &Medium::getDefault())
        return *static_cast<Shape&>(object).getOrCreateMedium();
    return dynamic_cast<PropertyOwner&>(object);
}

/** Where each number of a value lies, in the order of getProperty(). */
Terms placesIn(const Property& property, const AnyValue& value)
{
    Terms places;
    for (std::size_t i = 0; i < property.count() && property.words.empty(); ++i)
        places.push_back({0, i, {}});
    for (std::size_t entry = 0; entry < value.entries.size(); ++entry)
        for (std::size_t i = 0; i < value.entries[entry].numbers.size(); ++i)
            places.push_back({entry, i, {}});
    return places;
}

}

std::vector<std::string> getShapeKinds()
{
    std::vector<std::string> kinds;
    for (const ShapeType* type : allTypes())
        kinds.emplace_back(type->keyword);
    return kinds;
}

osg::ref_ptr<Shape> createShape(const std::string& kind)
{
    const ShapeType* type = findType(kind);
    return type ? type->create() : nullptr;
}

unsigned getMaxChildren(const Shape& shape)
{
    return declaredTypeOf(shape).mostChildren();
}

std::vector<PropertyInfo> getProperties(const osg::Object& object)
{
    const std::vector<Slot> slots = slotsOf(object);
    std::vector<PropertyInfo> all(slots.size());
    std::transform(slots.begin(), slots.end(), all.begin(), infoOf);
    return all;
}

PropertyValues getProperty(const osg::Object& object, const std::string& keyword)
{
    const std::optional<Slot> slot = slotOf(object, keyword);
    const PropertyOwner* holder = slot ? holderOf(object, *slot) : nullptr;
    if (!holder)
        return {};
    const AnyValue value = slot->property->get(*holder);
    PropertyValues values;
    if (value.isSet && !slot->property->hasEntries())
        values.push_back({{value.numbers.begin(), value.numbers.begin() + slot->property->count()}});
    for (const Entry& entry : value.entries)
        values.push_back(valueOf(entry));
    return values;
}

Problem setProperty(osg::Object& object, const std::string& keyword, const PropertyValues& values)
{
    const std::optional<Slot> slot = slotOf(object, keyword);
    if (!slot)
        return {std::string(object.className()) + " has no property \"" + keyword + "\"."};
    try
    {
        AnyValue value = checkedValue(*slot->property, values);
        slot->property->set(editableHolderOf(object, *slot), std::move(value));
        return {};
    }
    catch (const std::exception& problem)
    {
        return {problem.what(), std::string(slot->property->keyword)};
    }
}

std::vector<std::string> getExpressions(const osg::Object& object, const std::string& keyword)
{
    const std::optional<Slot> slot = slotOf(object, keyword);
    const PropertyOwner* holder = slot ? holderOf(object, *slot) : nullptr;
    if (!holder)
        return {};
    const Terms places = placesIn(*slot->property, slot->property->get(*holder));
    std::vector<std::string> texts(places.size());
    for (const Term& term : slot->property->termsOf(*holder))
        texts[std::lower_bound(places.begin(), places.end(), term) - places.begin()] = term.expression->text();
    return texts;
}

Problem ParameterOwner::setExpression(osg::Object& object, const std::string& keyword, std::size_t index,
                                      const std::string& text)
{
    const std::optional<Slot> slot = slotOf(object, keyword);
    if (!slot)
        return {std::string(object.className()) + " has no property \"" + keyword + "\"."};
    const Property& property = *slot->property;
    try
    {
        const PropertyOwner* holder = holderOf(object, *slot);
        AnyValue value = holder ? property.get(*holder) : property.defaults;
        const Terms places = placesIn(property, value);
        property.require(index < places.size(), "has no number " + std::to_string(index) + ", counting from 0");
        Term term = places[index];
        Terms terms = holder ? property.termsOf(*holder) : Terms();
        const auto [first, last] = std::equal_range(terms.begin(), terms.end(), term);
        const auto place = terms.erase(first, last);
        if (!text.empty())
        {
            term.expression = std::make_shared<const Expression>(text);
            terms.insert(place, term);
            *value.find(term) = asHeldBy(property, ParameterAccess::of(*this).evaluate(*term.expression));
            value.isSet = true;
            property.check(value);
            property.set(editableHolderOf(object, *slot), std::move(value));
        }
        if (holder || !text.empty())
            property.setTerms(editableHolderOf(object, *slot), std::move(terms));
        expressionsChanged();
        return {};
    }
    catch (const std::exception& problem)
    {
        return {problem.what(), std::string(property.keyword)};
    }
}

Problem findProblem(const Shape& shape)
{
    bool isOwn = true;
    try
    {
        checkBuild(shape, false);
        isOwn = false;
        flattenTree(shape);
        return {};
    }
    catch (const Error& problem)
    {
        return {problem.what() + std::string(isOwn ? "" : "."), std::string(problem.keyword), problem.line};
    }
}

std::optional<Problem> prepare(const Shape& shape, const std::atomic<bool>& isCancelled)
try
{
    const Cancellable cancellable(isCancelled);
    const Problem problem = findProblem(shape);
    const std::shared_ptr<FieldCache> cache = FieldCache::find(shape);
    const std::string refusal = cache && problem.message.empty() ? cache->gpuField()->refusal : "";
    return refusal.empty() ? problem : Problem{"The node cannot be drawn: " + refusal + "."};
}
catch (const std::bad_alloc&)
{
    return Problem{"There is not enough memory."};
}
catch (const Cancelled&)
{
    return {};
}

}
