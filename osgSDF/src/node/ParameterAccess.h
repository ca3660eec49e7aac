#pragma once

#include <osgSDF/Import>
#include <osgSDF/ParameterOwner>
#include <osgSDF/src/model/Parameters.h>

namespace osgSDF {

/** What the library needs of a ParameterOwner beyond its public API. */
struct ParameterAccess
{
    static const ParameterSet& of(const ParameterOwner& owner);
    /** For an owner whose expressions have been evaluated with these already. */
    static void adopt(ParameterOwner& owner, ParameterSet parameters);
    /** Changes all that depends on them, or else throws Error and changes nothing. */
    static void apply(ParameterOwner& owner, ParameterSet parameters);

    static bool readsTime(ParameterOwner& owner);
    /** If an expression fails at that time, it warns once and the numbers stay as they are. */
    static void setTime(ParameterOwner& owner, double time);

    /** The owner itself, its shapes, and their materials and media: each once, if it may have expressions. */
    static std::vector<PropertyOwner*> holdersOf(ParameterOwner& owner);
    /** Whether any of its expressions reads a name, which is in lower case. */
    static bool reads(ParameterOwner& owner, std::string_view name);
};

/** The same for an Import. */
struct ImportAccess
{
    /** Throws Error. */
    static const Operator& content(const Shape& shape);
    static bool readsTime(const Import& import);
    static void setTime(Import& import, double time);
};

}
