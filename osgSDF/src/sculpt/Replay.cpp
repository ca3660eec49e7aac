#include <osgSDF/src/sculpt/Replay.h>

#include <osgSDF/src/util/Parallel.h>

namespace osgSDF {
namespace {

IndexBox neighborhoodOf(const osg::Vec3i& place)
{
    return IndexBox{place, place + osg::Vec3i(1, 1, 1)}.grown(1);
}

bool hasNeighborIn(const PlaceSet& places, const osg::Vec3i& place)
{
    bool isFound = false;
    neighborhoodOf(place).forEach([&](const osg::Vec3i& other) { isFound = isFound || places.count(other) != 0; });
    return isFound;
}

}

/** The state of one update. */
struct Replay::Pass
{
    void noteChange(const osg::Vec3i& place)
    {
        changed.insert(place);
        changedBounds = changedBounds.unitedWith({place, place + osg::Vec3i(1, 1, 1)});
    }

    /** The first step that differs. */
    std::size_t first;
    /** The steps from there on, as they were. */
    std::vector<const Entry*> undone = {};
    /** Each is only as far on as it has had to be. */
    PlaceMap<Checkpoint> states = {};
    /** The blocks that may differ from what they were at the same step. */
    PlaceSet changed = {};
    IndexBox changedBounds = {};
};

void Replay::advance(Checkpoint& state, const osg::Vec3i& place, std::size_t step) const
{
    std::vector<const BinnedStep*> pending;
    for (std::size_t i = step; i > state.step; --i)
    {
        const Entry& entry = *_entries[i - 1];
        if (!entry.binned.touches(place))
            continue;
        if (entry.binned.step().brush == Brush::Smooth)
        {
            state.block = blockIn(entry.result, place);
            break;
        }
        pending.push_back(&entry.binned);
    }
    for (auto next = pending.rbegin(); next != pending.rend(); ++next)
        state.block = (*next)->applied(state.block, place);
    state.step = step;
}

void Replay::advanceAll(Pass& pass, const std::vector<osg::Vec3i>& places, std::size_t step)
{
    std::vector<std::pair<Checkpoint*, Checkpoint*>> work;
    work.reserve(places.size());
    for (const osg::Vec3i& place : places)
    {
        const auto [state, isNew] = pass.states.try_emplace(place);
        work.emplace_back(&state->second, isNew ? &_checkpoints[place] : nullptr);
    }
    parallelFor(places.size(), [&](std::size_t i, std::size_t /*worker*/) {
        const auto [state, checkpoint] = work[i];
        const auto touches = [&](const Entry* entry) { return entry->binned.touches(places[i]); };
        if (checkpoint && std::none_of(pass.undone.begin(), pass.undone.end(), touches))
            *checkpoint = {blockIn(_blocks, places[i]), pass.first};
        if (checkpoint)
        {
            advance(*checkpoint, places[i], pass.first);
            *state = *checkpoint;
        }
        advance(*state, places[i], step);
    });
}

void Replay::smooth(Pass& pass, std::size_t step, const PlaceSet& unlike)
{
    Entry& entry = *_entries[step];
    std::vector<osg::Vec3i> places;
    PlaceSet around;
    for (const osg::Vec3i& place : entry.binned.places())
        if (unlike.count(place) != 0 ||
            (pass.changedBounds.grown(1).contains(place) && hasNeighborIn(pass.changed, place)))
        {
            places.push_back(place);
            neighborhoodOf(place).forEach([&](const osg::Vec3i& other) { around.insert(other); });
        }
    advanceAll(pass, {around.begin(), around.end()}, step);
    BlockMap before;
    for (const osg::Vec3i& place : around)
        before[place] = pass.states[place].block;
    std::vector<Voxels::Block> after(places.size());
    parallelFor(places.size(),
                [&](std::size_t i, std::size_t /*worker*/) { after[i] = entry.binned.smoothed(before, places[i]); });
    for (std::size_t i = 0; i < places.size(); ++i)
        if (!haveSameVoxels(blockIn(entry.result, places[i]), after[i]))
        {
            entry.result[places[i]] = std::move(after[i]);
            pass.noteChange(places[i]);
        }
}

std::vector<osg::Vec3i> Replay::update(std::vector<SculptStep> steps)
{
    const auto isSame = [](const std::unique_ptr<Entry>& entry, const SculptStep& step) {
        return entry->binned.step() == step;
    };
    const auto [oldFirst, newFirst] =
        std::mismatch(_entries.begin(), _entries.end(), steps.begin(), steps.end(), isSame);
    const auto [oldLast, newLast] = std::mismatch(_entries.rbegin(), std::reverse_iterator(oldFirst), steps.rbegin(),
                                                  std::reverse_iterator(newFirst), isSame);
    Pass pass{static_cast<std::size_t>(oldFirst - _entries.begin())};
    for (auto entry = oldFirst; entry != _entries.end(); ++entry)
        pass.undone.push_back(entry->get());

    std::vector<std::unique_ptr<Entry>> added(newLast.base() - newFirst);
    parallelFor(added.size(), [&, first = newFirst](std::size_t i, std::size_t /*worker*/) {
        added[i] = std::make_unique<Entry>(Entry{BinnedStep(std::move(first[static_cast<std::ptrdiff_t>(i)]))});
    });
    const std::size_t addedCount = added.size();
    const std::vector<std::unique_ptr<Entry>> removed(std::make_move_iterator(oldFirst),
                                                      std::make_move_iterator(oldLast.base()));
    _entries.insert(_entries.erase(oldFirst, oldLast.base()), std::make_move_iterator(added.begin()),
                    std::make_move_iterator(added.end()));
    for (auto kept = _checkpoints.begin(); kept != _checkpoints.end();)
        kept = kept->second.step > pass.first ? _checkpoints.erase(kept) : std::next(kept);

    // Steps are matched one to one if there are as many as before, since an edit may change several, far apart.
    const bool isPaired = removed.size() == addedCount;
    for (std::size_t i = 0; i < removed.size() && !isPaired; ++i)
        for (const osg::Vec3i& place : removed[i]->binned.places())
            pass.noteChange(place);
    for (std::size_t step = pass.first; step < _entries.size(); ++step)
    {
        Entry& entry = *_entries[step];
        std::vector<osg::Vec3i> unlike;
        if (const std::size_t i = step - pass.first; i < addedCount && isPaired)
        {
            unlike = entry.binned.placesUnlike(removed[i]->binned);
            entry.result = std::move(removed[i]->result);
        }
        else if (i < addedCount)
            unlike = entry.binned.places();
        if (entry.binned.step().brush == Brush::Smooth)
            smooth(pass, step, {unlike.begin(), unlike.end()});
        else
            entry.result.clear();
        for (const osg::Vec3i& place : unlike)
            pass.noteChange(place);
    }

    std::vector<osg::Vec3i> changed(pass.changed.begin(), pass.changed.end());
    advanceAll(pass, changed, _entries.size());
    for (const osg::Vec3i& place : changed)
        if (Voxels::Block& block = pass.states[place].block; haveSameVoxels(block, airBlock))
            _blocks.erase(place);
        else
            _blocks[place] = std::move(block);
    return changed;
}

}
