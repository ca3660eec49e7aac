// Stands between osgDB::writeNodeFile and OSG's writers, for scenes that hold SDFNodes or their meshes. Other scenes
// pass untouched.
//
// OSG's writers leave out what they do not know, empty the old file before they can fail, and do not notice a full
// disk. A ReaderWriter of ours could not prevent that, as OSG goes on to the next writer after a failure. So this is a
// callback.

#include <osgSDF/CutNode>
#include <osgSDF/src/model/NamedFiles.h>
#include <osgSDF/src/node/Tessellate.h>

#include <osgSDF/FileNames>

#include <osg/Transform>
#include <osg/ValueObject>
#include <osgDB/FileNameUtils>
#include <osgDB/Registry>
#include <osgDB/fstream>

#include <filesystem>
#include <random>
#include <set>

namespace osgSDF {
namespace {

namespace fs = std::filesystem;
using WriteResult = osgDB::ReaderWriter::WriteResult;

bool isOneOf(const std::string& extension, std::initializer_list<std::string_view> all)
{
    return std::find(all.begin(), all.end(), extension) != all.end();
}

/** Visits each node once. */
struct Census : osg::NodeVisitor
{
    Census() : osg::NodeVisitor(TRAVERSE_ALL_CHILDREN) { setNodeMaskOverride(~0u); }

    void apply(osg::Node& node) override
    {
        if (node.getNumParents() > 1 && !seen.insert(&node).second)
            return;
        double tolerance = 0.0;
        const bool isShapes = dynamic_cast<SDFNode*>(&node) != nullptr;
        hasShapes |= isShapes || dynamic_cast<CutNode*>(&node) != nullptr;
        hasBlocks |= node.libraryName() == std::string_view("osgSDF");
        hasMeshes |= node.getUserValue(toleranceValueName, tolerance);
        hasDrawables |= node.asDrawable() != nullptr;
        if (!isShapes)
            traverse(node);
    }

    std::set<const osg::Node*> seen;
    bool hasShapes = false;
    /** Any node of ours has one, which may name a file. */
    bool hasBlocks = false;
    /** Made by Query::tessellate. */
    bool hasMeshes = false;
    bool hasDrawables = false;
};

/** Finds a mesh of ours that a format's numbers would move by more than its tolerance. */
struct PrecisionCheck : osg::NodeVisitor
{
    explicit PrecisionCheck(const std::string& extension)
        : osg::NodeVisitor(TRAVERSE_ALL_CHILDREN),
          keepsTransforms(isOneOf(extension, {"osg", "osgz", "osgt", "osgb", "osgx", "osg2", "dot", "ive", "ivez",
                                              "dae", "fbx", "3mf", "glb"})),
          // OSG writes STL with seven decimals.
          leastError(extension == "stl" ? 1e-7 : 0.0)
    {
        setNodeMaskOverride(~0u);
    }

    void apply(osg::Drawable& drawable) override
    {
        double tolerance = 0.0;
        if (!drawable.getUserValue(toleranceValueName, tolerance) || tolerance == 0.0)
            return;
        const osg::Matrixd matrix = keepsTransforms ? osg::Matrixd() : osg::computeLocalToWorld(getNodePath());
        const auto [x, y, z] = axesOf(matrix);
        tolerance *= std::max({x.length(), y.length(), z.length()});
        const osg::Vec3d center = osg::Vec3d(drawable.getBound().center()) * osg::computeLocalToWorld(getNodePath());
        needsDigits |= 5e-6 * (center.length() + drawable.getBound().radius()) > 0.1 * tolerance;
        const double distance = (osg::Vec3d(drawable.getBound().center()) * matrix).length();
        if (!keepsTransforms && FLT_EPSILON * distance > tolerance)
            problem = "A mesh lies " + numberText(distance, std::chars_format::general, 3) +
                      " from the origin, where this format's numbers cannot keep its tolerance of " +
                      numberText(tolerance, std::chars_format::general, 2) +
                      ". Move it to the origin, or write .osgb or .ive.";
        else if (leastError > tolerance)
            problem = "A mesh is too small for the seven decimals of OSG's STL files. Scale it up, or write .obj.";
    }

    bool keepsTransforms;
    double leastError;
    std::string problem;
    /** The six digits that OSG's text formats usually have are too few. */
    bool needsDigits = false;
};

/** Keeps the old file as NAME.NUMBER.old until the new one is known to be whole. */
class Replacement
{
public:
    /** Throws Error. */
    explicit Replacement(const std::string& name) : _path(fs::weakly_canonical(fs::absolute(toPath(name))))
    {
        if (!fs::is_directory(_path.parent_path()))
            throw Error("The folder " + toFileName(_path.parent_path()) + " does not exist.");
        _existed = fs::exists(_path);
        if (fs::is_directory(_path) ||
            (fs::is_regular_file(_path) && !osgDB::ofstream(toFileName(_path).c_str(), std::ios::app)))
            throw Error("It is not a file that can be written.");
        // A device is written as it is, and so is a file in a folder that takes no other.
        const fs::path backup = fs::path(_path) += "." + std::to_string(std::random_device()()) + ".old";
        std::error_code error;
        if (fs::is_regular_file(_path) && (fs::rename(_path, backup, error), !error))
            _backup = backup;
    }
    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;

    const fs::path& path() const { return _path; }

    ~Replacement()
    {
        std::error_code ignored;
        if (!_isKept && !_backup.empty())
            fs::rename(_backup, _path, ignored);
        else if (!_isKept && !_existed)
            fs::remove(_path, ignored);
    }

    /** Adds `tail` to the new file, and keeps that. Of a device, only the writer's errno tells. Throws Error. */
    void keep(const std::string& tail, int writersError)
    {
        if (!fs::exists(_path) || (fs::is_regular_file(_path) && fs::file_size(_path) == 0 && writersError != ENOSPC))
            throw Error("OSG's writer has written nothing.");
        if (fs::is_regular_file(_path))
        {
            // If the writer ran out of room, one more byte does too.
            const std::uintmax_t size = fs::file_size(_path) + tail.size();
            osgDB::ofstream file(toFileName(_path).c_str(), std::ios::app | std::ios::binary);
            file << tail << ' ';
            file.close();
            writersError = file ? writersError : ENOSPC;
            fs::resize_file(_path, file ? size : 0);
        }
        if (writersError == ENOSPC || writersError == EFBIG || writersError == EIO)
            throw Error(std::generic_category().message(writersError) + ".");
        _isKept = true;
        std::error_code ignored;
        if (!_backup.empty())
        {
            fs::permissions(_path, fs::status(_backup, ignored).permissions(), ignored);
            fs::remove(_backup, ignored);
        }
    }

private:
    fs::path _path;
    fs::path _backup;
    bool _existed = false;
    bool _isKept = false;
};

class SceneWriter : public osgDB::WriteFileCallback
{
public:
    explicit SceneWriter(osgDB::WriteFileCallback* earlier) : _next(earlier ? earlier : new osgDB::WriteFileCallback) {}

    WriteResult writeNode(const osg::Node& node, const std::string& name, const osgDB::Options* options) override
    {
        Census census;
        const_cast<osg::Node&>(node).accept(census);
        if ((!census.hasBlocks && !census.hasMeshes) || osgDB::containsServerAddress(name))
            return _next->writeNode(node, name, options);
        try
        {
            return write(node, name, options, census.hasShapes);
        }
        catch (const std::exception& error)
        {
            return "osgSDF: Cannot write \"" + name + "\". " + error.what();
        }
    }

    WriteResult writeObject(const osg::Object& object, const std::string& name, const osgDB::Options* options) override
    {
        Census census;
        if (object.asNode())
            const_cast<osg::Node*>(object.asNode())->accept(census);
        return census.hasBlocks ? writeNode(*object.asNode(), name, options)
                                : _next->writeObject(object, name, options);
    }

    // clang-format off
    WriteResult writeImage(const osg::Image& image, const std::string& name, const osgDB::Options* options) override
    { return _next->writeImage(image, name, options); }
    WriteResult writeHeightField(const osg::HeightField& field, const std::string& name, const osgDB::Options* options) override
    { return _next->writeHeightField(field, name, options); }
    WriteResult writeShader(const osg::Shader& shader, const std::string& name, const osgDB::Options* options) override
    { return _next->writeShader(shader, name, options); }
    WriteResult writeScript(const osg::Script& script, const std::string& name, const osgDB::Options* options) override
    { return _next->writeScript(script, name, options); }
    // clang-format on

private:
    /** Throws Error. */
    WriteResult write(const osg::Node& node, const std::string& name, const osgDB::Options* options,
                      bool hasShapes) const
    {
        std::string extension = osgDB::getLowerCaseFileExtension(name);
        if (extension == "gz")
            extension = osgDB::getLowerCaseFileExtension(osgDB::getNameLessExtension(name));
        // Some writers open the file before they look at its name, so the plugin is loaded first.
        if (!osgDB::Registry::instance()->getReaderWriterForExtension(extension))
            return _next->writeNode(node, name, options);
        // Our own writers mesh or sample the shapes as their formats need.
        const bool holdsShapes = isOneOf(extension, {"osgt", "osgb", "osgx", "osg2", "dot", "vdb", "3mf", "glb"});
        const osg::ref_ptr<const osg::Node> scene =
            holdsShapes || !hasShapes ? osg::ref_ptr(&node) : trianglesOf(node, extension);
        PrecisionCheck check(extension);
        const_cast<osg::Node&>(*scene).accept(check);
        if (!check.problem.empty())
            throw Error(check.problem);
        Replacement replacement(name);
        const osg::ref_ptr<osgDB::Options> own = options ? options->cloneOptions() : new osgDB::Options;
        own->setPluginStringData(targetOptionName, toFileName(replacement.path()));
        if (check.needsDigits && extension.rfind("osg", 0) == 0)
            own->setOptionString("precision 15 " + own->getOptionString());
        errno = 0;
        const WriteResult result = _next->writeNode(*scene, name, own.get());
        const int writersError = errno;
        // With this option, the STL writer makes files of other names.
        const bool isElsewhere = options && options->getOptionString().find("separateFiles") != std::string::npos;
        const bool isObj = osgDB::getLowerCaseFileExtension(name) == "obj";
        if (!result.success())
            throw Error(writersError == ENOSPC || writersError == EFBIG ? std::generic_category().message(writersError)
                        : !result.message().empty()                     ? result.message()
                                                                        : "OSG's writer has failed.");
        if (!isElsewhere)
            replacement.keep(isObj ? std::string(uprightObjMark) + "\n" : "", writersError);
        return result;
    }

    static osg::ref_ptr<const osg::Node> trianglesOf(const osg::Node& node, const std::string& extension)
    {
        TessellationSettings settings;
        settings.hasColorDetail = !isOneOf(extension, {"stl", "obj", "dxf", "3ds", "ac"});
        const auto [error, scene] = tessellateScene(node, settings);
        if (!scene)
            throw Error(error);
        // Only OSG's own formats keep hidden nodes.
        Census census;
        census.setNodeMaskOverride(isOneOf(extension, {"osg", "ive"}) ? ~0u : 0u);
        scene->accept(census);
        if (!census.hasDrawables)
            throw Error("The scene shows no solid.");
        return scene;
    }

    const osg::ref_ptr<osgDB::WriteFileCallback> _next;
};

}

void installSceneWriter()
{
    osgDB::Registry& registry = *osgDB::Registry::instance();
    registry.setWriteFileCallback(new SceneWriter(registry.getWriteFileCallback()));
}

}
