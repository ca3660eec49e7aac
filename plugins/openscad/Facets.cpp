#include "Facets.h"

#include "Statement.h"

#include <osg/GLU>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

namespace scad {
namespace {

using Edge = std::pair<unsigned, unsigned>;

/** What is left when each edge has cancelled one that runs the other way. */
std::vector<Edge> boundaryOf(const std::vector<Triangle>& triangles)
{
    std::vector<Edge> forward, backward, left;
    for (const Triangle& triangle : triangles)
        for (int i = 0; i < 3; ++i)
        {
            forward.emplace_back(triangle[i], triangle[(i + 1) % 3]);
            backward.emplace_back(triangle[(i + 1) % 3], triangle[i]);
        }
    std::sort(forward.begin(), forward.end());
    std::sort(backward.begin(), backward.end());
    std::set_difference(forward.begin(), forward.end(), backward.begin(), backward.end(), std::back_inserter(left));
    return left;
}

/** Follows the links from key to key, and gives the rings that they make. */
template <class Key, class Locate>
std::vector<Ring> ringsOf(std::multimap<Key, Key> links, Locate locate)
{
    std::vector<Ring> rings;
    while (!links.empty())
    {
        Ring& ring = rings.emplace_back();
        for (auto link = links.begin(); link != links.end();)
        {
            const osg::Vec3d point = locate(link->first);
            ring.emplace_back(point.x(), point.y());
            const Key next = link->second;
            links.erase(link);
            link = links.find(next);
        }
    }
    return rings;
}

/** Drops each corner that lies beyond a side of the window together with its neighbours. */
Ring shortened(const Ring& ring, const osg::BoundingBoxd& window)
{
    const auto sidesOf = [&](const osg::Vec2d& point) {
        return (point.x() < window.xMin() ? 1 : 0) | (point.x() > window.xMax() ? 2 : 0) |
               (point.y() < window.yMin() ? 4 : 0) | (point.y() > window.yMax() ? 8 : 0);
    };
    Ring kept;
    for (std::size_t i = 0; i < ring.size(); ++i)
        if (i == 0 || (sidesOf(kept.back()) & sidesOf(ring[i]) & sidesOf(ring[(i + 1) % ring.size()])) == 0)
            kept.push_back(ring[i]);
    return kept;
}

/** GLU's callbacks. A vertex's data points to its index. */
struct Triangulation
{
    std::vector<unsigned> indices;

    static void GL_APIENTRY vertex(void* index, void* self)
    {
        static_cast<Triangulation*>(self)->indices.push_back(*static_cast<unsigned*>(index));
    }
    static void GL_APIENTRY combine(double* /*point*/, void** sources, float* weights, void** result)
    {
        *result = sources[std::max_element(weights, weights + (sources[2] ? 4 : 2)) - weights];
    }
    /** With this one, GLU makes no fans or strips. */
    static void GL_APIENTRY edgeFlag(GLboolean /*isBoundary*/) {}
};

template <class Function>
osg::GLU_TESS_CALLBACK asCallback(Function* function)
{
    return reinterpret_cast<osg::GLU_TESS_CALLBACK>(reinterpret_cast<void (*)()>(function));
}

}

void addFace(Facets& facets, const std::vector<Face>& rings)
{
    if (rings.size() == 1 && rings[0].size() == 3)
        return facets.triangles.push_back({rings[0][0], rings[0][1], rings[0][2]});
    const auto& at = facets.vertices;
    osg::Vec3d normal;
    for (const Face& ring : rings)
        for (std::size_t i = 2; i < ring.size(); ++i)
            normal += (at[ring[i - 1]] - at[ring[0]]) ^ (at[ring[i]] - at[ring[0]]);
    if (normal.normalize() == 0.0)
    {
        // It has no area, but its neighbours need its edges.
        for (const Face& ring : rings)
            for (std::size_t i = 2; i < ring.size(); ++i)
                facets.triangles.push_back({ring[0], ring[i - 1], ring[i]});
        return;
    }

    if (rings[0].size() > 200)
    {
        const osg::Matrixd toPlane = osg::Matrixd::rotate(normal, osg::Vec3d(0.0, 0.0, 1.0));
        Ring flat;
        for (const unsigned index : rings[0])
        {
            const osg::Vec3d point = at[index] * toPlane;
            flat.emplace_back(point.x(), point.y());
        }
        checkCrossings({flat});
    }

    const std::unique_ptr<osg::GLUtesselator, decltype(&osg::gluDeleteTess)> glu(osg::gluNewTess(), osg::gluDeleteTess);
    osg::gluTessCallback(glu.get(), GLU_TESS_VERTEX_DATA, asCallback(Triangulation::vertex));
    osg::gluTessCallback(glu.get(), GLU_TESS_COMBINE, asCallback(Triangulation::combine));
    osg::gluTessCallback(glu.get(), GLU_TESS_EDGE_FLAG, asCallback(Triangulation::edgeFlag));
    osg::gluTessNormal(glu.get(), normal.x(), normal.y(), normal.z());
    Triangulation result;
    osg::gluTessBeginPolygon(glu.get(), &result);
    for (const Face& ring : rings)
    {
        osg::gluTessBeginContour(glu.get());
        for (const unsigned& index : ring)
            osg::gluTessVertex(glu.get(), facets.vertices[index].ptr(), const_cast<unsigned*>(&index));
        osg::gluTessEndContour(glu.get());
    }
    osg::gluTessEndPolygon(glu.get());
    for (std::size_t i = 0; i + 2 < result.indices.size(); i += 3)
        facets.triangles.push_back({result.indices[i], result.indices[i + 1], result.indices[i + 2]});
}

Facets welded(const Facets& facets)
{
    Facets result;
    std::map<osg::Vec3d, unsigned> indices;
    const bool isInsideOut = volumeOf(facets) < 0.0;
    for (Triangle triangle : facets.triangles)
    {
        const auto& at = facets.vertices;
        if (at[triangle[0]] == at[triangle[1]] || at[triangle[1]] == at[triangle[2]] ||
            at[triangle[2]] == at[triangle[0]])
            continue;
        for (unsigned& index : triangle)
        {
            const auto [entry, isNew] = indices.try_emplace(at[index], static_cast<unsigned>(indices.size()));
            if (isNew)
                result.vertices.push_back(at[index]);
            index = entry->second;
        }
        if (isInsideOut)
            std::swap(triangle[1], triangle[2]);
        result.triangles.push_back(triangle);
    }
    return result;
}

Facets transformed(Facets facets, const osg::Matrixd& matrix)
{
    for (osg::Vec3d& vertex : facets.vertices)
    {
        vertex = vertex * matrix;
        if (!(vertex.length() <= 1000.0 * largestNumber))
            throw Error("It reaches over 1e12 from the origin.");
    }
    if (volumeOf(facets) < 0.0)
        for (Triangle& triangle : facets.triangles)
            std::swap(triangle[1], triangle[2]);
    return facets;
}

double volumeOf(const Facets& facets)
{
    double sixfold = 0.0;
    const auto& at = facets.vertices;
    for (const auto& [a, b, c] : facets.triangles)
        sixfold += (at[a] - at[0]) * ((at[b] - at[a]) ^ (at[c] - at[a]));
    return sixfold / 6.0;
}

bool isClosed(const Facets& facets)
{
    return boundaryOf(facets.triangles).empty();
}

Region sliceOf(const Facets& facets, const osg::Matrixd& matrix, const osg::BoundingBoxd& window)
{
    const auto& at = facets.vertices;
    const osg::Vec3d up(matrix(0, 2), matrix(1, 2), matrix(2, 2));
    std::vector<double> heights(at.size());
    for (std::size_t i = 0; i < at.size(); ++i)
        heights[i] = at[i] * up + matrix(3, 2);
    std::multimap<Edge, Edge> links; // Each edge has its lower end first.
    for (const Triangle& triangle : facets.triangles)
    {
        const bool isAbove[] = {heights[triangle[0]] > 0.0, heights[triangle[1]] > 0.0, heights[triangle[2]] > 0.0};
        if (isAbove[0] == isAbove[1] && isAbove[1] == isAbove[2])
            continue;
        Edge falling, rising;
        for (int from = 2, to = 0; to < 3; from = to++)
            if (isAbove[from] && !isAbove[to])
                falling = {triangle[to], triangle[from]};
            else if (!isAbove[from] && isAbove[to])
                rising = {triangle[from], triangle[to]};
        links.emplace(falling, rising);
    }
    std::vector<Ring> rings = ringsOf(std::move(links), [&](const Edge& edge) {
        const auto [lower, upper] = edge;
        return (at[lower] + (at[upper] - at[lower]) * (heights[lower] / (heights[lower] - heights[upper]))) * matrix;
    });
    if (window.valid())
        for (Ring& ring : rings)
            ring = shortened(ring, window);
    return fillNonZero(rings);
}

Region shadowOf(const Facets& facets)
{
    const auto& at = facets.vertices;
    const bool needsUnderside = !isClosed(facets);
    std::vector<Triangle> upward;
    for (const auto& [a, b, c] : facets.triangles)
    {
        const double rise = ((at[b] - at[a]) ^ (at[c] - at[a])).z();
        if (rise > 0.0)
            upward.push_back({a, b, c});
        else if (rise < 0.0 && needsUnderside)
            upward.push_back({a, c, b});
    }
    const std::vector<Edge> outline = boundaryOf(upward);
    return fillNonZero(ringsOf(std::multimap<unsigned, unsigned>(outline.begin(), outline.end()),
                               [&](unsigned index) { return at[index]; }));
}

}
