#include <osgSDF/src/io/TreeSize.h>

#include <osgSDF/src/model/ShapeAccess.h>

namespace osgSDF {
namespace {

void checkShape(const Shape& shape, TreeSize& size, bool isAbsorbed)
{
    const ShapeType& type = declaredTypeOf(shape);
    size.close(type);
    if (size.count > maxShapes)
        throw Error(tooManyShapes());
    checkBuild(shape, isAbsorbed);
}

}

std::shared_ptr<const ComplexPrimitive> checkBuild(const Shape& shape, bool isAbsorbed)
{
    const ShapeType& type = typeOf(shape);
    if (type.content)
        type.content(shape);
    else if (isAbsorbed && type.region)
        type.region(shape, 0.0);
    else if (type.makeComplex && !(isAbsorbed && type.isComplexOperator))
        return complexOf(shape);
    return nullptr;
}

void TreeSize::addChild(const TreeSize& child)
{
    count += child.count;
    nesting = {std::max(nesting.mirrors, child.nesting.mirrors), std::max(nesting.deformers, child.nesting.deformers)};
}

void TreeSize::close(const ShapeType& type)
{
    // A Shell stands for its child twice.
    count += type.role == Role::Shell ? count - 1 : 0;
    try
    {
        nesting.enter(type);
    }
    catch (const Error& error)
    {
        throw Error(error.what() + std::string(", which is the limit."));
    }
}

bool passesChecks(const Shape& root)
try
{
    struct Open
    {
        const Shape* shape;
        bool isAbsorbed = false;
        unsigned nextChild = 0;
        TreeSize size = {};
    };
    std::unordered_map<const Shape*, TreeSize> known;
    for (std::vector<Open> open{{&root}}; !open.empty();)
    {
        Open& last = open.back();
        const Operator* group = last.shape->asOperator();
        const Shape* child = group ? group->getChild(last.nextChild) : nullptr;
        if (!child)
        {
            checkShape(*last.shape, known[last.shape] = last.size, last.isAbsorbed);
            open.pop_back();
        }
        else if (const auto found = known.find(child); found != known.end())
        {
            last.size.addChild(found->second);
            ++last.nextChild;
        }
        else
        {
            open.push_back({child, last.isAbsorbed || absorbsChildren(declaredTypeOf(*last.shape))});
        }
    }
    return true;
}
catch (const Error&)
{
    return false;
}

}
