#include "Project.h"

#include "NamedFiles.h"

#include <algorithm>
#include <fstream>
#include <utility>

namespace sdfedit {

namespace fs = std::filesystem;

Project::Project(const fs::path& autosaveFolder)
    : _recentList(autosaveFolder.string() + "-recent"), _autosave(std::make_unique<Autosave>(autosaveFolder))
{
}

void Project::startWith(osg::Node* scene)
{
    _document = Document(scene);
    _document.build();
    _origin.clear();
    _source = {};
    _ownsOrigin = _isCopy = false;
    _savedState = _safeState = _document.state();
    _autosave->discard();
}

std::vector<fs::path> Project::recentFiles() const
{
    std::vector<fs::path> files;
    std::ifstream list(_recentList);
    for (fs::path file; list >> file;)
        files.push_back(file);
    return files;
}

void Project::noteOrigin(const fs::path& path)
{
    constexpr std::size_t mostRecent = 10;
    std::error_code ignored;
    _origin = fs::absolute(path);
    _originTime = fs::last_write_time(_origin, ignored);
    std::vector<fs::path> files = recentFiles();
    files.erase(std::remove(files.begin(), files.end(), _origin), files.end());
    files.insert(files.begin(), _origin);
    fs::create_directories(_recentList.parent_path(), ignored);
    std::ofstream list(_recentList);
    for (std::size_t i = 0; i < std::min(files.size(), mostRecent); ++i)
        list << files[i] << '\n';
}

bool Project::takeChangeOnDisk()
{
    std::error_code error;
    const fs::file_time_type time = fs::last_write_time(_origin, error);
    // A file that is still being written is left for later.
    const bool isSettled =
        !error && std::chrono::abs(fs::file_time_type::clock::now() - time) > std::chrono::milliseconds(200);
    if (!isSettled || _isCopy || std::exchange(_originTime, time) == time)
        return false;
    _ownsOrigin = false;
    return true;
}

std::string Project::adopt(const Opened& opened, const fs::path& path, bool asCopy)
{
    startWith(opened.scene.get());
    _source = opened.source;
    noteOrigin(path);
    _isCopy = asCopy;
    _ownsOrigin = !asCopy && isSavable(path) && opened.warnings.empty();
    lookForFilesIn(_origin.parent_path());
    return opened.warnings;
}

void Project::recover(std::unique_ptr<Autosave>& orphan)
{
    const fs::path origin = orphan->origin();
    const std::vector<fs::path> folders = orphan->folders();
    startWith(readScene(orphan->sceneFile(), folders).scene.get());
    // The file may have changed since, so the first save asks where to go.
    _origin = origin;
    std::error_code ignored;
    _originTime = fs::last_write_time(origin, ignored);
    try
    {
        _source = readScene(origin).source;
    }
    catch (const std::runtime_error&)
    {
        _source = {};
    }
    _savedState = 0;
    _autosave = std::move(orphan);
    std::for_each(folders.rbegin(), folders.rend(), lookForFilesIn);
}

fs::path Project::save(const fs::path& path)
{
    fs::path backup = sdfedit::save(_document, path, &_source);
    _document.endGesture();
    noteOrigin(path);
    _ownsOrigin = true;
    _isCopy = false;
    _savedState = _safeState = _document.state();
    _autosave->discard();
    return backup;
}

void Project::autosaveIfDue(double seconds)
{
    if (std::exchange(_seenState, _document.state()) != _document.state())
        _changedAt = seconds;
    if (_seenState == _safeState)
        _safeAt = seconds;
    if (_seenState == _safeState || (seconds < _changedAt + 1.0 && seconds < _safeAt + 3.0))
        return;
    _safeState = _seenState;
    if (isModified())
        _autosave->write(_document.scene(), _origin);
    else
        _autosave->discard();
}

}
