// Gives a mesh normals and colours from the field, and splits its vertices along creases and colour boundaries.

#include <osgSDF/src/mesh/extract/Mesher.h>
#include <osgSDF/src/model/TableFormula.h>
#include <osgSDF/src/tape/Evaluate.h>

namespace osgSDF {
namespace {

using Wedge = ShadedMesh::Wedge;

constexpr float maxColorError = 0.1f;
/** In tolerances: the longest edge across a pattern, a texture or a Paint, and the shortest where that changes. */
constexpr double maxDetailEdge = 16.0;
constexpr double minDetailEdge = 4.0;

osg::Vec3f transformed(const Mat3x4& rows, const osg::Vec3f& v, float w)
{
    return {rows[0] * osg::Vec4f(v, w), rows[1] * osg::Vec4f(v, w), rows[2] * osg::Vec4f(v, w)};
}

/** As osgSDF_pattern in shaders/shading/material.glsl, with no filter but on the finest noise. */
float patternWeight(Pattern pattern, const osg::Vec3f& p)
{
    const auto wave = [](float x) { return std::fmod(std::floor(x), 2.0f) == 0.0f ? 1.0f : -1.0f; };
    if (pattern != Pattern::Noise)
        return 0.5f - 0.5f * wave(p.x()) * (pattern == Pattern::Checker ? wave(p.y()) * wave(p.z()) : 1.0f);
    float weight = 0.5f;
    for (float scale = 1.0f; scale < 10.0f; scale *= 2.0f)
    {
        const vec3 at = vec3(p.x(), p.y(), p.z()) * scale + vec3(0.37f * scale);
        weight += (TableFormulas({}).osgSDF_solidNoise(at, scale).w - 0.5f) * 1.2f * std::pow(scale, -0.7f);
    }
    return std::clamp(weight, 0.0f, 1.0f);
}

/** As osgSDF_triplanar does. */
osg::Vec3f triplanarColor(const Raster& image, const Mat3x4& rows, const osg::Vec3f& point, const osg::Vec3f& normal)
{
    const osg::Vec3f across = safeNormalize(normal ^ osg::Vec3f(0.36f, 0.48f, 0.8f));
    osg::Vec3f own = safeNormalize(transformed(rows, across, 0.0f) ^ transformed(rows, normal ^ across, 0.0f));
    own *= own * transformed(rows, normal, 0.0f) < 0.0f ? -1.0f : 1.0f;
    const osg::Vec3f p = transformed(rows, point, 1.0f);
    const auto side = [&](int axis) { return own[axis] < 0.0f ? -1.0f : 1.0f; };
    const std::array places{osg::Vec2f(side(0) * p.y(), p.z()), osg::Vec2f(-side(1) * p.x(), p.z()),
                            osg::Vec2f(side(2) * p.x(), p.y())};
    osg::Vec4f sum;
    for (int axis = 0; axis < 3; ++axis)
        sum +=
            osg::Vec4f(repeatingColor(image, places[axis].x() + 0.5, places[axis].y() + 0.5, 0, image.height), 1.0f) *
            std::pow(own[axis], 8.0f);
    return linearPart(sum) / sum.w();
}

struct Shader
{
    const MeshingContext& context;
    const MaterialTable& materials;
    const Tape& tape = context.solid.tape;

    const MaterialRecord* materialOf(const SurfaceSample& surface) const
    {
        return materials.records.empty() ? nullptr
                                         : &materials.records[static_cast<std::size_t>(std::max(surface.material, 0))];
    }

    SurfaceSample surface(const osg::Vec3f& point) const
    {
        return tape.hasSeveralColors ? surfaceAt(tape, context.solid.instructionsAt(point), point)
                                     : SurfaceSample{0.0f, 0, tape.leaves[0].color, {}, 0, 0};
    }

    bool hasDetail(const SurfaceSample& at) const
    {
        const MaterialRecord* material = materialOf(at);
        const Leaf& leaf = tape.leaves[at.leaf];
        return (material && (material->pattern != 0.0f || material->texture >= 0.0f)) ||
               (leaf.complex && leaf.complex->primitive->hasColors);
    }

    /** A face often lies exactly between two layers of a pattern, so it is read from just below. */
    Wedge wedge(const SurfaceSample& at, osg::Vec3f point, float value, const osg::Vec3f& gradient) const
    {
        const MaterialRecord* material = materialOf(at);
        const osg::Vec3f normal = safeNormalize(gradient);
        point -= normal * static_cast<float>(value / std::max(gradient.length(), 0.1f) + 0.02 * context.tolerance +
                                             8.0 * tape.epsilon);
        osg::Vec3f factor(1, 1, 1), added;
        if (material && material->texture >= 0.0f)
            factor = triplanarColor(*materials.textures[static_cast<std::size_t>(material->texture)],
                                    material->textureFromUnit, point, normal);
        if (material && material->pattern != 0.0f)
        {
            const float weight = patternWeight(static_cast<Pattern>(material->pattern),
                                               transformed(material->patternFromUnit, point, 1.0f));
            added = osg::componentMultiply(factor, material->patternColor) * weight;
            factor *= 1.0f - weight;
        }
        return {0,
                normal,
                osg::componentMultiply(linearPart(at.color), factor) + added,
                factor * (1.0f - at.color.a()),
                material ? material->opacity : -1.0f,
                at.leaf,
                static_cast<std::uint32_t>(std::max(at.material, 0))};
    }
};

float colorDifference(const Wedge& a, const Wedge& b)
{
    return (a.color - b.color).length() + (a.inherited - b.inherited).length();
}

/** Halves the edges that are too long for the colours along them. Returns whether there were any. */
bool splitForColors(const Shader& shader, ContourMesh& mesh)
{
    const MeshingContext& context = shader.context;
    const std::vector<Edge> edges = edgesOf(mesh);
    const auto isCoarse = [&](const Edge& edge) {
        const osg::Vec3d start = mesh.vertices[edge.first], run = mesh.vertices[edge.second] - start;
        if (run.length() < minDetailEdge * context.tolerance)
            return false;
        const LanePoints points =
            lanePoints([&](int i) -> osg::Vec3f { return start + run * (0.02 + 0.48 * (i % 3)); });
        const LaneSamples field = context.sample(points);
        std::array<Wedge, 3> wedges{};
        bool hasDetail = false;
        for (int i = 0; i < 3; ++i)
        {
            const SurfaceSample at = shader.surface(laneOf(points, i));
            hasDetail |= shader.hasDetail(at);
            wedges[i] = shader.wedge(at, laneOf(points, i), field.value[i], laneOf(field.gradient, i));
        }
        return hasDetail &&
               (run.length() > maxDetailEdge * context.tolerance ||
                std::max(colorDifference(wedges[0], wedges[1]), colorDifference(wedges[1], wedges[2])) > maxColorError);
    };
    const std::vector<Edge> coarse =
        context.collect<Edge>(edges.size(), 1.0, 1.0, [&](auto begin, auto end, auto& found) {
            std::copy_if(edges.data() + begin, edges.data() + end, std::back_inserter(found), isCoarse);
        });

    // Splitting only the longest of them in each triangle keeps the triangles from multiplying as slivers.
    std::map<Edge, std::uint32_t> middles;
    for (const Edge& edge : coarse)
        middles.emplace(edge, 0);
    const auto lengthOf = [&](const Edge& edge) {
        return (mesh.vertices[edge.first] - mesh.vertices[edge.second]).length2();
    };
    std::vector<Edge> deferred;
    for (std::uint32_t corner = 0; corner < mesh.corners.size(); ++corner)
    {
        const Edge own = std::minmax(mesh.corners[corner], mesh.corners[nextCorner(corner)]);
        for (const std::uint32_t other : {nextCorner(corner), nextCorner(nextCorner(corner))})
            if (const Edge edge = std::minmax(mesh.corners[other], mesh.corners[nextCorner(other)]);
                lengthOf(edge) > 1.5 * lengthOf(own) && middles.count(edge) != 0)
                deferred.push_back(own);
    }
    for (const Edge& edge : deferred)
        middles.erase(edge);
    for (auto& [edge, middle] : middles)
    {
        middle = static_cast<std::uint32_t>(mesh.vertices.size());
        mesh.vertices.push_back((mesh.vertices[edge.first] + mesh.vertices[edge.second]) / 2);
    }
    splitEdges(mesh, middles);
    return !middles.empty();
}

/** One wedge for each corner. */
std::vector<Wedge> sampleCorners(const Shader& shader, const ContourMesh& mesh)
{
    const MeshingContext& context = shader.context;
    const auto vertex = [&](std::size_t corner, std::size_t turn) {
        return mesh.vertices[mesh.corners[corner / 3 * 3 + (corner + turn) % 3]];
    };
    // A corner is sampled a little inside its triangle, so that it is on that triangle's side of a crease.
    const auto samplePoint = [&](std::size_t i) {
        const osg::Vec3d toCentroid = (vertex(i, 1) + vertex(i, 2) - vertex(i, 0) * 2) / 3;
        return vertex(i, 0) + toCentroid * std::min(1.0, 3.0 * context.tolerance / toCentroid.length());
    };
    std::vector<Wedge> wedges(mesh.corners.size());
    const auto store = [&](std::size_t i, const osg::Vec3f& point, float value, const osg::Vec3f& gradient) {
        const osg::Vec3d flat = safeNormalize((vertex(i, 1) - vertex(i, 0)) ^ (vertex(i, 2) - vertex(i, 0)));
        Wedge& wedge = wedges[i] = shader.wedge(shader.surface(point), point, value, gradient);
        wedge.vertex = mesh.corners[i];
        wedge.normal = osg::Vec3d(wedge.normal) * flat > 0.85 ? wedge.normal : osg::Vec3f(flat);
    };
    context.forEachChunk(wedges.size(), 4096, 1.0, 1.0, [&](std::size_t begin, std::size_t end) {
        context.forEachSample(begin, end, samplePoint, store);
    });
    return wedges;
}

}

ShadedMesh addVertexAttributes(const MeshingContext& context, ContourMesh mesh, const MaterialTable& materials,
                               bool hasDetail)
{
    const Shader shader{context, materials};
    const auto& complexes = shader.tape.complexes;
    hasDetail &= materials.hasPatterns || !materials.textures.empty() ||
                 std::any_of(complexes.begin(), complexes.end(), [](auto& leaf) { return leaf->primitive->hasColors; });
    // Colour is not worth passing the limit for.
    for (int round = 0; hasDetail && round < 30 && mesh.corners.size() < maxTriangles / 4; ++round)
        hasDetail = splitForColors(shader, mesh);

    ShadedMesh result;
    // A linked list of each vertex's wedges.
    std::vector<std::uint32_t> head(mesh.vertices.size(), none);
    std::vector<std::uint32_t> next;
    for (const Wedge& wedge : sampleCorners(shader, mesh))
    {
        const auto canMerge = [&](const Wedge& other) {
            return safeNormalize(other.normal) * osg::Vec3d(wedge.normal) > 0.95 &&
                   colorDifference(other, wedge) < maxColorError && other.opacity == wedge.opacity &&
                   other.material == wedge.material;
        };
        std::uint32_t index = head[wedge.vertex];
        while (index != none && !canMerge(result.wedges[index]))
            index = next[index];
        if (index == none)
        {
            index = static_cast<std::uint32_t>(result.wedges.size());
            next.push_back(std::exchange(head[wedge.vertex], index));
            result.wedges.emplace_back(wedge).normal = {};
        }
        result.wedges[index].normal += wedge.normal;
        result.corners.push_back(index);
        result.hasColors |= wedge.inherited != osg::Vec3f(1, 1, 1);
    }
    result.vertices = std::move(mesh.vertices);
    result.tolerance = context.tolerance;
    return result;
}

}
