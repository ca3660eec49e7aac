#include "Placement.h"

#include "Statement.h"

#include <osgSDF/Union>

#include <array>
#include <cmath>

namespace scad {
namespace {

/** OpenSCAD prints six digits, so its rotations are a little askew. */
constexpr double printingError = 2e-5;

using Axes = std::array<osg::Vec3d, 3>;

Axes rowsOf(const osg::Matrixd& m)
{
    return {{{m(0, 0), m(0, 1), m(0, 2)}, {m(1, 0), m(1, 1), m(1, 2)}, {m(2, 0), m(2, 1), m(2, 2)}}};
}

osg::Matrixd matrixOf(const Axes& rows, const osg::Vec3d& position)
{
    osg::Matrixd matrix = osg::Matrixd::translate(position);
    for (int row = 0; row < 3; ++row)
        for (int column = 0; column < 3; ++column)
            matrix(row, column) = rows[row][column];
    return matrix;
}

bool areOrthogonal(const Axes& rows, double tolerance)
{
    for (int i = 0; i < 3; ++i)
        if (const osg::Vec3d& a = rows[i], &b = rows[(i + 1) % 3];
            std::abs(a * b) > tolerance * a.length() * b.length())
            return false;
    return true;
}

/** Makes the rows orthogonal by Hestenes's one-sided Jacobi method, and returns the rotation that goes before them. */
Axes removeShear(Axes& rows)
{
    Axes columns = rowsOf({});
    for (int step = 0; step < 60 && !areOrthogonal(rows, 1e-14); ++step)
    {
        const int i = step % 3, j = (step + 1) % 3;
        const double angle = std::atan2(2.0 * (rows[i] * rows[j]), rows[i].length2() - rows[j].length2()) / 2.0;
        const double least = angle - std::round(angle / osg::PI_2) * osg::PI_2;
        for (Axes* axes : {&rows, &columns})
        {
            const osg::Vec3d a = (*axes)[i], b = (*axes)[j];
            (*axes)[i] = a * std::cos(least) + b * std::sin(least);
            (*axes)[j] = b * std::cos(least) - a * std::sin(least);
        }
    }
    return rowsOf(osg::Matrixd::inverse(matrixOf(columns, {})));
}

/** From rows that are nearly orthogonal. */
void place(osgSDF::Shape& shape, Axes rows, const osg::Vec3d& position)
{
    osg::Vec3d scale;
    for (int i = 0; i < 3; ++i)
    {
        scale[i] = rows[i].normalize();
        if (!(scale[i] > 1e-12 && scale[i] < 1e12 && position.length() < 1e12))
            throw Error("It is scaled by under 1e-12, or is scaled or moved by over 1e12.");
        for (const double usual : {scale[0], scale[i / 2], 1.0})
            scale[i] = std::abs(scale[i] - usual) < printingError * usual ? usual : scale[i];
    }
    if ((rows[0] ^ rows[1]) * rows[2] < 0.0)
    {
        rows[0] = -rows[0];
        scale[0] = -scale[0];
    }
    const osg::Quat rotation = matrixOf(rows, {}).getRotate();
    shape.setScale(scale);
    shape.setRotation(rotation / rotation.length());
    shape.setPosition(position);
}

}

double determinantOf(const osg::Matrixd& matrix)
{
    const Axes rows = rowsOf(matrix);
    return (rows[0] ^ rows[1]) * rows[2];
}

std::optional<double> evenScaleOf(const osg::Matrixd& matrix)
{
    const Axes rows = rowsOf(matrix);
    const double scale = rows[0].length();
    const bool isEven = std::abs(rows[1].length() - scale) + std::abs(rows[2].length() - scale) < printingError * scale;
    return isEven && areOrthogonal(rows, printingError) ? std::optional(scale) : std::nullopt;
}

osg::ref_ptr<osgSDF::Shape> placed(osgSDF::Shape* shape, const osg::Matrixd& matrix)
{
    osg::ref_ptr<osgSDF::Shape> outer = shape;
    Axes rows = rowsOf(matrix);
    if (!areOrthogonal(rows, printingError))
    {
        place(*shape, removeShear(rows), {});
        const osg::ref_ptr<osgSDF::Union> holder = new osgSDF::Union;
        holder->addChild(shape);
        outer = holder;
    }
    place(*outer, rows, matrix.getTrans());
    return outer;
}

}
