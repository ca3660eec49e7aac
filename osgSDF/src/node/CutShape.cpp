#include <osgSDF/src/node/CutShape.h>

namespace osgSDF {
namespace {

/** Turns the matrix's rows square to each other, by one-sided Jacobi rotations (Hestenes, 1958). Returns the turn. */
osg::Matrixd removeShear(osg::Matrixd& matrix)
{
    osg::Matrixd turn;
    for (int step = 0; step < 24; ++step)
    {
        const int i = step % 3, j = (step + 1) % 3;
        const std::array<osg::Vec3d, 3> rows = axesOf(matrix);
        if (std::abs(rows[i] * rows[j]) <= 1e-9 * rows[i].length() * rows[j].length())
            continue;
        const double angle = 0.5 * std::atan2(2.0 * (rows[i] * rows[j]), rows[i].length2() - rows[j].length2());
        osg::Matrixd rotation;
        rotation(i, i) = rotation(j, j) = std::cos(angle);
        rotation(i, j) = std::sin(angle);
        rotation(j, i) = -std::sin(angle);
        matrix.preMult(rotation);
        turn.postMult(osg::Matrixd::inverse(rotation));
    }
    return turn;
}

/** A scale that is uniform but for rounding must be exactly so, or the field would be only a bound. */
void place(Shape& shape, const osg::Matrixd& matrix)
{
    shape.setMatrix(matrix);
    osg::Vec3d scale = shape.getScale();
    const double mean = meanScaleOf(matrix);
    for (double& factor : scale._v)
        factor = std::abs(std::abs(factor) - mean) < 1e-7 * mean ? std::copysign(mean, factor) : factor;
    shape.setScale(scale);
}

/** Whether the cutter has moved by more than the camera's own matrix rounds it. */
bool hasMoved(const osg::Matrixd& before, const osg::Matrixd& after, const osg::BoundingBoxd& box, double remoteness)
{
    const osg::Matrixd change = osg::Matrixd::inverse(after) * before;
    for (unsigned corner = 0; corner < 8; ++corner)
        if (!((box.corner(corner) * change - box.corner(corner)).length() <= 1e-8 * box.radius() + 1e-14 * remoteness))
            return true;
    return false;
}

}

void CutShape::build(Shape* subject, const Cutters& cutters)
{
    _subject = subject;
    _root = subject ? subject : new Union;
    _links.clear();
    for (const Cutter& cutter : cutters)
    {
        Shape* shape = cutter.drawable().getRootShape();
        const Link& link = _links.emplace_back(Link{shape, cutter.keepsInside(), new Union, new Union});
        link.inner->addChild(shape);
        link.outer->addChild(link.inner.get());
        if (!subject)
            _root->asOperator()->addChild(link.outer.get());
        else
            _root =
                link.keepsInside ? osg::ref_ptr<Shape>(_root & link.outer) : osg::ref_ptr<Shape>(_root - link.outer);
        if (!_root)
            throw Error("the shapes nest too deep");
    }
}

Shape* CutShape::update(Shape* subject, const osg::BoundingBoxd& box, const osg::Matrixd& matrix,
                        const Cutters& cutters)
{
    const auto isSame = [](const Link& link, const Cutter& cutter) {
        return link.shape == cutter.node->getShape() && link.keepsInside == cutter.keepsInside();
    };
    if (!_root || subject != _subject ||
        !std::equal(_links.begin(), _links.end(), cutters.begin(), cutters.end(), isSame))
        build(subject, cutters);
    const osg::Matrixd inverse = osg::Matrixd::inverse(matrix);
    for (std::size_t i = 0; i < cutters.size(); ++i)
    {
        Link& link = _links[i];
        osg::Matrixd placing = cutters[i].matrix * inverse;
        if (!hasMoved(link.matrix, placing, box, inverse.getTrans().length()))
            continue;
        link.matrix = placing;
        link.inner->setMatrix(removeShear(placing));
        place(*link.outer, placing);
    }
    return _root.get();
}

}
