// Implements tessellateScene(): copies a scene, with triangles in place of its SDFNodes.

#include <osgSDF/src/node/Tessellate.h>

#include <osgSDF/LitScene>
#include <osgSDF/SensorNode>
#include <osgSDF/src/node/CutShape.h>

#include <osg/Material>
#include <osg/MatrixTransform>
#include <osg/UserDataContainer>
#include <osg/ValueObject>

namespace osgSDF {
namespace {

/** In an SDFNode the colours of parts override a Material. A Geometry needs state to do the same. */
void showColors(osg::Geometry& geometry, const osg::Material* inherited)
{
    const auto& colors = static_cast<const osg::Vec4Array&>(*geometry.getColorArray());
    if (colors.getBinding() != osg::Array::BIND_PER_VERTEX)
        return;
    if (inherited)
    {
        const osg::ref_ptr<osg::Material> material = new osg::Material(*inherited);
        material->setColorMode(osg::Material::AMBIENT_AND_DIFFUSE);
        geometry.getOrCreateStateSet()->setAttribute(material);
    }
    if (std::any_of(colors.begin(), colors.end(), [](const osg::Vec4& color) { return color.a() < 1.0f; }))
    {
        geometry.getOrCreateStateSet()->setMode(GL_BLEND, osg::StateAttribute::ON);
        geometry.getStateSet()->setRenderingHint(osg::StateSet::TRANSPARENT_BIN);
    }
}

/** `copy` stands for a node of ours, and shares its user data. */
void keepUnit(osg::Node& copy, const RenderSettings& settings)
{
    if (settings.getUnit() == Unit::Unspecified)
        return;
    if (copy.getUserDataContainer())
        copy.setUserDataContainer(
            osg::clone(copy.getUserDataContainer(), osg::CopyOp::DEEP_COPY_USERDATA | osg::CopyOp::DEEP_COPY_OBJECTS));
    copy.setUserValue("osgSDF::Unit", static_cast<int>(settings.getUnit()));
}

void standFor(osg::Node& copy, const SDFNode& node)
{
    copy.setName(node.getName());
    copy.setNodeMask(node.getNodeMask());
    copy.setStateSet(const_cast<osg::StateSet*>(node.getStateSet()));
    copy.setUserDataContainer(const_cast<osg::UserDataContainer*>(node.getUserDataContainer()));
    keepUnit(copy, node);
}

osg::ref_ptr<osg::Node> convertParts(const SDFNode& node, const TessellationSettings& settings,
                                     const osg::Material* material, bool isHidden)
{
    try
    {
        const osg::ref_ptr<osg::Group> parts = tessellateParts(node, settings);
        for (unsigned i = 0; i < parts->getNumChildren(); ++i)
        {
            osg::Node* instance = parts->getChild(i);
            osg::Geode& geode = *instance->asGroup()->getChild(0)->asGeode();
            for (unsigned j = 0; geode.getParent(0) == instance && j < geode.getNumDrawables(); ++j)
                showColors(*geode.getDrawable(j)->asGeometry(), material);
        }
        standFor(*parts, node);
        return parts;
    }
    catch (const Error& error)
    {
        if (isHidden)
            return new osg::Geode;
        throw Error("Node \"" + node.getName() + "\": " + error.what());
    }
}

class SceneTessellator
{
public:
    explicit SceneTessellator(const TessellationSettings& settings) : _settings(settings) {}

    /** The node itself, if it has no node of ours below it. Throws Error. */
    osg::ref_ptr<osg::Node> convert(const osg::Node& node, osg::Matrixd matrix, const osg::Material* material,
                                    bool isHidden)
    {
        isHidden |= node.getNodeMask() == 0;
        if (const osg::StateSet* state = node.getStateSet();
            state && state->getAttribute(osg::StateAttribute::MATERIAL))
            material = static_cast<const osg::Material*>(state->getAttribute(osg::StateAttribute::MATERIAL));
        if (const osg::Transform* transform = node.asTransform())
            transform->computeLocalToWorldMatrix(matrix, nullptr);
        const auto [x, y, z] = axesOf(matrix);
        // Paths that differ in none of these can share a copy.
        const double scale = _settings.tolerance > 0.0 ? std::max({x.length(), y.length(), z.length(), 1e-30}) : 1.0;
        const std::tuple key(&node, isMirroring(matrix) && !_settings.separatesParts, static_cast<float>(scale),
                             material, isHidden);
        if (!_cutters.empty() && node.asDrawable() && !isHidden)
            return cutMesh(*node.asDrawable(), matrix);
        if (const auto* shapes = dynamic_cast<const SDFNode*>(&node); shapes && !_cutters.empty())
            return cutShapes(*shapes, matrix, scale, material, isHidden);
        if (const auto known = _converted.find(key); known != _converted.end() && _cutters.empty())
            return known->second;
        if (const auto* shapes = dynamic_cast<const SDFNode*>(&node))
            return _converted[key] = convertShapes(*shapes, isMirroring(matrix), scale, material, isHidden);

        osg::ref_ptr<osg::Node> result = const_cast<osg::Node*>(&node);
        if (dynamic_cast<const LitScene*>(&node) || dynamic_cast<const CutNode*>(&node) ||
            dynamic_cast<const SensorNode*>(&node))
            result = new osg::Group(*node.asGroup(), osg::CopyOp::SHALLOW_COPY);
        if (const auto* litScene = dynamic_cast<const LitScene*>(&node))
            keepUnit(*result, *litScene);
        const std::optional<Cutter> cutter = Cutter::of(node, matrix);
        if (cutter)
            _cutters.push_back(*cutter);
        for (unsigned i = 0; node.asGroup() && i < node.asGroup()->getNumChildren(); ++i)
        {
            const osg::ref_ptr<osg::Node> child = convert(*node.asGroup()->getChild(i), matrix, material, isHidden);
            if (child == node.asGroup()->getChild(i))
                continue;
            if (result == &node)
                result = osg::clone(&node, osg::CopyOp::SHALLOW_COPY);
            result->asGroup()->setChild(i, child.get());
        }
        if (cutter)
            _cutters.pop_back();
        return _cutters.empty() ? _converted[key] = result : result;
    }

private:
    osg::ref_ptr<osg::Node> cutMesh(const osg::Drawable& mesh, const osg::Matrixd& matrix) const
    {
        const Fate fate = fateOf(mesh.getBoundingBox(), matrix, _cutters);
        if (fate == Fate::Cut)
            throw Error("The CutNode \"" + _cutters.back().node->getName() +
                        "\" cuts a mesh, which it can do only on the " +
                        "screen. To export the result, make the mesh a Mesh shape in an SDFNode.");
        return fate == Fate::Kept ? const_cast<osg::Drawable*>(&mesh) : new osg::Geometry;
    }

    /** Each instance is cut in its own way. */
    osg::ref_ptr<osg::Node> cutShapes(const SDFNode& node, const osg::Matrixd& matrix, double scale,
                                      const osg::Material* material, bool isHidden) const
    {
        const osg::ref_ptr<osg::Group> group = new osg::Group;
        for (unsigned i = 0; node.getShape() && i < (node.getInstanced() ? node.getNumInstances() : 1); ++i)
        {
            const osg::ref_ptr<SDFNode> piece = new SDFNode(node);
            piece->setInstanced(false);
            if (node.getInstanced())
                node.hasInstanceColor(i) ? piece->addInstance(node.getInstanceMatrix(i), node.getInstanceColor(i))
                                         : piece->addInstance(node.getInstanceMatrix(i));
            const osg::Matrixd placing = node.getInstanced() ? node.getInstanceMatrix(i) * matrix : matrix;
            if (CutShape cut; meanScaleOf(placing) > 0.0)
                piece->setShape(cut.update(piece->getShape(), {-1, -1, -1, 1, 1, 1}, placing, _cutters));
            group->addChild(convertShapes(*piece, isMirroring(matrix), scale, material, isHidden));
        }
        return group;
    }

    osg::ref_ptr<osg::Node> convertShapes(const SDFNode& node, bool isMirrored, double scale,
                                          const osg::Material* material, bool isHidden) const
    {
        TessellationSettings settings = _settings;
        settings.tolerance /= scale;
        if (material && material->getColorMode() == osg::Material::OFF)
            settings.color = material->getDiffuse(osg::Material::FRONT);
        if (settings.separatesParts)
            return convertParts(node, settings, material, isHidden);
        const Tessellation mesh = Query(node).tessellate(settings);
        if (!mesh.geometry && isHidden)
            return new osg::Geode;
        if (!mesh.geometry)
            throw Error("Node \"" + node.getName() + "\": " + mesh.error);
        showColors(*mesh.geometry, material);
        // Writers apply a mirroring transform to the vertices alone, which would turn the solid inside out.
        auto& indices = static_cast<osg::DrawElementsUInt&>(*mesh.geometry->getPrimitiveSet(0));
        if (isMirrored)
            std::reverse(indices.begin(), indices.end());

        const bool isFarOut = mesh.geometry->getVertexArray()->getType() == osg::Array::Vec3dArrayType;
        const osg::Vec3d origin = isFarOut ? osg::Vec3d(osg::Vec3f(mesh.centerOfMass)) : osg::Vec3d();
        const osg::ref_ptr<osg::Geode> geode = new osg::Geode;
        if (!mesh.triangles.empty())
            geode->addDrawable(withFloatVertices(mesh.geometry.get(), origin));
        standFor(*geode, node);
        if (!isFarOut)
            return geode;
        // The Optimizer would put a static transform back into the vertices.
        const osg::ref_ptr<osg::MatrixTransform> transform = new osg::MatrixTransform(osg::Matrixd::translate(origin));
        transform->setDataVariance(osg::Object::DYNAMIC);
        transform->addChild(geode);
        return transform;
    }

    const TessellationSettings& _settings;
    Cutters _cutters;
    std::map<std::tuple<const osg::Node*, bool, float, const osg::Material*, bool>, osg::ref_ptr<osg::Node>> _converted;
};

}

TessellatedScene tessellateScene(const osg::Node& scene, const TessellationSettings& settings)
{
    try
    {
        return {{}, SceneTessellator(settings).convert(scene, {}, nullptr, false)};
    }
    catch (const std::exception& error)
    {
        return {error.what(), nullptr};
    }
}

}
