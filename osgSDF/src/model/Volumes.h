#pragma once

#include <osgSDF/src/bricks/Voxels.h>
#include <osgSDF/src/model/NamedFiles.h>

// The voxels of 3D images and of OpenVDB files. All of it throws Error.

namespace osgSDF {

/** Some of an image's slices as floats, from its alpha or else its greys. */
std::vector<float> valuesOf(const osg::Image& image, int firstSlice, int sliceCount);

Voxels voxelsOf(const osg::Image& image);

Entry volumeEntry(const std::string& name, const osgDB::Options* options);

inline Entry volumeEntry(Voxels voxels)
{
    Entry entry;
    entry.voxels = std::make_shared<Voxels>(std::move(voxels));
    return entry;
}

}
