#pragma once

#include "Document.h"

// The editor's commands on the selection. Each is one undo step, and selects its result.

namespace sdfedit {

osgSDF::Problem duplicate(Document& document);
/** Uses the item once more, under a transform of its own. An edit to either shows in both. */
osgSDF::Problem duplicateLinked(Document& document);
/** This and moveTo() also remove an operator that they leave with no child. */
osgSDF::Problem erase(Document& document);
osgSDF::Problem rename(Document& document, const Path& path, const std::string& name);
osgSDF::Problem setHidden(Document& document, const std::vector<Path>& paths, bool isHidden);
osgSDF::Problem showAll(Document& document);

/** Gives the Position, Rotation or Scale of the selected shapes and transforms its default. */
osgSDF::Problem reset(Document& document, const std::string& keyword);

/** Puts the selected shapes into a new operator, in the order in which they were selected. */
osgSDF::Problem wrap(Document& document, const std::string& kind);
/** Puts the selected node, or that of the selected shape, below a new one of the nodeKinds(). */
osgSDF::Problem wrapInNode(Document& document, const std::string& kind);
/** Puts an operator's children in its place. They stay where they are, and keep their materials. */
osgSDF::Problem unwrap(Document& document);
/** Makes a shape another kind, with the properties and children that both can have. */
osgSDF::Problem changeKind(Document& document, const std::string& kind);
/** Moves the selection in the tree, to before the item at `place` or to the end. It keeps its world position. */
osgSDF::Problem moveTo(Document& document, Path place);

using Replacements = std::vector<std::pair<Path, osg::ref_ptr<osg::Node>>>;
/** For each selected model, a node with a Mesh shape that has not been baked yet. Throws Refusal. */
Replacements shapesOfModels(const Document& document);
osgSDF::Problem replaceNodes(Document& document, const std::string& name, const Replacements& nodes);

/** Takes what was typed for one number of a property. An expression that reads a parameter or the time is kept. */
osgSDF::Problem enter(Document& document, const Path& path, const std::string& keyword, std::size_t index,
                      const std::string& text);
/** As Document::setParameter. */
osgSDF::Problem setParameter(Document& document, const Path& path, const std::string& name,
                             const std::optional<osgSDF::ParameterInfo>& parameter, bool isGesture = false);

/** Sets a property as part of a gesture. */
osgSDF::Problem adjust(Document& document, const Path& path, const std::string& keyword,
                       const osgSDF::PropertyValues& values);
/** The same for one uniform of a Glsl. The others keep the defaults in its source. */
osgSDF::Problem adjustUniform(Document& document, const Path& path, const std::string& name,
                              std::vector<double> numbers);

}
