#include <osgSDF/src/render/gpu/ImageTextures.h>

#include <random>

namespace osgSDF {
namespace {

/** In texels. shaders/shading/media.glsl counts on these. */
constexpr int side = worleyNoiseSide;
constexpr int patch = 8;

using Values = std::vector<float>;

std::size_t indexOf(int x, int y, int z)
{
    const auto wrapped = [](int at) { return static_cast<std::size_t>(at + side) % side; };
    return wrapped(x) + side * (wrapped(y) + side * wrapped(z));
}

/** One scattered point in each cell is the top of a dome (Worley, "A cellular texture basis function", 1996). */
Values domes(int cell, std::mt19937& random)
{
    Values heights(std::size_t(side) * side * side, 0.0f);
    const int count = side / cell;
    const auto scattered = [&](int index) {
        return static_cast<float>(cell) * (static_cast<float>(index) + static_cast<float>(random() % 1024) / 1024.0f);
    };
    for (int i = 0; i < count * count * count; ++i)
    {
        const osg::Vec3f top{scattered(i % count), scattered(i / count % count), scattered(i / count / count)};
        const int span = 2 * cell + 1;
        for (int k = 0; k < span * span * span; ++k)
        {
            const int x = static_cast<int>(top.x()) - cell + k % span;
            const int y = static_cast<int>(top.y()) - cell + k / span % span;
            const int z = static_cast<int>(top.z()) - cell + k / span / span;
            float& height = heights[indexOf(x, y, z)];
            height = std::max(height, 1.0f - static_cast<float>((osg::Vec3d(x, y, z) - top).length() / cell));
        }
    }
    return heights;
}

std::vector<unsigned char> makeTexels()
{
    std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): clouds are the same in every run
    Values sum = domes(patch, random);
    for (const auto& [cell, weight] : {std::pair(2 * patch, 0.7f), std::pair(patch / 2, 0.45f)})
    {
        const Values octave = domes(cell, random);
        std::transform(sum.begin(), sum.end(), octave.begin(), sum.begin(),
                       [amplitude = weight](float a, float b) { return a + amplitude * b; });
    }
    const double mean = std::accumulate(sum.begin(), sum.end(), 0.0) / static_cast<double>(sum.size());

    std::vector<unsigned char> texels(sum.size());
    std::transform(sum.begin(), sum.end(), texels.begin(), [&](float value) {
        return static_cast<unsigned char>(std::clamp(128.0 + 210.0 * (value - mean), 0.0, 255.0));
    });
    return texels;
}

}

const std::shared_ptr<const std::vector<unsigned char>>& worleyNoise()
{
    // Never destroyed, as a draw thread may outlive the statics.
    static const auto* const texels = new auto(std::make_shared<const std::vector<unsigned char>>(makeTexels()));
    return *texels;
}

}
