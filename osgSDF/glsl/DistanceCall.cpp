#include <osgSDF/glsl/Distance.h>

#include <osgSDF/glsl/Language.h>

#include <algorithm>

namespace osgSDF::paste {
namespace {

/** The indices of the function's name wherever it is called. */
std::vector<std::size_t> callsOf(const Page& page, const Item& function)
{
    std::vector<std::size_t> calls;
    for (const Item& caller : page.items)
        for (std::size_t at = caller.body.range.begin; at < caller.body.range.end; ++at)
            if (&caller != &function && page[at].is(function.head.name) && page[at + 1].is("(") &&
                page.arguments(at + 1).size() == function.parameters.size())
                calls.push_back(at);
    return calls;
}

/** Counts how often the page treats each part of the result as a distance. */
std::map<std::string, int> countUses(const Page& page, const Item& function)
{
    std::map<std::string, int> uses;
    for (const std::size_t call : callsOf(page, function))
    {
        const std::size_t close = page[call + 1].partner;
        if (page[close + 1].is("."))
            ++uses[page[close + 2].text];
        if (!page[call - 1].is("=") || !page[close + 1].isOneOf("; ,"))
            continue;
        // The result is kept in a variable: see what steps the ray, or is tested for a hit.
        const std::size_t blockEnd = page.find(close + 1, "}");
        for (std::size_t at = close; at < blockEnd; ++at)
            if (page[at].is(page[call - 2].text) && page[at + 1].is(".") &&
                (page[at - 1].is("+=") || page[at - 2].is("abs") ||
                 (page[at + 3].is("<") && page.constant({at + 4, at + 5}).value_or(1.0) < 0.1)))
                ++uses[page[at + 2].text];
    }
    return uses;
}

/** Such as ".w", or nothing if the result can be used as it is. */
std::string distancePart(const Page& page, const Item& function)
{
    std::map<std::string, int> uses = countUses(page, function);
    if (const auto found = page.structs.find(function.head.type); found != page.structs.end())
    {
        const auto score = [&](const Variable& member) {
            return std::tuple(member.type == "float", uses[member.name],
                              isListed(member.name, "d dist distance sd sdf dst t"));
        };
        const auto best = std::max_element(found->second.begin(), found->second.end(),
                                           [&](const Variable& a, const Variable& b) { return score(a) < score(b); });
        return best == found->second.end() ? "" : "." + best->name;
    }
    std::array<int, 4> votes{};
    for (std::size_t i = 0; i < votes.size(); ++i)
        votes[i] = uses[{"xyzw"[i]}] + uses[{"rgba"[i]}] + uses[{"stpq"[i]}];
    const std::size_t best = std::max_element(votes.begin(), votes.end()) - votes.begin();
    const bool isPlain = best != 0 && (votes[best] > 1 || !page.named("mainImage").empty());
    return isPlain ? std::string{'.', "xyzw"[best]} : "";
}

/** What the page itself passes, if that can be said from outside. Else nothing. */
std::string likelyArgument(const Page& page, const Item& function, std::size_t index)
{
    const Variable& parameter = function.parameters[index];
    if (parameter.isOutput())
        return "";
    for (const std::size_t call : callsOf(page, function))
    {
        const Range argument = page.arguments(call + 1)[index];
        if (std::none_of(&page[argument.begin], &page[argument.end], [](const Token& token) { return token.isLocal; }))
            return page.spelling(argument);
    }
    if (!parameter.arraySize.empty() || !numberType(parameter.type))
        return parameter.type == "sampler2D" ? "iChannel0" : "";
    if (parameter.type == "float")
        return parameter.name.find("ime") != std::string::npos ? "iTime" : "0.0";
    return parameter.type + (parameter.type.substr(0, 3) == "mat" ? "(1)" : "(0)");
}

}

DistanceCall callOf(const Page& page, const Item& function)
{
    const std::string& name = function.head.name;
    const bool isStruct = page.structs.count(function.head.type) != 0;
    const bool returnsDistance = isStruct || isListed(function.head.type, "float vec2 vec3 vec4");
    DistanceCall call{"", name + "(p"};
    std::string inputs;
    std::string floatOutput;
    for (std::size_t i = 1; i < function.parameters.size(); ++i)
    {
        const Variable& parameter = function.parameters[i];
        std::string argument = likelyArgument(page, function, i);
        if (argument.empty())
        {
            const bool isFree = !parameter.name.empty() && parameter.name != "p" && parameter.name != name;
            argument = isFree ? parameter.name : "spare" + std::to_string(i);
            call.spares += (call.spares.empty() ? "" : " ") + parameter.type + " " + argument +
                           page.spelling(parameter.arraySize) + ";";
        }
        if (floatOutput.empty() && parameter.isOutput() && parameter.type == "float")
            floatOutput = argument;
        if (!parameter.is("out"))
            inputs += (inputs.empty() ? "" : ", ") + parameter.name;
        call.expression += ", " + argument;
    }
    const std::string part = distancePart(page, function);
    call.expression += ")" + part;

    std::string problem;
    if (!returnsDistance)
    {
        problem = name + " does not return its distance.";
        call.expression = "(" + call.expression + ", " + floatOutput + ")";
    }
    else if (!inputs.empty())
        problem = name + " takes more than a point, so it needs a value for " + inputs + ".";
    else if (isStruct)
        problem = name + " returns a struct, so say which member is the distance.";
    else if (!part.empty())
        problem = "The page keeps the distance in " + part + " of what " + name + " returns, not in .x.";
    if (!problem.empty())
        page.originOf(function).fail(problem + " Add " +
                                     (call.spares.empty() ? "" : "Init " + quoted(call.spares) + " and ") +
                                     "Distance " + quoted(call.expression) + ".");
    return call;
}

}
