#include "Options.h"

#include <common/Arguments.h>

const char* const usage = R"(Usage: sdfrender SCENE -o OUT.png [options]

Draws any scene that OpenSceneGraph reads. It needs no display.

  -o, --output FILE    The picture to write.
  --size W H           In pixels. The default is 1280 720.
  --samples N          Samples for each pixel. The default is 4; 1 turns antialiasing off.
  --eye X Y Z          Where the camera is. The default frames the whole scene.
  --center X Y Z       What it looks at. The default is the middle of the scene.
  --up X Y Z           The default is 0 0 1.
  --fov DEGREES        The vertical field of view. The default is 30.
  --time SECONDS       The simulation time, for animated scenes. The default is 0.
  --set NAME=VALUE     Sets a Parameter of the scene, or a variable of a .scad file. It may be
                       given many times.
  --background R G B   Each from 0 to 1. The default is osgviewer's.
  --depth FILE         Also write depth, as 16-bit grey: black at the near plane, white at the
                       far plane and where nothing is drawn, and linear in between. The two
                       planes' distances are printed.
  -h, --help           Show this text.
)";

namespace {

using common::readNumber;
using common::readNumbers;
using common::require;

std::optional<osg::Vec3d> readVector(osg::ArgumentParser& arguments, const std::string& option)
{
    const auto numbers = readNumbers<double, 3>(arguments, option);
    return numbers ? std::optional(osg::Vec3d((*numbers)[0], (*numbers)[1], (*numbers)[2])) : std::nullopt;
}

}

Options readOptions(osg::ArgumentParser& arguments)
{
    Options options;
    if (const auto size = readNumbers<int, 2>(arguments, "--size"))
    {
        options.window.width = (*size)[0];
        options.window.height = (*size)[1];
    }
    readNumber(arguments, "--samples", options.window.samples);
    readNumber(arguments, "--fov", options.fieldOfView);
    readNumber(arguments, "--time", options.time);
    options.eye = readVector(arguments, "--eye");
    options.center = readVector(arguments, "--center");
    options.up = readVector(arguments, "--up");
    options.background = readVector(arguments, "--background");
    if (!arguments.read("-o", options.output))
        arguments.read("--output", options.output);
    arguments.read("--depth", options.depthOutput);
    for (std::string assignment; arguments.read("--set", assignment);)
        options.parameters += (options.parameters.empty() ? "" : ",") + assignment;

    options.scene = common::readScene(arguments);
    require(!options.scene.empty() && !options.output.empty(), "Give a scene and -o OUT.png. See --help.");
    require(options.output != options.depthOutput, "-o and --depth name the same file.");
    require(options.window.width > 0 && options.window.height > 0, "--size must be at least 1 1.");
    require(options.window.samples > 0, "--samples must be at least 1.");
    require(options.fieldOfView > 0.0 && options.fieldOfView < 180.0, "--fov must lie between 0 and 180.");
    return options;
}
