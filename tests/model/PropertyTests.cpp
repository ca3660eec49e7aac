// Shapes and nodes by keyword, and hidden shapes.

#include <support/Parts.h>
#include <support/ReferenceSolids.h>
#include <support/Shapes.h>
#include <support/Vocabulary.h>

#include <osgSDF/Properties>
#include <osgSDF/Query>
#include <osgSDF/src/shapes/Registry.h>

#include <gmock/gmock.h>

#include <set>

namespace test {
namespace {

using testing::HasSubstr;

TEST(Properties, CopyEveryKindOfShape)
{
    std::set<std::string> copied;
    const std::function<ShapePtr(const osgSDF::Shape&)> copyOf = [&](const osgSDF::Shape& shape) {
        ShapePtr copy = osgSDF::createShape(shape.className());
        copy->setName(shape.getName());
        for (const osgSDF::PropertyInfo& info : osgSDF::getProperties(shape))
            EXPECT_EQ(osgSDF::setProperty(*copy, info.keyword, osgSDF::getProperty(shape, info.keyword)).message, "");
        for (unsigned i = 0; shape.asOperator() && i < shape.asOperator()->getNumChildren(); ++i)
            copy->asOperator()->addChild(copyOf(*shape.asOperator()->getChild(i)).get());
        copied.insert(shape.className());
        return copy;
    };
    Random random(3);
    for (const osgSDF::ShapeType* type : referenceTypes())
    {
        // Voxels are no property: there can be a billion.
        const ShapePtr shape = type->keyword == "Grid" ? parse("Grid { IsoValue 2 Inside Above Spacing 1 2 3 }")
                                                       : randomShape(*type, random);
        EXPECT_EQ(textOf(copyOf(*shape).get()), textOf(shape.get()));
    }
    for (const Part& part : parts())
        EXPECT_EQ(textOf(copyOf(*parse(part.text)).get()), textOf(parse(part.text).get()));
    for (const char* text :
         {"Svg { Centered TRUE }", "Import { }", "Text { String \"a\" Align Right }",
          "Sculpt { VoxelSize 0.2 Sphere { } Stroke { Brush Carve Symmetry X Points 0 0 1 0.4  0 1 1 0.2 } }"})
        EXPECT_EQ(textOf(copyOf(*parse(text)).get()), textOf(parse(text).get()));
    const auto isDeclared = [](const osgSDF::ShapeType& type) { return !type.isVariant; };
    EXPECT_EQ(copied.size(), std::count_if(osgSDF::builtInTypes().begin(), osgSDF::builtInTypes().end(), isDeclared));
    // A mask of 64 bits says which primitives a shader has.
    EXPECT_LE(osgSDF::builtInTypes().size(), 64u);
}

TEST(Properties, RefuseWhatAFileWould)
{
    const ShapePtr shape = parse("Union { }");
    EXPECT_THAT(osgSDF::setProperty(*shape, "Blend", {{{-1}}}).message, HasSubstr("Blend"));
    EXPECT_THAT(osgSDF::setProperty(*shape, "Blend", {{{1, 2}}}).message, HasSubstr("takes 1"));
    EXPECT_THAT(osgSDF::setProperty(*shape, "Radius", {{{1}}}).message, HasSubstr("Radius"));
    for (const double choice : {-1.0, 0.5, 99.0})
        EXPECT_THAT(osgSDF::setProperty(*shape, "BlendKind", {{{choice}}}).message, HasSubstr("BlendKind")) << choice;
    EXPECT_EQ(textOf(shape.get()), textOf(parse("Union { }").get()));
    const ShapePtr glsl = wavyBall(1.0);
    EXPECT_THAT(osgSDF::setProperty(*glsl, "Uniform", {{{1}, "a"}, {{2}, "a"}}).message, HasSubstr("twice"));
    EXPECT_THAT(osgSDF::setProperty(*glsl, "Uniform", {{{1}, "a b }"}}).message, HasSubstr("name"));
}

TEST(Properties, ReachANodesSettingsInAnyLetterCase)
{
    const osg::ref_ptr<osgSDF::SDFNode> node = nodeOf("Sphere { }");
    EXPECT_EQ(osgSDF::setProperty(*node, "shadows", {{{2}}}).message, "");
    EXPECT_EQ(node->getShadows(), osgSDF::Shadows::Soft);
    osgSDF::setProperty(*node, "SHADOWS", {});
    EXPECT_EQ(node->getShadows(), osgSDF::Shadows::Off);
}

TEST(HiddenShapes, AreNotThereUntilTheyAreShown)
{
    const osg::ref_ptr<osgSDF::SDFNode> node =
        nodeOf("Subtract { Box { Size 2 2 2 } Sphere { Radius 0.5 Hidden TRUE } }");
    osgSDF::Operator& root = *node->getShape()->asOperator();
    EXPECT_TRUE(osgSDF::Query(*node).isInside({}));
    EXPECT_TRUE(parse(textOf(&root))->asOperator()->getChild(1)->getHidden());
    root.getChild(1)->setHidden(false);
    EXPECT_FALSE(osgSDF::Query(*node).isInside({}));
    EXPECT_EQ(osgSDF::Query(*node).castRay({}, {0, 0, 5}).value().primitive, root.getChild(1));
    root.getChild(0)->setHidden(true);
    EXPECT_FALSE(node->getBound().valid());
}

}
}
