// Profiles, and the solids that are made of them, against closed forms.

#include <support/Log.h>
#include <support/Meshes.h>
#include <support/Parts.h>
#include <support/TwinTest.h>

#include <osgSDF/src/field/Field.h>
#include <osgSDF/src/io/Block.h>
#include <osgSDF/src/tape/Evaluate.h>

#include <osg/Geode>

#include <gmock/gmock.h>

namespace test {
namespace {

using namespace osgSDF;
using testing::HasSubstr;

class PartKinds : public testing::TestWithParam<std::size_t>
{
protected:
    LanePoints inUnitSpace(const osg::Vec3d& point) const
    {
        return allLanes(osg::Vec3f((point - field.tape.space.center) / field.tape.space.scale));
    }
    LaneSamples at(const osg::Vec3d& point) const
    {
        return evaluate(field.tape, field.tape.instructions, inUnitSpace(point));
    }
    double value(const osg::Vec3d& point) const { return at(point).value[0] * field.tape.space.scale; }

    const Part& part = parts()[GetParam()];
    const ShapePtr shape = parse(part.text);
    const Field field = makeField(*shape);
    Random random{1};
};

TEST_P(PartKinds, HaveTheClosedFormsSolidAndBox)
{
    ASSERT_EQ(field.refusal, "");
    int inside = 0;
    for (int i = 0; i < 6000; ++i)
    {
        // Points on a grid meet corners and edges exactly.
        osg::Vec3d point = random.pointIn(grown(field.box, 0.4));
        for (int axis = 0; axis < 3; ++axis)
            point[axis] = i % 3 == 0 && axis != i / 3 % 3 ? std::round(4 * point[axis]) / 4 : point[axis];
        const double expected = part.oracle ? part.oracle(point) : value(point);
        SCOPED_TRACE(testing::Message() << point.x() << " " << point.y() << " " << point.z());
        ASSERT_TRUE(std::abs(expected) < 1e-3 || (value(point) < 0.0) == (expected < 0.0)) << expected;
        ASSERT_TRUE(!part.isExact || std::abs(value(point) - expected) < 4e-5) << value(point) << " " << expected;
        ASSERT_TRUE(expected > -1e-4 || field.box.contains(point));
        inside += expected < 0.0 ? 1 : 0;
    }
    EXPECT_GT(inside, 80);
}

TEST_P(PartKinds, HaveTrueGradientsAndBounds)
{
    int kinks = 0;
    for (int i = 0; i < 2000; ++i)
    {
        const osg::Vec3d point = random.pointIn(grown(field.box, 0.4)), direction = random.direction();
        const double slope = (value(point + direction * 1e-3) - value(point - direction * 1e-3)) / 2e-3;
        kinks += std::abs(osg::Vec3d(laneOf(at(point).gradient, 0)) * direction - slope) > 0.02 ? 1 : 0;
        const double radius = std::pow(10.0, random.between(-2.5, 0.0));
        const LaneIntervals bound = evaluateIntervals(field.tape, field.tape.instructions, inUnitSpace(point),
                                                      allLanes(static_cast<float>(radius / field.tape.space.scale)));
        for (const osg::Vec3d& way : {direction, osg::Vec3d(0, 0, 1), osg::Vec3d(0, 0, -1)})
        {
            ASSERT_GE(at(point + way * radius).value[0], bound.low[0] - 2e-5f) << i;
            ASSERT_LE(at(point + way * radius).value[0], bound.high[0] + 2e-5f) << i;
        }
    }
    EXPECT_LE(kinks, 20);
}

TEST_P(PartKinds, AreMeshedSavedAndDrawn)
{
    const Tessellation mesh = queryOf(shape).tessellate({0.003, {}, {}});
    ASSERT_EQ(flawOf(mesh), "");
    EXPECT_NEAR(mesh.volume, part.volume > 0.0 ? part.volume : queryOf(shape).getVolume(3e-3), 0.012 * mesh.volume);
    osg::BoundingBoxd box;
    for (const osg::Vec3d& vertex : mesh.vertices)
        box.expandBy(vertex);
    EXPECT_TRUE(contains(grown(box, 0.05 + (part.name == "Thicken" ? 0.3 : 0.0)), field.box));
    EXPECT_EQ(textOf(parse(textOf(shape))), textOf(shape));
    EXPECT_THAT(textOf(shape), testing::StartsWith("Version 2"));

    Stage stage;
    stage.setRange(1.0, 20.0);
    stage.lookAt({3.0, -5.0, 4.0});
    const osg::ref_ptr<osg::Geode> twin = new osg::Geode;
    twin->addDrawable(mesh.geometry);
    const Picture expected = stage.draw(twin);
    const Difference difference = compare(stage.draw(new SDFNode(shape)), expected, {255.0f, 0.02f});
    EXPECT_TRUE(agrees(difference, 0.03));
}

INSTANTIATE_TEST_SUITE_P(, PartKinds, testing::Range<std::size_t>(0, parts().size()),
                         [](const auto& index) { return parts()[index.param].name; });

TEST(ScrewThreads, ABoltAndItsNutHaveTheStatedClearance)
{
    const auto nutOf = [](const std::string& more) {
        return queryOf(parse("Subtract { Prism { Radius 5.8 Height 3 } Thread { Internal TRUE " + more + " } }"));
    };
    for (const double clearance : {0.2})
    {
        const std::string stated = "Clearance " + std::to_string(clearance);
        EXPECT_NEAR(queryOf(parse("Thread { }")).getClearance(nutOf(stated)).value().distance, clearance,
                    0.01 * clearance);
        // Screwed in by a quarter of a turn.
        const Query bolt = queryOf(parse("Thread { Rotation 0 0 90 Position 0 0 0.25 " + stated + " }"));
        EXPECT_NEAR(bolt.getClearance(nutOf("")).value().distance, clearance, 0.01 * clearance);
    }
    // Turned the wrong way, it is half a pitch out.
    const Query crossed = queryOf(parse("Thread { Rotation 0 0 -90 Position 0 0 0.25 Clearance 0.1 }"));
    EXPECT_LT(crossed.getClearance(nutOf("")).value().distance, -0.1);
}

// The numbers are those of the font's own tables, in 2048ths of an em.
TEST(Text, HasTheFontsMetricsAndKerning)
{
    const auto inkOf = [](const std::string& text) {
        return parse("Text { Size 2048 " + text + " }")->getBoundingBox();
    };
    const osg::BoundingBoxd h = inkOf("String \"H\"");
    EXPECT_LT((h._min - osg::Vec3d(201, 0, -0.1)).length() + (h._max - osg::Vec3d(1339, 1493, 0.1)).length(), 0.01);
    EXPECT_NEAR(queryOf(parse("Text { String \"H\" Height 1 }")).getVolume(), (404 * 1493 + 734 * 170) / 4194304.0,
                1e-4);
    EXPECT_NEAR(inkOf("String \"AV\"").xMax() - inkOf("String \"V\"").xMax(), 1401 - 131, 0.1);
    EXPECT_NEAR(inkOf("String \"HH\" Spacing 2").xMax(), 2 * 1540 + 1339, 0.1);
    EXPECT_NEAR(inkOf("String \"H\" Align Right").xMax(), 1339 - 1540, 0.1);
    EXPECT_LT(inkOf("String \"HH\r\nH\" Align Center VerticalAlign Center").center().length(), 0.1);
    EXPECT_NEAR(inkOf("String \"H\nH\"").yMin(), -2384, 0.1);
    // A combining accent gives the same as the accented letter.
    EXPECT_EQ(inkOf("String \"e\xcc\x81\"")._max, inkOf("String \"\xc3\xa9\"")._max);
    EXPECT_GT(inkOf("String \"\xc3\xa9\"").yMax(), inkOf("String \"e\"").yMax() + 300);
    EXPECT_NEAR(inkOf("String \"H\" Font \"LiberationSans-Regular.ttf\"").yMax(), 1409, 0.1);
    EXPECT_FALSE(inkOf("String \" \"").valid());
}

TEST(Profiles, AnEditBelowAnExtrusionRebuildsIt)
{
    const osg::ref_ptr<SDFNode> node = nodeOf("Union { Extrusion { Union { Circle { Name \"c\" } } } }");
    auto& circle = dynamic_cast<Circle&>(*node->getShape()->findShape("c"));
    EXPECT_NEAR(node->getBoundingBox().xMax(), 1.0, 1e-5);
    circle.setRadius(2.0);
    EXPECT_NEAR(node->getBoundingBox().xMax(), 2.0, 1e-5);
    circle.setPosition({1, 0, 0});
    EXPECT_NEAR(Query(*node).getDistance({4, 0, 0}), 1.0, 1e-5);
    circle.setHidden(true);
    EXPECT_FALSE(node->getBoundingBox().valid());
}

TEST(Profiles, FaultsGetTheirLineAndCause)
{
    const std::pair<const char*, const char*> cases[] = {
        {"Text { Font \"No Such Font\" }", "Cannot find the font \"No Such Font\""},
        {"Text { Font \"README.md\" }", "is not a font"},
        {"Text { String \"a\xe4\xb8\xad\" }", "no glyph for \"\xe4\xb8\xad\", U+4E2D"},
        {"Text { String \"caf\xe9\" }", "not valid UTF-8"},
        {"Svg { File \"none.svg\" }", "none.svg"},
        {"Path { Data Move 0 0 Cubic 1 1 2 2 }", "Cubic must have its numbers in groups"},
        {"Path { Data Mvoe 0 0 }", "Did you mean Move"},
        {"Path { Data Arc 1 1 360 }", "less than 360"},
        {"Extrusion { Sphere { } }", "cannot hold a Sphere"},
        {"Extrusion { Circle { Rotation 90 0 0 } }", "must stay in the XY plane"},
        {"Extrusion { Repeat { Count 100000 100000 1 Circle { } } }", "limit of 400000 edges"},
        {"Revolution { Circle { Position -3 0 0 } }", "x is negative"},
        {"Loft { Circle { } Rectangle { } }", "Two profiles of a Loft are at z = 0"},
        {"Sweep { Points 0 0 0  1 0 0  0 0.1 0  Circle { } }", "bends too tightly"},
        {"Hull { Plane { } }", "endless"},
        {"Polyhedron { Triangles 0 1 2 }", "open"},
        {"Thread { Pitch 3 }", "a third"}};
    for (const auto& [text, cause] : cases)
    {
        std::stringbuf buffer(std::string("{\nUnion {\n") + text + "\n} }");
        try
        {
            readBlock(buffer);
            ADD_FAILURE() << text;
        }
        catch (const Error& error)
        {
            EXPECT_THAT(error.what(), HasSubstr(cause)) << text;
            EXPECT_EQ(error.line, 3u) << text;
        }
        takeLog();
    }
}

}
}
