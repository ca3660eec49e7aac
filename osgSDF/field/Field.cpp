#include <osgSDF/field/Field.h>

#include <osgSDF/field/BoxEstimate.h>
#include <osgSDF/field/BoxSearch.h>

#include <algorithm>

namespace osgSDF {
namespace {

double halfExtent(const osg::BoundingBoxd& box)
{
    return 0.5 * std::max({box.xMax() - box.xMin(), box.yMax() - box.yMin(), box.zMax() - box.zMin()});
}

UnitSpace spaceAround(const osg::BoundingBoxd& box, const UnitSpace* previous)
{
    if (previous && halfExtent(box) > 0.7 * previous->scale)
    {
        const osg::BoundingBoxd unit = previous->toUnit(box);
        const osg::BoundingBoxd room(-0.99, -0.99, -0.99, 0.99, 0.99, 0.99);
        if (room.contains(unit._min) && room.contains(unit._max))
            return *previous;
    }
    return {box.center(), 1.1 * halfExtent(box)};
}

/** Nested scales can multiply to what a float cannot hold. */
bool fitsFloats(const Tape& tape)
{
    const auto fits = [](float value) { return std::abs(value) < 1e18f; };
    const auto leafFits = [&](const Leaf& leaf) {
        return fits(leaf.center.length()) && std::all_of(leaf.arguments.begin(), leaf.arguments.end(), fits) &&
               fits((leaf.rows[0] + leaf.rows[1] + leaf.rows[2]).length());
    };
    return std::all_of(tape.leaves.begin(), tape.leaves.end(), leafFits) &&
           std::all_of(
               tape.frames.begin(), tape.frames.end(),
               [&](const Frame& frame) { return fits((frame.rows[0] + frame.rows[1] + frame.rows[2]).length()); }) &&
           std::all_of(tape.steps.begin(), tape.steps.end(), [&](const Step& step) { return fits(step.blend); });
}

Field boxedField(const Shape& shape, const UnitSpace* previous)
{
    const Outline outline = outlineOf(shape);
    const BoxEstimate estimate = estimateBox(outline);
    if (!estimate.outer.valid() || halfExtent(estimate.outer) == 0.0)
        return {{}, {}, outline.refusal};

    Field field{flatten(outline, spaceAround(estimate.outer, previous)), estimate.outer, {}};
    if (!(field.box.center().length() + field.box.radius() < 1e18) || !fitsFloats(field.tape))
        return {{}, {}, "its sizes, scales and positions multiply to more than 1e18"};
    if (estimate.isTight() || isFilled(field.tape, field.tape.space.toUnit(field.box)))
        return field;

    const osg::BoundingBoxd shrunk = shrinkBox(field.tape, field.tape.space.toUnit(field.box));
    if (!shrunk.valid())
        return {std::move(field.tape), {}, {}};
    field.box = field.tape.space.toLocal(shrunk);
    if (halfExtent(shrunk) < 0.5)
        field.tape = flatten(outline, spaceAround(field.box, previous));
    return field;
}

}

Field makeField(const Shape& shape, const UnitSpace* previous)
{
    Field field = boxedField(shape, previous);
    if (field.tape.noise > 3e-3f)
        return {{},
                {},
                "one of its parts is over 10,000 times the size of the result, which floats cannot draw. Only a Box "
                "may be that large"};
    return field;
}

}
