#pragma once

#include <osgSDF/Properties>
#include <osgSDF/SDFNode>

#include <stdexcept>

// A scene's nodes and their shapes as one tree of items.

namespace sdfedit {

/** The index of a child at each level. A shared item has several paths. */
using Path = std::vector<unsigned>;

/** Thrown to roll back the edit that is under way. */
struct Refusal : std::runtime_error
{
    explicit Refusal(const osgSDF::Problem& reason) : std::runtime_error(reason.message), problem(reason) {}
    osgSDF::Problem problem;
};

Path parentOf(Path path);
Path childOf(Path path, unsigned index);
/** Whether `inner` is `outer` or lies below it. */
bool isWithin(const Path& inner, const Path& outer);

osgSDF::Shape* asShape(osg::Object& item);
osgSDF::SDFNode* asSdfNode(osg::Object& item);
/** An SDFNode, a CutNode or a SensorNode. The shape of the last two counts as their last child. */
bool holdsShape(osg::Object& item);
/** Null if it has none. */
osgSDF::Shape* shapeOf(osg::Object& item);

/** 0 for a mesh, and for a node that loads other files, since its children are not saved. */
unsigned childCount(osg::Object& item);
/** Null past the last. */
osg::Object* childAt(osg::Object& item, unsigned index);
/** Whether a shape is a solid by itself. An Extrusion or a Revolution is, until it is given profiles. */
bool isPrimitive(const osgSDF::Shape& shape);
/** Whether a shape lies in a plane: it is a profile, or an operator on profiles. */
bool isFlat(const osgSDF::Shape& shape);
/** Whether it is a kind of OSG group to which children can be added freely. */
bool isContainer(osg::Object& item);

/** Puts `added` in the place of `removed`, either of which may be null. Throws Refusal. */
void exchangeChild(osg::Object& parent, unsigned index, osg::Object* removed, osg::Object* added);

bool isHidden(osg::Object& item);

/** From the item's own space to its parent's. An instanced node counts as its first instance. */
osg::Matrixd matrixOf(osg::Object& item);
/** In the parent's space. Invalid if the item is empty. */
osg::BoundingBoxd boundsOf(osg::Object& item);

/** Calls `visit` with a path to each item, parents first. It returns whether to enter the item. */
template <class Visit>
void walk(osg::Object& root, Visit visit)
{
    std::vector<osg::Object*> open{&root};
    for (Path path{0}; !path.empty();)
    {
        osg::Object* item = childAt(*open.back(), path.back());
        if (item && visit(*item, static_cast<const Path&>(path)))
        {
            open.push_back(item);
            path.push_back(0);
            continue;
        }
        if (!item)
        {
            open.pop_back();
            path.pop_back();
        }
        if (!path.empty())
            ++path.back();
    }
}

}
