// Text DXF files, by the group codes of Autodesk's DXF Reference.

#include "Lines.h"
#include "Readers.h"

#include <cmath>
#include <map>
#include <set>

namespace scad {
namespace {

struct Entity
{
    std::string_view type, layer, name;
    unsigned line = 0;
    /** The codes 10 and 20, which a polyline repeats. */
    Ring points;
    std::map<int, double> numbers;

    double number(int code, double otherwise = 0.0) const
    {
        const auto found = numbers.find(code);
        return found == numbers.end() ? otherwise : found->second;
    }
    osg::Vec2d point() const { return points.empty() ? osg::Vec2d() : points[0]; }
    std::string place() const { return "line " + std::to_string(line) + ": " + excerpt(type); }
};

/** The entities of each block, and under no name those of the drawing. */
using Blocks = std::map<std::string_view, std::vector<Entity>>;

void readGroup(Entity& entity, int code, Lines& lines)
{
    if (code == 2)
        entity.name = lines.rest();
    else if (code == 8)
        entity.layer = lines.rest();
    else if (code == 10)
        entity.points.emplace_back(lines.number(), 0.0);
    else if (code == 20 && !entity.points.empty())
        entity.points.back().y() = lines.number();
    else if (code == 11 || code == 21 || (code >= 40 && code <= 42) || code == 50 || code == 51 || code == 70)
        if (const double number = lines.number(); code != 42 || number != 0.0 || entity.type != "LWPOLYLINE")
            entity.numbers[code] = number;
}

Blocks readBlocks(std::string_view bytes)
{
    Blocks blocks;
    std::string_view section, block;
    Entity entity;
    Lines lines(bytes);
    while (entity.type != "EOF" && lines.nextFilled())
    {
        const int code = static_cast<int>(lines.number());
        if (!lines.next())
            lines.fail("It is cut short.");
        const bool hasShapes = section == "ENTITIES" || section == "BLOCKS";
        if (code != 0)
        {
            if (hasShapes || (code == 2 && entity.name.empty()))
                readGroup(entity, code, lines);
            continue;
        }
        if (entity.type == "SECTION" || entity.type == "ENDSEC")
            section = entity.name;
        else if (entity.type == "BLOCK" || entity.type == "ENDBLK")
            block = entity.type == "BLOCK" ? entity.name : "";
        else if (hasShapes)
            blocks[block].push_back(std::move(entity));
        entity = {lines.rest(), {}, {}, lines.lineNumber(), {}, {}};
    }
    if (entity.type != "EOF" && entity.type != "ENDSEC")
        lines.fail("It is cut short.");
    return blocks;
}

/** Segments, whose ends meet if they are within about 1/1024. */
class Drawing
{
public:
    Drawing(const Blocks& blocks, const DxfSettings& settings, std::vector<std::string>& warnings)
        : _blocks(blocks), _settings(settings), _warnings(warnings)
    {
    }

    void addBlock(std::string_view name, const osg::Matrixd& matrix, unsigned level)
    {
        const auto found = _blocks.find(name);
        if (found == _blocks.end())
            return;
        for (const Entity& entity : found->second)
        {
            spend(1);
            if (level > 0 || _settings.layer.empty() || entity.layer == _settings.layer)
                add(entity, matrix, level);
        }
    }

    /** A path that does not come back to its start is closed by a straight line. */
    std::vector<Ring> takeRings()
    {
        std::vector<Ring> rings;
        for (const bool takesLoops : {false, true})
            for (unsigned start = 0; start < _points.size(); ++start)
                while (takesLoops ? !_neighbors[start].empty() : _neighbors[start].size() == 1)
                {
                    Ring& ring = rings.emplace_back(1, _points[start]);
                    for (unsigned here = start; !_neighbors[here].empty();)
                    {
                        const unsigned next = *_neighbors[here].begin();
                        _neighbors[here].erase(next);
                        _neighbors[next].erase(here);
                        ring.push_back(_points[here = next]);
                    }
                }
        return rings;
    }

private:
    void spend(std::size_t count)
    {
        if ((_spent += count) > 1000000)
            throw Error("It has over 1,000,000 entities and segments.");
    }

    void warnOnce(const Entity& entity, const char* message)
    {
        if (_warnedTypes.insert(entity.type).second)
            _warnings.push_back(entity.place() + message);
    }

    unsigned indexOf(const osg::Vec2d& point)
    {
        const osg::Vec2d cell(std::round(point.x() * 1024.0), std::round(point.y() * 1024.0));
        for (const double x : {0.0, -1.0, 1.0})
            for (const double y : {0.0, -1.0, 1.0})
                if (const auto found = _indices.find(cell + osg::Vec2d(x, y)); found != _indices.end())
                    return found->second;
        _points.push_back(point);
        _neighbors.emplace_back();
        return _indices[cell] = static_cast<unsigned>(_points.size() - 1);
    }

    void addPath(const Ring& local, const osg::Matrixd& matrix)
    {
        spend(local.size());
        const Ring path = transformed({local}, matrix)[0];
        for (std::size_t i = 1; i < path.size(); ++i)
            if (const unsigned from = indexOf(path[i - 1]), to = indexOf(path[i]); from != to)
            {
                _neighbors[from].insert(to);
                _neighbors[to].insert(from);
            }
    }

    /** Of an ellipse with these two half axes, anticlockwise between two angles in degrees. */
    Ring arc(const osg::Vec2d& center, const osg::Vec2d& major, double ratio, double from, double to) const
    {
        const double angle = to >= from ? std::min(to - from, 360.0) : 360.0 - std::fmod(from - to, 360.0);
        const double sides = _settings.fineness.sides(major.length() * std::abs(_settings.scale));
        const int steps = std::max(static_cast<int>(std::ceil(sides * angle / 360.0 - 1e-9)), 1);
        Ring path;
        for (int i = 0; i <= steps; ++i)
        {
            const osg::Vec2d turn = direction(from + angle * i / steps);
            path.push_back(center + major * turn.x() + osg::Vec2d(-major.y(), major.x()) * (ratio * turn.y()));
        }
        return path;
    }

    void add(const Entity& entity, const osg::Matrixd& matrix, unsigned level)
    {
        static const std::set<std::string_view> annotations = {"ATTDEF", "ATTRIB", "DIMENSION", "HATCH", "LEADER",
                                                               "MTEXT",  "POINT",  "SEQEND",    "TEXT",  "VIEWPORT"};
        const osg::Vec2d first = entity.point(), second(entity.number(11), entity.number(21));
        if (entity.type == "LINE")
            addPath({first, second}, matrix);
        else if (entity.type == "CIRCLE")
            addPath(arc(first, {entity.number(40), 0.0}, 1.0, 0.0, 360.0), matrix);
        else if (entity.type == "ARC")
            addPath(arc(first, {entity.number(40), 0.0}, 1.0, entity.number(50), entity.number(51)), matrix);
        else if (entity.type == "ELLIPSE")
            addPath(arc(first, second, entity.number(40), osg::RadiansToDegrees(entity.number(41)),
                        osg::RadiansToDegrees(entity.number(42, 2.0 * osg::PI))),
                    matrix);
        else if (entity.type == "LWPOLYLINE")
        {
            if (entity.number(42) != 0.0)
                warnOnce(entity, " has arcs, which are taken as straight, as in OpenSCAD.");
            Ring path = entity.points;
            if (static_cast<int>(entity.number(70)) % 2 != 0)
                path.push_back(first);
            addPath(path, matrix);
        }
        else if (entity.type == "INSERT")
        {
            if (level == 16)
                throw Error(entity.place() + " is nested over 16 deep.");
            const osg::Matrixd placement = osg::Matrixd::scale(entity.number(41, 1.0), entity.number(42, 1.0), 1.0) *
                                           osg::Matrixd::rotate(osg::inDegrees(entity.number(50)), 0.0, 0.0, 1.0) *
                                           osg::Matrixd::translate(first.x(), first.y(), 0.0);
            addBlock(entity.name, placement * matrix, level + 1);
        }
        else if (annotations.count(entity.type) == 0)
            throw Error(entity.place() + " is not supported. Save the drawing with lines, arcs and LWPOLYLINEs.");
        else if (entity.type != "DIMENSION") // A model reads those with dxf_dim().
            warnOnce(entity, " is no outline, and is left out, as in OpenSCAD.");
    }

    const Blocks& _blocks;
    const DxfSettings& _settings;
    std::vector<std::string>& _warnings;
    std::set<std::string_view> _warnedTypes;
    std::map<osg::Vec2d, unsigned> _indices;
    Ring _points;
    std::vector<std::set<unsigned>> _neighbors;
    std::size_t _spent = 0;
};

}

Region readDxf(std::string_view bytes, const DxfSettings& settings, std::vector<std::string>& warnings)
{
    if (bytes.substr(0, 18) == "AutoCAD Binary DXF")
        throw Error("Binary DXF is not supported. Save it as text.");
    const Blocks blocks = readBlocks(bytes);
    Drawing drawing(blocks, settings, warnings);
    drawing.addBlock({},
                     osg::Matrixd::translate(-settings.origin.x(), -settings.origin.y(), 0.0) *
                         osg::Matrixd::scale(settings.scale, settings.scale, 1.0),
                     0);
    Region region = fillEvenOdd(drawing.takeRings());
    if (region.empty())
        warnings.push_back("It has no outline" + (settings.layer.empty() ? "" : " on " + excerpt(settings.layer)) +
                           ".");
    return region;
}

}
