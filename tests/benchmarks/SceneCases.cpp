// The benchmarks of whole example scenes. They are run from the root of the source tree.

#include "Cases.h"

#include <osgSDF/Query>
#include <osgSDF/src/render/gpu/ContextObjects.h>

#include <osgDB/ReadFile>

#include <cstdio>

namespace bench {
namespace {

const View highlandsView{{0, 304, 85}, {0, 690, 85}};

test::NodePtr exampleScene(const std::string& name)
{
    const std::string path = "examples/scenes/" + name + ".osgt";
    test::NodePtr scene = osgDB::readRefNodeFile(path);
    if (!scene)
        throw std::runtime_error(path + " does not load");
    return scene;
}

/** The exported mesh, within half a pixel at the scene's centre. */
void compareWithMesh(Bench& bench, osg::Node& scene, double ours)
{
    const test::Picture picture = bench.draw(&scene);
    const double depth = -(scene.getBound().center() * bench.camera().getViewMatrix()).z();
    const osgSDF::TessellatedScene mesh = osgSDF::tessellateScene(
        scene, {depth / (bench.camera().getProjectionMatrix()(1, 1) * picture.height()), {}, {}});
    if (!mesh.error.empty())
        return void(std::printf("    no mesh: %s\n", mesh.error.c_str()));
    const double baseline = bench.frameTime(mesh.scene);
    std::printf("    exported mesh %8.3f ms, so ours takes %.2f times as long; %d pixels differ by over 32\n", baseline,
                ours / baseline, changedPixels(picture, bench.picture(), 32.0f));
}

}

void runStart(const Options& options)
{
    const test::NodePtr scene = exampleScene("highlands");
    // As in a viewer that is given its scene before its first frame.
    test::Stage stage({options.width, options.height});
    stage.lookAt(highlandsView.eye, highlandsView.center);
    stage.stopClock();
    stage.show(scene);
    const double first = millisecondsOf([&] { stage.frame(); });
    const test::Picture picture = stage.picture();
    std::printf("highlands: the first frame takes %.0f ms, with %zu programs, and covers %.1f%%\n", first,
                stage.objects().programCount(), picture.coveredPercent());
}

void runScenes(const Options& options)
{
    for (const auto& [name, view] :
         {std::pair("highlands", highlandsView), std::pair("radar", View{{0, -27, 1}, {0, 0, 0.7}})})
        for (const int samples : {1, 4})
        {
            const test::NodePtr scene = exampleScene(name);
            Bench bench(options, view, samples);
            bench.stopClock();
            const double ours = bench.frameTime(scene);
            std::printf("%s, %d samples: %.3f ms; %.0f MB on the GPU\n", name, samples, ours,
                        static_cast<double>(bench.objects().bufferBytes()) / 1e6);
            bench.compareWithFullResolution(scene, ours, name + std::to_string(samples));
        }
}

void runGallery(const Options& options)
{
    for (const auto& [name, view] : {std::pair("robot-cell", View{{2.3, -4.6, 2.75}, {0.15, 0.3, 0.72}}),
                                     std::pair("still-life", View{{0.5, -6.8, 2.2}, {0.1, 0, 1.25}}),
                                     std::pair("fjord", View{{0, 304, 98}, {0, 690, 128}})})
        for (const int samples : {1, 4})
        {
            const test::NodePtr scene = exampleScene(name);
            Bench bench(options, view, samples);
            bench.stopClock();
            const double first = bench.firstFrame(scene);
            const double ours = bench.frameTime(scene);
            std::printf("%s, %d samples: %.3f ms; a first frame of %.1f s; %.0f MB on the GPU\n", name, samples, ours,
                        first / 1000.0, static_cast<double>(bench.objects().bufferBytes()) / 1e6);
            bench.compareWithFullResolution(scene, ours, name + std::to_string(samples));
        }
}

void runEdges(const Options& options)
{
    for (const std::string name : {"showcase", "flight", "lattice", "fractal"})
    {
        const test::NodePtr scene = exampleScene(name);
        const osg::BoundingSphere bound = scene->getBound();
        const View view = name == "flight" ? View{{-40, -560, 125}, {-84, -392, 100}}
                                           : View{bound.center() - osg::Y_AXIS * 3.0 * bound.radius(), bound.center()};
        Bench bench(options, view, 4);
        bench.stopClock(4.0);
        glDisable(GL_MULTISAMPLE_ARB);
        const double plain = bench.frameTime(scene);
        glEnable(GL_MULTISAMPLE_ARB);
        const double ours = bench.frameTime(scene);
        std::printf("%s, 4 samples: %.3f ms, or %.2f times the %.3f with GL_MULTISAMPLE off\n", name.c_str(), ours,
                    ours / plain, plain);
        bench.compareWithFullResolution(scene, ours, name + "4");
        if (options.hasMeshBaseline && name == "lattice")
            compareWithMesh(bench, *scene, ours);
    }
}

}
