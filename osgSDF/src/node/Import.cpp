#include <osgSDF/Import>

#include <osgSDF/CutNode>
#include <osgSDF/SDFNode>
#include <osgSDF/SensorNode>
#include <osgSDF/Union>
#include <osgSDF/src/model/Limits.h>
#include <osgSDF/src/model/NamedFiles.h>
#include <osgSDF/src/node/ParameterAccess.h>
#include <osgSDF/src/node/ShapeDrawable.h>

#include <osg/Transform>
#include <osgDB/FileNameUtils>

namespace osgSDF {

namespace {

/** The SDFNodes of a file. They are never edited. */
struct ImportedFile
{
    std::vector<osg::ref_ptr<SDFNode>> nodes;
    /** An index into `nodes`, and where that one stands. */
    std::vector<std::pair<std::size_t, osg::Matrixd>> uses;
    bool readsTime = false;
};

class NodeFinder : public osg::NodeVisitor
{
public:
    NodeFinder() : osg::NodeVisitor(TRAVERSE_ACTIVE_CHILDREN) {}

    void apply(osg::Node& node) override
    {
        if (++_visits > maxShapes)
            throw Error("it has more than " + std::to_string(maxShapes) + " nodes");
        auto* found = dynamic_cast<SDFNode*>(&node);
        if (!found && (node.asDrawable() || dynamic_cast<CutNode*>(&node) || dynamic_cast<SensorNode*>(&node)))
            throw Error(std::string("it holds a ") + node.className() + ", and an Import takes only SDFNodes" +
                        (node.asDrawable() ? ". Use a Mesh for triangles" : ""));
        if (!found)
            return traverse(node);
        const auto [known, isNew] = _indices.try_emplace(found, file.nodes.size());
        if (isNew)
        {
            file.nodes.emplace_back(found);
            file.readsTime |= ParameterAccess::readsTime(*found);
        }
        file.uses.emplace_back(known->second, osg::computeLocalToWorld(getNodePath()));
    }

    ImportedFile file;

private:
    std::unordered_map<const SDFNode*, std::size_t> _indices;
    std::size_t _visits = 0;
};

Entry loadFile(const std::string& name, const osgDB::Options* options)
{
    auto [entry, scene] = sceneEntry(name, options);
    NodeFinder finder;
    try
    {
        scene->accept(finder);
    }
    catch (const Error& error)
    {
        throw Error("Cannot import \"" + name + "\": " + error.what() + ".");
    }
    entry.loaded = std::make_shared<const ImportedFile>(std::move(finder.file));
    return entry;
}

const ImportedFile& fileIn(const Entry& entry)
{
    return *static_cast<const ImportedFile*>(entry.loaded.get());
}

/** OpenSCAD evaluates a model's variables itself, so the model is read again. */
ImportedFile openScadModel(const Entry& entry, const NamedNumbers& parameters)
{
    std::string list;
    for (const auto& [name, numbers] : parameters)
        list += (list.empty() ? "parameters=" : ",") + name + "=" + numberText(numbers.at(0));
    const osg::ref_ptr<osgDB::Options> options = new osgDB::Options(list);
    return fileIn(loadFile(entry.path.empty() ? entry.text : entry.path, options.get()));
}

/** With copies of the nodes that have to change. */
ImportedFile withParameters(const Entry& entry, const NamedNumbers& parameters, double time)
{
    if (!parameters.empty() && osgDB::getLowerCaseFileExtension(entry.text) == "scad")
        return openScadModel(entry, parameters);
    ImportedFile file = fileIn(entry);
    ParameterSet declared;
    for (osg::ref_ptr<SDFNode>& node : file.nodes)
    {
        ParameterSet next = ParameterAccess::of(*node);
        next.time = file.readsTime ? time : next.time;
        for (const ParameterSet::Item& item : next.items())
            declared.declare(item);
        for (const auto& [name, numbers] : parameters)
            if (next.find(name))
                next.set(name, numbers.at(0));
        if (next.changesFrom(ParameterAccess::of(*node)).empty() && parameters.empty())
            continue;
        node = new SDFNode(*node, osg::CopyOp::DEEP_COPY_SHAPES | osg::CopyOp::DEEP_COPY_STATEATTRIBUTES);
        ParameterAccess::apply(*node, std::move(next));
    }
    for (const auto& [name, numbers] : parameters)
        if (!declared.find(name))
            throw declared.unknown(name);
    return file;
}

osg::ref_ptr<Shape> placed(Shape* shape, const osg::Matrixd& matrix, const std::optional<osg::Vec4>& color)
{
    if (matrix.isIdentity() && !color)
        return shape;
    const osg::ref_ptr<Union> holder = new Union;
    if (!holder->setMatrix(matrix))
        throw Error("A transform in it shears or projects.");
    if (color)
        holder->setColor(*color);
    holder->addChild(shape);
    return holder;
}

}

void Import::describe(ShapeType& type) const
{
    type.version = 2;
    type.addFile("File", _file, loadFile);
    Property& parameters = type.add("Parameter", _parameters);
    parameters.items = {"value", 1, ParameterSet::maxParameters,
                        [](const Property& property, const std::vector<double>& numbers) {
                            property.require(numbers.size() == 1, "takes a name and one number");
                        }};
    type.role = Role::Union;
    type.maxChildren = 0;
    type.content = ImportAccess::content;
}

void Import::setParameter(const std::string& name, double value)
{
    NamedNumbers all = _parameters;
    const auto found =
        std::find_if(all.begin(), all.end(), [&](const auto& one) { return isSameWord(one.first, name); });
    (found == all.end() ? all.emplace_back(name, std::vector<double>()) : *found).second = {value};
    setParameters(all);
}

void Import::propertyChanged(const Property& property)
{
    if (property.hasEntries())
        _content = nullptr;
    Shape::propertyChanged(property);
}

const Operator& ImportAccess::content(const Shape& shape)
{
    const auto& import = static_cast<const Import&>(shape);
    if (const std::lock_guard lock(ShapeAccess::linkMutex()); import._content)
        return *import._content;
    const osg::ref_ptr<Operator> content = new Union;
    try
    {
        const ImportedFile file =
            import._file ? withParameters(*import._file, import._parameters, import._time) : ImportedFile();
        for (const auto& [index, matrix] : file.uses)
        {
            SDFNode& node = *file.nodes[index];
            const InstanceSet* instances = ShapeDrawable::of(node).getInstances();
            for (const Instance& instance : instances ? instances->all() : std::vector<Instance>(1))
            {
                if (content->getNumChildren() == maxShapes)
                    throw Error("It passes the limit of " + std::to_string(maxShapes) + " shapes.");
                if (node.getShape())
                    content->addChild(placed(node.getShape(), instance.matrix * matrix, instance.color));
            }
        }
    }
    catch (const Error& error)
    {
        throw Error("In \"" + import.getFile() + "\": " + error.what(), "Parameter");
    }
    const std::lock_guard lock(ShapeAccess::linkMutex());
    if (!import._content)
        import._content = content;
    return *import._content;
}

bool ImportAccess::readsTime(const Import& import)
{
    return import._file && fileIn(*import._file).readsTime;
}

void ImportAccess::setTime(Import& import, double time)
{
    if (std::exchange(import._time, time) == time || !readsTime(import))
        return;
    import._content = nullptr;
    ShapeAccess::notify(import);
}

}
