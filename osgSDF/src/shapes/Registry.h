#pragma once

#include <osgSDF/src/model/ShapeType.h>

// The kinds of shape that files can name. These functions are safe from any thread.

namespace osgSDF {

/** In the order of <osgSDF/Shapes>, and then their variants. Shaders know a primitive by its index here. */
const std::vector<ShapeType>& builtInTypes();

/** Those that have a keyword of their own, and then the application's. */
std::vector<const ShapeType*> allTypes();
/** Tells a keyword of ours from the same one that an application has declared. */
constexpr std::string_view ownPrefix = "osgSDF::";
/** Whether an application may declare its keyword, or that of one of its properties, as a kind of its own. */
bool mayBeShadowed(const ShapeType& type);
/** Ignores letter case. The application's kind comes first, unless the keyword has our prefix. Null if there is none.
 */
const ShapeType* findType(std::string_view keyword);
/** The properties that every shape has, indexed by ShapeType::Common. */
const PropertyTable& commonProperties();
/** It must last for ever. Throws Error if its keyword is taken. */
void addType(const ShapeType& type);

}
