#include "Surface.h"

#include <osgSDF/Material>

#include <osg/Material>
#include <osg/TriangleIndexFunctor>
#include <osg/UserDataContainer>
#include <osg/ValueObject>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <unordered_map>

namespace exporting {
namespace {

/** Not a number gives 0. */
float saturate(float value)
{
    return value > 0.0f ? std::min(value, 1.0f) : 0.0f;
}

// The transfer function of IEC 61966-2-1.
float linearFromSrgb(float encoded)
{
    return encoded <= 0.04045f ? encoded / 12.92f : std::pow((encoded + 0.055f) / 1.055f, 2.4f);
}

/** OSG's lighting works on colours as they are shown, which is sRGB. */
osg::Vec4 linearColor(osg::Vec4 color, bool isLinear)
{
    for (int i = 0; i < 4; ++i)
        color[i] = saturate(isLinear || i == 3 ? color[i] : linearFromSrgb(color[i]));
    return color;
}

/** An element of an array of any type. What it lacks is taken from `value`. Integers may stand for fractions. */
osg::Vec4d elementOf(const osg::Array& array, unsigned index, osg::Vec4d value, bool isNormalized = false)
{
    if (index >= array.getNumElements())
        throw std::runtime_error("It uses element " + std::to_string(index) + " of an array of " +
                                 std::to_string(array.getNumElements()) + ".");
    const auto read = [&](auto one) {
        const auto* numbers = static_cast<const decltype(one)*>(array.getDataPointer(index));
        for (int i = 0; i < std::min(array.getDataSize(), 4); ++i)
            value[i] = isNormalized ? static_cast<double>(numbers[i]) / one : numbers[i];
        return value;
    };
    switch (array.getDataType())
    {
    case GL_FLOAT:
        return read(1.0f);
    case GL_DOUBLE:
        return read(1.0);
    case GL_BYTE:
        return read(GLbyte(INT8_MAX));
    case GL_UNSIGNED_BYTE:
        return read(GLubyte(UINT8_MAX));
    case GL_SHORT:
        return read(GLshort(INT16_MAX));
    case GL_UNSIGNED_SHORT:
        return read(GLushort(UINT16_MAX));
    case GL_INT:
        return read(GLint(INT32_MAX));
    case GL_UNSIGNED_INT:
        return read(GLuint(UINT32_MAX));
    default:
        throw std::runtime_error("It has an array of an unknown type.");
    }
}

osg::Vec3d xyz(const osg::Vec4d& v)
{
    return {v.x(), v.y(), v.z()};
}

/** What tessellateScene() has attached, or null. */
const osgSDF::Material* ownMaterialOf(const osg::Geometry& geometry)
{
    const osg::UserDataContainer* data = geometry.getUserDataContainer();
    for (unsigned i = 0; data && i < data->getNumUserObjects(); ++i)
        if (const auto* material = dynamic_cast<const osgSDF::Material*>(data->getUserObject(i)))
            return material;
    return nullptr;
}

Finish finishOf(const osgSDF::Material& own, const osg::Material* inherited)
{
    const osg::Material::Face front = osg::Material::FRONT;
    Finish finish;
    finish.emission =
        own.hasEmission() || !inherited ? own.getEmission() : osg::Vec3(xyz(inherited->getEmission(front)));
    for (int i = 0; i < 3; ++i)
    {
        const float emission = finish.emission[i] > 0.0f ? std::min(finish.emission[i], 1e6f) : 0.0f;
        finish.emission[i] = own.isMetallicRoughness() ? emission : linearFromSrgb(emission);
    }
    if (own.isMetallicRoughness())
    {
        finish.metallic = own.getMetallic();
        finish.roughness = own.getRoughness();
        finish.transmission = own.getTransmission();
        finish.ior = own.getIOR();
        return finish;
    }
    const osg::Vec3d specular =
        own.hasSpecular() || !inherited ? osg::Vec3d(own.getSpecular()) : xyz(inherited->getSpecular(front));
    const double shininess = own.hasShininess() || !inherited ? own.getShininess() : inherited->getShininess(front);
    // Walter et al. 2007: a Phong exponent n is like a microfacet width of sqrt(2 / (n + 2)), the roughness squared.
    if (specular.length2() > 0.0 && shininess > 0.0)
        finish.roughness = std::pow(2.0 / (shininess + 2.0), 0.25);
    finish.metallic = own.getReflectivity();
    finish.roughness *= 1.0 - own.getReflectivity();
    return finish;
}

const osg::Texture2D* textureOf(const osg::Geometry& geometry, const osg::StateSet& state)
{
    const auto* texture =
        dynamic_cast<const osg::Texture2D*>(state.getTextureAttribute(0, osg::StateAttribute::TEXTURE));
    const bool isShown = texture && texture->getImage() && geometry.getTexCoordArray(0) &&
                         (state.getTextureMode(0, GL_TEXTURE_2D) & osg::StateAttribute::ON) != 0;
    return isShown ? texture : nullptr;
}

struct CornerList
{
    void operator()(unsigned a, unsigned b, unsigned c)
    {
        if (a != b && b != c && c != a)
            corners.insert(corners.end(), {a, b, c});
    }

    std::vector<unsigned> corners;
};

/** Copies vertices of a geometry to a Surface. */
struct VertexCopier
{
    /** Null unless it is bound. */
    static const osg::Array* bound(const osg::Array* array)
    {
        return array && array->getBinding() != osg::Array::BIND_OFF && array->getNumElements() > 0 ? array : nullptr;
    }

    static osg::Vec4d attributeOf(const osg::Array& array, unsigned set, unsigned vertex)
    {
        const osg::Array::Binding binding = array.getBinding();
        const unsigned index = binding == osg::Array::BIND_OVERALL             ? 0
                               : binding == osg::Array::BIND_PER_PRIMITIVE_SET ? set
                                                                               : vertex;
        return elementOf(array, index, {0, 0, 0, 1}, true);
    }

    void copy(unsigned set, unsigned vertex, Surface& surface) const
    {
        const osg::Vec4d point = elementOf(*geometry.getVertexArray(), vertex, {0, 0, 0, 1});
        surface.points.push_back(xyz(point) / point.w());
        if (!std::isfinite(surface.points.back().length2()))
            throw std::runtime_error("Its vertex " + std::to_string(vertex) + " is not finite.");
        if (normals)
            surface.normals.emplace_back(xyz(attributeOf(*normals, set, vertex)));
        surface.colors.push_back(linearColor(colors ? osg::Vec4(attributeOf(*colors, set, vertex)) : color, isLinear));
        if (!surface.finish.texture)
            return;
        const osg::Vec4 texCoord = elementOf(*geometry.getTexCoordArray(0), vertex, {});
        surface.texCoords.push_back(std::isfinite(texCoord.length2()) ? osg::Vec2(texCoord.x(), texCoord.y())
                                                                      : osg::Vec2());
    }

    const osg::Geometry& geometry;
    const osg::Array* normals;
    const osg::Array* colors;
    osg::Vec4 color;
    bool isLinear;
};

/** If one has no direction, all are dropped, and a viewer shades it flat. */
void normalize(std::vector<osg::Vec3>& normals)
{
    for (osg::Vec3& normal : normals)
        if (!std::isnormal(normal.normalize()))
            return normals.clear();
}

}

Surface surfaceOf(const osg::Geometry& geometry, const osg::StateSet& state)
{
    Surface surface;
    if (!geometry.getVertexArray())
        return surface;
    const osgSDF::Material* own = ownMaterialOf(geometry);
    const auto* inherited = dynamic_cast<const osg::Material*>(state.getAttribute(osg::StateAttribute::MATERIAL));
    surface.finish = finishOf(own ? *own : osgSDF::Material::getDefault(), inherited);
    surface.finish.isDoubleSided = !own && (state.getMode(GL_CULL_FACE) & osg::StateAttribute::ON) == 0;
    surface.finish.texture = textureOf(geometry, state);
    const osg::Material::ColorMode mode = inherited && !own ? inherited->getColorMode() : osg::Material::DIFFUSE;
    const bool hasColors = mode == osg::Material::DIFFUSE || mode == osg::Material::AMBIENT_AND_DIFFUSE;
    const VertexCopier copier{geometry, VertexCopier::bound(geometry.getNormalArray()),
                              hasColors ? VertexCopier::bound(geometry.getColorArray()) : nullptr,
                              inherited ? inherited->getDiffuse(osg::Material::FRONT) : osg::Vec4(1, 1, 1, 1),
                              own && own->isMetallicRoughness()};
    const auto isPerSet = [](const osg::Array* array) {
        return array && array->getBinding() == osg::Array::BIND_PER_PRIMITIVE_SET;
    };

    // For each vertex, 1 more than the index of its latest copy.
    std::vector<unsigned> copies(geometry.getVertexArray()->getNumElements());
    for (unsigned set = 0; set < geometry.getNumPrimitiveSets(); ++set)
    {
        const osg::PrimitiveSet& primitives = *geometry.getPrimitiveSet(set);
        surface.isPartial |= primitives.getMode() < GL_TRIANGLES || primitives.getMode() > GL_POLYGON;
        osg::TriangleIndexFunctor<CornerList> list;
        primitives.accept(list);
        const std::size_t stale = isPerSet(copier.normals) || isPerSet(copier.colors) ? surface.points.size() : 0;
        for (const unsigned vertex : list.corners)
        {
            // This throws for a vertex that is not there.
            if (vertex >= copies.size() || copies[vertex] <= stale)
            {
                copier.copy(set, vertex, surface);
                copies[vertex] = surface.points.size();
            }
            surface.indices.push_back(copies[vertex] - 1);
        }
    }
    normalize(surface.normals);
    if (std::adjacent_find(surface.colors.begin(), surface.colors.end(), std::not_equal_to()) == surface.colors.end())
        surface.colors.resize(1);
    return surface;
}

std::vector<Surface> splitByColor(const Surface& surface)
{
    constexpr std::size_t maxColors = 64;
    std::map<osg::Vec4, std::vector<unsigned>> cornersOfColor;
    double area = 0.0, blendedArea = 0.0;
    for (std::size_t first = 0; surface.colors.size() > 1 && first < surface.indices.size(); first += 3)
    {
        const unsigned a = surface.indices[first], b = surface.indices[first + 1], c = surface.indices[first + 2];
        const double own = ((surface.points[b] - surface.points[a]) ^ (surface.points[c] - surface.points[a])).length();
        area += own;
        blendedArea += surface.colors[a] == surface.colors[b] && surface.colors[b] == surface.colors[c] ? 0.0 : own;
        std::vector<unsigned>& corners = cornersOfColor[surface.colors[surface.colors[b] == surface.colors[c] ? b : a]];
        corners.insert(corners.end(), {a, b, c});
        if (cornersOfColor.size() > maxColors)
            return {surface};
    }
    if (!(blendedArea < 1e-3 * area))
        return {surface};
    std::vector<Surface> parts;
    for (const auto& [color, corners] : cornersOfColor)
    {
        Surface& part = parts.emplace_back();
        part.colors = {color};
        part.finish = surface.finish;
        std::unordered_map<unsigned, unsigned> copies;
        for (const unsigned vertex : corners)
        {
            const auto [copy, isNew] = copies.try_emplace(vertex, part.points.size());
            part.indices.push_back(copy->second);
            if (isNew)
                part.points.push_back(surface.points[vertex]);
            if (isNew && !surface.normals.empty())
                part.normals.push_back(surface.normals[vertex]);
            if (isNew && !surface.texCoords.empty())
                part.texCoords.push_back(surface.texCoords[vertex]);
        }
    }
    return parts;
}

Surface transformed(Surface surface, const osg::Matrixd& matrix)
{
    for (osg::Vec3d& point : surface.points)
        point = point * matrix;
    const osg::Matrixd inverse = osg::Matrixd::inverse(matrix);
    for (osg::Vec3& normal : surface.normals)
        normal = osg::Matrixd::transform3x3(inverse, normal);
    normalize(surface.normals);
    if (determinantOf(matrix) < 0.0)
        std::reverse(surface.indices.begin(), surface.indices.end());
    return surface;
}

double determinantOf(const osg::Matrixd& matrix)
{
    const auto row = [&](int i) { return osg::Vec3d(matrix(i, 0), matrix(i, 1), matrix(i, 2)); };
    return (row(0) ^ row(1)) * row(2);
}

float srgbFromLinear(float linear)
{
    return linear <= 0.0031308f ? 12.92f * linear : 1.055f * std::pow(linear, 1.0f / 2.4f) - 0.055f;
}

}
