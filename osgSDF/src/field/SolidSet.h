#pragma once

#include <osgSDF/src/distance/Bodies.h>
#include <osgSDF/src/field/Field.h>
#include <osgSDF/src/tree/Exactness.h>

namespace osgSDF {

/** A field, ready for queries on the CPU. Media are left out. */
struct SolidSet
{
    /** `shape` is the one that the field was made of, at that time. Later edits to it do not change this. */
    SolidSet(std::shared_ptr<const Field> source, const Shape* shape, double time);

    struct LeafShapes
    {
        osg::ref_ptr<const Shape> part;
        osg::ref_ptr<const Shape> primitive;
    };

    /** What a hit at this point of unit space names. */
    const LeafShapes& shapesAt(const SolidField& solid, const osg::Vec3f& point) const;
    /** The parts whose own solids hold a point of unit space that is in the whole. None is listed twice. */
    std::vector<osg::ref_ptr<const Shape>> partsAt(const osg::Vec3f& point) const;

    std::shared_ptr<const Field> field;
    /** One for each render object. Rays meet the walls of each. */
    std::deque<SolidField> solids;
    /** All of them as one solid, and its surface. Null if there are none. */
    const SolidField* whole = nullptr;
    std::optional<SurfaceOctree> surface;
    CoarseMesh coarseMesh;
    Exactness exactness;
    /** If the field has true distances: a copy of the shape, from which an export makes finer ones. */
    osg::ref_ptr<const Shape> snapshot;
    double snapshotTime;

private:
    std::optional<SolidField> _union;
    /** For each leaf of the tape, so that a hit can name its shapes even after they have left the tree. */
    std::vector<LeafShapes> _leafShapes;
};

}
