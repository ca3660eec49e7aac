// Evaluates multmatrix() and resize().

#include "Context.h"
#include "Placement.h"

#include <algorithm>

namespace scad {
namespace {

osg::Matrixd givenMatrix(const Statement& statement)
{
    const Value::List& rows = statement.list("m");
    if (rows.size() > 4)
        throw Error("Its matrix has over four rows.");
    osg::Matrixd matrix;
    for (std::size_t row = 0; row < rows.size(); ++row)
    {
        const std::vector<double> numbers = rows[row].numbers(0, 4);
        for (std::size_t column = 0; column < numbers.size(); ++column)
            matrix(static_cast<int>(column), static_cast<int>(row)) = numbers[column];
    }
    const double w = matrix(3, 3);
    if (matrix(0, 3) != 0.0 || matrix(1, 3) != 0.0 || matrix(2, 3) != 0.0 || std::abs(w) < 1.0 / largestNumber)
        throw Error("A perspective matrix is not supported. End it with [0, 0, 0, 1].");
    std::for_each(matrix.ptr(), matrix.ptr() + 16, [w](double& number) { number /= w; });
    return matrix;
}

/** An axis with no new size keeps its own or, if it is automatic, scales as the one whose new size is largest. */
osg::Matrixd resizing(const Statement& statement, Context& context)
{
    osg::BoundingBoxd box;
    if (statement.dimension == 2)
        box = boundsOf(regionBelow(statement, context));
    else
        for (const osg::Vec3d& corner : cornersOf(treeBelow(statement, context), context.meter()))
            box.expandBy(corner);
    const osg::Vec3d size = box._max - box._min, wanted = statement.vector("newsize", 3, 0.0);
    osg::Vec3d scale(1.0, 1.0, 1.0);
    int largest = 0;
    for (int axis = 0; axis < statement.dimension; ++axis)
    {
        scale[axis] = wanted[axis] > 0.0 && size[axis] > 0.0 ? wanted[axis] / size[axis] : 1.0;
        largest = wanted[axis] > wanted[largest] ? axis : largest;
    }
    const Value::List& automatic = statement.list("auto");
    for (int axis = 0; axis < std::min(statement.dimension, static_cast<int>(automatic.size())); ++axis)
    {
        const bool* flag = std::get_if<bool>(&automatic[axis].content);
        if (wanted[axis] <= 0.0 && (flag ? *flag : automatic[axis].number() != 0.0))
            scale[axis] = scale[largest];
    }
    return osg::Matrixd::scale(scale);
}

}

std::optional<osg::Matrixd> matrixOf(const Statement& statement, Context& context)
{
    if (statement.kind == Kind::Resize)
    {
        if (context.resizings.count(&statement) == 0)
            context.resizings[&statement] = resizing(statement, context);
        return context.resizings[&statement];
    }
    osg::Matrixd matrix = givenMatrix(statement);
    if (statement.dimension == 2)
        for (int i = 0; i < 4; ++i)
            matrix(i, 2) = matrix(2, i) = i == 2 ? 1.0 : 0.0;
    if (determinantOf(matrix) != 0.0)
        return matrix;
    if (statement.dimension != 0)
        context.warn(statement, "It flattens its children, so they are left out, as in OpenSCAD.");
    return std::nullopt;
}

}
