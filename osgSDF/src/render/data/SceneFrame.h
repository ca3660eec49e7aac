#pragma once

#include <osgSDF/src/render/data/MeshSamples.h>
#include <osgSDF/src/render/data/Snapshot.h>

#include <osg/Material>
#include <osg/Texture2D>

namespace osgSDF {

/** The part of a caster's state that its reflection shows. A caster may be out of view, so GL never gets its state. */
struct CasterLook
{
    /** A copy, or null. */
    osg::ref_ptr<const osg::Material> material;
    bool isLit = true;
    bool overridesMaterial = false;
};

struct NodeCaster
{
    DrawItem item;
    CasterLook look;
};

struct MeshCaster
{
    std::shared_ptr<const TriangleBvh> bvh;
    osg::Matrixd modelView;
    CasterLook look;
    osg::ref_ptr<const osg::Texture2D> texture;
    bool isBlended;
    /** A mesh that reflects is listed even if it does not cast. */
    bool casts;
    float reflectivity, roughness;
    /** Null unless they serve for its penumbras and occlusion. Their spacing is for a scale whose longest axis is 1. */
    std::shared_ptr<const MeshSamples> samples = {};
    /** Of the CutNode above it, if that cuts it. */
    std::optional<DrawItem> cutter = {};
};

/** A LitScene as one camera's cull traversal found it. */
struct SceneFrame
{
    /** The ambient occlusion's radius is in eye space. */
    RenderSettings settings;
    bool isFullResolution, hasBackground;
    /** Some node or mesh that receives also reflects. */
    bool hasMirrors = false;
    osg::Matrixd modelView;
    /** Around all that receives, in the LitScene's space. */
    osg::BoundingBoxd bounds = {};
    std::vector<NodeCaster> nodes = {};
    std::vector<MeshCaster> meshes = {};

    bool hasEffects() const
    {
        return settings.getShadows() != Shadows::Off || settings.getAmbientOcclusion() > 0.0 ||
               (hasMirrors && settings.getReflections() > 0);
    }
};

}
