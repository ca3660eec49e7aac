#pragma once

#include <osgSDF/render/Model.h>

#include <osg/Matrixd>
#include <osg/State>

namespace osgSDF {

/** A node as the cull traversal found it. */
struct Snapshot
{
    std::shared_ptr<const Model> model;
    std::string nodeName;
};

struct DrawItem
{
    std::shared_ptr<const Snapshot> snapshot;
    osg::ref_ptr<const osg::RefMatrix> modelView;
};

/** Draws under the host's current state, which it leaves as it was. Every item's model must have code. */
void drawItems(osg::State& state, const std::vector<DrawItem>& items);

}
