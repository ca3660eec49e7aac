#pragma once

#include "Orbit.h"

#include <sdfedit/document/Placing.h>

#include <osgManipulator/Dragger>

#include <array>

namespace sdfedit {

enum class Tool
{
    Move,
    Rotate,
    Scale
};

/** How the selection is taken hold of. */
struct Grip
{
    Tool tool = Tool::Move;
    /** -1 is free. */
    int axis = -1;
    /** The other two axes instead. */
    bool isAcross = false;
};

/** The directions of a tool's X, Y and Z: the world's, or the selected item's own for scaling. */
std::array<osg::Vec3d, 3> axesOf(Tool tool, const Document& document);

/** Turns the pointer's way from where it started into a move, a turn or a scaling of the selection. */
class Manipulation
{
public:
    Manipulation(Document& document, const Orbit& orbit, const Grip& grip, const osg::Vec2d& pointer);

    const Grip& grip() const { return _grip; }
    const osg::Vec3d& pivot() const { return _drag.pivot(); }
    /** Holds it to an axis, or lets go of the axis that it is held to. */
    void constrain(int axis, bool isAcross);
    /** A typed length, angle or factor takes the pointer's place. */
    osgSDF::Problem update(const osg::Vec2d& pointer, bool snaps, std::optional<double> typed);
    const std::string& description() const { return _description; }

private:
    struct Tracker;

    void grab();
    void send(osgGA::GUIEventAdapter::EventType type, const osg::Vec2d& pointer);
    bool includes(int axis) const { return _grip.axis < 0 || (axis == _grip.axis) != _grip.isAcross; }
    Motion moved(bool snaps, std::optional<double> typed);
    Motion turned(bool snaps, std::optional<double> typed);
    Motion scaled(bool snaps, std::optional<double> typed);

    Orbit _orbit;
    Grip _grip;
    osg::Vec2d _start;
    Drag _drag;
    osg::ref_ptr<osgManipulator::Dragger> _dragger;
    /** From the pivot to where the pointer started, and from there to where it is. */
    osg::Vec3d _lever;
    osg::Vec3d _shift;
    double _degrees = 0.0;
    std::string _description;
};

}
