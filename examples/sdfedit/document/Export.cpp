#include "Export.h"

#include <common/Saving.h>
#include <osgSDF/Query>

#include <osgDB/FileNameUtils>
#include <osgDB/Registry>

#include <sstream>
#include <utility>

namespace sdfedit {
namespace {

using Meshes = std::vector<osgSDF::Tessellation>;
using Progress = std::function<bool(double)>;

/** Copies nodes and shapes, so that another thread can mesh them. It leaves out drawables. */
struct ShapeCopier : osg::CopyOp
{
    ShapeCopier() : osg::CopyOp(DEEP_COPY_NODES | DEEP_COPY_SHAPES | DEEP_COPY_STATESETS | DEEP_COPY_STATEATTRIBUTES) {}

    using osg::CopyOp::operator();

    osg::Node* operator()(const osg::Node* node) const override
    {
        if (node->asDrawable())
            return nullptr;
        osg::ref_ptr<osg::Node>& copy = copies[node];
        // A plain CopyOp lets an SDFNode keep its own drawable.
        if (!copy)
            copy = dynamic_cast<const osgSDF::SDFNode*>(node) ? osg::clone(node, osg::CopyOp(getCopyFlags()))
                                                              : osg::CopyOp::operator()(node);
        return copy.get();
    }

    /** A node that has several parents is meshed once. */
    mutable std::map<const osg::Node*, osg::ref_ptr<osg::Node>> copies;
};

struct QueryMaker : osg::NodeVisitor
{
    QueryMaker() : osg::NodeVisitor(TRAVERSE_ACTIVE_CHILDREN) {}

    void apply(osg::Geode& geode) override
    {
        if (const osgSDF::SDFNode* node = asSdfNode(geode); node && node->getShape())
            queries.emplace_back(*node, osg::computeLocalToWorld(getNodePath()));
    }

    std::vector<osgSDF::Query> queries;
};

std::uint32_t triangleCount(const Meshes& meshes)
{
    std::uint32_t count = 0;
    for (const osgSDF::Tessellation& mesh : meshes)
        count += mesh.triangles.size();
    return count;
}

/** OSG writes STL only straight into a file, and as text. */
std::string binaryStl(const Meshes& meshes)
{
    std::string bytes(80, ' ');
    const auto append = [&](const auto& value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); };
    append(triangleCount(meshes));
    for (const osgSDF::Tessellation& mesh : meshes)
        for (const osg::Vec3ui& triangle : mesh.triangles)
        {
            const std::array<osg::Vec3f, 3> corners{mesh.vertices[triangle[0]], mesh.vertices[triangle[1]],
                                                    mesh.vertices[triangle[2]]};
            osg::Vec3d normal = osg::Vec3d(corners[1] - corners[0]) ^ osg::Vec3d(corners[2] - corners[0]);
            normal.normalize();
            append(osg::Vec3f(normal));
            append(corners);
            append(std::uint16_t(0));
        }
    return bytes;
}

std::string objText(const Meshes& meshes)
{
    const osg::ref_ptr<osg::Geode> geode = new osg::Geode;
    for (const osgSDF::Tessellation& mesh : meshes)
        geode->addDrawable(mesh.geometry);
    const osgDB::ReaderWriter* writer = osgDB::Registry::instance()->getReaderWriterForExtension("obj");
    std::ostringstream text;
    if (!writer || !writer->writeNode(*geode, text).success())
        throw std::runtime_error("OpenSceneGraph's plugin for .obj files is not installed.");
    // A Mesh then reads the file as it stands. OSG would take Y to be up.
    return text.str() + "# osgSDF: Z is up\n";
}

/** For the formats that keep parts, colours and units. */
std::string writeParts(const osg::Node& scene, std::size_t nodeCount, const std::filesystem::path& path,
                       double tolerance, const Progress& progress)
{
    const std::string extension = osgDB::getLowerCaseFileExtension(path.string());
    const osgDB::ReaderWriter* writer = osgDB::Registry::instance()->getReaderWriterForExtension(extension);
    if (!writer)
        throw std::runtime_error("osgSDF's plugin for ." + extension + " files is not installed.");
    osgSDF::TessellationSettings settings;
    settings.tolerance = tolerance;
    settings.separatesParts = true;
    // The fraction starts again with each node.
    settings.progress = [&, done = 0.0, last = 0.0](double fraction) mutable {
        done += fraction < std::exchange(last, fraction) - 0.5 ? 1.0 : 0.0;
        return progress(std::min((done + fraction) / std::max<std::size_t>(nodeCount, 1), 1.0));
    };
    const osgSDF::TessellatedScene meshed = osgSDF::tessellateScene(scene, settings);
    if (!meshed.scene)
        throw std::runtime_error(meshed.error);
    std::ostringstream bytes;
    if (const osgDB::ReaderWriter::WriteResult result = writer->writeNode(*meshed.scene, bytes); !result.success())
        throw std::runtime_error(result.message());
    if (!progress(1.0))
        throw std::runtime_error("Cancelled.");
    common::replaceFile(path, bytes.str());
    return "Exported " + path.filename().string();
}

std::string write(const std::vector<osgSDF::Query>& queries, const std::filesystem::path& path, double tolerance,
                  const Progress& progress)
{
    const std::string extension = osgDB::getLowerCaseFileExtension(path.string());
    if (extension != "stl" && extension != "obj")
        throw std::runtime_error("A mesh is exported as .stl, .3mf, .glb or .obj, and " + path.filename().string() +
                                 " is none of those.");
    Meshes meshes;
    osgSDF::TessellationSettings settings;
    settings.tolerance = tolerance;
    settings.hasColorDetail = false;
    settings.progress = [&](double fraction) { return progress((meshes.size() + fraction) / queries.size()); };
    double volume = 0.0;
    for (const osgSDF::Query& query : queries)
    {
        osgSDF::Tessellation mesh = query.tessellate(settings);
        if (!mesh.error.empty())
            throw std::runtime_error(mesh.error);
        if (mesh.geometry->getVertexArray()->getType() == osg::Array::Vec3dArrayType)
            throw std::runtime_error(
                "The model is too far from the origin for the numbers of this format. Move it nearer.");
        volume += mesh.volume;
        meshes.push_back(std::move(mesh));
    }
    if (triangleCount(meshes) == 0)
        throw std::runtime_error("There is no solid shape to export.");
    const std::string bytes = extension == "stl" ? binaryStl(meshes) : objText(meshes);
    if (!progress(1.0))
        throw std::runtime_error("Cancelled.");
    common::replaceFile(path, bytes);
    std::ostringstream summary;
    summary.precision(4);
    summary << "Exported " << path.filename().string() << ": " << triangleCount(meshes) << " triangles, volume "
            << volume;
    return summary.str();
}

}

Export::Export(const Document& document, const std::filesystem::path& path, double tolerance)
{
    QueryMaker maker;
    document.top().accept(maker);
    const std::string extension = osgDB::getLowerCaseFileExtension(path.string());
    if (extension == "3mf" || extension == "glb")
        _scene = osg::clone(&document.top(), ShapeCopier());
    _outcome = std::async(std::launch::async, [this, path, tolerance, queries = std::move(maker.queries)]() -> Outcome {
        const Progress progress = [&](double fraction) {
            _progress = fraction;
            return !_isCancelled;
        };
        try
        {
            return {true, _scene ? writeParts(*_scene, queries.size(), path, tolerance, progress)
                                 : write(queries, path, tolerance, progress)};
        }
        catch (const std::exception& error)
        {
            return {false, _isCancelled ? "The export was cancelled." : error.what()};
        }
    });
}

std::optional<Export::Outcome> Export::outcome() const
{
    const bool isReady = _outcome.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    return isReady ? std::optional(_outcome.get()) : std::nullopt;
}

}
