#pragma once

#include <osgSDF/src/render/gpu/Capabilities.h>
#include <osgSDF/src/render/gpu/Projection.h>

#include <shaders/shared/variant.h>

#include <osg/Material>
#include <osg/TextureCubeMap>

namespace osgSDF {

constexpr unsigned maxLights = 8;

/** What the scene graph has asked of GL at this point of the draw. */
struct HostState
{
    static HostState read(osg::State& state, const Capabilities& capabilities);

    Variant variant;
    /** The source of its osgSDF::Shading with the defines that it imports, or empty. */
    std::string shading;
    HostUniforms uniforms = {};
    Projection projection;
    bool testsDepth = true;
    /** For each pixel, of those that we shade. */
    int samples = 1;
    /** Where they lie in a pixel, if there are several. */
    std::vector<osg::Vec2f> samplePositions;
    /** The host has asked for that with GL_SAMPLE_SHADING, or there is no other way. */
    bool shadesEverySample = false;
    /** The context cannot run a shader for each sample. */
    bool drawsSamplesInTurn() const { return samples > 1 && !variant.isPerSample; }

    /** The cube map on the lowest texture unit that has one. */
    struct Environment
    {
        int unit;
        osg::Matrixd cubeFromEye;
        osg::observer_ptr<const osg::TextureCubeMap> texture;
    };
    std::optional<Environment> environment;
    /** The colour that the camera clears to. */
    osg::Vec3f background;
    /** Our light uniforms, if they are made from the host's `osg_LightSource`. */
    std::vector<osg::ref_ptr<osg::Uniform>> lights;
};

/** Sets the colours that a white mesh would have under a Material, which may be null. */
void readMaterial(const osg::Material* material, HostUniforms& host);

/** Reads the first two textures that have a TexGen, other than shadow maps. */
void readTextures(const osg::State& state, HostState& host);

// These two are for where there is no fixed-function pipeline.
void readCoreLighting(const osg::State& state, HostState& host);
/** Gives the current program each light uniform that the host has not set. */
void applyLights(osg::State& state, const HostState& host);

}
