// The benchmark of the editor's frames, without its widgets.

#include "Cases.h"

#include <support/Shapes.h>

#include <sdfedit/document/Arranging.h>
#include <sdfedit/document/Placing.h>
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
    std::vector<double> during, ends, drags, turns;
    for (int count = 0; count < 500;)
    {
        Stroke stroke({count / 25 % 3 == 2, count < 100 ? 2.5 : 1.2});
        const osg::Vec3d aim(0, 0, random.between(-12, 28));
        osg::Vec3d direction = random.direction();
        const osg::Vec3d way = random.direction() * 0.04;
        std::optional<Surface> surface;
        for (int i = 0; i < 12; ++i, direction += way)
        {
            const auto extend = [&] {
                const auto hit = (surface ? *surface : surface.emplace(document)).castRay(aim + direction * 100, aim);
                if (hit)
                    stroke.extend(hit->point, hit->normal);
            };
            count < 470 ? extend() : during.push_back(frame(extend));
        }

        const auto finish = [&] { count += stroke.addTo(document).message.empty() ? 1 : 0; };
        count < 470 ? finish() : ends.push_back(frame(finish));
        // The first frames compile.
        if (count == 480)
            during.clear(), ends.clear();
    }
    for (int i = 0; i < 30; ++i)
        turns.push_back(frame([&] { orbit.turn(2, 0); }));
    look.isMoving = false;
    const double settled = frame([] {});
    look.isMoving = true;
    if (!options.pictureFolder.empty())
        osgDB::writeImageFile(*stage.readPicture(), options.pictureFolder + "/figure.png");
    document.select({{0, 0, 1}});
    frame([] {});
    Drag drag(document, "Move");
    for (int i = 0; i < 30; ++i)
        drags.push_back(frame([&] { drag.update({{0, 0, 0.1 * i}}); }));
    std::printf("a mirrored figure of 500 strokes\n");
    report("at rest", {settled});
    report("orbiting", turns);
    report("during a stroke", during);
    report("at a stroke's end", ends);
    report("dragging a stroke", drags);
}

}
