#include <osgSDF/src/tree/Materials.h>

namespace osgSDF {
namespace {

/** `inherited`, with the properties that are set in `own`. */
template <class Attribute>
osg::ref_ptr<const Attribute> merged(const Attribute& inherited, const Attribute& own)
{
    const osg::ref_ptr<Attribute> result = new Attribute;
    overlay(inherited, *result);
    overlay(own, *result);
    return result;
}

std::size_t textureIndex(MaterialTable& table, const std::shared_ptr<const Raster>& raster)
{
    // Each shape that is given an image in C++ has a copy of its own.
    for (std::size_t i = 0; i < table.textures.size(); ++i)
        if (const auto& known = table.textures[i];
            known == raster || (known->width == raster->width && known->values == raster->values))
            return i;
    if (table.textures.size() == MaterialTable::maxTextures)
        throw Error("it has more than " + std::to_string(MaterialTable::maxTextures) + " different Textures");
    table.textures.push_back(raster);
    return table.textures.size() - 1;
}

MaterialRecord recordOf(const ResolvedMaterial& material, const UnitSpace& space, MaterialTable& table)
{
    const Material& surface = *material.surface;
    MaterialRecord record{};
    record.specular = {surface.getSpecular(), surface.hasSpecular() ? 1.0f : 0.0f};
    record.emission = {surface.getEmission(), surface.hasEmission() ? 1.0f : 0.0f};
    record.shininess = surface.hasShininess() || surface.hasSpecular() ? surface.getShininess() : -1.0;
    const bool isPhysical = surface.isMetallicRoughness();
    record.physical = isPhysical;
    record.metallic = surface.getMetallic();
    record.roughness = surface.getRoughness();
    record.transmission = surface.getTransmission();
    record.ior = surface.getIOR();
    record.reflectivity = isPhysical ? 0.0 : surface.getReflectivity();
    record.rim = surface.getRim();
    record.opacity = material.opacity;
    record.patternColor = surface.getPatternColor();
    record.pattern = static_cast<float>(surface.getPattern());
    record.texture = surface.hasTexture() ? Int(textureIndex(table, ShapeAccess::texture(surface))) : -1.0f;
    if (surface.getPattern() != Pattern::Plain)
        record.patternFromUnit = rowsInto(*material.patternSpace, surface.getPatternSize(), space);
    if (surface.hasTexture())
        record.textureFromUnit = rowsInto(*material.textureSpace, surface.getTextureSize(), space);
    table.hasPatterns |= surface.getPattern() != Pattern::Plain;
    table.reflects |= record.reflectivity > 0.0f;
    table.leastRoughness = std::min(table.leastRoughness, isPhysical ? record.roughness : 1.0f);
    table.hasPhysical |= isPhysical;
    table.hasGlass |= surface.getTransmission() > 0.0;
    return record;
}

void noteSeveralMaterials(std::vector<FlatNode>& nodes)
{
    for (auto index = static_cast<std::uint32_t>(nodes.size()); index-- > 0;)
    {
        FlatNode& node = nodes[index];
        if (isPrimitive(*node.shape))
            continue;
        node.material = nodes[index + 1].material;
        for (std::uint32_t child = index + 1; child < node.end; child = nodes[child].end)
            node.hasSeveralMaterials |= nodes[child].hasSeveralMaterials || nodes[child].material != node.material;
    }
}

}

Materials::Materials(const FlatTree& tree) : _indexOfNode(tree.nodes.size())
{
    struct Open
    {
        std::uint32_t index;
        Transform transform;
        std::uint32_t ofCutters = 0;
    };
    const std::vector<FlatNode>& nodes = tree.nodes;
    std::vector<Open> open;
    std::uint32_t lastLeaf = 0;
    // For each node, the first primitive at or below it.
    std::vector<std::uint32_t> firstLeaves(nodes.size());
    for (auto index = static_cast<std::uint32_t>(nodes.size()); index-- > 0;)
        firstLeaves[index] = lastLeaf = isPrimitive(*nodes[index].shape) ? index : lastLeaf;

    for (std::uint32_t index = 0; index < nodes.size(); ++index)
    {
        while (!open.empty() && nodes[open.back().index].end <= index)
            open.pop_back();
        std::uint32_t inherited = open.empty() ? 0 : _indexOfNode[open.back().index];
        // A Shell's second use of its child cuts too, but has the same materials.
        if (!open.empty() && index != open.back().index + 1 &&
            typeOf(*nodes[open.back().index].shape).role == Role::Subtract)
        {
            Open& parent = open.back();
            if (parent.ofCutters == 0)
            {
                parent.ofCutters = static_cast<std::uint32_t>(_materials.size());
                _materials.push_back(ResolvedMaterial(of(firstLeaves[parent.index])));
                _materials.back().isOfCut = true;
            }
            inherited = parent.ofCutters;
        }
        const Shape& shape = *nodes[index].shape;
        const Transform transform = (open.empty() ? Transform() : open.back().transform)
                                        .of(shape.getScale(), shape.getRotation(), shape.getPosition());
        _indexOfNode[index] = inherit(inherited, shape, transform);
        if (!isPrimitive(shape))
            open.push_back({index, transform});
    }
}

std::uint32_t Materials::inherit(std::uint32_t inherited, const Shape& shape, const Transform& transform)
{
    if (!shape.hasColor() && !needsMaterialTable(shape))
        return inherited;
    ResolvedMaterial material = _materials[inherited];
    material.isOfCut = false;
    if (const osg::Vec4 color = shape.getColor(); shape.hasColor())
        std::tie(material.color, material.opacity) = std::pair(osg::Vec3d(color.r(), color.g(), color.b()), color.a());
    if (const Material* own = shape.getMaterial())
    {
        material.surface = merged(*material.surface, *own);
        material.patternSpace = own->hasPattern() ? &_transforms.emplace_back(transform) : material.patternSpace;
        material.textureSpace = own->hasTexture() ? &_transforms.emplace_back(transform) : material.textureSpace;
    }
    if (const Medium* own = shape.getMedium())
    {
        material.medium = merged(*material.medium, *own);
        material.mediumSpace = own->hasExtinction() ? &_transforms.emplace_back(transform) : material.mediumSpace;
    }
    _materials.push_back(material);
    return static_cast<std::uint32_t>(_materials.size() - 1);
}

MaterialTable Materials::makeTable(FlatTree& tree, const UnitSpace& space) const
{
    MaterialTable table;
    std::map<std::vector<Texel>, std::int32_t> known;
    std::vector<std::int32_t> indices;
    for (const ResolvedMaterial& material : _materials)
    {
        const MaterialRecord record = recordOf(material, space, table);
        std::vector<Texel> texels;
        append(texels, record);
        const auto [entry, isNew] = known.try_emplace(std::move(texels), static_cast<std::int32_t>(known.size()));
        if (isNew)
            table.records.push_back(record);
        indices.push_back(entry->second);
    }
    std::vector<FlatNode>& nodes = tree.nodes;
    for (std::size_t index = 0; index < nodes.size(); ++index)
        nodes[index].material = indices[_indexOfNode[index]];
    noteSeveralMaterials(nodes);

    // Where what is cut has several materials, only the shader can tell which one a cut shows.
    for (std::uint32_t index = 0; index < nodes.size(); ++index)
    {
        if (typeOf(*nodes[index].shape).role != Role::Subtract || !nodes[index + 1].hasSeveralMaterials)
            continue;
        for (std::uint32_t cutter = nodes[index + 1].end; cutter < nodes[index].end; ++cutter)
            nodes[cutter].material = of(cutter).isOfCut ? materialOfCut : nodes[cutter].material;
    }
    return table;
}

Mat3x4 rowsInto(const Transform& transform, double size, const UnitSpace& space)
{
    Mat3x4 rows{};
    for (std::size_t i = 0; i < rows.size(); ++i)
    {
        const osg::Vec3d row = transform.localFromOuter.rows[i] / size;
        rows[i] = {toGpu(row * space.scale), toGpu(row * (space.center - transform.origin))};
    }
    return rows;
}

}
