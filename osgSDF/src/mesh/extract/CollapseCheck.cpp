#include <osgSDF/src/mesh/extract/CollapseCheck.h>

#include <osgSDF/src/util/GlslTypes.h>

namespace osgSDF {
namespace {

/** In tolerances: how far a triangle's probes may be from the surface. */
constexpr float maxFieldError = 0.7f;
/** In square tolerances. To refuse smaller ones too would block many collapses along curved edges. */
constexpr float maxReversedArea = 100.0f;

struct Shapes
{
    bool areValid;
    bool areFlat;
};

/** The sum of the new triangles' normals, weighted by area. */
OSGSDF_VECTORISED osg::Vec3f netNormalOf(const std::vector<CollapseCheck::Batch>& batches)
{
    LanePoints sums{};
    for (const CollapseCheck::Batch& batch : batches)
    {
        OSGSDF_KEEP_LOOP
        for (int i = 0; i < laneCount; ++i)
            setLane(sums, i, laneOf(sums, i) + (laneOf(batch.a, i) ^ laneOf(batch.b, i)));
    }
    return {mean(sums.x), mean(sums.y), mean(sums.z)};
}

/** Judges the first `count` triangles, and sets the normals. */
OSGSDF_VECTORISED Shapes judgeShapes(CollapseCheck::Batch& batch, int count, const osg::Vec3f netNormal)
{
    int invalid = 0, turned = 0;
    OSGSDF_KEEP_LOOP
    for (int i = 0; i < laneCount; ++i)
    {
        const osg::Vec3f a = laneOf(batch.a, i), b = laneOf(batch.b, i);
        const osg::Vec3f before = (a - laneOf(batch.moved, i)) ^ (b - a), after = a ^ (b - a);
        const float longest = glsl::max(glsl::max(a.length2(), b.length2()), (b - a).length2());
        const osg::Vec3f from = before * (1.0f / (before.length() + 1e-30f)),
                         to = after * (1.0f / (after.length() + 1e-30f));
        const float cosine = from * to;
        // Reject new slivers, whose normals would be lost to rounding in floats.
        const int isSliver = int(after.length2() < 0.01f * longest) & int(after.length2() <= before.length2());
        // Where a cut is flush, the field is zero on a sheet that is no surface, and would allow a fold.
        const int isFolded = int(cosine < -0.999f);
        // Contouring leaves tiny reversed triangles at sharp edges. Those must not grow along a face.
        const int isSuspect = int(to * netNormal < 0.0f) &
                              int(after.length2() > glsl::max(before.length2(), osg::square(2.0f * maxReversedArea)));
        invalid += int(i < count) & (isSliver | isFolded);
        turned += int(i < count) & (int((from - to).length2() >= 2e-7f) | isSuspect);
        setLane(batch.normal, i, to * static_cast<float>(int(cosine <= 0.98f) | isSuspect));
    }
    return {invalid == 0, turned == 0};
}

OSGSDF_VECTORISED bool agreesWithField(const LaneSamples& samples, const LanePoints& normals, float maxError)
{
    int failures = 0;
    OSGSDF_KEEP_LOOP
    for (int i = 0; i < laneCount; ++i)
    {
        const osg::Vec3f gradient = laneOf(samples.gradient, i), normal = laneOf(normals, i);
        const float slope = gradient.length();
        failures += int(!(std::abs(samples.value[i]) <= maxError * slope)) |
                    int(normal * gradient < 0.6f * slope * normal.length2());
    }
    return failures == 0;
}

}

bool CollapseCheck::staysOnSurface(bool keepsPosition)
{
    const osg::Vec3f netNormal = netNormalOf(_batches);
    bool isFlat = keepsPosition;
    for (int first = 0; first < _count; first += laneCount)
    {
        const Shapes shapes = judgeShapes(_batches[first / laneCount], _count - first, netNormal);
        if (!shapes.areValid)
            return false;
        isFlat &= shapes.areFlat;
    }
    const auto tolerance = static_cast<float>(_context.tolerance);
    const osg::Vec3f position = _position;
    for (int first = 0; first <= _count && !isFlat; first += laneCount)
    {
        const Batch& batch = _batches[first / laneCount];
        const auto isOnSurface = [&](float ofA, float ofB, const LanePoints& normals) {
            const auto along = [&](const Lanes& a, const Lanes& b, float start) {
                return eachLane([&](int i) { return start + tolerance * (ofA * a[i] + ofB * b[i]); });
            };
            const LanePoints probes{along(batch.a.x, batch.b.x, position.x()),
                                    along(batch.a.y, batch.b.y, position.y()),
                                    along(batch.a.z, batch.b.z, position.z())};
            return agreesWithField(_context.sample(probes), normals, maxFieldError * tolerance);
        };
        // The centroids, and then the middles of the edges.
        if (!isOnSurface(1.0f / 3, 1.0f / 3, batch.normal) || (first < _count && !isOnSurface(0.5f, 0.0f, {})))
            return false;
    }
    return true;
}

}
