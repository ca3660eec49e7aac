#pragma once

#include <osgSDF/src/query/RayIntersection.h>

#include <osgUtil/LineSegmentIntersector>
#include <osgUtil/RayIntersector>

namespace osgSDF {

/**
 * Visits an intersector, or each in a group of them, unless it is disabled or has reached its limit. `visitLine` gets a
 * segment's or a ray's intersector, its Segment, the member by which it sorts hits, and the factor from a distance to
 * that.
 */
template <class VisitLine, class VisitOther>
void forEachIntersector(osgUtil::Intersector& intersector, const VisitLine& visitLine, const VisitOther& visitOther)
{
    if (intersector.disabled() || intersector.reachedLimit())
        return;
    if (auto* group = dynamic_cast<osgUtil::IntersectorGroup*>(&intersector))
    {
        for (const osg::ref_ptr<osgUtil::Intersector>& member : group->getIntersectors())
            forEachIntersector(*member, visitLine, visitOther);
    }
    else if (auto* line = dynamic_cast<osgUtil::LineSegmentIntersector*>(&intersector))
    {
        const osg::Vec3d vector = line->getEnd() - line->getStart();
        visitLine(*line, Segment{line->getStart(), safeNormalize(vector), vector.length()},
                  &osgUtil::LineSegmentIntersector::Intersection::ratio, 1.0 / vector.length());
    }
    else if (auto* ray = dynamic_cast<osgUtil::RayIntersector*>(&intersector))
    {
        visitLine(*ray, Segment{ray->getStart(), safeNormalize(ray->getDirection()), infinity},
                  &osgUtil::RayIntersector::Intersection::distance, 1.0);
    }
    else
        visitOther(intersector);
}

}
