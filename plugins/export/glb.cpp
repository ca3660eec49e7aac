// Writes any scene as a binary glTF 2.0 file, through tinygltf: a mesh for each solid, and a node for each instance.

#include "ModelWriter.h"

#include <osg/Notify>
#include <osgDB/Registry>

#include <tiny_gltf.h>

#include <algorithm>
#include <optional>
#include <sstream>

namespace exporting {
namespace {

/** The header of a .glb file has its length in 32 bits. This leaves room for the JSON. */
constexpr std::size_t maxBufferBytes = 3500000000;

/** Nothing if the matrix shears, which a node cannot. */
std::optional<tinygltf::Node> nodeWith(const osg::Matrixd& matrix)
{
    osg::Vec3d scale;
    std::array<osg::Vec3d, 3> axes;
    for (int i = 0; i < 3; ++i)
    {
        axes[i].set(matrix(i, 0), matrix(i, 1), matrix(i, 2));
        scale[i] = axes[i].normalize();
    }
    if (std::abs(axes[0] * axes[1]) + std::abs(axes[1] * axes[2]) + std::abs(axes[2] * axes[0]) > 1e-6)
        return std::nullopt;
    if (determinantOf(matrix) < 0.0)
    {
        scale.x() = -scale.x();
        axes[0] = -axes[0];
    }
    osg::Matrixd turn;
    for (int i = 0; i < 9; ++i)
        turn(i / 3, i % 3) = axes[i / 3][i % 3];
    osg::Quat rotation = turn.getRotate();
    rotation /= rotation.length();
    tinygltf::Node node;
    if (const osg::Vec3d shift = matrix.getTrans(); shift != osg::Vec3d())
        node.translation = {shift.x(), shift.y(), shift.z()};
    if (!rotation.zeroRotation())
        node.rotation = {rotation.x(), rotation.y(), rotation.z(), rotation.w()};
    if ((scale - osg::Vec3d(1, 1, 1)).length() > 1e-12)
        node.scale = {scale.x(), scale.y(), scale.z()};
    return node;
}

/** Empty if that fails. */
std::string pngOf(const osg::Image& image)
{
    const osgDB::ReaderWriter* writer = osgDB::Registry::instance()->getReaderWriterForExtension("png");
    if (!writer || !image.data() || image.isCompressed())
        return {};
    // The PNG plugin takes only some formats of pixels.
    const osg::ref_ptr<osg::Image> plain = new osg::Image;
    plain->allocateImage(image.s(), image.t(), 1, GL_RGBA, GL_UNSIGNED_BYTE);
    for (int t = 0; t < image.t(); ++t)
        for (int s = 0; s < image.s(); ++s)
        {
            const osg::Vec4 color = image.getColor(s, t);
            for (int i = 0; i < 4; ++i)
                plain->data(s, t)[i] = std::lround(255.0f * std::clamp(color[i], 0.0f, 1.0f));
        }
    std::ostringstream bytes;
    return writer->writeImage(*plain, bytes).success() ? bytes.str() : "";
}

int wrapOf(osg::Texture::WrapMode mode)
{
    return mode == osg::Texture::REPEAT || mode == osg::Texture::MIRROR ? mode : osg::Texture::CLAMP_TO_EDGE;
}

class Asset
{
public:
    Asset()
    {
        _gltf.asset.generator = "osgSDF";
        _gltf.buffers.resize(1);
        _gltf.scenes.resize(1);
        _gltf.defaultScene = 0;
    }

    int addMesh(const Solid& solid, const osg::Matrixd& baked)
    {
        tinygltf::Mesh mesh;
        mesh.name = solid.name;
        for (const Surface& surface : solid.surfaces)
            mesh.primitives.push_back(primitiveOf(transformed(surface, baked)));
        _gltf.meshes.push_back(std::move(mesh));
        return _gltf.meshes.size() - 1;
    }

    void addNode(tinygltf::Node node, int mesh)
    {
        node.mesh = mesh;
        node.name = _gltf.meshes[mesh].name;
        _gltf.scenes[0].nodes.push_back(_gltf.nodes.size());
        _gltf.nodes.push_back(std::move(node));
    }

    std::string bytes()
    {
        std::ostringstream stream;
        tinygltf::TinyGLTF writer;
        // The images are in the buffer already.
        writer.SetImageWriter(nullptr, nullptr);
        if (!writer.WriteGltfSceneToStream(&_gltf, stream, false, true) || !stream)
            throw std::runtime_error("tinygltf cannot write it.");
        return stream.str();
    }

private:
    int addView(const void* data, std::size_t size, int target)
    {
        std::vector<unsigned char>& buffer = _gltf.buffers[0].data;
        if (buffer.size() + size > maxBufferBytes)
            throw std::runtime_error("It is too large for a .glb file. Give a larger tolerance.");
        tinygltf::BufferView& view = _gltf.bufferViews.emplace_back();
        view.buffer = 0;
        view.byteOffset = buffer.size();
        view.byteLength = size;
        view.target = target;
        buffer.insert(buffer.end(), static_cast<const unsigned char*>(data),
                      static_cast<const unsigned char*>(data) + size);
        buffer.resize((buffer.size() + 3) / 4 * 4);
        return _gltf.bufferViews.size() - 1;
    }

    template <class Element>
    int addAccessor(const std::vector<Element>& elements, int type, int componentType = TINYGLTF_COMPONENT_TYPE_FLOAT)
    {
        tinygltf::Accessor accessor;
        accessor.bufferView =
            addView(elements.data(), elements.size() * sizeof(Element),
                    type == TINYGLTF_TYPE_SCALAR ? TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER : TINYGLTF_TARGET_ARRAY_BUFFER);
        accessor.count = elements.size();
        accessor.type = type;
        accessor.componentType = componentType;
        _gltf.accessors.push_back(accessor);
        return _gltf.accessors.size() - 1;
    }

    int addPositions(const std::vector<osg::Vec3d>& points)
    {
        const std::vector<osg::Vec3f> floats(points.begin(), points.end());
        osg::BoundingBoxf box;
        for (const osg::Vec3f& point : floats)
            box.expandBy(point);
        if (!std::isfinite(box.radius2()))
            throw std::runtime_error("A mesh is too large for the floats of a .glb file.");
        const int index = addAccessor(floats, TINYGLTF_TYPE_VEC3);
        _gltf.accessors[index].minValues = {box.xMin(), box.yMin(), box.zMin()};
        _gltf.accessors[index].maxValues = {box.xMax(), box.yMax(), box.zMax()};
        return index;
    }

    tinygltf::Primitive primitiveOf(Surface surface)
    {
        tinygltf::Primitive primitive;
        primitive.mode = TINYGLTF_MODE_TRIANGLES;
        primitive.attributes["POSITION"] = addPositions(surface.points);
        if (!surface.normals.empty())
            primitive.attributes["NORMAL"] = addAccessor(surface.normals, TINYGLTF_TYPE_VEC3);
        if (surface.colors.size() > 1)
            primitive.attributes["COLOR_0"] = addAccessor(surface.colors, TINYGLTF_TYPE_VEC4);
        if (textureOf(surface.finish) >= 0)
        {
            // An image of glTF starts at its top.
            for (osg::Vec2& texCoord : surface.texCoords)
                texCoord.y() = 1.0f - texCoord.y();
            primitive.attributes["TEXCOORD_0"] = addAccessor(surface.texCoords, TINYGLTF_TYPE_VEC2);
        }
        primitive.indices =
            surface.points.size() < UINT16_MAX
                ? addAccessor(std::vector<std::uint16_t>(surface.indices.begin(), surface.indices.end()),
                              TINYGLTF_TYPE_SCALAR, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT)
                : addAccessor(surface.indices, TINYGLTF_TYPE_SCALAR, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
        primitive.material = materialOf(surface);
        return primitive;
    }

    /** -1 if it has none. */
    int textureOf(const Finish& finish)
    {
        const auto [known, isNew] = _textures.try_emplace(finish.texture.get(), -1);
        if (!isNew || !finish.texture)
            return known->second;
        const std::string png = pngOf(*finish.texture->getImage());
        if (png.empty())
        {
            OSG_WARN << "osgSDF: The .glb file leaves out the texture \"" << finish.texture->getImage()->getFileName()
                     << "\", which cannot be made a PNG image." << std::endl;
            return -1;
        }
        tinygltf::Image& image = _gltf.images.emplace_back();
        image.bufferView = addView(png.data(), png.size(), 0);
        image.mimeType = "image/png";
        tinygltf::Sampler& sampler = _gltf.samplers.emplace_back();
        sampler.wrapS = wrapOf(finish.texture->getWrap(osg::Texture::WRAP_S));
        sampler.wrapT = wrapOf(finish.texture->getWrap(osg::Texture::WRAP_T));
        tinygltf::Texture& texture = _gltf.textures.emplace_back();
        return known->second = texture.source = texture.sampler = _gltf.textures.size() - 1;
    }

    void extend(tinygltf::Material& material, const std::string& extension, const std::string& key, double value)
    {
        material.extensions[extension] = tinygltf::Value(tinygltf::Value::Object{{key, tinygltf::Value(value)}});
        if (std::count(_gltf.extensionsUsed.begin(), _gltf.extensionsUsed.end(), extension) == 0)
            _gltf.extensionsUsed.push_back(extension);
    }

    int materialOf(const Surface& surface)
    {
        const Finish& finish = surface.finish;
        const osg::Vec4 color = surface.colors.size() == 1 ? surface.colors[0] : osg::Vec4(1, 1, 1, 1);
        const bool blends = std::any_of(surface.colors.begin(), surface.colors.end(),
                                        [](const osg::Vec4& each) { return each.a() < 1.0f; }) ||
                            (textureOf(finish) >= 0 && finish.texture->getImage()->isImageTranslucent());
        const auto [known, isNew] = _materials.try_emplace({finish, color, blends}, _gltf.materials.size());
        if (!isNew)
            return known->second;
        tinygltf::Material& material = _gltf.materials.emplace_back();
        material.name = "Material " + std::to_string(_gltf.materials.size());
        material.pbrMetallicRoughness.baseColorFactor = {color.r(), color.g(), color.b(), color.a()};
        material.pbrMetallicRoughness.baseColorTexture.index = textureOf(finish);
        material.pbrMetallicRoughness.metallicFactor = finish.metallic;
        material.pbrMetallicRoughness.roughnessFactor = finish.roughness;
        material.alphaMode = blends ? "BLEND" : "OPAQUE";
        material.doubleSided = finish.isDoubleSided;
        const osg::Vec3d emission = finish.emission;
        const double strength = std::max({1.0, emission.x(), emission.y(), emission.z()});
        material.emissiveFactor = {emission.x() / strength, emission.y() / strength, emission.z() / strength};
        if (strength > 1.0)
            extend(material, "KHR_materials_emissive_strength", "emissiveStrength", strength);
        if (finish.transmission > 0.0)
            extend(material, "KHR_materials_transmission", "transmissionFactor", finish.transmission);
        if (finish.ior != Finish().ior)
            extend(material, "KHR_materials_ior", "ior", finish.ior);
        return known->second;
    }

    tinygltf::Model _gltf;
    std::map<std::tuple<Finish, osg::Vec4, bool>, int> _materials;
    std::map<const osg::Texture2D*, int> _textures;
};

class GlbWriter : public ModelWriter
{
public:
    GlbWriter() : ModelWriter("glb", "Binary glTF 2.0") {}

    const char* className() const override { return "osgSDF glTF writer"; }

private:
    std::string encode(const Model& model) const override
    {
        const double meters = model.unit == osgSDF::Unit::Unspecified ? 1.0 : getMetersPerUnit(model.unit);
        // The vertices are in metres with Y up too, so a part that stands still has a node with no transform.
        const osg::Matrixd gltfFromScene(meters, 0, 0, 0, 0, 0, -meters, 0, 0, meters, 0, 0, 0, 0, 0, 1);
        const osg::Matrixd sceneFromGltf = osg::Matrixd::inverse(gltfFromScene);
        Asset asset;
        std::map<std::pair<std::size_t, osg::Matrixd>, int> meshes;
        for (const auto& [solid, matrix] : model.placements)
        {
            osg::Matrixd baked = gltfFromScene;
            std::optional<tinygltf::Node> node = nodeWith(sceneFromGltf * matrix * gltfFromScene);
            if (!node)
            {
                baked = matrix * gltfFromScene;
                node = nodeWith(osg::Matrixd::translate(baked.getTrans()));
                baked.setTrans(0, 0, 0);
            }
            const auto [mesh, isNew] = meshes.try_emplace({solid, baked});
            if (isNew)
                mesh->second = asset.addMesh(model.solids[solid], baked);
            asset.addNode(*node, mesh->second);
        }
        return asset.bytes();
    }
};

}

REGISTER_OSGPLUGIN(glb, GlbWriter)

}
