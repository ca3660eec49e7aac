#include <osgSDF/src/profile/ProfileTree.h>

#include <osgSDF/Hull>
#include <osgSDF/Mirror>
#include <osgSDF/Repeat>
#include <osgSDF/RepeatAround>
#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/profile/Blend.h>

namespace osgSDF {
namespace {

/** Of a profile's longest side. The arcs that are fitted to the edges may add one and a half times this. */
constexpr double relativeTolerance = 4e-6;
constexpr unsigned maxDepth = 200;
constexpr std::size_t maxProfiles = 100000;

/** Gathers regions for one union. */
class Pile
{
public:
    void add(const Region& region)
    {
        for (const Ring& ring : region)
            _edges += ring.size();
        if (_edges > mostEdges)
            throw Error("A profile passes the limit of " + std::to_string(mostEdges) +
                        " edges, with its curves divided.");
        append(_rings, region);
        _count += region.empty() ? 0 : 1;
    }
    Region united() const { return _count > 1 ? filled(_rings) : _rings; }

private:
    std::vector<Ring> _rings;
    std::size_t _edges = 0;
    std::size_t _count = 0;
};

Region mirrored(Region region, unsigned axes)
{
    for (int axis = 0; axis < 2 && !region.empty(); ++axis)
    {
        if ((axes & (1u << axis)) == 0)
            continue;
        const double reach = 2 * reachOf(region);
        region = combined(region, {rectangleRing({axis == 0 ? 0 : -reach, axis == 0 ? -reach : 0}, {reach, reach})},
                          Role::Intersect);
        region = combined(region, transformed(region, osg::Matrixd::scale(axis == 0 ? -1 : 1, axis == 0 ? 1 : -1, 1)),
                          Role::Union);
    }
    return region;
}

Region repeated(const Region& region, const Repeat& repeat)
{
    const osg::Vec3ui count = repeat.getCount();
    if (count.x() == 0 || count.y() == 0)
        throw Error("A Repeat in a profile cannot be endless.");
    Pile pile;
    for (unsigned y = 0; y < count.y() && !region.empty(); ++y)
        for (unsigned x = 0; x < count.x(); ++x)
        {
            const osg::Vec3d cell(x - 0.5 * (count.x() - 1), y - 0.5 * (count.y() - 1), 0.0);
            pile.add(transformed(region, osg::Matrixd::translate(osg::componentMultiply(cell, repeat.getSpacing()))));
        }
    return pile.united();
}

Region repeatedAround(const Region& region, unsigned count)
{
    Pile pile;
    for (unsigned i = 0; i < count && !region.empty(); ++i)
        pile.add(transformed(region, osg::Matrixd::rotate(2 * osg::PI * i / count, osg::Vec3d(0, 0, 1))));
    return pile.united();
}

Region offsetRegion(const Region& child, const Offsets& offsets, double tolerance)
{
    // A disc that just fits a slot or a bar has a line to roll along, which a polygon cannot hold.
    const bool returns = offsets.inner.size() == 1;
    const auto moved = [&](const Region& region, double by) {
        const double slack =
            returns && std::abs(by) > 8 * tolerance ? std::max(4 * tolerance, 1e-9 * std::abs(by)) : 0.0;
        return offsetBy(region, by - std::copysign(slack, by), tolerance);
    };
    Region region = offsets.inner.empty() ? child : moved(child, offsets.inner[0]);
    if (offsets.inner.size() > 1)
        region = combined(region, moved(child, offsets.inner[1]), Role::Subtract);
    return moved(region, offsets.outer);
}

class Evaluator
{
public:
    Region inParent(const Shape& shape, double tolerance, unsigned depth = 0)
    {
        if (shape.getHidden())
            return {};
        if (depth > maxDepth || ++_visits > maxProfiles)
            throw Error("A profile has at most " + std::to_string(maxProfiles) + " shapes, in " +
                        std::to_string(maxDepth) + " levels.");
        const osg::Matrixd matrix = shape.getMatrix();
        const auto [x, y, z] = axesOf(matrix);
        const double scale = std::max(x.length(), y.length());
        const double outerLargest = std::exchange(largest, 0.0);
        Region region = own(shape, tolerance / scale, depth);
        largest = std::max(outerLargest, largest * scale);
        if (std::abs(x.z()) > 1e-6 * x.length() || std::abs(y.z()) > 1e-6 * y.length())
            throw Error("A profile must stay in the XY plane, but " + titleOf(shape) +
                        " is turned out of it. Turn the solid instead.");
        return transformed(std::move(region), matrix);
    }

    Region own(const Shape& shape, double tolerance, unsigned depth = 0)
    {
        const ShapeType& type = declaredTypeOf(shape);
        if (type.region)
        {
            Region region = type.region(shape, tolerance);
            largest = std::max(largest, region.empty() ? 0.0 : longestSide(boxOf(region)));
            return region;
        }
        if (type.content)
            return children(type.content(shape), tolerance, depth);
        const Operator* group = shape.asOperator();
        if (type.isCsg())
            return combination(*group, tolerance, depth);
        if (type.offsets)
            return offsetRegion(children(*group, tolerance, depth),
                                (type.planarOffsets ? type.planarOffsets : type.offsets)(shape), tolerance);
        if (const auto* mirror = dynamic_cast<const Mirror*>(&shape))
            return mirrored(children(*group, tolerance, depth), mirror->getAxes());
        if (const auto* repeat = dynamic_cast<const Repeat*>(&shape))
            return repeated(children(*group, tolerance, depth), *repeat);
        if (const auto* ring = dynamic_cast<const RepeatAround*>(&shape))
            return repeatedAround(children(*group, tolerance, depth), ring->getCount());
        if (const auto* hull = dynamic_cast<const Hull*>(&shape))
        {
            Region points = children(*group, tolerance, depth);
            for (const osg::Vec3d& point : hull->getPoints())
                points.push_back({{point.x(), point.y()}});
            return convexHullOf(points);
        }
        throw Error("A profile cannot hold " + titleOf(shape) + ". Use " +
                    (type.role == Role::Primitive
                         ? "a Circle, Rectangle, Polygon, Path, Text or Svg."
                         : "a Union, Intersect, Subtract, Offset, Shell, Fillet, Round, Mirror, Repeat, RepeatAround "
                           "or Hull, or put it around the solid."));
    }

    /** The union of those from `first` on. */
    Region children(const Operator& group, double tolerance, unsigned depth = 0, unsigned first = 0)
    {
        Pile pile;
        for (unsigned i = first; i < group.getNumChildren(); ++i)
            pile.add(inParent(*group.getChild(i), tolerance, depth + 1));
        return pile.united();
    }

    /** The longest side of any primitive so far. */
    double largest = 0.0;

private:
    Region combination(const Operator& group, double tolerance, unsigned depth)
    {
        const Role role = declaredTypeOf(group).role;
        const auto* blending = dynamic_cast<const Combination*>(&group);
        const double blend = blending ? blending->getBlend() : 0.0;
        if (group.getNumChildren() == 0 || (role == Role::Union && blend == 0.0))
            return children(group, tolerance, depth);
        if (role == Role::Subtract && blend == 0.0)
            return combined(inParent(*group.getChild(0), tolerance, depth + 1), children(group, tolerance, depth, 1),
                            role);
        std::optional<Region> region;
        for (unsigned i = 0; i < group.getNumChildren(); ++i)
        {
            const Shape& child = *group.getChild(i);
            if (child.getHidden() && (i > 0 || role != Role::Subtract))
                continue;
            const Region next = inParent(child, tolerance, depth + 1);
            region = region ? blended(*region, next, role, blend, blending->getBlendKind(), tolerance) : next;
        }
        return region.value_or(Region());
    }

    std::size_t _visits = 0;
};

template <class Evaluate>
Outline inTwoPasses(Evaluate evaluate)
{
    Evaluator rough, fine;
    const Region estimate = evaluate(rough, 0.0);
    const double size = estimate.empty() ? rough.largest : longestSide(boxOf(estimate));
    return {evaluate(fine, relativeTolerance * size), relativeTolerance * size};
}

}

bool isProfile(const Shape& shape)
try
{
    for (const Shape* next = &shape; next;)
    {
        const ShapeType& type = declaredTypeOf(*next);
        if (type.region || (type.isComplexOperator && !dynamic_cast<const Hull*>(next)))
            return type.region != nullptr;
        const Operator* group = type.content ? &type.content(*next) : next->asOperator();
        next = group ? group->getChild(0) : nullptr;
    }
    return false;
}
catch (const Error&)
{
    return false;
}

Region regionOf(const Shape& shape, double tolerance)
{
    return Evaluator().inParent(shape, tolerance);
}

Outline outlineOf(const Shape& shape)
{
    return inTwoPasses([&](Evaluator& evaluator, double tolerance) { return evaluator.inParent(shape, tolerance); });
}

Outline outlineOfChildren(const Operator& parent)
{
    return inTwoPasses([&](Evaluator& evaluator, double tolerance) { return evaluator.children(parent, tolerance); });
}

Outline ownOutlineOf(const Shape& profile)
{
    return inTwoPasses([&](Evaluator& evaluator, double tolerance) { return evaluator.own(profile, tolerance); });
}

}
