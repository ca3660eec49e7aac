#pragma once

#include <osgSDF/field/Tape.h>

#include <map>
#include <set>

namespace osgSDF {

class Compound;

/** Writes the GLSL of a tape's bodies. Those whose code is equal are of one kind, and share it. */
class BodyWriter
{
public:
    static constexpr std::size_t mostImages = 8;
    static constexpr std::size_t mostKinds = 64;

    /** The leaf must have a body. Throws ShapeProblem. */
    unsigned kindOf(const Leaf& leaf);
    std::string nameOf(const Leaf& leaf) { return nameOf(kindOf(leaf)); }
    static std::string nameOf(unsigned kind) { return "osgSDF_body" + std::to_string(kind); }

    /** All kinds so far, and what they need. It comes after shaders/field.glsl. */
    std::string text() const;
    /** In the order of osgSDF_images. */
    const std::vector<std::shared_ptr<const Raster>>& images() const { return _images; }

private:
    using Words = std::map<std::string, std::string, std::less<>>;

    std::string solidCode(const Body& body);
    std::string compoundCode(const Compound& compound);

    std::map<const Body*, unsigned> _kindOfBody;
    std::map<std::string, unsigned> _kindOfCode;
    std::set<std::string_view> _files;
    std::vector<std::shared_ptr<const Raster>> _images;
    std::string _kinds;
};

}
