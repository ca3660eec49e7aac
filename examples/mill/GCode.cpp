#include "GCode.h"

#include <osg/Vec2d>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace mill {
namespace {

void require(bool holds, const std::string& message)
{
    if (!holds)
        throw std::runtime_error(message);
}

/** The words of one line. G and M codes are in tenths, so G90.1 is 901. */
struct Block
{
    std::set<int> g, m;
    std::map<char, double> words;

    bool has(char letter) const { return words.count(letter) != 0; }
    double get(char letter) const { return has(letter) ? words.at(letter) : 0.0; }
};

/** In capitals, with no spaces and no comments. */
std::string stripped(const std::string& line)
{
    std::string text;
    int depth = 0;
    for (std::size_t i = line.rfind("\xEF\xBB\xBF", 0) == 0 ? 3 : 0; i < line.size() && (depth > 0 || line[i] != ';');
         ++i)
    {
        if (line[i] == '(' || (line[i] == ')' && depth > 0))
            depth += line[i] == '(' ? 1 : -1;
        else if (depth == 0 && static_cast<unsigned char>(line[i]) > ' ')
            text += line[i] >= 'a' && line[i] <= 'z' ? static_cast<char>(line[i] - 'a' + 'A') : line[i];
    }
    require(depth == 0 || line.find(')') != std::string::npos, "A comment has no closing parenthesis.");
    return text == "%" ? "" : text.substr(text.rfind('/', 0) == 0 ? 1 : 0);
}

Block parse(const std::string& text)
{
    Block block;
    for (std::size_t i = 0; i < text.size();)
    {
        const char letter = text[i];
        const std::size_t end = std::min(text.find_first_not_of("+-.0123456789", i + 1), text.size());
        const std::string word = text.substr(i, end - i);
        require(letter >= 'A' && letter <= 'Z',
                "Expected a letter and a number, but found \"" + text.substr(i, 20) + "\".");
        double value = 0.0;
        const auto result = std::from_chars(word.data() + (word[1] == '+' ? 2 : 1), word.data() + word.size(), value);
        require(result.ec == std::errc() && result.ptr == word.data() + word.size() && std::abs(value) < 1e9,
                "\"" + word + "\" needs one number after its letter, under 1e9.");
        require(std::string("DFGHIJKMNOPQRSTXYZ").find(letter) != std::string::npos || (letter <= 'C' && value == 0.0),
                "\"" + word + "\" is not supported: the machine has the axes X, Y and Z.");
        if (letter == 'G' || letter == 'M')
            (letter == 'G' ? block.g : block.m)
                .insert(static_cast<int>(std::lround(10.0 * std::fmin(std::abs(value), 1e6))));
        else
            require(block.words.emplace(letter, value).second, std::string(1, letter) + " is given twice.");
        i = end;
    }
    return block;
}

class Machine
{
public:
    explicit Machine(double tolerance) : _tolerance(tolerance) {}

    /** The points of the line's move, if it has one. */
    std::vector<osg::Vec3d> run(const Block& block)
    {
        setModes(block);
        // These go to a place that only the machine knows, which is clear of the stock.
        if (block.g.count(280) + block.g.count(300) + block.g.count(530) > 0)
        {
            _isHome = true;
            _hasHeight = false;
            return {};
        }
        const bool isArc = _motion >= 2;
        if (!(block.has('X') || block.has('Y') || block.has('Z') || (isArc && hasCenter(block))) ||
            block.g.count(40) != 0)
            return {};
        require(_motion >= 0, "There is a coordinate, but no G0, G1, G2 or G3 so far.");
        osg::Vec3d end = _position;
        for (int axis = 0; axis < 3; ++axis)
            if (const auto letter = static_cast<char>('X' + axis); block.has(letter))
                end[axis] = block.get(letter) * _unit + (_isRelative ? end[axis] : 0.0);
        std::vector<osg::Vec3d> points = isArc ? arcTo(end, block) : std::vector{_position, end};
        _position = end;
        const bool wasKnown = std::exchange(_hasHeight, _hasHeight || (block.has('Z') && !(_isHome && _isRelative)));
        return wasKnown ? points : std::vector<osg::Vec3d>(_hasHeight ? 1 : 0, end);
    }

    unsigned tool = 0;
    bool hasEnded = false;

private:
    static bool hasCenter(const Block& block) { return block.has('I') || block.has('J') || block.has('K'); }

    void setModes(const Block& block)
    {
        // A dwell, offsets that are taken to be zero, and how fast and how smoothly it moves.
        const std::set<int> harmless{40,  280, 300, 400, 430, 490, 530, 610, 611,
                                     640, 800, 930, 940, 950, 970, 980, 990};
        require(std::count_if(block.g.begin(), block.g.end(), [](int code) { return code <= 30; }) <= 1,
                "It has two of G0, G1, G2 and G3.");
        for (const int code : block.g)
        {
            if (code <= 30 && code % 10 == 0)
                _motion = code / 10;
            else if (code == 170 || code == 180 || code == 190)
                _normal = (190 - code) / 10;
            else if (code == 200 || code == 210)
                _unit = code == 200 ? 25.4 : 1.0;
            else if (code == 900 || code == 910)
                _isRelative = code == 910;
            else if (code >= 540 && code <= 590 && code % 10 == 0)
            {
                const int before = std::exchange(_workOffset, code);
                require(before == 0 || before == code,
                        "It changes the work offset, by a distance that only the machine knows.");
            }
            else if (code == 901 || code == 911)
                _isCenterRelative = code == 911;
            else
                require(harmless.count(code) != 0, "G" + std::to_string(code / 10) +
                                                       (code % 10 != 0 ? "." + std::to_string(code % 10) : "") +
                                                       " is not supported. Moves are G0 to G3.");
        }
        require(block.m.count(980) == 0, "M98 is not supported: there are no subprograms.");
        require(block.get('T') >= 0.0, "T must not be negative.");
        _nextTool = block.has('T') ? static_cast<unsigned>(block.get('T')) : _nextTool;
        tool = block.m.count(60) != 0 ? _nextTool : tool;
        hasEnded = block.m.count(20) + block.m.count(300) > 0;
    }

    /** Between the plane's two axes. */
    osg::Vec2d centerOf(const osg::Vec2d& from, const osg::Vec2d& to, const Block& block) const
    {
        require(block.has('R') != hasCenter(block), "An arc needs either R, or its centre's I, J and K.");
        if (!block.has('R'))
            return osg::Vec2d(block.get(static_cast<char>('I' + (_normal + 1) % 3)),
                              block.get(static_cast<char>('I' + (_normal + 2) % 3))) *
                       _unit +
                   (_isCenterRelative ? from : osg::Vec2d());
        const double radius = block.get('R') * _unit;
        const osg::Vec2d half = (to - from) / 2;
        require(half.length() > 0.0 && half.length() < std::abs(radius) + 0.003,
                "The arc's R cannot reach its end, or the end is its start.");
        const double aside = std::sqrt(std::max(radius * radius / half.length2() - 1.0, 0.0));
        return from + half + osg::Vec2d(-half.y(), half.x()) * ((_motion == 3) == (radius > 0.0) ? aside : -aside);
    }

    std::vector<osg::Vec3d> arcTo(const osg::Vec3d& end, const Block& block) const
    {
        const int u = (_normal + 1) % 3, v = (_normal + 2) % 3;
        const osg::Vec2d center = centerOf({_position[u], _position[v]}, {end[u], end[v]}, block);
        const osg::Vec2d from = osg::Vec2d(_position[u], _position[v]) - center,
                         to = osg::Vec2d(end[u], end[v]) - center;
        require(from.length() > 0.0 && std::abs(to.length() - from.length()) <= 0.03 + 1e-3 * from.length(),
                "The arc's start and end are not equally far from its centre.");
        const double way = _motion == 3 ? 1.0 : -1.0;
        double turn = way * std::atan2(from.x() * to.y() - from.y() * to.x(), from * to);
        turn += turn < 1e-9 ? 2.0 * osg::PI : 0.0;
        require(!block.has('P') || (block.get('P') >= 1.0 && block.get('P') <= 1000.0),
                "An arc's P is from 1 to 1000 turns.");
        turn += block.has('P') ? 2.0 * osg::PI * (std::round(block.get('P')) - 1.0) : 0.0;
        const double steps = std::min(std::ceil(turn * std::sqrt(from.length() / (8.0 * _tolerance))), 99999.0);
        std::vector<osg::Vec3d> points;
        for (int step = 0; step < steps; ++step)
        {
            const double t = step / steps, angle = std::atan2(from.y(), from.x()) + way * turn * t;
            const double radius = from.length() + (to.length() - from.length()) * t;
            osg::Vec3d& point = points.emplace_back(_position + (end - _position) * t);
            point[u] = center.x() + radius * std::cos(angle);
            point[v] = center.y() + radius * std::sin(angle);
        }
        points.push_back(end);
        return points;
    }

    double _tolerance;
    osg::Vec3d _position;
    bool _hasHeight = false, _isHome = false;
    int _workOffset = 0;
    int _motion = -1;
    /** The axis about which arcs turn. */
    int _normal = 2;
    double _unit = 1.0;
    bool _isRelative = false, _isCenterRelative = true;
    unsigned _nextTool = 0;
};

}

std::vector<Move> readGCode(std::istream& text, double tolerance)
{
    std::vector<Move> moves;
    Machine machine(tolerance);
    std::string all(std::istreambuf_iterator<char>(text), {}), line;
    const char ending = all.find('\n') == std::string::npos ? '\r' : '\n';
    std::istringstream lines(all);
    for (std::size_t number = 1; !machine.hasEnded && std::getline(lines, line, ending); ++number)
    {
        try
        {
            if (std::vector<osg::Vec3d> points = machine.run(parse(stripped(line))); !points.empty())
                moves.push_back({std::move(points), machine.tool, number});
        }
        catch (const std::runtime_error& error)
        {
            throw std::runtime_error("line " + std::to_string(number) + ": " + error.what());
        }
    }
    return moves;
}

}
