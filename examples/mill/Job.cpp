#include "Job.h"

#include <osgSDF/Query>
#include <osgSDF/Shapes>

#include <stdexcept>

namespace mill {

osg::ref_ptr<osgSDF::Shape> Tool::shape(double length) const
{
    const double radius = diameter / 2;
    length += diameter;
    if (kind == ball)
    {
        osg::ref_ptr<osgSDF::Capsule> capsule = new osgSDF::Capsule(radius, length);
        capsule->setPosition({0, 0, radius + length / 2});
        return capsule;
    }
    osg::ref_ptr<osgSDF::Cylinder> shank = new osgSDF::Cylinder(radius, length);
    shank->setPosition({0, 0, length / 2});
    if (kind == flat)
        return shank;
    // As an intersection it is known to be convex, which makes its Sweep quicker.
    const osg::ref_ptr<osgSDF::Cone> tip = new osgSDF::Cone(0.0, length);
    tip->setTopRadius(length * std::tan(osg::DegreesToRadians(angle / 2)));
    tip->setPosition(shank->getPosition());
    return shank & tip;
}

Job::Job(const osg::BoundingBoxd& stock, double voxel) : _stock(stock)
{
    const osg::ref_ptr<osgSDF::Box> block = new osgSDF::Box(stock._max - stock._min);
    block->setPosition(stock.center());
    if (!_grid->sample(*block, voxel))
        throw std::runtime_error("The stock cannot be sampled. Give a larger --voxel.");
    _grid->setColor(osg::Vec3(0.8f, 0.8f, 0.85f));
    _uncut = new osgSDF::SDFNode(osg::clone(_grid.get()));
}

void Job::cut(const Tool& tool, const std::vector<osg::Vec3d>& points)
{
    double lowest = _stock.zMax();
    for (const osg::Vec3d& point : points)
        lowest = std::min(lowest, point.z());
    if (lowest == _stock.zMax())
        return;
    const osg::ref_ptr<osgSDF::Sweep> sweep = new osgSDF::Sweep;
    sweep->setPoints(points);
    sweep->addChild(tool.shape(_stock.zMax() - lowest + 4.0 * _grid->getSpacing().z()));
    _grid->subtract(*sweep);
}

// Sampling rounds the stock's own edges a little, so this is the difference between two grids.
double Job::removedVolume() const
{
    constexpr double tolerance = 1e-5;
    return osgSDF::Query(*_uncut).getVolume(tolerance) - osgSDF::Query(*_node).getVolume(tolerance);
}

}
