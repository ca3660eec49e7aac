#include <osgSDF/render/Model.h>

namespace osgSDF {
namespace {

/** A draft keeps lists this many times as long: it is several times quicker to build, and a little slower to draw. */
constexpr float draftFactor = 4.0f;

Model withCells(const std::shared_ptr<const Field>& field, CellTree cells, bool isDraft, const Model* previous)
{
    if (!cells.pool)
        return {field, {}, {}, {}, cells.refusal};
    return {field, cellCode(field->tape, previous ? previous->code.get() : nullptr), {}, std::move(cells), {}, isDraft};
}

}

Model makeModel(const std::shared_ptr<const Field>& field, const ModelSettings& settings, const Model* previous,
                const std::atomic<bool>* isCancelled)
{
    const Tape& tape = field->tape;
    if (!field->box.valid())
        return {field, {}, {}, {}, field->refusal};
    if (tape.leaves.size() + tape.frames.size() <= settings.largestStraightTape)
        return {field, straightCode(tape), straightNumbers(tape), {}, {}};
    if (!previous || !previous->cells || previous->field == field ||
        previous->cells->settings.colors != settings.cells.colors)
        return withCells(field, buildCellTree(tape, LeafStore::of(tape), settings.cells, nullptr, isCancelled), false,
                         previous);

    const Tape& before = previous->field->tape;
    const CellTree& cells = *previous->cells;
    LeafStore leaves = before.space == tape.space && before.noise == tape.noise ? cells.leaves.edited(before, tape)
                                                                                : LeafStore::of(tape);
    if (leaves.pool == cells.leaves.pool)
        return withCells(field, buildCellTree(tape, std::move(leaves), cells.settings, &cells), previous->isDraft,
                         previous);

    CellTree::Settings draft = settings.cells;
    draft.goodList *= draftFactor;
    return withCells(field, buildCellTree(tape, std::move(leaves), draft), true, previous);
}

}
