#include <osgSDF/src/model/NamedFiles.h>

#include <osgSDF/FileNames>
#include <osgSDF/src/model/Volumes.h>
#include <osgSDF/src/util/WeakCache.h>

#include <osgDB/FileNameUtils>
#include <osgDB/FileUtils>
#include <osgDB/Registry>
#include <osgDB/fstream>

#include <filesystem>

namespace osgSDF {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxOpenFiles = 32;

thread_local std::vector<std::string> openFiles;
thread_local unsigned loadScopes = 0;
/** By the function that loads it, and its path or else its name. */
thread_local std::map<std::pair<std::uintptr_t, std::string>, Entry> loadedFiles;

/** Files are found as OSG finds images. Empty if it is not on disk, though an archive or a callback may have it. */
std::string findFile(const std::string& name, const osgDB::Options* options)
{
    const std::string path = osgDB::findDataFile(name, options);
    return path.empty() || osgDB::fileType(path) != osgDB::REGULAR_FILE ? "" : osgDB::getRealPath(path);
}

/** OSG's own instance of the archive has one stream, which is in the middle of the scene. So it is opened again. */
osg::ref_ptr<osgDB::Archive> archiveWith(const std::string& name, const osgDB::Options* options)
{
    if (!options || options->getDatabasePathList().empty())
        return nullptr;
    const std::string path = findFile(options->getDatabasePathList().front(), nullptr);
    const osgDB::ReaderWriter* plugin =
        path.empty() ? nullptr
                     : osgDB::Registry::instance()->getReaderWriterForExtension(osgDB::getLowerCaseFileExtension(path));
    const osg::ref_ptr<osgDB::Archive> archive =
        plugin ? plugin->openArchive(path, osgDB::Archive::READ, 4096, options).getArchive() : nullptr;
    return archive && archive->fileExists(name) ? archive : nullptr;
}

const osgDB::ReadFileCallback* readCallbackOf(const osgDB::Options* options)
{
    return options && options->getReadFileCallback() ? options->getReadFileCallback()
                                                     : osgDB::Registry::instance()->getReadFileCallback();
}

Entry textFileEntry(const std::string& name, const osgDB::Options* options)
{
    const OpenFile found(name, options);
    std::string content;
    // OSG reads text only as a shader.
    const auto readShader = [&](auto& reader) { return reader.readShader(name, options); };
    const osg::ref_ptr<osg::Shader> shader =
        found.path().empty() || readCallbackOf(options) ? found.read(readShader).getShader() : nullptr;
    if (shader && (found.path().empty() || osgDB::getRealPath(shader->getFileName()) != found.path()))
        content = shader->getShaderSource();
    else
    {
        osgDB::ifstream file(found.path().c_str(), std::ios::binary);
        content.resize(maxTextLength + 1);
        file.read(content.data(), static_cast<std::streamsize>(content.size()));
        if (!file.good() && !file.eof())
            throw found.failure("Cannot read the file \"" + name + "\".");
        content.resize(static_cast<std::size_t>(file.gcount()));
    }
    if (content.size() > maxTextLength)
        throw Error("The file \"" + name + "\" is longer than the limit of " + std::to_string(maxTextLength) +
                    " bytes.");
    return {name, {}, content, {}, {}, found.path()};
}

Entry loadedEntry(const Property& property, const std::string& name, const osgDB::Options* options)
{
    const LoadScope scope;
    const std::string path = findFile(name, options);
    const std::pair key(reinterpret_cast<std::uintptr_t>(property.load), path.empty() ? name : path);
    auto known = loadedFiles.find(key);
    if (known == loadedFiles.end())
        known = loadedFiles.emplace(key, property.load(name, options)).first;
    Entry entry = known->second;
    entry.text = name;
    return entry;
}

}

LoadScope::LoadScope()
{
    ++loadScopes;
}

LoadScope::~LoadScope()
{
    if (--loadScopes == 0)
        loadedFiles.clear();
}

std::pair<Entry, osg::ref_ptr<osg::Node>> sceneEntry(const std::string& name, const osgDB::Options* options,
                                                     const std::string& pseudoLoader)
{
    const OpenFile found(name, options);
    Entry entry{name};
    entry.path = found.path();
    // OSG would fetch it.
    if (osgDB::containsServerAddress(name))
        throw found.failure("");
    osgDB::ReaderWriter::ReadResult result =
        found.read([&](auto& reader) { return reader.readNode(name + pseudoLoader, options); });
    if (result.validNode())
        return {entry, result.getNode()};
    std::string cause = result.statusMessage();
    constexpr std::string_view ours = "osgSDF: ";
    if (const std::size_t at = cause.find(ours); at != cause.npos)
        cause.erase(0, at + ours.size());
    throw found.failure("Cannot read \"" + name + "\": " + cause.substr(0, cause.find_first_of('\n')));
}

OpenFile::OpenFile(const std::string& name, const osgDB::Options* options)
    : _name(name), _archive(archiveWith(name, options)), _path(_archive ? "" : findFile(name, options))
{
    const std::string& identity = _path.empty() ? _name : _path;
    if (std::find(openFiles.begin(), openFiles.end(), identity) != openFiles.end())
        throw Error("The file \"" + name + "\" refers to itself.");
    if (openFiles.size() == maxOpenFiles)
        throw Error("Files name other files deeper than the limit of " + std::to_string(maxOpenFiles) + ".");
    // A reader would wait for ever on a pipe or a device.
    if (std::error_code ignored;
        !_archive && _path.empty() && fs::exists(toPath(osgDB::findDataFile(name, options)), ignored))
        throw failure("");
    openFiles.push_back(identity);
}

OpenFile::~OpenFile()
{
    openFiles.pop_back();
}

Error OpenFile::failure(const std::string& message) const
{
    return Error(_path.empty() && !_archive
                     ? "Cannot find the file \"" + _name + "\", beside the scene or on OSG_FILE_PATH."
                     : message);
}

Entry textEntry(const Property& property, const std::string& text, const osgDB::Options* options)
{
    property.check(Entry{text});
    if (property.kind == Property::Kind::Loaded)
        return loadedEntry(property, text, options);
    return property.kind == Property::Kind::File     ? textFileEntry(text, options)
           : property.kind == Property::Kind::Model  ? modelEntry(text, options)
           : property.kind == Property::Kind::Volume ? volumeEntry(text, options)
           : property.kind == Property::Kind::Image  ? imageEntry(property, text, options)
                                                     : Entry{text};
}

Entry sharedEntry(const Property& property, const std::string& name, const osgDB::Options* options)
{
    property.check(Entry{name});
    Entry entry{name};
    entry.path = findFile(name, options);
    // There is no telling whether what an archive or a callback gives has changed.
    if (entry.path.empty() || readCallbackOf(options) || archiveWith(name, options))
        return textEntry(property, name, options);
    const fs::path path = toPath(entry.path);
    const std::tuple key(path, fs::last_write_time(path), fs::file_size(path), property.keyword);
    if (property.kind == Property::Kind::Model)
        entry.model = cached<Model>(key, [&] { return modelEntry(name, options).model; });
    else if (property.kind == Property::Kind::Volume)
        entry.voxels = cached<Voxels>(key, [&] { return volumeEntry(name, options).voxels; });
    else
        entry.raster = cached<Raster>(key, [&] { return imageEntry(property, name, options).raster; });
    return entry;
}

std::optional<std::string> nameFrom(const std::string& folder, const Entry& entry)
{
    std::error_code error;
    const fs::path path = toPath(entry.path);
    const fs::path base = toPath(folder.empty() ? "." : folder);
    if (!fs::is_regular_file(path, error))
        return {};
    const fs::path beside = base / toPath(entry.text);
    const fs::path found =
        fs::exists(beside, error) ? beside : toPath(osgDB::findFileInPath(entry.text, osgDB::getDataFilePathList()));
    return fs::equivalent(found, path, error) ? entry.text : toFileName(fs::proximate(path, base, error));
}

}
