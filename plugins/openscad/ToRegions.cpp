// Evaluates 2D statements, and projections.

#include "Files.h"
#include "Glyphs.h"

namespace scad {
namespace {

Region polygonOf(const Statement& polygon)
{
    Ring points;
    for (const Value& point : polygon.list("points"))
    {
        const std::vector<double> numbers = point.numbers(2, 2);
        points.emplace_back(numbers[0], numbers[1]);
    }
    std::vector<Ring> rings;
    for (const Value& path : polygon.list("paths"))
    {
        Ring& ring = rings.emplace_back();
        for (const Value& index : path.list())
            ring.push_back(points[index.index(points.size())]);
    }
    return fillEvenOdd(rings.empty() ? std::vector<Ring>{points} : rings);
}

Region offsetOf(const Statement& statement, Context& context)
{
    const bool isRound = statement.find("r") || !statement.find("delta");
    const double distance = statement.number(isRound ? "r" : "delta", 1.0);
    const Join join = isRound ? Join::Round : statement.flag("chamfer") ? Join::Chamfer : Join::Miter;
    return offset(regionBelow(statement, context), distance, join, Fineness(statement).sides(std::abs(distance)));
}

Region evaluate(const Statement& statement, Context& context)
{
    switch (statement.kind)
    {
    case Kind::Square:
        return cubeOf(statement).region;
    case Kind::Circle:
    {
        const double radius = statement.number("r", 1.0);
        return radius > 0.0 ? Region{circle(radius, Fineness(statement).sides(radius))} : Region();
    }
    case Kind::Polygon:
        return polygonOf(statement);
    case Kind::Text:
        return glyphsOf(statement, context);
    case Kind::ImportedDrawing:
        return importedDrawing(statement, context);
    case Kind::Offset:
        return offsetOf(statement, context);
    case Kind::Projection:
    {
        const MeshTree tree = treeBelow(statement, context);
        return statement.flag("cut") ? cutOf(tree, context.meter()) : shadowOf(tree, context.meter());
    }
    case Kind::Hull:
        return convexHull(regionBelow(statement, context));
    case Kind::Minkowski:
    {
        Region sum;
        for (const Statement& child : statement.children)
            if (const Region next = regionOf(child, context); !next.empty())
            {
                context.spend(cornerCountOf(sum) * cornerCountOf(next));
                sum = sum.empty() ? next : minkowskiSum(sum, next);
            }
        return sum;
    }
    case Kind::Multmatrix:
    case Kind::Resize:
    {
        const std::optional<osg::Matrixd> matrix = matrixOf(statement, context);
        return matrix ? transformed(regionBelow(statement, context), *matrix) : Region();
    }
    default:
        return regionBelow(statement, context);
    }
}

}

Region regionOf(const Statement& statement, Context& context)
{
    context.spend(1);
    return within(statement, [&] { return evaluate(statement, context); });
}

Region regionBelow(const Statement& statement, Context& context)
{
    if (statement.find("file"))
        return importedDrawing(statement, context);
    std::vector<Region> regions;
    for (const Statement& child : statement.children)
        context.spend(cornerCountOf(regions.emplace_back(regionOf(child, context))));
    if (regions.empty() || (statement.kind != Kind::Difference && statement.kind != Kind::Intersection))
        return unite(regions);
    Region result = std::move(regions[0]);
    regions.erase(regions.begin());
    if (statement.kind == Kind::Difference)
        return subtract(result, unite(regions));
    for (const Region& region : regions)
        result = intersect(result, region);
    return result;
}

}
