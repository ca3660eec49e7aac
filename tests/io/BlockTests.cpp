#include <support/Shapes.h>

#include <osgSDF/src/io/Block.h>

#include <gmock/gmock.h>

#include <sstream>

namespace test {
namespace {

using testing::HasSubstr;

std::string errorOf(const std::string& text)
{
    std::stringbuf buffer("{" + text + "\n}");
    try
    {
        osgSDF::readBlock(buffer);
        return "no error";
    }
    catch (const osgSDF::Error& error)
    {
        return std::to_string(error.line) + ": " + error.what();
    }
}

TEST(Block, ReadsAsPeopleType)
{
    const std::string clean = textOf(parse(
        R"(Subtract { Blend 0.5 BlendKind Exponential Box { Size 1 2 3 Name "a # b" } Sphere { Radius 0.25 } })"));
    for (const char* typed :
         {R"(SUBTRACT{box{name "a # b" size 1 2 3}sphere{RADIUS .25}blendkind exponential blend 5e-1})",
          "\u00A0Subtract\u00A0{ Blend\u00A00.5\u00A0\u00A0BlendKind Exponential Box { Size 1 2 3 Name \"a # b\" } "
          "Sphere { Radius 0.25\u00A0} }",
          "\r\n\r\nSubtract # what\r\n{\r\n\tBox { Name \"a # b\" Size 1.0 // x\r\n +2 3. }\r\n"
          "BlendKind Exponential Sphere { Radius 0.25#}\r\n} Blend 0.5 }\r\nversion 1"})
        EXPECT_EQ(textOf(parse(typed)), clean) << typed;
}

TEST(Block, RandomTreesRoundTripExactly)
{
    for (unsigned seed = 0; seed < 100; ++seed)
    {
        Random random(seed);
        const ShapePtr shape = randomTree(random, 1 + seed % 12);
        const ShapePtr copy = parse(textOf(shape));
        ASSERT_EQ(textOf(copy), textOf(shape)) << "seed " << seed;
        ASSERT_EQ(copy->getPosition(), shape->getPosition());
        ASSERT_EQ(copy->getColor(), shape->getColor());
    }
}

TEST(Block, WritesTheFewestDigits)
{
    EXPECT_EQ(textOf(parse("Sphere { Radius 0.10 Position 0.30000000000000004 1e-7 2 Color 0.1 0.2 0.3 }")),
              "Version 1\nSphere { Radius 0.1 Position 0.30000000000000004 1e-07 2 Color 0.1 0.2 0.3 }\n");
}

TEST(Block, StringsKeepEveryByte)
{
    EXPECT_EQ(parse(R"(Sphere { Name "a \"b\" \\ \n" })")->getName(), R"(a "b" \ \n)");
    const ShapePtr shape = parse("Sphere {}");
    shape->setName("} \"\\\" # \xc3\xa9\n\ttwo lines\\");
    EXPECT_EQ(parse(textOf(shape))->getName(), shape->getName());
}

TEST(Block, UseSharesOneShape)
{
    const ShapePtr shape = parse(textOf(parse("Union { Sphere { Id ball } Union { Position 1 0 0 Use ball } }")));
    osgSDF::Operator& top = *shape->asOperator();
    EXPECT_EQ(top.getChild(0), top.getChild(1)->asOperator()->getChild(0));
}

TEST(Block, ErrorsNameLineAndCause)
{
    const std::pair<const char*, const char*> cases[] = {
        {"\n\nTorus { MinorRaduis 1 }", "3: Torus has no property \"MinorRaduis\". Did you mean MinorRadius?"},
        {"Sphear {}", "Did you mean Sphere?"},
        {"Sphere { Radius 1\nradius 2 }", "2: Sphere has Radius twice"},
        {"Box { Size 1 2 }", "Size takes 3 numbers, but has 2"},
        {"Sphere { Radius 1 2 }", "Radius takes 1 number, but has 2"},
        {"Sphere { Radius 1,5 }", "\"1,5\" is not a number. Write a decimal point"},
        {"Sphere { Radius nan }", "must be a finite number"},
        {"Sphere { Radius 1e999 }", "out of range"},
        {"Sphere { Radius -1 }", "Radius must not be negative"},
        {"Sphere { Scale 1 0 1 }", "Scale must not be 0"},
        {"Sphere { Color 255 0 0 }", "between 0 and 1"},
        {"Sphere { Specular 1 0 0 0.5 }", "Only Color can be translucent"},
        {"Sphere { Reflectivity 2 }", "between 0 and 1"},
        {"Sphere { Extinction 1 extinction 2 }", "Sphere has Extinction twice"},
        {"Sphere { Pattern Checkers }", "Did you mean Checker?"},
        {"Sphere { Emision 1 1 1 }", "Did you mean Emission?"},
        {"Sphere { Shadows Hard }", "Shadows is a setting of the whole node"},
        {"Rim 1 Sphere { }", "Rim belongs to a shape"},
        {"Material { Rim 1 } Sphere { }", "Material belongs to a shape"},
        {"Sphere { Material { Shinyness 1 } }", "Material has no property \"Shinyness\". Did you mean Shininess?"},
        {"Sphere { Medium { Rim 1 } }", "Medium has no property \"Rim\""},
        {"Sphere { Material { Rim 1 Rim 1 } }", "Material has Rim twice"},
        {"Sphere { Rim 1\nMaterial { Shininess 2 } }", "2: Sphere has the properties of its Material both in"},
        {"Sphere { Material { Shininess 2 }\nRim 1 }", "1: Sphere has the properties of its Material both in"},
        {"Sphere { Material { Extinction 2 } Medium { } }", "properties of its Medium both in"},
        {"Sphere { Material { Use gold } }", "No earlier Material in this file has the Id \"gold\""},
        {"Union { Material { Id a } Box { Material { Use a Rim 1 } } }", "takes nothing else"},
        {"Union { Medium { Id a } Box { Medium { Id A } } }", "already taken"},
        {"Sphere { Material Rim 1 }", "Expected { after Material"},
        {"Reflections 9", "between 0 and 8"},
        {"Assembly { Blend 1 }", "Assembly has no property"},
        {R"(Box { Texture "missing.png" })", "Cannot find the file"},
        {"Union { BlendKind Cubic }", "must be one of Quadratic Exponential"},
        {"Mirror { Axes X X }", "twice"},
        {"Mirror { Sphere {} Box {} }", "holds one shape"},
        {"Sphere {} Box {}", "holds one shape"},
        {"Sphere { Box {} }", "cannot hold"},
        {"Union { Union { Sphere {}", "no closing brace"},
        {"Sphere { Name \"open }", "no closing quote"},
        {"Version 3", "Version 3, and this osgSDF reads up to Version 2"},
        {"Union { Id a Use a }", "cycle"},
        {"Union { Use b }", "No earlier shape"},
        {"Union { Box { Id a } Box { Id a } }", "already taken"},
        {R"(Glsl { Function "f" Distance "p.z" })", "not both"},
        {R"(Glsl { Source "uniform int n;" Distance "p.z" Uniform n 2.7 })", "whole numbers from -16777216"},
        {"Mesh { Vertices 0 0 0 1 0 0 Triangles 0 1 2 }", "names vertex 2, but there are only 2"},
        {"Mesh { Resolution 5000 }", "between 8 and 1024"},
        {"Instances { Instance { Matrix 1 0 0 } }", "Matrix takes 16 numbers"},
        {"Instances { Instance { Postion 1 0 0 } }", "Did you mean Position?"}};
    for (const auto& [text, message] : cases)
        EXPECT_THAT(errorOf(text), HasSubstr(message)) << text;
}

TEST(Block, LimitsAreRefused)
{
    std::string deep;
    std::string mirrors;
    std::string doubling = "Union { Sphere { Id s0 }";
    for (int i = 0; i < 100000; ++i)
        deep += "Union {";
    for (int i = 1; i < 40; ++i)
    {
        mirrors += "Mirror {";
        const std::string use = " Use s" + std::to_string(i - 1);
        doubling.append("Union { Id s").append(std::to_string(i)).append(use).append(use).append(" }");
    }
    EXPECT_THAT(errorOf(deep), HasSubstr("limit of 10000 levels"));
    EXPECT_THAT(errorOf(mirrors + std::string(39, '}')), HasSubstr("at most 32 deep"));
    EXPECT_THAT(errorOf(doubling + "}"), HasSubstr("limit of 1048576 shapes"));
    EXPECT_THAT(errorOf(std::string(2 << 20, 'x')), HasSubstr("longer than the limit"));
}

}
}
