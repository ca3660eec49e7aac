#pragma once

#include <osgSDF/src/mesh/extract/Mesher.h>

namespace osgSDF {

using Corners = std::vector<std::uint32_t>;

inline std::uint32_t previousCorner(std::uint32_t corner)
{
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

/** A corner table (Rossignac, "3D compression made simple", 2001). Removed elements are marked `none`. */
struct CornerTable
{
    explicit CornerTable(const ContourMesh& mesh) : opposite(mesh.corners.size()), cornerOf(mesh.vertices.size(), none)
    {
        const Corners& vertexOf = mesh.corners;
        // Each vertex lists the edges to higher ones that still lack their reverse. The lists are linked by `opposite`.
        Corners unpaired(mesh.vertices.size(), none);
        std::size_t pairs = 0;
        for (std::uint32_t corner = 0; corner < vertexOf.size(); ++corner)
        {
            cornerOf[vertexOf[corner]] = corner;
            const std::uint32_t from = vertexOf[nextCorner(corner)], to = vertexOf[previousCorner(corner)];
            std::uint32_t* link = &unpaired[std::min(from, to)];
            while (*link != none && (vertexOf[nextCorner(*link)] != to || vertexOf[previousCorner(*link)] != from))
                link = &opposite[*link];
            if (const std::uint32_t other = *link; other == none)
            {
                *link = corner;
                opposite[corner] = none;
            }
            else
            {
                *link = opposite[other];
                join(corner, other);
                ++pairs;
            }
        }
        if (2 * pairs != vertexOf.size())
            throw Error(discontinuousFieldMessage);
    }

    /** Visits the corners around a vertex, anticlockwise. */
    template <class Visit>
    void forEachCorner(std::uint32_t vertex, Visit visit) const
    {
        const std::uint32_t first = cornerOf[vertex];
        std::uint32_t corner = first;
        do
            visit(corner);
        while ((corner = nextCorner(opposite[nextCorner(corner)])) != first);
    }

    void gatherRing(std::uint32_t vertex, Corners& ring) const
    {
        ring.clear();
        forEachCorner(vertex, [&](std::uint32_t corner) { ring.push_back(corner); });
    }

    void join(std::uint32_t a, std::uint32_t b)
    {
        opposite[a] = b;
        opposite[b] = a;
    }

    Corners opposite;
    Corners cornerOf;
};

}
