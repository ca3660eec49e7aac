#include "Manipulation.h"

#include <sdfedit/document/Numbers.h>

#include <osgManipulator/Translate1DDragger>
#include <osgManipulator/Translate2DDragger>

#include <sstream>

namespace sdfedit {
namespace {

constexpr double snapDegrees = 15.0;
constexpr double snapPixels = 6.0;
constexpr double snapFactor = 0.1;

const std::array<osg::Vec3d, 3> worldAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

struct NoActions : osgGA::GUIActionAdapter
{
    void requestRedraw() override {}
    void requestContinuousUpdate(bool /*isNeeded*/) override {}
    void requestWarpPointer(float /*x*/, float /*y*/) override {}
};

const char* nameOf(Tool tool)
{
    return tool == Tool::Move ? "Move" : tool == Tool::Rotate ? "Rotate" : "Scale";
}

std::string describe(const Constraint& constraint, std::initializer_list<double> numbers)
{
    std::ostringstream text;
    text << nameOf(constraint.tool);
    if (constraint.axis >= 0)
        text << (constraint.isPlane ? " across " : " on ") << "XYZ"[constraint.axis];
    text << ':';
    for (const double number : numbers)
        text << "  " << number;
    return text.str();
}

}

std::array<osg::Vec3d, 3> axesOf(Tool tool, const Document& document)
{
    std::array<osg::Vec3d, 3> axes = worldAxes;
    for (int i = 0; tool == Tool::Scale && !document.selection().empty() && i < 3; ++i)
    {
        axes[i] = osg::Matrixd::transform3x3(axes[i], document.worldMatrix(document.selection().back()));
        axes[i].normalize();
    }
    return axes;
}

struct Manipulation::Tracker : osgManipulator::DraggerCallback
{
    explicit Tracker(Manipulation& manipulation) : owner(manipulation) {}

    using DraggerCallback::receive;
    bool receive(const osgManipulator::TranslateInLineCommand& command) override
    {
        owner._shift = command.getTranslation();
        return true;
    }
    bool receive(const osgManipulator::TranslateInPlaneCommand& command) override
    {
        owner._lever = command.getReferencePoint() - owner.pivot();
        owner._shift = command.getTranslation();
        return true;
    }

    Manipulation& owner;
};

Manipulation::Manipulation(Document& document, const Orbit& orbit, const Constraint& constraint,
                           const osg::Vec2d& pointer)
    : _orbit(orbit), _constraint(constraint), _start(pointer), _drag(document, nameOf(constraint.tool)),
      _document(document)
{
    grab();
}

void Manipulation::constrain(int axis, bool isPlane)
{
    const bool isSame = axis == _constraint.axis && isPlane == _constraint.isPlane;
    _constraint = {_constraint.tool, isSame ? -1 : axis, !isSame && isPlane && _constraint.tool != Tool::Rotate};
    grab();
}

void Manipulation::grab()
{
    // Turning and scaling follow the pointer in the picture's plane, which is never seen edge on.
    const bool isHeld = _constraint.tool == Tool::Move && _constraint.axis >= 0;
    const osg::Vec3d direction = isHeld ? worldAxes[_constraint.axis] : _orbit.backward();
    if (isHeld && !_constraint.isPlane)
        _dragger = new osgManipulator::Translate1DDragger(pivot(), pivot() + direction);
    else
        _dragger = new osgManipulator::Translate2DDragger(osg::Plane(direction, pivot()));
    _dragger->addDraggerCallback(new Tracker(*this));
    _shift = {};
    send(osgGA::GUIEventAdapter::PUSH, _start);
}

void Manipulation::send(osgGA::GUIEventAdapter::EventType type, const osg::Vec2d& pointer)
{
    const Orbit::Ray ray = _orbit.rayThrough(pointer);
    osgManipulator::PointerInfo info;
    info.setNearFarPoints(ray.start, ray.end);
    info.addIntersection({_dragger.get()}, pivot());
    const osg::ref_ptr<osgGA::GUIEventAdapter> event = new osgGA::GUIEventAdapter;
    event->setEventType(type);
    NoActions actions;
    _dragger->handle(info, *event, actions);
}

osgSDF::Problem Manipulation::update(const osg::Vec2d& pointer, bool snaps, std::optional<double> typed)
{
    send(osgGA::GUIEventAdapter::DRAG, pointer);
    return _drag.update(_constraint.tool == Tool::Move     ? moved(snaps, typed)
                        : _constraint.tool == Tool::Rotate ? turned(snaps, typed)
                                                           : scaled(snaps, typed));
}

Motion Manipulation::moved(bool snaps, std::optional<double> typed)
{
    const double finest = powerOfTenBelow(std::abs(_orbit.pixelLength(pivot())) + 1e-12);
    if (snaps && !_targets)
        _targets.emplace(SnapTargets(_document), _applied);
    Motion motion;
    for (int i = 0; i < 3; ++i)
    {
        if (!includes(i))
            continue;
        const std::optional<double> toPart =
            snaps && snapped(_shift[i], finest) != 0.0
                ? _targets->first.nearest(i, _shift[i] - _targets->second[i], snapPixels * _orbit.pixelLength(pivot()))
                : std::nullopt;
        if (typed)
            motion.shift[i] = _constraint.axis >= 0 || i == 0 ? *typed : 0.0;
        else if (toPart)
            motion.shift[i] = tidied(*toPart + _targets->second[i]);
        else if (snaps && snapped(_shift[i], finest) != 0.0)
            motion.shift[i] = tidied(snapped(pivot()[i] + _shift[i], _orbit.gridStep()) - pivot()[i]);
        else
            motion.shift[i] = snapped(_shift[i], finest);
    }
    _applied = motion.shift;
    _description = describe(_constraint, {motion.shift.x(), motion.shift.y(), motion.shift.z()});
    return motion;
}

Motion Manipulation::turned(bool snaps, std::optional<double> typed)
{
    const osg::Vec3d now = _lever + _shift;
    const double seen = osg::RadiansToDegrees(std::atan2((_lever ^ now) * _orbit.backward(), _lever * now));
    // The angle accumulates past 180 degrees.
    _degrees += std::remainder(seen - _degrees, 360.0);
    const osg::Vec3d axis = _constraint.axis < 0 ? _orbit.backward() : worldAxes[_constraint.axis];
    const double degrees =
        typed.value_or(snapped(axis * _orbit.backward() < -1e-9 ? -_degrees : _degrees, snaps ? snapDegrees : 0.1));
    _description = describe(_constraint, {degrees});
    return {{}, osg::Quat(osg::DegreesToRadians(degrees), axis)};
}

Motion Manipulation::scaled(bool snaps, std::optional<double> typed)
{
    // A start right on the pivot would make the smallest motion a huge factor.
    const double unit = std::max(_lever.length(), 40.0 * std::abs(_orbit.pixelLength(pivot())));
    const double step = snaps ? snapFactor : 0.01;
    const double dragged = std::max(step, snapped(1.0 + ((_lever + _shift).length() - _lever.length()) / unit, step));
    // A typed 0 is ignored, since it may be the start of 0.5.
    const double factor = typed == 0.0 ? 1.0 : typed.value_or(dragged);
    _description = describe(_constraint, {factor});
    return {{}, {}, {includes(0) ? factor : 1.0, includes(1) ? factor : 1.0, includes(2) ? factor : 1.0}};
}

}
