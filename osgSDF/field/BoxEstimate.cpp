#include <osgSDF/field/BoxEstimate.h>

#include <osgSDF/Shapes>
#include <osgSDF/tree/Placement.h>
#include <osgSDF/tree/ShapeAccess.h>
#include <osgSDF/tree/Warp.h>

namespace osgSDF {
namespace {

struct OpenGroup
{
    std::uint32_t index;
    Placement placement;
    /** Places the children. A Mirror's are boxed in its own space, where they can be folded. */
    Placement inside;
    /** Blends above can bring a child's points into the solid up to this field value, in the units of `inside`. */
    double level;
    /** What `level` cannot pass, however many blends nest. */
    double highestLevel;
    BoxEstimate boxes;
};

BoxEstimate formulaBoxes(const Primitive& primitive, const Primitive::Lengths& arguments, const Placement& placement,
                         double level)
{
    BoxEstimate boxes;
    for (int axis = 0; axis < 3; ++axis)
    {
        const osg::Vec3d& direction = placement.outerFromLocal.rows[axis];
        const double growth = level / placement.valueScale * direction.length();
        boxes.inner._min[axis] = placement.origin[axis] - primitive.support(arguments, -direction);
        boxes.inner._max[axis] = placement.origin[axis] + primitive.support(arguments, direction);
        boxes.outer._min[axis] = boxes.inner._min[axis] - growth;
        boxes.outer._max[axis] = boxes.inner._max[axis] + growth;
    }
    // A primitive with no inside is no part of the true box.
    if (primitive.thickness(arguments) <= 0.0)
        boxes.inner.init();
    return boxes;
}

BoxEstimate mirrored(const OpenGroup& group, const Mirror& mirror)
{
    osg::BoundingBoxd box = group.boxes.outer;
    for (int axis = 0; axis < 3 && box.valid(); ++axis)
        if (mirror.getAxes() & (1u << axis))
            box._min[axis] = -box._max[axis];
    return {group.placement.enclose(box), {}};
}

void absorb(BoxEstimate& parent, const BoxEstimate& child, Role role, bool isFirst)
{
    if (role == Role::Union || role == Role::Shell)
    {
        parent.outer.expandBy(child.outer);
        parent.inner.expandBy(child.inner);
    }
    else if (isFirst)
    {
        parent.outer = child.outer;
    }
    else if (role == Role::Intersect)
    {
        parent.outer = parent.outer.intersect(child.outer);
    }
}

class Estimator
{
public:
    /** For the heart, every operator counts as a union. */
    Estimator(const Outline& outline, bool findsHeart) : _outline(outline), _findsHeart(findsHeart) {}

    /** In the space of the part's parent, for values up to `level`. It recurses only into compounds. */
    BoxEstimate of(std::uint32_t root, double level) const
    {
        const std::vector<Part>& parts = _outline.parts;
        std::vector<OpenGroup> open;
        const OpenGroup top{0, {}, {}, level, level + parts[root].bulge, {}};
        for (std::uint32_t index = root;;)
        {
            const OpenGroup& parent = open.empty() ? top : open.back();
            const Placement placement = parent.inside.of(*parts[index].shape);
            if (parts[index].shape->asOperator() && !declarationAt(index).isCompound())
            {
                open.push_back(opened(index++, placement, parent));
                continue;
            }

            BoxEstimate boxes = leafBoxes(index, placement, parent.level);
            for (std::uint32_t done = index;; open.pop_back())
            {
                if (open.empty())
                    return boxes;
                OpenGroup& group = open.back();
                const Role role = declarationAt(group.index).role;
                absorb(group.boxes, boxes, _findsHeart ? Role::Union : role, done == group.index + 1);
                index = parts[done].end;
                // Cutters add nothing to the box.
                if (index < parts[group.index].end && role != Role::Shell && (role != Role::Subtract || _findsHeart))
                    break;
                done = group.index;
                boxes = role == Role::Mirror ? mirrored(group, static_cast<const Mirror&>(*parts[done].shape))
                                             : group.boxes;
                if (role == Role::Offset && parts[done].ownBulge == 0.0)
                    boxes.inner.init();
            }
        }
    }

    BoxEstimate ofChildren(std::uint32_t index, double level) const
    {
        BoxEstimate boxes;
        for (std::uint32_t child = index + 1; child < _outline.parts[index].end; child = _outline.parts[child].end)
            absorb(boxes, of(child, level), Role::Union, false);
        return boxes;
    }

    osg::BoundingBoxd warped(std::uint32_t index, const osg::BoundingBoxd& child) const
    {
        const Warp* warp = declarationAt(index).warp;
        if (!warp || !child.valid())
            return child;
        const double* own = ShapeAccess::ownValues(*_outline.parts[index].shape);
        const osg::BoundingBoxd box = warp->box(own, child);
        return _findsHeart && isEndless(box) && warp->sight ? warp->sight(own, child) : box;
    }

private:
    const Declaration& declarationAt(std::uint32_t index) const
    {
        return ShapeAccess::declaration(*_outline.parts[index].shape);
    }

    OpenGroup opened(std::uint32_t index, const Placement& placement, const OpenGroup& parent) const
    {
        const Part& part = _outline.parts[index];
        const bool isMirror = declarationAt(index).role == Role::Mirror;
        const double units = isMirror ? placement.valueScale : 1.0;
        const double level = _findsHeart
                                 ? part.level * placement.valueScale
                                 : std::min(parent.level + part.ownBulge * placement.valueScale, parent.highestLevel);
        return {index, placement, isMirror ? Placement() : placement, level / units, parent.highestLevel / units, {}};
    }

    BoxEstimate leafBoxes(std::uint32_t index, const Placement& placement, double level) const
    {
        const Part& part = _outline.parts[index];
        const Declaration& declaration = declarationAt(index);
        if (declaration.primitive)
            return primitiveBoxes(*part.shape, *declaration.primitive, placement, level);

        const double ownLevel = _findsHeart ? part.level : level / placement.valueScale + part.ownBulge;
        BoxEstimate own =
            declaration.makeBody ? bodyBoxes(*_outline.bodies[part.body], ownLevel) : compoundBoxes(index, ownLevel);
        return {placement.enclose(own.outer),
                placement.keepsAxes() ? placement.enclose(own.inner) : osg::BoundingBoxd()};
    }

    BoxEstimate primitiveBoxes(const Shape& shape, const Primitive& primitive, const Placement& placement,
                               double level) const
    {
        BoxEstimate boxes;
        if (primitive.pieces)
        {
            for (const Primitive::Piece& piece : primitive.pieces(shape))
                absorb(boxes,
                       formulaBoxes(primitive, piece.arguments, placement.of({1, 1, 1}, piece.rotation, piece.position),
                                    level),
                       Role::Union, false);
            return boxes;
        }
        const Primitive::Lengths arguments = primitive.arguments(ShapeAccess::ownValues(shape));
        boxes = formulaBoxes(primitive, arguments, placement, level);
        if (!_findsHeart || !isEndless(boxes.outer))
            return boxes;
        // A few periods, if it has any.
        return {arguments[0] > 0.0 ? placement.enclose(grown({{}, {}}, 8.0 * arguments[0])) : osg::BoundingBoxd(), {}};
    }

    BoxEstimate bodyBoxes(const Body& body, double level) const
    {
        const Placement centered = Placement::uniform(1.0, body.center);
        if (_findsHeart && isEndless(body.box))
            return {centered.enclose(body.sight), {}};
        return {centered.enclose(body.boxAt(level)),
                centered.enclose(body.thickness > 0.0f ? body.box : osg::BoundingBoxd())};
    }

    BoxEstimate compoundBoxes(std::uint32_t index, double level) const
    {
        const Estimator exact(_outline, false);
        const BoxEstimate children = exact.ofChildren(index, level);
        const osg::BoundingBoxd outer = exact.warped(index, children.outer);
        if (_findsHeart && isEndless(outer))
            return {warped(index, ofChildren(index, level).outer), {}};
        const Warp* warp = declarationAt(index).warp;
        return {outer, warp && warp->isBoxExact ? exact.warped(index, children.inner) : osg::BoundingBoxd()};
    }

    const Outline& _outline;
    bool _findsHeart;
};

}

bool BoxEstimate::isTight() const
{
    const osg::Vec3d outerSize = outer._max - outer._min;
    const osg::Vec3d allowed = (inner._max - inner._min) * (1.0 + slack);
    return inner.valid() && outerSize.x() <= allowed.x() && outerSize.y() <= allowed.y() &&
           outerSize.z() <= allowed.z();
}

BoxEstimate estimateBox(const Outline& outline)
{
    return outline.parts.empty() ? BoxEstimate() : Estimator(outline, false).of(0, 0.0);
}

std::pair<osg::BoundingBoxd, osg::BoundingBoxd> compoundBoxes(const Outline& outline, std::uint32_t part)
{
    const Estimator estimator(outline, false);
    const osg::BoundingBoxd children = estimator.ofChildren(part, outline.parts[part].level).outer;
    return {children, estimator.warped(part, children)};
}

osg::BoundingBoxd heartOf(const Outline& outline)
{
    return Estimator(outline, true).of(0, 0.0).outer;
}

}
