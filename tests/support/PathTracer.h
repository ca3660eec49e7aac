#pragma once

#include <osg/Camera>

#include <functional>
#include <optional>
#include <vector>

namespace test {

/** A Monte Carlo tracer of balls and upright boxes under one sun, by their closed forms. It knows no distance field. */
struct PathTracer
{
    struct Solid
    {
        osg::Vec3d center;
        /** A ball has the radius x, and no y. */
        osg::Vec3d halfSize;
        osg::Vec3d color;
        double reflectivity = 0.0;
    };
    struct Hit
    {
        double t;
        osg::Vec3d normal;
        const Solid* solid;
    };

    std::optional<Hit> trace(const osg::Vec3d& origin, const osg::Vec3d& direction, double end = 1e9) const;
    /** From 0 to 1. Nothing if the ray meets no solid. */
    std::optional<osg::Vec3f> colorAlong(const osg::Vec3d& origin, const osg::Vec3d& direction, int bounces) const;

    std::vector<Solid> solids;
    osg::Vec3d toSun;
    double sunlight = 0.7, ambient = 0.3;
    /** The sun is a disc of this many degrees across. Negative for no shadows. */
    double sunDiameter = -1.0;
    /** What lies within this blocks a ray of the cosine lobe, and so takes its share of all light. */
    double occlusionRadius = 0.0;
    int samples = 64;
};

}
