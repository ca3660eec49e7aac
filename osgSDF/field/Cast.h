#pragma once

#include <osgSDF/field/Pool.h>
#include <osgSDF/field/Separation.h>

namespace osgSDF {

/** One of the solids that a node draws. */
struct Solid
{
    Substance substance = Substance::Opaque;
    /** In the node's space. Its sides may be at infinity. */
    osg::BoundingBoxd box;
    /** In unit space: effects read its field up to this far from zero. */
    float reach = 0.0f;
    /** It is a medium with a soft edge, whose picture has no edges to smooth. */
    bool isSoft = false;
};

/** All that is drawn of a shape that has materials, or whose field is read away from its surface. */
struct Cast
{
    static constexpr std::size_t texelsPerSolid = 9;

    /** In the order of their substances. */
    std::vector<Solid> solids;
    /** Has a fold for each of them. Nothing if the whole shape's tape serves. */
    std::optional<Tape> tape;
    Palette palette;
    /** What shaders/table.glsl reads: the solids, and then the finishes. Null if there are no materials. */
    std::shared_ptr<Pool<Texel>> table;

    /** How many solids come before the first of this substance. */
    unsigned before(Substance substance) const;
};

/** `whole` is the outline's tape, and `box` its box. `reach` is in the node's units. Throws ShapeProblem. */
Cast castOf(Outline& outline, const Tape& whole, const osg::BoundingBoxd& box, double reach, double time);

}
