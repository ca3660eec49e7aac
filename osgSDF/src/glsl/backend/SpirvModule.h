#pragma once

// Parses SPIR-V into types, globals and functions. It comes straight from glslang, so it is not validated.

#include <spirv/unified1/spirv.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace osgSDF::userglsl {

struct Instruction
{
    spv::Op op;
    /** The words after the opcode. */
    std::vector<std::uint32_t> words;
};

/** Every value is flattened to a sequence of scalars. */
struct Type
{
    /** In scalars. Saturates far above any limit. */
    std::uint32_t size = 1;
    /** The number of elements of a vector, matrix or array. 0 for other types. */
    std::uint32_t count = 0;
    /** The element type, a struct's member types, or a pointer's target type. */
    std::vector<spv::Id> parts;
};

struct SpirvModule
{
    explicit SpirvModule(const std::vector<std::uint32_t>& words);

    std::map<spv::Id, std::string> names;
    std::map<spv::Id, Type> types;
    /** Constants and variables. */
    std::vector<Instruction> globals;
    /** Each function's instructions, from its parameters to the end of its last block. */
    std::map<spv::Id, std::vector<Instruction>> functions;

    /** 0 if there is none. */
    spv::Id idNamed(const std::string& name) const;
    /** The type of a composite's element or member, and its offset in scalars. */
    std::pair<spv::Id, std::uint32_t> partOf(spv::Id type, std::uint32_t index) const;
};

}
