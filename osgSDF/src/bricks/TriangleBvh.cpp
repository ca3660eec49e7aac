#include <osgSDF/src/bricks/TriangleBvh.h>

#include <osgSDF/src/util/Boxes.h>

#include <osg/TriangleIndexFunctor>

namespace osgSDF {
namespace {

constexpr std::size_t maxLeafSize = 2;

/** Reads any of OSG's arrays of vectors. */
class ArrayReader : osg::ConstValueVisitor
{
public:
    /** `otherwise` fills in what the array lacks. `set` is the primitive set, for an array that is bound to those. */
    static osg::Vec4d read(const osg::Array* array, unsigned vertex, unsigned set, const osg::Vec4d& otherwise)
    {
        ArrayReader reader;
        reader._value = otherwise;
        const osg::Array::Binding binding = array ? array->getBinding() : osg::Array::BIND_OFF;
        const unsigned index = binding == osg::Array::BIND_OVERALL             ? 0
                               : binding == osg::Array::BIND_PER_PRIMITIVE_SET ? set
                                                                               : vertex;
        if (binding != osg::Array::BIND_OFF && index < array->getNumElements())
            array->accept(index, reader);
        return reader._value;
    }

private:
    template <class Vector>
    void take(const Vector& vector, double one = 1.0)
    {
        for (int i = 0; i < Vector::num_components; ++i)
            _value[i] = vector[i] / one;
    }
    using osg::ConstValueVisitor::apply;
    void apply(const osg::Vec2f& vector) override { take(vector); }
    void apply(const osg::Vec3f& vector) override { take(vector); }
    void apply(const osg::Vec4f& vector) override { take(vector); }
    void apply(const osg::Vec2d& vector) override { take(vector); }
    void apply(const osg::Vec3d& vector) override { take(vector); }
    void apply(const osg::Vec4d& vector) override { take(vector); }
    void apply(const osg::Vec3b& vector) override { take(vector, 127.0); }
    void apply(const osg::Vec3s& vector) override { take(vector, 32767.0); }
    void apply(const osg::Vec3ub& vector) override { take(vector, 255.0); }
    void apply(const osg::Vec4ub& vector) override { take(vector, 255.0); }

    osg::Vec4d _value;
};

struct Face
{
    std::array<unsigned, 3> vertices;
    unsigned set;
    osg::BoundingBoxf box = {};
};

struct FaceList
{
    void operator()(unsigned a, unsigned b, unsigned c) { faces.push_back({{a, b, c}, set}); }

    std::vector<Face> faces;
    unsigned set = 0;
};

/** As osgSDF_packDirection, with 12 bits. */
float packedNormal(const osg::Vec3d& normal)
{
    constexpr double most = 2047.0;
    const osg::Vec3d v =
        normal * (most / std::max(std::abs(normal.x()) + std::abs(normal.y()) + std::abs(normal.z()), 1e-300));
    const double x = std::round(std::abs(v.x())), y = std::round(std::abs(v.y()));
    return static_cast<float>(std::copysign(v.z() < 0.0 ? most - y : x, v.x()) + most +
                              4096.0 * (std::copysign(v.z() < 0.0 ? most - x : y, v.y()) + most));
}

float areaOf(const osg::BoundingBoxf& box)
{
    const osg::Vec3f sides = box._max - box._min;
    return box.valid() ? sides * osg::Vec3f(sides.y(), sides.z(), sides.x()) : 0.0f;
}

using FaceIterator = std::vector<Face>::iterator;

/** By the surface area heuristic, in bins along the longest axis (Wald, "On fast Construction of SAH-based Bounding
 * Volume Hierarchies", 2007). Deep in the tree it takes the median, which bounds the depth. */
FaceIterator split(FaceIterator begin, FaceIterator end, int depth)
{
    osg::BoundingBoxf centers;
    std::for_each(begin, end, [&](const Face& face) { centers.expandBy(face.box.center()); });
    const osg::Vec3f sides = centers._max - centers._min;
    const auto axis = static_cast<int>(std::max_element(sides.ptr(), sides.ptr() + 3) - sides.ptr());
    if (depth > 40 || !(sides[axis] > 1e-30f))
    {
        const auto middle = begin + (end - begin) / 2;
        std::nth_element(begin, middle, end,
                         [&](const Face& a, const Face& b) { return a.box.center()[axis] < b.box.center()[axis]; });
        return middle;
    }
    constexpr int binCount = 8;
    const auto binOf = [&](const Face& face) {
        return std::min(static_cast<int>((face.box.center()[axis] - centers._min[axis]) / sides[axis] * binCount),
                        binCount - 1);
    };
    std::array<std::pair<osg::BoundingBoxf, float>, binCount> bins{};
    std::for_each(begin, end, [&](const Face& face) {
        auto& [box, count] = bins[binOf(face)];
        box.expandBy(face.box);
        ++count;
    });
    const auto costOf = [&](int first, int last) {
        osg::BoundingBoxf box;
        float count = 0.0f;
        for (int i = first; i < last; ++i)
        {
            box.expandBy(bins[i].first);
            count += bins[i].second;
        }
        return areaOf(box) * count;
    };
    std::pair best(FLT_MAX, binCount / 2);
    for (int i = 1; i < binCount; ++i)
        best = std::min(best, std::pair(costOf(0, i) + costOf(i, binCount), i));
    return std::partition(begin, end, [&](const Face& face) { return binOf(face) < best.second; });
}

void addNodes(std::vector<Texel>& texels, std::vector<Face>& faces, FaceIterator begin, FaceIterator end, int depth)
{
    osg::BoundingBoxf box;
    std::for_each(begin, end, [&](const Face& face) { box.expandBy(face.box); });
    // A flat box must not lose rays to rounding.
    const float padding = 1e-6f * std::max(box._min.length(), box._max.length());
    const std::size_t at = texels.size();
    texels.push_back(texelOf(box._min - osg::Vec3f(padding, padding, padding), static_cast<double>(begin - end)));
    texels.push_back(
        texelOf(box._max + osg::Vec3f(padding, padding, padding), static_cast<double>(begin - faces.begin())));
    if (static_cast<std::size_t>(end - begin) <= maxLeafSize)
        return;
    const auto middle = split(begin, end, depth);
    addNodes(texels, faces, begin, middle, depth + 1);
    addNodes(texels, faces, middle, end, depth + 1);
    texels[at][3] = 0.5f * static_cast<float>(texels.size());
}

}

osg::ref_ptr<osg::Geometry> TriangleBvh::geometryOf(const std::vector<osg::Vec3d>& corners)
{
    osg::ref_ptr<osg::Geometry> geometry = new osg::Geometry;
    geometry->setVertexArray(new osg::Vec3dArray(corners.begin(), corners.end()));
    geometry->addPrimitiveSet(new osg::DrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(corners.size())));
    return geometry;
}

TriangleBvh::Node TriangleBvh::node(std::uint32_t index) const
{
    const Texel &low = (*texels)[2 * index], &high = (*texels)[2 * index + 1];
    const bool isLeaf = low[3] < 0.0f;
    const auto first = static_cast<std::uint32_t>(high[3]);
    return {{low[0], low[1], low[2], high[0], high[1], high[2]},
            isLeaf ? index + 1 : static_cast<std::uint32_t>(low[3]),
            first,
            first + (isLeaf ? static_cast<std::uint32_t>(-low[3]) : 0)};
}

std::array<osg::Vec3d, 3> TriangleBvh::corners(std::uint32_t triangle) const
{
    const auto corner = [&](std::uint32_t i) {
        const Texel& texel = (*texels)[2 * nodeCount + 6 * triangle + i];
        return osg::Vec3d(texel[0], texel[1], texel[2]);
    };
    return {corner(0), corner(1), corner(2)};
}

int TriangleBvh::crossings(const osg::Vec3d& origin, const osg::Vec3d& direction) const
{
    const osg::Vec3d start = origin - box.center();
    int count = 0;
    for (std::uint32_t index = 0; index < nodeCount;)
    {
        const Node at = node(index);
        const auto [entry, exit] = clipToBox(start, direction, at.box, {0.0, infinity});
        for (std::uint32_t i = at.first; entry <= exit && i < at.end; ++i)
        {
            auto [a, b, c] = corners(i);
            a -= start, b -= start, c -= start;
            const osg::Vec3d areas((b ^ c) * direction, (c ^ a) * direction, (a ^ b) * direction);
            const double side = a * (b ^ c) > 0.0 ? 1.0 : -1.0;
            count += std::min({side * areas.x(), side * areas.y(), side * areas.z()}) > 0.0 ? int(side) : 0;
        }
        index = entry <= exit ? index + 1 : at.skip;
    }
    return count * orientation;
}

TriangleBvh::TriangleBvh(const osg::Geometry& geometry)
{
    const osg::Array* positions = geometry.getVertexArray();
    osg::TriangleIndexFunctor<FaceList> list;
    for (; positions && list.set < geometry.getNumPrimitiveSets(); ++list.set)
        geometry.getPrimitiveSet(list.set)->accept(list);
    std::vector<Face>& faces = list.faces;
    triangleCount = faces.size();
    if (triangleCount > maxTriangles)
        return;
    const auto read = [](const osg::Array* array, const Face& face, int corner, const osg::Vec4d& otherwise) {
        const osg::Vec4d value = ArrayReader::read(array, face.vertices[corner], face.set, otherwise);
        return std::pair(osg::Vec3d(value.x(), value.y(), value.z()), value.w());
    };
    const auto pointAt = [&](const Face& face, int corner) { return read(positions, face, corner, {}).first; };
    const auto normalOf = [&](const Face& face) {
        return (pointAt(face, 1) - pointAt(face, 0)) ^ (pointAt(face, 2) - pointAt(face, 0));
    };
    const auto isUseless = [&](const Face& face) {
        const double area = normalOf(face).length();
        return !(area > 0.0 && area < 1e30) ||
               *std::max_element(face.vertices.begin(), face.vertices.end()) >= positions->getNumElements();
    };
    faces.erase(std::remove_if(faces.begin(), faces.end(), isUseless), faces.end());
    for (const Face& face : faces)
        for (int corner = 0; corner < 3; ++corner)
            box.expandBy(pointAt(face, corner));
    for (Face& face : faces)
        for (int corner = 0; corner < 3; ++corner)
            face.box.expandBy(pointAt(face, corner) - box.center());
    if (faces.empty())
        return;

    // Around the edges of a closed surface, any field's circulation is zero. Unlike a search for twin edges, that
    // allows for T-junctions, and for seams whose sides are rounded differently.
    const std::array waves{osg::Vec3d(7.3, 4.1, 5.9) / box.radius(), osg::Vec3d(-3.7, 9.7, -6.1) / box.radius()};
    osg::Vec3d circulation;
    for (const Face& face : faces)
    {
        const std::array points{pointAt(face, 0) - box.center(), pointAt(face, 1) - box.center(),
                                pointAt(face, 2) - box.center()};
        for (const osg::Vec3d& wave : waves)
        {
            const osg::Vec3d phases(points[0] * wave + 1.0, points[1] * wave + 1.0, points[2] * wave + 1.0);
            const osg::Vec3d sines(std::sin(phases[0]), std::sin(phases[1]), std::sin(phases[2]));
            for (int i = 0, j = 2; i < 3; j = i++)
                circulation += (points[i] - points[j]) * (std::abs(phases[i] - phases[j]) < 1e-6
                                                              ? std::cos(0.5 * (phases[i] + phases[j]))
                                                              : (sines[i] - sines[j]) / (phases[i] - phases[j]));
        }
    }
    isClosed = circulation.length() < 3e-5 * box.radius();

    std::vector<Texel> all;
    addNodes(all, faces, faces.begin(), faces.end(), 0);
    nodeCount = static_cast<std::uint32_t>(all.size() / 2);
    double area = 0.0, agreement = 0.0;
    for (const Face& face : faces)
    {
        const osg::Vec3d flat = normalOf(face);
        meanNormal += flat;
        area += flat.length();
        for (int corner = 0; corner < 3; ++corner)
        {
            const osg::Vec3d normal = read(geometry.getNormalArray(), face, corner, {flat, 0.0}).first;
            agreement += normal * flat;
            all.push_back(texelOf(pointAt(face, corner) - box.center(), packedNormal(normal)));
        }
        for (int corner = 0; corner < 3; ++corner)
        {
            const osg::Vec3d onTexture = read(geometry.getTexCoordArray(0), face, corner, {}).first;
            const auto [color, alpha] = read(geometry.getColorArray(), face, corner, {1, 1, 1, 1});
            const auto byte = [](double value) { return std::round(255.0 * std::clamp(value, 0.0, 1.0)); };
            const double packed = byte(color.x()) + 256.0 * byte(color.y()) + 65536.0 * byte(color.z());
            all.push_back(texelOf({onTexture.x(), onTexture.y(), packed}, alpha));
        }
    }
    orientation = agreement < 0.0 ? -1 : 1;
    meanNormal *= orientation / area;
    texels->append(all);
}

}
