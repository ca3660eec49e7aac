#pragma once

#include <support/Folder.h>
#include <support/Log.h>

#include <osgSDF/Query>
#include <osgSDF/SDFNode>

#include <osgDB/Registry>

#include <gmock/gmock.h>

namespace test {

/** Reads models from a folder of its own. */
class OpenScadTest : public testing::Test
{
protected:
    /** Null if it is refused. */
    osg::ref_ptr<osgSDF::SDFNode> open(const std::string& name, const std::string& text,
                                       const std::string& options = "")
    {
        const std::filesystem::path path = folder.write(name, text);
        const osg::ref_ptr<osgDB::Options> parsed = new osgDB::Options(options);
        osgDB::ReaderWriter::ReadResult result = osgDB::Registry::instance()->readNode(path.string(), parsed, false);
        return dynamic_cast<osgSDF::SDFNode*>(result.getNode());
    }

    osg::ref_ptr<osgSDF::SDFNode> csg(const std::string& text) { return open("model.csg", text); }

    /** NaN if there is no node. */
    static double volumeOf(const osg::ref_ptr<osgSDF::SDFNode>& node)
    {
        return !node ? std::nan("") : node->getShape() ? osgSDF::Query(*node).getVolume(5e-4) : 0.0;
    }

    void expectVolume(const std::string& text, double volume)
    {
        EXPECT_NEAR(volumeOf(csg(text)), volume, 2e-3 * volume) << text;
    }

    void expectRefusal(const std::string& text, const std::string& message)
    {
        EXPECT_FALSE(csg(text)) << text.substr(0, 200);
        EXPECT_THAT(takeLog(), testing::HasSubstr(message));
    }

    Folder folder;
};

}
