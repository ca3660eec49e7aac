#include <osgSDF/src/shapes/Registry.h>

#include <BuiltInShapes.h> // The build writes it from the includes of <osgSDF/Shapes>.
#include <osgSDF/Shapes>
#include <osgSDF/src/model/ShapeAccess.h>

namespace osgSDF {
namespace {

template <class... Kinds>
std::vector<ShapeType> typesOf()
{
    std::vector<ShapeType> types{ShapeType(*new Kinds)...};
    types.reserve(2 * sizeof...(Kinds));
    for (std::size_t i = 0; i < sizeof...(Kinds); ++i)
        if (ShapeType::Variant& variant = types[i].variant; variant.applies)
        {
            ShapeType& copy = types.emplace_back(types[i]);
            copy.isVariant = true;
            variant.describe(copy);
            variant.type = &copy;
        }
    return types;
}

// Neither list is ever destroyed: a host may keep shapes in statics of its own.
auto& addedTypes()
{
    static auto* const added = new std::vector<const ShapeType*>;
    return *added;
}

const ShapeType* findBuiltIn(std::string_view keyword)
{
    for (const ShapeType& type : builtInTypes())
        if (isSameWord(type.keyword, keyword))
            return &type;
    return nullptr;
}

}

const std::vector<ShapeType>& builtInTypes()
{
    static const auto* const types = new std::vector<ShapeType>(typesOf<OSGSDF_BUILT_IN_SHAPES>());
    return *types;
}

const PropertyTable& Shape::builtInType(const char* className)
{
    return *findBuiltIn(className);
}

std::vector<const ShapeType*> allTypes()
{
    std::vector<const ShapeType*> all;
    for (const ShapeType& type : builtInTypes())
        if (!type.isVariant)
            all.push_back(&type);
    const std::lock_guard lock(ShapeAccess::linkMutex());
    all.insert(all.end(), addedTypes().begin(), addedTypes().end());
    return all;
}

bool mayBeShadowed(const ShapeType& type)
{
    // Saved files may hold custom shapes of these names.
    static const std::array types{findBuiltIn("Grid"), findBuiltIn("Sweep")};
    return type.version > 1 || std::find(types.begin(), types.end(), &type) != types.end();
}

const ShapeType* findType(std::string_view keyword)
{
    if (isSameWord(keyword.substr(0, ownPrefix.size()), ownPrefix))
        return findBuiltIn(keyword.substr(ownPrefix.size()));
    const ShapeType* builtIn = findBuiltIn(keyword);
    if (builtIn && !mayBeShadowed(*builtIn))
        return builtIn;
    const std::lock_guard lock(ShapeAccess::linkMutex());
    for (const ShapeType* type : addedTypes())
        if (isSameWord(type->keyword, keyword))
            return type;
    return builtIn;
}

const PropertyTable& commonProperties()
{
    // A Plane has no others.
    static const PropertyTable& table = *findType("Plane");
    return table;
}

void addType(const ShapeType& type)
{
    const std::lock_guard lock(ShapeAccess::linkMutex());
    if (const ShapeType* known = findType(type.keyword); known && !mayBeShadowed(*known))
        throw Error("The keyword is taken.");
    addedTypes().push_back(&type);
}

}
