#include <osgSDF/src/node/MeshCache.h>

#include <osgSDF/src/util/WeakCache.h>

#include <osg/Notify>
#include <osg/TriangleFunctor>

namespace osgSDF {
namespace {

/** Changes when the Geometry does. One that is dynamic may be edited with no call of dirty(), for a display list. */
std::size_t revisionOf(const osg::Geometry& geometry)
{
    std::size_t hash = 0;
    const auto add = [&](const osg::BufferData* data) {
        if (data)
            hash = 31 * hash + std::hash<const void*>()(data) + 7 * std::size_t(data->getModifiedCount()) +
                   data->getTotalDataSize();
    };
    const osg::Array* positions = geometry.getVertexArray();
    for (const osg::Array* array :
         {positions, geometry.getNormalArray(), geometry.getColorArray(), geometry.getTexCoordArray(0)})
        add(array);
    for (const osg::ref_ptr<osg::PrimitiveSet>& set : geometry.getPrimitiveSetList())
    {
        add(set.get());
        hash += set->getNumIndices();
    }
    if (positions && geometry.getDataVariance() == osg::Object::DYNAMIC)
        hash ^= std::hash<std::string_view>()(
            {static_cast<const char*>(positions->getDataPointer()), positions->getTotalDataSize()});
    return hash;
}

/** Any other drawable shows a change only by its box. */
std::size_t revisionOf(const osg::Drawable& drawable)
{
    const osg::BoundingBox& box = drawable.getBoundingBox();
    return drawable.asGeometry() ? revisionOf(*drawable.asGeometry())
                                 : std::hash<std::string_view>()({reinterpret_cast<const char*>(&box), sizeof box});
}

struct CornerList
{
    void operator()(const osg::Vec3d& a, const osg::Vec3d& b, const osg::Vec3d& c) { all.insert(all.end(), {a, b, c}); }

    std::vector<osg::Vec3d> all;
};

osg::ref_ptr<const osg::Geometry> geometryOf(const osg::Drawable& drawable)
{
    if (drawable.asGeometry())
        return drawable.asGeometry();
    osg::TriangleFunctor<CornerList> corners;
    if (std::string_view(drawable.className()) != "Text")
        drawable.accept(corners);
    return TriangleBvh::geometryOf(corners.all);
}

}

MeshCache& MeshCache::shared()
{
    static auto* const cache = new MeshCache;
    return *cache;
}

std::shared_ptr<const TriangleBvh> MeshCache::bvhOf(const osg::Drawable& drawable)
{
    const std::lock_guard lock(_mutex);
    Entry& entry = _entries[&drawable];
    const std::size_t revision = revisionOf(drawable);
    if (entry.drawable == &drawable && entry.revision == revision)
        return entry.bvh;
    constexpr std::uint64_t cullsToRest = 30;
    entry = {&drawable, revision, std::make_shared<const TriangleBvh>(*geometryOf(drawable)),
             entry.drawable == &drawable ? _culls + cullsToRest : 0};
    if (entry.bvh->triangleCount > TriangleBvh::maxTriangles)
        OSG_WARN << "osgSDF: the Geometry \"" << drawable.getName()
                 << "\" is left out of shadows, caps and clearances: it has over " << TriangleBvh::maxTriangles
                 << " triangles. Split it." << std::endl;
    return entry.bvh;
}

std::shared_ptr<const MeshSamples> MeshCache::samplesOf(const osg::Geometry& geometry, const osg::Vec3d& stretch,
                                                        int count)
{
    constexpr std::size_t maxStretches = 4;
    constexpr int maxDeformingCount = 32;
    const std::lock_guard lock(_mutex);
    Entry& entry = _entries.at(&geometry);
    if (_culls < entry.restsAt && count > maxDeformingCount)
        return nullptr;
    auto known = std::find_if(entry.sampled.begin(), entry.sampled.end(),
                              [&](const Sampled& sampled) { return (sampled.stretch - stretch).length() < 0.004; });
    if (known == entry.sampled.end() && entry.sampled.size() == maxStretches)
        return nullptr;
    Sampled& sampled = known == entry.sampled.end() ? entry.sampled.emplace_back(Sampled{stretch}) : *known;
    if (sampled.count < count)
        sampled = {stretch, count, std::make_shared<const MeshSamples>(*entry.bvh, stretch, count)};
    return sampled.samples;
}

void MeshCache::collectGarbage()
{
    const std::lock_guard lock(_mutex);
    ++_culls;
    eraseIf(_entries, [](const auto& entry) { return !entry.second.drawable.valid(); });
}

}
