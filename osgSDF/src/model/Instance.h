#pragma once

#include <osgSDF/src/model/Parameters.h>

#include <osg/Matrixd>
#include <osg/Vec4>

#include <optional>
#include <string>

namespace osgSDF {

constexpr unsigned maxInstances = 4000000;

struct InstanceProperties;

/** One place where a node draws its shape. */
struct Instance
{
    osg::Matrixd matrix;
    std::optional<osg::Vec4> color;
    /** What those two come from, if that has expressions. */
    std::shared_ptr<const InstanceProperties> source = {};
};

/** An Instance as a file gives it. */
struct InstanceProperties : PropertyOwner
{
    /** Throws Error. */
    Instance instance() const;
    const PropertyTable& getPropertyTable() const override;

    osg::Vec3d scale = {1.0, 1.0, 1.0};
    osg::Vec3d rotation;
    osg::Vec3d position;
    /** In place of those three, if it is not empty. */
    std::vector<double> matrix;
    Inheritable<osg::Vec4> color = {{1, 1, 1, 1}};
};

/** With `changed` as a Reevaluation takes it. Nothing if no expression is due. Throws Error. */
std::optional<Instance> reevaluated(InstanceProperties source, const ParameterSet& parameters,
                                    const ParameterSet::Names* changed = nullptr);

/** Throws Error if a node cannot have it. */
void checkInstance(const Instance& instance);
constexpr const char* tooManyInstances = "The node passes the limit of 4000000 instances.";

}
