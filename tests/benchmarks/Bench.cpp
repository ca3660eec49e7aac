#include "Bench.h"

#include <osgDB/WriteFile>

#include <chrono>

namespace bench {

double millisecondsOf(const std::function<void()>& work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

Bench::Bench(const Options& options, const View& view, int samples)
    : Stage({options.width, options.height, samples}), _options(options)
{
    lookAt(view.eye, view.center);
    // Small instances must be drawn, not dropped.
    camera().setCullingMode(osg::CullSettings::VIEW_FRUSTUM_SIDES_CULLING);
    frame();
}

double Bench::firstFrame(osg::Node* scene)
{
    show(scene);
    return millisecondsOf([&] { frame(); });
}

double Bench::median(const std::function<void(int)>& work)
{
    window().makeCurrent();
    std::vector<double> times;
    for (double spent = 0.0; times.size() < 3 || spent < 1000.0 * _options.seconds;)
    {
        spent += millisecondsOf([&] {
            times.push_back(millisecondsOf([&] { work(static_cast<int>(times.size())); }));
            glFinish();
        });
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

double Bench::frameTime(osg::Node* scene, const std::function<void(int)>& edit)
{
    firstFrame(scene);
    return median([&](int frameNumber) {
        if (edit)
            edit(frameNumber);
        viewer().frame(time());
        glFinish();
    });
}

double Bench::cpuTime(osg::Node* scene)
{
    firstFrame(scene);
    return median([&](int) { viewer().frame(); });
}

test::Picture Bench::keep(const std::string& name)
{
    test::Picture result = picture();
    if (!_options.pictureFolder.empty())
        osgDB::writeImageFile(*result.colors, _options.pictureFolder + "/" + name + ".png");
    return result;
}

}
