#include <osgSDF/src/bricks/VoxelBricks.h>

#include <osgSDF/src/bricks/BrickSamples.h>
#include <osgSDF/src/util/Error.h>
#include <osgSDF/src/util/GlslTypes.h>
#include <osgSDF/src/util/Parallel.h>

namespace osgSDF {
namespace {

using Surfel = VoxelSurface::Surfel;

const osg::Vec3i ones(1, 1, 1);
/** In spacings of a brick. A sample that is farther from the surface takes its parent's interpolant. */
constexpr int reach = 2;
/** No sample of a brick is farther from the surface, in its spacings. */
constexpr int farthest = 10;

/** Where a brick has the index of its colours, or 0. */
constexpr int colorLink = 2 * sampleCount + 1;

int topLevelOf(const VoxelField& field)
{
    const osg::Vec3i size = field.all().end;
    int level = 2;
    while (4 << level < std::max({size.x(), size.y(), size.z()}))
        ++level;
    return level;
}

/** A sample can change only if the edit is about as near to it as the surface was. */
bool mayChange(const BrickPages::Brick& brick, const osg::Vec3i& corner, int spacing, float step, const IndexBox& edit)
{
    std::array<std::array<float, 5>, 3> squares{};
    for (int axis = 0; axis < 3; ++axis)
        for (int i = 0, at = corner[axis]; i < 5; ++i, at += spacing)
            squares[axis][i] =
                osg::square(static_cast<float>(std::max({edit.first[axis] - at, at - edit.end[axis], 0})));
    const float* value = brick.data();
    for (const float z : squares[2])
        for (const float y : squares[1])
            for (const float x : squares[0])
                if (x + y + z <=
                    osg::square(std::abs(*std::exchange(value, value + 2)) / step + static_cast<float>(spacing)))
                    return true;
    return false;
}

/** A value over its slope is a distance, near the surface. The rest keep the parent's, on their own side. */
void takeVoxels(const VoxelField& field, const osg::Vec3i& corner, BrickSamples& samples)
{
    const IndexBox region{corner - ones, corner + ones * 6};
    std::array<float, 7 * 7 * 7> values{};
    field.read(region, values.data());
    for (int i = 0; i < sampleCount; ++i)
    {
        const float* here = &values[region.offsetOf(corner + cornerOf(i, 5))];
        osg::Vec3f central, steepest;
        bool isAtSurface = false;
        for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= 7)
        {
            const float before = *here - here[-stride], after = here[stride] - *here;
            central[axis] = 0.5f * (before + after);
            // At a ridge, at the end of a narrow band and beside a thin wall, the two sides disagree.
            steepest[axis] = std::abs(before) > std::abs(after) ? before : after;
            isAtSurface |= (here[-stride] < 0.0f) != (*here < 0.0f) || (here[stride] < 0.0f) != (*here < 0.0f);
        }
        const bool isSmooth = central.length() > 0.8f * steepest.length();
        const float slope = isSmooth ? central.length() : steepest.length();
        if (isAtSurface || (isSmooth && std::abs(*here) < reach * slope))
            samples.set(i, *here / slope, central / slope, {});
        if (!isAtSurface)
            samples.value[i] = std::max(std::abs(samples.value[i]), 0.5f) * (*here < 0.0f ? -1.0f : 1.0f);
    }
}

/** For each sample, the square of the distance to the nearest surfel, and which that is. */
OSGSDF_VECTORISED void findNearest(const std::vector<Surfel>& surfels,
                                   const std::array<BrickSamples::Channel, 3>& points, BrickSamples::Channel& squares,
                                   std::array<int, 128>& nearest)
{
    for (int which = 0; which < static_cast<int>(surfels.size()); ++which)
    {
        const Surfel surfel = surfels[which];
        for (int i = 0; i < 128; ++i)
        {
            const float x = points[0][i] - surfel.center.x(), y = points[1][i] - surfel.center.y(),
                        z = points[2][i] - surfel.center.z();
            const float height = x * surfel.normal.x() + y * surfel.normal.y() + z * surfel.normal.z();
            const float aside = std::sqrt(glsl::max(x * x + y * y + z * z - height * height, 0.0f));
            const float above = glsl::max(std::abs(height) - surfel.halfThickness, 0.0f);
            const float beyond = glsl::max(aside - surfel.radius, 0.0f);
            // Discs overlap, so of those that are about as near, the one whose centre is nearest counts.
            const float square = above * above + beyond * beyond + 0.01f * aside * aside;
            nearest[i] = square < squares[i] ? which : nearest[i];
            squares[i] = glsl::min(square, squares[i]);
        }
    }
}

/** `limit` is how far the surfels reach. The samples have their parent's interpolant. */
void takeSurfels(const std::vector<Surfel>& surfels, const VoxelField& field, const osg::Vec3i& corner, int spacing,
                 float limit, BrickSamples& samples)
{
    std::array<BrickSamples::Channel, 3> points{};
    for (int i = 0; i < sampleCount; ++i)
        for (int axis = 0; axis < 3; ++axis)
            points[axis][i] = static_cast<float>(corner[axis]) + static_cast<float>(spacing) * placeOfSample[i][axis];
    BrickSamples::Channel squares;
    squares.fill(limit * limit);
    std::array<int, 128> nearest{};
    nearest.fill(-1);
    findNearest(surfels, points, squares, nearest);
    for (int i = 0; i < sampleCount; ++i)
    {
        const float side = field.at(corner + cornerOf(i, 5) * spacing) < 0.0f ? -1.0f : 1.0f;
        samples.value[i] = side * std::max(std::abs(samples.value[i]), 0.8f * limit);
        if (nearest[i] < 0)
            continue;
        const Surfel& surfel = surfels[nearest[i]];
        const osg::Vec3f offset = osg::Vec3f(points[0][i], points[1][i], points[2][i]) - surfel.center;
        const float height = offset * surfel.normal;
        const osg::Vec3f aside = offset - surfel.normal * height;
        osg::Vec3f away = surfel.normal * (height - std::clamp(height, -surfel.halfThickness, surfel.halfThickness)) +
                          aside * std::max(1.0f - surfel.radius / std::max(aside.length(), 1e-6f), 0.0f);
        const float distance = away.normalize();
        samples.set(i, side * std::max(distance, 1e-3f), away * side, {});
    }
}

/** Coarse samples take the colour of the surface that is nearest, as it is seen from afar. Null if all are 0. */
std::shared_ptr<BrickPages::Brick> colorBrick(const VoxelField& field, const osg::Vec3i& corner, int spacing,
                                              const BrickSamples& samples)
{
    std::shared_ptr<BrickPages::Brick> brick;
    for (int i = 0; i < sampleCount && field.hasColors(); ++i)
    {
        const osg::Vec3f gradient(samples.gradient[0][i], samples.gradient[1][i], samples.gradient[2][i]);
        const std::uint32_t color = field.colorAt(toVec3f(corner) + placeOfSample[i] * static_cast<float>(spacing) -
                                                  gradient * (spacing > 1 ? samples.value[i] : 0.0f));
        if (color == 0)
            continue;
        brick = brick ? brick : std::make_shared<BrickPages::Brick>();
        (*brick)[2 * i] = static_cast<float>(color & 0xffffffu);
        (*brick)[2 * i + 1] = static_cast<float>(color >> 24);
    }
    return brick;
}

}

VoxelBricks::VoxelBricks(const VoxelField& field) : _topLevel(topLevelOf(field)), _surface(_topLevel)
{
    allocate();
}

const std::shared_ptr<const VoxelBricks::Brick>& VoxelBricks::brickAt(std::uint32_t index) const
{
    return (*_rows[index / bricksPerRow])[index % bricksPerRow];
}

void VoxelBricks::store(std::uint32_t index, std::shared_ptr<const Brick> brick)
{
    const std::size_t row = index / bricksPerRow;
    if (!_isRowOwn[row])
        _rows[row] = std::make_shared<BrickPages::Row>(*_rows[row]);
    _isRowOwn[row] = true;
    (*_rows[row])[index % bricksPerRow] = std::move(brick);
}

std::uint32_t VoxelBricks::allocate()
{
    if (!_free.empty())
    {
        const std::uint32_t index = _free.back();
        _free.pop_back();
        return index;
    }
    if (_count == maxBricks)
        throw Error("Its surface needs more than the limit of " + std::to_string(maxBricks) +
                    " bricks. Use fewer voxels or, for a Grid, an IsoValue that is clear of the noise.");
    if (_count % bricksPerRow == 0)
    {
        _rows.push_back(std::make_shared<BrickPages::Row>());
        _isRowOwn.push_back(true);
    }
    return _count++;
}

void VoxelBricks::release(std::uint32_t index)
{
    for (int octant = 0; octant < 8; ++octant)
        if (const auto child = static_cast<std::uint32_t>((*brickAt(index))[2 * (sampleCount + octant)]))
            release(child);
    if (const auto colors = static_cast<std::uint32_t>((*brickAt(index))[colorLink]))
        release(colors);
    store(index, nullptr);
    _free.push_back(index);
}

void VoxelBricks::make(Task& task, int level, const VoxelField& field, const IndexBox& changed) const
{
    const int spacing = 1 << level;
    const osg::Vec3i corner = task.place * (4 * spacing);
    const auto step = static_cast<float>(field.step());
    const Brick* old = brickAt(task.index).get();
    if (old && changed.grown(spacing).within({corner, corner + ones * (4 * spacing + 1)}).isEmpty() &&
        !mayChange(*old, corner, spacing, step, changed))
        return;

    BrickSamples samples;
    if (task.parent)
        OctantInterpolant(task.parent->data(), nullptr,
                          (task.place.x() & 1) + 2 * (task.place.y() & 1) + 4 * (task.place.z() & 1),
                          2.0f * static_cast<float>(spacing) * step, 0.0f)
            .upsample(samples);
    samples.isPinned = {};
    for (float& value : samples.value)
        value /= step;
    if (level == 0)
        takeVoxels(field, corner, samples);
    else
    {
        // The next level's surfels fit more closely. An octant is refined if one of their cells touches it.
        std::vector<Surfel> surfels;
        IndexBox{task.place * 2 - ones, task.place * 2 + ones * 3}.forEach([&](const osg::Vec3i& place) {
            const VoxelSurface::Patch* patch = _surface.find(level - 1, place);
            if (!patch)
                return;
            surfels.insert(surfels.end(), patch->surfels.begin(), patch->surfels.end());
            for (int cell = 0; cell < 64; ++cell)
                if (const osg::Vec3i at = place * 4 + cornerOf(cell, 4) - task.place * 8;
                    (patch->cells >> cell & 1) != 0)
                    IndexBox{at - ones, at + ones * 2}
                        .coarsened(2)
                        .within({{}, ones * 2})
                        .forEach([&](const osg::Vec3i& octant) {
                            task.refined |= 1u << (octant.x() + 2 * octant.y() + 4 * octant.z());
                        });
        });
        takeSurfels(surfels, field, corner, spacing, static_cast<float>((task.parent ? reach : farthest) * spacing),
                    samples);
    }
    task.colors = colorBrick(field, corner, spacing, samples);
    for (float& value : samples.value)
        value *= step;
    task.made = old ? std::make_shared<Brick>(*old) : std::make_shared<Brick>();
    pack(samples, task.made->data(), nullptr);
}

void VoxelBricks::commit(Task& task)
{
    for (int octant = 0; octant < 8; ++octant)
    {
        float& child = (*task.made)[2 * (sampleCount + octant)];
        const bool isRefined = (task.refined >> octant & 1) != 0;
        if (child != 0.0f && !isRefined)
            release(static_cast<std::uint32_t>(std::exchange(child, 0.0f)));
        else if (child == 0.0f && isRefined)
            child = static_cast<float>(allocate());
    }
    float& colors = (*task.made)[colorLink];
    if (task.colors)
        store(static_cast<std::uint32_t>(colors = colors != 0.0f ? colors : static_cast<float>(allocate())),
              task.colors);
    else if (colors != 0.0f)
        release(static_cast<std::uint32_t>(std::exchange(colors, 0.0f)));
    store(task.index, task.made);
}

BrickPages VoxelBricks::update(const VoxelField& field)
{
    const bool isNew = !brickAt(0);
    const IndexBox changed = isNew ? field.all() : _touched.isEmpty() ? IndexBox() : field.latticeOf(_touched).grown(1);
    _touched = {};
    _surface.update(field, changed);
    std::vector<Task> tasks(changed.isEmpty() ? 0 : 1, {{}, 0, nullptr});
    for (int level = _topLevel; !tasks.empty(); --level)
    {
        parallelFor(tasks.size(),
                    [&](std::size_t i, std::size_t /*worker*/) { make(tasks[i], level, field, changed); });
        std::vector<Task> next;
        for (Task& task : tasks)
        {
            if (task.made)
                commit(task);
            const Brick& brick = *brickAt(task.index);
            for (int octant = 0; octant < 8 && level > 0; ++octant)
            {
                const auto child = static_cast<std::uint32_t>(brick[2 * (sampleCount + octant)]);
                const osg::Vec3i place = task.place * 2 + cornerOf(octant, 2);
                const IndexBox cube{place * (2 << level), (place + ones) * (2 << level)};
                if (child != 0 && (!brickAt(child) || !cube.grown(farthest << (level - 1)).within(changed).isEmpty()))
                    next.push_back({place, child, &brick});
            }
        }
        tasks = std::move(next);
    }
    _isRowOwn.assign(_rows.size(), false);
    return {{_rows.begin(), _rows.end()}, _identity};
}

}
