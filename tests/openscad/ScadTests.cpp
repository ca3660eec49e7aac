// The .scad reader, with the installed OpenSCAD. That program's STL is the oracle.

#include "Models.h"

#include <plugins/openscad/Process.h>

#include <osgSDF/Fillet>
#include <osgSDF/Import>

namespace {

using namespace osgSDF;
using namespace std::chrono_literals;
using testing::HasSubstr;
using Scad = test::OpenScadTest;

struct Example
{
    const char* name;
    const char* source;
};

const Example examples[] = {
    {"Facets", "difference() { sphere(4); rotate([20, 30, 0]) cylinder(9, 1, 2, true); }"},
    {"Twist", "linear_extrude(9, twist = 100) difference() { square([8, 5]); translate([3, 2]) circle(1); }"},
    {"UnevenTaper", "linear_extrude(6, twist = -70, scale = [2, 0.5], center = true) circle(4);"},
    {"Revolutions", "rotate_extrude($fn = 3) translate([1, 0]) square(2);"
                    "rotate_extrude(angle = 100) translate([-8, 1]) difference() { circle(3); circle(1); }"},
    {"Text", R"(linear_extrude(3) text("A\"Vé\\", halign = "center", valign = "top", spacing = 1.2);)"},
    {"TextDownwards", R"(linear_extrude(3) text("Hg", direction = "ttb", font = "DejaVu Sans:style=Bold");)"},
    {"Minkowski", "minkowski() { linear_extrude(2) polygon([[0, 0], [6, 0], [1, 1], [0, 6]]); cylinder(1, 1, 0); }"},
    {"Mirror", "mirror([1, 2, 3]) resize([9, 0, 4], auto = true) hull() { cube(2); translate([5, 1, 0]) sphere(2); }"},
    {"ShadowOfBooleans",
     "linear_extrude(4) projection() rotate([20, 10, 0]) difference() {"
     "intersection() { sphere(6); cube(9, true); } difference() { cylinder(20, 3, 4, true); cube(9); } }"},
    {"HullOfFlushCuts",
     "hull() rotate([10, 20, 30]) difference() { cube(6); cube([6, 3, 3]); translate([0, 3, 0]) cube(3); }"},
    {"Surface", R"(rotate(30) surface("a.dat", center = true);)"},
    {"SvgInMillimeters", R"(linear_extrude(9) import("mm.svg", center = true);)"},
    {"SvgInDots", R"(linear_extrude(9) import("dots.svg", dpi = 50);)"},
    {"SvgWithNoViewBox", R"(linear_extrude(9) import("bare.svg");)"},
};

class ScadExample : public test::OpenScadTest, public testing::WithParamInterface<Example>
{
};

TEST_P(ScadExample, MatchesOpenScadsStl)
{
    folder.write("a.dat", "1 2 3\n2 -1 2\n3 1\n");
    for (const auto& [name, page] : {std::pair("mm.svg", "width='50mm' height='40mm' viewBox='0 0 50 40'"),
                                     std::pair("dots.svg", "width='50' height='40' viewBox='0 0 50 40'"),
                                     std::pair("bare.svg", "width='50' height='40'")})
        folder.write(name, std::string("<svg xmlns='http://www.w3.org/2000/svg' ") + page +
                               "><path d='M 5 5 H 40 V 15 H 20 V 30 H 5 Z'/></svg>");
    const auto node = open("model.scad", GetParam().source);
    ASSERT_TRUE(node);

    const std::string stl = (folder / "model.stl").string();
    ASSERT_EQ(scad::run({"openscad", "-o", stl, (folder / "model.scad").string()}, folder / "log", 60s),
              scad::Outcome::Succeeded);
    std::ifstream words(stl);
    std::vector<osg::Vec3d> corners;
    for (std::string word; words >> word;)
        if (osg::Vec3d corner; word == "vertex" && words >> corner.x() >> corner.y() >> corner.z())
            corners.push_back(corner);
    double volume = 0.0;
    osg::Vec3d moment;
    osg::BoundingBoxd box;
    for (std::size_t i = 0; i < corners.size(); i += 3)
    {
        const double part = corners[i] * (corners[i + 1] ^ corners[i + 2]) / 6.0;
        volume += part;
        moment += (corners[i] + corners[i + 1] + corners[i + 2]) * (part / 4.0);
        box.expandBy(corners[i]);
    }

    const Query query(*node);
    const MassProperties mass = query.getMassProperties(1.0, 5e-4);
    EXPECT_NEAR(mass.volume, volume, 2e-3 * volume);
    EXPECT_LT((mass.centerOfMass - moment / volume).length(), 2e-3 * box.radius());
    for (const double distance : query.getDistanceBounds(corners))
        ASSERT_NEAR(distance, 0.0, 2e-3 * box.radius());
}

INSTANTIATE_TEST_SUITE_P(All, ScadExample, testing::ValuesIn(examples),
                         [](const auto& example) { return example.param.name; });

TEST_F(Scad, TheOptionParametersSetsVariables)
{
    const std::string source = "size = [1, 1]; label = \"\"; n = 1; cube([size.x * n, size.y, len(label)]);";
    EXPECT_NEAR(volumeOf(open("a.scad", source, "noRotation parameters=size=[2, 3],label=\"a, b;\",n=0.5 x")), 15,
                0.03);
    EXPECT_TRUE(open("a.scad", source, "parameters=label=\"a\",siz=2"));
    EXPECT_THAT(test::takeLog(), HasSubstr("It has no variable \"siz\"."));
    for (const char* bad :
         {"parameters=", "parameters=n", "parameters=n=", "parameters=n=1;cube(9)", "parameters=n=[1"})
    {
        EXPECT_FALSE(open("a.scad", source, bad)) << bad;
        EXPECT_THAT(test::takeLog(), HasSubstr("Cannot read the option \"parameters\"."));
    }
}

TEST_F(Scad, NoShellReadsTheFilesName)
{
    EXPECT_NEAR(volumeOf(open("-a 'b' $HOME; c/-o é.scad", "cube(2);")), 8, 0.02);
}

TEST_F(Scad, AnImportCanBeFilletedAndResized)
{
    const osg::ref_ptr<Import> part = new Import;
    ASSERT_TRUE(part->setFile(folder.write("a.scad", "w = 4; cube([w, 10, 2]); cube([2, 10, 6]);").string()));
    part->setParameter("w", 8);
    const osg::ref_ptr<Fillet> fillet = new Fillet;
    fillet->setRadius(2);
    fillet->addChild(part);
    const osg::ref_ptr<SDFNode> node = new SDFNode(fillet);
    const Query query(*node);
    EXPECT_TRUE(query.isInside({7.5, 5, 1}));
    EXPECT_NEAR(query.getDistance({3, 5, 3}), 2 - std::sqrt(2.0), 0.03);
}

TEST_F(Scad, OpenScadsErrorsAndWarningsArePassedOn)
{
    EXPECT_FALSE(open("a.scad", "cube(1);\ncube(;"));
    EXPECT_THAT(test::takeLog(), testing::AllOf(HasSubstr("syntax error"), HasSubstr("line 2")));
    EXPECT_FALSE(open("a.scad", "cube(1); assert(false, \"too thin\");"));
    EXPECT_THAT(test::takeLog(), HasSubstr("too thin"));
    EXPECT_TRUE(open("a.scad", "cube(1); cuboid(2);"));
    EXPECT_THAT(test::takeLog(), HasSubstr("unknown module 'cuboid'"));
}

TEST_F(Scad, AProgramThatIsMissingOrSlowIsReported)
{
    EXPECT_EQ(scad::run({(folder / "missing").string()}, folder / "log", 60s), scad::Outcome::NotStarted);
    const auto model = folder.write("slow.scad", "function f(n) = n < 1 ? 1 : f(n - 1) + f(n - 1); cube(f(50));");
    EXPECT_EQ(scad::run({"openscad", "-o", (folder / "a.csg").string(), model.string()}, folder / "log", 100ms),
              scad::Outcome::TimedOut);
}

}
