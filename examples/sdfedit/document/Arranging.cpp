#include "Arranging.h"

#include "Analysis.h"
#include "Numbers.h"
#include "Placing.h"
#include "Restructuring.h"

namespace sdfedit {
namespace {

/** Boxes are in floats, so a shift is rounded to what they can tell. */
double rounded(double shift, const osg::BoundingBoxd& box)
{
    return snapped(shift, powerOfTenBelow(1e-5 * (box.radius() + box.center().length()) + 1e-12));
}

double sideOf(const osg::BoundingBoxd& box, int axis, double side)
{
    return box._min[axis] + side * (box._max[axis] - box._min[axis]);
}

osg::BoundingBoxd boxOf(const Document& document, const Path& path)
{
    const osg::BoundingBoxd box = worldBounds(document, {path});
    if (!box.valid())
        throw Refusal({"One of those is empty."});
    return box;
}

void shiftAlong(Document& document, const Path& path, int axis, double by)
{
    osg::Vec3d shift;
    shift[axis] = rounded(by, boxOf(document, path));
    const osg::Matrixd parentFromWorld = osg::Matrixd::inverse(document.worldMatrix(parentOf(path)));
    if (shift[axis] == 0.0)
        return;
    makePlaceable(document, path);
    place(document, path,
          matrixOf(document.at(path)) * osg::Matrixd::translate(osg::Matrixd::transform3x3(shift, parentFromWorld)));
}

}

osgSDF::Problem align(Document& document, int axis, double side)
{
    return document.edit("Align", [&] {
        if (selected(document).size() < 2)
            throw Refusal({"Select two or more. The last one stays where it is."});
        const double target = sideOf(boxOf(document, document.selection().back()), axis, side);
        for (const Path& path : selected(document))
            shiftAlong(document, path, axis, target - sideOf(boxOf(document, path), axis, side));
    });
}

osgSDF::Problem distribute(Document& document, int axis)
{
    return document.edit("Distribute", [&] {
        std::multimap<double, Path> inOrder;
        double filled = 0.0;
        for (const Path& path : selected(document))
        {
            const osg::BoundingBoxd box = boxOf(document, path);
            inOrder.emplace(box.center()[axis], path);
            filled += box._max[axis] - box._min[axis];
        }
        if (inOrder.size() < 3)
            throw Refusal({"Select three or more."});
        double next = boxOf(document, inOrder.begin()->second)._min[axis];
        const double gap =
            (boxOf(document, inOrder.rbegin()->second)._max[axis] - next - filled) / (inOrder.size() - 1);
        for (const auto& [center, path] : inOrder)
        {
            shiftAlong(document, path, axis, next - boxOf(document, path)._min[axis]);
            next = boxOf(document, path)._max[axis] + gap;
        }
    });
}

SnapTargets::SnapTargets(const Document& document)
{
    constexpr int mostParts = 64;
    const std::vector<Path> moved = document.outermostSelection();
    const osg::BoundingBoxd own = worldBounds(document, moved);
    int parts = 0;
    walk(document.top(), [&](osg::Object& item, const Path& path) {
        if (!own.valid() || isHidden(item) || std::binary_search(moved.begin(), moved.end(), path) ||
            parts == mostParts)
            return false;
        const osg::BoundingBoxd box =
            childCount(item) == 0 ? (++parts, worldBounds(document, {path})) : osg::BoundingBoxd();
        for (int axis = 0; axis < 3 && box.valid(); ++axis)
            for (const double theirs : {0.0, 0.5, 1.0})
                for (const double ours : {0.0, 0.5, 1.0})
                    _shifts[axis].push_back(rounded(sideOf(box, axis, theirs) - sideOf(own, axis, ours), own));
        return true;
    });
}

std::optional<double> SnapTargets::nearest(int axis, double shift, double reach) const
{
    std::optional<double> best;
    for (const double candidate : _shifts[axis])
        if (std::abs(candidate - shift) < (best ? std::abs(*best - shift) : reach))
            best = candidate;
    return best;
}

Surface::Surface(const Document& document, const std::vector<Path>& without)
{
    // They are hidden only while the queries are made, so this is no edit.
    std::vector<std::function<void()>> restorers;
    for (const Path& path : without)
        if (osgSDF::Shape* shape = asShape(document.at(path)))
        {
            restorers.emplace_back([shape, was = shape->getHidden()] { shape->setHidden(was); });
            shape->setHidden(true);
        }
        else
        {
            osg::Node* node = document.at(path).asNode();
            restorers.emplace_back([node, mask = node->getNodeMask()] { node->setNodeMask(mask); });
            node->setNodeMask(0);
        }
    _queries = queriesOf(document.top());
    std::for_each(restorers.rbegin(), restorers.rend(), [](const auto& restore) { restore(); });
}

std::optional<osgSDF::Hit> Surface::castRay(const osg::Vec3d& start, const osg::Vec3d& end) const
{
    std::optional<osgSDF::Hit> first;
    for (const osgSDF::Query& query : _queries)
        if (std::optional<osgSDF::Hit> hit = query.castRay(start, first ? first->point : end))
            first = std::move(hit);
    return first;
}

bool isCutter(const Document& document, Path path)
{
    for (; asShape(document.at(path)); path.pop_back())
    {
        const std::string kind = document.at(parentOf(path)).className();
        if (kind == "Intersect" || kind == "CutNode" || (kind == "Subtract" && path.back() > 0))
            return true;
    }
    return false;
}

osg::Matrixd frameOn(const osg::Vec3d& normal)
{
    osg::Vec3d x = (std::abs(normal.z()) > 0.999 ? osg::Vec3d(0, 1, 0) : osg::Vec3d(0, 0, 1)) ^ normal;
    x.normalize();
    const osg::Vec3d y = normal ^ x;
    return {x.x(), x.y(), x.z(), 0, y.x(), y.y(), y.z(), 0, normal.x(), normal.y(), normal.z(), 0, 0, 0, 0, 1};
}

osgSDF::Problem standOn(Document& document, const osg::Vec3d& point, const osg::Vec3d& normal)
{
    const auto work = [&] {
        const Path path = selected(document).back();
        makePlaceable(document, path);
        osg::Object& item = document.at(path);
        const osg::Matrixd world = document.worldMatrix(path), scale = osg::Matrixd::scale(world.getScale());
        const osg::BoundingBoxd own = ownBoundsOf(item);
        // Its base is sunk a little, so that it joins a surface that curves away.
        const double base = !own.valid() ? 0.0 : isCutter(document, path) ? own.center().z() : sideOf(own, 2, 0.02);
        const osg::Matrixd turn = frameOn(snapped(normal, 1e-4) / snapped(normal, 1e-4).length());
        osg::Matrixd matrix = osg::Matrixd::translate(0, 0, -base) * scale * turn * osg::Matrixd::translate(point) *
                              osg::Matrixd::inverse(document.worldMatrix(parentOf(path)));
        matrix.setTrans(snapped(matrix.getTrans(), own.valid() ? powerOfTenBelow(own.radius() / 200 + 1e-12) : 1e-3));
        place(document, path, matrix);
    };
    return document.edit("Place on a surface", work, true);
}

}
