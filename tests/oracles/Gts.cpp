#include "Oracles.h"

#include <gts.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <set>

namespace oracle {
namespace {

using Surface = std::unique_ptr<GtsSurface, void (*)(GtsSurface*)>;

Surface emptySurface()
{
    return {gts_surface_new(gts_surface_class(), gts_face_class(), gts_edge_class(), gts_vertex_class()),
            [](GtsSurface* surface) { gts_object_destroy(GTS_OBJECT(surface)); }};
}

Surface surfaceOf(const Corners& corners)
{
    Surface surface = emptySurface();
    std::map<osg::Vec3f, GtsVertex*> vertices;
    const auto vertexAt = [&](const osg::Vec3d& p) {
        GtsVertex*& vertex = vertices[p];
        return vertex = vertex ? vertex : gts_vertex_new(gts_vertex_class(), p.x(), p.y(), p.z());
    };
    const auto edgeOf = [&](std::size_t from, std::size_t to) {
        GtsVertex *a = vertexAt(corners[from]), *b = vertexAt(corners[to]);
        GtsSegment* known = gts_vertices_are_connected(a, b);
        return known ? GTS_EDGE(known) : gts_edge_new(gts_edge_class(), a, b);
    };
    for (std::size_t i = 0; i < corners.size(); i += 3)
    {
        if (std::set{vertexAt(corners[i]), vertexAt(corners[i + 1]), vertexAt(corners[i + 2])}.size() < 3)
            continue;
        GtsEdge *first = edgeOf(i, i + 1), *second = edgeOf(i + 1, i + 2), *third = edgeOf(i + 2, i);
        gts_surface_add_face(surface.get(), gts_face_new(gts_face_class(), first, second, third));
    }
    return surface;
}

Corners partOf(GtsSurfaceInter* meeting, GtsBooleanOperation part)
{
    const Surface surface = emptySurface();
    gts_surface_inter_boolean(meeting, surface.get(), part);
    Corners corners;
    gts_surface_foreach_face(
        surface.get(),
        [](gpointer face, gpointer list) {
            std::array<GtsVertex*, 3> vertices{};
            gts_triangle_vertices(GTS_TRIANGLE(face), vertices.data(), &vertices[1], &vertices[2]);
            for (const GtsVertex* vertex : vertices)
                static_cast<Corners*>(list)->emplace_back(vertex->p.x, vertex->p.y, vertex->p.z);
            return 0;
        },
        &corners);
    return corners;
}

}

Boolean boolean(const Corners& subject, const Corners& cutter, bool keepsInside)
{
    const Surface first = surfaceOf(subject), second = surfaceOf(cutter);
    GNode *firstTree = gts_bb_tree_surface(first.get()), *secondTree = gts_bb_tree_surface(second.get());
    GtsSurfaceInter* meeting = gts_surface_inter_new(gts_surface_inter_class(), first.get(), second.get(), firstTree,
                                                     secondTree, FALSE, FALSE);
    Boolean result{partOf(meeting, keepsInside ? GTS_1_IN_2 : GTS_1_OUT_2), partOf(meeting, GTS_2_IN_1)};
    if (!keepsInside)
        std::reverse(result.ofCutter.begin(), result.ofCutter.end());
    gts_object_destroy(GTS_OBJECT(meeting));
    gts_bb_tree_destroy(firstTree, TRUE);
    gts_bb_tree_destroy(secondTree, TRUE);
    return result;
}

}
