#include <osgSDF/src/render/data/InstanceSet.h>

namespace osgSDF {
namespace {

constexpr std::size_t perChunk = PackedInstances::instancesPerChunk;

void pack(PackedInstances::Chunk& chunk, const Instance& instance, const Field& field)
{
    const osg::Matrixd& m = instance.matrix;
    const std::array<osg::Vec3d, 3> axes = axesOf(m);
    const std::array<double, 3> lengths{axes[0].length(), axes[1].length(), axes[2].length()};
    const double longest = *std::max_element(lengths.begin(), lengths.end());
    // The vertex shader inverts the axes in floats.
    const bool isSingular = !(std::abs(axes[0] * (axes[1] ^ axes[2])) > 1e-7 * lengths[0] * lengths[1] * lengths[2]);
    if (isSingular || !field.box.valid())
        return chunk.records.push_back({});

    const auto [high, low] = splitIntoFloats(field.tape.space.center * m);
    osg::Vec4f color = instance.color.value_or(osg::Vec4());
    color.a() = instance.color ? 2.0f - color.a() : 0.0f;
    chunk.records.push_back({{axes[0] / longest, axes[1] / longest, axes[2] / longest},
                             high,
                             low,
                             static_cast<float>(longest * field.tape.space.scale),
                             color});
    chunk.largestSize = std::max(chunk.largestSize, chunk.records.back().size);
    chunk.isAnyTranslucent |= instance.color && instance.color->a() < 1.0f;

    const osg::Vec3d middle = field.box.center() * m;
    const osg::Vec3d half = (field.box._max - field.box._min) * 0.5;
    osg::Vec3d extent;
    for (int i = 0; i < 3; ++i)
        extent[i] = std::abs(m(0, i)) * half.x() + std::abs(m(1, i)) * half.y() + std::abs(m(2, i)) * half.z();
    chunk.box.expandBy(osg::BoundingBoxd(middle - extent, middle + extent));
}

}

std::array<osg::Vec3f, 2> splitIntoFloats(const osg::Vec3d& value)
{
    std::array<osg::Vec3f, 2> parts;
    for (int i = 0; i < 3; ++i)
    {
        // GCC 12's vectoriser drops a conversion to float and back, unless it has to go through memory.
        const volatile auto large = static_cast<float>(value[i]);
        parts[0][i] = large;
        parts[1][i] = static_cast<float>(value[i] - large);
    }
    return parts;
}

std::vector<std::size_t> PackedInstances::largest(const osg::Matrixd& modelView, std::size_t most) const
{
    const osg::Vec3d eye = osg::Matrixd::inverse(modelView).getTrans();
    std::vector<std::pair<double, std::size_t>> sizes(count);
    for (std::size_t i = 0; i < count; ++i)
    {
        const InstanceRecord& record = recordAt(i);
        sizes[i] = {-record.size / ((osg::Vec3d(record.centerHigh) - eye).length() + 1e-300), i};
    }
    std::vector<std::size_t> indices(std::min(most, count));
    const auto end = sizes.begin() + static_cast<std::ptrdiff_t>(indices.size());
    std::nth_element(sizes.begin(), end, sizes.end());
    std::transform(sizes.begin(), end, indices.begin(), [](const auto& entry) { return entry.second; });
    return indices;
}

void InstanceSet::append(const Instance& instance)
{
    _instances.push_back(instance);
    forget(_instances.size() - 1, _instances.size());
}

void InstanceSet::set(std::size_t index, const Instance& instance)
{
    _instances[index] = instance;
    forget(index, index + 1);
}

void InstanceSet::remove(std::size_t index, std::size_t count)
{
    forget(index, _instances.size());
    const auto first = _instances.begin() + static_cast<std::ptrdiff_t>(index);
    _instances.erase(first, first + static_cast<std::ptrdiff_t>(count));
}

void InstanceSet::forget(std::size_t begin, std::size_t end)
{
    _packed.reset();
    for (std::size_t chunk = begin / perChunk; chunk < _chunks.size() && chunk * perChunk < end; ++chunk)
        _chunks[chunk].reset();
}

std::shared_ptr<const PackedInstances> InstanceSet::packed(const Field& field)
{
    if (!(_packedSpace == field.tape.space) || _packedBox != field.box)
        forget(0, _instances.size());
    if (_packed)
        return _packed;
    _packedSpace = field.tape.space;
    _packedBox = field.box;

    _chunks.resize((_instances.size() + perChunk - 1) / perChunk);
    osg::BoundingBoxd box;
    bool isAnyTranslucent = false;
    for (std::size_t index = 0; index < _chunks.size(); ++index)
    {
        if (!_chunks[index])
        {
            const auto chunk = std::make_shared<PackedInstances::Chunk>();
            for (std::size_t i = index * perChunk; i < std::min(_instances.size(), (index + 1) * perChunk); ++i)
                pack(*chunk, _instances[i], field);
            _chunks[index] = chunk;
        }
        box.expandBy(_chunks[index]->box);
        isAnyTranslucent |= _chunks[index]->isAnyTranslucent;
    }
    _packed = std::make_shared<const PackedInstances>(
        PackedInstances{_chunks, _instances.size(), box, _owner, isAnyTranslucent});
    return _packed;
}

}
