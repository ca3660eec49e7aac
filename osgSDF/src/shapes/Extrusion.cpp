#include <osgSDF/Extrusion>

#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/model/TableFormula.h>
#include <osgSDF/src/profile/ProfileTree.h>
#include <osgSDF/src/shapes/Walls.h>

namespace osgSDF {

struct ExtrusionFormulas : TableFormulas
{
    // BEGIN GLSL
    // Exact unless it is rounded. Table: half the height without the rounding, the rounding, and 1 if it is
    // convex; then the polygon.
    vec4 osgSDF_extrusion(vec3 p, osgSDF_Table table)
    {
        vec4 head = osgSDF_number(table.at);
        vec3 profile = osgSDF_polygon(vec2(p.x, p.y), table.at + 1);
        vec4 core = osgSDF_extrude(vec3(profile.x, profile.y, profile.z + head.y), p.z, head.x);
        return vec4(osgSDF_xyz(core), core.w - head.y);
    }

    // The field is convex in the profile's distance and in z, and rises with the first.
    vec2 osgSDF_extrusionLine(vec3 p, vec3 travel, float sense, osgSDF_Table table)
    {
        vec4 head = osgSDF_number(table.at);
        vec3 own = osgSDF_polygon(vec2(p.x, p.y), table.at + 1);
        float profile = own.z + head.y;
        // A convex profile lies above its tangents too.
        float across =
            head.z > 0.0f && sense > 0.0f ? -own.x * travel.x - own.y * travel.y : length(vec2(travel.x, travel.y));
        vec4 here = osgSDF_extrude(vec3(1.0f, 0.0f, profile), p.z, head.x);
        float end = sense > 0.0f ? here.w - here.x * across + here.z * travel.z
                                 : osgSDF_extrude(vec3(1.0f, 0.0f, profile + across), p.z + travel.z, head.x).w;
        return vec2(here.w - head.y, end - head.y) * sense;
    }

    // With a draft, a twist or a taper. Table: the half sides of its box, and the rounding; the axis, and the sine and
    // the cosine of the draft; the rates of the two factors and of the angle; then the polygon.
    vec4 osgSDF_warpedExtrusion(vec3 p, osgSDF_Table table)
    {
        vec4 box = osgSDF_number(table.at);
        vec4 lean = osgSDF_number(table.at + 1);
        vec4 rates = osgSDF_number(table.at + 2);
        float rise = clamp(p.z, -box.z, box.z) + box.z;
        vec2 within = vec2(clamp(p.x, -box.x, box.x), clamp(p.y, -box.y, box.y)) - osgSDF_xy(lean);
        vec4 wall = osgSDF_wall(within, vec4(1.0f + rates.x * rise, 1.0f + rates.y * rise, rates.x, rates.y),
                                rates.z * rise, rates.z, table.at + 3);
        wall = vec4(osgSDF_xyz(wall) * lean.w + vec3(0.0f, 0.0f, lean.z), wall.w * lean.w + rise * lean.z);
        return osgSDF_capWall(wall, p, osgSDF_xyz(box), box.w);
    }
    // END GLSL

    static TablePrimitive::Functions upright()
    {
        return {OSGSDF_FUNCTION(ExtrusionFormulas, osgSDF_extrusion),
                OSGSDF_FUNCTION(ExtrusionFormulas, osgSDF_extrusionLine)};
    }

    static Outline outlineOf(const Extrusion& shape)
    {
        if (shape.getNumChildren() == 0)
            return {polygonRegion(shape.getOutline(), shape.getHoles())};
        return outlineOfChildren(shape);
    }

    static std::shared_ptr<const ComplexPrimitive> make(const ComplexRequest& request)
    {
        const auto& shape = static_cast<const Extrusion&>(request.shape);
        return extruded(outlineOf(shape), shape.getHeight(), shape.getRounding());
    }

    /** An expression counts, so that a parameter can pass through 0 without a change of shader. */
    static bool isWarped(const Shape& any)
    {
        const auto& shape = static_cast<const Extrusion&>(any);
        const auto isBound = [&](const char* name) { return !declaredTypeOf(any).find(name)->termsOf(any).empty(); };
        return shape.getDraft() != 0.0 || shape.getTwist() != 0.0 || shape.getTopScale() != osg::Vec2d(1, 1) ||
               (Property::hasTerms(any) && (isBound("Draft") || isBound("Twist") || isBound("TopScale")));
    }

    /** Across Z, without the draft. */
    static osg::BoundingBoxd warpedBox(const Outline& outline, double twist, const osg::Vec2d& top)
    {
        const double reach = reachOf(outline.region) + 3 * outline.tolerance, most = std::max({1.0, top.x(), top.y()});
        if (std::abs(twist) > 8 * osg::PI)
            return grown({{}, {}}, reach * most);
        const Region hull = convexHullOf(outline.region);
        const int steps = 1 + static_cast<int>(std::abs(twist) * 40);
        osg::BoundingBoxd box;
        for (int step = 0; step <= steps; ++step)
        {
            const double t = static_cast<double>(step) / steps;
            box.expandBy(
                boxOf(transformed(hull, osg::Matrixd::rotate(twist * t, osg::Vec3d(0, 0, 1)) *
                                            osg::Matrixd::scale(1 + (top.x() - 1) * t, 1 + (top.y() - 1) * t, 1))));
        }
        // A curve strays from its chord by at most an eighth of its second derivative.
        const double bend = reach * most * std::abs(twist) * (std::abs(twist) + 2);
        return grown(box, bend / (8.0 * steps * steps) + 3 * outline.tolerance * most);
    }

    static std::shared_ptr<const ComplexPrimitive> makeWarped(const ComplexRequest& request)
    {
        const auto& shape = static_cast<const Extrusion&>(request.shape);
        const Outline outline = outlineOf(shape);
        const double height = shape.getHeight(), rounding = std::min(shape.getRounding(), height / 2);
        if (outline.region.empty() || height == 0.0)
            return emptyComplex();
        const double twist = osg::DegreesToRadians(shape.getTwist()), draft = osg::DegreesToRadians(shape.getDraft());
        const osg::Vec2d top = shape.getTopScale();
        const double anisotropy = std::max({top.x(), top.y(), 1e-2}) / std::max(std::min(top.x(), top.y()), 1e-2);
        const osg::BoundingBoxd flat =
            grown(warpedBox(outline, twist, top), std::max(-std::tan(draft), 0.0) * height * anisotropy);

        const auto complex = std::make_shared<TablePrimitive>(
            TablePrimitive::Functions{OSGSDF_FUNCTION(ExtrusionFormulas, osgSDF_warpedExtrusion)});
        const osg::Vec3d center(flat.center().x(), flat.center().y(), 0.0);
        const osg::Vec3d half(flat.xMax() - center.x(), flat.yMax() - center.y(), height / 2);
        complex->center = center;
        complex->box = {-half, half};
        complex->numbers = {texelOf(half, rounding),
                            texelOf(-center.x(), -center.y(), std::sin(draft), std::cos(draft)),
                            texelOf((top.x() - 1) / height, (top.y() - 1) / height, twist / height)};
        complex->thickness = static_cast<float>(height);
        PolygonTable(outline, {}).appendTo(*complex);

        const double extent = std::max({-flat.xMin(), flat.xMax(), -flat.yMin(), flat.yMax()});
        const double slope = wallSlopeOf({1, 1}, top, twist, reachOf(outline.region), extent) / height;
        const double rise = slope * std::cos(draft) + std::abs(std::sin(draft));
        // In a rounded edge, the gradients of the wall and the cap are added.
        complex->lipschitz =
            static_cast<float>(std::hypot(1.0, rise) * (rounding > 0.0 && rise > 0.0 ? std::sqrt(2.0) : 1.0));
        return complex;
    }
};

std::shared_ptr<const ComplexPrimitive> extruded(const Outline& outline, double height, double rounding)
{
    if (outline.region.empty())
        return emptyComplex();
    const auto complex = std::make_shared<TablePrimitive>(ExtrusionFormulas::upright());
    complex->center = boxOf(outline.region).center();
    const PolygonTable polygon(outline, {complex->center.x(), complex->center.y()});
    const osg::Vec3d up(0, 0, height / 2);
    complex->box = {polygon.box._min - up, polygon.box._max + up};
    rounding = std::min(rounding, height / 2);
    complex->numbers = {texelOf(height / 2 - rounding, rounding, polygon.isConvex ? 1 : 0)};
    complex->thickness = static_cast<float>(height);
    complex->isExact = rounding == 0.0;
    polygon.appendTo(*complex);
    return complex;
}

// The nearest point of the polygon is within `reach`, which bounds what a turn and a uniform scale do. The rest comes
// from the difference between the two factors.
double wallSlopeOf(const osg::Vec2d& from, const osg::Vec2d& to, double twist, double reach, double extent)
{
    const osg::Vec2d change = to - from;
    const double equalAt = std::clamp((from.y() - from.x()) / nonZero(change.x() - change.y()), 0.0, 1.0);
    double leastOfLarger = infinity, mostOfLesser = 0.0;
    for (const osg::Vec2d& factors : {from, to, from + change * equalAt})
    {
        leastOfLarger = std::min(leastOfLarger, std::max({factors.x(), factors.y(), 1e-6}));
        mostOfLesser = std::max(mostOfLesser, std::min(factors.x(), factors.y()));
    }
    return reach * std::hypot(std::abs(twist) * mostOfLesser, std::max(std::abs(change.x()), std::abs(change.y()))) +
           extent * std::abs(cross(from, to)) / (leastOfLarger * leastOfLarger);
}

void Extrusion::describe(ShapeType& type) const
{
    type.addLength("Outline", _outline, Property::Range::Any).items = {"x y", 3, mostCorners, checkRing};
    type.addLength("Hole", _holes, Property::Range::Any).items = {"x y", 3, mostCorners, checkRing};
    type.addLength("Height", _height);
    type.addLength("Rounding", _rounding);
    type.add("Draft", _draft).between(-80, 80);
    type.add("Twist", _twist).between(-1e6, 1e6);
    type.add("TopScale", _topScale, Property::Range::NotNegative).between(0, 1e6).kind = Property::Kind::Pair;
    type.introduce(2, "Rounding");
    type.maxChildren = ~0u;
    type.modules = {"shared/polygon.glsl"};
    type.formula = ExtrusionFormulas::upright().code();
    type.makeComplex = ExtrusionFormulas::make;
    type.variant = {ExtrusionFormulas::isWarped, [](ShapeType& warped) {
                        warped.formula.reset();
                        warped.makeComplex = ExtrusionFormulas::makeWarped;
                    }};
}

}
