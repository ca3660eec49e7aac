#pragma once

#include <osgSDF/render/ContextObjects.h>
#include <osgSDF/render/Model.h>

// Ties the life of ContextObjects to OSG's contexts.

namespace osgSDF {

/** The context of `state` must be current. */
ContextObjects& contextObjects(osg::State& state);

/** Frees the model's GL objects in one context, or with a null `state` in all, when each next has a turn. */
void releaseGLObjects(const Model& model, const osg::State* state);

}
