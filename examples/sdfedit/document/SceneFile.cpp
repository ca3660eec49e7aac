#include "SceneFile.h"

#include "Warnings.h"

#include <common/Saving.h>
#include <osgSDF/DataShape>

#include <osg/ProxyNode>
#include <osg/Texture>
#include <osgDB/FileNameUtils>
#include <osgDB/FileUtils>
#include <osgDB/Registry>

#include <array>
#include <charconv>
#include <set>
#include <sstream>

namespace sdfedit {
namespace {

namespace fs = std::filesystem;

/** OSG's text has six digits, which would move the vertices of a mesh. */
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

bool isFoundFrom(const fs::path& folder, const std::string& name)
{
    std::error_code ignored;
    return !name.empty() && fs::is_regular_file(folder / name, ignored);
}

/** While it lives, an image whose file was missing is saved by name, and one whose file would be, by its pixels. */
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
                        mend(*image);
        traverse(node);
    }

private:
    void mend(osg::Image& image)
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

/** A name for the same file, as seen from `folder`. */
std::string rebased(const std::string& name, const fs::path& folder)
{
    const std::string found = osgDB::findDataFile(name, osgDB::Registry::instance()->getOptions());
    if (found.empty() || (isFoundFrom(folder, name) && fs::equivalent(folder / name, found)))
        return name;
    return fs::proximate(found, folder).generic_string();
}

void rebaseNames(Document& document, const fs::path& folder)
{
    std::vector<std::pair<Path, osg::Object*>> items;
    std::set<const osg::Object*> seen;
    walk(document.top(), [&](osg::Object& item, const Path& path) {
        const bool isNew = seen.insert(&item).second;
        if (isNew && (dynamic_cast<osgSDF::DataShape*>(&item) || dynamic_cast<osg::ProxyNode*>(&item) ||
                      (asShape(item) && !asShape(item)->getTextureFile().empty())))
            items.emplace_back(path, &item);
        return isNew;
    });
    struct Renaming
    {
        Path path;
        std::string keyword;
        std::string name;
    };
    std::vector<Renaming> renamings;
    for (const auto& [path, item] : items)
    {
        for (const osgSDF::PropertyInfo& info : osgSDF::getProperties(*item))
            if (info.kind == osgSDF::PropertyInfo::Kind::File)
                for (const osgSDF::PropertyValue& value : osgSDF::getProperty(*item, info.keyword))
                    if (!value.text.empty())
                        renamings.push_back({path, info.keyword, rebased(value.text, folder)});
        const auto* proxy = dynamic_cast<const osg::ProxyNode*>(item);
        for (unsigned i = 0; proxy && i < proxy->getNumFileNames(); ++i)
            document.change(path, "", std::string(proxy->getFileName(i)), rebased(proxy->getFileName(i), folder),
                            [i](osg::Object& node, const std::string& name) {
                                static_cast<osg::ProxyNode&>(node).setFileName(i, name);
                            });
    }
    lookForFilesIn(folder);
    for (const Renaming& renaming : renamings)
        document.set(renaming.path, renaming.keyword, {{{}, renaming.name}});
}

}

void lookForFilesIn(const fs::path& folder)
{
    osgDB::Registry& registry = *osgDB::Registry::instance();
    if (!registry.getOptions())
        registry.setOptions(new osgDB::Options);
    osgDB::FilePathList& folders = registry.getOptions()->getDatabasePathList();
    folders.erase(std::remove(folders.begin(), folders.end(), folder.string()), folders.end());
    folders.push_front(folder.string());
}

Opened readScene(const fs::path& path, const fs::path& folder)
{
    const osg::ref_ptr<osgDB::Options> options = optionsFor(path);
    options->getDatabasePathList().push_back(folder.string());
    Warnings warnings;
    osgDB::ReaderWriter::ReadResult result = osgDB::Registry::instance()->readNode(path.string(), options.get(), false);
    const std::string said = warnings.take();
    if (result.validNode())
        return {result.getNode(), said};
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

void save(Document& document, const fs::path& path)
{
    if (!isSavable(path))
        throw std::runtime_error("A scene is saved as .osgt or .osgb, and " + path.filename().string() +
                                 " is neither.");
    const osgSDF::Problem problem = document.edit("Find files from the new folder", [&] {
        rebaseNames(document, fs::absolute(path).parent_path());
        std::istringstream bytes(encode(document.scene(), path));
        const osg::ref_ptr<osgDB::Options> options = optionsFor(path);
        options->setPluginStringData("fileType", isText(path) ? "Ascii" : "Binary");
        if (Warnings warnings; !nativeFormat().readNode(bytes, options.get()).validNode())
            throw std::runtime_error(path.string() + " was not saved, since it would not open again.\n" +
                                     warnings.take());
        common::replaceFile(path, bytes.str());
    });
    if (!problem.message.empty())
        throw std::runtime_error(problem.message);
}

}
