#pragma once

#include <osgSDF/HeightField>
#include <osgSDF/Properties>

#include <osg/Group>

// The kinds of shape on offer, and new ones that suit a scene.

namespace sdfedit {

std::vector<std::string> primitiveKinds();
std::vector<std::string> operatorKinds();
/** The groups of the library. */
std::vector<std::string> nodeKinds();
/** A subgraph with the subject, and one of those that suits it. */
osg::ref_ptr<osg::Group> newGroup(const std::string& kind, osg::Node& subject);

/** As osgSDF::createShape, but a Glsl, a Text and a Path have something to start from. */
osg::ref_ptr<osgSDF::Shape> newShape(const std::string& kind);
/** The property that must name a file before the shape shows anything. Empty if there is none. */
std::string fileNeededBy(const osgSDF::Shape& shape);

/** The longest side of its box, or 0 if it is empty or endless. */
double lengthOf(const osg::BoundingBoxd& box);
double lengthOf(osgSDF::Shape& shape);
/** Multiplies the lengths among a new shape's own properties. */
void scaleLengths(osgSDF::Shape& shape, double factor);
/** Gives a new primitive about this length, in round numbers. */
void fit(osgSDF::Shape& shape, double length);
/** The coarse pitch of ISO 261 for the next size down, or a sixth of a diameter below 1. */
double coarsePitchOf(double diameter);
/** Its Size, with the proportions of its image. The longer side stays. */
std::vector<double> sizeForImage(const osgSDF::HeightField& field);

}
