// The host's lights, materials, fog, clip planes and blending act on a node as on a mesh.

#include <support/TwinTest.h>

#include <osg/BlendFunc>
#include <osg/ClampColor>
#include <osg/ClipNode>
#include <osg/CullFace>
#include <osg/Fog>
#include <osg/FrontFace>
#include <osg/LightModel>
#include <osg/LightSource>
#include <osg/Material>
#include <osg/PolygonMode>
#include <osg/Program>

namespace test {
namespace {

constexpr unsigned forced = osg::StateAttribute::ON | osg::StateAttribute::OVERRIDE;
constexpr auto bothFaces = osg::Material::FRONT_AND_BACK;

class HostStates : public TwinTest
{
protected:
    HostStates()
    {
        material->setAmbient(bothFaces, {0.3f, 0.1f, 0.4f, 1});
        material->setDiffuse(bothFaces, {0.2f, 0.7f, 0.5f, 1});
        material->setSpecular(bothFaces, {0.6f, 0.5f, 0.2f, 1});
        material->setShininess(bothFaces, 20.0f);
    }

    osg::Light& addLight(int number, const osg::Vec4& position, const osg::Vec4& color)
    {
        const osg::ref_ptr<osg::LightSource> source = new osg::LightSource;
        osg::Light& light = *source->getLight();
        light.setLightNum(number);
        light.setPosition(position);
        light.setAmbient(color * 0.1f);
        light.setDiffuse(color);
        light.setSpecular(color);
        source->setStateSetModes(*state, osg::StateAttribute::ON);
        lights->addChild(source);
        return light;
    }
    Scene lit() const
    {
        return under(state, [this](const NodePtr& subject) { return group({lights, subject}); });
    }
    static Scene clippedBy(const std::vector<osg::Vec4d>& planes)
    {
        return [=](const NodePtr& subject) {
            const osg::ref_ptr<osg::ClipNode> clip = new osg::ClipNode;
            for (const osg::Vec4d& plane : planes)
                clip->addClipPlane(new osg::ClipPlane(2 * clip->getNumClipPlanes() + 1, plane));
            clip->addChild(subject);
            return clip;
        };
    }

    const osg::ref_ptr<osg::StateSet> state = new osg::StateSet;
    const osg::ref_ptr<osg::Material> material = new osg::Material;
    const osg::ref_ptr<osg::Group> lights = new osg::Group;
};

TEST_F(HostStates, MaterialWithEmissionAndColorModes)
{
    material->setEmission(bothFaces, {0.2f, 0.0f, 0.1f, 1});
    state->setAttribute(material);
    for (const auto mode :
         {osg::Material::OFF, osg::Material::DIFFUSE, osg::Material::AMBIENT, osg::Material::SPECULAR})
    {
        material->setColorMode(mode);
        EXPECT_TRUE(matchesTwin(lit())) << mode;
    }
}

TEST_F(HostStates, OwnColorReplacesAmbientAndDiffuse)
{
    shape->setColor(osg::Vec3(0.9f, 0.4f, 0.1f));
    const Picture actual = (state->setAttribute(material), stage.draw(lit()(node())));
    material->setColorMode(osg::Material::AMBIENT_AND_DIFFUSE);
    const osg::ref_ptr<osg::Material> tracking = osg::clone(material.get());
    state->setAttribute(tracking);
    EXPECT_TRUE(agrees(compare(actual, stage.draw(lit()(twinOf(*shape))))));
}

TEST_F(HostStates, EachOfEightLightsCounts)
{
    shape = parse("Ellipsoid { Radii 1.3 1 0.8 }");
    state->setAttribute(material);
    Random random(4);
    for (int i = 0; i < 8; ++i)
    {
        const osg::Vec3d position = osg::Vec3d(1.5, -2.5, 1.2) + random.direction() * 1.5;
        osg::Light& light = addLight(i, osg::Vec4(position, i % 3 == 0 ? 0.0f : 1.0f), random.color() * 0.3f);
        light.setLinearAttenuation(0.05f * static_cast<float>(i % 2));
        light.setQuadraticAttenuation(0.01f * static_cast<float>(i));
    }
    EXPECT_TRUE(matchesTwin(lit()));
    state->setMode(GL_LIGHT2, osg::StateAttribute::OFF);
    state->setMode(GL_LIGHT5, osg::StateAttribute::OFF);
    EXPECT_TRUE(matchesTwin(lit()));
}

TEST_F(HostStates, SpotLight)
{
    osg::Light& spot = addLight(0, {1, -3, 2, 1}, {1, 1, 0.5f, 1});
    spot.setDirection({-1, 3, -2});
    spot.setSpotExponent(40.0f);
    spot.setSpotCutoff(40.0f);
    EXPECT_TRUE(matchesTwin(lit()));
    // The twin's rim is blurred over one row of triangles.
    spot.setSpotCutoff(8.0f);
    EXPECT_TRUE(matchesTwin(lit(), 0.06));
}

TEST_F(HostStates, LightModel)
{
    const osg::ref_ptr<osg::LightModel> model = new osg::LightModel;
    model->setAmbientIntensity({0.8f, 0.4f, 0.2f, 1});
    model->setLocalViewer(true);
    model->setTwoSided(true);
    material->setDiffuse(osg::Material::BACK, {1, 0, 0, 1});
    state->setAttribute(model);
    state->setAttribute(material);
    stage.lookAt({1.5, -2.5, 1.2});
    stage.setRange(2.6, 20.0, 50.0);
    EXPECT_TRUE(matchesTwin(lit(), 0.015));
}

TEST_F(HostStates, LightingOff)
{
    state->setMode(GL_LIGHTING, osg::StateAttribute::OFF);
    state->setAttribute(material);
    EXPECT_TRUE(matchesTwin(lit()));
    shape->setColor(osg::Vec3(0.9f, 0.4f, 0.1f));
    EXPECT_TRUE(matchesTwin(lit()));
}

TEST_F(HostStates, EveryFogMode)
{
    const osg::ref_ptr<osg::Fog> fog = new osg::Fog;
    fog->setColor({0.8f, 0.2f, 0.1f, 1});
    fog->setStart(5.0f);
    fog->setEnd(7.5f);
    fog->setDensity(0.12f);
    state->setAttributeAndModes(fog);
    for (const auto mode : {osg::Fog::LINEAR, osg::Fog::EXP, osg::Fog::EXP2})
    {
        fog->setMode(mode);
        EXPECT_TRUE(matchesTwin(lit())) << mode;
    }
}

TEST_F(HostStates, ColorIsClampedBeforeFogUnlessTheHostSaysNot)
{
    // The lit colour is 3, of which black fog leaves a quarter.
    material->setEmission(bothFaces, {3, 3, 3, 1});
    for (const auto set : {&osg::Material::setAmbient, &osg::Material::setDiffuse, &osg::Material::setSpecular})
        (*material.*set)(bothFaces, {0, 0, 0, 1});
    const osg::ref_ptr<osg::Fog> fog = new osg::Fog;
    fog->setMode(osg::Fog::LINEAR);
    fog->setColor({0, 0, 0, 1});
    fog->setStart(-3e6f);
    fog->setEnd(1e6f);
    state->setAttributeAndModes(fog);
    state->setAttribute(material);
    EXPECT_NEAR(stage.draw(under(state)(node())).color(100, 75).x(), 0.25 * 255, 1.5);
    state->setAttribute(new osg::ClampColor(GL_FALSE, GL_FIXED_ONLY, GL_FIXED_ONLY));
    EXPECT_NEAR(stage.draw(under(state)(node())).color(100, 75).x(), 0.75 * 255, 1.5);
}

TEST_F(HostStates, ClipPlanesCutAndCap)
{
    shape = parse("Cylinder { Height 3 Color 0.2 0.8 0.3 }");
    const Picture expected =
        stage.draw(twinOf(*parse("Cylinder { Height 0.75 Position 0 0 -0.125 Color 0.2 0.8 0.3 }")));
    EXPECT_TRUE(agrees(compare(stage.draw(clippedBy({{0, 0, -1, 0.25}, {0, 0, 2, 1}})(node())), expected)));
    EXPECT_TRUE(matchesTwin(clippedBy({{0, 0, 1, 0}}))) << "where the cap faces away";
}

TEST_F(HostStates, CapOfALargeTreeHasEachPartsColor)
{
    std::string tall;
    std::string cut;
    for (int i = 0; i < 16; ++i)
    {
        const std::string place = " Color " + std::to_string(i % 2) + " 0.5 " + std::to_string(i % 3 / 2) +
                                  " Position " + std::to_string(i % 4 - 2) + " " + std::to_string(i / 4 - 2);
        tall += "Box { Size 0.9 0.9 4" + place + " 0 }";
        cut += "Box { Size 0.9 0.9 2" + place + " -1 }";
    }
    stage.lookAt({6, -10, 8});
    const Picture actual = stage.draw(clippedBy({{0, 0, -1, 0}})(nodeOf("Union {" + tall + "}")));
    EXPECT_TRUE(agrees(compare(actual, stage.draw(twinOf(*parse("Union {" + cut + "}"))))));
}

TEST_F(HostStates, BlendsByTheMaterialsAlpha)
{
    material->setAlpha(bothFaces, 0.4f);
    state->setAttribute(material);
    state->setAttributeAndModes(new osg::BlendFunc);
    state->setAttributeAndModes(new osg::CullFace);
    state->setRenderingHint(osg::StateSet::TRANSPARENT_BIN);
    EXPECT_TRUE(matchesTwin([&](const NodePtr& subject) {
        return crossed(group({lit()(subject), lit()(placed(subject, osg::Matrixd::translate(-1.5, 1.5, -0.5)))}));
    }));
}

TEST_F(HostStates, StateForTrianglesNeitherShowsTheBoxNorHidesTheShape)
{
    const Picture expected = stage.draw(twinOf(*shape));
    const osg::ref_ptr<osg::Program> program = new osg::Program;
    program->addShader(new osg::Shader(osg::Shader::FRAGMENT, "void main() { gl_FragColor = vec4(1, 0, 0, 1); }"));
    const std::vector<osg::ref_ptr<osg::StateAttribute>> attributes{
        program, new osg::CullFace(osg::CullFace::FRONT), new osg::CullFace(osg::CullFace::BACK),
        new osg::FrontFace(osg::FrontFace::CLOCKWISE),
        new osg::PolygonMode(osg::PolygonMode::BACK, osg::PolygonMode::LINE)};
    for (const auto& attribute : attributes)
    {
        state->setAttributeAndModes(attribute, forced);
        EXPECT_TRUE(agrees(compare(stage.draw(lit()(node())), expected))) << attribute->className();
    }
}

}
}
