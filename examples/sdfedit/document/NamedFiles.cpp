#include "NamedFiles.h"

#include <osgSDF/ComplexShape>
#include <osgSDF/Import>

#include <osg/ProxyNode>
#include <osgDB/FileUtils>
#include <osgDB/Registry>

#include <set>

namespace sdfedit {
namespace {

namespace fs = std::filesystem;

osgDB::FilePathList& searchList()
{
    osgDB::Registry& registry = *osgDB::Registry::instance();
    if (!registry.getOptions())
        registry.setOptions(new osgDB::Options);
    return registry.getOptions()->getDatabasePathList();
}

/** A name for the same file, as seen from the scene. What lies in its folder can then move along with it. */
std::string rebased(const std::string& name, const fs::path& scene)
{
    const std::string found = osgDB::findDataFile(name, osgDB::Registry::instance()->getOptions());
    if (found.empty())
        return name;
    if (fs::exists(scene) && fs::equivalent(scene, found))
        throw Refusal({"The scene reads " + name + ", so it cannot take that file's place. Save it by another name."});
    const fs::path folder = fs::absolute(scene).parent_path();
    const fs::path relative = fs::proximate(found, folder);
    const bool staysRight = fs::path(name).is_absolute()
                                ? *relative.begin() == ".."
                                : isFoundFrom(folder, name) && fs::equivalent(folder / name, found);
    return staysRight ? name : relative.generic_string();
}

}

void lookForFilesIn(const fs::path& folder)
{
    osgDB::FilePathList& folders = searchList();
    folders.erase(std::remove(folders.begin(), folders.end(), folder.string()), folders.end());
    folders.push_front(folder.string());
}

std::vector<fs::path> searchedFolders()
{
    return {searchList().begin(), searchList().end()};
}

bool isFoundFrom(const fs::path& folder, const std::string& name)
{
    std::error_code ignored;
    return !name.empty() && fs::is_regular_file(folder / name, ignored);
}

void rebaseNames(Document& document, const fs::path& scene)
{
    std::vector<std::pair<Path, osg::Object*>> items;
    std::set<const osg::Object*> seen;
    walk(document.top(), [&](osg::Object& item, const Path& path) {
        const bool isNew = seen.insert(&item).second;
        if (isNew &&
            (dynamic_cast<osgSDF::ComplexShape*>(&item) || dynamic_cast<osg::ProxyNode*>(&item) ||
             dynamic_cast<osgSDF::Import*>(&item) || (asShape(item) && !asShape(item)->getTextureFile().empty())))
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
                        renamings.push_back({path, info.keyword, rebased(value.text, scene)});
        const auto* proxy = dynamic_cast<const osg::ProxyNode*>(item);
        for (unsigned i = 0; proxy && i < proxy->getNumFileNames(); ++i)
            document.change(path, "", std::string(proxy->getFileName(i)), rebased(proxy->getFileName(i), scene),
                            [i](osg::Object& node, const std::string& name) {
                                static_cast<osg::ProxyNode&>(node).setFileName(i, name);
                            });
    }
    lookForFilesIn(fs::absolute(scene).parent_path());
    for (const Renaming& renaming : renamings)
        document.set(renaming.path, renaming.keyword, {{{}, renaming.name}});
}

}
