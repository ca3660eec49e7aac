#include <osgSDF/src/node/SceneWalk.h>

#include <osgSDF/src/util/Boxes.h>

#include <osg/Billboard>
#include <osg/PagedLOD>

namespace osgSDF {

SceneWalk::SceneWalk(const osg::Matrixd& matrix) : osg::NodeVisitor(TRAVERSE_ACTIVE_CHILDREN), _matrix(matrix) {}

SceneWalk::SceneWalk(osgUtil::CullVisitor& cull, const osg::Matrixd& modelView) : SceneWalk(modelView)
{
    _cull = &cull;
    setTraversalMask(cull.getTraversalMask());
    setNodeMaskOverride(cull.getNodeMaskOverride());
}

float SceneWalk::getDistanceToViewPoint(const osg::Vec3& point, bool withLodScale) const
{
    if (!_cull)
        return 0.0f;
    const osg::Vec3d offset = osg::Vec3d(point) * _matrix - _cull->getReferenceViewPoint();
    return static_cast<float>(offset.length() / meanScaleOf(_matrix)) * (withLodScale ? _cull->getLODScale() : 1.0f);
}

void SceneWalk::within(osg::Node& node, const std::function<void()>& descend)
{
    const osg::Matrixd outer = _matrix;
    enter(node, descend);
    _matrix = outer;
}

void SceneWalk::apply(osg::Node& node)
{
    enter(node, [&] { traverse(node); });
}

// A viewer's camera is the root of its scene. Any other draws somewhere else.
void SceneWalk::apply(osg::Camera& camera)
{
    if (!_cull && getNodePath().size() == 1)
        traverse(camera);
}

void SceneWalk::apply(osg::Transform& transform)
{
    if (transform.getReferenceFrame() == osg::Transform::RELATIVE_RF)
        within(transform, [&] {
            transform.computeLocalToWorldMatrix(_matrix, this);
            traverse(transform);
        });
}

// By pixel size, an LOD shows its finest child to any visitor but the cull's.
void SceneWalk::apply(osg::LOD& lod)
{
    const bool isByPixels = lod.getRangeMode() == osg::LOD::PIXEL_SIZE_ON_SCREEN;
    if (lod.getNumChildren() == 0 || (isByPixels ? !_cull || !_cull->getViewport() : _cull != nullptr))
        return apply(static_cast<osg::Node&>(lod));
    float range = FLT_MAX;
    if (isByPixels)
    {
        const osg::Vec4 scale =
            osg::CullingSet::computePixelSizeVector(*_cull->getViewport(), *_cull->getProjectionMatrix(), _matrix);
        range = std::abs(lod.getBound().radius() / (lod.getBound().center() * scale)) / _cull->getLODScale();
    }
    for (unsigned i = 0; !isByPixels && i < lod.getNumRanges(); ++i)
        range = std::min(range, lod.getMinRange(i));
    // While a PagedLOD waits for a child, it draws the last that it has.
    const bool isPaged = dynamic_cast<osg::PagedLOD*>(&lod) != nullptr;
    enter(lod, [&] {
        for (unsigned i = 0; i < lod.getNumRanges(); ++i)
            if (lod.getMinRange(i) <= range && range < lod.getMaxRange(i) && (isPaged || i < lod.getNumChildren()))
                lod.getChild(std::min(i, lod.getNumChildren() - 1))->accept(*this);
    });
}

void SceneWalk::apply(osg::Billboard& billboard)
{
    const osg::Vec3d eye = osg::Matrixd::inverse(_matrix).getTrans();
    for (unsigned i = 0; i < billboard.getNumDrawables(); ++i)
        within(billboard, [&] {
            if (_cull)
                billboard.computeMatrix(_matrix, eye, billboard.getPosition(i));
            else
                _matrix.preMultTranslate(billboard.getPosition(i));
            billboard.getChild(i)->accept(*this);
        });
}

void SceneWalk::apply(osg::Drawable& drawable)
{
    if (_matrix.valid() && drawable.getBoundingBox().valid())
        enter(drawable, [&] { visit(drawable); });
}

}
