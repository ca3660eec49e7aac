#pragma once

#include <osgSDF/src/field/Field.h>
#include <osgSDF/src/model/Instance.h>
#include <osgSDF/src/tape/Records.h>

namespace osgSDF {

/** Instances as shaders/passes/box.vert reads them. They come in chunks, so an edit repacks and uploads only its own.
 */
struct PackedInstances
{
    static constexpr std::size_t instancesPerChunk = 512;

    struct Chunk
    {
        std::vector<InstanceRecord> records;
        osg::BoundingBoxd box;
        /** Of InstanceRecord::size. */
        float largestSize = 0.0f;
        bool isAnyTranslucent = false;
    };

    std::vector<std::shared_ptr<const Chunk>> chunks;
    std::size_t count = 0;
    /** Around all instances, in the node's space. */
    osg::BoundingBoxd box;
    /** The same for all versions of one set, so that they share a buffer. */
    std::shared_ptr<const void> owner;
    bool isAnyTranslucent = false;

    const InstanceRecord& recordAt(std::size_t index) const
    {
        return chunks[index / instancesPerChunk]->records[index % instancesPerChunk];
    }
    /** The indices of up to `most` instances that look largest from the eye. */
    std::vector<std::size_t> largest(const osg::Matrixd& modelView, std::size_t most) const;
};

/** The instances of one node. */
class InstanceSet
{
public:
    explicit InstanceSet(std::vector<Instance> instances = {})
        : _instances(std::move(instances)),
          _mayHaveSources(std::any_of(_instances.begin(), _instances.end(),
                                      [](const Instance& one) { return one.source != nullptr; }))
    {
    }

    /** False only if no instance has expressions. Only a file gives them. */
    bool mayHaveSources() const { return _mayHaveSources; }

    const std::vector<Instance>& all() const { return _instances; }
    void append(const Instance& instance);
    void set(std::size_t index, const Instance& instance);
    void remove(std::size_t index, std::size_t count);

    /** Packs what has changed since the last call. */
    std::shared_ptr<const PackedInstances> packed(const Field& field);

private:
    void forget(std::size_t begin, std::size_t end);

    std::vector<Instance> _instances;
    bool _mayHaveSources;
    /** Null where a chunk is out of date. */
    std::vector<std::shared_ptr<const PackedInstances::Chunk>> _chunks;
    std::shared_ptr<const PackedInstances> _packed;
    std::shared_ptr<const void> _owner = std::make_shared<char>();
    UnitSpace _packedSpace;
    osg::BoundingBoxd _packedBox;
};

/** Two floats whose sum is nearer to `value` than one can be. */
std::array<osg::Vec3f, 2> splitIntoFloats(const osg::Vec3d& value);

}
