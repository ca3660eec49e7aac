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

Needs needsOf(const Tape& tape, Needs needs = {})
{
    for (const Leaf& leaf : tape.leaves)
        needs.kinds |= std::uint64_t(1) << kindOf(leaf);
    needs.hasFrames |= !tape.frames.empty();
    unsigned depth = 0;
    for (const Step& step : tape.steps)
    {
        needs.flags |= step.flags;
        depth += step.has(Step::starts) ? 1 : step.leaf == none ? -1 : 0;
        needs.stackDepth = std::max(needs.stackDepth, depth - 1);
    }
    return needs;
}

std::string call(std::string_view function, const std::string& leading, const Primitive& primitive)
{
    std::string text = std::string(function) + "(" + leading;
    for (unsigned i = 0; i < primitive.kernel.argumentCount; ++i)
        text += ", arguments[" + to_string(i) + "]";
    return text + ")";
}

/** The dispatch over the kinds of primitive in the tape. A constant kind folds it away. */
std::string primitiveFunctions(const Needs& needs)
{
    std::string sample;
    std::string bounds = "vec2(here.w + reach * dot(here.xyz, direction), osgSDF_primitive(kind, point + reach * "
                         "direction, arguments).w)";
    for (std::size_t kind = 0; kind < declarations().size(); ++kind)
    {
        if ((needs.kinds >> kind & 1) == 0)
            continue;
        const Primitive& primitive = *declarations()[kind].primitive;
        const auto choice = [&](const std::string& value) {
            return "kind == " + to_string(kind) + " ? " + value + "\n         : ";
        };
        // The kinds that are declared first are the commonest, so they are tested first.
        const std::string value = call(primitive.function, "point", primitive);
        sample += needs.kinds >> kind == 1 ? value : choice(value);
        if (!primitive.isConvex())
            bounds.insert(0, choice(call(primitive.boundsFunction, "point, reach * direction", primitive)));
    }
    return "vec4 osgSDF_primitive(int kind, vec3 point, vec4 arguments)\n{\n    return " + sample + ";\n}\n" +
           "vec2 osgSDF_endBounds(int kind, vec3 point, vec3 direction, float reach, vec4 here, vec4 arguments)\n{\n   "
           " return " +
           bounds + ";\n}\n";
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

/** Writes the functions that shaders/field.glsl lists, side by side. Each value is named after its first leaf. */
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
        return _rays + "void osgSDF_aimField(osgSDF_Ray ray)\n{\n" + _aim + "}\n" +
               "vec2 osgSDF_mirrorField(osgSDF_Ray ray, float t, vec2 planes)\n{\n" + _mirror +
               "    return planes;\n}\n" + "vec4 osgSDF_fieldSpan(osgSDF_Ray ray, inout osgSDF_Probe probe)\n{\n" +
               _span + "    return " + _stack.back() + ";\n}\nosgSDF_Surface osgSDF_fieldSurface(vec3 point)\n{\n" +
               "    osgSDF_Place place = osgSDF_Place(point, mat3(1.0));\n" + _surface + "    return " + _stack.back() +
               ";\n}\n";
    }

private:
    static std::string suffix(std::size_t frame) { return frame == none ? "" : to_string(frame); }

    void writeFrame(std::size_t frame)
    {
        const std::string address = to_string(_tape.leaves.size() * texelsPerLeaf + frame * texelsPerFrame);
        const std::string parent = suffix(_tape.frames[frame].parent);
        _mirror += "    osgSDF_Ray ray" + suffix(frame) + " = osgSDF_mirrorRay(" + address + ", ray" + parent +
                   ", t, planes);\n";
        _surface +=
            "    osgSDF_Place place" + suffix(frame) + " = osgSDF_mirrorPlace(" + address + ", place" + parent + ");\n";
    }

    void writeLeaf(std::uint32_t index)
    {
        const Leaf& leaf = _tape.leaves[index];
        const std::string name = "value" + to_string(index);
        const std::string frame = suffix(leaf.frame);
        // Whether a leaf is upright is one of its numbers, so the code cannot count on it.
        const std::string address = to_string(index * texelsPerLeaf);
        const std::string arguments =
            to_string(kindOf(leaf)) + ", " + address + (leaf.isNegated ? ", -1.0, " : ", 1.0, ");
        const std::string surface = "osgSDF_leafSurface(" + arguments + "false, place" + frame + ".point)";
        const std::string ray = "osgSDF_leafRay" + to_string(index);
        _rays += "osgSDF_Ray " + ray + ";\n";
        (frame.empty() ? _aim : _mirror) +=
            "    " + ray + " = osgSDF_enterLeaf(" + address + ", false, ray" + frame + ");\n";
        _span +=
            "    vec4 " + name + " = osgSDF_leafSpan(" + arguments + "osgSDF_advanced(" + ray + ", probe.t), probe);\n";
        _surface += "    osgSDF_Surface " + name + " = " +
                    (frame.empty() ? surface : "osgSDF_leaveFrame(" + surface + ", place" + frame + ")") + ";\n";
        _stack.push_back(name);
    }

    void writeFold(const Step& step, std::size_t index)
    {
        const std::string right = _stack.back();
        _stack.pop_back();
        const std::string& left = _stack.back();
        const std::size_t address =
            _tape.leaves.size() * texelsPerLeaf + _tape.frames.size() * texelsPerFrame + index / 4;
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
    std::string _rays;
    std::string _aim;
    std::string _mirror;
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
                                                          {"LENGTH_MASK", CellTree::lengthMask},
                                                          {"FIRST_EMPTY_SHIFT", CellTree::firstEmptyShift},
                                                          {"LAST_EMPTY_SHIFT", CellTree::lastEmptyShift},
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
    return text + define("TEXELS_PER_LEAF", to_string(texelsPerLeaf)) +
           define("TEXELS_PER_FRAME", to_string(texelsPerFrame));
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
    const Needs needs = needsOf(tape);
    return shared({define("CELLS", "0") + define("STEP_COUNT", to_string(tape.steps.size())) +
                       define("ANY_FRAMED", boolean(needs.hasFrames)) + "uniform vec4 osgSDF_numbers[" +
                       to_string(straightNumbers(tape).size()) + "];\n#define osgSDF_number(i) osgSDF_numbers[i]\n" +
                       primitiveFunctions(needs),
                   StraightWriter(tape).write(), needs});
}

std::shared_ptr<const FieldCode> cellCode(const Tape& tape, const FieldCode* previous)
{
    const Needs needs = needsOf(tape, previous && previous->usesCells() ? previous->needs : Needs());
    const auto any = [&](Step::Flag flag) { return boolean((needs.flags & flag) != 0); };
    return shared({define("CELLS", "1") + define("STEP_COUNT", "(osgSDF_endStep - osgSDF_firstStep)") +
                       define("ANY_INTERSECTS", any(Step::intersects)) + define("ANY_NEGATED", any(Step::cuts)) +
                       define("ANY_EXPONENTIAL", any(Step::isExponential)) +
                       define("ANY_FRAMED", boolean(needs.hasFrames)) +
                       define("STACK_DEPTH", to_string(needs.stackDepth)) + cellConstants() + primitiveFunctions(needs),
                   {},
                   needs});
}

}
