#pragma once

#include <osg/State>

#include <array>
#include <cstdint>

namespace osgSDF {

/** Where a draw binds each texture, unless the host has one there. Hosts count theirs up from 0. */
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

/** Moves each TextureUnit that holds a texture of the host's to one that does not. */
class TextureUnits
{
public:
    /** `available` is GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS. */
    TextureUnits(const osg::State& state, int available);

    int operator[](TextureUnit unit) const { return _actual[unit]; }
    bool operator==(const TextureUnits& other) const { return _actual == other._actual; }

private:
    /** As many as GL 3.3 promises. */
    std::array<std::uint8_t, 48> _actual{};
};

}
