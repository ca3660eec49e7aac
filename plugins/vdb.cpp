// Reads an OpenVDB file as an SDFNode with a Grid, and writes the shapes of any scene as level sets.

#include "PseudoLoader.h"

#include <osgSDF/CutNode>
#include <osgSDF/Grid>
#include <osgSDF/Query>

#include <osg/Transform>
#include <osgDB/FileNameUtils>
#include <osgDB/FileUtils>
#include <osgDB/Registry>

#include <openvdb/openvdb.h>
#include <openvdb/tools/SignedFloodFill.h>

#include <charconv>

namespace {

using openvdb::Coord;
using openvdb::FloatGrid;

constexpr int leafSide = FloatGrid::TreeType::LeafNodeType::DIM;
const double halfWidth = openvdb::LEVEL_SET_HALF_WIDTH;
constexpr double maxSide = 4096, maxCount = 1 << 30;
/** OpenVDB has no name of its own for this. */
constexpr const char* isoValueKey = "osgSDF_isoValue";

osg::Vec3d toOsg(const openvdb::Vec3d& v)
{
    return {v.x(), v.y(), v.z()};
}

std::string textOf(const Coord& at)
{
    return std::to_string(at.x()) + " " + std::to_string(at.y()) + " " + std::to_string(at.z());
}

void checkSize(const osg::Vec3d& counts, const std::string& advice)
{
    if (!(std::max({counts.x(), counts.y(), counts.z()}) <= maxSide &&
          counts.x() * counts.y() * counts.z() <= maxCount))
        throw std::runtime_error(
            "It spans " + std::to_string(std::llround(counts.x())) + " x " + std::to_string(std::llround(counts.y())) +
            " x " + std::to_string(std::llround(counts.z())) +
            " voxels, past a Grid's limit of 4096 on a side and 1024 x 1024 x 1024 in all." + advice);
}

/** The matrix from voxel indices to the grid's world. */
osg::Matrixd matrixOf(const FloatGrid& grid)
{
    if (!grid.transform().isLinear())
        throw std::runtime_error("Its grid \"" + grid.getName() + "\" has a frustum transform. Resample it.");
    return osg::Matrixd(grid.transform().baseMap()->getAffineMap()->getMat4().asPointer());
}

osg::ref_ptr<osgSDF::Grid> gridOf(const FloatGrid& source)
{
    // A density falls to its background just outside its active voxels.
    openvdb::CoordBBox box = source.evalActiveVoxelBoundingBox();
    box = box.empty() ? openvdb::CoordBBox({0, 0, 0}, {0, 0, 0}) : box;
    checkSize(toOsg(box.max().asVec3d() - box.min().asVec3d()) + osg::Vec3d(1, 1, 1), "");
    const bool isLevelSet = source.getGridClass() == openvdb::GRID_LEVEL_SET;
    if (!isLevelSet && box.volume() < maxCount / 2 && box.dim()[box.maxExtent()] < maxSide - 2)
        box.expand(1);
    osg::ref_ptr<osgSDF::Grid> grid = new osgSDF::Grid;
    if (!grid->allocate({box.dim().x(), box.dim().y(), box.dim().z()}, source.background()))
        throw std::runtime_error("Its background is not a number.");

    const osg::ref_ptr<osg::Image> image = new osg::Image;
    bool hasNegative = false;
    const auto copy = [&](openvdb::CoordBBox part, const auto& valueAt) {
        part.intersect(box);
        if (part.empty())
            return;
        image->allocateImage(part.dim().x(), part.dim().y(), part.dim().z(), GL_LUMINANCE, GL_FLOAT);
        auto* value = reinterpret_cast<float*>(image->data());
        for (auto at = part.beginXYZ(); at; ++at, ++value)
        {
            *value = valueAt(*at);
            hasNegative |= *value < 0.0f;
            if (!(std::abs(*value) <= 1e15f))
                throw std::runtime_error("Voxel " + textOf(*at) + " of its grid \"" + source.getName() +
                                         "\" is not a number, or is over 1e15.");
        }
        const Coord first = part.min() - box.min();
        grid->setRegion({first.x(), first.y(), first.z()}, *image);
    };
    auto tile = source.tree().cbeginValueAll();
    for (tile.setMaxDepth(decltype(tile)::LEAF_DEPTH - 1); tile; ++tile)
        for (int z = 0; *tile != source.background() && z < tile.getBoundingBox().dim().z(); z += leafSide)
        {
            openvdb::CoordBBox slab = tile.getBoundingBox();
            slab.min().z() += z;
            slab.max().z() = slab.min().z() + leafSide - 1;
            copy(slab, [&](const Coord&) { return *tile; });
        }
    for (auto leaf = source.tree().cbeginLeaf(); leaf; ++leaf)
        copy(leaf->getNodeBoundingBox(), [&](const Coord& at) { return leaf->getValue(at); });

    const bool isDensity = source.getGridClass() == openvdb::GRID_FOG_VOLUME || (!isLevelSet && !hasNegative);
    grid->setInside(isDensity ? osgSDF::Inside::Above : osgSDF::Inside::Auto);
    grid->setName(source.getName());
    if (const auto isoValue = source.getMetadata<openvdb::DoubleMetadata>(isoValueKey))
        grid->setIsoValue(isoValue->value());
    const osg::Matrixd matrix = osg::Matrixd::translate(toOsg(box.min().asVec3d())) * matrixOf(source);
    const osg::Vec3d spacing = toOsg(source.voxelSize());
    grid->setSpacing(spacing);
    if (matrix(0, 0) == spacing.x() && matrix(1, 1) == spacing.y() && matrix(2, 2) == spacing.z())
        grid->setOrigin(matrix.getTrans());
    else if (!grid->setMatrix(osg::Matrixd::scale(osg::componentDivide({1, 1, 1}, spacing)) * matrix))
        throw std::runtime_error("Its grid \"" + source.getName() + "\" is sheared. Resample it.");
    return grid;
}

/** All level sets or, if there is none, the grid called "density" or else the first of floats. */
std::vector<FloatGrid::Ptr> readGrids(const std::string& path)
{
    openvdb::io::File file(path);
    file.open(false);
    std::vector<FloatGrid::Ptr> levelSets, others;
    const openvdb::GridPtrVecPtr all = file.getGrids();
    for (const openvdb::GridBase::Ptr& each : *all)
        if (const FloatGrid::Ptr grid = openvdb::gridPtrCast<FloatGrid>(each))
        {
            if (grid->getGridClass() == openvdb::GRID_LEVEL_SET)
                levelSets.push_back(grid);
            else if (others.empty() || grid->getName() == "density")
                others = {grid};
        }
    if (levelSets.empty() && others.empty())
        throw std::runtime_error("It has no grid of floats.");
    return levelSets.empty() ? others : levelSets;
}

FloatGrid::Ptr emptyLevelSet(const osg::Matrixd& matrix, float background)
{
    FloatGrid::Ptr grid = FloatGrid::create(background);
    const openvdb::Mat4d own(matrix.ptr());
    grid->setTransform(openvdb::math::Transform::createLinearTransform(own));
    grid->setGridClass(openvdb::GRID_LEVEL_SET);
    return grid;
}

/** A Grid's own samples. Those of a level set are taken less its IsoValue, and scaled with it. */
FloatGrid::Ptr copyOf(const osgSDF::Grid& source, const osg::Matrixd& matrix)
{
    const osg::Vec3i counts = source.getCounts();
    const bool isDensity = source.isInsideAbove();
    const osg::Matrixd placing = source.getMatrix() * matrix;
    const osg::Vec3d scales = placing.getScale();
    const auto shift = static_cast<float>(isDensity ? 0.0 : source.getIsoValue());
    const auto scale = static_cast<float>(isDensity ? 1.0 : std::min({scales.x(), scales.y(), scales.z()}));
    const auto forEachVoxel = [&](const auto& visit) {
        for (int z = 0; z < counts.z(); ++z)
        {
            const osg::ref_ptr<osg::Image> slice = source.getRegion({0, 0, z}, {counts.x(), counts.y(), 1});
            const auto* value = reinterpret_cast<const float*>(slice->data());
            for (int y = 0; y < counts.y(); ++y)
                for (int x = 0; x < counts.x(); ++x)
                    visit(Coord(x, y, z), (*value++ - shift) * scale);
        }
    };
    float background = 0.0f;
    if (!isDensity)
        forEachVoxel([&](const Coord&, float value) { background = std::max(background, std::abs(value)); });
    FloatGrid::Ptr grid = emptyLevelSet(source.getVoxelMatrix() * placing, background);
    auto voxels = grid->getAccessor();
    forEachVoxel([&](const Coord& at, float value) {
        if (value != background)
            isDensity || value > -background ? voxels.setValueOn(at, value) : voxels.setValueOff(at, value);
        // A solid that reaches the side of a Grid ends half a voxel beyond.
        for (int side = 0; !isDensity && value < 0.0f && side < 6; ++side)
        {
            Coord next = at;
            if ((next[side / 2] += side % 2 * 2 - 1) < 0 || next[side / 2] == counts[side / 2])
                voxels.setValueOn(next, -value);
        }
    });
    grid->tree().prune();
    grid->setGridClass(isDensity ? openvdb::GRID_FOG_VOLUME : openvdb::GRID_LEVEL_SET);
    if (isDensity)
        grid->insertMeta(isoValueKey, openvdb::DoubleMetadata(source.getIsoValue()));
    return grid;
}

/** True distances, in an octree that is split wherever the narrow band can be. */
FloatGrid::Ptr sample(const osgSDF::SDFNode& node, const osg::Matrixd& matrix, double voxel)
{
    osg::BoundingBoxd box;
    for (unsigned corner = 0; corner < 8; ++corner)
        box.expandBy(osg::Vec3d(node.getBoundingBox().corner(corner)) * matrix);
    const osg::Vec3d size = box._max - box._min;
    voxel = voxel > 0.0 ? voxel : std::max({size.x(), size.y(), size.z()}) / 256;
    checkSize(size / voxel + osg::Vec3d(8, 8, 8), " Give a larger voxelSize.");
    const osg::Matrixd placing = osg::Matrixd::scale(voxel, voxel, voxel) *
                                 osg::Matrixd::translate(box._min - osg::Vec3d(3.5, 3.5, 3.5) * voxel);
    FloatGrid::Ptr grid = emptyLevelSet(placing, static_cast<float>(halfWidth * voxel));
    const osgSDF::Query query(node, matrix * osg::Matrixd::inverse(placing));
    std::vector<osg::Vec3d> centers{osg::Vec3d(0.5, 0.5, 0.5) * (maxSide - 1)};
    for (auto side = static_cast<int>(maxSide) / 2; side >= 1; side /= 2)
    {
        std::vector<osg::Vec3d> children;
        for (const osg::Vec3d& center : centers)
            for (int i = 0; i < 8; ++i)
                children.push_back(center + (osg::Vec3d(i & 1, i >> 1 & 1, i >> 2) - osg::Vec3d(0.5, 0.5, 0.5)) * side);
        const std::vector<double> bounds = query.getDistanceBounds(children);
        centers.clear();
        for (std::size_t i = 0; i < children.size(); ++i)
            if (std::abs(bounds[i]) < 0.87 * (side - 1) + halfWidth)
                centers.push_back(children[i]);
    }
    const std::vector<double> distances = query.getDistances(centers);
    auto voxels = grid->getAccessor();
    for (std::size_t i = 0; i < centers.size(); ++i)
        if (std::abs(distances[i]) < halfWidth)
            voxels.setValue(Coord::round(openvdb::Vec3d(centers[i].ptr())), static_cast<float>(distances[i] * voxel));
    openvdb::tools::signedFloodFill(grid->tree());
    return grid;
}

struct Exporter : osg::NodeVisitor
{
    explicit Exporter(double voxelSize) : osg::NodeVisitor(TRAVERSE_ACTIVE_CHILDREN), voxel(voxelSize) {}

    void apply(osg::Drawable& /*mesh*/) override
    {
        throw std::runtime_error("The scene has a mesh. Read that as FILE.tosdf to make it a shape.");
    }
    void apply(osg::Group& group) override
    {
        if (dynamic_cast<osgSDF::CutNode*>(&group))
            throw std::runtime_error("The scene has a CutNode. Subtract its shape in an SDFNode.");
        traverse(group);
    }
    void apply(osg::Geode& geode) override
    {
        const auto* node = dynamic_cast<const osgSDF::SDFNode*>(&geode);
        if (!node)
            return traverse(geode);
        if (!node->getBound().valid())
            return;
        if (std::isinf(node->getShape()->getBound().radius()))
            throw std::runtime_error("The node \"" + node->getName() + "\" is endless. Intersect it with a Box.");
        const osg::Matrixd matrix = osg::computeLocalToWorld(getNodePath());
        const auto* grid = dynamic_cast<const osgSDF::Grid*>(node->getShape());
        const bool isAsItIs = grid && voxel == 0.0 && !node->getInstanced();
        grids.push_back(isAsItIs ? copyOf(*grid, matrix) : sample(*node, matrix, voxel));
        grids.back()->setName(node->getName().empty() ? node->getShape()->getName() : node->getName());
    }

    double voxel;
    openvdb::GridPtrVec grids;
};

class Vdb : public PseudoLoader
{
public:
    Vdb()
    {
        supportsExtension("vdb", "OpenVDB level sets and densities, as osgSDF::Grids");
        supportsOption("voxelSize=<length>", "Of a file that is written. The default is 1/256 of each node.");
    }

    const char* className() const override { return "osgSDF OpenVDB reader and writer"; }

    using PseudoLoader::readNode;
    using PseudoLoader::readObject;
    using PseudoLoader::writeNode;
    using PseudoLoader::writeObject;

    ReadResult readNode(const std::string& name, const Options* options) const override
    {
        return read(name, options, [&](const std::vector<FloatGrid::Ptr>& grids) -> ReadResult {
            const osg::ref_ptr<osg::Group> group = new osg::Group;
            for (const FloatGrid::Ptr& grid : grids)
            {
                const osg::ref_ptr<osg::Node> node = new osgSDF::SDFNode(gridOf(*grid).get());
                node->setName(grid->getName());
                group->addChild(node);
            }
            return grids.size() == 1 ? group->getChild(0) : group.get();
        });
    }

    /** A Grid's File asks for the shape alone. */
    ReadResult readObject(const std::string& name, const Options* options) const override
    {
        if (!options || options->getPluginStringData("osgSDF_object") != "Grid")
            return readNode(name, options);
        return read(name, options, [&](const std::vector<FloatGrid::Ptr>& grids) -> ReadResult {
            if (grids.size() > 1)
                throw std::runtime_error("It has several level sets, and a Grid holds one. Read it as a node.");
            const osg::ref_ptr<osgSDF::Grid> grid = gridOf(*grids.front());
            if (!grid->getMatrix().isIdentity())
                throw std::runtime_error("Its grid is rotated, which a Grid's File cannot be. Read it as a node.");
            return grid.get();
        });
    }

    WriteResult writeObject(const osg::Object& object, const std::string& name, const Options* options) const override
    {
        return object.asNode() ? writeNode(*object.asNode(), name, options) : WriteResult::FILE_NOT_HANDLED;
    }

    WriteResult writeNode(const osg::Node& node, const std::string& name, const Options* options) const override
    {
        if (!acceptsExtension(osgDB::getLowerCaseFileExtension(name)))
            return WriteResult::FILE_NOT_HANDLED;
        try
        {
            const std::string size = options ? options->getPluginStringData("voxelSize") : "";
            Exporter exporter(0.0);
            const auto [end, error] = std::from_chars(size.data(), size.data() + size.size(), exporter.voxel);
            if (!size.empty() && (end != size.data() + size.size() || !(exporter.voxel > 0.0)))
                throw std::runtime_error("voxelSize must be a number over 0, and not \"" + size + "\".");
            openvdb::initialize();
            const_cast<osg::Node&>(node).accept(exporter);
            if (exporter.grids.empty())
                throw std::runtime_error("The scene shows no solid.");
            openvdb::io::File(name).write(exporter.grids);
            return WriteResult::FILE_SAVED;
        }
        catch (const std::exception& error)
        {
            return std::string(error.what());
        }
    }

private:
    template <class Convert>
    ReadResult read(const std::string& name, const Options* options, Convert convert) const
    {
        return withPathOf(name, options, [&](const std::string& path) -> ReadResult {
            try
            {
                openvdb::initialize();
                return convert(readGrids(path));
            }
            catch (const std::exception& error)
            {
                return fail("Cannot read \"" + name + "\". " + error.what());
            }
        });
    }
};

}

REGISTER_OSGPLUGIN(vdb, Vdb)
