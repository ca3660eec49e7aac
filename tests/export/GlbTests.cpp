// The writer of binary glTF files, read back by tinygltf.

#if __has_include(<tiny_gltf.h>)

#include "Scenes.h"

#include <osg/Material>
#include <osg/ShapeDrawable>
#include <osg/Texture2D>

#include <tiny_gltf.h>

namespace test::exports {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

struct Glb : testing::Test
{
    void writeAndRead(const osg::Node& scene)
    {
        ASSERT_EQ(write(scene, folder / "part.glb"), "");
        std::string error, warning;
        ASSERT_TRUE(tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &error, &warning, (folder / "part.glb").string()));
        ASSERT_EQ(error + warning, "");
    }

    template <class Element>
    const Element* elementsOf(int accessor) const
    {
        const tinygltf::BufferView& view = model.bufferViews.at(model.accessors.at(accessor).bufferView);
        return reinterpret_cast<const Element*>(&model.buffers.at(0).data.at(view.byteOffset));
    }

    Measure measure(std::size_t index) const
    {
        const tinygltf::Node& node = model.nodes.at(index);
        osg::Matrixd matrix;
        double handedness = 1.0;
        if (const std::vector<double>& s = node.scale; !s.empty())
        {
            matrix.postMultScale(osg::Vec3d(s[0], s[1], s[2]));
            handedness = std::copysign(1.0, s[0] * s[1] * s[2]);
        }
        if (const std::vector<double>& q = node.rotation; !q.empty())
            matrix.postMultRotate({q[0], q[1], q[2], q[3]});
        if (const std::vector<double>& t = node.translation; !t.empty())
            matrix.postMultTranslate(osg::Vec3d(t[0], t[1], t[2]));
        Measure result;
        for (const tinygltf::Primitive& primitive : model.meshes.at(node.mesh).primitives)
        {
            const auto corner = [&](std::size_t i) {
                const std::uint16_t vertex = elementsOf<std::uint16_t>(primitive.indices)[i];
                return osg::Vec3d(elementsOf<osg::Vec3f>(primitive.attributes.at("POSITION"))[vertex]) * matrix;
            };
            for (std::size_t i = 0; i < model.accessors.at(primitive.indices).count; i += 3)
                result.add(corner(i), corner(i + 1), corner(i + 2));
        }
        result.volume *= handedness;
        return result;
    }

    const tinygltf::Material& materialOf(std::size_t node) const
    {
        return model.materials.at(model.meshes.at(model.nodes.at(node).mesh).primitives.at(0).material);
    }

    Folder folder;
    tinygltf::Model model;
};

TEST_F(Glb, IsInMetersWithYUp)
{
    const osg::ref_ptr<osgSDF::SDFNode> node = boxWithLid();
    writeAndRead(*node);
    expectBox(measure(1), {-20, 10, -10}, {20, 12, 10}, 0.01);
    node->setUnit(osgSDF::Unit::Millimeter);
    writeAndRead(*copiesOf(node.get(), {osg::Matrixd::translate(0, 100, 0)}));
    ASSERT_EQ(model.nodes.size(), 2u);
    EXPECT_EQ(model.nodes[1].name, "lid");
    expectBox(measure(1), {-0.02, 0.01, -0.11}, {0.02, 0.012, -0.09}, 1e-5);
    EXPECT_NEAR(measure(1).volume, (800 - 16) * 2e-9, 1e-9);
}

TEST_F(Glb, HasMaterials)
{
    writeAndRead(*nodeOf("Assembly { Box { Color 0.5 0 1 0.25 }"
                         "Box { Position 2 0 0 Color 0.5 0 1 Material { Metallic 1 Roughness 0.25 Emission 0 1 1 } }"
                         "Box { Position 4 0 0 Material { Transmission 1 IOR 1.25 } } }"));
    ASSERT_EQ(model.materials.size(), 3u);
    // A classic colour is sRGB, and that of a metallic-roughness material is linear.
    EXPECT_THAT(materialOf(0).pbrMetallicRoughness.baseColorFactor,
                Pointwise(DoubleNear(0.004), {0.214, 0.0, 1.0, 0.25}));
    EXPECT_EQ(materialOf(0).alphaMode, "BLEND");
    EXPECT_EQ(materialOf(0).pbrMetallicRoughness.metallicFactor, 0.0);
    EXPECT_THAT(materialOf(1).pbrMetallicRoughness.baseColorFactor, Pointwise(DoubleNear(0.004), {0.5, 0.0, 1.0, 1.0}));
    EXPECT_EQ(materialOf(1).pbrMetallicRoughness.metallicFactor, 1.0);
    EXPECT_EQ(materialOf(1).pbrMetallicRoughness.roughnessFactor, 0.25);
    EXPECT_THAT(materialOf(1).emissiveFactor, ElementsAre(0, 1, 1));
    EXPECT_EQ(materialOf(2).extensions.at("KHR_materials_ior").Get("ior").GetNumberAsDouble(), 1.25);
    EXPECT_THAT(model.extensionsUsed, ElementsAre("KHR_materials_transmission", "KHR_materials_ior"));
}

TEST_F(Glb, SharesAMeshBetweenInstancesOfOneColour)
{
    const osg::ref_ptr<osgSDF::SDFNode> node = nodeOf("Box { Size 1 2 3 }");
    for (int i = 0; i < 100; ++i)
        node->addInstance(osg::Matrixd::rotate(i, osg::X_AXIS) * osg::Matrixd::translate(2 * i, 0, 0),
                          osg::Vec4(i % 2, 1, 0, 1));
    writeAndRead(*node);
    EXPECT_EQ(model.nodes.size(), 100u);
    EXPECT_EQ(model.meshes.size(), 2u);
    EXPECT_EQ(model.materials.size(), 2u);
}

TEST_F(Glb, PlacesMeshesThatAreMirroredOrSheared)
{
    const osg::ref_ptr<osg::Node> box = new osg::ShapeDrawable(new osg::Box({0.5, 1, 1.5}, 1, 2, 3));
    writeAndRead(*copiesOf(box.get(), {osg::Matrixd::rotate(osg::PI_2, osg::Z_AXIS), osg::Matrixd::scale(1, 1, -2),
                                       osg::Matrixd(1, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1)}));
    EXPECT_EQ(model.meshes.size(), 2u);
    expectBox(measure(0), {-2, 0, -1}, {0, 3, 0}, 1e-6);
    expectBox(measure(1), {0, -6, -2}, {1, 0, 0}, 1e-6);
    expectBox(measure(2), {5, 0, 0}, {8, 3, 2}, 1e-6);
    EXPECT_NEAR(measure(1).volume, 12.0, 1e-5);
    EXPECT_NEAR(measure(2).volume, 6.0, 1e-5);
}

TEST_F(Glb, KeepsTheMaterialAndTheTextureOfAMesh)
{
    const osg::ref_ptr<osg::Image> image = new osg::Image;
    image->allocateImage(1, 2, 1, GL_LUMINANCE, GL_UNSIGNED_BYTE);
    *image->data(0, 0) = 10;
    *image->data(0, 1) = 200;
    const osg::ref_ptr<osg::Material> material = new osg::Material;
    material->setDiffuse(osg::Material::FRONT_AND_BACK, {0, 1, 0, 1});
    const osg::ref_ptr<osg::Group> scene =
        copiesOf(osg::createTexturedQuadGeometry({}, osg::X_AXIS, osg::Z_AXIS), {osg::Matrixd()});
    scene->getOrCreateStateSet()->setAttribute(material);
    scene->getStateSet()->setTextureAttributeAndModes(0, new osg::Texture2D(image));
    writeAndRead(*scene);
    EXPECT_THAT(materialOf(0).pbrMetallicRoughness.baseColorFactor, ElementsAre(0, 1, 0, 1));
    ASSERT_EQ(materialOf(0).pbrMetallicRoughness.baseColorTexture.index, 0);
    // The top of the quad has the top of the image, where glTF's coordinate is 0.
    EXPECT_EQ(model.images.at(0).image.at(0), 200);
    const std::map<std::string, int>& attributes = model.meshes.at(0).primitives.at(0).attributes;
    for (int i = 0; i < 4; ++i)
        EXPECT_EQ(elementsOf<osg::Vec2f>(attributes.at("TEXCOORD_0"))[i].y(),
                  1.0f - elementsOf<osg::Vec3f>(attributes.at("POSITION"))[i].y());
}

TEST_F(Glb, SaysWhatItLeavesOut)
{
    const osg::ref_ptr<osg::Geometry> quad = osg::createTexturedQuadGeometry({}, osg::X_AXIS, osg::Z_AXIS);
    quad->addPrimitiveSet(new osg::DrawArrays(GL_LINES, 0, 2));
    writeAndRead(*quad);
    EXPECT_THAT(takeLog(), testing::HasSubstr("leaves out points, lines"));
}

}
}

#endif
