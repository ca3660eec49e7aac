// What surface() reads.

#include "Lines.h"
#include "Readers.h"

namespace scad {

double Heights::floor() const
{
    return std::min(*std::min_element(values.begin(), values.end()) - 1.0, 0.0);
}

Heights readDat(std::string_view bytes)
{
    constexpr std::size_t mostOnSide = 4096;
    std::vector<std::vector<double>> rows;
    Heights heights;
    for (Lines lines(bytes); lines.nextFilled();)
    {
        std::vector<double>& row = rows.emplace_back();
        while (!lines.rest().empty() && row.size() <= mostOnSide)
            row.push_back(lines.number());
        if (row.size() > mostOnSide || rows.size() > mostOnSide)
            lines.fail("It has over 4,096 rows or columns.");
        heights.columns = std::max(heights.columns, static_cast<unsigned>(row.size()));
    }
    heights.rows = static_cast<unsigned>(rows.size());
    if (heights.rows < 2 || heights.columns < 2)
        throw Error("It needs at least two rows and two columns.");
    for (std::vector<double>& row : rows)
    {
        row.resize(heights.columns);
        append(heights.values, std::move(row));
    }
    return heights;
}

Facets facetsOf(const Heights& heights)
{
    if (4 * heights.values.size() > mostTriangles)
        throw Error("Its facets are needed, and it has over 5,000,000.");
    const unsigned columns = heights.columns, rows = heights.rows;
    Facets facets;
    auto& at = facets.vertices;
    const auto add = [&](const osg::Vec3d& vertex) {
        at.push_back(vertex);
        return static_cast<unsigned>(at.size() - 1);
    };
    const auto addFan = [&](const Face& ring, unsigned middle) {
        for (std::size_t i = 0; i < ring.size(); ++i)
            facets.triangles.push_back({ring[i], ring[(i + 1) % ring.size()], middle});
    };
    for (unsigned y = 0; y < rows; ++y)
        for (unsigned x = 0; x < columns; ++x)
            add(osg::Vec3d(x, y, heights.values[at.size()]));
    for (unsigned y = 0; y + 1 < rows; ++y)
        for (unsigned x = 0; x + 1 < columns; ++x)
        {
            const unsigned a = y * columns + x, b = a + 1, c = b + columns, d = a + columns;
            addFan({a, b, c, d}, add((at[a] + at[b] + at[c] + at[d]) / 4.0));
        }

    // Clockwise from above.
    Face rim, base;
    const int stride = static_cast<int>(columns);
    unsigned index = 0;
    for (const auto& [step, count] : {std::pair(stride, rows), {1, columns}, {-stride, rows}, {-1, columns}})
        for (unsigned i = 1; i < count; ++i)
            rim.push_back(index += step);
    const double floor = heights.floor();
    for (const unsigned top : rim)
        base.push_back(add({at[top].x(), at[top].y(), floor}));
    for (std::size_t i = 0; i < rim.size(); ++i)
    {
        const std::size_t next = (i + 1) % rim.size();
        append(facets.triangles, {{rim[i], rim[next], base[next]}, {rim[i], base[next], base[i]}});
    }
    addFan(base, add({(columns - 1) / 2.0, (rows - 1) / 2.0, floor}));
    return facets;
}

}
