#include <osgSDF/field/Field.h>

#include <osgSDF/field/BoxEstimate.h>
#include <osgSDF/field/BoxSearch.h>
#include <osgSDF/shape/Details.h>

#include <algorithm>

namespace osgSDF {
namespace {

const char* const tooLarge = "its sizes, scales and positions multiply to more than 1e18";

double halfExtent(const osg::BoundingBoxd& box)
{
    return 0.5 * std::max({box.xMax() - box.xMin(), box.yMax() - box.yMin(), box.zMax() - box.zMin()});
}

UnitSpace spaceAround(const osg::BoundingBoxd& box, const UnitSpace* previous)
{
    if (previous && halfExtent(box) > 0.7 * previous->scale)
    {
        if (contains(grown({{}, {}}, 0.99), previous->toUnit(box)))
            return *previous;
    }
    return {box.center(), 1.1 * halfExtent(box)};
}

Field endlessField(const Outline& outline, const osg::BoundingBoxd& box, const UnitSpace* previous)
{
    osg::BoundingBoxd heart = heartOf(outline);
    if (!heart.valid() || halfExtent(heart) == 0.0)
        heart = grown({outline.parts[0].shape->getPosition(), outline.parts[0].shape->getPosition()}, 2.0);
    Field field{flatten(outline, spaceAround(heart, previous)), box, {}};
    if (!(heart.center().length() + heart.radius() < 1e18) || !field.tape.fitsFloats())
        throw ShapeProblem(tooLarge);
    field.heart = heart;
    return field;
}

Field boxedField(Outline outline, const UnitSpace* previous)
{
    const BoxEstimate estimate = estimateBox(outline);
    if (!estimate.outer.valid() || halfExtent(estimate.outer) == 0.0)
        return {{}, {}, outline.refusal};
    if (isEndless(estimate.outer))
        return endlessField(outline, estimate.outer, previous);

    Field field{flatten(outline, spaceAround(estimate.outer, previous)), estimate.outer, {}};
    if (!(field.box.center().length() + field.box.radius() < 1e18) || !field.tape.fitsFloats())
        throw ShapeProblem(tooLarge);
    // A search would prove nothing of a paste, and could take a fractal for a skin.
    if (field.tape.hasEstimates)
        return field;
    if (estimate.isTight() || isFilled(field.tape, field.tape.space.toUnit(field.box)))
    {
        if (outline.isPlain)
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

Field makeField(const Shape& shape, const UnitSpace* previous, double time)
{
    Outline outline = outlineOf(shape, time);
    const bool isAnimated = outline.isAnimated;
    Field field;
    try
    {
        field = boxedField(std::move(outline), previous);
        if (field.tape.noise > 3e-3f)
            throw ShapeProblem("one of its parts is over 10,000 times the size of the result, which floats cannot "
                               "draw. Only a Box or a Plane may be that large");
    }
    catch (const ShapeProblem& problem)
    {
        field = {{}, {}, problem.what()};
    }
    field.isAnimated = isAnimated;
    return field;
}

}
