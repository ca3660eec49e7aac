#pragma once

#include <osgSDF/RenderSettings>
#include <osgSDF/Shape>
#include <osgSDF/src/model/Instance.h>
#include <osgSDF/src/model/NamedFiles.h>
#include <osgSDF/src/model/Parameters.h>

#include <functional>
#include <streambuf>

// The parser and the writer of the `SDF { }` block in which a node is saved: see docs/format.md. OSG's serializers drop
// misspelt properties and follow the locale, so the block does not use them. node/Serializers.cpp joins the two.

namespace osgSDF {

/** The latest. A block is written with the lowest Version that has all that it uses. */
constexpr int formatVersion = 2;

/** What a block holds. */
struct Block
{
    osg::ref_ptr<Shape> shape;
    RenderSettings settings = {};
    std::optional<std::vector<Instance>> instances = {};
    /** If this is set, the block has its properties in place of those two. */
    PropertyOwner* owner = nullptr;
    /** Of a block that has been read: each shape or attribute that says `UserData`, with its number. */
    std::vector<std::pair<osg::ref_ptr<osg::Object>, double>> userData = {};
    ParameterSet parameters = {};
};

/** The Ids of a file's blocks so far, which its later blocks can use too. */
struct FileLabels;
std::shared_ptr<FileLabels> makeFileLabels();

/** Where a block is being written. */
struct WriteContext
{
    /** The folder of the scene, if it is known. The names of files are changed so that it finds them. */
    std::optional<std::string> folder = {};
    bool embedsFiles = false;
    /** The real path of the file that is being replaced, if it is known. A shape that names it gets its content. */
    std::string target = {};
    /** An object's number in the file. One that has none yet gets one if `adds`, and is otherwise 0. May be empty. */
    std::function<unsigned(const osg::Object& object, bool adds)> idOf = {};
    /** Whether another block of the file may be this node's. It is set if `idOf` is. */
    std::function<bool(const osg::Node&)> isOtherNode = {};
};

/**
 * Parses from the opening brace to the closing one, and no further. `options` say where files are, and `owner` is as in
 * a Block. Throws Error, whose line 1 is where reading began.
 */
Block readBlock(std::streambuf& text, const osgDB::Options* options = nullptr, FileLabels* labels = nullptr,
                PropertyOwner* owner = nullptr);

/** The same for a block that has no shape, but only the properties of `owner`, such as a LitScene's. */
Block readSettingsBlock(std::streambuf& text, PropertyOwner& owner, const osgDB::Options* options = nullptr);

/** Writes what stands between the braces. Returns the user data that it has numbered, from 1 on. */
std::vector<const osg::UserDataContainer*> writeBlock(const Block& block,
                                                      const std::function<void(const std::string&)>& writeLine,
                                                      const WriteContext& context = {});

}
