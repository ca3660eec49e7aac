#include "Vocabulary.h"

#include "Meshes.h"
#include "ReferenceSolids.h"

#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/shapes/Registry.h>

namespace test {
namespace {

using namespace osgSDF;
using Ring = std::vector<osg::Vec2d>;

Ring star(Random& random, const osg::Vec2d& center, double radius, unsigned corners)
{
    Ring ring;
    const double way = random.chance(0.5) ? 2 * osg::PI : -2 * osg::PI;
    for (unsigned i = 0; i < corners; ++i)
        ring.push_back(center + osg::Vec2d(std::cos(way * i / corners), std::sin(way * i / corners)) *
                                    (radius * random.between(0.7, 1.0)));
    return ring;
}

osg::ref_ptr<osg::Image> bumpyImage(Random& random)
{
    osg::ref_ptr<osg::Image> image = new osg::Image;
    image->allocateImage(static_cast<int>(2 + random.below(12)), static_cast<int>(2 + random.below(12)), 1,
                         GL_LUMINANCE, GL_UNSIGNED_BYTE);
    std::generate_n(image->data(), image->getTotalSizeInBytes(), [&] { return random.below(256); });
    return image;
}

/** Numbers are scaled from their defaults. The shapes for which that is not enough are seen to afterwards. */
void scaleNumbers(Shape& shape, Random& random)
{
    const std::vector<Property>& properties = typeOf(shape).properties;
    for (unsigned i = ShapeType::commonCount; i < properties.size(); ++i)
    {
        const Property& property = properties[i];
        AnyValue::Numbers values = property.defaults.numbers;
        if (property.version > 1)
            continue;
        if (property.kind == Property::Kind::Choice || property.kind == Property::Kind::Flags)
            values[0] =
                property.kind == Property::Kind::Flags ? 1 + random.below(7) : random.below(property.words.size());
        else if (property.kind != Property::Kind::Number && property.kind != Property::Kind::Vector)
            continue;
        for (unsigned k = 0; k < property.count() && property.words.empty(); ++k)
        {
            double& value = values[k];
            value = value == 0.0 ? (random.chance(0.5) ? 0.0 : random.between(0.05, 0.3))
                                 : value * random.between(0.5, 1.2);
            value *= property.range == Property::Range::Any && property.least < 0 && random.chance(0.4) ? -1 : 1;
            value = property.range == Property::Range::Whole ? std::max(std::ceil(value), property.least) : value;
        }
        property.check(AnyValue{values});
        property.set(shape, {values});
    }
}

void fillDetails(Shape& shape, Random& random)
{
    if (auto* tube = dynamic_cast<Tube*>(&shape))
    {
        std::vector<osg::Vec4d> points(2 + random.below(4));
        std::generate(points.begin(), points.end(),
                      [&] { return osg::Vec4d(random.vector(-0.8, 0.8), random.between(0.1, 0.5)); });
        tube->setPoints(points);
    }
    else if (auto* sector = dynamic_cast<SphereSector*>(&shape))
    {
        const double from = random.between(-200, 200);
        sector->setRange({random.chance(0.5) ? 0.0 : 0.4, random.between(0.9, 1.2)});
        sector->setAzimuth({from, from + std::min(random.between(60, 460), 360.0)});
        sector->setElevation({std::max(random.between(-120, 10), -90.0), std::min(random.between(40, 120), 90.0)});
    }
    else if (auto* extrusion = dynamic_cast<Extrusion*>(&shape))
    {
        extrusion->setOutline(star(random, {0.1, 0.2}, 1.1, 7 + random.below(30)));
        extrusion->setHoles({star(random, {-0.2, 0.2}, 0.25, 3), star(random, {0.4, 0.2}, 0.25, 8)});
    }
    else if (auto* revolution = dynamic_cast<Revolution*>(&shape))
    {
        Ring profile = star(random, {random.between(0.2, 0.8), 0.1}, 0.6, 9);
        for (osg::Vec2d& corner : profile)
            corner.x() = std::max(corner.x(), 0.0);
        revolution->setProfile(profile);
    }
    else if (auto* terrain = dynamic_cast<Terrain*>(&shape))
    {
        terrain->setHeight(0.7);
        terrain->setWavelength(1.5);
        terrain->setOctaves(1 + random.below(3));
        terrain->setSeed(random.below(1000));
        terrain->setColors({});
    }
    else if (auto* field = dynamic_cast<HeightField*>(&shape))
    {
        field->setImage(bumpyImage(random).get());
    }
    else if (auto* mesh = dynamic_cast<Mesh*>(&shape))
    {
        mesh->setModel(*modelOf(ballCorners(random.vector(-0.2, 0.2), random.between(0.6, 0.9), 4)));
        mesh->setResolution(16);
    }
    else if (auto* grid = dynamic_cast<Grid*>(&shape))
    {
        const osg::ref_ptr<Sphere> ball = new Sphere(random.between(0.6, 0.9));
        ball->setPosition(random.vector(-0.2, 0.2));
        grid->sample(*ball, 0.1);
    }
    else if (auto* sweep = dynamic_cast<Sweep*>(&shape))
    {
        std::vector<osg::Vec3d> points(1 + random.below(3));
        std::generate(points.begin(), points.end(), [&] { return random.vector(-0.5, 0.5); });
        sweep->setPoints(points);
    }
    else if (auto* repeat = dynamic_cast<Repeat*>(&shape))
    {
        repeat->setSpacing(random.vector(0.6, 1.2));
        repeat->setCount({random.below(4), 1 + random.below(3), 1 + random.below(2)});
    }
}

struct Room
{
    unsigned depth;
    bool mayBeEndless = true;
    /** Below a Morph, a repeat's value is only a bound away from it, which the Reference does not model. */
    bool mayRepeat = true;
    /** The Reference offsets a solid by moving its value, so there the child of an Offset is an exact primitive. */
    bool suitsReference = true;
};

ShapePtr compose(Random& random, const Room& room);

ShapePtr build(const ShapeType& type, Random& random, Room room)
{
    if (type.keyword == "Glsl")
        return wavyBall(random.between(0.5, 1.0));
    ShapePtr shape = type.create();
    scaleNumbers(*shape, random);
    fillDetails(*shape, random);
    if (auto* repeat = dynamic_cast<Repeat*>(shape.get()); repeat && !room.mayBeEndless)
        repeat->setCount({2, repeat->getCount().y(), 1});

    if ((type.offsets || type.role == Role::Sweep) && room.suitsReference)
    {
        const ShapePtr child = randomPrimitive(*basicTypes()[random.below(3)], random);
        child->setRotation(random.vector(-90, 90));
        child->setScale(type.offsets ? 2.0 : 1.0);
        shape->asOperator()->addChild(child);
        if (const Property* radius = type.find("Radius"))
            radius->set(*shape, {});
        return shape;
    }

    const bool repeats = type.keyword.substr(0, 6) == "Repeat";
    room.depth -= room.depth > 0 ? 1 : 0;
    room.mayBeEndless &= !repeats && type.keyword != "Bend";
    room.mayRepeat &= !repeats && type.role != Role::Morph;
    for (unsigned i = 0; i < std::min(type.role == Role::Primitive ? 0 : type.mostChildren(), 2 + random.below(2)); ++i)
    {
        const ShapePtr child = compose(random, room);
        placeAtRandom(*child, random, repeats ? 0.5 : 0.3);
        if (repeats)
            child->setScale(child->getScale() * 0.5);
        shape->asOperator()->addChild(child);
    }
    return shape;
}

/** The Reference knows the values of a Grid and a Sweep too roughly for a blend. Their own tests compose them. */
std::vector<const ShapeType*> composedTypes()
{
    std::vector<const ShapeType*> types;
    for (const ShapeType* type : referenceTypes())
        if (type->keyword != "Grid" && type->keyword != "Sweep")
            types.push_back(type);
    return types;
}

ShapePtr compose(Random& random, const Room& room)
{
    for (;;)
    {
        const ShapeType& type = *composedTypes()[random.below(composedTypes().size())];
        const std::string_view keyword = type.keyword;
        if ((type.role == Role::Primitive) == (room.depth == 0) &&
            (room.mayRepeat || keyword.substr(0, 6) != "Repeat") &&
            (room.mayBeEndless || (keyword != "Plane" && keyword != "Gyroid" && keyword != "Terrain")))
            return build(type, random, room);
    }
}

}

std::vector<const ShapeType*> referenceTypes()
{
    std::vector<const ShapeType*> types;
    for (const ShapeType& type : builtInTypes())
        if (type.version == 1 && !type.isVariant)
            types.push_back(&type);
    return types;
}

ShapePtr randomShape(const ShapeType& type, Random& random)
{
    return build(type, random, {type.role == Role::Primitive ? 0u : 1u, type.keyword == "Repeat"});
}

ShapePtr randomComposition(Random& random, unsigned depth, bool suitsReference)
{
    return compose(random, {depth, true, true, suitsReference});
}

}
