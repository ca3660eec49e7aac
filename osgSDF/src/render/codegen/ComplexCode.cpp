#include <osgSDF/src/render/codegen/ComplexCode.h>

#include <osgSDF/src/model/Warp.h>
#include <osgSDF/src/render/codegen/ShaderBuilder.h>
#include <osgSDF/src/render/codegen/UnrolledCode.h>
#include <osgSDF/src/shapes/Registry.h>

namespace osgSDF {
namespace {

using Substitutions = std::map<std::string, std::string>;

/** Dollar signs that start none of the words stay. */
std::string filled(std::string_view text, const Substitutions& words)
{
    std::string result;
    for (std::size_t next = text.find('$'); next != text.npos; next = text.find('$'))
    {
        result += text.substr(0, next);
        text.remove_prefix(next);
        const auto word = std::find_if(words.begin(), words.end(), [&](const auto& candidate) {
            return text.substr(0, candidate.first.size()) == candidate.first;
        });
        result += word == words.end() ? "$" : word->second;
        text.remove_prefix(word == words.end() ? 1 : word->first.size());
    }
    return result += text;
}

Substitutions formulaWords(const ShaderCode& code, bool isRedistanced)
{
    const char* const lipschitzLine =
        "sense * $self_value(p, table, segment.work) - vec2(0.0, lipschitz * length(travel))";
    const std::string yielding = code.yieldsColor ? "surface.color.a > 0.0 ? surface.color : " : "";
    const std::string color = code.color.empty()  ? "surface.color"
                              : code.isColorLayer ? "osgSDF_layerOver(" + code.color + ", surface.color)"
                                                  : yielding + "vec4(clamp(" + code.color + ", 0.0, 1.0), 1.0)";
    return {{"$value", code.value},
            {"$field", code.field},
            {"$mark", isRedistanced ? "-1.0" : "0.0"},
            {"$line", code.line.empty() ? lipschitzLine : code.line},
            {"$color", color}};
}

Substitutions warpWords(const Warp& warp)
{
    return {{"$copies", std::string(warp.copies.name)},
            {"$map", std::string(warp.map.name)},
            {"$bounds", std::string(warp.bounds.name)},
            {"$isSingle", warp.hasOneCopy() ? "true" : "false"},
            {"$isRepeat", warp.isRigid() ? "true" : "false"}};
}

}

std::string interpreterOf(const std::string& name, const std::set<unsigned>& kinds)
{
    const auto body = [&](const std::string& declaration, const std::string& call) {
        std::string text = "{\n    int kind = osgSDF_complex_kind(leaf);\n    " + declaration + ";\n";
        for (const unsigned kind : kinds)
            text +=
                "    if (kind == " + std::to_string(kind) + ") result = " + ComplexWriter::nameOf(kind) + call + ";\n";
        return text + "    return result;\n}\n";
    };
    const std::string dispatch =
        "vec4 $self_complexBound(int leaf, float polarity, osgSDF_Ray ray, inout osgSDF_Segment segment)\n" +
        body("vec4 result = vec4(0.0)", "_bound(leaf, polarity, ray, segment)") +
        "osgSDF_Surface $self_complexSurface(int leaf, float polarity, vec3 point, inout osgSDF_Segment segment)\n" +
        body("osgSDF_Surface result = osgSDF_noSurface", "_surface(leaf, polarity, point, segment)");
    return filled(dispatch + inlinedModule("field/interpreter.glsl"), {{"$self", name}});
}

std::string anyComplexCode()
{
    // Each of these becomes a chain of choices by the leaf's type.
    Substitutions choices;
    std::string includes =
        includeOf("complex/any_image.glsl") + includeOf("complex/common.glsl") + includeOf("complex/child_grid.glsl");
    for (const ShapeType& type : builtInTypes())
    {
        if (!type.formula && !type.isGeneralDeformer())
            continue;
        Substitutions words = type.formula ? formulaWords(*type.formula, false)
                              : type.warp  ? warpWords(*type.warp)
                                           : Substitutions();
        words["$role"] = type.formula               ? "OSGSDF_FORMULA"
                         : type.warp                ? "OSGSDF_WARP"
                         : type.role == Role::Morph ? "OSGSDF_MORPH"
                                                    : "OSGSDF_DISPLACE";
        if (type.warp)
            for (const auto& [word, arguments] :
                 {std::pair("$copies", "(p, travel, margin, at)"), std::pair("$map", "(p, copy, at)"),
                  std::pair("$bounds", "(p, radius, at)")})
                words[word] += arguments;
        // A formula with no line of its own calls $self_value, which would bring in all the others.
        if (type.formula)
            words["$line"] = filled(words["$line"], {{"$self_value(p, table, segment.work)", type.formula->value}});
        const std::string test = "osgSDF_complex_type(leaf) == " + std::to_string(&type - builtInTypes().data());
        for (const auto& [word, text] : words)
            choices[word].append(test).append(" ? (").append(text).append(")\n: ");
        const bool hasOwnModule = type.formula && !type.formula->module.empty();
        for (const std::string_view module : type.modules)
            includes += includeOf(hasOwnModule ? type.formula->module : module);
    }
    const std::string formula = filled(
        inlinedModule("complex/formula.glsl"),
        {{"$value", "0.0"},
         {"$field", choices["$field"] + "vec4(0.0)"},
         {"$line", choices["$line"] + "vec2(0.0)"},
         {"$mark", "osgSDF_complex_isRedistanced(leaf) != 0 ? -1.0 : 0.0"},
         {"$color", "osgSDF_complex_hasColors(leaf) == 0 ? surface.color : " + choices["$color"] + "surface.color"}});
    const std::string copies =
        filled(inlinedModule("complex/warp_copies.glsl"), {{"$copies(", "osgSDF_anyCopies(leaf, "},
                                                           {"$bounds(", "osgSDF_anyBounds(leaf, "},
                                                           {"$isRepeat", "osgSDF_anyIsRepeat(leaf)"}});
    return includes + filled(filled(inlinedModule("complex/any_type.glsl"), choices) + formula + copies,
                             {{"$self", "osgSDF_any"}, {"$image0", "osgSDF_imageOf(leaf)"}});
}

unsigned ComplexWriter::kindOf(const Leaf& leaf)
{
    const ComplexPrimitive& complex = *leaf.complex->primitive;
    if (const auto known = _kindOfPrimitive.find(&complex); known != _kindOfPrimitive.end())
        return known->second;

    const Deformer* deformer = deformerOf(leaf);
    std::string code = deformer ? deformerCode(*deformer) : formulaCode(complex);
    const auto [kind, isNew] = _kindOfCode.try_emplace(std::move(code), static_cast<unsigned>(_kindOfCode.size()));
    if (_kindOfCode.size() > maxKinds)
        throw Error("it has more than " + std::to_string(maxKinds) +
                    " different Glsl shapes, warps and the like, which is too much for one shader");
    if (isNew)
    {
        for (const std::string_view module : leaf.type->modules)
            _includes += complex.code.userCode || !complex.code.module.empty() ? "" : includeOf(module);
        _includes += complex.code.module.empty() ? "" : includeOf(complex.code.module);
        _functions += filled(kind->first + inlinedModule("complex/leaf.glsl"), {{"$self", nameOf(kind->second)}});
    }
    return _kindOfPrimitive[&complex] = kind->second;
}

std::string ComplexWriter::formulaCode(const ComplexPrimitive& complex)
{
    const ShaderCode& code = complex.code;
    const std::string text = (code.userCode ? *code.userCode + inlinedModule("complex/user.glsl") : "") +
                             filled(inlinedModule("complex/formula.glsl"), formulaWords(code, complex.isRedistanced));

    Substitutions samplers;
    for (const std::shared_ptr<const Raster>& image : complex.images)
    {
        const auto index = static_cast<std::size_t>(std::find(_images.begin(), _images.end(), image) - _images.begin());
        if (index == maxImages)
            throw Error("it has more than " + std::to_string(maxImages) + " images");
        if (index == _images.size())
            _images.push_back(image);
        samplers.emplace("$image" + std::to_string(samplers.size()),
                         code.userCode ? "osgSDF_images[" + std::to_string(index) + "]"
                                       : "osgSDF_image(" + std::to_string(index) + ")");
    }
    return filled(text, samplers);
}

std::string ComplexWriter::prunedChildrenCode(const Deformer& deformer)
{
    _includes += includeOf("complex/child_grid.glsl");
    std::set<unsigned> kinds;
    std::string functions;
    for (std::size_t i = 0; i < deformer.children.size(); ++i)
    {
        for (const Leaf& leaf : deformer.children[i].leaves)
            if (leaf.complex)
                kinds.insert(kindOf(leaf));
        functions +=
            filled(inlinedModule("complex/pruned_child.glsl"),
                   {{"$child", std::to_string(i)}, {"$cubeAddress", std::to_string(deformer.childAddresses[i])}});
    }
    return interpreterOf("$self", kinds) + functions;
}

std::string ComplexWriter::deformerCode(const Deformer& deformer)
{
    std::string text = deformer.gridNeeds ? prunedChildrenCode(deformer) : "";
    Substitutions words;
    std::size_t instructions = 0;
    for (std::size_t i = 0; i < deformer.children.size(); ++i)
    {
        words["$address" + std::to_string(i)] = std::to_string(deformer.childAddresses[i]);
        if (deformer.gridNeeds)
            continue;
        text += childFunctions(deformer.children[i], *this, std::to_string(i));
        instructions += deformer.children[i].instructions.size();
    }
    words["$instructions"] = std::to_string(instructions);

    const Warp* warp = deformer.type->warp;
    if (warp)
    {
        words.merge(warpWords(*warp));
        words["$hasCopies"] = warp->hasOneCopy() ? "0" : "1";
        text += filled(inlinedModule("complex/warp_copies.glsl"), words);
    }
    const Role role = deformer.type->role;
    return text + filled(inlinedModule(warp                    ? "complex/warp.glsl"
                                       : role == Role::Morph   ? "complex/morph.glsl"
                                       : role == Role::Thicken ? "complex/thicken.glsl"
                                       : role == Role::Sweep   ? "complex/sweep.glsl"
                                                               : "complex/displace.glsl"),
                         words);
}

std::string ComplexWriter::text() const
{
    const std::string images =
        "uniform sampler2D osgSDF_images[" + std::to_string(_images.size()) + "];\n" + includeOf("complex/image.glsl");
    return _functions.empty()
               ? ""
               : (_images.empty() ? "" : images) + includeOf("complex/common.glsl") + _includes + _functions;
}

}
