// Reads the triangles of a model, with their colours and textures.

#include <osgSDF/src/model/NamedFiles.h>
#include <osgSDF/src/util/Boxes.h>
#include <osgSDF/src/util/Vectors.h>

#include <osg/Billboard>
#include <osg/Camera>
#include <osg/Geometry>
#include <osg/Material>
#include <osg/TexGen>
#include <osg/TexMat>
#include <osg/Texture2D>
#include <osg/TriangleFunctor>
#include <osg/TriangleIndexFunctor>
#include <osgDB/Registry>
#include <osgDB/fstream>

namespace osgSDF {
namespace {

/** The most rows of all a model's textures together, and the most of one. */
constexpr int maxImageRows = 4096;
constexpr int maxImageSide = 1024;

/** An element of an array of any type. OSG's TriangleFunctor reads only a Vec3Array. */
struct ElementReader : osg::ConstValueVisitor
{
    using osg::ConstValueVisitor::apply;
    void apply(const osg::Vec2& v) override { element = osg::Vec4(v.x(), v.y(), 0.0f, 1.0f); }
    void apply(const osg::Vec2d& v) override { element = osg::Vec4d(v.x(), v.y(), 0.0, 1.0); }
    void apply(const osg::Vec3& v) override { element = osg::Vec4(v, 1.0f); }
    void apply(const osg::Vec3d& v) override { element = osg::Vec4d(v, 1.0); }
    void apply(const osg::Vec4& v) override { element = v; }
    void apply(const osg::Vec4d& v) override { element = v; }
    void apply(const osg::Vec4ub& v) override { element = osg::Vec4d(v.r(), v.g(), v.b(), v.a()) / 255.0; }

    static osg::Vec4d read(const osg::Array& array, unsigned index, const osg::Vec4d& otherwise)
    {
        ElementReader reader;
        reader.element = otherwise;
        if (index < array.getNumElements())
            array.accept(index, reader);
        return reader.element;
    }

    osg::Vec4d element;
};

/** How one drawable looks, under the state above it. */
struct Look
{
    osg::Vec4d color{1, 1, 1, 1};
    const osg::Array* colors = nullptr;
    const osg::Array* texCoords = nullptr;
    osg::Matrixd textureMatrix;
    int image = -1;
};

struct CornerList
{
    void operator()(const osg::Vec3d& a, const osg::Vec3d& b, const osg::Vec3d& c,
                    const std::array<unsigned, 3>& indices = {}) const
    {
        const std::array corners{a, b, c};
        for (int turn = 0; turn < 3 && model->corners.size() <= 3 * mostModelTriangles + 2; ++turn)
        {
            const int i = isMirrored ? 2 - turn : turn;
            model->corners.push_back(corners[i] * matrix);
            const osg::Vec4d color =
                look.colors ? ElementReader::read(*look.colors, indices[i], look.color) : look.color;
            const auto fraction = [&](int channel) {
                return color[channel] > 0.0 ? std::min(color[channel], 1.0) : 0.0;
            };
            add(model->colors, {fraction(0), fraction(1), fraction(2)}, {1, 1, 1});
            const osg::Vec4d place = look.image < 0
                                         ? osg::Vec4d()
                                         : ElementReader::read(*look.texCoords, indices[i], {}) * look.textureMatrix;
            add(model->texCoords,
                place.length() < largestNumber ? osg::Vec3d(place.x(), place.y(), look.image)
                                               : osg::Vec3d(0, 0, look.image),
                {0, 0, -1});
        }
    }
    void operator()(unsigned a, unsigned b, unsigned c) const
    {
        (*this)(vertexAt(a), vertexAt(b), vertexAt(c), {a, b, c});
    }

    /** A list stays empty for as long as all its entries would be `usual`. */
    void add(std::vector<osg::Vec3d>& list, const osg::Vec3d& entry, const osg::Vec3d& usual) const
    {
        if (list.empty() && entry == usual)
            return;
        list.resize(model->corners.size() - 1, usual);
        list.push_back(entry);
    }

    osg::Vec3d vertexAt(unsigned index) const
    {
        const osg::Vec4d vertex = ElementReader::read(*vertices, index, {NAN, NAN, NAN, 1.0});
        return xyz(vertex) / vertex.w();
    }

    Model* model = nullptr;
    const osg::Array* vertices = nullptr;
    osg::Matrixd matrix;
    bool isMirrored = false;
    Look look;
};

/** Collects the triangles that a viewer would show: the active children, and the finest level of detail. */
struct Collector : osg::NodeVisitor
{
    Collector() : osg::NodeVisitor(TRAVERSE_ACTIVE_CHILDREN) {}

    void apply(osg::Camera& /*overlay*/) override {}
    void apply(osg::Billboard& billboard) override
    {
        for (unsigned i = 0; takesBillboards && i < billboard.getNumDrawables(); ++i)
            if (const osg::Drawable* drawable = billboard.getDrawable(i))
                add(*drawable, billboard.getPosition(i));
    }
    void apply(osg::Drawable& drawable) override { add(drawable, {}); }

    void add(const osg::Drawable& drawable, const osg::Vec3& position)
    {
        const osg::Matrixd matrix = osg::Matrixd::translate(position) * osg::computeLocalToWorld(getNodePath());
        const osg::Array* vertices = drawable.asGeometry() ? drawable.asGeometry()->getVertexArray() : nullptr;
        const auto visitWith = [&](auto functor) {
            static_cast<CornerList&>(functor) = {&model, vertices, matrix, isMirroring(matrix), lookOf(drawable)};
            drawable.accept(functor);
        };
        vertices ? visitWith(osg::TriangleIndexFunctor<CornerList>()) : visitWith(osg::TriangleFunctor<CornerList>());
    }

    Look lookOf(const osg::Drawable& drawable)
    {
        const osg::ref_ptr<osg::StateSet> state = new osg::StateSet;
        for (const osg::Node* node : getNodePath())
            if (node->getStateSet())
                state->merge(*node->getStateSet());
        if (drawable.getStateSet())
            state->merge(*drawable.getStateSet());

        Look look;
        const osg::Geometry* geometry = drawable.asGeometry();
        const osg::Array* colors = geometry ? geometry->getColorArray() : nullptr;
        const auto* material = dynamic_cast<const osg::Material*>(state->getAttribute(osg::StateAttribute::MATERIAL));
        const osg::Material::ColorMode mode = material ? material->getColorMode() : osg::Material::DIFFUSE;
        if (material)
            look.color = material->getDiffuse(osg::Material::FRONT);
        if (colors && (mode == osg::Material::DIFFUSE || mode == osg::Material::AMBIENT_AND_DIFFUSE))
        {
            look.color = ElementReader::read(*colors, 0, look.color);
            look.colors = colors->getBinding() == osg::Array::BIND_PER_VERTEX ? colors : nullptr;
        }

        const auto* texture =
            dynamic_cast<const osg::Texture2D*>(state->getTextureAttribute(0, osg::StateAttribute::TEXTURE));
        look.texCoords = geometry ? geometry->getTexCoordArray(0) : nullptr;
        // Generated coordinates, such as those of a reflection, do not belong to the surface.
        if (!texture || !texture->getImage() || !texture->getImage()->data() || !look.texCoords ||
            (state->getTextureMode(0, GL_TEXTURE_GEN_S) & osg::StateAttribute::ON) != 0)
            return look;
        if (const auto* matrix =
                dynamic_cast<const osg::TexMat*>(state->getTextureAttribute(0, osg::StateAttribute::TEXMAT)))
            look.textureMatrix = matrix->getMatrix();
        const auto index = std::find(images.begin(), images.end(), texture->getImage()) - images.begin();
        if (index == static_cast<std::ptrdiff_t>(images.size()) && index < maxImageRows)
            images.push_back(texture->getImage());
        look.image = index < maxImageRows ? static_cast<int>(index) : -1;
        return look;
    }

    bool takesBillboards = true;
    Model model;
    std::vector<const osg::Image*> images;
};

/** Resamples the images into a column of squares. */
std::shared_ptr<const Raster> stacked(const std::vector<const osg::Image*>& images)
{
    const auto count = static_cast<int>(images.size());
    int side = 1;
    for (const osg::Image* image : images)
        side = std::max({side, image->s(), image->t()});
    side = std::min({side, maxImageSide, maxImageRows / count});
    Raster raster{side, side * count, 4, {}};
    for (const osg::Image* image : images)
        for (int texel = 0; texel < side * side; ++texel)
        {
            const int column = texel % side, row = texel / side;
            osg::Vec4 sum;
            for (const osg::Vec2 within : {osg::Vec2(0.25f, 0.25f), {0.75f, 0.25f}, {0.25f, 0.75f}, {0.75f, 0.75f}})
                sum += image->getColor(static_cast<unsigned>((column + within.x()) / side * image->s()),
                                       static_cast<unsigned>((row + within.y()) / side * image->t()));
            // Whole bytes are saved as such.
            for (const float value : {sum.r(), sum.g(), sum.b(), 4.0f})
                raster.values.push_back(value > 0.0f ? std::round(std::min(value, 4.0f) * 63.75f) / 255.0f : 0.0f);
        }
    return std::make_shared<const Raster>(std::move(raster));
}

bool isMarkedUpright(const std::string& path)
{
    osgDB::ifstream file(path.c_str(), std::ios::binary);
    std::string tail(uprightObjMark.size() + 8, ' ');
    file.seekg(-static_cast<std::streamoff>(tail.size()), std::ios::end);
    file.read(tail.data(), static_cast<std::streamsize>(tail.size()));
    return tail.find(uprightObjMark) != std::string::npos;
}

Model collect(const osg::Node& node, const std::string& title, bool takesBillboards)
{
    Collector collector;
    collector.takesBillboards = takesBillboards;
    const_cast<osg::Node&>(node).accept(collector);
    const std::vector<osg::Vec3d>& corners = collector.model.corners;
    if (corners.empty())
        throw Error(title + " has no triangles.");
    if (corners.size() > 3 * mostModelTriangles)
        throw Error(title + " has more than the limit of " + std::to_string(mostModelTriangles) + " triangles.");
    if (!std::all_of(corners.begin(), corners.end(), [](const osg::Vec3d& p) { return p.length() <= largestNumber; }))
        throw Error(title + " has a vertex that is missing, is not a number, or is over 1e15.");
    if (!collector.model.texCoords.empty())
        collector.model.images = stacked(collector.images);
    return std::move(collector.model);
}

}

Model modelOf(const osg::Node& node, const std::string& title)
{
    return collect(node, title, true);
}

Model groundOf(const osg::Node& terrain)
{
    return collect(terrain, "The terrain", false);
}

Entry modelEntry(const std::string& name, const osgDB::Options* options)
{
    const OpenFile file(name, options);
    // The scene's own options say what kind of file that is, so only those that find files are passed on.
    const osgDB::Options* usual = osgDB::Registry::instance()->getOptions();
    const osg::ref_ptr<osgDB::Options> own = usual ? usual->cloneOptions() : new osgDB::Options;
    if (options)
    {
        own->getDatabasePathList() = options->getDatabasePathList();
        own->setFindFileCallback(options->getFindFileCallback());
        own->setReadFileCallback(options->getReadFileCallback());
    }
    own->setBuildKdTreesHint(osgDB::Options::DO_NOT_BUILD_KDTREES);
    if (isMarkedUpright(file.path()))
        own->setOptionString(own->getOptionString() + " noRotation");
    const std::string title = "The model \"" + name + "\"";
    const osg::ref_ptr<osg::Node> node =
        file.read([&](auto& reader) { return reader.readNode(name, own.get()); }).getNode();
    if (!node)
        throw file.failure(title + " cannot be read.");
    return {name, {}, {}, {}, std::make_shared<const Model>(modelOf(*node, title)), file.path()};
}

}
