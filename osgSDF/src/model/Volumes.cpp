#include <osgSDF/src/model/Volumes.h>

#include <osgSDF/Grid>
#include <osgSDF/src/model/ShapeAccess.h>

#include <osgDB/FileNameUtils>

namespace osgSDF {
namespace {

Voxels readOpenVdb(const OpenFile& file, const std::string& name, const osgDB::Options* options)
{
    const osg::ref_ptr<osgDB::Options> own = options ? options->cloneOptions() : new osgDB::Options;
    own->setPluginStringData("osgSDF_object", "Grid");
    own->setObjectCacheHint(osgDB::Options::CACHE_NONE);
    osgDB::ReaderWriter::ReadResult result =
        file.read([&](auto& reader) { return reader.readObject(name, own.get()); });
    const auto* grid = dynamic_cast<const Grid*>(result.getObject());
    if (!grid)
        throw file.failure("Cannot read \"" + name + "\": " +
                           (result.error() ? result.message() : "osgSDF's OpenVDB plugin, osgdb_vdb, is missing."));
    Voxels voxels = *typeOf(*grid).find("Samples")->get(*grid).entries.at(0).voxels;
    voxels.origin = grid->getOrigin();
    voxels.spacing = grid->getSpacing();
    voxels.isDensity = grid->isInsideAbove();
    return voxels;
}

Voxels readImage(const OpenFile& file, const std::string& name, const osgDB::Options* options)
{
    osgDB::ReaderWriter::ReadResult result = file.read([&](auto& reader) { return reader.readImage(name, options); });
    if (!result.validImage())
        throw file.failure("Cannot read the 3D image \"" + name + "\": " + result.statusMessage());
    return voxelsOf(*result.getImage());
}

}

std::vector<float> valuesOf(const osg::Image& image, int firstSlice, int sliceCount)
{
    const GLenum given = image.getPixelFormat();
    // osg::Image::getColor gives white for a format that it does not know, GL_RED among them.
    const GLenum format = given == GL_RED || given == GL_ALPHA || given == GL_INTENSITY ? GL_LUMINANCE : given;
    constexpr std::array<GLenum, 6> formats{GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_RGB, GL_RGBA, GL_BGR, GL_BGRA};
    if (!image.data() || std::find(formats.begin(), formats.end(), format) == formats.end() ||
        image.getDataType() < GL_BYTE || image.getDataType() > GL_FLOAT)
        throw Error("A Grid takes an uncompressed grey, RGB or RGBA image, of integers or 32-bit floats.");
    const unsigned channels = osg::Image::computeNumComponents(format);
    const float one = image.getDataType() == GL_UNSIGNED_BYTE    ? 255.0f
                      : image.getDataType() == GL_UNSIGNED_SHORT ? 65535.0f
                                                                 : 0.0f;
    std::vector<float> values;
    values.reserve(static_cast<std::size_t>(image.s()) * image.t() * sliceCount);
    const osg::ref_ptr<osg::Image> row = new osg::Image;
    IndexBox{{0, 0, firstSlice}, {1, image.t(), firstSlice + sliceCount}}.forEach([&](const osg::Vec3i& at) {
        const unsigned char* data =
            image.data(0, image.getOrigin() == osg::Image::TOP_LEFT ? image.t() - 1 - at.y() : at.y(), at.z());
        if (channels == 1 && image.getDataType() == GL_FLOAT)
        {
            values.resize(values.size() + image.s());
            std::memcpy(&values[values.size() - image.s()], data, sizeof(float) * image.s());
            return;
        }
        row->setImage(image.s(), 1, 1, format, format, image.getDataType(), const_cast<unsigned char*>(data),
                      osg::Image::NO_DELETE);
        for (int column = 0; column < image.s(); ++column)
        {
            const osg::Vec4 color = row->getColor(static_cast<unsigned>(column));
            const float value = channels % 2 == 0 ? color.a() : (color.r() + color.g() + color.b()) / 3.0f;
            // OSG multiplies by a rounded reciprocal. The exact quotient is saved as a whole number again.
            values.push_back(one > 0.0f ? std::round(value * one) / one : value);
        }
    });
    return values;
}

Voxels voxelsOf(const osg::Image& image)
{
    Voxels voxels(toVec3d({image.s(), image.t(), image.r()}), 0.0f);
    voxels.isDensity = image.getDataType() != GL_FLOAT;
    for (int slice = 0; slice < image.r(); slice += Voxels::blockSide)
    {
        const IndexBox slab{{0, 0, slice}, {image.s(), image.t(), std::min(slice + Voxels::blockSide, image.r())}};
        const std::vector<float> values = valuesOf(image, slice, slab.size().z());
        checkVoxels(slab, values.data());
        voxels.write(slab, values.data());
    }
    return voxels;
}

Entry volumeEntry(const std::string& name, const osgDB::Options* options)
{
    const OpenFile file(name, options);
    Entry entry = volumeEntry(osgDB::getLowerCaseFileExtension(name) == "vdb" ? readOpenVdb(file, name, options)
                                                                              : readImage(file, name, options));
    entry.text = name;
    entry.path = file.path();
    return entry;
}

}
