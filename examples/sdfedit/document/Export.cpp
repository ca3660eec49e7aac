#include "Export.h"

#include "Analysis.h"
#include "Units.h"

#include <common/Saving.h>
#include <osgSDF/Query>

#include <osg/MatrixTransform>
#include <osgDB/FileNameUtils>
#include <osgDB/Registry>

#include <sstream>
#include <utility>

namespace sdfedit {
namespace {

using Meshes = std::vector<osgSDF::Tessellation>;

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
                  osgSDF::Unit unit, const Progress& progress)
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
    osg::BoundingBoxd box;
    for (const osgSDF::Query& query : queries)
    {
        osgSDF::Tessellation mesh = query.tessellate(settings);
        if (!mesh.error.empty())
            throw std::runtime_error(mesh.error);
        if (mesh.geometry->getVertexArray()->getType() == osg::Array::Vec3dArrayType)
            throw std::runtime_error(
                "The model is too far from the origin for the numbers of this format. Move it nearer.");
        volume += mesh.volume;
        for (const osg::Vec3d& vertex : mesh.vertices)
            box.expandBy(vertex);
        meshes.push_back(std::move(mesh));
    }
    if (triangleCount(meshes) == 0)
        throw std::runtime_error("There is no solid shape to export.");
    const std::string bytes = extension == "stl" ? binaryStl(meshes) : objText(meshes);
    if (!progress(1.0))
        throw std::runtime_error("Cancelled.");
    common::replaceFile(path, bytes);
    return "Exported " + path.filename().string() + ": " + sizeText(box, unit) + ", " +
           std::to_string(triangleCount(meshes)) + " triangles, volume " + shortText(volume);
}

}

std::vector<Path> partsOf(const Document& document)
{
    std::vector<Path> parts;
    walk(document.top(), [&](osg::Object& item, const Path& path) {
        const bool isPart = asShape(item) && item.className() != std::string("Assembly");
        if (isPart && !isHidden(item) && asSdfNode(document.at(document.nodePathOf(path))))
            parts.push_back(path);
        return !isPart && !isHidden(item);
    });
    return parts;
}

std::string exportScene(osg::Node& scene, const std::filesystem::path& path, double tolerance, const Progress& progress)
{
    const std::string extension = osgDB::getLowerCaseFileExtension(path.string());
    if (extension == "3mf" || extension == "glb")
        return writeParts(scene, queriesOf(scene).size(), path, tolerance, progress);
    // An STL file has no unit, and slicers take millimetres.
    const double scale = extension == "stl" ? millimetersPer(unitOf(scene)) : 1.0;
    const osg::ref_ptr<osg::MatrixTransform> scaled =
        new osg::MatrixTransform(osg::Matrixd::scale(scale, scale, scale));
    scaled->addChild(&scene);
    return write(queriesOf(*scaled), path, tolerance * scale,
                 extension == "stl" ? osgSDF::Unit::Millimeter : unitOf(scene), progress);
}

std::string exportEach(osg::Group& parts, const std::filesystem::path& path, double tolerance, const Progress& progress)
{
    const unsigned count = parts.getNumChildren();
    for (unsigned i = 0; i < count; ++i)
    {
        osg::Node* part = parts.getChild(i);
        std::string name = (part->asTransform() ? part->asGroup()->getChild(0) : part)->getName().substr(0, 40);
        std::replace_if(
            name.begin(), name.end(), [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; }, '-');
        const std::string stem = path.stem().string() + "-" + std::to_string(i + 1) + (name.empty() ? "" : "-" + name);
        exportScene(*part, path.parent_path() / (stem + path.extension().string()), tolerance,
                    [&](double fraction) { return progress((i + fraction) / count); });
    }
    return "Exported " + std::to_string(count) + " files, from " + path.stem().string() + "-1 on";
}

}
