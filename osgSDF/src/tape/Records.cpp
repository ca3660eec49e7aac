#include <osgSDF/src/tape/Records.h>

#include <osgSDF/src/shapes/Registry.h>

namespace osgSDF {
namespace {

FrameRecord recordOf(const Frame& frame, bool isLast)
{
    const auto mirrors = [&](unsigned axis) { return frame.axes & (1u << axis) ? 1.0f : 0.0f; };
    return {frame.rows, {mirrors(0), mirrors(1), mirrors(2)}, isLast ? 1.0f : 0.0f};
}

std::uint32_t roundedUpToLeaves(std::size_t texels)
{
    return static_cast<std::uint32_t>((texels + texelsPerLeaf - 1) / texelsPerLeaf * texelsPerLeaf);
}

}

std::uint32_t texelsOf(const Leaf& leaf)
{
    if (!leaf.complex)
        return texelsPerLeaf;
    // Unrolled code holds the addresses that follow, so a table gets room to grow before they change.
    std::uint32_t room = texelsPerLeaf;
    while (room < texelsIn<ComplexRecord> + leaf.complex->primitive->numbers.size())
        room += leaf.isDeformer() ? texelsPerLeaf : room;
    return texelsPerLeaf + room;
}

void appendLeaf(std::vector<Texel>& texels, const Leaf& leaf, std::uint32_t frames, unsigned complexKind)
{
    const std::size_t start = texels.size();
    const auto [a, b, c, d] = leaf.arguments;
    append(texels, LeafRecord{leaf.center,
                              {a, b, c, d},
                              Int(frames),
                              leaf.rows,
                              leaf.offset,
                              Int(leaf.material),
                              Int(leaf.complex ? leaf.complex->firstChild : 0),
                              leaf.color});
    if (!leaf.complex)
        return;
    const auto& [primitive, scale, bandWidth, ownBox, index, firstChild] = *leaf.complex;
    // No ray meets a box that is out at the edge of what floats hold.
    const osg::BoundingBoxd box = ownBox.valid() ? ownBox : osg::BoundingBoxd(1e17, 1e17, 1e17, 1e17, 1e17, 1e17);
    append(texels,
           ComplexRecord{scale, 1.0f / scale, primitive->lipschitz, Int(complexKind), toGpu(box._min * scale),
                         toGpu(bandWidth), toGpu(box._max * scale), leaf.isDeformer() ? 0.0f : primitive->work / 4,
                         Int(evaluatingTypeOf(leaf)), Int(!primitive->code.color.empty()),
                         primitive->images.empty() ? 0.0f : tagOf(primitive->images.front().get()),
                         Int(primitive->isRedistanced), primitive->childRanges});
    texels.insert(texels.end(), primitive->numbers.begin(), primitive->numbers.end());
    texels.resize(start + texelsOf(leaf));
}

void appendFramePath(std::vector<Texel>& texels, const Tape& tape, std::uint32_t frame)
{
    std::vector<const Frame*> path;
    for (std::uint32_t each = frame; each != none; each = tape.frames[each].parent)
        path.insert(path.begin(), &tape.frames[each]);
    for (const Frame* each : path)
        append(texels, recordOf(*each, each == &tape.frames[frame]));
    texels.resize(roundedUpToLeaves(texels.size()));
}

UnrolledLayout::UnrolledLayout(const Tape& tape)
{
    for (const Leaf& leaf : tape.leaves)
        leaves.push_back(std::exchange(instructions, instructions + texelsOf(leaf)));
    for (std::uint32_t frame = 0; frame < tape.frames.size(); ++frame)
    {
        framePaths.push_back(instructions);
        frames.push_back(instructions);
        for (std::uint32_t above = tape.frames[frame].parent; above != none; above = tape.frames[above].parent)
            frames.back() += texelsIn<FrameRecord>;
        instructions = roundedUpToLeaves(frames.back() + texelsIn<FrameRecord>);
    }
}

std::vector<Texel> unrolledNumbers(const Tape& tape)
{
    const UnrolledLayout layout(tape);
    std::vector<Texel> numbers;
    for (const Leaf& leaf : tape.leaves)
        appendLeaf(numbers, leaf,
                   leaf.frame == none ? 0 : (layout.framePaths[leaf.frame] - numbers.size()) / texelsPerLeaf);
    for (std::uint32_t frame = 0; frame < tape.frames.size(); ++frame)
        appendFramePath(numbers, tape, frame);
    for (const Instruction& instruction : tape.instructions)
    {
        const std::uint32_t flags = instruction.flags & ~Instruction::isChamfer;
        const float blend = instruction.has(Instruction::isChamfer) ? -instruction.blend : instruction.blend;
        const Leaf* leaf = instruction.leaf == none ? nullptr : &tape.leaves[instruction.leaf];
        append(numbers,
               leaf ? InstructionRecord{Int(flags | instructionBitsOf(*leaf)),
                                        -Int(numbers.size() - layout.leaves[leaf->index]), Int(kindOf(*leaf)), blend}
                    : InstructionRecord{Int(flags | InstructionBits::pops), 0, 0, blend});
    }
    return numbers;
}

unsigned kindOf(const Leaf& leaf)
{
    static const ShapeType* const first = builtInTypes().data();
    return leaf.complex ? 255 : static_cast<unsigned>(leaf.type - first);
}

int evaluatingTypeOf(const Leaf& complexLeaf)
{
    const std::vector<ShapeType>& types = builtInTypes();
    const auto found = std::find_if(types.begin(), types.end(), [&](const ShapeType& type) {
        const ShaderCode& code = complexLeaf.complex->primitive->code;
        return complexLeaf.isDeformer() ? &type == complexLeaf.type && type.isGeneralDeformer()
                                        : type.formula && type.formula->field == code.field &&
                                              type.formula->isColorLayer == code.isColorLayer;
    });
    return found == types.end() ? -1 : static_cast<int>(found - types.begin());
}

// A deformer's records are written before the node's images are numbered, so they go by their addresses.
float tagOf(const Raster* image)
{
    return static_cast<float>(reinterpret_cast<std::uintptr_t>(image) / alignof(Raster) % (1u << 24));
}

}
