#include <osgSDF/tree/Declaration.h>

#include <mutex>

namespace osgSDF {
namespace {

struct Added
{
    std::recursive_mutex mutex;
    std::vector<const Declaration*> declarations;
};

Added& added()
{
    // Never destroyed: a host may keep shapes in statics of its own.
    static auto* const all = new Added;
    return *all;
}

char lowerLetter(char c)
{
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

}

const std::vector<Property>& commonProperties()
{
    using Kind = Property::Kind;
    using Range = Property::Range;
    static const auto* const properties =
        new std::vector<Property>{{"Scale", Kind::Scale, Range::NotZero, {1, 1, 1}},
                                  {"Rotation", Kind::Vector, Range::Any, {0, 0, 0}},
                                  inLengths({"Position", Kind::Vector, Range::Any, {0, 0, 0}}),
                                  // No one can set a negative alpha, so it stands for "inherited".
                                  {"Color", Kind::Color, Range::Fraction, {1, 1, 1, -1}}};
    return *properties;
}

Declaration::Declaration(std::string_view name, Factory factory, const std::vector<Property>& own, Role part)
    : keyword(name), create(std::move(factory)), role(part), properties(commonProperties())
{
    properties.insert(properties.end(), own.begin(), own.end());
    for (Property& property : properties)
    {
        property.offset = static_cast<unsigned>(defaults.size());
        defaults.insert(defaults.end(), property.defaults.begin(), property.defaults.begin() + property.count());
    }
}

Declaration::Declaration(std::string_view name, Factory factory, const std::vector<Property>& own,
                         const Primitive& formula)
    : Declaration(name, std::move(factory), own, Role::Primitive)
{
    primitive = formula;
}

Declaration::Declaration(std::string_view name, Factory factory, const std::vector<Property>& own, BodyMaker maker)
    : Declaration(name, std::move(factory), own, Role::Primitive)
{
    makeBody = std::move(maker);
}

Declaration::Declaration(std::string_view name, Factory factory, const std::vector<Property>& own,
                         const Warp* functions)
    : Declaration(name, std::move(factory), own, Role::Warp)
{
    warp = functions;
}

unsigned Declaration::mostChildren() const
{
    return role == Role::Primitive ? 0 : role <= Role::Subtract ? ~0u : role == Role::Morph ? 2 : 1;
}

unsigned Declaration::indexOf(std::string_view property) const
{
    const auto isIt = [&](const Property& candidate) { return isSameWord(candidate.keyword, property); };
    return static_cast<unsigned>(std::find_if(properties.begin(), properties.end(), isIt) - properties.begin());
}

std::vector<const Declaration*> allDeclarations()
{
    std::vector<const Declaration*> all;
    for (const Declaration& declaration : declarations())
        all.push_back(&declaration);
    const std::lock_guard lock(added().mutex);
    all.insert(all.end(), added().declarations.begin(), added().declarations.end());
    return all;
}

const Declaration* findDeclaration(std::string_view keyword)
{
    for (const Declaration& declaration : declarations())
        if (isSameWord(declaration.keyword, keyword))
            return &declaration;
    const std::lock_guard lock(added().mutex);
    for (const Declaration* declaration : added().declarations)
        if (isSameWord(declaration->keyword, keyword))
            return declaration;
    return nullptr;
}

bool addDeclaration(const Declaration* declaration)
{
    const std::lock_guard lock(added().mutex);
    if (findDeclaration(declaration->keyword))
        return false;
    added().declarations.push_back(declaration);
    return true;
}

std::string lowerCase(std::string_view text)
{
    std::string lower(text);
    std::transform(lower.begin(), lower.end(), lower.begin(), lowerLetter);
    return lower;
}

bool isSameWord(std::string_view a, std::string_view b)
{
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](char x, char y) { return lowerLetter(x) == lowerLetter(y); });
}

}
