#include "Bench.h"

#include <osgSDF/src/render/gpu/ContextObjects.h>

#include <osgDB/WriteFile>

#include <chrono>
#include <cstdio>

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
    // NVIDIA's driver takes some frames to settle on a new program.
    for (double spent = 0.0; spent < 1000.0 * _options.seconds;)
        spent += millisecondsOf([&] { frame(); });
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

std::vector<std::pair<std::string, double>> Bench::drawCallTimes()
{
    std::vector<std::pair<std::string, double>> times;
    std::chrono::steady_clock::time_point start;
    objects().overrides.onDrawCall = [&](const char* pass) {
        glFinish();
        const auto before = std::exchange(start, std::chrono::steady_clock::now());
        if (pass)
            times.emplace_back(pass, std::chrono::duration<double, std::milli>(start - before).count());
    };
    frame();
    objects().overrides.onDrawCall = nullptr;
    return times;
}

void Bench::printProfile()
{
    if (!_options.hasProfile)
        return;
    std::vector<std::pair<std::string, double>> passes;
    for (const auto& [pass, time] : drawCallTimes())
    {
        const auto isSame = [&name = pass](const auto& known) { return known.first == name; };
        const auto known = std::find_if(passes.begin(), passes.end(), isSame);
        (known == passes.end() ? passes.emplace_back(pass, 0.0) : *known).second += time;
    }
    std::printf("    passes:");
    for (const auto& [pass, time] : passes)
        std::printf(" %s %.2f;", pass.c_str(), time);
    std::printf(" a frame %.2f\n", millisecondsOf([&] { frame(); }));
}

double Bench::longestDrawCall()
{
    double longest = 0.0;
    for (const auto& call : drawCallTimes())
        longest = std::max(longest, call.second);
    return longest;
}

void Bench::compareWithFullResolution(osg::Node* scene, double ours, const std::string& name)
{
    printProfile();
    const test::Picture reduced = keep(name);
    if (_options.checkSeconds <= 0.0)
        return;
    const int usual = std::exchange(objects().overrides.minReducedPixels, INT_MAX);
    glEnable(GL_SAMPLE_SHADING);
    const double baseline = frameTime(scene);
    const test::Picture full = keep(name + "-full");
    glDisable(GL_SAMPLE_SHADING);
    objects().overrides.minReducedPixels = usual;
    const osg::Vec4f clear = camera().getClearColor() * 255.0f;
    std::printf("    at full resolution %8.3f ms, so ours is %.2f times as fast; mean error %.2f/255, and over 32 in "
                "%d pixels\n",
                baseline, baseline / ours, meanError(reduced, full, {clear.r(), clear.g(), clear.b()}),
                changedPixels(reduced, full, 32.0f));
}

test::Picture Bench::keep(const std::string& name)
{
    test::Picture result = picture();
    if (!_options.pictureFolder.empty())
        osgDB::writeImageFile(*result.colors, _options.pictureFolder + "/" + name + ".png");
    return result;
}

}
