// The benchmarks of parameters and of the shapes that are made of profiles.

#include "Cases.h"

#include <support/Parts.h>
#include <support/Shapes.h>

#include <osgSDF/Query>

#include <osgDB/ReadFile>

#include <cstdio>

namespace bench {

void runParts(const Options& options)
{
    {
        Bench bench(options, {{110, -250, 230}, {0, -27, 0}});
        const auto node = osgDB::readRefFile<osgSDF::SDFNode>("examples/scenes/enclosure.osgt");
        const double first = bench.firstFrame(node), still = bench.frameTime(node);
        bench.keep("enclosure");
        double worst = 0.0;
        for (int i = 0; i < 60; ++i)
            worst = std::max(worst, millisecondsOf([&] { node->setParameter("width", 60.0 + i), bench.frame(); }));
        const double edited = bench.frameTime(node, [&](int i) { node->setParameter("width", 80.0 + 0.1 * (i % 50)); });
        std::printf("enclosure        %8.3f ms; first frame %.0f ms\n", still, first);
        std::printf("  a new width    %8.3f ms a frame; at worst %.1f ms\n", edited, worst);
    }
    Bench bench(options, {{3.0, -5.0, 4.0}, {}});
    const double plain = bench.frameTime(test::nodeOf("Cylinder { }"));
    std::printf("Cylinder         %8.3f ms\n", plain);
    std::vector<test::Part> parts = test::parts();
    parts.push_back(
        {"Text", "Text { String \"The quick brown\nfox jumps over\nthe lazy dog\" Size 0.5 Align Center }", 0.0});
    parts.push_back({"HullOfSizes", "Hull { Sphere { } Sphere { Radius 0.4 Position 1.5 0 0 } }", 0.0});
    for (const test::Part& part : parts)
    {
        osg::ref_ptr<osgSDF::SDFNode> node;
        const double built = millisecondsOf([&] { node = test::nodeOf(part.text); });
        const double frame = bench.frameTime(node);
        bench.keep(part.name);
        std::printf("%-16s %8.3f ms, %5.2f times the Cylinder; built in %.1f ms\n", part.name.c_str(), frame,
                    frame / plain, built);
    }
}

}
