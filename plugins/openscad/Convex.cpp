#include "Convex.h"

#include "Statement.h"

#include <libqhull_r/libqhull_r.h>

#include <algorithm>
#include <map>
#include <memory>
#include <numeric>

namespace scad {
namespace {

using Points = std::vector<osg::Vec3d>;

/** Qhull would print its complaint about such points. */
bool areFlat(const Points& points)
{
    if (points.size() < 4)
        return true;
    std::vector<osg::Vec3d> axes;
    double extent = 0.0;
    while (axes.size() < 3)
    {
        osg::Vec3d farthest;
        for (const osg::Vec3d& point : points)
        {
            osg::Vec3d rest = point - points[0];
            for (const osg::Vec3d& axis : axes)
                rest -= axis * (rest * axis);
            farthest = rest.length2() > farthest.length2() ? rest : farthest;
        }
        const double length = farthest.normalize();
        extent = std::max(extent, length);
        if (length <= 1e-7 * extent || length < 1e-12)
            return true;
        axes.push_back(farthest);
    }
    return false;
}

std::optional<std::vector<Triangle>> runQhull(Points points, std::string command)
{
    const osg::Vec3d origin = points[0];
    for (osg::Vec3d& point : points)
        point -= origin;
    const std::unique_ptr<qhT, void (*)(qhT*)> qh(new qhT, [](qhT* used) {
        int pieces = 0, bytes = 0;
        qh_freeqhull(used, False);
        qh_memfreeshort(used, &pieces, &bytes);
        delete used;
    });
    qh_zero(qh.get(), stderr);
    if (qh_new_qhull(qh.get(), 3, static_cast<int>(points.size()), points[0].ptr(), False, command.data(), nullptr,
                     stderr) != 0)
        return std::nullopt;
    std::vector<Triangle> triangles;
    for (const facetT* facet = qh->facet_list; facet && facet->next; facet = facet->next)
    {
        Triangle& triangle = triangles.emplace_back();
        for (int i = 0; i < 3; ++i)
            triangle[i] = qh_pointid(qh.get(), SETelemt_(facet->vertices, i, vertexT)->point);
        if (!facet->toporient)
            std::swap(triangle[0], triangle[1]);
    }
    return triangles;
}

/** A vertex of each connected part of the surface. */
Points seedsOf(const Facets& facets)
{
    std::vector<unsigned> parents(facets.vertices.size());
    std::iota(parents.begin(), parents.end(), 0u);
    const auto rootOf = [&](unsigned index) {
        while (parents[index] != index)
            index = parents[index] = parents[parents[index]];
        return index;
    };
    for (const Triangle& triangle : facets.triangles)
        for (const unsigned index : triangle)
            parents[rootOf(index)] = rootOf(triangle[0]);
    Points seeds;
    for (unsigned index = 0; index < parents.size(); ++index)
        if (parents[index] == index)
            seeds.push_back(facets.vertices[index]);
    return seeds;
}

/** A union of solids as convex pieces, and the solids of which those are only the surface. */
struct Operand
{
    std::vector<Points> pieces;
    std::vector<const Facets*> hollow;
    Points seeds;
    std::size_t pointCount = 0;

    explicit Operand(const std::vector<Facets>& solids)
    {
        for (const Facets& solid : solids)
        {
            append(seeds, seedsOf(solid));
            if (isConvex(solid))
                pieces.push_back(solid.vertices);
            else
                append(pieces, convexFacesOf(*hollow.emplace_back(&solid)));
        }
        for (const Points& piece : pieces)
            pointCount += piece.size();
    }
};

}

Facets convexHull(std::vector<osg::Vec3d> points)
{
    if (areFlat(points))
        return {};
    // The second try joggles the points, which always gives triangles.
    for (const char* command : {"qhull Qt Q12 Pp", "qhull QJ Pp"})
        if (auto triangles = runQhull(points, command))
            return welded({std::move(points), std::move(*triangles)});
    throw Error("Qhull finds no convex hull.");
}

std::vector<Points> convexFacesOf(const Facets& facets)
{
    const auto& at = facets.vertices;
    std::vector<Face> faces;
    std::vector<osg::Vec3d> normals;
    std::map<std::pair<unsigned, unsigned>, std::size_t> owners;
    for (const auto& [a, b, c] : facets.triangles)
    {
        owners[{a, b}] = owners[{b, c}] = owners[{c, a}] = faces.size();
        faces.push_back({a, b, c});
        normals.emplace_back((at[b] - at[a]) ^ (at[c] - at[a])).normalize();
    }
    const auto startingAt = [](Face face, unsigned first) {
        std::rotate(face.begin(), std::find(face.begin(), face.end(), first), face.end());
        return face;
    };
    for (const auto& [edge, owner] : owners)
    {
        const auto [from, to] = edge;
        const auto twin = owners.find({to, from});
        if (twin == owners.end() || twin->second == owner || normals[owner] * normals[twin->second] < 1.0 - 1e-9)
            continue;
        const std::size_t kept = owner, joined = twin->second;
        Face a = startingAt(faces[kept], to);
        const Face b = startingAt(faces[joined], from);
        const auto turnsLeft = [&](unsigned p, unsigned q, unsigned r) {
            return ((at[q] - at[p]) ^ (at[r] - at[q])) * normals[kept] >= 0.0;
        };
        if (a.empty() || b.empty() || a.back() != from || b.back() != to || !turnsLeft(a[a.size() - 2], from, b[1]) ||
            !turnsLeft(b[b.size() - 2], to, a[1]))
            continue;
        for (std::size_t i = 1; i < b.size(); ++i)
            owners[{b[i - 1], b[i]}] = kept;
        a.insert(a.end(), b.begin() + 1, b.end() - 1);
        faces[kept] = a;
        faces[joined].clear();
    }
    std::vector<Points> pieces;
    for (const Face& face : faces)
        if (!face.empty())
            std::transform(face.begin(), face.end(), std::back_inserter(pieces.emplace_back()),
                           [&](unsigned index) { return at[index]; });
    return pieces;
}

bool isConvex(const Facets& facets)
{
    const double volume = volumeOf(facets);
    return volume > 0.0 && isClosed(facets) &&
           std::abs(volumeOf(convexHull(facets.vertices)) - volume) <= 1e-10 * volume;
}

// The sums of the pieces cover the result's surface. A copy of each hollow solid at each seed of the other fills it.
std::vector<Facets> minkowskiSum(const std::vector<Facets>& a, const std::vector<Facets>& b)
{
    const Operand first(a), second(b);
    if (first.pieces.size() * second.pieces.size() > 5000 || first.pointCount * second.pointCount > 5000000)
        throw Error("Its children have too many facets. Lower $fn, make them convex, or make one a sphere.");
    std::vector<Facets> sums;
    for (const Points& firstPiece : first.pieces)
        for (const Points& secondPiece : second.pieces)
        {
            Points points;
            for (const osg::Vec3d& p : firstPiece)
                for (const osg::Vec3d& q : secondPiece)
                    points.push_back(p + q);
            if (Facets sum = convexHull(std::move(points)); !sum.triangles.empty())
                sums.push_back(std::move(sum));
        }
    for (const auto& [operand, other] : {std::pair(&first, &second), std::pair(&second, &first)})
        for (const Facets* solid : operand->hollow)
            for (const osg::Vec3d& seed : other->seeds)
                sums.push_back(transformed(*solid, osg::Matrixd::translate(seed)));
    return sums;
}

}
