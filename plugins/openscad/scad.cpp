// Reads OpenSCAD's .scad files: OpenSCAD evaluates the program to a .csg, which the plugin csg then reads.

#include "../PseudoLoader.h"
#include "Process.h"

#include <osgSDF/FileNames>

#include <osgDB/FileNameUtils>
#include <osgDB/FileUtils>
#include <osgDB/Registry>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <random>

namespace {

namespace fs = std::filesystem;

/** A new folder that only this user can enter. The destructor removes it. */
class TemporaryFolder
{
public:
    TemporaryFolder()
    {
        do
            _path = fs::absolute(fs::temp_directory_path() / ("osgSDF-" + std::to_string(std::random_device()())));
        while (!fs::create_directory(_path));
        fs::permissions(_path, fs::perms::owner_all);
    }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder()
    {
        std::error_code ignored;
        fs::remove_all(_path, ignored);
    }

    fs::path operator/(const char* name) const { return _path / name; }

private:
    fs::path _path;
};

constexpr const char* nameLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$";

/** Each name=value of the option `parameters`. Commas and spaces within quotes or brackets belong to the value. */
std::vector<std::string> assignmentsIn(const std::string& options)
{
    const std::string key = " parameters=";
    const std::size_t start = (" " + options).find(key);
    if (start == std::string::npos)
        return {};
    std::vector<std::string> assignments(1);
    bool isQuoted = false, isEscaped = false, hasStatement = false;
    int depth = 0;
    for (const char letter : options.substr(start + key.size() - 1))
    {
        if (!isQuoted && depth == 0 && letter == ' ')
            break;
        if (!isQuoted && depth == 0 && letter == ',')
            assignments.emplace_back();
        else
            assignments.back() += letter;
        if (!isQuoted)
        {
            depth += (letter == '[' || letter == '(') - (letter == ']' || letter == ')');
            hasStatement |= letter == ';';
        }
        isQuoted ^= letter == '"' && !isEscaped;
        isEscaped = isQuoted && letter == '\\' && !isEscaped;
    }
    for (const std::string& assignment : assignments)
    {
        const std::size_t end = assignment.find_first_not_of(nameLetters);
        if (end == 0 || end >= assignment.size() - 1 || assignment[end] != '=' || isQuoted || depth != 0 ||
            hasStatement)
            throw std::runtime_error(
                "Cannot read the option \"parameters\". Write it as parameters=width=80,lid=true.");
    }
    return assignments;
}

/** OpenSCAD takes any name in silence. It may come from another file if this one includes any. */
void checkNames(const std::vector<std::string>& assignments, const fs::path& model, const std::string& title)
{
    std::string source;
    if (!assignments.empty())
        std::getline(std::ifstream(model, std::ios::binary), source, '\0');
    const auto mentions = [&](const std::string& name) {
        for (std::size_t at = source.find_first_of(nameLetters); at != std::string::npos;)
        {
            const std::size_t end = source.find_first_not_of(nameLetters, at);
            if (source.compare(at, end - at, name) == 0)
                return true;
            at = source.find_first_of(nameLetters, end);
        }
        return false;
    };
    for (const std::string& assignment : assignments)
        if (const std::string name = assignment.substr(0, assignment.find('='));
            name[0] != '$' && !mentions(name) && !mentions("include"))
            OSG_WARN << "osgSDF: " << title << ": It has no variable \"" << name << "\"." << std::endl;
}

/** Passes on what OpenSCAD has said, but for its errors, which it returns. */
std::string relay(const fs::path& log, const std::string& title)
{
    std::ifstream stream(log);
    std::string errors, line;
    for (int warningCount = 0; std::getline(stream, line);)
    {
        line.erase(std::min<std::size_t>(line.find('\r'), std::min<std::size_t>(line.size(), 1000)));
        if (line.rfind("ERROR", 0) == 0 && errors.size() < 2000)
            errors += " " + line;
        // One about $vpr and the like is of OpenSCAD's own camera.
        const bool isWarning = line.rfind("WARNING", 0) == 0 && line.find("$vp") == std::string::npos;
        osg::notify(isWarning && ++warningCount <= 20 ? osg::WARN : osg::INFO)
            << "osgSDF: " << title << ": " << line << std::endl;
    }
    return errors;
}

class ScadReader : public PseudoLoader
{
public:
    ScadReader()
    {
        supportsExtension("scad", "An OpenSCAD model, as an osgSDF::SDFNode");
        supportsOption("parameters=NAME=VALUE,...", "Sets the model's variables");
    }

    const char* className() const override { return "osgSDF OpenSCAD .scad reader"; }

    ReadResult readNode(const std::string& name, const Options* options) const override
    {
        return withPathOf(name, options, [&](const std::string& path) -> ReadResult {
            try
            {
                // An absolute path cannot be taken for one of OpenSCAD's options.
                return read(fs::absolute(osgSDF::toPath(path)), name, options);
            }
            catch (const std::exception& error)
            {
                return fail(name + ": " + error.what());
            }
        });
    }

private:
    static ReadResult read(const fs::path& model, const std::string& title, const Options* options)
    {
        const osg::ref_ptr<osgDB::ReaderWriter> csg = osgDB::Registry::instance()->getReaderWriterForExtension("csg");
        if (!csg)
            throw std::runtime_error("The plugin osgdb_csg is missing.");
        if (!fs::is_regular_file(model))
            throw std::runtime_error("It is not a plain file.");
        const TemporaryFolder folder;
        const char* const chosen = std::getenv("OSGSDF_OPENSCAD");
        const std::string program = chosen && *chosen ? chosen : "openscad";
        std::vector<std::string> arguments = {program, "-o", osgSDF::toFileName(folder / "model.csg")};
        const std::vector<std::string> assignments = assignmentsIn(options ? options->getOptionString() : "");
        checkNames(assignments, model, title);
        for (const std::string& assignment : assignments)
            arguments.insert(arguments.end(), {"-D", assignment});
        arguments.push_back(osgSDF::toFileName(model));

        const scad::Outcome outcome = scad::run(arguments, folder / "log", std::chrono::seconds(120));
        if (outcome == scad::Outcome::NotStarted)
            throw std::runtime_error("Cannot run \"" + program +
                                     "\". Install OpenSCAD, or name it in OSGSDF_OPENSCAD.");
        if (outcome == scad::Outcome::TimedOut)
            throw std::runtime_error("OpenSCAD took over 120 seconds. Export a .csg from it, and open that.");
        const std::string errors = relay(folder / "log", title);
        std::ifstream stream(folder / "model.csg", std::ios::binary);
        if (outcome == scad::Outcome::Failed || !errors.empty() || !stream)
            throw std::runtime_error("OpenSCAD failed." + errors);

        const osg::ref_ptr<Options> local = options ? options->cloneOptions() : new Options;
        local->getDatabasePathList().push_front(osgSDF::toFileName(model.parent_path()));
        local->setPluginStringData("osgSDF::Title", title + ", as .csg: ");
        return csg->readNode(stream, local);
    }
};

}

REGISTER_OSGPLUGIN(scad, ScadReader)
