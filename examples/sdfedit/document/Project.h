#pragma once

#include "Autosave.h"
#include "SceneFile.h"

namespace sdfedit {

/** A document, the file that it belongs in, and its autosave. A call that throws leaves all of them unchanged. */
class Project
{
public:
    explicit Project(const std::filesystem::path& autosaveFolder);

    Document& document() { return _document; }
    /** What was opened or last saved. Empty for new work. */
    const std::filesystem::path& origin() const { return _origin; }
    /** Whether a save may overwrite the origin unasked. False for an example, another format, or after warnings. */
    bool ownsOrigin() const { return _ownsOrigin; }
    /** Whether it is an example, whose folder is no place to save in. */
    bool isCopy() const { return _isCopy; }
    bool isModified() const { return _document.state() != _savedState; }

    /** With no scene, an empty node. */
    void startWith(osg::Node* scene);
    /** Returns the warnings. */
    std::string open(const std::filesystem::path& path, bool asCopy = false)
    {
        return adopt(readScene(path), path, asCopy);
    }
    /** The same for a file that has been read already. */
    std::string adopt(const Opened& opened, const std::filesystem::path& path, bool asCopy = false);
    /** True once for each time that another program has written the origin, which is then no longer ours. */
    bool takeChangeOnDisk();
    /** What has been opened or saved, in any run, with the latest first. */
    std::vector<std::filesystem::path> recentFiles() const;
    void recover(std::unique_ptr<Autosave>& orphan);
    /** Returns what sdfedit::save does. */
    std::filesystem::path save(const std::filesystem::path& path);

    /** Call this often. It writes when edits have paused for a second, and every three seconds if they go on. */
    void autosaveIfDue(double seconds);
    /** The user has chosen to lose what is not saved. */
    void abandon() { _autosave->discard(); }

private:
    void noteOrigin(const std::filesystem::path& path);

    std::filesystem::path _recentList;
    Source _source;
    std::filesystem::file_time_type _originTime;
    Document _document;
    std::filesystem::path _origin;
    bool _ownsOrigin = false;
    bool _isCopy = false;
    std::unique_ptr<Autosave> _autosave;
    std::uint64_t _savedState = _document.state();
    std::uint64_t _safeState = _savedState;
    std::uint64_t _seenState = _savedState;
    double _changedAt = 0.0;
    double _safeAt = 0.0;
};

}
