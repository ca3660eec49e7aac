#include "Palette.h"

#include "Numbers.h"
#include "Tree.h"

#include <osgSDF/CutNode>
#include <osgSDF/LitScene>
#include <osgSDF/SensorNode>
#include <osgSDF/Shapes>

#include <osg/MatrixTransform>

namespace sdfedit {
namespace {

using Info = osgSDF::PropertyInfo;

const char* const firstSource = R"(// How far p is from the surface. It is negative inside.
uniform float radius = 0.5;

float map(vec3 p)
{
    float ripples = sin(12.0 * p.x) * sin(12.0 * p.y) * sin(12.0 * p.z);
    return length(p) - radius + 0.04 * ripples;
}
)";

/** A Stroke is left to the Sculpt tool. */
std::vector<std::string> kindsThat(bool haveChildren)
{
    std::vector<std::string> kinds;
    for (const std::string& kind : osgSDF::getShapeKinds())
        if (const auto shape = osgSDF::createShape(kind);
            kind != "Stroke" && (haveChildren ? shape->asOperator() != nullptr : isPrimitive(*shape)))
            kinds.push_back(kind);
    return kinds;
}

}

std::vector<std::string> primitiveKinds()
{
    return kindsThat(false);
}

std::vector<std::string> operatorKinds()
{
    return kindsThat(true);
}

std::vector<std::string> nodeKinds()
{
    return {"CutNode", "SensorNode", "LitScene"};
}

osg::ref_ptr<osg::Group> newGroup(const std::string& kind, osg::Node& subject)
{
    const osg::BoundingSphere bound = subject.getBound().valid() ? subject.getBound() : osg::BoundingSphere({}, 1.0f);
    const double length = roundNumber(std::max(bound.radius(), 1e-6f));
    if (kind == "LitScene")
    {
        const osg::ref_ptr<osgSDF::LitScene> scene = new osgSDF::LitScene;
        scene->setShadows(osgSDF::Shadows::Soft);
        scene->setAmbientOcclusion(length / 5);
        scene->addChild(&subject);
        return scene;
    }
    const osg::ref_ptr<osgSDF::Shape> shape = newShape(kind == "CutNode" ? "Box" : "SphereSector");
    fit(*shape, kind == "CutNode" ? length : 4 * length);
    if (kind != "CutNode")
    {
        const osg::ref_ptr<osgSDF::SensorNode> sensor = new osgSDF::SensorNode(shape);
        const osg::ref_ptr<osg::Group> all = new osg::Group, occluders = new osg::Group;
        const osg::ref_ptr<osg::Group> mount = new osg::MatrixTransform(osg::Matrixd::translate(
            snapped(osg::Vec3d(bound.center()), length / 10) + osg::Vec3d(0, -1.5, 0.5) * length));
        occluders->addChild(&subject);
        sensor->setOccluders(occluders.get());
        mount->addChild(sensor);
        all->addChild(occluders);
        all->addChild(mount);
        return all;
    }
    shape->setPosition(snapped(osg::Vec3d(bound.center()), length / 10) + osg::Vec3d(1, -1, 1) * (length / 2));
    const osg::ref_ptr<osg::Group> cut = new osgSDF::CutNode(shape);
    cut->addChild(&subject);
    return cut;
}

osg::ref_ptr<osgSDF::Shape> newShape(const std::string& kind)
{
    osg::ref_ptr<osgSDF::Shape> shape = kind == "Glsl" ? new osgSDF::Glsl(firstSource) : osgSDF::createShape(kind);
    if (auto* text = dynamic_cast<osgSDF::Text*>(shape.get()))
    {
        text->setString("Text");
        text->setAlign(osgSDF::HorizontalAlignment::Center);
        text->setVerticalAlign(osgSDF::VerticalAlignment::Center);
    }
    if (auto* path = dynamic_cast<osgSDF::Path*>(shape.get()))
        path->setData({{"Move", {-0.5, -0.5}}, {"Line", {0.5, -0.5}}, {"Cubic", {0.5, 0.8, -0.5, 0.8, -0.5, -0.5}}});
    return shape;
}

std::string fileNeededBy(const osgSDF::Shape& shape)
{
    const std::vector<Info> properties = osgSDF::getProperties(shape);
    const auto first = std::find_if(properties.begin(), properties.end(),
                                    [](const Info& info) { return info.group == Info::Group::Own; });
    return first != properties.end() && first->kind == Info::Kind::File ? first->keyword : "";
}

double lengthOf(const osg::BoundingBoxd& box)
{
    const osg::Vec3d size = box._max - box._min;
    return box.valid() ? std::max({size.x(), size.y(), size.z()}) : 0.0;
}

double lengthOf(osgSDF::Shape& shape)
{
    return lengthOf(boundsOf(shape));
}

void scaleLengths(osgSDF::Shape& shape, double factor)
{
    for (const Info& info : osgSDF::getProperties(shape))
    {
        const int dimension = info.kind == Info::Kind::Commands ? 1 : info.dimension;
        if (info.group != Info::Group::Own || dimension == 0)
            continue;
        osgSDF::PropertyValues values = osgSDF::getProperty(shape, info.keyword);
        for (osgSDF::PropertyValue& value : values)
            for (std::size_t i = 0; i < value.numbers.size(); ++i)
                if (value.text != "Arc" || i % 3 != 2)
                    value.numbers[i] = tidied(value.numbers[i] * std::pow(factor, dimension));
        osgSDF::setProperty(shape, info.keyword, values);
    }
}

void fit(osgSDF::Shape& shape, double length)
{
    const double before = lengthOf(shape);
    const double factor = roundNumber(before > 0.0 ? length / before : length);
    scaleLengths(shape, factor);
    if (auto* thread = dynamic_cast<osgSDF::Thread*>(&shape))
        thread->setPitch(coarsePitchOf(thread->getDiameter()));
    // A Glsl or a Mesh has no length among its properties, so it is scaled instead.
    if (before > 0.0 && lengthOf(shape) == before)
        shape.setScale(factor);
}

double coarsePitchOf(double diameter)
{
    // Each is the least diameter that has that pitch.
    const std::map<double, double> pitches{{1, 0.25},  {1.4, 0.3}, {1.6, 0.35}, {2, 0.4},  {2.2, 0.45}, {3, 0.5},
                                           {3.5, 0.6}, {4, 0.7},   {4.5, 0.75}, {5, 0.8},  {6, 1},      {8, 1.25},
                                           {10, 1.5},  {12, 1.75}, {14, 2},     {18, 2.5}, {24, 3},     {30, 3.5},
                                           {36, 4},    {42, 4.5},  {48, 5},     {56, 5.5}, {64, 6}};
    return diameter < 1.0 ? tidied(diameter / 6) : std::prev(pitches.upper_bound(diameter))->second;
}

std::vector<double> sizeForImage(const osgSDF::HeightField& field)
{
    const osg::Vec3d size = field.getSize();
    const osg::ref_ptr<osg::Image> image = field.getImage();
    if (!image)
        return {size.x(), size.y(), size.z()};
    const double pixel = std::max(size.x(), size.y()) / std::max(image->s(), image->t());
    return {tidied(pixel * image->s()), tidied(pixel * image->t()), size.z()};
}

}
