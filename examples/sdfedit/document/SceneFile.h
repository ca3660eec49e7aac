#pragma once

#include "Document.h"

#include <filesystem>

// Reads and writes scene files. These throw std::runtime_error with a message for the user.

namespace sdfedit {

/** An .osgt file as it is on disk, and as the library would write the same scene. Both are empty for other files. */
struct Source
{
    std::string typed;
    std::string written;
};

struct Opened
{
    osg::ref_ptr<osg::Node> scene;
    /** About what was left out or doubtful. */
    std::string warnings;
    Source source = {};
};

/** Anything that OSG reads. The files that it names are looked for in `folders` too. */
Opened readScene(const std::filesystem::path& path, const std::vector<std::filesystem::path>& folders = {});

/** Whether the extension is .osgt or .osgb. */
bool isSavable(const std::filesystem::path& path);

/** The bytes of a file with this path, with every number in full. */
std::string encode(osg::Node& scene, const std::filesystem::path& path);

/** From the text of an .osgt file, or of what would stand in an SDF block. */
osg::ref_ptr<osg::Node> decode(const std::string& text);

/**
 * Rewrites the names of files that would not be found from there, and reads the result back before it replaces a file.
 * An .osgt file keeps the text of `source` where the scene has not changed, and is then the new source. If that fails,
 * the old text is kept in a file beside it, whose path is returned.
 */
std::filesystem::path save(Document& document, const std::filesystem::path& path, Source* source = nullptr);

}
