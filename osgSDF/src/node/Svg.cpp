#include <osgSDF/Svg>

#include <osgSDF/SDFNode>
#include <osgSDF/src/model/NamedFiles.h>
#include <osgSDF/src/profile/ProfileTree.h>

namespace osgSDF {
namespace {

using Drawing = osg::ref_ptr<const Shape>;

Entry loadDrawing(const std::string& name, const osgDB::Options* options)
{
    if (!osgDB::Registry::instance()->getReaderWriterForExtension("sdfsvg"))
        throw Error("Cannot read \"" + name + "\": the plugin osgdb_sdfsvg, which needs librsvg, is not installed.");
    auto [entry, scene] = sceneEntry(name, options, ".sdfsvg");
    const auto* node = dynamic_cast<const SDFNode*>(scene.get());
    entry.loaded = std::make_shared<const Drawing>(node ? node->getShape() : nullptr);
    return entry;
}

}

void Svg::describe(ShapeType& type) const
{
    type.addFile("File", _file, loadDrawing);
    type.addChoice("Centered", _isCentered, {"FALSE", "TRUE"});
    type.region = [](const Shape& shape, double tolerance) {
        const auto& svg = static_cast<const Svg&>(shape);
        const Drawing drawing = svg._file ? *static_cast<const Drawing*>(svg._file->loaded.get()) : nullptr;
        const Region region = drawing ? regionOf(*drawing, tolerance) : Region();
        return svg._isCentered ? transformed(region, osg::Matrixd::translate(-boxOf(region).center())) : region;
    };
    Profile::describe(type);
}

}
