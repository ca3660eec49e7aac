// The setters of every class that has properties. This is where an Error becomes a warning in OSG's log.

#include <osgSDF/src/model/NamedFiles.h>
#include <osgSDF/src/model/PropertyTable.h>

#include <osg/Notify>
#include <osgDB/Registry>

namespace osgSDF {

const Property* PropertyTable::find(std::string_view name) const
{
    for (const Property& property : properties)
        if (isSameWord(property.keyword, name))
            return &property;
    return nullptr;
}

void PropertyTable::introduce(int formatVersion, std::string_view first)
{
    for (auto property = properties.begin() + (find(first) - properties.data()); property != properties.end();
         ++property)
        std::tie(property->version, property->mayBeShadowed) = std::pair(formatVersion, true);
}

void PropertyTable::listKeywords(std::vector<std::string_view>& keywords) const
{
    for (const Property& property : properties)
        keywords.push_back(property.keyword);
}

const Property& PropertyTable::holding(const PropertyOwner& owner, const void* member) const
{
    for (const Property& property : properties)
        if (property.addressIn(owner) == member)
            return property;
    throw Error("That member is not declared as a property.");
}

bool trySetting(const PropertyOwner& owner, const std::function<void()>& work)
{
    try
    {
        work();
        return true;
    }
    catch (const std::exception& error)
    {
        OSG_WARN << "osgSDF: " << error.what() << " The " << PropertyTable::of(owner).keyword << " is unchanged."
                 << std::endl;
        return false;
    }
}

bool isSavableName(const PropertyOwner& owner, const std::string& name)
{
    return name.size() <= maxTextLength || trySetting(owner, [&] {
               Property{"Name", Property::Kind::Text}.check(Entry{name});
           });
}

bool PropertyOwner::assign(const void* member, const void* value)
{
    const auto work = [&] {
        const Property& property = getPropertyTable().holding(*this, member);
        AnyValue given = property.member.read(value);
        property.check(given);
        property.set(*this, std::move(given));
    };
    // A std::function holds a reference without allocating, and animations call setters by the thousand.
    return trySetting(*this, std::cref(work));
}

bool PropertyOwner::load(Asset& member, const std::string& fileName)
{
    if (fileName.empty())
        return set(member, nullptr);
    return trySetting(*this, [&] {
        const Property& property = getPropertyTable().holding(*this, &member);
        property.set(*this, {{}, {textEntry(property, fileName, osgDB::Registry::instance()->getOptions())}});
    });
}

bool PropertyOwner::setPixels(Asset& member, const osg::Image* image)
{
    if (!image)
        return set(member, nullptr);
    return trySetting(*this, [&] {
        const Property& property = getPropertyTable().holding(*this, &member);
        property.set(*this, {{}, {imageEntry(property, *image)}});
    });
}

std::string PropertyOwner::fileNameOf(const Asset& asset)
{
    return asset ? asset->text : "";
}

osg::ref_ptr<osg::Image> PropertyOwner::pixelsOf(const Asset& asset)
{
    return asset ? imageOf(*asset) : nullptr;
}

void PropertyOwner::copyProperties(const PropertyOwner& other)
{
    _bindings = other._bindings;
    for (const Property& property : getPropertyTable().properties)
        property.member.copy(property.addressIn(other), property.addressIn(*this));
}

}
