// Runs a G-code file on a block of stock, live, and reports the volume that it removes.

#include "Job.h"

#include <common/Arguments.h>

#include <osg/MatrixTransform>
#include <osgDB/WriteFile>
#include <osgDB/fstream>
#include <osgGA/TrackballManipulator>
#include <osgViewer/Viewer>

#include <iostream>
#include <set>

namespace {

using common::require;

constexpr const char* usage =
    "Usage: sdfmill [options] FILE\n\nLengths are in millimetres, and the path is that of the tool's tip.\n\n"
    "  --flat D, --ball D     An end mill of that diameter. The default is --flat 6.\n"
    "  --vee D ANGLE          A V cutter. Give several tools for T1, T2 and so on.\n"
    "  --stock X Y Z X Y Z    Its least and greatest corner. The default lies around the cuts, with its top at 0.\n"
    "  --voxel SIZE           The default suits the cuts, within 1/400 to 1/2000 of the stock.\n"
    "  --no-window            Only report the volume.\n"
    "  -o FILE                Save the result, as .osgb, .vdb, .stl and so on.\n";

std::vector<mill::Tool> readTools(osg::ArgumentParser& arguments)
{
    std::vector<mill::Tool> tools;
    for (int i = 1; i < arguments.argc();)
    {
        const std::string option = arguments[i];
        if (option != "--flat" && option != "--ball" && option != "--vee")
        {
            ++i;
            continue;
        }
        // Each may be given several times, so it is read from a command line of its own.
        int count = std::min(option == "--vee" ? 4 : 3, arguments.argc() - i + 1);
        std::vector<char*> words(arguments.argv() + i - 1, arguments.argv() + i - 1 + count);
        arguments.remove(i, count - 1);
        words.front() = arguments[0];
        words.push_back(nullptr);
        osg::ArgumentParser own(&count, words.data());
        mill::Tool& tool = tools.emplace_back(mill::Tool{option == "--flat" ? mill::Tool::flat : mill::Tool::ball});
        if (const auto vee = common::readNumbers<double, 2>(own, "--vee"))
            tool = {mill::Tool::vee, (*vee)[0], (*vee)[1]};
        common::readNumber(own, option, tool.diameter);
        require(tool.diameter > 0.0 && tool.angle > 0.0 && tool.angle < 180.0,
                option + " needs a diameter over 0, and any angle between 0 and 180.");
    }
    return tools.empty() ? std::vector<mill::Tool>(1) : tools;
}

/** A program that has just one tool may give it any number. */
std::vector<const mill::Tool*> toolsOfMoves(const std::vector<mill::Move>& moves, const std::vector<mill::Tool>& tools)
{
    std::set<unsigned> numbers;
    std::vector<const mill::Tool*> chosen;
    for (const mill::Move& move : moves)
    {
        if (move.tool > 0)
            numbers.insert(move.tool);
        const std::size_t index = tools.size() == 1 && numbers.size() <= 1 ? 0 : std::max(move.tool, 1u) - 1;
        require(index < tools.size() && (numbers.size() <= 1 || tools.size() > 1),
                "line " + std::to_string(move.line) + ": It cuts with T" + std::to_string(move.tool) +
                    ", but too few tools are given.");
        chosen.push_back(&tools[index]);
    }
    return chosen;
}

osg::BoundingBoxd stockAround(const std::vector<mill::Move>& moves, const std::vector<const mill::Tool*>& tools)
{
    osg::BoundingBoxd box;
    for (std::size_t i = 0; i < moves.size(); ++i)
        for (const osg::Vec3d& point : moves[i].points)
            for (const double side : {-1.0, 1.0})
                if (point.z() < 0.0)
                    box.expandBy(point + osg::Vec3d(side, side, -0.5) * tools[i]->diameter);
    require(box.valid(), "No move goes below Z0. Give the --stock.");
    box.zMax() = 0.0;
    return box;
}

/** What resolves the narrowest tool, and the depth of the cuts. */
double voxelFor(const std::vector<mill::Move>& moves, const std::vector<const mill::Tool*>& tools, double top)
{
    double depth = 0.0, width = HUGE_VAL;
    for (std::size_t i = 0; i < moves.size(); ++i)
    {
        depth = std::max(depth, top - moves[i].points.back().z());
        width = std::min(width, tools[i]->diameter);
    }
    return std::min(width / 8, depth > 0.0 ? depth / 4 : HUGE_VAL);
}

void run(osg::ArgumentParser& arguments)
{
    const std::vector<mill::Tool> given = readTools(arguments);
    const auto corners = common::readNumbers<double, 6>(arguments, "--stock");
    const auto voxel = common::readNumbers<double, 1>(arguments, "--voxel");
    std::string output;
    arguments.read("-o", output);
    std::optional<osgViewer::Viewer> viewer;
    if (!arguments.read("--no-window"))
        viewer.emplace(arguments);
    const std::string name = common::readScene(arguments);
    osgDB::ifstream file(name.c_str());
    require(file.good(), name.empty() ? "Give a G-code file. See --help." : "Cannot read \"" + name + "\".");
    const std::vector<mill::Move> moves = mill::readGCode(file, 0.001);
    const std::vector<const mill::Tool*> tools = toolsOfMoves(moves, given);

    const osg::BoundingBoxd stock = corners ? osg::BoundingBoxd((*corners)[0], (*corners)[1], (*corners)[2],
                                                                (*corners)[3], (*corners)[4], (*corners)[5])
                                            : stockAround(moves, tools);
    const osg::Vec3d size = stock._max - stock._min;
    require(std::min({size.x(), size.y(), size.z()}) > 0.0, "--stock needs its least corner first.");
    const double longest = std::max({size.x(), size.y(), size.z()}), needed = voxelFor(moves, tools, stock.zMax());
    const double side = voxel ? voxel->front() : std::clamp(needed, longest / 2000, longest / 400);
    if (side > 2.0 * needed)
        std::cerr << "sdfmill: The volume will be rough. These cuts need a --voxel of " << needed << "." << std::endl;
    mill::Job job(stock, side);

    const osg::ref_ptr<osgSDF::SDFNode> cutter = new osgSDF::SDFNode;
    const osg::ref_ptr<osg::MatrixTransform> spindle = new osg::MatrixTransform;
    spindle->addChild(cutter);
    if (viewer)
    {
        const osg::ref_ptr<osg::Group> scene = new osg::Group;
        scene->addChild(&job.node());
        scene->addChild(spindle);
        viewer->setSceneData(scene);
        viewer->setCameraManipulator(new osgGA::TrackballManipulator);
        viewer->getCameraManipulator()->setHomePosition(stock.center() + osg::Vec3d(1, -2, 2.5) * stock.radius(),
                                                        stock.center(), osg::Z_AXIS);
        viewer->home();
    }
    // A job takes about a thousand frames.
    for (std::size_t i = 0; i < moves.size(); ++i)
    {
        job.cut(*tools[i], moves[i].points);
        if (i == 0 || tools[i] != tools[i - 1])
            cutter->setShape(tools[i]->shape(size.z()).get());
        spindle->setMatrix(osg::Matrixd::translate(moves[i].points.back()));
        if (viewer && !viewer->done() && i % (moves.size() / 1000 + 1) == 0)
            viewer->frame();
    }
    std::cout << moves.size() << " moves removed " << job.removedVolume() << " mm^3." << std::endl;
    require(output.empty() || osgDB::writeNodeFile(job.node(), output), "Cannot write \"" + output + "\".");
    while (viewer && !viewer->done())
        viewer->frame();
}

}

int main(int argc, char** argv)
{
    osg::ArgumentParser arguments(&argc, argv);
    try
    {
        if (arguments.read("--help"))
            std::cout << usage;
        else
            run(arguments);
        return 0;
    }
    catch (const std::exception& error)
    {
        std::cerr << "sdfmill: " << error.what() << std::endl;
        return 1;
    }
}
