#include "Units.h"

#include "Numbers.h"
#include "Typing.h"

namespace sdfedit {

using osgSDF::Unit;

Unit unitOf(osg::Node& scene)
{
    Unit unit = Unit::Unspecified;
    const auto visit = [&](osg::Object& item, const Path& /*path*/) {
        if (const auto* settings = dynamic_cast<osgSDF::RenderSettings*>(&item); settings && unit == Unit::Unspecified)
            unit = settings->getUnit();
        return unit == Unit::Unspecified && !asShape(item);
    };
    if (visit(scene, {}))
        walk(scene, visit);
    return unit;
}

std::string symbolOf(Unit unit)
{
    constexpr std::array symbols{"", "mm", "cm", "m", "in", "ft"};
    return symbols.at(static_cast<std::size_t>(unit));
}

double millimetersPer(Unit unit)
{
    return unit == Unit::Unspecified ? 1.0 : 1000 * osgSDF::getMetersPerUnit(unit);
}

std::string shortText(double number)
{
    return digitsOf(tidied(number) == 0.0 ? 0.0
                                          : snapped(number, std::min(powerOfTenBelow(std::abs(number)) / 1000, 1.0)));
}

std::string sizeText(const osg::BoundingBoxd& box, Unit unit)
{
    const osg::Vec3d size = box._max - box._min;
    return shortText(size.x()) + " × " + shortText(size.y()) + " × " + shortText(size.z()) + " " + symbolOf(unit);
}

}
