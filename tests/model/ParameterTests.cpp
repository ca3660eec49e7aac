// Parameters, expressions and Import.

#include <support/Folder.h>
#include <support/Log.h>
#include <support/Meshes.h>
#include <support/TwinTest.h>

#include <osgSDF/CutNode>
#include <osgSDF/LitScene>
#include <osgSDF/src/io/Block.h>
#include <osgSDF/src/node/ShapeDrawable.h>

#include <osgDB/ReadFile>
#include <osgDB/WriteFile>
#include <osgUtil/UpdateVisitor>

#include <gmock/gmock.h>

namespace test {
namespace {

using namespace osgSDF;
using testing::HasSubstr;
using Node = osg::ref_ptr<SDFNode>;

std::string sceneOf(const std::string& block, const std::string& kind = "SDFNode")
{
    return "#Ascii Scene\n#Version 161\n#Generator OpenSceneGraph 3.6.5\nosgSDF::" + kind + " {\nUniqueID 1\nSDF {\n" +
           block + "\n}\n}\n";
}

std::string savedText(const osg::Node& node)
{
    const Folder folder;
    EXPECT_TRUE(osgDB::writeNodeFile(node, folder / "saved.osgt"));
    return contentOf(folder / "saved.osgt");
}

void update(osg::Node& node, double time)
{
    const osg::ref_ptr<osg::Group> root = group({&node});
    root->getBound();
    const osg::ref_ptr<osg::FrameStamp> stamp = new osg::FrameStamp;
    stamp->setSimulationTime(time);
    osgUtil::UpdateVisitor visitor;
    visitor.setFrameStamp(stamp);
    root->accept(visitor);
}

TEST(Expressions, FollowTheRulesOfArithmetic)
{
    const Node node = nodeOf("Parameter Width 60");
    const std::pair<const char*, double> cases[] = {{"60-2*2", 56},
                                                    {"width-4", 56},
                                                    {"-2^2", -4},
                                                    {"2^3^2", 512},
                                                    {"WIDTH / 2 / 3", 10},
                                                    {"sin(30)", 0.5},
                                                    {"atan2(1, 1)", 45},
                                                    {"min(3, 1, 2)", 1},
                                                    {"floor(width / 7)", 8},
                                                    {"width > 50 ? 1 : 2", 1},
                                                    {"2 * pi", 2 * osg::PI},
                                                    {"1e-3 * .5", 5e-4}};
    for (const auto& [text, expected] : cases)
    {
        double result = 0.0;
        EXPECT_EQ(node->evaluate(text, result).message, "");
        EXPECT_NEAR(result, expected, 1e-14) << text;
    }
}

TEST(Expressions, FaultsGetTheirLineAndCause)
{
    const std::pair<const char*, const char*> cases[] = {
        {"Sphere { Radius (widht) }", "There is no Parameter \"widht\". Did you mean width?"},
        {"Parameter a (b) Parameter b (a + 1)", "cycle a, b, a"},
        {"Sphere { Radius (1 / (width - 60)) }", "by zero"},
        {"Sphere { Radius (sqrt(-width)) }", "(sqrt(-width))"},
        {"Sphere { Radius (1 - width) }", "(1 - width)\" is -59: Radius must not be negative"},
        {"Sphere { Radius (width + ) }", "(width + )"},
        {"Sphere { Radius (width }", "lacks a closing parenthesis"},
        {"Sphere { Radius width }", "in parentheses"},
        {"Sphere { Radius 60-4 }", "in parentheses"},
        {"Box { Size 1 (width)-4 }", "goes on after its parentheses"},
        {"Box { Size 1 2*(width) }", "one pair of parentheses"},
        {"Sphere { Radius (width = 3) }", "(width = 3)"},
        {"Parameter WIDTH 1", "twice"},
        {"Parameter time 1", "cannot be named"},
        {"Parameter a 5 Range 0 1", "outside its range"},
        {"Box { Parameter a 5 }", "outside any shape"},
        {"Instances { Instance { Scale (width - 60) } }", "must not be 0"},
        {"Box { Material { Metallic (width) } }", "between 0 and 1"},
        {"Polygon { Outline 0 0 (width) 0 1 0 }", "enclose an area"}};
    for (const auto& [text, cause] : cases)
    {
        std::stringbuf buffer(std::string("{\r\n\r\n") + text + "\r\nParameter width 60 }");
        try
        {
            readBlock(buffer);
            ADD_FAILURE() << text;
        }
        catch (const Error& error)
        {
            EXPECT_THAT(error.what(), HasSubstr(cause)) << text;
            EXPECT_EQ(error.line, cause == std::string("twice") ? 4u : 3u) << text;
        }
    }
}

TEST(Parameters, ReachShapesMaterialsListsInstancesAndSettings)
{
    const auto textWith = [](const std::string& a, const std::string& twice) {
        return "Exposure " + a + " Union { Box { Size " + twice + " 1 " + a + " Scale " + a + " Color " + a +
               " 0 0 Shininess " + twice + " } Extrusion { Path { Data Line " + a + " 0 0 " + twice +
               " } } Polygon { Hole 0 0 " + a + " 0 0 1 Hole 0 0 1 0 0 " + twice +
               " } } Instances { Instance { Position " + a + " 0 0 } }";
    };
    const Node node = nodeOf("Parameter b (2 * a) " + textWith("(a)", "(b)") + " Parameter a 0.25 Range 0.1 2");
    ASSERT_TRUE(node->setParameter("A", 0.5));
    const Node plain = nodeOf(textWith("0.5", "1"));
    EXPECT_EQ(textOf(node->getShape()), textOf(plain->getShape()));
    EXPECT_EQ(std::tuple(node->getExposure(), node->getInstanceMatrix(0), node->getParameter("b")),
              std::tuple(0.5, plain->getInstanceMatrix(0), 1.0));

    // The colour cannot follow, so nothing does.
    EXPECT_THAT(node->setParameters({{"a", 1.5}}).message, HasSubstr("Color must lie between 0 and 1"));
    EXPECT_THAT(node->setParameters({{"a", 3}}).message, HasSubstr("outside its range"));
    EXPECT_FALSE(node->setParameter("c", 1));
    EXPECT_THAT(takeLog(), HasSubstr("no Parameter \"c\""));
    EXPECT_EQ(textOf(node->getShape()), textOf(plain->getShape()));
    EXPECT_EQ(node->getParameter("a"), 0.5);

    const std::string saved = savedText(*node);
    for (const char* text : {"Version 2", "Parameter a 0.5 Range 0.1 2", "Size (b) 1 (a)", "Scale (a) ",
                             "Shininess (b)", "Line (a) 0 0 (b)", "Position (a) 0 0", "Exposure (a)"})
        EXPECT_THAT(saved, HasSubstr(text));
    EXPECT_THAT(savedText(*plain), testing::Not(HasSubstr("(")));
}

TEST(Parameters, AreSavedAsTypedUntilASetterReplacesThem)
{
    const Node node = nodeOf("Parameter w 2 Box { Id a(1) Size(W*2) (w # half\n/ 2) ( w+1 ) Position -(w) 0 0 }");
    EXPECT_THAT(savedText(*node), HasSubstr("Size (W*2) (w  / 2) ( w+1 ) Position (-(w)) 0 0"));
    auto& box = dynamic_cast<Box&>(*node->getShape());
    box.setSize({4, 7, 3});
    EXPECT_THAT(getExpressions(box, "Size"), testing::ElementsAre("W*2", "", " w+1 "));
    EXPECT_EQ(node->setExpression(box, "Size", 1, "w^3").message, "");
    EXPECT_THAT(node->removeParameter("w").message, HasSubstr("reads"));

    const Node copy = osg::clone(node.get(), osg::CopyOp::DEEP_COPY_ALL);
    copy->setParameter("w", 3);
    EXPECT_EQ(dynamic_cast<Box&>(*copy->getShape()).getSize(), osg::Vec3d(6, 27, 4));
    EXPECT_EQ(box.getSize(), osg::Vec3d(4, 8, 3));
    EXPECT_THAT(savedText(*nodeOf("Extrusion { Height 2 }")), HasSubstr("Version 1 "));
}

TEST(Parameters, TimeAnimatesEachKindOfNode)
{
    const Folder folder;
    const auto load = [&](const std::string& block, const std::string& kind) {
        return osgDB::readRefNodeFile(folder.write("moving.osgt", sceneOf(block, kind)));
    };
    const NodePtr node = load("Parameter r (1 + time) Sphere { Radius (r) }", "SDFNode");
    update(*node, 2.0);
    EXPECT_NEAR(dynamic_cast<SDFNode&>(*node).getBoundingBox().xMax(), 3.0, 1e-6);
    update(*node, -5.0);
    update(*node, -6.0);
    EXPECT_THAT(takeWarnings(), testing::ElementsAre(HasSubstr("Radius must not be negative")));
    const NodePtr cut = load("Sphere { Position (time) 0 0 }", "CutNode"),
                  lit = load("Exposure (1 + time)", "LitScene");
    update(*cut, 2.0);
    update(*lit, 2.0);
    EXPECT_EQ(dynamic_cast<CutNode&>(*cut).getShape()->getPosition().x(), 2.0);
    EXPECT_EQ(dynamic_cast<LitScene&>(*lit).getExposure(), 3.0);

    const Node still = nodeOf("Parameter r 1 Sphere { Radius (r) }");
    still->getBound();
    EXPECT_EQ(still->getNumChildrenRequiringUpdateTraversal(), 0u);
}

TEST(Import, UsesAnotherFileWithItsParametersSet)
{
    const Folder folder;
    folder.write("parts/peg.osgt", sceneOf("Parameter length 1 Range 1 5 Box { Size 1 1 (length) Position 0 0 (time) }"
                                           "Instances { Instance { } Instance { Position 2 0 0 } }"));
    const auto load = [&](const std::string& block) {
        return osgDB::readRefFile<SDFNode>(folder.write("main.osgt", sceneOf(block)));
    };
    const Node node = load("Parameter n 2 Union { Import { File \"parts/peg.osgt\" Parameter length (n) }"
                           "Import { File \"parts/peg.osgt\" Position 0 5 0 } }");
    ASSERT_TRUE(node);
    EXPECT_NEAR(Query(*node).getVolume(), 6.0, 1e-3);
    node->setParameter("n", 4);
    EXPECT_THAT(node->setParameters({{"n", 6}}).message, HasSubstr("peg.osgt\": Parameter length: 6 is outside"));
    EXPECT_NEAR(Query(*node).getVolume(), 10.0, 1e-3);
    update(*node, 3.0);
    EXPECT_NEAR(node->getBoundingBox().zMax(), 5.0, 1e-5);

    // Saved in another folder, it still finds the file.
    ASSERT_TRUE(osgDB::writeNodeFile(*node, folder / "parts/copy.osgb"));
    EXPECT_NEAR(Query(*osgDB::readRefFile<SDFNode>(folder / "parts/copy.osgb")).getVolume(), 10.0, 1e-3);
    EXPECT_FALSE(osgDB::writeNodeFile(*node, folder / "parts/peg.osgt"));
    EXPECT_THAT(takeLog(), HasSubstr("one of its own shapes reads"));

    for (const auto& [text, cause] :
         {std::pair("File \"parts/peg.osgt\" Parameter lenght 2", "Did you mean length"),
          std::pair("File \"main.osgt\"", "main.osgt"), std::pair("File \"no.osgt\"", "no.osgt"),
          std::pair("File \"tests/samples/version1/wedge.obj\"", "Use a Mesh")})
    {
        EXPECT_FALSE(load(std::string("Import { ") + text + " }"));
        EXPECT_THAT(takeLog(), testing::AllOf(HasSubstr("line 7"), HasSubstr(cause)));
    }
}

TEST(Enclosure, FollowsItsWidthInOneFrameAndMeasuresRight)
{
    const Node node = osgDB::readRefFile<SDFNode>("examples/scenes/enclosure.osgt");
    Stage stage({240, 180});
    stage.setRange(50.0, 600.0);
    stage.lookAt({90, -220, 200}, {0, -30, 0});
    const Picture narrow = stage.draw(node);
    const auto codeOf = [&] { return ShapeDrawable::of(*node).snapshot()->gpuField->code; };
    const auto code = codeOf();
    ASSERT_TRUE(node->setParameter("width", 110));
    stage.frame();
    const Picture wide = stage.picture();
    EXPECT_EQ(codeOf(), code);
    EXPECT_GT(wide.coveredCount(), 1.2 * narrow.coveredCount());
    Problem problem;
    EXPECT_TRUE(
        agrees(compare(wide, stage.draw(readWithParameters("examples/scenes/enclosure.osgt", "width=110", problem)))));

    const Tessellation mesh = Query(*node).tessellate({0.06, {}, {}});
    ASSERT_EQ(flawOf(mesh), "");
    // The case has 2 x 16 vents, and the lid 4 holes.
    EXPECT_EQ(topologyOf(mesh), std::pair(2, 36));
    const std::vector<osg::Vec3d> corners = cornersOf(mesh);
    const std::pair<osg::Vec3d, double> distances[] = {{{54, 0, 12}, 1.0}, {{60, 0, 12}, 5.0},    {{50, 0, 12}, 3.0},
                                                       {{0, 0, 1}, 1.0},   {{49, 19, 20}, 1.329}, {{49, -39, 1}, 1.7},
                                                       {{60, -58, 1}, 5.0}};
    for (const auto& [point, distance] : distances)
        EXPECT_NEAR(distanceToTriangles(corners, point), distance, 0.06) << point.x();
}

}
}
