#include "Placing.h"

#include "Numbers.h"

#include <osgSDF/Operators>

#include <osg/MatrixTransform>

namespace sdfedit {
namespace {

osg::Vec3d rowOf(const osg::Matrixd& matrix, int row)
{
    return {matrix(row, 0), matrix(row, 1), matrix(row, 2)};
}

void setVector(Document& document, const Path& path, const char* keyword, const osg::Vec3d& vector)
{
    const osg::Vec3d tidy = tidied(vector);
    const std::vector<double> old = osgSDF::getProperty(document.at(path), keyword)[0].numbers;
    // A number that was typed keeps all its digits.
    const auto chosen = [&](int i) { return tidied(old[i]) == tidy[i] ? old[i] : tidy[i]; };
    document.set(path, keyword, {{{chosen(0), chosen(1), chosen(2)}}});
}

osg::Matrixd about(const osg::Vec3d& point, const osg::Matrixd& matrix)
{
    return osg::Matrixd::translate(-point) * matrix * osg::Matrixd::translate(point);
}

/** The rotation in a matrix. It need not be exact if the matrix shears. */
osg::Quat turnOf(const osg::Matrixd& matrix)
{
    osg::Vec3d position;
    osg::Vec3d scale;
    osg::Quat turn;
    osg::Quat scaleTurn;
    matrix.decompose(position, turn, scale, scaleTurn);
    return turn;
}

}

osg::BoundingBoxd worldBounds(const Document& document, const std::vector<Path>& paths)
{
    osg::BoundingBoxd bounds;
    for (const Path& path : paths)
    {
        const osg::BoundingBoxd box = boundsOf(document.at(path));
        const osg::Matrixd worldFromParent = document.worldMatrix(parentOf(path));
        for (unsigned i = 0; box.valid() && i < 8; ++i)
            bounds.expandBy(box.corner(i) * worldFromParent);
    }
    return bounds;
}

osg::Vec3d pivotOf(const Document& document)
{
    const std::vector<Path> paths = document.outermostSelection();
    if (paths.empty())
        return {};
    const osgSDF::Shape* shape = asShape(document.at(paths[0]));
    const bool isLonePrimitive = paths.size() == 1 && shape && isPrimitive(*shape);
    const osg::BoundingBoxd bounds = isLonePrimitive ? osg::BoundingBoxd() : worldBounds(document, paths);
    if (!bounds.valid() || bounds.radius() == 0.0)
        return document.worldMatrix(paths[0]).getTrans();
    return snapped(bounds.center(), powerOfTenBelow(bounds.radius() / 20));
}

osg::BoundingBoxd ownBoundsOf(osg::Object& item)
{
    // A copy may have to be baked again.
    if (const osg::Matrixd matrix = matrixOf(item);
        asShape(item) && matrix == osg::Matrixd::translate(matrix.getTrans()))
    {
        const osg::BoundingBoxd box = boundsOf(item);
        return box.valid() ? osg::BoundingBoxd(box._min - matrix.getTrans(), box._max - matrix.getTrans()) : box;
    }
    const osg::ref_ptr<osg::Object> unplaced = item.clone(osg::CopyOp::SHALLOW_COPY);
    if (auto* transform = dynamic_cast<osg::MatrixTransform*>(unplaced.get()))
        transform->setMatrix({});
    if (osgSDF::Shape* shape = asShape(*unplaced))
        shape->setMatrix({});
    return boundsOf(*unplaced);
}

void makePlaceable(Document& document, const Path& path)
{
    osg::Object& item = document.at(path);
    if (!item.asNode() || dynamic_cast<osg::MatrixTransform*>(&item))
        return;
    const osg::ref_ptr<osg::Group> transform = new osg::MatrixTransform;
    transform->addChild(item.asNode());
    document.replace(path, *transform);
}

void place(Document& document, const Path& path, const osg::Matrixd& parentFromItem)
{
    osg::Object& item = document.at(path);
    const osgSDF::Shape* shape = asShape(item);
    if (!shape)
        return document.change(path, "Matrix", matrixOf(item), parentFromItem, [](osg::Object& node, auto& matrix) {
            static_cast<osg::MatrixTransform&>(node).setMatrix(matrix);
        });

    std::array<osg::Vec3d, 3> axes;
    osg::Vec3d scale;
    const osg::Matrixd old = matrixOf(item);
    bool isTurned = false;
    for (int i = 0; i < 3; ++i)
    {
        scale[i] = std::copysign(rowOf(parentFromItem, i).length(), shape->getScale()[i]);
        axes[i] = rowOf(parentFromItem, i) / scale[i];
        isTurned |= (axes[i] - rowOf(old, i) / shape->getScale()[i]).length() > 1e-10;
    }
    if ((axes[0] ^ axes[1]) * axes[2] < 0.0)
    {
        axes[0] = -axes[0];
        scale[0] = -scale[0];
    }
    if (!((axes[0] ^ axes[1]) * axes[2] > 1.0 - 1e-9))
        throw Refusal({"That would shear a turned shape, since a group around it is scaled unevenly."});
    if (isTurned)
    {
        osg::Matrixd turn;
        for (int i = 0; i < 9; ++i)
            turn(i / 3, i % 3) = axes[i / 3][i % 3];
        const osg::ref_ptr<osgSDF::Shape> probe = new osgSDF::Union;
        probe->setRotation(turn.getRotate());
        setVector(document, path, "Rotation", snapped(probe->getRotation(), 1e-8));
    }
    setVector(document, path, "Scale", scale);
    setVector(document, path, "Position", parentFromItem.getTrans());
}

Drag::Drag(Document& document, std::string name)
    : _document(document), _name(std::move(name)), _pivot(pivotOf(document))
{
    document.endGesture();
    for (const Path& path : document.outermostSelection())
    {
        osg::Object& item = document.at(path);
        const bool needsTransform = item.asNode() && !dynamic_cast<osg::MatrixTransform*>(&item);
        _starts.push_back(
            {path, needsTransform ? osg::Matrixd() : matrixOf(item), document.worldMatrix(parentOf(path))});
    }
}

osgSDF::Problem Drag::update(const Motion& motion)
{
    const auto move = [&](const Start& start) {
        // Each of the shift, rotation and scale is applied in a space in which it cannot shear the item.
        const osg::Matrixd parentFromWorld = osg::Matrixd::inverse(start.worldFromParent);
        const osg::Vec3d pivot = _pivot * parentFromWorld;
        const osg::Quat parentTurn = turnOf(start.worldFromParent);
        return about(pivot * osg::Matrixd::inverse(start.parentFromItem), osg::Matrixd::scale(motion.factors)) *
               start.parentFromItem * about(pivot, osg::Matrixd(parentTurn * motion.turn * parentTurn.inverse())) *
               osg::Matrixd::translate(osg::Matrixd::transform3x3(motion.shift, parentFromWorld));
    };
    const auto work = [&] {
        for (const Start& start : _starts)
        {
            makePlaceable(_document, start.path);
            place(_document, start.path, move(start));
        }
    };
    return _document.edit(_name, work, true);
}

}
