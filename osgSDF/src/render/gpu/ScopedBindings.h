#pragma once

#include <osgSDF/src/render/codegen/ShaderSources.h>
#include <osgSDF/src/render/gpu/Capabilities.h>

// Texture and storage buffer bindings that bypass osg::State, and are restored after the draw.

namespace osgSDF {

/** The texture units that a draw uses. GL 3.3 has at least 48, and hosts count theirs up from 0. */
enum TextureUnit : int
{
    // Only a LitScene, metallic-roughness materials and glass use the first four.
    sceneReflectionsUnit = 15,
    sceneEffectsUnit = 16,
    sceneColorUnit = 17,
    atlasUnit = 18,
    /** Nothing is bound here. It is for the sampler of a cube map that the host does not have. */
    noCubeUnit = 19,
    firstImageUnit = 20,
    coarseUnit = 28,
    instancesUnit = 29,
    wordsUnit = 30,
    numbersUnit = 31,
    // Only effects use these.
    firstTextureUnit = 32,
    objectsUnit = 40,
    orderUnit = 41,
    worleyNoiseUnit = 42,
    depthUnit = 43,
    multisampledDepthUnit = 44,
    firstHitsUnit = 45,
    // No program reads one of these together with the one that it shares a unit with.
    reflectionUnit = orderUnit,
    volumeUnit = orderUnit,
    visibilityUnit = depthUnit,
    occlusionUnit = multisampledDepthUnit,
    viewshedUnit = sceneReflectionsUnit,
    // These are for programs that draw no instances, and no medium.
    trianglesUnit = instancesUnit,
    cutMeshesUnit = instancesUnit,
    cutTrianglesUnit = worleyNoiseUnit,
    // These are for programs that read no field.
    firstCastUnit = firstImageUnit,
    firstFragmentsUnit = firstImageUnit,
    firstMirrorsUnit = firstImageUnit + 4,
    earlierDepthUnit = firstImageUnit + 7,
    panoramaUnit = firstTextureUnit,
    // The first of these comes only with the second, if there is more than one texture.
    packedImagesUnit = firstTextureUnit + 2,
    packedTexturesUnit = firstTextureUnit + 1,
    meshSamplesUnit = worleyNoiseUnit
};

/** How many follow firstImageUnit, and firstTextureUnit. */
constexpr int unitsPerArray = 8;
/** Beside those two arrays and the host's textures, a fragment shader reads at most this many. */
constexpr int mostOtherSamplers = 12;

/** Saves each of the host's bindings when it is first replaced, and restores them all in the destructor. */
class ScopedBindings
{
public:
    ScopedBindings(osg::State& state, const Capabilities& capabilities)
        : _state(state), _gl(*state.get<osg::GLExtensions>()), _capabilities(capabilities)
    {
    }
    ScopedBindings(const ScopedBindings&) = delete;
    ScopedBindings& operator=(const ScopedBindings&) = delete;
    ~ScopedBindings();

    /** Calls `bind` with the unit active. */
    template <class Bind>
    void onUnit(TextureUnit unit, GLenum target, Bind bind)
    {
        activate(unit);
        saveOnce(unit, target);
        bind();
        activate(_state.getActiveTextureUnit());
    }
    void bindStorage(GLuint index, GLuint buffer);

    const osg::GLExtensions& extensions() const { return _gl; }
    const Capabilities& capabilities() const { return _capabilities; }

private:
    struct SavedStorage
    {
        GLint64 buffer, start, size;
    };

    void saveOnce(TextureUnit unit, GLenum target);
    void activate(unsigned unit) const { _gl.glActiveTexture(GL_TEXTURE0 + unit); }

    osg::State& _state;
    const osg::GLExtensions& _gl;
    const Capabilities& _capabilities;
    std::map<std::pair<TextureUnit, GLenum>, GLuint> _textures;
    std::map<TextureUnit, GLuint> _samplers;
    std::map<GLuint, SavedStorage> _storages;
    /** glBindBufferBase also changes the binding point that has no index. */
    GLuint _genericStorage = 0;
};

}
