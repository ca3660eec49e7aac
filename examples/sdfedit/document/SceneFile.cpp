#include "SceneFile.h"

#include "NamedFiles.h"
#include "SourceText.h"
#include "Warnings.h"

#include <common/Saving.h>

#include <osg/ProxyNode>
#include <osg/Texture>
#include <osgDB/FileNameUtils>
#include <osgDB/Registry>

#include <array>
#include <charconv>
#include <fstream>
#include <sstream>

namespace sdfedit {
namespace {

namespace fs = std::filesystem;

/** Writes numbers so that they read back exactly. OSG's six digits would move the vertices of a mesh. */
struct ShortestExactNumbers : std::num_put<char>
{
    using std::num_put<char>::do_put;

    iter_type do_put(iter_type out, std::ios_base& /*stream*/, char /*fill*/, double value) const override
    {
        std::array<char, 32> digits{};
        // A float comes here as a double.
        const bool isFloat = std::abs(value) < 1e7 && static_cast<float>(value) == value;
        char* const end = isFloat ? std::to_chars(digits.begin(), digits.end(), static_cast<float>(value)).ptr
                                  : std::to_chars(digits.begin(), digits.end(), value).ptr;
        return std::copy(digits.data(), end, out);
    }
};

osg::ref_ptr<osgDB::Options> optionsFor(const fs::path& path)
{
    // A texture whose image is missing then keeps its name.
    osg::ref_ptr<osgDB::Options> options = new osgDB::Options("ForceReadingImage=true");
    options->setDatabasePath(fs::absolute(path).parent_path().string());
    return options;
}

/** While it lives, an image that was not found is saved by name, and one that would not be found is saved inline. */
class ImageHints : public osg::NodeVisitor
{
public:
    explicit ImageHints(fs::path folder) : osg::NodeVisitor(TRAVERSE_ALL_CHILDREN), _folder(std::move(folder))
    {
        setNodeMaskOverride(~0u);
    }
    ~ImageHints() override
    {
        for (const auto& [image, hint] : _before)
            image->setWriteHint(hint);
    }

    void apply(osg::ProxyNode& /*node*/) override {}
    void apply(osg::Node& node) override
    {
        osg::StateSet* state = node.getStateSet();
        for (unsigned unit = 0; state && unit < state->getNumTextureAttributeLists(); ++unit)
            if (osg::StateAttribute* attribute = state->getTextureAttribute(unit, osg::StateAttribute::TEXTURE))
                for (unsigned i = 0; i < attribute->asTexture()->getNumImages(); ++i)
                    if (osg::Image* image = attribute->asTexture()->getImage(i))
                        setWriteHint(*image);
        traverse(node);
    }

private:
    void setWriteHint(osg::Image& image)
    {
        _before.emplace(&image, image.getWriteHint());
        if (!image.data())
            image.setWriteHint(osg::Image::EXTERNAL_FILE);
        else if (image.getWriteHint() == osg::Image::EXTERNAL_FILE && !isFoundFrom(_folder, image.getFileName()))
            image.setWriteHint(osg::Image::STORE_INLINE);
    }

    fs::path _folder;
    std::map<osg::Image*, osg::Image::WriteHint> _before;
};

const osgDB::ReaderWriter& nativeFormat()
{
    if (const osgDB::ReaderWriter* format = osgDB::Registry::instance()->getReaderWriterForExtension("osgb"))
        return *format;
    throw std::runtime_error("OpenSceneGraph's plugin for .osgt and .osgb files is not installed.");
}

bool isText(const fs::path& path)
{
    return osgDB::getLowerCaseFileExtension(path.string()) == "osgt";
}

osg::ref_ptr<osg::Node> readBytes(const std::string& bytes, const fs::path& path, const std::string& failure)
{
    std::istringstream stream(bytes);
    const osg::ref_ptr<osgDB::Options> options = optionsFor(path);
    for (const fs::path& folder : searchedFolders())
        options->getDatabasePathList().push_back(folder.string());
    options->setPluginStringData("fileType", isText(path) ? "Ascii" : "Binary");
    Warnings warnings;
    osg::ref_ptr<osg::Node> scene = nativeFormat().readNode(stream, options.get()).getNode();
    if (!scene)
        throw std::runtime_error(failure + "\n" + warnings.take());
    return scene;
}

Source sourceOf(osg::Node& scene, const fs::path& path)
try
{
    // Nobody types more than this.
    if (!isText(path) || fs::file_size(path) > (16 << 20))
        return {};
    std::ostringstream typed;
    typed << std::ifstream(path, std::ios::binary).rdbuf();
    return {typed.str(), encode(scene, path)};
}
catch (const std::exception&)
{
    return {};
}

/** Nothing unless the result reads as the same scene as `written`, of which `copy` was read. */
std::optional<std::string> retyped(const Source& source, const std::string& written, osg::Node& copy,
                                   const fs::path& path)
try
{
    std::string text = withChanges(source.typed, source.written, written);
    return encode(*readBytes(text, path, ""), path) == encode(copy, path) ? std::optional(text) : std::nullopt;
}
catch (const std::exception&)
{
    return {};
}

}

Opened readScene(const fs::path& path, const std::vector<fs::path>& folders)
{
    const osg::ref_ptr<osgDB::Options> options = optionsFor(path);
    options->getDatabasePathList().insert(options->getDatabasePathList().end(), folders.begin(), folders.end());
    Warnings warnings;
    osgDB::ReaderWriter::ReadResult result = osgDB::Registry::instance()->readNode(path.string(), options.get(), false);
    const std::string said = warnings.take();
    if (result.validNode())
        return {result.getNode(), said, sourceOf(*result.getNode(), path)};
    throw std::runtime_error("Cannot open " + path.string() + ".\n" + (said.empty() ? result.statusMessage() : said));
}

bool isSavable(const fs::path& path)
{
    return isText(path) || osgDB::getLowerCaseFileExtension(path.string()) == "osgb";
}

std::string encode(osg::Node& scene, const fs::path& path)
{
    ImageHints hints(fs::absolute(path).parent_path());
    scene.accept(hints);
    const osg::ref_ptr<osgDB::Options> options = new osgDB::Options;
    options->setPluginStringData("fileType", isText(path) ? "Ascii" : "Binary");
    std::ostringstream bytes;
    bytes.imbue(std::locale(std::locale::classic(), new ShortestExactNumbers));
    Warnings warnings;
    const osgDB::ReaderWriter::WriteResult result = nativeFormat().writeNode(scene, bytes, options.get());
    // OSG leaves out a class that it cannot write, with no more than a warning.
    if (const std::string said = warnings.take(); !result.success() || !said.empty())
        throw std::runtime_error("Cannot save " + path.string() + ".\n" + (said.empty() ? result.message() : said));
    return bytes.str();
}

osg::ref_ptr<osg::Node> decode(const std::string& text)
{
    const std::string header = "#Ascii Scene\n#Version 161\n#Generator OpenSceneGraph 3.6.5\n";
    return readBytes(text.rfind("#Ascii", 0) == 0 ? text
                                                  : header + "osgSDF::SDFNode { UniqueID 1 SDF { " + text + "\n} }",
                     "clipboard.osgt", "That is no scene or shape.");
}

fs::path save(Document& document, const fs::path& path, Source* source)
{
    if (!isSavable(path))
        throw std::runtime_error("A scene is saved as .osgt or .osgb, and " + path.filename().string() +
                                 " is neither.");
    fs::path backup;
    const osgSDF::Problem problem = document.editWithoutCancel("Save", [&] {
        rebaseNames(document, path);
        const std::string written = encode(document.scene(), path);
        const osg::ref_ptr<osg::Node> copy =
            readBytes(written, path, path.string() + " was not saved, since it would not open again.");
        const bool keepsText = source && isText(path) && source->typed != source->written;
        const std::optional<std::string> typed = keepsText ? retyped(*source, written, *copy, path) : written;
        for (int count = 1; !typed && (backup.empty() || fs::exists(backup)); ++count)
            backup = path.string() + "." + std::to_string(count) + ".old";
        if (!typed)
            common::replaceFile(backup, source->typed);
        common::replaceFile(path, typed.value_or(written));
        if (source && isText(path))
            *source = {typed.value_or(written), written};
    });
    if (!problem.message.empty())
        throw std::runtime_error(problem.message);
    return backup;
}

}
