#pragma once

#include <osgSDF/field/Outline.h>
#include <osgSDF/field/Tape.h>
#include <osgSDF/tree/Material.h>
#include <osgSDF/tree/Placement.h>

#include <deque>

namespace osgSDF {

/** The material of one part, with all that it inherits. */
struct Material
{
    /** The nearest shape that has a property, and where that shape lies in the node. */
    struct Giver
    {
        const OwnMaterial* own = nullptr;
        const Placement* placement = nullptr;
    };

    bool has(OwnMaterial::Index index) const { return givers[index].own != nullptr; }
    /** The default, if no shape has it. */
    Property::Values values(OwnMaterial::Index index) const;
    double operator[](OwnMaterial::Index index) const { return values(index)[0]; }

    std::array<Giver, OwnMaterial::count> givers = {};
    osg::Vec3d color;
    /** Negative if no shape has a colour. */
    double opacity = -1.0;
    /** It is that of what the part cuts. */
    bool isBorrowed = false;
};

/** What a surface looks like beside its colour, as shaders/finishes.glsl reads it. */
using Finish = std::array<Texel, 11>;

/** Negative if it is inherited. */
inline float opacityOf(const Finish& finish)
{
    return finish[2][3];
}

/** The different finishes of a node. Each part names one, and a surface mixes two. */
struct Palette
{
    static constexpr std::size_t mostTextures = 8;

    std::vector<Finish> finishes;
    std::vector<std::shared_ptr<const Raster>> textures;
    bool hasPatterns = false;
    bool reflects = false;
};

/** Hands materials down an outline. It points into the shapes, so it lasts only until the next edit. */
class Materials
{
public:
    explicit Materials(const Outline& outline);
    Materials(const Materials&) = delete;
    Materials& operator=(const Materials&) = delete;

    const Material& of(std::uint32_t part) const { return _materials[_ofPart[part]]; }

    /** Gives each part its finish. Throws ShapeProblem. */
    Palette paint(Outline& outline, const UnitSpace& space) const;

private:
    std::uint32_t inherit(std::uint32_t inherited, const Shape& shape, const Placement& placement);

    std::vector<Material> _materials = {Material()};
    std::deque<Placement> _placements;
    std::vector<std::uint32_t> _ofPart;
};

/** The rows that take a point of unit space to a shape's own, counted in `size`. */
std::array<Texel, 3> rowsInto(const Placement& placement, double size, const UnitSpace& space);

}
