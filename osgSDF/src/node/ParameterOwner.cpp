#include <osgSDF/src/node/ParameterAccess.h>

#include <osgSDF/SDFNode>
#include <osgSDF/src/node/ShapeDrawable.h>

#include <osgDB/FileNameUtils>
#include <osgDB/Registry>

namespace osgSDF {
namespace {

template <class Work>
Problem attempt(Work work)
try
{
    work();
    return {};
}
catch (const std::exception& error)
{
    return {error.what()};
}

std::map<std::string, double> parseAssignments(std::string_view text)
{
    std::map<std::string, double> values;
    while (!text.empty())
    {
        const std::string_view item = text.substr(0, text.find(','));
        text.remove_prefix(std::min(item.size() + 1, text.size()));
        const std::size_t equals = std::min(item.find('='), item.size());
        const char* const end = item.data() + item.size();
        double value = 0.0;
        const auto [last, error] = std::from_chars(item.data() + std::min(equals + 1, item.size()), end, value);
        if (equals == 0 || error != std::errc() || last != end)
            throw Error("\"" + std::string(item) + "\" sets no parameter. Write a name and a number, as in width=80.");
        if (!values.emplace(item.substr(0, equals), value).second)
            throw Error("The parameter " + std::string(item.substr(0, equals)) + " is set twice.");
    }
    return values;
}

bool hasTermThatReads(const PropertyOwner& holder, std::string_view name)
{
    for (const Property& property : PropertyTable::of(holder).properties)
        for (const Term& term : property.termsOf(holder))
            if (term.expression->reads(name))
                return true;
    return false;
}

const std::vector<Instance>& instancesOf(const SDFNode* node)
{
    static const auto& nothing = *new std::vector<Instance>;
    const InstanceSet* instances = node ? ShapeDrawable::of(*node).getInstances() : nullptr;
    return instances && instances->mayHaveSources() ? instances->all() : nothing;
}

/** Returns the Imports whose own parameters it has changed. Throws Error before it changes anything. */
std::vector<const Import*> reevaluate(const std::vector<PropertyOwner*>& holders, SDFNode* node,
                                      const ParameterSet& parameters, const ParameterSet::Names& changed)
{
    Reevaluation reevaluation(parameters, &changed);
    std::vector<const Import*> imports;
    for (PropertyOwner* holder : holders)
        if (reevaluation.add(*holder))
            if (const auto* import = dynamic_cast<const Import*>(holder))
                imports.push_back(import);
    std::vector<std::pair<unsigned, Instance>> moved;
    const std::vector<Instance>& instances = instancesOf(node);
    for (unsigned i = 0; i < instances.size(); ++i)
        if (instances[i].source)
            if (std::optional<Instance> next = reevaluated(*instances[i].source, parameters, &changed))
                moved.emplace_back(i, std::move(*next));

    reevaluation.commit();
    for (const auto& [index, instance] : moved)
        ShapeDrawable::of(*node).editInstances().set(index, instance);
    return imports;
}

}

const ParameterSet& ParameterAccess::of(const ParameterOwner& owner)
{
    // Never destroyed: a host may keep nodes in statics of its own.
    static const auto& nothing = *new ParameterSet;
    return owner._parameters ? *owner._parameters : nothing;
}

void ParameterAccess::adopt(ParameterOwner& owner, ParameterSet parameters)
{
    owner._parameters = std::make_shared<const ParameterSet>(std::move(parameters));
    owner.expressionsChanged();
}

std::vector<PropertyOwner*> ParameterAccess::holdersOf(ParameterOwner& owner)
{
    std::vector<PropertyOwner*> holders{&dynamic_cast<PropertyOwner&>(owner)};
    std::unordered_set<const osg::Object*> seen;
    SDFNode* node = owner.getShapeNode();
    for (std::vector<Shape*> pending{node ? node->getShape() : nullptr}; !pending.empty();)
    {
        Shape* shape = pending.back();
        pending.pop_back();
        if (!shape || !ShapeAccess::mayHaveTerms(*shape) || !seen.insert(shape).second)
            continue;
        holders.push_back(shape);
        for (ShapeAttribute* attribute : std::array<ShapeAttribute*, 2>{shape->getMaterial(), shape->getMedium()})
            if (attribute && Property::hasTerms(*attribute) && seen.insert(attribute).second)
                holders.push_back(attribute);
        Operator* group = shape->asOperator();
        for (unsigned i = group ? group->getNumChildren() : 0; i-- > 0;)
            pending.push_back(group->getChild(i));
    }
    return holders;
}

bool ParameterAccess::reads(ParameterOwner& owner, std::string_view name)
{
    const std::vector<PropertyOwner*> holders = holdersOf(owner);
    const std::vector<Instance>& instances = instancesOf(owner.getShapeNode());
    const auto holderReads = [&](const PropertyOwner* holder) {
        const auto* import = name == timeName ? dynamic_cast<const Import*>(holder) : nullptr;
        return hasTermThatReads(*holder, name) || (import && ImportAccess::readsTime(*import));
    };
    return of(owner).reads(name) || std::any_of(holders.begin(), holders.end(), holderReads) ||
           std::any_of(instances.begin(), instances.end(), [&](const Instance& instance) {
               return instance.source && hasTermThatReads(*instance.source, name);
           });
}

bool ParameterAccess::readsTime(ParameterOwner& owner)
{
    return reads(owner, timeName);
}

void ParameterAccess::apply(ParameterOwner& owner, ParameterSet parameters)
{
    parameters.resolve();
    const ParameterSet::Names changed = parameters.changesFrom(of(owner));
    const std::vector<PropertyOwner*> holders = holdersOf(owner);
    const std::vector<const Import*> imports = reevaluate(holders, owner.getShapeNode(), parameters, changed);
    try
    {
        // Only the imported file knows the ranges of its parameters.
        for (const Import* import : imports)
            ImportAccess::content(*import);
    }
    catch (const Error&)
    {
        reevaluate(holders, owner.getShapeNode(), of(owner), changed);
        throw;
    }
    for (PropertyOwner* holder : holders)
        if (auto* import = dynamic_cast<Import*>(holder))
            ImportAccess::setTime(*import, parameters.time);
    owner._parameters = std::make_shared<const ParameterSet>(std::move(parameters));
}

void ParameterAccess::setTime(ParameterOwner& owner, double time)
{
    if (of(owner).time == time)
        return;
    const Problem problem = attempt([&] {
        ParameterSet next = of(owner);
        next.time = time;
        apply(owner, std::move(next));
    });
    if (!problem.message.empty() && std::exchange(owner._lastWarning, problem.message).empty())
        OSG_WARN << "osgSDF: node \"" << dynamic_cast<osg::Object&>(owner).getName() << "\" stands still at time "
                 << numberText(time) << ". " << problem.message << std::endl;
}

ParameterOwner::ParameterOwner() = default;

void ParameterOwner::expressionsChanged()
{
    ShapeDrawable::of(*getShapeNode()).expressionsChanged();
}

bool ParameterOwner::setParameter(const std::string& name, double value)
{
    const Problem problem = setParameters({{name, value}});
    if (!problem.message.empty())
        OSG_WARN << "osgSDF: " << problem.message << " The node is unchanged." << std::endl;
    return problem.message.empty();
}

std::optional<double> ParameterOwner::getParameter(const std::string& name) const
{
    const ParameterSet::Item* item = ParameterAccess::of(*this).find(name);
    return item ? std::optional(item->numbers[0].value) : std::nullopt;
}

std::vector<ParameterInfo> ParameterOwner::getParameters() const
{
    std::vector<ParameterInfo> all;
    for (const auto& [name, numbers, line] : ParameterAccess::of(*this).items())
    {
        all.push_back({name, numbers[0].value, {}, numbers[0].expression ? numbers[0].expression->text() : ""});
        if (numbers.size() == 3)
            all.back().range = {numbers[1].value, numbers[2].value};
    }
    return all;
}

Problem ParameterOwner::setParameters(const std::map<std::string, double>& values)
{
    return attempt([&] {
        ParameterSet next = ParameterAccess::of(*this);
        for (const auto& [name, value] : values)
            next.set(name, value);
        ParameterAccess::apply(*this, std::move(next));
    });
}

Problem ParameterOwner::declareParameter(const ParameterInfo& parameter, std::size_t index)
{
    return attempt([&] {
        ParameterSet next = ParameterAccess::of(*this);
        ParameterSet::Item item{parameter.name, {{parameter.value}}};
        if (!parameter.expression.empty())
            item.numbers[0].expression = std::make_shared<const Expression>(parameter.expression);
        // A range that is given back as it was keeps its expressions.
        const ParameterSet::Item* old = next.find(parameter.name);
        for (std::size_t i = 1; i < 3 && parameter.range; ++i)
        {
            const double limit = i == 1 ? parameter.range->first : parameter.range->second;
            const bool isSame = old && old->numbers.size() == 3 && old->numbers[i].value == limit;
            item.numbers.push_back({limit, isSame ? old->numbers[i].expression : nullptr});
        }
        const std::vector<ParameterSet::Item> later(
            next.items().begin() + static_cast<std::ptrdiff_t>(std::min(old ? SIZE_MAX : index, next.items().size())),
            next.items().end());
        for (auto moved = later.rbegin(); moved != later.rend(); ++moved)
            next.remove(moved->name);
        next.declare(std::move(item));
        for (const ParameterSet::Item& moved : later)
            next.declare(moved);
        ParameterAccess::apply(*this, std::move(next));
        expressionsChanged();
    });
}

Problem ParameterOwner::removeParameter(const std::string& name)
{
    return attempt([&] {
        ParameterSet next = ParameterAccess::of(*this);
        next.remove(name);
        if (ParameterAccess::reads(*this, lowerCase(name)))
            throw Error("An expression reads Parameter " + name + ".");
        ParameterAccess::adopt(*this, std::move(next));
    });
}

Problem ParameterOwner::evaluate(const std::string& expression, double& result) const
{
    return attempt([&] { result = ParameterAccess::of(*this).evaluate(Expression(expression)); });
}

Problem setParameters(osg::Node& scene, const std::map<std::string, double>& values)
{
    struct Finder : osg::NodeVisitor
    {
        Finder() : osg::NodeVisitor(TRAVERSE_ALL_CHILDREN) { setNodeMaskOverride(~0u); }
        void apply(osg::Node& node) override
        {
            if (!seen.insert(&node).second)
                return;
            if (auto* owner = dynamic_cast<ParameterOwner*>(&node))
                owners.push_back(owner);
            traverse(node);
        }
        std::unordered_set<const osg::Node*> seen;
        std::vector<ParameterOwner*> owners;
    } finder;
    if (!values.empty())
        scene.accept(finder);

    std::vector<std::pair<ParameterOwner*, ParameterSet>> changed;
    Problem problem = attempt([&] {
        ParameterSet declared;
        for (const ParameterOwner* owner : finder.owners)
            for (const ParameterSet::Item& item : ParameterAccess::of(*owner).items())
                declared.declare(item);
        for (const auto& [name, value] : values)
            if (!declared.find(name))
                throw declared.unknown(name);
        for (ParameterOwner* owner : finder.owners)
        {
            ParameterSet next = ParameterAccess::of(*owner);
            changed.emplace_back(owner, next);
            for (const auto& [name, value] : values)
                if (next.find(name))
                    next.set(name, value);
            ParameterAccess::apply(*owner, std::move(next));
        }
    });
    for (auto undo = changed.rbegin(); !problem.message.empty() && undo != changed.rend(); ++undo)
        attempt([&] { ParameterAccess::apply(*undo->first, std::move(undo->second)); });
    return problem;
}

osg::ref_ptr<osg::Node> readWithParameters(const std::string& file, const std::string& assignments, Problem& problem,
                                           const osgDB::Options* options)
{
    osg::ref_ptr<osg::Node> scene;
    problem = attempt([&] {
        const std::map<std::string, double> values = parseAssignments(assignments);
        osgDB::Registry& registry = *osgDB::Registry::instance();
        osg::ref_ptr<const osgDB::Options> used = options ? options : registry.getOptions();
        const bool isOpenScad = osgDB::getLowerCaseFileExtension(file) == "scad";
        if (!values.empty())
        {
            // A cached scene is not ours to change.
            const osg::ref_ptr<osgDB::Options> own = used ? osg::clone(used.get()) : new osgDB::Options;
            own->setObjectCacheHint(osgDB::Options::CACHE_NONE);
            if (isOpenScad)
                own->setOptionString(own->getOptionString() + " parameters=" + assignments);
            used = own;
        }
        osgDB::ReaderWriter::ReadResult result = registry.readNode(file, used.get());
        // The reader of a block has logged its line and cause already.
        const bool isExplained = result.message().find("osgSDF: line") != std::string::npos;
        if (!result.validNode())
            throw Error("Cannot read " + file + (isExplained ? "." : ": " + result.statusMessage()));
        if (const Problem found = isOpenScad ? Problem() : setParameters(*result.getNode(), values);
            !found.message.empty())
            throw Error(found.message);
        scene = result.getNode();
    });
    return scene;
}

}
