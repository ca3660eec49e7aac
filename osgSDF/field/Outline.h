#pragma once

#include <osgSDF/Shape>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace osgSDF {

/** The most shapes in one node, counting a shared shape once for each use. */
constexpr std::size_t maxShapes = 1000000;
/** The most Mirrors above any one primitive. */
constexpr unsigned maxNestedMirrors = 32;

/** One use of a shape. */
struct Part
{
    const Shape* shape;
    /** One past the last part below this one. The first child follows at once, and each other starts at an `end`. */
    std::uint32_t end = 0;
    /** The most by which the blends of this part and of those below lower the field, in its parent's units. */
    double bulge = 0.0;
    /** The same for this part's blend alone, in its own units. */
    double ownBulge = 0.0;
    /** The shape whose colour the whole solid has, cut faces aside. Null if it inherits, or has several. */
    const Shape* colorSource = nullptr;
    bool hasSeveralColors = false;
};

/** A shape tree with its shared shapes written out and its empty ones left out, parents first. */
struct Outline
{
    std::vector<Part> parts;
    /** Which limit the tree passes, if any. There are no parts then. */
    std::string refusal;
};

Outline outlineOf(const Shape& root);

}
