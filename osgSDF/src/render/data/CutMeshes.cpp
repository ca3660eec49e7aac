#include <osgSDF/src/render/data/CutMeshes.h>

#include <osgSDF/src/bricks/Enclosure.h>
#include <osgSDF/src/bricks/Voxels.h>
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

/** A multiple of 16. A cell is a few triangles across. */
int cellsAlong(const TriangleBvh& bvh)
{
    return bvh.isClosed ? std::min(static_cast<int>(std::sqrt(bvh.triangleCount)) / 64, 12) * 16 : 0;
}

/** Appends the winding number in each cell of the unit cube, in two bits. It is 3 where the hierarchy must tell. */
void appendWindings(const TriangleBvh& bvh, std::vector<BitTexel>& texels)
{
    constexpr std::uint8_t unseen = 2, crossed = 3;
    const int side = cellsAlong(bvh);
    const IndexBox all{{}, {side, side, side}};
    std::vector<std::uint8_t> cells(all.count(), unseen);
    std::size_t marks = 0;
    for (std::uint32_t index = 0; side > 0 && index < bvh.nodeCount; ++index)
    {
        IndexBox box;
        for (int axis = 0; axis < 3; ++axis)
        {
            box.first[axis] = static_cast<int>((texels[index][axis] & 0xffff) * side >> 16);
            box.end[axis] = static_cast<int>((texels[index][axis] >> 16) * side >> 16) + 1;
        }
        // Long triangles that lie askew would each cover much of the cube.
        if ((texels[index][3] & 3) != 0 && (marks += box.count()) < 16 * cells.size())
            box.forEach([&](const osg::Vec3i& at) { cells[all.offsetOf(at)] = crossed; });
    }
    const osg::Matrixd fromCube =
        osg::Matrixd::inverse(cubeFromPoints(bvh)) * osg::Matrixd::translate(bvh.box.center());
    const std::size_t first = texels.size();
    texels.resize(first + cells.size() / 64);
    all.forEach([&](const osg::Vec3i& at) {
        const std::size_t i = all.offsetOf(at);
        cells[i] = marks < 16 * cells.size() ? cells[i] : crossed;
        for (int axis = 0, stride = 1; axis < 3 && cells[i] == unseen; ++axis, stride *= side)
            cells[i] = at[axis] > 0 && cells[i - stride] != crossed ? cells[i - stride] : unseen;
        if (cells[i] == unseen)
        {
            const int winding =
                bvh.crossings((toVec3d(at) + osg::Vec3d(0.5, 0.5, 0.5)) / side * fromCube, {0.2131, 0.3917, 0.8951});
            cells[i] = winding == 0 || winding == 1 ? static_cast<std::uint8_t>(winding) : crossed;
        }
        texels[first + i / 64][i / 16 % 4] |= std::uint32_t(cells[i]) << 2 * (i % 16);
    });
}

std::size_t roomFor(const TriangleBvh& bvh)
{
    return bvh.nodeCount + 3 * bvh.triangleCount + 8 + static_cast<std::size_t>(std::pow(cellsAlong(bvh), 3)) / 64;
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
            std::vector<BitTexel> texels = texelsOf(*bvh);
            appendWindings(*bvh, texels);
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
        table.push_back(texelOf((entry->second.address + entry->second.size) / 8.0, cellsAlong(*bvh)));
    }
    frame.meshes = std::make_shared<AppendBuffer<Texel>>();
    frame.meshes->append(table);
    frame.triangles = _pool;
    frame.triangleTexels = _pool->size();
}

}
