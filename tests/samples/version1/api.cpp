// Uses every public function. What the manual shows of them must keep working: change a line here only together with
// the upgrade step in CHANGELOG.md. It runs in this folder, and needs no GL context.

#include <osgSDF/Custom>
#include <osgSDF/CutNode>
#include <osgSDF/Glsl>
#include <osgSDF/Grid>
#include <osgSDF/Landscape>
#include <osgSDF/LitScene>
#include <osgSDF/Mesh>
#include <osgSDF/Modifiers>
#include <osgSDF/Operators>
#include <osgSDF/Primitives>
#include <osgSDF/Properties>
#include <osgSDF/Query>
#include <osgSDF/SDFNode>
#include <osgSDF/SensorNode>
#include <osgSDF/Shading>
#include <osgSDF/Shapes>
#include <osgSDF/Version>

#include <osg/ShapeDrawable>
#include <osgDB/ReadFile>
#include <osgUtil/LineSegmentIntersector>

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

bool isNear(double a, double b)
{
    return std::abs(a - b) < 1e-4;
}

template <class Object, class Set, class Owner, class Value>
void keeps(Object& object, Set set, Value (Owner::*get)() const, const std::decay_t<Value>& value,
           int line = __builtin_LINE())
{
    check(!((object.*get)() == value), line);
    (object.*set)(value);
    check((object.*get)() == value, line);
}

template <class Kind>
osg::ref_ptr<Kind> made()
{
    const osg::ref_ptr<Kind> first = new Kind;
    check(createShape(first->className())->isSameKindAs(first.get()));
    return new Kind(*first, osg::CopyOp::DEEP_COPY_ALL);
}

osg::ref_ptr<osg::Image> whiteImage()
{
    osg::ref_ptr<osg::Image> image = new osg::Image;
    image->allocateImage(3, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE);
    std::fill_n(image->data(), 24, 255);
    return image;
}

double distanceTo(Shape* shape, const osg::Vec3d& point)
{
    return Query(*osg::ref_ptr<SDFNode>(new SDFNode(shape))).getDistance(point);
}

void usePrimitives()
{
    const auto sphere = made<Sphere>();
    keeps(*sphere, &Sphere::setRadius, &Sphere::getRadius, 2);
    const auto box = made<Box>();
    keeps(*box, &Box::setSize, &Box::getSize, {1, 2, 3});
    keeps(*box, &Box::setRounding, &Box::getRounding, 0.1);
    const auto cylinder = made<Cylinder>();
    keeps(*cylinder, &Cylinder::setRadius, &Cylinder::getRadius, 2);
    keeps(*cylinder, &Cylinder::setHeight, &Cylinder::getHeight, 3);
    keeps(*cylinder, &Cylinder::setRounding, &Cylinder::getRounding, 0.1);
    const auto capsule = made<Capsule>();
    keeps(*capsule, &Capsule::setRadius, &Capsule::getRadius, 2);
    keeps(*capsule, &Capsule::setHeight, &Capsule::getHeight, 3);
    const auto cone = made<Cone>();
    keeps(*cone, &Cone::setRadius, &Cone::getRadius, 2);
    keeps(*cone, &Cone::setTopRadius, &Cone::getTopRadius, 0.5);
    keeps(*cone, &Cone::setHeight, &Cone::getHeight, 3);
    const auto torus = made<Torus>();
    keeps(*torus, &Torus::setMajorRadius, &Torus::getMajorRadius, 2);
    keeps(*torus, &Torus::setMinorRadius, &Torus::getMinorRadius, 0.5);
    const auto ellipsoid = made<Ellipsoid>();
    keeps(*ellipsoid, &Ellipsoid::setRadii, &Ellipsoid::getRadii, {1, 2, 3});
    const auto prism = made<Prism>();
    keeps(*prism, &Prism::setSides, &Prism::getSides, 5);
    keeps(*prism, &Prism::setRadius, &Prism::getRadius, 2);
    keeps(*prism, &Prism::setHeight, &Prism::getHeight, 3);
    const auto helix = made<Helix>();
    keeps(*helix, &Helix::setRadius, &Helix::getRadius, 2);
    keeps(*helix, &Helix::setWireRadius, &Helix::getWireRadius, 0.2);
    keeps(*helix, &Helix::setPitch, &Helix::getPitch, 0.7);
    keeps(*helix, &Helix::setTurns, &Helix::getTurns, 5);
    const auto gyroid = made<Gyroid>();
    keeps(*gyroid, &Gyroid::setPeriod, &Gyroid::getPeriod, 2);
    keeps(*gyroid, &Gyroid::setThickness, &Gyroid::getThickness, 0.2);
    const auto sphereSector = made<SphereSector>();
    keeps(*sphereSector, &SphereSector::setRange, &SphereSector::getRange, {1, 2});
    keeps(*sphereSector, &SphereSector::setAzimuth, &SphereSector::getAzimuth, {-10, 20});
    keeps(*sphereSector, &SphereSector::setElevation, &SphereSector::getElevation, {5, 25});
    const auto tube = made<Tube>();
    keeps(*tube, &Tube::setPoints, &Tube::getPoints, {{0, 0, 0, 1}, {3, 0, 0, 2}});
    const auto extrusion = made<Extrusion>();
    keeps(*extrusion, &Extrusion::setOutline, &Extrusion::getOutline, {{0, 0}, {9, 0}, {0, 9}});
    keeps(*extrusion, &Extrusion::setHoles, &Extrusion::getHoles, {{{1, 1}, {2, 1}, {1, 2}}});
    keeps(*extrusion, &Extrusion::setHeight, &Extrusion::getHeight, 3);
    const auto revolution = made<Revolution>();
    keeps(*revolution, &Revolution::setProfile, &Revolution::getProfile, {{0, 0}, {2, 0}, {0, 2}});

    for (Shape* shape : std::initializer_list<Shape*>{new Sphere(2), new Box({1, 1, 4}), new Cylinder(1, 4),
                                                      new Capsule(1, 2), new Cone(1, 4), new Ellipsoid({2, 2, 2})})
        check(isNear(distanceTo(shape, {0, 0, 5}), 3));
    check(isNear(distanceTo(new Torus(2, 0.5), {}), 1.5) && isNear(distanceTo(made<Plane>(), {7, 8, 9}), 9));
}

void useWhatEveryShapeHas()
{
    const auto box = made<Box>();
    keeps(*box, &Shape::setPosition, &Shape::getPosition, {1, 2, 3});
    keeps(*box, &Shape::setHidden, &Shape::getHidden, true);
    keeps(*box, &Shape::setSpecular, &Shape::getSpecular, {0.5f, 0, 0});
    keeps(*box, &Shape::setShininess, &Shape::getShininess, 20);
    keeps(*box, &Shape::setEmission, &Shape::getEmission, {0, 0.5f, 0});
    keeps(*box, &Shape::setReflectivity, &Shape::getReflectivity, 0.5);
    keeps(*box, &Shape::setRim, &Shape::getRim, 0.25);
    keeps(*box, &Shape::setPattern, &Shape::getPattern, Pattern::Checker);
    keeps(*box, &Shape::setPatternColor, &Shape::getPatternColor, {0, 0, 1});
    keeps(*box, &Shape::setPatternSize, &Shape::getPatternSize, 2);
    keeps(*box, &Shape::setTextureSize, &Shape::getTextureSize, 3);
    keeps(*box, &Shape::setExtinction, &Shape::getExtinction, 4);
    keeps(*box, &Shape::setSoftness, &Shape::getSoftness, 0.5);
    keeps(*box, &Shape::setPatchiness, &Shape::getPatchiness, 0.75);
    keeps(*box, &Shape::setPatchSize, &Shape::getPatchSize, 5);
    keeps(*box, &Shape::setDrift, &Shape::getDrift, {1, 0, 2});
    box->setScale(osg::Vec3d(1, 2, 3));
    box->setScale(2.0);
    box->setRotation(osg::Vec3d(1, 2, 3));
    box->setRotation(osg::Quat(osg::PI_2, osg::Z_AXIS));
    check(box->getScale() == osg::Vec3d(2, 2, 2) && isNear(box->getRotation().z(), 90));
    box->setColor(osg::Vec4(1, 0, 0, 0.5f));
    box->setColor(osg::Vec3(0, 1, 0));
    check(box->setTexture(whiteImage()) && box->getTexture()->s() == 3);
    check(!box->setTextureFile("missing.png") && box->getTextureFile().empty());
    for (const Pattern pattern : {Pattern::Stripes, Pattern::Noise})
        keeps(*box, &Shape::setPattern, &Shape::getPattern, pattern);
    box->inheritMaterial();
    check(box->getPattern() == Pattern::Plain && box->getColor() == osg::Vec4(0, 1, 0, 1));
    box->removeColor();
    check(!box->hasColor() && !box->asOperator());
}

void useOperators()
{
    const auto subtract = made<Subtract>();
    keeps(*subtract, &Subtract::setBlend, &Subtract::getBlend, 0.2);
    keeps(*subtract, &Subtract::setBlendKind, &Subtract::getBlendKind, BlendKind::Chamfer);
    const auto morph = made<Morph>();
    keeps(*morph, &Morph::setAmount, &Morph::getAmount, 0.25);
    const auto mirror = made<Mirror>();
    keeps(*mirror, &Mirror::setAxes, &Mirror::getAxes, Mirror::X | Mirror::Y | Mirror::Z);
    const auto offset = made<Offset>();
    keeps(*offset, &Offset::setDistance, &Offset::getDistance, -0.25);
    keeps(*made<Fillet>(), &Fillet::setRadius, &Fillet::getRadius, 0.3);
    keeps(*made<Round>(), &Round::setRadius, &Round::getRadius, 0.3);
    const auto shell = made<Shell>();
    keeps(*shell, &Shell::setThickness, &Shell::getThickness, 0.3);
    const auto elongate = made<Elongate>();
    keeps(*elongate, &Elongate::setLength, &Elongate::getLength, {1, 2, 3});
    const auto twist = made<Twist>();
    keeps(*twist, &Twist::setRate, &Twist::getRate, 11);
    const auto bend = made<Bend>();
    keeps(*bend, &Bend::setRate, &Bend::getRate, 12);
    const auto taper = made<Taper>();
    keeps(*taper, &Taper::setFactor, &Taper::getFactor, 0.3);
    keeps(*taper, &Taper::setHeight, &Taper::getHeight, 3);
    const auto displace = made<Displace>();
    keeps(*displace, &Displace::setAmplitude, &Displace::getAmplitude, 0.3);
    keeps(*displace, &Displace::setWavelength, &Displace::getWavelength, 3);
    keeps(*displace, &Displace::setOctaves, &Displace::getOctaves, 2);
    keeps(*displace, &Displace::setSeed, &Displace::getSeed, 7);
    const auto repeat = made<Repeat>();
    keeps(*repeat, &Repeat::setSpacing, &Repeat::getSpacing, {2, 3, 4});
    keeps(*repeat, &Repeat::setCount, &Repeat::getCount, {5, 6, 7});
    const auto repeatAround = made<RepeatAround>();
    keeps(*repeatAround, &RepeatAround::setCount, &RepeatAround::getCount, 7);
    for (const BlendKind kind : {BlendKind::Exponential, BlendKind::Quadratic})
        keeps(*subtract, &Combination::setBlendKind, &Combination::getBlendKind, kind);

    const osg::ref_ptr<Shape> large = new Sphere(2);
    const osg::ref_ptr<Shape> small = new Sphere(1);
    const osg::ref_ptr<Union> either = large | small;
    const osg::ref_ptr<Intersect> both = large & small;
    check(isNear(distanceTo(either, {}), -2) && isNear(distanceTo(both, {}), -1) &&
          isNear(distanceTo(large - small, {}), 1));
    const osg::ref_ptr<Operator> group = made<Assembly>();
    check(group->addChild(large) && group->insertChild(0, small) && group->setChild(1, both));
    check(group->getNumChildren() == 2 && std::as_const(*group).asOperator()->getChild(1) == both);
    check(group->removeChild(small) && group->removeChildren(0, 1) && !group->getChild(0));
}

void useLandscapesAndMeshes()
{
    const auto terrain = made<Terrain>();
    keeps(*terrain, &Terrain::setHeight, &Terrain::getHeight, 30);
    keeps(*terrain, &Terrain::setWavelength, &Terrain::getWavelength, 70);
    keeps(*terrain, &Terrain::setOctaves, &Terrain::getOctaves, 3);
    keeps(*terrain, &Terrain::setRoughness, &Terrain::getRoughness, 0.25);
    keeps(*terrain, &Terrain::setRidges, &Terrain::getRidges, 0.5);
    keeps(*terrain, &Terrain::setSeed, &Terrain::getSeed, 9);
    keeps(*terrain, &Terrain::setColors, &Terrain::getColors, {{1, 0, 0}, {0, 1, 0}});
    keeps(*terrain, &Terrain::setSlopeColor, &Terrain::getSlopeColor, {0, 0, 1});
    keeps(*terrain, &Terrain::setSlopeAngle, &Terrain::getSlopeAngle, 20);
    const auto heightField = made<HeightField>();
    keeps(*heightField, &HeightField::setSize, &HeightField::getSize, {2, 2, 4});
    keeps(*heightField, &HeightField::setBase, &HeightField::getBase, 0.5);
    check(terrain->getHeightAt(5, 6) >= 0 && terrain->getHeightAt(5, 6) <= 30);
    check(heightField->setImage(whiteImage()) && !heightField->setImage("missing.png") &&
          heightField->getImage()->t() == 2);

    const auto mesh = made<Mesh>();
    keeps(*mesh, &Mesh::setResolution, &Mesh::getResolution, 16);
    keeps(*mesh, &Mesh::setThickness, &Mesh::getThickness, 0.25);
    check(mesh->setFile("wedge.obj") && mesh->getFile() == "wedge.obj");
    check(mesh->setModel(*osgDB::readRefNodeFile("wedge.obj")) &&
          mesh->getVertices().size() < mesh->getTriangles().size());
}

void useGlsl()
{
    const osg::ref_ptr<Glsl> glsl = new Glsl("float map(vec3 p) { return p.z; }");
    check(glsl->setFile("ball.glsl") && glsl->getFile() == "ball.glsl");
    keeps(*glsl, &Glsl::setSource, &Glsl::getSource, "uniform float r; float ball(vec3 p) { return length(p) - r; }");
    keeps(*glsl, &Glsl::setFunction, &Glsl::getFunction, "ball");
    glsl->setFunction("");
    keeps(*glsl, &Glsl::setInit, &Glsl::getInit, "float more = 1.0;");
    keeps(*glsl, &Glsl::setDistance, &Glsl::getDistance, "ball(p) - more");
    keeps(*glsl, &Glsl::setPaint, &Glsl::getPaint, "normal");
    keeps(*glsl, &Glsl::setColors, &Glsl::getColors, {{1, 0, 0}});
    keeps(*glsl, &Glsl::setBounds, &Glsl::getBounds, {-9, -9, -9, 9, 9, 9});
    keeps(*glsl, &Glsl::setLipschitz, &Glsl::getLipschitz, 1);
    keeps(*glsl, &Glsl::setHash, &Glsl::getHash, Hash::Native);
    keeps(*glsl, &Glsl::setHash, &Glsl::getHash, Hash::Portable);
    check(glsl->getUniformNames() == std::vector<std::string>{"r"} && glsl->setUniform("r", {2}) &&
          glsl->getUniform("r")[0] == 2);
    check(glsl->setChannel(1, whiteImage()) && !glsl->setChannel(2, "missing.png") && glsl->getChannel(1)->s() == 3);
    check(glsl->getError().empty() && !glsl->isShaderToyPage() && isNear(distanceTo(glsl, {4, 0, 0}), 1));

    const auto bounds = [](const Custom&) { return osg::BoundingBoxd(-9, -9, -9, 9, 9, 9); };
    const Custom::Property reach{"Reach", {1.0}, 0.0, 9.0};
    check(
        Custom::declare(Custom::Kind{"Orb", {reach}, "float map(vec3 p) { return length(p) - Reach; }", bounds, 1.0}));
    const osg::ref_ptr<Custom> orb = Custom::create("Orb");
    orb->setValue("Reach", {3});
    check(orb->getValue("Reach")[0] == 3 && isNear(distanceTo(osg::clone(orb.get()), {4, 0, 0}), 1));
}

void useNodes()
{
    const osg::ref_ptr<SDFNode> node = new SDFNode;
    node->setName("ball");
    node->setShape(new Sphere);
    keeps(*node, &SDFNode::setMaxDistance, &SDFNode::getMaxDistance, 50);
    keeps(*node, &SDFNode::setShadowSoftness, &SDFNode::getShadowSoftness, 9);
    keeps(*node, &SDFNode::setAmbientOcclusion, &SDFNode::getAmbientOcclusion, 0.5);
    keeps(*node, &SDFNode::setReflections, &SDFNode::getReflections, 3);
    keeps(*node, &SDFNode::setInstanced, &SDFNode::getInstanced, true);
    for (const Shadows shadows : {Shadows::Hard, Shadows::Soft, Shadows::Off})
        keeps(*node, &SDFNode::setShadows, &SDFNode::getShadows, shadows);
    check(node->addInstance(osg::Matrixd()) && node->addInstance(osg::Matrixd(), {1, 0, 0, 1}));
    node->setInstanceMatrix(1, osg::Matrixd::translate(5, 0, 0));
    node->setInstanceColor(0, {0, 1, 0, 1});
    node->removeInstanceColor(1);
    check(node->getInstanceColor(0).g() == 1 && !node->hasInstanceColor(1));
    check(node->removeInstances(0, 1) && node->getNumInstances() == 1 &&
          node->getInstanceMatrix(0).getTrans().x() == 5);
    const osg::ref_ptr<const SDFNode> copy = new SDFNode(*node, osg::CopyOp::DEEP_COPY_SHAPES);
    check(copy->getShape() != node->getShape() && isNear(copy->getBound().center().x(), 5));

    const osg::ref_ptr<Shading> shading = new Shading("first");
    keeps(*shading, &Shading::setSource, &Shading::getSource, "second");
    node->getOrCreateStateSet()->setAttribute(shading);
    check(node->getStateSet()->getAttribute(Shading::attributeType) == shading);
    check(osgDB::readRefFile<SDFNode>("effects.osgb").valid());
}

void useQueries()
{
    const osg::ref_ptr<SDFNode> node = new SDFNode(new Box({2, 2, 2}));
    const Query query(*node, osg::Matrixd::translate(0, 0, 1));
    const Query::Path down{{0, 0, 5}, {0, 0, 0}};
    check(isNear(query.getDistances({down.first})[0], 3) && query.isInside({0, 0, 1}) &&
          !query.areInside({down.first})[0]);
    for (const std::optional<Hit>& hit :
         {query.getClosestPoint(down.first), query.getClosestPoints({down.first})[0],
          query.castRay(down.first, down.second), query.castRays({down})[0], query.sweepSphere({0, 0, 6}, {}, 1),
          query.sweepSpheres({{{0, 0, 6}, {}}}, 1)[0]})
        check(hit && isNear(hit->distance, 3) && isNear(hit->point.z(), 2) && isNear(hit->normal.z(), 1) &&
              hit->part == node->getShape() && hit->primitive == hit->part && hit->instance == 0);

    check(isNear(query.getDistanceBound(down.first), 3) && isNear(query.getDistanceBounds({down.first})[0], 3));
    check(tessellateScene(*node).scene->asGeode()->getNumDrawables() == 1);

    TessellationSettings settings;
    settings.tolerance = 0.01;
    settings.region = {0, -9, -9, 9, 9, 9};
    settings.progress = [](double done) { return done <= 1.0; };
    settings.color = {1, 0, 0, 1};
    const Tessellation half = query.tessellate(settings);
    check(half.error.empty() && half.geometry && half.triangles.size() == 2 * half.vertices.size() - 4);
    check(std::abs(half.volume - 4) + std::abs(half.area - 16) + std::abs(half.centerOfMass.x() - 0.5) < 0.05);

    const osg::ref_ptr<osgUtil::LineSegmentIntersector> line =
        new osgUtil::LineSegmentIntersector(down.first, down.second);
    osgUtil::IntersectionVisitor visitor(line);
    node->accept(visitor);
    check(getPart(line->getFirstIntersection()) == node->getShape() &&
          getPartAt(node->getDrawable(0), {0, 0, 1}, 0) == node->getShape());
}

void useProperties()
{
    const osg::ref_ptr<Shape> ball = createShape("Sphere");
    check(getShapeKinds().size() > 30 && getMaxChildren(*ball) == 0 && findProblem(*ball).message.empty());
    const std::vector<PropertyInfo> all = getProperties(*ball);
    const PropertyInfo radius =
        *std::find_if(all.begin(), all.end(), [](auto& info) { return info.keyword == "Radius"; });
    check(radius.kind == PropertyInfo::Kind::Numbers && radius.group == PropertyInfo::Group::Own &&
          radius.defaults[0] == 1 && radius.words.empty() && radius.least == 0 && radius.most > 1 && !radius.isWhole &&
          radius.dimension == 1);
    check(setProperty(*ball, "radius", PropertyValues{PropertyValue{{3.0}, ""}}).message.empty());
    check(getProperty(*ball, "Radius")[0].numbers[0] == 3);
    const Problem problem = findProblem(*osg::ref_ptr<Glsl>(new Glsl("\nfloat map(vec3 p) { return q; }")));
    check(problem.keyword == "Source" && problem.line == 2);
}

void useMaterialsAndMedia()
{
    const osg::ref_ptr<Material> gold = new Material;
    const osg::ref_ptr<Shape> ring = new Torus;
    ring->setMaterial(gold);
    ring->getOrCreateMaterial()->setSpecular({1, 1, 0});
    check(ring->getMaterial() == gold && gold->getParents().size() == 1 && gold->hasSpecular());
    check(!gold->hasShininess() && !gold->hasEmission() && !gold->hasPattern() && !gold->hasTexture());
    ring->getOrCreateMedium()->setExtinction(2);
    check(ring->getMedium()->hasExtinction());
    ring->setMedium(nullptr);
    check(ring->getExtinction() == Medium::getDefault().getExtinction() && !Material::getDefault().hasColor());

    RenderSettings settings;
    settings.setReflections(3);
    const osg::ref_ptr<SDFNode> node = new SDFNode(ring);
    node->setRenderSettings(settings);
    check(node->getReflections() == 3);
}

void useLighting()
{
    const osg::ref_ptr<Material> glass = new Material;
    check(!glass->isMetallicRoughness());
    keeps(*glass, &Material::setMetallic, &Material::getMetallic, 0.5);
    keeps(*glass, &Material::setRoughness, &Material::getRoughness, 0.1);
    keeps(*glass, &Material::setTransmission, &Material::getTransmission, 1);
    keeps(*glass, &Material::setIOR, &Material::getIOR, 1.33);
    check(glass->isMetallicRoughness());

    const osg::ref_ptr<LitScene> lit = new LitScene;
    keeps(*lit, &LitScene::setCastsShadowTraversalMask, &LitScene::getCastsShadowTraversalMask, 1);
    keeps(*lit, &LitScene::setReceivesShadowTraversalMask, &LitScene::getReceivesShadowTraversalMask, 2);
    keeps(*lit, &LitScene::setResolution, &LitScene::getResolution, Resolution::Full);
    keeps(*lit, &LitScene::setBackground, &LitScene::getBackground, true);
    keeps(*lit, &LitScene::setEnvironment, &LitScene::getEnvironment, Environment::Sky);
    keeps(*lit, &LitScene::setEnvironmentIntensity, &LitScene::getEnvironmentIntensity, 2);
    keeps(*lit, &LitScene::setEnvironmentRotation, &LitScene::getEnvironmentRotation, 90);
    keeps(*lit, &LitScene::setExposure, &LitScene::getExposure, 0.5);
    keeps(*lit, &LitScene::setToneMapping, &LitScene::getToneMapping, ToneMapping::Filmic);
    check(lit->setPanorama(whiteImage()) && lit->getPanorama()->s() == 3);
    check(!lit->setPanoramaFile("missing.hdr") && lit->getPanoramaFile().empty());
}

void useCutsAndSensors()
{
    const osg::ref_ptr<CutNode> cut = new CutNode;
    cut->setShape(new Sphere);
    check(cut->getShape() != nullptr);
    keeps(*cut, &CutNode::setKeep, &CutNode::getKeep, Keep::Inside);
    keeps(*cut, &CutNode::setUp, &CutNode::getUp, {0, 1, 0});

    const osg::ref_ptr<SensorNode> sensor = new SensorNode(new Sphere(5));
    sensor->setOccluders(new osg::ShapeDrawable(new osg::Box({2, 0, 0}, 1)));
    check(sensor->getOccluders() && sensor->isVisible({1, 0, 0}) && !sensor->isVisible({3, 0, 0}));
    keeps(*sensor, &SensorNode::setSeenColor, &SensorNode::getSeenColor, {0, 0, 1, 1});
    keeps(*sensor, &SensorNode::setUnseenColor, &SensorNode::getUnseenColor, {0, 0, 1, 1});
    keeps(*sensor, &SensorNode::setEdgeLines, &SensorNode::getEdgeLines, true);
    keeps(*sensor, &SensorNode::setSpokes, &SensorNode::getSpokes, true);
    keeps(*sensor, &SensorNode::setGroundLine, &SensorNode::getGroundLine, true);
    keeps(*sensor, &SensorNode::setLineColor, &SensorNode::getLineColor, {0, 0, 1, 1});
    keeps(*sensor, &SensorNode::setLineWidth, &SensorNode::getLineWidth, 3);
    keeps(*sensor, &SensorNode::setResolution, &SensorNode::getResolution, 64);
}

void useClearances()
{
    const osg::ref_ptr<SDFNode> box = new SDFNode(new Box);
    const Query query(*box);
    const osg::Matrixd aside = osg::Matrixd::translate(3, 0, 0);
    check(isNear(query.getClearance(Query(*box, aside)).value().distance, 2) && !query.getClearance(*box, aside, 1.0));
    check(isNear(query.getVolume(), 1) && isNear(query.getMassProperties(0.6).inertia(0, 0), 0.1));
    check(query.getPartsAt({0, 0, 0}).size() == 1);

    const osg::ref_ptr<Sweep> sweep = new Sweep;
    keeps(*sweep, &Sweep::setPoints, &Sweep::getPoints, {{0, 0, 0}, {0, 0, 1}});
    keeps(*sweep, &Sweep::setRotations, &Sweep::getRotations, {{0, 0, 0}, {0, 0, 90}});
}

void useGrids()
{
    const osg::ref_ptr<Grid> grid = new Grid;
    check(grid->allocate({4, 5, 6}, 1.0f) && grid->getCounts() == osg::Vec3i(4, 5, 6) && !grid->isInsideAbove());
    const osg::ref_ptr<osg::Image> region = grid->getRegion({0, 0, 0}, {2, 2, 2});
    check(grid->setRegion({1, 1, 1}, *region) && grid->setImage(*region));
    check(!grid->setFile("missing.vdb") && grid->getFile().empty());
    grid->embedFile();
    keeps(*grid, &Grid::setIsoValue, &Grid::getIsoValue, 0.5);
    keeps(*grid, &Grid::setInside, &Grid::getInside, Inside::Above);
    keeps(*grid, &Grid::setSpacing, &Grid::getSpacing, {1, 2, 3});
    keeps(*grid, &Grid::setOrigin, &Grid::getOrigin, {4, 5, 6});
    check(grid->getVoxelMatrix().getTrans() == grid->getOrigin());
    const osg::ref_ptr<Shape> ball = new Sphere, box = new Box;
    check(grid->sample(*ball, 0.1) && grid->subtract(*box) && grid->add(*box) && grid->getMemoryBytes() > 0);

    const osg::ref_ptr<osg::HeightField> heights = new osg::HeightField;
    heights->allocate(3, 3);
    const osg::ref_ptr<HeightField> ground = new HeightField;
    check(ground->setHeights(*heights) && ground->setTerrain(*osg::ref_ptr(new osg::ShapeDrawable(heights)), 9));
    check(ground->setColors(whiteImage()) && ground->getColors()->s() == 3);
}

void useTraversals()
{
    const osg::ref_ptr<Sphere> ball = new Sphere;
    const osg::ref_ptr<Union> both = ball | osg::ref_ptr<Box>(new Box);
    ball->setName("ball");
    check(both->findShape("ball") == ball && ball->getNumParents() == 1 && ball->getParents()[0] == both);
    check(ball->setMatrix(osg::Matrixd::translate(4, 0, 0)) && ball->getMatrix().getTrans() == ball->getPosition());
    check(isNear(both->getBoundingBox().xMax(), 5) && isNear(ball->getBound().center().x(), 4));

    struct Depth : ShapeVisitor
    {
        using ShapeVisitor::apply;
        void apply(Shape& shape) override
        {
            deepest = std::max(deepest, getShapePath().size());
            traverse(shape);
        }
        std::size_t deepest = 0;
    } depth;
    both->accept(depth);
    check(depth.deepest == 2);
}

}

int main()
{
    // Some calls are meant to be refused.
    osg::setNotifyLevel(osg::FATAL);
    check(osgSDFGetVersion()[0] != '\0' && osgSDFGetLibraryName()[0] != '\0');
    for (const auto use :
         {usePrimitives, useWhatEveryShapeHas, useOperators, useLandscapesAndMeshes, useGlsl, useNodes, useQueries,
          useProperties, useMaterialsAndMedia, useLighting, useTraversals, useCutsAndSensors, useClearances, useGrids})
        use();
    return failures == 0 ? 0 : 1;
}
