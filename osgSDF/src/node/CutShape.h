#pragma once

#include <osgSDF/src/node/Cutter.h>

#include <osgSDF/Operators>

namespace osgSDF {

/** A shape, less what some CutNodes take from it, as a tree that shares all their shapes. */
class CutShape
{
public:
    /**
     * `matrix` takes the subject's space to the cutters' common one, and `box` is what matters of it. With no subject,
     * the result is the union of the cutters' shapes. The tree changes only as far as it must.
     */
    Shape* update(Shape* subject, const osg::BoundingBoxd& box, const osg::Matrixd& matrix, const Cutters& cutters);

private:
    struct Link
    {
        const Shape* shape;
        bool keepsInside;
        /** Two transforms can make any affine one. */
        osg::ref_ptr<Union> outer, inner;
        osg::Matrixd matrix = osg::Matrixd::scale(0, 0, 0);
    };

    void build(Shape* subject, const Cutters& cutters);

    osg::ref_ptr<Shape> _root;
    const Shape* _subject = nullptr;
    std::vector<Link> _links;
};

}
