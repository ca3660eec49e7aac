#pragma once

#include "TwinTest.h"

#include <osgSDF/src/node/FieldCache.h>
#include <osgSDF/src/render/gpu/ContextObjects.h>

#include <osg/LightModel>
#include <osg/LightSource>

namespace test {

/** Chooses among the renderer's paths: with multisampling or without, and unrolled code or a pruning grid. */
struct RenderPath
{
    int samples;
    bool usesGrid;
    /** Through the G-buffer. */
    bool isDeferred = false;
};

inline auto everyRenderPath()
{
    return testing::Values(RenderPath{1, false}, RenderPath{4, false}, RenderPath{1, true}, RenderPath{1, false, true});
}

inline std::string nameOf(const testing::TestParamInfo<RenderPath>& info)
{
    return info.param.isDeferred    ? "Deferred"
           : info.param.usesGrid    ? "Grid"
           : info.param.samples > 1 ? "Multisampled"
                                    : "Plain";
}

/** A fixture with a black background and no ambient light, in which colours have closed forms. */
class EffectTest : public TwinTest
{
protected:
    explicit EffectTest(const RenderPath& path = {1, false})
        : TwinTest({200, 150, path.samples}), _usesGrid(path.usesGrid)
    {
        stage.objects().overrides.alwaysDefers = path.isDeferred;
        stage.camera().setClearColor({0, 0, 0, 1});
        const osg::ref_ptr<osg::LightModel> model = new osg::LightModel;
        model->setAmbientIntensity({0, 0, 0, 1});
        state.setAttribute(model);
        sun->getLight()->setAmbient({0, 0, 0, 1});
        sun->getLight()->setDiffuse({1, 1, 1, 1});
    }

    osg::ref_ptr<osgSDF::SDFNode> sdf(const std::string& block) const
    {
        osg::ref_ptr<osgSDF::SDFNode> result = nodeOf(block);
        if (_usesGrid)
            osgSDF::FieldCache::of(*result->getShape())->setSettings({0, {}});
        return result;
    }

    Picture lit(const NodePtr& scene, const osg::Vec4f& light)
    {
        sun->getLight()->setPosition(light);
        state.setMode(GL_LIGHTING, osg::StateAttribute::ON);
        return stage.draw(group({sun, scene}));
    }

    Picture unlit(const NodePtr& scene)
    {
        state.setMode(GL_LIGHTING, osg::StateAttribute::OFF);
        return stage.draw(scene);
    }

    /** Under a light from the side, and loosely enough for a sampled shape. */
    testing::AssertionResult lookAlike(const NodePtr& ours, const NodePtr& expected, double fraction = 0.02,
                                       float color = 12.0f)
    {
        const osg::Vec4f light(0.3f, -0.8f, 0.5f, 0.0f);
        return agrees(compare(lit(ours, light), lit(expected, light), {color, 0.02f}), fraction);
    }

    /** The colour, from 0 to 1, of the pixel that a point projects to. */
    osg::Vec3f colorAt(const Picture& picture, const osg::Vec3d& point)
    {
        const osg::Vec3d window = point * windowFromWorld(stage.camera());
        return picture.color(static_cast<int>(window.x()), static_cast<int>(window.y())) / 255.0f;
    }

    struct Ray
    {
        osg::Vec3d origin;
        osg::Vec3d direction;

        osg::Vec3d atHeight(double z) const { return origin + direction * ((z - origin.z()) / direction.z()); }
        double distanceTo(const osg::Vec3d& point) const { return ((point - origin) ^ direction).length(); }
    };

    static Ray rayTowards(const osg::Vec3d& origin, const osg::Vec3d& direction)
    {
        return {origin, direction / direction.length()};
    }

    /** Calls check(ray, colour from 0 to 1) for each pixel. */
    template <class Check>
    void forEachPixel(const Picture& picture, Check check)
    {
        const osg::Matrixd worldFromWindow = osg::Matrixd::inverse(windowFromWorld(stage.camera()));
        for (int i = 0; i < picture.width() * picture.height(); ++i)
        {
            const int x = i % picture.width();
            const int y = i / picture.width();
            const osg::Vec3d near = osg::Vec3d(x + 0.5, y + 0.5, 0.0) * worldFromWindow;
            check(rayTowards(near, osg::Vec3d(x + 0.5, y + 0.5, 0.5) * worldFromWindow - near),
                  picture.color(x, y) / 255.0f);
        }
    }

    /** `expected(ray)` gives a pixel's colour, or nothing to skip it. At least `minBright` must not be black. */
    template <class Expected>
    testing::AssertionResult shows(const Picture& picture, Expected expected, float tolerance = 0.012f,
                                   int minBright = 300)
    {
        int wrong = 0;
        int bright = 0;
        float worst = 0.0f;
        forEachPixel(picture, [&](const Ray& ray, const osg::Vec3f& color) {
            const std::optional<osg::Vec3f> wanted = expected(ray);
            worst = std::max(worst, distance(wanted.value_or(color), color));
            wrong += distance(wanted.value_or(color), color) > tolerance ? 1 : 0;
            bright += wanted && wanted->length() > 0.0f ? 1 : 0;
        });
        return testing::AssertionResult(wrong == 0 && bright >= minBright)
               << wrong << " pixels are wrong, by up to " << worst << "; " << bright << " are not black";
    }

    static osg::Vec3f grey(double value) { return osg::Vec3d(value, value, value); }

    osg::StateSet& state = *stage.camera().getOrCreateStateSet();
    const osg::ref_ptr<osg::LightSource> sun = new osg::LightSource;

private:
    bool _usesGrid;
};

class EffectOnEveryPath : public testing::WithParamInterface<RenderPath>, public EffectTest
{
protected:
    EffectOnEveryPath() : EffectTest(GetParam()) {}
};

using MaybeColor = std::optional<osg::Vec3f>;

}
