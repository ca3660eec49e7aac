#include "Files.h"

#include <osgSDF/FileNames>

#include "Checked.h"

#include <osgSDF/HeightField>
#include <osgSDF/Svg>

#include <osgDB/FileUtils>
#include <osgDB/fstream>

#include <filesystem>

namespace scad {
namespace {

std::string pathOf(const Statement& statement, const Context& context)
{
    const std::string name = statement.text("file"), path = osgDB::findDataFile(name, context.options.get());
    if (path.empty())
        throw Error("Cannot find " + excerpt(name) + ".");
    return path;
}

/** Adds the file's name to an error. */
template <class Read>
auto readFile(const Statement& statement, const std::string& path, Read read)
{
    try
    {
        return read(bytesOf(path));
    }
    catch (const Error& error)
    {
        throw Error(excerpt(statement.text("file")) + ": " + error.what());
    }
}

/** White is 100. OpenSCAD 2021.01 inverts a grey g of 0 to 255 as 1 - g. */
Heights readPicture(const std::string& path, bool isInverted)
{
    // The library's reader, unlike OSG's, checks the size first and leaves the gamma alone.
    const osg::ref_ptr<osgSDF::HeightField> holder = new osgSDF::HeightField;
    setChecked(*holder, "Colors", {{{}, path}});
    const osg::ref_ptr<osg::Image> image = holder->getColors();
    if (!image || image->s() < 2 || image->t() < 2)
        throw Error("It needs at least two rows and two columns.");
    Heights heights{static_cast<unsigned>(image->s()), static_cast<unsigned>(image->t()), {}};
    for (unsigned y = 0; y < heights.rows; ++y)
        for (unsigned x = 0; x < heights.columns; ++x)
        {
            const osg::Vec4 color = image->getColor(x, y);
            const double luma = 0.2126 * color.r() + 0.7152 * color.g() + 0.0722 * color.b();
            heights.values.push_back(100.0 * (isInverted ? 1.0 / 255.0 - luma : luma));
        }
    return heights;
}

/** Of the <svg> element. Nothing if it has none of that name. */
std::optional<std::string_view> rootAttribute(std::string_view svg, const std::string& name)
{
    svg.remove_prefix(std::min(svg.find("<svg"), svg.size()));
    svg = svg.substr(0, svg.find('>'));
    constexpr std::size_t none = std::string_view::npos;
    for (std::size_t at = svg.find(name); at != none; at = svg.find(name, at + 1))
        if (const std::size_t quote = svg.find_first_not_of(" =", at + name.size());
            svg[at - 1] <= ' ' && quote != none && (svg[quote] == '"' || svg[quote] == '\''))
            return svg.substr(quote + 1, svg.find(svg[quote], quote + 1) - quote - 1);
    return std::nullopt;
}

/** From the millimetres of an osgSDF::Svg, which has 96 pixels to the inch, to those that OpenSCAD 2021.01 finds. */
osg::Matrixd svgScaling(std::string_view svg, double dpi)
{
    const std::string_view height = rootAttribute(svg, "height").value_or("");
    const std::size_t unit = height.find_last_of("0123456789.") + 1;
    const double pageScale = unit == height.size() ? 96.0 / dpi : 1.0;
    if (rootAttribute(svg, "viewBox"))
        return osg::Matrixd::scale(pageScale, pageScale, 1.0);

    // A user unit is then a millimetre, from the top left of the page.
    static const std::map<std::string_view, double> millimeters = {
        {"", 25.4 / 96.0}, {"px", 25.4 / 96.0}, {"pt", 25.4 / 72.0}, {"pc", 25.4 / 6.0},
        {"mm", 1.0},       {"cm", 10.0},        {"in", 25.4}};
    const std::optional<double> number = toNumber(height.substr(0, unit));
    const auto factor = millimeters.find(height.substr(unit));
    if (!number || factor == millimeters.end())
        throw Error("Its page has no size. Give it a viewBox.");
    const double top = *number * factor->second;
    return osg::Matrixd::translate(0.0, -top, 0.0) * osg::Matrixd::scale(96.0 / 25.4, 96.0 / 25.4, 1.0) *
           osg::Matrixd::translate(0.0, top * pageScale, 0.0);
}

Region readSvg(const std::string& path, std::string_view bytes, const Statement& import, Context& context)
{
    const double dpi = import.number("dpi", 72.0);
    if (dpi < 0.001)
        throw Error("dpi must be at least 0.001.");
    const osg::ref_ptr<osgSDF::Svg> svg = new osgSDF::Svg;
    setChecked(*svg, "File", {{{}, path}});
    const osg::BoundingBoxd box = svg->getBoundingBox();
    if (!box.valid())
        return {};
    svg->setHeight(box.radius() / 20.0);
    const Region region = transformed(sliceOf(bake(*svg, context)), svgScaling(bytes, dpi));
    return import.flag("center") ? transformed(region, osg::Matrixd::translate(-boundsOf(region).center())) : region;
}

}

std::string bytesOf(const std::string& path)
{
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(osgSDF::toPath(path), error);
    if (error)
        throw Error("It is not a plain file.");
    if (size > mostBytes)
        throw Error("It is over 64 MiB.");
    std::string bytes(size, '\0');
    if (!osgDB::ifstream(path.c_str(), std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size)))
        throw Error("It cannot be read.");
    return bytes;
}

const Facets& importedSolid(const Statement& import, Context& context)
{
    const std::string name = import.text("file"), extension = extensionOf(name);
    if (extension != "stl" && extension != "off")
        throw Error(excerpt(name) + " is of a type that is not supported. Convert it to STL, OFF, DXF or SVG.");
    const std::string path = pathOf(import, context);
    if (import.flag("center"))
        throw Error("center is supported only for SVG.");
    if (context.meshes.count(path) == 0)
        context.meshes[path] = readFile(import, path, extension == "stl" ? readStl : readOff);
    return context.meshes[path];
}

Region importedDrawing(const Statement& import, Context& context)
{
    const std::string name = import.text("file"), path = pathOf(import, context);
    return readFile(import, path, [&](const std::string& bytes) {
        context.spend(bytes.size() / 10);
        if (extensionOf(name) == "svg")
            return readSvg(path, bytes, import, context);
        const osg::Vec3d origin = import.vector("origin", 2, 0.0);
        const DxfSettings settings{import.text("layer"),
                                   {origin.x(), origin.y()},
                                   import.kind == Kind::LinearExtrude ? import.vector("scale", 2, 1.0).x()
                                                                      : import.number("scale", 1.0),
                                   Fineness(import)};
        std::vector<std::string> warnings;
        Region region = readDxf(bytes, settings, warnings);
        for (const std::string& warning : warnings)
            context.warn(import, excerpt(name) + ": " + warning);
        return region;
    });
}

const Heights& heightsOf(const Statement& surface, Context& context)
{
    const std::pair key(pathOf(surface, context), surface.flag("invert"));
    if (context.heights.count(key) == 0)
    {
        const auto read = [&](const std::string& bytes) {
            return bytes.compare(0, 4, "\x89PNG") == 0 ? readPicture(key.first, key.second) : readDat(bytes);
        };
        context.heights[key] = readFile(surface, key.first, read);
        context.spend(context.heights[key].values.size());
    }
    return context.heights[key];
}

osg::Matrixd placementOf(const Heights& heights, const Statement& surface)
{
    const osg::Vec3d middle((heights.columns - 1) / 2.0, (heights.rows - 1) / 2.0, 0.0);
    return osg::Matrixd::translate(surface.flag("center") ? -middle : osg::Vec3d());
}

}
