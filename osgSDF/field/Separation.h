#pragma once

#include <osgSDF/field/Palette.h>

namespace osgSDF {

/** In the order in which a node lists its solids. */
enum class Substance
{
    Opaque,
    /** One solid, whose surface is opaque in places. */
    Mixed,
    Translucent,
    Medium
};

/** Each costs a ray that meets its box a march of its own, and some memory in every ray. */
constexpr std::size_t mostSolids = 128;

/** The parts of an outline that are drawn as one solid, with the operators and cutters that act on them. */
struct SolidParts
{
    Substance substance;
    std::vector<std::uint32_t> parts;
    /** That of its first primitive. */
    const Material* material;
};

/**
 * Takes out each child of an Assembly, and each shape with an Extinction of its own. Those that are opaque stay
 * together. Throws ShapeProblem.
 */
std::vector<SolidParts> separate(const Outline& outline, const Materials& materials);

}
