// The host's textures that have a TexGen. shaders/shading/host_textures.glsl applies them.

#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/gpu/HostState.h>

#include <osg/TexEnv>

namespace osgSDF {
namespace {

/** In rising order of priority, and as Variant::firstTexture counts them from 1. */
constexpr std::array<GLenum, 4> targets{GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_CUBE_MAP};
constexpr std::array<GLint, 5> texGenModes{GL_OBJECT_LINEAR, GL_EYE_LINEAR, GL_SPHERE_MAP, GL_NORMAL_MAP,
                                           GL_REFLECTION_MAP};
constexpr int toonMap = 5;
/** As many as NVIDIA's driver has. */
constexpr std::size_t fixedFunctionUnits = 4;
constexpr std::array<GLint, 5> texEnvModes{GL_MODULATE, GL_REPLACE, GL_DECAL, GL_BLEND, GL_ADD};

/** 0 if it is none of them. */
template <class Values, class Value>
int indexIn(const Values& values, Value value)
{
    return static_cast<int>(static_cast<std::size_t>(std::find(values.begin(), values.end(), value) - values.begin()) %
                            values.size());
}

/** From GL itself, since a TexGenNode's TexGen is in no StateSet. */
int texGenModeOf(const osg::State& state, unsigned unit)
{
    const osg::GLExtensions& gl = *state.get<osg::GLExtensions>();
    GLint mode = 0;
    gl.glActiveTexture(GL_TEXTURE0 + unit);
    glGetTexGeniv(GL_S, GL_TEXTURE_GEN_MODE, &mode);
    gl.glActiveTexture(GL_TEXTURE0 + state.getActiveTextureUnit());
    return indexIn(texGenModes, mode);
}

}

void readTextures(const osg::State& state, HostState& host)
{
    Variant& variant = host.variant;
    const std::array keys{std::pair(&variant.firstTexture, &variant.firstTextureUnit),
                          std::pair(&variant.secondTexture, &variant.secondTextureUnit)};
    std::size_t count = 0;
    // A Program has its own uses for textures. osgShadow's, for one, apply only the first unit's as GL would.
    const std::size_t units = state.getLastAppliedProgramObject() ? 1 : fixedFunctionUnits;
    for (unsigned unit = 0; unit < std::min(state.getTextureModeMapList().size(), units) && count < 2; ++unit)
    {
        const osg::StateAttribute* attribute = state.getLastAppliedTextureAttribute(unit, osg::StateAttribute::TEXTURE);
        const osg::Texture* texture = attribute ? attribute->asTexture() : nullptr;
        if (!texture || texture->getShadowComparison() || !texture->getTextureObject(state.getContextID()))
            continue;
        const GLenum target = texture->getTextureTarget();
        if (!state.getLastAppliedTextureMode(unit, target) || std::count(targets.begin(), targets.end(), target) == 0)
            continue;
        int generated = 0;
        for (GLenum axis = 0; axis < 4; ++axis)
            generated |= state.getLastAppliedTextureMode(unit, GL_TEXTURE_GEN_S + axis) ? 8 << axis : 0;
        // osgFX::Cartoon has either a vertex program, or shaders that show the texture alone.
        const bool mayBeToon = generated == 0 && target == GL_TEXTURE_1D;
        const bool hasToonShaders =
            mayBeToon && state.getUniformMap().count("CartoonTexUnit") != 0 && state.getLastAppliedProgramObject();
        const bool isToon = hasToonShaders || (mayBeToon && state.getLastAppliedMode(GL_VERTEX_PROGRAM_ARB));
        if (generated == 0 && !isToon)
            continue;
        const auto* use =
            dynamic_cast<const osg::TexEnv*>(state.getLastAppliedTextureAttribute(unit, osg::StateAttribute::TEXENV));
        *keys[count].first = static_cast<Key>(1 + indexIn(targets, target));
        *keys[count].second = static_cast<Key>(unit);
        const auto slot = static_cast<int>(count++);
        host.uniforms.texGenModes[slot] = Int(isToon ? 8 | toonMap : generated | texGenModeOf(state, unit));
        host.uniforms.texEnvModes[slot] = Int(indexIn(texEnvModes, hasToonShaders ? GL_REPLACE
                                                                   : use          ? use->getMode()
                                                                                  : GL_MODULATE));
    }
}

}
