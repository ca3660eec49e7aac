#include <osgSDF/src/model/Parameters.h>

#include <osgSDF/src/model/PropertyTable.h>
#include <osgSDF/src/util/Spelling.h>

#include <cmath>
#include <optional>

namespace osgSDF {
namespace {

constexpr std::size_t longestName = 64;

void checkName(const std::string& name)
{
    const std::string lower = lowerCase(name);
    if (lower.empty() || lower[0] <= '9' || lower.find_first_not_of(wordLetters) != lower.npos ||
        lower.size() > longestName)
        throw Error("\"" + name.substr(0, longestName) +
                    "\" is no name for a Parameter. Use a letter, and then up to " + std::to_string(longestName - 1) +
                    " letters, digits or _.");
    if (Expression::isReserved(lower))
        throw Error("A Parameter cannot be named \"" + name + "\", which has a meaning in every expression.");
}

void checkRange(const ParameterSet::Item& item)
{
    const std::vector<ParameterSet::Number>& numbers = item.numbers;
    for (const ParameterSet::Number& number : numbers)
        if (!(std::abs(number.value) <= largestNumber))
            throw Error("It must be a finite number, no larger than 1e15.");
    if (numbers.size() == 3 && !(numbers[0].value >= numbers[1].value && numbers[0].value <= numbers[2].value))
        throw Error(numberText(numbers[0].value) + " is outside its range, from " + numberText(numbers[1].value) +
                    " to " + numberText(numbers[2].value) + ".");
}

}

const ParameterSet::Item* ParameterSet::find(std::string_view name) const
{
    const auto found = _indices.find(lowerCase(name));
    return found == _indices.end() ? nullptr : &_items[found->second];
}

Error ParameterSet::unknown(const std::string& name) const
{
    std::vector<std::string_view> names{timeName};
    for (const Item& item : _items)
        names.emplace_back(item.name);
    return Error("There is no Parameter \"" + name + "\"." + suggestion(name, names));
}

void ParameterSet::declare(Item item)
{
    checkName(item.name);
    if (!find(item.name) && _items.size() == maxParameters)
        throw Error("The node passes the limit of " + std::to_string(maxParameters) + " Parameters.");
    const std::size_t index = _indices.try_emplace(lowerCase(item.name), _items.size()).first->second;
    (index < _items.size() ? _items[index] : _items.emplace_back()) = std::move(item);
}

void ParameterSet::remove(std::string_view name)
{
    const Item* item = find(name);
    if (!item)
        throw unknown(std::string(name));
    const auto index = static_cast<std::size_t>(item - _items.data());
    _indices.erase(lowerCase(name));
    _items.erase(_items.begin() + static_cast<std::ptrdiff_t>(index));
    for (auto& entry : _indices)
        entry.second -= entry.second > index ? 1 : 0;
}

void ParameterSet::set(const std::string& name, double value)
{
    if (!find(name))
        throw unknown(name);
    _items[_indices[lowerCase(name)]].numbers[0] = {value};
}

// A depth-first topological sort. A chain can be too long for the call stack.
std::vector<std::size_t> ParameterSet::evaluationOrder() const
{
    enum class Mark
    {
        New,
        Open,
        Done
    };
    std::vector<Mark> marks(_items.size());
    std::vector<std::size_t> order, path;
    const auto nextUnresolved = [&](const Item& item) -> std::optional<std::size_t> {
        if (const ExpressionPtr& expression = item.numbers[0].expression)
            for (const std::string& name : expression->names())
                if (const auto found = _indices.find(name);
                    found != _indices.end() && marks[found->second] != Mark::Done)
                    return found->second;
        return {};
    };
    for (std::size_t first = 0; first < _items.size(); ++first)
        for (path.assign(marks[first] == Mark::New ? 1 : 0, first); !path.empty();)
        {
            marks[path.back()] = Mark::Open;
            const std::optional<std::size_t> next = nextUnresolved(_items[path.back()]);
            if (next && marks[*next] == Mark::Open)
            {
                std::string cycle;
                for (auto step = std::find(path.begin(), path.end(), *next); step != path.end(); ++step)
                    cycle += cycle.size() < 200 ? _items[*step].name + ", " : "";
                const Item& item = _items[*next];
                throw Error("Parameter " + item.name + " depends on itself, in the cycle " + cycle + item.name + ".",
                            {}, item.line);
            }
            if (next)
            {
                path.push_back(*next);
                continue;
            }
            marks[order.emplace_back(path.back())] = Mark::Done;
            path.pop_back();
        }
    return order;
}

void ParameterSet::resolve()
{
    const auto blaming = [](const Item& item, auto work) {
        try
        {
            work();
        }
        catch (const Error& error)
        {
            throw Error("Parameter " + item.name + ": " + error.what(), {}, item.line);
        }
    };
    const auto update = [&](Number& number) {
        number.value = number.expression ? evaluate(*number.expression) : number.value;
    };
    for (const std::size_t index : evaluationOrder())
        blaming(_items[index], [&] { update(_items[index].numbers[0]); });
    for (Item& item : _items)
        blaming(item, [&] {
            std::for_each(item.numbers.begin() + 1, item.numbers.end(), update);
            checkRange(item);
        });
}

bool ParameterSet::canEvaluate(const Expression& expression) const
{
    return std::all_of(expression.names().begin(), expression.names().end(),
                       [&](const std::string& name) { return name == timeName || _indices.count(name) != 0; });
}

double ParameterSet::evaluate(const Expression& expression) const
{
    std::vector<double> values;
    for (const std::string& name : expression.names())
    {
        const Item* item = find(name);
        if (!item && name != timeName)
            throw Error(expression.quoted() + ": " + unknown(name).what());
        values.push_back(item ? item->numbers[0].value : time);
    }
    return expression.evaluate(std::move(values));
}

bool ParameterSet::reads(std::string_view name) const
{
    return std::any_of(_items.begin(), _items.end(), [&](const Item& item) {
        return std::any_of(item.numbers.begin(), item.numbers.end(),
                           [&](const Number& number) { return number.expression && number.expression->reads(name); });
    });
}

ParameterSet::Names ParameterSet::changesFrom(const ParameterSet& other) const
{
    Names changed;
    if (time != other.time)
        changed.emplace(timeName);
    for (const Item& item : _items)
        if (const Item* old = other.find(item.name); !old || old->numbers[0].value != item.numbers[0].value)
            changed.insert(lowerCase(item.name));
    return changed;
}

bool Reevaluation::add(PropertyOwner& owner)
{
    const auto isDue = [&](const Term& term) {
        const std::vector<std::string>& names = term.expression->names();
        const auto hasChanged = [&](const std::string& name) { return _changed->count(name) != 0; };
        return !_changed ||
               (std::any_of(names.begin(), names.end(), hasChanged) && _parameters.canEvaluate(*term.expression));
    };
    const std::size_t before = _writes.size();
    for (const Property& property : PropertyTable::of(owner).properties)
    {
        const Terms& terms = property.termsOf(owner);
        if (std::none_of(terms.begin(), terms.end(), isDue))
            continue;
        AnyValue value = property.get(owner);
        std::size_t line = 0;
        try
        {
            for (const Term& term : terms)
                if (line = term.line; isDue(term))
                    *value.find(term) = asHeldBy(property, _parameters.evaluate(*term.expression));
        }
        catch (const Error& error)
        {
            throw Error(std::string(property.keyword) + ": " + error.what(), {}, line);
        }
        try
        {
            property.check(value);
        }
        catch (const Error& error)
        {
            std::string results;
            for (const Term& term : terms)
                if (results.size() < 120)
                    results += (results.empty() ? "" : ", ") + term.expression->quoted() + " is " +
                               numberText(*value.find(term));
            throw Error(results + ": " + error.what(), {}, terms.front().line);
        }
        value.terms = terms;
        _writes.push_back({&owner, &property, std::move(value)});
    }
    return _writes.size() > before;
}

void Reevaluation::commit()
{
    for (Write& write : std::exchange(_writes, {}))
        write.property->set(*write.owner, std::move(write.value));
}

double asHeldBy(const Property& property, double result)
{
    if (property.kind == Property::Kind::Color && result >= 0.0 && result <= 1.0)
        return static_cast<float>(result);
    const bool isWhole = property.range == Property::Range::Whole && std::abs(result - std::round(result)) < 1e-9;
    return isWhole ? std::round(result) : result;
}

Terms savedTerms(const Property& property, const PropertyOwner& owner, const ParameterSet& parameters)
{
    Terms terms = property.termsOf(owner);
    if (terms.empty())
        return terms;
    AnyValue value = property.get(owner);
    const auto isOutdated = [&](const Term& term) {
        const Expression& expression = *term.expression;
        if (!parameters.canEvaluate(expression))
            return true;
        try
        {
            return !expression.reads(timeName) && !parameters.reads(timeName) &&
                   asHeldBy(property, parameters.evaluate(expression)) != *value.find(term);
        }
        catch (const Error&)
        {
            return true;
        }
    };
    terms.erase(std::remove_if(terms.begin(), terms.end(), isOutdated), terms.end());
    return terms;
}

}
