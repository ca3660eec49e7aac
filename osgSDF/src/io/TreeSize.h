#pragma once

#include <osgSDF/src/model/Limits.h>

// The reader's limits on a tree. The writer checks them too, so that all it saves will load.

namespace osgSDF {

/** The size of a shape with each Use written out. */
struct TreeSize
{
    std::size_t count = 1;
    Nesting nesting = {};

    void addChild(const TreeSize& child);
    /** Counts the shape itself, after its children. Throws Error if they nest too deep. */
    void close(const ShapeType& type);
};

inline std::string tooManyShapes()
{
    return "The block passes the limit of " + std::to_string(maxShapes) +
           " shapes, counting all that each Use stands for.";
}

/** Whether the children of such a shape are built into one primitive, and not drawn themselves. */
inline bool absorbsChildren(const ShapeType& type)
{
    return type.isComplexOperator && type.role == Role::Primitive;
}

/** Builds what a shape needs, to find its faults. Returns its ComplexPrimitive, if it has built one. Throws Error. */
std::shared_ptr<const ComplexPrimitive> checkBuild(const Shape& shape, bool isAbsorbed);

/** False for a tree that cannot be drawn, which the reader takes only from a block that says `Unchecked`. */
bool passesChecks(const Shape& root);

}
