#pragma once

#include <osg/Matrixd>
#include <osg/Vec3i>

#include <functional>
#include <string>
#include <vector>

// Other libraries' answers. Each is in a file of its own, as their headers are slow to compile.

namespace oracle {

/** Three for each triangle, anticlockwise from outside. */
using Corners = std::vector<osg::Vec3d>;

/** The faces of a Boolean that lie on each operand. */
struct Boolean
{
    Corners ofSubject, ofCutter;
};
/** By GTS. Both must be closed. */
Boolean boolean(const Corners& subject, const Corners& cutter, bool keepsInside);

/** By FCL: the distance between two meshes, when the second is moved by a rigid matrix. */
std::function<double(const osg::Matrixd&)> meshDistance(const Corners& first, const Corners& second);

/** A grid of floats, as OpenVDB reads it. */
struct VdbGrid
{
    bool isLevelSet;
    double voxelSize;
    std::size_t activeCount;
    /** Trilinear, at a point of its world. */
    std::function<double(const osg::Vec3d&)> valueAt;
    /** The largest difference from another file's grid at the active voxels of both, which must lie alike. */
    std::function<double(const std::string& otherFile)> differenceFrom;
};
VdbGrid readVdb(const std::string& file);

struct VdbBall
{
    osg::Vec3d center;
    double radius, voxelSize;
    bool isFog = false;
    /** Voxels to overwrite. */
    std::vector<std::pair<osg::Vec3i, float>> strays = {};
};
void writeVdb(const std::string& file, const VdbBall& ball);

}
