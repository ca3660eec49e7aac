#include "Weld.h"

#include <osg/BoundingBox>

#include <algorithm>
#include <map>
#include <numeric>

namespace exporting {
namespace {

std::uint32_t packColor(const osg::Vec4& linear)
{
    std::uint32_t packed = 0;
    for (int i = 0; i < 4; ++i)
        packed = packed << 8 | std::lround(255.0f * (i == 3 ? linear[i] : srgbFromLinear(linear[i])));
    return packed;
}

/** A directed edge, and the corner at which it starts: 3 times its triangle, plus 0 to 2. */
using HalfEdge = std::array<unsigned, 3>;

std::vector<HalfEdge> sortedHalfEdges(const WeldedMesh& mesh)
{
    std::vector<HalfEdge> edges;
    edges.reserve(3 * mesh.triangles.size());
    for (unsigned corner = 0; corner < 3 * mesh.triangles.size(); ++corner)
        edges.push_back({mesh.triangles[corner / 3][corner % 3], mesh.triangles[corner / 3][(corner + 1) % 3], corner});
    std::sort(edges.begin(), edges.end());
    return edges;
}

auto edgesBetween(const std::vector<HalfEdge>& edges, unsigned from, unsigned to)
{
    return std::pair(std::lower_bound(edges.begin(), edges.end(), HalfEdge{from, to, 0}),
                     std::lower_bound(edges.begin(), edges.end(), HalfEdge{from, to + 1, 0}));
}

bool isClosed(const WeldedMesh& mesh)
{
    const std::vector<HalfEdge> edges = sortedHalfEdges(mesh);
    return std::all_of(edges.begin(), edges.end(), [&](const HalfEdge& edge) {
        const auto [first, last] = edgesBetween(edges, edge[1], edge[0]);
        return last - first == 1;
    });
}

/** Gives each fan of triangles a vertex of its own, which parts solids that touch along an edge. */
WeldedMesh withFansApart(WeldedMesh mesh)
{
    std::vector<unsigned> parents;
    parents.reserve(3 * mesh.triangles.size());
    for (unsigned corner = 0; corner < 3 * mesh.triangles.size(); ++corner)
        parents.push_back(corner);
    const auto rootOf = [&](unsigned corner) {
        while (parents[corner] != corner)
            corner = parents[corner] = parents[parents[corner]];
        return corner;
    };
    const std::vector<HalfEdge> edges = sortedHalfEdges(mesh);
    for (const auto& [from, to, corner] : edges)
        if (const auto [first, last] = edgesBetween(edges, to, from); last - first == 1)
        {
            const unsigned twin = (*first)[2];
            parents[rootOf(corner)] = rootOf(twin - twin % 3 + (twin + 1) % 3);
        }
    std::vector<osg::Vec3d> points;
    std::map<unsigned, unsigned> vertexOfFan;
    for (unsigned corner = 0; corner < parents.size(); ++corner)
    {
        unsigned& vertex = mesh.triangles[corner / 3][corner % 3];
        const auto [fan, isNew] = vertexOfFan.try_emplace(rootOf(corner), points.size());
        if (isNew)
            points.push_back(mesh.points[vertex]);
        vertex = fan->second;
    }
    mesh.points = std::move(points);
    mesh.isClosed = isClosed(mesh);
    return mesh;
}

/** Merges points within about `reach` of each other, or equal ones if that is 0. */
class PointMerger
{
public:
    explicit PointMerger(double reach) : _reach(reach) {}

    unsigned add(const osg::Vec3d& point, std::vector<osg::Vec3d>& points)
    {
        for (int i = 0; _reach > 0.0 && i < 8; ++i)
        {
            const osg::Vec3d offset = (osg::Vec3d(i & 1, i >> 1 & 1, i >> 2) - osg::Vec3d(0.5, 0.5, 0.5)) * _reach;
            if (const auto found = _cells.find(cellOf(point + offset)); found != _cells.end())
                return found->second;
        }
        const auto [cell, isNew] = _cells.try_emplace(cellOf(point), points.size());
        if (isNew)
            points.push_back(point);
        return cell->second;
    }

private:
    osg::Vec3d cellOf(osg::Vec3d point) const
    {
        for (int i = 0; _reach > 0.0 && i < 3; ++i)
            point[i] = std::floor(point[i] / _reach);
        return point;
    }

    double _reach;
    std::map<osg::Vec3d, unsigned> _cells;
};

WeldedMesh weldWithin(const std::vector<Surface>& surfaces, double reach, bool joinsSurfaces)
{
    WeldedMesh mesh;
    PointMerger merger(reach);
    for (const Surface& surface : surfaces)
    {
        if (!joinsSurfaces)
            merger = PointMerger(reach);
        std::vector<unsigned> merged(surface.points.size());
        std::vector<std::uint32_t> colors(surface.points.size());
        for (unsigned i = 0; i < surface.points.size(); ++i)
        {
            merged[i] = merger.add(surface.points[i], mesh.points);
            colors[i] = packColor(surface.colorAt(i));
        }
        for (std::size_t first = 0; first < surface.indices.size(); first += 3)
        {
            const unsigned a = surface.indices[first], b = surface.indices[first + 1], c = surface.indices[first + 2];
            if (merged[a] == merged[b] || merged[b] == merged[c] || merged[c] == merged[a])
                continue;
            mesh.triangles.push_back({merged[a], merged[b], merged[c]});
            mesh.colors.push_back({colors[a], colors[b], colors[c]});
        }
    }
    mesh.isClosed = isClosed(mesh);
    return mesh;
}

}

WeldedMesh weld(const std::vector<Surface>& surfaces)
{
    WeldedMesh exact = weldWithin(surfaces, 0.0, true);
    if (exact.isClosed)
        return exact;
    if (WeldedMesh parted = withFansApart(exact); parted.isClosed)
        return parted;
    // The seam of a sphere or a cylinder is often closed only to within rounding.
    osg::BoundingBoxd box;
    for (const osg::Vec3d& point : exact.points)
        box.expandBy(point);
    for (const bool joinsSurfaces : {true, false})
        if (WeldedMesh loose = withFansApart(weldWithin(surfaces, 4e-6 * box.radius(), joinsSurfaces)); loose.isClosed)
            return loose;
    return exact;
}

}
