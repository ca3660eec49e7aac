#include "Analysis.h"

#include "Tree.h"

#include <osg/Transform>

namespace sdfedit {
namespace {

struct QueryMaker : osg::NodeVisitor
{
    QueryMaker() : osg::NodeVisitor(TRAVERSE_ACTIVE_CHILDREN) {}

    void apply(osg::Geode& geode) override
    {
        if (const osgSDF::SDFNode* node = asSdfNode(geode); node && node->getShape())
            queries.emplace_back(*node, osg::computeLocalToWorld(getNodePath()));
    }

    std::vector<osgSDF::Query> queries;
};

void findThinWalls(Analysis& result, const osgSDF::Query& query, const osgSDF::Tessellation& mesh, double leastWall,
                   double tolerance)
{
    using Triangle = std::array<osg::Vec3d, 3>;
    std::vector<Triangle> pending, triangles;
    for (const osg::Vec3ui& corners : mesh.triangles)
        pending.push_back({mesh.vertices[corners[0]], mesh.vertices[corners[1]], mesh.vertices[corners[2]]});
    // A large face may be thin only in part.
    while (!pending.empty())
    {
        Triangle t = pending.back();
        pending.pop_back();
        const auto side = [&](int i) { return (t[(i + 1) % 3] - t[i]).length(); };
        std::rotate(t.begin(),
                    t.begin() + (side(0) >= std::max(side(1), side(2)) ? 0
                                 : side(1) >= side(2)                  ? 1
                                                                       : 2),
                    t.end());
        if (side(0) < 20 * tolerance)
            triangles.push_back(t);
        else
            pending.insert(pending.end(), {{t[0], (t[0] + t[1]) / 2, t[2]}, {(t[0] + t[1]) / 2, t[1], t[2]}});
    }
    std::vector<osgSDF::Query::Path> rays;
    for (const auto& [a, b, c] : triangles)
    {
        osg::Vec3d normal = (b - a) ^ (c - a);
        normal.normalize();
        const osg::Vec3d middle = (a + b + c) / 3;
        rays.emplace_back(middle - normal * std::min(1.5 * tolerance, leastWall / 4), middle - normal * leastWall);
    }
    const std::vector<std::optional<osgSDF::Hit>> hits = query.castRays(rays);
    for (std::size_t i = 0; i < hits.size(); ++i)
    {
        const osg::Vec3d way = rays[i].second - rays[i].first;
        // Beside any edge, a ray leaves through the next face.
        if (!hits[i] || hits[i]->normal * way < 0.7 * way.length())
            continue;
        const auto& [a, b, c] = triangles[i];
        result.thinWalls.insert(result.thinWalls.end(), {a, b, c});
        result.thinArea += ((b - a) ^ (c - a)).length() / 2;
    }
}

}

std::vector<osgSDF::Query> queriesOf(osg::Node& scene)
{
    QueryMaker maker;
    scene.accept(maker);
    return maker.queries;
}

Analysis analyse(osg::Node& scene, double leastWall, const Progress& progress)
{
    const std::vector<osgSDF::Query> queries = queriesOf(scene);
    Analysis result;
    for (std::size_t i = 0; i < queries.size(); ++i)
    {
        osgSDF::TessellationSettings settings;
        settings.tolerance = 1e-3 * scene.getBound().radius();
        settings.hasColorDetail = false;
        settings.progress = [&](double fraction) { return progress((i + 0.8 * fraction) / queries.size()); };
        const osgSDF::Tessellation mesh = queries[i].tessellate(settings);
        if (!mesh.error.empty())
            throw std::runtime_error(mesh.error);
        for (const osg::Vec3d& vertex : mesh.vertices)
            result.box.expandBy(vertex);
        result.volume += mesh.volume;
        result.centerOfMass += mesh.centerOfMass * mesh.volume;
        findThinWalls(result, queries[i], mesh, leastWall, settings.tolerance);
    }
    if (result.volume == 0.0)
        throw std::runtime_error("There is no solid shape to measure.");
    result.centerOfMass /= result.volume;
    return result;
}

}
