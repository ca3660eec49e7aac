#include <osgSDF/src/render/data/CutMeshes.h>

#include <osgSDF/src/bricks/Enclosure.h>
#include <osgSDF/src/util/Error.h>
#include <osgSDF/src/util/WeakCache.h>

namespace osgSDF {
namespace {

/** Takes a hierarchy's points to a unit cube, which has some room to spare. A flat mesh gets some thickness. */
osg::Matrixd cubeFromPoints(const TriangleBvh& bvh)
{
    const osg::Vec3d size = (bvh.box._max - bvh.box._min) * 1.001 + osg::Vec3d(1, 1, 1) * (0.02 * bvh.box.radius());
    return osg::Matrixd::scale(osg::componentDivide({1, 1, 1}, size)) * osg::Matrixd::translate(0.5, 0.5, 0.5);
}

std::vector<BitTexel> texelsOf(const TriangleBvh& bvh)
{
    const osg::Matrixd toCube = cubeFromPoints(bvh);
    std::vector<BitTexel> texels(bvh.nodeCount);
    std::uint32_t triangles = 0;
    for (std::uint32_t index = 0; index < bvh.nodeCount; ++index)
    {
        const TriangleBvh::Node node = bvh.node(index);
        const osg::Vec3d low = node.box._min * toCube * 65536.0, high = node.box._max * toCube * 65536.0;
        for (int axis = 0; axis < 3; ++axis)
            texels[index][axis] =
                static_cast<std::uint32_t>(low[axis] - 0.1) | static_cast<std::uint32_t>(high[axis] + 1.1) << 16;
        texels[index][3] = (node.first < node.end ? node.first : node.skip) << 2 | (node.end - node.first);
        triangles = std::max(triangles, node.end);
    }
    for (std::uint32_t triangle = 0; triangle < triangles; ++triangle)
        for (const osg::Vec3d& corner : bvh.corners(triangle))
        {
            const osg::Vec3f inCube = corner * toCube;
            std::memcpy(texels.emplace_back().data(), inCube.ptr(), sizeof inCube);
        }
    texels.resize((texels.size() + 7) / 8 * 8);
    return texels;
}

std::size_t roomFor(const TriangleBvh& bvh)
{
    return bvh.nodeCount + 3 * bvh.triangleCount + 8;
}

}

void CutMeshes::list(const std::vector<Placed>& meshes, const osg::Matrixd& ownFromUnit, const osg::Vec3d& up,
                     CutFrame& frame)
{
    eraseIf(_entries, [](const auto& entry) { return entry.first.expired(); });
    std::size_t live = 0, missing = 0;
    for (const auto& entry : _entries)
        live += entry.second.size;
    for (const Placed& mesh : meshes)
        missing += _entries.count(mesh.bvh) == 0 ? roomFor(*mesh.bvh) : 0;
    // Meshes that have changed or been paged out leave garbage.
    if (!_pool || _pool->size() > 2 * live + (1u << 18) || _pool->size() + missing >= AppendBuffer<BitTexel>::capacity)
    {
        _pool = std::make_shared<AppendBuffer<BitTexel>>();
        _entries.clear();
    }

    std::vector<Texel> table;
    for (const auto& [bvh, matrix] : meshes)
    {
        auto entry = _entries.find(bvh);
        if (entry == _entries.end())
        {
            if (_pool->size() + roomFor(*bvh) >= AppendBuffer<BitTexel>::capacity)
                throw Error("the meshes around its cutter have over 15,000,000 triangles");
            const std::vector<BitTexel> texels = texelsOf(*bvh);
            entry =
                _entries.emplace(bvh, Entry{_pool->append(texels), static_cast<std::uint32_t>(texels.size())}).first;
        }
        const osg::Matrixd meshFromOwn = osg::Matrixd::inverse(matrix), toCube = cubeFromPoints(*bvh);
        const osg::Matrixd m = ownFromUnit * meshFromOwn * osg::Matrixd::translate(-bvh->box.center()) * toCube;
        for (int i = 0; i < 3; ++i)
            table.push_back(texelOf(m(0, i), m(1, i), m(2, i), m(3, i)));
        const VerticalLine line(*bvh, up, meshFromOwn);
        const osg::Vec3d direction = osg::Matrixd::transform3x3(line.direction, toCube);
        table.push_back(texelOf(direction / direction.length(), static_cast<int>(line.kind)));
        table.push_back(texelOf(entry->second.address / 8.0, bvh->nodeCount, bvh->orientation));
    }
    frame.meshes = std::make_shared<AppendBuffer<Texel>>();
    frame.meshes->append(table);
    frame.triangles = _pool;
    frame.triangleTexels = _pool->size();
}

}
