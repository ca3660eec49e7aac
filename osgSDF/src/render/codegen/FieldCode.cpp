#include <osgSDF/src/render/codegen/FieldCode.h>

#include <osgSDF/src/accel/PruningGrid.h>
#include <osgSDF/src/render/codegen/Layouts.h>
#include <osgSDF/src/render/codegen/UnrolledCode.h>
#include <osgSDF/src/shapes/Registry.h>
#include <osgSDF/src/util/WeakCache.h>

namespace osgSDF {
namespace {

using std::to_string;

std::string defineFlag(const std::string& name, bool value)
{
    return define("ANY_" + name, value ? "true" : "false");
}

void addLeafFeatures(const Tape& tape, TapeFeatures& features)
{
    features.hasFrames |= !tape.frames.empty();
    features.hasOffsets |= tape.hasOffsets;
    for (const Leaf& leaf : tape.leaves)
    {
        features.hasNegation |= leaf.isNegated || leaf.color.a() < 0.0f;
        if (!leaf.complex)
            features.kinds |= std::uint64_t(1) << kindOf(leaf);
        else if (const Deformer* deformer = deformerOf(leaf))
            for (const Tape& child : deformer->children)
                addLeafFeatures(child, features);
    }
}

TapeFeatures featuresOf(const Tape& tape, TapeFeatures features)
{
    addLeafFeatures(tape, features);
    for (std::size_t object = 0; object < tape.objectCount(); ++object)
    {
        unsigned depth = 0;
        for (std::size_t index = tape.startOf(object); index < tape.startOf(object + 1); ++index)
        {
            const Instruction& instruction = tape.instructions[index];
            features.flags |= instruction.flags;
            depth += instruction.has(Instruction::pushes) ? 1 : instruction.leaf == none ? -1 : 0;
            features.stackDepth = std::max(features.stackDepth, depth - 1);
        }
    }
    return features;
}

/** Edits bring no new kind of combine, and no deeper stack. */
TapeFeatures featuresAfter(const TapeEdits& edits, const Tape& tape, TapeFeatures features)
{
    for (const std::uint32_t leaf : edits.leaves)
        if (leaf < tape.leaves.size())
            features.kinds |= std::uint64_t(1) << kindOf(tape.leaves[leaf]);
    return features;
}

std::string call(std::string_view function, const std::string& leading, const Primitive& primitive)
{
    std::string text = std::string(function) + "(" + leading;
    for (unsigned i = 0; i < primitive.argumentCount; ++i)
        text += ", arguments[" + to_string(i) + "]";
    return text + ")";
}

/**
 * Starts the code with two functions that choose among the tape's primitives, unless `kind` is a constant:
 * osgSDF_primitive, the gradient and the value, and osgSDF_endRange, the ends of lines below and above a segment.
 */
FieldCode primitiveCode(const TapeFeatures& features)
{
    FieldCode code;
    std::string value = features.kinds == 0 ? "vec4(0.0)" : "";
    std::string range = "vec2(here.w + extent * dot(here.xyz, direction), "
                        "osgSDF_primitive(kind, point + extent * direction, arguments).w)";
    for (std::size_t kind = 0; kind < builtInTypes().size(); ++kind)
    {
        if ((features.kinds >> kind & 1) == 0)
            continue;
        const Primitive& primitive = *builtInTypes()[kind].primitive;
        for (const std::string_view module : builtInTypes()[kind].modules)
            code.primitives += includeOf(module);
        const auto choice = [&](const std::string& of) { return "kind == " + to_string(kind) + " ? " + of + "\n: "; };
        // The kinds that are declared first are the commonest, so they are tested first.
        const std::string own = call(primitive.function, "point", primitive);
        value += features.kinds >> kind == 1 ? own : choice(own);
        code.hasLooseBounds |= primitive.hasOnlyLipschitzBound();
        if (primitive.hasOnlyLipschitzBound())
            range.insert(0, choice("here.w + vec2(-extent, extent) * length(direction)"));
        else if (!primitive.isConvex)
            range.insert(0, choice(call(primitive.segmentBounds.name, "point, extent * direction", primitive)));
    }
    code.primitives += "vec4 osgSDF_primitive(int kind, vec3 point, vec4 arguments)\n{ return " + value + "; }\n" +
                       "vec2 osgSDF_endRange(int kind, vec3 point, vec3 direction, float extent, vec4 here, " +
                       "vec4 arguments)\n{ return " + range + "; }\n";
    code.defines = define("HAS_FRAMES", features.hasFrames) + defineFlag("FRAMED", features.hasFrames) +
                   defineFlag("OFFSET", features.hasOffsets);
    code.stepPolicy = "segment_tracing.glsl";
    return code;
}

FieldCode primitiveCode(const Tape& tape, const TapeFeatures& features)
{
    FieldCode code = primitiveCode(features);
    code.hasLooseBounds |= !tape.complexes.empty();
    code.defines += defineFlag("LOOSE", code.hasLooseBounds) + defineFlag("COMPLEX", !tape.complexes.empty()) +
                    defineFlag("ESTIMATE", tape.hasEstimates);
    return code;
}

std::shared_ptr<const FieldCode> interned(FieldCode code)
{
    return cached<FieldCode>(code.defines + code.primitives + code.tape + std::string(code.stepPolicy),
                             [&] { return std::make_shared<const FieldCode>(std::move(code)); });
}

/** Those of `kinds` that are not within a deformer. Each that the tape's own interpreter names is compiled into it. */
std::set<unsigned> outermostKinds(const Tape& tape, const std::vector<unsigned>& kinds)
{
    std::size_t end = kinds.empty() ? 0 : tape.instructions.size();
    for (const auto& use : tape.complexes)
        end = use->firstChild == 0 ? end : std::min(end, tape.startOf(use->firstChild));
    std::set<unsigned> outermost;
    for (std::size_t i = 0; i < end; ++i)
        if (const std::uint32_t leaf = tape.instructions[i].leaf; leaf != none && tape.leaves[leaf].complex)
            outermost.insert(kinds[tape.leaves[leaf].complex->index]);
    return outermost;
}

// clang-format off
const std::pair<const char*, std::uint32_t> gridConstants[] = {
    {"EMPTY", PruningGrid::empty}, {"SOLID", PruningGrid::solid}, {"CROSSED", PruningGrid::crossed},
    {"DIVIDED", PruningGrid::divided}, {"KIND_MASK", PruningGrid::kindMask}, {"IS_WIDE", PruningGrid::isWide},
    {"ADDRESS_SHIFT", PruningGrid::addressShift}, {"LENGTH_MASK", PruningGrid::lengthMask},
    {"FIRST_EMPTY_SHIFT", PruningGrid::firstEmptyShift}, {"LAST_EMPTY_SHIFT", PruningGrid::lastEmptyShift},
    {"PUSHES", Instruction::pushes}, {"INTERSECTS", Instruction::intersects}, {"CUTS", Instruction::cuts},
    {"IS_EXPONENTIAL", Instruction::isExponential}, {"IS_CHAMFER", Instruction::isChamfer},
    {"IS_SWAPPED", Instruction::isSwapped}, {"POPS", InstructionBits::pops}, {"IS_NEGATED", InstructionBits::isNegated},
    {"IS_UPRIGHT", InstructionBits::isUpright}, {"IS_FRAMED", InstructionBits::isFramed},
    {"SLOT_SHIFT", PruningGrid::slotShift}, {"PRIMITIVE_MASK", PruningGrid::primitiveMask}};
// clang-format on

std::string interpreterDefines(const TapeFeatures& features)
{
    std::string text = define("HAS_GRID", "1") + define("TAPE_LENGTH(tape)", "(tape.end - tape.first)") +
                       define("STACK_DEPTH", features.stackDepth) + defineFlag("NEGATED", features.hasNegation) +
                       defineFlag("INTERSECTS", (features.flags & Instruction::intersects) != 0) +
                       defineFlag("EXPONENTIAL", (features.flags & Instruction::isExponential) != 0) +
                       defineFlag("CHAMFER", (features.flags & Instruction::isChamfer) != 0);
    // The top of the stack is always stack[0], since a variable index would move the array out of registers.
    const auto copy = [](unsigned to, unsigned from) {
        return "stack[" + to_string(to) + "] = stack[" + to_string(from) + "], ";
    };
    std::string push, pop;
    for (unsigned i = 0; i < features.stackDepth; ++i)
    {
        push.insert(0, copy(i + 1, i));
        pop += copy(i, i + 1);
    }
    text += define("PUSH", push + "true") + define("POP", pop + "true");
    for (const auto& [name, value] : gridConstants)
        text += define(name, to_string(value) + "u");
    return text + define("CHILD_PADDING", "(1.0 / " + to_string(std::lround(1.0f / PruningGrid::childPadding)) + ".0)");
}

}

CodedTape unrolledCode(const Tape& tape)
{
    FieldCode code = primitiveCode(tape, featuresOf(tape, {}));
    code.defines += define("HAS_GRID", "0") + define("IS_PRUNED", "false") +
                    define("TAPE_LENGTH(tape)", tape.instructions.size()) +
                    define("NUMBER_COUNT", unrolledNumbers(tape).size());
    ComplexWriter complexes;
    const std::string functions = unrolledFunctions(tape, complexes);
    code.tape = complexes.text() + functions;

    const Leaf& leaf = tape.leaves.front();
    const bool isOneFormula =
        tape.leaves.size() == 1 && tape.frames.empty() && !tape.hasOffsets && leaf.complex && !deformerOf(leaf);
    if (isOneFormula && tape.hasEstimates)
        code.stepPolicy = "sphere_tracing.glsl";
    else if (isOneFormula && leaf.type == findType("SphereSector") && !leaf.isRedistanced() && !leaf.isNegated)
        code.stepPolicy = "sector_roots.glsl";
    return {interned(std::move(code)), complexes.images(), {}};
}

CodedTape interpreterCode(const Tape& tape, const FieldCode* previous, const TapeEdits* edits)
{
    const TapeFeatures earlier = previous ? previous->features : TapeFeatures();
    const TapeFeatures features = edits ? featuresAfter(*edits, tape, earlier) : featuresOf(tape, earlier);
    FieldCode code = primitiveCode(tape, features);
    code.features = features;
    code.defines += define("IS_PRUNED", "true") + interpreterDefines(features);

    ComplexWriter complexes;
    std::vector<unsigned> kinds;
    bool nestsInterpreters = false;
    for (auto leaf = tape.leaves.begin(); kinds.size() < tape.complexes.size() && leaf != tape.leaves.end(); ++leaf)
        if ((*leaf).complex)
        {
            kinds.push_back(complexes.kindOf(*leaf));
            nestsInterpreters |= (*leaf).complex->firstChild != 0;
        }
    // NVIDIA's compiler takes over twice as long if it tries to unroll such deep loops. Others ignore this.
    code.defines += nestsInterpreters ? "#pragma optionNV(unroll none)\n" : "";
    code.tape =
        includeOf("field/instructions.glsl") + complexes.text() + interpreterOf("osgSDF", outermostKinds(tape, kinds));
    return {interned(std::move(code)), complexes.images(), kinds};
}

std::string anyBoundsDefines()
{
    return define("ANY_LOOSE", "(osgSDF_view_hasLooseBounds != 0)") +
           define("ANY_ESTIMATE", "(osgSDF_view_hasEstimates != 0)");
}

const std::shared_ptr<const FieldCode>& generalCode(Generality generality)
{
    const auto make = [](const StackDepths& depths) {
        TapeFeatures all{0, ~0u, true, true, true, depths.values};
        for (std::size_t kind = 0; kind < builtInTypes().size(); ++kind)
            all.kinds |= builtInTypes()[kind].primitive ? std::uint64_t(1) << kind : 0;
        FieldCode code = primitiveCode(all);
        code.defines += anyBoundsDefines() + defineFlag("COMPLEX", true) +
                        define("IS_PRUNED", "(osgSDF_general_hasGrid != 0)") + interpreterDefines(all) +
                        define("CALL_DEPTH", depths.calls);
        code.tape = includeOf("field/instructions.glsl") + anyComplexCode() + includeOf("field/general.glsl");
        return std::make_shared<const FieldCode>(std::move(code));
    };
    // Never destroyed, as a draw thread may outlive the statics.
    static const auto* const codes = new std::array{make(usualDepths), make(fullDepths)};
    return (*codes)[generality == Generality::Full];
}

}
