#include "Commands.h"

#include "Numbers.h"
#include "Palette.h"
#include "Placing.h"
#include "Restructuring.h"
#include "Typing.h"
#include "Warnings.h"

#include <osgSDF/Glsl>
#include <osgSDF/HeightField>
#include <osgSDF/Mesh>
#include <osgSDF/Operators>
#include <osgSDF/Thread>

#include <osg/MatrixTransform>

#include <set>

namespace sdfedit {
namespace {

using osgSDF::Problem;
using osgSDF::Shape;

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

/** Sets what goes with a property. A Thread that has its usual pitch keeps the usual one. */
void setWithOthers(Document& document, const Path& path, const std::string& keyword, const std::function<void()>& set)
{
    osg::Object& item = document.at(path);
    const auto* thread = keyword == "Diameter" ? dynamic_cast<osgSDF::Thread*>(&item) : nullptr;
    const bool isCoarse = thread && thread->getPitch() == coarsePitchOf(thread->getDiameter());
    set();
    if (isCoarse)
        document.set(path, "Pitch", {{{coarsePitchOf(thread->getDiameter())}}});
    if (const auto* field = dynamic_cast<osgSDF::HeightField*>(&item); field && keyword == "Image")
        document.set(path, "Size", {{sizeForImage(*field)}});
}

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
            document.insert(roomAt(document, childOf(parentOf(*path), path->back() + 1), 1, asShape(*copy) != nullptr),
                            *copy);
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

Problem duplicateLinked(Document& document)
{
    return document.edit("Duplicate linked", [&] {
        const Path path = selected(document).back();
        osg::Object& item = document.at(path);
        // The link has a transform of its own, which the shared item cannot have.
        const osg::ref_ptr<osg::Object> link =
            asShape(item) ? static_cast<osg::Object*>(new osgSDF::Union) : new osg::MatrixTransform;
        link->setName(item.getName().empty() ? "link" : "link to " + item.getName());
        exchangeChild(*link, 0, nullptr, &item);
        const Path place = roomAt(document, childOf(parentOf(path), path.back() + 1), 1, asShape(item) != nullptr);
        document.insert(place, *link);
        document.select({place});
    });
}

Problem wrapInNode(Document& document, const std::string& kind)
{
    return document.edit("Wrap in " + kind, [&] {
        Path path = selected(document).back();
        path = asShape(document.at(path)) ? document.nodePathOf(path) : path;
        const osg::ref_ptr<osg::Node> item = document.at(path).asNode();
        const osg::ref_ptr<osg::Group> group = newGroup(kind, *item);
        document.replace(path, *group);
        document.select({childCount(*group) > 1 ? childOf(path, 1) : path});
    });
}

Problem erase(Document& document)
{
    return document.edit("Delete", [&] {
        const std::vector<Path> paths = selected(document);
        const auto operators = operatorsAbove(document, paths);
        std::for_each(paths.rbegin(), paths.rend(), [&](const Path& path) { document.remove(path); });
        document.select({});
        dropEmptied(document, operators);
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
    return document.edit("Regroup", [&] {
        const auto operators = operatorsAbove(document, selected(document));
        document.select(relocate(document, selected(document), std::move(place)));
        dropEmptied(document, operators);
    });
}

Replacements shapesOfModels(const Document& document)
{
    Replacements nodes;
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
        nodes.emplace_back(path, node);
    }
    return nodes;
}

Problem replaceNodes(Document& document, const std::string& name, const Replacements& nodes)
{
    return document.edit(name, [&] {
        std::vector<Path> result;
        for (const auto& [path, node] : nodes)
        {
            document.replace(path, *node);
            result.push_back(childOf(path, 0));
        }
        document.select(result);
    });
}

Problem enter(Document& document, const Path& path, const std::string& keyword, std::size_t index,
              const std::string& text)
{
    return document.edit("Change " + keyword, [&] {
        const double number = evaluate(document.ownerOf(path), text);
        if (readsNames(text))
            return setWithOthers(document, path, keyword, [&] { document.setExpression(path, keyword, index, text); });
        osgSDF::PropertyValues values = osgSDF::getProperty(document.at(path), keyword);
        for (const osgSDF::PropertyInfo& info : osgSDF::getProperties(document.at(path)))
            if (info.keyword == keyword && values.empty())
                values = {{info.defaults}};
        numberAt(values, index) = number;
        setWithOthers(document, path, keyword, [&] { document.set(path, keyword, values); });
        document.setExpression(path, keyword, index, "");
    });
}

Problem setParameter(Document& document, const Path& path, const std::string& name,
                     const std::optional<osgSDF::ParameterInfo>& parameter, bool isGesture)
{
    return document.edit((parameter ? "Set " : "Remove ") + name, [&] { document.setParameter(path, name, parameter); },
                         isGesture);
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
        setWithOthers(document, path, keyword, [&] { document.set(path, keyword, values); });
        // Ask the shape and not its node: that gives a line number, and works while the shape is hidden.
        if (const Problem problem = wasSound ? findProblem(*asShape(item)) : Problem(); !problem.message.empty())
            throw Refusal(problem);
    };
    return document.edit("Change " + keyword, work, true);
}

}
