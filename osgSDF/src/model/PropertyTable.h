#pragma once

#include <osgSDF/src/model/Members.h>

#include <cstdint>
#include <functional>

namespace osgSDF {

/**
 * The properties of one class. They are declared on the members of a default instance, the prototype, which gives each
 * its type, its place and its default. What an add function returns is valid until the next one.
 */
class PropertyTable
{
public:
    PropertyTable(std::string_view className, const PropertyOwner& prototype)
        : keyword(className), _prototype(&prototype)
    {
    }

    static const PropertyTable& of(const PropertyOwner& owner) { return owner.getPropertyTable(); }

    template <class Type>
    Property& add(std::string_view name, const Type& member, Property::Range range = Property::Range::Any)
    {
        using Traits = MemberTraits<Type>;
        Property& property = properties.emplace_back(Property{name, Traits::kind, range});
        property.isOpaque = Traits::isOpaque;
        property.defaults = Traits::erase(member);
        property.member = {
            reinterpret_cast<std::intptr_t>(&member) - reinterpret_cast<std::intptr_t>(_prototype),
            [](const void* from) { return Traits::erase(*static_cast<const Type*>(from)); },
            [](void* to, AnyValue&& value) { *static_cast<Type*>(to) = Traits::restore(std::move(value)); },
            [](const void* from, void* to) { *static_cast<Type*>(to) = *static_cast<const Type*>(from); }};
        return property;
    }

    template <class Type>
    Property& addLength(std::string_view name, const Type& member, Property::Range range = Property::Range::NotNegative)
    {
        Property& property = add(name, member, range);
        property.dimension = 1;
        return property;
    }

    /** `words` name the enum's values, from 0 on. */
    template <class Type>
    Property& addChoice(std::string_view name, const Type& member, std::vector<std::string_view> words)
    {
        Property& property = add(name, member);
        property.kind = Property::Kind::Choice;
        property.words = std::move(words);
        return property;
    }

    void addImage(std::string_view name, const Asset& member, std::string_view channels, std::size_t longestSide)
    {
        add(name, member).kind = Property::Kind::Image;
        properties.back().items = {channels, 1, longestSide};
    }

    void addFile(std::string_view name, const Asset& member, decltype(Property::load) load)
    {
        add(name, member).kind = Property::Kind::Loaded;
        properties.back().load = load;
    }

    /** Marks the properties from `first` on as new in a format Version. An application may have taken their keywords.
     */
    void introduce(int formatVersion, std::string_view first);

    /** Ignores letter case. Null if there is no such property. */
    const Property* find(std::string_view name) const;
    /** Appends them. */
    void listKeywords(std::vector<std::string_view>& keywords) const;
    /** The property that a member of `owner` holds. */
    const Property& holding(const PropertyOwner& owner, const void* member) const;

    /** The name of the class in files and messages. */
    std::string_view keyword;
    std::vector<Property> properties;

private:
    const PropertyOwner* _prototype;
};

/** Runs the work of a setter. If that throws, it warns that `owner` is unchanged and returns false. */
bool trySetting(const PropertyOwner& owner, const std::function<void()>& work);

/** Warns if it is not. */
bool isSavableName(const PropertyOwner& owner, const std::string& name);

}
