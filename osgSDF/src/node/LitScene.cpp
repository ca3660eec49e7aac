#include <osgSDF/LitScene>

#include <osgSDF/src/model/SettingsAccess.h>
#include <osgSDF/src/node/ParameterAccess.h>
#include <osgSDF/src/node/SceneCull.h>

#include <osgDB/Registry>

// A program that has made one can save it, even if it is linked statically.
extern "C" void wrapper_serializer_library_osgSDF(); // NOLINT(readability-identifier-naming)

namespace osgSDF {

LitScene::LitScene() : _meshes(std::make_unique<MeshCache>())
{
    wrapper_serializer_library_osgSDF();
}

LitScene::LitScene(const LitScene& other, const osg::CopyOp& copyop)
    : osg::Group(other, copyop), RenderSettings(other), ParameterOwner(other), _meshes(std::make_unique<MeshCache>())
{
    copyProperties(other);
    LitScene::expressionsChanged();
}

LitScene::~LitScene() = default;

void LitScene::traverse(osg::NodeVisitor& visitor)
{
    if (_followsTime && visitor.getVisitorType() == osg::NodeVisitor::UPDATE_VISITOR && visitor.getFrameStamp())
        ParameterAccess::setTime(*this, visitor.getFrameStamp()->getSimulationTime());
    if (osgUtil::CullVisitor* cull = visitor.asCullVisitor())
        cullLitScene(*this, *cull, *_meshes);
    else
        osg::Group::traverse(visitor);
}

void LitScene::expressionsChanged()
{
    if (const bool reads = ParameterAccess::readsTime(*this); std::exchange(_followsTime, reads) != reads)
        setNumChildrenRequiringUpdateTraversal(getNumChildrenRequiringUpdateTraversal() + (reads ? 1 : -1));
}

void LitScene::propertyChanged(const Property& property)
{
    // A background shows wherever the children are.
    if (property.keyword == "Background")
        setCullingActive(!_hasBackground);
}

const PropertyTable& LitScene::getPropertyTable() const
{
    // Never destroyed: a host may keep nodes in statics of its own.
    static const PropertyTable& table = *[] {
        const LitScene& defaults = *new LitScene;
        defaults.ref();
        auto* all = new PropertyTable("LitScene", defaults);
        SettingsAccess::declare(*all, defaults);
        all->add("CastsShadowTraversalMask", defaults._castsMask, Property::Range::Whole)
            .between(0, 0xffffffff)
            .isMask = true;
        all->add("ReceivesShadowTraversalMask", defaults._receivesMask, Property::Range::Whole)
            .between(0, 0xffffffff)
            .isMask = true;
        all->addChoice("Resolution", defaults._resolution, {"Half", "Full"});
        all->addChoice("Background", defaults._hasBackground, {"FALSE", "TRUE"});
        return all;
    }();
    return table;
}

}
