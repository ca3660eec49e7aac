#include <osgSDF/src/node/Tessellate.h>

#include <osgSDF/src/mesh/extract/Mesher.h>
#include <osgSDF/src/mesh/extract/Overlaps.h>

#include <osg/ValueObject>

namespace osgSDF {
namespace {

/** A mesh in its place. `instances` are those that it is of, each with `leavesOfEach` leaves of its tape. */
struct PlacedMesh
{
    std::shared_ptr<const ShadedMesh> mesh;
    UnitTransform transform;
    std::vector<std::size_t> instances;
    std::size_t leavesOfEach;
};

/** The meshes of a node, and the records that their wedges index. */
struct PlacedMeshes
{
    std::vector<PlacedMesh> all;
    std::vector<MaterialRecord> records;
};

/** What of a record the colours of vertices cannot hold. */
osg::ref_ptr<const Material> materialOf(const MaterialRecord& record)
{
    const osg::ref_ptr<Material> material = new Material;
    if (record.emission.a() > 0.0f)
        material->setEmission(linearPart(record.emission));
    if (record.specular.a() > 0.0f)
        material->setSpecular(linearPart(record.specular));
    if (record.shininess >= 0.0f)
        material->setShininess(record.shininess);
    if (record.reflectivity > 0.0f)
        material->setReflectivity(record.reflectivity);
    if (record.rim > 0.0f)
        material->setRim(record.rim);
    if (record.physical > 0.0f)
    {
        material->setMetallic(record.metallic);
        material->setRoughness(record.roughness);
        material->setTransmission(record.transmission);
        material->setIOR(record.ior);
    }
    return material;
}

/** Turns `triangleMaterials` from indices of records into indices of the different materials that are used. */
void listMaterials(Tessellation& result, const std::vector<MaterialRecord>& records)
{
    if (records.empty())
        return result.materials.assign(result.triangles.empty() ? 0 : 1, new Material);
    std::map<std::tuple<osg::Vec4f, osg::Vec4f, osg::Vec4f, osg::Vec4f>, unsigned> known;
    std::vector<unsigned> indices(records.size(), none);
    for (unsigned& index : result.triangleMaterials)
    {
        // United copies have the records once for each copy.
        const MaterialRecord& record = records[index % records.size()];
        unsigned& listed = indices[index % records.size()];
        if (listed == none)
        {
            const std::tuple key(record.specular, record.emission,
                                 osg::Vec4f(record.shininess, record.reflectivity, record.rim, record.physical),
                                 osg::Vec4f(record.metallic, record.roughness, record.transmission, record.ior));
            listed = known.try_emplace(key, result.materials.size()).first->second;
            if (listed == result.materials.size())
                result.materials.push_back(materialOf(record));
        }
        index = listed;
    }
}

/** Sums signed tetrahedra. Their apex is a vertex of the mesh, so that a shape far from the origin stays precise. */
void computeMassProperties(Tessellation& result)
{
    osg::Vec3d moment;
    for (const osg::Vec3ui& triangle : result.triangles)
    {
        const auto corner = [&](int i) { return result.vertices[triangle[i]] - result.vertices[0]; };
        const double volume = corner(0) * (corner(1) ^ corner(2)) / 6;
        result.volume += volume;
        result.area += ((corner(1) - corner(0)) ^ (corner(2) - corner(0))).length() / 2;
        moment += (corner(0) + corner(1) + corner(2)) * (volume / 4);
    }
    if (result.volume > 0.0)
        result.centerOfMass = result.vertices[0] + moment / result.volume;
}

Tessellation assemble(const PlacedMeshes& meshes, const std::vector<PlacedInstance>& instances, const osg::Vec4& color)
{
    std::size_t corners = 0;
    double tolerance = infinity;
    bool hasColors =
        std::any_of(instances.begin(), instances.end(), [](const PlacedInstance& instance) { return instance.color; });
    for (const PlacedMesh& placed : meshes.all)
    {
        corners += placed.mesh->corners.size();
        hasColors |= placed.mesh->hasColors;
        tolerance = std::min(tolerance, placed.mesh->tolerance * placed.transform.maxScale);
    }
    if (corners > 3 * maxTriangles)
        throw toleranceTooSmall();

    Tessellation result;
    const osg::ref_ptr<osg::Vec3dArray> points = new osg::Vec3dArray;
    const osg::ref_ptr<osg::Vec3Array> normals = new osg::Vec3Array(osg::Array::BIND_PER_VERTEX);
    const osg::ref_ptr<osg::Vec4Array> colors = new osg::Vec4Array(osg::Array::BIND_PER_VERTEX);
    const osg::ref_ptr<osg::DrawElementsUInt> indices = new osg::DrawElementsUInt(GL_TRIANGLES);
    double farthest = 0.0;
    for (const auto& [mesh, transform, members, leavesOfEach] : meshes.all)
    {
        const bool isMirrored = isMirroring(transform.worldFromUnit);
        const auto firstVertex = static_cast<unsigned>(result.vertices.size());
        const auto firstWedge = static_cast<unsigned>(points->size());
        for (const osg::Vec3d& vertex : mesh->vertices)
            farthest = std::max(farthest, result.vertices.emplace_back(transform.toWorld(vertex)).length2());
        for (const ShadedMesh::Wedge& wedge : mesh->wedges)
        {
            const osg::Vec4 inherited = instances[members[wedge.leaf / leavesOfEach]].color.value_or(color);
            points->push_back(result.vertices[firstVertex + wedge.vertex]);
            normals->push_back(safeNormalize(transform.gradientToWorld(wedge.normal)));
            colors->push_back({wedge.color + osg::componentMultiply(linearPart(inherited), wedge.inherited),
                               wedge.opacity < 0.0f ? inherited.a() : wedge.opacity});
        }
        for (std::size_t first = 0; first < mesh->corners.size(); first += 3)
        {
            osg::Vec3ui& triangle = result.triangles.emplace_back();
            std::array<unsigned, 3> materials{};
            for (int i = 0; i < 3; ++i)
            {
                const std::uint32_t wedge = mesh->corners[first + (isMirrored ? 2 - i : i)];
                materials[i] = mesh->wedges[wedge].material;
                triangle[i] = firstVertex + mesh->wedges[wedge].vertex;
                indices->push_back(firstWedge + wedge);
            }
            result.triangleMaterials.push_back(materials[materials[1] == materials[2] ? 1 : 0]);
        }
    }
    if (!hasColors)
        colors->assign(1, color);
    result.geometry = new osg::Geometry;
    result.geometry->setUseVertexBufferObjects(true);
    result.geometry->setVertexArray(points);
    result.geometry->setNormalArray(normals);
    result.geometry->setColorArray(colors, hasColors ? osg::Array::BIND_PER_VERTEX : osg::Array::BIND_OVERALL);
    result.geometry->addPrimitiveSet(indices);
    result.geometry->setUserValue(toleranceValueName, points->empty() ? 0.0 : tolerance);
    if (std::sqrt(farthest) * FLT_EPSILON <= 0.2 * tolerance)
        result.geometry = withFloatVertices(result.geometry.get(), {});
    computeMassProperties(result);
    listMaterials(result, meshes.records);
    return result;
}

std::vector<PlacedMesh> meshInstances(const SolidSet& set, const std::vector<PlacedInstance>& instances,
                                      const TessellationSettings& settings, double tolerance)
{
    const SolidField& solid = *set.whole;
    const UnitSpace& space = solid.tape.space;
    const MaterialTable& materials = set.field->objects.materials;
    const osg::BoundingBoxd region = settings.region.valid() ? space.toUnit(settings.region) : everywhere();
    // The field may have another unit space than the one that the instances were placed with.
    std::vector<UnitTransform> transforms;
    double maxScale = 0.0;
    for (const PlacedInstance& instance : instances)
        maxScale = std::max(maxScale, transforms.emplace_back(space, instance.transform.worldFromShape).maxScale);
    MeshRequest request{region, settings.tolerance / maxScale, maxScale, {}, settings.hasColorDetail};

    const std::vector<std::vector<std::size_t>> groups = findOverlaps(solid, region, transforms, tolerance);
    const auto isLone = [](const std::vector<std::size_t>& group) { return group.size() == 1; };
    const auto jobs = static_cast<double>(groups.size() - std::count_if(groups.begin(), groups.end(), isLone) +
                                          std::any_of(groups.begin(), groups.end(), isLone));
    double done = -1.0;
    if (settings.progress)
        request.progress = [&](double fraction) { return settings.progress((done + fraction) / jobs); };

    std::vector<PlacedMesh> meshes;
    std::shared_ptr<const ShadedMesh> lone;
    for (const std::vector<std::size_t>& group : groups)
    {
        if (isLone(group) && !lone)
        {
            ++done;
            lone = std::make_shared<const ShadedMesh>(meshSolid(solid, request, materials));
        }
        if (isLone(group))
        {
            meshes.push_back({lone, transforms[group[0]], group, SIZE_MAX});
            continue;
        }
        ++done;
        const UnitedCopies united(solid, region, transforms, group);
        const double scale = united.tape.space.scale;
        const MeshRequest own{everywhere(), tolerance / scale, scale, request.progress, settings.hasColorDetail};
        meshes.push_back({std::make_shared<const ShadedMesh>(meshSolid(
                              {united.tape, united.tape.instructions, united.box}, own, united.materialsOf(materials))),
                          {united.tape.space, {}},
                          group,
                          united.tape.leaves.size() / group.size()});
    }
    return meshes;
}

/** Throws Error. */
PlacedMeshes meshesOf(const SolidSet& set, const std::vector<PlacedInstance>& instances,
                      const TessellationSettings& settings)
{
    if (!(settings.tolerance >= 0.0))
        throw Error("The tolerance must not be negative.");
    if (!set.field->refusal.empty())
        throw Error("The shape cannot be meshed: " + set.field->refusal + ".");
    if (!set.whole || instances.empty())
        return {};

    const UnitSpace& space = set.field->tape.space;
    const osg::BoundingBoxd region = settings.region.valid() ? settings.region : everywhere();
    double maxScale = 0.0;
    for (const PlacedInstance& instance : instances)
        maxScale = std::max(maxScale, instance.transform.maxScale);
    const double tolerance =
        toleranceOf(*set.whole, {space.toUnit(region), settings.tolerance / maxScale, maxScale, {}, false});

    // The distances that are drawn are sampled, and only as fine as a screen needs.
    std::optional<SolidSet> finer;
    if (set.snapshot && tolerance > 0.0)
        finer.emplace(std::make_shared<const Field>(
                          makeExportField(*set.snapshot, space, set.snapshotTime, tolerance * space.scale, region)),
                      nullptr, 0.0);
    const SolidSet& meshed = finer ? *finer : set;
    if (!meshed.field->refusal.empty() || !meshed.field->warning.empty())
        throw Error("The shape cannot be meshed: " + meshed.field->refusal + meshed.field->warning + ".");
    if (!meshed.whole)
        return {};
    return {meshInstances(meshed, instances, settings, tolerance * maxScale), meshed.field->objects.materials.records};
}

}

osg::ref_ptr<osg::Geometry> withFloatVertices(osg::Geometry* geometry, const osg::Vec3d& origin)
{
    const auto* doubles = geometry ? dynamic_cast<const osg::Vec3dArray*>(geometry->getVertexArray()) : nullptr;
    if (!doubles)
        return geometry;
    const osg::ref_ptr<osg::Vec3Array> floats = new osg::Vec3Array(static_cast<unsigned>(doubles->size()));
    std::transform(doubles->begin(), doubles->end(), floats->begin(), [&](const osg::Vec3d& p) { return p - origin; });
    geometry->setVertexArray(floats);
    return geometry;
}

void tessellateInColors(const SolidSet& set, const std::vector<osg::Vec4>& colors, const TessellationSettings& settings,
                        const std::function<void(const osg::Vec4&, const Tessellation&)>& take)
{
    const std::vector<PlacedInstance> one{{UnitTransform(set.field->tape.space, {}), 0, {}}};
    const PlacedMeshes meshes = meshesOf(set, one, settings);
    if (meshes.all.empty() || meshes.all[0].mesh->corners.empty())
        return;
    if (meshes.all[0].mesh->corners.size() * colors.size() > 3 * maxTriangles)
        throw toleranceTooSmall();
    for (const osg::Vec4& color : colors)
        take(color, assemble(meshes, one, color));
}

Tessellation tessellate(const SolidSet& set, const std::vector<PlacedInstance>& instances,
                        const TessellationSettings& settings)
{
    try
    {
        return assemble(meshesOf(set, instances, settings), instances, settings.color);
    }
    catch (const std::exception& error)
    {
        Tessellation failure;
        failure.error = error.what();
        return failure;
    }
}

}
