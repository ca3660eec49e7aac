#pragma once

#include "Orbit.h"

#include <sdfedit/document/Arranging.h>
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

/** A tool, and the axis or plane that it is held to. */
struct Constraint
{
    Tool tool = Tool::Move;
    /** -1 for none. */
    int axis = -1;
    /** Whether it is held to the plane across the axis instead. */
    bool isPlane = false;
};

/** The directions of a tool's X, Y and Z: the world's, or the selected item's own for scaling. */
std::array<osg::Vec3d, 3> axesOf(Tool tool, const Document& document);

/** Turns the pointer's motion into a translation, rotation or scaling of the selection. */
class Manipulation
{
public:
    Manipulation(Document& document, const Orbit& orbit, const Constraint& constraint, const osg::Vec2d& pointer);

    const Constraint& constraint() const { return _constraint; }
    const osg::Vec3d& pivot() const { return _drag.pivot(); }
    /** Constrains it to an axis or a plane. The same constraint again frees it. */
    void constrain(int axis, bool isPlane);
    /** A typed length, angle or factor takes the pointer's place. */
    osgSDF::Problem update(const osg::Vec2d& pointer, bool snaps, std::optional<double> typed);
    const std::string& description() const { return _description; }

private:
    struct Tracker;

    void grab();
    void send(osgGA::GUIEventAdapter::EventType type, const osg::Vec2d& pointer);
    bool includes(int axis) const { return _constraint.axis < 0 || (axis == _constraint.axis) != _constraint.isPlane; }
    Motion moved(bool snaps, std::optional<double> typed);
    Motion turned(bool snaps, std::optional<double> typed);
    Motion scaled(bool snaps, std::optional<double> typed);

    Orbit _orbit;
    Constraint _constraint;
    osg::Vec2d _start;
    Drag _drag;
    const Document& _document;
    /** Made when snapping is first wanted, with the shift at that time. */
    std::optional<std::pair<SnapTargets, osg::Vec3d>> _targets;
    osg::Vec3d _applied;
    osg::ref_ptr<osgManipulator::Dragger> _dragger;
    /** From the pivot to where the pointer started, and from there to where it is. */
    osg::Vec3d _lever;
    osg::Vec3d _shift;
    double _degrees = 0.0;
    std::string _description;
};

}
