// Evaluates 2D statements, and projections.

#include "Files.h"
#include "Glyphs.h"

namespace scad {
namespace {

/** Combines what evaluate(child) gives for each child, as the statement says. Any but a boolean unites them. */
template <class Evaluate>
Region combine(const Statement& statement, Context& context, Evaluate evaluate)
{
    Region result;
    std::size_t filledCount = 0;
    for (const Statement& child : statement.children)
    {
        Region next = evaluate(child);
        context.spend(cornerCountOf(next));
        const bool isCut = statement.kind == Kind::Difference || statement.kind == Kind::Intersection;
        if (!isCut || &child == &statement.children.front())
        {
            filledCount += !next.empty();
            append(result, std::move(next));
            continue;
        }
        context.spend(cornerCountOf(result));
        result = statement.kind == Kind::Difference ? subtract(result, next) : intersect(result, next);
    }
    return filledCount > 1 ? fillNonZero(result) : result;
}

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

/** What the plane z = 0 cuts from a solid under a matrix. A cut passes through booleans, so they need no baking. */
Region cutOf(const Statement& statement, const osg::Matrixd& matrix, Context& context)
{
    return within(statement, [&]() -> Region {
        osg::Matrixd below = matrix;
        switch (statement.kind)
        {
        case Kind::Multmatrix:
        case Kind::Resize:
            if (const std::optional<osg::Matrixd> own = matrixOf(statement, context))
                below.preMult(*own);
            else
                return {};
            [[fallthrough]];
        case Kind::Union:
        case Kind::Color:
        case Kind::Difference:
        case Kind::Intersection:
            return combine(statement, context, [&](const Statement& child) { return cutOf(child, below, context); });
        default:
            Region cuts;
            for (Facets& part : partsOf(statement, context))
                append(cuts, sliceOf(transformed(std::move(part), matrix), 0.0));
            return fillNonZero(cuts);
        }
    });
}

Region projectionOf(const Statement& statement, Context& context)
{
    Region all;
    if (!statement.flag("cut"))
    {
        for (const Facets& part : partsBelow(statement, context))
            append(all, shadowOf(part));
        return fillNonZero(all);
    }
    // A face that lies in the plane counts, whichever side its solid is on.
    for (const double z : {-1e-9, 1e-9})
        for (const Statement& child : statement.children)
            append(all, cutOf(child, osg::Matrixd::translate(0.0, 0.0, z), context));
    return fillNonZero(all);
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
        return projectionOf(statement, context);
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
    return combine(statement, context, [&](const Statement& child) { return regionOf(child, context); });
}

}
