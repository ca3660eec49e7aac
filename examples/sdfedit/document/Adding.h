#pragma once

#include "Document.h"

// The commands that bring new items into a document. Each is one undo step, and selects its result.

namespace sdfedit {

/**
 * Joins a new primitive to the selected solid by a Union, a Subtract or an Intersect. That solid is the selected
 * operator or, for a primitive, all that is combined with it below the nearest modifier. It is never a cutter. Unless
 * the shape `isPlaced` in the world already, it is sized and placed so that it shows.
 */
osgSDF::Problem addShape(Document& document, osgSDF::Shape& shape, const std::string& operatorKind,
                         bool isPlaced = false);
/** With no scene, an empty SDFNode. */
osgSDF::Problem addNode(Document& document, osg::Node* scene = nullptr);

/** The selection as the text of an .osgt file, in its place in the world. Throws std::runtime_error. */
std::string copySelection(const Document& document);
/** Takes such a file, or bare shapes as the manual shows them. Shapes join the selected solid. */
osgSDF::Problem paste(Document& document, const std::string& text);

/** A scene of copies of these items, in their places in the world, with the parameters and the unit of their nodes. */
osg::ref_ptr<osg::Group> sceneOf(const Document& document, const std::vector<Path>& paths, bool withMeshes = false);

}
