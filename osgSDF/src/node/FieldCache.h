#pragma once

#include <osgSDF/src/field/FieldPatcher.h>
#include <osgSDF/src/field/SolidSet.h>
#include <osgSDF/src/render/data/GpuField.h>
#include <osgSDF/src/util/Parallel.h>

#include <osg/Node>

#include <chrono>
#include <unordered_map>

namespace osgSDF {

/** Caches what is compiled from a root shape, for all nodes that draw it. After edits, it rebuilds when next asked. */
class FieldCache : public ShapeObserver
{
public:
    static std::shared_ptr<FieldCache> of(Shape& shape);
    /** Null if it has none. */
    static std::shared_ptr<FieldCache> find(const Shape& shape);
    explicit FieldCache(Shape& shape);

    Shape* shape() const { return _shape.get(); }

    /** Every edit dirties the bounds of the nodes that are added here. Add a node again when its band changes. */
    void addUser(osg::Node& user, const NarrowBand& band);
    void removeUser(osg::Node& user);

    /** These are safe from several cull threads, but not during an edit. */
    std::shared_ptr<const Field> field();
    std::shared_ptr<const GpuField> gpuField();
    std::shared_ptr<const SolidSet> solids();

    /** Call it in the update traversal. An animated shape is rebuilt, as after an edit. */
    void setTime(double time);
    /** A still shape gets no update traversal. If an edit animates it, it starts from this time. */
    void noteTime(double time) { _time = time; }
    /** Whether the shape began with a complex primitive, which may need the time before its first frame. */
    bool mayNeedTime() const { return _mayNeedTime; }

    /** Counts the edits, but for those that only move or turn a root that is a CSG operator. */
    std::uint64_t formRevision() const { return _formRevision; }

    /** Makes the pruning grid keep the colours inside the solid too, which the caps of clip planes show. */
    void keepInnerColors();
    /** Makes the field right within a LitScene's band too, from now on. Returns whether that has changed it. */
    bool widenBand(const NarrowBand& band);
    void setSettings(const GpuFieldSettings& settings);

    void shapeChanged(const ShapeEdit& edit) override;
    std::size_t userCount() const override { return _users.size(); }
    bool anyUser(const NodePredicate& matches) const override
    {
        return std::any_of(_users.begin(), _users.end(), [&](const auto& user) { return matches(*user.first); });
    }

private:
    GpuFieldSettings settingsFor(const Field& field) const;
    std::optional<Field> patched();
    void refine();

    const osg::ref_ptr<Shape> _shape;
    const bool _mayNeedTime;
    std::unordered_map<osg::Node*, NarrowBand> _users;
    /** Covers every user's band. It shrinks only when one of theirs does. */
    NarrowBand _band;
    /** The widest that a LitScene has asked for. */
    NarrowBand _sceneBand;
    /** The edits since the field was made, and their shapes, kept alive. Unset if the field cannot be patched. */
    std::optional<std::vector<ShapeEdit>> _edits;
    std::vector<osg::ref_ptr<const Shape>> _editedShapes;

    std::recursive_mutex _mutex;
    GpuFieldSettings _settings;
    std::shared_ptr<const Field> _field;
    std::optional<FieldPatcher> _patcher;
    std::shared_ptr<const GpuField> _gpuField;
    /** What patches have done since the field of `_gpuField`. Unset if there are many, or after a compile. */
    std::optional<TapeEdits> _tapeEdits;
    std::shared_ptr<const SolidSet> _solids;
    std::uint64_t _formRevision = 0;
    std::atomic<bool> _isFieldStale = true;
    std::atomic<double> _time = 0.0;
    bool _isGpuFieldStale = true;
    bool _keepsInnerColors = false;

    /** A large edit gets a coarse grid, the draft. Once edits pause, a background task builds the fine one. */
    std::chrono::steady_clock::time_point _draftTime;
    std::shared_ptr<const GpuField> _refined;
    /** It writes `_refined`, so it is declared last, to be destroyed first. */
    std::optional<BackgroundTask> _refining;
};

}
