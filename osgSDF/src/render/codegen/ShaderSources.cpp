#include <osgSDF/src/render/codegen/ShaderSources.h>

#include <osgSDF/src/render/codegen/Layouts.h>
#include <osgSDF/src/render/codegen/ShaderBuilder.h>

namespace osgSDF {
namespace {

/** GLSL 3.30 indexes an array of samplers only by a constant, so macros stand in for loops over them. */
std::string samplerLoops(const Variant& variant)
{
    std::string textures;
    for (unsigned i = 0; i < variant.textures; ++i)
        textures += "DO(" + std::to_string(i) + ") ";
    std::string shadowMaps;
    std::size_t count = 0;
    for (const int unit : bitsOf(variant.shadowUnits))
        shadowMaps += "DO(" + std::to_string(count++) + ", " + std::to_string(unit) + ") ";
    constexpr std::array<const char*, 5> types{"", "sampler1D", "sampler2D", "sampler3D", "samplerCube"};
    return define("FIRST_SAMPLER", types.at(variant.firstTexture)) +
           define("SECOND_SAMPLER", types.at(variant.secondTexture)) + define("FOR_EACH_TEXTURE(DO)", textures) +
           define("FOR_EACH_SHADOW_MAP(DO)", shadowMaps) + define("SHADOW_MAP_COUNT", count);
}

/** Only segment tracing can go on through a surface, as translucent layers need. */
std::string_view stepPolicyOf(const ProgramKey& key)
{
    if (key.fragmentShader == "cones.frag")
        return "cone_tracing.glsl";
    // It cannot tell that a ray has grazed a wall, so it would lose the slivers of an opaque solid between samples.
    if (key.code->stepPolicy == "sector_roots.glsl")
        return key.variant.isSensor ? key.code->stepPolicy : "segment_tracing.glsl";
    return key.variant.layers > 0 || key.variant.isMixed != 0 || key.variant.drawsCaps != 0 ? "segment_tracing.glsl"
                                                                                            : key.code->stepPolicy;
}

}

bool ProgramKey::operator<(const ProgramKey& other) const
{
    const int order = std::memcmp(&variant, &other.variant, sizeof variant);
    return order != 0 ? order < 0
                      : std::tie(code, fragmentShader, shading, hostProgram) <
                            std::tie(other.code, other.fragmentShader, other.shading, other.hostProgram);
}

std::vector<int> bitsOf(unsigned mask)
{
    std::vector<int> bits;
    for (int bit = 0; mask != 0; ++bit, mask >>= 1)
        if (mask & 1)
            bits.push_back(bit);
    return bits;
}

ShaderSources shaderSources(const ProgramKey& key)
{
    const Variant& variant = key.variant;
    const std::string version = std::string(variant.hasStorageBuffers ? "#version 430" : "#version 330") +
                                (variant.hasFixedFunction ? " compatibility\n" : " core\n");
    const std::string declarations = layoutDeclarations(variant) + inlinedModule("field/buffer_textures.glsl");
    const auto footprint = static_cast<Footprint>(variant.footprint);
    const std::string vertex = version + declarations +
                               expandModule(footprint == Footprint::boxFaces   ? "passes/box.vert"
                                            : footprint == Footprint::segments ? "passes/sensor/segments.vert"
                                                                               : "passes/footprint.vert",
                                            {});
    const std::string main = "passes/" + std::string(key.fragmentShader);
    // glslang, which some drivers are built on, has the extension's macro in GLSL 3.30 but not its functions.
    const char* const fineDerivatives =
        "#if defined(GL_ARB_derivative_control) && !defined(GL_GOOGLE_include_directive)\n"
        "#extension GL_ARB_derivative_control : enable\n"
        "#define OSGSDF_HAS_FINE_DERIVATIVES\n#endif\n";
    const std::string head = version + (variant.isPerSample ? "#extension GL_ARB_sample_shading : require\n" : "") +
                             (variant.hostShades ? fineDerivatives : "") + (key.code ? key.code->defines : "") +
                             declarations + samplerLoops(variant);
    const std::string shading = variant.hostShades ? key.shading + "\n" : "";
    // A module within an #if is expanded even if that is false.
    const std::map<std::string_view, std::string_view> noField{{"field/field.glsl", ""},
                                                               {"march/opaque.glsl", ""},
                                                               {"shading/color.glsl", ""},
                                                               {"passes/cut/removed.glsl", ""}};
    if (!key.code)
        return {vertex,
                head + define("IS_PRUNED", "false") + anyBoundsDefines() + expandModule(main, noField) + shading};

    const std::string policy = "#include \"march/" + std::string(stepPolicyOf(key)) + "\"";
    return {vertex, head + define("WORDS_BINDING", wordsStorage) + define("NUMBERS_BINDING", numbersStorage) +
                        expandModule(main, {{"generated/primitives.glsl", key.code->primitives},
                                            {"generated/tape.glsl", key.code->tape},
                                            {"generated/step_policy.glsl", policy}}) +
                        shading};
}

}
