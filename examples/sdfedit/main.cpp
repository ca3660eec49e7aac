#include <common/Arguments.h>
#include <osgSDF/Version>
#include <sdfedit/ui/Editor.h>

#include <osgDB/Registry>

#include <algorithm>
#include <iostream>

namespace {

using sdfedit::Editor;

const char* const usage = R"(Usage: sdfedit [SCENE] [options]

Builds and changes SDF models. It opens any scene that OpenSceneGraph reads.

  --size W H     The window's, in pixels. The default is most of the screen.
  --scale N      How large text and widgets are, from 0.5 to 8. The default suits the screen.
  --samples N    Samples for each pixel. The default is 4; 1 turns antialiasing off.
  --no-shadows   Start with View > Shadows off, as suits a slow GPU.
  --stats        On exit, print the processor time of the frames in which something was dragged.
  --widgets FILE For scripts: the Pause key writes the named widgets to FILE, as lines of X Y WIDTH HEIGHT NAME.
  -h, --help     Show this text.
)";

void printTimes(const char* name, const std::vector<Editor::DragFrame>& frames, double Editor::DragFrame::*part)
{
    std::vector<double> times(frames.size());
    std::transform(frames.begin(), frames.end(), times.begin(), [&](const auto& frame) { return 1000 * frame.*part; });
    std::sort(times.begin(), times.end());
    if (!times.empty())
        std::cout << name << ": median " << times[times.size() / 2] << " ms, longest " << times.back() << " ms, in "
                  << times.size() << " frames\n";
}

void edit(osg::ArgumentParser& arguments)
{
    const std::array<int, 2> size = common::readNumbers<int, 2>(arguments, "--size").value_or(std::array{0, 0});
    float scale = 0.0f;
    int samples = 4;
    common::readNumber(arguments, "--scale", scale);
    common::readNumber(arguments, "--samples", samples);
    const bool printsTimes = arguments.read("--stats");
    const bool hasShadows = !arguments.read("--no-shadows");
    std::string widgetFile;
    arguments.read("--widgets", widgetFile);
    const std::string scene = common::readScene(arguments);
    common::require(scale == 0.0f || (scale >= 0.5f && scale <= 8.0f), "--scale must lie between 0.5 and 8.");
    common::require(samples > 0, "--samples must be at least 1.");

    // The program is in bin, beside the folders of its plugins and examples.
    const std::filesystem::path prefix = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
    osgDB::Registry::instance()->getLibraryFilePathList().push_front(prefix / SDFEDIT_PLUGIN_FOLDER);
    sdfedit::Window window(size[0], size[1], scale);
    Editor editor(window, samples, prefix / SDFEDIT_EXAMPLE_FOLDER);
    editor.setShadows(hasShadows);
    editor.run(scene, widgetFile);
    if (!printsTimes)
        return;
    printTimes("Editing", editor.dragFrames(), &Editor::DragFrame::editing);
    printTimes("Drawing", editor.dragFrames(), &Editor::DragFrame::drawing);
}

}

int main(int argc, char** argv)
{
    osg::ArgumentParser arguments(&argc, argv);
    if (arguments.read("--help") || arguments.read("-h"))
    {
        std::cout << usage << "\nosgSDF " << osgSDFGetVersion() << "\n";
        return 0;
    }
    try
    {
        edit(arguments);
        // Work that was cancelled may still be using the library.
        if (sdfedit::runningJobs > 0)
            std::quick_exit(0);
        return 0;
    }
    catch (const std::exception& error)
    {
        std::cerr << "sdfedit: " << error.what() << "\n";
        return 1;
    }
}
