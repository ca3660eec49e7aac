#include "Palette.h"

#include "Numbers.h"
#include "Tree.h"

#include <osgSDF/Glsl>
#include <osgSDF/Profiles>

namespace sdfedit {
namespace {

using Info = osgSDF::PropertyInfo;

const char* const firstSource = R"(// How far p is from the surface. It is negative inside.
uniform float radius = 0.5;

float map(vec3 p)
{
    float ripples = sin(12.0 * p.x) * sin(12.0 * p.y) * sin(12.0 * p.z);
    return length(p) - radius + 0.04 * ripples;
}
)";

std::vector<std::string> kindsThat(bool haveChildren)
{
    std::vector<std::string> kinds;
    for (const std::string& kind : osgSDF::getShapeKinds())
        if (const auto shape = osgSDF::createShape(kind);
            haveChildren ? shape->asOperator() != nullptr : isPrimitive(*shape))
            kinds.push_back(kind);
    return kinds;
}

}

std::vector<std::string> primitiveKinds()
{
    return kindsThat(false);
}

std::vector<std::string> operatorKinds()
{
    return kindsThat(true);
}

osg::ref_ptr<osgSDF::Shape> newShape(const std::string& kind)
{
    osg::ref_ptr<osgSDF::Shape> shape = kind == "Glsl" ? new osgSDF::Glsl(firstSource) : osgSDF::createShape(kind);
    if (auto* text = dynamic_cast<osgSDF::Text*>(shape.get()))
        text->setString("Text");
    if (auto* path = dynamic_cast<osgSDF::Path*>(shape.get()))
        path->setData({{"Move", {-0.5, -0.5}}, {"Line", {0.5, -0.5}}, {"Cubic", {0.5, 0.8, -0.5, 0.8, -0.5, -0.5}}});
    return shape;
}

std::string fileNeededBy(const osgSDF::Shape& shape)
{
    const std::vector<Info> properties = osgSDF::getProperties(shape);
    const auto first = std::find_if(properties.begin(), properties.end(),
                                    [](const Info& info) { return info.group == Info::Group::Own; });
    return first != properties.end() && first->kind == Info::Kind::File ? first->keyword : "";
}

double lengthOf(osgSDF::Shape& shape)
{
    const osg::BoundingBoxd box = boundsOf(shape);
    const osg::Vec3d size = box._max - box._min;
    return box.valid() ? std::max({size.x(), size.y(), size.z()}) : 0.0;
}

void scaleLengths(osgSDF::Shape& shape, double factor)
{
    for (const Info& info : osgSDF::getProperties(shape))
    {
        if (info.group != Info::Group::Own || info.dimension == 0)
            continue;
        osgSDF::PropertyValues values = osgSDF::getProperty(shape, info.keyword);
        for (osgSDF::PropertyValue& value : values)
            for (double& number : value.numbers)
                number = tidied(number * std::pow(factor, info.dimension));
        osgSDF::setProperty(shape, info.keyword, values);
    }
}

void fit(osgSDF::Shape& shape, double length)
{
    const double before = lengthOf(shape);
    const double factor = roundNumber(before > 0.0 ? length / before : length);
    scaleLengths(shape, factor);
    // A Glsl or a Mesh has no length among its properties, so it is scaled instead.
    if (before > 0.0 && lengthOf(shape) == before)
        shape.setScale(factor);
}

}
