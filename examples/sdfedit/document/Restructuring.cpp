#include "Restructuring.h"

#include "Palette.h"
#include "Placing.h"

#include <osg/MatrixTransform>

#include <set>

namespace sdfedit {
namespace {

using osgSDF::Shape;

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

}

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

void enclose(Document& document, const Path& path, const osg::ref_ptr<Shape>& group)
{
    exchangeChild(*group, 0, nullptr, &shapeAt(document, path));
    document.replace(path, *group);
}

Path roomAt(Document& document, const Path& place, std::size_t count, bool isForShapes)
{
    const Path parentPath = parentOf(place);
    osg::Object& parent = document.at(parentPath);
    const unsigned most = asShape(parent)                     ? osgSDF::getMaxChildren(*asShape(parent))
                          : holdsShape(parent) && isForShapes ? 1
                                                              : 0;
    const unsigned shapes = asShape(parent) ? childCount(parent) : shapeOf(parent) ? 1 : 0;
    Path only = childOf(parentPath, childCount(parent) - shapes);
    if (most != 1 || shapes + count <= 1)
        return most == 1 ? only : place;
    if (shapes == 0)
        document.insert(only, *newShape("Union"));
    else
        enclose(document, only, newShape("Union"));
    return childOf(only, place.back() - std::min(place.back(), only.back()));
}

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

bool isPlaceable(osg::Object& item)
{
    return asShape(item) || dynamic_cast<osg::MatrixTransform*>(&item);
}

void closeGap(Path& path, const Path& removed)
{
    const std::size_t level = removed.size() - 1;
    if (path.size() > level && isWithin(path, parentOf(removed)) && path[level] > removed[level])
        --path[level];
}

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
    place = roomAt(document, place, moved.size(), !moved.empty() && asShape(*moved[0].item));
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

std::vector<osg::ref_ptr<osg::Object>> operatorsAbove(const Document& document, const std::vector<Path>& paths)
{
    std::vector<osg::ref_ptr<osg::Object>> operators;
    for (Path path : paths)
        for (path.pop_back(); asShape(document.at(path)); path.pop_back())
            operators.emplace_back(&document.at(path));
    return operators;
}

void dropEmptied(Document& document, const std::vector<osg::ref_ptr<osg::Object>>& operators)
{
    const std::set<osg::ref_ptr<osg::Object>> candidates(operators.begin(), operators.end());
    std::vector<Path> selection = document.selection();
    for (;;)
    {
        Path found;
        walk(document.top(), [&](osg::Object& item, const Path& path) {
            if (found.empty() && childCount(item) == 0 && candidates.count(&item) != 0)
                found = path;
            return found.empty();
        });
        if (found.empty())
            return document.select(selection);
        document.remove(found);
        for (Path& path : selection)
            closeGap(path, found);
    }
}

}
