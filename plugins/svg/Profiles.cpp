#include "Profiles.h"

#include "Stroke.h"
#include "Syntax.h"
#include "Xml.h"

#include <osgSDF/Intersect>
#include <osgSDF/Union>

namespace svg {
namespace {

using osgSDF::FillRule;

constexpr std::size_t maxPaths = 10000, maxSegments = 200000;

/** A shape, or null if nothing is painted, and a box that holds it. */
struct Painted
{
    osg::ref_ptr<osgSDF::Shape> shape;
    osg::BoundingBoxd box;
};

double numberOf(Element& element, const char* property, double otherwise)
{
    return Scanner(propertyOf(element, property)).number().value_or(otherwise);
}

osg::Matrixd transformOf(Element& element)
{
    const std::string text = attributeOf(element, "transform");
    const std::vector<double> m = numbersIn(text.substr(text.find('(') + 1));
    return m.size() == 6 ? osg::Matrixd(m[0], m[1], 0, 0, m[2], m[3], 0, 0, 0, 0, 1, 0, m[4], m[5], 0, 1)
                         : osg::Matrixd();
}

/** Of a <path> or a <rect>. */
Outline outlineOf(Element& element)
{
    if (nameOf(element) == "path")
        return parseOutline(attributeOf(element, "d"));
    const double x = numberOf(element, "x", 0.0), right = x + numberOf(element, "width", 0.0);
    const double y = numberOf(element, "y", 0.0), bottom = y + numberOf(element, "height", 0.0);
    return {convexPolygon({{x, y}, {right, y}, {right, bottom}, {x, bottom}})};
}

FillRule ruleOf(Element& element, const char* property)
{
    return propertyOf(element, property) == "evenodd" ? FillRule::EvenOdd : FillRule::NonZero;
}

Pen penOf(Element& element)
{
    using osgSDF::LineCap, osgSDF::LineJoin;
    const std::string cap = propertyOf(element, "stroke-linecap"), join = propertyOf(element, "stroke-linejoin");
    return {numberOf(element, "stroke-width", 1.0),
            cap == "round" ? LineCap::Round : (cap == "square" ? LineCap::Square : LineCap::Butt),
            join == "round" ? LineJoin::Round : (join == "bevel" ? LineJoin::Bevel : LineJoin::Miter),
            numberOf(element, "stroke-miterlimit", 4.0),
            numbersIn(propertyOf(element, "stroke-dasharray")),
            numberOf(element, "stroke-dashoffset", 0.0)};
}

/** What a matrix makes of a circle of radius 1: its singular values, and the angle of the first axis. */
struct Ellipse
{
    explicit Ellipse(const osg::Matrixd& matrix)
    {
        const double xx = matrix(0, 0) * matrix(0, 0) + matrix(1, 0) * matrix(1, 0);
        const double yy = matrix(0, 1) * matrix(0, 1) + matrix(1, 1) * matrix(1, 1);
        const double xy = matrix(0, 0) * matrix(0, 1) + matrix(1, 0) * matrix(1, 1);
        major = std::sqrt((xx + yy) / 2.0 + std::hypot((xx - yy) / 2.0, xy));
        minor = std::abs(matrix(0, 0) * matrix(1, 1) - matrix(0, 1) * matrix(1, 0)) / major;
        angle = std::atan2(2.0 * xy, xx - yy) / 2.0;
    }

    double major, minor, angle;
};

Painted unite(const std::vector<Painted>& all)
{
    const osg::ref_ptr<osgSDF::Union> both = new osgSDF::Union;
    osg::BoundingBoxd box;
    for (const Painted& each : all)
        if (each.shape)
        {
            both->addChild(each.shape.get());
            box.expandBy(each.box);
        }
    if (both->getNumChildren() == 0)
        return {};
    return {both->getNumChildren() == 1 ? both->getChild(0) : both.get(), box};
}

class Converter
{
public:
    explicit Converter(const FlatDrawing& drawing)
        : _drawing(drawing), _document(drawing.xml, true),
          _stepsPerMillimeter(std::pow(10.0, std::floor(-std::log10(1.01 * drawing.millimetersPerUnit / 256.0))))
    {
    }

    Painted convertPage()
    {
        const double scale = _drawing.millimetersPerUnit, width = _drawing.page.x(), height = _drawing.page.y();
        const osg::Matrixd matrix = osg::Matrixd::translate(0, -height, 0) * osg::Matrixd::scale(scale, -scale, 1);
        const Outline page{convexPolygon({{0, 0}, {width, 0}, {width, height}, {0, height}})};
        _page = boxOf(transformed(page, matrix));
        return clip(convert(_document.root(), matrix), transformed(page, matrix), FillRule::NonZero);
    }

private:
    Painted convert(Element& element, osg::Matrixd matrix)
    {
        const std::string_view name = nameOf(element);
        if (name == "defs")
            return {};
        if (name == "image" || name == "pattern")
            throw std::runtime_error("It has an image, a pattern, a mask or a filter, which cannot become a profile.");
        matrix.preMult(transformOf(element));
        std::vector<Painted> all;
        if (name == "path" || name == "rect")
        {
            const Outline outline = outlineOf(element);
            if (isPainted(element, "fill"))
                all.push_back(fill(transformed(outline, matrix), ruleOf(element, "fill-rule")));
            if (isPainted(element, "stroke") && !propertyOf(element, "stroke").empty())
                all.push_back(stroke(outline, penOf(element), matrix));
        }
        else if (name == "use")
            all.push_back(
                convert(targetOf(attributeOf(element, "href")),
                        osg::Matrixd::translate(numberOf(element, "x", 0), numberOf(element, "y", 0), 0) * matrix));
        for (Element* child : childrenOf(element))
            all.push_back(convert(*child, matrix));
        // A mask is here only for the opacity of a group.
        const std::string url = urlIn(propertyOf(element, "clip-path"));
        if (url.empty())
            return unite(all);
        Outline window;
        for (Element* child : childrenOf(targetOf(url)))
            for (Contour& contour : transformed(outlineOf(*child), transformOf(*child) * matrix))
                window.push_back(std::move(contour));
        return clip(unite(all), window, ruleOf(element, "clip-rule"));
    }

    Element& targetOf(const std::string& url) const
    {
        Element* target = url.empty() ? nullptr : _document.find(url.substr(1));
        if (!target)
            throw std::runtime_error("cairo has written a reference to nothing.");
        return *target;
    }

    bool isPainted(Element& element, const std::string& paint)
    {
        const std::string value = propertyOf(element, paint.c_str());
        // This throws for a pattern. A gradient gives nothing.
        if (const std::string url = urlIn(value); !url.empty())
            convert(targetOf(url), {});
        return value != "none" && numberOf(element, (paint + "-opacity").c_str(), 1.0) > 0.0;
    }

    Painted fill(const Outline& outline, FillRule rule)
    {
        Outline areas;
        for (const Contour& contour : outline)
            if (hasArea(contour))
                areas.emplace_back(contour).isClosed = true;
        if (areas.empty() || !boxOf(areas).intersects(_page))
            return {};
        const osg::ref_ptr<osgSDF::Path> path = pathOf(areas);
        path->setFillRule(rule);
        return {path, boxOf(areas)};
    }

    /** SVG fills a <line> too, and that paints nothing. */
    bool hasArea(const Contour& contour) const
    {
        osg::Vec2d along;
        for (const Segment& segment : contour.segments)
            for (const osg::Vec2d& point : segment.points)
                if ((point - contour.start).length2() > along.length2())
                    along = point - contour.start;
        along.normalize();
        for (const Segment& segment : contour.segments)
            for (const osg::Vec2d& point : segment.points)
                if (std::abs(osg::Vec2d(-along.y(), along.x()) * (point - contour.start)) > 1.0 / _stepsPerMillimeter)
                    return true;
        return false;
    }

    /** The outline and the pen are in the space that `matrix` starts from. */
    Painted stroke(const Outline& outline, const Pen& pen, const osg::Matrixd& matrix)
    {
        const Ellipse ellipse(matrix);
        if (!(rounded(pen.width * ellipse.minor) > 0.0))
            return {};
        const Stroke own = strokeOf(outline, pen, _dashesLeft);
        Painted patches = fill(transformed(own.patches, matrix), FillRule::NonZero);
        const Outline lines = transformed(own.lines, matrix);
        if (lines.empty())
            return patches;
        const bool isSharp = own.join == osgSDF::LineJoin::Miter || pen.cap == osgSDF::LineCap::Square;
        const osg::Vec3d margin = osg::Vec3d(1, 1, 0) * pen.width * ellipse.major * (isSharp ? 2.0 : 0.5);
        const osg::BoundingBoxd box(boxOf(lines)._min - margin, boxOf(lines)._max + margin);
        if (!box.intersects(_page))
            return patches;
        // A stretched pen is a round one, in a shape that is then squashed.
        const bool isRound = ellipse.minor > 0.9999 * ellipse.major;
        const osg::Vec3d squash(1.0, ellipse.minor / ellipse.major, 1.0);
        const osg::Matrixd placing = osg::Matrixd::scale(squash) * osg::Matrixd::rotate(ellipse.angle, osg::Z_AXIS);
        const osg::ref_ptr<osgSDF::Path> path =
            pathOf(isRound ? lines : transformed(lines, osg::Matrixd::inverse(placing)));
        if (!isRound)
        {
            path->setScale(squash);
            path->setRotation(osg::Vec3d(0, 0, osg::RadiansToDegrees(ellipse.angle)));
        }
        path->setWidth(rounded(pen.width * ellipse.major));
        path->setCap(pen.cap);
        path->setJoin(own.join);
        return unite({{path, box}, patches});
    }

    Painted clip(const Painted& subject, const Outline& window, FillRule rule)
    {
        const osg::BoundingBoxd box = boxOf(window);
        if (!subject.shape || !box.intersects(subject.box))
            return {};
        const double slack = 1.0 / _stepsPerMillimeter;
        if (isBox(window) && box.contains(subject.box._min, slack) && box.contains(subject.box._max, slack))
            return subject;
        const Painted inside = fill(window, rule);
        if (!inside.shape)
            return {};
        const osg::ref_ptr<osgSDF::Intersect> both = new osgSDF::Intersect;
        both->addChild(subject.shape.get());
        both->addChild(inside.shape.get());
        return {both, box.intersect(subject.box)};
    }

    /** To a decimal step just coarser than cairo's, which gives back the round numbers of the drawing. */
    double rounded(double length) const { return std::round(length * _stepsPerMillimeter) / _stepsPerMillimeter + 0.0; }

    osg::ref_ptr<osgSDF::Path> pathOf(const Outline& outline)
    {
        osgSDF::NamedNumbers data;
        const auto add = [&](const char* command, std::initializer_list<osg::Vec2d> points) {
            std::vector<double>& numbers = data.emplace_back(command, std::vector<double>()).second;
            for (const osg::Vec2d& point : points)
                numbers.insert(numbers.end(), {rounded(point.x()), rounded(point.y())});
        };
        for (const Contour& contour : outline)
        {
            add("Move", {contour.start});
            for (const Segment& segment : contour.segments)
                if (segment.isCurve)
                    add("Cubic", {segment.points[1], segment.points[2], segment.points[3]});
                else if (!contour.isClosed || &segment != &contour.segments.back() ||
                         segment.points[3] != contour.start)
                    add("Line", {segment.points[3]});
            if (contour.isClosed)
                add("Close", {});
        }
        if (++_paths > maxPaths || (_segments += data.size()) > maxSegments)
            throw std::runtime_error("It is past the limit of " + std::to_string(maxPaths) + " paths, or of " +
                                     std::to_string(maxSegments) + " segments. Simplify it.");
        osg::ref_ptr<osgSDF::Path> path = new osgSDF::Path;
        path->setData(data);
        if (path->getData().size() != data.size())
            throw std::runtime_error("One of its paths is more than a Path can hold.");
        return path;
    }

    const FlatDrawing& _drawing;
    const Document _document;
    const double _stepsPerMillimeter;
    osg::BoundingBoxd _page;
    std::size_t _paths = 0, _segments = 0, _dashesLeft = maxDashes;
};

}

osg::ref_ptr<osgSDF::Shape> profileOf(const FlatDrawing& drawing)
{
    const Painted page = Converter(drawing).convertPage();
    if (!page.shape)
        throw std::runtime_error("It paints nothing on its page.");
    return page.shape;
}

}
