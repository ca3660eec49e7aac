// The pseudo-loader for FILE.svg.sdfsvg: an SDFNode whose shape is the profile of all that a drawing paints.

#include "../PseudoLoader.h"
#include "../StreamContent.h"
#include "Check.h"
#include "Profiles.h"

#include <osgSDF/SDFNode>

#include <osgDB/FileNameUtils>
#include <osgDB/FileUtils>
#include <osgDB/Registry>
#include <osgDB/fstream>

namespace svg {
namespace {

constexpr std::size_t maxBytes = 16000000;

std::string drawingIn(std::istream& stream)
{
    std::string text = contentOf(stream, maxBytes);
    if (text.size() > maxBytes)
        throw std::runtime_error("It is past the limit of 16 MB.");
    if (text.rfind("\x1f\x8b", 0) == 0)
        throw std::runtime_error("It is compressed. Save it as a plain .svg file.");
    return text;
}

class SvgLoader : public PseudoLoader
{
public:
    SvgLoader() { supportsExtension("sdfsvg", "An SVG drawing as osgSDF::Paths"); }

    const char* className() const override { return "osgSDF SVG pseudo-loader"; }

    ReadResult readNode(const std::string& name, const Options* options) const override
    {
        if (!acceptsExtension(osgDB::getLowerCaseFileExtension(name)))
            return ReadResult::FILE_NOT_HANDLED;
        const std::string file = osgDB::getNameLessExtension(name);
        if (osgDB::containsServerAddress(file))
            return fail("\"" + file + "\" is on a server, and a drawing must be a local file.");
        const std::string path = osgDB::findDataFile(file, options);
        if (path.empty())
            return ReadResult::FILE_NOT_FOUND;
        osgDB::ifstream stream(path.c_str(), std::ios::binary);
        if (!stream || osgDB::fileType(path) != osgDB::REGULAR_FILE)
            return fail("\"" + file + "\" is not a file that can be read.");
        return read(stream, "\"" + file + "\"");
    }

    ReadResult readNode(std::istream& stream, const Options* /*options*/) const override
    {
        return read(stream, "The drawing");
    }

private:
    static ReadResult read(std::istream& stream, const std::string& title)
    {
        try
        {
            const std::string text = drawingIn(stream);
            check(text);
            const osg::ref_ptr<osgSDF::SDFNode> node = new osgSDF::SDFNode(profileOf(flatten(text)).get());
            node->setUnit(osgSDF::Unit::Millimeter);
            return node.get();
        }
        catch (const std::exception& error)
        {
            // Callers that show the result name the file themselves.
            fail(title + ": " + error.what());
            return std::string(error.what());
        }
    }
};

}

REGISTER_OSGPLUGIN(sdfsvg, SvgLoader)

}
