// What the tests of both writers share.

#pragma once

#include <support/Folder.h>
#include <support/Log.h>
#include <support/Shapes.h>

#include <osg/MatrixTransform>
#include <osgDB/Registry>

#include <gmock/gmock.h>

namespace test::exports {

/** Triangles as a file has them, where they stand. */
struct Measure
{
    void add(const osg::Vec3d& a, const osg::Vec3d& b, const osg::Vec3d& c)
    {
        volume += (a ^ b) * c / 6.0;
        for (const osg::Vec3d& point : {a, b, c})
            box.expandBy(point);
    }

    double volume = 0.0;
    osg::BoundingBoxd box;
};

inline void expectBox(const Measure& measure, const osg::Vec3d& least, const osg::Vec3d& most, double tolerance)
{
    for (int i = 0; i < 3; ++i)
    {
        EXPECT_NEAR(measure.box._min[i], least[i], tolerance) << "axis " << i;
        EXPECT_NEAR(measure.box._max[i], most[i], tolerance) << "axis " << i;
    }
}

/** A red base of 40 x 20 x 10, and a blue lid of 40 x 20 x 2 on it. A hole of 4 x 4 goes through both. */
inline osg::ref_ptr<osgSDF::SDFNode> boxWithLid()
{
    return nodeOf("Subtract { Assembly { Box { Name \"base\" Size 40 20 10 Position 0 0 5 Color 1 0 0 }"
                  "Box { Name \"lid\" Size 40 20 2 Position 0 0 11 Color 0 0 1 } } Box { Size 4 4 50 } }");
}

inline osg::ref_ptr<osg::Group> copiesOf(osg::Node* node, const std::vector<osg::Matrixd>& matrices)
{
    osg::ref_ptr<osg::Group> group = new osg::Group;
    for (const osg::Matrixd& matrix : matrices)
    {
        const osg::ref_ptr<osg::MatrixTransform> transform = new osg::MatrixTransform(matrix);
        transform->addChild(node);
        group->addChild(transform);
    }
    return group;
}

/** Why it was not written. Empty if it was. */
inline std::string write(const osg::Node& scene, const std::filesystem::path& path, const std::string& options = "")
{
    const osgDB::ReaderWriter::WriteResult result =
        osgDB::Registry::instance()->writeNode(scene, path.string(), osg::ref_ptr(new osgDB::Options(options)).get());
    return result.success() ? "" : result.statusMessage();
}

}
