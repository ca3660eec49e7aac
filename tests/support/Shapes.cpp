#include "Shapes.h"

#include <osgSDF/src/io/Block.h>
#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/node/ParameterAccess.h>
#include <osgSDF/src/node/ShapeDrawable.h>
#include <osgSDF/src/shapes/Registry.h>

#include <sstream>

namespace test {
namespace {

using namespace osgSDF;

ShapePtr anyPrimitive(Random& random)
{
    const auto kinds = basicTypes();
    ShapePtr shape = randomPrimitive(*kinds[random.below(kinds.size())], random);
    placeAtRandom(*shape, random, 0.8);
    return shape;
}

}

void placeAtRandom(Shape& shape, Random& random, double spread)
{
    shape.setPosition(random.vector(-spread, spread));
    if (random.chance(0.5))
        shape.setRotation(random.vector(-180, 180));
    if (random.chance(0.2))
    {
        const osg::Vec3d signs(random.chance(0.3) ? -1.0 : 1.0, 1.0, 1.0);
        shape.setScale(osg::componentMultiply(random.vector(0.6, 1.4), signs));
    }
    if (random.chance(0.3))
        shape.setColor(random.color());
}

namespace {

Block blockOf(const std::string& text)
{
    std::stringbuf buffer("{" + text + "\n}");
    try
    {
        return readBlock(buffer);
    }
    catch (const Error& error)
    {
        throw std::runtime_error(error.what());
    }
}

}

ShapePtr parse(const std::string& text)
{
    return blockOf(text).shape;
}

std::string textOf(const Shape* shape)
{
    std::string text;
    writeBlock({const_cast<Shape*>(shape)}, [&](const std::string& line) { text += line + "\n"; });
    return text;
}

osg::ref_ptr<SDFNode> nodeOf(const std::string& text)
{
    const Block block = blockOf(text);
    osg::ref_ptr<SDFNode> node = new SDFNode(block.shape);
    node->setRenderSettings(block.settings);
    if (block.instances)
        ShapeDrawable::of(*node).editInstances() = InstanceSet(*block.instances);
    ParameterAccess::adopt(*node, block.parameters);
    return node;
}

ShapePtr car()
{
    return parse(R"(Union {
        Union { Blend 0.0625 BlendKind Exponential Color 0.5 0.5 0.5
          Box { Size 0.2 0.55 0.045 Position 0 -0.01 0.08 }
          Box { Size 0.1 0.2 0.01 Position 0 -0.08 0.16 } }
        Mirror { Axes Y Color 0.1 0.1 0.1
          Cylinder { Radius 0.04 Height 0.27 Rotation 0 90 0 Position 0 0.2 0.05 } } })");
}

std::vector<const ShapeType*> basicTypes()
{
    std::vector<const ShapeType*> primitives;
    for (const char* keyword : {"Sphere", "Box", "Cylinder", "Capsule", "Cone", "Torus", "Ellipsoid"})
        primitives.push_back(findType(keyword));
    return primitives;
}

ShapePtr randomPrimitive(const ShapeType& type, Random& random)
{
    ShapePtr shape = type.create();
    for (unsigned i = ShapeType::commonCount; i < type.properties.size() && type.properties[i].version == 1; ++i)
    {
        AnyValue::Numbers values = type.properties[i].defaults.numbers;
        const bool isOptional = values[0] == 0.0;
        for (double& value : values)
            value =
                isOptional ? (random.chance(0.5) ? 0.0 : random.between(0.05, 0.4)) : value * random.between(0.3, 0.9);
        type.properties[i].set(*shape, {values});
    }
    return shape;
}

ShapePtr randomTree(Random& random, unsigned leaves)
{
    if (leaves == 1)
        return anyPrimitive(random);
    const double choice = random.between(0, 1);
    if (choice < 0.1)
    {
        const osg::ref_ptr<Mirror> mirror = new Mirror;
        mirror->setAxes(1 + random.below(7));
        mirror->addChild(randomTree(random, leaves));
        placeAtRandom(*mirror, random, 0.3);
        return mirror;
    }

    const osg::ref_ptr<Combination> group = choice < 0.65  ? new Union
                                            : choice < 0.9 ? static_cast<Combination*>(new Subtract)
                                                           : new Intersect;
    if (random.chance(0.6))
        group->setBlend(random.between(0.02, 0.3));
    if (random.chance(0.2))
    {
        group->setBlendKind(BlendKind::Exponential);
        group->setBlend(group->getBlend() / 4);
    }
    for (unsigned left = leaves; left > 0;)
    {
        const unsigned taken = 1 + random.below(left == leaves ? left - 1 : left);
        group->addChild(randomTree(random, taken));
        left -= taken;
    }
    placeAtRandom(*group, random, 0.4);
    return group;
}

void editAtRandom(Shape& root, Random& random)
{
    Operator* parent = root.asOperator();
    unsigned index = random.below(parent->getNumChildren());
    while (parent->getChild(index)->asOperator() && random.chance(0.9))
    {
        parent = parent->getChild(index)->asOperator();
        index = random.below(parent->getNumChildren());
    }
    Shape& shape = *parent->getChild(index);
    const double choice = random.between(0, dynamic_cast<Combination*>(parent) ? 4 : 2);
    if (choice < 1)
        shape.setPosition(shape.getPosition() + random.vector(-0.2, 0.2));
    else if (choice < 2)
        shape.setColor(random.color());
    else if (choice < 3 || parent->getNumChildren() == 1)
        parent->insertChild(index, anyPrimitive(random));
    else
        parent->removeChildren(index, 1);
}

}
