#include <osgSDF/src/mesh/import/WindingNumber.h>

#include <algorithm>
#include <cstring>
#include <numeric>

namespace osgSDF {

WindingNumber::WindingNumber(std::vector<Triangle> triangles, bool isClosed)
    : _triangles(std::move(triangles)), _axes(isClosed ? 1 : 3)
{
    for (const Triangle& triangle : _triangles)
        for (const osg::Vec3f& corner : triangle)
            _box.expandBy(corner);
    const auto rangeOf = [&](const Triangle& t, int axis) {
        const auto [low, high] = std::minmax({t[0][axis], t[1][axis], t[2][axis]});
        return std::pair(columnOf(low, axis), columnOf(high, axis) + 1);
    };
    // Long, slanted triangles are listed in many columns, so the grid is coarsened until the lists are small.
    for (_side = std::min(1024, 8 + static_cast<int>(3.0 * std::sqrt(_triangles.size())));; _side /= 2)
    {
        for (int axis = 0; axis < 3 && _box.valid(); ++axis)
            _columnsPerVoxel[axis] = static_cast<float>(_side) / (_box._max[axis] - _box._min[axis] + 1.0f);
        std::size_t listed = 0;
        for (std::size_t i = 0; i < 3 * _triangles.size(); ++i)
        {
            const auto [u, v] = std::pair(rangeOf(_triangles[i / 3], static_cast<int>(i % 3)),
                                          rangeOf(_triangles[i / 3], static_cast<int>((i + 1) % 3)));
            listed += static_cast<std::size_t>((u.second - u.first) * (v.second - v.first));
        }
        if (listed < 100 * _triangles.size() + 1000000)
            break;
    }
    for (int axis = 0; axis < static_cast<int>(_axes.size()); ++axis)
    {
        Columns& columns = _axes[axis];
        const auto forColumns = [&](auto visit) {
            for (std::uint32_t i = 0; i < _triangles.size(); ++i)
            {
                const auto [firstRow, endRow] = rangeOf(_triangles[i], (axis + 2) % 3);
                for (int row = firstRow; row < endRow; ++row)
                    for (auto [column, end] = columnsInRow(_triangles[i], axis, row); column < end; ++column)
                        visit(columns.starts[row * _side + column], i);
            }
        };
        // A counting sort.
        columns.starts.resize(_side * _side + 1);
        forColumns([](std::uint32_t& start, std::uint32_t) { ++start; });
        std::partial_sum(columns.starts.begin(), columns.starts.end(), columns.starts.begin());
        columns.triangles.resize(columns.starts.back());
        forColumns([&](std::uint32_t& start, std::uint32_t triangle) { columns.triangles[--start] = triangle; });
    }
}

int WindingNumber::columnOf(float position, int axis) const
{
    return std::clamp(static_cast<int>((position - _box._min[axis]) * _columnsPerVoxel[axis]), 0, _side - 1);
}

std::pair<int, int> WindingNumber::columnsInRow(const Triangle& t, int axis, int row) const
{
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    // Allows for rounding.
    constexpr float margin = 0.005f;
    const float bottom = _box._min[v] + static_cast<float>(row) / _columnsPerVoxel[v] - margin;
    const float top = bottom + 1.0f / _columnsPerVoxel[v] + 2.0f * margin;
    float low = FLT_MAX, high = -FLT_MAX;
    for (int i = 0; i < 3; ++i)
    {
        // Each edge is clipped to the row. If one lies along it, the others have its ends.
        const osg::Vec3f &a = t[i], &b = t[(i + 1) % 3];
        const auto [from, to] = std::minmax({a[v], b[v]});
        if (from > top || to < bottom || from == to)
            continue;
        for (const float end : {std::max(from, bottom), std::min(to, top)})
        {
            const float at = a[u] + (b[u] - a[u]) * ((end - a[v]) / (b[v] - a[v]));
            std::tie(low, high) = std::pair(std::min(low, at), std::max(high, at));
        }
    }
    return low > high ? std::pair(0, 0) : std::pair(columnOf(low - margin, u), columnOf(high + margin, u) + 1);
}

template <class Visit>
void WindingNumber::forEachHit(int axis, const osg::Vec3f& point, Visit visit) const
{
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    const Columns& columns = _axes[axis];
    const int column = columnOf(point[v], v) * _side + columnOf(point[u], u);
    // The perturbation keeps the line from passing exactly through an edge.
    const double atU = point[u] + 1.2345678e-9;
    const double atV = point[v] + 2.7182818e-9;
    for (std::uint32_t i = columns.starts[column]; i < columns.starts[column + 1]; ++i)
    {
        const Triangle& t = _triangles[columns.triangles[i]];
        const auto area = [&](int a, int b) {
            return (t[a][u] - atU) * (t[b][v] - atV) - (t[a][v] - atV) * (t[b][u] - atU);
        };
        const std::array barycentric{area(1, 2), area(2, 0), area(0, 1)};
        if (std::min(barycentric[0] * barycentric[1], barycentric[0] * barycentric[2]) > 0.0)
            visit((barycentric[0] * t[0][axis] + barycentric[1] * t[1][axis] + barycentric[2] * t[2][axis]) /
                      (barycentric[0] + barycentric[1] + barycentric[2]),
                  barycentric[0] > 0.0 ? 1.0f : -1.0f);
    }
}

float WindingNumber::meanOf(const std::array<float, 3>& sums) const
{
    // One line alone says nothing: it may pass through a row of sheets far away.
    if (_axes.size() == 3 && std::count(sums.begin(), sums.end(), 0.0f) == 2)
        return std::clamp((sums[0] + sums[1] + sums[2]) / 6.0f, -0.5f, 0.5f);
    return (sums[0] + sums[1] + sums[2]) / static_cast<float>(2 * _axes.size());
}

template <class SumOf>
bool WindingNumber::isInsideBy(SumOf sumOf) const
{
    const float first = sumOf(0);
    if (_axes.size() == 1)
        return std::abs(first) > 1.0f;
    const float second = sumOf(1);
    return (first != 0.0f || second != 0.0f) && std::abs(meanOf({first, second, sumOf(2)})) > 0.5f;
}

float WindingNumber::sumAlong(int axis, const osg::Vec3f& point) const
{
    float sum = 0.0f;
    forEachHit(axis, point, [&](double at, float sign) { sum += at > point[axis] ? sign : -sign; });
    return sum;
}

bool WindingNumber::isInside(const osg::Vec3f& point) const
{
    return isInsideBy([&](int axis) { return sumAlong(axis, point); });
}

float WindingNumber::at(const osg::Vec3f& point) const
{
    std::array<float, 3> sums{};
    for (int axis = 0; axis < static_cast<int>(_axes.size()); ++axis)
        sums[axis] = sumAlong(axis, point);
    return meanOf(sums);
}

const WindingLines::Line& WindingLines::lineThrough(int axis, const osg::Vec3f& point)
{
    const std::array across{point[(axis + 1) % 3], point[(axis + 2) % 3]};
    std::uint64_t key = 0;
    std::memcpy(&key, across.data(), sizeof key);
    // Fibonacci hashing.
    Line& line = _lines[axis << slotBits | key * 0x9E3779B97F4A7C15u >> (64 - slotBits)];
    if (line.key == key)
        return line;
    if (_hits.size() > maxHits)
    {
        _hits.clear();
        std::fill(_lines.begin(), _lines.end(), Line());
    }
    line = {key, static_cast<std::uint32_t>(_hits.size())};
    _winding.forEachHit(axis, point, [&](double at, float sign) { _hits.push_back({static_cast<float>(at), sign}); });
    line.end = static_cast<std::uint32_t>(_hits.size());
    return line;
}

Lanes WindingLines::sidesOf(const LanePoints& points)
{
    Lanes sides;
    for (int lane = 0; lane < laneCount; ++lane)
    {
        const osg::Vec3f point = laneOf(points, lane);
        const auto sumAlong = [&](int axis) {
            const Line& line = lineThrough(axis, point);
            float sum = 0.0f;
            for (std::uint32_t i = line.begin; i < line.end; ++i)
                sum += _hits[i].sign * std::copysign(1.0f, _hits[i].at - point[axis]);
            return sum;
        };
        sides[lane] = _winding.isInsideBy(sumAlong) ? -1.0f : 1.0f;
    }
    return sides;
}

}
