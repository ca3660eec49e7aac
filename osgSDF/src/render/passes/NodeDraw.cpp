#include <osgSDF/src/render/passes/NodeDraw.h>

#include <osgSDF/src/model/Transform.h>
#include <osgSDF/src/render/passes/Effects.h>
#include <osgSDF/src/tape/Evaluate.h>

namespace osgSDF {
namespace {

/** Rectangles start on multiples of this many pixels, so that coarse texels stay in place as a node moves. */
constexpr int alignment = 8;
/** In pixels. Passes read the neighbours of those that the box covers. */
constexpr float minMargin = 3.0f;
/** A field that costs as much as this many primitives gains from cones, and from sampling. */
constexpr float minSampledWork = 6.0f;

void describeField(ViewUniforms& view, const DrawItem& item)
{
    const Snapshot& snapshot = *item.snapshot;
    const osg::BoundingBoxd box = snapshot.space.toUnit(item.shapeBox);
    // Rays must start outside the solid, and the rasteriser moves corners by a fraction of a pixel.
    const osg::Vec3d padding = (box._max - box._min) * 1e-3 + osg::Vec3d(8, 8, 8) * snapshot.epsilon;
    view.boxMin = box._min - padding;
    view.boxMax = box._max + padding;
    view.horizonCenter = (item.viewpoint - snapshot.space.center) / snapshot.space.scale;
    view.horizonRadius = snapshot.settings.getMaxDistance() / snapshot.space.scale;
    view.epsilon = snapshot.epsilon;
    view.hitTolerance = snapshot.hitTolerance;
    view.hasLooseBounds = snapshot.hasLooseBounds;
    view.hasEstimates = snapshot.hasEstimates;
}

void fitTextures(Variant& variant, const GpuField& field, const Capabilities& capabilities)
{
    const std::size_t samplers = field.images.size() + variant.textures + bitsOf(variant.shadowUnits).size() +
                                 (variant.firstTexture != 0) + (variant.secondTexture != 0) + mostOtherSamplers;
    const bool areTooMany = samplers > static_cast<std::size_t>(capabilities.samplers);
    for (const std::shared_ptr<const Raster>& image : field.images)
        variant.packsImages |=
            isPackable(*image) && ((areTooMany && field.images.size() > 1) || !capabilities.fits(*image));
    variant.packsTextures = variant.textures > 1 && (areTooMany || variant.packsImages);
}

bool isBoxBeyondNearPlane(const ViewUniforms& view, const osg::BoundingBoxd& sceneBox)
{
    double least = view.nearPlane.w();
    for (int axis = 0; axis < 3; ++axis)
        least += std::min(view.nearPlane[axis] * sceneBox._min[axis], view.nearPlane[axis] * sceneBox._max[axis]);
    return least > 0.0;
}

/** Whether the part of the near plane that is in view can meet the solid. */
bool mayNearPlaneCut(const Snapshot& snapshot, const ViewUniforms& view, const Rectangle& viewport)
{
    osg::BoundingBoxf window;
    for (int corner = 0; corner < 4; ++corner)
    {
        const float x = static_cast<float>(viewport[0] + corner % 2 * viewport[2]) - view.referencePixel.x();
        const float y = static_cast<float>(viewport[1] + (corner < 2 ? 0 : viewport[3])) - view.referencePixel.y();
        const osg::Vec4f through = view.point + view.pointPerX * x + view.pointPerY * y;
        const osg::Vec3f origin = linearPart(through) / through.w();
        const osg::Vec3f direction = view.direction + view.directionPerX * x + view.directionPerY * y;
        const osg::Vec3f point =
            origin - direction * (view.nearPlane * osg::Vec4f(origin, 1.0f) / (linearPart(view.nearPlane) * direction));
        // An oblique plane can run out to its horizon.
        if (!point.valid() || !(linearPart(view.nearPlane) * direction > 0.0f))
            return true;
        window.expandBy(point);
    }
    // A sampled Lipschitz bound may be too low, and a hit may be a pixel early.
    const float radius = (snapshot.hasEstimates ? 2.0f : 1.05f) * window.radius() + 16.0f * snapshot.epsilon;
    const Tape& tape = snapshot.gpuField->field->tape;
    return !(evaluateIntervals(tape, tape.instructions, allLanes(window.center()), allLanes(radius)).low[0] > 0.0f);
}

}

NodeDraw::NodeDraw(ContextObjects& contextObjects, const HostState& hostState, const DrawItem& drawItem,
                   const UnitSpace& sceneSpace, const ViewUniforms& nodeView)
    : objects(contextObjects), host(hostState), item(drawItem), scene(sceneSpace), view(nodeView),
      isBeyondNearPlane(!snapshot.isEndless && isBoxBeyondNearPlane(view, scene.toUnit(item.box()))),
      variant(withEffects(host.variant, item, host))
{
    describeField(view, item);
    const std::optional<PruningGrid>& grid = snapshot.gpuField->grid;
    // GLSL 4.30 reserves words that a Shading may use.
    variant.hasStorageBuffers =
        grid && !variant.hostShades && !variant.hasSmallBuffers &&
        std::max(grid->size * sizeof(Word), grid->leaves.size * sizeof(Texel)) <= objects.capabilities().largestStorage;
    fitTextures(variant, *snapshot.gpuField, objects.capabilities());
    variant.isInstanced = snapshot.instances != nullptr;
    variant.isEndless = snapshot.isEndless;
    if (item.job == DrawItem::caster)
        return;
    // The eye is too often about to touch endless ground for that to be worth another shader.
    variant.mayStartInside = !isBeyondNearPlane && (snapshot.isEndless || snapshot.instances ||
                                                    mayNearPlaneCut(snapshot, view, host.projection.viewport));
    const bool hasRoom = objects.capabilities().hasLargeTextures();
    variant.hasHeightMap = hasRoom && snapshot.terrain && !variant.drawsLayers;
    variant.hasCones = snapshot.coneLipschitz > 0.0f && snapshot.workOfValue >= minSampledWork && !snapshot.isEndless &&
                       !snapshot.instances && !variant.isMixed && !variant.drawsLayers;
    variant.hasVolume = hasRoom && !snapshot.terrain && variant.shadows == static_cast<Key>(Shadows::Soft) &&
                        snapshot.workOfValue >= minSampledWork;
}

Rectangle NodeDraw::rectangle() const
{
    return rectangleAround(snapshot.instances ? scene.toUnit(item.box()) : osg::BoundingBoxd(view.boxMin, view.boxMax),
                           view, host);
}

Rectangle rectangleAround(const osg::BoundingBoxd& box, const ViewUniforms& view, const HostState& host)
{
    const auto [x, y, width, height] = host.projection.viewport;
    const float margin = minMargin + (host.uniforms.lineMode != 0 ? 0.5f * host.uniforms.lineWidth : 0.0f);
    osg::BoundingBoxd covered;
    for (unsigned index = 0; index < 8; ++index)
    {
        const osg::Vec4d corner(box.corner(index), 1.0);
        const double w = osg::Vec4d(view.clipW) * corner;
        if (!(w > 0.0))
            return host.projection.viewport;
        const double up = (host.projection.isUpsideDown ? -1.0 : 1.0) * (osg::Vec4d(view.clipY) * corner);
        covered.expandBy(0.5 * width * (osg::Vec4d(view.clipX) * corner / w + 1.0), 0.5 * height * (up / w + 1.0), 0.0);
    }
    const auto within = [](double at, int size) { return static_cast<int>(std::fmin(std::fmax(at, 0.0), size)); };
    const int left = within(covered.xMin() - margin, width) / alignment * alignment;
    const int bottom = within(covered.yMin() - margin, height) / alignment * alignment;
    return {x + left, y + bottom, within(covered.xMax() + margin + 1.0, width) - left,
            within(covered.yMax() + margin + 1.0, height) - bottom};
}

}
