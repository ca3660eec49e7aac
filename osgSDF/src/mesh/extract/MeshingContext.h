#pragma once

#include <osgSDF/src/query/SolidField.h>
#include <osgSDF/src/util/Error.h>

namespace osgSDF {

constexpr std::size_t maxTriangles = 20000000;

/** With no cause given, it is maxTriangles. */
Error toleranceTooSmall(const std::string& cause = "meshing would pass the limit of " + std::to_string(maxTriangles) +
                                                   " triangles");

/** How many of `count` small jobs to give a thread at once: few enough that a small mesh keeps several threads busy. */
inline std::size_t chunkFor(std::size_t count)
{
    return std::clamp<std::size_t>(count / 256 * laneCount, 512, 8192);
}

/**
 * What every stage of meshing one solid needs: the field, the tolerance, and parallel loops that report progress.
 * Lengths are in unit space. A loop moves the progress from `from` to `to`, and throws Error if the user cancels.
 */
struct MeshingContext
{
    /** The solid's field, clipped to the region. */
    LaneSamples sample(const LanePoints& points) const
    {
        return region.valid() ? clip(solid.sample(points), points) : solid.sample(points);
    }
    LaneSamples clip(LaneSamples samples, const LanePoints& points) const;
    /** The signed distance to the region's box. */
    LaneSamples sampleRegion(const LanePoints& points) const;

    /** Whether the field changes its sign within `distance` of the point. It may miss that at a sharp corner. */
    bool isNearSurface(const osg::Vec3d& point, double distance) const;

    /** Calls visit(index, point, value, gradient) with the field at pointAt(index), for a range of indices. */
    template <class PointAt, class Visit>
    void forEachSample(std::size_t begin, std::size_t end, PointAt pointAt, Visit visit) const
    {
        for (std::size_t first = begin; first < end; first += laneCount)
        {
            const LanePoints points = lanePoints([&](int i) { return pointAt(std::min(first + i, end - 1)); });
            const LaneSamples samples = sample(points);
            for (int i = 0; i < laneCount && first + i < end; ++i)
                visit(first + i, laneOf(points, i), samples.value[i], laneOf(samples.gradient, i));
        }
    }

    /** Call it only on the thread that started the meshing. */
    void reportProgress(double fraction) const;
    void forEach(std::size_t count, double from, double to, const std::function<void(std::size_t)>& task) const;
    /** Calls task(begin, end) for each chunk of the indices below `count`. */
    void forEachChunk(std::size_t count, std::size_t chunk, double from, double to,
                      const std::function<void(std::size_t, std::size_t)>& task) const;

    /** Calls find(begin, end, results) for each chunk, and concatenates the results in order. */
    template <class Result, class Find>
    std::vector<Result> collect(std::size_t count, double from, double to, Find find) const
    {
        const std::size_t chunk = chunkFor(count);
        std::vector<std::vector<Result>> parts(count / chunk + 1);
        std::atomic<std::size_t> total = 0;
        forEachChunk(count, chunk, from, to, [&](std::size_t begin, std::size_t end) {
            find(begin, end, parts[begin / chunk]);
            total += parts[begin / chunk].size();
        });
        std::vector<Result> all;
        all.reserve(total);
        for (std::vector<Result>& part : parts)
        {
            reportProgress(to);
            all.insert(all.end(), part.begin(), part.end());
            part = std::vector<Result>();
        }
        return all;
    }

    const SolidField& solid;
    /** Invalid if nothing is clipped. */
    osg::BoundingBoxd region;
    double tolerance;
    /** As in TessellationSettings. */
    std::function<bool(double)> progress;
    /** In lattice units: how wide a feature must be for the search by bounds to find it. */
    int featureSide = 1;
    /** See CubeSplitter::speck(). */
    bool findsSpecks = false;
};

}
