#pragma once

#include "GCode.h"

#include <osgSDF/Grid>
#include <osgSDF/SDFNode>

namespace mill {

struct Tool
{
    enum Kind
    {
        flat,
        ball,
        vee
    };

    Kind kind = flat;
    double diameter = 6.0;
    /** Of a V cutter's tip, in degrees. */
    double angle = 90.0;

    /** With its tip at the origin. */
    osg::ref_ptr<osgSDF::Shape> shape(double length) const;
};

/** A block of stock, from which each move takes the Sweep of its tool. */
class Job
{
public:
    /** Throws std::runtime_error if that takes too many voxels. */
    Job(const osg::BoundingBoxd& stock, double voxel);

    void cut(const Tool& tool, const std::vector<osg::Vec3d>& points);
    double removedVolume() const;

    osgSDF::SDFNode& node() const { return *_node; }
    const osgSDF::Grid& grid() const { return *_grid; }

private:
    osg::BoundingBoxd _stock;
    osg::ref_ptr<osgSDF::Grid> _grid = new osgSDF::Grid;
    osg::ref_ptr<osgSDF::SDFNode> _node = new osgSDF::SDFNode(_grid);
    /** A copy of the uncut grid, which shares its voxels. */
    osg::ref_ptr<osgSDF::SDFNode> _uncut;
};

}
