#pragma once

#include "MeshTree.h"
#include "Readers.h"

#include <osgSDF/Query>

#include <osgDB/Options>

#include <map>
#include <memory>
#include <set>

namespace scad {

/** What the statements of one file share while they are evaluated. */
struct Context
{
    osg::ref_ptr<const osgDB::Options> options;
    /** Each with its line. */
    std::vector<std::string> warnings = {}, notices = {};

    // By the path of a file. Those of a picture are apart if it is inverted.
    std::map<std::string, Facets> meshes = {};
    std::map<std::pair<std::string, bool>, Heights> heights = {};
    std::map<const Heights*, osg::ref_ptr<osgSDF::Shape>> heightFields = {};
    /** Without these, each level of nesting would double the work below it. */
    std::map<const Statement*, Facets> baked = {};
    std::map<const Statement*, osg::Matrixd> resizings = {};

    /** Apart from the process's own, which the host may have changed. It is loaded by the first text(). */
    std::shared_ptr<void> fontconfig = {};

    std::size_t spent = 0;
    std::set<std::string> reported = {};

    /** Counts corners and triangles that are made or moved, and throws past the limit. */
    void spend(std::size_t count)
    {
        if ((spent += count) > 100000000)
            throw Error("The model needs over 100,000,000 corners and facets in all. Lower $fn.");
    }

    Meter meter()
    {
        return [this](std::size_t count) { spend(count); };
    }

    /** Adds a message to one of the two lists, unless it has been given before. */
    void report(std::vector<std::string>& list, const Statement& statement, const std::string& message)
    {
        if (reported.insert(message).second)
            list.push_back(statement.place() + ": " + message);
    }
    void warn(const Statement& statement, const std::string& message) { report(warnings, statement, message); }
};

/** Runs a function, and gives an error in it the statement's line, unless it has one. */
template <class Function>
auto within(const Statement& statement, Function function)
{
    try
    {
        return function();
    }
    catch (const PlacedError&)
    {
        throw;
    }
    catch (const Error& error)
    {
        throw PlacedError(statement.place() + ": " + error.what());
    }
}

/** What a 2D statement covers. */
Region regionOf(const Statement& statement, Context& context);
/** What its children cover together, or the drawing that an old extrusion names. */
Region regionBelow(const Statement& statement, Context& context);

/** Meshes whose union is a 3D statement's solid. A difference or an intersection is baked. */
std::vector<Facets> partsOf(const Statement& statement, Context& context);
/** The union of its children, with its booleans as they are. */
MeshTree treeBelow(const Statement& statement, Context& context);
/** The Minkowski sum of its children, but for one. */
std::vector<Facets> sumBelow(const Statement& statement, Context& context, const Statement* except = nullptr);
/** Meshes a shape, to a 2,000th of its size. */
Facets bake(osgSDF::Shape& shape, Context& context);

/** Of a multmatrix or a resize, for row vectors. Nothing if it flattens its children, which then vanish. */
std::optional<osg::Matrixd> matrixOf(const Statement& statement, Context& context);

/** Null if it is empty. A 2D statement becomes a plate from z = 0 to 1. */
osg::ref_ptr<osgSDF::Shape> shapeOf(const Statement& statement, Context& context);

}
