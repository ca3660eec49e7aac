#include "Parts.h"

#include <osg/Math>
#include <osg/Vec2d>

#include <algorithm>

namespace test {
namespace {

using Point = const osg::Vec3d&;
using Oracle = std::function<double(Point)>;
const double pi = osg::PI;

/** To the intersection of two solids whose distances are measured at right angles. */
double corner(double a, double b)
{
    return std::hypot(std::max(a, 0.0), std::max(b, 0.0)) + std::min(std::max(a, b), 0.0);
}

double rectangle(double x, double y, double halfX, double halfY, double rounding = 0.0)
{
    return corner(std::abs(x) - halfX + rounding, std::abs(y) - halfY + rounding) - rounding;
}

double radius(Point p)
{
    return std::hypot(p.x(), p.y());
}

Oracle plate(double height, const std::function<double(double, double)>& profile)
{
    return [=](Point p) { return corner(profile(p.x(), p.y()), std::abs(p.z()) - height / 2); };
}

double degreesOf(Point p)
{
    return std::fmod(osg::RadiansToDegrees(std::atan2(p.y(), p.x())) + 360.0, 360.0);
}

double twistedBar(Point p)
{
    const double t = (p.z() + 1) / 2, x = p.x() / (1 - 0.5 * t), y = p.y() / (1 - 0.2 * t), angle = t * 2 * pi / 3;
    return std::max(
        rectangle(x * std::cos(angle) + y * std::sin(angle), y * std::cos(angle) - x * std::sin(angle), 1, 0.5),
        std::abs(p.z()) - 1);
}

/** Of the basic profile of ISO 68-1, for a pitch of 0.5. */
double thread(Point p)
{
    const double phase = std::abs(std::remainder(p.z() / 0.5 - degreesOf(p) / 360, 1.0));
    return std::max(radius(p) - 1 + 0.5 * std::sqrt(3.0) * std::clamp(phase - 1.0 / 16, 0.0, 5.0 / 16),
                    std::abs(p.z()) - 1);
}

double blendedDiscs(double x, double y)
{
    const double a = std::hypot(x + 0.6, y) - 0.7, b = std::hypot(x - 0.6, y) - 0.7;
    return std::min(a, b) - std::pow(std::max(0.5 - std::abs(a - b), 0.0), 2) / 2;
}

std::vector<Part> flatParts()
{
    const double lens = 2 * pi / 3 - std::sqrt(3.0) / 2;
    return {
        {"Circle", "Circle { Height 1 }", pi, plate(1, [](double x, double y) { return std::hypot(x, y) - 1; }), true},
        {"Rectangle", "Rectangle { Size 2 1 Rounding 0.3 Height 1 }", 2 - 0.09 * (4 - pi),
         plate(1, [](double x, double y) { return rectangle(x, y, 1, 0.5, 0.3); }), true},
        {"Polygon", "Polygon { Outline -1 -1 1 -1 1 1 -1 1  Hole -.5 -.5 .5 -.5 .5 .5 -.5 .5  Height 1 }", 3,
         plate(1, [](double x, double y) { return std::max(rectangle(x, y, 1, 1), -rectangle(x, y, 0.5, 0.5)); }),
         true},
        {"Arcs", "Path { Data Move -0.5 -0.5 Line 0.5 -0.5 Arc 0.5 0.5 180 Line -0.5 0.5 Arc -0.5 -0.5 180 Height 1 }",
         1 + pi / 4, plate(1, [](double x, double y) { return rectangle(x, y, 1, 0.5, 0.5); }), true},
        {"Parabola", "Path { Data Move -1 1 Quadratic 0 -1 1 1 Close Height 1 }", 4.0 / 3,
         plate(1, [](double x, double y) { return std::max(x * x - y, y - 1); })},
        {"Cubic", "Path { Data Move 0 0 Cubic 0.5 0 1 0 1.5 1.5 Line 1.5 -0.5 0 -0.5 Height 1 }", 1.3125,
         plate(1,
               [](double x, double y) {
                   return std::max({y - x * x * x / 2.25, -y - 0.5, -x, x - 1.5});
               })},
        {"Stroke", "Path { Data Move -1 0 Line 1 0 Width 1 Height 1 }", 2 + pi / 4,
         plate(1, [](double x, double y) { return rectangle(x, y, 1.5, 0.5, 0.5); }), true},
        {"Bevel", "Path { Data Move -1 -1 Line 1 -1 1 1 -1 1 Close Width 0.6 Join Bevel Height 1 }", 4.62,
         plate(1,
               [](double x, double y) {
                   return std::max(
                       {rectangle(x, y, 1.3, 1.3), -rectangle(x, y, 0.7, 0.7), std::abs(x) + std::abs(y) - 2.3});
               })},
        {"MitredStroke", "Path { Data Move -1 -1 Line 1 -1 1 1 Width 0.6 Join Miter Cap Square Height 1 }", 2.76,
         plate(1, [](double x,
                     double y) { return std::min(rectangle(x, y + 1, 1.3, 0.3), rectangle(x - 1, y, 0.3, 1.3)); })},
        {"Ring", "Extrusion { Shell { Thickness 0.4 Circle { } } }", 0.8 * pi,
         plate(1, [](double x, double y) { return std::abs(std::hypot(x, y) - 1) - 0.2; }), true},
        {"Lens", "Extrusion { Intersect { Circle { Position 0.5 0 0 } Circle { Position -0.5 0 0 } } }", lens,
         plate(1, [](double x, double y) { return std::hypot(std::abs(x) + 0.5, y) - 1; })},
        {"Rounded", "Extrusion { Round { Radius 0.5 Offset { Distance -0.2 Rectangle { Size 2.4 1.4 } } } }",
         1 + pi / 4, plate(1, [](double x, double y) { return rectangle(x, y, 1, 0.5, 0.5); })},
        {"Filleted", "Extrusion { Fillet { Radius 0.3 Subtract { Rectangle { Size 2 2 } Rectangle { } } } }",
         3 + 0.09 * (4 - pi),
         plate(1, [](double x, double y) { return std::max(rectangle(x, y, 1, 1), -rectangle(x, y, 0.5, 0.5, 0.3)); })},
        {"Blended",
         "Extrusion { Union { Blend 0.5 Circle { Radius 0.7 Position -0.6 0 0 } "
         "Circle { Radius 0.7 Position 0.6 0 0 } } }",
         0, plate(1, blendedDiscs)},
        {"Copies",
         "Extrusion { Repeat { Count 2 1 1 Spacing 2 1 1 RepeatAround { Count 2 Mirror { Axes Y "
         "Circle { Radius 0.4 Position 0.5 0.5 0 } } } } }",
         8 * 0.16 * pi,
         plate(1,
               [](double x, double y) { return std::hypot(std::abs(std::abs(x) - 1) - 0.5, std::abs(y) - 0.5) - 0.4; }),
         true},
        {"FlatHull",
         "Extrusion { Hull { Circle { Radius 0.5 Position 0.5 0 0 } Circle { Radius 0.5 Position -0.5 0 0 } } }",
         1 + pi / 4, plate(1, [](double x, double y) { return rectangle(x, y, 1, 0.5, 0.5); }), true}};
}

std::vector<Part> solidParts()
{
    const auto torus = [](Point p) { return std::hypot(radius(p) - 1, p.z()) - 0.4; };
    return {
        {"UprightBox", "Box { Size 2 1 0.4 Rounding 0.3 RoundedEdges Upright }", 0.4 * (2 - 0.09 * (4 - pi)),
         plate(0.4, [](double x, double y) { return rectangle(x, y, 1, 0.5, 0.3); }), true},
        {"RoundedEdges", "Extrusion { Rounding 0.2 Circle { } }", 0,
         [](Point p) { return rectangle(radius(p), p.z(), 1, 0.5, 0.2); }},
        {"Draft", "Extrusion { Draft 26.565051177078 Circle { } }", pi * 1.75 / 3,
         [](Point p) { return std::max(radius(p) - 0.75 + p.z() / 2, std::abs(p.z()) - 0.5); }},
        {"Flare", "Extrusion { Draft -26.565051177078 Circle { Radius 0.5 } }", pi * 1.75 / 3,
         [](Point p) { return std::max(radius(p) - 0.75 - p.z() / 2, std::abs(p.z()) - 0.5); }},
        {"Twist", "Extrusion { Height 2 Twist 120 TopScale 0.5 0.8 Rectangle { Size 2 1 } }", 4 * (0.65 + 0.1 / 3),
         twistedBar},
        {"Pyramid", "Extrusion { Height 2 TopScale 0 0 Rectangle { Size 2 2 } }", 8.0 / 3,
         [](Point p) { return std::max(std::max(std::abs(p.x()), std::abs(p.y())) - (1 - p.z()) / 2, -1 - p.z()); }},
        {"Roof", "Extrusion { Height 2 TopScale 0 1 Rectangle { Size 2 2 } }", 4,
         [](Point p) {
             return std::max({std::abs(p.x()) - (1 - p.z()) / 2, std::abs(p.y()) - 1, -1 - p.z()});
         }},
        {"Ball", "Revolution { Circle { } }", 4 * pi / 3, [](Point p) { return p.length() - 1; }, true},
        {"Hemisphere", "Revolution { Angle -180 Circle { } }", 2 * pi / 3,
         [](Point p) {
             return p.y() > 0 ? corner(std::hypot(p.x(), p.z()) - 1, p.y()) : std::max(p.length() - 1, p.y());
         },
         true},
        {"Elbow", "Revolution { Angle 250 Circle { Radius 0.4 Position 1 0 0 } }", 0.32 * pi * pi * 250 / 360,
         [=](Point p) { return std::max(torus(p), (std::abs(degreesOf(p) - 125) - 125) / 90); }},
        {"Facets", "Revolution { Sides 4 Rectangle { Size 3 1 } }", 4.5,
         [](Point p) { return std::max(std::abs(p.x()) + std::abs(p.y()) - 1.5, std::abs(p.z()) - 0.5); }},
        {"Loft", "Loft { Rectangle { Size 1 1 Position 0.5 0 1 } Rectangle { Size 2 2 Position 0 0 -1 } }", 14.0 / 3,
         [](Point p) {
             const double t = (p.z() + 1) / 2;
             return std::max(rectangle(p.x() - t / 2, p.y(), 1 - t / 2, 1 - t / 2), std::abs(p.z()) - 1);
         }},
        {"Transition",
         "Loft { Rectangle { Size 2 2 Position 0 0 -1 } Circle { Radius 0.5 } Rectangle { Size 1 2 Position 0 0 1 } }",
         0},
        {"SweptLoop", "Sweep { Smooth TRUE Points 1 0 0  0 1 0  -1 0 0  0 -1 0  1 0 0  Circle { Radius 0.4 } }",
         0.32 * pi * pi, torus, true},
        {"SweptArc", "Sweep { Smooth TRUE Points 1 0 0  0 1 0  -1 0 0  Rectangle { Size 0.6 1 } }", 0.6 * pi,
         [](Point p) { return std::max(rectangle(radius(p) - 1, p.z(), 0.3, 0.5), -p.y()); }},
        {"Mitre", "Sweep { Points -1 -1 0  1 -1 0  1 1 0  Rectangle { Size 0.6 1 } }", 2.4,
         plate(1,
               [](double x, double y) {
                   return std::min(rectangle(x - 0.15, y + 1, 1.15, 0.3), rectangle(x - 1, y + 0.15, 0.3, 1.15));
               })},
        {"SweptInSpace", "Sweep { Smooth TRUE Points -1 -1 -1  1 -1 0  1 1 0.5  -1 1 1  Rectangle { Size 0.6 0.4 } }",
         0},
        {"SweptBall", "Sweep { Smooth TRUE Points 1 0 0  0 1 0  -1 0 0  0 -1 0  1 0 0  Sphere { Radius 0.4 } }",
         0.32 * pi * pi, torus},
        {"HullOfBalls", "Hull { Sphere { Radius 0.5 Position 1 0 0 } Sphere { Radius 0.5 Position -1 0 0 } }",
         pi * 2 / 3, [](Point p) { return rectangle(p.x(), std::hypot(p.y(), p.z()), 1.5, 0.5, 0.5); }, true},
        {"HullOfRods", "Hull { Cylinder { Radius 0.5 Position 1 0 0 } Cylinder { Radius 0.5 Position -1 0 0 } }",
         2 + pi / 4, plate(1, [](double x, double y) { return rectangle(x, y, 1.5, 0.5, 0.5); })},
        {"HullOfCut", "Hull { Points 0 0 1.5  Subtract { Box { Size 2 2 1 } Cylinder { Radius 0.5 Height 2 } } }",
         4 + 4.0 / 3,
         [](Point p) {
             return std::max(std::max(std::abs(p.x()), std::abs(p.y())) - std::min(1.5 - p.z(), 1.0), -0.5 - p.z());
         }},
        {"Polyhedron",
         "Polyhedron { Vertices 1 0 0  0 1 0  -1 0 0  0 -1 0  0 0 2  0 0 0.5 "
         "Triangles 0 1 4  1 2 4  2 3 4  3 0 4  1 0 5  2 1 5  3 2 5  0 3 5 }",
         1,
         [](Point p) {
             const double rest = 1 - std::abs(p.x()) - std::abs(p.y());
             return std::max(p.z() - 2 * rest, 0.5 * rest - p.z());
         }},
        {"Thread", "Thread { Diameter 2 Pitch 0.5 Length 2 }", 0, thread},
        {"Thicken", "Thicken { Thickness 0.6 0 Range -0.5 0.5 Shell { Thickness 0.2 Sphere { } } Plane { } }", 0,
         [](Point p) { return std::abs(p.length() - 1) - 0.1 - 0.3 * std::clamp(0.5 - p.z(), 0.0, 1.0); }, true}};
}

}

const std::vector<Part>& parts()
{
    static const std::vector<Part> all = [] {
        std::vector<Part> list = flatParts();
        for (const Part& part : solidParts())
            list.push_back(part);
        return list;
    }();
    return all;
}

}
