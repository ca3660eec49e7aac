// A CutNode against Booleans that GTS makes, and against the same cut in one SDFNode.

#include <oracles/Oracles.h>
#include <support/EffectTest.h>
#include <support/Meshes.h>

#include <osgSDF/CutNode>
#include <osgSDF/LitScene>

#include <osg/Fog>
#include <osg/LOD>
#include <osg/Program>
#include <osg/TexEnv>
#include <osg/TexGen>
#include <osg/Texture2D>
#include <osgShadow/ShadowMap>
#include <osgShadow/ShadowedScene>
#include <osgShadow/ViewDependentShadowMap>
#include <osgSim/HeightAboveTerrain>
#include <osgUtil/LineSegmentIntersector>
#include <osgUtil/Optimizer>

#include <gmock/gmock.h>

namespace test {
namespace {

using oracle::Corners;
using osgSDF::CutNode;
using osgSDF::Keep;
using Hit = osgUtil::LineSegmentIntersector::Intersection;

osg::ref_ptr<CutNode> cut(const NodePtr& subject, const std::string& cutter, Keep keep = Keep::Outside)
{
    osg::ref_ptr<CutNode> node = new CutNode(parse(cutter));
    node->setKeep(keep);
    node->addChild(subject);
    return node;
}

NodePtr facetsOf(const Corners& corners, const osg::Vec4& color = {1, 1, 1, 1})
{
    const osg::ref_ptr<osg::Vec3Array> points = new osg::Vec3Array(corners.begin(), corners.end());
    const osg::ref_ptr<osg::Vec3Array> normals = new osg::Vec3Array(osg::Array::BIND_PER_VERTEX);
    for (std::size_t i = 0; i < corners.size(); i += 3)
    {
        const osg::Vec3d normal = (corners[i + 1] - corners[i]) ^ (corners[i + 2] - corners[i]);
        normals->insert(normals->end(), 3, normal / normal.length());
    }
    const osg::ref_ptr<osg::Geometry> mesh = new osg::Geometry;
    mesh->setVertexArray(points);
    mesh->setNormalArray(normals);
    mesh->setColorArray(new osg::Vec4Array(1, &color), osg::Array::BIND_OVERALL);
    mesh->addPrimitiveSet(new osg::DrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(corners.size())));
    return mesh;
}

/** A ring about Z, which is neither convex nor simply connected. */
Corners ringCorners()
{
    const auto at = [](int i, int j) {
        const double around = 2 * osg::PI * (i % 24) / 24, over = 2 * osg::PI * (j % 12) / 12;
        const double radius = 1.0 + 0.55 * std::cos(over);
        return osg::Vec3d(
            osg::Vec3f(osg::Vec3d(radius * std::cos(around), radius * std::sin(around), 0.55 * std::sin(over))));
    };
    Corners corners;
    for (int i = 0; i < 24; ++i)
        for (int j = 0; j < 12; ++j)
            corners.insert(corners.end(),
                           {at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j), at(i + 1, j + 1), at(i, j + 1)});
    return corners;
}

std::vector<Hit> hitsOf(const NodePtr& scene, const osg::Vec3d& start, const osg::Vec3d& end)
{
    const osg::ref_ptr<osgUtil::LineSegmentIntersector> line = new osgUtil::LineSegmentIntersector(start, end);
    osgUtil::IntersectionVisitor visitor(line.get());
    scene->accept(visitor);
    return {line->getIntersections().begin(), line->getIntersections().end()};
}

/** Seeded lines meet both scenes at the same points, with the same normals. Lines that graze a facet may differ. */
testing::AssertionResult picksAlike(const NodePtr& actual, const NodePtr& expected, double tolerance = 3e-3)
{
    Random random(3);
    int hits = 0, wrong = 0;
    for (int i = 0; i < 400; ++i)
    {
        const osg::Vec3d middle = random.vector(-1, 1), way = random.direction() * 4.0;
        const auto ours = hitsOf(actual, middle - way, middle + way),
                   theirs = hitsOf(expected, middle - way, middle + way);
        hits += static_cast<int>(theirs.size());
        wrong += !std::equal(ours.begin(), ours.end(), theirs.begin(), theirs.end(), [&](const Hit& a, const Hit& b) {
            const osg::Vec3d normal = b.getWorldIntersectNormal();
            return std::abs((a.getWorldIntersectPoint() - b.getWorldIntersectPoint()) * normal) < tolerance &&
                   osg::Vec3d(a.getWorldIntersectNormal()) * normal > 0.99;
        });
    }
    return testing::AssertionResult(hits > 100 && wrong <= 3)
           << wrong << " lines differ; there are " << hits << " hits";
}

const std::string ball = "Sphere { Radius 0.8 Position 0.53 -0.91 0.37 Color 1 0.4 0.1 }";

class CutRing : public TwinTest, public testing::WithParamInterface<std::tuple<Keep, int>>
{
protected:
    CutRing() : TwinTest({240, 180, std::get<1>(GetParam())}) { stage.lookAt({1.5, -5, 4}, {0.2, -0.4, 0}); }

    const Keep keep = std::get<0>(GetParam());
    const oracle::Boolean faces =
        oracle::boolean(ringCorners(), ballCorners({0.53, -0.91, 0.37}, 0.8, 90), keep == Keep::Inside);
    const NodePtr twin = group({facetsOf(faces.ofSubject), facetsOf(faces.ofCutter, {1, 0.4f, 0.1f, 1})});
    const NodePtr ours = cut(facetsOf(ringCorners()), ball, keep);
};

TEST_P(CutRing, LooksAndIsPickedLikeTheBooleanOfGts)
{
    EXPECT_TRUE(
        agrees(compare(stage.draw(ours), stage.draw(twin), {8.0f, 0.01f}), std::get<1>(GetParam()) > 1 ? 0.02 : 0.005));
    EXPECT_TRUE(picksAlike(ours, twin));
    const osg::Matrixd mirror = osg::Matrixd::scale(-1.2, 1, 0.8) * osg::Matrixd::rotate(0.4, osg::X_AXIS);
    stage.camera().getOrCreateStateSet()->setMode(GL_NORMALIZE, osg::StateAttribute::ON);
    EXPECT_TRUE(
        agrees(compare(stage.draw(placed(ours, mirror)), stage.draw(placed(twin, mirror)), {10.0f, 0.01f}), 0.02));
    stage.lookAt({0.6, -1.2, 0.6}, {0, -0.6, -0.2});
    stage.setRange(0.05, 10.0, 90.0);
    EXPECT_TRUE(keep == Keep::Inside || agrees(compare(stage.draw(ours), stage.draw(twin), {8.0f, 0.01f}), 0.02));
}

INSTANTIATE_TEST_SUITE_P(Sides, CutRing,
                         testing::Values(std::tuple(Keep::Outside, 1), std::tuple(Keep::Inside, 1),
                                         std::tuple(Keep::Outside, 4)));

class Cuts : public EffectTest
{
protected:
    Cuts() { stage.lookAt({2, -6, 4}); }

    testing::AssertionResult looksLike(const NodePtr& ours, const NodePtr& expected, double fraction = 0.01)
    {
        const osg::Vec4f light(0.3f, -0.5f, 0.8f, 0.0f);
        return agrees(compare(lit(ours, light), lit(expected, light)), fraction);
    }

    const NodePtr block = meshBox({}, {2, 2, 1.2f}, {1, 1, 1, 1});
    const std::string solidBlock = "Box { Size 2 2 1.2 }";
    const std::string blockLessBall = "Subtract { " + solidBlock + ball + " }";
};

TEST_F(Cuts, FollowTheCutterAndTheMesh)
{
    const osg::ref_ptr<osg::MatrixTransform> mover = placed(block, osg::Matrixd::translate(5, 0, 0));
    const osg::ref_ptr<CutNode> node = cut(mover, ball);
    node->getShape()->setPosition({0, 0, 9});
    stage.draw(node);
    mover->setMatrix({});
    EXPECT_TRUE(looksLike(node, block, 0.0));
    node->getShape()->setPosition({0.53, -0.91, 0.37});
    EXPECT_TRUE(looksLike(node, nodeOf(blockLessBall)));
    node->setShape(nullptr);
    EXPECT_TRUE(looksLike(node, block, 0.0));
}

TEST_F(Cuts, FollowAGroupThatMovesAndChanges)
{
    const osg::ref_ptr<CutNode> node =
        cut(facetsOf(ballCorners({}, 1.0, 80)), "Union { Color 1 0 0 Box { } Cone { Radius 0.4 Position 0.6 0 0 } }");
    osgSDF::Operator& cutter = *node->getShape()->asOperator();
    for (int step = 0; step < 6; ++step)
    {
        cutter.setPosition({0.1 * step, -0.6, 0.5});
        cutter.setRotation({25.0 * step, 0, 30.0 * step});
        if (step == 3)
            cutter.setColor(osg::Vec3(0, 1, 0));
        if (step == 5)
            cutter.getChild(1)->setPosition({-0.6, 0, 0});
        const NodePtr twin =
            new osgSDF::SDFNode(parse("Sphere { }") - ShapePtr(osg::clone(&cutter, osg::CopyOp::DEEP_COPY_ALL)));
        EXPECT_TRUE(agrees(compare(unlit(node), unlit(twin)))) << step;
    }
}

TEST_F(Cuts, LeaveOtherUsesOfAMeshWhole)
{
    const osg::Matrixd aside = osg::Matrixd::translate(-1.5, 2.5, 0);
    EXPECT_TRUE(looksLike(group({cut(block, ball), placed(block, aside)}),
                          group({nodeOf(blockLessBall), placed(block, aside)})));
}

TEST_F(Cuts, ReachSdfNodesAndTheirInstances)
{
    const osg::ref_ptr<osgSDF::SDFNode> subject = nodeOf(solidBlock);
    const std::string before = textOf(subject->getShape());
    const NodePtr node = cut(placed(subject, osg::Matrixd::rotate(osg::PI_2, osg::Z_AXIS)), ball);
    EXPECT_TRUE(looksLike(node, nodeOf(blockLessBall)));
    EXPECT_TRUE(picksAlike(node, nodeOf(blockLessBall)));
    EXPECT_EQ(textOf(subject->getShape()), before);

    const osg::ref_ptr<osgSDF::SDFNode> copies = nodeOf(solidBlock);
    copies->addInstance(osg::Matrixd());
    copies->addInstance(osg::Matrixd::translate(-1.5, 2.5, 0));
    EXPECT_TRUE(looksLike(cut(copies, ball),
                          nodeOf("Union { " + blockLessBall + " Box { Size 2 2 1.2 Position -1.5 2.5 0 } }")));
}

TEST_F(Cuts, Nest)
{
    const std::string bore = "Cylinder { Radius 0.4 Height 4 Position 0 -0.3 0 Color 0.2 0.5 1 }";
    const NodePtr twin = nodeOf("Subtract { " + solidBlock + ball + bore + " }");
    for (const NodePtr& subject : {block, NodePtr(nodeOf(solidBlock))})
    {
        EXPECT_TRUE(looksLike(cut(cut(subject, ball), bore), twin));
        EXPECT_TRUE(picksAlike(cut(cut(subject, ball), bore), twin));
    }
}

TEST_F(Cuts, AnEndlessCutterMakesASection)
{
    const std::string plane = "Plane { Rotation -60 0 20 Color 0.2 0.5 1 }";
    EXPECT_TRUE(looksLike(cut(block, plane), nodeOf("Subtract { " + solidBlock + plane + " }")));
    EXPECT_TRUE(looksLike(cut(block, plane, Keep::Inside), nodeOf("Intersect { " + solidBlock + plane + " }")));
}

TEST_F(Cuts, ACutterThatIsFlushLeavesNoSkin)
{
    const std::string slot = "Box { Size 0.8 2 0.6 Position 0 0 0.3 Color 1 0 0 }";
    EXPECT_TRUE(looksLike(cut(block, slot),
                          nodeOf("Subtract { " + solidBlock + "Box { Size 0.8 3 1 Position 0 0 0.5 Color 1 0 0 } }")));
}

TEST_F(Cuts, GroundGetsAPitAndATunnel)
{
    const NodePtr ground = facetsOf({{-8, -8, 0}, {8, -8, 0}, {8, 8, 0}, {-8, -8, 0}, {8, 8, 0}, {-8, 8, 0}});
    const std::string works = "Union { Color 1 0.4 0.1 Cylinder { Radius 1 Height 3 } "
                              "Cylinder { Radius 0.4 Height 4 Rotation 90 0 0 Position 0 2 -0.9 } }";
    const NodePtr ours = cut(ground, works),
                  twin = nodeOf("Subtract { Box { Size 16 16 6 Position 0 0 -3 } " + works + " }");
    stage.lookAt({1, -3, 6});
    EXPECT_TRUE(looksLike(ours, twin));
    stage.setRange(0.05, 20.0, 70.0);
    stage.lookAt({0.1, 1.5, -0.9}, {0, -1, -0.6});
    EXPECT_TRUE(looksLike(ours, twin));
    EXPECT_NEAR(osgSim::HeightAboveTerrain::computeHeightAboveTerrain(ours, {0.3, 0.2, 1.0}), 2.5, 1e-4);
    EXPECT_NEAR(osgSim::HeightAboveTerrain::computeHeightAboveTerrain(ours, {3.3, 0.2, 1.0}), 1.0, 1e-4);
}

TEST_F(Cuts, CapsCloseTheLevelOfDetailThatIsDrawn)
{
    const osg::ref_ptr<osg::LOD> levels = new osg::LOD;
    levels->addChild(meshBox({}, {3, 3, 3}), 0, 2);
    levels->addChild(block, 2, 100);
    EXPECT_TRUE(looksLike(cut(levels, ball), nodeOf(blockLessBall)));
}

TEST_F(Cuts, SurviveTheOptimizer)
{
    const osg::Matrixd matrix = osg::Matrixd::rotate(0.5, osg::Z_AXIS) * osg::Matrixd::translate(0.4, 0, 0.2);
    const osg::ref_ptr<osg::MatrixTransform> above = placed(cut(block, ball), matrix);
    above->setDataVariance(osg::Object::STATIC);
    const NodePtr scene = group({above});
    osgUtil::Optimizer().optimize(scene);
    EXPECT_TRUE(looksLike(scene, placed(nodeOf(blockLessBall), matrix)));
}

/** The cutter lies within the block, so the block looks as it did. */
TEST_F(Cuts, KeepTheLookOfAMesh)
{
    const osg::ref_ptr<osg::Image> image = new osg::Image;
    image->allocateImage(4, 4, 1, GL_RGBA, GL_UNSIGNED_BYTE);
    Random random(1);
    std::generate_n(image->data(), 64, [&] { return static_cast<unsigned char>(random.below(256)); });
    osg::StateSet& own = *block->getOrCreateStateSet();
    own.setTextureAttributeAndModes(0, new osg::Texture2D(image));
    own.setTextureAttributeAndModes(1, new osg::Texture2D(image));
    own.setTextureAttributeAndModes(1, new osg::TexGen);
    const osg::ref_ptr<osg::Fog> fog = new osg::Fog;
    fog->setDensity(0.05f);
    fog->setColor({0.2f, 0.6f, 0.3f, 1});
    state.setAttributeAndModes(fog);
    const NodePtr hollow = cut(block, "Sphere { Radius 0.3 }");
    for (const auto mode :
         {osg::TexEnv::MODULATE, osg::TexEnv::DECAL, osg::TexEnv::BLEND, osg::TexEnv::REPLACE, osg::TexEnv::ADD})
    {
        own.setTextureAttribute(1, new osg::TexEnv(mode));
        EXPECT_TRUE(looksLike(hollow, block, 0.0)) << mode;
    }
}

TEST_F(Cuts, NeedNoChangeToAHostsShaders)
{
    const osg::ref_ptr<osg::Program> program = new osg::Program;
    program->addShader(new osg::Shader(osg::Shader::VERTEX, "void main() { gl_Position = ftransform(); }"));
    program->addShader(new osg::Shader(
        osg::Shader::FRAGMENT,
        "/* No #version 110\n */ #version 120\nuniform vec4 paint; void main() { gl_FragColor = paint; }"));
    block->getOrCreateStateSet()->setAttribute(program);
    block->getStateSet()->addUniform(new osg::Uniform("paint", osg::Vec4(0, 1, 1, 1)));
    const NodePtr twin = nodeOf("Subtract { Box { Size 2 2 1.2 Color 0 1 1 } " + ball + " }");
    EXPECT_TRUE(agrees(compare(unlit(cut(block, ball)), unlit(twin))));
}

TEST_F(Cuts, LetLightThrough)
{
    const std::string bore = "Cylinder { Radius 0.6 Height 2 }";
    const NodePtr floor = meshBox({0, 0, -1.5f}, {6, 6, 0.1f}, {1, 1, 1, 1});
    const NodePtr lid = cut(meshBox({}, {2.4f, 2.4f, 0.2f}), bore);
    stage.lookAt({0, -8, 0.5}, {0, 0, -1});
    sun->getLight()->setPosition({0.01f, 0.02f, 1, 0});
    const osg::ref_ptr<osgSDF::LitScene> traced = new osgSDF::LitScene;
    traced->setShadows(osgSDF::Shadows::Hard);
    for (const osg::ref_ptr<osg::Group>& scene :
         std::vector<osg::ref_ptr<osg::Group>>{traced, new osgShadow::ShadowedScene(new osgShadow::ShadowMap),
                                               new osgShadow::ShadowedScene(new osgShadow::ViewDependentShadowMap)})
    {
        scene->addChild(group({sun, floor, lid}));
        stage.draw(scene);
        const Picture picture = stage.picture();
        EXPECT_GT(colorAt(picture, {0, 0, -1.45}).x(), 0.9f) << scene->className();
        EXPECT_LT(colorAt(picture, {0.9, 0, -1.45}).x(), 0.6f) << scene->className();
    }
}

TEST_F(Cuts, ACutterOfSeveralSolidsIsNamed)
{
    EXPECT_TRUE(looksLike(cut(block, "Assembly { Box { } Sphere { Extinction 1 } }"), block, 0.0));
    EXPECT_THAT(takeLog(), testing::HasSubstr("must be one solid"));
}

}
}
