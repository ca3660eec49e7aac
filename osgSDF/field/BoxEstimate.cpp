#include <osgSDF/field/BoxEstimate.h>

#include <osgSDF/Shapes>
#include <osgSDF/field/Placement.h>
#include <osgSDF/shape/ShapeAccess.h>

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

BoxEstimate primitiveBoxes(const Shape& shape, const Placement& placement, double level)
{
    const Primitive& primitive = *ShapeAccess::declaration(shape).primitive;
    const Primitive::Lengths arguments = primitive.arguments(ShapeAccess::ownValues(shape));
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
    if (primitive.leastHalfWidth(arguments) <= 0.0)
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
    if (role == Role::Union)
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
    const std::vector<Part>& parts = outline.parts;
    if (parts.empty())
        return {};
    const auto roleAt = [&](std::uint32_t index) { return ShapeAccess::declaration(*parts[index].shape).role; };

    std::vector<OpenGroup> open;
    const OpenGroup top{0, {}, {}, 0.0, parts[0].bulge, {}};
    for (std::uint32_t index = 0;;)
    {
        const Part& part = parts[index];
        const OpenGroup& parent = open.empty() ? top : open.back();
        const Placement placement = parent.inside.of(*part.shape);
        if (part.shape->asOperator())
        {
            const bool isMirror = roleAt(index) == Role::Mirror;
            const double units = isMirror ? placement.valueScale : 1.0;
            const double level = std::min(parent.level + part.ownBulge * placement.valueScale, parent.highestLevel);
            open.push_back({index++,
                            placement,
                            isMirror ? Placement() : placement,
                            level / units,
                            parent.highestLevel / units,
                            {}});
            continue;
        }

        BoxEstimate boxes = primitiveBoxes(*part.shape, placement, parent.level);
        for (std::uint32_t done = index;; open.pop_back())
        {
            if (open.empty())
                return boxes;
            OpenGroup& group = open.back();
            const Role role = roleAt(group.index);
            absorb(group.boxes, boxes, role, done == group.index + 1);
            index = parts[done].end;
            // Cutters add nothing to the box.
            if (index < parts[group.index].end && role != Role::Subtract)
                break;
            done = group.index;
            boxes =
                role == Role::Mirror ? mirrored(group, static_cast<const Mirror&>(*parts[done].shape)) : group.boxes;
        }
    }
}

}
