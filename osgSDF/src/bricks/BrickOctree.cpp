// Bakes an octree of bricks, one level at a time.
//
// A brick starts as its parent's interpolant, which it can represent exactly. Its samples are then replaced by true
// ones, except where it touches a coarser brick. So the field is continuous.

#include <osgSDF/src/bricks/BrickOctree.h>

#include <osgSDF/src/bricks/BrickSamples.h>
#include <osgSDF/src/util/Parallel.h>

#include <deque>
#include <unordered_map>
#include <utility>

namespace osgSDF {
namespace {

constexpr float maxGradientError = 0.04f;
constexpr float maxColorError = 0.1f;

struct Probe
{
    osg::Vec3f point;
    float value;
};

/** A brick of the current level. */
struct Brick
{
    /** In sides of a brick, from the root's corner. */
    osg::Vec3i position;
    std::size_t index;
    std::vector<Probe> probes;
    /** Its texels in the earlier octree, or null. */
    const float* earlier;
    /** No sample differs from the earlier one, and no value between them can. */
    bool isUnchanged = false;
    /** Set if it was not sampled for colours, since its part of its parent has only this one. */
    std::optional<osg::Vec3f> color = {};
    /** The source, narrowed to this brick if it can be. It is kept for as long as a child may need it. */
    BrickSource narrowed = {};
};

using BrickMap = std::unordered_map<std::uint64_t, const Brick*>;
/** The bricks at the 3 x 3 x 3 places around one, or null. Beyond the root, it stands for its own neighbours. */
using Neighbors = std::array<const Brick*, 27>;

/** Which of its parent's it is. */
int octantOf(const Brick& brick)
{
    return (brick.position.x() & 1) | (brick.position.y() & 1) << 1 | (brick.position.z() & 1) << 2;
}

/** An octant that is to get a brick. Those with an infinite error must. */
struct Split
{
    std::uint32_t brick;
    int octant;
    float error;
    /** If all of the octant's samples and tests found the same. */
    std::optional<osg::Vec3f> color = {};
};

std::uint64_t keyOf(const osg::Vec3i& position)
{
    return std::uint64_t(position.x()) | std::uint64_t(position.y()) << 20 | std::uint64_t(position.z()) << 40;
}

/** For each of the 3 x 3 x 3 places around a brick, the samples that touch it. */
const std::array<std::vector<int>, 27> samplesTouching = [] {
    std::array<std::vector<int>, 27> lists;
    for (int place = 0; place < 27; ++place)
        for (int i = 0; i < sampleCount; ++i)
        {
            const auto touches = [&](int axis) {
                return cornerOf(place, 3)[axis] == 1 || cornerOf(i, 5)[axis] == 2 * cornerOf(place, 3)[axis];
            };
            if (touches(0) && touches(1) && touches(2))
                lists[place].push_back(i);
        }
    return lists;
}();

/** By octant, and then by block of 2 x 2 x 2, so that the samples that are taken together lie close together. */
const std::array<int, sampleCount> samplingOrder = [] {
    std::array<int, sampleCount> all{};
    std::iota(all.begin(), all.end(), 0);
    const auto rank = [](int i) {
        const osg::Vec3i at = cornerOf(i, 5);
        return std::tuple(at.z() >= 2, at.y() >= 2, at.x() >= 2, sampleAt(at / 2), i);
    };
    std::sort(all.begin(), all.end(), [&](int a, int b) { return rank(a) < rank(b); });
    return all;
}();

class Baker
{
public:
    Baker(const BrickSource& source, const BrickSettings& settings, const EarlierBricks& earlier)
        : _source(source), _settings(settings), _earlier(earlier), _spacing(settings.side / 4), _budget(settings.budget)
    {
    }

    std::optional<BrickOctree> run()
    {
        _level.push_back({{}, 0, sampleProbes(), _earlier.atlas ? _earlier.atlas->values.data() : nullptr});
        resize(1);
        _splits.resize(8);
        narrow(_level[0], _source, 0);
        BrickSamples root;
        fill(_level[0], root, {});
        measure(0);
        while (!_level.empty() && !isLastLevel())
        {
            const std::vector<Split> splits = chooseSplits();
            if (_count + splits.size() > maxBricks)
                return {};
            addLevel(splits);
        }

        const int rows = static_cast<int>((_count + bricksPerRow - 1) / bricksPerRow);
        const int height = _source.color ? 2 * rows : rows;
        const std::size_t firstColor = 2 * std::size_t(rows) * bricksPerRow * texelsPerBrick;
        _texels.resize(_source.color ? 2 * firstColor : firstColor);
        for (std::size_t brick = 0; brick < _colors.size(); ++brick)
            for (int i = 0; i < sampleCount; ++i)
                _texels[firstColor + 2 * (brick * texelsPerBrick + i)] = _colors[brick][i];
        return BrickOctree{{bricksPerRow * texelsPerBrick, height, 2, std::move(_texels)}, height - rows, _lipschitz};
    }

private:
    bool isLastLevel() const { return !(_spacing > 1.001f * _settings.minSpacing); }

    void resize(std::size_t count)
    {
        _count = count;
        // Any level may be the last. With room for whole rows and for the colours, the atlas then needs no copy.
        _texels.reserve((_source.color ? 4 : 2) * (count + bricksPerRow) * texelsPerBrick);
        _texels.resize(2 * count * texelsPerBrick);
        _colors.resize(_source.color ? count : 0);
    }

    float* texelsOf(const Brick& brick) { return &_texels[2 * brick.index * texelsPerBrick]; }
    const float* texelsOf(const Brick& brick) const { return &_texels[2 * brick.index * texelsPerBrick]; }
    const float* colorsOf(const Brick& brick) const { return _source.color ? _colors[brick.index].data() : nullptr; }
    const BrickSource& sourceOf(const Brick& brick) const { return _source.narrow ? brick.narrowed : _source; }

    void narrow(Brick& brick, const BrickSource& outer, std::size_t worker) const
    {
        if (outer.narrow)
            brick.narrowed = outer.narrow({pointOf(brick, {2, 2, 2}), 2.0f * _spacing}, !brick.color, worker);
    }

    std::vector<Probe> sampleProbes() const
    {
        const std::vector<osg::Vec3f>& points = _settings.probes;
        std::vector<Probe> probes(points.size());
        parallelFor((points.size() + laneCount - 1) / laneCount, [&](std::size_t task, std::size_t /*worker*/) {
            const auto indexOf = [&](int lane) { return std::min(task * laneCount + lane, points.size() - 1); };
            const Lanes value = _source.distance(lanePoints([&](int i) { return points[indexOf(i)]; }), _spacing).value;
            for (int i = 0; i < laneCount; ++i)
                probes[indexOf(i)] = {points[indexOf(i)], value[i]};
        });
        return probes;
    }

    /** `at` counts samples from the brick's corner. */
    osg::Vec3f pointOf(const Brick& brick, const osg::Vec3f& at) const
    {
        return _settings.corner + (toVec3f(brick.position) * 4.0f + at) * _spacing;
    }

    /** As pointOf(), for each of `at` times `scale` plus `offset`. */
    LanePoints pointsOf(const Brick& brick, const LanePoints& at, float scale, const osg::Vec3f& offset) const
    {
        const auto along = [&](const Lanes& lanes, int axis) {
            const float first = 4.0f * static_cast<float>(brick.position[axis]) + offset[axis];
            return scaled(scaled(lanes, scale, first), _spacing, _settings.corner[axis]);
        };
        return {along(at.x, 0), along(at.y, 1), along(at.z, 2)};
    }

    OctantInterpolant interpolantOf(const Brick& brick, int octant, float spacing) const
    {
        return {texelsOf(brick), colorsOf(brick), octant, spacing, _settings.sheetHalfThickness};
    }

    LanePoints colorsAt(const Brick& brick, const LanePoints& points) const
    {
        return brick.color ? allLanes(*brick.color) : sourceOf(brick).color(points);
    }

    /** The one colour of an octant's samples and of `tested`, once those are as fine as the settings ask everywhere. */
    std::optional<osg::Vec3f> onlyColorOf(const OctantInterpolant& octant, const LanePoints& tested) const
    {
        const osg::Vec3f color = laneOf(tested, 0);
        const auto isSame = [&](const osg::Vec3f& other) {
            return (other - color).length2() < osg::square(1.0f / 255.0f);
        };
        bool isUniform = _spacing < 1.001f * _settings.maxSpacing;
        for (int i = 0; i < 27 && isUniform; ++i)
            isUniform = isSame(octant.colorOf(i)) && isSame(laneOf(tested, i % laneCount));
        return isUniform ? std::optional(color) : std::nullopt;
    }

    /** The octant's error as a multiple of what is allowed there. It may also set the split's colour. */
    float errorOf(const Brick& brick, Split& split) const
    {
        const osg::Vec3i first = cornerOf(split.octant, 2) * 2;
        const osg::BoundingBoxd box(pointOf(brick, toVec3f(first)),
                                    pointOf(brick, toVec3f(first + osg::Vec3i(2, 2, 2))));
        float low = FLT_MAX, high = -FLT_MAX;
        for (int i = 0; i < 27; ++i)
        {
            const float value = texelsOf(brick)[2 * (sampleAt(first) + samplesOfOctant[i])] - _settings.isovalue;
            std::tie(low, high) = std::pair(std::min(low, value), std::max(high, value));
        }
        // No point is farther than 0.87 spacings from a sample.
        const float gap = std::max({low, -high, 0.0f}) - 0.87f * _spacing;
        if (brickErrorPerGap * gap > 0.4f * _spacing || !box.intersects(_settings.region))
            return 0.0f;
        if (_spacing > 1.001f * _settings.maxSpacing && gap < 0.0f)
            return HUGE_VALF;

        const auto relative = [&](float value, float interpolated) {
            const float allowed = _settings.tolerance + brickErrorPerGap * std::max(gap, 0.0f);
            return std::abs(value - interpolated) / allowed;
        };
        const OctantInterpolant octant = interpolantOf(brick, split.octant, _spacing);
        const LanePoints centers = pointsOf(brick, cornerSigns, 0.5f, toVec3f(first) + osg::Vec3f(1, 1, 1));
        const LaneSamples exact = sourceOf(brick).distance(centers, _spacing);
        const ColoredSamples own = octant.atCellCenters();
        const bool isAtSurface = low < 0.0f && high > 0.0f;
        const LanePoints colors = _source.color && isAtSurface ? colorsAt(brick, centers) : LanePoints();
        if (_source.color)
            split.color = onlyColorOf(octant, isAtSurface ? colors : allLanes(octant.colorOf(0)));
        float error = 0.0f;
        for (int i = 0; i < laneCount; ++i)
        {
            error = std::max(error, relative(exact.value[i], own.field.value[i]));
            if (!isAtSurface || std::abs(exact.value[i] - _settings.isovalue) > 0.87f * _spacing)
                continue;
            if (_spacing > _settings.minGradientSpacing)
                error = std::max(error, (laneOf(exact.gradient, i) - laneOf(own.field.gradient, i)).length() /
                                            maxGradientError);
            // Shape comes before colour.
            if (_source.color && (laneOf(colors, i) - laneOf(own.color, i)).length() > maxColorError)
                error = std::max(error, 1.01f);
        }
        for (const Probe& probe : brick.probes)
            if (box.contains(probe.point))
            {
                const osg::Vec3f at = (probe.point - pointOf(brick, toVec3f(first))) / _spacing;
                error = std::max(error, relative(probe.value, octant.valueAt(at)));
            }
        return error;
    }

    const float* earlierChild(const Brick& brick, int octant) const
    {
        const auto index = brick.earlier ? static_cast<std::size_t>(brick.earlier[2 * (sampleCount + octant)]) : 0;
        return index == 0 ? nullptr : &_earlier.atlas->values[2 * index * texelsPerBrick];
    }

    /** How much farther a point is from all that has changed than it was from the surface. */
    float clearance(const osg::Vec3d& point, float value) const
    {
        const osg::BoundingBoxd& box = _earlier.changed;
        return box.valid() ? static_cast<float>((point - clampedTo(box, point)).length()) - std::abs(value) : FLT_MAX;
    }

    /** Whether an earlier sample is what the source would give. */
    bool stillHolds(const StoredSample& sample, const osg::Vec3f& point) const
    {
        const auto isAccurate = [&](float isovalue) {
            return std::abs(sample.value - isovalue) < accurateSpacings * _spacing;
        };
        return !sample.isPinned && (isAccurate(_earlier.isovalue) || !isAccurate(_settings.isovalue)) &&
               clearance(point, sample.value) > _spacing;
    }

    /** Copies a brick that is far from any change, if it has the same pinned samples from the same parent. */
    bool copyEarlier(Brick& brick, const SampleSet& isPinned)
    {
        for (int i = 0; i < sampleCount; ++i)
            if (unpack(brick.earlier + 2 * i).isPinned != isPinned[i])
                return false;
        std::copy_n(brick.earlier, 2 * sampleCount, texelsOf(brick));
        return brick.isUnchanged = true;
    }

    /** Finds the error of each octant of one of the level's bricks. */
    void measure(std::size_t index)
    {
        Brick& brick = _level[index];
        bool maySplit = false;
        for (int octant = 0; octant < 8 && !isLastLevel(); ++octant)
        {
            Split& split = _splits[8 * index + octant] = {static_cast<std::uint32_t>(index), octant, 0.0f};
            split.error = !brick.isUnchanged ? errorOf(brick, split) : earlierChild(brick, octant) ? FLT_MAX : 0.0f;
            maySplit |= split.error > 1.0f;
        }
        if (!maySplit)
            brick.narrowed = {};
    }

    /** In the order of their bricks. */
    std::vector<Split> chooseSplits()
    {
        std::vector<Split> splits = std::exchange(_splits, {});
        std::vector<float> errors;
        std::size_t needed = _count;
        for (const Split& split : splits)
            if (split.error == HUGE_VALF)
                ++needed;
            else if (split.error > 1.0f)
                errors.push_back(split.error);
        const std::size_t room = std::min(_budget, maxBricks - std::min(needed, maxBricks));
        float threshold = 1.0f;
        if (errors.size() > room)
        {
            const auto last = errors.begin() + static_cast<std::ptrdiff_t>(room);
            std::nth_element(errors.begin(), last, errors.end(), std::greater());
            threshold = *last;
        }
        _budget -= std::min(errors.size(), room);
        const auto isFine = [&](const Split& split) { return !(split.error > threshold); };
        splits.erase(std::remove_if(splits.begin(), splits.end(), isFine), splits.end());
        return splits;
    }

    void addLevel(const std::vector<Split>& splits)
    {
        const std::vector<Brick> parents = std::exchange(_level, {});
        _level.reserve(splits.size());
        BrickMap present(2 * splits.size());
        std::array<std::vector<std::size_t>, 8> byOctant;
        for (const auto& [parent, octant, error, color] : splits)
        {
            _level.push_back({parents[parent].position * 2 + cornerOf(octant, 2),
                              _count + _level.size(),
                              {},
                              earlierChild(parents[parent], octant),
                              false,
                              color});
            present.emplace(keyOf(_level.back().position), &_level.back());
            byOctant[octant].push_back(_level.size() - 1);
            _texels[2 * (parents[parent].index * texelsPerBrick + sampleCount + octant)] =
                static_cast<float>(_level.back().index);
        }
        resize(_count + splits.size());
        _spacing /= 2;
        _bricksPerSide *= 2;
        _splits.resize(isLastLevel() ? 0 : 8 * splits.size());
        const auto bake = [&](std::size_t index, std::size_t worker) {
            Brick& brick = _level[index];
            const Brick& parent = parents[splits[index].brick];
            const osg::BoundingBoxf box(pointOf(brick, {}), pointOf(brick, {4, 4, 4}));
            std::copy_if(parent.probes.begin(), parent.probes.end(), std::back_inserter(brick.probes),
                         [&](const Probe& probe) { return box.contains(probe.point); });

            const Neighbors neighbors = neighborsOf(brick, present);
            BrickSamples samples;
            samples.isPinned = pinnedSamples(neighbors);
            narrow(brick, sourceOf(parent), worker);
            if (!parent.isUnchanged || !copyEarlier(brick, samples.isPinned))
            {
                if (std::find(neighbors.begin(), neighbors.end(), nullptr) != neighbors.end())
                    interpolantOf(parent, splits[index].octant, 2 * _spacing).upsample(samples);
                fill(brick, samples, copyShared(brick, neighbors, samples));
            }
            measure(index);
        };
        // Bricks that are the same octant of their parents do not touch, so each reads only neighbours that are done.
        for (const std::vector<std::size_t>& indices : byOctant)
            parallelFor(indices.size(), [&](std::size_t i, std::size_t worker) { bake(indices[i], worker); });
    }

    Neighbors neighborsOf(const Brick& brick, const BrickMap& present) const
    {
        Neighbors neighbors{};
        for (int place = 0; place < 27; ++place)
        {
            const osg::Vec3i position = brick.position + cornerOf(place, 3) - osg::Vec3i(1, 1, 1);
            const auto [least, most] = std::minmax({position.x(), position.y(), position.z()});
            if (least < 0 || most == _bricksPerSide)
                neighbors[place] = &brick;
            else if (const auto found = present.find(keyOf(position)); found != present.end())
                neighbors[place] = found->second;
        }
        return neighbors;
    }

    /** The samples that touch a place of this level which has no brick. */
    static SampleSet pinnedSamples(const Neighbors& neighbors)
    {
        SampleSet isPinned{};
        for (int place = 0; place < 27; ++place)
            if (!neighbors[place])
                for (const int i : samplesTouching[place])
                    isPinned[i] = true;
        return isPinned;
    }

    /** Copies the samples that a neighbour has already taken. Returns them and the pinned ones. */
    SampleSet copyShared(const Brick& brick, const Neighbors& neighbors, BrickSamples& samples) const
    {
        SampleSet isKnown = samples.isPinned;
        for (int place = 0; place < 27 && !_earlier.atlas; ++place)
        {
            const Brick* other = neighbors[place];
            if (!other || octantOf(*other) >= octantOf(brick) || other->color != brick.color)
                continue;
            const int shift = 4 * sampleAt(other->position - brick.position);
            const float* colors = colorsOf(*other);
            for (const int i : samplesTouching[place])
                if (!std::exchange(isKnown[i], true))
                {
                    const StoredSample shared = unpack(texelsOf(*other) + 2 * (i - shift));
                    samples.set(i, shared.value, shared.gradient,
                                colors ? unpackColor(colors[i - shift]) : osg::Vec3f());
                }
        }
        return isKnown;
    }

    /** Samples the source where nothing is known yet, and stores the brick. */
    void fill(Brick& brick, BrickSamples& samples, const SampleSet& isGiven)
    {
        std::array<int, sampleCount + laneCount> free{};
        int count = 0;
        for (const int i : samplingOrder)
        {
            bool isKnown = isGiven[i];
            if (brick.earlier && !isKnown)
            {
                const StoredSample earlier = unpack(brick.earlier + 2 * i);
                samples.set(i, earlier.value, earlier.gradient, {});
                isKnown = stillHolds(earlier, pointOf(brick, toVec3f(cornerOf(i, 5))));
            }
            free[count] = i;
            count += isKnown ? 0 : 1;
        }
        std::fill_n(&free[count], laneCount, free[std::max(count - 1, 0)]);
        for (int first = 0; first < count; first += laneCount)
        {
            const LanePoints at = lanePoints([&](int i) { return placeOfSample[free[first + i]]; });
            const LanePoints points = pointsOf(brick, at, 1.0f, {});
            const LaneSamples exact = sourceOf(brick).distance(points, _spacing);
            const LanePoints colors = _source.color ? colorsAt(brick, points) : LanePoints();
            for (int i = 0; i < laneCount; ++i)
                samples.set(free[first + i], exact.value[i], laneOf(exact.gradient, i), laneOf(colors, i));
        }
        pack(samples, texelsOf(brick), _source.color ? _colors[brick.index].data() : nullptr);
        const float lipschitz = lipschitzOf(samples, _spacing);
        for (float known = _lipschitz; known < lipschitz && !_lipschitz.compare_exchange_weak(known, lipschitz);)
            continue;
        brick.isUnchanged = brick.earlier && count == 0 && _earlier.isovalue == _settings.isovalue &&
                            std::equal(brick.earlier, brick.earlier + 2 * sampleCount, texelsOf(brick)) &&
                            clearance(pointOf(brick, {2, 2, 2}), samples.value[sampleCount / 2]) > 7.0f * _spacing;
    }

    const BrickSource& _source;
    const BrickSettings& _settings;
    const EarlierBricks& _earlier;
    /** These four belong to the current level, which has a split for each octant. */
    std::vector<Brick> _level;
    std::vector<Split> _splits;
    float _spacing;
    int _bricksPerSide = 1;
    std::size_t _budget;
    std::size_t _count = 0;
    /** Two floats for each texel. */
    std::vector<float> _texels;
    std::deque<std::array<float, sampleCount>> _colors;
    /** Beyond the root brick, the distance to it is added. */
    std::atomic<float> _lipschitz = std::max(1.5f, _earlier.lipschitz);
};

}

std::optional<BrickOctree> bakeBricks(const BrickSource& source, const BrickSettings& settings,
                                      const EarlierBricks& earlier)
{
    return Baker(source, settings, earlier).run();
}

}
