#include <osgSDF/src/node/Viewshed.h>

#include <osgSDF/src/node/Batch.h>

#include <osg/ClipPlane>
#include <osg/Depth>
#include <osg/PolygonMode>
#include <osg/PolygonOffset>

namespace osgSDF {
namespace {

using osgUtil::RenderLeaf;

/** In the map's space, where the far plane is at 1. */
constexpr double nearest = 1e-4;
/** How many times as fine the map may be along one axis as along another. */
constexpr double maxStretch = 6.0;

/** Whether a box of the map's space can be seen in a face. Faces count as GL does: +X, -X, +Y and so on. */
bool meetsFace(const osg::BoundingBoxd& box, int face)
{
    const int axis = face / 2;
    const double farthest = face % 2 == 0 ? box._max[axis] : -box._min[axis];
    const auto leastAlong = [&](int other) { return std::max({box._min[other], -box._max[other], 0.0}); };
    return farthest > 0.0 && 1.01 * farthest >= std::max(leastAlong((axis + 1) % 3), leastAlong((axis + 2) % 3));
}

/** Table 3.19 of the OpenGL 3.3 specification, as a camera. */
osg::Matrixd projectionOf(int face)
{
    osg::Vec3d forward;
    forward[face / 2] = face % 2 == 0 ? 1.0 : -1.0;
    const osg::Vec3d up = face / 2 == 1 ? osg::Vec3d(0.0, 0.0, forward.y()) : osg::Vec3d(0.0, -1.0, 0.0);
    osg::Matrixd projection = osg::Matrixd::lookAt(osg::Vec3d(), forward, up) *
                              osg::Matrixd::frustum(-nearest, nearest, -nearest, nearest, nearest, 1.0);
    // This moves nothing. Were it 0, osgEarth's shaders would see a perspective view, and write logarithmic depths.
    projection(3, 3) = 1e-30;
    return projection;
}

/**
 * OSG skips glDrawBuffer(GL_NONE) for a new framebuffer if it last said that of another. Before OpenGL 4.1, that leaves
 * the new one incomplete.
 */
struct RemindOfBuffers : osg::Camera::DrawCallback
{
    void operator()(osg::RenderInfo& renderInfo) const override
    {
        GLint drawn = GL_NONE, read = GL_NONE, second = GL_NONE;
        glGetIntegerv(GL_DRAW_BUFFER, &drawn);
        glGetIntegerv(GL_READ_BUFFER, &read);
        glGetIntegerv(secondDrawBuffer, &second);
        if (second == GL_NONE)
            renderInfo.getState()->glDrawBuffer(drawn);
        renderInfo.getState()->glReadBuffer(read);
    }
    /** GL_DRAW_BUFFER1, which glDrawBuffer would turn off. */
    static constexpr GLenum secondDrawBuffer = 0x8826;
};

struct DrawFaces : osgUtil::RenderBin::DrawCallback
{
    void drawImplementation(osgUtil::RenderBin* bin, osg::RenderInfo& renderInfo, RenderLeaf*& previous) override
    {
        osg::State& state = *renderInfo.getState();
        const osg::Viewport& viewport = *bin->getStage()->getViewport();
        const osg::Texture::TextureObject* texture = map->getTextureObject(state.getContextID());
        for (int face = 0; face < 6 && texture && !leaves.empty(); ++face)
        {
            state.get<osg::GLExtensions>()->glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER_EXT, GL_DEPTH_ATTACHMENT_EXT,
                                                                   GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, texture->id(),
                                                                   0);
            state.applyAttribute(&viewport);
            state.applyMode(GL_SCISSOR_TEST, false);
            glClearDepth(1.0);
            glDepthMask(GL_TRUE);
            state.haveAppliedAttribute(osg::StateAttribute::DEPTH);
            glClear(GL_DEPTH_BUFFER_BIT);
            if (!meetsFace(wanted, face))
                continue;
            const osg::ref_ptr<osg::RefMatrix> projection = new osg::RefMatrix(mapFromSensor * projectionOf(face));
            for (const auto& [leaf, box] : leaves)
                if (meetsFace(box, face))
                {
                    leaf->_projection = projection;
                    // The clear has changed what OSG knows of the state, and the same leaf would not apply its own.
                    if (previous && previous->_parent == leaf->_parent)
                        state.apply(leaf->_parent->getStateSet());
                    renderUncounted(*leaf, renderInfo, previous);
                }
        }
        for (unsigned left = bin->RenderBin::computeNumberOfDynamicRenderLeaves(); left > 0; --left)
            state.decrementDynamicObjectCount();
    }

    osg::ref_ptr<osg::TextureCubeMap> map;
    osg::Matrixd mapFromSensor;
    /** These boxes are in the map's space. */
    osg::BoundingBoxd wanted;
    std::vector<std::pair<RenderLeaf*, osg::BoundingBoxd>> leaves;
};

/** The occluders are no child of the camera, or they would have another parental path. */
struct CullOccluders : osg::NodeCallback
{
    void operator()(osg::Node* /*camera*/, osg::NodeVisitor* visitor) override
    {
        stage = visitor->asCullVisitor()->getCurrentRenderStage();
        occluders->cull(*visitor->asCullVisitor());
    }

    const Occluders* occluders = nullptr;
    osgUtil::RenderStage* stage = nullptr;
};

}

Viewshed::Viewshed(unsigned resolution)
{
    const auto side = static_cast<int>(resolution);
    _map->setTextureSize(side, side);
    _map->setInternalFormat(GL_DEPTH_COMPONENT24);
    _map->setSourceFormat(GL_DEPTH_COMPONENT);
    _map->setSourceType(GL_UNSIGNED_INT);
    _map->setFilter(osg::Texture::MIN_FILTER, osg::Texture::LINEAR);
    for (const auto wrap : {osg::Texture::WRAP_S, osg::Texture::WRAP_T, osg::Texture::WRAP_R})
        _map->setWrap(wrap, osg::Texture::CLAMP_TO_EDGE);

    // Levels of detail must be the viewer's, or a fine one would hide the coarse one that is drawn.
    _camera->setReferenceFrame(osg::Transform::ABSOLUTE_RF_INHERIT_VIEWPOINT);
    _camera->setRenderOrder(osg::Camera::PRE_RENDER);
    _camera->setRenderTargetImplementation(osg::Camera::FRAME_BUFFER_OBJECT);
    _camera->attach(osg::Camera::DEPTH_BUFFER, _map.get(), 0, 0);
    _camera->setImplicitBufferAttachmentMask(0, 0);
    _camera->setDrawBuffer(GL_NONE);
    _camera->setReadBuffer(GL_NONE);
    _camera->setInitialDrawCallback(new RemindOfBuffers);
    _camera->setViewport(0, 0, side, side);
    _camera->setComputeNearFarMode(osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR);
    _camera->setCullingMode(osg::CullSettings::VIEW_FRUSTUM_CULLING);
    _camera->setCullCallback(new CullOccluders);

    using Attribute = osg::StateAttribute;
    constexpr unsigned forced = Attribute::OVERRIDE | Attribute::PROTECTED;
    osg::StateSet& state = *_camera->getOrCreateStateSet();
    state.setAttributeAndModes(new osg::Depth, Attribute::ON | Attribute::PROTECTED);
    state.setAttribute(new osg::PolygonMode, Attribute::ON | forced);
    // A surface must not hide itself, from any of the four texels that a lookup blends.
    state.setAttributeAndModes(new osg::PolygonOffset(1.0f, 4.0f), Attribute::ON | forced);
    for (const GLenum mode : {GL_CULL_FACE, GL_LIGHTING, GL_STENCIL_TEST, GL_SCISSOR_TEST})
        state.setMode(mode, Attribute::OFF | forced);
    for (GLenum plane = 0; plane < 6; ++plane)
        state.setMode(GL_CLIP_PLANE0 + plane, Attribute::OFF | forced);
    state.addUniform(new osg::Uniform("osgSDF_LogDepth", osg::Vec2f()), forced);
}

osg::Matrixd Viewshed::cull(osgUtil::CullVisitor& visitor, const Occluders& occluders, const osg::BoundingBoxd& box,
                            SensorFrame& frame)
{
    osg::BoundingBoxd reach = box;
    reach.expandBy(osg::Vec3d());
    reach = grown(reach, 1e-3 * reach.radius());
    _camera->setProjectionMatrixAsOrtho(reach.xMin(), reach.xMax(), reach.yMin(), reach.yMax(), -reach.zMax(),
                                        -reach.zMin());
    auto& callback = dynamic_cast<CullOccluders&>(*_camera->getCullCallback());
    callback.occluders = &occluders;
    visitor.apply(*_camera);

    const osg::ref_ptr<DrawFaces> faces = new DrawFaces;
    faces->map = _map;
    callback.stage->setDrawCallback(faces);
    std::vector<RenderLeaf*> leaves;
    listLeaves(*callback.stage, leaves);
    osg::BoundingBoxd filled;
    for (RenderLeaf* leaf : leaves)
    {
        const osg::BoundingBoxd own = leaf->_drawable->getBoundingBox();
        if (own.valid() && leaf->_modelview)
            filled.expandBy(
                faces->leaves.emplace_back(leaf, transformed(own, *leaf->_modelview).intersect(reach)).second);
    }
    if (!filled.valid() || longestSide(filled) == 0.0)
        return faces->leaves.clear(), osg::Matrixd();

    osg::Vec3d extent;
    for (int axis = 0; axis < 3; ++axis)
        extent[axis] = 1.01 * std::max(-filled._min[axis], filled._max[axis]);
    const double least = longestSide({{}, extent}) / maxStretch;
    faces->mapFromSensor.makeScale(1.0 / std::max(extent.x(), least), 1.0 / std::max(extent.y(), least),
                                   1.0 / std::max(extent.z(), least));
    faces->wanted = transformed(box, faces->mapFromSensor);
    for (auto& entry : faces->leaves)
        entry.second = transformed(entry.second, faces->mapFromSensor);
    frame.map = _map;
    frame.uniforms.hasMap = true;
    frame.uniforms.nearest = static_cast<float>(nearest);
    return faces->mapFromSensor;
}

void Viewshed::releaseGLObjects(osg::State* state) const
{
    _camera->releaseGLObjects(state);
    _map->releaseGLObjects(state);
}

}
