#include <osgSDF/render/Model.h>

namespace osgSDF {
namespace {

bool canShareCells(const Model& previous, const Tape& tape, const CellTree::Settings& settings)
{
    const Tape& before = previous.field->tape;
    return previous.cells && before.space == tape.space && before.noise == tape.noise &&
           previous.cells->settings.colors == settings.colors &&
           previous.cells->settings.worthwhileSaving == settings.worthwhileSaving;
}

}

Model makeModel(std::shared_ptr<const Field> field, const ModelSettings& settings, const Model* previous)
{
    const Tape& tape = field->tape;
    if (!field->box.valid())
        return {field, {}, {}, {}, field->refusal};
    if (tape.leaves.size() + tape.frames.size() <= settings.largestStraightTape)
        return {field, straightCode(tape), straightNumbers(tape), {}, {}};

    CellTree cells = previous && canShareCells(*previous, tape, settings.cells)
                         ? buildCellTree(tape, previous->cells->leaves.edited(previous->field->tape, tape), settings.cells, &*previous->cells)
                         : buildCellTree(tape, LeafStore::of(tape), settings.cells);
    if (!cells.pool)
        return {field, {}, {}, {}, cells.refusal};
    return {field, cellCode(tape), {}, std::move(cells), {}};
}

}
