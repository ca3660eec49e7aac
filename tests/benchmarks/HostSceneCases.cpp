// The benchmarks of fields that act on a host's scene: cuts, sensors, clearances, milling and sampled fields.

#include "Cases.h"

#include "Scenes.h"

#include <mill/Job.h>
#include <oracles/Oracles.h>
#include <support/Meshes.h>

#include <osgSDF/CutNode>
#include <osgSDF/SensorNode>

#include <osgDB/ReadFile>
#include <osgSim/HeightAboveTerrain>
#include <osgSim/SphereSegment>

#include <algorithm>
#include <cstdio>

namespace bench {
namespace {

using osgSDF::Query;
using osgSDF::SDFNode;
using test::NodePtr;

/** A closed, lumpy ball of 1,000,000 triangles. */
NodePtr lumpyBall()
{
    constexpr int rings = 501, around = 1000;
    const auto pointAt = [](double ring, double step) {
        const double polar = osg::PI * ring / rings, azimuth = 2 * osg::PI * step / around;
        const osg::Vec3d way(std::sin(polar) * std::cos(azimuth), std::sin(polar) * std::sin(azimuth), std::cos(polar));
        return way * (1.0 + 0.06 * std::sin(9 * way.x()) * std::sin(8 * way.y() + 1) * std::sin(7 * way.z() + 2));
    };
    const osg::ref_ptr<osg::Vec3Array> points = new osg::Vec3Array,
                                       normals = new osg::Vec3Array(osg::Array::BIND_PER_VERTEX);
    const osg::ref_ptr<osg::DrawElementsUInt> triangles = new osg::DrawElementsUInt(GL_TRIANGLES);
    const auto indexOf = [](int ring, int step) { return ring * around + (ring % rings == 0 ? 0 : step % around); };
    for (int ring = 0; ring <= rings; ++ring)
        for (int step = 0; step < around; ++step)
        {
            points->push_back(pointAt(ring, step));
            const double off = std::clamp<double>(ring, 0.6, rings - 0.6);
            const osg::Vec3d normal = (pointAt(off + 0.5, step) - pointAt(off - 0.5, step)) ^
                                      (pointAt(off, step + 0.5) - pointAt(off, step - 0.5));
            normals->push_back(normal / normal.length());
            const int a = indexOf(ring, step), b = indexOf(ring + 1, step), c = indexOf(ring + 1, step + 1),
                      d = indexOf(ring, step + 1);
            if (ring < rings - 1)
                triangles->asVector().insert(triangles->end(), {GLuint(a), GLuint(b), GLuint(c)});
            if (ring > 0 && ring < rings)
                triangles->asVector().insert(triangles->end(), {GLuint(a), GLuint(c), GLuint(d)});
        }
    const osg::ref_ptr<osg::Geometry> mesh = new osg::Geometry;
    mesh->setUseVertexBufferObjects(true);
    mesh->setVertexArray(points);
    mesh->setNormalArray(normals);
    mesh->addPrimitiveSet(triangles);
    return mesh;
}

/** A hub with 19 pins. */
osg::ref_ptr<osgSDF::Shape> burr()
{
    const osg::ref_ptr<osgSDF::Union> all = new osgSDF::Union;
    all->setColor(osg::Vec3(0.9f, 0.4f, 0.1f));
    all->addChild(new osgSDF::Sphere(0.3));
    test::Random random(2);
    for (int i = 1; i < 20; ++i)
    {
        const test::ShapePtr pin =
            test::parse(i % 2 == 0 ? "Box { Size 0.16 0.12 0.4 }" : "Cylinder { Radius 0.08 Height 0.4 }");
        pin->setRotation(random.vector(0, 180));
        pin->setPosition(random.direction() * 0.33);
        all->addChild(pin);
    }
    return all;
}

double medianOf(std::vector<double> values)
{
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

}

void runCut(const Options& options)
{
    const NodePtr model = lumpyBall();
    const osg::ref_ptr<osgSDF::CutNode> cut = new osgSDF::CutNode(burr());
    cut->addChild(model);
    const auto move = [&](int frame) {
        cut->getShape()->setRotation({0.0, 0.0, 3.0 * frame});
        cut->getShape()->setPosition({0.35 + 0.3 * std::sin(0.1 * frame), -0.7, 0.4 + 0.1 * std::cos(0.1 * frame)});
    };
    move(0);
    for (const auto& [samples, scale] : {std::pair(1, 0.5), {1, 1.0}, {4, 0.5}})
    {
        cut->getShape()->setScale(osg::Vec3d(1, 1, 1) * scale);
        Bench bench(options, wideView, samples);
        const double plain = bench.frameTime(model);
        const double first = bench.firstFrame(cut), still = bench.frameTime(cut), moving = bench.frameTime(cut, move);
        std::printf("cut, %d samples, %.1f across: the model alone %.3f ms; the cutter adds %.3f ms, or %.3f ms as it "
                    "moves (%.2f "
                    "times); first frame %.0f ms\n",
                    samples, 1.1 * scale, plain, still - plain, moving - plain, moving / plain, first);
        move(0);
        const test::Picture picture = bench.keep("cut" + std::to_string(samples) + (scale < 1.0 ? "" : "-large"));
        bench.printProfile();
        std::printf("  it changes %d pixels\n", changedPixels(picture, bench.draw(model)));
    }
}

void runSensors(const Options& options)
{
    const NodePtr terrain = osgDB::readRefNodeFile("lz.osgt");
    if (!terrain)
        return void(std::printf("sensors: put OpenSceneGraph-Data in OSG_FILE_PATH\n"));
    const osg::Vec3d center = terrain->getBound().center();
    const test::ShapePtr shape =
        test::parse("SphereSector { Range 0 130 Azimuth 300 60 Elevation -30 25 Color 0.2 0.7 1 0.15 }");
    const osg::ref_ptr<osg::Group> ours = test::group({terrain}), meshes = test::group({terrain});
    std::vector<osg::Vec3d> homes;
    for (int i = 0; i < 16; ++i)
    {
        osg::Vec3d& home = homes.emplace_back(center + osg::Vec3d(i % 4 - 1.5, (i >> 2) - 1.5, 5.0) * 150.0);
        home.z() += 20.0 - osgSim::HeightAboveTerrain::computeHeightAboveTerrain(terrain, home);
        const osg::ref_ptr<osgSDF::SensorNode> sensor = new osgSDF::SensorNode(shape);
        sensor->setOccluders(terrain.get());
        sensor->setSeenColor({0, 1, 0, 0.3f});
        sensor->setUnseenColor({1, 0, 0, 0.3f});
        sensor->setEdgeLines(true);
        sensor->setSpokes(true);
        sensor->setGroundLine(true);
        ours->addChild(test::placed(sensor, {}));
        const osg::ref_ptr<osgSim::SphereSegment> segment =
            new osgSim::SphereSegment({}, 130, -1.047f, 1.047f, -0.524f, 0.436f, 30);
        segment->setAllColors({0.2f, 0.7f, 1, 0.15f});
        meshes->addChild(test::placed(segment, {}));
    }
    const auto move = [&](int frame) {
        for (unsigned i = 0; i < 16; ++i)
            for (osg::Group* scene : {ours.get(), meshes.get()})
                static_cast<osg::MatrixTransform*>(scene->getChild(i + 1))
                    ->setMatrix(osg::Matrixd::translate(0, 10, 0) *
                                osg::Matrixd::rotate(0.02 * frame + i, osg::Z_AXIS) *
                                osg::Matrixd::translate(homes[i]));
    };
    move(0);
    Bench bench(options, {center + osg::Vec3d(250, -900, 750), center});
    const double alone = bench.frameTime(terrain), baseline = bench.frameTime(meshes, move);
    bench.keep("segments");
    const double moving = bench.frameTime(ours, move);
    std::printf("sensors: 16 that move %.3f ms, of which the CPU's %.3f ms; the terrain alone %.3f ms, and with 16 "
                "osgSim::SphereSegments, which nothing blocks, %.3f ms (%.1f times)\n",
                moving, bench.cpuTime(ours), alone, baseline, moving / baseline);
    bench.keep("sensors");
    bench.printProfile();
}

void runClearances(const Options& /*options*/)
{
    const osg::ref_ptr<SDFNode> first = new SDFNode(bracket());
    const auto second = test::nodeOf(
        "Union { Blend 0.2 Torus { MajorRadius 0.6 MinorRadius 0.15 } Cone { Radius 0.3 Position 0.6 0 0.3 } }");
    std::vector<osg::Matrixd> poses;
    for (test::Random random(1); poses.size() < 200;)
    {
        const double angle = random.between(0, 6);
        osg::Matrixd pose = osg::Matrixd::rotate(angle, random.direction());
        pose.setTrans(random.atDistance(1.2, 2.8));
        if (Query(*first).getClearance(Query(*second, pose)).value().distance > 0.01)
            poses.push_back(pose);
    }
    const auto measure = [&](const auto& distanceAt) {
        distanceAt(poses.back());
        std::vector<double> distances;
        const double time = millisecondsOf(
            [&] { std::transform(poses.begin(), poses.end(), std::back_inserter(distances), distanceAt); });
        return std::pair(time / static_cast<double>(poses.size()), distances);
    };
    const auto [time, distances] =
        measure([&](const osg::Matrixd& pose) { return Query(*first).getClearance(Query(*second, pose))->distance; });
    std::printf("clearances: the mean of 200 poses, on one core: %.4f ms between two shapes\n", time);
    for (const double tolerance : {3e-3, 1e-3, 3e-4, 1e-4})
    {
        const osgSDF::Tessellation a = Query(*first).tessellate({tolerance, {}, {}}),
                                   b = Query(*second).tessellate({tolerance, {}, {}});
        const auto [fclTime, fclDistances] = measure(oracle::meshDistance(test::cornersOf(a), test::cornersOf(b)));
        const double mixed = measure([&](const osg::Matrixd& pose) {
                                 return Query(*first).getClearance(*b.geometry, pose)->distance;
                             }).first;
        double worst = 0.0;
        for (std::size_t i = 0; i < poses.size(); ++i)
            worst = std::max(worst, std::abs(distances[i] - fclDistances[i]));
        std::printf("  FCL on %7zu triangles %.4f ms, so ours is %.2f times as fast; they differ by up to %.1e; a "
                    "shape and a mesh %.4f ms\n",
                    a.triangles.size() + b.triangles.size(), fclTime, fclTime / time, worst, mixed);
    }
    const osg::ref_ptr<SDFNode> block = new SDFNode(milledBlock(2000));
    for (const double tolerance : {1e-3, 1e-4})
    {
        double volume = 0.0;
        const double milliseconds = millisecondsOf([&] { volume = Query(*block).getVolume(tolerance); });
        std::printf("  the volume after 2,000 cuts, to %.0e: %.6f in %.0f ms\n", tolerance, volume, milliseconds);
    }
}

void runMilling(const Options& options)
{
    mill::Job job({0, 0, -20, 100, 100, 0}, 0.25);
    Bench bench(options, {{110, -110, 130}, {50, 50, -10}});
    bench.draw(&job.node());
    // Five passes of a ball cutter over waves, each deeper than the last, in steps of 0.5 mm.
    const auto pointAt = [](int move) {
        const int row = move / 180 % 112, step = move % 180, pass = move / (180 * 112);
        const double x = 5.0 + 0.5 * (row % 2 == 0 ? step : 179 - step),
                     y = 5.0 + 0.8 * (pass % 2 == 0 ? row : 111 - row);
        return osg::Vec3d(x, y, -3.0 - 1.5 * pass + 2.0 * std::sin(0.15 * x) * std::cos(0.12 * y));
    };
    int moves = 0;
    const auto cut = [&](int /*frame*/) {
        job.cut({mill::Tool::ball}, {pointAt(moves), pointAt(moves + 1)});
        ++moves;
    };
    std::printf("milling: 100 x 100 x 20 mm at 0.25 mm, with a 6 mm ball; the median of the 100 moves around each\n");
    for (const int mark : {100, 1000, 10000, 100000})
    {
        while (moves < mark - 50)
            cut(0);
        std::vector<double> times;
        while (moves < mark + 50)
            times.push_back(millisecondsOf([&] { cut(0); }));
        bench.frame();
        std::vector<double> readied, frames;
        for (int i = 0; i < 21; ++i)
            readied.push_back(millisecondsOf([&] { cut(0), job.node().getBound(); }));
        for (int i = 0; i < 21; ++i)
            frames.push_back(millisecondsOf([&] {
                cut(0);
                bench.frame();
            }));
        std::printf("  move %6d: %.3f ms, at most %.3f ms; with its bricks %.3f ms, and its frame %.3f ms; %.1f MB\n",
                    mark, medianOf(times), *std::max_element(times.begin(), times.end()), medianOf(readied),
                    medianOf(frames), static_cast<double>(job.grid().getMemoryBytes()) / 1e6);
    }
    bench.keep("milling");
    mill::Job pocket({0, 0, -20, 100, 100, 0}, 0.25);
    for (int row = 0; row <= 20; ++row)
        pocket.cut({}, {{20.03, 20.07 + 3 * row, -8.1}, {80.03, 20.07 + 3 * row, -8.1}});
    pocket.cut({}, {{20.03, 20.07, -8.1}, {20.03, 80.07, -8.1}, {80.03, 80.07, -8.1}, {80.03, 20.07, -8.1}});
    std::printf("  a pocket's volume is off by %.4f%%\n",
                100.0 * pocket.removedVolume() / (8.1 * (66 * 66 - 9 * (4 - osg::PI))) - 100.0);
}

void runGrid(const Options& options)
{
    const osg::ref_ptr<osgSDF::Shape> source = test::parse("Subtract { Blend 0.05 Box { Size 1.8 1.8 1.8 Rounding 0.3 "
                                                           "} Repeat { Spacing 0.6 0.6 0.6 Sphere { Radius 0.33 } } }");
    const osg::ref_ptr<osgSDF::Grid> grid = new osgSDF::Grid;
    const double sampling = millisecondsOf([&] { grid->sample(*source, 1.8 / 505); });
    const NodePtr node = new SDFNode(grid);
    Bench bench(options, {wideView.eye * 1.3, {}});
    bench.setRange(2.0, 10.0);
    const double baseline = bench.frameTime(new SDFNode(source));
    const test::Picture expected = bench.picture();
    const double first = bench.firstFrame(node), time = bench.frameTime(node);
    const test::Picture picture = bench.keep("grid");
    std::printf(
        "grid: %d voxels a side, %.0f MB, sampled in %.0f ms; first frame %.0f ms; then %.3f ms, %.2f times its "
        "source's; it covers %.0f%%, and %.2f%% of that differs\n",
        grid->getCounts().x(), static_cast<double>(grid->getMemoryBytes()) / 1e6, sampling, first, time,
        time / baseline, picture.coveredPercent(), 100.0 * compare(picture, expected, {12.0f}).fraction());
    bench.printProfile();
    const std::array patches{grid->getRegion({200, 0, 200}, {64, 64, 64}),
                             grid->getRegion({204, 0, 200}, {64, 64, 64})};
    std::printf("  with 64 x 64 x 64 voxels replaced in each frame: %.3f ms\n", bench.frameTime(node, [&](int frame) {
        grid->setRegion({200, 0, 200}, *patches[frame % 2]);
    }));
}

}
