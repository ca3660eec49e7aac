// The triangles of one drawable, and their look in glTF's terms.

#pragma once

#include <osg/Geometry>
#include <osg/Texture2D>

#include <tuple>

namespace exporting {

/** A metallic-roughness material, less its base colour. */
struct Finish
{
    double metallic = 0.0;
    double roughness = 1.0;
    double transmission = 0.0;
    double ior = 1.5;
    /** Linear. It may exceed 1. */
    osg::Vec3 emission;
    bool isDoubleSided = false;
    osg::ref_ptr<const osg::Texture2D> texture;

    auto tied() const { return std::tie(metallic, roughness, transmission, ior, emission, isDoubleSided, texture); }
    bool operator<(const Finish& other) const { return tied() < other.tied(); }
};

struct Surface
{
    /** All are finite, and are used. */
    std::vector<osg::Vec3d> points;
    /** Each of these two is empty, or has one for each point. A normal has length 1. */
    std::vector<osg::Vec3> normals;
    std::vector<osg::Vec2> texCoords;
    /** Linear, from 0 to 1. One for all points if they are alike, or else one for each. */
    std::vector<osg::Vec4> colors;
    std::vector<unsigned> indices;
    Finish finish;
    /** It has points or lines too, which are not kept. */
    bool isPartial = false;

    const osg::Vec4& colorAt(unsigned index) const { return colors[colors.size() == 1 ? 0 : index]; }
};

/** `state` is all that the geometry inherits, with its own. Throws std::runtime_error. */
Surface surfaceOf(const osg::Geometry& geometry, const osg::StateSet& state);

/**
 * A Surface for each colour, if it has a few and they hardly blend. Otherwise the surface itself. The mesher leaves
 * slivers of two colours along a crease, and each goes to one side.
 */
std::vector<Surface> splitByColor(const Surface& surface);

/** A mirror leaves the triangles facing outwards. */
Surface transformed(Surface surface, const osg::Matrixd& matrix);

/** Of its linear part. */
double determinantOf(const osg::Matrixd& matrix);

float srgbFromLinear(float linear);

}
