// Whole files, through OSG's readers and writers.

#include <support/Folder.h>
#include <support/Log.h>
#include <support/Shapes.h>

#include <osgSDF/CutNode>
#include <osgSDF/LitScene>
#include <osgSDF/Properties>
#include <osgSDF/SensorNode>
#include <osgSDF/Shading>
#include <osgSDF/src/field/Field.h>
#include <osgSDF/src/io/Tokenizer.h>
#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/render/codegen/ShaderSources.h>
#include <osgSDF/src/shapes/Registry.h>

#include <osg/Material>
#include <osgDB/ReadFile>
#include <osgDB/Registry>

#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

namespace test {
namespace {

using osgSDF::SDFNode;
using testing::HasSubstr;
using NodePtr = osg::ref_ptr<osg::Node>;

const std::string header = "#Ascii Scene\n#Version 161\n#Generator OpenSceneGraph 3.6.5\n\n";

osgDB::ReaderWriter& plugin()
{
    return *osgDB::Registry::instance()->getReaderWriterForExtension("osgt");
}

osg::ref_ptr<osgDB::Options> optionsFor(const std::string& fileType)
{
    osg::ref_ptr<osgDB::Options> options = new osgDB::Options;
    options->setPluginStringData("fileType", fileType);
    return options;
}

std::string save(const osg::Node& node, const std::string& fileType = "Ascii")
{
    std::ostringstream stream;
    EXPECT_TRUE(plugin().writeNode(node, stream, optionsFor(fileType)).success());
    return stream.str();
}

NodePtr load(const std::string& bytes, const std::string& fileType = "Ascii")
{
    std::istringstream stream(bytes);
    return plugin().readNode(stream, optionsFor(fileType)).getNode();
}

TEST(Files, SamplesOfEachVersionOpenWhole)
{
    std::string all;
    for (const std::string name : {"1/everything", "1/vocabulary", "1/effects", "1/models", "1/hidden", "1/materials",
                                   "1/fillets", "1/lit", "1/host", "2/parts"})
    {
        const std::string stem = "tests/samples/version" + name;
        const std::string saved = contentOf(stem + ".osgt");
        for (const char* extension : {".osgt", ".osgb", ".osgx"})
        {
            const NodePtr scene = osgDB::readRefNodeFile(stem + extension);
            ASSERT_TRUE(scene) << name << extension;
            EXPECT_EQ(save(*scene), saved) << name << extension;
        }
        all += saved;
    }
    const auto expectSampled = [&](const std::vector<osgSDF::Property>& properties) {
        for (const osgSDF::Property& property : properties)
            EXPECT_NE(all.find(" " + std::string(property.keyword) + " "), all.npos) << property.keyword;
    };
    expectSampled(osgSDF::PropertyTable::of(osgSDF::Material::getDefault()).properties);
    expectSampled(osgSDF::PropertyTable::of(osgSDF::Medium::getDefault()).properties);
    expectSampled(osgSDF::PropertyTable::of(osgSDF::RenderSettings()).properties);
    expectSampled(osgSDF::PropertyTable::of(*osg::ref_ptr(new osgSDF::LitScene)).properties);
    expectSampled(osgSDF::PropertyTable::of(*osg::ref_ptr(new osgSDF::CutNode)).properties);
    expectSampled(osgSDF::PropertyTable::of(*osg::ref_ptr(new osgSDF::SensorNode)).properties);
    for (const osgSDF::ShapeType& type : osgSDF::builtInTypes())
    {
        EXPECT_NE(all.find(std::string(type.keyword) + " {"), all.npos) << type.keyword;
        expectSampled(type.properties);
    }
}

TEST(Files, SampleOfALitSceneGivesItsValuesToTheApi)
{
    const auto loaded = osgDB::readRefFile<osgSDF::LitScene>("tests/samples/version1/lit.osgb");
    ASSERT_TRUE(loaded);
    const osg::ref_ptr<osgSDF::LitScene> scene = osg::clone(loaded.get(), osg::CopyOp::DEEP_COPY_ALL);
    EXPECT_EQ(std::tuple(scene->getShadows(), scene->getCastsShadowTraversalMask(),
                         scene->getReceivesShadowTraversalMask(), scene->getResolution(), scene->getBackground(),
                         scene->getExposure(), scene->getPanorama()->s()),
              std::tuple(osgSDF::Shadows::Soft, 0xf0000001u, 2u, osgSDF::Resolution::Full, true, 1.5, 2));
    const osgSDF::Operator& root = *dynamic_cast<SDFNode&>(*scene->getChild(0)).getShape()->asOperator();
    const osgSDF::Material& glass = *root.getChild(0)->getMaterial();
    EXPECT_EQ(std::tuple(glass.getMetallic(), glass.getRoughness(), glass.getTransmission(), glass.getIOR()),
              std::tuple(0.25, 0.125, 0.75, 1.33));
    // A Terrain's own Roughness is another.
    EXPECT_EQ(root.getChild(1)->getMaterial()->getRoughness(), 0.9);
    EXPECT_EQ(dynamic_cast<const osgSDF::Terrain&>(*root.getChild(1)).getRoughness(), 0.4);
}

TEST(Files, SampleOfCutsAndSensorsGivesItsValuesToTheApi)
{
    const auto scene = osgDB::readRefFile<osg::Group>("tests/samples/version1/host.osgb");
    ASSERT_TRUE(scene);
    const osg::ref_ptr<osgSDF::CutNode> cut =
        osg::clone(&dynamic_cast<osgSDF::CutNode&>(*scene->getChild(0)), osg::CopyOp::DEEP_COPY_ALL);
    EXPECT_EQ(std::tuple(cut->getKeep(), cut->getUp()), std::tuple(osgSDF::Keep::Inside, osg::Vec3d(0, 1, 0)));
    EXPECT_EQ(dynamic_cast<osgSDF::Sweep&>(*cut->getShape()).getRotations().back(), osg::Vec3d(0, 0, 45));
    const osg::ref_ptr<osgSDF::SensorNode> sensor = osg::clone(&dynamic_cast<osgSDF::SensorNode&>(*scene->getChild(1)));
    EXPECT_EQ(sensor->getOccluders(), scene->getChild(0));
    EXPECT_EQ(std::tuple(sensor->getSeenColor(), sensor->getSpokes(), sensor->getLineWidth(), sensor->getResolution()),
              std::tuple(osg::Vec4(0, 1, 0, 0.25f), true, 2.0, 256u));
}

TEST(Files, ALitScenesMistakesAreNamed)
{
    const auto messageFor = [](const std::string& body) {
        std::istringstream text(
            "#Ascii Scene\n#Version 161\n#Generator OpenSceneGraph 3.6.5\nosgSDF::LitScene {\nUniqueID 1\n" + body +
            "\n}\n");
        const bool isRead =
            osgDB::Registry::instance()->getReaderWriterForExtension("osgt")->readNode(text).validNode();
        return isRead ? "" : takeLog();
    };
    EXPECT_EQ(messageFor("SDF { shadows SOFT  castsshadowtraversalmask 0xFF # bits\r\n}"), "");
    EXPECT_EQ(messageFor(""), "");
    EXPECT_THAT(messageFor("SDF { Shadow Soft }"),
                testing::HasSubstr("line 6: LitScene has no setting \"Shadow\". Did you mean Shadows?"));
    EXPECT_THAT(messageFor("SDF { Sphere { } }"), testing::HasSubstr("holds no shape"));
    EXPECT_THAT(messageFor("SDF { } Children 0"), testing::HasSubstr("Children), and then one SDF block"));
}

TEST(Files, SampleOfEffectsGivesItsValuesToTheApi)
{
    const auto loaded = osgDB::readRefFile<SDFNode>("tests/samples/version1/effects.osgb");
    ASSERT_TRUE(loaded);
    const osg::ref_ptr<SDFNode> node = osg::clone(loaded.get(), osg::CopyOp::DEEP_COPY_ALL);
    EXPECT_EQ(
        std::tuple(node->getShadows(), node->getShadowSoftness(), node->getAmbientOcclusion(), node->getReflections()),
        std::tuple(osgSDF::Shadows::Soft, 7.5, 0.25, 3u));
    EXPECT_EQ(node->getInstanceColor(1), osg::Vec4(1, 0, 0, 0.5f));
    osgSDF::Shape& root = *node->getShape();
    const osgSDF::Shape& glass = *root.asOperator()->getChild(1);
    const osgSDF::Shape& cloud = *root.asOperator()->getChild(2);
    EXPECT_EQ(std::tuple(root.getSpecular(), root.getShininess(), root.getTexture()->s(), root.getTextureSize()),
              std::tuple(osg::Vec3(0.1f, 0.2f, 0.3f), 64.0, 2, 0.5));
    EXPECT_EQ(std::tuple(glass.getColor().a(), glass.getRim(), glass.getReflectivity(), glass.getEmission()),
              std::tuple(0.25f, 0.5, 0.125, osg::Vec3(0, 0.1f, 0)));
    EXPECT_EQ(std::tuple(glass.getPattern(), glass.getPatternColor(), glass.getPatternSize()),
              std::tuple(osgSDF::Pattern::Stripes, osg::Vec3(1, 1, 0), 0.2));
    EXPECT_EQ(std::tuple(cloud.getExtinction(), cloud.getSoftness(), cloud.getPatchiness(), cloud.getPatchSize(),
                         cloud.getDrift()),
              std::tuple(2.0, 0.3, 0.75, 0.4, osg::Vec3d(1, 0, -2)));

    root.setRim(2.0);
    node->setReflections(9);
    EXPECT_THAT(takeWarnings(), testing::ElementsAre(HasSubstr("Rim"), HasSubstr("Reflections")));
    EXPECT_EQ(save(*node), save(*loaded));
    root.inheritMaterial();
    EXPECT_THAT(save(*node), testing::Not(HasSubstr("Texture")));
}

TEST(Files, GlslIsKeptByteForByte)
{
    const std::string source = "// \"\xc3\xa9\xe6\x97\xa5\" \\n \\\" <&> } # \xe9\r\n#define R \\\n  1.0\n\n"
                               "\tfloat map(vec3 p) { return length(p) - R; }  \n";
    const osg::ref_ptr<SDFNode> node = new SDFNode(new osgSDF::Glsl(source));
    for (const char* fileType : {"Ascii", "Binary", "XML"})
    {
        const NodePtr loaded = load(save(*node, fileType), fileType);
        ASSERT_TRUE(loaded) << fileType;
        EXPECT_EQ(static_cast<osgSDF::Glsl*>(static_cast<SDFNode&>(*loaded).getShape())->getSource(), source)
            << fileType;
    }
}

TEST(Files, EveryFormatKeepsAllThatTheUserSet)
{
    const osg::ref_ptr<SDFNode> node = new SDFNode(car());
    node->setName("my car");
    node->setNodeMask(5);
    node->setMaxDistance(12.5);
    node->getShape()->setName("<a b=\"c\"> & \\ \xc3\xa9 {\n  } #");
    node->getOrCreateStateSet()->setAttribute(new osg::Material);
    node->getOrCreateStateSet()->setAttribute(
        new osgSDF::Shading("void osgSDF_shade(osgSDF_Hit hit) { if (1 < 2) {} }"));
    node->addInstance(osg::Matrixd::rotate(1.0, osg::X_AXIS) * osg::Matrixd::translate(6378137.123456789, 0, 0),
                      {0.1f, 0.2f, 0.3f, 1});
    const osg::ref_ptr<osg::Group> scene = new osg::Group;
    for (osg::Node* child : {node.get(), new SDFNode, node.get()})
        scene->addChild(child);

    for (const char* fileType : {"Ascii", "Binary", "XML"})
    {
        const NodePtr loaded = load(save(*scene, fileType), fileType);
        ASSERT_TRUE(loaded) << fileType;
        EXPECT_EQ(save(*loaded), save(*scene)) << fileType;
        const auto* copy = dynamic_cast<const SDFNode*>(loaded->asGroup()->getChild(0));
        ASSERT_TRUE(copy);
        EXPECT_EQ(copy, loaded->asGroup()->getChild(2));
        EXPECT_EQ(copy->getShape()->getName(), node->getShape()->getName()) << fileType;
        EXPECT_EQ(copy->getInstanceMatrix(0), node->getInstanceMatrix(0));
        EXPECT_EQ(copy->getMaxDistance(), 12.5);
        EXPECT_EQ(copy->getNodeMask(), 5u);
        EXPECT_EQ(copy->getStateSet()->getAttributeList().size(), 2u);
    }
    EXPECT_THAT(save(*scene), testing::Not(HasSubstr("ShapeDrawable")));
}

TEST(Files, DecimalCommaLocaleChangesNoNumber)
{
    struct Comma : std::numpunct<char>
    {
        char do_decimal_point() const override { return ','; }
    };
    const std::string expected = save(*osg::ref_ptr<SDFNode>(new SDFNode(car())));
    const std::locale before = std::locale::global(std::locale(std::locale(), new Comma));
    const NodePtr loaded = load(expected);
    const std::string saved = loaded ? save(*loaded) : "";
    std::locale::global(before);
    EXPECT_EQ(saved, expected);
}

TEST(Files, BadBlockFailsTheWholeLoadWithTheFilesLine)
{
    for (const std::string end : {"\n", "\r\n"})
    {
        std::string text = header;
        for (const char* line : {"osg::Group {", "UniqueID 1", "Children 1 {", "osgSDF::SDFNode {", "UniqueID 2",
                                 "SDF {", "", "Sphere { Radius -2 }", "}", "}", "}", "}"})
            text += line + end;
        EXPECT_FALSE(load(text));
        EXPECT_THAT(takeLog(), HasSubstr("osgSDF: line 12: \"Radius -2\": Radius must not be negative."));
    }
}

TEST(Files, MisplacedPropertyOfTheNodeIsNotDropped)
{
    for (const char* complex :
         {"SDF { Sphere {} } Name \"late\"", "Nmae \"x\" SDF { Sphere {} }", "SDF { Sphere {} } SDF { Box {} }"})
    {
        EXPECT_FALSE(load(header + "osgSDF::SDFNode {\nUniqueID 1\n" + complex + "\n}\n")) << complex;
        EXPECT_THAT(takeLog(), HasSubstr("line 7: Did not expect")) << complex;
    }
}

TEST(Files, TreesAtAndPastTheLimitsAreSavedAndOpen)
{
    const auto nested = [](const char* kind, int levels, int uses) {
        ShapePtr shape = new osgSDF::Sphere;
        for (int level = 0; level < levels; ++level)
        {
            const ShapePtr child = std::exchange(shape, osgSDF::createShape(kind));
            for (int use = 0; use < uses; ++use)
                shape->asOperator()->addChild(child);
        }
        return shape;
    };
    for (const ShapePtr& shape :
         {nested("Mirror", 32, 1), nested("Shell", 18, 1), nested("Union", 9999, 1), nested("Mirror", 33, 1),
          nested("Twist", 9, 1), nested("Shell", 19, 1), nested("Union", 60, 2)})
        EXPECT_TRUE(load(save(*osg::ref_ptr(new SDFNode(shape)), "Binary"), "Binary"));
}

TEST(Files, NoNameOrPathBecomesShaderCode)
{
    const Folder folder;
    const std::string stem = "INTRUDER *\n#error INTRUDER\n";
    const auto quoted = [&](const std::string& extension, const std::string& content) {
        return '"' + folder.write(stem + extension, content).string() + '"';
    };
    const std::string image = quoted(".pgm", "P2\n2 2\n255\n0 99 99 0\n");
    const std::string name = " Name \"" + stem + "\" ";
    const NodePtr node = load(header + "osgSDF::SDFNode { UniqueID 1 Name \"INTRUDER\" SDF { Union {" + name +
                              "Box { Id INTRUDER Texture " + image + name + "} Twist { Use INTRUDER" + name +
                              "} HeightField { Image " + image + name + "} Mesh { Resolution 8 File " +
                              quoted(".obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n") + name + "} Glsl { File " +
                              quoted(".glsl", "float map(vec3 p) { return length(p) - 1.0; }") + name + "} } } }");
    ASSERT_TRUE(node) << takeLog();
    const osgSDF::Tape tape = osgSDF::makeField(*static_cast<SDFNode&>(*node).getShape()).tape;
    for (const osgSDF::CodedTape& coded : {unrolledCode(tape), interpreterCode(tape, nullptr)})
    {
        const osgSDF::ShaderSources sources = osgSDF::shaderSources({coded.code, "surface.frag", {}});
        EXPECT_THAT(sources.fragment, HasSubstr("osgSDF_bricks"));
        EXPECT_EQ((sources.vertex + sources.fragment).find("INTRUDER"), std::string::npos);
    }
    takeLog();
}

TEST(Files, NodesShareAnImageUntilItsFileChanges)
{
    const Folder folder;
    const std::string path = folder.write("hill.pgm", "P2\n2 2\n255\n0 99 99 0\n");
    const auto rasterOf = [&] {
        return osgSDF::findType("HeightField")
            ->find("Image")
            ->get(*parse("HeightField { Image \"" + path + "\" }"))
            .entries.front()
            .raster;
    };
    const auto first = rasterOf();
    EXPECT_EQ(rasterOf(), first);
    folder.write("hill.pgm", "P2\n3 2\n255\n0 99 99 0 0 0\n");
    EXPECT_EQ(rasterOf()->width, 3);
}

TEST(Files, LookingAheadCountsOnlyTrueBraces)
{
    std::stringbuf text("a{ {} } \"{\\\"{\" # {\n b// {\n c{ } } { { {");
    osgSDF::Tokenizer tokens(text);
    EXPECT_FALSE(tokens.findExcess(3, 2));
    EXPECT_FALSE(tokens.findExcess(2, 1));
    EXPECT_EQ(tokens.findExcess(2, 2).value().line, 3u);
    EXPECT_EQ(tokens.take().text, "a");
}

TEST(Files, MissingUniqueIdIsNamed)
{
    EXPECT_FALSE(load(header + "osgSDF::SDFNode {\nSDF { Sphere {} }\n}\n"));
    EXPECT_THAT(takeLog(), HasSubstr("starts with its UniqueID"));
}

TEST(Files, EveryTruncationInsideTheBlockFails)
{
    const std::string whole = save(*osg::ref_ptr<SDFNode>(new SDFNode(car())));
    for (std::size_t size = whole.find("SDF {") + 1; size < whole.rfind('}'); ++size)
    {
        ASSERT_FALSE(load(whole.substr(0, size))) << whole.substr(0, size);
        ASSERT_THAT(takeLog(), HasSubstr("osgSDF:")) << whole.substr(0, size);
    }
}

}
}
