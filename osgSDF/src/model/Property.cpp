#include <osgSDF/src/model/Property.h>

#include <cmath>

namespace osgSDF {
namespace {

void checkNumber(double value, const Property& property)
{
    using Range = Property::Range;
    const Range range = property.range;
    property.require(std::isfinite(value), "must be a finite number");
    property.require(range != Range::Fraction || (value >= 0.0 && value <= 1.0), "must lie between 0 and 1");
    property.require(range != Range::NotNegative || value >= 0.0, "must not be negative");
    property.require(range != Range::Positive || value > 0.0, "must be greater than 0");
    property.require(range != Range::NotZero || value != 0.0, "must not be 0");
    property.require(std::abs(value) <= largestNumber, "must not be larger than 1e15");
    property.require((range != Range::Positive && range != Range::NotZero) || std::abs(value) >= 1.0 / largestNumber,
                     "must not be nearer to 0 than 1e-15");
    property.require(range != Range::Whole || value == std::floor(value), "must be a whole number");
    if (value < property.least || value > property.most)
        property.require(false, "must lie between " + numberText(property.least) + " and " + numberText(property.most));
}

void checkWords(double value, const Property& property)
{
    const bool isFlags = property.kind == Property::Kind::Flags;
    const std::size_t end = isFlags ? std::size_t(1) << property.words.size() : property.words.size();
    if (!(value >= (isFlags ? 1.0 : 0.0) && value < static_cast<double>(end) && value == std::floor(value)))
        property.require(false, property.wordRule());
}

void checkList(const std::vector<double>& numbers, const Property& property)
{
    const Property::Items& items = property.items;
    const std::size_t stride = items.stride();
    const std::string form = "\"" + std::string(items.form) + "\"";
    property.require(numbers.size() <= items.most * stride,
                     "must have at most " + std::to_string(items.most) + " of " + form);
    property.require(numbers.size() % stride == 0,
                     "must have its numbers in groups of " + form + ", but has " + std::to_string(numbers.size()));
    property.require(numbers.size() >= items.fewest * stride,
                     "must have at least " + std::to_string(items.fewest) + " of " + form);
    for (const double number : numbers)
        checkNumber(number, property);
    if (items.check && !numbers.empty())
        items.check(property, numbers);
}

void checkCommand(const Entry& command, const Property& property)
{
    const auto word = std::find(property.words.begin(), property.words.end(), command.text);
    if (word == property.words.end())
        throw Error("Each command of " + std::string(property.keyword) + " " + property.wordRule() + ".");
    const std::string_view form = property.forms[static_cast<std::size_t>(word - property.words.begin())];
    Property list{*word, Property::Kind::List};
    list.items = {form, 1, property.items.most};
    form.empty() ? list.require(command.numbers.empty(), "takes no numbers") : checkList(command.numbers, list);
}

bool haveSameNumbers(const AnyValue& a, const AnyValue& b)
{
    const auto areSame = [](const Entry& x, const Entry& y) { return x.text == y.text && x.numbers == y.numbers; };
    return a.numbers == b.numbers && a.isSet == b.isSet &&
           std::equal(a.entries.begin(), a.entries.end(), b.entries.begin(), b.entries.end(), areSame);
}

}

double* AnyValue::find(const Term& term)
{
    if (entries.empty())
        return term.entry == 0 && term.index < numbers.size() ? &numbers[term.index] : nullptr;
    const bool isThere = term.entry < entries.size() && term.index < entries[term.entry].numbers.size();
    return isThere ? &entries[term.entry].numbers[term.index] : nullptr;
}

Property& Property::between(double low, double high)
{
    std::tie(least, most) = std::pair(low, high);
    return *this;
}

unsigned Property::count() const
{
    if (hasEntries())
        return 0;
    return kind == Kind::Color                           ? 4
           : kind == Kind::Vector || kind == Kind::Scale ? 3
           : kind == Kind::Span || kind == Kind::Pair    ? 2
                                                         : 1;
}

std::string Property::wordRule() const
{
    std::string rule = kind == Kind::Flags ? "must be one or more of" : "must be one of";
    for (const std::string_view word : words)
        rule.append(" ").append(word);
    return rule;
}

void Property::require(bool holds, std::string_view rule) const
{
    if (!holds)
        throw Error(std::string(keyword) + " " + std::string(rule) + ".");
}

void Property::check(const AnyValue& value) const
{
    for (const Entry& entry : value.entries)
        check(entry);
    if (kind == Kind::Commands)
        return require(value.entries.size() <= items.most, "has more than " + std::to_string(items.most) + " commands");
    if (!words.empty())
        return checkWords(value.numbers[0], *this);
    for (unsigned i = 0; i < count(); ++i)
        checkNumber(value.numbers[i], *this);
    require(kind != Kind::Span || wraps || value.numbers[0] <= value.numbers[1], "must have the lower number first");
    require(!isOpaque || value.numbers[3] == 1.0, "must have an alpha of 1. Only Color can be translucent");
}

void Property::check(const Entry& entry) const
{
    if (entry.text.size() > maxTextLength)
        require(false, "is longer than the limit of " + std::to_string(maxTextLength) + " bytes");
    if (kind == Kind::Commands)
        checkCommand(entry, *this);
    else if (kind >= Kind::List)
        checkList(entry.numbers, *this);
    // A name is saved without quotes.
    const bool isWord = kind == Kind::Named && !entry.text.empty() &&
                        lowerCase(entry.text).find_first_not_of(wordLetters) == std::string::npos;
    require(kind != Kind::Named || isWord, "takes a name of letters, digits and underscores");
}

void Property::set(PropertyOwner& owner, AnyValue value) const
{
    Terms terms = std::move(value.terms);
    const Terms& oldTerms = termsOf(owner);
    bool isSame = false;
    if (!hasEntries() || !oldTerms.empty())
    {
        AnyValue old = get(owner);
        isSame = haveSameNumbers(old, value);
        const auto stays = [&](const Term& term) {
            const bool isThere = value.isSet && value.entries.empty() == old.entries.empty() && value.find(term);
            return isThere && *value.find(term) == *old.find(term);
        };
        if (terms.empty())
            std::copy_if(oldTerms.begin(), oldTerms.end(), std::back_inserter(terms), stays);
    }
    if (!isSame)
        member.write(addressIn(owner), std::move(value));
    if (terms != oldTerms)
        setTerms(owner, std::move(terms));
    else if (!isSame)
        owner.propertyChanged(*this);
}

const Terms& Property::termsOf(const PropertyOwner& owner) const
{
    // Never destroyed: a host may keep shapes in statics of its own.
    static const Terms& nothing = *new Terms;
    if (!owner._bindings)
        return nothing;
    const auto found = owner._bindings->find(keyword);
    return found == owner._bindings->end() ? nothing : found->second;
}

void Property::setTerms(PropertyOwner& owner, Terms terms) const
{
    // Clones share the bindings.
    Bindings all = owner._bindings ? *owner._bindings : Bindings();
    all.erase(keyword);
    if (!terms.empty())
        all[keyword] = std::move(terms);
    owner._bindings = all.empty() ? nullptr : std::make_shared<const Bindings>(std::move(all));
    owner.propertyChanged(*this);
}

bool Property::isDefault(const AnyValue& value) const
{
    if (kind == Kind::List)
        return value.entries.front().numbers == defaults.entries.front().numbers;
    return value.entries.empty() && value.numbers == defaults.numbers && value.isSet == defaults.isSet;
}

void* Property::addressIn(const PropertyOwner& owner) const
{
    auto& editable = const_cast<PropertyOwner&>(owner);
    return member.locate ? member.locate(editable, member.offset) : reinterpret_cast<char*>(&editable) + member.offset;
}

}
