#include <osgSDF/text/Measure.h>

#include <osgSDF/tree/ShapeAccess.h>

#include <algorithm>
#include <unordered_map>

namespace osgSDF {
namespace {

/** Throws ShapeProblem. */
void checkWhole(const Shape& shape, Measure& measure)
{
    const Declaration& declaration = ShapeAccess::declaration(shape);
    if (const std::string excess = measure.close(declaration); !excess.empty())
        throw ShapeProblem(excess + ".");
    if (measure.count > maxShapes)
        throw ShapeProblem(tooManyShapes());
    if (shape.getName().size() > longestText)
        throw ShapeProblem("A name is longer than the limit of " + std::to_string(longestText) + " bytes.");
    const auto isCalledHidden = [](const Property& property) { return isSameWord(property.keyword, "Hidden"); };
    if (shape.getHidden() && std::any_of(declaration.properties.begin(), declaration.properties.end(), isCalledHidden))
        throw ShapeProblem("A hidden shape has a property of its own that is called Hidden.");
    if (declaration.makeBody)
        ShapeAccess::body(shape);
}

}

void Measure::add(const Measure& child)
{
    count += child.count;
    nesting = {std::max(nesting.mirrors, child.nesting.mirrors), std::max(nesting.compounds, child.nesting.compounds)};
}

std::string Measure::close(const Declaration& declaration)
{
    // A Shell stands for its child twice.
    count += declaration.role == Role::Shell ? count - 1 : 0;
    return nesting.enter(declaration);
}

std::string tooManyShapes()
{
    return "The block passes the limit of " + std::to_string(maxShapes) +
           " shapes, counting all that each Use stands for.";
}

std::string whyUnreadable(const Shape& root)
{
    struct Open
    {
        const Shape* shape;
        unsigned nextChild = 0;
        Measure measure = {};
    };
    std::unordered_map<const Shape*, Measure> known;
    std::vector<Open> open{{&root}};
    try
    {
        while (!open.empty())
        {
            Open& last = open.back();
            const Operator* group = last.shape->asOperator();
            const Shape* child = group ? group->getChild(last.nextChild) : nullptr;
            if (!child)
            {
                checkWhole(*last.shape, known[last.shape] = last.measure);
                open.pop_back();
            }
            else if (const auto found = known.find(child); found != known.end())
            {
                last.measure.add(found->second);
                ++last.nextChild;
            }
            else
            {
                open.push_back({child});
            }
        }
    }
    catch (const ShapeProblem& problem)
    {
        return problem.described();
    }
    return {};
}

}
