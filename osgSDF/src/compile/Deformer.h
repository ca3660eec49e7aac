#pragma once

#include <osgSDF/src/accel/PruningGrid.h>
#include <osgSDF/src/accel/PruningOctree.h>
#include <osgSDF/src/tape/Evaluate.h>
#include <osgSDF/src/tree/BoxEstimate.h>

namespace osgSDF {

/** A warp, a Displace, a Morph or a Sweep with all that is below it, as one leaf, in the units of the tape above. */
class Deformer : public ComplexPrimitive
{
public:
    /** With more primitives than this, its children are pruned: each in its own space, for all copies at once. */
    static constexpr std::size_t maxUnprunedLeaves = 32;

    struct Placement
    {
        /** Of the shape's own units, in the tape's. */
        double scale;
        /** In its own units. Values matter up to this. */
        double bandWidth;
        DeformerBoxes boxes;
        /** Below a Morph, all values matter. */
        bool isMorphed;
    };

    /** Throws Error. */
    static std::shared_ptr<const Deformer> of(const Shape& shape, std::vector<Tape> children,
                                              const Placement& placement);

    const ShapeType* type = nullptr;
    std::vector<Tape> children;
    /** Where each child's records begin among the numbers. Pruned children have only their cube there. */
    std::vector<std::uint32_t> childAddresses;
    std::size_t leafCount = 0;
    float minGradient = 1.0f;
    float mostWork = 0.0f;
    /** What each child needs of a grid, if they are pruned. */
    std::optional<PruningGrid::Needs> gridNeeds;

protected:
    LaneSamples sampleChild(std::size_t child, const LanePoints& points) const;
    LaneIntervals boundChild(std::size_t child, const LanePoints& centers, const Lanes& radius) const;
    SurfaceSample surfaceOfChild(std::size_t child, const osg::Vec3f& point) const;

private:
    /** Takes the children into the table and the key, and adds up their costs. */
    void adopt(std::vector<Tape> tapes, const Placement& placement);

    struct PrunedChild
    {
        PrunedChild(Tape source, const Cell& cube);

        const Tape tape;
        const PruningOctree octree;
    };

    /** Equal children share one, so an edit to the deformer itself keeps the octree's cells. */
    std::vector<std::shared_ptr<const PrunedChild>> _pruned;
};

/** Null if the leaf is something else. */
inline const Deformer* deformerOf(const Leaf& leaf)
{
    return leaf.isDeformer() ? static_cast<const Deformer*>(leaf.complex->primitive.get()) : nullptr;
}

}
