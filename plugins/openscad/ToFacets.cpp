// Evaluates 3D statements as meshes, for those that need their children's corners.

#include "Convex.h"
#include "Files.h"

#include <osgSDF/SDFNode>

namespace scad {
namespace {

Facets polyhedronOf(const Statement& polyhedron)
{
    Facets facets;
    for (const Value& point : polyhedron.list("points"))
    {
        std::vector<double> numbers = point.numbers(2, 3);
        numbers.resize(3);
        facets.vertices.emplace_back(numbers[0], numbers[1], numbers[2]);
    }
    for (const Value& indices : polyhedron.list("faces"))
    {
        Face face;
        for (const Value& index : indices.list())
            face.push_back(index.index(facets.vertices.size()));
        addFace(facets, {face});
    }
    return welded(facets);
}

const Facets& bakedOf(const Statement& statement, Context& context)
{
    if (context.baked.count(&statement) == 0)
    {
        const osg::ref_ptr<osgSDF::Shape> shape = shapeOf(statement, context);
        context.baked[&statement] = shape ? bake(*shape, context) : Facets();
    }
    return context.baked[&statement];
}

Facets singlePartOf(const Statement& statement, Context& context)
{
    switch (statement.kind)
    {
    case Kind::Cube:
        return facetsOf(cubeOf(statement));
    case Kind::Sphere:
        return facetsOf(sphereOf(statement));
    case Kind::Cylinder:
        return facetsOf(cylinderOf(statement));
    case Kind::Polyhedron:
        return polyhedronOf(statement);
    case Kind::Surface:
    {
        const Heights& heights = heightsOf(statement, context);
        return transformed(facetsOf(heights), placementOf(heights, statement));
    }
    case Kind::ImportedSolid:
        return importedSolid(statement, context);
    case Kind::LinearExtrude:
        return facetsOf(linearExtrusionOf(statement, regionBelow(statement, context)));
    case Kind::RotateExtrude:
        return facetsOf(rotateExtrusionOf(statement, regionBelow(statement, context)));
    case Kind::Hull:
        return convexHull(cornersOf(treeBelow(statement, context), context.meter()));
    default:
        return bakedOf(statement, context);
    }
}

std::vector<Facets> partsBelow(const Statement& statement, Context& context)
{
    std::vector<Facets> parts;
    for (const Statement& child : statement.children)
        append(parts, partsOf(child, context));
    return parts;
}

std::vector<Facets> evaluate(const Statement& statement, Context& context)
{
    const Kind kind = statement.kind;
    const bool isBoolean = kind == Kind::Difference || kind == Kind::Intersection;
    if (kind == Kind::Union || kind == Kind::Color || (isBoolean && statement.children.size() <= 1))
        return partsBelow(statement, context);
    if (kind == Kind::Minkowski)
        return sumBelow(statement, context);
    std::vector<Facets> parts;
    if (kind == Kind::Multmatrix || kind == Kind::Resize)
    {
        if (const std::optional<osg::Matrixd> matrix = matrixOf(statement, context))
            for (Facets& part : partsBelow(statement, context))
            {
                context.spend(part.triangles.size() / 8);
                parts.push_back(transformed(std::move(part), *matrix));
            }
    }
    else if (Facets part = singlePartOf(statement, context); !part.triangles.empty())
    {
        context.spend(2 * part.triangles.size());
        if ((kind == Kind::Polyhedron || kind == Kind::ImportedSolid) && !isClosed(part))
            context.warn(statement, "Its faces leave gaps, or do not all wind one way, so its inside is a guess.");
        parts.push_back(std::move(part));
    }
    return parts;
}

std::vector<MeshTree> treesBelow(const Statement& statement, const osg::Matrixd& matrix, Context& context);

MeshTree treeOf(const Statement& statement, const osg::Matrixd& matrix, Context& context)
{
    const Kind kind = statement.kind;
    std::vector<MeshTree> children;
    if (kind == Kind::Union || kind == Kind::Color)
        return {Kind::Union, treesBelow(statement, matrix, context)};
    if (kind == Kind::Multmatrix || kind == Kind::Resize)
    {
        const std::optional<osg::Matrixd> own = matrixOf(statement, context);
        return {Kind::Union, own ? treesBelow(statement, *own * matrix, context) : children};
    }
    if (kind == Kind::Difference || kind == Kind::Intersection)
        return {kind, treesBelow(statement, matrix, context)};
    for (Facets& part : partsOf(statement, context))
        children.emplace_back(transformed(std::move(part), matrix));
    return {Kind::Union, std::move(children)};
}

std::vector<MeshTree> treesBelow(const Statement& statement, const osg::Matrixd& matrix, Context& context)
{
    std::vector<MeshTree> trees;
    trees.reserve(statement.children.size());
    for (const Statement& child : statement.children)
        trees.push_back(within(child, [&] { return treeOf(child, matrix, context); }));
    return trees;
}

}

std::vector<Facets> partsOf(const Statement& statement, Context& context)
{
    context.spend(1);
    return within(statement, [&] { return evaluate(statement, context); });
}

MeshTree treeBelow(const Statement& statement, Context& context)
{
    return {Kind::Union, treesBelow(statement, {}, context)};
}

std::vector<Facets> sumBelow(const Statement& statement, Context& context, const Statement* except)
{
    std::vector<Facets> sum;
    for (const Statement& child : statement.children)
    {
        std::vector<Facets> next = &child == except ? std::vector<Facets>() : partsOf(child, context);
        if (next.empty())
            continue;
        sum = sum.empty() ? std::move(next) : minkowskiSum(sum, next);
        for (const Facets& part : sum)
            context.spend(10 * part.triangles.size());
    }
    return sum;
}

Facets bake(osgSDF::Shape& shape, Context& context)
{
    context.spend(200000);
    const osg::ref_ptr<osgSDF::SDFNode> node = new osgSDF::SDFNode(&shape);
    const osg::BoundingBoxd box = shape.getBoundingBox();
    const osgSDF::Query query(*node);
    osgSDF::TessellationSettings settings;
    const osg::Vec3d size = box._max - box._min;
    settings.tolerance = box.valid() ? std::max({size.x(), size.y(), size.z()}) / 2000.0 : 0.0;
    settings.hasColorDetail = false;
    osgSDF::Tessellation mesh = query.tessellate(settings);
    if (!mesh.error.empty() && query.getVolume(0.01) > 0.0)
        throw Error("Its facets are needed, and it cannot be meshed. " + mesh.error);
    Facets facets{std::move(mesh.vertices), {}};
    for (const osg::Vec3ui& triangle : mesh.triangles)
        facets.triangles.push_back({triangle[0], triangle[1], triangle[2]});
    return facets;
}

}
