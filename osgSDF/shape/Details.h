#pragma once

#include <osgSDF/shape/Body.h>
#include <osgSDF/shape/Property.h>

#include <osg/ref_ptr>

#include <mutex>
#include <stdexcept>

namespace osg {
class Image;
}
namespace osgDB {
class Options;
}

namespace osgSDF {

/** In bytes, in a scene or in a file of its own. */
constexpr std::size_t longestText = 1 << 20;

/** One giving of a property that is not a few numbers. */
struct Entry
{
    /** The text, or the name of a file or of a value. */
    std::string text = {};
    std::vector<double> numbers = {};
    /** What a text file holds. */
    std::string content = {};
    std::shared_ptr<const Raster> raster = {};
    /** Of a model, three for each triangle. */
    std::shared_ptr<const std::vector<osg::Vec3d>> corners = {};
};

using Entries = std::vector<Entry>;

/** What a DataShape has beside its numbers. */
struct Details
{
    struct Made
    {
        std::shared_ptr<const Body> body;
        Situation situation;
        bool isStale;
    };

    void forgetBodies()
    {
        for (Made& old : made)
            old.isStale = true;
    }

    /** For each property. */
    std::vector<Entries> entries;
    /** The last bodies, one for each level at which the shape is used. */
    std::vector<Made> made = {};
    /** What the last text compiled to. */
    std::shared_ptr<const void> compiled = {};
    /** Guards those two. */
    std::recursive_mutex mutex = {};
};

/** Why a shape cannot be made. It never leaves the library. */
struct ShapeProblem : std::runtime_error
{
    explicit ShapeProblem(const std::string& message, std::string_view inProperty = {}, std::size_t atLine = 0)
        : std::runtime_error(message), keyword(inProperty), line(atLine)
    {
    }

    /** The message, with the line if there is one. */
    std::string described() const;

    /** The property that is at fault, and the line of its text, counting from 1. Empty and 0 if there is none. */
    std::string_view keyword;
    std::size_t line;
};

// These throw ShapeProblem.
std::size_t numberCountOfImage(const Property& property, double width, double height);
Entry fileEntry(const std::string& name, const osgDB::Options* options);
Entry imageEntry(const Property& property, const std::string& name, const osgDB::Options* options);
Entry imageEntry(const Property& property, const osg::Image& image);
/** From the width, the height, and the pixels. */
Entry imageEntry(const Property& property, const std::vector<double>& numbers);

/** A copy of an entry's pixels, or null if it has none. */
osg::ref_ptr<osg::Image> imageOf(const Entry& entry);

}
