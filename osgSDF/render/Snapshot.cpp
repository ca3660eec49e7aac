#include <osgSDF/render/Snapshot.h>

namespace osgSDF {

Snapshot::Snapshot(std::shared_ptr<const Model> drawn, std::shared_ptr<const PackedInstances> places, std::string name,
                   const NodeSettings& chosen)
    : model(std::move(drawn)), instances(std::move(places)), opaqueEnd(cast().before(Substance::Translucent)),
      firstLayer(instances && instances->isAnyTranslucent ? 0 : cast().before(Substance::Mixed)),
      solidCount(static_cast<unsigned>(cast().solids.size())), hasMaterials(cast().table != nullptr),
      work(static_cast<float>(model->work())), noise(model->field->drawnTape().noise), settings(chosen),
      nodeName(std::move(name))
{
    for (unsigned solid = 0; solid < solidCount; ++solid)
    {
        if (solid < opaqueEnd)
            opaqueBox.expandBy(cast().solids[solid].box);
        if (solid >= firstLayer)
            layerBox.expandBy(cast().solids[solid].box);
    }
}

}
