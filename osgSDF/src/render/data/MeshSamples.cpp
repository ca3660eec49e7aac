#include <osgSDF/src/render/data/MeshSamples.h>

#include <osgSDF/src/util/Boxes.h>

namespace osgSDF {
namespace {

/**
 * A vector distance transform (Danielsson, "Euclidean Distance Mapping", 1980): each sample holds the offset to the
 * nearest point that it knows of, and offers that to its neighbours.
 */
class NearestPoints
{
public:
    explicit NearestPoints(const std::array<int, 3>& counts)
        : offsets(static_cast<std::size_t>(counts[0]) * counts[1] * counts[2], {1e4f, 1e4f, 1e4f}), _counts(counts)
    {
    }

    /** Scatters points at most half a spacing apart, in rows along its longest side. */
    void addTriangle(std::array<osg::Vec3f, 3> corners)
    {
        const auto side = [&](int i) { return (corners[(i + 1) % 3] - corners[i]).length(); };
        std::rotate(corners.begin(),
                    corners.begin() + (side(0) >= std::max(side(1), side(2)) ? 0
                                       : side(1) >= side(2)                  ? 1
                                                                             : 2),
                    corners.end());
        const float height =
            ((corners[1] - corners[0]) ^ (corners[2] - corners[0])).length() / std::max(side(0), 1e-20f);
        const int rows = 1 + static_cast<int>(2.0f * height);
        for (int row = 0; row <= rows; ++row)
        {
            const float up = static_cast<float>(row) / static_cast<float>(rows);
            const osg::Vec3f start = corners[0] + (corners[2] - corners[0]) * up,
                             along = (corners[1] - corners[0]) * (1.0f - up);
            const int steps = 1 + static_cast<int>(2.0f * along.length());
            for (int step = 0; step <= steps; ++step)
                addPoint(start + along * (static_cast<float>(step) / static_cast<float>(steps)));
        }
    }

    /** Forwards and then backwards. */
    void sweep(int axis)
    {
        const std::size_t stride = axis == 0   ? 1
                                   : axis == 1 ? _counts[0]
                                               : static_cast<std::size_t>(_counts[0]) * _counts[1];
        const std::size_t run = stride * _counts[axis];
        osg::Vec3f step;
        step[axis] = 1.0f;
        for (std::size_t first = 0; first < offsets.size(); first += run)
        {
            for (std::size_t i = first + stride; i < first + run; ++i)
                offer(i, offsets[i - stride] - step);
            for (std::size_t i = first + run - stride; i-- > first;)
                offer(i, offsets[i + stride] + step);
        }
    }

    std::vector<osg::Vec3f> offsets;

private:
    void offer(std::size_t index, const osg::Vec3f& offset)
    {
        offsets[index] = offset.length2() < offsets[index].length2() ? offset : offsets[index];
    }

    /** To the eight samples around it. */
    void addPoint(const osg::Vec3f& point)
    {
        for (int corner = 0; corner < 8; ++corner)
        {
            const int x = static_cast<int>(point.x()) + (corner & 1),
                      y = static_cast<int>(point.y()) + (corner >> 1 & 1),
                      z = static_cast<int>(point.z()) + (corner >> 2);
            offer((static_cast<std::size_t>(z) * _counts[1] + y) * _counts[0] + x,
                  point - osg::Vec3f(osg::Vec3d(x, y, z)));
        }
    }

    std::array<int, 3> _counts;
};

}

MeshSamples::MeshSamples(const TriangleBvh& bvh, const osg::Vec3d& stretch, int count)
{
    const osg::Vec3d sides = osg::componentMultiply(bvh.box._max - bvh.box._min, stretch);
    spacing = longestSide({{}, sides}) / count;
    osg::Vec3d middle;
    for (int axis = 0; axis < 3; ++axis)
    {
        counts[axis] = static_cast<int>(std::ceil(sides[axis] / spacing)) + 2 * margin + 1;
        middle[axis] = 0.5 * (counts[axis] - 1);
    }
    NearestPoints nearest(counts);
    const AppendBuffer<Texel>& texels = *bvh.texels;
    const auto cornerAt = [&](std::uint32_t index) -> osg::Vec3f {
        const Texel& texel = texels[index];
        return osg::componentMultiply(osg::Vec3d(texel[0], texel[1], texel[2]), stretch) / spacing + middle;
    };
    for (std::uint32_t index = 2 * bvh.nodeCount; index < texels.size(); index += 6)
        nearest.addTriangle({cornerAt(index), cornerAt(index + 1), cornerAt(index + 2)});
    for (int axis = 0; axis < 6; ++axis)
        nearest.sweep(axis % 3);
    distances.resize(nearest.offsets.size());
    std::transform(nearest.offsets.begin(), nearest.offsets.end(), distances.begin(),
                   [](const osg::Vec3f& offset) { return offset.length(); });
}

}
