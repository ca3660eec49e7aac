#pragma once

#include "Region.h"

namespace scad {

/** Goes on from the ring's last corner along a Bézier curve, in equal steps of its parameter (de Casteljau). */
inline void addBezier(Ring& ring, Ring controls, unsigned steps)
{
    controls.insert(controls.begin(), ring.back());
    for (unsigned step = 1; step <= steps; ++step)
    {
        const double share = static_cast<double>(step) / steps;
        Ring points = controls;
        for (std::size_t count = points.size() - 1; count > 0; --count)
            for (std::size_t i = 0; i < count; ++i)
                points[i] = points[i] * (1.0 - share) + points[i + 1] * share;
        ring.push_back(points[0]);
    }
}

}
