#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/gpu/HostState.h>

#include <osgSDF/Shading>
#include <osgSDF/src/render/gpu/AppliedState.h>

#include <osg/BlendColor>
#include <osg/BlendFunc>
#include <osg/ClampColor>
#include <osg/CullFace>
#include <osg/Fog>
#include <osg/LightModel>
#include <osg/LineWidth>
#include <osg/Point>
#include <osg/PolygonMode>
#include <osg/PolygonOffset>
#include <osg/TexEnv>
#include <osg/TexMat>

namespace osgSDF {
namespace {

constexpr unsigned maxClipPlanes = 8;
constexpr unsigned maxTexGenUnits = 8;

/** A bit for each mode that is on, of `count` from `first`. */
unsigned modeMask(const osg::State& state, GLenum first, unsigned count)
{
    unsigned mask = 0;
    const osg::State::ModeMap& modes = state.getModeMap();
    for (auto mode = modes.lower_bound(first); mode != modes.end() && mode->first < first + count; ++mode)
        mask |= mode->second.last_applied_value ? 1u << (mode->first - first) : 0u;
    return mask;
}

void readFixedFunctionLighting(const osg::State& state, HostState& host)
{
    const bool hasLighting = state.getLastAppliedMode(GL_LIGHTING);
    host.uniforms.hasLighting = hasLighting;
    readMaterial(hasLighting ? applied<osg::Material>(state, osg::StateAttribute::MATERIAL) : nullptr, host.uniforms);
    if (const auto* clamping = applied<osg::ClampColor>(state, osg::StateAttribute::CLAMPCOLOR))
        host.uniforms.clampsColor = clamping->getClampVertexColor() != GL_FALSE;

    const unsigned lights = hasLighting ? modeMask(state, GL_LIGHT0, maxLights) : 0;
    host.uniforms.lightMask = static_cast<float>(lights);
    for (unsigned rest = lights; rest != 0; rest >>= 1)
        ++host.uniforms.lightCount;
    if (const auto* model = applied<osg::LightModel>(state, osg::StateAttribute::LIGHTMODEL))
    {
        host.uniforms.hasLocalViewer = model->getLocalViewer() ? 1.0f : 0.0f;
        host.uniforms.isTwoSided = model->getTwoSided();
    }
}

/** What a parent does to the colours and opacities that shapes have of their own. */
void readOverrides(const osg::State& state, HostUniforms& host)
{
    const auto stack = state.getAttributeMap().find({osg::StateAttribute::MATERIAL, 0});
    if (host.hasLighting != 0 && stack != state.getAttributeMap().end() && !stack->second.attributeVec.empty())
    {
        const auto& [attribute, value] = stack->second.attributeVec.back();
        const auto* material = dynamic_cast<const osg::Material*>(attribute);
        // A mesh's own colours still show under one that tracks them.
        host.overridesMaterial = (value & osg::StateAttribute::OVERRIDE) != 0 && material &&
                                 material->getColorMode() != osg::Material::AMBIENT_AND_DIFFUSE &&
                                 material->getColorMode() != osg::Material::DIFFUSE;
    }
    host.fade = std::clamp(host.frontDiffuse.a(), 0.0f, 1.0f);
    const auto* blending = applied<osg::BlendFunc>(state, osg::StateAttribute::BLENDFUNC);
    const auto* constant = applied<osg::BlendColor>(state, osg::StateAttribute::BLENDCOLOR);
    if (blending && constant && blending->getSource() == osg::BlendFunc::CONSTANT_ALPHA &&
        state.getLastAppliedMode(GL_BLEND))
        host.fade = constant->getConstantColor().a();
}

void readPolygonMode(const osg::State& state, HostUniforms& host)
{
    using osg::PolygonMode;
    const auto* modes = applied<PolygonMode>(state, osg::StateAttribute::POLYGONMODE);
    if (!modes)
        return;
    const auto* culling = applied<osg::CullFace>(state, osg::StateAttribute::CULLFACE);
    // Of the back faces' lines, only those at outlines are not hidden by the solid.
    const bool cullsFront =
        culling && culling->getMode() == osg::CullFace::FRONT && state.getLastAppliedMode(GL_CULL_FACE);
    const PolygonMode::Mode mode = modes->getMode(cullsFront ? PolygonMode::BACK : PolygonMode::FRONT);
    host.lineMode = mode == PolygonMode::FILL ? 0 : cullsFront ? 1 : mode == PolygonMode::LINE ? 2 : 3;
    const auto* line = applied<osg::LineWidth>(state, osg::StateAttribute::LINEWIDTH);
    const auto* point = applied<osg::Point>(state, osg::StateAttribute::POINT);
    host.lineWidth = std::clamp(host.lineMode == 3 ? (point ? point->getSize() : 1.0f)
                                : line             ? line->getWidth()
                                                   : 1.0f,
                                1.0f, 64.0f);
}

void readFog(const osg::State& state, HostUniforms& host)
{
    if (!state.getLastAppliedMode(GL_FOG))
        return;
    const auto* fog = applied<osg::Fog>(state, osg::StateAttribute::FOG);
    const osg::Fog::Mode mode = fog ? fog->getMode() : osg::Fog::EXP;
    host.fog = mode == osg::Fog::LINEAR ? 1 : mode == osg::Fog::EXP ? 2 : 3;
    host.hasRadialFog = fog && fog->getUseRadialFog();
}

void readShadows(const osg::State& state, HostState& host)
{
    const auto units = std::min<std::size_t>(state.getTextureModeMapList().size(), maxTexGenUnits);
    for (unsigned unit = 0; unit < units; ++unit)
    {
        if (!state.getLastAppliedTextureMode(unit, GL_TEXTURE_GEN_Q))
            continue;
        const osg::StateAttribute* attribute = state.getLastAppliedTextureAttribute(unit, osg::StateAttribute::TEXTURE);
        const osg::Texture* texture = attribute ? attribute->asTexture() : nullptr;
        if (texture && texture->getShadowComparison() && texture->getTextureTarget() == GL_TEXTURE_2D)
            host.variant.shadowUnits |= 1u << unit;
    }
    if (host.variant.shadowUnits == 0)
        return;
    // ShadowMap and ParallelSplitShadowMap dim by a uniform. The others' shaders keep the unlit colour. With no shader,
    // the map just modulates.
    osg::Vec2f ambientBias;
    if (readUniform(state, "osgShadow_ambientBias", ambientBias))
        host.uniforms.shadowWeights.set(ambientBias.x(), ambientBias.y(), 0.0f);
    else if (hostUniform(state, "zShadow0") && readUniform(state, "ambientBias", ambientBias))
        host.uniforms.shadowWeights =
            osg::Vec3f(1.0f - ambientBias.y(), ambientBias.y(), 0.0f) * (1.0f + ambientBias.x());
    else
        host.uniforms.shadowWeights.set(0.0f, 1.0f, state.getLastAppliedProgramObject() ? 1.0f : 0.0f);
}

void readSurroundings(const osg::State& state, HostState& host)
{
    osg::Vec4f clearColor;
    glGetFloatv(GL_COLOR_CLEAR_VALUE, clearColor.ptr());
    host.background.set(clearColor.r(), clearColor.g(), clearColor.b());
    for (unsigned unit = 0; unit < state.getTextureAttributeMapList().size() && !host.environment; ++unit)
    {
        // Where a unit has no texture, OSG applies an empty one of the kind that it last had.
        const auto* cube = dynamic_cast<const osg::TextureCubeMap*>(
            state.getLastAppliedTextureAttribute(unit, osg::StateAttribute::TEXTURE));
        if (!cube || !cube->getTextureObject(state.getContextID()))
            continue;
        // One that is added to a mesh's colour, as osgFX::SpecularHighlights has it, holds highlights.
        const auto* use =
            dynamic_cast<const osg::TexEnv*>(state.getLastAppliedTextureAttribute(unit, osg::StateAttribute::TEXENV));
        if (use && use->getMode() == osg::TexEnv::ADD)
            continue;
        const auto* turn =
            dynamic_cast<const osg::TexMat*>(state.getLastAppliedTextureAttribute(unit, osg::StateAttribute::TEXMAT));
        host.environment = {static_cast<int>(unit),
                            state.getInitialInverseViewMatrix() * (turn ? turn->getMatrix() : osg::Matrix()), cube};
    }
}

void readPolygonOffset(const osg::State& state, HostState& host)
{
    const auto* offset = applied<osg::PolygonOffset>(state, osg::StateAttribute::POLYGONOFFSET);
    if (!offset || !state.getLastAppliedMode(GL_POLYGON_OFFSET_FILL))
        return;
    host.uniforms.adjustsDepth = true;
    // A smooth surface has no flat facets whose depth a lookup could share, so it needs more room than a mesh.
    constexpr float unit = 1.0f / (1 << 22);
    host.uniforms.polygonOffset.set(offset->getFactor() * osg::PolygonOffset::getFactorMultiplier(),
                                    offset->getUnits() * osg::PolygonOffset::getUnitsMultiplier() * unit);
    // A shadow pass that culls front faces pulls the back ones towards the light. We draw the front, so we push.
    const auto* culling = applied<osg::CullFace>(state, osg::StateAttribute::CULLFACE);
    if (culling && culling->getMode() == osg::CullFace::FRONT && state.getLastAppliedMode(GL_CULL_FACE))
        host.uniforms.polygonOffset *= -2.0f;
}

/** From GL itself, since hosts set these in draw callbacks too. */
Projection readProjection(const osg::State& state, const Capabilities& capabilities)
{
    Projection projection;
    projection.matrix = state.getProjectionMatrix();
    glGetIntegerv(GL_VIEWPORT, projection.viewport.data());
    glGetDoublev(GL_DEPTH_RANGE, projection.depthRange.data());
    const GLint test = gl::integer(GL_DEPTH_FUNC);
    projection.doesLesserDepthWin = test == GL_LESS || test == GL_LEQUAL;
    projection.doesGreaterDepthWin = test == GL_GREATER || test == GL_GEQUAL;
    projection.isDepthClamped = state.getLastAppliedMode(GL_DEPTH_CLAMP);
    projection.isUpsideDown = capabilities.hasClipControl && gl::integer(GL_CLIP_ORIGIN) == GL_UPPER_LEFT;
    projection.isDepthZeroToOne = capabilities.hasClipControl && gl::integer(GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE;
    return projection;
}

void readLogDepth(const osg::State& state, HostState& host)
{
    static const auto* const name = new std::string("osgSDF_LogDepth");
    // osgEarth's LogarithmicDepthBuffer has two formulas, which only its shaders tell apart.
    osg::Vec2f setting(hasShader(state, "oe_logDepth_frag")   ? 0.001f
                       : hasShader(state, "oe_logDepth_vert") ? 1.0f
                                                              : 0.0f,
                       0.0f);
    const bool isOsgEarths = setting.x() > 0.0f;
    readUniform(state, *name, setting);
    const osg::Matrixd& matrix = host.projection.matrix;
    if (!(setting.x() > 0.0f) || matrix(2, 3) == 0.0)
        return;
    const double farthest = setting.y() > 0.0f ? setting.y() : matrix(3, 2) / (1.0 + matrix(2, 2));
    if (!(farthest > 0.0 && std::isfinite(farthest)))
        return;
    host.uniforms.adjustsDepth = true;
    host.projection.logDepthFar = farthest;
    const auto& [nearDepth, farDepth] = host.projection.depthRange;
    const double logOfFar = std::log1p(setting.x() * farthest);
    host.uniforms.logDepth = osg::Vec2d(setting.x(), (farDepth - nearDepth) / logOfFar);
    // osgEarth's shaders find the far plane from the same sum, but in floats, where most of its digits cancel.
    if (isOsgEarths)
        host.uniforms.depthError *= static_cast<float>(1.0 + 1.0 / std::abs((1.0 + matrix(2, 2)) * logOfFar));
}

/** As OSG would hand it to GL: after the host's defines that it imports. */
std::string shadingSource(osg::State& state)
{
    const auto* shading = applied<Shading>(state, Shading::attributeType);
    const std::string source = shading ? shading->copySource() : "";
    if (source.empty())
        return {};
    const osg::ref_ptr<osg::Shader> shader = new osg::Shader(osg::Shader::FRAGMENT, source);
    return state.getDefineString(shader->getShaderDefines()) + "#line 1\n" + source;
}

}

// GL's own state is no use: it tracks the colour that the last mesh left behind.
void readMaterial(const osg::Material* material, HostUniforms& host)
{
    using osg::Material;
    const auto read = [&](Material::Face face) {
        const osg::Vec4f white(1, 1, 1, 1);
        if (!material)
            return std::tuple(white, white, osg::Vec4f(0, 0, 0, 1), osg::Vec4f(0, 0, 0, 1), 0.0f);
        const Material::ColorMode mode = material->getColorMode();
        const bool tracksBoth = mode == Material::AMBIENT_AND_DIFFUSE;
        return std::tuple(tracksBoth || mode == Material::AMBIENT ? white : material->getAmbient(face),
                          tracksBoth || mode == Material::DIFFUSE ? white : material->getDiffuse(face),
                          mode == Material::SPECULAR ? white : material->getSpecular(face),
                          mode == Material::EMISSION ? white : material->getEmission(face),
                          material->getShininess(face));
    };
    std::tie(host.frontAmbient, host.frontDiffuse, host.frontSpecular, host.frontEmission, host.frontShininess) =
        read(Material::FRONT);
    std::tie(host.backAmbient, host.backDiffuse, host.backSpecular, host.backEmission, host.backShininess) =
        read(Material::BACK);
}

HostState HostState::read(osg::State& state, const Capabilities& capabilities)
{
    HostState host;
    host.projection = readProjection(state, capabilities);
    host.testsDepth = state.getLastAppliedMode(GL_DEPTH_TEST);
    host.uniforms.nearDepth = host.projection.depthRange[0];
    host.uniforms.depthError = 3e-7f; // A few steps of a 24-bit buffer, or of a float.
    host.variant.hasFixedFunction = capabilities.hasFixedFunction;
    host.variant.hasSmallBuffers = capabilities.hasSmallBuffers;
    host.uniforms.clampsColor = true;
    const int samples = std::max(1, gl::integer(GL_SAMPLES));
    host.variant.hasMultisampledDepth = samples > 1;
    host.samples = glIsEnabled(GL_MULTISAMPLE) ? samples : 1;
    for (int sample = 0; host.samples > 1 && sample < host.samples; ++sample)
        state.get<osg::GLExtensions>()->glGetMultisamplefv(GL_SAMPLE_POSITION, sample,
                                                           host.samplePositions.emplace_back().ptr());
    host.variant.isPerSample = host.samples > 1 && capabilities.hasSampleShading;
    host.shadesEverySample = host.samples > 1 && (!capabilities.hasSampleShading || glIsEnabled(GL_SAMPLE_SHADING));
    host.uniforms.clipPlanes = Int(modeMask(state, GL_CLIP_PLANE0, maxClipPlanes));
    host.shading = shadingSource(state);
    host.variant.hostShades = !host.shading.empty();
    if (capabilities.hasFixedFunction)
    {
        readFixedFunctionLighting(state, host);
        readFog(state, host.uniforms);
        readShadows(state, host);
        readTextures(state, host);
    }
    else
        readCoreLighting(state, host);
    host.uniforms.hasLinearTarget = host.uniforms.clampsColor == 0 || capabilities.encodesSrgb();
    readOverrides(state, host.uniforms);
    readPolygonMode(state, host.uniforms);
    readSurroundings(state, host);
    readPolygonOffset(state, host);
    readLogDepth(state, host);
    return host;
}

}
