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

Field boxedField(const Shape& shape, const UnitSpace* previous)
{
    Outline outline = outlineOf(shape);
    const BoxEstimate estimate = estimateBox(outline);
    if (!estimate.outer.valid() || halfExtent(estimate.outer) == 0.0)
        return {{}, {}, outline.refusal};

    Field field{flatten(outline, spaceAround(estimate.outer, previous)), estimate.outer, {}};
    if (!(field.box.center().length() + field.box.radius() < 1e18) || !field.tape.fitsFloats())
        return {{}, {}, "its sizes, scales and positions multiply to more than 1e18"};
    if (estimate.isTight() || isFilled(field.tape, field.tape.space.toUnit(field.box)))
    {
        field.outline = std::make_shared<const Outline>(std::move(outline));
        field.isEstimateTight = estimate.isTight();
        return field;
    }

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
