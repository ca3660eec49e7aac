#include "Document.h"

#include <osgDB/FileNameUtils>

#include <algorithm>
#include <utility>

namespace sdfedit {
namespace {

using osgSDF::Problem;

Problem problemOf(osg::Object& node, const std::atomic<bool>& isCancelled = std::atomic<bool>(false))
{
    return shapeOf(node) ? osgSDF::prepare(*shapeOf(node), isCancelled).value_or(Problem{Document::cancelled})
                         : Problem();
}

void check(const Problem& problem)
{
    if (!problem.message.empty())
        throw Refusal(problem);
}

void run(const std::string& name, const Document::Work& work, bool mayCancel)
{
    Document::runner ? Document::runner(name, work, mayCancel) : work(std::atomic<bool>(false));
}

void prepareAll(osg::Group& top, const std::atomic<bool>& isCancelled)
{
    walk(top, [&](osg::Object& item, const Path& /*path*/) {
        if (const osgSDF::Shape* shape = shapeOf(item); shape && !isHidden(item))
            osgSDF::prepare(*shape, isCancelled);
        return item.asNode() && !isHidden(item);
    });
}

bool areEqual(const osgSDF::PropertyValues& a, const osgSDF::PropertyValues& b)
{
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](const auto& x, const auto& y) { return x.numbers == y.numbers && x.text == y.text; });
}

}

Document::Document(osg::Node* scene)
{
    _top->addChild(scene ? scene : new osgSDF::SDFNode);
}

std::uint64_t Document::newNumber()
{
    static std::uint64_t last = 0;
    return ++last;
}

osg::Node& Document::scene() const
{
    return _top->getNumChildren() == 1 ? *_top->getChild(0) : *_top;
}

osg::Object* Document::find(const Path& path) const
{
    osg::Object* item = _top.get();
    for (std::size_t level = 0; item && level < path.size(); ++level)
        item = childAt(*item, path[level]);
    return item;
}

osg::Object& Document::at(const Path& path) const
{
    if (osg::Object* item = find(path))
        return *item;
    throw Refusal({"That is a shared item, and is selected twice."});
}

Path Document::nodePathOf(const Path& path) const
{
    osg::Object* item = _top.get();
    auto end = path.begin();
    for (osg::Object* child = nullptr; end != path.end() && (child = childAt(*item, *end)) && !asShape(*child); ++end)
        item = child;
    return holdsShape(*item) ? Path(path.begin(), end) : Path();
}

osgSDF::ParameterOwner* Document::ownerOf(const Path& path) const
{
    osg::Object* item = find(path);
    return dynamic_cast<osgSDF::ParameterOwner*>(item && asShape(*item) ? &at(nodePathOf(path)) : item);
}

osg::Matrixd Document::worldMatrix(const Path& path) const
{
    osg::Matrixd matrix;
    osg::Object* item = _top.get();
    for (std::size_t level = 0; level < path.size() && (item = childAt(*item, path[level])); ++level)
        matrix.preMult(matrixOf(*item));
    return matrix;
}

std::vector<Path> Document::outermostSelection() const
{
    std::vector<Path> paths = _selection;
    std::sort(paths.begin(), paths.end());
    std::vector<Path> outermost;
    for (Path& path : paths)
        if (outermost.empty() || !isWithin(path, outermost.back()))
            outermost.push_back(std::move(path));
    return outermost;
}

bool Document::isSelected(const Path& path) const
{
    return std::find(_selection.begin(), _selection.end(), path) != _selection.end();
}

void Document::select(std::vector<Path> paths)
{
    paths.erase(
        std::remove_if(paths.begin(), paths.end(), [&](const Path& path) { return path.empty() || !find(path); }),
        paths.end());
    _selection = std::move(paths);
    _revision = newNumber();
}

void Document::toggleSelected(const Path& path)
{
    std::vector<Path> paths = _selection;
    if (isSelected(path))
        paths.erase(std::find(paths.begin(), paths.end(), path));
    else
        paths.push_back(path);
    select(paths);
}

Problem Document::perform(const std::string& name, const std::function<void()>& work, bool isGesture, bool mayCancel)
{
    const std::vector<Path> before = _selection;
    Problem problem;
    const auto workAndBuild = [&](const std::atomic<bool>& isCancelled) {
        work();
        for (const auto& [node, wasSound] : _touched)
        {
            const Problem found = problemOf(*node, isCancelled);
            check(isCancelled ? Problem{cancelled} : wasSound ? found : Problem());
        }
    };
    try
    {
        run(name, workAndBuild, mayCancel);
    }
    catch (const std::exception& error)
    {
        const auto* refusal = dynamic_cast<const Refusal*>(&error);
        problem = refusal ? refusal->problem : Problem{error.what()};
    }
    _touched.clear();
    std::vector<Step> steps{{name, std::exchange(_pending, {}), before}};
    std::vector<Step> dropped;
    if (!problem.message.empty())
        replayAndBuild(steps, dropped, false);
    else if (!steps[0].changes.empty())
        record(std::move(steps[0]), isGesture);
    return problem;
}

void Document::record(Step step, bool isGesture)
{
    if (!isGesture || !_isInGesture)
    {
        _undoneBefore = std::exchange(_undone, {});
        _done.push_back({step.name, {}, step.selectionBefore});
    }
    std::vector<Change>& changes = _done.back().changes;
    const bool isRepeat = std::equal(step.changes.begin(), step.changes.end(),
                                     changes.end() - std::min(changes.size(), step.changes.size()), changes.end(),
                                     [](auto& a, auto& b) { return a.item && a.item == b.item && a.what == b.what; });
    for (std::size_t i = 0; i < step.changes.size(); ++i)
        if (isRepeat)
            changes[changes.size() - step.changes.size() + i].forward = std::move(step.changes[i].forward);
        else
            changes.push_back(std::move(step.changes[i]));
    select(_selection);
    _done.back().selectionAfter = _selection;
    _done.back().state = newNumber();
    _isInGesture = isGesture;
}

void Document::cancelGesture()
{
    std::vector<Step> dropped;
    if (_isInGesture && replayAndBuild(_done, dropped, false).message.empty())
        _undone = std::exchange(_undoneBefore, {});
}

void Document::build() const
{
    run(
        "Building", [&](const std::atomic<bool>& isCancelled) { prepareAll(*_top, isCancelled); }, false);
}

Problem Document::replayAndBuild(std::vector<Step>& from, std::vector<Step>& to, bool isForward)
{
    Problem problem;
    const auto work = [&](const std::atomic<bool>& isCancelled) {
        problem = replay(from, to, isForward);
        prepareAll(*_top, isCancelled);
    };
    if (!from.empty())
        run(isForward ? "Redo" : "Undo", work, false);
    return problem;
}

Problem Document::replay(std::vector<Step>& from, std::vector<Step>& to, bool isForward)
{
    if (from.empty())
        return {};
    _isInGesture &= &from != &_done && &from != &_undone;
    const std::vector<Change>& changes = from.back().changes;
    const auto nth = [&](std::size_t n) -> const Change& { return changes[isForward ? n : changes.size() - 1 - n]; };
    std::size_t count = 0;
    try
    {
        for (; count < changes.size(); ++count)
            (isForward ? nth(count).forward : nth(count).back)();
    }
    catch (const Refusal& refusal)
    {
        while (count-- > 0)
            (isForward ? nth(count).back : nth(count).forward)();
        return refusal.problem;
    }
    to.push_back(std::move(from.back()));
    from.pop_back();
    select(isForward ? to.back().selectionAfter : to.back().selectionBefore);
    _structure = newNumber();
    return {};
}

void Document::apply(const Path& path, Change change)
{
    if (osg::Object* node = &at(nodePathOf(path)); _touched.count(node) == 0)
        _touched[node] = problemOf(*node).message.empty();
    change.forward();
    _pending.push_back(std::move(change));
}

std::function<void()> Document::restorerOf(const Path& path, const std::string& keyword) const
{
    const osg::ref_ptr<osg::Object> item = &at(path);
    const osg::ref_ptr<osg::Object> node = dynamic_cast<osg::Object*>(ownerOf(path));
    return [=, values = osgSDF::getProperty(*item, keyword), texts = osgSDF::getExpressions(*item, keyword)] {
        check(osgSDF::setProperty(*item, keyword, values));
        const std::vector<std::string> now = osgSDF::getExpressions(*item, keyword);
        for (std::size_t i = 0; node && i < now.size(); ++i)
            if (const std::string text = i < texts.size() ? texts[i] : ""; text != now[i])
                dynamic_cast<osgSDF::ParameterOwner&>(*node).setExpression(*item, keyword, i, text);
    };
}

void Document::set(const Path& path, const std::string& keyword, const osgSDF::PropertyValues& values)
{
    const osg::ref_ptr<osg::Object> item = &at(path);
    if (!areEqual(osgSDF::getProperty(*item, keyword), values))
        apply(path, {[=] { check(osgSDF::setProperty(*item, keyword, values)); }, restorerOf(path, keyword), item.get(),
                     keyword});
}

void Document::setExpression(const Path& path, const std::string& keyword, std::size_t index, const std::string& text)
{
    const osg::ref_ptr<osg::Object> item = &at(path), node = dynamic_cast<osg::Object*>(ownerOf(path));
    const std::vector<std::string> before = osgSDF::getExpressions(*item, keyword);
    if (node && text != (index < before.size() ? before[index] : ""))
        apply(path,
              {[=] { check(dynamic_cast<osgSDF::ParameterOwner&>(*node).setExpression(*item, keyword, index, text)); },
               restorerOf(path, keyword)});
}

void Document::setParameter(const Path& path, const std::string& name,
                            const std::optional<osgSDF::ParameterInfo>& parameter)
{
    const osg::ref_ptr<osg::Object> node = dynamic_cast<osg::Object*>(ownerOf(path));
    if (!node)
        throw Refusal({"Select a shape or its node first."});
    auto& owner = dynamic_cast<osgSDF::ParameterOwner&>(*node);
    std::optional<osgSDF::ParameterInfo> before;
    std::size_t place = 0;
    for (const osgSDF::ParameterInfo& known : owner.getParameters())
        if (!before && osgDB::equalCaseInsensitive(known.name, name))
            before = known;
        else
            place += before ? 0 : 1;
    const auto setter = [&](const std::optional<osgSDF::ParameterInfo>& info) {
        return [node, &owner, name, info, place] {
            check(info ? owner.declareParameter(*info, place) : owner.removeParameter(name));
        };
    };
    apply(path, {setter(parameter), setter(before), node.get(), "Parameter " + name});
}

void Document::setHidden(const Path& path, bool hides)
{
    osg::Node* node = at(path).asNode();
    if (isHidden(at(path)) == hides)
        return;
    if (!node)
        return change(path, "Hidden", !hides, hides,
                      [](osg::Object& shape, bool is) { asShape(shape)->setHidden(is); });
    osg::Node::NodeMask& shown = _shownMasks.try_emplace(node, ~0u).first->second;
    shown = hides ? node->getNodeMask() : shown;
    change(path, "NodeMask", node->getNodeMask(), hides ? 0u : shown,
           [](osg::Object& item, unsigned mask) { item.asNode()->setNodeMask(mask); });
}

void Document::exchange(const Path& path, osg::Object* removed, osg::Object* added)
{
    const osg::ref_ptr<osg::Object> parent = &at(parentOf(path));
    const osg::ref_ptr<osg::Object> before = removed;
    const osg::ref_ptr<osg::Object> after = added;
    const unsigned index = std::min(path.back(), childCount(*parent));
    apply(parentOf(path), {[=] { exchangeChild(*parent, index, before.get(), after.get()); },
                           [=] { exchangeChild(*parent, index, after.get(), before.get()); }});
    _structure = newNumber();
}

}
