// The pseudo-loader for FILE.tosdf: a GLSL file as an SDFNode.

#include <osgSDF/Glsl>
#include <osgSDF/SDFNode>

#include <osgDB/FileNameUtils>
#include <osgDB/FileUtils>
#include <osgDB/Registry>

namespace {

class ToSdf : public osgDB::ReaderWriter
{
public:
    ToSdf() { supportsExtension("tosdf", "A GLSL distance function as an osgSDF::SDFNode"); }

    const char* className() const override { return "osgSDF pseudo-loader"; }

    // osgconv refuses a loader that lacks this.
    ReadResult readObject(const std::string& name, const Options* options) const override
    {
        return readNode(name, options);
    }

    ReadResult readNode(const std::string& name, const Options* options) const override
    {
        if (!acceptsExtension(osgDB::getLowerCaseFileExtension(name)))
            return ReadResult::FILE_NOT_HANDLED;
        const std::string file = osgDB::getNameLessExtension(name);
        const std::string path = osgDB::findDataFile(file, options);
        if (path.empty())
            return fail("Cannot find the file \"" + file + "\".");

        const osg::ref_ptr<osgSDF::Glsl> shape = new osgSDF::Glsl;
        shape->setName(osgDB::getSimpleFileName(file));
        if (!shape->setFile(path))
            return fail("Cannot read \"" + file + "\" as GLSL.");
        if (const std::string error = shape->getError(); !error.empty())
            return fail(error);

        // Y is up on ShaderToy.
        if (shape->isShaderToyPage())
            shape->setRotation(osg::Vec3d(90, 0, 0));
        // A scene that is saved from this one then stands alone.
        shape->setSource(shape->getSource());
        const osg::ref_ptr<osgSDF::SDFNode> node = new osgSDF::SDFNode(shape);
        node->setName(shape->getName());
        return node.get();
    }

private:
    /** Some callers drop a reader's message, so it goes to the log too. */
    static ReadResult fail(const std::string& message)
    {
        OSG_WARN << "osgSDF: " << message << std::endl;
        return "osgSDF: " + message;
    }
};

}

REGISTER_OSGPLUGIN(tosdf, ToSdf)
