#include "Targets.h"

#include "RandomGlsl.h"

#include <plugins/openscad/Readers.h>

#include <osgSDF/SDFNode>
#include <osgSDF/src/glsl/backend/Backend.h>

#include <osgDB/Registry>

#include <cmath>
#include <cstring>
#include <functional>
#include <sstream>

namespace fuzz {
namespace {

using namespace osgSDF;

void require(bool holds, const std::string& invariant)
{
    if (!holds)
        throw std::logic_error(invariant);
}

/** OSG's own reader and writer, for one type of file. */
class Format
{
public:
    explicit Format(const char* fileType) { _options->setPluginStringData("fileType", fileType); }

    std::string save(const osg::Node& node) const
    {
        std::ostringstream stream;
        require(_plugin->writeNode(node, stream, _options).success(), "What was read can be saved.");
        return stream.str();
    }

    osg::ref_ptr<osg::Node> load(const std::string& bytes) const
    {
        std::istringstream stream(bytes);
        return _plugin->readNode(stream, _options).getNode();
    }

    /** A file's bytes up to the SDF block. Only the block is fuzzed, as OSG parses the rest. */
    std::string head() const
    {
        const std::string file = save(*osg::ref_ptr(new SDFNode));
        const std::size_t text = file.find("SDF {");
        return file.substr(0, text != std::string::npos ? text + 4 : file.find("{\nVersion") - 4);
    }

    void check(const std::string& file) const
    {
        const osg::ref_ptr<osg::Node> node = load(file);
        if (!node)
            return;
        const std::string saved = save(*node);
        const osg::ref_ptr<osg::Node> again = load(saved);
        require(again && save(*again) == saved, "What was saved reads back the same:\n" + saved);
        node->getBound();
    }

private:
    osgDB::ReaderWriter* _plugin = osgDB::Registry::instance()->getReaderWriterForExtension("osgt");
    osg::ref_ptr<osgDB::Options> _options = new osgDB::Options;
};

void readText(const std::string& bytes)
{
    static const Format format("Ascii");
    static const std::string head = format.head();
    format.check(head + bytes + "\n}\n");
}

void readBinary(const std::string& bytes)
{
    static const Format format("Binary");
    static const std::string head = format.head();
    // A mutation rarely leaves the length prefix right, so try with a correct one too.
    const auto size = static_cast<std::uint32_t>(bytes.size());
    format.check(head + std::string(reinterpret_cast<const char*>(&size), sizeof size) + bytes);
    format.check(head + bytes);
}

/** A plugin either says why it refuses a file, or gives a node that can be saved and read back. */
void readWith(const char* extension, const std::string& bytes)
{
    static const Format format("Ascii");
    std::istringstream stream(bytes);
    auto result = osgDB::Registry::instance()->getReaderWriterForExtension(extension)->readNode(stream);
    require(result.validNode() || result.message().size() > std::strlen("osgSDF: "), "A refusal says why.");
    if (result.validNode())
        require(format.load(format.save(*result.getNode())).valid(), "What was saved can be read.");
}

void readCsg(const std::string& bytes)
{
    readWith("csg", bytes);
}

void readSvg(const std::string& bytes)
{
    readWith("sdfsvg", bytes);
}

void checkFacets(const scad::Facets& facets)
{
    for (const scad::Triangle& triangle : facets.triangles)
        for (const unsigned index : triangle)
            require(index < facets.vertices.size() && facets.vertices[index].valid(), "Each corner is a point.");
    scad::sliceOf(facets);
    scad::shadowOf(facets);
}

/** The bytes go to each reader of the files that a .csg names. */
void readImports(const std::string& bytes)
{
    std::vector<std::string> warnings;
    const std::function<void()> readers[] = {
        [&] { checkFacets(scad::readStl(bytes)); }, [&] { checkFacets(scad::readOff(bytes)); },
        [&] {
            const scad::Facets facets = scad::facetsOf(scad::readDat(bytes));
            require(scad::isClosed(facets), "A surface is closed.");
        },
        [&] {
            scad::readDxf(bytes, {"", {}, 1.0, scad::Fineness(scad::Statement())}, warnings);
        }};
    for (const std::function<void()>& read : readers)
        try
        {
            read();
        }
        catch (const scad::Error& error)
        {
            require(error.what()[0] != '\0', "A refusal says why.");
        }
}

void checkLanes(const UserGlsl& compiled)
{
    const std::array<float, 8> pixels{0.1f, 0.2f, 0.3f, 1.0f, 0.9f, 0.8f, 0.7f, 0.5f};
    const UserGlslInputs inputs = compiled.inputs(1.5, {}, {ChannelPixels{2, 1, pixels.data()}});
    const Lanes numbers{{0.0f, 1.0f, -2.5f, 0.3f, 1e20f, -1e-20f, 77.0f, -0.7f}};
    LanePoints points{numbers, numbers, numbers};
    for (int lane = 0; lane < laneCount; ++lane)
        points.y[lane] = numbers[(lane + 3) % laneCount];
    const UserGlsl::Result together = compiled.run(inputs, points);
    for (int lane = 0; lane < laneCount && !together.ranOut; lane += 3)
    {
        const float alone = compiled.run(inputs, allLanes(laneOf(points, lane))).value[0];
        require(alone == together.value[lane] || (std::isnan(alone) && std::isnan(together.value[lane])),
                "A point's distance does not depend on the others in its batch.");
    }
}

void checkNames(const UserGlsl& compiled)
{
    std::string others = "vec4 osgSDF_number(int i) { return vec4(i); }";
    for (const std::string prefix : {"osgSDF_a", "osgSDF_b"})
    {
        for (const char channel : {'0', '1', '2', '3'})
            others.append("uniform sampler2D ").append(prefix).append("Channel").append(1, channel).append(";");
        others += compiled.glsl(prefix);
    }
    require(others.find('#') == std::string::npos, "No directive is left.");
    try
    {
        userglsl::runGlslang(others, {}, "void main() {}", false);
    }
    catch (const Error& error)
    {
        require(false, std::string("Two copies share a shader: ") + error.what());
    }
}

/** Form feeds separate the Source, Distance, Init, Paint and Function. */
void rename(const std::string& bytes)
{
    UserGlslText text;
    std::istringstream stream(bytes);
    for (std::string* part : {&text.source, &text.distance, &text.init, &text.paint, &text.function})
        std::getline(stream, *part, '\f');
    try
    {
        const std::shared_ptr<const UserGlsl> compiled = UserGlsl::compile(text);
        checkNames(*compiled);
        checkLanes(*compiled);
    }
    catch (const Error& error)
    {
        require(error.what()[0] != '\0', "A refusal says why.");
    }
}

/** Garbled text seldom compiles, so here the bytes choose among valid programs. */
void interpret(const std::string& bytes)
{
    UserGlslText text;
    text.source = glslFrom(bytes);
    try
    {
        checkLanes(*UserGlsl::compile(text));
    }
    catch (const Error& error)
    {
        const std::string message = error.what();
        require(message.find("out of range") != std::string::npos,
                "Valid code compiles: " + message + "\n" + text.source);
    }
}

}

const std::map<std::string, Target>& targets()
{
    static const std::map<std::string, Target> all{
        {"text", readText}, {"binary", readBinary},   {"renamer", rename}, {"interpreter", interpret},
        {"csg", readCsg},   {"imports", readImports}, {"svg", readSvg}};
    return all;
}

}
