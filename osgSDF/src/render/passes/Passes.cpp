#include <osgSDF/src/render/passes/Passes.h>

#include <osgSDF/src/render/gpu/ScopedBindings.h>

namespace osgSDF {
namespace {

/** The room for layers in a general program. */
Key layersOf(const Pass& pass, Generality generality)
{
    return generality == Generality::Full ? 16 : pass.does(Pass::tracesShadows) ? 0 : 4;
}

}

Variant Pass::keysOf(const Variant& node) const
{
    Variant keys;
    const auto take = [&](unsigned any, auto... members) {
        if (does(any))
            ((keys.*members = node.*members), ...);
    };
    using V = Variant;
    keys.hasFixedFunction = node.hasFixedFunction;
    keys.hasSmallBuffers = node.hasSmallBuffers;
    if (!does(hasNoBox))
        take(~0u, &V::isInstanced, &V::isEndless, &V::hasMaterials);
    else
        take(readsField, &V::readsStretched);
    take(readsField, &V::hasStorageBuffers, &V::packsImages, &V::isEndless);
    take(marchesOpaque, &V::isMixed, &V::firstLayer, &V::drawsCaps);
    take(marchesViewRays, &V::mayStartInside, &V::hasHeightMap);
    take(startsAtCones, &V::hasCones);
    take(tracesShadows, &V::shadows, &V::readsStretched, &V::hasVolume);
    take(tracesOcclusion, &V::effects, &V::readsStretched);
    take(tracesBounces, &V::bounces);
    take(marchesLayers, &V::firstLayer, &V::layers, &V::hasWalls, &V::media);
    take(shades, &V::shadowUnits, &V::hasPatterns, &V::textures, &V::packsTextures, &V::reflects, &V::hasEnvironment,
         &V::hasPhysical, &V::firstTexture, &V::secondTexture, &V::firstTextureUnit, &V::secondTextureUnit);
    if (does(shades) && does(marchesOpaque | readsEffects))
        keys.receives = node.receives;
    take(drawsLayers, &V::hasGlass, &V::isSensor);
    keys.isCut = does(cutsMesh);
    if (does(isInScene))
        keys.hasHeightMap = keys.hasVolume = keys.receives = keys.firstTexture = keys.secondTexture = false;
    keys.footprint = static_cast<Key>(footprint);
    keys.slots = slots;
    take(callsHostShading, &V::hostShades);
    take(readsSceneDepth | cutsMesh, &V::hasMultisampledDepth);
    take(runsPerSample, &V::isPerSample);
    keys.drawsLayers = does(drawsLayers);
    keys.readsHits = does(readsHits);
    keys.readsEffects = does(readsEffects);
    // Turning an effect on or off then changes only its own pass.
    if (keys.readsEffects)
        keys.effects = keys.shadows = anyValue;
    return keys;
}

std::optional<Generality> Pass::generalityOf(const Variant& node) const
{
    const Variant keys = keysOf(node);
    if (keys.layers > layersOf(*this, Generality::Full) || keys.hasGlass || keys.drawsCaps || keys.isSensor ||
        keys.packsImages || keys.packsTextures)
        return {};
    return keys.isMixed || keys.layers > layersOf(*this, Generality::Usual) ? Generality::Full : Generality::Usual;
}

Variant Pass::generalKeysOf(const Variant& host, Generality generality) const
{
    Variant any = host;
    any.isInstanced = any.isEndless = any.effects = any.shadows = any.readsStretched = any.hasMaterials = anyValue;
    any.hasPhysical = any.receives = any.hasEnvironment = any.firstLayer = any.hasWalls = any.media = anyValue;
    any.mayStartInside = any.hasHeightMap = any.hasPatterns = any.reflects = true;
    any.hasStorageBuffers = any.hasCones = any.hasVolume = false;
    any.textures = unitsPerArray;
    any.isMixed = generality == Generality::Full ? anyValue : 0;
    any.layers = layersOf(*this, generality);
    Variant keys = keysOf(any);
    // The layers' program takes long to compile, so one serves at both rates.
    if (does(drawsLayers) && does(readsField))
        keys.isPerSample = host.isPerSample ? anyValue : 0;
    return keys;
}

namespace passes {
namespace {

using P = Pass;
using F = Footprint;
constexpr unsigned findsHits = P::readsField | P::marchesOpaque | P::marchesViewRays;
constexpr unsigned doesAll = findsHits | P::startsAtCones | P::tracesShadows | P::tracesOcclusion | P::tracesBounces |
                             P::marchesLayers | P::shades;
constexpr unsigned castsShadows = P::readsField | P::marchesOpaque | P::tracesShadows | P::marchesLayers;
constexpr unsigned shadesHits = P::readsHits | P::readsEffects | P::shades;
constexpr unsigned composites = P::readsField | P::marchesLayers | P::shades;
constexpr unsigned atSceneDepth = P::drawsLayers | P::readsSceneDepth;
constexpr unsigned tracesCutMesh = P::isInScene | P::readsField | P::cutsMesh;

}

// clang-format off
const Pass occlusionQuery  {"occlusion query",    "query.frag",             P::nothing};
const Pass cones           {"cone prepass",       "cones.frag",             P::readsField};
const Pass heights         {"height map",         "heights.frag",           P::hasNoBox};
const Pass maxima          {"maxima",             "maxima.frag",            P::hasNoBox};
const Pass volume          {"sampled field",      "volume.frag",            P::hasNoBox | P::readsField};

const Pass surface         {"surface",            "surface.frag",           doesAll | P::callsHostShading | P::runsPerSample};
const Pass centers         {"pixel centres",      "centers.frag",           doesAll};
const Pass samples         {"edge samples",       "samples.frag",           doesAll | P::runsPerSample};

const Pass hits            {"hits",               "hits.frag",              findsHits};
const Pass shadows         {"shadows",            "shadows.frag",           P::readsHits | castsShadows};
const Pass occlusion       {"occlusion",          "occlusion.frag",         P::readsHits | P::readsField | P::tracesOcclusion};
const Pass reflectedLayers {"reflected layers",   "reflected_layers.frag",  P::readsHits | composites};
const Pass reflectedSurface{"reflected shading",  "reflected_surface.frag", shadesHits};
const Pass deferredSurface {"shading",            "surface.frag",           shadesHits | P::callsHostShading};
const Pass deferredCenters {"shading of centres", "centers.frag",           shadesHits};
const Pass deferredSamples {"edge samples",       "samples.frag",           findsHits | P::readsEffects | P::shades | P::runsPerSample};

const Pass layers          {"layers",             "layers.frag",            composites | atSceneDepth};
const Pass layerEdges      {"edges of layers",    "edges.frag",             atSceneDepth};
const Pass layerSamples    {"samples of layers",  "layers.frag",            composites | atSceneDepth | P::runsPerSample};
const Pass lines           {"lines",              "lines.frag",             P::readsHits | P::shades, F::aroundBox};

const Pass panorama        {"panorama",           "panorama.frag",          P::hasNoBox};
const Pass atlas           {"prefiltering",       "atlas.frag",             P::hasNoBox};

const std::array<Pass, 2> fragments{{{"fragments", "fragments.frag", composites | atSceneDepth, F::inAtlas, 2},
                                     {"fragments", "fragments.frag", composites | atSceneDepth, F::inAtlas, 8}}};
const std::array<Pass, 2> merge    {{{"merging",   "merge.frag",     P::nothing, F::boxFaces, 2},
                                     {"merging",   "merge.frag",     P::nothing, F::boxFaces, 8}}};
const Pass mergedPixels    {"merged pixels",      "merged_pixels.frag",     P::nothing};

const Pass cutFragments    {"cut meshes",         "cut/fragments.frag",     P::readsField | P::cutsMesh | P::runsPerSample};
const Pass sensorGround    {"sensor: ground",     "sensor/ground.frag",     P::readsField | atSceneDepth | P::runsPerSample};
const Pass sensorLines     {"sensor: lines",      "sensor/segments.frag",   atSceneDepth, F::segments};

namespace scene {
const Pass nodeSurfaces    {"scene: node surfaces",    "scene/node_surfaces.frag",    P::isInScene | findsHits | P::shades, F::aroundBox};
const Pass nodeShadows     {"scene: node shadows",     "scene/node_shadows.frag",     P::isInScene | castsShadows, F::shadow};
const Pass nodeOcclusion   {"scene: node occlusion",   "scene/node_occlusion.frag",   P::isInScene | P::readsField | P::tracesOcclusion, F::occlusion};
const Pass nodeReflections {"scene: node reflections", "scene/node_reflections.frag", P::isInScene | P::readsField | P::marchesOpaque | P::shades, F::aroundBox};
const Pass nodeLayers      {"scene: node layers",      "scene/node_layers.frag",      P::isInScene | composites, F::aroundBox};
const Pass meshSurfaces    {"scene: mesh surfaces",    "scene/mesh_surfaces.frag",    P::isInScene | P::readsSceneDepth};
const Pass meshShadows     {"scene: mesh shadows",     "scene/mesh_shadows.frag",     P::isInScene, F::shadow};
const Pass meshOcclusion   {"scene: mesh occlusion",   "scene/mesh_occlusion.frag",   P::isInScene, F::occlusion};
const Pass sampledShadows  {"scene: sampled shadows",  "scene/sampled_shadows.frag",  P::isInScene, F::shadow};
const Pass sampledOcclusion{"scene: sampled occlusion", "scene/sampled_occlusion.frag", P::isInScene, F::occlusion};
const Pass meshHits        {"scene: mesh reflections", "scene/mesh_hits.frag",        P::isInScene | P::shades, F::aroundBox};
const Pass cutShadows      {"scene: cut shadows",      "scene/mesh_shadows.frag",     tracesCutMesh, F::shadow};
const Pass cutOcclusion    {"scene: cut occlusion",    "scene/mesh_occlusion.frag",   tracesCutMesh, F::occlusion};
const Pass cutHits         {"scene: cut reflections",  "scene/mesh_hits.frag",        tracesCutMesh | P::shades, F::aroundBox};
const Pass gather          {"scene: gathering",        "scene/gather.frag",           P::isInScene};
const Pass blur            {"scene: blur",             "scene/blur.frag",             P::isInScene};
const Pass resolve         {"scene: resolve",          "scene/resolve.frag",          P::isInScene | P::shades};
const Pass apply           {"scene: onto meshes",      "scene/apply.frag",            P::isInScene | P::readsSceneDepth | P::runsPerSample};
const Pass background      {"scene: background",       "scene/background.frag",       P::isInScene};
}
// clang-format on

const std::initializer_list<const Pass*> all = {&occlusionQuery,
                                                &cones,
                                                &heights,
                                                &maxima,
                                                &volume,
                                                &surface,
                                                &centers,
                                                &samples,
                                                &hits,
                                                &shadows,
                                                &occlusion,
                                                &reflectedLayers,
                                                &reflectedSurface,
                                                &deferredSurface,
                                                &deferredCenters,
                                                &deferredSamples,
                                                &layers,
                                                &layerEdges,
                                                &layerSamples,
                                                &lines,
                                                &panorama,
                                                &atlas,
                                                &fragments.front(),
                                                &fragments.back(),
                                                &merge.front(),
                                                &merge.back(),
                                                &mergedPixels,
                                                &cutFragments,
                                                &sensorGround,
                                                &sensorLines,
                                                &scene::nodeSurfaces,
                                                &scene::nodeShadows,
                                                &scene::nodeOcclusion,
                                                &scene::nodeReflections,
                                                &scene::nodeLayers,
                                                &scene::meshSurfaces,
                                                &scene::meshShadows,
                                                &scene::meshOcclusion,
                                                &scene::sampledShadows,
                                                &scene::sampledOcclusion,
                                                &scene::meshHits,
                                                &scene::cutShadows,
                                                &scene::cutOcclusion,
                                                &scene::cutHits,
                                                &scene::gather,
                                                &scene::blur,
                                                &scene::resolve,
                                                &scene::apply,
                                                &scene::background};

const std::initializer_list<const Pass*> general = {&deferredSurface, &hits,           &heights,          &maxima,
                                                    &shadows,         &occlusion,      &reflectedSurface, &layers,
                                                    &layerEdges,      &reflectedLayers};

}
}
