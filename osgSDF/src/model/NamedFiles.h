#pragma once

#include <osgSDF/src/model/Property.h>

#include <osg/Node>
#include <osgDB/Archive>
#include <osgDB/Registry>

// The files that properties name: text here, images in Images.cpp and triangles in Models.cpp. All of it throws Error.

namespace osgSDF {

/** The entry for a property that is given as a string. If that names a file, it is read. */
Entry textEntry(const Property& property, const std::string& text, const osgDB::Options* options);

/** While one of these lasts, this thread loads each file of a Kind::Loaded property only once. They may nest. */
class LoadScope
{
public:
    LoadScope();
    LoadScope(const LoadScope&) = delete;
    LoadScope& operator=(const LoadScope&) = delete;
    ~LoadScope();
};

/** Reads a scene through OSG's plugins. The entry has its name and its path, and the scene is never null. */
std::pair<Entry, osg::ref_ptr<osg::Node>> sceneEntry(const std::string& name, const osgDB::Options* options,
                                                     const std::string& pseudoLoader = {});

/** Marks a file as open while an OSG plugin reads it. Its shapes may name further files, and this finds a cycle. */
class OpenFile
{
public:
    /** Throws Error if this thread is reading it already. */
    OpenFile(const std::string& name, const osgDB::Options* options);
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;
    ~OpenFile();

    /** Empty if it is not on disk. An archive or a read callback may still have it. */
    const std::string& path() const { return _path; }

    /** Reads it, with read(reader) for a Registry or an Archive. */
    template <class Read>
    osgDB::ReaderWriter::ReadResult read(Read read) const
    {
        return _archive ? read(*_archive) : read(*osgDB::Registry::instance());
    }
    /** The error for a file that cannot be read: `message` if it is there. */
    Error failure(const std::string& message) const;

private:
    std::string _name;
    /** That of the scene, if it holds the file. */
    osg::ref_ptr<osgDB::Archive> _archive;
    std::string _path;
};

std::size_t numberCountOfImage(const Property& property, double width, double height);

Entry imageEntry(const Property& property, const std::string& name, const osgDB::Options* options);
Entry imageEntry(const Property& property, const osg::Image& image);
/** From the width, the height, and the pixels. */
Entry imageEntry(const Property& property, const std::vector<double>& numbers);
Entry imageEntry(const Property& property, double width, double height, std::vector<float> values);

/** A copy of an entry's pixels, or null if it has none. */
osg::ref_ptr<osg::Image> imageOf(const Entry& entry);

constexpr std::size_t mostModelTriangles = 5000000;

/** In the space of the node's parent. `title` is for messages. */
Model modelOf(const osg::Node& node, const std::string& title);

/** The same without its Billboards. */
Model groundOf(const osg::Node& terrain);

/** The last line of an OBJ file of ours. OSG takes Y to be up when it reads OBJ files, but not when it writes them. */
constexpr std::string_view uprightObjMark = "# osgSDF: Z is up";

Entry modelEntry(const std::string& name, const osgDB::Options* options);

/**
 * The entry for an image, a model or a volume. It shares its data with any other that is alive, in any scene, unless
 * the file has changed since.
 */
Entry sharedEntry(const Property& property, const std::string& name, const osgDB::Options* options);

/** A name by which a scene in `folder` finds the entry's file: its own if it can. Nothing if it is not on disk. */
std::optional<std::string> nameFrom(const std::string& folder, const Entry& entry);

}
