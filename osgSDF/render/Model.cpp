#include <osgSDF/render/Model.h>

#include <osgSDF/tree/ShapeProblem.h>

namespace osgSDF {
namespace {

/** A draft keeps lists this many times as long: it is several times quicker to build, and a little slower to draw. */
constexpr float draftFactor = 4.0f;

/** OpenGL 3.3 promises a fragment shader 256 uniform vectors, and the view and the host's state need some. */
constexpr std::size_t mostUniformNumbers = 180;

Model withCells(const std::shared_ptr<const Field>& field, CodedTape coded, CellTree cells, bool isDraft)
{
    if (!cells.pool)
        return {field, {}, {}, {}, cells.refusal};
    return {field, std::move(coded.code), {}, std::move(cells), {}, isDraft, std::move(coded.images)};
}

bool isSmall(const Tape& tape, const ModelSettings& settings)
{
    if (tape.leaves.size() + tape.frames.size() > settings.largestStraightTape)
        return false;
    return tape.bodies.empty() || straightNumbers(tape).size() <= mostUniformNumbers;
}

Model largeModel(const std::shared_ptr<const Field>& field, const ModelSettings& settings, const Model* previous,
                 const std::atomic<bool>* isCancelled)
{
    const Tape& tape = field->drawnTape();
    const CodedTape coded = cellCode(tape, previous ? previous->code.get() : nullptr);
    const std::vector<unsigned>& kinds = coded.bodyKinds;
    if (!previous || !previous->cells || previous->field == field ||
        previous->cells->settings.colors != settings.cells.colors)
        return withCells(field, coded,
                         buildCellTree(*field, LeafStore::of(tape, kinds), settings.cells, nullptr, isCancelled),
                         false);

    const Tape& before = previous->field->drawnTape();
    const CellTree& cells = *previous->cells;
    LeafStore leaves = before.space == tape.space && before.noise == tape.noise
                           ? cells.leaves.edited(before, tape, kinds)
                           : LeafStore::of(tape, kinds);
    if (leaves.pool == cells.leaves.pool)
        return withCells(field, coded, buildCellTree(*field, std::move(leaves), cells.settings, &cells),
                         previous->isDraft);

    CellTree::Settings draft = settings.cells;
    draft.goodList *= draftFactor;
    return withCells(field, coded, buildCellTree(*field, std::move(leaves), draft), true);
}

}

double Model::work() const
{
    const Tape& tape = field->drawnTape();
    const double steps = cells                 ? cells->longestList
                         : tape.bodies.empty() ? 0.0
                                               : static_cast<double>(tape.steps.size());
    float heaviest = 1.0f;
    for (const auto& use : tape.bodies)
        heaviest = std::max(heaviest, use->body->work);
    // A body takes more steps to reach than a convex primitive does.
    return tape.bodies.empty() ? steps : 2.0 * std::min<double>(steps * heaviest, tape.work);
}

float Model::groundSlope() const
{
    const Tape& tape = field->drawnTape();
    float slope = 0.0f;
    for (std::size_t i = 0; !cells && tape.frames.empty() && i < tape.startOf(1); ++i)
    {
        const Leaf* leaf = tape.steps[i].leaf == none ? nullptr : &tape.leaves[tape.steps[i].leaf];
        if (!leaf || !leaf->use)
            continue;
        if (!leaf->isEndless || leaf->use->body->code.line.empty())
            return 0.0f;
        // The Lipschitz constant is for all octaves at their steepest together.
        slope = std::max({slope, 1.2f, 0.125f * leaf->use->body->slope});
    }
    return slope;
}

Model makeModel(const std::shared_ptr<const Field>& field, const ModelSettings& settings, const Model* previous,
                const std::atomic<bool>* isCancelled)
{
    if (!field->box.valid())
        return {field, {}, {}, {}, field->refusal};
    try
    {
        if (!isSmall(field->drawnTape(), settings))
            return largeModel(field, settings, previous, isCancelled);
        CodedTape coded = straightCode(field->drawnTape());
        return {field, std::move(coded.code),  straightNumbers(field->drawnTape()), {}, {},
                false, std::move(coded.images)};
    }
    catch (const ShapeProblem& problem)
    {
        return {field, {}, {}, {}, problem.what()};
    }
}

}
