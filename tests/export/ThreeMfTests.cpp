// The writer of 3MF files, read back by lib3mf in strict mode.

#if __has_include(<Model/COM/NMR_DLLInterfaces.h>)

#include "Scenes.h"

#include <sdfedit/document/Adding.h>
#include <sdfedit/document/Export.h>

#include <osg/ShapeDrawable>

#include <Model/COM/NMR_DLLInterfaces.h>

#include <locale>
#include <set>
#include <thread>

namespace test::exports {
namespace {

using namespace NMR;
using testing::ElementsAre;
using testing::HasSubstr;

struct Item : Measure
{
    std::string name;
    DWORD object = 0;
    BOOL isManifold = false;
    /** As 0xRRGGBB. */
    std::set<unsigned> colors;
};

class Package
{
public:
    explicit Package(const std::filesystem::path& path)
    {
        lib3mf_createmodel(&_model);
        PLib3MFBase* reader = get(lib3mf_model_queryreader, _model, "3mf");
        lib3mf_reader_setstrictmodeactive(reader, true);
        EXPECT_EQ(lib3mf_reader_readfromfileutf8(reader, path.string().c_str()), LIB3MF_OK);
        DWORD warnings = 0;
        lib3mf_reader_getwarningcount(reader, &warnings);
        EXPECT_EQ(warnings, 0u);
        lib3mf_model_getunit(_model, &unit);
        PLib3MFBase* all = get(lib3mf_model_getbuilditems, _model);
        for (BOOL hasNext = false; lib3mf_builditemiterator_movenext(all, &hasNext) == LIB3MF_OK && hasNext;)
            read(get(lib3mf_builditemiterator_getcurrent, all), items.emplace_back());
    }
    Package(const Package&) = delete;
    Package& operator=(const Package&) = delete;
    ~Package()
    {
        std::for_each(_owned.rbegin(), _owned.rend(), lib3mf_release);
        lib3mf_release(_model);
    }

    DWORD unit = 0;
    std::vector<Item> items;

private:
    template <class Function, class... Arguments>
    PLib3MFBase* get(Function function, Arguments... arguments)
    {
        EXPECT_EQ(function(arguments..., &_owned.emplace_back()), LIB3MF_OK);
        return _owned.back();
    }

    unsigned colorOfMaterial(DWORD group, DWORD index)
    {
        BYTE red = 0, green = 0, blue = 0, alpha = 0;
        lib3mf_basematerial_getdisplaycolor(get(lib3mf_model_getbasematerialbyid, _model, group), index, &red, &green,
                                            &blue, &alpha);
        return red << 16 | green << 8 | blue;
    }

    void read(PLib3MFBase* source, Item& item)
    {
        PLib3MFBase* mesh = get(lib3mf_builditem_getobjectresource, source);
        lib3mf_builditem_getobjectresourceid(source, &item.object);
        lib3mf_meshobject_ismanifoldandoriented(mesh, &item.isManifold);
        std::array<char, 100> name{};
        lib3mf_object_getnameutf8(mesh, name.data(), name.size(), nullptr);
        item.name = name.data();
        MODELTRANSFORM transform;
        lib3mf_builditem_getobjecttransform(source, &transform);
        osg::Matrixd matrix;
        for (int i = 0; i < 12; ++i)
            matrix(i % 4, i / 4) = transform.m_fFields[i / 4][i % 4];
        PLib3MFBase* properties = get(lib3mf_meshobject_createpropertyhandler, mesh);
        DWORD count = 0, group = 0, index = 0;
        lib3mf_defaultpropertyhandler_getbasematerial(get(lib3mf_object_createdefaultpropertyhandler, mesh), &group,
                                                      &index);
        std::set<std::pair<DWORD, DWORD>> materials{{group, index}};
        lib3mf_meshobject_gettrianglecount(mesh, &count);
        for (DWORD i = 0; i < count; ++i)
        {
            MODELMESHTRIANGLE triangle;
            lib3mf_meshobject_gettriangle(mesh, i, &triangle);
            const auto corner = [&](int which) {
                MODELMESHVERTEX vertex;
                lib3mf_meshobject_getvertex(mesh, triangle.m_nIndices[which], &vertex);
                return osg::Vec3d(vertex.m_fPosition[0], vertex.m_fPosition[1], vertex.m_fPosition[2]) * matrix;
            };
            item.add(corner(0), corner(1), corner(2));
            lib3mf_propertyhandler_getbasematerial(properties, i, &group, &index);
            materials.emplace(group, index);
            MODELMESH_TRIANGLECOLOR_SRGB colors;
            lib3mf_propertyhandler_getcolor(properties, i, &colors);
            for (const auto& [red, green, blue, alpha] : colors.m_Colors)
                if (group == 0 && alpha != 0)
                    item.colors.insert(red << 16 | green << 8 | blue);
        }
        for (const auto& [id, entry] : materials)
            if (id != 0)
                item.colors.insert(colorOfMaterial(id, entry));
    }

    PLib3MFModel* _model = nullptr;
    std::vector<PLib3MFBase*> _owned;
};

struct ThreeMf : testing::Test
{
    std::vector<Item> itemsOf(const osg::Node& scene, const std::string& options = "")
    {
        EXPECT_EQ(write(scene, file, options), "");
        return Package(file).items;
    }

    Folder folder;
    std::filesystem::path file = folder / "part.3mf";
};

TEST_F(ThreeMf, HasAnObjectForEachSolid)
{
    const std::vector<Item> items = itemsOf(*boxWithLid());
    ASSERT_EQ(items.size(), 2u);
    EXPECT_EQ(items[0].name + " " + items[1].name, "base lid");
    EXPECT_TRUE(items[0].isManifold && items[1].isManifold);
    EXPECT_NEAR(items[0].volume, (800 - 16) * 10, 1.0);
    EXPECT_NEAR(items[1].volume, (800 - 16) * 2, 1.0);
    expectBox(items[1], {-20, -10, 10}, {20, 10, 12}, 0.01);
    EXPECT_THAT(items[0].colors, testing::Contains(0xff0000));
    EXPECT_THAT(items[1].colors, testing::Contains(0x0000ff));
    EXPECT_EQ(Package(file).unit, MODELUNIT_MILLIMETER);
}

TEST_F(ThreeMf, HasThePartsOfAnImport)
{
    const std::filesystem::path part = folder / "part.osgt";
    ASSERT_EQ(write(*boxWithLid(), part), "");
    const std::vector<Item> items = itemsOf(*nodeOf("Import { File \"" + part.string() + "\" Position 0 0 100 }"));
    ASSERT_EQ(items.size(), 2u);
    EXPECT_EQ(items[1].name, "lid");
    expectBox(items[1], {-20, -10, 110}, {20, 10, 112}, 0.01);
}

TEST_F(ThreeMf, KeepsTheColoursOfOneSolid)
{
    const std::vector<Item> items =
        itemsOf(*nodeOf("Union { Box { Color 0.2 0.4 0.6 } Sphere { Position 0.5 0 0 Radius 0.3 Color 0.5 0.5 0.5 "
                        "Material { Metallic 1 } } }"));
    ASSERT_EQ(items.size(), 1u);
    EXPECT_TRUE(items[0].isManifold);
    // The colour of a metal is linear.
    EXPECT_THAT(items[0].colors, ElementsAre(0x336699, 0xbcbcbc));
    const std::vector<Item> blended = itemsOf(
        *nodeOf("Union { Blend 0.3 Sphere { Color 1 0 0 } Sphere { Position 1 0 0 Color 0 1 0 } }"), "tolerance=0.02");
    EXPECT_GT(blended.at(0).colors.size(), 4u);
}

TEST_F(ThreeMf, IsInTheUnitOfTheFirstNode)
{
    const osg::ref_ptr<osgSDF::SDFNode> inches = nodeOf("Box { Size 1 1 1 }"), feet = nodeOf("Box { Size 1 1 1 }");
    inches->setUnit(osgSDF::Unit::Inch);
    feet->setUnit(osgSDF::Unit::Foot);
    const osg::ref_ptr<osg::Group> both = new osg::Group;
    both->addChild(inches);
    both->addChild(feet);
    const std::vector<Item> items = itemsOf(*both);
    EXPECT_EQ(Package(file).unit, MODELUNIT_INCH);
    EXPECT_NEAR(items.at(0).volume, 1.0, 1e-3);
    EXPECT_NEAR(items.at(1).volume, 12 * 12 * 12, 1.0);
}

TEST_F(ThreeMf, SharesAnObjectBetweenInstancesThatAreNotMirrored)
{
    const osg::ref_ptr<osgSDF::SDFNode> node = nodeOf("Box { Size 1 2 3 Position 1 0 0 }");
    node->addInstance(osg::Matrixd::translate(12.345678, 0, 0));
    node->addInstance(osg::Matrixd::rotate(osg::PI_2, osg::Z_AXIS) * osg::Matrixd::translate(0, 9, 0));
    node->addInstance(osg::Matrixd::scale(-2, 1, 1));
    const std::vector<Item> items = itemsOf(*node);
    ASSERT_EQ(items.size(), 3u);
    std::map<DWORD, std::vector<Item>> itemsOfObject;
    for (const Item& item : items)
        itemsOfObject[item.object].push_back(item);
    ASSERT_EQ(itemsOfObject.size(), 2u);
    for (const auto& [object, own] : itemsOfObject)
        if (own.size() == 1)
            EXPECT_NEAR(own[0].volume, 12.0, 0.01);
        else
        {
            expectBox(own[0], {12.845678, -1, -1.5}, {13.845678, 1, 1.5}, 0.002);
            expectBox(own[1], {-1, 9.5, -1.5}, {1, 10.5, 1.5}, 0.002);
        }
}

TEST_F(ThreeMf, KeepsMeshesFarFromTheOriginInPlace)
{
    const osg::ref_ptr<osg::Node> box = new osg::ShapeDrawable(new osg::Box({0, 0, 0}, 1.0f));
    const std::vector<Item> items =
        itemsOf(*copiesOf(box.get(), {osg::Matrixd(), osg::Matrixd::translate(1234567.25, 0, 0)}));
    EXPECT_NEAR(std::max(items.at(0).box.xMax(), items.at(1).box.xMax()), 1234567.75, 1e-4);
}

TEST_F(ThreeMf, KeepsItsTolerance)
{
    const auto error = [&](const char* options) {
        return std::abs(itemsOf(*nodeOf("Sphere { Radius 1 }"), options).at(0).volume - 4.0 / 3.0 * osg::PI);
    };
    const double coarse = error("tolerance=0.05"), fine = error("tolerance=0.002");
    EXPECT_LT(fine, 4.0 * osg::PI * 0.002);
    EXPECT_LT(fine, coarse);
}

TEST_F(ThreeMf, WeldsMeshes)
{
    const osg::ref_ptr<osg::Geode> geode = new osg::Geode;
    geode->setName("a <ball> & \x01 \xff é");
    geode->addDrawable(new osg::ShapeDrawable(new osg::Sphere({9, 0, 0}, 1.0f)));
    // These two touch along an edge.
    geode->addDrawable(new osg::ShapeDrawable(new osg::Box({0, 0, 0}, 2.0f)));
    geode->addDrawable(new osg::ShapeDrawable(new osg::Box({2, 2, 0}, 2.0f)));
    const Item item = itemsOf(*geode).at(0);
    EXPECT_TRUE(item.isManifold);
    EXPECT_NEAR(item.volume, 16.0 + 4.0 / 3.0 * osg::PI, 0.1);
    EXPECT_EQ(item.name, "a <ball> & _ _ é");
}

TEST_F(ThreeMf, JoinsOpenMeshesOrWarns)
{
    const osg::ref_ptr<osg::Group> cube = new osg::Group;
    for (int side = 0; side < 6; ++side)
    {
        osg::Vec3 corner, u, v;
        corner[side / 2] = side % 2;
        u[(side / 2 + 2 - side % 2) % 3] = v[(side / 2 + 1 + side % 2) % 3] = 1.0f;
        cube->addChild(osg::createTexturedQuadGeometry(corner, u, v));
    }
    const std::vector<Item> items = itemsOf(*cube);
    ASSERT_EQ(items.size(), 1u);
    EXPECT_NEAR(items[0].volume, 1.0, 1e-6);
    EXPECT_EQ(write(*cube->getChild(0), file), "");
    EXPECT_THAT(takeLog(), HasSubstr("is not closed"));
}

TEST_F(ThreeMf, IsTheSameInAnyLocale)
{
    struct Commas : std::numpunct<char>
    {
        char do_decimal_point() const override { return ','; }
        char do_thousands_sep() const override { return '.'; }
        std::string do_grouping() const override { return "\3"; }
    };
    const osg::ref_ptr<osg::Node> box = new osg::ShapeDrawable(new osg::Box({0, 0, 0}, 1.0f));
    std::vector<osg::Matrixd> matrices;
    for (int i = 1; i <= 12; ++i)
        matrices.push_back(osg::Matrixd::scale(i, 1, 1) * osg::Matrixd::translate(0, 10.25 * i, 0));
    const std::locale old = std::locale::global(std::locale(std::locale::classic(), new Commas));
    EXPECT_EQ(write(*copiesOf(box.get(), matrices), file), "");
    std::locale::global(old);
    const Package package(file);
    ASSERT_EQ(package.items.size(), 12u);
    expectBox(package.items[0], {-0.5, 9.75, -0.5}, {0.5, 10.75, 0.5}, 1e-5);
}

TEST_F(ThreeMf, FromTheEditorHasTheShapesAsTheyWere)
{
    const osg::ref_ptr<osgSDF::SDFNode> node = boxWithLid();
    node->setUnit(osgSDF::Unit::Centimeter);
    const osg::ref_ptr<osg::Group> scene = copiesOf(node.get(), {osg::Matrixd::translate(0, 0, 100)});
    scene->addChild(new osg::ShapeDrawable(new osg::Box));
    const osg::ref_ptr<osg::Group> copy = sdfedit::sceneOf(sdfedit::Document(scene.get()), {sdfedit::Path()});
    node->getShape()->setScale(2.0);
    sdfedit::exportScene(*copy, file, 0.05, [](double /*fraction*/) { return true; });
    const Package package(file);
    EXPECT_EQ(package.unit, MODELUNIT_CENTIMETER);
    ASSERT_EQ(package.items.size(), 2u);
    expectBox(package.items[1], {-20, -10, 110}, {20, 10, 112}, 0.05);
}

TEST_F(ThreeMf, ThatFailsLeavesTheOldFile)
{
    folder.write("part.3mf", "old");
    const osg::ref_ptr<osg::Geometry> faulty = osg::createTexturedQuadGeometry({}, osg::X_AXIS, osg::Y_AXIS);
    faulty->addPrimitiveSet(new osg::DrawArrays(GL_TRIANGLES, 3, 3));
    EXPECT_THAT(write(*faulty, file), HasSubstr("It uses element 4 of an array of 4"));
    EXPECT_THAT(write(*nodeOf("Plane { }"), file), HasSubstr("endless"));
    EXPECT_THAT(write(*osg::ref_ptr(new osg::Group), file), HasSubstr("no solid"));
    EXPECT_THAT(write(*boxWithLid(), file, "tolerance=0,1"), HasSubstr("tolerance must be a number"));
    EXPECT_THAT(write(*nodeOf("Box { Size 1e-4 1e-4 1e-4 }"), file), HasSubstr("too small"));
    EXPECT_EQ(contentOf(file), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / ""), {}), 1);
}

}
}

#endif
