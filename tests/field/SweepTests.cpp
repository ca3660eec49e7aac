// Sweeps against the closed forms of what they sweep out, and the milling example that is built on them.

#include <support/Log.h>
#include <support/Meshes.h>
#include <support/TwinTest.h>

#include <mill/Job.h>

#include <gmock/gmock.h>

namespace test {
namespace {

using testing::HasSubstr;

class Sweeps : public TwinTest
{
protected:
    void expectSame(const std::string& sweep, const std::string& closedForm, double tolerance = 2e-4)
    {
        const osgSDF::Query ours = queryOf(parse(sweep)), theirs = queryOf(parse(closedForm));
        Random random(2);
        for (int i = 0; i < 100; ++i)
        {
            const osg::Vec3d onSurface = theirs.getClosestPoint(random.vector(-2, 2)).value().point;
            ASSERT_NEAR(ours.getDistance(onSurface), 0.0, tolerance) << sweep;
        }
        EXPECT_NEAR(ours.getVolume(1e-3) / theirs.getVolume(1e-3), 1.0, 3e-3) << sweep;
        EXPECT_TRUE(agrees(compare(stage.draw(nodeOf(sweep)), stage.draw(nodeOf(closedForm))))) << sweep;
    }
};

TEST_F(Sweeps, OfABallAreTubes)
{
    expectSame("Sweep { Points -1 0 0  1 0 0.5  0 1 -1  Sphere { Radius 0.3 } }",
               "Tube { Points -1 0 0 0.3  1 0 0.5 0.3  0 1 -1 0.3 }");
}

TEST_F(Sweeps, OfAFlatCutterHaveNoScallops)
{
    expectSame("Sweep { Points -1 0 0  1 0 0  Cylinder { Radius 0.4 } }",
               "Union { Box { Size 2 0.8 1 } Cylinder { Radius 0.4 Position -1 0 0 } Cylinder { Radius 0.4 Position 1 "
               "0 0 } }");
}

TEST_F(Sweeps, OfAChildWithAHoleKeepIt)
{
    expectSame("Sweep { Points 0 0 -0.5  0 0 0.5  Subtract { Box { Size 2 2 0.2 } Cylinder { Radius 0.6 } } }",
               "Subtract { Box { Size 2 2 1.2 } Cylinder { Radius 0.6 Height 2 } }", 1e-3);
}

TEST_F(Sweeps, TurnTheirChild)
{
    expectSame("Sweep { Points 0 0 0  0 0 0  0 0 0  0 0 0  Rotations 0 0 0  0 0 120  0 0 240  0 0 360 "
               "Sphere { Radius 0.3 Position 1 0 0 } }",
               "Torus { MajorRadius 1 MinorRadius 0.3 }", 1e-3);
}

TEST_F(Sweeps, ThatCannotBeAreNamed)
{
    stage.draw(nodeOf("Sweep { Points 0 0 0  1 0 0  Rotations 0 0 0  Box { } }"));
    EXPECT_THAT(takeLog(), HasSubstr("2 Points but 1 Rotations"));
    stage.draw(nodeOf("Sweep { Plane { } }"));
    EXPECT_THAT(takeLog(), HasSubstr("must be finite"));
}

std::vector<mill::Move> movesOf(const std::string& program)
{
    std::istringstream text(program);
    return mill::readGCode(text, 1e-3);
}

double removedBy(const mill::Tool& tool, const std::string& program)
{
    mill::Job job({0, 0, -10, 40, 30, 0}, 0.2);
    for (const mill::Move& move : movesOf(program))
        job.cut(tool, move.points);
    return job.removedVolume();
}

TEST(Milling, VolumesHaveTheirClosedForms)
{
    const std::string pocket =
        "G0 X8.03 Y8.07 Z2\nG1 Z-5.05\nX32.03\nY12.07\nX8.03\nY16.07\nX32.03\nY20.07\nX8.03\nY8.07\nX32.03\nY20.07";
    EXPECT_NEAR(removedBy({}, pocket) / (5.05 * (30 * 18 - 9 * (4 - osg::PI))), 1.0, 1e-3);
    const std::string ring = "G0 X30 Y15 Z2\nG1 Z-3\nG2 I-10";
    EXPECT_NEAR(removedBy({mill::Tool::ball}, ring) / (osg::PI * 4.5 * 20 * osg::PI), 1.0, 2e-3);
    EXPECT_NEAR(removedBy({mill::Tool::vee, 8.0, 90.0}, ring) / (9 * 20 * osg::PI), 1.0, 3e-3);
}

TEST(Milling, MemoryDoesNotGrowWithTheMoves)
{
    mill::Job job({0, 0, -10, 40, 30, 0}, 0.5);
    std::size_t early = 0;
    for (int pass = 0; pass < 500; ++pass)
    {
        job.cut({}, {{5, 15, -3 - 1e-4 * pass}, {35, 15, -3 - 1e-4 * pass}});
        early = pass == 0 ? job.grid().getMemoryBytes() : early;
    }
    EXPECT_LE(job.grid().getMemoryBytes(), early + early / 10);
}

TEST(GCode, IsReadAsPeopleWriteIt)
{
    const auto clean = movesOf("G0 X0 Y0 Z0\nG1 X25.4\nG3 X50.8 Y25.4 I0 J25.4\n");
    const auto typed = movesOf(
        "\xEF\xBB\xBF%\r\n(start)\r\nn10 g00x0y0z0 ; home\r\n\r\nX+1. G20 g91 G1 F200\r\ng3 r1 Y1 X1\r\nM30\r\nG1 X9");
    ASSERT_EQ(typed.size(), clean.size());
    for (std::size_t i = 0; i < clean.size(); ++i)
        EXPECT_TRUE(std::equal(clean[i].points.begin(), clean[i].points.end(), typed[i].points.begin(),
                               typed[i].points.end(),
                               [](const osg::Vec3d& a, const osg::Vec3d& b) { return (a - b).length() < 1e-9; }));
    for (const osg::Vec3d& point : clean.back().points)
    {
        EXPECT_NEAR((point - osg::Vec3d(25.4, 25.4, 0)).length(), 25.4, 1e-9);
        EXPECT_TRUE(point.x() > 25.39 && point.y() < 25.41);
    }
}

TEST(GCode, OfACamProgramGoesHomeAndWindsAHelix)
{
    const auto moves =
        movesOf("O1 (Tool (6mm) flat)\rG55 G28 G91 Z0.\rG90 G0 X9 Y0 A0.\rG43 Z1 H1\rG2 I-9 Z-3 P4\rG53 G0 Z0\rX0\r");
    ASSERT_EQ(moves.size(), 2u);
    double length = 0.0;
    for (std::size_t i = 1; i < moves[1].points.size(); ++i)
        length += (moves[1].points[i] - moves[1].points[i - 1]).length();
    EXPECT_NEAR(length, std::hypot(4 * 18 * osg::PI, 4.0), 0.02);
}

TEST(GCode, MistakesAreNamedWithTheirLine)
{
    for (const auto& mistake :
         std::vector<std::pair<std::string, std::string>>{{"G1 X1.2.3", "\"X1.2.3\" needs one number"},
                                                          {"G1 X1 X2", "X is given twice"},
                                                          {"G81 Z-1", "G81 is not supported"},
                                                          {"G2 X10 I3", "The arc's start and end"},
                                                          {"G2 X10 R2", "The arc's R"},
                                                          {"G1 (no end", "A comment"}})
        EXPECT_THAT([&] { movesOf("G0 X0 Y0 Z0\n\n" + mistake.first); },
                    testing::ThrowsMessage<std::runtime_error>(HasSubstr("line 3: " + mistake.second)));
}

}
}
