#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/gpu/Program.h>

#include <osgSDF/src/render/codegen/ShaderBuilder.h>
#include <osgSDF/src/render/gpu/HostProgram.h>

#include <osg/BlendEquation>
#include <osg/BlendFunc>
#include <osg/ColorMask>
#include <osg/Notify>
#include <osg/PolygonMode>

namespace osgSDF {
namespace {

GLint locationOf(const osg::GLExtensions& gl, GLuint handle, const std::string& name)
{
    return gl.glGetUniformLocation(handle, ("osgSDF_" + name).c_str());
}

Program::Locations locationsIn(const osg::GLExtensions& gl, GLuint handle)
{
    const auto locate = [&](const std::string& name) { return locationOf(gl, handle, name); };
    return {locate("view"),          locate("host"),    locate("effects"),   locate("settings"),
            locate("pass"),          locate("keys"),    locate("general"),   locate("heights"),
            locate("volume"),        locate("numbers"), locate("directory"), locate("sceneOrigin"),
            locate("environment"),   locate("scene"),   locate("mesh"),      locate("firstTexture"),
            locate("secondTexture"), locate("cut"),     locate("sensor"),    locate("samplePositions")};
}

}

/** Stands for a Link in OSG's state, which then gives it the host's uniforms. */
class Program::Attribute : public osg::Program
{
public:
    void apply(osg::State& state) const override
    {
        link->useProgram();
        state.setLastAppliedProgramObject(link);
    }

    osg::ref_ptr<Link> link;

protected:
    ~Attribute() override = default;
};

Program::Program(const ProgramKey& key, osg::State& state, const Capabilities& capabilities) : _variant(key.variant)
{
    if (key.hostProgram)
    {
        _attribute = wrapProgram({key.hostProgram, key.shading}, shaderSources(key).fragment);
        _attribute->compileGLObjects(state);
        _isLinked = _attribute->getPCP(state)->isLinked();
        return;
    }
    const osg::ref_ptr<Attribute> attribute = new Attribute;
    attribute->setName("osgSDF");
    _link = attribute->link = new Link(attribute, state, capabilities, shaderSources(key));
    _attribute = attribute;
}

bool Program::finish(const std::string* nodeName)
{
    if (!_link || !_link->needsLink())
        return _link ? _link->isLinked() : _isLinked;
    if (const std::optional<std::string> log = _link->finish())
        osg::notify(nodeName ? osg::WARN : osg::INFO)
            << (nodeName ? "osgSDF: node \"" + *nodeName + "\" is not drawn: its shader" : "osgSDF: a general shader")
            << " failed to compile.\n"
            << withFileNames(*log) << std::flush;
    return _link->isLinked();
}

const Program::Locations& Program::apply(osg::State& state, Output output, const TextureUnits& units)
{
    if (!_stateSets[output])
        _stateSets[output] = stateSetFor(output);
    state.apply(_stateSets[output].get());
    const GLuint handle = _link ? _link->getHandle() : _attribute->getPCP(state)->getHandle();
    const osg::GLExtensions& gl = *state.get<osg::GLExtensions>();
    std::optional<Uniforms>& uniforms = _uniforms[handle];
    if (uniforms && uniforms->units == units)
        return uniforms->locations;
    setSamplers(gl, handle, units);
    return uniforms.emplace(Uniforms{uniforms ? uniforms->locations : locationsIn(gl, handle), units}).locations;
}

osg::ref_ptr<osg::StateSet> Program::stateSetFor(Output output) const
{
    // The box is only a way to reach pixels, so nothing that the host says about triangles may touch it.
    constexpr unsigned on = osg::StateAttribute::ON | osg::StateAttribute::PROTECTED;
    constexpr unsigned off = osg::StateAttribute::OFF | osg::StateAttribute::PROTECTED;
    osg::ref_ptr<osg::StateSet> stateSet = new osg::StateSet;
    stateSet->setAttribute(_attribute, on);
    if (output == mesh)
        return stateSet;
    stateSet->setAttribute(new osg::PolygonMode, on);
    stateSet->setMode(GL_CULL_FACE, off);
    stateSet->setMode(GL_POLYGON_SMOOTH, off);
    stateSet->setMode(GL_DEPTH_CLAMP, on);
    for (GLenum plane = 0; plane < 8; ++plane)
        stateSet->setMode(GL_CLIP_PLANE0 + plane, off);
    if (output == opaque)
        return stateSet;

    if (output == layers)
    {
        // The shader tests depth itself, for each wall.
        stateSet->setMode(GL_DEPTH_TEST, off);
        stateSet->setAttributeAndModes(new osg::BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA), on);
        stateSet->setAttribute(new osg::BlendEquation, on);
    }
    else if (output == query)
        stateSet->setAttribute(new osg::ColorMask(false, false, false, false), on);
    stateSet->setMode(GL_SAMPLE_ALPHA_TO_COVERAGE, off);
    if (_variant.hasFixedFunction)
        stateSet->setMode(GL_ALPHA_TEST, off);
    if (_variant.hasFixedFunction && output == texture)
        stateSet->setMode(GL_POLYGON_STIPPLE, off);
    return stateSet;
}

void Program::setSamplers(const osg::GLExtensions& gl, GLuint handle, const TextureUnits& units) const
{
    const auto locate = [&](const std::string& name) { return locationOf(gl, handle, name); };
    std::map<std::string, int> samplers{
        {"tiles", coarseUnit},
        {"heightMap", coarseUnit},
        {"volumeSlices", volumeUnit},
        {"coarse", coarseUnit},
        {"coarseLayers", coarseUnit},
        {"centers", firstHitsUnit},
        {"edges", firstHitsUnit},
        {"reflection", reflectionUnit},
        {"visibility", visibilityUnit},
        {"occlusion", occlusionUnit},
        {"instances", instancesUnit},
        {"objects", objectsUnit},
        {"order", orderUnit},
        {"worleyNoise", worleyNoiseUnit},
        {"atlas", atlasUnit},
        {"panorama", panoramaUnit},
        {"packedImages", packedImagesUnit},
        {"packedTextures", packedTexturesUnit},
        {"meshTexture", firstTextureUnit},
        {"meshSamples", meshSamplesUnit},
        {"triangles", trianglesUnit},
        {"cutMeshes", cutMeshesUnit},
        {"cutTriangles", cutTrianglesUnit},
        {"viewshed", viewshedUnit},
        {"sceneColor", sceneColorUnit},
        {"sceneEffects", sceneEffectsUnit},
        {"sceneReflections", sceneReflectionsUnit},
        {"earlierDepth", earlierDepthUnit},
        {"sceneDepth", _variant.hasMultisampledDepth ? multisampledDepthUnit : depthUnit}};
    if (locate("words") >= 0)
        samplers.insert({{"words", wordsUnit}, {"numbers", numbersUnit}});
    const auto addArray = [&](const std::string& name, TextureUnit first, int length) {
        for (int i = 0; i < length; ++i)
            samplers.emplace(name + "[" + std::to_string(i) + "]", first + i);
    };
    addArray("images", firstImageUnit, unitsPerArray);
    addArray("textures", firstTextureUnit, unitsPerArray);
    addArray("hits", firstHitsUnit, 3);
    addArray("surfaces", firstHitsUnit, 3);
    addArray("mirrors", firstMirrorsUnit, 3);
    addArray("cast", firstCastUnit, 4);
    addArray("fragments", firstFragmentsUnit, earlierDepthUnit - firstFragmentsUnit);
    for (const auto& [name, unit] : samplers)
        if (const GLint location = locate(name); location >= 0)
            gl.glUniform1i(location, units[static_cast<TextureUnit>(unit)]);

    // These read the host's textures.
    const std::vector<int> shadowUnits = bitsOf(_variant.shadowUnits);
    for (std::size_t i = 0; i < shadowUnits.size(); ++i)
        gl.glUniform1i(locate("shadowMaps[" + std::to_string(i) + "]"), shadowUnits[i]);
    for (int unit = 0; !_link && unit < maxFixedUnits; ++unit)
        gl.glUniform1i(locate("unit" + std::to_string(unit)), unit);
}

}
