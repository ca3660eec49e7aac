#include <osgSDF/tree/Nesting.h>

namespace osgSDF {

std::string Nesting::enter(const Declaration& declaration)
{
    if (declaration.role == Role::Mirror && ++mirrors > maxNestedMirrors)
        return "Mirrors nest at most " + std::to_string(maxNestedMirrors) + " deep";
    if (declaration.isCompound() && ++compounds > maxNestedCompounds)
        return "Warps, repeats, Displace and Morph nest at most " + std::to_string(maxNestedCompounds) + " deep";
    return {};
}

}
