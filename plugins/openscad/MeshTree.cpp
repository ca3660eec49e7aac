#include "MeshTree.h"

#include "Convex.h"

#include <osg/BoundingSphere>

#include <algorithm>

namespace scad {
namespace {

/** As a share of a solid's size: faces that are nearer than this are flush, and what is a few times as thin is noise.
 */
constexpr double closeness = 1e-6;

/** A plane, and the part of it that matters. */
struct Window
{
    osg::Matrixd planeFromWorld;
    osg::BoundingBoxd inPlane, inWorld;
};

Region cut(const MeshTree& tree, const Window& window, const Meter& meter)
{
    if (!tree.box.intersects(window.inWorld))
        return {};
    if (tree.children.empty())
    {
        meter(10 + tree.triangleCount / 50);
        return sliceOf(tree.facets, window.planeFromWorld, window.inPlane);
    }
    Region result = cut(tree.children[0], window, meter);
    for (std::size_t i = 1; i < tree.children.size() && (tree.kind == Kind::Union || !result.empty()); ++i)
    {
        Region next = cut(tree.children[i], window, meter);
        if (tree.kind == Kind::Union)
            append(result, std::move(next));
        else if (tree.kind == Kind::Intersection)
            result = intersect(result, next);
        else if (!next.empty())
            result = subtract(result, next);
    }
    return result;
}

/** Grows a region and shrinks it again, which fills cracks. A negative distance removes slivers. */
Region closed(const Region& region, double distance)
{
    return offset(offset(region, distance, Join::Miter, 4), -distance, Join::Miter, 4);
}

/** Finds what is left of each leaf's faces. That covers the solid's surface, and may also lie within it. */
class Trimmer
{
public:
    /** Takes a leaf that nothing trims. */
    std::function<void(const Facets&)> takeWhole;
    /** Takes a region of the plane z = 0, and where that plane lies. */
    std::function<void(const Region&, const osg::Matrixd&)> takePatch;
    /** Leaves out the faces that do not look up. */
    bool isFromAbove = false;

    Trimmer(const MeshTree& root, const Meter& meter) : _step(closeness * root.box.radius()), _meter(meter) {}

    /** `isSolid` is false within an odd number of cutters. */
    void visit(const MeshTree& tree, bool isSolid)
    {
        if (tree.children.empty())
            return visitLeaf(tree.facets, isSolid);
        // By De Morgan's laws, the other children limit this one's faces in just these cases.
        const bool limits = (tree.kind == Kind::Union) != isSolid;
        for (const MeshTree& child : tree.children)
        {
            const std::size_t count = _limits.size();
            _meter(limits ? tree.children.size() / 50 : 0);
            for (const MeshTree& other : tree.children)
                if (const bool holds = isSolid != isCutter(tree, other);
                    limits && &other != &child && (holds || other.box.intersects(child.box)))
                    _limits.emplace_back(&other, holds);
            visit(child, isSolid != isCutter(tree, child));
            _limits.resize(count);
        }
    }

private:
    static bool isCutter(const MeshTree& parent, const MeshTree& child)
    {
        return parent.kind == Kind::Difference && &child != parent.children.data();
    }

    void visitLeaf(const Facets& facets, bool isSolid)
    {
        if (_limits.empty())
            return takeWhole(facets);
        for (const std::vector<osg::Vec3d>& face : convexFacesOf(facets))
        {
            osg::Vec3d normal;
            for (std::size_t i = 2; i < face.size(); ++i)
                normal += (face[i - 1] - face[0]) ^ (face[i] - face[0]);
            normal *= isSolid ? 1.0 : -1.0;
            if (normal.normalize() > 0.0 && (!isFromAbove || normal.z() > 1e-9))
                trim(face, normal);
        }
    }

    /** The solid lies behind the face, so the limits are cut just there. */
    void trim(const std::vector<osg::Vec3d>& face, const osg::Vec3d& normal)
    {
        const osg::Matrixd worldFromFace =
            osg::Matrixd::rotate(osg::Vec3d(0.0, 0.0, 1.0), normal) * osg::Matrixd::translate(face[0]);
        Window window{osg::Matrixd::inverse(worldFromFace) * osg::Matrixd::translate(0.0, 0.0, _step), {}, {}};
        Region region(1);
        for (const osg::Vec3d& corner : face)
        {
            const osg::Vec3d local = corner * window.planeFromWorld;
            region[0].emplace_back(local.x(), local.y());
            window.inWorld.expandBy(osg::BoundingSphered(corner, 2.0 * _step));
        }
        window.inPlane = boundsOf(region);
        _meter(face.size() + _limits.size() / 50);
        region = fillNonZero(region);
        for (const auto& [limit, holds] : _limits)
            if (const Region other = region.empty() ? Region() : cut(*limit, window, _meter); holds || !other.empty())
                region = holds ? intersect(region, other) : subtract(region, other);
        if (!region.empty())
            takePatch(closed(region, -3.0 * _step), worldFromFace);
    }

    double _step;
    const Meter& _meter;
    /** A face counts only inside each of these trees, or if its flag is false, outside. */
    std::vector<std::pair<const MeshTree*, bool>> _limits;
};

}

MeshTree::MeshTree(Facets leaf) : facets(std::move(leaf)), triangleCount(facets.triangles.size())
{
    for (const osg::Vec3d& vertex : facets.vertices)
        box.expandBy(vertex);
}

MeshTree::MeshTree(Kind operation, std::vector<MeshTree> operands) : kind(operation), children(std::move(operands))
{
    for (const MeshTree& child : children)
    {
        triangleCount += child.triangleCount;
        if (kind == Kind::Union || &child == children.data())
            box.expandBy(child.box);
        else if (kind == Kind::Intersection)
            box = box.intersects(child.box) ? box.intersect(child.box) : osg::BoundingBoxd();
    }
}

Region cutOf(const MeshTree& tree, const Meter& meter)
{
    Region both;
    for (const double z : {-1e-9, 1e-9})
    {
        osg::BoundingBoxd plane = tree.box;
        plane.zMin() = plane.zMax() = z;
        append(both, cut(tree, {osg::Matrixd::translate(0.0, 0.0, -z), plane, plane}, meter));
    }
    return fillNonZero(both);
}

Region shadowOf(const MeshTree& tree, const Meter& meter)
{
    if (!tree.box.valid())
        return {};
    std::vector<Region> wholes, patches;
    const double crack = 10.0 * closeness * tree.box.radius();
    Trimmer trimmer(tree, meter);
    trimmer.isFromAbove = true;
    trimmer.takeWhole = [&](const Facets& facets) { wholes.push_back(shadowOf(facets)); };
    trimmer.takePatch = [&](const Region& region, const osg::Matrixd& place) {
        patches.push_back(transformed(region, place));
    };
    trimmer.visit(tree, true);
    wholes.push_back(closed(unite(patches), crack));
    return unite(wholes);
}

std::vector<osg::Vec3d> cornersOf(const MeshTree& tree, const Meter& meter)
{
    if (!tree.box.valid())
        return {};
    std::vector<osg::Vec3d> corners;
    Trimmer trimmer(tree, meter);
    trimmer.takeWhole = [&](const Facets& facets) { append(corners, facets.vertices); };
    trimmer.takePatch = [&](const Region& region, const osg::Matrixd& place) {
        for (const Ring& ring : region)
            for (const osg::Vec2d& corner : ring)
                corners.push_back(osg::Vec3d(corner, 0.0) * place);
    };
    trimmer.visit(tree, true);
    return corners;
}

}
