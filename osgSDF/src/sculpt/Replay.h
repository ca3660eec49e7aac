#pragma once

#include <osgSDF/src/sculpt/BinnedStep.h>

namespace osgSDF {

/** The voxels that a list of steps comes to. When the list changes, it replays the steps for the blocks that differ. */
class Replay
{
public:
    /** Returns the places of the blocks that may have changed. */
    std::vector<osg::Vec3i> update(std::vector<SculptStep> steps);

    const BlockMap& blocks() const { return _blocks; }

private:
    struct Entry
    {
        BinnedStep binned;
        /** For Smooth, all that it gave. With that kept, a block can be replayed without its neighbours. */
        BlockMap result = {};
    };
    /** A block as it was before one of the steps. */
    struct Checkpoint
    {
        Voxels::Block block = airBlock;
        std::size_t step = 0;
    };
    struct Pass;

    void advance(Checkpoint& state, const osg::Vec3i& place, std::size_t step) const;
    /** Brings the pass's states of these blocks up to just before a step. */
    void advanceAll(Pass& pass, const std::vector<osg::Vec3i>& places, std::size_t step);
    /** Renews the result of a Smooth step where the step itself is new, and around the blocks that have changed. */
    void smooth(Pass& pass, std::size_t step, const PlaceSet& unlike);

    std::vector<std::unique_ptr<Entry>> _entries;
    BlockMap _blocks;
    /** While one step is edited again and again, those before it are not replayed. */
    PlaceMap<Checkpoint> _checkpoints;
};

}
