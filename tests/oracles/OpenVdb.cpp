#include "Oracles.h"

#include <openvdb/openvdb.h>
#include <openvdb/tools/Interpolation.h>
#include <openvdb/tools/LevelSetSphere.h>
#include <openvdb/tools/LevelSetUtil.h>

namespace oracle {
namespace {

using openvdb::FloatGrid;

FloatGrid::Ptr firstGridOf(const std::string& name)
{
    openvdb::initialize();
    openvdb::io::File file(name);
    file.open(false);
    return openvdb::gridPtrCast<FloatGrid>(file.getGrids()->at(0));
}

double largestDifference(const FloatGrid& grid, const FloatGrid& other)
{
    double largest = 0.0;
    const FloatGrid::ConstAccessor values = other.getAccessor();
    for (auto voxel = grid.cbeginValueOn(); voxel; ++voxel)
    {
        const openvdb::Vec3d place = other.worldToIndex(grid.indexToWorld(voxel.getCoord()));
        const openvdb::Coord nearest = openvdb::Coord::round(place);
        const bool liesAlike = (place - nearest.asVec3d()).length() < 1e-6;
        largest = std::max<double>(largest, liesAlike ? std::abs(*voxel - values.getValue(nearest)) : HUGE_VAL);
    }
    return largest;
}

}

VdbGrid readVdb(const std::string& file)
{
    const FloatGrid::Ptr grid = firstGridOf(file);
    return {grid->getGridClass() == openvdb::GRID_LEVEL_SET, grid->voxelSize().x(), grid->activeVoxelCount(),
            [grid](const osg::Vec3d& point) {
                return openvdb::tools::BoxSampler::sample(grid->tree(),
                                                          grid->worldToIndex(openvdb::Vec3d(point.ptr())));
            },
            [grid](const std::string& otherFile) {
                const FloatGrid::Ptr other = firstGridOf(otherFile);
                return std::max(largestDifference(*grid, *other), largestDifference(*other, *grid));
            }};
}

void writeVdb(const std::string& file, const VdbBall& ball)
{
    openvdb::initialize();
    const FloatGrid::Ptr grid = openvdb::tools::createLevelSetSphere<FloatGrid>(
        static_cast<float>(ball.radius), openvdb::Vec3f(openvdb::Vec3d(ball.center.ptr())),
        static_cast<float>(ball.voxelSize));
    if (ball.isFog)
        openvdb::tools::sdfToFogVolume(*grid);
    for (const auto& [at, value] : ball.strays)
        grid->tree().setValue({at.x(), at.y(), at.z()}, value);
    openvdb::io::File(file).write({grid});
}

}
