// The editor's commands and its history, with no window.

#include <support/Folder.h>
#include <support/Meshes.h>
#include <support/Shapes.h>

#include <osgSDF/Query>
#include <sdfedit/document/Adding.h>
#include <sdfedit/document/Analysis.h>
#include <sdfedit/document/Arranging.h>
#include <sdfedit/document/Commands.h>
#include <sdfedit/document/Controls.h>
#include <sdfedit/document/Finishes.h>
#include <sdfedit/document/Palette.h>
#include <sdfedit/document/Placing.h>
#include <sdfedit/document/SceneFile.h>
#include <sdfedit/document/Sculpting.h>

#include <gmock/gmock.h>

#include <regex>

namespace test {
namespace {

using namespace sdfedit;
using osgSDF::Problem;
using testing::HasSubstr;

class Commands : public testing::Test
{
protected:
    void open(const std::string& block, std::vector<Path> selection = {})
    {
        document = Document(nodeOf(block).get());
        document.select(std::move(selection));
    }
    testing::AssertionResult gives(const Problem& problem, const std::string& block)
    {
        const std::string text = textOf(asSdfNode(document.at({0}))->getShape());
        return testing::AssertionResult(problem.message.empty() && text == textOf(parse(block).get()))
               << problem.message << text;
    }
    std::string bytes() { return encode(document.scene(), "scene.osgt"); }

    Document document;
};

TEST_F(Commands, ACutIsSizedAndPlacedToShow)
{
    open("Box { Size 10 10 4 }");
    EXPECT_TRUE(gives(addShape(document, *newShape("Sphere"), "Subtract"),
                      "Subtract { Box { Size 10 10 4 } Sphere { Radius 2 Position 0 0 2 } }"));
    EXPECT_EQ(document.selection(), std::vector<Path>({{0, 0, 1}}));
    EXPECT_TRUE(gives(document.undo(), "Box { Size 10 10 4 }"));
}

TEST_F(Commands, ANewShapeJoinsTheSolidThatTheSelectionBelongsTo)
{
    const std::string legs = "Union { Box { Size 50 50 5 } Mirror { ", leg = "Box { Size 10 10 10 Position 20 0 0 }";
    open(legs + leg + " } }", {{0, 0, 1, 0}});
    EXPECT_TRUE(gives(addShape(document, *newShape("Sphere"), "Subtract"),
                      legs + "Subtract { " + leg + " Sphere { Radius 2 Position 20 0 5 } } } }"));
    open("Subtract { Box { Size 10 10 4 } Mirror { Sphere { Position 3 0 2 } } }", {{0, 0, 1}});
    const double before = osgSDF::Query(*asSdfNode(document.at({0}))).getVolume();
    EXPECT_EQ(addShape(document, *newShape("Sphere"), "Union").message, "");
    EXPECT_GT(osgSDF::Query(*asSdfNode(document.at({0}))).getVolume(), before + 10);
    open("Extrusion { Rectangle { Size 10 10 } }", {{0, 0, 0}});
    EXPECT_TRUE(gives(addShape(document, *newShape("Circle"), "Subtract"),
                      "Extrusion { Subtract { Rectangle { Size 10 10 } Circle { Radius 2 Height 0.4 } } }"));
    EXPECT_EQ(addShape(document, *newShape("Sphere"), "Union").message, "");
    EXPECT_EQ(document.selection(), std::vector<Path>({{0, 0, 1}}));
}

TEST_F(Commands, AnImageKeepsItsProportions)
{
    open("");
    EXPECT_TRUE(gives(addShape(document, *parse("HeightField { Size 2 2 1 Image 4 2  0 0 0 0  1 1 1 1 }"), "Union"),
                      "HeightField { Size 2 1 1 Image 4 2  0 0 0 0  1 1 1 1 }"));
}

TEST_F(Commands, WhatIsTypedIsEvaluatedAndANameIsKept)
{
    open("Parameter width 60 Box { }");
    const auto size = [&] { return osgSDF::getProperty(document.at({0, 0}), "Size")[0].numbers; };
    enter(document, {0, 0}, "Size", 0, "60-2*2");
    enter(document, {0, 0}, "Size", 1, "width-4");
    enter(document, {0, 0}, "Size", 2, "0.1 + 0.2");
    EXPECT_THAT(enter(document, {0, 0}, "Size", 2, "widht").message, HasSubstr("Did you mean width"));
    setParameter(document, {0}, "width", osgSDF::ParameterInfo{"width", 40});
    EXPECT_THAT(size(), testing::ElementsAre(56, 36, 0.3));
    enter(document, {0, 0}, "Size", 1, "36");
    EXPECT_THAT(bytes(), HasSubstr("Size 56 36 0.3"));
    document.undo();
    EXPECT_THAT(bytes(), HasSubstr("Size 56 (width-4) 0.3"));
}

TEST_F(Commands, PastingKeepsThePlaceAndBringsParameters)
{
    open("Parameter r 2 Parameter d (2 * r) Union { Position 5 0 0 Sphere { Radius (d) } }", {{0, 0, 0}});
    const std::string text = copySelection(document);
    open("Parameter r 1 Box { }");
    EXPECT_TRUE(gives(paste(document, text), "Union { Box { } Sphere { Radius 2 Position 5 0 0 } }"));
    EXPECT_THAT(bytes(), HasSubstr("Radius (d)"));
    EXPECT_EQ(paste(document, "Torus { }").message, "");
    EXPECT_THAT(paste(document, "hello").message, HasSubstr("no scene or shape"));
}

TEST_F(Commands, PartsAreAlignedDistributedSnappedResizedAndStoodOnFaces)
{
    open("Union { Box { } Box { Size 2 2 2 Position 2 0 0 } Box { Position 8 0 3 } }",
         {{0, 0, 0}, {0, 0, 1}, {0, 0, 2}});
    distribute(document, 0);
    EXPECT_TRUE(gives(align(document, 2, 1.0),
                      "Union { Box { Position 0 0 3 } Box { Size 2 2 2 Position 4 0 2.5 } Box { Position 8 0 3 } }"));
    document.select({{0, 0, 0}});
    EXPECT_EQ(SnapTargets(document).nearest(0, 2.4, 0.2), 2.5);
    const osgSDF::Hit hit = Surface(document, document.selection()).castRay({-5, 0, 3}, {9, 0, 3}).value();
    standOn(document, hit.point, hit.normal);
    EXPECT_NEAR(worldBounds(document, {{0, 0, 0}}).xMax(), 3.02, 1e-3);
    EXPECT_LT((osg::Matrixd::transform3x3(osg::Vec3d(0, 0, 1), matrixOf(document.at({0, 0, 0}))) - osg::Vec3d(-1, 0, 0))
                  .length(),
              1e-6);

    open("Box { Size 2 2 2 Rotation 0 0 90 }");
    EXPECT_TRUE(gives(moveFace(document, {0, 0}, facesOf(document.at({0, 0})).at(1), 5),
                      "Box { Size 5 2 2 Rotation 0 0 90 Position 0 1.5 0 }"));
}

TEST_F(Commands, PointsOfAProfileAreMovedAddedAndRemoved)
{
    open("Path { Data Move 0 0 Line 2 0 Cubic 3 1 3 2 0 2 }");
    const auto point = [&](int i) { return controlPointsOf(document.at({0, 0})).at(i); };
    movePoint(document, {0, 0}, point(3), {4, 4, 9});
    EXPECT_TRUE(gives(insertPoint(document, {0, 0}, point(1), {1, -1, 0}),
                      "Path { Data Move 0 0 Line 1 -1 2 0 Cubic 3 1 4 4 0 2 }"));
    EXPECT_TRUE(gives(removePoint(document, {0, 0}, point(4)), "Path { Data Move 0 0 Line 1 -1 2 0 }"));
}

TEST_F(Commands, FiveHundredMirroredStrokesMakeASymmetricFigure)
{
    open("Sphere { Radius 20 }");
    const std::string plain = bytes();
    Random random(1);
    for (int i = 0; i < 500; ++i)
    {
        BrushSettings brush{static_cast<osgSDF::Brush>(i % 4), 1.5};
        brush.resolution = 80;
        StrokeGesture stroke(document, brush, {0, 0});
        osg::Vec3d direction = random.direction();
        for (int k = 0; k < 2; ++k, direction += osg::Vec3d(0.1, 0.04, 0.0))
            ASSERT_EQ(stroke.extend({{direction * (20 / direction.length()), direction / direction.length()}}).message,
                      "");
    }
    EXPECT_EQ(childCount(document.at({0, 0})), 501u);
    const Surface figure(document);
    int raised = 0, carved = 0;
    for (int i = 0; i < 300; ++i)
    {
        const osg::Vec3d from = random.direction() * 30;
        const double radius = figure.castRay(from, {}).value().point.length();
        EXPECT_NEAR(figure.castRay({-from.x(), from.y(), from.z()}, {}).value().point.length(), radius, 0.01);
        raised += radius > 20.2 ? 1 : 0;
        carved += radius < 19.8 ? 1 : 0;
    }
    EXPECT_GT(raised, 40);
    EXPECT_GT(carved, 20);
    for (int i = 0; i < 500; ++i)
        document.undo();
    EXPECT_EQ(bytes(), plain);
}

TEST_F(Commands, AFirstStrokeSculptsOnePartAboutItsOwnMiddle)
{
    open("Assembly { Box { } Sphere { Radius 8 Position 30 0 0 Material { Color 1 0 0 } } }");
    BrushSettings brush{osgSDF::Brush::Carve, 2.0};
    brush.resolution = 16;
    StrokeGesture stroke(document, brush, {0, 0, 1});
    stroke.extend({{{38, 0, 0}, {1, 0, 0}}});
    EXPECT_TRUE(gives(
        stroke.extend({{{38, 0, 0.1}, {1, 0, 0}}, {{38, 0, 1}, {1, 0, 0}}}),
        "Assembly { Box { } Sculpt { VoxelSize 1 Position 30 0 0 Material { Id a Color 1 0 0 } Sphere { Radius 8 } "
        "Stroke { Brush Carve Blend 1 Symmetry X Points 9 0 0 2  9 0 1 2 } } }"));
}

TEST_F(Commands, AnEditThatIsCancelledChangesNothing)
{
    open("Sculpt { VoxelSize 0.1 Sphere { } }");
    const std::string before = bytes();
    Document::runner = [](const std::string& /*name*/, const Document::Work& work, bool mayCancel) {
        work(std::atomic<bool>(mayCancel));
    };
    EXPECT_EQ(adjust(document, {0, 0}, "VoxelSize", {{{0.004}}}).message, "Cancelled");
    Document::runner = nullptr;
    EXPECT_EQ(bytes(), before);
    EXPECT_EQ(document.undoName(), "");
    EXPECT_NEAR(Surface(document).castRay({0, 0, 2}, {}).value().point.z(), 1.0, 0.01);
}

TEST_F(Commands, AThinWallIsFoundAndASoundOneIsNot)
{
    // A tray whose floor is 0.5 thick, between walls of 2.
    const NodePtr tray = nodeOf("Subtract { Box { Size 20 20 10 } Box { Size 16 16 10 Position 0 0 0.5 } }");
    const auto goOn = [](double /*fraction*/) { return true; };
    const Analysis analysis = analyse(*tray, 0.8, goOn);
    EXPECT_NEAR(analysis.volume, 4000 - 256 * 9.5, 2.0);
    EXPECT_NEAR(analysis.thinArea, 2 * 256, 15.0);
    EXPECT_EQ(analyse(*tray, 0.4, goOn).thinArea, 0.0);
}

const std::string typedScene = R"(#Ascii Scene
#Version 161
#Generator OpenSceneGraph 3.6.5
osgSDF::SDFNode {
  UniqueID 7
  SDF {
    # The axles of a cart.
    parameter track 0.40   # between the wheels
    union {
      Cylinder{Id axle  radius .04  Height (track)  Material { Shininess 8 } }   // the front one

      Union { Position 0 0.4 0  Use axle }
      Box { Size 1.0 2.0 3.0 }   # the body
    }
  }
}
)";

TEST_F(Commands, ASaveChangesOnlyWhatWasEdited)
{
    const Folder folder;
    const auto expectChange = [&](const std::function<Problem()>& command, const std::string& old,
                                  const std::string& now) {
        for (const std::string newline : {"\n", "\r\n"})
        {
            const auto spelt = [&](const std::string& text) {
                return std::regex_replace(text, std::regex("\n"), newline);
            };
            Opened opened = readScene(folder.write("cart.osgt", spelt(typedScene)));
            document = Document(opened.scene.get());
            document.select({{0, 0, 2}});
            EXPECT_EQ(command().message, "");
            EXPECT_EQ(save(document, folder / "cart.osgt", &opened.source), "");
            std::string expected = typedScene;
            EXPECT_EQ(contentOf(folder / "cart.osgt"), spelt(expected.replace(expected.find(old), old.size(), now)));
        }
    };
    const auto typing = [&](const Path& path, const char* keyword, std::size_t index, const char* text) {
        return [=] { return enter(document, path, keyword, index, text); };
    };
    expectChange([] { return Problem(); }, "cart", "cart");
    expectChange(typing({0, 0, 2}, "Size", 1, "2.5"), "2.0", "2.5");
    expectChange(typing({0, 0, 0}, "Radius", 0, "1"), ".04", "1");
    expectChange(typing({0, 0, 0}, "Shininess", 0, "track * 10"), "Shininess 8", "Shininess (track * 10)");
    expectChange(typing({0, 0, 2}, "Rounding", 0, "0.1"), "3.0 }", "3.0  Rounding 0.1 }");
    expectChange(
        [&] {
            return setParameter(document, {0}, "track", osgSDF::ParameterInfo{"track", 0.5});
        },
        "0.40", "0.5");
    expectChange([&] { return erase(document); }, "\n      Box { Size 1.0 2.0 3.0 }   # the body", "");
    expectChange([&] { return addShape(document, *parse("Sphere { }"), "Union", true); }, "the body",
                 "the body\n      Sphere { }");
    expectChange([&] { return wrap(document, "Mirror"); }, "Box { Size 1.0 2.0 3.0 }",
                 "Mirror {\n        Box { Size 1.0 2.0 3.0 }\n      }");
}

TEST_F(Commands, EveryKindCanBeAddedOrWrappedAround)
{
    for (const std::string& kind : primitiveKinds())
    {
        open("Box { }");
        const ShapePtr shape = newShape(kind);
        if (!fileNeededBy(*shape).empty())
            continue;
        EXPECT_EQ(addShape(document, *shape, "Intersect").message, "") << kind;
        EXPECT_LT(lengthOf(*asShape(document.at({0, 0}))), 1.1) << kind;
        EXPECT_GT(lengthOf(*asShape(document.at({0, 0}))), 0.3) << kind;
    }
    for (const std::string& kind : operatorKinds())
    {
        const char* text = kind == "Extrusion" || kind == "Revolution" || kind == "Loft" ? "Circle { }" : "Box { }";
        open(text, {{0, 0}});
        EXPECT_EQ(wrap(document, kind).message, "") << kind;
        EXPECT_TRUE(gives(unwrap(document), text)) << kind;
    }
}

TEST_F(Commands, WrappingKeepsTheOrderOfSelection)
{
    open("Union { Box { } Sphere { } Torus { } }", {{0, 0, 2}, {0, 0, 0}});
    EXPECT_TRUE(gives(wrap(document, "Subtract"), "Union { Sphere { } Subtract { Torus { } Box { } } }"));
    EXPECT_EQ(document.selection(), std::vector<Path>({{0, 0, 1}}));
}

TEST_F(Commands, ARegroupedShapeStaysWhereItIsSeen)
{
    open("Union { Sphere { Position 1 0 0 } Union { Scale 2 Rotation 0 0 90 Position 0 0 4 } }", {{0, 0, 0}});
    EXPECT_TRUE(gives(moveTo(document, {0, 0, 1, 0}), "Union { Union { Scale 2 Rotation 0 0 90 Position 0 0 4 "
                                                      "Sphere { Scale 0.5 Rotation 0 0 -90 Position 0 -0.5 -2 } } }"));
    document.select({{0, 0}});
    EXPECT_THAT(moveTo(document, {0, 0, 0, 0}).message, HasSubstr("cannot contain itself"));
}

TEST_F(Commands, OtherUsesOfASharedShapeStayPut)
{
    open("Union { Box { Id a Position 1 0 0 } Union { Position 0 0 2 Use a } }", {{0, 0, 1}});
    EXPECT_TRUE(gives(unwrap(document), "Union { Box { Position 1 0 0 } Box { Position 1 0 2 } }"));
    document.undo();
    document.select({{0, 0, 1, 0}});
    EXPECT_TRUE(gives(moveTo(document, {0, 0, 0}), "Union { Box { Position 1 0 2 } Box { Position 1 0 0 } }"));
    open("Union { Union { Id a Box { } Sphere { } } Use a }", {{0, 0, 0, 0}, {0, 0, 1, 0}});
    EXPECT_THAT(erase(document).message, HasSubstr("shared"));
}

TEST_F(Commands, ACancelledDragLeavesWhatCanBeRedone)
{
    open("Box { }", {{0, 0}});
    rename(document, {0, 0}, "mine");
    document.undo();
    Drag(document, "Move").update({{1, 0, 0}});
    document.cancelGesture();
    EXPECT_TRUE(gives(document.redo(), "Box { Name \"mine\" }"));
}

TEST_F(Commands, AMovedNodeTakesShapesAndKeepsItsMask)
{
    open("Box { }");
    addNode(document);
    Drag(document, "Move").update({{1, 0, 0}});
    addShape(document, *newShape("Sphere"), "Union");
    EXPECT_EQ(document.selection(), std::vector<Path>({{1, 0, 0}}));
    document.select({{1}});
    reset(document, "Position");
    EXPECT_TRUE(matrixOf(document.at({1})).isIdentity());
    document.at({1}).asNode()->setNodeMask(2);
    setHidden(document, {{1}}, true);
    showAll(document);
    EXPECT_EQ(document.at({1}).asNode()->getNodeMask(), 2u);
}

TEST_F(Commands, AUniformIsSetAloneAndInItsOwnType)
{
    const std::string source =
        "Source \"uniform int n = 4; uniform float r = 1.0; float map(vec3 p) { return length(p) - r * float(n); }\"";
    open("Glsl { " + source + " }");
    EXPECT_TRUE(gives(adjustUniform(document, {0, 0}, "n", {6.135}), "Glsl { " + source + " Uniform n 6 }"));
}

TEST_F(Commands, ADuplicateIsIndependent)
{
    open("Shell { Box { } }", {{0, 0, 0}});
    EXPECT_EQ(duplicate(document).message, "");
    EXPECT_TRUE(gives(adjust(document, document.selection()[0], "Rounding", {{{0.1}}}),
                      "Shell { Union { Box { } Box { Rounding 0.1 } } }"));
}

TEST_F(Commands, ADragIsOneStepInTheWorld)
{
    open("Union { Rotation 0 0 90 Scale 2 Sphere { } }", {{0, 0, 0}});
    Drag drag(document, "Move");
    for (int i = 1; i < 10; ++i)
        drag.update({{i * 0.1, 0, 0}});
    EXPECT_TRUE(gives(drag.update({{3, 0, 0}}), "Union { Rotation 0 0 90 Scale 2 Sphere { Position 0 -1.5 0 } }"));
    document.endGesture();
    EXPECT_TRUE(gives(document.undo(), "Union { Rotation 0 0 90 Scale 2 Sphere { } }"));
    EXPECT_EQ(document.undoName(), "");
    EXPECT_TRUE(gives(document.redo(), "Union { Rotation 0 0 90 Scale 2 Sphere { Position 0 -1.5 0 } }"));
}

TEST_F(Commands, WhatIsRefusedChangesNothing)
{
    open("Glsl { Source \"float map(vec3 p) { return length(p) - 1.0; }\" }", {{0, 0}});
    const std::string before = bytes();
    const Problem problem = adjust(document, {0, 0}, "Source", {{{}, "\n\nfloat map(vec3 p) { return lenght(p); }"}});
    EXPECT_THAT(problem.message, HasSubstr("lenght"));
    EXPECT_EQ(problem.line, 3u);
    EXPECT_THAT(adjust(document, {0, 0}, "Scale", {{{0, 1, 1}}}).message, HasSubstr("Scale"));
    EXPECT_EQ(bytes(), before);
    EXPECT_EQ(document.undoName(), "");
}

TEST_F(Commands, AFirstShapeSuitsTheMeshesAndCannotBeACut)
{
    document = Document(modelOf(ballCorners({500, 0, 0}, 100.0, 5)).get());
    EXPECT_THAT(addShape(document, *newShape("Box"), "Subtract").message, testing::HasSubstr("Turn mesh into a shape"));
    EXPECT_EQ(document.undoName(), "");
    const ShapePtr box = newShape("Box");
    EXPECT_EQ(addShape(document, *box, "Union").message, "");
    EXPECT_NEAR(lengthOf(*box), 75.0, 30.0);
    EXPECT_NEAR(box->getPosition().x(), 500.0, 20.0);
}

TEST_F(Commands, AMeshBecomesAShapeInItsPlace)
{
    document = Document(placed(modelOf(ballCorners({}, 1.0, 24)), osg::Matrixd::translate(5, 0, 0)).get());
    document.select({{0}});
    ASSERT_EQ(replaceNodes(document, "Turn", shapesOfModels(document)).message, "");
    EXPECT_NEAR(osgSDF::Query(*asSdfNode(document.at({0}))).getClosestPoint({9, 0, 0}).value().point.x(), 6.0, 0.02);
}

Problem strokeAtRandom(Document& document, Random& random)
{
    BrushSettings brush{static_cast<osgSDF::Brush>(random.below(4)), 0.1};
    brush.resolution = 12;
    StrokeGesture stroke(document, brush, document.selection().empty() ? Path() : document.selection().back());
    stroke.extend({{random.vector(-0.2, 0.2), random.direction()}});
    return stroke.extend({{random.vector(-0.2, 0.2), random.direction()}});
}

Problem doAtRandom(Document& document, Random& random)
{
    std::vector<Path> paths;
    walk(document.top(), [&](osg::Object& /*item*/, const Path& path) {
        paths.push_back(path);
        return true;
    });
    if (paths.empty())
        return addNode(document);
    const auto anyOf = [&](const auto& list) { return list[random.below(list.size())]; };
    const Path path = anyOf(paths);
    document.endGesture();
    document.select(random.chance(0.8) ? std::vector<Path>{path} : std::vector{anyOf(paths), path});
    const std::vector<std::string> joins{"Union", "Subtract", "Intersect"};
    // The others take a long time to bound when they are piled up.
    const std::vector<std::string> primitives{"Sphere", "Box", "Cylinder", "Torus", "Cone", "Extrusion", "Tube"};
    const std::vector<std::string> operators{"Union", "Subtract", "Intersect", "Mirror",
                                             "Shell", "Offset",   "Elongate",  "Assembly"};
    const std::vector<osgSDF::PropertyInfo> properties = osgSDF::getProperties(document.at(path));
    const std::vector<std::string> keywords{"Radius", "Size", "Position", "Blend"};
    const std::string name(1, "abc"[random.below(3)]);
    const osgSDF::ParameterInfo parameter{name, random.between(0.2, 1)};
    const std::vector<Face> faces = facesOf(document.at(path));
    const std::vector<ControlPoint> points = controlPointsOf(document.at(path));

    // clang-format off
    switch (paths.size() > 40 ? 0 : random.below(26))
    {
    case 0: return erase(document);
    case 1: return duplicate(document);
    case 2: return wrap(document, anyOf(operators));
    case 3: return unwrap(document);
    case 4: return changeKind(document, anyOf(random.chance(0.5) ? primitives : operators));
    case 5: return moveTo(document, random.chance(0.5) ? anyOf(paths) : childOf(anyOf(paths), 0));
    case 6: return rename(document, path, "a \"part\" \\ " + std::to_string(random.below(100)));
    case 7: return random.chance(0.7) ? setHidden(document, {path}, random.chance(0.7)) : showAll(document);
    case 8: return random.chance(0.2) ? addNode(document) : reset(document, "Rotation");
    case 9: return random.chance(0.6) ? document.undo() : document.redo();
    case 10: case 11: case 12: return addShape(document, *newShape(anyOf(primitives)), anyOf(joins));
    case 13: return duplicateLinked(document);
    case 14: return document.selection().size() == 1 ? paste(document, copySelection(document)) : Problem();
    case 15: return random.chance(0.5) ? align(document, random.below(3), 0.5) : distribute(document, 0);
    case 16: return setParameter(document, path, name, random.chance(0.7) ? std::optional(parameter) : std::nullopt);
    case 17: return enter(document, path, anyOf(keywords), 0, random.chance(0.7) ? name + " / 2" : "1 - 0.25");
    case 18: return applyFinish(document, anyOf(finishes()));
    case 19: return standOn(document, random.vector(-1, 1), random.direction());
    case 20: return random.chance(0.2) ? wrapInNode(document, anyOf(nodeKinds())) : strokeAtRandom(document, random);
    case 21: return faces.empty() ? Problem() : moveFace(document, path, anyOf(faces), random.between(0.2, 1));
    case 22: return points.empty() ? Problem() : movePoint(document, path, anyOf(points), random.vector(-1, 1));
    default: break;
    }
    // clang-format on
    if (properties.empty() || random.chance(0.4))
    {
        Drag drag(document, "Move");
        drag.update({random.vector(-1, 1)});
        return drag.update({random.vector(-1, 1), osg::Quat(random.between(0, 6), random.direction()),
                            osg::Vec3d(1, 1, 1) * random.between(0.7, 1.4)});
    }
    const osgSDF::PropertyInfo info = anyOf(properties);
    std::vector<double> numbers = info.defaults;
    for (double& number : numbers)
        number = info.isWhole || !info.words.empty() ? 1.0 : random.between(0.05, 1.0);
    return adjust(document, path, info.keyword, {{numbers}});
}

TEST_F(Commands, RandomEditsAreMadeInTheTypedText)
{
    const Folder folder;
    for (unsigned seed = 0; seed < 30; ++seed)
    {
        Opened opened = readScene(folder.write("cart.osgt", typedScene));
        document = Document(opened.scene.get());
        Random random(seed);
        for (int i = 0; i < 4; ++i)
        {
            doAtRandom(document, random);
            ASSERT_EQ(save(document, folder / "cart.osgt", &opened.source), "") << seed << " " << document.undoName();
            EXPECT_EQ(encode(*readScene(folder / "cart.osgt").scene, "a.osgt"), encode(*decode(bytes()), "a.osgt"));
        }
    }
}

TEST_F(Commands, AThousandAreUndoneByteForByte)
{
    const NodePtr shared = nodeOf("Union { Sphere { Id a Radius 0.3 } Union { Position 1 0 0 Use a } }");
    document = Document(group({new osgSDF::SDFNode(car()), modelOf(ballCorners({}, 1.0 / 3, 3)), shared,
                               placed(shared, osg::Matrixd::rotate(1.0, osg::X_AXIS))})
                            .get());
    const std::string first = bytes();
    std::map<std::uint64_t, std::string> states{{document.state(), first}};
    Random random(8);
    for (int done = 0; done < 1000;)
    {
        const std::uint64_t before = document.state();
        doAtRandom(document, random);
        done += document.state() != before;
        // This holds for what was refused, undone or redone too.
        const std::string now = bytes();
        ASSERT_EQ(states.emplace(document.state(), now).first->second, now) << done;
    }
    while (!document.redoName().empty())
        ASSERT_EQ(document.redo().message, "");
    const std::string last = bytes();
    int steps = 0;
    for (; !document.undoName().empty(); ++steps)
    {
        ASSERT_EQ(document.undo().message, "");
        ASSERT_EQ(bytes(), states.at(document.state()));
    }
    EXPECT_GT(steps, 800);
    EXPECT_EQ(bytes(), first);
    while (!document.redoName().empty())
        ASSERT_EQ(document.redo().message, "");
    EXPECT_EQ(bytes(), last);
}

}
}
