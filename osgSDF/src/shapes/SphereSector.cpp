#include <osgSDF/SphereSector>

#include <osgSDF/src/model/TableFormula.h>

namespace osgSDF {

struct SphereSectorFormulas : TableFormulas
{
    // BEGIN GLSL
    // The outward normal and the unsigned distance at a radial edge of an annular sector. `edge` is its direction, and
    // `outwards` is 1 if the outside is on its left.
    vec3 osgSDF_sectorEdge(vec2 p, vec2 edge, float outwards, vec2 range)
    {
        float along = dot(p, edge);
        vec2 offset = vec2(along - clamp(along, range.x, range.y), osgSDF_cross(edge, p));
        vec3 nearest = offset.x == 0.0f ? vec3(0.0f, outwards, abs(offset.y)) : osgSDF_disc(offset, 0.0f);
        vec2 normal = osgSDF_turn(vec2(nearest.x, nearest.y), edge);
        return vec3(normal.x, normal.y, nearest.z);
    }

    // The annular sector between the two elevations. Once it is revolved, an edge on the axis is no boundary.
    vec3 osgSDF_ringSector(vec2 p, bool isRevolved, int at)
    {
        vec2 range = osgSDF_xy(osgSDF_number(at));
        vec4 edges = osgSDF_number(at + 1);
        vec3 low = osgSDF_sectorEdge(p, osgSDF_xy(edges), -1.0f, range);
        vec3 high = osgSDF_sectorEdge(p, osgSDF_zw(edges), 1.0f, range);
        low.z = isRevolved && edges.x == 0.0f ? 1e30f : low.z;
        high.z = isRevolved && edges.z == 0.0f ? 1e30f : high.z;
        vec3 edge = low.z < high.z ? low : high;

        vec3 ring = osgSDF_disc(p, range.y);
        if (range.x > 0.0f && 2.0f * ring.z < range.x - range.y)
            ring = vec3(-ring.x, -ring.y, range.x - range.y - ring.z);
        bool isBetween =
            p.x >= 0.0f && osgSDF_cross(osgSDF_xy(edges), p) >= 0.0f && osgSDF_cross(osgSDF_zw(edges), p) <= 0.0f;
        return !isBetween ? edge : ring.z > -edge.z ? ring : vec3(edge.x, edge.y, -edge.z);
    }

    // Exact. Table: the range, and whether the azimuth is a full turn; the directions of the two elevations; the
    // direction of the middle azimuth, and the cosine and sine of half the opening.
    vec4 osgSDF_sphereSector(vec3 p, osgSDF_Table table)
    {
        vec4 radial = osgSDF_radial(p);
        vec4 revolved = osgSDF_revolve(radial, osgSDF_ringSector(vec2(radial.w, p.z), true, table.at));

        vec4 azimuth = osgSDF_number(table.at + 2);
        float side = osgSDF_side(osgSDF_cross(osgSDF_xy(azimuth), vec2(p.x, p.y)));
        vec2 wall = osgSDF_turn(osgSDF_xy(azimuth), vec2(azimuth.z, side * azimuth.w));
        float across = side * osgSDF_cross(wall, vec2(p.x, p.y));
        vec3 profile = osgSDF_ringSector(vec2(dot(wall, vec2(p.x, p.y)), p.z), false, table.at);
        vec3 nearest = profile.z <= 0.0f ? vec3(0.0f, 1.0f, abs(across)) : osgSDF_disc(vec2(profile.z, across), 0.0f);
        bool isBeside = across > 0.0f;
        // From within, the way out is towards the wall's nearest point.
        float outwards = isBeside || profile.z <= 0.0f ? 1.0f : -1.0f;
        vec2 horizontal = osgSDF_turn(vec2(nearest.x * profile.x, side * nearest.y), wall);
        vec4 face =
            vec4(vec3(horizontal.x, horizontal.y, nearest.x * profile.y) * outwards, isBeside ? nearest.z : -nearest.z);
        return osgSDF_number(table.at).z == 0.0f && (isBeside || face.w > revolved.w) ? face : revolved;
    }

    // Of two lines, one below their minimum if `sense` is negative, and else one below their maximum.
    vec2 osgSDF_mergedLines(vec2 a, vec2 b, float sense)
    {
        return sense < 0.0f ? vec2(min(a.x, b.x), min(a.y, b.y)) : a.x > b.x ? a : b;
    }

    // A line below `factor` times a convex function, of which these are the start, and the ends of its tangent and
    // chord.
    vec2 osgSDF_lineBelow(float factor, vec3 convex)
    {
        return vec2(convex.x, factor > 0.0f ? convex.y : convex.z) * factor;
    }

    // The solid is an intersection of balls, cones and a wedge, and those have tangents and chords. They serve wherever
    // the nearest point is on a face.
    vec2 osgSDF_sphereSectorLine(vec3 p, vec3 travel, float sense, osgSDF_Table table)
    {
        vec4 range = osgSDF_number(table.at);
        vec4 edges = osgSDF_number(table.at + 1);
        vec4 azimuth = osgSDF_number(table.at + 2);
        vec3 end = p + travel;
        vec4 ball = osgSDF_sphere(p, 0.0f);
        vec4 radial = osgSDF_radial(p);
        vec3 fromCenter = vec3(ball.w, ball.w + dot(osgSDF_xyz(ball), travel), length(end));
        vec3 fromAxis = vec3(radial.w, radial.w + dot(osgSDF_xyz(radial), travel), length(vec2(end.x, end.y)));
        vec2 heights = vec2(p.z, end.z) * sense;

        vec2 line = osgSDF_lineBelow(sense, fromCenter) - vec2(range.y, range.y) * sense;
        if (range.x > 0.0f)
            line =
                osgSDF_mergedLines(line, osgSDF_lineBelow(-sense, fromCenter) + vec2(range.x, range.x) * sense, sense);
        if (edges.x > 0.0f)
            line = osgSDF_mergedLines(line, osgSDF_lineBelow(sense * edges.y, fromAxis) - heights * edges.x, sense);
        if (edges.z > 0.0f)
            line = osgSDF_mergedLines(line, osgSDF_lineBelow(-sense * edges.w, fromAxis) + heights * edges.z, sense);
        if (range.z == 0.0f)
        {
            vec2 left = osgSDF_turn(osgSDF_xy(azimuth), osgSDF_zw(azimuth));
            vec2 right = osgSDF_turn(osgSDF_xy(azimuth), vec2(azimuth.z, -azimuth.w));
            vec2 pastLeft = vec2(osgSDF_cross(left, vec2(p.x, p.y)), osgSDF_cross(left, vec2(end.x, end.y)));
            vec2 pastRight = vec2(osgSDF_cross(vec2(p.x, p.y), right), osgSDF_cross(vec2(end.x, end.y), right));
            // A wedge of over half a turn is the union of its two half-spaces.
            vec2 wedge = osgSDF_mergedLines(pastLeft * sense, pastRight * sense, sense * osgSDF_side(azimuth.z));
            line = osgSDF_mergedLines(line, wedge, sense);
        }
        // From within a sector that has no concave edge, the nearest point is always on a face.
        float start = line.x;
        if (sense > 0.0f || start <= 0.0f || range.z != 0.0f || azimuth.z < 0.0f ||
            dot(osgSDF_xy(edges), osgSDF_zw(edges)) < 0.0f)
            start = sense * osgSDF_sphereSector(p, table).w;
        // A negative bound says nothing of how far the field is below zero.
        float steepest = start - length(travel);
        return vec2(start, start > 0.0f && line.x > start - 1e-6f * range.y
                               ? max(min(line.y, line.y + start - line.x), steepest)
                               : steepest);
    }
    // END GLSL

    static TablePrimitive::Functions functions()
    {
        return {OSGSDF_FUNCTION(SphereSectorFormulas, osgSDF_sphereSector),
                OSGSDF_FUNCTION(SphereSectorFormulas, osgSDF_sphereSectorLine)};
    }

    /** The ends of a span of angles, and the right angles between them. */
    static std::vector<double> extremeAngles(const osg::Vec2d& span)
    {
        std::vector<double> angles;
        for (int quarter = -9; quarter <= 9; ++quarter)
            angles.push_back(osg::DegreesToRadians(std::clamp(90.0 * quarter, span[0], span[1])));
        return angles;
    }

    /** 350 to 10 becomes -10 to 10. An end that is whole turns before the start makes a full circle. */
    static osg::Vec2d unwrapped(const osg::Vec2d& span)
    {
        if (span[0] <= span[1])
            return span;
        const double end = std::fmod(span[1], 360.0);
        return {end - 360.0 + std::fmod(span[0] - span[1], 360.0), end};
    }

    static osg::Vec2d directionOf(double degrees)
    {
        const double angle = osg::DegreesToRadians(degrees);
        return {std::abs(degrees) == 90.0 ? 0.0 : std::cos(angle), std::sin(angle)};
    }

    static std::shared_ptr<const ComplexPrimitive> make(const ComplexRequest& request)
    {
        const auto& shape = static_cast<const SphereSector&>(request.shape);
        const osg::Vec2d range = shape.getRange();
        const osg::Vec2d azimuth = unwrapped(shape.getAzimuth());
        const osg::Vec2d elevation = shape.getElevation();
        const double opening = std::min(azimuth[1] - azimuth[0], 360.0);

        const auto complex = std::make_shared<TablePrimitive>(functions());
        const osg::Vec2d low = directionOf(elevation[0]);
        const osg::Vec2d high = directionOf(elevation[1]);
        // Azimuth runs clockwise from +Y.
        const osg::Vec2d middle = directionOf(90.0 - (azimuth[0] + azimuth[1]) / 2);
        const osg::Vec2d half = directionOf(opening / 2);
        complex->numbers = {texelOf(range[0], range[1], opening == 360.0 ? 1 : 0),
                            texelOf(low.x(), low.y(), high.x(), high.y()),
                            texelOf(middle.x(), middle.y(), half.x(), half.y())};

        for (const double around : extremeAngles(azimuth))
            for (const double up : extremeAngles(elevation))
                for (const double radius : {range[0], range[1]})
                    complex->box.expandBy(
                        osg::Vec3d(std::cos(up) * std::sin(around), std::cos(up) * std::cos(around), std::sin(up)) *
                        radius);
        complex->thickness = static_cast<float>(std::min(
            range[1] - range[0], range[1] * osg::DegreesToRadians(std::min(opening, elevation[1] - elevation[0]))));
        complex->work = 5.0f;
        complex->isExact = true;
        return complex;
    }
};

void SphereSector::describe(ShapeType& type) const
{
    type.addLength("Range", _range);
    type.add("Azimuth", _azimuth).between(-720, 720).wraps = true;
    type.add("Elevation", _elevation).between(-90, 90);
    type.formula = SphereSectorFormulas::functions().code();
    type.makeComplex = SphereSectorFormulas::make;
}

}
