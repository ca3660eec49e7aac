#include <osgSDF/src/model/TableFormula.h>

namespace osgSDF {

ShaderCode TablePrimitive::Functions::code(bool readsImage) const
{
    const auto call = [&](std::string_view name, const char* arguments) {
        return name.empty() ? ""
                            : std::string(name) + "(" + arguments + (readsImage ? ", table, $image0)" : ", table)");
    };
    return {call(field.name, "p"), call(field.name, "p") + ".w", call(line.name, "p, travel, sense"),
            call(color.name, "p, field")};
}

TablePrimitive::TablePrimitive(const Functions& formulas, const std::shared_ptr<const Raster>& image)
    : functions(formulas), _image(image.get())
{
    if (image)
        images = {image};
    code = functions.code(image != nullptr);
    hasColors = !code.color.empty();
}

LaneSamples TablePrimitive::sample(const LanePoints& points) const
{
    LaneSamples samples;
    vec4 field{};
    for (int lane = 0; lane < laneCount; ++lane)
    {
        // A caller with fewer points repeats its last one.
        if (lane == 0 || laneOf(points, lane) != laneOf(points, lane - 1))
            field = functions.field.call(numbers, pointIn(points, lane), {}, _image);
        setLane(samples, lane, field);
    }
    return samples;
}

std::optional<osg::Vec4f> TablePrimitive::colorAt(const osg::Vec3f& point) const
{
    if (!functions.color.call)
        return {};
    const vec3 p(point.x(), point.y(), point.z());
    const vec3 color = functions.color.call(numbers, p, functions.field.call(numbers, p, {}, _image), {}, _image);
    return osg::Vec4f(color.x, color.y, color.z, 1.0f);
}

}
