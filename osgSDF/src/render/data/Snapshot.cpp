#include <osgSDF/src/render/data/Snapshot.h>

#include <osgSDF/src/render/codegen/Layouts.h>

namespace osgSDF {

Snapshot::Snapshot(std::shared_ptr<const GpuField> drawn, std::shared_ptr<const PackedInstances> packed,
                   std::string name, const RenderSettings& chosen)
    : gpuField(std::move(drawn)), instances(std::move(packed)), settings(chosen), nodeName(std::move(name))
{
    const Field& field = *gpuField->field;
    opaqueEnd = objects().before(BlendClass::Translucent);
    firstLayer = instances && instances->isAnyTranslucent ? 0 : objects().before(BlendClass::Mixed);
    objectCount = static_cast<unsigned>(objects().list.size());
    hasMaterials = objects().table != nullptr;
    isEndless = osgSDF::isEndless(field.box);
    hasLooseBounds = gpuField->code && gpuField->code->hasLooseBounds;
    hasEstimates = field.renderTape().hasEstimates;
    coneLipschitz = gpuField->code ? gpuField->coneLipschitz() : 0.0f;
    if (gpuField->code && !instances)
        terrain = TerrainLeaf::of(*gpuField);
    effects = effectMaskOf(settings);
    work = static_cast<float>(gpuField->work());
    workOfValue = field.tape.work;
    epsilon = field.renderTape().epsilon;
    // A leaf with no thickness has zeros that are no surface, so then only a change of sign is a hit.
    hitTolerance = field.tape.thinnestLeaf > 4.0f * epsilon ? 0.25f * field.tape.minGradient : 0.0f;
    space = field.tape.space;
    for (unsigned i = 0; i < objectCount; ++i)
    {
        opaqueBox.expandBy(i < opaqueEnd ? objects().list[i].box : osg::BoundingBoxd());
        layerBox.expandBy(i >= firstLayer ? objects().list[i].box : osg::BoundingBoxd());
    }
}

std::shared_ptr<const Snapshot> Snapshot::with(const RenderSettings& chosen) const
{
    const auto copy = std::make_shared<Snapshot>(*this);
    copy->settings = chosen;
    copy->effects = effectMaskOf(chosen);
    return copy;
}

}
