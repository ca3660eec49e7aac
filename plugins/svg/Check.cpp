#include "Check.h"

#include "Stroke.h"
#include "Syntax.h"
#include "Xml.h"

#include <algorithm>
#include <numeric>

namespace svg {
namespace {

/** Of elements and references together. */
constexpr unsigned maxDepth = 100;
/** Roughly the bytes that the drawing would have with each reference written out. */
constexpr double maxWeight = 32e6;

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> all)
{
    return std::find(all.begin(), all.end(), text) != all.end();
}

bool isIn(Element& element, std::string_view space)
{
    return element.ns && element.ns->href && reinterpret_cast<const char*>(element.ns->href) == space;
}

/** Editors keep their own data in other namespaces. */
bool isSvg(Element& element)
{
    return !element.ns || isIn(element, "http://www.w3.org/2000/svg");
}

std::string tagOf(Element& element)
{
    return "<" + std::string(nameOf(element)) + ">";
}

/** Its start, cut between two characters. */
std::string quoted(const std::string& text)
{
    std::size_t length = std::min<std::size_t>(text.size(), 40);
    while (length > 0 && (text[length] & 0xc0) == 0x80)
        --length;
    return '"' + text.substr(0, length) + (length < text.size() ? "...\"" : "\"");
}

std::optional<std::string> faultIn(std::string_view tag, const std::string& name, const std::string& value)
{
    if (name == "d" && tag == "path")
        return faultInPathData(value);
    if (name == "points")
        return faultInPoints(value);
    if (name == "viewBox")
        return faultInViewBox(value);
    if (name == "stroke-width")
        return faultInSize(value);
    if (!isOneOf(tag, {"svg", "use", "rect", "circle", "ellipse", "line"}))
        return std::nullopt;
    if (isOneOf(name, {"width", "height", "r", "rx", "ry"}))
        return faultInSize(value);
    return isOneOf(name, {"x", "y", "cx", "cy", "x1", "y1", "x2", "y2"}) ? faultInCoordinate(value) : std::nullopt;
}

void checkKind(Element& element)
{
    const std::string_view name = nameOf(element);
    const auto refuse = [&](const std::string& what, const std::string& fix) {
        throw errorAt(element, tagOf(element) + " " + what + ", which cannot become a profile. " + fix);
    };
    if (name == "image")
        refuse("is an image", "Trace it, or hide it.");
    if (name == "foreignObject")
        refuse("holds another language", "Draw it with paths.");
    if (name == "flowRoot" || name == "textPath")
        refuse(name == "flowRoot" ? "is flowed text" : "is text on a path", "Convert it to paths.");
    if (!isOneOf(name, {"svg", "g", "a", "switch", "use", "symbol", "clipPath", "marker", "path", "rect", "circle",
                        "ellipse", "line", "polyline", "polygon", "text", "tspan", "tref"}))
        throw errorAt(element, tagOf(element) + " is not an element that can be drawn.");
}

/** Whether it paints nothing where it stands. */
bool isInert(Element& element)
{
    const std::string_view name = nameOf(element);
    return !isSvg(element) || name.substr(0, 7) == "animate" || propertyOf(element, "display") == "none" ||
           isOneOf(name, {"defs",    "symbol", "clipPath",       "marker",         "mask",
                          "pattern", "filter", "linearGradient", "radialGradient", "style",
                          "title",   "desc",   "metadata",       "script",         "set",
                          "view",    "cursor", "font",           "font-face",      "color-profile"});
}

/** Roughly, and without its children. */
double lengthOf(Element& element)
{
    const auto get = [&](const char* name) { return Scanner(attributeOf(element, name)).number().value_or(0.0); };
    if (nameOf(element) == "rect")
        return 2.0 * (get("width") + get("height"));
    return roughLengthOfPath(attributeOf(element, "d")) + roughLengthOfPath("M" + attributeOf(element, "points")) +
           std::hypot(get("x2") - get("x1"), get("y2") - get("y1")) +
           osg::PI * (2.0 * get("r") + get("rx") + get("ry"));
}

/** librsvg measures every dash before they can be counted, which can take minutes. So this guesses, generously. */
void checkDashes(Element& element, const std::string& dashes, double length)
{
    const std::vector<double> lengths = numbersIn(dashes);
    const double sum = std::accumulate(lengths.begin(), lengths.end(), 0.0);
    if (sum > 0.0 && length / sum * lengths.size() > 4.0 * maxDashes)
        throw errorAt(element, tagOf(element) + " is past the limit of " + std::to_string(maxDashes) + " dashes.");
}

/** Follows all that the drawing shows, and weighs it. */
class Checker
{
public:
    explicit Checker(const Document& document) : _document(document) {}

    void run()
    {
        Element& root = _document.root();
        if (!isSvg(root) || nameOf(root) != "svg")
            throw errorAt(root, "Its root is " + tagOf(root) + ", and not SVG's <svg>.");
        double weight = weigh(root, 0), copies = 1.0;
        for (Element* element : _document.elements())
        {
            if (isIn(*element, "http://www.w3.org/2001/XInclude"))
                throw errorAt(*element, "It includes another file, and no other file is read.");
            if (nameOf(*element) != "style")
                continue;
            const std::string sheet = textOf(*element);
            if (sheet.find("@import") != sheet.npos)
                throw errorAt(*element, "<style> imports another file, and no other file is read.");
            // Any element may match a rule.
            for (const auto& [name, value] : declarationsIn(sheet))
            {
                weight += follow(*element, name, value, 0, copies);
                if (name == "stroke-dasharray")
                    checkDashes(*element, value, _longest);
            }
        }
        checkWeight(root, weight * copies);
    }

private:
    static double checkWeight(Element& element, double weight)
    {
        if (weight > maxWeight)
            throw errorAt(element, "With each <use> and marker written out, " + tagOf(element) +
                                       " would be past the limit of 32 MB.");
        return weight;
    }

    double weigh(Element& element, unsigned depth)
    {
        if (depth > maxDepth)
            throw errorAt(element, "Elements and references nest over " + std::to_string(maxDepth) + " deep.");
        const auto [known, isNew] = _weights.try_emplace(&element, -1.0);
        if (!isNew && known->second < 0.0)
            throw errorAt(element, tagOf(element) + " refers to itself.");
        if (!isNew)
            return known->second;
        checkKind(element);
        if (const auto fault = faultInTransform(attributeOf(element, "transform")))
            throw errorAt(element, "The transform of " + tagOf(element) + " is broken at " + quoted(*fault) + ".");
        double weight = 50.0, copies = 1.0;
        for (const auto& [name, value] : propertiesOf(element))
        {
            if (const auto fault = faultIn(nameOf(element), name, value))
                throw errorAt(element,
                              "The " + name + " of " + tagOf(element) + " is broken at " + quoted(*fault) + ".");
            weight += name == "d" || name == "points" ? value.size() : follow(element, name, value, depth, copies);
        }
        // An outline of a glyph is about as long as this.
        if (nameOf(element) == "text" || nameOf(element) == "tref")
            weight += 300.0 * textOf(element).size();
        double& length = _lengths[&element] = lengthOf(element);
        _longest = std::max(_longest, length);
        const auto add = [&](Element& part) {
            weight += weigh(part, depth + 1);
            length += _lengths[&part];
        };
        if (const std::string url = attributeOf(element, "href"); !url.empty() && nameOf(element) == "use")
            if (Element& target = targetOf(element, url); !isInert(target) || nameOf(target) == "symbol")
                add(target);
        for (Element* child : childrenOf(element))
            if (!isInert(*child) && !isPassedOver(*child))
                add(*child);
        checkDashes(element, propertyOf(element, "stroke-dasharray"), length);
        return known->second = checkWeight(element, weight * copies);
    }

    /** Illustrator and draw.io offer their own data first, and then what others can draw. */
    static bool isPassedOver(Element& element)
    {
        return nameOf(*element.parent) == "switch" && !attributeOf(element, "requiredExtensions").empty();
    }

    /** The weight of what a property refers to. A marker for each vertex raises `copies` instead. */
    double follow(Element& element, const std::string& name, const std::string& value, unsigned depth, double& copies)
    {
        if ((name == "filter" || name == "mask") && !isOneOf(value, {"", "none", "inherit"}))
            throw errorAt(element, tagOf(element) + " has a " + name + ", which cannot become a profile. " +
                                       (name == "mask" ? "Use a clip path." : "Remove it."));
        const std::string url = urlIn(value);
        if (name == "clip-path" && url.empty() && !isOneOf(value, {"", "none", "inherit"}))
            throw errorAt(element, "The clip-path " + quoted(value) + " is not read. Use a <clipPath>.");
        const bool isPaint = name == "fill" || name == "stroke";
        if (url.empty() || (!isPaint && name != "clip-path" && name.rfind("marker", 0) != 0))
            return 0.0;
        // A colour may follow, for when there is no such element.
        if (isPaint && url[0] == '#' && value.back() != ')' && !_document.find(url.substr(1)))
            return 0.0;
        Element& target = targetOf(element, url);
        if (isPaint && nameOf(target) != "linearGradient" && nameOf(target) != "radialGradient")
            throw errorAt(element, "The " + name + " of " + tagOf(element) + " is a " + tagOf(target) +
                                       ", which cannot become a profile. Convert it to paths.");
        const double weight = isPaint ? 0.0 : weigh(target, depth + 1);
        if (name == "marker" || name == "marker-mid")
            copies = std::max(copies, weight / 8.0);
        return weight;
    }

    Element& targetOf(Element& element, const std::string& url) const
    {
        if (url[0] != '#')
            throw errorAt(element, tagOf(element) + " refers to " + quoted(url) + ", and no other file is read.");
        Element* target = _document.find(url.substr(1));
        if (!target)
            throw errorAt(element, tagOf(element) + " refers to " + quoted(url) + ", but no element has that id.");
        return *target;
    }

    const Document& _document;
    /** Negative while it is being weighed. */
    std::map<Element*, double> _weights;
    /** Of the outlines at and below an element. */
    std::map<Element*, double> _lengths;
    /** Of any one element's own outline. */
    double _longest = 0.0;
};

}

void check(const std::string& text)
{
    const Document document(text);
    Checker(document).run();
}

}
