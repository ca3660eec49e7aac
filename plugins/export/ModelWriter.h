#pragma once

#include "Model.h"

#include <osgDB/ReaderWriter>

namespace exporting {

/** Writes any scene in one format. A file is replaced only once the new one is whole. */
class ModelWriter : public osgDB::ReaderWriter
{
public:
    WriteResult writeNode(const osg::Node& node, const std::string& name, const Options* options) const override;
    WriteResult writeNode(const osg::Node& node, std::ostream& stream, const Options* options) const override;
    WriteResult writeObject(const osg::Object& object, const std::string& name, const Options* options) const override;
    WriteResult writeObject(const osg::Object& object, std::ostream& stream, const Options* options) const override;

protected:
    ModelWriter(const std::string& extension, const std::string& description);

    /** The bytes of the file. Throws std::runtime_error. */
    virtual std::string encode(const Model& model) const = 0;
};

}
