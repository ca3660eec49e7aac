#include <osgSDF/tree/Body.h>

namespace osgSDF {

LaneIntervals Body::bound(const LanePoints& centers, const Lanes& radius) const
{
    const Lanes value = sample(centers).value;
    return {eachLane([&](int i) { return value[i] - slope * radius[i]; }),
            eachLane([&](int i) { return value[i] + slope * radius[i]; })};
}

}
