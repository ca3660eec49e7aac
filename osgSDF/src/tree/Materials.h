#pragma once

#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/model/Transform.h>
#include <osgSDF/src/tree/FlatTree.h>
#include <osgSDF/src/util/Boxes.h>

#include <shaders/shared/layouts.h>

#include <deque>

namespace osgSDF {

/** The material of one node, with all that it inherits. */
struct ResolvedMaterial
{
    osg::ref_ptr<const Material> surface = &Material::getDefault();
    osg::ref_ptr<const Medium> medium = &Medium::getDefault();
    /** The transforms of the nearest shapes that set the Pattern, the Texture and the Extinction, or null. */
    const Transform* patternSpace = nullptr;
    const Transform* textureSpace = nullptr;
    const Transform* mediumSpace = nullptr;
    osg::Vec3d color;
    /** Negative if no shape has a colour. */
    double opacity = -1.0;
    /** The node is a cutter with no material of its own, and this is that of what it cuts. */
    bool isOfCut = false;
};

/** The different materials of a tree, for shaders. */
struct MaterialTable
{
    static constexpr std::size_t maxTextures = 8;

    std::vector<MaterialRecord> records;
    std::vector<std::shared_ptr<const Raster>> textures;
    bool hasPatterns = false;
    bool reflects = false;
    /** Some material is metallic-roughness, and some has a Transmission. */
    bool hasPhysical = false;
    bool hasGlass = false;
    float leastRoughness = 1.0f;
};

/** Resolves the inheritance of materials in a tree. It points into the shapes, so it lasts only until the next edit. */
class Materials
{
public:
    explicit Materials(const FlatTree& tree);
    Materials(const Materials&) = delete;
    Materials& operator=(const Materials&) = delete;

    const ResolvedMaterial& of(std::uint32_t node) const { return _materials[_indexOfNode[node]]; }

    /** Also sets each node's `material`. Throws Error. */
    MaterialTable makeTable(FlatTree& tree, const UnitSpace& space) const;

private:
    std::uint32_t inherit(std::uint32_t inherited, const Shape& shape, const Transform& transform);

    std::vector<ResolvedMaterial> _materials = {ResolvedMaterial()};
    std::deque<Transform> _transforms;
    std::vector<std::uint32_t> _indexOfNode;
};

/** Takes a point of unit space to a shape's own, counted in `size`. */
Mat3x4 rowsInto(const Transform& transform, double size, const UnitSpace& space);

}
