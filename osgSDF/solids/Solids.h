#pragma once

#include <osgSDF/tree/Declaration.h>

// What the declarations in Shapes.cpp name: the bodies of the shapes that have one, and their checks.

namespace osgSDF {

std::shared_ptr<const Body> extrusionBody(const BodyRequest& request);
std::shared_ptr<const Body> revolutionBody(const BodyRequest& request);
std::shared_ptr<const Body> sphereSectorBody(const BodyRequest& request);
std::shared_ptr<const Body> terrainBody(const BodyRequest& request);
std::shared_ptr<const Body> heightFieldBody(const BodyRequest& request);
std::shared_ptr<const Body> meshBody(const BodyRequest& request);
std::shared_ptr<const Body> glslBody(const BodyRequest& request);

std::vector<Primitive::Piece> tubePieces(const Shape& tube);

const char* problemWithRing(const std::vector<double>& corners);
const char* problemWithProfile(const std::vector<double>& corners);
const char* problemWithTube(const std::vector<double>& points);

}
