#pragma once

#include <osgSDF/src/model/Property.h>

#include <set>
#include <unordered_map>

namespace osgSDF {

/** The named numbers of one node. Names ignore letter case. Its functions throw Error. */
class ParameterSet
{
public:
    static constexpr std::size_t maxParameters = 10000;
    using Names = std::set<std::string, std::less<>>;

    struct Number
    {
        double value = 0.0;
        /** If this is set, resolve() gives `value`. */
        ExpressionPtr expression = {};
    };

    struct Item
    {
        std::string name;
        /** The value and, if it has a range, the least and the most. */
        std::vector<Number> numbers;
        /** For errors. */
        std::size_t line = 0;
    };

    const std::vector<Item>& items() const { return _items; }
    /** Null if there is none. */
    const Item* find(std::string_view name) const;
    /** The error for a name that it lacks. */
    Error unknown(const std::string& name) const;

    // Call resolve() after these.

    /** Replaces any of the same name. */
    void declare(Item item);
    void remove(std::string_view name);
    /** Replaces the expression too, if it has one. */
    void set(const std::string& name, double value);

    /** Evaluates its own expressions, each after those that it reads, and checks the ranges. */
    void resolve();

    bool canEvaluate(const Expression& expression) const;
    double evaluate(const Expression& expression) const;
    /** Whether one of its own expressions reads the name, which is in lower case. */
    bool reads(std::string_view name) const;
    /** Those whose values differ from the other's, in lower case. */
    Names changesFrom(const ParameterSet& other) const;

    double time = 0.0;

private:
    std::vector<std::size_t> evaluationOrder() const;

    std::vector<Item> _items;
    std::unordered_map<std::string, std::size_t> _indices;
};

/** New values for properties that have expressions. None is written until all are known to be good. */
class Reevaluation
{
public:
    /**
     * With `changed`, only the expressions that read one of those names are evaluated, and those that read a name which
     * is not declared are left alone, as another node's. Without it, such a name is an error.
     */
    explicit Reevaluation(const ParameterSet& parameters, const ParameterSet::Names* changed = nullptr)
        : _parameters(parameters), _changed(changed)
    {
    }

    /** Returns whether it has anything to evaluate. Throws Error, at the line of the expression. */
    bool add(PropertyOwner& owner);
    void commit();

private:
    struct Write
    {
        PropertyOwner* owner;
        const Property* property;
        AnyValue value;
    };

    const ParameterSet& _parameters;
    const ParameterSet::Names* _changed;
    std::vector<Write> _writes;
};

/** What the property holds for this result of an expression. */
double asHeldBy(const Property& property, double result);

/** Those of a property's terms that a file should have: they give the numbers that it holds, or follow the time. */
Terms savedTerms(const Property& property, const PropertyOwner& owner, const ParameterSet& parameters);

}
