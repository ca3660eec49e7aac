// The list of benchmarks, and those of small shapes, large trees and many nodes.

#include "Cases.h"

#include "Scenes.h"
#include "SimpleMethod.h"

#include <support/Reference.h>
#include <support/ReferenceView.h>
#include <support/Shapes.h>

#include <osgSDF/Query>
#include <osgSDF/src/node/FieldCache.h>
#include <osgSDF/src/render/gpu/ContextObjects.h>
#include <osgSDF/src/tape/Evaluate.h>
#include <osgSDF/src/tape/Leaves.h>

#include <osg/Multisample>
#include <osg/ShapeDrawable>
#include <osgDB/FileNameUtils>
#include <osgDB/ReadFile>

#include <sys/resource.h>

#include <cstdio>
#include <sstream>
#include <thread>

namespace bench {
namespace {

using osgSDF::SDFNode;
using osgSDF::Shape;
using test::NodePtr;

constexpr std::size_t maxLeavesForSimpleMethod = 200;

std::string describe(const test::Difference& difference)
{
    std::ostringstream text;
    text << difference;
    return text.str();
}

double peakMegabytes()
{
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) / 1024.0;
}

void compareWithSimpleMethod(Bench& bench, SDFNode& node, double ours, const test::Picture& picture)
{
    // The baseline has the same box, so it gets the same near and far planes, and its depths can be compared.
    const NodePtr simple = simpleMethod(*node.getShape(), node.getBoundingBox());
    const double baseline = bench.frameTime(simple);
    std::printf("  simple method     %8.3f ms, so ours is %.2f times as fast; it covers %d pixels\n", baseline,
                baseline / ours, bench.picture().coveredCount());
    const test::Picture reference = bench.draw(simpleMethod(*node.getShape(), node.getBoundingBox(), 400));
    std::printf("  with 400 steps    it covers %d, and ours %+.3f%% more; %s\n", reference.coveredCount(),
                100.0 * picture.coveredCount() / reference.coveredCount() - 100.0,
                describe(compare(picture, reference)).c_str());
}

/** The exported mesh, within half a pixel at the node's centre: what a user would otherwise draw. */
void compareWithMesh(Bench& bench, const SDFNode& node, double ours, const test::Picture& picture)
{
    const osg::Camera& camera = bench.camera();
    const double depth = -(node.getBound().center() * camera.getViewMatrix()).z();
    const double pixel = 2.0 * depth / (camera.getProjectionMatrix()(1, 1) * picture.height());
    const osgSDF::Tessellation mesh = osgSDF::Query(node).tessellate({pixel / 2, {}, {}});
    if (!mesh.error.empty())
        return void(std::printf("  no mesh: %s\n", mesh.error.c_str()));
    const double baseline = bench.frameTime(mesh.geometry);
    // The two get different near and far planes, so their depths cannot be compared.
    std::printf("  exported mesh     %8.3f ms for %zu triangles, so ours takes %.2f times as long; %s\n", baseline,
                mesh.triangles.size(), ours / baseline,
                describe(compare(picture, bench.picture(), {12.0f, HUGE_VALF})).c_str());
}

void compareWithUnpruned(Bench& bench, const Options& options, const Shape& shape, const test::Picture& picture,
                         double lipschitz)
{
    const test::Reference reference(shape);
    const double perValue = millisecondsOf([&] {
                                for (int i = 0; i < 10; ++i)
                                    reference.value({0.1 * i, 0, 0});
                            }) /
                            10.0;
    constexpr double valuesPerRay = 40.0;
    const double rays = 1000.0 * options.checkSeconds / (perValue * valuesPerRay);
    const int stride = static_cast<int>(std::ceil(std::sqrt(options.width * options.height / rays)));
    std::printf("  unpruned field    of 1 pixel in %d each way, %s\n", stride,
                describe(compareWithReference(picture, shape, bench.camera(), stride, lipschitz)).c_str());
}

/** Prints the figures of a shape that is not edited, and returns its frame time. */
double measure(Bench& bench, const Options& options, const std::string& name, const osg::ref_ptr<Shape>& shape,
               double lipschitz = 1.0)
{
    const osg::ref_ptr<SDFNode> node = new SDFNode(shape);
    std::shared_ptr<const osgSDF::GpuField> model;
    const double build = millisecondsOf([&] { model = osgSDF::FieldCache::of(*shape)->gpuField(); });
    const double first = build + bench.firstFrame(node);
    const std::size_t leaves = (model->gridTape ? model->gridTape->tape() : model->field->tape).leaves.size();
    const double draft = std::exchange(model, nullptr)->isDraft ? bench.frameTime(node) : 0.0;
    const double refining = millisecondsOf([&] {
        while (osgSDF::FieldCache::of(*shape)->gpuField()->isDraft)
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
    });
    const double ours = bench.frameTime(node);
    const test::Picture picture = bench.keep(name);
    std::printf("%s: %zu primitives\n  frame             %8.3f ms, covering %d pixels (%.1f%%)\n", name.c_str(), leaves,
                ours, picture.coveredCount(), picture.coveredPercent());
    std::printf(
        "  first frame       %8.1f ms, of which %.1f to build; %.1f MB on the GPU; the process has peaked at %.0f MB\n",
        first, build, static_cast<double>(bench.objects().bufferBytes()) / 1e6, peakMegabytes());
    if (draft > 0.0)
        std::printf("  with a coarse grid %7.3f ms, for %.1f s more\n", draft, refining / 1000.0);
    bench.printProfile();
    if (options.checkSeconds <= 0.0)
        return ours;
    compareWithUnpruned(bench, options, *shape, picture, lipschitz);
    if (options.hasMeshBaseline)
        compareWithMesh(bench, *node, ours, picture);
    try
    {
        if (leaves <= maxLeavesForSimpleMethod)
            compareWithSimpleMethod(bench, *node, ours, picture);
    }
    catch (const std::invalid_argument& error)
    {
        std::printf("  no baseline: %s\n", error.what());
    }
    return ours;
}

/** Moves one child in each frame, then adds and removes one, and then moves them all. It draws a parent, if any. */
void measureEdits(Bench& bench, osgSDF::Operator& root, bool movesAll)
{
    const osg::ref_ptr<SDFNode> node = new SDFNode(root.getNumParents() > 0 ? root.getParents().front() : &root);
    const double still = bench.frameTime(node);
    const double size = 0.002 * node->getBound().radius();
    test::Random random(3);
    const auto nudge = [&](Shape& shape) { shape.setPosition(shape.getPosition() + random.direction() * size); };
    const auto anyIndex = [&] { return 1 + random.below(root.getNumChildren() - 1); };

    const double moved = bench.frameTime(node, [&](int) { nudge(*root.getChild(anyIndex())); });
    osg::ref_ptr<Shape> removed;
    unsigned index = 0;
    const double replaced = bench.frameTime(node, [&](int) {
        if (removed)
            root.insertChild(index, std::exchange(removed, nullptr));
        else if ((removed = root.getChild(index = anyIndex())))
            root.removeChildren(index, 1);
    });
    std::printf("  moving one        %+8.3f ms; adding or removing one %+.3f ms\n", moved - still, replaced - still);
    if (!movesAll)
        return;
    const double all = bench.frameTime(node, [&](int) {
        for (unsigned i = 0; i < root.getNumChildren(); ++i)
            nudge(*root.getChild(i));
    });
    std::printf("  moving all        %8.3f ms a frame\n", all);
}

void smallShapes(const Options& options)
{
    Bench bench(options, carView);
    std::printf("empty frame         %8.3f ms\n", bench.frameTime(new osg::Group));
    measure(bench, options, "car", test::car());
    bench.lookAt(wideView.eye);
    measure(bench, options, "bracket", bracket());
    measure(bench, options, "torus", new osgSDF::Torus(1.0, 0.35));
}

void multisampling(const Options& options)
{
    const NodePtr node = new SDFNode(test::car());
    const double plain = Bench(options, carView).frameTime(node);
    Bench bench(options, carView, 4);
    const double empty = bench.frameTime(new osg::Group);
    const double adaptive = bench.frameTime(node);
    const test::Picture picture = bench.keep("smooth-car");
    glEnable(GL_SAMPLE_SHADING);
    const double everySample = bench.frameTime(node);
    const test::Difference difference = compare(picture, bench.picture(), {2.0f});
    glDisable(GL_SAMPLE_SHADING);
    glDisable(GL_MULTISAMPLE_ARB);
    const double disabled = bench.frameTime(node);
    std::printf("car with 4 samples  %8.3f ms (an empty frame: %.3f)\n", adaptive, empty);
    std::printf("  marching each one %8.3f ms, so two passes are %.2f times as fast; %s\n", everySample,
                everySample / adaptive, describe(difference).c_str());
    std::printf("  with 1 sample     %8.3f ms, so antialiasing costs %.2f times\n", plain, adaptive / plain);
    std::printf("  with 4, disabled  %8.3f ms, so antialiasing costs %.2f times\n", disabled, adaptive / disabled);
}

void molecules(const Options& options)
{
    Bench bench(options, {{0, -5.0, 0}, {}});
    const double few = measure(bench, options, "molecule-1000", molecule(1000));
    const osg::ref_ptr<osgSDF::Union> middle = molecule(10000);
    measure(bench, options, "molecule-10000", middle);
    measureEdits(bench, *middle, false);
    const osg::ref_ptr<osgSDF::Union> large = molecule(100000);
    const double many = measure(bench, options, "molecule-100000", large);
    measureEdits(bench, *large, false);
    std::printf("  against 1,000     %8.2f times the frame\n", many / few);
    measure(bench, options, "molecule-1000000", molecule(1000000));
}

void twistedMolecules(const Options& options)
{
    Bench bench(options, {{0, -5.0, 0}, {}});
    for (const unsigned count : {100, 10000})
    {
        const osg::ref_ptr<osgSDF::Union> atoms = molecule(count);
        const double plain = measure(bench, options, "molecule-" + std::to_string(count), atoms);
        const osg::ref_ptr<Shape> twist = test::parse("Twist { Rate 45 }");
        twist->asOperator()->addChild(atoms);
        const double twisted = measure(bench, options, "twisted-" + std::to_string(count), twist, 1.6);
        std::printf("  against no Twist  %8.2f times the frame\n", twisted / plain);
        measureEdits(bench, *atoms, false);
    }
}

void machinedParts(const Options& options)
{
    Bench bench(options, wideView);
    measure(bench, options, "lattice", lattice(12));
    const osg::ref_ptr<osgSDF::Subtract> block = milledBlock(10000);
    measure(bench, options, "milled-block", block);
    measureEdits(bench, *block, false);
}

osg::Matrixd parkingSpace(unsigned index, unsigned count)
{
    const auto columns = static_cast<unsigned>(std::sqrt(3.5 * count));
    const unsigned row = index / columns;
    return osg::Matrixd::rotate(0.1 * (index % 7), osg::Z_AXIS) *
           osg::Matrixd::translate(0.45 * (index % columns - 0.5 * columns), 0.8 * (row - 0.5 * count / columns), 0.0);
}

View parkView(unsigned count)
{
    return {osg::Vec3d(0, -0.55, 0.95) * std::sqrt(count), {}};
}

NodePtr parked(unsigned count, const std::function<NodePtr()>& makeNode)
{
    const osg::ref_ptr<osg::Group> park = new osg::Group;
    for (unsigned i = 0; i < count; ++i)
        park->addChild(test::placed(makeNode(), parkingSpace(i, count)));
    return park;
}

void carPark(const Options& options)
{
    constexpr unsigned count = 100000;
    Bench bench(options, parkView(count));
    const osg::ref_ptr<Shape> car = test::car();
    const osg::ref_ptr<SDFNode> node = new SDFNode(car);
    for (unsigned i = 0; i < count; ++i)
        node->addInstance(parkingSpace(i, count));
    const double instanced = bench.frameTime(node);
    const test::Picture picture = bench.keep("car-park");
    const double edited = bench.frameTime(node, [&](int i) {
        node->setInstanceMatrix(static_cast<unsigned>(i), parkingSpace(static_cast<unsigned>(i), count));
    });
    const double separate = bench.frameTime(parked(count, [&] { return new SDFNode(car); }));
    std::printf("100,000 instances   %8.3f ms, covering %.1f%%; moving one %+.3f ms\n", instanced,
                picture.coveredPercent(), edited - instanced);
    std::printf("  as one node each  %8.3f ms, so instances are %.1f times as fast; %s\n", separate,
                separate / instanced, describe(compare(picture, bench.picture(), {4.0f, 1.0f})).c_str());
}

void manyNodes(const Options& options)
{
    constexpr unsigned count = 10000;
    Bench bench(options, parkView(count));
    const double ours = bench.cpuTime(parked(count, [] { return new SDFNode(test::car()); }));
    const double meshes = bench.cpuTime(parked(count, [] {
        const osg::ref_ptr<osg::Geode> geode = new osg::Geode;
        geode->addDrawable(new osg::ShapeDrawable(new osg::Box({}, 0.25f, 0.6f, 0.2f)));
        return geode;
    }));
    std::printf("10,000 nodes        %8.3f ms of CPU; as many box meshes take %.3f, so %.2f times\n", ours, meshes,
                ours / meshes);
}

void hiddenNode(const Options& options)
{
    Bench bench(options, {{0, -4.5, 0}, {}});
    bench.setRange(1.0, 10.0);
    const NodePtr node = new SDFNode(molecule(1000));
    const NodePtr wall = new osg::ShapeDrawable(new osg::Box({0, -2, 0}, 4.0f, 0.1f, 4.0f));
    const double inView = bench.frameTime(node) - bench.frameTime(new osg::Group);
    const double wallAlone = bench.frameTime(wall);
    const test::Picture expected = bench.picture();
    const double behind = bench.frameTime(test::group({node, wall})) - wallAlone;
    std::printf("behind a wall       %+8.3f ms; in view %+.3f, so %.1f%%; %s\n", behind, inView,
                100.0 * behind / inView, describe(compare(bench.picture(), expected)).c_str());
}

struct FirstNode : osg::NodeVisitor
{
    FirstNode() : osg::NodeVisitor(TRAVERSE_ALL_CHILDREN) {}
    void apply(osg::Geode& geode) override { found = found ? found.get() : dynamic_cast<SDFNode*>(&geode); }

    osg::ref_ptr<SDFNode> found;
};

}

const std::vector<Case>& cases()
{
    static const std::vector<Case> all{
        {"small", "the car, a bracket and a torus, against the simple method", smallShapes},
        {"multisampling", "the car with 4 samples", multisampling},
        {"molecules", "1,000 to 1,000,000 blended atoms, and edits", molecules},
        {"warps", "100 and 10,000 atoms in a Twist, against the same without", twistedMolecules},
        {"parts", "a strut lattice, and a block with 10,000 cuts", machinedParts},
        {"park", "100,000 cars, as instances and as nodes", carPark},
        {"nodes", "the CPU time of 10,000 nodes, against meshes", manyNodes},
        {"glsl", "user GLSL against a hand-written marcher", runGlsl},
        {"terrain", "endless terrain", runTerrain},
        {"repeats", "repetition at several counts, and the costlier shapes", runRepeats},
        {"profiles", "the enclosure as its width changes, and each shape that is made of profiles", runParts},
        {"editor", "the editor's frames while a figure of 500 strokes is sculpted", runEditor},
        {"shells", "a Shell of 20 parts against the model alone, and edits to it", runShells},
        {"effects", "shadows, reflections, a cloud and an envelope, against the picture without", runEffects},
        {"start", "the first frame of highlands.osgt; run it alone, twice, with one --shader-cache", runStart},
        {"scenes", "highlands.osgt and radar.osgt, against full resolution", runScenes},
        {"lit", "100 nodes and 20 meshes that move in a LitScene, against a plain group and a shadow map", runLitScene},
        {"domes", "16 translucent nodes that cross, against one Assembly", runDomes},
        {"gallery", "the robot cell, the still life and the fjord, against full resolution", runGallery},
        {"edges", "three example scenes with smoothed edges, against unsmoothed", runEdges},
        {"general", "the general programs, against each shape's own", runGeneral},
        {"stalls", "the longest frame after each kind of change; run it alone, with a new --shader-cache", runStalls},
        {"prepared", "the same with the general programs prepared", runPreparedStalls},
        {"watchdog", "the longest draw call of some very slow frames", runWatchdog},
        {"files", "saving, loading and the first frame, at 10,000 and 100,000 shapes", runFiles},
        {"queries", "picks, distances and meshing on the CPU", runQueries},
        {"scaling", "edits, exports and picks of many parts, against a tenth as many", runScaling},
        {"cut", "a cutter of 20 parts in 1,000,000 triangles, against the model alone", runCut},
        {"sensors", "16 sensors over OSG's lz.osgt, against osgSim's unblocked segments", runSensors},
        {"clearances", "clearances against FCL, and the volume of a milled block", runClearances},
        {"milling", "100,000 moves of a cutter", runMilling},
        {"grid", "a level set of 512 voxels a side, against the shape that it samples", runGrid},
        {"hidden", "a molecule behind a wall", hiddenNode}};
    return all;
}

void runFile(const Options& options, const std::string& path, const std::optional<View>& view)
{
    FirstNode first;
    const double load = millisecondsOf([&] {
        if (const NodePtr scene = osgDB::readRefNodeFile(path))
            scene->accept(first);
    });
    if (!first.found || !first.found->getShape())
        throw std::runtime_error(path + " is neither a case nor a scene with an SDFNode");
    const osg::ref_ptr<Shape> shape = osg::clone(first.found->getShape(), osg::CopyOp::DEEP_COPY_ALL);
    if (options.isCpuOnly)
        return measureQueries(osgDB::getStrippedName(path), *shape);
    const osg::BoundingSphere bound = first.found->getBound();
    Bench bench(options, view.value_or(View{bound.center() + wideView.eye * 0.65 * bound.radius(), bound.center()}));
    measure(bench, options, osgDB::getStrippedName(path), shape);
    std::printf("  loading           %8.1f ms\n", load);
    measureShadows(bench, osgDB::getStrippedName(path), *shape);
    if (shape->asOperator() && shape->asOperator()->getNumChildren() > 1)
        measureEdits(bench, *shape->asOperator(), true);
}

}
