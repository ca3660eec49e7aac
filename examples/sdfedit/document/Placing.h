#pragma once

#include "Document.h"

// Where items are: their bounds in the world, and moving them there.

namespace sdfedit {

osg::BoundingBoxd worldBounds(const Document& document, const std::vector<Path>& paths);

/** The point in the world that the selection turns about: a single primitive's origin, or else the middle. */
osg::Vec3d pivotOf(const Document& document);

/** In the item's own space. Invalid if it is empty. */
osg::BoundingBoxd ownBoundsOf(osg::Object& item);

/** Within an edit, puts a node that is no MatrixTransform into one. */
void makePlaceable(Document& document, const Path& path);

/** Within an edit, gives a shape or a MatrixTransform this matrix. Throws Refusal if a shape would be sheared. */
void place(Document& document, const Path& path, const osg::Matrixd& parentFromItem);

/** What a drag has done since its start, in the world. */
struct Motion
{
    osg::Vec3d shift = {};
    osg::Quat turn = {};
    /** Along each item's own axes. */
    osg::Vec3d factors = {1, 1, 1};
};

/** One gesture that moves the selection. A node that is no MatrixTransform is put into one. */
class Drag
{
public:
    Drag(Document& document, std::string name);

    const osg::Vec3d& pivot() const { return _pivot; }
    osgSDF::Problem update(const Motion& motion);

private:
    struct Start
    {
        Path path;
        osg::Matrixd parentFromItem;
        osg::Matrixd worldFromParent;
    };

    Document& _document;
    std::string _name;
    osg::Vec3d _pivot;
    std::vector<Start> _starts;
};

}
