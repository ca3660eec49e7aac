#include <osgSDF/src/render/data/GpuField.h>

#include <osgSDF/src/compile/Deformer.h>

namespace osgSDF {
namespace {

/** A draft keeps lists this many times as long: it is several times quicker to build, and a little slower to draw. */
constexpr float draftFactor = 4.0f;

/** What a fine grid takes for each part of a dense tree, such as a molecule. */
constexpr float usualWordsPerLeaf = 360.0f;
/** Such a grid is n times smaller with lists that are n to this power times as long. */
constexpr float lengthExponent = 0.65f;
/** A first frame waits for a grid of at most this part of the limit. */
constexpr float maxFirstShare = 2.0f / 3.0f;

/** OpenGL 3.3 promises a fragment shader 256 uniform vectors, and the view and the host's state need some. */
constexpr std::size_t maxUniformNumbers = 180;

GpuField withGrid(const std::shared_ptr<const Field>& field, PruningGrid::Settings settings, const GpuField* previous,
                  const TapeEdits* edits, const std::atomic<bool>* isCancelled)
{
    GpuField result{field};
    const GridTape& source = result.gridTape.emplace(*field);
    const Tape& tape = source.tape();
    const PruningGrid* grid = previous && previous->grid ? &*previous->grid : nullptr;
    const auto [code, images, kinds] =
        interpreterCode(tape, previous ? previous->code.get() : nullptr, grid ? edits : nullptr);
    std::tie(result.code, result.images) = std::tie(code, images);

    // A grid that turns out too large is built again, so a huge tree starts with lists that are likely to fit.
    const float share =
        usualWordsPerLeaf * static_cast<float>(tape.leaves.size()) / static_cast<float>(settings.limits.words);
    const float excess = share / maxFirstShare;
    const bool isComparable = grid && previous->gridTape && grid->settings.colors == settings.colors;
    const bool isRefining = isComparable && previous->field == field;
    if (!isComparable || isRefining)
    {
        result.isDraft = !isRefining && excess > 1.0f;
        settings.targetLength *= result.isDraft ? excess : std::pow(std::max(share, 1.0f), lengthExponent);
        result.grid = buildPruningGrid(tape, source.needs, LeafBuffer::of(tape, kinds), settings, {}, isCancelled);
        return result;
    }

    const Tape& before = previous->gridTape->tape();
    LeafBuffer leaves = edits ? grid->leaves.patched(tape, edits->leaves)
                        : before.space == tape.space && before.epsilon == tape.epsilon
                            ? grid->leaves.edited(before, tape, kinds)
                            : LeafBuffer::of(tape, kinds);
    const bool reuses = leaves.pool == grid->leaves.pool;
    settings.targetLength *= std::max(draftFactor, excess);
    result.grid = reuses ? buildPruningGrid(tape, source.needs, std::move(leaves), grid->settings, {grid, edits})
                         : buildPruningGrid(tape, source.needs, std::move(leaves), settings);
    result.isDraft = !reuses || previous->isDraft;
    return result;
}

}

double GpuField::work() const
{
    const Tape& tape = field->renderTape();
    if (tape.complexes.empty())
        return static_cast<double>(grid ? grid->longestList : tape.instructions.size());
    double heaviest = 1.0;
    for (const auto& complex : tape.complexes)
        heaviest = std::max<double>(heaviest, complex->primitive->work);
    const auto length = static_cast<double>(grid ? grid->longestList : tape.instructions.size());
    // A deformer's work counts on lists of the usual length in its children.
    const double longer =
        gridTape && gridTape->withChildren ? std::max(length / Deformer::maxUnprunedLeaves, 1.0) : 1.0;
    // A ray takes more steps to reach a complex primitive than a convex one.
    return 2.0 * std::min(heaviest * length, tape.work * longer);
}

float GpuField::coneLipschitz() const
{
    // A grid's lists hold only within their cells, and the steps across a Mirror's planes only along one ray.
    const Tape& tape = field->renderTape();
    if (grid || !tape.frames.empty() || tape.hasEstimates)
        return 0.0f;
    float most = 1.0f;
    for (const Leaf& leaf : tape.leaves)
    {
        if (leaf.isDeformer() || (leaf.complex && leaf.isEndless && !leaf.complex->primitive->code.line.empty() &&
                                  leaf.complex->primitive->code.module.empty()))
            return 0.0f;
        // Over several cells, bricks follow the true distance to within their error.
        if (const ComplexPrimitive* complex = leaf.complex ? leaf.complex->primitive.get() : nullptr)
            most =
                std::max(most, complex->code.module.empty() ? complex->lipschitz : std::min(complex->lipschitz, 1.5f));
    }
    return most;
}

GpuField makeGpuField(const std::shared_ptr<const Field>& field, const GpuFieldSettings& settings,
                      const GpuField* previous, const TapeEdits* edits, const std::atomic<bool>* isCancelled)
{
    if (!field->box.valid())
        return {field, field->refusal};
    try
    {
        const Tape& tape = field->renderTape();
        if (tape.leaves.size() + tape.frames.size() > settings.maxUnrolled || hasPrunedChildren(tape) ||
            UnrolledLayout(tape).instructions + tape.instructions.size() > maxUniformNumbers)
            return withGrid(field, settings.grid, previous, edits, isCancelled);
        const CodedTape coded = unrolledCode(tape);
        return {field, {}, coded.code, coded.images, unrolledNumbers(tape)};
    }
    catch (const Error& error)
    {
        return {field, error.what()};
    }
}

}
