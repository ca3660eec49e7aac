#pragma once

#include <osgSDF/src/tape/Tape.h>

namespace osgSDF {

/**
 * The one evaluator: runs `instructions`, which must not be empty, over the values of a domain. A domain says what a
 * leaf gives, negation included, and how two values combine:
 *
 *     Value leaf(const Leaf& leaf);
 *     Value combine(const Instruction& instruction, const Value& left, const Value& right);
 *
 * Both are called in the order of the instructions, so a domain may also record or write something as it goes.
 *
 *     Domain          In                   Value
 *     SampleDomain    tape/Evaluate.cpp    the field and its gradient at eight points
 *     IntervalDomain  tape/Evaluate.cpp    the field's range in eight balls
 *     SurfaceDomain   tape/Evaluate.cpp    the colour and the nearest leaf at one point
 *     FarDomain       tape/Cull.h          what is left without the leaves that are far away
 *     OctantDomain    accel/Pruner.cpp     the field's range in the octants of a cell
 *     ConcaveDomain   accel/CellPlane.cpp  a concave lower bound at the corners of a cell
 *     HoldingDomain   field/SolidSet.cpp   the leaves that hold one point
 *     CodeDomain      render/codegen/UnrolledCode.cpp  the GLSL variable that holds it
 *
 * In place of a Tape, anything with an array of `leaves` will do. A caller that is marked OSGSDF_VECTORISED inlines the
 * loop and its domain, so the layer costs nothing.
 */
template <class Leaves, class Domain>
auto interpret(const Leaves& tape, const Instructions& instructions, Domain&& domain)
{
    std::array<decltype(domain.leaf(tape.leaves[0])), maxStackDepth + 1> stack;
    std::size_t depth = 0;
    for (const Instruction& instruction : instructions)
    {
        if (instruction.leaf != none)
            stack[depth++] = domain.leaf(tape.leaves[instruction.leaf]);
        if (!instruction.has(Instruction::pushes))
        {
            --depth;
            stack[depth - 1] = domain.combine(instruction, stack[depth - 1], stack[depth]);
        }
    }
    return stack[0];
}

}
