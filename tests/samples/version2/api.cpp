// Uses the public functions for parameters, profiles and parts. What the manual shows of them must keep working: change
// a line here only together with the upgrade step in CHANGELOG.md. It runs in this folder, and needs no GL context.

#include <osgSDF/Operators>
#include <osgSDF/Primitives>
#include <osgSDF/Profiles>
#include <osgSDF/Properties>
#include <osgSDF/Query>
#include <osgSDF/SDFNode>
#include <osgSDF/Shapes>

#include <osgDB/Registry>

#include <iostream>

USE_SERIALIZER_WRAPPER_LIBRARY(osgSDF)

namespace {

using namespace osgSDF;

int failures = 0;

void check(bool isTrue, int line = __builtin_LINE())
{
    if (!isTrue)
        std::cout << "api.cpp:" << line << " fails\n";
    failures += isTrue ? 0 : 1;
}

template <class Kind, class Set, class Value>
void keeps(Set set, Value (Kind::*get)() const, const std::decay_t<Value>& value, int line = __builtin_LINE())
{
    const osg::ref_ptr<Kind> shape = new Kind;
    check(!((*shape.*get)() == value), line);
    (*shape.*set)(value);
    check((*shape.*get)() == value, line);
}

void useProfiles()
{
    keeps(&Path::setData, &Path::getData, {{"Move", {0, 0}}, {"Line", {1, 0}}, {"Arc", {0, 1, 90}}});
    keeps(&Path::setFillRule, &Path::getFillRule, FillRule::EvenOdd);
    keeps(&Path::setWidth, &Path::getWidth, 0.1);
    keeps(&Path::setJoin, &Path::getJoin, LineJoin::Miter);
    keeps(&Path::setCap, &Path::getCap, LineCap::Square);
    keeps(&Svg::setCentered, &Svg::getCentered, !osg::ref_ptr<Svg>(new Svg)->getCentered());
    keeps(&Text::setString, &Text::getString, "M8");
    keeps(&Text::setAlign, &Text::getAlign, HorizontalAlignment::Right);
    keeps(&Text::setVerticalAlign, &Text::getVerticalAlign, VerticalAlignment::Top);
    keeps(&Text::setLineSpacing, &Text::getLineSpacing, 2);

    const osg::ref_ptr<Text> text = new Text;
    text->setString("L");
    check(!text->setFont("missing.ttf") && text->getFont().empty());
    check(text->getPathData().at(0).first == "Move");
}

void useSolids()
{
    keeps(&Box::setRoundedEdges, &Box::getRoundedEdges, RoundedEdges::Upright);
    keeps(&Extrusion::setDraft, &Extrusion::getDraft, 3);
    keeps(&Extrusion::setTwist, &Extrusion::getTwist, 90);
    keeps(&Extrusion::setTopScale, &Extrusion::getTopScale, {0.5, 2});
    keeps(&Revolution::setAngle, &Revolution::getAngle, 90);
    keeps(&Sweep::setSmooth, &Sweep::getSmooth, true);
    keeps(&Thread::setDiameter, &Thread::getDiameter, 12);
    keeps(&Sculpt::setVoxelSize, &Sculpt::getVoxelSize, 0.5);
    keeps(&Stroke::setBrush, &Stroke::getBrush, Brush::Paint);
    keeps(&Stroke::setBlend, &Stroke::getBlend, 0.25);
    keeps(&Stroke::setStrength, &Stroke::getStrength, 0.5);
    keeps(&Stroke::setSymmetry, &Stroke::getSymmetry, Symmetry::Y);
    check(prepare(*osg::ref_ptr<Sculpt>(new Sculpt), std::atomic<bool>(false)).has_value());
    keeps(&Thread::setInternal, &Thread::getInternal, true);
    keeps(&Thread::setClearance, &Thread::getClearance, 0.05);
    keeps(&Polyhedron::setVertices, &Polyhedron::getVertices, {{2, 2, 2}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}});
    keeps(&Polyhedron::setTriangles, &Polyhedron::getTriangles, {2, 1, 0, 1, 3, 0, 3, 2, 0, 2, 3, 1});
}

void useParameters()
{
    const osg::ref_ptr<Sphere> ball = new Sphere;
    const osg::ref_ptr<SDFNode> node = new SDFNode(ball);
    check(node->declareParameter({"size", 2}).message.empty());
    check(node->setExpression(*ball, "Radius", 0, "size / 2").message.empty());
    check(getExpressions(*ball, "Radius") == std::vector<std::string>{"size / 2"});
    check(node->setParameter("size", 6) && node->getParameter("size") == 6.0 && ball->getRadius() == 3);
    check(node->setParameters({{"size", 8}}).message.empty() && node->getParameters().at(0).value == 8);
    check(!node->removeParameter("size").message.empty());
    ball->setRadius(1);
    check(node->removeParameter("size").message.empty() && node->getParameters().empty());

    node->setUnit(Unit::Inch);
    check(std::abs(getMetersPerUnit(node->getUnit()) - 0.0254) < 1e-12);

    const osg::ref_ptr<Import> peg = new Import;
    check(peg->setFile("peg.osgt"));
    peg->setParameter("length", 4);
    check(std::abs(Query(*osg::ref_ptr<SDFNode>(new SDFNode(peg))).getDistance({0, 0, 3}) - 1) < 1e-4);
}

}

int main()
{
    // Some calls are meant to be refused.
    osg::setNotifyLevel(osg::FATAL);
    useProfiles();
    useSolids();
    useParameters();
    return failures == 0 ? 0 : 1;
}
