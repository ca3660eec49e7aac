#include "Scenes.h"

#include <support/Shapes.h>

#include <set>

namespace bench {

using namespace osgSDF;

osg::ref_ptr<Union> molecule(unsigned atoms)
{
    test::Random random(1);
    // Atoms take about a tenth of a ball of radius 1.
    const double radius = 0.45 / std::cbrt(atoms);
    osg::ref_ptr<Union> result = new Union;
    result->setBlend(0.8 * radius);

    std::vector<osg::Vec3d> positions{{}};
    std::set<std::array<long, 3>> taken{{0, 0, 0}};
    const std::array<osg::Vec4, 3> colors{{{0.8f, 0.8f, 0.8f, 1}, {0.9f, 0.2f, 0.1f, 1}, {0.2f, 0.4f, 0.9f, 1}}};
    for (std::size_t last = 0; positions.size() < atoms;)
    {
        const osg::Vec3d next = positions[last] + random.direction() * 1.9 * radius;
        const osg::Vec3d cell = next / (2.8 * radius);
        const bool fits = next.length() < 1.0 &&
                          taken.insert({std::lround(cell.x()), std::lround(cell.y()), std::lround(cell.z())}).second;
        if (fits)
            positions.push_back(next);
        last = fits ? positions.size() - 1 : random.chance(0.9) ? last : random.below(positions.size());
    }
    for (const osg::Vec3d& position : positions)
    {
        const osg::ref_ptr<Sphere> atom = new Sphere(radius);
        atom->setPosition(position);
        atom->setColor(colors[random.below(colors.size())]);
        result->addChild(atom);
    }
    return result;
}

osg::ref_ptr<Union> lattice(unsigned cells)
{
    const double pitch = 1.4 / cells;
    osg::ref_ptr<Union> result = new Union;
    result->setBlend(0.15 * pitch);
    for (unsigned joint = 0, side = cells + 1; joint < side * side * side; ++joint)
    {
        const std::array<unsigned, 3> at{joint % side, joint / side % side, joint / (side * side)};
        for (int axis = 0; axis < 3; ++axis)
        {
            if (at[axis] == cells)
                continue;
            osg::Vec3d position = osg::Vec3d(at[0], at[1], at[2]) * pitch - osg::Vec3d(0.7, 0.7, 0.7);
            position[axis] += pitch / 2;
            const osg::ref_ptr<Capsule> strut = new Capsule(0.1 * pitch, pitch);
            strut->setRotation(osg::Vec3d(axis == 1 ? 90 : 0, axis == 0 ? 90 : 0, 0));
            strut->setPosition(position);
            result->addChild(strut);
        }
    }
    return result;
}

osg::ref_ptr<Subtract> milledBlock(unsigned cuts)
{
    test::Random random(2);
    osg::ref_ptr<Subtract> result = new Subtract;
    result->addChild(new Box(osg::Vec3d(2, 2, 0.8)));
    const auto side = static_cast<unsigned>(std::ceil(std::sqrt(cuts)));
    const double pitch = 1.8 / side;
    for (unsigned cut = 0; cut < cuts; ++cut)
    {
        const unsigned row = cut / side;
        const double x = (cut % side + 0.5) * pitch - 0.9;
        const double y = (row + 0.5) * pitch - 0.9;
        const bool isDrilled = random.chance(0.02);
        const osg::ref_ptr<Shape> tool =
            isDrilled ? new Cylinder(0.6 * pitch, 1.0) : static_cast<Shape*>(new Capsule(1.2 * pitch, 0.5));
        tool->setPosition({x, y, isDrilled ? 0.1 : 0.5 + 0.1 * std::sin(5 * x) * std::cos(4 * y)});
        result->addChild(tool);
    }
    return result;
}

osg::ref_ptr<Shape> bracket()
{
    return test::parse(R"(Subtract {
        Union { Blend 0.12
          Box { Size 2 1 0.2 Rounding 0.04 Position 0 0 -0.5 }
          Box { Size 0.7 0.3 0.8 Position 0 0 -0.1 }
          Cylinder { Radius 0.45 Height 0.6 Rounding 0.03 Rotation 90 0 0 Position 0 0 0.3 }
          Torus { MajorRadius 0.35 MinorRadius 0.06 Rotation 90 0 0 Position 0 -0.3 0.3 } }
        Cylinder { Radius 0.25 Height 1 Rotation 90 0 0 Position 0 0 0.3 }
        Mirror { Axes X Y Cylinder { Radius 0.1 Height 1 Position 0.78 0.28 -0.5 } } })");
}

}
