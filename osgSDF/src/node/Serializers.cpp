// Joins the SDF block to OSG's .osgt, .osgb and .osgx streams. It is in the library, and not in the plugin, so that a
// program which has made an SDFNode can always save it.

#include <osgSDF/CutNode>
#include <osgSDF/LitScene>
#include <osgSDF/SDFNode>
#include <osgSDF/SensorNode>
#include <osgSDF/Shading>
#include <osgSDF/src/io/Block.h>
#include <osgSDF/src/io/Tokenizer.h>
#include <osgSDF/src/node/ParameterAccess.h>
#include <osgSDF/src/node/ShapeDrawable.h>
#include <osgSDF/src/shapes/Registry.h>

#include <osg/UserDataContainer>
#include <osgDB/FileNameUtils>
#include <osgDB/InputStream>
#include <osgDB/ObjectWrapper>
#include <osgDB/OutputStream>

#include <climits>
#include <iomanip>
#include <set>
#include <sstream>

namespace osgSDF {
namespace {

/** InputStream shows its std::istream only to a manipulator, which can capture nothing. */
std::streambuf* rawText(osgDB::InputStream& in)
{
    static thread_local std::istream* stream = nullptr;
    stream = nullptr;
    in >> +[](std::istream& raw) -> std::istream& { return *(stream = &raw); };
    return stream ? stream->rdbuf() : nullptr;
}

/** OSG's reader may hold one word that it has looked at. This gives it back to the stream. */
std::streambuf* rawTextAtNextWord(osgDB::InputStream& in)
{
    std::streambuf* text = rawText(in);
    std::string word;
    in >> word;
    for (std::size_t i = 0; text && i < word.size(); ++i)
        text->sungetc();
    return text;
}

// What a file's blocks have in common is kept in OSG's own tables of objects, which last as long as the stream. They
// are protected, so they are reached through pointers to members.

struct InputAccess : osgDB::InputStream
{
    static FileLabels* labelsOf(osgDB::InputStream& in)
    {
        struct Holder : osg::DummyObject
        {
            std::shared_ptr<FileLabels> labels = makeFileLabels();
        };
        osg::ref_ptr<osg::Object>& kept = (in.*&InputAccess::_identifierMap)[UINT_MAX];
        if (!dynamic_cast<Holder*>(kept.get()))
            kept = new Holder;
        return static_cast<Holder&>(*kept).labels.get();
    }
};

template <class Predicate>
bool hasAncestor(const osg::Node& node, Predicate matches)
{
    std::set<const osg::Node*> seen;
    for (std::vector<const osg::Node*> pending{&node}; !pending.empty();)
    {
        const osg::Node* below = pending.back();
        pending.pop_back();
        if (matches(below))
            return true;
        if (seen.insert(below).second)
            pending.insert(pending.end(), below->getParents().begin(), below->getParents().end());
    }
    return false;
}

struct OutputAccess : osgDB::OutputStream
{
    static WriteContext contextOf(osgDB::OutputStream& out, const osg::Node& node)
    {
        const osgDB::Options* options = out.getOptions();
        const WriteImageHint hint = out.getWriteImageHint();
        WriteContext context{{}, hint == WRITE_INLINE_DATA || hint == WRITE_INLINE_FILE};
        if (options && !options->getDatabasePathList().empty())
            context.folder = options->getDatabasePathList().front();
        if (context.target = options ? options->getPluginStringData(targetOptionName) : ""; !context.target.empty())
            context.folder = osgDB::getFilePath(context.target);
        context.idOf = [&objects = out.*&OutputAccess::_objectMap](const osg::Object& object, bool adds) {
            const auto found = adds ? objects.emplace(&object, objects.size() + 1).first : objects.find(&object);
            return found == objects.end() ? 0 : found->second;
        };
        // OSG numbers a group before it writes its children.
        context.isOtherNode = [&node, &objects = out.*&OutputAccess::_objectMap](const osg::Node& other) {
            const auto isWritten = [&](const osg::Node* above) { return objects.count(above) != 0; };
            return !hasAncestor(other, [&](const osg::Node* above) { return above == &node; }) &&
                   hasAncestor(other, isWritten);
        };
        return context;
    }
};

/** The list that follows a block whose shapes have user data. OSG reads and writes the objects themselves. */
void readUserData(osgDB::InputStream& in, const Block& block, bool hasKeyword = true)
{
    if (hasKeyword)
        in >> in.PROPERTY("UserData");
    const unsigned count = in.readSize();
    in >> in.BEGIN_BRACKET;
    std::vector<osg::ref_ptr<osg::UserDataContainer>> containers;
    while (containers.size() < count && !in.getException())
        containers.push_back(in.readObjectOfType<osg::UserDataContainer>());
    in >> in.END_BRACKET;
    for (const auto& [owner, number] : block.userData)
    {
        if (number > static_cast<double>(containers.size()))
            throw Error("The list after the SDF block has no UserData " + numberText(number) + ".", {}, 1);
        owner->setUserDataContainer(containers[static_cast<std::size_t>(number) - 1]);
    }
}

void writeUserData(osgDB::OutputStream& out, const std::vector<const osg::UserDataContainer*>& containers)
{
    if (containers.empty())
        return;
    // OSG would keep six digits. A manipulator can capture nothing.
    static thread_local std::streamsize otherPrecision;
    const auto swapPrecision = +[](std::ios_base& raw) -> std::ios_base& {
        otherPrecision = raw.precision(otherPrecision);
        return raw;
    };
    out << out.PROPERTY("UserData");
    otherPrecision = 17;
    out << swapPrecision;
    out.writeSize(static_cast<unsigned>(containers.size()));
    out << out.BEGIN_BRACKET << std::endl;
    for (const osg::UserDataContainer* container : containers)
        out.writeObject(container);
    out << out.END_BRACKET << swapPrecision << std::endl;
}

using WriteLine = std::function<void(const std::string&)>;
using UserData = std::vector<const osg::UserDataContainer*>;

/** How one class of node reads its block, takes that on once the rest is read, and writes it. */
struct BlockForm
{
    Block (*read)(osg::Object& node, std::streambuf& text, osgDB::InputStream& in);
    void (*take)(osg::Object& node, Block& block);
    UserData (*write)(const osg::Object& node, const WriteLine& writeLine, const WriteContext& context);
};

constexpr BlockForm formOfSdfNode{
    [](osg::Object& /*node*/, std::streambuf& text, osgDB::InputStream& in) {
        return readBlock(text, in.getOptions(), InputAccess::labelsOf(in));
    },
    [](osg::Object& object, Block& block) {
        auto& node = static_cast<SDFNode&>(object);
        node.setShape(block.shape.get());
        node.setRenderSettings(block.settings);
        if (block.instances)
            ShapeDrawable::of(node).editInstances() = InstanceSet(std::move(*block.instances));
    },
    [](const osg::Object& object, const WriteLine& writeLine, const WriteContext& context) {
        const auto& node = static_cast<const SDFNode&>(object);
        Block block{const_cast<Shape*>(node.getShape()), node};
        if (const InstanceSet* instances = ShapeDrawable::of(node).getInstances())
            block.instances = instances->all();
        block.parameters = ParameterAccess::of(node);
        return writeBlock(block, writeLine, context);
    }};

constexpr BlockForm formOfLitScene{
    [](osg::Object& node, std::streambuf& text, osgDB::InputStream& in) {
        return readSettingsBlock(text, static_cast<LitScene&>(node), in.getOptions());
    },
    [](osg::Object& /*node*/, Block& /*block*/) {},
    [](const osg::Object& object, const WriteLine& writeLine, const WriteContext& context) {
        auto& node = static_cast<LitScene&>(const_cast<osg::Object&>(object));
        return writeBlock({{}, {}, {}, &node, {}, ParameterAccess::of(node)}, writeLine, context);
    }};

/** For a group that has a shape, and properties of its own. */
template <class Node>
constexpr BlockForm formOfGroup{
    [](osg::Object& node, std::streambuf& text, osgDB::InputStream& in) {
        return readBlock(text, in.getOptions(), InputAccess::labelsOf(in), &static_cast<Node&>(node));
    },
    [](osg::Object& node, Block& block) { static_cast<Node&>(node).setShape(block.shape.get()); },
    [](const osg::Object& object, const WriteLine& writeLine, const WriteContext& context) {
        auto& node = static_cast<Node&>(const_cast<osg::Object&>(object));
        return writeBlock({node.getShape(), {}, {}, &node, {}, ParameterAccess::of(node)}, writeLine, context);
    }};

/** With its article, for messages. */
std::string nameOfClass(const osg::Object& node, bool isCapital)
{
    return std::string(isCapital ? "A" : "a") + (dynamic_cast<const SDFNode*>(&node) ? "n " : " ") + node.className();
}

/** Reads a block from text that must hold nothing else, and its user data from the stream. */
Block readWholeBlock(const BlockForm& form, osg::Object& node, std::streambuf& text, osgDB::InputStream& in)
{
    Block block = form.read(node, text, in);
    if (const Token rest = Tokenizer(text).take(); rest.kind != Token::Kind::End)
        rest.fail("Did not expect " + rest.quoted() + " after the block.");
    if (!block.userData.empty())
        readUserData(in, block);
    return block;
}

/** Takes the string a piece at a time. OSG would first allocate whatever length the file claims. */
Block readBinaryBlock(const BlockForm& form, osg::Object& node, osgDB::InputStream& in)
{
    unsigned left = 0;
    in >> left;
    std::stringbuf text;
    for (std::array<char, 4096> piece{}; left > 0;)
    {
        const unsigned size = std::min<unsigned>(left, piece.size());
        in.readCharArray(piece.data(), size);
        // Only an ordinary read looks at the stream's state.
        in >> +[](std::istream& raw) -> std::istream& { return raw; };
        if (in.getException())
            throw Error("The file ends inside " + nameOfClass(node, false) + ".", {}, 1);
        text.sputn(piece.data(), size);
        left -= size;
    }
    return readWholeBlock(form, node, text, in);
}

/** Reads a node's block from an .osgt or .osgx stream, and explains mistakes in OSG's syntax around it. */
class TextReader
{
public:
    TextReader(osg::Object& node, osgDB::InputStream& in) : _node(node), _in(in), _text(rawTextAtNextWord(in)) {}

    Block read(const BlockForm& form)
    {
        if (!_text)
            throw Error("The file ends inside " + nameOfClass(_node, false) + ".", {}, 1);
        if (Tokenizer(*_text).skipSpace() == '}')
            return {};
        const Token keyword = resume().take();
        // OSG has then taken "SDF {" for the id and its number.
        if (!keyword.is("SDF") && dynamic_cast<SDFNode*>(&_node) && (keyword.is("Version") || findType(keyword.text)))
            keyword.fail("Did not expect " + keyword.quoted() +
                         " here. An SDFNode starts with its UniqueID, and its shapes stand in an SDF block.");
        if (!keyword.is("SDF"))
            failMisplaced(keyword);

        // XML hands over each element in a stream of its own.
        _text = rawText(_in);
        if (!_text || Tokenizer(*_text).skipSpace() == '"')
        {
            _start = -1;
            std::string text;
            // OSG's own reader of text never returns from a string that is not closed.
            if (!(std::istream(_text) >> std::quoted(text)))
                keyword.fail("The SDF block is missing, or its string has no closing quote.");
            std::stringbuf buffer(text);
            return readWholeBlock(form, _node, buffer, _in);
        }
        resume();
        Block block = form.read(_node, *_text, _in);
        Token next = resume().take();
        if (next.is("UserData"))
        {
            readUserData(_in, block, false);
            next = resume().take();
        }
        else if (!block.userData.empty())
            next.fail("A shape says UserData, so the SDF block must be followed by a list of that name.");
        checkEndOfNode(next);
        return block;
    }

    /** The line of the file, if the stream can go back to count them. */
    std::optional<std::size_t> lineInFile(const Error& error) const
    {
        if (_start < 0 || _text->pubseekpos(0, std::ios::in) != 0)
            return {};
        std::size_t line = error.line;
        for (std::streamoff i = 0; i < _start; ++i)
            line += _text->sbumpc() == '\n' ? 1 : 0;
        // What is left of the file would only mislead the readers of the enclosing nodes.
        _text->pubseekoff(0, std::ios::end, std::ios::in);
        return line;
    }

private:
    /** Lines count from here on. */
    Tokenizer resume()
    {
        _start = _text->pubseekoff(0, std::ios::cur, std::ios::in);
        return Tokenizer(*_text);
    }

    /** OSG would skip, without a word, all up to the next brace that stands alone. */
    void checkEndOfNode(const Token& token)
    {
        if (token.kind != Token::Kind::Close)
            failMisplaced(token);
        if (_text->sgetc() > ' ')
            token.fail("Outside the SDF block, OSG needs a space after each brace.");
        _text->sungetc();
    }

    [[noreturn]] void failMisplaced(const Token& token) const
    {
        if (token.kind == Token::Kind::End)
            token.fail("The " + std::string(_node.className()) + " has no closing brace.");
        token.fail("Did not expect " + token.quoted() + " here. " + nameOfClass(_node, true) +
                   " has OSG's own properties, in OSG's order and letter case and with no comments "
                   "between them (UniqueID, Name, DataVariance, NodeMask, StateSet" +
                   (dynamic_cast<SDFNode*>(&_node) ? "" : ", Children") +
                   (dynamic_cast<SensorNode*>(&_node) ? ", Occluders" : "") + "), and then one SDF block.");
    }

    osg::Object& _node;
    osgDB::InputStream& _in;
    std::streambuf* _text;
    std::streamoff _start = -1;
};

class BlockSerializer : public osgDB::BaseSerializer
{
public:
    explicit BlockSerializer(const BlockForm& form) : BaseSerializer(READ_WRITE_PROPERTY), _form(form) {}

    const std::string& getName() const override { return _name; }

    bool read(osgDB::InputStream& in, osg::Object& object) override
    {
        std::optional<TextReader> text;
        std::string message;
        try
        {
            Block block = in.isBinary() ? readBinaryBlock(_form, object, in) : text.emplace(object, in).read(_form);
            _form.take(object, block);
            ParameterAccess::adopt(dynamic_cast<ParameterOwner&>(object), std::move(block.parameters));
            return true;
        }
        catch (const Error& error)
        {
            const std::optional<std::size_t> line = text ? text->lineInFile(error) : std::nullopt;
            message = "line " + std::to_string(line.value_or(error.line)) +
                      (line ? "" : " of the SDF block of \"" + object.getName() + "\"") + ": " + error.what();
        }
        catch (const std::exception& error)
        {
            message = std::string("cannot read an SDF block: ") + error.what();
        }
        // A parent Group can overwrite the stream's message, so it goes to the log too.
        OSG_WARN << "osgSDF: " << message << std::endl;
        in.throwException("osgSDF: " + message);
        return true;
    }

    bool write(osgDB::OutputStream& out, const osg::Object& object) override
    {
        const auto& node = static_cast<const osg::Node&>(object);
        try
        {
            writeUserData(out, writeTo(out, node, OutputAccess::contextOf(out, node)));
        }
        catch (const std::exception& error)
        {
            const std::string message = "osgSDF: The node \"" + node.getName() + "\" is not saved. " + error.what();
            OSG_WARN << message << std::endl;
            out.throwException(message);
        }
        return true;
    }

private:
    UserData writeTo(osgDB::OutputStream& out, const osg::Node& node, const WriteContext& context) const
    {
        if (!out.isBinary())
            out << out.PROPERTY(_name.c_str());
        if (out.getOptions() && out.getOptions()->getPluginStringData("fileType") == "Ascii")
        {
            out << out.BEGIN_BRACKET << std::endl;
            auto userData = _form.write(
                node, [&](const std::string& line) { out << line << std::endl; }, context);
            out << out.END_BRACKET << std::endl;
            return userData;
        }
        std::string text = "{\n";
        auto userData = _form.write(
            node, [&](const std::string& line) { text.append(line).append("\n"); }, context);
        if (text.size() >= INT_MAX)
            throw Error("Its block passes OSG's limit of 2 GB for a string. Save it as .osgt.");
        out.writeWrappedString(text += "}");
        out << std::endl;
        return userData;
    }

    BlockForm _form;
    std::string _name = "SDF";
};

}
}

// The associates leave out osg::Group and osg::Geode, so the generated drawable is not saved.
REGISTER_OBJECT_WRAPPER(osgSDF_SDFNode, new osgSDF::SDFNode, osgSDF::SDFNode, "osg::Object osg::Node osgSDF::SDFNode")
{
    wrapper->addSerializer(new osgSDF::BlockSerializer(osgSDF::formOfSdfNode), osgDB::BaseSerializer::RW_USER);
    osgSDF::installSceneWriter();
}

namespace litScene {

REGISTER_OBJECT_WRAPPER(osgSDF_LitScene, new osgSDF::LitScene, osgSDF::LitScene,
                        "osg::Object osg::Node osg::Group osgSDF::LitScene")
{
    wrapper->addSerializer(new osgSDF::BlockSerializer(osgSDF::formOfLitScene), osgDB::BaseSerializer::RW_USER);
}

}

namespace cutNode {

REGISTER_OBJECT_WRAPPER(osgSDF_CutNode, new osgSDF::CutNode, osgSDF::CutNode,
                        "osg::Object osg::Node osg::Group osgSDF::CutNode")
{
    wrapper->addSerializer(new osgSDF::BlockSerializer(osgSDF::formOfGroup<osgSDF::CutNode>),
                           osgDB::BaseSerializer::RW_USER);
}

}

namespace sensorNode {

REGISTER_OBJECT_WRAPPER(osgSDF_SensorNode, new osgSDF::SensorNode, osgSDF::SensorNode,
                        "osg::Object osg::Node osg::Group osgSDF::SensorNode")
{
    ADD_OBJECT_SERIALIZER(Occluders, osg::Node, nullptr);
    wrapper->addSerializer(new osgSDF::BlockSerializer(osgSDF::formOfGroup<osgSDF::SensorNode>),
                           osgDB::BaseSerializer::RW_USER);
}

}

namespace shading {

REGISTER_OBJECT_WRAPPER(osgSDF_Shading, new osgSDF::Shading, osgSDF::Shading,
                        "osg::Object osg::StateAttribute osgSDF::Shading")
{
    ADD_STRING_SERIALIZER(Source, "");
}

}

// What USE_SERIALIZER_WRAPPER_LIBRARY(osgSDF) calls, to link this file into a static program.
extern "C" OSGSDF_EXPORT void wrapper_serializer_library_osgSDF() {} // NOLINT(readability-identifier-naming)
