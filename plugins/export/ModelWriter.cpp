#include "ModelWriter.h"

#include <osgSDF/FileNames>

#include <osgDB/FileNameUtils>
#include <osgDB/Options>

#include <charconv>
#include <filesystem>
#include <fstream>
#include <random>

namespace exporting {
namespace {

namespace fs = std::filesystem;

double toleranceOf(const osgDB::Options* options)
{
    const std::string text = options ? options->getPluginStringData("tolerance") : "";
    const char* const end = text.data() + text.size();
    double tolerance = 0.0;
    if (!text.empty() &&
        (std::from_chars(text.data(), end, tolerance).ptr != end || !(tolerance > 0.0) || std::isinf(tolerance)))
        throw std::runtime_error("tolerance must be a number over 0, and not \"" + text + "\".");
    return tolerance;
}

void writeFile(const fs::path& path, std::string_view bytes, std::ios::openmode mode = std::ios::trunc)
{
    errno = 0;
    std::ofstream file(path, std::ios::binary | mode);
    file << bytes;
    file.close();
    if (!file)
        throw std::runtime_error(std::generic_category().message(errno != 0 ? errno : EIO) + ".");
}

/** Keeps the permissions, and writes through a symbolic link. */
void replaceFile(const std::string& name, const std::string& bytes)
{
    const fs::path path = fs::weakly_canonical(osgSDF::toPath(name));
    const fs::file_status old = fs::status(path);
    // A rename would replace a device or a read-only file without complaint.
    if (fs::exists(old) && !fs::is_regular_file(old))
        return writeFile(path, bytes);
    if (fs::exists(old))
        writeFile(path, "", std::ios::app);
    const fs::path partial = fs::path(path) += "." + std::to_string(std::random_device()()) + ".partial";
    std::error_code ignored;
    try
    {
        writeFile(partial, bytes);
        if (fs::exists(old))
            fs::permissions(partial, old.permissions(), ignored);
        fs::rename(partial, path);
    }
    catch (const std::exception&)
    {
        fs::remove(partial, ignored);
        throw;
    }
}

}

ModelWriter::ModelWriter(const std::string& extension, const std::string& description)
{
    supportsExtension(extension, description);
    supportsOption("tolerance=<length>", "Of the meshes of shapes. The default is a thousandth of each solid.");
}

ModelWriter::WriteResult ModelWriter::writeNode(const osg::Node& node, const std::string& name,
                                                const Options* options) const
{
    if (!acceptsExtension(osgDB::getLowerCaseFileExtension(name)))
        return WriteResult::FILE_NOT_HANDLED;
    try
    {
        replaceFile(name, encode(modelOf(node, toleranceOf(options))));
        return WriteResult::FILE_SAVED;
    }
    catch (const std::exception& error)
    {
        return std::string(error.what());
    }
}

ModelWriter::WriteResult ModelWriter::writeNode(const osg::Node& node, std::ostream& stream,
                                                const Options* options) const
{
    try
    {
        if (!(stream << encode(modelOf(node, toleranceOf(options)))))
            throw std::runtime_error("The stream cannot be written.");
        return WriteResult::FILE_SAVED;
    }
    catch (const std::exception& error)
    {
        return std::string(error.what());
    }
}

ModelWriter::WriteResult ModelWriter::writeObject(const osg::Object& object, const std::string& name,
                                                  const Options* options) const
{
    return object.asNode() ? writeNode(*object.asNode(), name, options) : WriteResult::FILE_NOT_HANDLED;
}

ModelWriter::WriteResult ModelWriter::writeObject(const osg::Object& object, std::ostream& stream,
                                                  const Options* options) const
{
    return object.asNode() ? writeNode(*object.asNode(), stream, options) : WriteResult::FILE_NOT_HANDLED;
}

}
