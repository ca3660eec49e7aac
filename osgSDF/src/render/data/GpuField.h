#pragma once

#include <osgSDF/src/render/codegen/FieldCode.h>
#include <osgSDF/src/render/data/GridTape.h>

namespace osgSDF {

/** All that a draw needs of a shape. It never changes, so the draw thread can use it while the shape is edited. */
struct GpuField
{
    std::shared_ptr<const Field> field;
    /** Which limit the shape passes, if any. */
    std::string refusal = {};
    /** Null if there is nothing to draw. */
    std::shared_ptr<const FieldCode> code = {};
    std::vector<std::shared_ptr<const Raster>> images = {};
    /** A small tape has unrolled code and its numbers. A large one has a grid. */
    std::vector<Texel> numbers = {};
    std::optional<PruningGrid> grid = {};
    std::optional<GridTape> gridTape = {};
    /** The grid is coarser than the settings ask, to be ready sooner: after a large edit, or for a huge tree. */
    bool isDraft = false;

    /** About what a pixel costs at worst, in instructions. */
    double work() const;
    /** The most that the first object's value changes across a cone, for each unit of length. 0 if that is not known.
     */
    float coneLipschitz() const;
};

/** Whether its values are right only within the narrow band that it was made for. */
inline bool needsBand(const GpuField& gpuField)
{
    return gpuField.grid || !gpuField.field->tape.complexes.empty();
}

struct GpuFieldSettings
{
    /** The most leaves and frames that are unrolled. */
    std::size_t maxUnrolled = 12;
    PruningGrid::Settings grid;
};

/** Reuses what the edits since `previous` have left alone. With no edits, it builds anew. `edits` may list them. */
GpuField makeGpuField(const std::shared_ptr<const Field>& field, const GpuFieldSettings& settings,
                      const GpuField* previous, const TapeEdits* edits = nullptr,
                      const std::atomic<bool>* isCancelled = nullptr);

}
