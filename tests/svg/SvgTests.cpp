// The pseudo-loader for SVG drawings, against closed forms and librsvg's own raster.

#if __has_include(<librsvg/rsvg.h>)

#include <support/Folder.h>
#include <support/Log.h>

#include <osgSDF/Path>
#include <osgSDF/Query>

#include <osgDB/Registry>

#include <gmock/gmock.h>
#include <librsvg/rsvg.h>

#include <locale>

namespace test {
namespace {

using osgDB::ReaderWriter;
using testing::HasSubstr;

const std::string usualPage = "width='100mm' height='100mm' viewBox='0 0 100 100'";

/** The body starts on line 2. */
std::string drawingOf(const std::string& body, const std::string& page = usualPage)
{
    return "<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink' " + page + ">\n" + body +
           "</svg>";
}

const ReaderWriter& loader()
{
    return *osgDB::Registry::instance()->getReaderWriterForExtension("sdfsvg");
}

ReaderWriter::ReadResult readText(const std::string& text)
{
    std::istringstream stream(text);
    return loader().readNode(stream);
}

osg::ref_ptr<osgSDF::SDFNode> nodeOfDrawing(const std::string& text)
{
    ReaderWriter::ReadResult result = readText(text);
    if (!result.success())
        throw std::runtime_error(result.message());
    return dynamic_cast<osgSDF::SDFNode*>(result.getNode());
}

osgSDF::NamedNumbers dataOf(const std::string& text)
{
    return dynamic_cast<const osgSDF::Path&>(*nodeOfDrawing(text)->getShape()).getData();
}

std::string errorOf(const std::string& text)
{
    const ReaderWriter::ReadResult result = readText(text);
    EXPECT_TRUE(result.error()) << text.substr(0, 300);
    EXPECT_THAT(takeLog(), HasSubstr(result.message()));
    return result.message();
}

/** Each pixel that librsvg covers wholly, or not at all, must be inside, or outside. */
void expectAsRaster(const std::string& body)
{
    constexpr int side = 200;
    const std::string text = drawingOf(body);
    const std::shared_ptr<RsvgHandle> handle(
        rsvg_handle_new_from_data(reinterpret_cast<const guint8*>(text.data()), text.size(), nullptr), g_object_unref);
    std::vector<std::uint32_t> pixels(side * side);
    const std::shared_ptr<cairo_surface_t> surface(
        cairo_image_surface_create_for_data(reinterpret_cast<unsigned char*>(pixels.data()), CAIRO_FORMAT_ARGB32, side,
                                            side, 4 * side),
        cairo_surface_destroy);
    const std::shared_ptr<cairo_t> context(cairo_create(surface.get()), cairo_destroy);
    const RsvgRectangle viewport{0, 0, side, side};
    ASSERT_TRUE(rsvg_handle_render_document(handle.get(), context.get(), &viewport, nullptr));
    cairo_surface_flush(surface.get());

    const std::uint32_t full = *std::max_element(pixels.begin(), pixels.end()) >> 24;
    std::vector<osg::Vec3d> points;
    std::vector<bool> expected;
    for (int i = 0; i < side * side; ++i)
        if (const std::uint32_t alpha = pixels[i] >> 24; alpha == 0 || alpha == full)
        {
            const int row = i / side, column = i % side;
            points.push_back(osg::Vec3d(column + 0.5, side - row - 0.5, 0) * 100.0 / side);
            expected.push_back(alpha != 0);
        }
    ASSERT_GT(std::count(expected.begin(), expected.end(), true), 100) << body;
    const std::vector<bool> found = osgSDF::Query(*nodeOfDrawing(text)).areInside(points);
    std::ostringstream wrong;
    for (std::size_t i = 0; i < points.size() && wrong.tellp() < 200; ++i)
        if (found[i] != expected[i])
            wrong << (found[i] ? " +(" : " -(") << points[i].x() << ", " << 100.0 - points[i].y() << ")";
    EXPECT_EQ(wrong.str(), "") << body;
}

TEST(SvgDrawings, AreInMillimetersWithYUpAndKeepTheirCurves)
{
    const osgSDF::NamedNumbers expected{
        {"Move", {10, 90}}, {"Line", {30.25, 90}}, {"Cubic", {40, 80, 40, 70, 10, 60}}, {"Close", {}}};
    EXPECT_EQ(dataOf(drawingOf("<path d='M10 10h20.25C40 20 40 30 10 40z'/>")), expected);
    EXPECT_EQ(nodeOfDrawing(drawingOf("<circle r='9'/>"))->getUnit(), osgSDF::Unit::Millimeter);
}

TEST(SvgDrawings, HaveThePageThatTheyState)
{
    const std::pair<std::string, double> millimetersPerUnit[] = {
        {"width='96' height='96'", 25.4 / 96},
        {"viewBox='0 0 96 96'", 25.4 / 96},
        {"width='2in' height='2in' viewBox='0 0 96 96'", 50.8 / 96},
        {"width='48cm' viewBox='0 0 96 96'", 5.0},
        {"", 25.4 / 96}};
    for (const auto& [page, scale] : millimetersPerUnit)
    {
        const osgSDF::NamedNumbers data = dataOf(drawingOf("<path d='M24 48H96V96z'/>", page));
        EXPECT_NEAR(data.at(0).second.at(0), 24 * scale, 1e-4 * scale) << page;
        EXPECT_NEAR(data.at(0).second.at(1), 48 * scale, 1e-4 * scale) << page;
    }
}

TEST(SvgDrawings, HaveTrueDistances)
{
    const osgSDF::Query ring(
        *nodeOfDrawing(drawingOf("<circle cx='40' cy='30' r='20' fill='none' stroke='red' stroke-width='4'/>")));
    // Four Béziers are within 0.03% of a circle.
    EXPECT_NEAR(ring.getDistance({40, 70, 0}), 18.0, 0.01);
    EXPECT_NEAR(ring.getDistance({70, 30, 0}), 28.0, 0.01);
}

TEST(SvgDrawings, FillAsLibrsvgDoes)
{
    for (const char* body : {
             "<path d='M50 5L78 90L5 37H95L22 90z'/>",
             "<path d='M50 5L78 90L5 37H95L22 90z' fill-rule='evenodd'/>",
             "<path d='M10 50Q30 0 50 50T90 50A20 30 15 1110 50'/><line x2='90' y2='9'/>",
             "<rect width='100' height='100' fill='white'/><circle r='9'/>",
             "<rect x='-9000' y='20' width='30000' height='9'/><circle cx='300' r='9'/><circle cy='99' r='30'/>",
             "<defs><rect id='a' width='20' height='9' rx='3'/></defs><use xlink:href='#a' x='9' y='9'/>"
             "<use href='#a' transform='translate(50 50) rotate(30) skewX(20)'/>",
             "<style>.off { fill: none } #on { fill: url(#g) }</style><linearGradient id='g'><stop/>"
             "<stop offset='1' stop-color='red'/></linearGradient><circle class='off' r='70'/><circle id='on' r='30'/>"
             "<circle cx='99' r='30' opacity='0'/><circle cy='99' r='30' style='mix-blend-mode:multiply'/>",
             "<text x='50' y='60' font-size='40' font-family='DejaVu Sans' text-anchor='middle'>Aé&amp;</text>",
         })
        expectAsRaster(body);
}

TEST(SvgDrawings, StrokeAsLibrsvgDoes)
{
    for (const std::string style : {
             "stroke-linejoin='round' stroke-linecap='round'",
             "stroke-linejoin='bevel' stroke-linecap='square'",
             "",
             "stroke-miterlimit='1.2'",
             "stroke-miterlimit='6'",
             "stroke-dasharray='13 5 7' stroke-dashoffset='-4'",
             "stroke-dasharray='0 12.1' stroke-linecap='round'",
             "transform='matrix(1 0.1 0.3 0.5 0 9)' stroke-linejoin='round'",
         })
        expectAsRaster("<path d='M10 10H40V35H10z M55 12L85 18L55 24 M10 90L25 55L40 90C50 60 70 60 90 85 M70 45z' "
                       "fill='none' stroke='red' stroke-width='5' " +
                       style + "/>");
    expectAsRaster("<marker id='m' markerWidth='4' markerHeight='4' refY='2' orient='auto'><path d='M0 0L4 2L0 4z'/>"
                   "</marker><path d='M10 10L50 20L60 70' stroke='red' stroke-width='4' marker-end='url(#m)'/>");
}

TEST(SvgDrawings, ClipAsLibrsvgDoes)
{
    for (const char* body : {
             "<clipPath id='c'><path d='M50 5L78 90L5 37H95L22 90z' clip-rule='evenodd'/></clipPath>"
             "<circle cx='50' cy='50' r='35' clip-path='url(#c)'/>",
             "<clipPath id='c' clipPathUnits='objectBoundingBox'><circle cx='.5' cy='.5' r='.5'/></clipPath>"
             "<g opacity='.5' clip-path='url(#c)' transform='rotate(9)'><path d='M30 9h50v20h-50zM30 "
             "40h50v20h-50z'/></g>",
             "<svg x='20' y='30' width='40' height='30' viewBox='0 0 4 3'><circle r='4'/></svg>",
         })
        expectAsRaster(body);
}

TEST(SvgDrawings, ThatAreBrokenGetTheLineAndTheCause)
{
    const std::pair<const char*, const char*> cases[] = {
        {"<g>\n<path></g>", "line 3: It is not well-formed XML: Opening and ending tag mismatch"},
        {"\n<path d='M0 0L9 9L9 x'/>", "line 3: The d of <path> is broken at \"x\"."},
        {"<polygon points='0 0 9 9 9'/>", "line 2: The points of <polygon> is broken at \"9\"."},
        {"<g transform='rotat(3)'/>", "line 2: The transform of <g> is broken at \"rotat(3)\"."},
        {"<circle r='-1'/>", "line 2: The r of <circle> is broken"},
        {"<rect width='9 mm' height='9'/>", "line 2: The width of <rect> is broken"},
        {"<circel r='9'/>", "line 2: <circel> is not an element"},
        {"<use href='#b'/>", "line 2: <use> refers to \"#b\", but no element has that id."},
        {"<g id='a'><use href='#a'/></g>", "line 2: <g> refers to itself."},
        {"<circle r='9' fill='none'/>", "It paints nothing"},
    };
    for (const auto& [body, cause] : cases)
        EXPECT_THAT(errorOf(drawingOf(body)), HasSubstr(cause));
    EXPECT_THAT(errorOf(""), HasSubstr("line 1: It is not well-formed XML"));
    EXPECT_THAT(errorOf("<html/>"), HasSubstr("Its root is <html>"));
}

TEST(SvgDrawings, RefuseByNameWhatHasNoOutline)
{
    const std::pair<const char*, const char*> cases[] = {
        {"<image href='a.png' width='9' height='9'/>", "line 2: <image> is an image"},
        {"<filter id='f'/><circle r='9' style='filter:url(#f)'/>", "line 2: <circle> has a filter"},
        {"<style>circle { filter: blur(2px) }</style><circle r='9'/>", "line 2: <style> has a filter"},
        {"<mask id='m'/><circle r='9' mask='url(#m)'/>", "line 2: <circle> has a mask"},
        {"<pattern id='p'/><g fill=\"url('#p')\"><circle r='9'/></g>", "line 2: The fill of <g> is a <pattern>"},
        {"<text><textPath>a</textPath></text>", "line 2: <textPath> is text on a path"},
    };
    for (const auto& [body, cause] : cases)
        EXPECT_THAT(errorOf(drawingOf(body)), HasSubstr(cause));
    expectAsRaster("<defs><filter id='f'/><image/></defs><g style='display:none'><image/></g><circle r='40'/>");
}

TEST(SvgDrawings, ReadNoOtherFile)
{
    const Folder folder;
    const std::string other = folder.write("other.svg", drawingOf("<circle id='a' r='9'/>")).string();
    for (const std::string& body : {"<use href='" + other + "#a'/>", "<style>@import '" + other + "';</style>",
                                    "<include xmlns='http://www.w3.org/2001/XInclude' href='" + other + "'/>"})
        EXPECT_THAT(errorOf(drawingOf(body)), HasSubstr("no other file is read"));
    EXPECT_THAT(errorOf("<!DOCTYPE svg [<!ENTITY a SYSTEM '" + other + "'>]>" + drawingOf("&a;")),
                HasSubstr("\"a\" is external"));
    // As Illustrator writes them.
    EXPECT_TRUE(readText("<!DOCTYPE svg [<!ENTITY ns 'http://www.w3.org/2000/svg'>]><svg xmlns='&ns;' " + usualPage +
                         "><circle r='9'/></svg>")
                    .success());
}

TEST(SvgDrawings, HaveLimits)
{
    std::string doubling = "<circle id='0' r='9'/>";
    for (int i = 0; i < 40; ++i)
    {
        const std::string use = "<use href='#" + std::to_string(i) + "'/>";
        doubling.append("<g id='" + std::to_string(i + 1) + "'>").append(use).append(use).append("</g>");
    }
    EXPECT_THAT(errorOf(drawingOf(doubling)), HasSubstr("limit of 32 MB"));
    EXPECT_THAT(errorOf(drawingOf(std::string(8000000, ' ') + std::string(8000000, ' '))), HasSubstr("limit of 16 MB"));
    EXPECT_THAT(errorOf(drawingOf("<path d='M0 9H9999' stroke='red' stroke-dasharray='0.02'/>")),
                HasSubstr("20000 dashes"));
    EXPECT_THAT(errorOf(drawingOf("<path d='M0 0H1e6V9z'/>")), HasSubstr("away from its page"));
}

TEST(SvgDrawings, AreReadByNameInAnyLocale)
{
    struct Commas : std::numpunct<char>
    {
        char do_decimal_point() const override { return ','; }
    };
    const Folder folder;
    const std::string file = folder.write("a.svg", drawingOf("<path d='M1.5 2H9V9z'/>")).string();
    const std::locale old = std::locale::global(std::locale(std::locale::classic(), new Commas));
    ReaderWriter::ReadResult result = loader().readNode(file + ".sdfsvg");
    std::locale::global(old);
    ASSERT_TRUE(result.success());
    const auto& path = dynamic_cast<const osgSDF::Path&>(*dynamic_cast<osgSDF::SDFNode&>(*result.getNode()).getShape());
    EXPECT_THAT(path.getData().at(0).second, testing::ElementsAre(1.5, 98));
    EXPECT_TRUE(loader().readNode(file + "x.sdfsvg").notFound());
}

}
}

#endif
