// The benchmark of the editor's frames, without its widgets.

#include "Cases.h"

#include <support/Shapes.h>

#include <sdfedit/document/Adding.h>
#include <sdfedit/document/Arranging.h>
#include <sdfedit/document/Palette.h>
#include <sdfedit/document/Placing.h>
#include <sdfedit/document/SceneFile.h>
#include <sdfedit/document/Sculpting.h>
#include <sdfedit/view/Stage.h>

#include <osgDB/WriteFile>

#include <cstdio>

namespace bench {
namespace {

void report(const char* name, std::vector<double> times)
{
    std::sort(times.begin(), times.end());
    std::printf("  %-22s %8.2f ms; at worst %.1f ms\n", name, times[times.size() / 2], times.back());
}

}

void runEditor(const Options& options)
{
    using namespace sdfedit;
    const osg::ref_ptr<headless::EglWindow> window = new headless::EglWindow({64, 64});
    window->realize();
    window->makeCurrent();
    Document document(
        test::nodeOf("Union { Blend 4 Sphere { Radius 14 Position 0 0 24 } Ellipsoid { Radii 18 13 22 } }").get());
    sdfedit::Stage stage(4, 2.0f);
    Orbit orbit;
    orbit.setRectangle({}, osg::Vec2d(options.width, options.height));
    orbit.frame({{0, 0, 8}, 40.0});
    sdfedit::Stage::Look look{true, true, 0.0, Studio::Lighting::Lights};
    look.isMoving = true;
    const auto frame = [&](const std::function<void()>& edit) {
        return millisecondsOf([&] {
            edit();
            if (stage.prepare(document, orbit, look))
                stage.draw();
            glFinish();
        });
    };

    test::Random random(1);
    std::vector<double> during, turns;
    for (int count = 0; count < 500; ++count)
    {
        BrushSettings brush{static_cast<osgSDF::Brush>(std::max(count % 5 - 1, 0)),
                            count < 100 || count % 5 == 3 ? 3.5 : 1.5};
        if (brush.kind == osgSDF::Brush::Paint)
            brush.color = random.vector(0.2, 1.0);
        const osg::Vec3d aim(0, 0, random.between(-12, 28)), way = random.direction() * 0.04;
        osg::Vec3d direction = random.direction();
        const Surface surface(document);
        StrokeGesture stroke(document, brush, {0, 0});
        std::vector<osgSDF::Hit> hits;
        for (int i = 0; i < 12; ++i, direction += way)
        {
            const auto extend = [&] {
                if (const auto hit = surface.castRay(aim + direction * 100, aim))
                    hits.push_back(*hit);
                if (count >= 460 || i == 11)
                    stroke.extend(std::exchange(hits, {}));
            };
            count < 460 ? extend() : during.push_back(frame(extend));
        }
        // The first frames compile.
        if (count == 464)
            during.clear();
    }
    document.endGesture();
    for (int i = 0; i < 30; ++i)
        turns.push_back(frame([&] { orbit.turn(2, 0); }));
    look.isMoving = false;
    const double settled = frame([] {});
    look.isMoving = true;
    if (!options.pictureFolder.empty())
        osgDB::writeImageFile(*stage.readPicture(), options.pictureFolder + "/figure.png");
    const auto dragging = [&](const Path& path) {
        document.select({path});
        Drag drag(document, "Move");
        std::vector<double> times(24);
        for (std::size_t i = 0; i < times.size(); ++i)
            times[i] = frame([&] { drag.update({{0, 0, 0.1 * static_cast<double>(i)}}); });
        return std::vector(times.begin() + 4, times.end());
    };
    std::printf("a mirrored figure of %u strokes\n", childCount(document.at({0, 0})) - 1);
    report("at rest", {settled});
    report("orbiting", turns);
    report("during a stroke", during);
    report("dragging the figure", dragging({0, 0}));
    report("dragging stroke 496", dragging({0, 0, 496}));
    report("dragging stroke 1", dragging({0, 0, 1}));
    report("dragging the head", dragging({0, 0, 0, 0}));
    document.select({{0, 0}});
    addShape(document, *newShape("Sphere"), "Union");
    report("dragging a new part", dragging(document.selection().back()));
    report("opening it", {millisecondsOf([&] { decode(encode(document.scene(), "figure.osgt")); })});
}

}
