#include <osgSDF/Revolution>

#include <osgSDF/src/model/TableFormula.h>
#include <osgSDF/src/profile/ProfileTree.h>

namespace osgSDF {

struct RevolutionFormulas : TableFormulas
{
    // BEGIN GLSL
    // The distance from the axis that a profile sees, and its gradient. `head` is the table's.
    vec3 osgSDF_revolvedRadius(vec2 p, vec4 head)
    {
        if (head.z == 0.0f)
            return osgSDF_disc(p, 0.0f);
        float facet = min(floor((atan(p.y, p.x + 1e-20f) + head.x) / head.y), head.z - 1.0f);
        float angle = (facet + 0.5f) * head.y - head.x;
        return vec3(cos(angle), sin(angle), p.x * cos(angle) + p.y * sin(angle));
    }

    // Exact unless it has facets. Table: half its angle, the angle of a facet, their number, and the cosine of half a
    // facet; the directions of its middle and, from that, of an end, or zeros for a whole turn; its box across Z; then
    // the polygon. In a whole turn, edges on the axis are no part of the surface.
    vec4 osgSDF_revolution(vec3 p, osgSDF_Table table)
    {
        vec4 head = osgSDF_number(table.at);
        vec4 ends = osgSDF_number(table.at + 1);
        bool isWhole = ends.z == 0.0f && ends.w == 0.0f;
        vec2 turned = osgSDF_turn(vec2(p.x, p.y), vec2(ends.x, -ends.y));
        vec2 q = vec2(turned.x, abs(turned.y));
        vec2 fromEnd = osgSDF_turn(q, vec2(ends.z, -ends.w));
        bool isPast = fromEnd.y > 0.0f;
        vec3 radius = isPast ? vec3(ends.z, ends.w, fromEnd.x) * head.w : osgSDF_revolvedRadius(q, head);
        vec3 profile = osgSDF_polygon(vec2(isWhole ? max(radius.z, 1e-20f) : radius.z, p.z), table.at + 3);
        vec4 field = vec4(radius.x * profile.x, radius.y * profile.x, profile.y, profile.z);
        if (!isWhole)
        {
            vec3 end = isPast || fromEnd.x > 0.0f ? vec3(-ends.w, ends.z, fromEnd.y) : osgSDF_disc(q, 0.0f) * -1.0f;
            vec4 both = osgSDF_extrude(vec3(1.0f, 0.0f, field.w), end.z + 1e-30f, 0.0f);
            both = isPast ? both : field.w > end.z ? vec4(1.0f, 0.0f, 0.0f, field.w) : vec4(0.0f, 0.0f, 1.0f, end.z);
            field = vec4(osgSDF_xyz(field) * both.x + vec3(end.x, end.y, 0.0f) * both.z, both.w);
        }
        vec2 across = osgSDF_turn(vec2(field.x, field.y * osgSDF_side(turned.y)), osgSDF_xy(ends));
        // Beyond the edges between facets the value is too low to tell how far the box is.
        vec4 box = osgSDF_number(table.at + 2);
        vec3 past = osgSDF_disc(vec2(p.x - clamp(p.x, box.x, box.z), p.y - clamp(p.y, box.y, box.w)), 0.0f);
        return head.z > 0.0f && past.z > max(field.w, 0.0f) ? vec4(past.x, past.y, 0.0f, past.z)
                                                            : vec4(across.x, across.y, field.z, field.w);
    }
    // END GLSL

    static TablePrimitive::Functions functions() { return {OSGSDF_FUNCTION(RevolutionFormulas, osgSDF_revolution)}; }

    static Outline outlineOf(const Revolution& shape)
    {
        if (shape.getNumChildren() == 0)
            return {polygonRegion(shape.getProfile(), {})};
        Outline outline = outlineOfChildren(shape);
        if (outline.region.empty() || boxOf(outline.region).xMin() >= 0.0)
            return outline;
        const double reach = 2 * reachOf(outline.region);
        outline.region = combined(outline.region, {rectangleRing({0, -reach}, {reach, reach})}, Role::Intersect);
        if (outline.region.empty())
            throw Error("The profile of a Revolution lies where x is negative. Its x is the radius.");
        return outline;
    }

    /** Across Z, of a sector of a ring. */
    static osg::BoundingBoxd boxOfSector(double inner, double outer, double angle, unsigned sides)
    {
        Ring points{{inner, 0.0}, turned({inner, 0.0}, angle), turned({outer, 0.0}, angle)};
        const double step = sides > 0 ? angle / sides : std::copysign(osg::PI_2, angle);
        for (unsigned i = 0; i * std::abs(step) <= std::abs(angle); ++i)
            points.push_back(turned({outer, 0.0}, i * step));
        return boxOf({points});
    }

    static std::shared_ptr<const ComplexPrimitive> make(const ComplexRequest& request)
    {
        const auto& shape = static_cast<const Revolution&>(request.shape);
        Outline outline = outlineOf(shape);
        const double angle = osg::DegreesToRadians(shape.getAngle()), half = std::abs(angle) / 2;
        const unsigned sides = shape.getSides();
        if (outline.region.empty() || std::abs(angle) < 1e-9)
            return emptyComplex();
        if (sides > 0 && std::abs(shape.getAngle()) >= 180.0 * sides)
            throw Error("A Revolution needs more Sides: each must span less than 180 degrees.", "Sides");
        const bool isWhole = std::abs(shape.getAngle()) == 360.0;
        const double facet = sides > 0 ? 2 * half / sides : 0.0, apothem = std::cos(facet / 2);

        const auto complex = std::make_shared<TablePrimitive>(functions());
        complex->center.z() = boxOf(outline.region).center().y();
        outline.region = transformed(std::move(outline.region), osg::Matrixd::scale(apothem, 1, 1));
        const PolygonTable polygon(outline, {0.0, complex->center.z()}, isWhole);
        osg::BoundingBoxd& box = complex->box;
        box = boxOfSector(polygon.box.xMin() / apothem, polygon.box.xMax() / apothem, angle, sides);
        std::tie(box.zMin(), box.zMax()) = std::pair(polygon.box.yMin(), polygon.box.yMax());
        // A smooth whole turn is the same in every direction.
        const osg::Vec2d middle = turned({1, 0}, isWhole && sides == 0 ? 0.0 : angle / 2);
        const osg::Vec2d end = isWhole ? osg::Vec2d() : turned({1, 0}, half);
        complex->numbers = {texelOf(half, facet, sides, apothem), texelOf(middle.x(), middle.y(), end.x(), end.y()),
                            texelOf(box.xMin(), box.yMin(), box.xMax(), box.yMax())};
        complex->isExact = sides == 0;
        complex->thickness = static_cast<float>(polygon.box.xMax() * std::abs(angle));
        polygon.appendTo(*complex);
        return complex;
    }

    static void checkProfile(const Property& property, const std::vector<double>& corners)
    {
        for (std::size_t i = 0; i < corners.size(); i += 2)
            property.require(corners[i] >= 0.0, "must not have a negative radius");
        checkRing(property, corners);
    }
};

void Revolution::describe(ShapeType& type) const
{
    type.addLength("Profile", _profile, Property::Range::Any).items = {"radius z", 3, mostCorners,
                                                                       RevolutionFormulas::checkProfile};
    type.add("Angle", _angle).between(-360, 360);
    type.add("Sides", _sides, Property::Range::Whole).between(0, 10000);
    type.introduce(2, "Angle");
    type.maxChildren = ~0u;
    type.modules = {"shared/polygon.glsl"};
    type.formula = RevolutionFormulas::functions().code();
    type.makeComplex = RevolutionFormulas::make;
}

}
