#pragma once

#include <osg/Notify>
#include <osgDB/FileNameUtils>
#include <osgDB/FileUtils>
#include <osgDB/ReaderWriter>

/** What our plugins that read nodes have in common. */
class PseudoLoader : public osgDB::ReaderWriter
{
public:
    using osgDB::ReaderWriter::readObject;

    // osgconv refuses a loader that lacks this.
    ReadResult readObject(const std::string& name, const Options* options) const override
    {
        return readNode(name, options);
    }

protected:
    /** Some callers drop a reader's message, so it goes to the log too. */
    static ReadResult fail(const std::string& message)
    {
        OSG_WARN << "osgSDF: " << message << std::endl;
        return "osgSDF: " + message;
    }

    /** Calls `read` with the path of a file, if it has one of our extensions and is found. */
    template <class Read>
    ReadResult withPathOf(const std::string& name, const Options* options, Read read) const
    {
        if (!acceptsExtension(osgDB::getLowerCaseFileExtension(name)))
            return ReadResult::FILE_NOT_HANDLED;
        const std::string path = osgDB::findDataFile(name, options);
        if (path.empty())
            return ReadResult::FILE_NOT_FOUND;
        return read(path);
    }
};
