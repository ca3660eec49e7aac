#include "Controls.h"

#include "Numbers.h"
#include "Placing.h"

#include <osgSDF/Shapes>

namespace sdfedit {
namespace {

using Info = osgSDF::PropertyInfo;
using osgSDF::PropertyValues;

constexpr std::size_t mostPoints = 400;

void addList(std::vector<ControlPoint>& points, const Info& info, const PropertyValues& values, bool isChain)
{
    const std::size_t stride = info.words.size();
    for (std::size_t value = 0; value < values.size(); ++value)
    {
        const std::vector<double>& numbers = values[value].numbers;
        const std::size_t start = points.size();
        for (std::size_t i = 0; i < numbers.size() && points.size() <= mostPoints; i += stride)
        {
            const bool isRadial = info.words[0] == "radius";
            const osg::Vec3d position(numbers[i], isRadial ? 0.0 : numbers[i + 1],
                                      isRadial     ? numbers[i + 1]
                                      : stride > 2 ? numbers[i + 2]
                                                   : 0.0);
            points.push_back({info.keyword, value, i, position,
                              isRadial      ? 1
                              : stride == 2 ? 2
                                            : -1,
                              isChain && i > 0 ? static_cast<int>(points.size()) - 1 : -1});
        }
        if (stride == 2 && points.size() > start)
            points[start].previous = static_cast<int>(points.size()) - 1;
    }
}

std::size_t strideOf(const std::string& command)
{
    return command == "Cubic" ? 6 : command == "Quadratic" ? 4 : command == "Arc" ? 3 : 2;
}

void addCommands(std::vector<ControlPoint>& points, const Info& info, const PropertyValues& values)
{
    for (std::size_t value = 0; value < values.size() && points.size() <= mostPoints; ++value)
    {
        const auto& [numbers, word] = values[value];
        const std::size_t stride = strideOf(word);
        for (std::size_t i = 0; i + 1 < numbers.size(); i += stride == 3 ? 3 : 2)
            points.push_back({info.keyword,
                              value,
                              i,
                              {numbers[i], numbers[i + 1], 0.0},
                              2,
                              word == "Move" && i == 0 ? -1 : static_cast<int>(points.size()) - 1,
                              stride - i % stride <= 3});
    }
}

void store(std::vector<double>& numbers, const ControlPoint& point, const osg::Vec3d& position)
{
    for (std::size_t axis = 0, next = point.first; axis < 3; ++axis)
        if (static_cast<int>(axis) != point.fixedAxis)
            numbers.at(next++) = tidied(position[axis]);
}

std::size_t strideOf(const osg::Object& item, const ControlPoint& point, const PropertyValues& values)
{
    for (const Info& info : osgSDF::getProperties(item))
        if (info.keyword == point.keyword && info.kind != Info::Kind::Commands)
            return info.words.size();
    return strideOf(values.at(point.value).text);
}

template <class Change>
osgSDF::Problem changeList(Document& document, const std::string& name, const Path& path, const ControlPoint& point,
                           bool isGesture, Change change)
{
    const auto work = [&] {
        PropertyValues values = osgSDF::getProperty(document.at(path), point.keyword);
        change(values, values.at(point.value).numbers, strideOf(document.at(path), point, values));
        document.set(path, point.keyword, values);
    };
    return document.edit(name, work, isGesture);
}

}

std::vector<ControlPoint> controlPointsOf(const osg::Object& item)
{
    std::vector<ControlPoint> points;
    const auto* shape = dynamic_cast<const osgSDF::Shape*>(&item);
    if (!shape || dynamic_cast<const osgSDF::Mesh*>(shape))
        return points;
    const bool isChain = !dynamic_cast<const osgSDF::Hull*>(shape) && !dynamic_cast<const osgSDF::Polyhedron*>(shape);
    for (const Info& info : osgSDF::getProperties(item))
    {
        const bool isList = (info.kind == Info::Kind::List || info.kind == Info::Kind::Lists) && info.dimension == 1 &&
                            info.words.size() >= 2 && info.words.size() <= 4;
        // The profiles of an Extrusion or a Revolution take the place of its own outline.
        if (isList && (info.words.size() > 2 || isPrimitive(*shape)))
            addList(points, info, osgSDF::getProperty(item, info.keyword), isChain);
        else if (info.kind == Info::Kind::Commands)
            addCommands(points, info, osgSDF::getProperty(item, info.keyword));
    }
    return points.size() <= mostPoints ? points : std::vector<ControlPoint>();
}

osgSDF::Problem movePoint(Document& document, const Path& path, const ControlPoint& point, const osg::Vec3d& position)
{
    return changeList(
        document, "Move a point", path, point, true,
        [&](auto& /*values*/, auto& numbers, std::size_t /*stride*/) { store(numbers, point, position); });
}

osgSDF::Problem insertPoint(Document& document, const Path& path, const ControlPoint& point, const osg::Vec3d& position)
{
    return changeList(
        document, "Add a point", path, point, false, [&](auto& values, auto& numbers, std::size_t stride) {
            if (const std::string& word = values[point.value].text; !word.empty() && stride != 2)
                throw Refusal({"A point can be added only to a straight edge."});
            const std::vector<double> copy(numbers.begin() + point.first, numbers.begin() + point.first + stride);
            numbers.insert(numbers.begin() + point.first, copy.begin(), copy.end());
            store(numbers, point, position);
        });
}

osgSDF::Problem removePoint(Document& document, const Path& path, const ControlPoint& point)
{
    return changeList(document, "Remove a point", path, point, false,
                      [&](auto& values, auto& numbers, std::size_t stride) {
                          const auto first = numbers.begin() + point.first / stride * stride;
                          numbers.erase(first, first + stride);
                          if (numbers.empty() && values[point.value].text == "Move")
                              throw Refusal({"That is where the path starts. Move it instead."});
                          if (numbers.empty())
                              values.erase(values.begin() + point.value);
                      });
}

std::vector<Face> facesOf(osg::Object& item)
{
    std::vector<Face> faces;
    const osgSDF::Shape* shape = asShape(item);
    const auto numbersOf = [&](const char* keyword) {
        const PropertyValues values = osgSDF::getProperty(item, keyword);
        return values.size() == 1 ? values[0].numbers : std::vector<double>();
    };
    const bool isOffCenter =
        dynamic_cast<const osgSDF::HeightField*>(shape) || dynamic_cast<const osgSDF::Terrain*>(shape);
    if (!shape || isOffCenter || (!isPrimitive(*shape) && !dynamic_cast<const osgSDF::Extrusion*>(shape)))
        return faces;
    const osg::BoundingBoxd box = ownBoundsOf(item);
    for (int axis = 0; axis < 3 && box.valid(); ++axis)
    {
        const bool isSized = numbersOf("Size").size() > std::max(axis, 1) * std::size_t(1);
        std::vector<const char*> keywords{"Radii", "Radius", "MajorRadius"};
        if (axis == 2)
            keywords.insert(keywords.begin(), {"Height", "Length", "MinorRadius"});
        const auto found =
            std::find_if(keywords.begin(), keywords.end(), [&](auto name) { return !numbersOf(name).empty(); });
        if (!isSized && found == keywords.end())
            continue;
        const std::string keyword = isSized ? "Size" : *found;
        for (const double sign : {-1.0, 1.0})
        {
            Face face{keyword,
                      isSized || keyword == "Radii" ? axis * std::size_t(1) : 0,
                      box.center(),
                      {},
                      keyword.find("Radi") != std::string::npos};
            face.normal[axis] = sign;
            face.center[axis] = sign < 0.0 ? box._min[axis] : box._max[axis];
            faces.push_back(face);
        }
    }
    return faces;
}

osgSDF::Problem moveFace(Document& document, const Path& path, const Face& face, double number)
{
    const auto work = [&] {
        osg::Object& item = document.at(path);
        PropertyValues values = osgSDF::getProperty(item, face.keyword);
        const double growth = number - std::exchange(values.at(0).numbers.at(face.index), number);
        document.set(path, face.keyword, values);
        if (!face.isRadial)
            place(document, path, osg::Matrixd::translate(face.normal * (growth / 2)) * matrixOf(item));
    };
    return document.edit("Resize", work, true);
}

osg::ref_ptr<osgSDF::Shape> profileThrough(const std::vector<PenPoint>& points)
{
    std::vector<osg::Vec2d> corners;
    osgSDF::NamedNumbers commands{{"Move", {points.at(0).position.x(), points[0].position.y()}}};
    bool isCurved = false;
    for (std::size_t i = 0; i < points.size(); ++i)
    {
        const PenPoint &from = points[i], &to = points[(i + 1) % points.size()];
        const osg::Vec2d first = from.position + from.tangent, second = to.position - to.tangent, end = to.position;
        corners.push_back(from.position);
        isCurved |= from.tangent != osg::Vec2d();
        if (from.tangent != osg::Vec2d() || to.tangent != osg::Vec2d())
            commands.push_back(
                {"Cubic",
                 {tidied(first.x()), tidied(first.y()), tidied(second.x()), tidied(second.y()), end.x(), end.y()}});
        else if (i + 1 < points.size())
            commands.push_back({"Line", {end.x(), end.y()}});
    }
    osg::ref_ptr<osgSDF::Shape> shape = osgSDF::createShape(isCurved ? "Path" : "Polygon");
    PropertyValues values(isCurved ? 0 : 1);
    for (std::size_t i = 0; isCurved && i < commands.size(); ++i)
        values.push_back({commands[i].second, commands[i].first});
    for (std::size_t i = 0; !isCurved && i < corners.size(); ++i)
        values[0].numbers.insert(values[0].numbers.end(), {corners[i].x(), corners[i].y()});
    if (const osgSDF::Problem problem = osgSDF::setProperty(*shape, isCurved ? "Data" : "Outline", values);
        !problem.message.empty())
        throw Refusal(problem);
    return shape;
}

}
