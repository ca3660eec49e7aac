#include <osgSDF/Mesh>

#include <osgSDF/tree/Models.h>

#include <osg/Notify>

#include <charconv>
#include <map>

namespace osgSDF {
namespace {

/** Most models are in floats, whose own few digits then serve in a file. */
double shortened(double value)
{
    if (static_cast<float>(value) != value)
        return value;
    const std::string text = numberText(static_cast<float>(value));
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
}

}

bool Mesh::setFile(const std::string& name)
{
    return setText(0, name) && setLists(1, {{}}) && setLists(2, {{}});
}

bool Mesh::setModel(const osg::Node& model)
{
    std::map<osg::Vec3d, double> known;
    std::vector<double> vertices;
    std::vector<double> indices;
    try
    {
        for (const osg::Vec3d& corner : cornersOf(model, "The model"))
        {
            const auto [entry, isNew] = known.try_emplace(corner, static_cast<double>(known.size()));
            for (int axis = 0; axis < 3 && isNew; ++axis)
                vertices.push_back(shortened(corner[axis]));
            indices.push_back(entry->second);
        }
    }
    catch (const ShapeProblem& problem)
    {
        OSG_WARN << "osgSDF: " << problem.what() << " The Mesh keeps its value." << std::endl;
        return false;
    }
    return setLists(1, {vertices}) && setLists(2, {indices}) && setText(0, "");
}

std::vector<unsigned> Mesh::getTriangles() const
{
    const std::vector<double> indices = getLists(2).front();
    return {indices.begin(), indices.end()};
}

}
