#include <osgSDF/src/shapes/GridAccess.h>

#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/model/Volumes.h>
#include <osgSDF/src/model/VoxelPrimitive.h>

namespace osgSDF {
namespace {

Asset assetOf(Voxels voxels)
{
    return std::make_shared<const Entry>(volumeEntry(std::move(voxels)));
}

void checkRegion(const IndexBox& region, const Voxels* voxels)
{
    const auto text = [](const osg::Vec3i& v) {
        return std::to_string(v.x()) + " " + std::to_string(v.y()) + " " + std::to_string(v.z());
    };
    const IndexBox all = voxels ? voxels->all() : IndexBox();
    if (region.isEmpty() || region.within(all).first != region.first || region.within(all).end != region.end)
        throw Error("The voxels from " + text(region.first) + " up to " + text(region.end) +
                    " do not lie within the Grid's " + text(all.end) + ".");
}

IndexBox regionOf(const osg::Vec3i& first, const osg::Vec3i& counts)
{
    IndexBox region{first, {}};
    for (int axis = 0; axis < 3; ++axis)
        region.end[axis] = static_cast<int>(std::clamp(double(first[axis]) + counts[axis], -1e9, 1e9));
    return region;
}

}

const Voxels* GridAccess::voxels(const Grid& grid)
{
    const Asset& asset = grid._file ? grid._file : grid._samples;
    return asset ? asset->voxels.get() : nullptr;
}

void GridAccess::edit(Grid& grid, const std::function<IndexBox(Voxels&)>& change)
{
    grid.embedFile();
    if (!grid._samples)
        throw Error("A Grid needs voxels before they can be edited.");
    // A copy of the Grid may share them.
    if (grid._samples.use_count() > 1 || grid._samples->voxels.use_count() > 1)
        grid._samples = assetOf(*grid._samples->voxels);
    const bool wasAbove = grid.isInsideAbove();
    const IndexBox changed = change(const_cast<Voxels&>(*grid._samples->voxels));
    if (changed.isEmpty())
        return;
    if (grid.isInsideAbove() != wasAbove)
        grid._bricks.reset();
    else if (grid._bricks)
        grid._bricks->touch(changed);
    grid.ComplexShape::propertyChanged(typeOf(grid).holding(grid, &grid._samples));
}

void Grid::describe(ShapeType& type) const
{
    type.add("File", _file).kind = Property::Kind::Volume;
    type.add("IsoValue", _isoValue);
    type.addChoice("Inside", _inside, {"Auto", "Below", "Above"});
    type.addLength("Spacing", _spacing, Property::Range::Positive).kind = Property::Kind::Scale;
    type.addLength("Origin", _origin, Property::Range::Any);
    type.add("Samples", _samples).kind = Property::Kind::Volume;
    type.properties.back().items = {"value", 1, Voxels::maxSide};
    type.embedFile = [](Shape& shape) { static_cast<Grid&>(shape).embedFile(); };
    type.makeComplex = [](const ComplexRequest& request) -> std::shared_ptr<const ComplexPrimitive> {
        const auto& grid = static_cast<const Grid&>(request.shape);
        if (grid._file && grid._samples)
            throw Error("A Grid has either a File or Samples.", "File");
        const Voxels empty({1, 1, 1}, 0.0f);
        const Voxels* voxels = GridAccess::voxels(grid);
        const osg::Matrixd matrix = grid.getVoxelMatrix();
        const VoxelField field(voxels ? *voxels : empty, {matrix(0, 0), matrix(1, 1), matrix(2, 2)},
                               voxels ? static_cast<float>(grid._isoValue) : 0.0f, grid.isInsideAbove() ? -1.0f : 1.0f);
        // If the update throws, they are gone.
        std::shared_ptr<VoxelBricks> bricks =
            grid._bricks ? std::move(grid._bricks) : std::make_shared<VoxelBricks>(field);
        auto primitive = std::make_shared<const VoxelPrimitive>(*bricks, field, matrix.getTrans(), false);
        grid._bricks = std::move(bricks);
        return primitive;
    };
}

void Grid::propertyChanged(const Property& property)
{
    if (&property - typeOf(*this).properties.data() >= ShapeType::commonCount)
        _bricks.reset();
    ComplexShape::propertyChanged(property);
}

bool Grid::setFile(const std::string& name)
{
    return load(_file, name) && set(_samples, nullptr);
}

bool Grid::setImage(const osg::Image& image)
{
    Asset samples;
    return trySetting(*this, [&] { samples = assetOf(voxelsOf(image)); }) && set(_samples, samples) &&
           set(_file, nullptr);
}

bool Grid::allocate(const osg::Vec3i& counts, float value)
{
    Asset samples;
    return trySetting(*this,
                      [&] {
                          samples = assetOf({toVec3d(counts), value});
                      }) &&
           set(_samples, samples) && set(_file, nullptr);
}

void Grid::embedFile()
{
    if (!_file)
        return;
    const osg::Matrixd matrix = getVoxelMatrix();
    Voxels voxels = *_file->voxels;
    voxels.origin = {};
    voxels.spacing = {1.0, 1.0, 1.0};
    set(_samples, assetOf(std::move(voxels)));
    set(_file, nullptr);
    setOrigin(matrix.getTrans());
    setSpacing({matrix(0, 0), matrix(1, 1), matrix(2, 2)});
}

osg::Vec3i Grid::getCounts() const
{
    return GridAccess::voxels(*this) ? GridAccess::voxels(*this)->all().end : osg::Vec3i();
}

osg::Matrixd Grid::getVoxelMatrix() const
{
    const Voxels* voxels = GridAccess::voxels(*this);
    return (voxels ? osg::Matrixd::scale(voxels->spacing) * osg::Matrixd::translate(voxels->origin) : osg::Matrixd()) *
           osg::Matrixd::scale(_spacing) * osg::Matrixd::translate(_origin);
}

bool Grid::isInsideAbove() const
{
    const Voxels* voxels = GridAccess::voxels(*this);
    return _inside == Inside::Auto ? voxels && (voxels->isDensity || (_isoValue > 0.0 && !voxels->hasNegative()))
                                   : _inside == Inside::Above;
}

std::size_t Grid::getMemoryBytes() const
{
    return GridAccess::voxels(*this) ? GridAccess::voxels(*this)->bytes() : 0;
}

osg::ref_ptr<osg::Image> Grid::getRegion(const osg::Vec3i& first, const osg::Vec3i& counts) const
{
    osg::ref_ptr<osg::Image> image;
    trySetting(*this, [&] {
        checkRegion(regionOf(first, counts), GridAccess::voxels(*this));
        // osg::Image counts its bytes in 32 bits.
        if (regionOf(first, counts).count() >= UINT32_MAX / sizeof(float))
            throw Error("An osg::Image cannot hold 4 GB. Ask for a smaller region.");
        image = new osg::Image;
        image->allocateImage(counts.x(), counts.y(), counts.z(), GL_LUMINANCE, GL_FLOAT);
        GridAccess::voxels(*this)->read(regionOf(first, counts), reinterpret_cast<float*>(image->data()));
    });
    return image;
}

bool Grid::setRegion(const osg::Vec3i& first, const osg::Image& image)
{
    return trySetting(*this, [&] {
        const IndexBox region = regionOf(first, {image.s(), image.t(), image.r()});
        checkRegion(region, GridAccess::voxels(*this));
        const std::vector<float> values = valuesOf(image, 0, image.r());
        checkVoxels(region, values.data());
        GridAccess::edit(*this, [&](Voxels& voxels) { return voxels.write(region, values.data()), region; });
    });
}

}
