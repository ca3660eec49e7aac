// The files that import() and surface() name.

#include "Models.h"

#include <osg/Image>
#include <osgDB/WriteFile>

namespace {

using testing::HasSubstr;
using CsgImport = test::OpenScadTest;

/** Its volume is 4. */
constexpr float tetrahedron[4][3][3] = {{{0, 0, 0}, {0, 3, 0}, {4, 0, 0}},
                                        {{0, 0, 0}, {4, 0, 0}, {0, 0, 2}},
                                        {{0, 0, 0}, {0, 0, 2}, {0, 3, 0}},
                                        {{4, 0, 0}, {0, 3, 0}, {0, 0, 2}}};

/** From codes and values with spaces between them. */
std::string dxf(const std::string& entities, const std::string& blocks = "")
{
    std::istringstream words("0 SECTION 2 BLOCKS " + blocks + " 0 ENDSEC 0 SECTION 2 ENTITIES " + entities +
                             " 0 ENDSEC 0 EOF");
    std::string text;
    for (std::string word; words >> word;)
        text += "  " + word + "\r\n";
    return text;
}

TEST_F(CsgImport, ReadsStlAsTextAndBinary)
{
    std::ostringstream text;
    std::string binary = "solid, though it is binary";
    binary.resize(84);
    binary[80] = 4;
    text << "solid a\r\n";
    for (const auto& triangle : tetrahedron)
    {
        text << " facet normal 0 0 0\r\n  outer loop\r\n";
        for (const auto& corner : triangle)
            text << "\tvertex " << corner[0] << ' ' << corner[1] << " +" << corner[2] << "\r\n";
        text << "  endloop\r\n endfacet\r\n";
        binary.append(12, '\0').append(reinterpret_cast<const char*>(triangle), sizeof triangle).append(2, '\0');
    }
    folder.write("parts/text.stl", text.str() + "endsolid a");
    expectVolume("import(file = \"parts/text.stl\");", 4);
    folder.write("binary.STL", binary);
    expectVolume("import(file = \"binary.STL\");", 4);

    folder.write("short.stl", text.str());
    expectRefusal("\nimport(file = \"short.stl\");", "line 2: import: \"short.stl\": line 29: It is cut short.");
    folder.write("short.stl", binary.substr(0, 200));
    expectRefusal("import(file = \"short.stl\");", "cut short");
}

TEST_F(CsgImport, ReadsOff)
{
    const std::string head = "OFF\n# A pyramid\n5 5 0\n0 0 0\n2 0 0\n2 2 0\n0 2 0\n\n1 1 3\n";
    folder.write("a.off", head + "4 3 2 1 0 255 0 0\n3 0 1 4\n3 1 2 4\n3 2 3 4\n3 3 0 4\n");
    expectVolume("import(file = \"a.off\");", 4);
    folder.write("a.off", head + "3 0 1 5\n");
    expectRefusal("import(file = \"a.off\");", "line 10: Expected a whole number below 5.");
}

TEST_F(CsgImport, JoinsTheEntitiesOfADxfLayer)
{
    // Half a hexagon of radius 2, whose line misses the arc's end a little, with a square hole from a block.
    folder.write("a.dxf", dxf("0 ARC 8 a 10 0 20 0 40 2 50 0 51 180  0 LINE 8 a 10 2.0004 20 0 11 -2 21 0 "
                              "0 INSERT 8 a 2 hole 10 0 20 0.5 41 0.5 42 0.5 50 45  0 CIRCLE 8 b 10 9 20 0 40 1 "
                              "0 ELLIPSE 8 c 10 0 20 9 11 0 21 2 40 0.5 41 0 42 6.283185307",
                              "0 BLOCK 2 hole 0 LWPOLYLINE 70 1 10 0 20 0 10 1 20 0 10 1 20 1 10 0 20 1 0 ENDBLK"));
    const double hexagon = 1.5 * std::sqrt(3.0);
    expectVolume("import(file = \"a.dxf\", layer = \"a\", $fn = 6);", 2 * hexagon - 0.25);
    expectVolume("import(file = \"a.dxf\", layer = \"\", $fn = 6);", 5 * hexagon - 0.25);
    const auto node = csg("import(file = \"a.dxf\", layer = \"b\", origin = [9, 0], scale = 3, $fn = 6);");
    EXPECT_NEAR(volumeOf(node), 9 * hexagon, 0.05);
    EXPECT_TRUE(osgSDF::Query(*node).isInside({0, 0, 0.5}));
    expectVolume("import(file = \"a.dxf\", layer = \"d\");", 0);
    EXPECT_THAT(test::takeLog(), HasSubstr("It has no outline on \"d\"."));
}

TEST_F(CsgImport, NamesTheDxfEntitiesThatItCannotUse)
{
    folder.write("a.dxf", dxf("0 TEXT 0 CIRCLE 40 1"));
    expectVolume("import(file = \"a.dxf\", $fn = 4);", 2);
    EXPECT_THAT(test::takeLog(), HasSubstr("line 12: \"TEXT\" is no outline"));
    folder.write("a.dxf", dxf("0 SPLINE"));
    expectRefusal("import(file = \"a.dxf\");", "line 12: \"SPLINE\" is not supported.");
    folder.write("a.dxf", dxf("0 INSERT 2 a", "0 BLOCK 2 a 0 INSERT 2 a 0 ENDBLK"));
    expectRefusal("import(file = \"a.dxf\");", "nested over 16 deep");
}

TEST_F(CsgImport, ASurfaceReachesBelowItsLowestSample)
{
    folder.write("a.dat", "# Rows\r\n1 2 3\r\n\r\n1\t6 3\r\n");
    expectVolume("surface(file = \"a.dat\", center = true);", 6);
    folder.write("a.dat", "-2 -2\n-2 -2");
    expectVolume("surface(file = \"a.dat\");", 1);
    folder.write("a.dat", "1 2\n3 x");
    expectRefusal("surface(file = \"a.dat\");", "\"a.dat\": line 2: Expected a number");
}

TEST_F(CsgImport, WhiteInAPictureIsAHundredHigh)
{
    const osg::ref_ptr<osg::Image> image = new osg::Image;
    image->allocateImage(2, 2, 1, GL_RGB, GL_UNSIGNED_BYTE);
    for (unsigned i = 0; i < 4; ++i)
        image->setColor(i < 2 ? osg::Vec4(1, 1, 1, 1) : osg::Vec4(0, 1, 0, 1), i % 2, i / 2);
    ASSERT_TRUE(osgDB::writeImageFile(*image, (folder / "a.png").string()));
    const auto node = csg("surface(file = \"a.png\");");
    ASSERT_TRUE(node);
    EXPECT_NEAR(osgSDF::Query(*node).castRay({0.5, 0.25, 200}, {0.5, 0.25, 0})->point.z(), 75 + 71.52 / 4, 0.1);
}

TEST_F(CsgImport, NamesAFileThatItCannotUse)
{
    expectRefusal("import(file = \"gone.stl\");", "line 1: import: Cannot find \"gone.stl\".");
    expectRefusal("import(file = \"a.nef3\");", "\"a.nef3\" is of a type that is not supported.");
    folder.write("folder.stl/a", "");
    expectRefusal("import(file = \"folder.stl\");", "not a plain file");
    folder.write("a.svg", "<svg");
    expectRefusal("import(file = \"a.svg\");", "line 1: import: \"a.svg\"");
}

}
