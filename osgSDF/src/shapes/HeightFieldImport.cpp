// Makes a HeightField of the ground that a host already has: HeightField::setHeights and setTerrain.

#include <osgSDF/HeightField>

#include <osgSDF/src/model/NamedFiles.h>
#include <osgSDF/src/model/PropertyTable.h>
#include <osgSDF/src/util/Boxes.h>

#include <osg/Shape>

namespace osgSDF {
namespace {

constexpr int maxColorSide = 2048;

/** Points in rows and columns, seen from above. */
struct Lattice
{
    osg::Vec2d first, step;
    int columns, rows;
};

/** The highest triangle over a point. */
struct Sample
{
    double height = -infinity;
    std::size_t triangle = 0;
    osg::Vec3f weights;
};

/** A point that has no triangle over it takes after the nearest that has. Throws Error if none has. */
std::vector<Sample> sampleFromAbove(const Model& model, const Lattice& lattice)
{
    std::vector<Sample> samples(static_cast<std::size_t>(lattice.columns) * lattice.rows);
    for (std::size_t triangle = 0; triangle < model.corners.size(); triangle += 3)
    {
        std::array<osg::Vec3d, 3> corners;
        osg::BoundingBoxd box;
        for (int i = 0; i < 3; ++i)
        {
            const osg::Vec3d& corner = model.corners[triangle + i];
            box.expandBy(corners[i] = {(corner.x() - lattice.first.x()) / lattice.step.x(),
                                       (corner.y() - lattice.first.y()) / lattice.step.y(), corner.z()});
        }
        const double area = ((corners[1] - corners[0]) ^ (corners[2] - corners[0])).z();
        box = grown(box, 1e-6).intersect({0, 0, -infinity, lattice.columns - 1.0, lattice.rows - 1.0, infinity});
        for (auto y = static_cast<int>(std::ceil(box.yMin())); std::abs(area) > 1e-12 && y <= box.yMax(); ++y)
            for (auto x = static_cast<int>(std::ceil(box.xMin())); x <= box.xMax(); ++x)
            {
                const osg::Vec3d point(x, y, 0.0);
                osg::Vec3d weights;
                for (int i = 0; i < 3; ++i)
                    weights[i] = ((corners[(i + 1) % 3] - point) ^ (corners[(i + 2) % 3] - point)).z() / area;
                const double height = weights * osg::Vec3d(corners[0].z(), corners[1].z(), corners[2].z());
                Sample& sample = samples[static_cast<std::size_t>(y) * lattice.columns + x];
                if (std::min({weights.x(), weights.y(), weights.z()}) > -1e-5 && height > sample.height)
                    sample = {height, triangle, weights};
            }
    }

    std::vector<std::size_t> queue;
    for (std::size_t i = 0; i < samples.size(); ++i)
        if (samples[i].height > -infinity)
            queue.push_back(i);
    if (queue.empty())
        throw Error("The terrain has no triangle that faces up or down.");
    const auto columns = static_cast<std::size_t>(lattice.columns);
    for (std::size_t next = 0; next < queue.size() && queue.size() < samples.size(); ++next)
    {
        const std::size_t i = queue[next];
        for (const std::size_t beside :
             {i % columns > 0 ? i - 1 : i, (i + 1) % columns > 0 ? i + 1 : i, i - columns, i + columns})
            if (beside < samples.size() && samples[beside].height == -infinity)
                samples[queue.emplace_back(beside)] = samples[i];
    }
    return samples;
}

osg::Vec3f colorOf(const Model& model, const Sample& sample)
{
    const auto blend = [&](const std::vector<osg::Vec3d>& list) {
        return list[sample.triangle] * sample.weights[0] + list[sample.triangle + 1] * sample.weights[1] +
               list[sample.triangle + 2] * sample.weights[2];
    };
    const osg::Vec3f color = model.colors.empty() ? osg::Vec3d(1, 1, 1) : blend(model.colors);
    const int square = model.images ? static_cast<int>(model.texCoords[sample.triangle].z()) : -1;
    if (square < 0)
        return color;
    const osg::Vec3d place = blend(model.texCoords);
    const int side = model.images->width;
    return osg::componentMultiply(color, repeatingColor(*model.images, place.x(), place.y(), square * side, side));
}

osg::ref_ptr<osg::Image> colorsOf(const Model& model, const osg::BoundingBoxd& box, int side)
{
    const osg::Vec2d size(box.xMax() - box.xMin(), box.yMax() - box.yMin());
    const auto count = [&](double length) {
        return std::max(1, static_cast<int>(side * length / std::max(size.x(), size.y())));
    };
    const osg::Vec2d step(size.x() / count(size.x()), size.y() / count(size.y()));
    osg::ref_ptr<osg::Image> image = new osg::Image;
    image->allocateImage(count(size.x()), count(size.y()), 1, GL_RGB, GL_UNSIGNED_BYTE);
    unsigned char* byte = image->data();
    for (const Sample& sample :
         sampleFromAbove(model, {osg::Vec2d(box.xMin(), box.yMin()) + step / 2, step, image->s(), image->t()}))
        for (const float channel : colorOf(model, sample)._v)
            *byte++ = static_cast<unsigned char>(std::lround(255.0f * std::clamp(channel, 0.0f, 1.0f)));
    return image;
}

/** `placing` takes the first sample at height 0 to its place. */
bool setGround(HeightField& field, const std::vector<double>& heights, const Lattice& lattice,
               const osg::Matrixd& placing)
{
    const auto [lowest, highest] = std::minmax_element(heights.begin(), heights.end());
    const osg::Vec3d size(lattice.step.x() * (lattice.columns - 1), lattice.step.y() * (lattice.rows - 1),
                          *highest > *lowest ? *highest - *lowest : 1.0);
    const osg::ref_ptr<osg::Image> image = new osg::Image;
    image->allocateImage(lattice.columns, lattice.rows, 1, GL_LUMINANCE, GL_FLOAT);
    std::transform(heights.begin(), heights.end(), reinterpret_cast<float*>(image->data()),
                   [&, least = *lowest](double height) { return static_cast<float>((height - least) / size.z()); });
    if (!field.setImage(image.get()))
        return false;
    field.setSize(size);
    field.setBase(0.1 * std::max(size.x(), size.y()));
    return field.setMatrix(osg::Matrixd::translate(size.x() / 2, size.y() / 2, *lowest) * placing);
}

}

bool HeightField::setHeights(const osg::HeightField& heights)
{
    const Lattice lattice{{},
                          {heights.getXInterval(), heights.getYInterval()},
                          static_cast<int>(heights.getNumColumns()),
                          static_cast<int>(heights.getNumRows())};
    return trySetting(*this,
                      [&] {
                          if (lattice.columns < 2 || lattice.rows < 2 ||
                              !(lattice.step.x() > 0.0 && lattice.step.y() > 0.0))
                              throw Error("The osg::HeightField needs 2 x 2 heights, and intervals over 0.");
                      }) &&
           setGround(*this, {heights.getFloatArray()->begin(), heights.getFloatArray()->end()}, lattice,
                     osg::Matrixd::rotate(heights.getRotation()) * osg::Matrixd::translate(heights.getOrigin()));
}

bool HeightField::setTerrain(const osg::Node& terrain, unsigned resolution)
{
    Lattice lattice{};
    std::vector<double> heights;
    osg::ref_ptr<osg::Image> colors;
    const bool isSampled = trySetting(*this, [&] {
        if (resolution < 2 || resolution > 4097)
            throw Error("The resolution of a terrain must lie between 2 and 4097.");
        const Model model = groundOf(terrain);
        osg::BoundingBoxd box;
        for (const osg::Vec3d& corner : model.corners)
            box.expandBy(corner);
        const osg::Vec2d size(box.xMax() - box.xMin(), box.yMax() - box.yMin());
        if (!(size.x() > 0.0 && size.y() > 0.0))
            throw Error("The terrain covers no area, seen from above.");
        const auto cells = [&](double length) {
            return std::max(1, static_cast<int>(std::lround((resolution - 1) * length / std::max(size.x(), size.y()))));
        };
        lattice = {{box.xMin(), box.yMin()},
                   {size.x() / cells(size.x()), size.y() / cells(size.y())},
                   cells(size.x()) + 1,
                   cells(size.y()) + 1};
        for (const Sample& sample : sampleFromAbove(model, lattice))
            heights.push_back(sample.height);
        const int texels = model.images ? static_cast<int>(std::sqrt(model.images->width * model.images->height)) : 0;
        if (model.images || !model.colors.empty())
            colors = colorsOf(model, box, std::min(std::max(static_cast<int>(resolution), 2 * texels), maxColorSide));
    });
    return isSampled &&
           setGround(*this, heights, lattice, osg::Matrixd::translate(lattice.first.x(), lattice.first.y(), 0.0)) &&
           setColors(colors.get());
}

}
