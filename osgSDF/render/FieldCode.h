#pragma once

#include <osgSDF/field/Records.h>

#include <memory>
#include <string>

namespace osgSDF {

/** The GLSL that is particular to a field's structure. Equal code is one object, so it can be compared by address. */
struct FieldCode
{
    /** Comes before shaders/field.glsl. */
    std::string declarations;
    /** Comes after it. Empty if shaders/cells.glsl stands there. */
    std::string functions;

    bool usesCells() const { return functions.empty(); }
};

/** Code that names each step of a small tape. It reads straightNumbers(). */
std::shared_ptr<const FieldCode> straightCode(const Tape& tape);
std::vector<Texel> straightNumbers(const Tape& tape);

/** Code that reads a CellTree. It depends only on which kinds of shape the tape has. */
std::shared_ptr<const FieldCode> cellCode(const Tape& tape);

}
