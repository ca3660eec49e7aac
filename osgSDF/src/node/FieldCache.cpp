#include <osgSDF/src/node/FieldCache.h>

namespace osgSDF {
namespace {

constexpr std::size_t maxPatchedEdits = 32;

/** If the fine grid passes a limit or does not fit in memory, the draft stays for good. */
GpuField refined(const GpuField& draft, const GpuFieldSettings& settings, const std::atomic<bool>& isCancelled)
{
    GpuField kept = draft;
    kept.isDraft = false;
    try
    {
        const GpuField fine = makeGpuField(draft.field, settings, &draft, nullptr, &isCancelled);
        return fine.code ? fine : kept;
    }
    catch (const std::bad_alloc&)
    {
        return kept;
    }
}

}

FieldCache::FieldCache(Shape& shape) : _shape(&shape), _mayNeedTime(ShapeAccess::mayHaveComplex(shape)) {}

void FieldCache::setTime(double time)
{
    const std::lock_guard lock(ShapeAccess::linkMutex());
    if (_time.exchange(time) != time && _field && _field->isAnimated)
        shapeChanged({});
}

std::shared_ptr<FieldCache> FieldCache::find(const Shape& shape)
{
    const std::lock_guard lock(ShapeAccess::linkMutex());
    return std::static_pointer_cast<FieldCache>(ShapeAccess::observer(const_cast<Shape&>(shape)).lock());
}

std::shared_ptr<FieldCache> FieldCache::of(Shape& shape)
{
    const std::lock_guard lock(ShapeAccess::linkMutex());
    std::shared_ptr<FieldCache> cache = find(shape);
    if (!cache)
        ShapeAccess::observer(shape) = cache = std::make_shared<FieldCache>(shape);
    return cache;
}

void FieldCache::addUser(osg::Node& user, const NarrowBand& band)
{
    const std::lock_guard lock(ShapeAccess::linkMutex());
    const NarrowBand before = std::exchange(_users[&user], band);
    const bool hasShrunk = before.width > band.width || before.relativeWidth > band.relativeWidth;
    NarrowBand widest = hasShrunk ? band.widenedTo(_sceneBand) : band.widenedTo(_band);
    for (auto other = _users.begin(); hasShrunk && other != _users.end(); ++other)
        widest = widest.widenedTo(other->second);
    if (!(std::exchange(_band, widest) == widest))
        shapeChanged({});
}

void FieldCache::removeUser(osg::Node& user)
{
    const std::lock_guard lock(ShapeAccess::linkMutex());
    _users.erase(&user);
}

void FieldCache::shapeChanged(const ShapeEdit& edit)
{
    _formRevision += edit.kind != ShapeEdit::Kind::Moved || edit.shape != _shape || isPrimitive(*_shape);
    const auto isRepeated = [&](const ShapeEdit& last) {
        return edit.kind == ShapeEdit::Kind::Moved && last.kind == edit.kind && last.shape == edit.shape;
    };
    if (!_edits || edit.kind == ShapeEdit::Kind::Other || _edits->size() == maxPatchedEdits)
        _edits.reset();
    else if (_edits->empty() || !isRepeated(_edits->back()))
    {
        _edits->push_back(edit);
        _editedShapes.emplace_back(edit.shape);
    }

    // Computing a bound refreshes the field, so while it is stale every bound is still dirty.
    if (!_isFieldStale.exchange(true))
        for (const auto& user : _users)
            user.first->dirtyBound();
}

std::shared_ptr<const Field> FieldCache::field()
{
    const std::lock_guard lock(_mutex);
    if (_isFieldStale)
    {
        std::optional<Field> next = patched();
        if (!next)
        {
            _patcher.reset();
            _tapeEdits.reset();
            next = makeField(*_shape, _field && _field->box.valid() ? &_field->tape.space : nullptr, _time, _band);
        }
        _field = std::make_shared<const Field>(std::move(*next));
        if (_patcher || _field->tree)
            _edits.emplace();
        _editedShapes.clear();
        _isFieldStale = false;
        _isGpuFieldStale = true;
        _solids.reset();
    }
    return _field;
}

std::optional<Field> FieldCache::patched()
{
    const std::optional<std::vector<ShapeEdit>> edits = std::exchange(_edits, std::nullopt);
    if (!edits)
        return {};
    FieldPatcher& patcher = _patcher ? *_patcher : _patcher.emplace(*_field);
    std::optional<Field> field = patcher.patch(*_field, *edits, _band);
    const TapeEdits& last = patcher.lastEdits();
    if (_tapeEdits && _tapeEdits->boxes.size() + last.boxes.size() <= 2 * maxPatchedEdits &&
        _tapeEdits->leaves.size() <= manyLeaves)
        _tapeEdits->append(last);
    else
        _tapeEdits.reset();
    return field;
}

std::shared_ptr<const SolidSet> FieldCache::solids()
{
    const std::lock_guard lock(_mutex);
    const std::shared_ptr<const Field> current = field();
    if (!_solids)
        _solids = std::make_shared<const SolidSet>(current, _shape.get(), _time);
    return _solids;
}

std::shared_ptr<const GpuField> FieldCache::gpuField()
{
    const std::lock_guard lock(_mutex);
    if (_isFieldStale || _isGpuFieldStale)
    {
        _refining.reset();
        _refined.reset();
        const std::shared_ptr<const Field> current = field();
        _gpuField = std::make_shared<const GpuField>(
            makeGpuField(current, settingsFor(*current), _gpuField.get(), _tapeEdits ? &*_tapeEdits : nullptr));
        _tapeEdits.emplace();
        _isGpuFieldStale = false;
        _draftTime = std::chrono::steady_clock::now();
    }
    else if (_gpuField->isDraft)
        refine();
    return _gpuField;
}

GpuFieldSettings FieldCache::settingsFor(const Field& field) const
{
    GpuFieldSettings settings = _settings;
    if (_keepsInnerColors && field.renderTape().hasSeveralColors)
        settings.grid.colors = Pruner::Colors::Throughout;
    return settings;
}

void FieldCache::refine()
{
    using namespace std::chrono_literals;
    if (_refining && _refining->isDone())
    {
        _gpuField = std::move(_refined);
        _refining.reset();
    }
    else if (!_refining && std::chrono::steady_clock::now() - _draftTime > 300ms)
    {
        _refining.emplace([this, draft = _gpuField, settings = settingsFor(*_field)](const auto& isCancelled) {
            _refined = std::make_shared<const GpuField>(refined(*draft, settings, isCancelled));
        });
    }
}

void FieldCache::keepInnerColors()
{
    const std::lock_guard lock(_mutex);
    _isGpuFieldStale |= !std::exchange(_keepsInnerColors, true) && _field && _field->renderTape().hasSeveralColors;
}

bool FieldCache::widenBand(const NarrowBand& band)
{
    const std::lock_guard lock(_mutex);
    _sceneBand = _sceneBand.widenedTo(band);
    if (_band.widenedTo(band) == _band)
        return false;
    _band = _band.widenedTo(band);
    // This is in the cull, where bounds must not be dirtied. A band changes none.
    _edits.reset();
    _isFieldStale = true;
    field();
    return true;
}

void FieldCache::setSettings(const GpuFieldSettings& settings)
{
    const std::lock_guard lock(_mutex);
    _settings = settings;
    _gpuField.reset();
    _isGpuFieldStale = true;
}

osg::BoundingBoxd Shape::getBoundingBox() const
{
    // The root shape of a node has its field already.
    const std::shared_ptr<FieldCache> cache = FieldCache::find(*this);
    return cache ? cache->field()->box : makeField(*this).box;
}

osg::BoundingSphered Shape::getBound() const
{
    const osg::BoundingBoxd box = getBoundingBox();
    if (isEndless(box))
        return {osg::Vec3d(), infinity};
    return box.valid() ? osg::BoundingSphered(box.center(), box.radius()) : osg::BoundingSphered();
}

}
