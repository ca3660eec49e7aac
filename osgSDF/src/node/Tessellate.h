// Turns the solids of a node into a Tessellation.

#pragma once

#include <osgSDF/Query>
#include <osgSDF/src/field/SolidSet.h>

namespace osgSDF {

/** One instance of a node's shape, in the space of a query. */
struct PlacedInstance
{
    UnitTransform transform;
    unsigned index;
    /** For the parts that have no colour of their own. */
    std::optional<osg::Vec4> color;
};

/**
 * Meshes the shape once, and copies that to each instance. Instances that overlap are meshed together. This is the
 * API's boundary: an Error goes in the result.
 */
Tessellation tessellate(const SolidSet& set, const std::vector<PlacedInstance>& instances,
                        const TessellationSettings& settings);

/** Meshes the shape once, in its own space. Unless it is empty, `take` gets it in each inherited colour. Throws Error.
 */
void tessellateInColors(const SolidSet& set, const std::vector<osg::Vec4>& colors, const TessellationSettings& settings,
                        const std::function<void(const osg::Vec4&, const Tessellation&)>& take);

/** What stands for a node with TessellationSettings::separatesParts. Throws Error. */
osg::ref_ptr<osg::Group> tessellateParts(const SDFNode& node, const TessellationSettings& settings);

/** The name of a user value of each Tessellation::geometry: its tolerance, as a double. */
constexpr const char* toleranceValueName = "osgSDF::Tolerance";

/** Puts a callback into OSG's registry that guards the writing of scenes with SDFNodes. See SceneWriter.cpp. */
void installSceneWriter();

/** The plugin string by which that tells the serializer the real path of its file. */
constexpr const char* targetOptionName = "osgSDF_target";

/** A Tessellation::geometry, or null, whose vertices are floats. Doubles are first measured from `origin`. */
osg::ref_ptr<osg::Geometry> withFloatVertices(osg::Geometry* geometry, const osg::Vec3d& origin);

}
