#pragma once

#include "Tree.h"

#include <osg/Group>

#include <atomic>
#include <functional>
#include <map>

namespace sdfedit {

/** A scene, what is selected in it, and the steps that can be undone. */
class Document
{
public:
    /** Work that may be slow. It may give up once the flag is set. */
    using Work = std::function<void(const std::atomic<bool>& isCancelled)>;
    /** Runs work to its end, and keeps the window alive meanwhile. It does not touch any document. */
    using Runner = std::function<void(const std::string& name, const Work& work, bool mayCancel)>;
    /** For all documents. Without one, work is done on the caller's thread. */
    static inline Runner runner;

    /** The message of an edit that was. */
    static constexpr const char* cancelled = "Cancelled";

    /** With no scene, it has one node with no shape. */
    explicit Document(osg::Node* scene = nullptr);

    /** The root above the scene. Its path is empty. */
    osg::Group& top() const { return *_top; }
    /** What a file holds: the top, or its only child. */
    osg::Node& scene() const;
    osg::Object* find(const Path& path) const;
    /** Throws Refusal if there is no such item. */
    osg::Object& at(const Path& path) const;
    /** The path to an item, if it is a node that holds a shape, or to the node of a shape. Otherwise empty. */
    Path nodePathOf(const Path& path) const;
    /** That whose parameters an item's expressions read, or null. */
    osgSDF::ParameterOwner* ownerOf(const Path& path) const;
    /** From an item's own space to the world. */
    osg::Matrixd worldMatrix(const Path& path) const;

    /** In the order in which the items were selected. */
    const std::vector<Path>& selection() const { return _selection; }
    /** The selected items that are not within another selected one, in the tree's order. */
    std::vector<Path> outermostSelection() const;
    bool isSelected(const Path& path) const;
    void select(std::vector<Path> paths);
    void toggleSelected(const Path& path);

    /**
     * Runs `work` as one step. If it throws, is cancelled, or leaves a node that cannot be drawn, nothing has changed.
     * The edits of a gesture, such as a drag, join in one step until endGesture().
     */
    osgSDF::Problem edit(const std::string& name, const std::function<void()>& work, bool isGesture = false)
    {
        return perform(name, work, isGesture, true);
    }
    /** For work that does what cannot be taken back, such as writing a file. */
    osgSDF::Problem editWithoutCancel(const std::string& name, const std::function<void()>& work)
    {
        return perform(name, work, false, false);
    }
    /** Builds what the next frame would have to. An edit does so by itself. */
    void build() const;
    void endGesture() { _isInGesture = false; }
    /** Reverts the gesture, and leaves no trace of it in the history. */
    void cancelGesture();
    bool isInGesture() const { return _isInGesture; }

    // The changes that `work` may make. They throw Refusal.

    void set(const Path& path, const std::string& keyword, const osgSDF::PropertyValues& values);
    /** `index` counts a property's numbers. An empty text leaves the number as it is. */
    void setExpression(const Path& path, const std::string& keyword, std::size_t index, const std::string& text);
    /** Of the item's owner. With nothing, it removes the parameter. */
    void setParameter(const Path& path, const std::string& name, const std::optional<osgSDF::ParameterInfo>& parameter);
    void insert(const Path& path, osg::Object& item) { exchange(path, nullptr, &item); }
    void replace(const Path& path, osg::Object& item) { exchange(path, &at(path), &item); }
    void remove(const Path& path) { exchange(path, &at(path), nullptr); }
    /** A node that is shown again gets the mask that it had. */
    void setHidden(const Path& path, bool hides);
    /** Changes any other value of an item. `assign(item, value)` stores it. */
    template <class Value, class Assign>
    void change(const Path& path, const std::string& what, const Value& before, const Value& after, Assign assign)
    {
        const osg::ref_ptr<osg::Object> item = &at(path);
        if (before != after)
            apply(path, {[=] { assign(*item, after); }, [=] { assign(*item, before); }, item.get(), what});
    }

    /** Empty if there is no such step. */
    std::string undoName() const { return _done.empty() ? "" : _done.back().name; }
    std::string redoName() const { return _undone.empty() ? "" : _undone.back().name; }
    /** These fail, and change nothing, only if a file that a shape named has gone. */
    osgSDF::Problem undo() { return replayAndBuild(_done, _undone, false); }
    osgSDF::Problem redo() { return replayAndBuild(_undone, _done, true); }

    /** Identifies the scene's content: equal numbers mean equal scenes, and an undo restores the earlier number. */
    std::uint64_t state() const { return _done.empty() ? _firstState : _done.back().state; }
    /** Changes with the scene and with the selection. */
    std::uint64_t revision() const { return _revision; }
    /** Changes when items come or go. */
    std::uint64_t structure() const { return _structure; }

private:
    struct Change
    {
        std::function<void()> forward;
        std::function<void()> back;
        /** Of two changes in a gesture to the same value, the later replaces the earlier. Null for the structure. */
        const osg::Object* item = nullptr;
        std::string what = {};
    };
    struct Step
    {
        std::string name;
        std::vector<Change> changes;
        std::vector<Path> selectionBefore;
        std::vector<Path> selectionAfter = {};
        std::uint64_t state = 0;
    };

    static std::uint64_t newNumber();
    osgSDF::Problem perform(const std::string& name, const std::function<void()>& work, bool isGesture, bool mayCancel);
    void exchange(const Path& path, osg::Object* removed, osg::Object* added);
    void apply(const Path& path, Change change);
    /** A function that gives a property the values and the expressions that it has now. */
    std::function<void()> restorerOf(const Path& path, const std::string& keyword) const;
    void record(Step step, bool isGesture);
    osgSDF::Problem replayAndBuild(std::vector<Step>& from, std::vector<Step>& to, bool isForward);
    osgSDF::Problem replay(std::vector<Step>& from, std::vector<Step>& to, bool isForward);

    osg::ref_ptr<osg::Group> _top = new osg::Group;
    std::vector<Path> _selection;
    std::vector<Step> _done;
    std::vector<Step> _undone;
    /** The redo stack as it was before the last step, to restore if that step is cancelled. */
    std::vector<Step> _undoneBefore;
    std::map<osg::ref_ptr<osg::Node>, osg::Node::NodeMask> _shownMasks;
    std::vector<Change> _pending;
    /** The nodes that the pending changes touch, and whether each could be drawn before. */
    std::map<osg::ref_ptr<osg::Object>, bool> _touched;
    bool _isInGesture = false;
    std::uint64_t _firstState = newNumber();
    std::uint64_t _revision = newNumber();
    std::uint64_t _structure = newNumber();
};

}
