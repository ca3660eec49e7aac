#include "FinishPanel.h"

#include <osgSDF/Shapes>
#include <sdfedit/document/Finishes.h>

namespace sdfedit {

void FinishPanel::makeThumbnails()
{
    constexpr double side = 96;
    const auto count = static_cast<double>(finishes().size());
    const osg::ref_ptr<osgSDF::Assembly> balls = new osgSDF::Assembly;
    for (const Finish& finish : finishes())
    {
        const osg::ref_ptr<osgSDF::Sphere> ball = new osgSDF::Sphere(0.44);
        ball->setPosition({balls->getNumChildren() + 0.5 - count / 2, 0, 0});
        for (const auto& [keyword, values] : finish.properties())
            osgSDF::setProperty(*ball->getOrCreateMaterial(), keyword, values);
        balls->addChild(ball);
    }
    Orbit orbit;
    orbit.setRectangle({}, {side * count, side});
    orbit.lookFrom(0, 0);
    orbit.frame({{}, 0.485});
    _stage.prepare(Document(osg::ref_ptr(new osgSDF::SDFNode(balls)).get()), orbit,
                   {false, false, 0.0, Studio::Lighting::Lights});
    _stage.draw();
    const osg::ref_ptr<osg::Image> image = _stage.readPicture();
    GLint bound = 0;
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    glGenTextures(1, &_texture);
    glBindTexture(GL_TEXTURE_2D, _texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, image->s(), image->t(), 0, GL_RGB, GL_UNSIGNED_BYTE, image->data());
    glBindTexture(GL_TEXTURE_2D, bound);
}

void FinishPanel::draw()
{
    constexpr int columns = 3;
    if (_texture == 0)
        makeThumbnails();
    const ImGuiStyle& style = ImGui::GetStyle();
    const float side = (ImGui::GetContentRegionAvail().x - (columns - 1) * style.ItemSpacing.x) / columns;
    const auto count = static_cast<float>(finishes().size());
    for (std::size_t i = 0; i < finishes().size(); ++i)
    {
        if (i % columns != 0)
            ImGui::SameLine();
        const Finish& finish = finishes()[i];
        ImGui::PushID(finish.name);
        ImGui::BeginGroup();
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        if (ImGui::ImageButton(reinterpret_cast<ImTextureID>(std::uintptr_t(_texture)), {side, side}, {i / count, 1},
                               {(i + 1) / count, 0}, 0))
            _bench.report(applyFinish(_bench.document(), finish));
        _bench.widgets.addLast(finish.name);
        ImGui::TextUnformatted(finish.name);
        ImGui::EndGroup();
        ImGui::PopID();
    }
}

}
