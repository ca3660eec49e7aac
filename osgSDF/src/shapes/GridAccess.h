#pragma once

#include <osgSDF/Grid>
#include <osgSDF/src/bricks/Voxels.h>

#include <functional>

namespace osgSDF {

/** What the library needs of a Grid beyond its public API. */
struct GridAccess
{
    /** Null if it has none. */
    static const Voxels* voxels(const Grid& grid);
    /** Calls `change`, which must not fail halfway, and returns the voxels that it has changed. Throws Error. */
    static void edit(Grid& grid, const std::function<IndexBox(Voxels&)>& change);
};

}
