#pragma once

#include <cstdint>

namespace osgSDF {

using Key = std::uint8_t;
/** A key with this value is read from a uniform, so that one program serves for all of its values. */
constexpr Key anyValue = 255;

/** The pixels that a pass visits. All but the first are rectangles: see passes/footprint.vert. */
enum class Footprint : Key
{
    boxFaces,
    aroundBox,
    shadow,
    occlusion,
    inAtlas,
    /** Not a rectangle: see sensor/segments.vert. */
    segments
};

/**
 * The keys that choose among the variants of a shader. render/codegen/Layouts.cpp reads this text, and defines two
 * macros for each. OSGSDF_IS_INSTANCED is the value of isInstanced, for `if`. OSGSDF_MAYBE_IS_INSTANCED is 0 only if
 * that is known to be, for `#if`. Declare one member on each line.
 */
struct Variant
{
    // From the host's state. These are never anyValue, so shaders may test them with #if.
    /** False in a core context. */
    Key hasFixedFunction = true;
    /** A bit for each texture unit that holds a shadow map. */
    Key shadowUnits = 0;
    /** It has an osgSDF::Shading. */
    Key hostShades = false;
    Key hasMultisampledDepth = false;
    /** Of its textures that have a TexGen: 0 for none, 1 to 3 for that many dimensions, and 4 for a cube map. */
    Key firstTexture = 0;
    Key secondTexture = 0;
    /** NVIDIA's driver takes only a constant as the index of a unit's state. */
    Key firstTextureUnit = 0;
    Key secondTextureUnit = 0;
    /** The context's buffer textures are too short. See field/buffer_textures.glsl. */
    Key hasSmallBuffers = false;

    // From the node.
    /** Never anyValue. */
    Key hasStorageBuffers = false;
    /** Never anyValue. The field's images, or the materials' textures, are in one array texture, to fit the GPU. */
    Key packsImages = false;
    Key packsTextures = false;
    Key isInstanced = false;
    Key isEndless = false;
    /** The near plane may cut the solid. Allowing for that makes every ray a seventh to a quarter slower. */
    Key mayStartInside = false;
    /** See passes/cones.frag, march/height_map.glsl and field/volume.glsl. None is ever anyValue. */
    Key hasCones = false;
    Key hasHeightMap = false;
    Key hasVolume = false;

    /** It is a CutNode's cutter, of which only what lies in the meshes shows. Never anyValue. */
    Key drawsCaps = false;
    /** It is a SensorNode's shape, of which only what the sensor sees shows. Never anyValue. */
    Key isSensor = false;

    // From its settings and materials.
    /** A bit for each of the RenderSettings that is marked as an effect, and is not 0. */
    Key effects = 0;
    /** As osgSDF::Shadows counts. */
    Key shadows = 0;
    /** An effect reads the field away from the surface, and some leaf has a non-uniform scale. */
    Key readsStretched = false;
    Key hasMaterials = false;
    Key hasPatterns = false;
    /** Never anyValue: room for the textures. */
    Key textures = 0;
    /** Some material is metallic-roughness, or mirrors the environment atlas. Reflections are then in linear light. */
    Key hasPhysical = false;
    /** Never anyValue: some material has a Transmission. */
    Key hasGlass = false;
    /** A LitScene has traced its effects. */
    Key receives = false;
    /** Some material has a Reflectivity, and reflected rays are traced. */
    Key reflects = false;
    Key bounces = false;
    Key hasEnvironment = false;
    /** Some object has both opaque and translucent walls. */
    Key isMixed = false;
    /** A layer is an object that is not all opaque. This is the index of the first. */
    Key firstLayer = 0;
    /** Never anyValue: room for them all. */
    Key layers = 0;
    Key hasWalls = false;
    /** 0, 1, or 2 for more. */
    Key media = 0;

    // From the pass. Only the first can be anyValue.
    Key isPerSample = false;
    Key drawsLayers = false;
    /** Earlier passes have found the hits, and their shadows, occlusion and reflections. */
    Key readsHits = false;
    Key readsEffects = false;
    /** The field is that of a cutter, which takes away from the mesh that the pass traces. */
    Key isCut = false;
    /** What is rasterised: a Footprint. */
    Key footprint = 0;
    /** Room for the fragments that a ray records, if it does not blend them. */
    Key slots = 0;
};

}
