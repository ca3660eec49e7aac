#include <osgSDF/src/render/gpu/TextureUnits.h>

#include <algorithm>
#include <numeric>

namespace osgSDF {
namespace {

bool hasTexture(const osg::State& state, int unit)
{
    const osg::State::TextureAttributeMapList& units = state.getTextureAttributeMapList();
    if (static_cast<std::size_t>(unit) >= units.size())
        return false;
    const auto found = units[unit].find({osg::StateAttribute::TEXTURE, 0});
    // Where a unit has no texture, OSG applies an empty default one.
    return found != units[unit].end() && found->second.last_applied_attribute &&
           found->second.last_applied_attribute != found->second.global_default_attribute;
}

}

TextureUnits::TextureUnits(const osg::State& state, int available)
{
    std::iota(_actual.begin(), _actual.end(), 0);
    const auto count = static_cast<int>(_actual.size());
    // From the top down, passing over the usual ones.
    int spare = std::min<int>(available, UINT8_MAX);
    const auto nextSpare = [&] {
        do
            spare = spare == count ? sceneReflectionsUnit - 1 : spare - 1;
        while (spare >= 0 && hasTexture(state, spare));
        return spare >= 0;
    };
    for (int unit = sceneReflectionsUnit; unit < count; ++unit)
        if (hasTexture(state, unit) && nextSpare())
            _actual[unit] = static_cast<std::uint8_t>(spare);
}

}
