#pragma once

#include <headless/EglWindow.h>

#include <osg/ArgumentParser>
#include <osg/Vec3d>

#include <optional>

struct Options
{
    std::string scene;
    /** As in "width=80,wall=2". */
    std::string parameters;
    std::string output;
    std::string depthOutput;
    headless::EglWindow::Settings window{1280, 720, 4};
    std::optional<osg::Vec3d> eye;
    std::optional<osg::Vec3d> center;
    std::optional<osg::Vec3d> up;
    std::optional<osg::Vec3d> background;
    double fieldOfView = 30.0;
    double time = 0.0;
};

extern const char* const usage;

/** Throws std::runtime_error for anything that it does not understand. */
Options readOptions(osg::ArgumentParser& arguments);
