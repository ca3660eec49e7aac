// Reads OpenSCAD's .csg files as an SDFNode.

#include "../PseudoLoader.h"
#include "../StreamContent.h"
#include "Files.h"
#include "Parser.h"

#include <osgSDF/Properties>
#include <osgSDF/SDFNode>

#include <osgDB/FileNameUtils>
#include <osgDB/FileUtils>
#include <osgDB/Registry>

namespace {

using namespace scad;

void log(osg::NotifySeverity severity, const std::string& title, std::vector<std::string> messages)
{
    constexpr std::size_t most = 20;
    if (messages.size() > most + 1)
    {
        messages[most] = "There are " + std::to_string(messages.size() - most) + " more messages.";
        messages.resize(most + 1);
    }
    for (const std::string& message : messages)
        OSG_NOTIFY(severity) << "osgSDF: " << title << message << std::endl;
}

osg::ref_ptr<osgSDF::SDFNode> nodeOf(const std::string& text, const std::string& title, const osgDB::Options* options)
{
    Document document = parse(text);
    Context context{options, std::move(document.warnings)};
    const osg::ref_ptr<osgSDF::Shape> shape = shapeOf(document.root, context);
    osg::ref_ptr<osgSDF::SDFNode> node = new osgSDF::SDFNode(shape);
    node->setUnit(osgSDF::Unit::Millimeter);
    if (!shape)
        context.warnings.emplace_back("It makes no solid.");
    else if (const osgSDF::Problem problem = osgSDF::findProblem(*shape); !problem.message.empty())
        throw Error(problem.message);

    if (const std::vector<unsigned>& lines = document.backgroundLines; !lines.empty())
        context.notices.push_back("line " + std::to_string(lines[0]) +
                                  (lines.size() > 1 ? " and " + std::to_string(lines.size() - 1) + " more" : "") +
                                  ": What is marked with % is no part of the solid, and is left out.");
    log(osg::WARN, title, std::move(context.warnings));
    log(osg::NOTICE, title, std::move(context.notices));
    return node;
}

class CsgReader : public PseudoLoader
{
public:
    CsgReader() { supportsExtension("csg", "OpenSCAD's tree of solids, as an osgSDF::SDFNode"); }

    const char* className() const override { return "osgSDF OpenSCAD .csg reader"; }

    ReadResult readNode(const std::string& name, const Options* options) const override
    {
        return withPathOf(name, options, [&](const std::string& path) -> ReadResult {
            const osg::ref_ptr<Options> local = options ? options->cloneOptions() : new Options;
            local->getDatabasePathList().push_front(osgDB::getFilePath(osgDB::getRealPath(path)));
            return read([&] { return bytesOf(path); }, name + ": ", local);
        });
    }

    /** The plugin string data "osgSDF::Title" goes before each message. */
    ReadResult readNode(std::istream& stream, const Options* options) const override
    {
        return read([&] { return contentOf(stream, mostBytes); },
                    options ? options->getPluginStringData("osgSDF::Title") : "", options);
    }

    using PseudoLoader::readObject;
    ReadResult readObject(std::istream& stream, const Options* options) const override
    {
        return readNode(stream, options);
    }

private:
    template <class Load>
    static ReadResult read(Load load, const std::string& title, const Options* options)
    {
        try
        {
            return nodeOf(load(), title, options).get();
        }
        catch (const std::exception& error)
        {
            return fail(title + error.what());
        }
    }
};

}

REGISTER_OSGPLUGIN(csg, CsgReader)
