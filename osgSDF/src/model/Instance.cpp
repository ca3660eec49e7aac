#include <osgSDF/src/model/Instance.h>

#include <osgSDF/src/model/PropertyTable.h>
#include <osgSDF/src/model/Transform.h>

namespace osgSDF {

Instance InstanceProperties::instance() const
{
    Instance result{matrix.empty() ? Transform().of(scale, rotation, position).matrix() : osg::Matrixd(matrix.data()),
                    color.isSet ? std::optional(color.value) : std::nullopt};
    checkInstance(result);
    if (Property::hasTerms(*this))
        result.source = std::make_shared<const InstanceProperties>(*this);
    return result;
}

const PropertyTable& InstanceProperties::getPropertyTable() const
{
    // Never destroyed: a host may keep nodes in statics of its own.
    static const PropertyTable& table = *[] {
        const InstanceProperties& defaults = *new InstanceProperties;
        auto* all = new PropertyTable("Instance", defaults);
        all->add("Matrix", defaults.matrix).items = {"a b c d", 0, 4};
        all->add("Scale", defaults.scale, Property::Range::NotZero).kind = Property::Kind::Scale;
        all->add("Rotation", defaults.rotation);
        all->add("Position", defaults.position);
        all->add("Color", defaults.color, Property::Range::Fraction);
        return all;
    }();
    return table;
}

std::optional<Instance> reevaluated(InstanceProperties source, const ParameterSet& parameters,
                                    const ParameterSet::Names* changed)
{
    Reevaluation reevaluation(parameters, changed);
    if (!reevaluation.add(source))
        return {};
    reevaluation.commit();
    try
    {
        return source.instance();
    }
    catch (const Error& error)
    {
        const Terms& terms = PropertyTable::of(source).find("Matrix")->termsOf(source);
        throw Error(error.what(), {}, terms.empty() ? 1 : terms.front().line);
    }
}

void checkInstance(const Instance& instance)
{
    const osg::Matrixd& m = instance.matrix;
    if (!std::all_of(m.ptr(), m.ptr() + 16, [](double value) { return std::abs(value) <= largestNumber; }))
        throw Error("An instance's Matrix must have finite numbers, no larger than 1e15.");
    // Inverting a matrix leaves rounding error in its last column.
    if (std::max({std::abs(m(0, 3)), std::abs(m(1, 3)), std::abs(m(2, 3)), std::abs(m(3, 3) - 1.0)}) > 1e-9)
        throw Error(
            "An instance's Matrix must end its rows in 0, 0, 0 and 1: as in OSG, the position is the last row.");
    if (instance.color)
        Property{"An instance's Color", Property::Kind::Color, Property::Range::Fraction}.check(
            MemberTraits<osg::Vec4>::erase(*instance.color));
}

}
