#pragma once

#include <osgSDF/shape/Property.h>

namespace osgSDF {

inline Property maxDistanceSetting()
{
    return {"MaxDistance", Property::Kind::Number, Property::Range::Positive, {1000}};
}

}
