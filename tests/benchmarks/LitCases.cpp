// The benchmarks of a LitScene, and of translucent nodes that overlap.

#include "Cases.h"

#include <support/Shapes.h>
#include <support/Twin.h>

#include <osgSDF/LitScene>
#include <osgSDF/Query>

#include <osg/LightSource>
#include <osg/ShapeDrawable>
#include <osgShadow/ShadowedScene>
#include <osgShadow/ViewDependentShadowMap>

#include <cstdio>

namespace bench {
namespace {

using test::NodePtr;

NodePtr sun()
{
    const osg::ref_ptr<osg::LightSource> source = new osg::LightSource;
    source->getLight()->setPosition({-0.5f, -0.3f, 0.8f, 0.0f});
    source->getLight()->setDiffuse({0.7f, 0.7f, 0.7f, 1});
    source->getLight()->setAmbient({0.2f, 0.2f, 0.2f, 1});
    return source;
}

/** 100 nodes of four kinds and 20 meshes, each under a transform that moves, on a floor that is a mesh. */
class Crowd
{
public:
    Crowd()
    {
        const std::array<test::ShapePtr, 4> shapes{
            test::parse("Box { Size 0.6 0.6 0.6 Rounding 0.08 Position 0 0 0.3 Color 0.9 0.5 0.2 }"),
            test::parse("Torus { MajorRadius 0.3 MinorRadius 0.1 Rotation 70 0 0 Position 0 0 0.4 Color 0.3 0.6 0.9 }"),
            test::parse("Union { Blend 0.15 Color 0.5 0.8 0.4 Sphere { Radius 0.2 Position 0 0 0.65 } "
                        "Cone { Radius 0.3 Height 0.6 Position 0 0 0.3 } }"),
            test::parse("Subtract { Color 0.8 0.8 0.8 Cylinder { Radius 0.35 Height 0.4 Position 0 0 0.2 } "
                        "Cylinder { Radius 0.18 } Box { Size 1 0.15 0.3 Position 0 0 0.4 } }")};
        const NodePtr mesh = meshOf("Union { Blend 0.1 Color 0.9 0.3 0.4 Sphere { Radius 0.3 Position 0 0 0.3 } "
                                    "Torus { MajorRadius 0.25 MinorRadius 0.07 Rotation 90 0 0 Position 0 0 0.7 } }");
        for (unsigned i = 0; i < 120; ++i)
            _movers.push_back(test::placed(i % 6 == 5 ? mesh : NodePtr(new osgSDF::SDFNode(shapes[i % 4])), {}));
        move(0);
    }

    NodePtr within(const osg::ref_ptr<osg::Group>& parent) const
    {
        parent->addChild(sun());
        parent->addChild(test::meshBox({0, 0, -0.05f}, {17, 12, 0.1f}, {0.8f, 0.8f, 0.8f, 1}));
        for (const auto& mover : _movers)
            parent->addChild(mover);
        return parent;
    }

    void move(int frame)
    {
        for (std::size_t i = 0; i < _movers.size(); ++i)
        {
            const std::size_t row = i / 15;
            const double phase = 0.02 * frame + static_cast<double>(i);
            _movers[i]->setMatrix(
                osg::Matrixd::rotate(phase, osg::Z_AXIS) *
                osg::Matrixd::translate(1.05 * (static_cast<double>(i % 15) - 7.0) + 0.1 * std::sin(phase),
                                        1.3 * (static_cast<double>(row) - 3.5), 0.1 + 0.1 * std::cos(phase)));
        }
    }

    std::size_t triangles = 0;

private:
    NodePtr meshOf(const std::string& text)
    {
        const osgSDF::Tessellation mesh = osgSDF::Query(*test::nodeOf(text)).tessellate({0.002, {}, {}});
        triangles = mesh.triangles.size();
        return mesh.geometry;
    }

    std::vector<osg::ref_ptr<osg::MatrixTransform>> _movers;
};

NodePtr hills()
{
    const osg::ref_ptr<osg::HeightField> heights = new osg::HeightField;
    heights->allocate(129, 129);
    heights->setOrigin({-16, -16, 0});
    heights->setXInterval(0.25f);
    heights->setYInterval(0.25f);
    for (unsigned y = 0; y < 129; ++y)
        for (unsigned x = 0; x < 129; ++x)
            heights->setHeight(
                x, y,
                static_cast<float>(0.3 * std::sin(0.21 * x) * std::cos(0.17 * y) + 0.1 * std::sin(0.5 * x + 0.4 * y)));
    const osg::ref_ptr<osg::ShapeDrawable> drawable = new osg::ShapeDrawable(heights);
    drawable->setColor({0.5f, 0.6f, 0.4f, 1});
    return drawable;
}

}

void runLitScene(const Options& options)
{
    Crowd crowd;
    Bench bench(options, {{0, -16, 12}, {0, -0.5, 0}});
    const auto time = [&](const NodePtr& scene, const std::string& name) {
        const double frame = bench.frameTime(scene, [&](int number) { crowd.move(number); });
        crowd.move(0);
        bench.keep(name);
        return frame;
    };
    const double plain = time(crowd.within(new osg::Group), "crowd");
    std::printf("100 nodes and 20 meshes of %zu triangles %8.3f ms, covering %.0f%%\n", crowd.triangles, plain,
                bench.picture().coveredPercent());

    const osg::ref_ptr<osgSDF::LitScene> scene = new osgSDF::LitScene;
    crowd.within(scene);
    scene->setShadows(osgSDF::Shadows::Soft);
    std::printf("  soft shadows            %+8.3f ms\n", time(scene, "crowd-shadows") - plain);
    scene->setAmbientOcclusion(0.3);
    const double lit = time(scene, "crowd-lit");
    std::printf("  and occlusion           %+8.3f ms; the CPU takes %.3f\n", lit - plain, bench.cpuTime(scene));
    bench.compareWithFullResolution(scene, lit, "crowd-lit");
    const double mapped =
        time(crowd.within(new osgShadow::ShadowedScene(new osgShadow::ViewDependentShadowMap)), "crowd-shadow-map");
    std::printf("  ViewDependentShadowMap  %+8.3f ms, for hard shadows alone\n", mapped - plain);
}

void runDomes(const Options& options)
{
    test::Random random(2);
    const osg::ref_ptr<osg::Group> nodes = test::group({sun(), hills()});
    const osg::ref_ptr<osgSDF::Assembly> assembly = new osgSDF::Assembly;
    for (int i = 0; i < 16; ++i)
    {
        const int row = i / 4;
        const test::ShapePtr dome = new osgSDF::Sphere(random.between(1.7, 2.3));
        dome->setPosition(osg::Vec3d(2.8 * (i % 4 - 1.5), 2.4 * (row - 1.5), 0.0) +
                          osg::componentMultiply(random.vector(-0.4, 0.4), {1, 1, 0}));
        dome->setColor({random.vector(0.1, 1.0), 0.2f});
        nodes->addChild(new osgSDF::SDFNode(dome));
        assembly->addChild(osg::clone(dome.get()));
    }
    for (const int samples : {1, 4})
    {
        Bench bench(options, {{0, -21, 13}, {0, 0, 0.3}}, samples);
        const double ground = bench.frameTime(test::group({sun(), hills()}));
        const test::Picture empty = bench.picture();
        const double ours = bench.frameTime(nodes);
        const test::Picture picture = bench.keep("domes");
        std::printf("16 domes, %d samples %8.3f ms, over %.0f%% of the picture; the terrain alone %.3f\n", samples,
                    ours, 100.0 * changedPixels(picture, empty, 0.5f) / (picture.width() * picture.height()), ground);
        bench.printProfile();
        const double single = bench.frameTime(test::group({sun(), hills(), new osgSDF::SDFNode(assembly)}));
        std::printf("  as one Assembly   %8.3f ms; %d pixels differ by over 3, and %d by over 32\n", single,
                    changedPixels(picture, bench.picture(), 3.0f), changedPixels(picture, bench.picture(), 32.0f));
    }
}

}
