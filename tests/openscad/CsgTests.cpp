// The .csg reader against closed forms.

#include "Models.h"

#include <osgSDF/Shapes>

#include <osg/Timer>

namespace {

using namespace osgSDF;
using testing::HasSubstr;
using Csg = test::OpenScadTest;

const double pi = osg::PI;

std::string moved(double x, double y, double z, const std::string& child)
{
    std::ostringstream text;
    text << "multmatrix([[1, 0, 0, " << x << "], [0, 1, 0, " << y << "], [0, 0, 1, " << z << "], [0, 0, 0, 1]]) {"
         << child << "}";
    return text.str();
}

std::string repeated(const std::string& text, std::size_t count)
{
    std::string all;
    while (count-- > 0)
        all += text;
    return all;
}

double polygonArea(double radius, int sides)
{
    return sides * radius * radius * std::sin(2.0 * pi / sides) / 2.0;
}

/** An L of area 12 and perimeter 16, with five convex corners. */
const std::string letterL = "polygon(points = [[0, 0], [4, 0], [4, 2], [2, 2], [2, 4], [0, 4]], paths = undef);";

TEST_F(Csg, ACubeIsABoxInMillimeters)
{
    const auto node = csg("cube(size = [1, 2, 3], center = false);");
    ASSERT_TRUE(node);
    EXPECT_EQ(node->getUnit(), Unit::Millimeter);
    const auto* box = dynamic_cast<Box*>(node->getShape());
    ASSERT_TRUE(box);
    EXPECT_EQ(box->getSize(), osg::Vec3d(1, 2, 3));
    EXPECT_EQ(box->getPosition(), osg::Vec3d(0.5, 1, 1.5));
}

TEST_F(Csg, ASixSidedCylinderIsANutWithACornerOnX)
{
    const auto node = csg("cylinder($fn = 6, h = 2, r1 = 5, r2 = 5, center = true);");
    ASSERT_TRUE(node);
    EXPECT_NEAR(Query(*node).getDistance({6, 0, 0}), 1.0, 1e-4);
    EXPECT_NEAR(Query(*node).getDistance({0, 6, 0}), 6.0 - 2.5 * std::sqrt(3.0), 1e-4);
}

TEST_F(Csg, FacetsFollowFnFaAndFs)
{
    expectVolume("cylinder($fn = 0, $fa = 12, $fs = 2, h = 1, r1 = 1, r2 = 1);", polygonArea(1, 5));
    expectVolume("cylinder($fn = 0, $fa = 12, $fs = 2, h = 1, r1 = 2, r2 = 2);", polygonArea(2, 7));
    expectVolume("cylinder($fn = 0, $fa = 45, $fs = 2, h = 9, r1 = 9, r2 = 9);", 9 * polygonArea(9, 8));
    expectVolume("cylinder($fn = 4, h = 3, r1 = 0, r2 = 2);", polygonArea(2, 4));
    expectVolume("sphere($fn = 4, r = 2);", polygonArea(std::sqrt(2.0), 4) * 2 * std::sqrt(2.0));
}

TEST_F(Csg, ManyFacetsAreSmooth)
{
    EXPECT_STREQ(csg("sphere($fn = 96, r = 2);")->getShape()->className(), "Sphere");
    expectVolume("sphere($fn = 1e9, r = 2);", 32 * pi / 3);
    expectVolume("cylinder($fn = 100, h = 3, r1 = 2, r2 = 1);", 7 * pi);
    expectVolume("rotate_extrude(angle = -90, $fn = 200) {" + moved(3, 0, 0, "square(size = [1, 1]);") + "}",
                 1.75 * pi);
}

TEST_F(Csg, AnyAffineMatrixPlacesASolid)
{
    for (const osg::Matrixd& matrix : {osg::Matrixd(1, 0, 0, 0, 0.7, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1),
                                       osg::Matrixd(0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1),
                                       osg::Matrixd(0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1),
                                       osg::Matrixd(-2, 0.3, 1, 0, 0.5, 1, -0.4, 0, 0.2, 0.9, 3, 0, 5, 0, -1, 1)})
    {
        std::ostringstream text;
        text << "multmatrix([";
        for (int i = 0; i < 4; ++i)
            text << '[' << matrix(0, i) << ',' << matrix(1, i) << ',' << matrix(2, i) << ',' << matrix(3, i) << "],";
        text << "]) cube(size = [1, 2, 3]);";
        const auto node = csg(text.str());
        ASSERT_TRUE(node);
        const Query query(*node);
        for (const double x : {-0.01, 0.01, 0.99, 1.01})
            for (const double y : {-0.01, 0.01, 1.99, 2.01})
                for (const double z : {-0.01, 0.01, 2.99, 3.01})
                    EXPECT_EQ(query.isInside(osg::Vec3d(x, y, z) * matrix),
                              x > 0 && x < 1 && y > 0 && y < 2 && z > 0 && z < 3)
                        << text.str();
    }
}

TEST_F(Csg, TheOutermostColorWins)
{
    const auto node = csg("color([1, 0, 0, 0.5]) { color([0, 0, 1, 1]) cube(); } color([-1, -1, -1, 1]) sphere();");
    ASSERT_TRUE(node);
    const Operator* both = node->getShape()->asOperator();
    EXPECT_EQ(both->getChild(0)->getColor(), osg::Vec4(1, 0, 0, 0.5));
    EXPECT_FALSE(both->getChild(1)->hasColor());
}

TEST_F(Csg, ModifiersChooseWhatIsSolid)
{
    expectVolume("difference() { %cube(9); cube(2); #cube(1); *cube(5); }", 7);
    expectVolume("cube(9); *!cube(5); multmatrix([[2]]) { !cube(2); } !cube(3);", 8);
}

TEST_F(Csg, AnEmptyChildEmptiesOnlyAnIntersectionOrWhatItLeads)
{
    expectVolume("cube(1); intersection() { cube(5); group(); } difference() { cube(0); cube(5); }", 1);
    expectVolume("render(convexity = 2) minkowski() { difference() { cube(2); group(); } group(); }", 8);
}

TEST_F(Csg, A2dModelIsAPlate)
{
    expectVolume("difference() { square(size = [4, 4], center = true); circle($fn = 4, r = 1); }", 14);
    expectVolume("polygon(points = [[0,0],[2,0],[2,2],[0,2],[1,1],[3,1],[3,3],[1,3]], paths = [[0,1,2,3],[4,5,6,7]]);",
                 6);
}

TEST_F(Csg, OffsetsHaveThreeKindsOfCorner)
{
    expectVolume("offset(r = 1, $fn = 200) " + letterL, 12 + 16 - 1 + 1.25 * pi);
    expectVolume("offset(delta = 1, chamfer = false) " + letterL, 32);
    expectVolume("offset(delta = 1, chamfer = true) " + letterL, 32 - 5 * std::pow(std::sqrt(2.0) - 1, 2));
    expectVolume("offset(delta = -0.5) " + letterL, 5);
}

TEST_F(Csg, ExtrusionsTaperAndTwist)
{
    expectVolume("linear_extrude(height = 3, scale = [0.5, 0.5]) " + letterL, 21);
    expectVolume("linear_extrude(height = 3, scale = [0, 0]) " + letterL, 12);
    const auto node = csg("linear_extrude(height = 10, twist = 90, slices = 50000) square(size = [4, 1]);");
    EXPECT_NEAR(volumeOf(node), 40, 0.08);
    EXPECT_TRUE(Query(*node).isInside({0.5, -3.5, 9.99}));
}

TEST_F(Csg, APolyhedronMayWindEitherWayAndHaveConcaveFaces)
{
    expectVolume("polyhedron(points = [[0,0,0],[3,0,0],[0,2,0],[0,0,1]], faces = [[0,1,2],[0,3,1],[0,2,3],[1,3,2]]);",
                 1);
    expectVolume("polyhedron(points = [[0,0,0],[4,0,0],[1,1,0],[0,4,0],[0,0,2],[4,0,2],[1,1,2],[0,4,2]],"
                 "faces = [[1,0,3,2],[5,6,7,4],[0,1,5,4],[1,2,6,5],[2,3,7,6],[3,0,4,7]]);",
                 8);
}

TEST_F(Csg, HullsWrapTheirChildren)
{
    expectVolume("hull() " + letterL, 14);
    expectVolume("hull() { cube(1);" + moved(3, 0, 0, "cube(1);") + "}", 4);
    expectVolume("hull() difference() { cube(2);" + moved(1, 1, -1, "cube(4);") + "}", 7);
    const std::string ball = "sphere($fn = 128, r = 1);";
    expectVolume("hull() {" + ball + moved(3, 0, 0, ball) + "}", 3 * pi + 4 * pi / 3);
}

TEST_F(Csg, MinkowskiSumsGrowTheirFirstChild)
{
    expectVolume("minkowski() {" + letterL + "square(1); }", 21);
    expectVolume("minkowski() {" + letterL + letterL + "}", 52);
    expectVolume("minkowski() { cube(1); cube(2); }", 27);
    expectVolume("minkowski() { linear_extrude(height = 1) " + letterL + "cube(1); }", 42);
    expectVolume("minkowski() { cube(2); sphere($fn = 100, r = 1); }",
                 8 + 24 + 6 * pi + 4 * pi / 3); // Steiner's formula.
}

TEST_F(Csg, ProjectionsCastAShadowOrCut)
{
    const std::string pyramid = "cylinder($fn = 4, h = 2, r1 = 2, r2 = 0, center = true);";
    expectVolume("projection(cut = false) " + pyramid, 8);
    expectVolume("projection(cut = true) " + pyramid, 2);
    expectVolume("projection(cut = true) difference() { cube(size = 4, center = true);" + pyramid + "}", 14);
    expectVolume("projection(cut = false) difference() { cube(2);" + moved(1, 1, -1, "cube(4);") + "}", 3);
    expectVolume("projection(cut = true) { cube(2);" + moved(5, 0, -1, "cube(1);") + "}", 5);
}

TEST_F(Csg, ResizeScalesToASize)
{
    expectVolume("resize(newsize = [4,0,0], auto = [0,1,0], convexity = 0) cube(size = [2, 1, 3]);", 24);
    expectVolume("resize(newsize = [8,2,0], auto = [0,0,0]) " + letterL, 12);
}

TEST_F(Csg, AnOutlineMayPassTheCornersOfOneExtrusion)
{
    std::string discs;
    for (int i = 0; i < 21; ++i)
        discs += moved(3 * i, 0, 0, "circle($fn = 1000, r = 1);");
    const auto node = csg("linear_extrude(height = 2) {" + discs + "}");
    ASSERT_TRUE(node);
    const Query query(*node);
    for (int i = 0; i < 21; ++i)
        EXPECT_TRUE(query.isInside({3.0 * i + 0.1, 0, 1}) && !query.isInside({3.0 * i + 1.5, 0, 1})) << i;
}

TEST_F(Csg, CommentsAndLineEndsDoNotMatter)
{
    expectVolume("\xEF\xBB\xBF// a\r\ngroup() { /* b\r\n } */\r\n\tcube(size = [1, 2e0, 3] // c\r\n);\r\n};// d", 6);
    expectRefusal("/* a\r\n*/\r\n// b\r\nroof();", "line 4: The module \"roof\" is not supported.");
}

TEST_F(Csg, TheLocaleDoesNotMatter)
{
    struct Commas : std::numpunct<char>
    {
        char do_decimal_point() const override { return ','; }
    };
    const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Commas));
    const auto node = csg("cube(size = [1.5,2,1]);");
    std::locale::global(before);
    EXPECT_NEAR(volumeOf(node), 3, 0.01);
}

TEST_F(Csg, WhatOpenScadLeavesOutIsReported)
{
    expectVolume("cube(1);\nsquare(5);", 1);
    EXPECT_THAT(test::takeLog(), HasSubstr("model.csg: line 2: square is left out"));
    expectVolume("cube(1);\nmultmatrix([[0]]) cube(5);", 1);
    EXPECT_THAT(test::takeLog(), HasSubstr("line 2: multmatrix: It flattens its children"));
    expectVolume("\n", 0);
    EXPECT_THAT(test::takeLog(), HasSubstr("It makes no solid."));
}

TEST_F(Csg, TheBackgroundAndASubstituteFontGetNotices)
{
    struct Recorder : osg::NotifyHandler
    {
        void notify(osg::NotifySeverity severity, const char* message) override { said[severity] += message; }
        std::map<osg::NotifySeverity, std::string> said;
    };
    const osg::ref_ptr<Recorder> recorder = new Recorder;
    osg::setNotifyHandler(recorder);
    EXPECT_TRUE(csg("text(text = \"a\", font = \"No Such Font\");\n%cube();"));
    test::captureLog();
    EXPECT_THAT(recorder->said[osg::NOTICE], HasSubstr("line 1: text: The font \"No Such Font\" is not installed."));
    EXPECT_THAT(recorder->said[osg::NOTICE], HasSubstr("line 2: What is marked with %"));
    EXPECT_EQ(recorder->said[osg::WARN], "");
}

TEST_F(Csg, BadInputGetsItsLineAndCause)
{
    expectRefusal("cube(1);\ncube(size = 1, rounding = 2);", "line 2: cube's argument \"rounding\" is not supported.");
    expectRefusal("group() {\ncube(1);", "line 2: Expected a module's name, and found the end of the file.");
    expectRefusal("cube(1)\ncube(2);", "line 2: Expected \";\", and found \"cube(2);\".");
    expectRefusal("\ntext(text = \"a);", "line 2: A string has no end.");
    expectRefusal("/* cube(1);", "line 1: A comment has no end.");
    expectRefusal("hull() {\nsphere(r = nan); }", "line 2: sphere: r: Expected a number from -1e9 to 1e9.");
    expectRefusal("cube(size = \"big\");", "line 1: cube: size: Expected a list.");
    expectRefusal("polyhedron(points = [[0,0,0]], faces = [[0,1,2]]);", "An index names none of the 1 points.");
    expectRefusal("linear_extrude(twist = 1e8) square(1);", "line 1: linear_extrude: Twist must lie between");
    expectRefusal("rotate_extrude() circle(1);", "rotate_extrude: Its children lie on both sides of the Y axis.");
    expectRefusal("multmatrix([[1], [0,1], [0,0,1], [1,0,0,1]]) cube();", "A perspective matrix is not supported.");
    expectRefusal("text(text = \"a\xF4\x8F\xBF\xBD\");", "has no glyph for byte 2");
    expectRefusal("text(text = \"a\", halign = \"middle\");", "halign cannot be \"middle\".");
}

TEST_F(Csg, LimitsAreRefusedQuickly)
{
    expectVolume(repeated("hull() ", 999) + "cube(1);", 1);
    const osg::ElapsedTime timer;
    expectRefusal(repeated("group() ", 100000) + "cube(1);", "nested over 1,000 deep");
    expectRefusal("cube(" + repeated("[", 100000), "nested too deeply");
    expectRefusal(repeated("multmatrix([[1e9]]) ", 50) + "cube(1);", "by over 1e12");
    expectRefusal("hull() linear_extrude(twist = 1, slices = 1e9) circle($fn = 99, r = 1);", "over 5,000,000 facets");
    expectRefusal("minkowski() {" + repeated("sphere($fn = 90, r = 1);", 2) + "}", "too many facets");
    std::string star;
    for (int i = 0; i < 50000; ++i)
        star += "[" + std::to_string(std::cos(3.0 * i)) + "," + std::to_string(std::sin(3.0 * i)) + "],";
    expectRefusal("polygon(points = [" + star + "]);", "cross over 20,000 times");
    std::filesystem::resize_file(folder.write("huge.stl", ""), 100 << 20);
    expectRefusal("import(file = \"huge.stl\");", "over 64 MiB");
    EXPECT_LT(timer.elapsedTime(), 20.0);
}

}
