#pragma once

#include <osgSDF/src/bricks/TriangleTree.h>

namespace osgSDF {

/**
 * The winding number of a surface about a point, from the signed hits of axis-aligned rays. For an open surface, their
 * mean approximates the generalized winding number (Jacobson, Kavan and Sorkine-Hornung, 2013). Lengths are in
 * voxels.
 */
class WindingNumber
{
public:
    /** A closed surface needs rays along only one axis, and an open one along all three. */
    WindingNumber(std::vector<Triangle> triangles, bool isClosed);

    float at(const osg::Vec3f& point) const;
    bool isInside(const osg::Vec3f& point) const;

private:
    friend class WindingLines;

    /** A 2D grid across one axis. Each column lists the triangles that a ray within it can hit. */
    struct Columns
    {
        std::vector<std::uint32_t> starts;
        std::vector<std::uint32_t> triangles;
    };

    int columnOf(float position, int axis) const;
    /** The range of the columns in one row that a triangle touches. */
    std::pair<int, int> columnsInRow(const Triangle& t, int axis, int row) const;
    /** For the line through a point, calls visit(coordinate on the axis, 1 for an exit or -1 for an entry). */
    template <class Visit>
    void forEachHit(int axis, const osg::Vec3f& point, Visit visit) const;
    /** The winding number, from the sums of the signed hits along each axis. */
    float meanOf(const std::array<float, 3>& sums) const;
    float sumAlong(int axis, const osg::Vec3f& point) const;
    /** Whether the winding number is over a half. It calls sumOf(axis) only for the axes that it needs. */
    template <class SumOf>
    bool isInsideBy(SumOf sumOf) const;

    std::vector<Triangle> _triangles;
    std::vector<Columns> _axes;
    int _side = 1;
    osg::BoundingBoxf _box;
    osg::Vec3f _columnsPerVoxel;
};

/** A cache of the hits along recent lines, which the points of a lattice share. Each thread needs its own. */
class WindingLines
{
public:
    explicit WindingLines(const WindingNumber& winding) : _winding(winding), _lines(winding._axes.size() << slotBits) {}

    /** -1 for each point that is inside, and 1 for the others. */
    Lanes sidesOf(const LanePoints& points);

private:
    static constexpr int slotBits = 14;
    static constexpr std::size_t maxHits = 1 << 16;

    struct Line
    {
        /** The bits of its two coordinates. These are of no number. */
        std::uint64_t key = UINT64_MAX;
        /** Its range of hits. */
        std::uint32_t begin = 0;
        std::uint32_t end = 0;
    };
    struct Hit
    {
        float at;
        float sign;
    };

    const Line& lineThrough(int axis, const osg::Vec3f& point);

    const WindingNumber& _winding;
    std::vector<Line> _lines;
    std::vector<Hit> _hits;
};

}
