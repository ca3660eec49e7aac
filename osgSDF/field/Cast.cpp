#include <osgSDF/field/Cast.h>

#include <osgSDF/field/BoxEstimate.h>

#include <numeric>

namespace osgSDF {
namespace {

using Index = OwnMaterial::Index;

/** A medium's numbers, with lengths in the node's units. */
struct Medium
{
    Medium(const Material& material, const osg::BoundingBoxd& box)
        : placement(*material.givers[Index::extinction].placement),
          extinction(material[Index::extinction] / placement.valueScale),
          softness(material[Index::softness] * placement.valueScale),
          patchSize(material[Index::patchiness] > 0.0 ? material[Index::patchSize] * placement.valueScale : infinity)
    {
        const osg::Vec3d sides = box._max - box._min;
        const double thickness = std::min({sides.x(), sides.y(), sides.z(), 8.0 / extinction + softness});
        stride = std::min({thickness / 12.0, patchSize / 8.0,
                           softness > 0.0 ? std::max(softness / 3.0, thickness / 100.0) : infinity});
        // Levels that differ a little would each estimate a paste's box anew.
        lightStride =
            std::exp2(std::round(std::log2(std::clamp(patchSize / 5.0, thickness / 100.0, thickness / 10.0))));
    }

    /** The longest stretch towards a light is 9 strides, and is judged by the value at its middle. */
    double reach() const { return std::max(softness, 4.5 * lightStride + 0.5 * softness); }

    const Placement& placement;
    double extinction;
    double softness;
    double patchSize;
    /** The usual step along a ray from the eye, and the first one towards a light. */
    double stride;
    double lightStride;
};

void appendMedium(std::vector<Texel>& table, const Material& material, const Medium& medium, const UnitSpace& space)
{
    const double size = material[Index::patchSize];
    const Property::Values emission = material.values(Index::emission);
    const Property::Values drift = material.values(Index::drift);
    table.push_back(texelOf(medium.extinction * space.scale, medium.softness / space.scale, material[Index::patchiness],
                            medium.stride / space.scale));
    table.push_back(material.opacity < 0.0 ? Texel() : texelOf(material.color, 1.0));
    table.push_back(texelOf(emission[0], emission[1], emission[2], medium.lightStride / space.scale));
    table.push_back(texelOf(osg::Vec3d(drift[0], drift[1], drift[2]) / size, space.scale / medium.patchSize));
    for (const Texel& row : rowsInto(medium.placement, size, space))
        table.push_back(row);
}

void appendBox(std::vector<Texel>& table, const osg::BoundingBoxd& box, const Tape& tape, float reach)
{
    const osg::BoundingBoxd unit = tape.space.toUnit(box);
    // Rays must start outside the solid.
    const osg::BoundingBoxd padded = grown(unit, 2e-3 * std::min(unit.radius(), 1.0) + 8.0 * tape.noise);
    table.push_back(texelOf(padded._min, reach));
    table.push_back(texelOf(padded._max));
}

std::shared_ptr<Pool<Texel>> tableOf(const Cast& cast, const std::vector<const Material*>& materials)
{
    const Tape& tape = *cast.tape;
    std::vector<Texel> texels;
    for (std::size_t i = 0; i < cast.solids.size(); ++i)
    {
        const Solid& solid = cast.solids[i];
        appendBox(texels, solid.box, tape, solid.reach);
        if (solid.substance == Substance::Medium)
            appendMedium(texels, *materials[i], Medium(*materials[i], solid.box), tape.space);
        texels.resize((i + 1) * Cast::texelsPerSolid);
    }
    for (const Finish& finish : cast.palette.finishes)
        texels.insert(texels.end(), finish.begin(), finish.end());
    auto table = std::make_shared<Pool<Texel>>();
    table->write(table->reserve(texels.size()), texels);
    return table;
}

Cast plainCast(const Outline& outline, const Tape& whole, const osg::BoundingBoxd& box, double reach, double time)
{
    Cast cast{{{Substance::Opaque, box, static_cast<float>(reach / whole.space.scale)}}, {}, {}, {}};
    // A body is skipped wherever its values do not matter.
    if (reach > 0.0 && !whole.bodies.empty())
    {
        std::vector<std::uint32_t> all(outline.parts.size());
        std::iota(all.begin(), all.end(), 0);
        cast.tape = flatten(excerptOf(outline, all, time, reach), whole.space);
    }
    return cast;
}

}

unsigned Cast::before(Substance substance) const
{
    return static_cast<unsigned>(
        std::count_if(solids.begin(), solids.end(), [&](const Solid& solid) { return solid.substance < substance; }));
}

Cast castOf(Outline& outline, const Tape& whole, const osg::BoundingBoxd& box, double reach, double time)
{
    if (!outline.hasMaterials)
        return plainCast(outline, whole, box, reach, time);

    const Materials materials(outline);
    Cast cast{{}, {}, materials.paint(outline, whole.space), {}};
    std::vector<Outline> outlines;
    std::vector<const Material*> solidMaterials;
    for (const SolidParts& solid : separate(outline, materials))
    {
        Outline excerpt = excerptOf(outline, solid.parts, time, 0.0);
        const osg::BoundingBoxd own = estimateBox(excerpt).outer.intersect(box);
        if (!(own.xMin() < own.xMax() && own.yMin() < own.yMax() && own.zMin() < own.zMax()))
            continue;
        const double level = solid.substance == Substance::Medium        ? Medium(*solid.material, own).reach()
                             : solid.substance == Substance::Translucent ? 0.0
                                                                         : reach;
        outlines.push_back(level > 0.0 ? excerptOf(outline, solid.parts, time, level) : std::move(excerpt));
        cast.solids.push_back({solid.substance, own, static_cast<float>(level / whole.space.scale),
                               solid.substance == Substance::Medium && (*solid.material)[Index::softness] > 0.0});
        solidMaterials.push_back(solid.material);
    }
    if (outlines.empty())
        return cast;
    cast.tape = flatten(outlines, whole.space);
    cast.table = tableOf(cast, solidMaterials);
    return cast;
}

}
