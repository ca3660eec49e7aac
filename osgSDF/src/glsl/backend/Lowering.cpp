#include <osgSDF/src/glsl/backend/Lowering.h>

#include <spirv/unified1/GLSL.std.450.h>

#include <utility>

namespace osgSDF::userglsl {
namespace {

constexpr std::size_t maxScalarsLowered = 10000000;

/** A SPIR-V result: either scalars, or a pointer into a variable. */
struct Value
{
    spv::Id type = 0;
    Scalars scalars;
    Cells variable = {};
    Register cell = 0;
    /** The register that holds the part of the address that is known only at run time. */
    Register offset = 0;
};

using Words = std::vector<std::uint32_t>;

/** One inlined call. */
struct Frame
{
    std::map<spv::Id, Value> values;
    std::map<spv::Id, ProgramBuilder::Label> labels;
    std::map<spv::Id, int> jumpsTo;
    /** Each phi becomes a variable that its predecessors store to. By predecessor: the variable and the value. */
    std::multimap<spv::Id, std::pair<Value, spv::Id>> phiSources;
    spv::Id block = 0;
};

class Lowerer
{
public:
    explicit Lowerer(const SpirvModule& module) : _module(module) {}

    Program run()
    {
        for (const Instruction& instruction : _module.globals)
            define(instruction, _globals);
        call(_module.idNamed("main"), 0, {});
        return _code.finish(cellsNamed("hostIn"), cellsNamed("hostOut"));
    }

private:
    std::uint32_t sizeOf(spv::Id type) const { return _module.types.at(type).size; }

    Cells cellsNamed(const std::string& name)
    {
        const spv::Id id = _module.idNamed(name);
        return id == 0 ? _code.makeCells(1) : _globals.values.at(id).variable;
    }

    const Value& valueOf(spv::Id id, const Frame& frame) const
    {
        const auto found = frame.values.find(id);
        return found == frame.values.end() ? _globals.values.at(id) : found->second;
    }

    std::vector<Scalars> operandsFrom(const Words& words, std::size_t first, const Frame& frame) const
    {
        std::vector<Scalars> operands;
        for (std::size_t i = first; i < words.size(); ++i)
            operands.push_back(valueOf(words[i], frame).scalars);
        return operands;
    }

    static Value pointerTo(spv::Id type, Cells cells) { return {type, {}, cells, cells.first}; }
    Value makeVariable(spv::Id type) { return pointerTo(type, _code.makeCells(sizeOf(type))); }

    Value load(const Value& pointer)
    {
        Value value{pointer.type, Scalars(sizeOf(pointer.type))};
        for (std::uint32_t i = 0; i < value.scalars.size(); ++i)
            value.scalars[i] = _code.load(pointer.variable, pointer.cell + i, pointer.offset);
        return value;
    }

    void store(const Value& pointer, const Scalars& scalars)
    {
        for (std::uint32_t i = 0; i < scalars.size(); ++i)
            _code.store(pointer.variable, pointer.cell + i, pointer.offset, scalars[i]);
    }

    /** An index that is out of range is clamped, as in WebGL. */
    void applyIndex(Value& pointer, Register index)
    {
        if (const std::uint32_t count = _module.types.at(pointer.type).count)
            index = lowerBuiltIn(_code, GLSLstd450SClamp, {{index}, {0}, {_code.bits(count - 1)}})[0];
        const std::optional<std::uint32_t> known = _code.constantIn(index);
        const auto [type, offset] = _module.partOf(pointer.type, known.value_or(0));
        pointer.type = type;
        pointer.cell += offset;
        if (!known)
            pointer.offset =
                _code(Opcode::addInt, pointer.offset, _code(Opcode::multiplyInt, index, _code.bits(sizeOf(type))));
    }

    std::uint32_t offsetOf(spv::Id type, const Words& words, std::size_t firstIndex) const
    {
        std::uint32_t total = 0;
        for (std::size_t i = firstIndex; i < words.size(); ++i)
        {
            const auto [part, offset] = _module.partOf(type, words[i]);
            type = part;
            total += offset;
        }
        return total;
    }

    static Scalars concatenated(const std::vector<Scalars>& parts)
    {
        Scalars whole;
        for (const Scalars& part : parts)
            whole.insert(whole.end(), part.begin(), part.end());
        return whole;
    }

    Scalars scalarsOf(const Instruction& instruction, const Frame& frame)
    {
        const Words& words = instruction.words;
        const Type& type = _module.types.at(words[0]);
        Scalars result(type.size);
        switch (instruction.op)
        {
        case spv::OpConstant:
            return {_code.bits(words[2])};
        case spv::OpConstantTrue:
            return {_code.bits(0xFFFFFFFF)};
        case spv::OpConstantFalse:
        case spv::OpConstantNull:
        case spv::OpUndef:
            return result;
        case spv::OpConstantComposite:
        case spv::OpCompositeConstruct:
            return concatenated(operandsFrom(words, 2, frame));
        case spv::OpCompositeExtract:
        {
            const Value& whole = valueOf(words[2], frame);
            std::copy_n(whole.scalars.begin() + offsetOf(whole.type, words, 3), type.size, result.begin());
            return result;
        }
        case spv::OpCompositeInsert:
        {
            const Scalars& part = valueOf(words[2], frame).scalars;
            result = valueOf(words[3], frame).scalars;
            std::copy(part.begin(), part.end(), result.begin() + offsetOf(words[0], words, 4));
            return result;
        }
        case spv::OpVectorShuffle:
        {
            const Scalars both = concatenated({valueOf(words[2], frame).scalars, valueOf(words[3], frame).scalars});
            std::transform(words.begin() + 4, words.end(), result.begin(), [&](std::uint32_t i) { return both.at(i); });
            return result;
        }
        case spv::OpExtInst:
            result = lowerBuiltIn(_code, words[3], operandsFrom(words, 4, frame));
            if (words[3] == GLSLstd450Modf)
                store(valueOf(words[5], frame), {result.begin() + type.size, result.end()});
            result.resize(type.size);
            return result;
        default:
            return lowerOperator(_code, instruction.op, operandsFrom(words, 2, frame),
                                 type.size / std::max(type.count, 1u));
        }
    }

    Value valueFrom(const Instruction& instruction, const Frame& frame)
    {
        const Words& words = instruction.words;
        switch (instruction.op)
        {
        case spv::OpVariable:
        {
            const spv::Id type = _module.types.at(words[0]).parts[0];
            if (words.size() == 3)
                return makeVariable(type);
            // glslang gives a variable an initialiser only if it is a constant array.
            if (_tables.count(words[3]) == 0)
                _tables[words[3]] = _code.makeTable(valueOf(words[3], frame).scalars);
            return pointerTo(type, _tables[words[3]]);
        }
        case spv::OpAccessChain:
        {
            Value pointer = valueOf(words[2], frame);
            for (const Scalars& index : operandsFrom(words, 3, frame))
                applyIndex(pointer, index[0]);
            return pointer;
        }
        case spv::OpLoad:
            return load(valueOf(words[2], frame));
        case spv::OpPhi:
            return load(valueOf(words[1], frame));
        case spv::OpFunctionCall:
        {
            std::vector<Value> arguments(words.size() - 3);
            std::transform(words.begin() + 3, words.end(), arguments.begin(),
                           [&](spv::Id id) { return valueOf(id, frame); });
            return call(words[2], words[0], arguments);
        }
        default:
            return {words[0], scalarsOf(instruction, frame)};
        }
    }

    void define(const Instruction& instruction, Frame& frame)
    {
        Value value = valueFrom(instruction, frame);
        _scalarsLowered += value.scalars.size() + 1;
        if (_scalarsLowered > maxScalarsLowered)
            throw Error("With every call written out, the code is too large to run.", "Source");
        frame.values[instruction.words[1]] = std::move(value);
    }

    Frame makeFrame(const std::vector<Instruction>& code)
    {
        Frame frame;
        for (const auto& [op, words] : code)
        {
            if (op == spv::OpLabel)
                frame.labels[words[0]] = _code.makeLabel();
            if (op == spv::OpBranch || op == spv::OpBranchConditional || op == spv::OpSwitch)
                for (const std::uint32_t word : words)
                    ++frame.jumpsTo[word];
            if (op != spv::OpPhi)
                continue;
            const Value& variable = frame.values[words[1]] = makeVariable(words[0]);
            for (std::size_t i = 2; i < words.size(); i += 2)
                frame.phiSources.insert({words[i + 1], {variable, words[i]}});
        }
        return frame;
    }

    /** Lowers a terminator. Returns true if the next block is merged into this one, its only predecessor. */
    bool lowerBranch(const Instruction& instruction, const Instruction* next, Frame& frame)
    {
        for (auto [source, end] = frame.phiSources.equal_range(frame.block); source != end; ++source)
            store(source->second.first, valueOf(source->second.second, frame).scalars);
        const Words& words = instruction.words;
        if (instruction.op == spv::OpBranch)
        {
            const bool merges = next && next->words[0] == words[0] && frame.jumpsTo[words[0]] == 1;
            if (!merges)
                _code.jump(frame.labels.at(words[0]));
            return merges;
        }
        const Register selector = valueOf(words[0], frame).scalars[0];
        if (instruction.op == spv::OpBranchConditional)
        {
            _code.branch(selector, frame.labels.at(words[1]), frame.labels.at(words[2]));
            return false;
        }
        for (std::size_t i = 2; i < words.size(); i += 2)
        {
            const ProgramBuilder::Label otherwise = _code.makeLabel();
            _code.branch(_code(Opcode::equalInt, selector, _code.bits(words[i])), frame.labels.at(words[i + 1]),
                         otherwise);
            _code.startBlock(otherwise);
        }
        _code.jump(frame.labels.at(words[1]));
        return false;
    }

    Value call(spv::Id function, spv::Id resultType, const std::vector<Value>& arguments)
    {
        const std::string& name = _module.names.at(function);
        if (name == "hostSkipped(")
            return {};
        if (name == "hostFloat(i1;i1;")
            return {resultType, {_code(Opcode::texel, load(arguments[0]).scalars[0], load(arguments[1]).scalars[0])}};

        const std::vector<Instruction>& code = _module.functions.at(function);
        Frame frame = makeFrame(code);
        for (std::size_t i = 0; i < arguments.size(); ++i)
            frame.values[code[i].words[1]] = arguments[i];
        const ProgramBuilder::Label end = _code.makeLabel();
        std::optional<Value> result;
        bool continuesBlock = true;
        for (std::size_t at = arguments.size(); at < code.size(); ++at)
        {
            const auto& [op, words] = code[at];
            const Instruction* next = at + 1 < code.size() ? &code[at + 1] : nullptr;
            if (op == spv::OpLabel)
            {
                frame.block = words[0];
                if (!std::exchange(continuesBlock, false))
                    _code.startBlock(frame.labels.at(words[0]));
            }
            else if (op == spv::OpBranch || op == spv::OpBranchConditional || op == spv::OpSwitch)
                continuesBlock = lowerBranch(code[at], next, frame);
            else if (op == spv::OpStore)
                store(valueOf(words[0], frame), valueOf(words[1], frame).scalars);
            else if (op != spv::OpReturn && op != spv::OpReturnValue && op != spv::OpUnreachable)
                define(code[at], frame);
            // A function whose only return is at its end needs no exit block.
            else if (!next && !result && op != spv::OpUnreachable)
                return op == spv::OpReturn ? Value() : valueOf(words[0], frame);
            else
            {
                if (!result)
                    result = resultType == 0 ? Value() : makeVariable(resultType);
                if (op == spv::OpReturnValue)
                    store(*result, valueOf(words[0], frame).scalars);
                _code.jump(end);
            }
        }
        _code.startBlock(end);
        return result && resultType != 0 ? load(*result) : Value();
    }

    const SpirvModule& _module;
    ProgramBuilder _code;
    Frame _globals;
    std::map<spv::Id, Cells> _tables;
    std::size_t _scalarsLowered = 0;
};

}

Program lower(const SpirvModule& module)
{
    return Lowerer(module).run();
}

}
