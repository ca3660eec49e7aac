#include <osgSDF/src/render/passes/Effects.h>

#include <osgSDF/src/model/SettingsAccess.h>

namespace osgSDF {
namespace {

/** The narrow band is wider than the widest penumbra, so that rays far from all parts still take long steps. */
constexpr double penumbraPerBandWidth = 0.75;
/** A node traces one sharp ray for a pixel, which can stand only for a narrow lobe. */
constexpr float maxRoughnessInNode = 0.35f;

Shadows shadowsOf(const RenderSettings& settings)
{
    const Shadows shadows = settings.getShadows();
    return shadows == Shadows::Soft && settings.getShadowSoftness() == 0.0 ? Shadows::Hard : shadows;
}

}

double penumbraTangent(const RenderSettings& settings)
{
    return shadowsOf(settings) == Shadows::Soft ? std::tan(osg::DegreesToRadians(settings.getShadowSoftness())) : 0.0;
}

bool mirrorsAtlas(const RenderSettings& settings)
{
    return settings.getEnvironment() != Environment::Host || SettingsAccess::panorama(settings);
}

NarrowBand narrowBandOf(const RenderSettings& settings)
{
    return {settings.getAmbientOcclusion(), penumbraTangent(settings) / penumbraPerBandWidth};
}

Variant withEffects(Variant variant, const DrawItem& item, const HostState& host)
{
    const Snapshot& snapshot = *item.snapshot;
    variant.firstLayer = snapshot.firstLayer;
    variant.drawsLayers = item.job == DrawItem::layers || item.job == DrawItem::sensorMarks;
    variant.drawsCaps = item.cut != nullptr;
    variant.isSensor = item.sensor != nullptr;
    // A mixed program loops over the objects, so it also serves where there is no opaque one.
    variant.isMixed = !variant.drawsLayers && (snapshot.opaqueEnd > snapshot.firstLayer || snapshot.opaqueEnd == 0);
    const bool drawsLines = host.uniforms.lineMode != 0 && item.job < DrawItem::sensorMarks;
    if (drawsLines)
    {
        // Every wall has lines, as if it were opaque.
        variant.isMixed |= std::exchange(variant.drawsLayers, false);
        variant.firstLayer = snapshot.objectCount;
    }
    variant.hasMaterials = snapshot.hasMaterials && (item.job != DrawItem::opaqueDepth || variant.isMixed);
    if (item.job == DrawItem::opaqueDepth)
        return variant;

    bool isMirror = false;

    if (snapshot.hasMaterials)
    {
        const MaterialTable& materials = snapshot.objects().materials;
        variant.hasPatterns = materials.hasPatterns;
        variant.textures = materials.textures.size();
        variant.reflects = materials.reflects;
        variant.hasPhysical = materials.hasPhysical || (materials.reflects && mirrorsAtlas(snapshot.settings));
        variant.hasGlass = materials.hasGlass && variant.drawsLayers;
        isMirror = materials.reflects || materials.leastRoughness < maxRoughnessInNode;
    }
    variant.hasEnvironment = variant.reflects && host.environment;
    if (!variant.drawsLayers && !drawsLines)
    {
        // A penumbra comes from the field alone, which cannot tell a translucent wall from an opaque one.
        const Shadows best = variant.isMixed || variant.drawsCaps ? Shadows::Hard : Shadows::Soft;
        variant.shadows = static_cast<std::uint8_t>(std::min(shadowsOf(snapshot.settings), best));
        variant.effects = snapshot.effects;
        variant.readsStretched =
            (variant.effects != 0 || variant.shadows == static_cast<std::uint8_t>(Shadows::Soft)) &&
            snapshot.gpuField->field->tape.minGradient < 0.99f;
        variant.bounces = isMirror && snapshot.settings.getReflections() > 0;
    }
    if (variant.drawsLayers || variant.shadows > 0 || variant.bounces || item.job == DrawItem::caster)
    {
        const unsigned firstMedium = snapshot.objects().before(BlendClass::Medium);
        // Room is rounded up, so that few edits compile a shader.
        while (variant.layers < snapshot.objectCount - snapshot.firstLayer)
            variant.layers = std::max(1, 2 * variant.layers);
        variant.hasWalls = firstMedium > snapshot.firstLayer;
        variant.media = std::min(snapshot.objectCount - firstMedium, 2u);
    }
    return variant;
}

EffectsUniforms effectsUniforms(const RenderSettings& settings, const HostState& host, const osg::State& state)
{
    EffectsUniforms effects{};
    effects.penumbraTangent = penumbraTangent(settings);
    effects.depthSamples = host.samples;
    effects.background = host.background;
    effects.time = state.getFrameStamp() ? state.getFrameStamp()->getSimulationTime() : 0.0;
    const bool hasPanorama = SettingsAccess::panorama(settings) != nullptr;
    const bool isOff = settings.getEnvironment() == Environment::Off && !hasPanorama;
    effects.environmentIntensity = isOff ? -1.0 : settings.getEnvironmentIntensity();
    effects.exposure = settings.getExposure();
    effects.toneMapping = Int(settings.getToneMapping());
    effects.mirrorsAtlas = mirrorsAtlas(settings);
    effects.maxMirrorRoughness = settings.getReflections() > 0 ? maxRoughnessInNode : -1.0f;

    osg::Matrixd atlasFromEye = state.getInitialInverseViewMatrix();
    if (settings.getEnvironmentRotation() != 0.0)
        atlasFromEye *= osg::Matrixd::rotate(osg::DegreesToRadians(-settings.getEnvironmentRotation()), osg::Z_AXIS);
    if (host.environment && !mirrorsAtlas(settings))
        atlasFromEye *= state.getInitialViewMatrix() * host.environment->cubeFromEye;
    for (int i = 0; i < 3; ++i)
        for (int j = 0; j < 3; ++j)
        {
            effects.atlasFromEye[i][j] = atlasFromEye(j, i);
            effects.cubeFromEye[i][j] = host.environment ? host.environment->cubeFromEye(j, i) : 0.0;
        }
    return effects;
}

EffectsUniforms effectsUniforms(const NodeDraw& node, const osg::State& state)
{
    const Snapshot& snapshot = node.snapshot;
    const Field& field = *snapshot.gpuField->field;
    EffectsUniforms effects = effectsUniforms(snapshot.settings, node.host, state);
    effects.maxPenumbra = effects.penumbraTangent * halfSizeOf(field) / field.tape.space.scale;
    effects.bandWidth = field.objects.list.front().bandWidth;
    effects.minGradient = field.tape.complexes.empty() ? field.tape.minGradient : 0.01f;
    effects.opaqueEnd = snapshot.opaqueEnd;
    effects.firstMedium = field.objects.before(BlendClass::Medium);
    effects.objectCount = snapshot.objectCount;
    effects.hasTerrain = snapshot.terrain.has_value();
    effects.localFromScene = osg::Vec4d(node.scene.center, node.scene.scale);
    effects.maxMirrorRoughness = node.maxMirrorRoughness.value_or(effects.maxMirrorRoughness);
    if (node.item.job == DrawItem::layers && node.host.uniforms.lineMode != 0)
        std::tie(effects.firstObject, effects.opaqueEnd) = std::pair(Int(snapshot.firstLayer), effects.firstMedium);
    if (node.item.job == DrawItem::caster)
    {
        // A shadow can fall far from its caster, so its penumbra grows for as long as the field is known.
        effects.bandWidth = needsBand(*snapshot.gpuField) ? effects.bandWidth : 1e6f;
        effects.maxPenumbra = penumbraPerBandWidth * effects.bandWidth;
    }
    return effects;
}

}
