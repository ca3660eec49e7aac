#include <osgSDF/src/bricks/VoxelSurface.h>

#include <osgSDF/src/bricks/BrickSamples.h>
#include <osgSDF/src/util/Error.h>
#include <osgSDF/src/util/Parallel.h>

#include <set>

namespace osgSDF {
namespace {

using Patch = VoxelSurface::Patch;
using Surfel = VoxelSurface::Surfel;

const osg::Vec3i ones(1, 1, 1);

osg::Vec3f unitOr(osg::Vec3f v)
{
    return v.normalize() > 0.0f ? v : osg::Z_AXIS;
}

/** Each surfel spans the points at which the surface crosses its cell's edges. */
Patch finePatch(const VoxelField& field, const osg::Vec3i& brick)
{
    const IndexBox region{brick * 4, brick * 4 + ones * 5};
    std::array<float, sampleCount> values{};
    field.read(region, values.data());
    Patch patch;
    for (int cell = 0; cell < 64; ++cell)
    {
        const osg::Vec3i corner = cornerOf(cell, 4);
        std::array<float, 8> corners{};
        for (int i = 0; i < 8; ++i)
            corners[i] = values[sampleAt(corner + cornerOf(i, 2))];
        if (const auto [least, most] = std::minmax_element(corners.begin(), corners.end());
            *least >= 0.0f || *most < 0.0f)
            continue;
        std::array<osg::Vec3f, 12> crossings;
        int count = 0;
        Surfel surfel{};
        for (int edge = 0; edge < 24; ++edge)
        {
            const int a = edge / 3, axis = edge % 3, b = a | 1 << axis;
            surfel.normal[axis] += corners[b] - corners[a];
            if ((corners[a] < 0.0f) == (corners[b] < 0.0f))
                continue;
            osg::Vec3f& crossing = crossings[count++] = toVec3f(region.first + corner + cornerOf(a, 2));
            crossing[axis] += corners[a] / (corners[a] - corners[b]);
            surfel.center += crossing;
            patch.box.expandBy(crossing);
        }
        surfel.center /= static_cast<float>(count);
        surfel.normal = unitOr(surfel.normal / (std::abs(corners[0]) + std::abs(corners[7]) + 1e-20f));
        for (int i = 0; i < count; ++i)
            surfel.radius = std::max(surfel.radius, (crossings[i] - surfel.center).length());
        patch.cells |= std::uint64_t(1) << cell;
        patch.surfels.push_back(surfel);
    }
    return patch;
}

Surfel enclosing(const std::vector<Surfel>& parts)
{
    Surfel whole{};
    for (const Surfel& part : parts)
    {
        whole.center += part.center / static_cast<float>(parts.size());
        // The two sides of a thin wall face away from each other.
        whole.normal += part.normal * whole.normal < 0.0f ? -part.normal : part.normal;
    }
    whole.normal = unitOr(whole.normal);
    for (const Surfel& part : parts)
    {
        const osg::Vec3f offset = part.center - whole.center;
        const float sine = (part.normal ^ whole.normal).length();
        whole.halfThickness =
            std::max(whole.halfThickness, std::abs(offset * whole.normal) + part.radius * sine + part.halfThickness);
        whole.radius =
            std::max(whole.radius, (offset ^ whole.normal).length() + part.radius + part.halfThickness * sine);
    }
    return whole;
}

}

VoxelField::VoxelField(const Voxels& voxels, const osg::Vec3d& spacing, float isoValue, float sign)
    : _voxels(voxels), _isoValue(isoValue), _sign(sign), _step(std::min({spacing.x(), spacing.y(), spacing.z()})),
      _density(osg::componentDivide({_step, _step, _step}, spacing))
{
    for (int axis = 0; axis < 3; ++axis)
    {
        const double count = std::round((voxels.all().end[axis] - 1) / _density[axis]) + 1.0;
        if (!(count <= 4.0 * Voxels::maxSide))
            throw Error("A Grid's voxels are resampled as cubes, of which this one would have over " +
                            std::to_string(4 * Voxels::maxSide) + " on a side. Use its Scale to stretch it.",
                        "Spacing");
        _counts[axis] = static_cast<int>(count);
    }
}

IndexBox VoxelField::latticeOf(const IndexBox& voxels) const
{
    IndexBox lattice;
    for (int axis = 0; axis < 3; ++axis)
    {
        lattice.first[axis] = static_cast<int>(std::floor((voxels.first[axis] - 1) / _density[axis])) + margin;
        lattice.end[axis] = static_cast<int>(std::ceil(voxels.end[axis] / _density[axis])) + margin + 1;
    }
    return lattice;
}

float VoxelField::at(const osg::Vec3i& point) const
{
    osg::Vec3i corner;
    osg::Vec3d within;
    bool isBeyond = false;
    for (int axis = 0; axis < 3; ++axis)
    {
        isBeyond |= point[axis] < margin || point[axis] >= margin + _counts[axis];
        const double place = std::clamp((point[axis] - margin) * _density[axis], 0.0, _voxels.all().end[axis] - 1.0);
        corner[axis] = static_cast<int>(place);
        within[axis] = place - corner[axis];
    }
    double value = 0.0;
    for (int i = 0; i < (within == osg::Vec3d() ? 1 : 8); ++i)
    {
        const osg::Vec3i offset = cornerOf(i, 2);
        double weight = 1.0;
        for (int axis = 0; axis < 3; ++axis)
            weight *= offset[axis] == 1 ? within[axis] : 1.0 - within[axis];
        value += weight > 0.0 ? weight * _voxels.at(corner + offset) : 0.0;
    }
    const float signedValue = _sign * (static_cast<float>(value) - _isoValue);
    return isBeyond ? std::abs(signedValue) : signedValue;
}

std::uint32_t VoxelField::colorAt(const osg::Vec3f& point) const
{
    osg::Vec3i nearest;
    for (int axis = 0; axis < 3; ++axis)
        nearest[axis] = std::clamp(static_cast<int>(std::floor((point[axis] - margin) * _density[axis] + 0.5)), 0,
                                   _voxels.all().end[axis] - 1);
    return _voxels.colorAt(nearest);
}

void VoxelField::read(const IndexBox& region, float* values) const
{
    const IndexBox voxels{region.first - ones * margin, region.end - ones * margin};
    if (_density != osg::Vec3d(1, 1, 1) || voxels.within(_voxels.all()).count() < region.count())
        return region.forEach([&](const osg::Vec3i& point) { *values++ = at(point); });
    _voxels.read(voxels, values);
    std::transform(values, values + region.count(), values, [&](float value) { return _sign * (value - _isoValue); });
}

bool VoxelField::mayCross(const IndexBox& region) const
{
    IndexBox voxels;
    for (int axis = 0; axis < 3; ++axis)
    {
        voxels.first[axis] = static_cast<int>(std::floor((region.first[axis] - margin) * _density[axis]));
        voxels.end[axis] = static_cast<int>(std::ceil((region.end[axis] - 1 - margin) * _density[axis])) + 1;
    }
    const IndexBox inGrid = voxels.within(_voxels.all());
    bool hasInside = false, hasOutside = inGrid.count() < voxels.count();
    inGrid.coarsened(Voxels::blockShift).forEach([&](const osg::Vec3i& index) {
        for (const float value : {_voxels.block(index).least, _voxels.block(index).most})
            (_sign * (value - _isoValue) < 0.0f ? hasInside : hasOutside) = true;
    });
    return hasInside && hasOutside;
}

const Patch* VoxelSurface::find(int level, const osg::Vec3i& brick) const
{
    const auto found = _levels[level].find(keyOf(brick));
    return found == _levels[level].end() ? nullptr : &found->second;
}

osg::BoundingBoxf VoxelSurface::box() const
{
    return _levels.back().empty() ? osg::BoundingBoxf() : _levels.back().begin()->second.box;
}

Patch VoxelSurface::coarsePatch(int level, const osg::Vec3i& brick) const
{
    Patch patch;
    std::array<std::vector<Surfel>, 64> parts;
    for (int octant = 0; octant < 8; ++octant)
    {
        const Patch* child = find(level - 1, brick * 2 + cornerOf(octant, 2));
        for (int cell = 0, next = 0; child && cell < 64; ++cell)
            if ((child->cells >> cell & 1) != 0)
            {
                const osg::Vec3i at = (cornerOf(octant, 2) * 4 + cornerOf(cell, 4)) / 2;
                parts[at.x() + 4 * at.y() + 16 * at.z()].push_back(child->surfels[next++]);
            }
        patch.box.expandBy(child ? child->box : osg::BoundingBoxf());
    }
    for (int cell = 0; cell < 64; ++cell)
        if (!parts[cell].empty())
        {
            patch.cells |= std::uint64_t(1) << cell;
            patch.surfels.push_back(enclosing(parts[cell]));
        }
    return patch;
}

void VoxelSurface::update(const VoxelField& field, const IndexBox& changed)
{
    const IndexBox fine = changed.grown(1).within(field.all()).coarsened(2);
    // Most of a volume has one sign, which a block of bricks shows at once.
    std::vector<osg::Vec3i> bricks;
    fine.coarsened(2).forEach([&](const osg::Vec3i& group) {
        if (!find(2, group) && !field.mayCross({group * 16, group * 16 + ones * 17}))
            return;
        IndexBox{group * 4, group * 4 + ones * 4}.within(fine).forEach([&](const osg::Vec3i& brick) {
            if (find(0, brick) || field.mayCross({brick * 4, brick * 4 + ones * 5}))
                bricks.push_back(brick);
        });
    });
    for (int level = 0; level < static_cast<int>(_levels.size()); ++level)
    {
        std::vector<Patch> patches(bricks.size());
        parallelFor(bricks.size(), [&](std::size_t i, std::size_t /*worker*/) {
            patches[i] = level == 0 ? finePatch(field, bricks[i]) : coarsePatch(level, bricks[i]);
        });
        std::set<osg::Vec3i> parents;
        for (std::size_t i = 0; i < bricks.size(); ++i)
        {
            if (patches[i].cells != 0)
                _levels[level][keyOf(bricks[i])] = std::move(patches[i]);
            else if (_levels[level].erase(keyOf(bricks[i])) == 0)
                continue;
            parents.insert(bricks[i] / 2);
        }
        bricks.assign(parents.begin(), parents.end());
    }
}

}
