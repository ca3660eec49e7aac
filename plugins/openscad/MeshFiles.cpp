// STL and OFF files. OSG reads no OFF, and its STL reader depends on the locale and has no limits.

#include "Lines.h"
#include "Readers.h"

#include <cmath>
#include <cstdint>
#include <cstring>

namespace scad {
namespace {

constexpr std::size_t stlHeaderSize = 84, stlTriangleSize = 50;

std::uint32_t wordAt(std::string_view bytes, std::size_t offset)
{
    std::uint32_t word = 0;
    for (std::size_t i = 4; i-- > 0;)
        word = word << 8 | static_cast<unsigned char>(bytes[offset + i]);
    return word;
}

std::vector<osg::Vec3d> binaryStlCorners(std::string_view bytes)
{
    std::vector<osg::Vec3d> corners;
    for (std::size_t start = stlHeaderSize; start < bytes.size(); start += stlTriangleSize)
        for (std::size_t i = 3; i < 12; ++i) // The first three are the normal.
        {
            const std::uint32_t word = wordAt(bytes, start + 4 * i);
            float number = 0.0f;
            std::memcpy(&number, &word, sizeof number);
            if (!(std::abs(number) <= largestNumber))
                throw Error("Triangle " + std::to_string(corners.size() / 3 + 1) + " has a number beyond 1e9.");
            (i % 3 == 0 ? corners.emplace_back() : corners.back())[static_cast<int>(i % 3)] = number;
        }
    return corners;
}

std::vector<osg::Vec3d> textStlCorners(std::string_view bytes)
{
    Lines lines(bytes);
    if (!lines.nextFilled() || lines.rest().substr(0, 5) != "solid")
        throw Error("It is no STL file, or is cut short.");
    std::vector<osg::Vec3d> corners;
    std::string_view word;
    while (lines.nextFilled())
    {
        word = lines.word();
        if (word == "vertex")
            corners.push_back(lines.point());
        else if (word == "endloop" && corners.size() % 3 != 0)
            lines.fail("A facet does not have three vertices.");
    }
    if (word.substr(0, 3) != "end" || word == "endloop" || word == "endfacet" || corners.size() % 3 != 0)
        lines.fail("It is cut short.");
    return corners;
}

}

Facets readStl(std::string_view bytes)
{
    const bool isBinary = bytes.size() >= stlHeaderSize &&
                          bytes.size() - stlHeaderSize == std::uint64_t{wordAt(bytes, 80)} * stlTriangleSize;
    Facets facets{isBinary ? binaryStlCorners(bytes) : textStlCorners(bytes), {}};
    for (unsigned i = 0; i < facets.vertices.size(); i += 3)
        facets.triangles.push_back({i, i + 1, i + 2});
    return welded(facets);
}

Facets readOff(std::string_view bytes)
{
    Lines lines(bytes);
    const auto advance = [&] {
        if (!lines.nextFilled())
            lines.fail("It is cut short.");
    };
    advance();
    if (const std::string_view mark = lines.word(); mark != "OFF" && mark != "COFF")
        lines.fail("Expected OFF, and found " + excerpt(mark) + ".");
    if (lines.rest().empty() || lines.rest()[0] == '#')
        advance();
    const unsigned vertexCount = lines.below(mostTriangles), faceCount = lines.below(mostTriangles);
    Facets facets;
    for (unsigned i = 0; i < vertexCount; ++i)
    {
        advance();
        facets.vertices.push_back(lines.point());
    }
    for (unsigned i = 0; i < faceCount; ++i)
    {
        advance();
        Face face;
        for (unsigned left = lines.below(vertexCount + 1); left > 0; --left)
            face.push_back(lines.below(vertexCount));
        addFace(facets, {face});
    }
    return welded(facets);
}

}
