#pragma once

#include "Document.h"

// What the commands are made of. These work within Document::edit, and throw Refusal.

namespace sdfedit {

/** The outermost selected items. There is at least one. */
std::vector<Path> selected(const Document& document);
osgSDF::Shape& shapeAt(const Document& document, const Path& path);
/** The selected node, or else the first that is shown within the selection or at all, or else a new one. */
Path currentNode(Document& document);
/** Whether it has a matrix of its own. */
bool isPlaceable(osg::Object& item);

/** Copies shared items, so that a transform which only compensates for a move does not affect their other uses. */
void unshare(Document& document, const std::vector<Path>& paths);
/** Wraps a shape in an operator, which then has the shape's path. */
void enclose(Document& document, const Path& path, const osg::ref_ptr<osgSDF::Shape>& group);
/** The path at which `count` items can be inserted at `place`. A parent that takes one shape gets a Union for them. */
Path roomAt(Document& document, const Path& place, std::size_t count, bool isForShapes = true);
/** Adjusts a path after the item at `removed` has gone. */
void closeGap(Path& path, const Path& removed);
/** Moves items, in this order, to `place`. Returns their new paths. */
std::vector<Path> relocate(Document& document, const std::vector<Path>& paths, Path place);
/** The operators that these items lie in, for dropEmptied(). */
std::vector<osg::ref_ptr<osg::Object>> operatorsAbove(const Document& document, const std::vector<Path>& paths);
/** Removes those of the operators that have no child left. The selection follows. */
void dropEmptied(Document& document, const std::vector<osg::ref_ptr<osg::Object>>& operators);

}
