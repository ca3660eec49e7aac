#include "Studio.h"

#include <sdfedit/document/Tree.h>

#include <osg/Geometry>
#include <osg/LightModel>
#include <osg/Material>

namespace sdfedit {
namespace {

/** A disc of radius 1 that fades into the backdrop. */
osg::ref_ptr<osg::Geometry> makeGround()
{
    constexpr int sides = 48;
    const osg::ref_ptr<osg::Vec3Array> points = new osg::Vec3Array(1);
    const osg::ref_ptr<osg::Vec4Array> colors = new osg::Vec4Array(sides + 2);
    for (int i = 0; i <= sides; ++i)
        points->push_back(osg::Quat(2 * osg::PI * i / sides, osg::Z_AXIS) * osg::X_AXIS);
    std::fill(colors->begin(), colors->end(), Studio::backdrop);
    colors->front() = {0.46f, 0.46f, 0.47f, 1.0f};
    osg::ref_ptr<osg::Geometry> disc = new osg::Geometry;
    disc->setVertexArray(points);
    disc->setColorArray(colors, osg::Array::BIND_PER_VERTEX);
    disc->setNormalArray(new osg::Vec3Array(1, &osg::Z_AXIS), osg::Array::BIND_OVERALL);
    disc->addPrimitiveSet(new osg::DrawArrays(GL_TRIANGLE_FAN, 0, sides + 2));
    disc->getOrCreateStateSet()->setMode(GL_LIGHTING, osg::StateAttribute::OFF);
    return disc;
}

}

Studio::Studio()
{
    osg::StateSet& state = *_lit->getOrCreateStateSet();
    for (int i = 0; i < 2; ++i)
    {
        _lights[i] = new osg::LightSource;
        osg::Light& light = *_lights[i]->getLight();
        light.setLightNum(i);
        light.setAmbient({0, 0, 0, 1});
        light.setDiffuse(i == 0 ? osg::Vec4(0.68f, 0.66f, 0.62f, 1) : osg::Vec4(0.24f, 0.26f, 0.3f, 1));
        light.setSpecular(light.getDiffuse());
        _lights[i]->setStateSetModes(state, osg::StateAttribute::ON);
        _lit->addChild(_lights[i]);
    }
    const osg::ref_ptr<osg::LightModel> model = new osg::LightModel;
    model->setAmbientIntensity({0.25f, 0.25f, 0.26f, 1});
    state.setAttribute(model);
    _effects->setShadows(osgSDF::Shadows::Soft);
    _ground->addChild(makeGround());
    _clip->addClipPlane(new osg::ClipPlane(0));
}

osg::ref_ptr<osg::Node> Studio::around(osg::Node& scene, const Orbit& orbit, Lighting lighting,
                                       const std::optional<Section>& section)
{
    _lit->removeChildren(2, _lit->getNumChildren() - 2);
    _effects->removeChildren(0, _effects->getNumChildren());
    _clip->removeChildren(0, _clip->getNumChildren());
    osg::Node* subject = &scene;
    if (section)
    {
        osg::Vec4d plane(0, 0, 0, section->position);
        plane[section->axis] = -1.0;
        _clip->getClipPlane(0)->setClipPlane(section->keepsHighSide ? -plane : plane);
        _clip->addChild(std::exchange(subject, _clip.get()));
    }
    // A scene that has lights of its own keeps them.
    bool hasOwnLights = false;
    walk(scene, [&](osg::Object& item, const Path& /*path*/) {
        hasOwnLights |= dynamic_cast<osg::LightSource*>(&item) || dynamic_cast<osgSDF::LitScene*>(&item);
        return !hasOwnLights && !holdsShape(item);
    });
    if (lighting == Lighting::Headlight || hasOwnLights)
        return subject;

    // The lights turn with the view about Z, and stay above unless it looks from below.
    const osg::Vec3d right = orbit.rotation() * osg::Vec3d(1, 0, 0), back = right ^ osg::Vec3d(0, 0, 1);
    const osg::Vec3d up(0, 0, orbit.backward().z() < -0.3 ? -1.0 : 1.0);
    _lights[0]->getLight()->setPosition(osg::Vec4(up * 0.8 + back * 0.42 - right * 0.5, 0.0f));
    _lights[1]->getLight()->setPosition(osg::Vec4(up * 0.15 + back * 0.6 + right * 0.8, 0.0f));
    const osg::BoundingBoxd box = boundsOf(scene);
    // A clip plane does not change what casts.
    osg::Group& stage = lighting == Lighting::Shadows && !section && box.valid() ? *_effects : *_lit;
    stage.addChild(subject);
    if (box.valid() && orbit.backward().z() > 0.02 && orbit.gridAxis() == 2 && scene.isCullingActive())
    {
        const double radius = box.radius();
        _ground->setMatrix(osg::Matrixd::scale(4 * radius, 4 * radius, 4 * radius) *
                           osg::Matrixd::translate(box.center().x(), box.center().y(), box.zMin() - 2e-3 * radius));
        stage.addChild(_ground);
    }
    if (&stage == _effects)
    {
        _effects->setAmbientOcclusion(std::exp2(std::round(std::log2(box.radius() / 6 + 1e-12))));
        _lit->addChild(_effects);
    }
    return _lit;
}

}
