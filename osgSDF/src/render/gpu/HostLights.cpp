// Lights and materials where there is no fixed-function pipeline: from our own uniforms, or else from those that
// stand for GLSL's old built-ins by convention, or else osgViewer's headlight.

#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/gpu/HostState.h>

#include <osgSDF/src/render/gpu/AppliedState.h>

namespace osgSDF {
namespace {

using osg::Uniform;

/** Its defaults are the headlight's. */
struct Light
{
    osg::Vec4f position{0, 0, 1, 0}, ambient{0, 0, 0, 1}, diffuse{0.8f, 0.8f, 0.8f, 1}, specular{1, 1, 1, 1};
    osg::Vec3f attenuation{1, 0, 0}, spotDirection{0, 0, -1};
    /** The cutoff and the exponent. */
    osg::Vec2f spot{180, 0};
};
using Lights = std::array<Light, maxLights>;

std::vector<osg::ref_ptr<Uniform>> uniformsOf(const Lights& lights, const osg::Vec4f& sceneAmbient)
{
    const auto array = [&](Uniform::Type type, const char* name, auto member) {
        osg::ref_ptr<Uniform> uniform = new Uniform(type, name, maxLights);
        for (unsigned i = 0; i < maxLights; ++i)
            uniform->setElement(i, lights[i].*member);
        return uniform;
    };
    return {new Uniform("osgSDF_SceneAmbient", sceneAmbient),
            array(Uniform::FLOAT_VEC4, "osgSDF_LightPosition", &Light::position),
            array(Uniform::FLOAT_VEC4, "osgSDF_LightAmbient", &Light::ambient),
            array(Uniform::FLOAT_VEC4, "osgSDF_LightDiffuse", &Light::diffuse),
            array(Uniform::FLOAT_VEC4, "osgSDF_LightSpecular", &Light::specular),
            array(Uniform::FLOAT_VEC3, "osgSDF_LightAttenuation", &Light::attenuation),
            array(Uniform::FLOAT_VEC3, "osgSDF_LightSpotDirection", &Light::spotDirection),
            array(Uniform::FLOAT_VEC2, "osgSDF_LightSpot", &Light::spot),
            new Uniform(Uniform::FLOAT_VEC4, "osgSDF_ClipPlane", maxLights)};
}

/** Nothing unless the host has it, and it is on. */
std::optional<Light> conventionalLight(const osg::State& state, unsigned index)
{
    const std::string name = "osg_LightSource[" + std::to_string(index) + "].";
    Light light;
    bool isOn = true;
    readUniform(state, name + "enabled", isOn);
    if (!isOn || !readUniform(state, name + "position", light.position))
        return {};
    readUniform(state, name + "ambient", light.ambient);
    readUniform(state, name + "diffuse", light.diffuse);
    readUniform(state, name + "specular", light.specular);
    readUniform(state, name + "constantAttenuation", light.attenuation.x());
    readUniform(state, name + "linearAttenuation", light.attenuation.y());
    readUniform(state, name + "quadraticAttenuation", light.attenuation.z());
    readUniform(state, name + "spotDirection", light.spotDirection);
    readUniform(state, name + "spotCutoff", light.spot.x());
    readUniform(state, name + "spotExponent", light.spot.y());
    return light;
}

/** As the two shaders of osgEarth's simple sky light a matte surface near the viewer, but for their haze. */
void followSky(const osg::State& state, Light& sun, HostUniforms& host)
{
    const bool isPhysical = hasShader(state, "atmos_fragment_main_pbr");
    if (!isPhysical && !hasShader(state, "atmos_fragment_main"))
        return;
    readUniform(state, "oe_sky_exposure", host.exposure);
    if (isPhysical)
    {
        // It has a white sun, a Fresnel reflectance of 0.04, and a gain on both terms.
        constexpr float gain = 2.2f;
        sun.ambient *= gain;
        sun.diffuse = osg::Vec4f(1, 1, 1, 1) * (gain * 0.96f / osg::PIf);
        return;
    }
    osg::Vec3d up =
        osg::Matrixd::transform3x3(state.getInitialInverseViewMatrix().getTrans(), state.getInitialViewMatrix());
    osg::Vec3d toSun(sun.position.x(), sun.position.y(), sun.position.z());
    up.normalize(), toSun.normalize();
    const auto day = static_cast<float>(up * toSun);
    float boost = 0.0f;
    readUniform(state, "oe_sky_ambientBoostFactor", boost);
    sun.ambient *= 1.0f + boost * std::clamp(2.0f * day - 1.0f, 0.0f, 1.0f);
    sun.diffuse *= std::clamp(day + 0.35f, 0.0f, 1.0f);
}

void readConventionalLights(const osg::State& state, HostState& host)
{
    const auto first = state.getUniformMap().lower_bound("osg_LightSource[");
    if (first == state.getUniformMap().end() || first->first.rfind("osg_LightSource[", 0) != 0)
        return;
    Lights lights;
    unsigned count = 0;
    bool hasAny = false;
    for (unsigned i = 0; i < maxLights; ++i)
    {
        hasAny |= hostUniform(state, "osg_LightSource[" + std::to_string(i) + "].position") != nullptr;
        if (const std::optional<Light> light = conventionalLight(state, i))
            lights[count++] = *light;
    }
    if (!hasAny)
        return;
    followSky(state, lights[0], host.uniforms);
    osg::Vec4f sceneAmbient(0, 0, 0, 1);
    readUniform(state, "osg_LightModel.ambient", sceneAmbient);
    host.lights = uniformsOf(lights, sceneAmbient);
    host.uniforms.lightCount = Int(count);
    host.uniforms.hasLocalViewer = true;
    // osgEarth has a define in place of the mode.
    const osg::StateSet::DefineList& defines = state.getDefineMap().currentDefines;
    host.uniforms.hasLighting = defines.count("OE_NUM_LIGHTS") == 0 || defines.count("OE_LIGHTING") != 0;
}

}

void readCoreLighting(const osg::State& state, HostState& host)
{
    HostUniforms& uniforms = host.uniforms;
    readMaterial(applied<osg::Material>(state, osg::StateAttribute::MATERIAL), uniforms);
    const auto read = [&](const char* conventional, const char* own, auto& value) {
        readUniform(state, own, value) || readUniform(state, conventional, value);
    };
    read("osg_FrontMaterial.ambient", "osgSDF_MaterialAmbient", uniforms.frontAmbient);
    read("osg_FrontMaterial.diffuse", "osgSDF_MaterialDiffuse", uniforms.frontDiffuse);
    read("osg_FrontMaterial.specular", "osgSDF_MaterialSpecular", uniforms.frontSpecular);
    read("osg_FrontMaterial.emission", "osgSDF_MaterialEmission", uniforms.frontEmission);
    read("osg_FrontMaterial.shininess", "osgSDF_MaterialShininess", uniforms.frontShininess);

    uniforms.lightCount = 1;
    uniforms.hasLighting = true;
    uniforms.lightMask = static_cast<float>((1u << maxLights) - 1);
    if (!hostUniform(state, "osgSDF_LightPosition"))
        readConventionalLights(state, host);
    if (int count = 0; readUniform(state, "osgSDF_LightCount", count))
        uniforms.lightCount = Int(std::clamp(count, 0, static_cast<int>(maxLights)));
}

void applyLights(osg::State& state, const HostState& host)
{
    // Never destroyed, as a draw thread may outlive the statics.
    static const auto* const headlight = new auto(uniformsOf({}, {0.1f, 0.1f, 0.1f, 1}));
    for (const osg::ref_ptr<Uniform>& uniform : host.lights.empty() ? *headlight : host.lights)
        if (!hostUniform(state, uniform->getName()))
            state.getLastAppliedProgramObject()->apply(*uniform);
}

}
