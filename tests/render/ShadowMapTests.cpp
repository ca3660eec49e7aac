// Nodes cast and receive the shadows of osgShadow's techniques.

#include <support/TwinTest.h>

#include <osg/LightSource>
#include <osgShadow/LightSpacePerspectiveShadowMap>
#include <osgShadow/ParallelSplitShadowMap>
#include <osgShadow/ShadowMap>
#include <osgShadow/ShadowTexture>
#include <osgShadow/ShadowedScene>
#include <osgShadow/SoftShadowMap>
#include <osgShadow/ViewDependentShadowMap>

namespace test {
namespace {

using MakeTechnique = osgShadow::ShadowTechnique* (*)();

template <class Technique>
osgShadow::ShadowTechnique* make()
{
    return new Technique;
}

class ShadowMaps : public TwinTest, public testing::WithParamInterface<MakeTechnique>
{
protected:
    ShadowMaps() : TwinTest({240, 180})
    {
        stage.lookAt({2, -7, 6}, {0, 0, -0.5});
        stage.viewer().setLightingMode(osg::View::NO_LIGHT);
    }

    Picture draw(std::initializer_list<NodePtr> nodes, bool hasShadows = true)
    {
        const osg::ref_ptr<osg::LightSource> sun = new osg::LightSource;
        sun->getLight()->setPosition({0.5f, 0.2f, 1.0f, 0.0f});
        sun->getLight()->setAmbient({0, 0, 0, 1});
        const osg::ref_ptr<osgShadow::ShadowedScene> scene =
            new osgShadow::ShadowedScene(hasShadows ? GetParam()() : nullptr);
        sun->setStateSetModes(*scene->getOrCreateStateSet(), osg::StateAttribute::ON);
        scene->getStateSet()->setMode(GL_LIGHTING, osg::StateAttribute::ON);
        scene->setCastsShadowTraversalMask(castsMask);
        scene->setReceivesShadowTraversalMask(receivesMask);
        scene->addChild(sun);
        scene->addChild(group(nodes));
        stage.show(scene);
        stage.frame();
        return stage.picture();
    }

    /** Which pixels the shadows darken, as a picture's coverage. */
    Picture shadowsOf(std::initializer_list<NodePtr> nodes)
    {
        const Picture plain = draw(nodes, false);
        Picture shadowed = draw(nodes);
        for (int y = 0; y < plain.height(); ++y)
            for (int x = 0; x < plain.width(); ++x)
                shadowed.setCovered(
                    x, y, plain.color(x, y).x() > 100.0f && shadowed.color(x, y).x() < 0.75f * plain.color(x, y).x());
        return shadowed;
    }

    unsigned castsMask = ~0u, receivesMask = ~0u;
    const ShapePtr ring = parse("Torus { MinorRadius 0.3 Rotation 15 0 0 Position 0.5 0 0.6 }");
    const ShapePtr ground = parse("Box { Size 5 4 0.2 Position 0 0 -1 }");
};
INSTANTIATE_TEST_SUITE_P(, ShadowMaps,
                         testing::Values(make<osgShadow::ViewDependentShadowMap>,
                                         make<osgShadow::LightSpacePerspectiveShadowMapVB>,
                                         make<osgShadow::LightSpacePerspectiveShadowMapCB>,
                                         make<osgShadow::LightSpacePerspectiveShadowMapDB>, make<osgShadow::ShadowMap>,
                                         make<osgShadow::SoftShadowMap>, make<osgShadow::StandardShadowMap>,
                                         make<osgShadow::MinimalShadowMap>, make<osgShadow::MinimalCullBoundsShadowMap>,
                                         make<osgShadow::MinimalDrawBoundsShadowMap>));

/** The first also brightens what is lit. The second darkens all that receives, so its casters must not. */
class OtherShadows : public ShadowMaps
{
};
INSTANTIATE_TEST_SUITE_P(, OtherShadows,
                         testing::Values(make<osgShadow::ParallelSplitShadowMap>, make<osgShadow::ShadowTexture>));

TEST_P(OtherShadows, LookAsTheyDoWithMeshes)
{
    const auto drawWith = [&](const NodePtr& caster, const NodePtr& receiver) {
        caster->setNodeMask(castsMask = 1);
        receiver->setNodeMask(receivesMask = 2);
        return draw({caster, receiver});
    };
    const Picture expected = drawWith(twinOf(*ring), twinOf(*ground));
    ASSERT_GT(changedPixels(expected,
                            drawWith(placed(twinOf(*ring), osg::Matrixd::scale(1e-3, 1e-3, 1e-3)), twinOf(*ground)),
                            20.0f),
              1000);
    EXPECT_TRUE(
        agrees(compare(drawWith(new osgSDF::SDFNode(ring), new osgSDF::SDFNode(ground)), expected, {6.0f}), 0.04));
}

TEST_P(ShadowMaps, AreCastAndReceivedWithTrueSilhouettesAndNoAcne)
{
    const NodePtr sdfRing = new osgSDF::SDFNode(ring);
    const NodePtr sdfGround = new osgSDF::SDFNode(ground);
    const NodePtr meshRing = twinOf(*ring);
    const NodePtr meshGround = twinOf(*ground);
    const Picture expected = shadowsOf({meshRing, meshGround});
    const Tolerance coverageOnly{255.0f, 1.0f};
    EXPECT_TRUE(agrees(compare(shadowsOf({sdfRing, meshGround}), expected, coverageOnly), 0.04)) << "casting";
    EXPECT_TRUE(agrees(compare(shadowsOf({meshRing, sdfGround}), expected, coverageOnly), 0.04)) << "receiving";
    EXPECT_TRUE(agrees(compare(shadowsOf({sdfRing, sdfGround}), expected, coverageOnly), 0.04)) << "both";

    // The meshes have some acne of their own, so they say only where the shadow is, and how dark.
    const Picture plain = draw({sdfRing, sdfGround}, false);
    const Picture shadowed = draw({sdfRing, sdfGround});
    const Picture meshes = draw({meshRing, meshGround});
    std::array<int, 2> counts{};
    for (int y = 2; y < plain.height() - 2; ++y)
    {
        for (int x = 2; x < plain.width() - 2; ++x)
        {
            int shadedNearby = 0;
            for (int i = 0; i < 25; ++i)
                shadedNearby += expected.isCovered(x + i % 5 - 2, y + i / 5 - 2) ? 1 : 0;
            if (shadedNearby == 0 && plain.color(x, y).x() > 130.0f)
                counts[0] += distance(shadowed.color(x, y), plain.color(x, y)) > 3.0f ? 1 : 0;
            if (shadedNearby == 25)
                counts[1] += distance(shadowed.color(x, y), meshes.color(x, y)) > 3.0f ? 1 : 0;
        }
    }
    EXPECT_LE(counts[0], 10) << "acne";
    EXPECT_LE(counts[1], 10) << "darkness";
}

}
}
