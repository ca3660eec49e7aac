#include <osgSDF/src/profile/Curves.h>

namespace osgSDF {
namespace {

/** For a curve whose second derivative is at most `bend`, over a parameter from 0 to 1. */
int stepsFor(double bend, double tolerance)
{
    return tolerance > 0.0 ? static_cast<int>(std::clamp(std::ceil(std::sqrt(bend / (8 * tolerance))), 1.0, 8192.0))
                           : 8;
}

/** By de Casteljau's algorithm. The first control point is in `points` already. */
void appendBezier(Ring& points, const Ring& controls, double tolerance)
{
    double bend = 0.0;
    const auto degree = static_cast<double>(controls.size() - 1);
    for (std::size_t i = 2; i < controls.size(); ++i)
        bend = std::max(bend, degree * (degree - 1) * (controls[i] - controls[i - 1] * 2 + controls[i - 2]).length());
    const int steps = bend > 0.0 ? stepsFor(bend, tolerance) : 1;
    for (int step = 1; step < steps; ++step)
    {
        std::array<osg::Vec2d, 4> level;
        std::copy(controls.begin(), controls.end(), level.begin());
        for (std::size_t count = controls.size() - 1; count > 0; --count)
            for (std::size_t i = 0; i < count; ++i)
                level[i] += (level[i + 1] - level[i]) * (static_cast<double>(step) / steps);
        points.push_back(level[0]);
    }
    points.push_back(controls.back());
}

void appendArcTo(Ring& points, const osg::Vec2d& end, double degrees, double tolerance)
{
    if (!(std::abs(degrees) < 360.0))
        throw Error("An Arc must turn by less than 360 degrees.", "Data");
    const osg::Vec2d start = points.back(), half = (end - start) / 2;
    if (const double angle = osg::DegreesToRadians(degrees); std::abs(angle) > 1e-6 && start != end)
    {
        appendArc(points, start + half + osg::Vec2d(-half.y(), half.x()) / std::tan(angle / 2), start, angle,
                  tolerance);
        points.pop_back();
    }
    points.push_back(end);
}

}

void appendArc(Ring& points, const osg::Vec2d& center, const osg::Vec2d& from, double angle, double tolerance)
{
    const int steps = stepsFor((from - center).length() * angle * angle, tolerance);
    for (int step = 1; step <= steps; ++step)
        points.push_back(center + turned(from - center, angle * step / steps));
}

std::vector<Polyline> polylinesOf(const NamedNumbers& commands, double tolerance)
{
    std::vector<Polyline> lines;
    std::size_t count = 0;
    for (const auto& [word, numbers] : commands)
    {
        if (word != "Move" && (lines.empty() || lines.back().isClosed))
            lines.push_back({{lines.empty() ? osg::Vec2d() : lines.back().points.front()}});
        if (word == "Close")
            lines.back().isClosed = true;
        const std::size_t stride = word == "Cubic" ? 6 : word == "Quadratic" ? 4 : word == "Arc" ? 3 : 2;
        for (std::size_t at = 0; at + stride <= numbers.size(); at += stride)
        {
            // As in SVG, further points after that of a Move are lines.
            if (word == "Move" && at == 0)
            {
                lines.push_back({{{numbers[0], numbers[1]}}});
                continue;
            }
            Ring& points = lines.back().points;
            count -= points.size();
            Ring controls{points.back()};
            for (std::size_t i = at; i + 1 < at + stride; i += 2)
                controls.emplace_back(numbers[i], numbers[i + 1]);
            if (word == "Arc")
                appendArcTo(points, controls[1], numbers[at + 2], tolerance);
            else
                appendBezier(points, controls, tolerance);
            if ((count += points.size()) > mostEdges)
                throw Error("Its curves need more than the limit of " + std::to_string(mostEdges) + " edges.");
        }
    }
    lines.erase(std::remove_if(lines.begin(), lines.end(), [](const Polyline& line) { return line.points.size() < 2; }),
                lines.end());
    return lines;
}

Region filledPath(const NamedNumbers& commands, FillRule rule, double tolerance)
{
    std::vector<Ring> rings;
    for (Polyline& line : polylinesOf(commands, tolerance))
        rings.push_back(std::move(line.points));
    return filled(rings, rule);
}

}
