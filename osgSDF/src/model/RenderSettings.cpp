#include <osgSDF/src/model/SettingsAccess.h>

namespace osgSDF {

void SettingsAccess::declare(PropertyTable& table, const RenderSettings& defaults)
{
    using Range = Property::Range;
    table.addLength("MaxDistance", defaults._maxDistance, Range::Positive);
    table.addChoice("Shadows", defaults._shadows, {"None", "Hard", "Soft"});
    table.add("ShadowSoftness", defaults._shadowSoftness).between(0, 45);
    table.addLength("AmbientOcclusion", defaults._ambientOcclusion).isEffect = true;
    table.add("Reflections", defaults._reflections, Range::Whole).between(0, 8);

    const std::size_t reserved = table.properties.size();
    table.addChoice("Environment", defaults._environment, {"Host", "Studio", "Sky", "None"});
    table.addImage("Panorama", defaults._panorama, "red green blue alpha", 4096);
    table.add("EnvironmentIntensity", defaults._environmentIntensity).between(0, 1e6);
    table.add("EnvironmentRotation", defaults._environmentRotation);
    table.add("Exposure", defaults._exposure).between(1e-6, 1e6);
    table.addChoice("ToneMapping", defaults._toneMapping, {"Neutral", "Filmic", "None"});
    for (std::size_t i = reserved; i < table.properties.size(); ++i)
        table.properties[i].mayBeShadowed = true;
    table.addChoice("Unit", defaults._unit, {"Unspecified", "Millimeter", "Centimeter", "Meter", "Inch", "Foot"});
    table.introduce(2, "Unit");
}

double getMetersPerUnit(Unit unit)
{
    constexpr std::array meters{0.0, 0.001, 0.01, 1.0, 0.0254, 0.3048};
    return static_cast<std::size_t>(unit) < meters.size() ? meters[static_cast<std::size_t>(unit)] : 0.0;
}

void SettingsAccess::overlayLighting(const RenderSettings& scene, RenderSettings& node)
{
    const RenderSettings defaults;
    const auto take = [&](auto... members) {
        ((node.*members = scene.*members == defaults.*members ? node.*members : scene.*members), ...);
    };
    if (scene._environment != defaults._environment)
        node._panorama = nullptr;
    using Settings = RenderSettings;
    take(&Settings::_environment, &Settings::_panorama, &Settings::_environmentIntensity,
         &Settings::_environmentRotation, &Settings::_exposure, &Settings::_toneMapping, &Settings::_maxDistance);
}

const PropertyTable& RenderSettings::getPropertyTable() const
{
    // Never destroyed: a host may keep nodes in statics of its own.
    static const PropertyTable& table = *[] {
        const RenderSettings& defaults = *new RenderSettings;
        auto* all = new PropertyTable("SDFNode", defaults);
        SettingsAccess::declare(*all, defaults);
        return all;
    }();
    return table;
}

}
