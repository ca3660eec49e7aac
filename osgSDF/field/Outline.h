#pragma once

#include <osgSDF/Shape>
#include <osgSDF/shape/Declaration.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace osgSDF {

/** The most shapes in one node, counting a shared shape once for each use. */
constexpr std::size_t maxShapes = 1000000;

/** How many operators of the costly kinds lie on one path through a tree. */
struct Nesting
{
    unsigned mirrors = 0;
    unsigned compounds = 0;

    /** Counts one more shape. Returns which limit that passes, if any. */
    std::string enter(const Declaration& declaration);
};

/** One use of a shape. */
struct Part
{
    const Shape* shape;
    /** One past the last part below this one. The first child follows at once, and each other starts at an `end`. */
    std::uint32_t end = 0;
    /** The most by which blends and offsets, here and below, lower the field, in its parent's units. */
    double bulge = 0.0;
    /** The same for this part's blend alone, in its own units. */
    double ownBulge = 0.0;
    /** The shape whose colour the whole solid has, cut faces aside. Null if it inherits, or has several. */
    const Shape* colorSource = nullptr;
    bool hasSeveralColors = false;
    /** Below a Morph, all values matter. */
    bool isMorphed = false;
    /** Otherwise, those of its children or of its body matter up to this, in its own units. */
    float level = 0.0f;
    /** Among the outline's bodies, if the shape has one. */
    std::uint32_t body = 0;
};

/** A shape tree with its shared shapes written out and its empty ones left out, parents first. A Shell has its child
 * twice. */
struct Outline
{
    std::vector<Part> parts;
    /** Which limit the tree passes, if any. There are no parts then. */
    std::string refusal = {};
    std::vector<std::shared_ptr<const Body>> bodies = {};
    /** Some body depends on the time, even if it is empty now. */
    bool isAnimated = false;
    /** Each use of a primitive is leaves of the top tape, and of no other. */
    bool isPlain = true;
};

Outline outlineOf(const Shape& root, double time = 0.0);

}
