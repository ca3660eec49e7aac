#include <osgSDF/Loft>

#include <osgSDF/src/model/TableFormula.h>
#include <osgSDF/src/profile/ProfileTree.h>
#include <osgSDF/src/shapes/Walls.h>

namespace osgSDF {

struct LoftFormulas : TableFormulas
{
    // BEGIN GLSL
    // Between two sections, each is moved and stretched to a box that goes straight from one's box to the other's, and
    // their fields are mixed. Table: the half sides of the whole box, and the number of sections; for each section, its
    // centre and half sides, and then its z and the address of its polygon.
    vec4 osgSDF_loft(vec3 p, osgSDF_Table table)
    {
        vec4 box = osgSDF_number(table.at);
        vec3 within = vec3(clamp(p.x, -box.x, box.x), clamp(p.y, -box.y, box.y), clamp(p.z, -box.z, box.z));
        int below = table.at + 1;
        for (int i = 2; i < int(box.w) && osgSDF_number(below + 3).x < within.z; ++i)
            below += 2;
        vec4 low = osgSDF_number(below);
        vec4 high = osgSDF_number(below + 2);
        float rate = 1.0f / max(osgSDF_number(below + 3).x - osgSDF_number(below + 1).x, 1e-18f);
        float t = (within.z - osgSDF_number(below + 1).x) * rate;
        vec2 drift = osgSDF_xy(high) - osgSDF_xy(low);
        vec2 growth = osgSDF_zw(high) - osgSDF_zw(low);
        vec2 q = vec2(within.x, within.y) - osgSDF_xy(low) - drift * t;
        vec2 size = osgSDF_zw(low) + growth * t;
        vec3 gradient = vec3(0.0f);
        float value = 0.0f;
        for (int end = 0; end < 2; ++end)
        {
            vec2 own = osgSDF_zw(end == 0 ? low : high);
            vec4 wall =
                osgSDF_wall(q, vec4(size.x / own.x, size.y / own.y, growth.x * rate / own.x, growth.y * rate / own.y),
                            0.0f, 0.0f, table.at + int(osgSDF_number(below + 1 + 2 * end).y));
            float weight = end == 0 ? 1.0f - t : t;
            float rise = weight * (wall.z - rate * dot(osgSDF_xy(wall), drift)) + (end == 0 ? -rate : rate) * wall.w;
            gradient = gradient + vec3(weight * wall.x, weight * wall.y, rise);
            value += weight * wall.w;
        }
        return osgSDF_capWall(vec4(gradient, value), p, osgSDF_xyz(box), 0.0f);
    }
    // END GLSL

    static constexpr unsigned maxSections = 256;

    struct Section
    {
        double z;
        osg::Vec2d center;
        osg::Vec2d half;
        PolygonTable polygon;
    };

    static std::vector<Section> sectionsOf(const Loft& loft)
    {
        std::vector<Section> sections;
        for (unsigned i = 0; i < loft.getNumChildren(); ++i)
        {
            const Shape& child = *loft.getChild(i);
            if (const Outline outline = outlineOf(child); !outline.region.empty())
            {
                const osg::BoundingBoxd box = boxOf(outline.region);
                const osg::Vec2d center(box.center().x(), box.center().y());
                sections.push_back({child.getPosition().z(), center, osg::Vec2d(box.xMax(), box.yMax()) - center,
                                    PolygonTable(outline, center)});
            }
        }
        std::sort(sections.begin(), sections.end(), [](const Section& a, const Section& b) { return a.z < b.z; });
        for (std::size_t i = 1; i < sections.size(); ++i)
            if (sections[i].z == sections[i - 1].z)
                throw Error("Two profiles of a Loft are at z = " + numberText(sections[i].z) +
                            ". Give each a Position of its own.");
        return sections;
    }

    /** Bounds the derivative along z between two sections, within a box across Z. */
    static double slopeBetween(const Section& low, const Section& high, const osg::BoundingBoxd& box)
    {
        constexpr int steps = 12;
        const osg::Vec2d corner(box.xMin(), box.yMin()), sides = osg::Vec2d(box.xMax(), box.yMax()) - corner;
        double walls = 0.0, difference = 0.0;
        for (const Section* own : {&low, &high})
            walls = std::max(walls, wallSlopeOf(osg::componentDivide(low.half, own->half),
                                                osg::componentDivide(high.half, own->half), 0.0, own->half.length(),
                                                std::max(sides.x(), sides.y())));
        for (int i = 0; i < steps * steps * steps; ++i)
        {
            const int column = i % steps, row = i / steps % steps, level = i / (steps * steps);
            const double t = (level + 0.5) / steps;
            const osg::Vec2d p = corner + osg::componentMultiply(sides, osg::Vec2d(column + 0.5, row + 0.5) / steps) -
                                 (low.center * (1 - t) + high.center * t);
            const auto wall = [&](const Section& own) {
                const osg::Vec2d factors = osg::componentDivide(low.half * (1 - t) + high.half * t, own.half);
                return std::min(factors.x(), factors.y()) * own.polygon.distanceAt(osg::componentDivide(p, factors));
            };
            difference = std::max(difference, std::abs(wall(high) - wall(low)));
        }
        // Between the samples, the difference grows by no more than the Lipschitz bounds allow.
        const double each = walls + (high.center - low.center).length();
        return (each + difference + (sides.length() + each) / steps) / (high.z - low.z);
    }

    static std::shared_ptr<const ComplexPrimitive> make(const ComplexRequest& request)
    {
        const std::vector<Section> sections = sectionsOf(static_cast<const Loft&>(request.shape));
        if (sections.size() < 2)
            return emptyComplex();
        osg::BoundingBoxd box;
        for (const Section& section : sections)
            for (const osg::Vec3d& corner : {section.polygon.box._min, section.polygon.box._max})
                box.expandBy(corner + osg::Vec3d(section.center, section.z));
        const auto complex =
            std::make_shared<TablePrimitive>(TablePrimitive::Functions{OSGSDF_FUNCTION(LoftFormulas, osgSDF_loft)});
        const osg::Vec3d center = complex->center = box.center(), half = box._max - center;
        complex->box = {-half, half};
        complex->thickness = static_cast<float>(2 * half.z());
        complex->numbers.assign(1 + 2 * sections.size(), texelOf(half, static_cast<double>(sections.size())));
        double slope = 0.0;
        for (std::size_t i = 0; i < sections.size(); ++i)
        {
            const Section& own = sections[i];
            const auto address = static_cast<double>(own.polygon.appendTo(*complex));
            complex->numbers[1 + 2 * i] =
                texelOf(own.center.x() - center.x(), own.center.y() - center.y(), own.half.x(), own.half.y());
            complex->numbers[2 + 2 * i] = texelOf(own.z - center.z(), address);
            slope = i > 0 ? std::max(slope, slopeBetween(sections[i - 1], own, box)) : 0.0;
        }
        complex->lipschitz = static_cast<float>(std::hypot(1.0, slope));
        complex->work = 2 * complex->work + static_cast<float>(sections.size());
        return complex;
    }
};

void Loft::describe(ShapeType& type) const
{
    type.version = 2;
    type.maxChildren = LoftFormulas::maxSections;
    type.modules = {"shared/polygon.glsl"};
    type.makeComplex = LoftFormulas::make;
}

}
