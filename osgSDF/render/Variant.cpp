#include <osgSDF/render/Variant.h>

#include <osgSDF/render/ShaderFiles.h>

namespace osgSDF {
namespace {

std::string files(std::initializer_list<std::string_view> names)
{
    std::string text;
    for (const std::string_view name : names)
        text += shaderFile(name);
    return text;
}

bool isPerSample(const Variant& variant)
{
    return variant.rays == Variant::eachSample || variant.rays == Variant::samplesBetweenCenters;
}

std::string mainFunction(const Variant& variant)
{
    if (variant.rays == Variant::centers)
        return files({"centers.glsl", "centers.frag"});
    if (variant.rays == Variant::samplesBetweenCenters)
        return files({"centers.glsl", "output.glsl", "draw.glsl", "samples.frag"});
    return files({"draw.glsl", "direct.frag"}) +
           (variant.shading.empty() ? files({"output.glsl"}) : "#line 1\n" + variant.shading + "\n");
}

std::string shadowDefines(unsigned shadowUnits)
{
    if (shadowUnits == 0)
        return {};
    // GLSL 3.30 indexes an array of samplers only by a constant, so there can be no loop.
    std::string units;
    std::string product = "1.0";
    int map = 0;
    for (const int unit : bitsOf(shadowUnits))
    {
        units += (units.empty() ? "" : ", ") + std::to_string(unit);
        product +=
            " * osgSDF_shadowTest(osgSDF_shadowMaps[" + std::to_string(map++) + "], " + std::to_string(unit) + ", hit)";
    }
    return "#define OSGSDF_SHADOW_UNITS " + units + "\n#define OSGSDF_SHADOW_PRODUCT " + product + "\n";
}

std::string defines(const Variant& variant)
{
    const std::pair<const char*, unsigned> values[] = {{"FIXED_FUNCTION", variant.hasFixedFunction},
                                                       {"INSTANCED", variant.isInstanced},
                                                       {"ENDLESS", variant.isEndless},
                                                       {"STORAGE_BUFFERS", variant.hasStorageBuffers},
                                                       {"MAY_START_INSIDE", variant.mayStartInside},
                                                       {"TWO_SIDED", variant.isTwoSided},
                                                       {"PER_SAMPLE", isPerSample(variant)},
                                                       {"LIGHTING", variant.hasLighting},
                                                       {"LIGHT_COUNT", variant.lightCount},
                                                       {"FOG", variant.fog},
                                                       {"RADIAL_FOG", variant.hasRadialFog},
                                                       {"CLIP_PLANES", variant.clipPlanes},
                                                       {"LOG_DEPTH", variant.hasLogDepth},
                                                       {"POLYGON_OFFSET", variant.hasPolygonOffset}};
    std::string text;
    for (const auto& [name, value] : values)
        text += std::string("#define OSGSDF_") + name + " " + std::to_string(value) + "\n";
    return text + shadowDefines(variant.shadowUnits);
}

}

std::vector<int> bitsOf(unsigned mask)
{
    std::vector<int> bits;
    for (int bit = 0; mask != 0; ++bit, mask >>= 1)
        if (mask & 1)
            bits.push_back(bit);
    return bits;
}

ShaderSources shaderSources(const FieldCode* code, const Variant& variant)
{
    const std::string version = std::string(variant.hasStorageBuffers ? "#version 430" : "#version 330") +
                                (variant.hasFixedFunction ? " compatibility\n" : " core\n");
    const std::string extensions = isPerSample(variant) ? "#extension GL_ARB_sample_shading : require\n" : "";
    const std::string vertex = version + defines(variant) + files({"view.glsl", "box.vert"});
    if (!code)
        return {vertex, version + files({"empty.frag"})};
    return {vertex, version + extensions + defines(variant) + files({"view.glsl", "primitives.glsl", "blends.glsl"}) +
                        code->declarations + files({"field.glsl"}) + code->functions +
                        files({"trace.glsl", "hit.glsl", "surface.glsl", "lighting.glsl"}) + mainFunction(variant)};
}

}
