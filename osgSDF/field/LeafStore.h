#pragma once

#include <osgSDF/field/Pool.h>
#include <osgSDF/field/Records.h>

namespace osgSDF {

/** The records of a large tape's leaves. A leaf that an edit did not touch keeps its slot. */
struct LeafStore
{
    /** Steps have this many bits for a slot. */
    static constexpr unsigned slotBits = 22;

    std::shared_ptr<Pool<Texel>> pool;
    std::uint32_t size = 0;
    /** For each leaf and each frame of the tape, in units of texelsPerLeaf. */
    std::vector<std::uint32_t> leafSlots;
    std::vector<std::uint32_t> frameSlots;
    /** For each of the tape's bodies, the number by which the shader knows its code. */
    std::vector<unsigned> bodyKinds;

    /** The pool is null if the records do not fit. */
    static LeafStore of(const Tape& tape, const std::vector<unsigned>& bodyKinds);
    /** The store for `after`, where this one is for `before`. It has a new pool if much has changed. */
    LeafStore edited(const Tape& before, const Tape& after, const std::vector<unsigned>& afterKinds) const;

private:
    void storeMissing(const Tape& tape);
};

}
