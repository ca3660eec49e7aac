#include "Adding.h"

#include "Numbers.h"
#include "Palette.h"
#include "Placing.h"
#include "Restructuring.h"
#include "SceneFile.h"

#include <osgSDF/Shapes>

#include <osg/MatrixTransform>

namespace sdfedit {
namespace {

using osgSDF::Problem;
using osgSDF::Shape;

/** Copies nodes and shapes, so that another thread can mesh them. Meshes are shared, or else left out. */
struct ShapeCopier : osg::CopyOp
{
    explicit ShapeCopier(bool withMeshes)
        : osg::CopyOp(DEEP_COPY_NODES | DEEP_COPY_SHAPES | DEEP_COPY_STATEATTRIBUTES), keepsMeshes(withMeshes)
    {
    }

    using osg::CopyOp::operator();

    osg::Node* operator()(const osg::Node* node) const override
    {
        if (node->asDrawable())
            return keepsMeshes ? const_cast<osg::Node*>(node) : nullptr;
        // A node that has several parents is copied once. A plain CopyOp lets an SDFNode keep its own drawable.
        osg::ref_ptr<osg::Node>& copy = copies[node];
        if (!copy)
            copy = dynamic_cast<const osgSDF::SDFNode*>(node) ? osg::clone(node, osg::CopyOp(getCopyFlags()))
                                                              : osg::CopyOp::operator()(node);
        return copy.get();
    }

    bool keepsMeshes;
    mutable std::map<const osg::Node*, osg::ref_ptr<osg::Node>> copies;
};

bool isKind(const osg::Object& item, std::string_view kind)
{
    return item.className() == kind;
}

/** Sizes a node's first shape, which would otherwise be lost in a large scene, or hide a small one. */
void fitToScene(const Document& document, const Path& nodePath, Shape& shape)
{
    const osg::BoundingSphere& scene = document.top().getBound();
    if (!scene.valid() || scene.radius() == 0.0f)
    {
        const osgSDF::SDFNode* node = asSdfNode(document.at(nodePath));
        if (node && node->getUnit() == osgSDF::Unit::Millimeter)
            fit(shape, 20.0);
        return;
    }
    const osg::Matrixd nodeFromWorld = osg::Matrixd::inverse(document.worldMatrix(nodePath));
    const double length = osg::Matrixd::transform3x3(osg::Vec3d(scene.radius(), 0, 0), nodeFromWorld).length();
    fit(shape, length / 2);
    shape.setPosition(snapped(osg::Vec3d(scene.center()) * nodeFromWorld, roundNumber(length / 5)));
}

/** The solid that a new shape joins. It may be a node's shape that is not there yet. */
Path targetFor(Document& document, const Shape& added, const std::string& operatorKind)
{
    const Path node = currentNode(document);
    Path root = childOf(node, childCount(document.at(node)) - (shapeOf(document.at(node)) ? 1 : 0));
    if (document.selection().empty() || !isWithin(document.selection().back(), root))
        return root;
    Path target = document.selection().back();
    bool widens = isPrimitive(shapeAt(document, target));
    for (Path path = target; path != root; path.pop_back())
    {
        const osg::Object& parent = document.at(parentOf(path));
        const bool takesProfiles =
            dynamic_cast<const osgSDF::ComplexOperator*>(&parent) && isFlat(shapeAt(document, path));
        const bool wouldNotShow = (isKind(parent, "Subtract") && path.back() > 0) ||
                                  (isKind(parent, "Intersect") && operatorKind == "Union") ||
                                  (takesProfiles && !isKind(parent, "Hull") && !isFlat(added));
        widens = wouldNotShow || isKind(document.at(path), "Stroke") ||
                 (widens && dynamic_cast<const osgSDF::Combination*>(&parent));
        target = widens ? parentOf(path) : target;
    }
    const Shape& found = shapeAt(document, target);
    const bool isOneProfile =
        dynamic_cast<const osgSDF::ComplexOperator*>(&found) && childCount(document.at(target)) == 1;
    return isOneProfile && isFlat(added) && document.selection().back() == target && !isKind(found, "Loft") &&
                   !dynamic_cast<const osgSDF::Text*>(&added) && isFlat(*found.asOperator()->getChild(0))
               ? childOf(target, 0)
               : target;
}

bool isWithinProfile(const Document& document, Path path)
{
    while (asShape(document.at(path)) && isFlat(shapeAt(document, path)))
        path.pop_back();
    return dynamic_cast<osgSDF::ComplexOperator*>(&document.at(path)) != nullptr;
}

/** The path of a new last child of the operator, which is made if need be. */
Path openOperator(Document& document, const Path& target, const std::string& operatorKind)
{
    // A shape that is added to an empty modifier becomes its child.
    osg::Object& item = document.at(target);
    const bool isEmpty = !isPrimitive(shapeAt(document, target)) && childCount(item) == 0;
    const bool gathers =
        operatorKind == "Union" && (isKind(item, "Assembly") || isKind(item, "Loft") || isKind(item, "Hull"));
    if (!isEmpty && !isKind(item, operatorKind) && !gathers)
        enclose(document, target, newShape(operatorKind));
    return childOf(target, childCount(document.at(target)));
}

void fitToGroup(const Document& document, const Path& target, Shape& shape, const std::string& operatorKind)
{
    Shape& group = shapeAt(document, target);
    const osg::BoundingBoxd box = ownBoundsOf(group);
    const double length = lengthOf(box);
    if (length == 0.0)
        return;
    const bool isCentered = operatorKind == "Intersect";
    fit(shape, (isCentered ? 1.2 : 0.6) * length);
    // A feature that sticks out, such as a mug's handle, must not pull the new shape off the model's axis.
    osg::Vec3d position = box.center();
    for (int i = 0; i < 3; ++i)
        position[i] = std::abs(position[i]) < (box._max[i] - box._min[i]) / 4 ? 0.0 : position[i];
    position = snapped(position, roundNumber(length / 20));
    const double top =
        snapped(box.zMax(), roundNumber(length / 200)) + (isKind(group, "Loft") ? roundNumber(length / 2) : 0.0);
    position.z() = isWithinProfile(document, target) && isFlat(group) ? 0.0 : isCentered ? position.z() : top;
    shape.setPosition(position);
}

void join(Document& document, Shape& shape, const std::string& operatorKind, bool isPlaced)
{
    Path path = targetFor(document, shape, operatorKind);
    if (document.find(path))
        path = openOperator(document, path, operatorKind);
    else if (operatorKind != "Union")
        throw Refusal({"There is no shape to act on. Add one, or use Edit > Turn mesh into a shape."});
    if (!isPlaced)
        asShape(document.at(parentOf(path))) ? fitToGroup(document, parentOf(path), shape, operatorKind)
                                             : fitToScene(document, parentOf(path), shape);
    document.insert(path, shape);
    if (const osg::Matrixd parent = document.worldMatrix(parentOf(path)); isPlaced && !parent.isIdentity())
        place(document, path, shape.getMatrix() * osg::Matrixd::inverse(parent));
    document.select({path});
}

/** Declares those that it lacks. An expression may read one that comes later. */
void adoptParameters(Document& document, const Path& node, const std::vector<osgSDF::ParameterInfo>& parameters)
{
    std::vector<osgSDF::ParameterInfo> missing;
    for (const osgSDF::ParameterInfo& parameter : parameters)
        if (!document.ownerOf(node)->getParameter(parameter.name))
            missing.push_back(parameter);
    for (const osgSDF::ParameterInfo& parameter : missing)
        document.setParameter(node, parameter.name, osgSDF::ParameterInfo{parameter.name, parameter.value});
    for (const osgSDF::ParameterInfo& parameter : missing)
        document.setParameter(node, parameter.name, parameter);
}

/** Gives each expression of a shape the value that it has in its new node. */
void reevaluate(osgSDF::ParameterOwner& owner, osg::Object& root)
{
    const auto visit = [&](osg::Object& item, const Path& /*path*/) {
        for (const osgSDF::PropertyInfo& info : osgSDF::getProperties(item))
        {
            const std::vector<std::string> texts = osgSDF::getExpressions(item, info.keyword);
            for (std::size_t i = 0; i < texts.size(); ++i)
                if (const Problem problem =
                        texts[i].empty() ? Problem() : owner.setExpression(item, info.keyword, i, texts[i]);
                    !problem.message.empty())
                    throw Refusal(problem);
        }
        return true;
    };
    visit(root, {});
    walk(root, visit);
}

}

Problem addShape(Document& document, Shape& shape, const std::string& operatorKind, bool isPlaced)
{
    if (auto* field = dynamic_cast<osgSDF::HeightField*>(&shape))
        osgSDF::setProperty(shape, "Size", {{sizeForImage(*field)}});
    if (auto* thread = dynamic_cast<osgSDF::Thread*>(&shape))
        thread->setInternal(operatorKind == "Subtract");
    return document.edit(std::string("Add ") + shape.className(),
                         [&] { join(document, shape, operatorKind, isPlaced); });
}

Problem addNode(Document& document, osg::Node* scene)
{
    return document.edit(scene ? "Import" : "Add node", [&] {
        const Path path{childCount(document.top())};
        document.insert(path, *osg::ref_ptr<osg::Node>(scene ? scene : new osgSDF::SDFNode));
        document.select({path});
    });
}

osg::ref_ptr<osg::Group> sceneOf(const Document& document, const std::vector<Path>& paths, bool withMeshes)
{
    osg::ref_ptr<osg::Group> scene = new osg::Group;
    const ShapeCopier copier(withMeshes);
    for (const Path& path : paths)
    {
        osg::Object& item = document.at(path);
        osg::ref_ptr<osg::Node> node = item.asNode() ? copier(item.asNode()) : nullptr;
        if (const Shape* shape = asShape(item))
        {
            const osgSDF::SDFNode* home = asSdfNode(document.at(document.nodePathOf(path)));
            const osg::ref_ptr<osgSDF::SDFNode> own = home ? new osgSDF::SDFNode(*home) : new osgSDF::SDFNode;
            own->setShape(osg::clone(shape, copier));
            own->setInstanced(false);
            own->setName(shape->getName());
            node = own;
        }
        if (!node)
            continue;
        if (const osg::Matrixd matrix = path.empty() ? osg::Matrixd() : document.worldMatrix(parentOf(path));
            !matrix.isIdentity())
        {
            const osg::ref_ptr<osg::MatrixTransform> transform = new osg::MatrixTransform(matrix);
            transform->addChild(node);
            node = transform;
        }
        scene->addChild(node);
    }
    return scene;
}

std::string copySelection(const Document& document)
{
    const std::vector<Path> paths = selected(document);
    const osg::ref_ptr<osg::Group> scene = sceneOf(document, paths, true);
    if (std::all_of(paths.begin(), paths.end(), [&](const Path& path) { return asShape(document.at(path)); }))
        scene->setName("shapes");
    return encode(*scene, "clipboard.osgt");
}

Problem paste(Document& document, const std::string& text)
{
    return document.edit("Paste", [&] {
        const osg::ref_ptr<osg::Node> scene = decode(text);
        const bool isShapes = scene->getName() == "shapes" && scene->asGroup();
        if (!isShapes && !asSdfNode(*scene))
        {
            const Path path{childCount(document.top())};
            document.insert(path, *scene);
            return document.select({path});
        }
        Document source(scene.get());
        std::vector<osg::ref_ptr<Shape>> shapes;
        walk(source.top(), [&](osg::Object& item, const Path& path) {
            if (!asShape(item))
                return true;
            adoptParameters(document, currentNode(document), source.ownerOf(path)->getParameters());
            reevaluate(*document.ownerOf(currentNode(document)), item);
            shapes.emplace_back(asShape(item));
            if (const osg::Matrixd matrix = source.worldMatrix(parentOf(path)); !matrix.isIdentity())
                if (!shapes.back()->setMatrix(shapes.back()->getMatrix() * matrix))
                    throw Refusal({"That would shear a turned shape."});
            return false;
        });
        for (const osg::ref_ptr<Shape>& shape : shapes)
            join(document, *shape, "Union", true);
    });
}

}
