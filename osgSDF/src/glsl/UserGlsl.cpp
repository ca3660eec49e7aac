#include <osgSDF/src/glsl/UserGlsl.h>

#include <osgSDF/src/glsl/Translator.h>
#include <osgSDF/src/glsl/backend/Backend.h>
#include <osgSDF/src/util/Parallel.h>
#include <osgSDF/src/util/WeakCache.h>

#include <osg/Notify>

namespace osgSDF {

using namespace userglsl;

struct UserGlsl::Compiled : Translation
{
    explicit Compiled(const UserGlslText& text) : Translation(translate(text)), field(listing, layout.count) {}

    CpuField field;
    mutable std::once_flag hasTriedPaint;
    mutable std::optional<CpuField> paint;
};

UserGlsl::UserGlsl(const UserGlslText& text) : _compiled(std::make_unique<Compiled>(text)), _info(*_compiled) {}

UserGlsl::~UserGlsl() = default;

std::shared_ptr<const UserGlsl> UserGlsl::compile(const UserGlslText& text)
{
    return cached<UserGlsl>(
        std::tuple(text.source, text.function, text.distance, text.init, text.paint, text.hasPortableHash), [&] {
            std::shared_ptr<const UserGlsl> compiled;
            withLargeStack([&] { compiled = std::shared_ptr<const UserGlsl>(new UserGlsl(text)); });
            return compiled;
        });
}

UserGlslInputs UserGlsl::inputs(double time, const std::map<std::string, std::vector<double>>& values,
                                const std::array<ChannelPixels, 4>& channels) const
{
    const InputLayout& layout = _compiled->layout;
    UserGlslInputs result;
    result.numbers.resize(layout.count);
    result.numbers[0][0] = usesTime() ? static_cast<float>(time) : 0.0f;
    for (int i = 0; i < 4; ++i)
    {
        const ChannelPixels& channel = channels[i];
        if (usesChannel(i) && channel.rgba && channel.width > 0 && channel.height > 0)
            result.channels[i] = channel;
        if (!layout.hasChannelSizes)
            continue;
        result.numbers[1 + i / 2][i % 2 * 2] = static_cast<float>(std::max(channel.width, 1));
        result.numbers[1 + i / 2][i % 2 * 2 + 1] = static_cast<float>(std::max(channel.height, 1));
    }
    for (const UserUniform& uniform : uniforms())
    {
        const auto first = layout.offsets.find(uniform.name);
        if (first == layout.offsets.end())
            continue;
        const auto given = values.find(uniform.name);
        for (std::size_t i = 0; i < uniform.defaults.size(); ++i)
        {
            const bool isGiven = given != values.end() && i < given->second.size();
            result.numbers[first->second + i / 4][i % 4] =
                static_cast<float>(isGiven ? given->second[i] : uniform.defaults[i]);
        }
    }
    return result;
}

std::string UserGlsl::glsl(const std::string& prefix) const
{
    return replaced(_compiled->listing.text, "@", prefix);
}

UserGlsl::Result UserGlsl::run(const UserGlslInputs& inputs, const LanePoints& points) const
{
    return _compiled->field.run(inputs, points);
}

osg::Vec3f UserGlsl::paint(const UserGlslInputs& inputs, const osg::Vec3f& point, const osg::Vec3f& normal) const
{
    std::call_once(_compiled->hasTriedPaint, [&] {
        try
        {
            withLargeStack([&] { _compiled->paint.emplace(_compiled->listing, _compiled->layout.count, true); });
        }
        catch (const Error& error)
        {
            OSG_WARN << "osgSDF warning: a Paint cannot run on the CPU, so meshes of it are white: "
                     << error.described() << std::endl;
        }
    });
    return _compiled->paint ? _compiled->paint->paint(inputs, point, normal) : osg::Vec3f(1, 1, 1);
}

}
