#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/gpu/HostProgram.h>

#include <osgSDF/src/render/codegen/Layouts.h>
#include <osgSDF/src/render/codegen/ShaderBuilder.h>

#include <osg/TexEnv>
#include <osg/TexEnvCombine>
#include <osg/TextureRectangle>

#include <regex>

namespace osgSDF {
namespace {

using std::to_string;
using Combine = osg::TexEnvCombine;

struct Target
{
    GLenum mode;
    const char *sampler, *function;
};
/** Of those that are on, the first counts. */
constexpr std::array<Target, 5> targets{{{GL_TEXTURE_CUBE_MAP, "samplerCube", "texture"},
                                         {GL_TEXTURE_3D, "sampler3D", "textureProj"},
                                         {GL_TEXTURE_RECTANGLE, "sampler2DRect", "textureProj"},
                                         {GL_TEXTURE_2D, "sampler2D", "textureProj"},
                                         {GL_TEXTURE_1D, "sampler1D", "textureProj"}}};

/** Table 3.26 and 3.27 of the specification, which have a row for each base format. */
std::string plainFunction(osg::TexEnv::Mode mode, GLint internalFormat, const std::string& texel,
                          const std::string& constant)
{
    const GLenum format = osg::Image::computePixelFormat(internalFormat);
    const auto isOneOf = [&](std::initializer_list<GLenum> all) {
        return std::count(all.begin(), all.end(), format) > 0;
    };
    const bool isIntensity = isOneOf({GL_INTENSITY, GL_INTENSITY8, GL_INTENSITY16, GL_INTENSITY32F_ARB});
    const bool hasAlpha = !isOneOf({1, 3, GL_RGB, GL_RGB8, GL_LUMINANCE, GL_LUMINANCE8, GL_RED, GL_RG,
                                    GL_DEPTH_COMPONENT, GL_COMPRESSED_RGB_ARB, GL_COMPRESSED_RGB_S3TC_DXT1_EXT});
    const std::string product = "previous * " + texel;
    const std::string blend = "mix(previous, " + constant + ", " + texel + ")", sum = "previous + " + texel;
    const std::string color = isOneOf({GL_ALPHA, GL_ALPHA8}) ? "previous"
                              : mode == osg::TexEnv::REPLACE ? texel
                              : mode == osg::TexEnv::DECAL   ? "mix(previous, " + texel + ", " + texel + ".a)"
                              : mode == osg::TexEnv::BLEND   ? blend
                              : mode == osg::TexEnv::ADD     ? sum
                                                             : product;
    const std::string alpha = mode == osg::TexEnv::DECAL || !hasAlpha         ? "previous"
                              : mode == osg::TexEnv::REPLACE                  ? texel
                              : !isIntensity || mode == osg::TexEnv::MODULATE ? product
                                                                              : color;
    return "vec4((" + color + ").rgb, (" + alpha + ").a)";
}

/** Tables 3.28 to 3.30. The result is a vec4, of which the caller takes the colour or the alpha. */
std::string combiner(GLint function, const std::array<std::pair<GLint, GLint>, 3>& arguments, float scale, int unit)
{
    std::array<std::string, 3> a;
    for (int i = 0; i < 3; ++i)
    {
        const auto [source, operand] = arguments[i];
        const int other = source == Combine::TEXTURE ? unit : source - Combine::TEXTURE0;
        a[i] = source == Combine::CONSTANT           ? "gl_TextureEnvColor[" + to_string(unit) + "]"
               : source == Combine::PRIMARY_COLOR    ? "primary"
               : other >= 0 && other < maxFixedUnits ? "texel" + to_string(other)
                                                     : "previous";
        a[i] += operand == Combine::SRC_ALPHA || operand == Combine::ONE_MINUS_SRC_ALPHA ? ".aaaa" : "";
        if (operand == Combine::ONE_MINUS_SRC_COLOR || operand == Combine::ONE_MINUS_SRC_ALPHA)
            a[i] = "(1.0 - " + a[i] + ")";
    }
    const std::string result = function == Combine::REPLACE      ? a[0]
                               : function == Combine::MODULATE   ? a[0] + " * " + a[1]
                               : function == Combine::ADD        ? a[0] + " + " + a[1]
                               : function == Combine::ADD_SIGNED ? a[0] + " + " + a[1] + " - 0.5"
                               : function == Combine::SUBTRACT   ? a[0] + " - " + a[1]
                               : function == Combine::INTERPOLATE
                                   ? "mix(" + a[1] + ", " + a[0] + ", " + a[2] + ")"
                                   : "vec4(4.0 * dot(" + a[0] + ".rgb - 0.5, " + a[1] + ".rgb - 0.5))";
    return "((" + result + ") * " + to_string(static_cast<int>(scale)) + ".0)";
}

std::string combineFunction(const Combine& c, int unit)
{
    const std::string color = combiner(c.getCombine_RGB(),
                                       {{{c.getSource0_RGB(), c.getOperand0_RGB()},
                                         {c.getSource1_RGB(), c.getOperand1_RGB()},
                                         {c.getSource2_RGB(), c.getOperand2_RGB()}}},
                                       c.getScale_RGB(), unit);
    const std::string alpha = combiner(c.getCombine_Alpha(),
                                       {{{c.getSource0_Alpha(), c.getOperand0_Alpha()},
                                         {c.getSource1_Alpha(), c.getOperand1_Alpha()},
                                         {c.getSource2_Alpha(), c.getOperand2_Alpha()}}},
                                       c.getScale_Alpha(), unit);
    return c.getCombine_RGB() == Combine::DOT3_RGBA ? color : "vec4(" + color + ".rgb, " + alpha + ".a)";
}

/** The defines, the samplers, and what is done with them. */
using FixedStage = std::array<std::string, 3>;

FixedStage readFixedStage(const osg::State& state, const HostState& host)
{
    std::string samplers, lookUps, functions;
    for (int unit = 0; unit < maxFixedUnits; ++unit)
    {
        const auto target = std::find_if(targets.begin(), targets.end(), [&](const Target& each) {
            return state.getLastAppliedTextureMode(unit, each.mode);
        });
        const osg::StateAttribute* applied = state.getLastAppliedTextureAttribute(unit, osg::StateAttribute::TEXTURE);
        const osg::Texture* texture = applied && target != targets.end() ? applied->asTexture() : nullptr;
        const std::string index = to_string(unit), texel = "texel" + index;
        // GL skips a texture that has no image.
        if (!texture || texture->getTextureTarget() != target->mode || !texture->getTextureObject(state.getContextID()))
        {
            lookUps += "vec4 " + texel + " = vec4(1.0);\n";
            continue;
        }
        const bool compares = texture->getShadowComparison() && target->mode == GL_TEXTURE_2D &&
                              osg::Image::computePixelFormat(texture->getInternalFormat()) == GL_DEPTH_COMPONENT;
        samplers +=
            "uniform " + std::string(target->sampler) + (compares ? "Shadow" : "") + " osgSDF_unit" + index + ";\n";
        std::string lookUp = target->function + ("(osgSDF_unit" + index);
        lookUp += ", gl_TexCoord[" + index + (target->mode == GL_TEXTURE_CUBE_MAP ? "].xyz)" : "])");
        lookUps += "vec4 " + texel + " = " + (compares ? "vec4(vec3(" + lookUp + "), 1.0)" : lookUp) + ";\n";
        const osg::StateAttribute* environment =
            state.getLastAppliedTextureAttribute(unit, osg::StateAttribute::TEXENV);
        const auto* plain = dynamic_cast<const osg::TexEnv*>(environment);
        const auto* combine = dynamic_cast<const Combine*>(environment);
        functions +=
            "previous = clamp(" +
            (combine ? combineFunction(*combine, unit)
                     : plainFunction(plain ? plain->getMode() : osg::TexEnv::MODULATE, texture->getInternalFormat(),
                                     texel, "gl_TextureEnvColor[" + index + "]")) +
            ", 0.0, 1.0);\n";
    }
    const bool addsSecondary = state.getLastAppliedMode(GL_LIGHTING) || state.getLastAppliedMode(GL_COLOR_SUM);
    return {define("ADDS_SECONDARY", addsSecondary) + define("FOG", static_cast<int>(host.uniforms.fog)), samplers,
            lookUps + functions};
}

bool hasFragmentShader(const osg::Program& program)
{
    for (unsigned i = 0; i < program.getNumShaders(); ++i)
        if (program.getShader(i)->getType() == osg::Shader::FRAGMENT)
            return true;
    return false;
}

/** Of the same length, with spaces for its comments. */
std::string withoutComments(std::string source)
{
    for (std::size_t at = 0; (at = source.find('/', at)) < source.size(); ++at)
    {
        const std::size_t end = source.compare(at, 2, "//") == 0 ? source.find('\n', at)
                                : source.compare(at, 2, "/*") == 0
                                    ? std::min(source.find("*/", at + 2), source.size()) + 2
                                    : at;
        for (std::size_t i = at; i < std::min(end, source.size()); ++i)
            source[i] = source[i] == '\n' ? '\n' : ' ';
    }
    return source;
}

/** A macro may stand anywhere after the #version. Early tests would write the depth of what is then discarded. */
std::string withMainRenamed(const std::string& given)
{
    std::string source = std::regex_replace(withoutComments(given),
                                            std::regex(R"(layout\s*\(\s*early_fragment_tests\s*\)\s*in\s*;)"), "");
    std::smatch version;
    const bool hasVersion = std::regex_search(source, version, std::regex(R"(#[ \t]*version\b[^\n]*\n)"));
    return source.insert(hasVersion ? version.position() + version.length() : 0, "#define main osgSDF_hostMain\n");
}

}

HostProgram HostProgram::read(const osg::State& state, const HostState& host)
{
    static const auto* const none = new osg::ref_ptr(new osg::Program);
    // A host may compose its programs in an attribute of its own, so this is what GL has.
    const osg::Program::PerContextProgram* applied = state.getLastAppliedProgramObject();
    HostProgram found{applied ? applied->getProgram() : none->get(), {}};
    for (unsigned i = 0; i < found.program->getNumShaders(); ++i)
        found.fragmentStage +=
            "// " + to_string(std::hash<std::string>()(found.program->getShader(i)->getShaderSource())) + "\n";
    if (hasFragmentShader(*found.program) || !host.variant.hasFixedFunction)
        return found;
    static thread_local std::pair<FixedStage, std::string> last;
    if (FixedStage stage = readFixedStage(state, host); stage != last.first)
        last = {stage, stage[0] + expandModule("cut/fixed_function.glsl", {{"generated/samplers.glsl", stage[1]},
                                                                           {"generated/textures.glsl", stage[2]}})};
    found.fragmentStage += last.second;
    return found;
}

osg::ref_ptr<osg::Program> wrapProgram(const HostProgram& host, const std::string& wrapper)
{
    osg::ref_ptr<osg::Program> program = new osg::Program(*host.program, osg::CopyOp::SHALLOW_COPY);
    program->setProgramBinary(nullptr);
    for (const auto& [name, index] : host.program->getUniformBlockBindingList())
        program->addBindUniformBlock(name, index);
    for (unsigned i = program->getNumShaders(); i-- > 0;)
        if (const osg::ref_ptr<osg::Shader> shader = program->getShader(i); shader->getType() == osg::Shader::FRAGMENT)
        {
            program->removeShader(shader.get());
            program->addShader(new osg::Shader(osg::Shader::FRAGMENT, withMainRenamed(shader->getShaderSource())));
        }
    if (!hasFragmentShader(*host.program))
        program->addShader(new osg::Shader(osg::Shader::FRAGMENT, "#version 330 compatibility\n" + host.fragmentStage));
    program->addShader(new osg::Shader(osg::Shader::FRAGMENT, wrapper));
    return program;
}

}
