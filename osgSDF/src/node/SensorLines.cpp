#include <osgSDF/src/node/SensorLines.h>

#include <osgSDF/Query>
#include <osgSDF/SphereSector>

#include <map>

namespace osgSDF {
namespace {

/** In degrees: of a segment of an arc, and between the spokes of a full circle. */
constexpr double arcStep = 2.0, spokeStep = 45.0;

SensorLines linesOf(const SphereSector& sector)
{
    const osg::Vec2d range = sector.getRange(), elevation = sector.getElevation();
    const double start = sector.getAzimuth()[0], turn = sector.getAzimuth()[1] - start;
    const double opening = turn < 0.0 ? 360.0 + std::fmod(turn, 360.0) : std::min(turn, 360.0);
    const osg::Matrixd matrix = sector.getMatrix();
    const auto pointAt = [&](const osg::Vec2d& degrees, double radius) {
        const osg::Vec2d angles = degrees * osg::DegreesToRadians(1.0);
        const double across = std::cos(angles.y());
        return osg::Vec3d(across * std::sin(angles.x()), across * std::cos(angles.x()), std::sin(angles.y())) * radius *
               matrix;
    };
    SensorLines lines;
    const auto addArc = [&](const osg::Vec2d& from, const osg::Vec2d& run) {
        const auto steps = static_cast<int>(std::ceil(run.length() / arcStep));
        for (const double radius : range._v)
            for (int i = 0; radius > 0.0 && i < steps; ++i)
                lines.edges.insert(lines.edges.end(), {pointAt(from + run * i / steps, radius),
                                                       pointAt(from + run * (i + 1) / steps, radius)});
    };
    for (const double azimuth : {start, start + opening})
        if (opening < 360.0)
            addArc({azimuth, elevation[0]}, {0.0, elevation[1] - elevation[0]});
    for (const double up : elevation._v)
    {
        const bool isPole = std::abs(up) == 90.0;
        addArc({start, up}, {isPole ? 0.0 : opening, 0.0});
        const int count = opening < 360.0 ? 2 - int(isPole) : isPole ? 0 : static_cast<int>(360.0 / spokeStep);
        for (int i = 0; i < count; ++i)
            for (const double radius : range._v)
                lines.spokes.push_back(pointAt({start + i * (opening < 360.0 ? opening : spokeStep), up}, radius));
    }
    return lines;
}

SensorLines creasesOf(const Tessellation& mesh)
{
    SensorLines lines;
    std::map<std::pair<unsigned, unsigned>, osg::Vec3d> normals;
    for (const osg::Vec3ui& triangle : mesh.triangles)
        for (int i = 0; i < 3; ++i)
        {
            const unsigned from = triangle[i], to = triangle[(i + 1) % 3];
            const osg::Vec3d &a = mesh.vertices[from], &b = mesh.vertices[to];
            osg::Vec3d normal = (b - a) ^ (mesh.vertices[triangle[(i + 2) % 3]] - a);
            normal.normalize();
            const auto [other, isNew] = normals.try_emplace(std::minmax(from, to), normal);
            if (isNew || other->second * normal > 0.8)
                continue;
            const bool isRadial = ((a + b) ^ (b - a)).length() < 0.03 * (a + b).length() * (b - a).length();
            std::vector<osg::Vec3d>& list = isRadial ? lines.spokes : lines.edges;
            list.insert(list.end(), {a, b});
        }
    return lines;
}

}

SensorLines linesOf(const SDFNode& node)
{
    if (const auto* sector = dynamic_cast<const SphereSector*>(node.getShape()))
        return linesOf(*sector);
    TessellationSettings settings;
    settings.hasColorDetail = false;
    return creasesOf(Query(node).tessellate(settings));
}

}
