#include <osgSDF/render/BodyWriter.h>

#include <osgSDF/field/Compound.h>
#include <osgSDF/render/ShaderFiles.h>
#include <osgSDF/render/StraightWriter.h>
#include <osgSDF/tree/Details.h>
#include <osgSDF/tree/Warp.h>

namespace osgSDF {
namespace {

std::string filled(std::string_view text, const std::map<std::string, std::string, std::less<>>& words)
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

}

unsigned BodyWriter::kindOf(const Leaf& leaf)
{
    const Body& body = *leaf.use->body;
    if (const auto known = _kindOfBody.find(&body); known != _kindOfBody.end())
        return known->second;

    const Compound* compound = compoundOf(leaf);
    std::string code = compound ? compoundCode(*compound) : solidCode(body);
    const auto [kind, isNew] = _kindOfCode.try_emplace(std::move(code), static_cast<unsigned>(_kindOfCode.size()));
    if (_kindOfCode.size() > mostKinds)
        throw ShapeProblem("it has more than " + std::to_string(mostKinds) +
                           " different pastes, warps and the like, which is too much for one shader");
    if (isNew)
        _kinds += filled(kind->first + std::string(shaderFile("body.glsl")), {{"$self", nameOf(kind->second)}});
    return _kindOfBody[&body] = kind->second;
}

std::string BodyWriter::solidCode(const Body& body)
{
    const BodyCode& code = body.code;
    std::string text = code.functions ? *code.functions : "";
    for (const std::string_view file : code.files)
    {
        if (shaderFile(file).find("$self") == std::string_view::npos)
            _files.insert(file);
        else
            text += shaderFile(file);
    }
    text += filled(
        shaderFile("solid.glsl"),
        {{"$value", code.value},
         {"$field", code.field},
         {"$line", code.line.empty() ? "sense * $self_value(p, table) - vec2(0.0, slope * length(travel))" : code.line},
         {"$color", code.color.empty() ? "surface.color" : "vec4(clamp(" + code.color + ", 0.0, 1.0), 1.0)"}});

    Words samplers;
    for (const std::shared_ptr<const Raster>& image : body.images)
    {
        const auto index = static_cast<std::size_t>(std::find(_images.begin(), _images.end(), image) - _images.begin());
        if (index == mostImages)
            throw ShapeProblem("it has more than " + std::to_string(mostImages) + " images");
        if (index == _images.size())
            _images.push_back(image);
        const std::string word = "$image" + std::to_string(samplers.size());
        samplers[word] = "osgSDF_images[" + std::to_string(index) + "]";
    }
    return filled(text, samplers);
}

std::string BodyWriter::compoundCode(const Compound& compound)
{
    std::string text;
    Words words;
    std::size_t steps = 0;
    for (std::size_t i = 0; i < compound.children.size(); ++i)
    {
        const std::string index = std::to_string(i);
        text += childFunctions(
            compound.children[i], [&](const Leaf& leaf) { return nameOf(leaf); }, "$self_span" + index,
            "$self_surface" + index);
        words["$address" + index] = std::to_string(compound.childAddresses[i]);
        steps += compound.children[i].steps.size();
    }
    words["$steps"] = std::to_string(steps);

    const Warp* warp = compound.declaration->warp;
    if (compound.declaration->role == Role::Morph)
        return text + filled(shaderFile("morphed.glsl"), words);
    _files.insert(warp ? "warps.glsl" : "noise.glsl");
    if (!warp)
        return text + filled(shaderFile("displaced.glsl"), words);
    words.insert({{"$copies", std::string(warp->copies.name)},
                  {"$map", std::string(warp->map.name)},
                  {"$bounds", std::string(warp->bounds.name)},
                  {"$isSingle", warp->copies.pointer == &Warp::Formulas::osgSDF_oneCopy ? "true" : "false"},
                  {"$isRepeat", warp->bounds.pointer == &Warp::Formulas::osgSDF_rigidBounds ? "true" : "false"}});
    return text + filled(shaderFile("warped.glsl"), words);
}

std::string BodyWriter::text() const
{
    if (_kinds.empty())
        return {};
    std::string text =
        _images.empty() ? "" : "uniform sampler2D osgSDF_images[" + std::to_string(_images.size()) + "];\n";
    for (const std::string_view file : {"tables.glsl", "bodies.glsl"})
        text += shaderFile(file);
    for (const std::string_view file : {"noise.glsl", "heights.glsl", "profiles.glsl", "voxels.glsl", "warps.glsl"})
        text += _files.count(file) != 0 ? shaderFile(file) : "";
    return text + _kinds;
}

}
