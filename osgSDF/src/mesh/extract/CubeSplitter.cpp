#include <osgSDF/src/mesh/extract/CubeSplitter.h>

#include <osgSDF/src/mesh/extract/NearlyConvex.h>
#include <osgSDF/src/tape/Evaluate.h>
#include <osgSDF/src/tape/Leaves.h>

#include <bitset>

namespace osgSDF {
namespace {

/** A cube is sampled at the 3 x 3 x 3 corners of its octants. */
constexpr int sampleCount = 27;

osg::Vec3i offsetOfSample(int sample)
{
    return {sample % 3, sample / 3 % 3, sample / 9};
}

int sampleOfCorner(int corner)
{
    return (corner & 1) + 3 * (corner >> 1 & 1) + 9 * (corner >> 2);
}

/** In lattice units. The bounds of a complex leaf are too loose to settle a larger cube quickly. */
constexpr int maxComplexSide = 16;

/** Each sample's offset from the middle one along each axis. The padding has 0. */
constexpr std::array<std::array<float, 32>, 3> sampleSigns = [] {
    std::array<std::array<float, 32>, 3> signs{};
    for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= 3)
        for (int i = 0; i < sampleCount; ++i)
            signs[axis][i] = static_cast<float>(i / stride % 3 - 1);
    return signs;
}();

/** Fits a linear function by least squares. Returns the largest residual, and the length of the gradient. */
OSGSDF_VECTORISED std::pair<float, float> fitPlane(const std::array<float, 32>& values, float spacing)
{
    const auto sumOf = [](auto term) {
        return mean(eachLane([&](int i) { return term(i) + term(i + 8) + term(i + 16) + term(i + 24); })) * laneCount;
    };
    // The padding repeats the middle sample.
    const float middle = (sumOf([&](int i) { return values[i]; }) - (32 - sampleCount) * values[31]) / sampleCount;
    const auto slope = [&](int axis) { return sumOf([&](int i) { return values[i] * sampleSigns[axis][i]; }) / 18; };
    const osg::Vec3f gradient(slope(0), slope(1), slope(2));
    const auto residual = [&](int i) {
        return std::abs(values[i] - middle -
                        gradient * osg::Vec3f(sampleSigns[0][i], sampleSigns[1][i], sampleSigns[2][i]));
    };
    const Lanes residuals = eachLane([&](int i) {
        return glsl::max(glsl::max(residual(i), residual(i + 8)), glsl::max(residual(i + 16), residual(i + 24)));
    });
    return {highest(residuals), gradient.length() / spacing};
}

/** The trilinear interpolant of a cube's corners. `at` runs from -1 to 1. */
Lanes interpolate(const Lanes& corners, const LanePoints& at)
{
    return eachLane([&](int i) {
        const auto alongX = [&](int c) { return corners[c] * (1 - at.x[i]) + corners[c + 1] * (1 + at.x[i]); };
        const auto alongY = [&](int c) { return alongX(c) * (1 - at.y[i]) + alongX(c + 2) * (1 + at.y[i]); };
        return (alongY(0) * (1 - at.z[i]) + alongY(4) * (1 + at.z[i])) / 8;
    });
}

}

Lattice::Lattice(const osg::BoundingBoxd& box, double tolerance)
    // Faces tend to lie at round coordinates, so the lattice is shifted away from them.
    : spacing(1.15 * tolerance), origin(box._min - osg::Vec3d(2.3719, 2.5347, 2.7183) * spacing)
{
    while ((rootSide - 6) * spacing < longestSide(box))
        rootSide *= 2;
}

CubeSplitter::CubeSplitter(const MeshingContext& context, const Lattice& lattice)
    : _context(context), _tape(context.solid.tape), _lattice(lattice),
      _pruner(_tape, Pruner::Colors::AtSurface, 2.0f * context.solid.isovalue)
{
}

const std::array<CubeSplitter::Octant, laneCount>& CubeSplitter::split(const Cube& cube,
                                                                       const Instructions& instructions)
{
    const int half = cube.side / 2;
    const auto size = static_cast<float>(half * _lattice.spacing);
    const Values values = sample(cube, instructions);
    const auto [residual, gradientLength] = fitPlane(values, size);
    const Cell cell{_lattice.toUnit(toVec3d(cube.corner) + osg::Vec3d(half, half, half)), {size, size, size}};
    const LaneIntervals bounds = half > 1 ? _pruner.split(instructions, cell) : LaneIntervals();
    const Lanes toRegion = _context.region.valid()
                               ? _context.sampleRegion(lanePoints([&](int i) { return cell.octant(i).center; })).value
                               : allLanes(-FLT_MAX);
    for (int i = 0; i < laneCount; ++i)
    {
        Octant& octant = _octants[i];
        Cube& child = octant.cube = {cube.corner + offsetOfSample(sampleOfCorner(i)) * half, half};
        float minMagnitude = FLT_MAX;
        for (int corner = 0; corner < 8; ++corner)
        {
            const float value = octant.corners[corner] = values[sampleOfCorner(i) + sampleOfCorner(corner)];
            child.inside |= value < 0.0f ? 1 << corner : 0;
            minMagnitude = std::min(minMagnitude, std::abs(value));
        }
        const bool hasOneSign = bounds.low[i] > _pruner.bandWidth() || toRegion[i] > size ||
                                (bounds.high[i] < -_pruner.bandWidth() && toRegion[i] < -size);
        octant.isResolved = half == 1 || (hasOneSign && !child.hasSurface());
        if (octant.isResolved)
            continue;
        // Pruning by an estimated Lipschitz bound could make two cubes disagree on a corner's sign.
        _tape.hasEstimates ? void(octant.instructions = instructions) : _pruner.instructionsOf(i, octant.instructions);
        if (octant.instructions.size() > 6 && 3 * octant.instructions.size() > instructions.size())
            dropCoincidentFaces(_tape, cell.octant(i), _pruner.margin(), octant.instructions);
        const bool isFlat = residual <= 1.7 * _context.tolerance * gradientLength ||
                            (!child.hasSurface() && minMagnitude > 2.0f * residual);
        octant.isResolved = isResolved(octant, cell.octant(i), isFlat);
    }
    const auto hasSurface = [](const Octant& octant) { return octant.cube.hasSurface(); };
    const bool maySeek =
        _context.findsSpecks && half <= 2 && std::none_of(_octants.begin(), _octants.end(), hasSurface);
    _speck = maySeek ? findSpeck(instructions, cell) : std::nullopt;
    return _octants;
}

CubeSplitter::Values CubeSplitter::sample(const Cube& cube, const Instructions& instructions) const
{
    // The samples have only three coordinates along each axis. Every cube rounds those alike.
    std::array<osg::Vec3f, 3> diagonal;
    for (int i = 0; i < 3; ++i)
        diagonal[i] = _lattice.toUnit(toVec3d(cube.corner + osg::Vec3i(i, i, i) * (cube.side / 2)));
    Values values{};
    for (int first = 0; first < sampleCount; first += laneCount)
    {
        const auto along = [&](int axis) {
            const float low = diagonal[0][axis], middle = diagonal[1][axis], high = diagonal[2][axis];
            return eachLane([&](int i) {
                const float sign = sampleSigns[axis][first + i];
                return sign < 0.0f ? low : sign > 0.0f ? high : middle;
            });
        };
        const LanePoints points{along(0), along(1), along(2)};
        LaneSamples samples = evaluate(_tape, instructions, points);
        samples.value = scaled(samples.value, 1.0f, -_context.solid.isovalue);
        Lanes value = _context.clip(samples, points).value;
        // Two cubes' pruned tapes can differ slightly, so a value near zero is taken from SolidField::sample().
        const auto isNearZero = [&](float v) { return std::abs(v) < 4.0f * _pruner.margin(); };
        if (!_tape.hasEstimates && std::any_of(value.begin(), value.end(), isNearZero))
        {
            const Lanes canonical = _context.sample(points).value;
            value = eachLane([&](int i) { return isNearZero(value[i]) ? canonical[i] : value[i]; });
        }
        std::copy(value.begin(), value.end(), values.begin() + first);
    }
    // The root's boundary counts as outside, so that the mesh is always closed.
    const auto touchesBoundary = [&](const osg::Vec3i& corner, int side) {
        return std::min({corner.x(), corner.y(), corner.z()}) == 0 ||
               std::max({corner.x(), corner.y(), corner.z()}) + side == _lattice.rootSide;
    };
    if (touchesBoundary(cube.corner, cube.side))
        for (int i = 0; i < sampleCount; ++i)
            if (touchesBoundary(cube.corner + offsetOfSample(i) * (cube.side / 2), 0))
                values[i] = std::abs(values[i]);
    return values;
}

/** Flat samples can miss a small feature, so the pruned tape must also be unable to make one in the cube. */
bool CubeSplitter::isResolved(const Octant& octant, const Cell& cell, bool isFlat) const
{
    bool hasComplex = false, hasOpaqueLeaf = false, isSmooth = true;
    float featureSize = FLT_MAX;
    for (const Instruction& instruction : octant.instructions)
    {
        const Leaf* leaf = instruction.leaf == none ? nullptr : &_tape.leaves[instruction.leaf];
        hasComplex |= leaf && leaf->complex;
        // A true distance shows each of its features from afar, and agrees with the field that it corrects.
        if (leaf && leaf->isRedistanced())
            continue;
        hasOpaqueLeaf |= leaf && leaf->complex;
        if (leaf && leaf->complex)
            featureSize = std::min(featureSize, leaf->complex->primitive->featureSize * leaf->complex->scale);
        isSmooth &= instruction.has(Instruction::pushes) || instruction.blend >= 4.0f * cell.halfSize.x();
    }
    const Cube& cube = octant.cube;
    const auto slack = static_cast<float>(0.75 * _context.tolerance);
    if (hasComplex && cube.side > maxComplexSide)
        return false;
    isSmooth = isSmooth || (isFlat && cube.hasSurface() && isNearlyConvex(_tape, octant.instructions, cell, slack));
    // Smaller cubes are cheaper than a search, if those need none.
    if (isSmooth && cube.hasSurface() && featureSize >= 3.0 * _lattice.spacing)
        return isFlat && (!hasOpaqueLeaf || cell.halfSize.x() <= featureSize);
    const bool isSearched = hasOpaqueLeaf || (isSmooth ? !cube.hasSurface() && !hasComplex : cube.side <= 2);
    if (isSearched)
        return isFlat && !hidesFeature(octant, {}, 2.0f);
    return isSmooth ? isFlat
                    : (isFlat || (!cube.hasSurface() && !hasComplex)) && areLeavesCoplanar(octant.instructions, cell);
}

/** Whether all leaves have the same flat face in the cell, as at a flush cut or where parts lie side by side. */
bool CubeSplitter::areLeavesCoplanar(const Instructions& instructions, const Cell& cell) const
{
    const LanePoints corners =
        lanePoints([&](int i) { return cell.center + laneOf(cornerSigns, i) * cell.halfSize.x(); });
    std::optional<Lanes> first;
    for (const Instruction& instruction : instructions)
    {
        if (instruction.leaf == none || _tape.leaves[instruction.leaf].isRedistanced())
            continue;
        const Leaf& leaf = _tape.leaves[instruction.leaf];
        if (leaf.frame != none || leaf.complex || instruction.blend > 0.0f)
            return false;
        const Lanes value = sampleLeaf(leaf, corners).value;
        const Lanes tangent = tangentAtCorners(leaf, cell.center, cell.halfSize.x());
        const auto gap = [&](const Lanes& other, float sign) {
            return highest(eachLane([&](int i) { return std::abs(value[i] - sign * other[i]); }));
        };
        first = first.value_or(value);
        if (gap(tangent, 1.0f) > 0.5 * _context.tolerance ||
            std::min(gap(*first, 1.0f), gap(*first, -1.0f)) > _pruner.margin())
            return false;
    }
    return true;
}

/**
 * Whether the field has another sign than the corners' interpolant, anywhere in a part of the cube that is not next to
 * the surface of that. It bisects for as long as the field's bounds leave it open. The cube runs from -1 to 1 here.
 */
bool CubeSplitter::hidesFeature(const Octant& octant, const osg::Vec3f& center, float side) const
{
    const auto halfSide = static_cast<float>(0.5 * octant.cube.side * _lattice.spacing);
    const osg::Vec3f middle =
        _lattice.toUnit(toVec3d(octant.cube.corner) + osg::Vec3d(0.5, 0.5, 0.5) * octant.cube.side);
    const LanePoints places = translated(scaled(cornerSigns, side / 4), center);
    const LanePoints points = translated(scaled(places, halfSide), middle);
    const bool isLast = side * static_cast<float>(octant.cube.side) <= 4.0f * static_cast<float>(_context.featureSide);
    const float radius = isLast ? 0.0f : 0.44f * side * halfSide;
    const LaneIntervals bounds = evaluateIntervals(_tape, octant.instructions, points, allLanes(radius));
    const Lanes toRegion = _context.region.valid() ? _context.sampleRegion(points).value : allLanes(-FLT_MAX);

    const osg::Vec3f rise(mean(eachLane([&](int i) { return octant.corners[i] * cornerSigns.x[i]; })),
                          mean(eachLane([&](int i) { return octant.corners[i] * cornerSigns.y[i]; })),
                          mean(eachLane([&](int i) { return octant.corners[i] * cornerSigns.z[i]; })));
    const float slope = rise.length() / halfSide;
    const float slack = octant.cube.hasSurface() ? slope * static_cast<float>(_context.tolerance) : 0.0f;
    const Lanes interpolated = interpolate(octant.corners, places);
    for (int i = 0; i < laneCount; ++i)
    {
        const float expected = interpolated[i];
        const float low = std::max(bounds.low[i] - _context.solid.isovalue, toRegion[i] - radius);
        const float high = std::max(bounds.high[i] - _context.solid.isovalue, toRegion[i] + radius);
        if ((expected >= slack && high < -_tape.epsilon) || (expected < -slack && low > _tape.epsilon))
            return true;
        if (!isLast && low < 0.0f && high > 0.0f && hidesFeature(octant, laneOf(places, i), side / 2))
            return true;
    }
    return false;
}

/**
 * Newton's method from the centre of each octant. Its steps overshoot, which enters a sharp corner in a few, where
 * plain ones only approach it (Motzkin and Schoenberg, "The relaxation method for linear inequalities", 1954).
 */
std::optional<osg::Vec3f> CubeSplitter::findSpeck(const Instructions& instructions, const Cell& cell) const
{
    // A speck in a true distance is more likely an error of its samples.
    const auto isRedistanced = [&](const Instruction& instruction) {
        return instruction.leaf != none && _tape.leaves[instruction.leaf].isRedistanced();
    };
    if (_tape.hasEstimates || std::any_of(instructions.begin(), instructions.end(), isRedistanced))
        return {};
    const float side = _octants[0].cube.inside == 0 ? 1.0f : -1.0f;
    const osg::BoundingBoxf box = cell.box();
    LanePoints points = lanePoints([&](int i) { return cell.octant(i).center; });
    std::bitset<laneCount> hasLeft;
    for (int iteration = 0; iteration < 16 && !hasLeft.all(); ++iteration)
    {
        const LaneSamples samples = _context.clip(evaluate(_tape, instructions, points), points);
        for (int i = 0; i < laneCount; ++i)
        {
            const osg::Vec3f point = laneOf(points, i), gradient = laneOf(samples.gradient, i);
            if (side * samples.value[i] < -1.5f * _tape.epsilon)
                return point;
            const float change = 1.5f * samples.value[i] + 2.0f * side * _tape.epsilon;
            const osg::Vec3f next = point - gradient * (change / std::max(gradient.length2(), 1e-12f));
            // Pruned instructions hold only in their cell. A lane that is stopped by its wall gets no farther.
            const osg::Vec3f kept = clampedTo(box, next);
            hasLeft[i] = (kept - point).length() < 0.1f * (next - point).length();
            setLane(points, i, kept);
        }
    }
    return {};
}

}
