#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/scene/SceneTargets.h>

#include <osgSDF/src/model/Transform.h>
#include <osgSDF/src/render/passes/Effects.h>

namespace osgSDF {
namespace {

bool isGBuffer(Buffer buffer)
{
    return buffer == Buffer::viewSurfaces || buffer == Buffer::oddSurfaces || buffer == Buffer::evenSurfaces;
}

GLenum formatOf(Buffer buffer)
{
    return buffer == Buffer::cast ? GL_RGBA8 : buffer == Buffer::sceneReflections ? GL_RGBA16F : GL_RGBA32UI;
}

/** Takes a box, under a matrix, to [-1, 1]. A flat one gets some thickness. */
Mat3x4 rowsIntoBox(const osg::BoundingBoxd& box, const osg::Matrixd& modelView)
{
    const osg::Vec3d halfSize = (box._max - box._min) * 0.5 + osg::Vec3d(1, 1, 1) * (1e-3 * box.radius());
    return rowsOf(
        osg::Matrixd::inverse(osg::Matrixd::scale(halfSize) * osg::Matrixd::translate(box.center()) * modelView));
}

}

SceneLayout::SceneLayout(const SceneFrame& frame, const DrawContext& context)
{
    const HostState& host = context.host;
    const auto [x, y, width, height] = host.projection.viewport;
    const bool isFull = frame.isFullResolution || width * height < context.objects.overrides.minReducedPixels;
    const int stride = isFull ? 1 : 2;
    whole = {0, 0, (width + stride - 2) / stride + 1, (height + stride - 2) / stride + 1};
    pass.origin = osg::Vec2d(x, y);
    pass.lastPixel = osg::Vec2d(width - 1, height - 1);
    // Meshes' surfaces come from the depth buffer's first sample.
    pass.within = host.samples > 1 ? host.samplePositions.front() : osg::Vec2f(0.5f, 0.5f);
    pass.stride = 1;

    const double up = host.projection.isUpsideDown ? -1.0 : 1.0;
    scene.texelFromNdc = osg::Vec4d(0.5 * width, 0.5 * up * height, 0.5 * width - pass.within.x() + 0.5 * stride,
                                    0.5 * height - pass.within.y() + 0.5 * stride) /
                         stride;
    scene.ndcFromTexel = ndcFromTexel(whole[2], whole[3], host.projection);
    scene.lastTexel = osg::Vec2d(whole[2] - 1, whole[3] - 1);
    scene.stride = static_cast<float>(stride);
    scene.margin = 1.5f;
    const ViewUniforms view = context.eyeView();
    scene.footprint = view.footprint;
    scene.footprintGrowth = view.footprint * linearPart(view.clipW).length();
    if (frame.bounds.valid())
    {
        scene.boundsFromEye = rowsIntoBox(frame.bounds, frame.modelView);
        scene.size = toGpu(frame.bounds.radius() * axesOf(frame.modelView)[0].length() +
                           0.1 * (frame.bounds.center() * frame.modelView).length());
    }
    scene.occlusionRadius = toGpu(frame.settings.getAmbientOcclusion());
    scene.penumbraTangent = penumbraTangent(frame.settings);
    scene.maxPenumbra = 4.0f * scene.penumbraTangent * scene.size;
    scene.hasShadows = frame.settings.getShadows() != Shadows::Off;
    scene.reflections = Int(frame.hasMirrors ? frame.settings.getReflections() : 0);
    glGetFloatv(GL_DEPTH_CLEAR_VALUE, &scene.clearDepth);
}

Rectangle SceneLayout::texelsOf(const Rectangle& window) const
{
    const auto texel = [&](int pixel, int axis) {
        return static_cast<int>((static_cast<float>(pixel) - pass.origin[axis]) / scene.stride);
    };
    const int left = texel(window[0], 0), bottom = texel(window[1], 1);
    return {left, bottom, std::min(texel(window[0] + window[2], 0) + 2, whole[2]) - left,
            std::min(texel(window[1] + window[3], 1) + 2, whole[3]) - bottom};
}

SceneTargets::SceneTargets(DrawContext& context, const SceneLayout& layout) : _context(context), _layout(layout)
{
    context.binder.scene = layout.scene;
}

SceneTargets::Scope SceneTargets::write(Buffer buffer, int first, int count, const Rectangle& area,
                                        ScopedBlending::Mode mode, Buffer masking)
{
    const auto reserved = [&](int index, GLenum format) {
        RenderTexture& texture = _context.runner.textureOf(buffer, index);
        texture.reserve(_context.bindings, format, 1, _layout.whole[2], _layout.whole[3]);
        return &texture;
    };
    _context.binder.leaveProgram();
    ColorOutputs outputs{};
    for (int i = 0; i < count; ++i)
        outputs[i] = reserved(first + i, formatOf(buffer));
    const RenderTexture* depth = isGBuffer(buffer) ? reserved(maxColorOutputs, GL_DEPTH_COMPONENT32F) : nullptr;
    mode.depthFunction = depth ? GL_LESS : masking != Buffer::nothing ? GL_GREATER : 0;
    mode.writesDepth = depth != nullptr;
    depth = masking != Buffer::nothing ? &_context.runner.textureOf(masking, maxColorOutputs) : depth;
    return {{_context.bindings, _context.objects.framebuffer(), outputs, depth, _layout.whole, area},
            {_context.objects.gl(), mode}};
}

void SceneTargets::clear(Buffer buffer, int first, int count, const Rectangle& area)
{
    const Scope scope = write(buffer, first, count, area);
    const Capabilities& capabilities = _context.objects.capabilities();
    const osg::Vec4f nothing = buffer == Buffer::cast ? osg::Vec4f(1, 1, 1, 1) : osg::Vec4f(0, 0, 0, 1);
    if (!isGBuffer(buffer))
    {
        for (int i = 0; i < count; ++i)
            capabilities.clearFloats(GL_COLOR, i, nothing.ptr());
        return;
    }
    capabilities.clearUnsigned(GL_COLOR, 0, std::array<GLuint, 4>().data());
    capabilities.clearFloats(GL_DEPTH, 0, nothing.ptr() + 3);
}

void SceneTargets::read(Buffer buffer, int first, int count, TextureUnit firstUnit)
{
    for (int i = 0; i < count; ++i)
        _context.runner.textureOf(buffer, first + i).bind(_context.bindings, static_cast<TextureUnit>(firstUnit + i));
}

}
