#include <osgSDF/field/Palette.h>

#include <osgSDF/tree/ShapeAccess.h>

#include <map>

namespace osgSDF {
namespace {

using Index = OwnMaterial::Index;

/** A Shell's second use of its child cuts too, but has the same materials. */
bool isCutter(const Outline& outline, std::uint32_t parent, std::uint32_t child)
{
    return child != parent + 1 && ShapeAccess::declaration(*outline.parts[parent].shape).role == Role::Subtract;
}

Texel colorOf(const Material& material, Index index, double last)
{
    const Property::Values values = material.values(index);
    return texelOf(values[0], values[1], values[2], last);
}

std::size_t textureIndex(Palette& palette, const std::shared_ptr<const Raster>& raster)
{
    auto& all = palette.textures;
    // Each shape that is given an image in C++ has a copy of its own.
    const auto index = static_cast<std::size_t>(
        std::find_if(all.begin(), all.end(),
                     [&](const auto& known) {
                         return known == raster || (known->width == raster->width && known->values == raster->values);
                     }) -
        all.begin());
    if (index == Palette::mostTextures)
        throw ShapeProblem("it has more than " + std::to_string(Palette::mostTextures) + " different Textures");
    if (index == all.size())
        all.push_back(raster);
    return index;
}

Finish finishOf(const Material& material, const UnitSpace& space, Palette& palette)
{
    const bool hasShininess = material.has(Index::shininess) || material.has(Index::specular);
    Finish finish{colorOf(material, Index::specular, material.has(Index::specular)),
                  colorOf(material, Index::emission, material.has(Index::emission)),
                  texelOf(hasShininess ? material[Index::shininess] : -1.0, material[Index::reflectivity],
                          material[Index::rim], material.opacity),
                  colorOf(material, Index::patternColor, material[Index::pattern]), texelOf(-1.0)};
    const auto place = [&](Index index, Index size, std::size_t at) {
        const std::array<Texel, 3> rows = rowsInto(*material.givers[index].placement, material[size], space);
        std::copy(rows.begin(), rows.end(), &finish[at]);
    };
    if (material[Index::pattern] != 0.0)
    {
        place(Index::pattern, Index::patternSize, 5);
        palette.hasPatterns = true;
    }
    if (material.has(Index::texture))
    {
        finish[4][0] = static_cast<float>(textureIndex(palette, material.givers[Index::texture].own->image.raster));
        place(Index::texture, Index::textureSize, 8);
    }
    palette.reflects |= material[Index::reflectivity] > 0.0;
    return finish;
}

void noteSeveralFinishes(std::vector<Part>& parts)
{
    for (auto index = static_cast<std::uint32_t>(parts.size()); index-- > 0;)
    {
        Part& part = parts[index];
        if (!part.shape->asOperator())
            continue;
        part.finish = parts[index + 1].finish;
        for (std::uint32_t child = index + 1; child < part.end; child = parts[child].end)
            part.hasSeveralFinishes |= parts[child].hasSeveralFinishes || parts[child].finish != part.finish;
    }
}

}

Property::Values Material::values(Index index) const
{
    return (has(index) ? givers[index].own->values[index] : std::nullopt)
        .value_or(materialProperties()[index].defaults);
}

Materials::Materials(const Outline& outline) : _ofPart(outline.parts.size())
{
    struct Open
    {
        std::uint32_t index;
        Placement placement;
        std::uint32_t ofCutters = 0;
    };
    const std::vector<Part>& parts = outline.parts;
    std::vector<Open> open;
    std::uint32_t lastLeaf = 0;
    // For each part, the first primitive at or below it.
    std::vector<std::uint32_t> firstLeaves(parts.size());
    for (auto index = static_cast<std::uint32_t>(parts.size()); index-- > 0;)
        firstLeaves[index] = lastLeaf = parts[index].shape->asOperator() ? lastLeaf : index;

    for (std::uint32_t index = 0; index < parts.size(); ++index)
    {
        while (!open.empty() && parts[open.back().index].end <= index)
            open.pop_back();
        std::uint32_t inherited = open.empty() ? 0 : _ofPart[open.back().index];
        if (!open.empty() && isCutter(outline, open.back().index, index))
        {
            Open& parent = open.back();
            if (parent.ofCutters == 0)
            {
                parent.ofCutters = static_cast<std::uint32_t>(_materials.size());
                _materials.push_back(Material(of(firstLeaves[parent.index])));
                _materials.back().isBorrowed = true;
            }
            inherited = parent.ofCutters;
        }
        const Shape& shape = *parts[index].shape;
        const Placement placement = (open.empty() ? Placement() : open.back().placement)
                                        .of(shape.getScale(), shape.getRotation(), shape.getPosition());
        _ofPart[index] = inherit(inherited, shape, placement);
        if (shape.asOperator())
            open.push_back({index, placement});
    }
}

std::uint32_t Materials::inherit(std::uint32_t inherited, const Shape& shape, const Placement& placement)
{
    const OwnMaterial* own = ShapeAccess::material(shape);
    if (!own && !shape.hasColor())
        return inherited;
    Material material = _materials[inherited];
    material.isBorrowed = false;
    if (shape.hasColor())
        std::tie(material.color, material.opacity) =
            std::pair(ShapeAccess::vector(shape, Declaration::color), shape.getColor().a());
    const Placement* kept = own ? &_placements.emplace_back(placement) : nullptr;
    for (unsigned i = 0; own && i < OwnMaterial::count; ++i)
        if (own->values[i])
            material.givers[i] = {own, kept};
    _materials.push_back(material);
    return static_cast<std::uint32_t>(_materials.size() - 1);
}

Palette Materials::paint(Outline& outline, const UnitSpace& space) const
{
    Palette palette;
    std::map<Finish, std::int32_t> known;
    std::vector<std::int32_t> finishes;
    for (const Material& material : _materials)
    {
        const auto [entry, isNew] =
            known.try_emplace(finishOf(material, space, palette), static_cast<std::int32_t>(known.size()));
        if (isNew)
            palette.finishes.push_back(entry->first);
        finishes.push_back(entry->second);
    }
    std::vector<Part>& parts = outline.parts;
    for (std::size_t index = 0; index < parts.size(); ++index)
        parts[index].finish = finishes[_ofPart[index]];
    noteSeveralFinishes(parts);

    // Where what is cut has several finishes, only the shader can tell which one a cut shows.
    for (std::uint32_t index = 0; index < parts.size(); ++index)
    {
        if (ShapeAccess::declaration(*parts[index].shape).role != Role::Subtract ||
            !parts[index + 1].hasSeveralFinishes)
            continue;
        for (std::uint32_t cutter = parts[index + 1].end; cutter < parts[index].end; ++cutter)
            parts[cutter].finish = of(cutter).isBorrowed ? borrowedFinish : parts[cutter].finish;
    }
    return palette;
}

std::array<Texel, 3> rowsInto(const Placement& placement, double size, const UnitSpace& space)
{
    std::array<Texel, 3> rows{};
    for (std::size_t i = 0; i < rows.size(); ++i)
    {
        const osg::Vec3d row = placement.localFromOuter.rows[i] / size;
        rows[i] = texelOf(row * space.scale, row * (space.center - placement.origin));
    }
    return rows;
}

}
