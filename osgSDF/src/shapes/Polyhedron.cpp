#include <osgSDF/Polyhedron>

#include <osgSDF/src/model/TableFormula.h>
#include <osgSDF/src/shapes/BoxTree.h>
#include <osgSDF/src/shapes/Polyhedra.h>

namespace osgSDF {

struct PolyhedronFormulas : TableFormulas
{
    // BEGIN GLSL
    // A compiler can vectorise this, but not a choice between whole vectors.
    vec3 osgSDF_choose(bool isFirst, vec3 first, vec3 second)
    {
        return vec3(isFirst ? first.x : second.x, isFirst ? first.y : second.y, isFirst ? first.z : second.z);
    }

    vec3 osgSDF_nearerEdge(vec3 offset, vec3 from, vec3 run)
    {
        vec3 own = from - run * clamp(dot(from, run) / (dot(run, run) + OSGSDF_TINY), 0.0f, 1.0f);
        return osgSDF_choose(dot(own, own) < dot(offset, offset), own, offset);
    }

    // From the nearest point of a triangle.
    vec3 osgSDF_pastTriangle(vec3 p, vec3 a, vec3 b, vec3 c, vec3 normal)
    {
        vec3 sides = vec3(dot(osgSDF_cross3(b - a, p - a), normal), dot(osgSDF_cross3(c - b, p - b), normal),
                          dot(osgSDF_cross3(a - c, p - c), normal));
        vec3 offset =
            osgSDF_nearerEdge(osgSDF_nearerEdge(osgSDF_nearerEdge(p - a, p - a, b - a), p - b, c - b), p - a, c - a);
        float least = min(sides.x, min(sides.y, sides.z));
        float most = max(sides.x, max(sides.y, sides.z));
        return osgSDF_choose(max(least, -most) > 0.0f, normal * dot(p - a, normal), offset);
    }

    // Whether a ray along +X crosses it. The corners rise in y, so two triangles make the same of an edge they share.
    bool osgSDF_crossesTriangle(vec3 p, vec3 a, vec3 b, vec3 c, vec3 normal)
    {
        bool isWithin = false;
        for (int i = 0; i < 2 && p.y >= a.y && p.y < c.y; ++i)
        {
            vec3 low = i == 1 && p.y >= b.y ? b : a;
            vec3 high = i == 1 && p.y < b.y ? b : c;
            isWithin = isWithin != ((p.z - low.z) * (high.y - low.y) < (high.z - low.z) * (p.y - low.y));
        }
        return isWithin && p.x < max(a.x, max(b.x, c.x)) &&
               (p.x < min(a.x, min(b.x, c.x)) || dot(p - a, normal) * normal.x < 0.0f);
    }

    // `nearest` is from the nearest triangle, and `outwards` that one's normal. `head` is the table's.
    vec4 osgSDF_polyhedronField(vec3 p, vec3 nearest, vec3 outwards, bool isInside, vec4 head)
    {
        vec4 away = osgSDF_sphere(nearest, 0.0f);
        float side = isInside || (away.w <= head.z && dot(nearest, p - nearest) < 0.0f) ? -1.0f : 1.0f;
        return vec4(away.w < 1e-5f * head.y ? outwards : osgSDF_xyz(away) * side, side * away.w - head.x);
    }

    // Exact. Table: the rounding, the size, and for a convex one half its least width, or else -1; then a tree of
    // triangles, with each one's normal in w. The origin is inside a convex one. Otherwise a ray's parity is the sign.
    vec4 osgSDF_polyhedron(vec3 p, osgSDF_Table table)
    {
        vec4 head = osgSDF_number(table.at);
        int root = table.at + 1;
        int end = osgSDF_nextNode(root, false);
        vec3 nearest = vec3(1e18f);
        vec3 outwards = vec3(0.0f, 0.0f, 1.0f);
        bool isInside = false;
        int node = osgSDF_nearLeaf(p, root);
        for (bool isPrimed = node == root; node < end;)
        {
            vec3 past = osgSDF_pastNode(p, node);
            bool isNear = dot(past, past) <= dot(nearest, nearest);
            bool isOnRay = head.z < 0.0f && isPrimed && past.x <= 0.0f && past.y == 0.0f && past.z == 0.0f;
            for (int i = 0; i < (isNear || isOnRay ? int(osgSDF_number(node + 1).w) : 0); ++i)
            {
                vec4 a = osgSDF_number(node + 2 + 3 * i);
                vec4 b = osgSDF_number(node + 3 + 3 * i);
                vec4 c = osgSDF_number(node + 4 + 3 * i);
                vec3 normal = vec3(a.w, b.w, c.w);
                // No point of a triangle is nearer than its plane.
                float height = dot(p - osgSDF_xyz(a), normal);
                vec3 offset = isNear && height * height < dot(nearest, nearest)
                                  ? osgSDF_pastTriangle(p, osgSDF_xyz(a), osgSDF_xyz(b), osgSDF_xyz(c), normal)
                                  : nearest;
                if (dot(offset, offset) < dot(nearest, nearest))
                {
                    nearest = offset;
                    outwards = normal;
                }
                isInside = isInside !=
                           (isOnRay && osgSDF_crossesTriangle(p, osgSDF_xyz(a), osgSDF_xyz(b), osgSDF_xyz(c), normal));
            }
            node = isPrimed ? osgSDF_nextNode(node, isNear || isOnRay) : root;
            isPrimed = true;
        }
        return osgSDF_polyhedronField(p, nearest, outwards, isInside, head);
    }

    // A convex field lies above its tangents. Very near an edge, the gradient may be that of either facet.
    vec2 osgSDF_convexLine(vec3 p, vec3 travel, float sense, osgSDF_Table table)
    {
        // Each facet's plane is a bound. Away from the surface, one of a near leaf saves the search for the nearest.
        int leaf = osgSDF_nearLeaf(p, table.at + 1);
        vec4 here = vec4(0.0f, 0.0f, 0.0f, -1e18f);
        for (int at = leaf + 2; at < osgSDF_nextNode(leaf, false); at += 3)
        {
            vec3 normal = vec3(osgSDF_number(at).w, osgSDF_number(at + 1).w, osgSDF_number(at + 2).w);
            float height = dot(p - osgSDF_xyz(osgSDF_number(at)), normal) - osgSDF_number(table.at).x;
            here = height > here.w ? vec4(normal, height) : here;
        }
        if (sense < 0.0f || here.w <= table.bandWidth + 2.0f * table.pixel + 1e-4f * osgSDF_number(table.at).y)
            here = osgSDF_polyhedron(p, table);
        return vec2(sense * here.w, sense > 0.0f ? here.w + dot(osgSDF_xyz(here), travel) : -here.w - length(travel));
    }
    // END GLSL

    /** Walks the tree once for eight points, which mostly lie close together. */
    class Packets : public TablePrimitive
    {
    public:
        using TablePrimitive::TablePrimitive;
        LaneSamples sample(const LanePoints& points) const override { return search(points); }

    private:
        struct Nearest
        {
            LanePoints offset = allLanes(osg::Vec3f(1e18f, 0, 0));
            Lanes squared = allLanes(1e36f);
            std::array<int, laneCount> triangle{};
        };

        OSGSDF_VECTORISED LaneSamples search(const LanePoints& points) const
        {
            PolyhedronFormulas formulas{TableFormulas(numbers)};
            const vec4 head = formulas.osgSDF_number(0);
            Nearest nearest;
            std::array<bool, laneCount> isInside{};
            approach(nearest, points, formulas.osgSDF_nearLeaf(pointIn(points, 0), 1));
            for (int node = 1, end = formulas.osgSDF_nextNode(1, false); node < end;)
            {
                int nearLanes = 0, lanesOnRay = 0;
                OSGSDF_KEEP_LOOP
                for (int i = 0; i < laneCount; ++i)
                {
                    const vec3 past = formulas.osgSDF_pastNode(pointIn(points, i), node);
                    nearLanes += dot(past, past) <= nearest.squared[i] ? 1 : 0;
                    lanesOnRay += max(past.x, abs(past.y) + abs(past.z)) <= 0.0f ? 1 : 0;
                }
                const bool isOnRay = head.z < 0.0f && lanesOnRay > 0;
                if (nearLanes > 0)
                    approach(nearest, points, node);
                for (int at = node + 2; isOnRay && at < endOfLeaf(node); at += 3)
                    for (int i = 0; i < laneCount; ++i)
                        isInside[i] ^= formulas.osgSDF_crossesTriangle(
                            pointIn(points, i), cornerAt(at), cornerAt(at + 1), cornerAt(at + 2), normalAt(at));
                node = formulas.osgSDF_nextNode(node, nearLanes > 0 || isOnRay);
            }
            LaneSamples samples;
            for (int i = 0; i < laneCount; ++i)
                setLane(samples, i,
                        formulas.osgSDF_polyhedronField(pointIn(points, i), pointIn(nearest.offset, i),
                                                        normalAt(nearest.triangle[i]), isInside[i], head));
            return samples;
        }

        void approach(Nearest& nearest, const LanePoints& points, int node) const
        {
            PolyhedronFormulas formulas{TableFormulas(numbers)};
            for (int at = node + 2; at < endOfLeaf(node); at += 3)
            {
                const vec3 a = cornerAt(at), b = cornerAt(at + 1), c = cornerAt(at + 2), normal = normalAt(at);
                LanePoints offsets;
                OSGSDF_KEEP_LOOP
                for (int i = 0; i < laneCount; ++i)
                {
                    const vec3 offset = formulas.osgSDF_pastTriangle(pointIn(points, i), a, b, c, normal);
                    offsets.x[i] = offset.x, offsets.y[i] = offset.y, offsets.z[i] = offset.z;
                }
                OSGSDF_KEEP_LOOP
                for (int i = 0; i < laneCount; ++i)
                {
                    const vec3 offset = pointIn(offsets, i);
                    const bool isNearer = dot(offset, offset) < nearest.squared[i];
                    const vec3 kept = formulas.osgSDF_choose(isNearer, offset, pointIn(nearest.offset, i));
                    nearest.offset.x[i] = kept.x, nearest.offset.y[i] = kept.y, nearest.offset.z[i] = kept.z;
                    nearest.squared[i] = min(nearest.squared[i], dot(offset, offset));
                    nearest.triangle[i] = isNearer ? at : nearest.triangle[i];
                }
            }
        }

        int endOfLeaf(int node) const { return node + 2 + 3 * static_cast<int>(numbers[node + 1][3]); }
        vec3 cornerAt(int at) const { return {numbers[at][0], numbers[at][1], numbers[at][2]}; }
        vec3 normalAt(int at) const { return {numbers[at][3], numbers[at + 1][3], numbers[at + 2][3]}; }
    };

    static constexpr std::size_t maxTriangles = 20000;

    static std::shared_ptr<TablePrimitive> primitiveOf(const TablePrimitive::Functions& functions,
                                                       const std::vector<ConvexFacet>& facets, double rounding,
                                                       double depth)
    {
        const auto complex = std::make_shared<Packets>(functions);
        for (const ConvexFacet& facet : facets)
            for (const osg::Vec3d& corner : facet.corners)
                complex->center += corner / (3.0 * static_cast<double>(facets.size()));
        std::vector<BoxedItem> items;
        for (const ConvexFacet& facet : facets)
        {
            BoxedItem& item = items.emplace_back();
            for (const osg::Vec3d& corner : facet.corners)
            {
                item.box.expandBy(corner - complex->center);
                item.texels.push_back(texelOf(corner - complex->center));
            }
            std::sort(item.texels.begin(), item.texels.end(),
                      [](const Texel& a, const Texel& b) { return a[1] < b[1]; });
            for (int i = 0; i < 3; ++i)
                item.texels[i][3] = toGpu(facet.normal[i]);
            complex->box.expandBy(grown(item.box, rounding));
        }
        complex->numbers = {texelOf(rounding, complex->box.radius(), depth)};
        appendBoxTree(complex->numbers, std::move(items), 4);
        const auto count = static_cast<float>(facets.size());
        complex->work = 3.0f * std::min(count, 8.0f * std::log2(count + 1.0f) + 2.0f * std::sqrt(count));
        complex->isExact = true;
        return complex;
    }

    /** Throws Error unless each edge is run along as often one way as the other. */
    static std::vector<ConvexFacet> facetsOf(const Polyhedron& shape)
    {
        const std::vector<osg::Vec3d> vertices = shape.getVertices();
        const std::vector<unsigned> indices = shape.getTriangles();
        std::vector<ConvexFacet> facets(indices.size() / 3);
        for (std::size_t i = 0; i < indices.size(); ++i)
        {
            if (indices[i] >= vertices.size())
                throw Error("Triangles names vertex " + std::to_string(indices[i]) + ", but there are " +
                                std::to_string(vertices.size()) + ", counting from 0.",
                            "Triangles");
            facets[i / 3].corners[i % 3] = vertices[indices[i]];
        }
        std::map<std::pair<osg::Vec3d, osg::Vec3d>, int> balance;
        for (ConvexFacet& facet : facets)
        {
            const auto& [a, b, c] = facet.corners;
            facet.normal = (b - a) ^ (c - a);
            for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)})
                balance[std::minmax(from, to)] += from < to ? 1 : to < from ? -1 : 0;
        }
        for (const auto& [edge, excess] : balance)
            if (excess != 0)
                throw Error("The Triangles are open, or wind both ways, at the vertex " + numberText(edge.first.x()) +
                                " " + numberText(edge.first.y()) + " " + numberText(edge.first.z()) + ".",
                            "Triangles");
        return facets;
    }

    static std::shared_ptr<const ComplexPrimitive> make(const ComplexRequest& request)
    {
        std::vector<ConvexFacet> facets = facetsOf(static_cast<const Polyhedron&>(request.shape));
        double volume = 0.0, area = 0.0;
        for (ConvexFacet& facet : facets)
        {
            volume += (facet.corners[0] - facets[0].corners[0]) * facet.normal / 6;
            area += facet.normal.normalize() / 2;
        }
        if (volume == 0.0)
            return emptyComplex();
        for (ConvexFacet& facet : facets)
            facet.normal *= volume < 0.0 ? -1.0 : 1.0;
        const auto complex = primitiveOf({OSGSDF_FUNCTION(PolyhedronFormulas, osgSDF_polyhedron)}, facets, 0.0, -1.0);
        complex->thickness = static_cast<float>(2 * std::abs(volume) / area);
        return complex;
    }
};

std::shared_ptr<const ComplexPrimitive> convexPolyhedron(const std::vector<ConvexFacet>& facets, double rounding)
{
    // The least width is at most that across the largest facet, which is near enough.
    const auto areaOf = [](const ConvexFacet& f) {
        return ((f.corners[1] - f.corners[0]) ^ (f.corners[2] - f.corners[0])).length();
    };
    const ConvexFacet& largest =
        *std::max_element(facets.begin(), facets.end(),
                          [&](const ConvexFacet& a, const ConvexFacet& b) { return areaOf(a) < areaOf(b); });
    double width = 0.0, area = 0.0, volume = 0.0;
    for (const ConvexFacet& facet : facets)
    {
        for (const osg::Vec3d& corner : facet.corners)
            width = std::max(width, std::abs((corner - largest.corners[0]) * largest.normal));
        area += areaOf(facet) / 2;
        volume += std::abs((facet.corners[0] - largest.corners[0]) * facet.normal) * areaOf(facet) / 6;
    }
    const double thickness = 2 * rounding + (area > 0.0 ? 2 * volume / area : 0.0);
    if (thickness == 0.0)
        return emptyComplex();
    const auto complex = PolyhedronFormulas::primitiveOf({OSGSDF_FUNCTION(PolyhedronFormulas, osgSDF_polyhedron),
                                                          OSGSDF_FUNCTION(PolyhedronFormulas, osgSDF_convexLine)},
                                                         facets, rounding, area > 0.0 ? 0.501 * width : 0.0);
    complex->thickness = static_cast<float>(thickness);
    return complex;
}

void Polyhedron::describe(ShapeType& type) const
{
    constexpr std::size_t most = PolyhedronFormulas::maxTriangles;
    type.version = 2;
    type.addLength("Vertices", _vertices, Property::Range::Any).items = {"x y z", 0, 3 * most};
    type.add("Triangles", _triangles, Property::Range::Whole).between(0, 3 * most).items = {"a b c", 0, most};
    type.modules = {"shared/box_tree.glsl"};
    type.makeComplex = PolyhedronFormulas::make;
}

}
