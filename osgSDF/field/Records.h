#pragma once

#include <osgSDF/field/Tape.h>

// A tape's numbers as shaders/field.glsl reads them, from uniforms or from a buffer.

namespace osgSDF {

using Texel = std::array<float, 4>;

constexpr std::uint32_t texelsPerLeaf = 6;
constexpr std::uint32_t texelsPerFrame = 4;

/** `framePath` is where appendFramePath() put the leaf's frames, in units of texelsPerLeaf, or `none`. */
void appendLeaf(std::vector<Texel>& texels, const Leaf& leaf, std::uint32_t framePath);
void appendFrame(std::vector<Texel>& texels, const Frame& frame, bool isLast = true);
/** Appends all frames from unit space down to `frame`, and pads to a whole number of leaves. */
void appendFramePath(std::vector<Texel>& texels, const Tape& tape, std::uint32_t frame);

/** The number by which shaders know a kind of primitive. */
unsigned kindOf(const Leaf& leaf);

}
