// What a host does to a mesh from above: osgFX's effects, overrides, textures, wireframes, masks and stencils.

#include <support/EffectTest.h>

#include <osg/BlendColor>
#include <osg/BlendFunc>
#include <osg/ColorMask>
#include <osg/Material>
#include <osg/PolygonMode>
#include <osg/Stencil>
#include <osg/TexEnv>
#include <osg/TexGen>
#include <osg/TexMat>
#include <osg/Texture2D>
#include <osgFX/AnisotropicLighting>
#include <osgFX/BumpMapping>
#include <osgFX/Cartoon>
#include <osgFX/Outline>
#include <osgFX/Scribe>
#include <osgFX/SpecularHighlights>

namespace test {
namespace {

using Attribute = osg::StateAttribute;

class HostEffects : public TwinTest
{
protected:
    HostEffects()
    {
        stage.camera().setClearColor({0, 0, 0.5f, 1});
        stage.camera().setClearMask(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    }

    /** An effect chooses its technique in its first frame. */
    Picture drawIn(const osg::ref_ptr<osgFX::Effect>& effect, const NodePtr& subject)
    {
        effect->removeChildren(0, effect->getNumChildren());
        effect->addChild(subject);
        stage.draw(effect);
        return stage.draw(effect);
    }

    static int countOf(const Picture& picture, const osg::Vec3f& color)
    {
        int count = 0;
        for (int y = 0; y < picture.height(); ++y)
            for (int x = 0; x < picture.width(); ++x)
                count += distance(picture.color(x, y), color * 255.0f) < 30.0f ? 1 : 0;
        return count;
    }

    static osg::ref_ptr<osg::Texture2D> smoothTexture()
    {
        const osg::ref_ptr<osg::Image> image = new osg::Image;
        image->allocateImage(32, 32, 1, GL_RGBA, GL_UNSIGNED_BYTE);
        for (unsigned y = 0; y < 32; ++y)
            for (unsigned x = 0; x < 32; ++x)
                image->setColor(osg::Vec4d(0.5 + 0.5 * std::sin(x * osg::PI / 16),
                                           0.5 + 0.5 * std::cos(y * osg::PI / 16), 0.6, 0.7),
                                x, y);
        osg::ref_ptr<osg::Texture2D> texture = new osg::Texture2D(image);
        for (const auto wrap : {osg::Texture::WRAP_S, osg::Texture::WRAP_T})
            texture->setWrap(wrap, osg::Texture::REPEAT);
        return texture;
    }

    const osg::ref_ptr<osg::StateSet> state = new osg::StateSet;
};

TEST_F(HostEffects, OutlineIsAsWideAsAMeshs)
{
    const osg::ref_ptr<osgFX::Outline> outline = new osgFX::Outline;
    outline->setWidth(8.0f);
    outline->setColor({1, 1, 0, 1});
    const Picture expected = drawIn(outline, twinOf(*shape));
    const int lines = countOf(expected, {1, 1, 0});
    ASSERT_GT(lines, 500);
    EXPECT_LT(changedPixels(drawIn(outline, node()), expected, 30.0f), lines / 3);
    shape->setColor({1, 0, 0, 0.5f});
    EXPECT_NEAR(countOf(drawIn(outline, node()), {1, 1, 0}), lines, 0.3 * lines);
    const osg::ref_ptr<osgSDF::SDFNode> instanced = new osgSDF::SDFNode(shape);
    shape->setColor({1, 0, 0, 1});
    instanced->addInstance({});
    EXPECT_NEAR(countOf(drawIn(outline, instanced), {1, 1, 0}), lines, 0.3 * lines);
}

TEST_F(HostEffects, ScribeDrawsLinesOverTheLitSurface)
{
    shape->setColor({1, 0, 0, 1});
    const Picture plain = stage.draw(node());
    const osg::ref_ptr<osgFX::Scribe> scribe = new osgFX::Scribe;
    scribe->setWireframeColor({0, 1, 0, 1});
    const Picture picture = drawIn(scribe, node());
    const int changed = changedPixels(picture, plain);
    EXPECT_GT(changed, plain.coveredCount() / 10);
    EXPECT_LT(changed, plain.coveredCount() * 0.6);
    EXPECT_EQ(countOf(picture, {0, 1, 0}), changed);
}

TEST_F(HostEffects, CartoonHasAMeshsBandsAndOutline)
{
    shape = parse("Sphere { Radius 1.2 }");
    stage.viewer().getLight()->setDiffuse({1, 1, 1, 1});
    const osg::ref_ptr<osgFX::Cartoon> cartoon = new osgFX::Cartoon;
    cartoon->setOutlineLineWidth(4.0f);
    // With Mesa, the vertex program of the first technique leaves a mesh flat and dark.
    cartoon->selectTechnique(1);
    const Picture expected = drawIn(cartoon, twinOf(*shape));
    for (const int technique : {0, 1})
    {
        cartoon->selectTechnique(technique);
        const Picture picture = drawIn(cartoon, node());
        EXPECT_LT(changedPixels(picture, expected, 12.0f), expected.coveredCount() / 12) << technique;
        EXPECT_GT(countOf(picture, {}), 200) << technique;
    }
}

TEST_F(HostEffects, SpecularHighlightsMatchAMeshs)
{
    shape = parse("Sphere { Radius 1.2 Color 0.6 0.1 0.1 }");
    const osg::ref_ptr<osgFX::SpecularHighlights> effect = new osgFX::SpecularHighlights;
    const Picture expected = drawIn(effect, twinOf(*shape));
    EXPECT_TRUE(agrees(compare(drawIn(effect, node()), expected, {10.0f}), 0.03));
    EXPECT_GT(changedPixels(expected, stage.draw(node()), 30.0f), 200);
}

/** They need a mesh's tangents and vertex programs. */
TEST_F(HostEffects, AnisotropicLightingAndBumpMappingLeaveTheUsualShading)
{
    const Picture expected = stage.draw(node());
    EXPECT_TRUE(agrees(compare(drawIn(new osgFX::AnisotropicLighting, node()), expected)));
    const osg::ref_ptr<osgFX::BumpMapping> bumps = new osgFX::BumpMapping;
    bumps->setOverrideDiffuseTexture(smoothTexture());
    bumps->setOverrideNormalMapTexture(smoothTexture());
    EXPECT_TRUE(agrees(compare(drawIn(bumps, node()), expected)));
}

TEST_F(HostEffects, AnOverridingMaterialReplacesAShapesOwn)
{
    const osg::ref_ptr<osg::Material> material = new osg::Material;
    material->setDiffuse(osg::Material::FRONT_AND_BACK, {0.1f, 0.9f, 0.2f, 1});
    state->setAttribute(material, Attribute::OVERRIDE);
    shape->setColor({1, 0, 0, 1});
    shape->setEmission({0, 0, 1});
    shape->getOrCreateMaterial()->setMetallic(1.0);
    EXPECT_TRUE(matchesTwin(under(state)));
}

TEST_F(HostEffects, AParentsAlphaFadesTranslucentWallsAndMedia)
{
    const osg::ref_ptr<osg::Material> material = new osg::Material;
    material->setAlpha(osg::Material::FRONT_AND_BACK, 0.25f);
    state->setAttribute(material);
    const osg::ref_ptr<osg::StateSet> byConstant = new osg::StateSet;
    byConstant->setAttributeAndModes(
        new osg::BlendFunc(osg::BlendFunc::CONSTANT_ALPHA, osg::BlendFunc::ONE_MINUS_CONSTANT_ALPHA));
    byConstant->setAttribute(new osg::BlendColor({1, 1, 1, 0.25f}));
    const Picture expected = stage.draw(nodeOf("Sphere { Color 1 0.5 0 0.2 }"));
    for (const auto& fade : {state, byConstant})
        EXPECT_EQ(changedPixels(stage.draw(under(fade)(nodeOf("Sphere { Color 1 0.5 0 0.8 }"))), expected, 2.0f), 0);

    stage.camera().setClearColor({1, 1, 1, 1});
    const Picture smoke = stage.draw(under(state)(nodeOf("Sphere { Color 0 0 0 Extinction 2 }")));
    EXPECT_NEAR(smoke.color(100, 75).x(), 255.0 * std::exp(-0.25 * 2.0 * 2.0), 3.0);
}

TEST_F(HostEffects, TexGenTexturesMatchAMeshs)
{
    using osg::TexEnv, osg::TexGen;
    const std::vector<std::pair<TexGen::Mode, TexEnv::Mode>> modes{{TexGen::OBJECT_LINEAR, TexEnv::MODULATE},
                                                                   {TexGen::EYE_LINEAR, TexEnv::DECAL},
                                                                   {TexGen::SPHERE_MAP, TexEnv::REPLACE},
                                                                   {TexGen::NORMAL_MAP, TexEnv::BLEND},
                                                                   {TexGen::REFLECTION_MAP, TexEnv::ADD}};
    shape = parse("Sphere { Radius 1.1 Position 0.3 0 0.1 Color 0.7 0.6 0.5 }");
    const Picture plain = stage.draw(node());
    // Its vertices must be in the node's space.
    const NodePtr twin = twinOf(*parse("Sphere { Radius 1.1 Color 0.7 0.6 0.5 }"));
    osg::Geometry& geometry = *twin->asGroup()->getChild(0)->asGeometry();
    for (osg::Vec3f& vertex : static_cast<osg::Vec3Array&>(*geometry.getVertexArray()))
        vertex += shape->getPosition();
    geometry.dirtyBound();
    for (const auto& [generation, use] : modes)
    {
        const osg::ref_ptr<TexGen> texGen = new TexGen;
        texGen->setMode(generation);
        texGen->setPlane(TexGen::T, {0.1, 0.2, 0.5, 0.3});
        state->clear();
        state->setTextureAttributeAndModes(1, texGen);
        state->setTextureAttributeAndModes(1, smoothTexture());
        state->setTextureAttribute(1, new TexEnv(use));
        state->setTextureAttribute(1, new osg::TexMat(osg::Matrix::scale(0.6, 0.8, 1)));
        const Scene scene = under(state);
        const Picture expected = stage.draw(scene(twin));
        EXPECT_GT(changedPixels(expected, plain, 12.0f), 1000) << generation;
        EXPECT_TRUE(agrees(compare(stage.draw(scene(node())), expected, {8.0f}), 0.05)) << generation;
    }
}

TEST_F(HostEffects, AWireframeShowsWhatIsBehindItAndPointsShowMore)
{
    const Picture solid = stage.draw(node());
    state->setAttribute(new osg::PolygonMode(osg::PolygonMode::FRONT_AND_BACK, osg::PolygonMode::LINE));
    const Picture lines = stage.draw(under(state)(node()));
    state->setAttribute(new osg::PolygonMode(osg::PolygonMode::FRONT_AND_BACK, osg::PolygonMode::POINT));
    const Picture points = stage.draw(under(state)(node()));
    EXPECT_LT(lines.coveredCount(), 0.6 * solid.coveredCount());
    EXPECT_LT(points.coveredCount(), lines.coveredCount() / 3);
    EXPECT_GT(points.coveredCount(), 20);
    // The lines lie on the surface, and are lit as it is.
    int onSurface = 0;
    for (int y = 0; y < solid.height(); ++y)
        for (int x = 0; x < solid.width(); ++x)
            onSurface += lines.isCovered(x, y) && std::abs(lines.depth(x, y) - solid.depth(x, y)) < 1e-4f &&
                         distance(lines.color(x, y), solid.color(x, y)) < 3.0f;
    EXPECT_GT(onSurface, 0.7 * lines.coveredCount());
}

TEST_F(HostEffects, ColorMasksAndStencilPassesMatchAMeshs)
{
    state->setAttribute(new osg::ColorMask(true, false, true, true));
    EXPECT_TRUE(matchesTwin(under(state)));

    // The subject writes only the stencil, through which a wall is then seen.
    const auto stencil = [](osg::Stencil::Function function, int bin) {
        const osg::ref_ptr<osg::Stencil> attribute = new osg::Stencil;
        attribute->setFunction(function, 1, ~0u);
        attribute->setOperation(osg::Stencil::KEEP, osg::Stencil::KEEP, osg::Stencil::REPLACE);
        osg::ref_ptr<osg::StateSet> set = new osg::StateSet;
        set->setAttributeAndModes(attribute);
        set->setRenderBinDetails(bin, "RenderBin");
        return set;
    };
    const osg::ref_ptr<osg::StateSet> writes = stencil(osg::Stencil::ALWAYS, 1),
                                      reads = stencil(osg::Stencil::EQUAL, 2);
    writes->setAttribute(new osg::ColorMask(false, false, false, false));
    reads->setMode(GL_DEPTH_TEST, Attribute::OFF);
    const auto scene = [&](const NodePtr& subject) {
        return group({under(writes)(subject), under(reads)(meshBox({}, {4, 4, 4}))});
    };
    EXPECT_GT(changedPixels(stage.draw(scene(node())), stage.draw(new osg::Group)), 1000);
    EXPECT_TRUE(matchesTwin(scene));
}

}
}
