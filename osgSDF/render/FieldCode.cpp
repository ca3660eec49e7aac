#include <osgSDF/render/FieldCode.h>

#include <osgSDF/field/CellTree.h>

#include <map>
#include <mutex>

namespace osgSDF {
namespace {

using std::to_string;

std::string boolean(bool value)
{
    return value ? "true" : "false";
}

std::string define(const std::string& name, const std::string& value)
{
    return "#define OSGSDF_" + name + " " + value + "\n";
}

bool anyStep(const Tape& tape, Step::Flag flag)
{
    return std::any_of(tape.steps.begin(), tape.steps.end(), [&](const Step& step) { return step.has(flag); });
}

std::string call(std::string_view function, const std::string& leading, const Primitive& primitive)
{
    std::string text = std::string(function) + "(" + leading;
    for (unsigned i = 0; i < primitive.kernel.argumentCount; ++i)
        text += ", arguments[" + to_string(i) + "]";
    return text + ")";
}

/** The dispatch over the kinds of primitive in the tape. A constant kind folds it away. */
std::string primitiveFunctions(const Tape& tape)
{
    std::vector<bool> isUsed(declarations().size());
    for (const Leaf& leaf : tape.leaves)
        isUsed[kindOf(leaf)] = true;

    std::string sample;
    std::string bounds;
    for (std::size_t kind = 0; kind < isUsed.size(); ++kind)
    {
        if (!isUsed[kind])
            continue;
        const Primitive& primitive = *declarations()[kind].primitive;
        const std::string test = "    if (kind == " + to_string(kind) + ")\n    ";
        sample.insert(0, (sample.empty() ? "" : test) + "    return " + call(primitive.function, "point", primitive) + ";\n");
        if (!primitive.isConvex())
            bounds += test + "    return " + call(primitive.boundsFunction, "point, reach * direction", primitive) + ";\n";
    }
    return "vec4 osgSDF_primitive(int kind, vec3 point, vec4 arguments)\n{\n" + sample + "}\n" +
           "vec2 osgSDF_endBounds(int kind, vec3 point, vec3 direction, float reach, vec4 here, vec4 arguments)\n{\n" + bounds +
           "    return vec2(here.w + reach * dot(here.xyz, direction),\n"
           "                osgSDF_primitive(kind, point + reach * direction, arguments).w);\n}\n";
}

std::shared_ptr<const FieldCode> shared(FieldCode code)
{
    struct Registry
    {
        std::mutex mutex;
        std::map<std::string, std::weak_ptr<const FieldCode>> codes;
    };
    // Never destroyed: a host may keep nodes in statics of its own.
    static auto* const registry = new Registry;

    const std::lock_guard lock(registry->mutex);
    const auto entry = registry->codes.try_emplace(code.declarations + code.functions).first;
    if (auto known = entry->second.lock())
        return known;
    const auto forget = [key = entry->first](const FieldCode* unused) {
        const std::unique_ptr<const FieldCode> owned(unused);
        const std::lock_guard forgetLock(registry->mutex);
        const auto found = registry->codes.find(key);
        if (found != registry->codes.end() && found->second.expired())
            registry->codes.erase(found);
    };
    std::shared_ptr<const FieldCode> fresh(new FieldCode(std::move(code)), forget);
    entry->second = fresh;
    return fresh;
}

/** Writes the span and the surface function side by side. Each value is named after its place on the stack. */
class StraightWriter
{
public:
    explicit StraightWriter(const Tape& tape) : _tape(tape) {}

    std::string write()
    {
        for (std::size_t frame = 0; frame < _tape.frames.size(); ++frame)
            writeFrame(frame);
        for (std::size_t index = 0; index < _tape.steps.size(); ++index)
        {
            const Step& step = _tape.steps[index];
            if (step.leaf != none)
                writeLeaf(step.leaf);
            if (!step.has(Step::starts))
                writeFold(step, index);
        }
        return "vec3 osgSDF_fieldSpan(osgSDF_Ray ray, inout osgSDF_Probe probe)\n{\n" + _span + "    return " +
               _stack.back() + ";\n}\nosgSDF_Surface osgSDF_fieldSurface(vec3 point)\n{\n" +
               "    osgSDF_Place place = osgSDF_Place(point, mat3(1.0));\n" + _surface + "    return " + _stack.back() + ";\n}\n";
    }

private:
    static std::string suffix(std::size_t frame) { return frame == none ? "" : to_string(frame); }

    void writeFrame(std::size_t frame)
    {
        const std::string address = to_string(_tape.leaves.size() * texelsPerLeaf + frame * texelsPerFrame);
        const std::string parent = suffix(_tape.frames[frame].parent);
        _span += "    osgSDF_Ray ray" + suffix(frame) + " = osgSDF_mirrorRay(" + address + ", ray" + parent + ", probe);\n";
        _surface += "    osgSDF_Place place" + suffix(frame) + " = osgSDF_mirrorPlace(" + address + ", place" + parent + ");\n";
    }

    void writeLeaf(std::uint32_t index)
    {
        const Leaf& leaf = _tape.leaves[index];
        const std::string name = "value" + to_string(index);
        const std::string frame = suffix(leaf.frame);
        // Whether a leaf is upright is one of its numbers, so the code cannot count on it.
        const std::string arguments = to_string(kindOf(leaf)) + ", " + to_string(index * texelsPerLeaf) + ", false, " +
                                      (leaf.isNegated ? "-1.0" : "1.0");
        const std::string surface = "osgSDF_leafSurface(" + arguments + ", place" + frame + ".point)";
        _span += "    vec3 " + name + " = osgSDF_leafSpan(" + arguments + ", ray" + frame + ", probe);\n";
        _surface += "    osgSDF_Surface " + name + " = " +
                    (frame.empty() ? surface : "osgSDF_leaveFrame(" + surface + ", place" + frame + ")") + ";\n";
        _stack.push_back(name);
    }

    void writeFold(const Step& step, std::size_t index)
    {
        const std::string right = _stack.back();
        _stack.pop_back();
        const std::string& left = _stack.back();
        const std::size_t address = _tape.leaves.size() * texelsPerLeaf + _tape.frames.size() * texelsPerFrame + index / 4;
        const std::string operands = step.has(Step::isSwapped) ? right + ", " + left : left + ", " + right;
        const std::string sense = step.has(Step::intersects) ? "-1.0" : "1.0";
        const std::string blend = "osgSDF_number(" + to_string(address) + ")[" + to_string(index % 4) + "], " +
                                  boolean(step.has(Step::isExponential));
        _span += "    " + left + " = osgSDF_foldSpans(" + operands + ", " + sense + ", " + blend + ", probe);\n";
        _surface += "    " + left + " = osgSDF_foldSurfaces(" + operands + ", " + sense + ", " + blend + ", " +
                    boolean(step.has(Step::cuts)) + ");\n";
    }

    const Tape& _tape;
    std::vector<std::string> _stack;
    std::string _span;
    std::string _surface;
};

std::string cellConstants()
{
    const std::pair<const char*, std::uint32_t> bits[] = {{"EMPTY", CellTree::empty},
                                                          {"SOLID", CellTree::solid},
                                                          {"CROSSED", CellTree::crossed},
                                                          {"DIVIDED", CellTree::divided},
                                                          {"KIND_MASK", CellTree::kindMask},
                                                          {"IS_WIDE", CellTree::isWide},
                                                          {"ADDRESS_SHIFT", CellTree::addressShift},
                                                          {"STARTS", Step::starts},
                                                          {"INTERSECTS", Step::intersects},
                                                          {"IS_EXPONENTIAL", Step::isExponential},
                                                          {"CUTS", Step::cuts},
                                                          {"IS_SWAPPED", Step::isSwapped},
                                                          {"POPS", CellTree::pops},
                                                          {"IS_NEGATED", CellTree::isNegated},
                                                          {"IS_UPRIGHT", CellTree::isUpright},
                                                          {"IS_FRAMED", CellTree::isFramed},
                                                          {"SLOT_SHIFT", CellTree::slotShift},
                                                          {"PRIMITIVE_MASK", CellTree::primitiveMask}};
    std::string text;
    for (const auto& [name, value] : bits)
        text += define(name, to_string(value) + "u");
    return text + define("MAX_LEVEL", to_string(CellTree::maxLevel)) + define("STACK_DEPTH", to_string(maxStackDepth)) +
           define("TEXELS_PER_LEAF", to_string(texelsPerLeaf)) + define("TEXELS_PER_FRAME", to_string(texelsPerFrame));
}

}

std::vector<Texel> straightNumbers(const Tape& tape)
{
    std::vector<Texel> numbers;
    for (const Leaf& leaf : tape.leaves)
        appendLeaf(numbers, leaf, none);
    for (const Frame& frame : tape.frames)
        appendFrame(numbers, frame);
    for (std::size_t index = 0; index < tape.steps.size(); ++index)
    {
        if (index % 4 == 0)
            numbers.push_back({});
        numbers.back()[index % 4] = tape.steps[index].blend;
    }
    return numbers;
}

std::shared_ptr<const FieldCode> straightCode(const Tape& tape)
{
    return shared({define("CELLS", "0") + define("STEP_COUNT", to_string(tape.steps.size())) +
                       "uniform vec4 osgSDF_numbers[" +
                       to_string(straightNumbers(tape).size()) + "];\n#define osgSDF_number(i) osgSDF_numbers[i]\n" +
                       primitiveFunctions(tape),
                   StraightWriter(tape).write()});
}

std::shared_ptr<const FieldCode> cellCode(const Tape& tape)
{
    return shared({define("CELLS", "1") + define("STEP_COUNT", "(osgSDF_endStep - osgSDF_firstStep)") +
                       define("ANY_INTERSECTS", boolean(anyStep(tape, Step::intersects))) +
                       define("ANY_NEGATED", boolean(anyStep(tape, Step::cuts))) +
                       define("ANY_EXPONENTIAL", boolean(anyStep(tape, Step::isExponential))) +
                       define("ANY_FRAMED", boolean(!tape.frames.empty())) + cellConstants() +
                       primitiveFunctions(tape),
                   {}});
}

}
