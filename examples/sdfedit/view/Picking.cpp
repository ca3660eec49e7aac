#include "Picking.h"

#include <sdfedit/document/Placing.h>

#include <osgSDF/Query>

#include <osgUtil/LineSegmentIntersector>

namespace sdfedit {
namespace {

/** A shared shape has several paths. The one whose box holds the hit is preferred. */
Path pathToPrimitive(const Document& document, const Path& nodePath, const osgSDF::Hit& hit)
{
    Path found = nodePath;
    bool isSettled = false;
    walk(document.at(nodePath), [&](osg::Object& item, const Path& within) {
        if (&item == hit.primitive.get() && !isSettled)
        {
            Path path = nodePath;
            path.insert(path.end(), within.begin(), within.end());
            const osg::BoundingBoxd box = worldBounds(document, {path});
            isSettled = box.valid() && box.contains(hit.point, 0.05 * box.radius());
            if (isSettled || found == nodePath)
                found = path;
        }
        return !isSettled && !isHidden(item);
    });
    return found;
}

}

Path pick(const Document& document, const Orbit::Ray& ray)
{
    const osg::ref_ptr<osgUtil::LineSegmentIntersector> intersector =
        new osgUtil::LineSegmentIntersector(ray.start, ray.end);
    intersector->setIntersectionLimit(osgUtil::Intersector::LIMIT_NEAREST);
    osgUtil::IntersectionVisitor visitor(intersector.get());
    document.top().accept(visitor);
    if (!intersector->containsIntersections())
        return {};

    const osg::NodePath nodes = intersector->getFirstIntersection().nodePath;
    Path path;
    for (std::size_t i = 0; i + 1 < nodes.size() && !asSdfNode(*nodes[i]) && childCount(*nodes[i]) > 0; ++i)
        path.push_back(nodes[i]->asGroup()->getChildIndex(nodes[i + 1]));
    if (const osgSDF::SDFNode* node = asSdfNode(document.at(path)))
    {
        const std::optional<osgSDF::Hit> hit =
            osgSDF::Query(*node, document.worldMatrix(parentOf(path))).castRay(ray.start, ray.end);
        return hit ? pathToPrimitive(document, path, *hit) : path;
    }
    // A mesh is moved by the transform that holds it alone.
    while (path.size() > 1 && childCount(document.at(parentOf(path))) == 1 &&
           !document.at(path).asNode()->asTransform())
        path.pop_back();
    return path;
}

}
