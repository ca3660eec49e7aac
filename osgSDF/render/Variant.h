#pragma once

#include <osgSDF/render/FieldCode.h>

#include <tuple>

namespace osgSDF {

/** The part of the host's state that chooses the shader. */
struct Variant
{
    /** What a fragment stands for. Smoothing.h says how the last two work together. */
    enum Rays
    {
        eachPixel,
        eachSample,
        centers,
        samplesBetweenCenters
    };
    enum Fog
    {
        noFog,
        linearFog,
        exponentialFog,
        squaredExponentialFog
    };

    /** False in a core context. */
    bool hasFixedFunction = true;
    bool hasStorageBuffers = false;
    bool isInstanced = false;
    bool isEndless = false;
    /** The near plane cuts the box. Leaving out the march from within halves the time to compile. */
    bool mayStartInside = false;
    Rays rays = eachPixel;
    bool hasLighting = true;
    bool isTwoSided = false;
    /** One more than the highest light that is on. */
    unsigned lightCount = 1;
    Fog fog = noFog;
    bool hasRadialFog = false;
    /** A bit for each clip plane that is on, and for each texture unit that holds a shadow map. */
    unsigned clipPlanes = 0;
    unsigned shadowUnits = 0;
    bool hasLogDepth = false;
    bool hasPolygonOffset = false;
    /** The host's own shading step, or empty. */
    std::string shading;

    auto tied() const
    {
        return std::tie(hasFixedFunction, hasStorageBuffers, isInstanced, isEndless, mayStartInside, rays, hasLighting,
                        isTwoSided, lightCount, fog, hasRadialFog, clipPlanes, shadowUnits, hasLogDepth,
                        hasPolygonOffset, shading);
    }
    bool operator<(const Variant& other) const { return tied() < other.tied(); }
};

struct ShaderSources
{
    std::string vertex;
    std::string fragment;
};

/** With null `code`, the shader draws the box and nothing more. */
ShaderSources shaderSources(const FieldCode* code, const Variant& variant);

/** The positions of the bits that are set. */
std::vector<int> bitsOf(unsigned mask);

}
