#include <osgSDF/src/tree/BoxEstimate.h>

#include <osgSDF/Shapes>
#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/model/Transform.h>
#include <osgSDF/src/model/Warp.h>
#include <osgSDF/src/shapes/SweepPath.h>
#include <osgSDF/src/util/HalfSpaces.h>

namespace osgSDF {
namespace {

struct OpenGroup
{
    std::uint32_t index;
    Transform transform;
    /** Places the children. A Mirror's are boxed in its own space, where they can be reflected. */
    Transform inside;
    /** Blends above can bring a child's points into the solid up to this field value, in the units of `inside`. */
    double isovalue;
    /** What `isovalue` cannot pass, however many blends nest. */
    double maxIsovalue;
    BoxEstimate boxes;
};

BoxEstimate formulaBoxes(const Primitive& primitive, const Primitive::Lengths& arguments, const Transform& transform,
                         double isovalue)
{
    BoxEstimate boxes;
    for (int axis = 0; axis < 3; ++axis)
    {
        const osg::Vec3d& direction = transform.outerFromLocal.rows[axis];
        const double growth = isovalue / transform.valueScale * direction.length();
        boxes.inner._min[axis] = transform.origin[axis] - primitive.support(arguments, -direction);
        boxes.inner._max[axis] = transform.origin[axis] + primitive.support(arguments, direction);
        boxes.outer._min[axis] = boxes.inner._min[axis] - growth;
        boxes.outer._max[axis] = boxes.inner._max[axis] + growth;
    }
    // A primitive with no inside adds nothing to the true box.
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
    return {group.transform.enclose(box), {}};
}

void addChild(BoxEstimate& parent, const BoxEstimate& child, Role role, bool isFirst)
{
    if (role == Role::Union || role == Role::Shell)
    {
        parent.outer.expandBy(child.outer);
        parent.inner.expandBy(child.inner);
    }
    else if (isFirst)
        parent.outer = child.outer;
    else if (role == Role::Intersect)
        parent.outer = parent.outer.intersect(child.outer);
}

class Estimator
{
public:
    /** For the region of interest, every operator counts as a union. */
    Estimator(const FlatTree& tree, bool findsRegion) : _tree(tree), _findsRegion(findsRegion) {}

    /** In the space of the node's parent, for values up to `isovalue`. It recurses only into deformers. */
    BoxEstimate of(std::uint32_t root, double isovalue) const
    {
        const std::vector<FlatNode>& nodes = _tree.nodes;
        std::vector<OpenGroup> open;
        const OpenGroup top{0, {}, {}, isovalue, isovalue + nodes[root].bulge, {}};
        for (std::uint32_t index = root;;)
        {
            const OpenGroup& parent = open.empty() ? top : open.back();
            const Transform transform = parent.inside.of(*nodes[index].shape);
            const Correction* correction = boundingCorrection(index);
            if (!isPrimitive(*nodes[index].shape) && !typeAt(index).isDeformer() && !correction)
            {
                open.push_back(opened(index++, transform, parent));
                continue;
            }

            BoxEstimate boxes =
                correction ? complexBoxes(*correction->distance,
                                          placementOf(*correction, *nodes[index].shape, parent.inside), parent.isovalue)
                           : leafBoxes(index, transform, parent.isovalue);
            for (std::uint32_t done = index;; open.pop_back())
            {
                if (open.empty())
                    return boxes;
                OpenGroup& group = open.back();
                const Role role = typeAt(group.index).role;
                addChild(group.boxes, boxes, _findsRegion ? Role::Union : role, done == group.index + 1);
                index = nodes[done].end;
                // Cutters add nothing to the box.
                if (index < nodes[group.index].end && role != Role::Shell && (role != Role::Subtract || _findsRegion))
                    break;
                done = group.index;
                boxes = role == Role::Mirror ? mirrored(group, static_cast<const Mirror&>(*nodes[done].shape))
                                             : group.boxes;
                if (role == Role::Offset && nodes[done].ownBulge == 0.0)
                    boxes.inner.init();
                if (!_findsRegion && isEndless(boxes.outer) && intersects(done) &&
                    (open.size() == 1 || !intersects(open[open.size() - 2].index)))
                    boxes.outer = boxOfIntersection(planesOf(group), boxes.outer);
            }
        }
    }

    BoxEstimate ofChildren(std::uint32_t index, double isovalue) const
    {
        BoxEstimate boxes;
        // The second child of a Thicken is not drawn.
        const std::uint32_t end = _tree.nodes[typeAt(index).role == Role::Thicken ? index + 1 : index].end;
        for (std::uint32_t child = index + 1; child < end; child = _tree.nodes[child].end)
            addChild(boxes, of(child, isovalue), Role::Union, false);
        return boxes;
    }

    osg::BoundingBoxd warped(std::uint32_t index, const osg::BoundingBoxd& child) const
    {
        const Warp* warp = typeAt(index).warp;
        const Shape& shape = *_tree.nodes[index].shape;
        if (child.valid() && typeAt(index).role == Role::Sweep)
            return sweptBox(static_cast<const Sweep&>(shape), child);
        if (!warp || !child.valid())
            return child;
        const osg::BoundingBoxd box = warp->box(shape, child);
        return _findsRegion && isEndless(box) && warp->framingBox ? warp->framingBox(shape, child) : box;
    }

private:
    const ShapeType& typeAt(std::uint32_t index) const { return typeOf(*_tree.nodes[index].shape); }

    bool intersects(std::uint32_t index) const
    {
        return typeAt(index).role == Role::Intersect || typeAt(index).role == Role::Subtract;
    }

    /** The half-spaces of the Planes that hold all of a group's solid. Together they may be finite. */
    std::vector<HalfSpace> planesOf(const OpenGroup& group) const
    {
        struct Operand
        {
            std::uint32_t index;
            Transform transform;
            bool isCutter;
        };
        const std::vector<FlatNode>& nodes = _tree.nodes;
        std::vector<HalfSpace> planes;
        for (std::vector<Operand> pending{{group.index, group.inside, false}}; !pending.empty();)
        {
            const auto [index, transform, isCutter] = pending.back();
            pending.pop_back();
            if (_tree.corrections.count(index) != 0)
                continue;
            if (dynamic_cast<const Plane*>(nodes[index].shape))
            {
                osg::Vec3d normal = transform.localFromOuter.rows[2] * (isCutter ? -1.0 : 1.0);
                const double gradient = normal.normalize() * transform.valueScale;
                planes.push_back({normal, normal * transform.origin + group.isovalue / gradient});
            }
            else if (isCutter ? typeAt(index).role == Role::Union : intersects(index))
                for (std::uint32_t child = index + 1; child < nodes[index].end; child = nodes[child].end)
                    pending.push_back({child, transform.of(*nodes[child].shape),
                                       isCutter || (typeAt(index).role == Role::Subtract && child > index + 1)});
        }
        return planes;
    }

    /** The node's correction, if the field is never below that. Otherwise null. */
    const Correction* boundingCorrection(std::uint32_t index) const
    {
        const auto found = _tree.corrections.find(index);
        const bool bounds = found != _tree.corrections.end() && found->second.kind != Correction::Kind::Inside &&
                            !found->second.isComplement && !isEndless(found->second.distance->box);
        return bounds ? &found->second : nullptr;
    }

    OpenGroup opened(std::uint32_t index, const Transform& transform, const OpenGroup& parent) const
    {
        const FlatNode& node = _tree.nodes[index];
        const bool isMirror = typeAt(index).role == Role::Mirror;
        const double units = isMirror ? transform.valueScale : 1.0;
        const double isovalue =
            _findsRegion ? node.bandWidth * transform.valueScale
                         : std::min(parent.isovalue + node.ownBulge * transform.valueScale, parent.maxIsovalue);
        return {index, transform, isMirror ? Transform() : transform, isovalue / units, parent.maxIsovalue / units, {}};
    }

    BoxEstimate leafBoxes(std::uint32_t index, const Transform& transform, double isovalue) const
    {
        const FlatNode& node = _tree.nodes[index];
        const ShapeType& type = typeAt(index);
        if (type.primitive)
            return primitiveBoxes(*node.shape, *type.primitive, transform, isovalue);

        const double above = _findsRegion ? node.bandWidth * transform.valueScale : isovalue;
        if (type.makeComplex)
            return complexBoxes(*_tree.complexes[node.complex], transform, above);
        return enclosed(deformerBoxes(index, above / transform.valueScale + (_findsRegion ? 0.0 : node.ownBulge)),
                        transform);
    }

    static BoxEstimate enclosed(const BoxEstimate& own, const Transform& transform)
    {
        return {transform.enclose(own.outer),
                transform.keepsAxes() ? transform.enclose(own.inner) : osg::BoundingBoxd()};
    }

    BoxEstimate primitiveBoxes(const Shape& shape, const Primitive& primitive, const Transform& transform,
                               double isovalue) const
    {
        BoxEstimate boxes;
        if (primitive.pieces)
        {
            for (const Primitive::Piece& piece : primitive.pieces(shape))
                addChild(boxes,
                         formulaBoxes(primitive, piece.arguments,
                                      transform.of({1, 1, 1}, piece.rotation, piece.position), isovalue),
                         Role::Union, false);
            return boxes;
        }
        const Primitive::Lengths arguments = primitive.arguments(shape);
        boxes = formulaBoxes(primitive, arguments, transform, isovalue);
        if (!_findsRegion || !isEndless(boxes.outer))
            return boxes;
        // A few periods, if it has any.
        return {arguments[0] > 0.0 ? transform.enclose(grown({{}, {}}, 8.0 * arguments[0])) : osg::BoundingBoxd(), {}};
    }

    BoxEstimate complexBoxes(const ComplexPrimitive& complex, const Transform& transform, double isovalue) const
    {
        const Transform centered = transform.of({1, 1, 1}, {}, complex.center);
        if (_findsRegion && isEndless(complex.box))
            return {centered.enclose(complex.framingBox), {}};
        return enclosed({complex.boxAt(isovalue / transform.valueScale),
                         complex.thickness > 0.0f ? complex.box : osg::BoundingBoxd()},
                        centered);
    }

    BoxEstimate deformerBoxes(std::uint32_t index, double isovalue) const
    {
        const Estimator exact(_tree, false);
        const BoxEstimate children = exact.ofChildren(index, isovalue);
        const osg::BoundingBoxd outer = exact.warped(index, children.outer);
        if (_findsRegion && isEndless(outer))
            return {warped(index, ofChildren(index, isovalue).outer), {}};
        const Warp* warp = typeAt(index).warp;
        const bool isExact = warp ? warp->isBoxExact
                                  : typeAt(index).role == Role::Sweep &&
                                        static_cast<const Sweep&>(*_tree.nodes[index].shape).getRotations().empty();
        return {outer, isExact ? exact.warped(index, children.inner) : osg::BoundingBoxd()};
    }

    const FlatTree& _tree;
    bool _findsRegion;
};

}

bool BoxEstimate::isTight(double fraction) const
{
    const osg::Vec3d size = inner._max - inner._min;
    const osg::Vec3d excess = outer._max - outer._min - size;
    const auto isTightOn = [&](int axis) {
        return excess[axis] <= std::max(slack * size[axis], fraction * longestSide(inner));
    };
    return inner.valid() && isTightOn(0) && isTightOn(1) && isTightOn(2);
}

BoxEstimate estimateBox(const FlatTree& tree, std::uint32_t node)
{
    return tree.nodes.empty() ? BoxEstimate() : Estimator(tree, false).of(node, 0.0);
}

DeformerBoxes deformerBoxes(const FlatTree& tree, std::uint32_t node)
{
    const Estimator estimator(tree, false);
    const double bandWidth = tree.nodes[node].bandWidth;
    const osg::BoundingBoxd children = estimator.ofChildren(node, bandWidth).outer;
    return {children, estimator.warped(node, children),
            isEndless(children) ? Estimator(tree, true).ofChildren(node, bandWidth).outer : children};
}

osg::BoundingBoxd regionOfInterestOf(const FlatTree& tree)
{
    const osg::BoundingBoxd box = Estimator(tree, true).of(0, 0.0).outer;
    const osg::Vec3d position = tree.nodes[0].shape->getPosition();
    return longestSide(box) == 0.0 ? grown({position, position}, 2.0) : box;
}

}
