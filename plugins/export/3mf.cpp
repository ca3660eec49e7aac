// Writes any scene as a 3MF file, through lib3mf: an object for each solid, and a build item for each instance.

#include "ModelWriter.h"
#include "Weld.h"

#include <osg/Notify>
#include <osgDB/Registry>

#include <Model/COM/NMR_DLLInterfaces.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <sstream>

namespace exporting {
namespace {

using namespace NMR;

/** An object with more colours, or with gradients, has a colour group in place of base materials. */
constexpr std::size_t maxBaseMaterials = 64;
/** lib3mf writes six decimals. */
constexpr double leastSize = 1e-3, maxCoordinate = 1e9;

/** Owns an object of lib3mf, whose types are all the same pointer. */
class Handle
{
public:
    Handle() = default;
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle()
    {
        if (_object)
            lib3mf_release(_object);
    }

    PLib3MFBase* get() const { return _object; }
    PLib3MFBase** out() { return &_object; }

    /** Calls a function that takes this object first. Throws std::runtime_error. */
    template <class Function, class... Arguments>
    void call(Function function, Arguments... arguments) const
    {
        if (function(_object, arguments...) == LIB3MF_OK)
            return;
        DWORD code = 0;
        LPCSTR message = nullptr;
        lib3mf_getlasterror(_object, &code, &message);
        throw std::runtime_error(std::string("lib3mf failed: ") + (message ? message : "it gives no reason") + ".");
    }

private:
    PLib3MFBase* _object = nullptr;
};

/** Takes what lib3mf writes. Its own way to fill a buffer compresses everything twice. */
struct Sink
{
    static LIB3MFRESULT write(BYTE* data, DWORD size, void* user) noexcept
    try
    {
        Sink& sink = *static_cast<Sink*>(user);
        sink.bytes.resize(std::max(sink.bytes.size(), sink.position + size));
        std::copy_n(data, size, sink.bytes.begin() + sink.position);
        sink.position += size;
        return LIB3MF_OK;
    }
    catch (const std::exception&)
    {
        return LIB3MF_FAIL;
    }

    static LIB3MFRESULT seek(ULONG64 position, void* user) noexcept
    {
        static_cast<Sink*>(user)->position = position;
        return LIB3MF_OK;
    }

    std::string bytes;
    std::size_t position = 0;
};

eModelUnit unitOf(osgSDF::Unit unit)
{
    switch (unit)
    {
    case osgSDF::Unit::Centimeter:
        return MODELUNIT_CENTIMETER;
    case osgSDF::Unit::Meter:
        return MODELUNIT_METER;
    case osgSDF::Unit::Inch:
        return MODELUNIT_INCH;
    case osgSDF::Unit::Foot:
        return MODELUNIT_FOOT;
    default:
        return MODELUNIT_MILLIMETER;
    }
}

MODELMESHCOLOR_SRGB unpack(std::uint32_t color)
{
    return {BYTE(color >> 24), BYTE(color >> 16), BYTE(color >> 8), BYTE(color)};
}

bool isRigid(osg::Matrixd matrix)
{
    matrix.setTrans(0, 0, 0);
    osg::Matrixd transposed;
    transposed.transpose(matrix);
    const osg::Matrixd product = matrix * transposed, identity;
    return determinantOf(matrix) > 0.0 && std::equal(product.ptr(), product.ptr() + 16, identity.ptr(),
                                                     [](double a, double b) { return std::abs(a - b) < 1e-6; });
}

/** As lib3mf writes a transform. */
osg::Vec3d withSixDigits(osg::Vec3d point)
{
    for (int i = 0; i < 3; ++i)
    {
        std::array<char, 32> text{};
        const char* end = std::to_chars(text.data(), &text.back(), point[i], std::chars_format::general, 6).ptr;
        std::from_chars(text.data(), end, point[i]);
    }
    return point;
}

/** lib3mf writes transforms, ids and indices of colours in the global C++ locale, which is not ours to change. */
template <class Number>
bool isWrittenPlainly(Number number)
{
    std::ostringstream global, plain;
    plain.imbue(std::locale::classic());
    global << number;
    plain << number;
    return global.str() == plain.str();
}

osg::BoundingBoxd boxOf(const WeldedMesh& mesh)
{
    osg::BoundingBoxd box;
    for (const osg::Vec3d& point : mesh.points)
        box.expandBy(point);
    return box;
}

std::vector<Surface> transformedSurfaces(const Solid& solid, const osg::Matrixd& matrix)
{
    std::vector<Surface> surfaces;
    surfaces.reserve(solid.surfaces.size());
    for (const Surface& surface : solid.surfaces)
        surfaces.push_back(transformed(surface, matrix));
    return surfaces;
}

class Package
{
public:
    explicit Package(osgSDF::Unit unit)
    {
        if (lib3mf_createmodel(_model.out()) != LIB3MF_OK)
            throw std::runtime_error("lib3mf cannot make a model.");
        _model.call(lib3mf_model_setunit, unitOf(unit));
        _model.call(lib3mf_model_addmetadatautf8, "Application", "osgSDF");
    }

    /** An object, which stands once at each of `matrices`. They must be rigid. */
    void add(const std::string& name, const WeldedMesh& mesh, const std::vector<osg::Matrixd>& matrices)
    {
        if (mesh.triangles.empty())
            return;
        if (!mesh.isClosed)
            OSG_WARN << "osgSDF: " << titleOf(name) << " is not closed, so a slicer must repair it." << std::endl;
        std::vector<MODELMESHVERTEX> vertices;
        vertices.reserve(mesh.points.size());
        for (const osg::Vec3d& point : mesh.points)
            vertices.push_back({{FLOAT(point.x()), FLOAT(point.y()), FLOAT(point.z())}});
        const osg::BoundingBoxd box = boxOf(mesh);
        if (2.0 * box.radius() < leastSize || box.center().length() + box.radius() > maxCoordinate)
            throw std::runtime_error(titleOf(name) + " is too small or too large for the numbers of a 3MF file, " +
                                     "which takes sizes from 0.001 to 1e9. Scale it, and give it another Unit.");
        std::vector<MODELMESHTRIANGLE> triangles;
        triangles.reserve(mesh.triangles.size());
        for (const auto& [a, b, c] : mesh.triangles)
            triangles.push_back({{a, b, c}});

        Handle object;
        _model.call(lib3mf_model_addmeshobject, object.out());
        object.call(lib3mf_object_setnameutf8, name.c_str());
        object.call(lib3mf_meshobject_setgeometry, vertices.data(), vertices.size(), triangles.data(),
                    triangles.size());
        paint(object, mesh);
        for (const osg::Matrixd& matrix : matrices)
        {
            MODELTRANSFORM transform;
            for (int i = 0; i < 12; ++i)
                transform.m_fFields[i / 4][i % 4] = matrix(i % 4, i / 4);
            Handle item;
            _model.call(lib3mf_model_addbuilditem, object.get(), matrix.isIdentity() ? nullptr : &transform,
                        item.out());
        }
        ++_objectCount;
    }

    std::string bytes() const
    {
        if (_objectCount == 0)
            throw std::runtime_error("The scene shows no solid.");
        if (!isWrittenPlainly(std::max({_objectCount + 3, _materialOfColor.size(), _groupColors.size()})))
            throw std::runtime_error("lib3mf cannot number so many objects or colours in a locale that groups digits.");
        Handle writer;
        _model.call(lib3mf_model_querywriter, "3mf", writer.out());
        Sink sink;
        writer.call(lib3mf_writer_writetocallback, reinterpret_cast<void*>(&Sink::write),
                    reinterpret_cast<void*>(&Sink::seek), &sink);
        return std::move(sink.bytes);
    }

private:
    void paint(const Handle& object, const WeldedMesh& mesh)
    {
        std::set<std::uint32_t> used;
        bool isFlat = true;
        for (const auto& [a, b, c] : mesh.colors)
        {
            isFlat &= a == b && b == c;
            used.insert(a);
        }
        Handle whole, each;
        object.call(lib3mf_object_createdefaultpropertyhandler, whole.out());
        object.call(lib3mf_meshobject_createpropertyhandler, each.out());
        if (isFlat && used.size() <= maxBaseMaterials)
        {
            const DWORD first = baseMaterialOf(mesh.colors[0][0]);
            whole.call(lib3mf_defaultpropertyhandler_setbasematerial, _materialsId, first);
            for (DWORD i = 0; used.size() > 1 && i < mesh.colors.size(); ++i)
                each.call(lib3mf_propertyhandler_setbasematerial, i, _materialsId, baseMaterialOf(mesh.colors[i][0]));
            return;
        }
        MODELMESHCOLOR_SRGB first = unpack(mesh.colors[0][0]);
        whole.call(lib3mf_defaultpropertyhandler_setcolor, &first);
        for (DWORD i = 0; i < mesh.colors.size(); ++i)
        {
            const auto& [a, b, c] = mesh.colors[i];
            _groupColors.insert({a, b, c});
            MODELMESH_TRIANGLECOLOR_SRGB corners{{unpack(a), unpack(b), unpack(c)}};
            each.call(lib3mf_propertyhandler_setgradientcolor, i, &corners);
        }
    }

    DWORD baseMaterialOf(std::uint32_t color)
    {
        if (!_materials.get())
        {
            _model.call(lib3mf_model_addbasematerialgroup, _materials.out());
            _materials.call(lib3mf_resource_getresourceid, &_materialsId);
        }
        const auto [entry, isNew] = _materialOfColor.try_emplace(color);
        if (isNew)
        {
            const auto [red, green, blue, alpha] = unpack(color);
            const std::string name = "Color " + std::to_string(_materialOfColor.size());
            _materials.call(lib3mf_basematerial_addmaterialutf8, name.c_str(), red, green, blue, &entry->second);
            _materials.call(lib3mf_basematerial_setdisplaycolorrgba, entry->second, red, green, blue, alpha);
        }
        return entry->second;
    }

    Handle _model;
    Handle _materials;
    DWORD _materialsId = 0;
    std::map<std::uint32_t, DWORD> _materialOfColor;
    std::size_t _objectCount = 0;
    std::set<std::uint32_t> _groupColors;
};

/**
 * Copies share an object where a build item can place them. The rest goes into the vertices: scales and mirrors, on
 * which slicers differ, and what lib3mf would round off.
 */
void addCopies(Package& package, const std::string& name, const WeldedMesh& mesh,
               const std::vector<osg::Matrixd>& matrices)
{
    const double slack = matrices.size() == 1 ? 0.0 : 1e-4 * boxOf(mesh).radius();
    const bool canPlace = isWrittenPlainly(0.5) && isWrittenPlainly(100000);
    std::map<osg::Matrixd, std::vector<osg::Matrixd>> restOfBaked;
    for (const osg::Matrixd& matrix : matrices)
    {
        const osg::Vec3d shift = canPlace ? withSixDigits(matrix.getTrans()) : osg::Vec3d();
        osg::Matrixd baked = matrix * osg::Matrixd::translate(-shift);
        if (baked.getTrans().length() <= slack)
            baked.setTrans(0, 0, 0);
        if (canPlace && matrices.size() > 1 && isRigid(matrix) && baked.getTrans() == osg::Vec3d())
            restOfBaked[{}].push_back(matrix);
        else
            restOfBaked[baked].push_back(osg::Matrixd::translate(shift));
    }
    for (const auto& [baked, rest] : restOfBaked)
    {
        WeldedMesh copy = mesh;
        for (osg::Vec3d& point : copy.points)
            point = point * baked;
        for (std::size_t i = 0; determinantOf(baked) < 0.0 && i < copy.triangles.size(); ++i)
        {
            std::swap(copy.triangles[i][1], copy.triangles[i][2]);
            std::swap(copy.colors[i][1], copy.colors[i][2]);
        }
        package.add(name, copy, rest);
    }
}

/** A loader may give each material of one solid its own Geode. So open meshes are joined, if that closes them. */
bool addAsOne(Package& package, const Model& model, const std::map<std::size_t, WeldedMesh>& open,
              const std::vector<std::vector<osg::Matrixd>>& matricesOf)
{
    std::vector<Surface> all;
    for (const auto& [index, mesh] : open)
        for (const osg::Matrixd& matrix : matricesOf[index])
        {
            // Many instances would take much memory.
            if (matricesOf[index].size() > 16)
                return false;
            for (Surface& surface : transformedSurfaces(model.solids[index], matrix))
                all.push_back(std::move(surface));
        }
    const WeldedMesh whole = weld(all);
    if (whole.isClosed)
        package.add(model.solids[open.begin()->first].name, whole, {osg::Matrixd()});
    return whole.isClosed;
}

class ThreeMfWriter : public ModelWriter
{
public:
    ThreeMfWriter() : ModelWriter("3mf", "3D Manufacturing Format") {}

    const char* className() const override { return "osgSDF 3MF writer"; }

private:
    std::string encode(const Model& model) const override
    {
        std::vector<std::vector<osg::Matrixd>> matricesOf(model.solids.size());
        for (const Placement& placement : model.placements)
            matricesOf[placement.solid].push_back(placement.matrix);
        Package package(model.unit);
        std::map<std::size_t, WeldedMesh> open;
        bool hasTextures = false;
        for (std::size_t i = 0; i < model.solids.size(); ++i)
        {
            for (const Surface& surface : model.solids[i].surfaces)
                hasTextures |= surface.finish.texture.valid();
            WeldedMesh mesh = weld(model.solids[i].surfaces);
            if (mesh.isClosed)
                addCopies(package, model.solids[i].name, mesh, matricesOf[i]);
            else
                open.emplace(i, std::move(mesh));
        }
        if (open.size() < 2 || !addAsOne(package, model, open, matricesOf))
            for (const auto& [index, mesh] : open)
                addCopies(package, model.solids[index].name, mesh, matricesOf[index]);
        if (hasTextures)
            OSG_WARN << "osgSDF: The 3MF file leaves out the textures of meshes." << std::endl;
        return package.bytes();
    }
};

}

REGISTER_OSGPLUGIN(3mf, ThreeMfWriter)

}
