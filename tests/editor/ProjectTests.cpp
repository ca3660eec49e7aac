// The editor's files: opening, saving, autosaves and exports.

#include <support/Folder.h>
#include <support/Log.h>
#include <support/Meshes.h>
#include <support/Shapes.h>

#include <sdfedit/document/Adding.h>
#include <sdfedit/document/Commands.h>
#include <sdfedit/document/Export.h>
#include <sdfedit/document/Project.h>
#include <sdfedit/document/SceneFile.h>
#include <sdfedit/document/Units.h>

#include <osg/ComputeBoundsVisitor>
#include <osg/Texture2D>
#include <osgDB/ReadFile>

#include <gmock/gmock.h>

#include <thread>

namespace test {
namespace {

using namespace sdfedit;
using testing::HasSubstr;
using testing::ThrowsMessage;

bool goOn(double /*fraction*/)
{
    return true;
}

class Projects : public testing::Test
{
protected:
    Projects() { project.startWith(nodeOf("Box { Size 1 2 3 }").get()); }
    ~Projects() override { osgDB::Registry::instance()->setOptions(nullptr); }

    Folder folder;
    Project project{folder / "state"};
    Document& document = project.document();
};

TEST_F(Projects, MeshesAreSavedBackUntouched)
{
    const NodePtr mesh = modelOf(ballCorners({1000.0 / 7, 0, 0}, 1.0 / 3, 5));
    const auto verticesOf = [](osg::Node& node) {
        osg::Geometry& geometry = *(node.asGroup() ? node.asGroup()->getChild(0) : &node)->asGeometry();
        const auto* bytes = static_cast<const char*>(geometry.getVertexArray()->getDataPointer());
        return std::string(bytes, geometry.getVertexArray()->getTotalDataSize());
    };
    for (const char* name : {"scene.osgt", "scene.osgb"})
    {
        project.startWith(group({mesh, nodeOf("Sphere { }")}).get());
        project.save(folder / name);
        project.open(folder / name);
        EXPECT_EQ(verticesOf(*document.at({0, 0}).asNode()), verticesOf(*mesh)) << name;
    }
}

TEST_F(Projects, TexturesSurviveWithOrWithoutTheirFiles)
{
    const osg::ref_ptr<osg::Image> missing = new osg::Image;
    const osg::ref_ptr<osg::Image> elsewhere = new osg::Image;
    missing->setFileName("missing.png");
    elsewhere->allocateImage(2, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE);
    std::fill_n(elsewhere->data(), 16, 77);
    elsewhere->setFileName("elsewhere.png");
    elsewhere->setWriteHint(osg::Image::EXTERNAL_FILE);
    const NodePtr mesh = modelOf(ballCorners({}, 1.0, 5));
    mesh->getOrCreateStateSet()->setTextureAttribute(0, new osg::Texture2D(missing));
    mesh->getStateSet()->setTextureAttribute(1, new osg::Texture2D(elsewhere));
    const auto imageAt = [&](unsigned unit) {
        osg::StateSet& state = *document.scene().getStateSet();
        return state.getTextureAttribute(unit, osg::StateAttribute::TEXTURE)->asTexture()->getImage(0);
    };
    for (const char* name : {"scene.osgt", "scene.osgb"})
    {
        project.startWith(mesh.get());
        project.save(folder / name);
        project.open(folder / name);
        EXPECT_EQ(imageAt(0)->getFileName(), "missing.png") << name;
        ASSERT_TRUE(imageAt(1)->data()) << name;
        EXPECT_EQ(imageAt(1)->data()[15], 77) << name;
    }
}

TEST_F(Projects, AFailureLeavesTheWorkAndTheFileAlone)
{
    project.save(folder / "box.osgt");
    const std::string saved = contentOf(folder / "box.osgt");
    rename(document, {0, 0}, "mine");
    std::string typo = saved;
    folder.write("typo.osgt", typo.replace(typo.find("Size"), 4, "Sise"));
    EXPECT_THAT([&] { project.open(folder / "typo.osgt"); },
                ThrowsMessage<std::runtime_error>(HasSubstr("Did you mean Size")));
    EXPECT_THAT([&] { project.open(folder / "gone.osgt"); }, ThrowsMessage<std::runtime_error>(HasSubstr("gone.osgt")));
    EXPECT_THAT([&] { project.save(folder / "no/box.osgt"); },
                ThrowsMessage<std::runtime_error>(HasSubstr("no/box.osgt")));
    EXPECT_EQ(document.at({0, 0}).getName(), "mine");
    EXPECT_EQ(contentOf(project.origin()), saved);
    EXPECT_TRUE(project.isModified());
    document.undo();
    EXPECT_FALSE(project.isModified());
}

TEST_F(Projects, NamedFilesAreFoundFromAnotherFolder)
{
    folder.write("a/ball.glsl", "float map(vec3 p) { return length(p) - 1.0; }");
    folder.write("a/part.osgt", encode(document.scene(), "part.osgt"));
    project.open(folder.write("a/scene.osgt", R"(#Ascii Scene
#Version 161
#Generator OpenSceneGraph 3.6.5
osg::Group { UniqueID 1 Children 2 {
  osgSDF::SDFNode { UniqueID 2 SDF { Glsl { File "ball.glsl" } } }
  osg::ProxyNode { UniqueID 3 FileNames 1 { "part.osgt" } }
} })"));
    std::filesystem::create_directory(folder / "b");
    project.save(folder / "b/scene.osgt");
    osgDB::Registry::instance()->setOptions(nullptr);
    const NodePtr scene = osgDB::readRefNodeFile(folder / "b/scene.osgt");
    ASSERT_TRUE(scene);
    EXPECT_THAT(textOf(asSdfNode(*childAt(*scene, 0))->getShape()), HasSubstr("../a/ball.glsl"));
    EXPECT_EQ(childAt(*scene, 1)->asNode()->asGroup()->getNumChildren(), 1u);
}

TEST_F(Projects, ASceneDoesNotReplaceAModelThatItReads)
{
    project.startWith(modelOf(ballCorners({}, 1.0, 5)).get());
    project.save(folder / "parts.osgt");
    project.startWith(nodeOf("Mesh { Resolution 8 File \"" + std::string(folder / "parts.osgt") + "\" }").get());
    EXPECT_THAT([&] { project.save(folder / "parts.osgt"); }, ThrowsMessage<std::runtime_error>(HasSubstr("reads")));
    project.save(folder / "scene.osgt");
    EXPECT_THAT(contentOf(folder / "scene.osgt"), HasSubstr("File \"parts.osgt\""));
}

TEST_F(Projects, AnAutosaveFindsFilesInAnEarlierFolder)
{
    folder.write("a/ball.glsl", "float map(vec3 p) { return length(p) - 1.0; }");
    project.startWith(nodeOf("Glsl { File \"" + std::string(folder / "a/ball.glsl") + "\" }").get());
    project.save(folder / "a/scene.osgt");
    {
        Project crashed(folder / "state");
        crashed.open(folder / "a/scene.osgt");
        crashed.save(folder / "scene.osgt");
        crashed.document().undo();
        crashed.autosaveIfDue(1.0);
        crashed.autosaveIfDue(2.5);
    }
    osgDB::Registry::instance()->setOptions(nullptr);
    std::unique_ptr<Autosave> orphan = Autosave::adoptOrphan(folder / "state");
    project.recover(orphan);
    EXPECT_EQ(osgSDF::getProperty(document.at({0, 0}), "File").at(0).text, "ball.glsl");
}

TEST_F(Projects, AGlslThatWasEditedGetsItsFileBack)
{
    const std::string file = folder.write("ball.glsl", "float map(vec3 p) { return length(p) - 1.0; }");
    project.startWith(nodeOf("Glsl { File \"" + file + "\" }").get());
    const std::string before = encode(document.scene(), "a.osgt");
    for (const char* source :
         {"float map(vec3 p) { return length(p) - 2.0; }", "float map(vec3 p) { return length(p) - 3.0; }"})
        EXPECT_EQ(adjust(document, {0, 0}, "Source", {{{}, source}}).message, "");
    EXPECT_EQ(document.undo().message, "");
    EXPECT_EQ(encode(document.scene(), "a.osgt"), before);
}

TEST_F(Projects, OnlyAnAutosaveThatIsLeftBehindIsOffered)
{
    {
        Project crashed(folder / "state");
        crashed.startWith(nodeOf("Sphere { }").get());
        crashed.save(folder / "ball.osgt");
        rename(crashed.document(), {0, 0}, "unsaved");
        crashed.autosaveIfDue(1.0);
        crashed.autosaveIfDue(2.5);
        EXPECT_FALSE(Autosave::adoptOrphan(folder / "state"));
    }
    std::unique_ptr<Autosave> orphan = Autosave::adoptOrphan(folder / "state");
    ASSERT_TRUE(orphan);
    project.recover(orphan);
    EXPECT_EQ(document.at({0, 0}).getName(), "unsaved");
    EXPECT_EQ(project.origin(), folder / "ball.osgt");
    EXPECT_TRUE(project.isModified());
    project.save(folder / "ball.osgt");
    EXPECT_TRUE(std::filesystem::is_empty(folder / "state"));
}

TEST_F(Projects, ExportsHaveTheShapesThatShow)
{
    project.startWith(
        placed(nodeOf("Union { Box { Size 1 2 3 } Sphere { Hidden TRUE Radius 9 } }"), osg::Matrixd::translate(4, 0, 0))
            .get());
    for (const char* name : {"box.stl", "box.obj"})
    {
        EXPECT_THAT(exportScene(document.top(), folder / name, 0.01, goOn), HasSubstr("volume 6"));
        osg::ComputeBoundsVisitor bounds;
        osgDB::readRefNodeFile(folder / name, osg::ref_ptr(new osgDB::Options("noRotation")).get())->accept(bounds);
        EXPECT_LT((bounds.getBoundingBox()._max - osg::Vec3(4.5, 1, 1.5)).length(), 0.01) << name;
    }
    EXPECT_EQ(takeLog(), "Obj unable to find material ''\n");
}

TEST_F(Projects, ACancelledExportLeavesTheOldFile)
{
    const std::filesystem::path file = folder.write("ring.stl", "old");
    std::promise<void> hasEnded;
    Job<std::string>([&](const Progress& progress) {
        EXPECT_THROW(exportScene(*nodeOf("Torus { }"), file, 2e-5, progress), std::runtime_error);
        hasEnded.set_value();
        return "";
    }).progress();
    hasEnded.get_future().wait();
    EXPECT_EQ(contentOf(file), "old");
}

TEST_F(Projects, AnStlIsInMillimetresAndEachPartCanHaveItsOwn)
{
    project.startWith(nodeOf("Unit Inch Assembly { Box { Name \"a/b\" } Box { Size 1 2 3 Position 5 0 0 } }").get());
    exportEach(*sceneOf(document, partsOf(document)), folder / "set.stl", 0.01, goOn);
    EXPECT_EQ(sizeText(boundsOf(*osgDB::readRefNodeFile(folder / "set-1-a-b.stl")), {}), "25.4 × 25.4 × 25.4 ");
    EXPECT_EQ(sizeText(boundsOf(*osgDB::readRefNodeFile(folder / "set-2.stl")), {}), "25.4 × 50.8 × 76.2 ");
}

TEST_F(Projects, AChangeOnDiskIsNoticedOnceAndOurOwnSaveIsNone)
{
    const auto age = [&](int seconds) {
        std::filesystem::last_write_time(folder / "a.osgt",
                                         std::filesystem::file_time_type::clock::now() - std::chrono::seconds(seconds));
    };
    project.save(folder / "b.osgt");
    project.save(folder / "a.osgt");
    EXPECT_FALSE(project.takeChangeOnDisk());
    age(5);
    EXPECT_TRUE(project.takeChangeOnDisk());
    EXPECT_FALSE(project.takeChangeOnDisk());
    EXPECT_FALSE(project.ownsOrigin());
    EXPECT_THAT(Project(folder / "state").recentFiles(), testing::ElementsAre(folder / "a.osgt", folder / "b.osgt"));
}

}
}
