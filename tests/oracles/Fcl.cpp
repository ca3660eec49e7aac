#include "Oracles.h"

#include <fcl/geometry/bvh/BVH_model.h>
#include <fcl/math/bv/OBBRSS.h>
#include <fcl/narrowphase/distance.h>

namespace oracle {
namespace {

using Model = fcl::BVHModel<fcl::OBBRSSd>;

std::shared_ptr<Model> modelOf(const Corners& corners)
{
    auto model = std::make_shared<Model>();
    const auto at = [&](std::size_t i) { return fcl::Vector3d(corners[i].x(), corners[i].y(), corners[i].z()); };
    model->beginModel();
    for (std::size_t i = 0; i < corners.size(); i += 3)
        model->addTriangle(at(i), at(i + 1), at(i + 2));
    model->endModel();
    return model;
}

}

std::function<double(const osg::Matrixd&)> meshDistance(const Corners& first, const Corners& second)
{
    return [a = modelOf(first), b = modelOf(second)](const osg::Matrixd& matrix) {
        const fcl::Transform3d pose{Eigen::Matrix4d(matrix.ptr())};
        fcl::DistanceResultd result;
        fcl::distance(a.get(), fcl::Transform3d::Identity(), b.get(), pose, fcl::DistanceRequestd(true), result);
        return result.min_distance;
    };
}

}
