#include "Stroke.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace svg {
namespace {

using osgSDF::LineCap;
using osgSDF::LineJoin;

/** A Path bevels a miter whose length is over this many widths. */
constexpr double pathsMiterLimit = 4.0;

osg::Vec2d leftOf(const osg::Vec2d& direction)
{
    return {-direction.y(), direction.x()};
}

/** Arc lengths along a segment, from a polyline. */
class Ruler
{
public:
    explicit Ruler(const Segment& segment) : _lengths(segment.isCurve ? 257 : 2)
    {
        const double step = 1.0 / (_lengths.size() - 1);
        for (std::size_t i = 1; i < _lengths.size(); ++i)
            _lengths[i] = _lengths[i - 1] + (segment.at(i * step) - segment.at((i - 1) * step)).length();
    }

    double length() const { return _lengths.back(); }

    double parameterAt(double length) const
    {
        const auto after = std::lower_bound(_lengths.begin() + 1, _lengths.end() - 1, length);
        const double span = after[0] - after[-1];
        const double fraction = span > 0.0 ? std::clamp((length - after[-1]) / span, 0.0, 1.0) : 0.0;
        return (after - _lengths.begin() - 1 + fraction) / (_lengths.size() - 1);
    }

private:
    std::vector<double> _lengths;
};

/** The two caps of a line of no length. */
void addDot(Outline& patches, const osg::Vec2d& center, const osg::Vec2d& direction, const Pen& pen)
{
    osg::Vec2d u = direction * (pen.width / 2.0), v = leftOf(u);
    if (pen.cap == LineCap::Square)
        patches.push_back(convexPolygon({center + u + v, center - u + v, center - u - v, center + u - v}));
    if (pen.cap != LineCap::Round)
        return;
    const double handle = 4.0 / 3.0 * std::tan(osg::PI / 8.0);
    patches.push_back({center + u, {}, true});
    for (int quarter = 0; quarter < 4; ++quarter, u = v, v = leftOf(v))
        patches.back().segments.push_back(
            {{center + u, center + u + v * handle, center + v + u * handle, center + v}, true});
}

void addDashes(Stroke& stroke, const Contour& contour, const Pen& pen, std::size_t& dashesLeft)
{
    // An odd number of lengths is used twice over.
    const double period = 2.0 * std::accumulate(pen.dashes.begin(), pen.dashes.end(), 0.0);
    const auto lengthOf = [&](std::size_t index) { return pen.dashes[index % pen.dashes.size()]; };
    std::size_t index = 0;
    // How far it is from the start of the segment to the end of this dash or gap.
    double end = lengthOf(0) - (pen.dashOffset - period * std::floor(pen.dashOffset / period));
    while (index < 2 * pen.dashes.size() && (end < 0.0 || (end == 0.0 && lengthOf(index) > 0.0)))
        end += lengthOf(++index);
    const bool startsOn = index % 2 == 0 && end > 0.0;
    const std::size_t first = stroke.lines.size();
    bool isDrawing = false;
    for (const Segment& segment : contour.segments)
    {
        const Ruler ruler(segment);
        const double slack = 1e-6 * ruler.length();
        for (double start = 0.0;; start = end, end += lengthOf(++index), isDrawing = false)
        {
            const double from = ruler.parameterAt(start), to = ruler.parameterAt(end);
            if (index % 2 == 0 && lengthOf(index) == 0.0)
                addDot(stroke.patches, segment.at(from),
                       from < 0.5 ? segment.part(from, 1).startDirection() : segment.part(0, from).endDirection(), pen);
            else if (index % 2 == 0 && std::min(end, ruler.length()) - start > slack)
            {
                if (!std::exchange(isDrawing, true))
                    stroke.lines.push_back({segment.at(from)});
                stroke.lines.back().segments.push_back(segment.part(from, to));
            }
            if (end > ruler.length())
                break;
            if (index % 2 == 0 && dashesLeft-- == 0)
                throw std::runtime_error("It is past the limit of " + std::to_string(maxDashes) + " dashes.");
        }
        end -= ruler.length();
    }
    if (!contour.isClosed || !startsOn || !isDrawing)
        return;
    // A dash goes on round the corner at which a closed contour starts.
    if (stroke.lines.size() == first + 1)
        return void(stroke.lines.back() = contour);
    std::vector<Segment>& last = stroke.lines.back().segments;
    last.insert(last.end(), stroke.lines[first].segments.begin(), stroke.lines[first].segments.end());
    stroke.lines.erase(stroke.lines.begin() + first);
}

/** If a Path's own miters would differ from SVG's, the corners are bevelled, and those within the limit get tips. */
void limitMiters(Stroke& stroke, const Pen& pen)
{
    Outline tips;
    bool areSame = true;
    for (const Contour& contour : stroke.lines)
        for (std::size_t i = contour.isClosed ? 0 : 1, count = contour.segments.size(); i < count; ++i)
        {
            const osg::Vec2d in = contour.segments[(i + count - 1) % count].endDirection();
            const osg::Vec2d out = contour.segments[i].startDirection(), corner = contour.segments[i].points[0];
            const double ratio = std::sqrt(2.0 / std::max(1.0 + in * out, 1e-12));
            if (ratio < 1.0001)
                continue;
            areSame &= (ratio <= pen.miterLimit) == (ratio <= pathsMiterLimit);
            const double reach = leftOf(in) * out > 0.0 ? -pen.width / 2.0 : pen.width / 2.0;
            const osg::Vec2d a = leftOf(in) * reach, b = leftOf(out) * reach;
            if (ratio <= pen.miterLimit)
                tips.push_back(convexPolygon({corner, corner + a, corner + (a + b) / (1.0 + in * out), corner + b}));
        }
    if (areSame)
        return;
    stroke.join = LineJoin::Bevel;
    stroke.patches.insert(stroke.patches.end(), tips.begin(), tips.end());
}

}

Stroke strokeOf(const Outline& outline, const Pen& pen, std::size_t& dashesLeft)
{
    Stroke stroke{{}, pen.join, {}};
    const bool isDashed = std::accumulate(pen.dashes.begin(), pen.dashes.end(), 0.0) > 0.0;
    for (const Contour& contour : outline)
        if (contour.segments.empty())
            addDot(stroke.patches, contour.start, {1, 0}, pen);
        else if (isDashed)
            addDashes(stroke, contour, pen, dashesLeft);
        else
            stroke.lines.push_back(contour);
    if (pen.join == LineJoin::Miter)
        limitMiters(stroke, pen);
    return stroke;
}

}
