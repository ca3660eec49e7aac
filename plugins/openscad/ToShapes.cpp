// Evaluates statements as shapes. Matrices are carried down to the primitives.

#include "Files.h"
#include "Placement.h"
#include "Solids.h"

#include <osgSDF/Hull>
#include <osgSDF/Intersect>
#include <osgSDF/Offset>
#include <osgSDF/Subtract>
#include <osgSDF/Union>

#include <algorithm>

namespace scad {
namespace {

/** What a statement has from those around it. */
struct Scope
{
    Context& context;
    osg::Matrixd matrix = {};
    /** In OpenSCAD the outermost colour wins. */
    bool isColored = false;
};

ShapePointer build(const Statement& statement, const Scope& scope);

std::vector<ShapePointer> buildChildren(const Statement& statement, const Scope& scope)
{
    std::vector<ShapePointer> shapes;
    shapes.reserve(statement.children.size());
    for (const Statement& child : statement.children)
        shapes.push_back(build(child, scope));
    return shapes;
}

template <class Operator>
osg::ref_ptr<Operator> holding(const std::vector<ShapePointer>& shapes)
{
    osg::ref_ptr<Operator> holder = new Operator;
    for (const ShapePointer& shape : shapes)
        if (shape)
            holder->addChild(shape);
    return holder;
}

ShapePointer buildBoolean(const Statement& statement, const Scope& scope)
{
    const std::vector<ShapePointer> shapes = buildChildren(statement, scope);
    const auto emptyCount = static_cast<std::size_t>(std::count(shapes.begin(), shapes.end(), ShapePointer()));
    if (shapes.empty() || !shapes[0] || (statement.kind == Kind::Intersection && emptyCount > 0))
        return nullptr;
    if (shapes.size() == emptyCount + 1)
        return shapes[0];
    if (statement.kind == Kind::Intersection)
        return holding<osgSDF::Intersect>(shapes);
    return holding<osgSDF::Subtract>(shapes);
}

ShapePointer buildColor(const Statement& statement, const Scope& scope)
{
    const Value* given = statement.find("c");
    std::vector<double> numbers = given ? given->numbers(3, 4) : std::vector{-1.0, -1.0, -1.0};
    numbers.resize(4, 1.0);
    osg::Vec4 color;
    for (int i = 0; i < 4; ++i) // What is not set is -1.
        color[i] = numbers[i] < 0.0 ? 1.0f : static_cast<float>(std::min(numbers[i], 1.0));
    const bool applies = !scope.isColored && (numbers[0] >= 0.0 || color.a() < 1.0f);
    ShapePointer shape = unionOf(buildChildren(statement, {scope.context, scope.matrix, scope.isColored || applies}));
    if (shape && applies)
        shape->setColor(color);
    return shape;
}

ShapePointer buildHull(const Statement& statement, const Scope& scope)
{
    const std::vector<Facets> parts = partsOf(statement, scope.context);
    if (parts.empty())
        return nullptr;
    if (parts[0].vertices.size() > mostHullPoints)
        return holding<osgSDF::Hull>(buildChildren(statement, {scope.context, scope.matrix, true}));
    return hullOf(transformed(parts[0], scope.matrix).vertices);
}

/** A child of a minkowski() that is one sphere. */
struct Ball
{
    const Statement* child;
    osg::Vec3d center;
    /** How far it reaches along the axes. */
    double radius;
    unsigned sides;
};

std::optional<Ball> ballIn(const Statement& child, Context& context)
{
    osg::Matrixd matrix;
    const Statement* inner = &child;
    for (; inner->children.size() == 1; inner = inner->children.data())
        if (inner->kind == Kind::Multmatrix)
            matrix.preMult(
                within(*inner, [&] { return matrixOf(*inner, context); }).value_or(osg::Matrixd::scale(0, 0, 0)));
        else if (inner->kind != Kind::Union && inner->kind != Kind::Color)
            return std::nullopt;
    const std::optional<double> scale = evenScaleOf(matrix);
    if (inner->kind != Kind::Sphere || !scale)
        return std::nullopt;
    const Revolved sphere = within(*inner, [&] { return sphereOf(*inner); });
    if (sphere.region.empty())
        return std::nullopt;
    const double radius = sphere.isSmooth() ? sphere.region[0][0].length() : boundsOf(sphere.region).yMax();
    return Ball{&child, matrix.getTrans(), radius * *scale, sphere.sides};
}

bool isUnionOfConvex(const Statement& statement)
{
    const Kind kind = statement.kind;
    if (kind == Kind::Cube || kind == Kind::Sphere || kind == Kind::Cylinder || kind == Kind::Hull)
        return true;
    return (kind == Kind::Union || kind == Kind::Color || kind == Kind::Multmatrix || kind == Kind::Minkowski) &&
           std::all_of(statement.children.begin(), statement.children.end(), isUnionOfConvex);
}

ShapePointer buildParts(const std::vector<Facets>& parts, const osg::Matrixd& matrix)
{
    std::vector<ShapePointer> shapes;
    shapes.reserve(parts.size());
    for (const Facets& part : parts)
        shapes.push_back(solidOf(part, matrix));
    return unionOf(shapes);
}

/** A sum with a sphere is an Offset. That serves for a faceted one too, where its facets would take a hull each. */
ShapePointer buildMinkowski(const Statement& statement, const Scope& scope)
{
    const unsigned leastSides = isUnionOfConvex(statement) ? smoothSides : 16;
    std::optional<Ball> ball;
    std::vector<const Statement*> others;
    for (const Statement& child : statement.children)
        if (const auto found = ball ? std::nullopt : ballIn(child, scope.context); found && found->sides >= leastSides)
            ball = found;
        else if (child.dimension != 0)
            others.push_back(&child);
    if (!ball)
        return others.size() == 1 ? build(*others[0], scope)
                                  : buildParts(sumBelow(statement, scope.context), scope.matrix);

    const ShapePointer rest = others.size() == 1 ? build(*others[0], {scope.context, {}, true})
                                                 : buildParts(sumBelow(statement, scope.context, ball->child), {});
    if (!rest)
        return build(*ball->child, scope);
    const auto offset = holding<osgSDF::Offset>({rest});
    offset->setDistance(ball->radius);
    return placed(offset, osg::Matrixd::translate(ball->center) * scope.matrix);
}

ShapePointer buildSurface(const Statement& statement, const Scope& scope)
{
    const Heights& heights = heightsOf(statement, scope.context);
    ShapePointer& shared = scope.context.heightFields[&heights];
    if (!shared)
        shared = heightFieldOf(heights);
    return placed(holding<osgSDF::Union>({shared}), placementOf(heights, statement) * scope.matrix);
}

ShapePointer evaluate(const Statement& statement, const Scope& scope)
{
    Context& context = scope.context;
    if (statement.kind == Kind::Union)
        return unionOf(buildChildren(statement, scope));
    if (statement.kind == Kind::Color)
        return buildColor(statement, scope);
    if (statement.kind == Kind::Multmatrix || statement.kind == Kind::Resize)
    {
        const std::optional<osg::Matrixd> own = matrixOf(statement, context);
        return own ? unionOf(buildChildren(statement, {context, *own * scope.matrix, scope.isColored})) : nullptr;
    }
    if (statement.dimension == 2)
        return solidOf(Extruded{regionOf(statement, context), 0.0, 1.0}, scope.matrix);
    switch (statement.kind)
    {
    case Kind::Cube:
        return solidOf(cubeOf(statement), scope.matrix);
    case Kind::Sphere:
        return ballOf(sphereOf(statement), scope.matrix);
    case Kind::Cylinder:
        return frustumOf(cylinderOf(statement), scope.matrix);
    case Kind::LinearExtrude:
    {
        const Extruded solid = linearExtrusionOf(statement, regionBelow(statement, context));
        context.spend(solid.hasFlatSides() ? 0 : 10 * std::min<std::size_t>(solid.triangleCount(), 20000));
        return solidOf(solid, scope.matrix);
    }
    case Kind::RotateExtrude:
        return solidOf(rotateExtrusionOf(statement, regionBelow(statement, context)), scope.matrix);
    case Kind::Surface:
        return buildSurface(statement, scope);
    case Kind::Hull:
        return buildHull(statement, scope);
    case Kind::Minkowski:
        return buildMinkowski(statement, scope);
    case Kind::Difference:
    case Kind::Intersection:
        return buildBoolean(statement, scope);
    default:
        return buildParts(partsOf(statement, context), scope.matrix);
    }
}

ShapePointer build(const Statement& statement, const Scope& scope)
{
    return within(statement, [&] {
        scope.context.spend(10);
        return evaluate(statement, scope);
    });
}

}

osg::ref_ptr<osgSDF::Shape> shapeOf(const Statement& statement, Context& context)
{
    return build(statement, {context});
}

}
