#pragma once

#include <osgSDF/field/Records.h>

#include <memory>
#include <string>

namespace osgSDF {

/** What a tape asks of the code that runs it. Each thing that is left out makes every step cheaper. */
struct Needs
{
    /** A bit for each kind of primitive. */
    std::uint64_t kinds = 0;
    /** All of the steps' flags together. */
    std::uint32_t flags = 0;
    bool hasFrames = false;
    unsigned stackDepth = 0;
};

/** The GLSL that is particular to a field's structure. Equal code is one object, so it can be compared by address. */
struct FieldCode
{
    /** Comes before shaders/field.glsl. */
    std::string declarations;
    /** Comes after it. Empty if shaders/cells.glsl stands there. */
    std::string functions;
    Needs needs;

    bool usesCells() const { return functions.empty(); }
};

/** Code that names each step of a small tape. It reads straightNumbers(). */
std::shared_ptr<const FieldCode> straightCode(const Tape& tape);
std::vector<Texel> straightNumbers(const Tape& tape);

/**
 * Code that reads a CellTree. It depends only on which kinds of shape the tape has, and on how deep they nest.
 * It keeps all that `previous` can do, so that removing the last part of a kind compiles nothing.
 */
std::shared_ptr<const FieldCode> cellCode(const Tape& tape, const FieldCode* previous);

}
