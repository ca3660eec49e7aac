// Metallic-roughness materials, against the formulas of the glTF 2.0 specification and of optics.

#include <support/EffectTest.h>

#include <osgSDF/LitScene>
#include <osgSDF/Shading>

#include <osg/TextureCubeMap>

namespace test {
namespace {

double srgbOf(double linear)
{
    return linear < 0.0031308 ? 12.92 * linear : std::min(1.055 * std::pow(linear, 1.0 / 2.4) - 0.055, 1.0);
}

osg::Vec3f srgbOf(const osg::Vec3d& linear)
{
    return osg::Vec3d(srgbOf(linear.x()), srgbOf(linear.y()), srgbOf(linear.z()));
}

osg::Vec3d unit(const osg::Vec3d& v)
{
    return v / v.length();
}

/** Appendix B of the specification, term by term. */
osg::Vec3d gltfBrdf(const osg::Vec3d& base, double metallic, double roughness, const osg::Vec3d& n, const osg::Vec3d& l,
                    const osg::Vec3d& v)
{
    const osg::Vec3d h = unit(l + v), white(1, 1, 1);
    const double alpha2 = std::pow(roughness, 4.0), nl = n * l, nv = n * v;
    const double distribution = alpha2 / (osg::PI * std::pow((n * h) * (n * h) * (alpha2 - 1.0) + 1.0, 2.0));
    const double visibility =
        0.5 / (nl * std::sqrt(nv * nv * (1.0 - alpha2) + alpha2) + nv * std::sqrt(nl * nl * (1.0 - alpha2) + alpha2));
    const double specular = distribution * visibility, grazing = std::pow(1.0 - v * h, 5.0);
    const double fresnel = 0.04 + 0.96 * grazing;
    const osg::Vec3d dielectric = base / osg::PI * (1.0 - fresnel) + white * (specular * fresnel);
    return dielectric * (1.0 - metallic) + (base + (white - base) * grazing) * (specular * metallic);
}

osg::ref_ptr<osg::Image> imageOf(int width, int height, const std::function<osg::Vec3f(int, int)>& colorAt)
{
    osg::ref_ptr<osg::Image> image = new osg::Image;
    image->allocateImage(width, height, 1, GL_RGB, GL_FLOAT);
    image->setInternalTextureFormat(GL_RGB32F_ARB);
    for (int i = 0; i < width * height; ++i)
        reinterpret_cast<osg::Vec3f*>(image->data())[i] = colorAt(i % width, i / width);
    return image;
}

class PhysicalMaterials : public EffectTest
{
protected:
    explicit PhysicalMaterials(const RenderPath& path = {1, false}) : EffectTest(path) { stage.lookAt({0, -9, 0}); }

    /** Five roughnesses along X, and three degrees of metal along Z. */
    struct Ball
    {
        osg::Vec3d center;
        double metallic, roughness;
    };
    static std::vector<Ball> grid(double leastRoughness)
    {
        std::vector<Ball> balls;
        for (int row = 0; row < 3; ++row)
            for (int column = 0; column < 5; ++column)
                balls.push_back({{1.2 * (column - 2), 0, 1.2 * (row - 1)},
                                 0.5 * row,
                                 leastRoughness + (1.0 - leastRoughness) * column / 4});
        return balls;
    }
    static std::string textOf(const std::vector<Ball>& balls, const std::string& color)
    {
        std::ostringstream text;
        for (const Ball& ball : balls)
            text << "Sphere { Radius 0.55 Position " << ball.center.x() << " 0 " << ball.center.z()
                 << " Material { Color " << color << " Metallic " << ball.metallic << " Roughness " << ball.roughness
                 << " } } ";
        return "Union { " + text.str() + "}";
    }

    /** Nothing near the outline. */
    static std::optional<osg::Vec3d> normalOn(const Ray& ray, const osg::Vec3d& center, double radius,
                                              double within = 0.9)
    {
        const double aside = ray.distanceTo(center);
        const double t =
            (center - ray.origin) * ray.direction - std::sqrt(std::max(radius * radius - aside * aside, 0.0));
        return aside < within * radius ? std::optional((ray.origin + ray.direction * t - center) / radius)
                                       : std::nullopt;
    }

    Picture unlitBySun(const NodePtr& scene)
    {
        sun->getLight()->setDiffuse({0, 0, 0, 1});
        return lit(scene, {0, 0, 1, 0});
    }
};

class PhysicalMaterialsOnEveryPath : public testing::WithParamInterface<RenderPath>, public PhysicalMaterials
{
protected:
    PhysicalMaterialsOnEveryPath() : PhysicalMaterials(GetParam()) {}
};
INSTANTIATE_TEST_SUITE_P(, PhysicalMaterialsOnEveryPath, everyRenderPath(), nameOf);

TEST_F(PhysicalMaterials, AGridOfSpheresHasTheBrdfOfGltf)
{
    const std::vector<Ball> balls = grid(0.2);
    const osg::Vec3d base(0.9, 0.5, 0.1), toLight = unit({-0.4, -0.7, 0.6});
    const Picture picture =
        lit(sdf("Environment None ToneMapping None Exposure 0.5 Reflections 0 " + textOf(balls, "0.9 0.5 0.1")),
            osg::Vec4d(toLight, 0.0));
    const auto expected = [&](const Ray& ray) -> MaybeColor {
        for (const Ball& ball : balls)
            if (const auto normal = normalOn(ray, ball.center, 0.55))
                return srgbOf(gltfBrdf(base, ball.metallic, ball.roughness, *normal, toLight, -ray.direction) *
                              (0.5 * osg::PI * std::max(*normal * toLight, 0.0)));
        return {};
    };
    EXPECT_TRUE(shows(picture, expected, 1.5f / 255, 5000));
}

TEST_F(PhysicalMaterials, AWhiteFurnaceHidesAGridOfWhiteSpheres)
{
    const std::vector<Ball> balls = grid(0.0);
    const osg::ref_ptr<osgSDF::SDFNode> node = sdf("ToneMapping None " + textOf(balls, "1 1 1"));
    node->setPanorama(imageOf(4, 2, [](int, int) { return grey(0.5); }));
    const auto expected = [&](const Ray& ray) -> MaybeColor {
        const auto isOn = [&](const Ball& ball) { return normalOn(ray, ball.center, 0.55, 0.99).has_value(); };
        return std::any_of(balls.begin(), balls.end(), isOn) ? MaybeColor(grey(srgbOf(0.5))) : std::nullopt;
    };
    EXPECT_TRUE(shows(unlitBySun(node), expected, 1.0f / 255, 7000));
}

/** The furnace holds whatever the split sum's table says, so that is checked against the BRDF's own integral. */
TEST_F(PhysicalMaterials, ADarkMetalReflectsWhatItsBrdfIntegratesTo)
{
    for (const double roughness : {0.3, 0.7})
    {
        const osg::ref_ptr<osgSDF::SDFNode> node =
            sdf("ToneMapping None Sphere { Radius 2 Material { Color 0.1 0.1 0.1 Metallic 1 Roughness " +
                std::to_string(roughness) + " } }");
        node->setPanorama(imageOf(4, 2, [](int, int) { return grey(2.0); }));
        const Picture picture = unlitBySun(node);
        for (const double angle : {0.0, 0.7, 1.05})
        {
            const osg::Vec3d normal(std::sin(angle), -std::cos(angle), 0),
                toEye = unit(osg::Vec3d(0, -9, 0) - normal * 2.0);
            double albedo = 0.0;
            constexpr int samples = 100000;
            for (int i = 0; i < samples; ++i)
            {
                const double z = 1.0 - (2.0 * i + 1.0) / samples, radius = std::sqrt(1.0 - z * z);
                const osg::Vec3d l(radius * std::cos(2.399963 * i), radius * std::sin(2.399963 * i), z);
                if (l * normal > 0.0)
                    albedo += gltfBrdf({0.1, 0.1, 0.1}, 1.0, roughness, normal, l, toEye).x() * (l * normal) * 4.0 *
                              osg::PI / samples;
            }
            EXPECT_NEAR(colorAt(picture, normal * 2.0).x(), srgbOf(2.0 * albedo), 0.02) << roughness << ", " << angle;
        }
    }
}

TEST_P(PhysicalMaterialsOnEveryPath, AMirrorShowsThePanoramaAndAMatteBallItsIrradiance)
{
    // Radiance that is linear in the direction has an irradiance that is two thirds as steep.
    const auto radiance = [](const osg::Vec3d& d, double slope) {
        return osg::Vec3d(0.5, 0.5, 0.5) + d * (0.4 * slope);
    };
    const osg::ref_ptr<osg::Image> panorama = imageOf(128, 64, [&](int x, int y) {
        const double around = 2.0 * osg::PI * ((x + 0.5) / 128 - 0.5), up = osg::PI * ((y + 0.5) / 64 - 0.5);
        return radiance({std::sin(around) * std::cos(up), std::cos(around) * std::cos(up), std::sin(up)}, 1.0);
    });
    for (const bool isMirror : {true, false})
    {
        const osg::ref_ptr<osgSDF::SDFNode> node =
            sdf(std::string("ToneMapping None EnvironmentRotation 90 Sphere { Radius 2 Color 1 1 1 ") +
                (isMirror ? "Metallic 1 Roughness 0 }" : "IOR 1 Roughness 1 }"));
        node->setPanorama(panorama);
        const auto expected = [&](const Ray& ray) -> MaybeColor {
            const auto normal = normalOn(ray, {}, 2.0, 0.8);
            if (!normal)
                return {};
            const osg::Vec3d d = isMirror ? ray.direction - *normal * (2.0 * (*normal * ray.direction)) : *normal;
            return srgbOf(radiance({d.y(), -d.x(), d.z()}, isMirror ? 1.0 : 2.0 / 3.0));
        };
        EXPECT_TRUE(shows(unlitBySun(node), expected, 0.012f, 3000)) << isMirror;
    }
}

TEST_F(PhysicalMaterials, TheHostsCubeMapLightsThemAndFollowsItsEdits)
{
    const osg::ref_ptr<osg::Image> face = new osg::Image;
    face->allocateImage(1, 1, 1, GL_RGB, GL_UNSIGNED_BYTE);
    const osg::ref_ptr<osg::TextureCubeMap> cube = new osg::TextureCubeMap;
    for (unsigned i = 0; i < 6; ++i)
        cube->setImage(i, face);
    cube->setFilter(osg::Texture::MIN_FILTER, osg::Texture::LINEAR);
    for (const auto wrap : {osg::Texture::WRAP_S, osg::Texture::WRAP_T})
        cube->setWrap(wrap, osg::Texture::CLAMP_TO_EDGE);
    state.setTextureAttribute(2, cube);
    const NodePtr node = sdf("ToneMapping None Sphere { Material { Color 1 1 1 Roughness 0.6 } }");
    for (const osg::Vec3f& color : {osg::Vec3f(0.2f, 0.4f, 0.8f), osg::Vec3f(0.6f, 0.2f, 0.0f)})
    {
        face->setColor(osg::Vec4f(color, 1.0f), 0, 0);
        face->dirty();
        EXPECT_LT(distance(colorAt(unlitBySun(node), {0, -1, 0}), color), 0.01f);
    }
}

TEST_F(PhysicalMaterials, ToneCurvesFollowTheirDefinitions)
{
    const auto shown = [&](const std::string& settings) {
        return colorAt(unlitBySun(sdf(settings + " Environment None Sphere { Emission 0.5 0.3 0.1 Roughness 1 }")),
                       {0, -1, 0});
    };
    EXPECT_LT(distance(shown("ToneMapping None Exposure 1.5"), srgbOf({0.75, 0.45, 0.15})), 0.004f);
    EXPECT_LT(distance(shown(""), srgbOf({0.46, 0.26, 0.06})), 0.004f);
    // Khronos' curve takes a peak of 3.96 to 1 - 0.24^2 / 3.44, and mixes 31% of that into each channel.
    const double peak = 1.0 - 0.24 * 0.24 / 3.44, white = 1.0 - 1.0 / (0.15 * (3.96 - peak) + 1.0);
    EXPECT_LT(
        distance(shown("Exposure 8"),
                 srgbOf((osg::Vec3d(3.96, 2.36, 0.76) / 3.96 * (1.0 - white) + osg::Vec3d(1, 1, 1) * white) * peak)),
        0.004f);
    const double x = 0.6 * 0.5;
    EXPECT_NEAR(shown("ToneMapping Filmic").x(), srgbOf(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14)), 0.004);
}

TEST_F(PhysicalMaterials, TheyBlendAndReachAShading)
{
    state.setAttribute(new osgSDF::Shading(
        "void osgSDF_shade(osgSDF_Hit hit) { gl_FragColor = vec4(hit.metallic, hit.roughness, hit.physical, 1.0); }"));
    const auto at = [&](const std::string& second, double x) {
        const NodePtr node =
            sdf("Union { Blend 1.5 Sphere { Position -1 0 0 Metallic 1 Roughness 0.2 } Sphere { Position 1 0 0 " +
                second + " } }");
        return colorAt(unlitBySun(node), {x, 0, 0});
    };
    EXPECT_LT(distance(at("Roughness 0.8", -1.9), {1.0f, 0.2f, 1.0f}), 0.01f);
    EXPECT_LT(distance(at("Roughness 0.8", 0.0), {0.5f, 0.5f, 1.0f}), 0.03f);
    EXPECT_LT(distance(at("Color 1 0 0", 0.0), {1.0f, 0.2f, 0.5f}), 0.03f);
}

TEST_F(PhysicalMaterials, APartWithNoneOfThemLooksAsItDoesAlone)
{
    const std::string plain = "Sphere { Color 1 0.2 0 Specular 1 1 1 Reflectivity 0.2 }";
    const Picture expected = lit(sdf(plain), {0.3f, -1, 0.5f, 0});
    const Picture mixed =
        lit(sdf("Exposure 2 Union { " + plain + " Sphere { Radius 0.1 Metallic 1 } }"), {0.3f, -1, 0.5f, 0});
    EXPECT_EQ(changedPixels(mixed, expected, 1.0f), 0);
}

TEST_P(PhysicalMaterialsOnEveryPath, AGlassBallRefractsAMeshBySnellsLaw)
{
    const auto wall = [](float x, const osg::Vec4f& color) {
        const NodePtr box = meshBox({x, 3.05f, 0}, {6, 0.1f, 12}, color);
        box->getOrCreateStateSet()->setMode(GL_LIGHTING, osg::StateAttribute::OFF);
        return box;
    };
    const NodePtr ball =
        sdf("Environment None ToneMapping None Sphere { Radius 1.5 Color 1 1 1 Transmission 1 IOR 1.5 Roughness 0 }");
    const Picture picture = unlitBySun(group({wall(-2.7f, {1, 0, 0, 1}), wall(3.3f, {0, 0, 1, 1}), ball}));
    const auto refracted = [](const osg::Vec3d& d, const osg::Vec3d& n, double ratio) {
        const double cosine = -(d * n);
        return d * ratio + n * (ratio * cosine - std::sqrt(1.0 - ratio * ratio * (1.0 - cosine * cosine)));
    };
    const auto expected = [&](const Ray& ray) -> MaybeColor {
        const auto entry = normalOn(ray, {}, 1.5, 0.7);
        if (!entry)
            return {};
        const osg::Vec3d inside = refracted(ray.direction, *entry, 1.0 / 1.5);
        const osg::Vec3d exit = *entry - inside * (2.0 * (*entry * inside)), leaving = refracted(inside, -exit, 1.5);
        const double x = 1.5 * exit.x() + leaving.x() * (3.0 - 1.5 * exit.y()) / leaving.y();
        return std::abs(x - 0.3) < 0.08 ? std::nullopt
                                        : MaybeColor(srgbOf(x < 0.3 ? osg::Vec3d(0.96, 0, 0) : osg::Vec3d(0, 0, 0.96)));
    };
    EXPECT_TRUE(shows(picture, expected, 0.02f, 2000));
}

TEST_F(PhysicalMaterials, ALitSceneGivesItsEnvironmentToItsNodesAndDrawsIt)
{
    const osg::ref_ptr<osgSDF::LitScene> scene = new osgSDF::LitScene;
    scene->setPanorama(imageOf(4, 2, [](int, int) { return osg::Vec3f(0.5f, 0.25f, 0.125f); }));
    scene->setToneMapping(osgSDF::ToneMapping::Off);
    scene->setEnvironmentIntensity(0.5);
    scene->setBackground(true);
    // The furnace again, now with reflections between the nodes.
    for (const Ball& ball : grid(0.0))
        scene->addChild(sdf("Environment Sky " + textOf({ball}, "1 1 1")));
    const auto expected = [](const Ray&) { return MaybeColor(srgbOf({0.25, 0.125, 0.0625})); };
    EXPECT_TRUE(shows(unlitBySun(scene), expected, 2.0f / 255));
}

}
}
