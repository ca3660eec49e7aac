#include <osgSDF/Box>

#include <osgSDF/src/model/Formula.h>

namespace osgSDF {

struct BoxFormulas : Formulas
{
    // The formula is osgSDF_box in shaders/shared/primitives.glsl, since other formulas build on it.

    static Primitive::Lengths arguments(const Box& box)
    {
        const osg::Vec3d half = box.getSize() / 2;
        const double rounding = std::min({box.getRounding(), half.x(), half.y(), half.z()});
        return {half.x() - rounding, half.y() - rounding, half.z() - rounding, rounding};
    }

    static double support(const osg::Vec3d& direction, double coreX, double coreY, double coreZ, double rounding)
    {
        return coreX * std::abs(direction.x()) + coreY * std::abs(direction.y()) + coreZ * std::abs(direction.z()) +
               rounding * direction.length();
    }

    static osg::Vec3d trim(Primitive::Lengths& core, const osg::Vec3d& middle, double radius)
    {
        osg::Vec3d center;
        for (int axis = 0; axis < 3; ++axis)
        {
            const double low = std::clamp(middle[axis] - radius, -core[axis], core[axis]);
            const double high = std::clamp(middle[axis] + radius, -core[axis], core[axis]);
            center[axis] = (low + high) / 2;
            core[axis] = (high - low) / 2;
        }
        return center;
    }
};

struct UprightBoxFormulas : Formulas
{
    // BEGIN GLSL
    // A box whose four edges along Z are rounded. Exact.
    vec4 osgSDF_uprightBox(vec3 p, float coreX, float coreY, float halfHeight, float rounding)
    {
        vec4 wall = osgSDF_box(vec3(p.x, p.y, 0.0f), coreX, coreY, 1e18f, rounding);
        return osgSDF_extrude(vec3(wall.x, wall.y, wall.w), p.z, halfHeight);
    }
    // END GLSL

    static Primitive::Lengths arguments(const Box& box)
    {
        const osg::Vec3d half = box.getSize() / 2;
        const double rounding = std::min({box.getRounding(), half.x(), half.y()});
        return {half.x() - rounding, half.y() - rounding, half.z(), rounding};
    }

    static double support(const osg::Vec3d& direction, double coreX, double coreY, double halfHeight, double rounding)
    {
        return BoxFormulas::support(direction, coreX, coreY, halfHeight, 0.0) + rounding * radial(direction);
    }

    static void describe(ShapeType& type)
    {
        Primitive& primitive = type.setPrimitive(OSGSDF_PRIMITIVE(UprightBoxFormulas, osgSDF_uprightBox));
        primitive.isConvex = true;
        primitive.trim = BoxFormulas::trim;
    }
};

void Box::describe(ShapeType& type) const
{
    type.addLength("Size", _size);
    type.addLength("Rounding", _rounding);
    type.addChoice("RoundedEdges", _roundedEdges, {"All", "Upright"});
    type.introduce(2, "RoundedEdges");
    type.variant = {
        [](const Shape& shape) { return static_cast<const Box&>(shape)._roundedEdges == RoundedEdges::Upright; },
        UprightBoxFormulas::describe};
    Primitive& primitive = type.setPrimitive(OSGSDF_PRIMITIVE(BoxFormulas, osgSDF_box));
    primitive.isConvex = true;
    primitive.trim = BoxFormulas::trim;
    primitive.absorbScale = [](Primitive::Lengths& core, const osg::Vec3d& factors) {
        core = {core[0] * factors.x(), core[1] * factors.y(), core[2] * factors.z(), core[3]};
        return core[3] == 0.0;
    };
}

}
