#include "Commands.h"

#include "Numbers.h"
#include "Palette.h"
#include "Placing.h"
#include "Warnings.h"

#include <osgSDF/Glsl>
#include <osgSDF/Mesh>
#include <osgSDF/Operators>

#include <osg/MatrixTransform>

#include <set>

namespace sdfedit {
namespace {

using osgSDF::Problem;
using osgSDF::Shape;

std::vector<Path> selected(const Document& document)
{
    if (document.selection().empty())
        throw Refusal({"Select something first."});
    std::vector<Path> paths = document.outermostSelection();
    std::map<const osg::Object*, Path> parents;
    for (const Path& path : paths)
        if (parents.try_emplace(&document.at(parentOf(path)), parentOf(path)).first->second != parentOf(path))
            throw Refusal({"Those lie in two uses of one shared group. Select them in one of its uses."});
    return paths;
}

/** The items that occur more than once in the tree. */
std::set<const osg::Object*> sharedItems(const Document& document)
{
    std::set<const osg::Object*> seen;
    std::set<const osg::Object*> shared;
    walk(document.top(), [&](osg::Object& item, const Path& /*path*/) {
        const bool isNew = seen.insert(&item).second;
        if (!isNew)
            shared.insert(&item);
        return isNew;
    });
    return shared;
}

/** Copies shared items, so that a transform which only compensates for a move does not affect their other uses. */
void unshare(Document& document, const std::vector<Path>& paths)
{
    const std::set<const osg::Object*> shared = sharedItems(document);
    for (const Path& path : paths)
        if (const osg::Object& item = document.at(path); shared.count(&item) != 0)
            document.replace(path, *osg::ref_ptr(item.clone(osg::CopyOp::SHALLOW_COPY)));
}

Shape& shapeAt(const Document& document, const Path& path)
{
    if (Shape* shape = asShape(document.at(path)))
        return *shape;
    throw Refusal({"That is for shapes. Select a shape within the node."});
}

/** Wraps a shape in an operator, which then has the shape's path. */
void enclose(Document& document, const Path& path, const osg::ref_ptr<Shape>& group)
{
    exchangeChild(*group, 0, nullptr, &shapeAt(document, path));
    document.replace(path, *group);
}

/** The path at which `count` items can be inserted at `place`. A parent that takes one child gets a Union for them. */
Path roomAt(Document& document, const Path& place, std::size_t count)
{
    const Path parentPath = parentOf(place);
    osg::Object& parent = document.at(parentPath);
    const unsigned most = asShape(parent) ? osgSDF::getMaxChildren(*asShape(parent)) : asSdfNode(parent) ? 1 : 0;
    if (most != 1 || childCount(parent) + count <= 1)
        return place;
    const Path only = childOf(parentPath, 0);
    if (childCount(parent) == 0)
        document.insert(only, *newShape("Union"));
    else
        enclose(document, only, newShape("Union"));
    return childOf(only, place.back());
}

/** The selected node, or else the first that is shown within the selection or at all, or else a new one. */
Path currentNode(Document& document)
{
    const Path chosen = document.selection().empty() ? Path() : document.selection().back();
    Path found = document.nodePathOf(chosen);
    for (const Path& scope : {chosen, Path()})
        walk(document.top(), [&](osg::Object& item, const Path& path) {
            if (found.empty() && asSdfNode(item) && !isHidden(item) && isWithin(path, scope))
                found = path;
            return found.empty() && !isHidden(item);
        });
    if (!found.empty())
        return found;
    found = {childCount(document.top())};
    document.insert(found, *osg::ref_ptr(new osgSDF::SDFNode));
    return found;
}

/** Sizes a node's first shape, which would otherwise be lost in a large scene, or hide a small one. */
void fitToScene(const Document& document, const Path& nodePath, Shape& shape)
{
    const osg::BoundingSphere& scene = document.top().getBound();
    if (!scene.valid() || scene.radius() == 0.0f)
        return;
    const osg::Matrixd nodeFromWorld = osg::Matrixd::inverse(document.worldMatrix(nodePath));
    const double length = osg::Matrixd::transform3x3(osg::Vec3d(scene.radius(), 0, 0), nodeFromWorld).length();
    fit(shape, length / 2);
    shape.setPosition(snapped(osg::Vec3d(scene.center()) * nodeFromWorld, roundNumber(length / 5)));
}

bool isPlaceable(osg::Object& item)
{
    return asShape(item) || dynamic_cast<osg::MatrixTransform*>(&item);
}

/** The matrix with its Position, Rotation or Scale reset, as `keyword` says. */
osg::Matrixd without(const osg::Matrixd& matrix, const std::string& keyword)
{
    osg::Vec3d position;
    osg::Vec3d scale;
    osg::Quat turn;
    osg::Quat scaleTurn;
    matrix.decompose(position, turn, scale, scaleTurn);
    if (keyword == "Position")
        return matrix * osg::Matrixd::translate(-position);
    return (keyword == "Scale" ? osg::Matrixd(turn) : osg::Matrixd::scale(scale)) * osg::Matrixd::translate(position);
}

/** Adjusts a path after the item at `removed` has gone. */
void closeGap(Path& path, const Path& removed)
{
    const std::size_t level = removed.size() - 1;
    if (path.size() > level && isWithin(path, parentOf(removed)) && path[level] > removed[level])
        --path[level];
}

/** Moves items, in this order, to `place`. Returns their new paths. */
std::vector<Path> relocate(Document& document, const std::vector<Path>& paths, Path place)
{
    struct Moved
    {
        osg::ref_ptr<osg::Object> item;
        osg::Matrixd worldFromParent;
    };
    std::vector<Moved> moved;
    for (const Path& path : paths)
    {
        if (isWithin(parentOf(place), path))
            throw Refusal({"A group cannot contain itself."});
        moved.push_back({&document.at(path), document.worldMatrix(parentOf(path))});
    }
    for (const Path& path : std::set<Path, std::greater<>>(paths.begin(), paths.end()))
    {
        document.remove(path);
        closeGap(place, path);
    }
    place = roomAt(document, place, moved.size());
    place.back() = std::min(place.back(), childCount(document.at(parentOf(place))));
    const osg::Matrixd worldFromParent = document.worldMatrix(parentOf(place));
    std::vector<Path> result;
    std::vector<Path> displaced;
    std::vector<osg::Matrixd> matrices;
    for (const auto& [item, worldFromOldParent] : moved)
    {
        document.insert(place, *item);
        if (worldFromOldParent != worldFromParent && isPlaceable(*item))
        {
            displaced.push_back(place);
            matrices.push_back(matrixOf(*item) * worldFromOldParent * osg::Matrixd::inverse(worldFromParent));
        }
        result.push_back(place);
        ++place.back();
    }
    unshare(document, displaced);
    for (std::size_t i = 0; i < displaced.size(); ++i)
        sdfedit::place(document, displaced[i], matrices[i]);
    return result;
}

}

Problem addShape(Document& document, Shape& shape, const std::string& operatorKind)
{
    return document.edit(std::string("Add ") + shape.className(), [&] {
        Path target = childOf(currentNode(document), 0);
        if (!document.selection().empty() && dynamic_cast<osgSDF::Operator*>(&document.at(document.selection().back())))
            target = document.selection().back();
        if (!document.find(target))
        {
            if (operatorKind != "Union")
                throw Refusal({"There is no shape to act on. Add one, or use Edit > Turn mesh into a shape."});
            fitToScene(document, parentOf(target), shape);
            document.insert(target, shape);
            return document.select({target});
        }
        // A shape that is added to an empty modifier becomes its child.
        const bool isEmpty = !isPrimitive(shapeAt(document, target)) && childCount(document.at(target)) == 0;
        const std::string kind = document.at(target).className();
        if (!isEmpty && kind != operatorKind && !(kind == "Assembly" && operatorKind == "Union"))
            enclose(document, target, newShape(operatorKind));

        Shape& group = shapeAt(document, target);
        const osg::ref_ptr<Shape> unplaced = osg::clone(&group, osg::CopyOp::SHALLOW_COPY);
        for (const char* keyword : {"Scale", "Rotation", "Position"})
            osgSDF::setProperty(*unplaced, keyword, {});
        if (const double length = lengthOf(*unplaced); length > 0.0)
        {
            const osg::BoundingBoxd box = boundsOf(*unplaced);
            const bool isCentered = operatorKind == "Intersect";
            fit(shape, (isCentered ? 1.2 : 0.6) * length);
            // A feature that sticks out, such as a mug's handle, must not pull the new shape off the model's axis.
            osg::Vec3d position = box.center();
            for (int i = 0; i < 3; ++i)
                position[i] = std::abs(position[i]) < (box._max[i] - box._min[i]) / 4 ? 0.0 : position[i];
            position.z() = isCentered ? position.z() : box.zMax();
            shape.setPosition(snapped(position, roundNumber(length / 20)));
        }
        const Path path = childOf(target, childCount(group));
        document.insert(path, shape);
        document.select({path});
    });
}

Problem addNode(Document& document)
{
    return document.edit("Add node", [&] {
        const Path path{childCount(document.top())};
        document.insert(path, *osg::ref_ptr(new osgSDF::SDFNode));
        document.select({path});
    });
}

Problem duplicate(Document& document)
{
    return document.edit("Duplicate", [&] {
        const std::vector<Path> paths = selected(document);
        std::set<const osg::Object*> copies;
        for (auto path = paths.rbegin(); path != paths.rend(); ++path)
        {
            const osg::ref_ptr<osg::Object> copy =
                document.at(*path).clone(osg::CopyOp::DEEP_COPY_NODES | osg::CopyOp::DEEP_COPY_SHAPES);
            document.insert(roomAt(document, childOf(parentOf(*path), path->back() + 1), 1), *copy);
            copies.insert(copy.get());
        }
        std::vector<Path> result;
        walk(document.top(), [&](osg::Object& item, const Path& path) {
            if (copies.erase(&item) != 0)
                result.push_back(path);
            return !copies.empty();
        });
        document.select(result);
    });
}

Problem erase(Document& document)
{
    return document.edit("Delete", [&] {
        const std::vector<Path> paths = selected(document);
        std::for_each(paths.rbegin(), paths.rend(), [&](const Path& path) { document.remove(path); });
        document.select({});
    });
}

Problem rename(Document& document, const Path& path, const std::string& name)
{
    return document.edit("Rename", [&] {
        document.change(path, "Name", std::string(document.at(path).getName()), name,
                        [](osg::Object& item, const std::string& text) { item.setName(text); });
    });
}

Problem setHidden(Document& document, const std::vector<Path>& paths, bool isHidden)
{
    return document.edit(isHidden ? "Hide" : "Show", [&] {
        for (const Path& path : paths)
            document.setHidden(path, isHidden);
    });
}

Problem showAll(Document& document)
{
    return document.edit("Show all", [&] {
        walk(document.top(), [&](osg::Object& /*item*/, const Path& path) {
            document.setHidden(path, false);
            return true;
        });
    });
}

Problem reset(Document& document, const std::string& keyword)
{
    return document.edit("Reset " + keyword, [&] {
        for (const Path& path : selected(document))
        {
            osg::Object& item = document.at(path);
            if (asShape(item))
                document.set(path, keyword, {});
            else if (isPlaceable(item))
                place(document, path, without(matrixOf(item), keyword));
            else
                throw Refusal({"That has no " + keyword + " of its own. Select the transform above it."});
        }
    });
}

Problem wrap(Document& document, const std::string& kind)
{
    return document.edit("Wrap in " + kind, [&] {
        const std::vector<Path> outermost = selected(document);
        std::vector<Path> paths;
        std::copy_if(document.selection().begin(), document.selection().end(), std::back_inserter(paths),
                     [&](const Path& path) { return std::binary_search(outermost.begin(), outermost.end(), path); });
        const Path first = paths[0];
        Shape& shape = shapeAt(document, first);
        const osg::ref_ptr<Shape> group = newShape(kind);
        if (const double length = lengthOf(shape); length > 0.0)
            scaleLengths(*group, roundNumber(length));
        // A modifier is centred on the shape, but Mirror and RepeatAround on the parent's origin.
        const bool isAboutShape = osgSDF::getMaxChildren(*group) == 1 && kind != "Mirror" && kind != "RepeatAround";
        if (isAboutShape && shape.getPosition() != osg::Vec3d())
        {
            group->setPosition(shape.getPosition());
            unshare(document, {first});
            document.set(first, "Position", {});
        }
        enclose(document, first, group);
        paths.erase(paths.begin());
        Path wrapper = first;
        for (const Path& path : std::set<Path, std::greater<>>(paths.begin(), paths.end()))
            closeGap(wrapper, path);
        relocate(document, paths, childOf(first, 1));
        document.select({wrapper});
    });
}

Problem unwrap(Document& document)
{
    return document.edit("Unwrap", [&] {
        const Path path = selected(document).back();
        const osg::ref_ptr<osgSDF::Operator> group = shapeAt(document, path).asOperator();
        if (!group)
            throw Refusal({"Select the operator or modifier to take away."});
        document.remove(path);
        Path next = roomAt(document, path, group->getNumChildren());
        std::vector<Path> result;
        for (unsigned i = 0; i < group->getNumChildren(); ++i, ++next.back())
        {
            document.insert(next, *group->getChild(i));
            result.push_back(next);
        }
        std::vector<std::string> looks;
        for (const osgSDF::PropertyInfo& info : osgSDF::getProperties(*group))
            if (info.group == osgSDF::PropertyInfo::Group::Material &&
                !osgSDF::getProperty(*group, info.keyword).empty())
                looks.push_back(info.keyword);
        if (!looks.empty() || !matrixOf(*group).isIdentity())
            unshare(document, result);
        for (const Path& child : result)
        {
            place(document, child, matrixOf(document.at(child)) * matrixOf(*group));
            for (const std::string& keyword : looks)
                if (osgSDF::getProperty(document.at(child), keyword).empty())
                    document.set(child, keyword, osgSDF::getProperty(*group, keyword));
        }
        document.select(result);
    });
}

Problem changeKind(Document& document, const std::string& kind)
{
    return document.edit("Change to " + kind, [&] {
        for (const Path& path : selected(document))
        {
            Shape& old = shapeAt(document, path);
            const osg::ref_ptr<Shape> shape = newShape(kind);
            if (const double length = lengthOf(old); length > 0.0)
                isPrimitive(*shape) ? fit(*shape, length) : scaleLengths(*shape, roundNumber(length));
            shape->setName(old.getName());
            shape->setHidden(old.getHidden());
            // What the new kind lacks or refuses is dropped.
            for (const osgSDF::PropertyInfo& info : osgSDF::getProperties(old))
                osgSDF::setProperty(*shape, info.keyword, osgSDF::getProperty(old, info.keyword));
            for (unsigned i = 0; i < childCount(old); ++i)
                exchangeChild(*shape, i, nullptr, childAt(old, i));
            document.replace(path, *shape);
        }
    });
}

Problem moveTo(Document& document, Path place)
{
    return document.edit("Regroup", [&] { document.select(relocate(document, selected(document), std::move(place))); });
}

Problem turnIntoShape(Document& document)
{
    return document.edit("Turn into a shape", [&] {
        std::vector<Path> result;
        for (const Path& path : selected(document))
        {
            osg::Object& model = document.at(path);
            bool hasShapes = !model.asNode() || asSdfNode(model);
            walk(model,
                 [&](osg::Object& item, const Path& /*path*/) { return !(hasShapes |= asSdfNode(item) != nullptr); });
            if (hasShapes)
                throw Refusal({"Select a mesh, or a group of meshes only."});
            const osg::ref_ptr<osgSDF::Mesh> mesh = new osgSDF::Mesh;
            if (Warnings warnings; !mesh->setModel(*model.asNode()))
                throw Refusal({warnings.take()});
            const osg::ref_ptr<osgSDF::SDFNode> node = new osgSDF::SDFNode(mesh);
            node->setName(model.getName());
            document.replace(path, *node);
            result.push_back(childOf(path, 0));
        }
        document.select(result);
    });
}

Problem adjustUniform(Document& document, const Path& path, const std::string& name, std::vector<double> numbers)
{
    const osg::ref_ptr<osgSDF::Glsl> probe =
        osg::clone(&dynamic_cast<osgSDF::Glsl&>(document.at(path)), osg::CopyOp::SHALLOW_COPY);
    Warnings warnings;
    if (!probe->setUniform(name, numbers))
    {
        // An int or a bool takes only whole numbers.
        std::transform(numbers.begin(), numbers.end(), numbers.begin(),
                       [](double number) { return std::round(number); });
        if (warnings.take(); !probe->setUniform(name, numbers))
            return {warnings.take()};
    }
    return adjust(document, path, "Uniform", osgSDF::getProperty(*probe, "Uniform"));
}

Problem adjust(Document& document, const Path& path, const std::string& keyword, const osgSDF::PropertyValues& values)
{
    const auto work = [&] {
        osg::Object& item = document.at(path);
        const bool wasSound =
            asShape(item) && isPrimitive(*asShape(item)) && findProblem(*asShape(item)).message.empty();
        // A Glsl has a Source or a File, never both.
        if (dynamic_cast<osgSDF::Glsl*>(&item) && !values.empty() && (keyword == "Source" || keyword == "File"))
            document.set(path, keyword == "Source" ? "File" : "Source", {});
        document.set(path, keyword, values);
        // Ask the shape and not its node: that gives a line number, and works while the shape is hidden.
        if (const Problem problem = wasSound ? findProblem(*asShape(item)) : Problem(); !problem.message.empty())
            throw Refusal(problem);
    };
    return document.edit("Change " + keyword, work, true);
}

}
