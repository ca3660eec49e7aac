#include <osgSDF/src/render/scene/FragmentAtlas.h>

#include <numeric>

namespace osgSDF {
namespace {

/** As in shaders/passes/merge.frag. */
constexpr int tileSize = 32;

Rectangle intersection(const Rectangle& a, const Rectangle& b)
{
    const int x = std::max(a[0], b[0]), y = std::max(a[1], b[1]);
    return {x, y, std::min(a[0] + a[2], b[0] + b[2]) - x, std::min(a[1] + a[3], b[1] + b[3]) - y};
}

/** A rectangle with no width is empty. */
Rectangle around(const Rectangle& a, const Rectangle& b)
{
    const int x = std::min(a[0], b[0]), y = std::min(a[1], b[1]);
    return a[2] <= 0 ? b
                     : Rectangle{x, y, std::max(a[0] + a[2], b[0] + b[2]) - x, std::max(a[1] + a[3], b[1] + b[3]) - y};
}

/** On shelves, from the tallest down. Returns each one's rectangle in the atlas, or none if they do not fit. */
std::vector<Rectangle> pack(const std::vector<LayerEntry>& entries, FragmentAtlas& atlas, int maxHeight)
{
    std::vector<std::size_t> order(entries.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](auto a, auto b) { return entries[a].window[3] > entries[b].window[3]; });
    std::vector<Rectangle> places(entries.size());
    int x = atlas.width, y = 0;
    for (const std::size_t index : order)
    {
        const Rectangle& window = entries[index].window;
        if (x + window[2] > atlas.width)
            std::tie(x, y, atlas.height) = std::tuple(0, atlas.height, atlas.height + window[3]);
        if (atlas.height > maxHeight)
            return {};
        places[index] = {std::exchange(x, x + window[2]), y, window[2], window[3]};
    }
    return places;
}

void makeTable(const std::vector<LayerEntry>& entries, const std::vector<Rectangle>& places, FragmentAtlas& atlas)
{
    const Rectangle& piece = atlas.piece;
    const int columns = (piece[2] - 1) / tileSize + 1, rows = (piece[3] - 1) / tileSize + 1;
    std::vector<Texel> texels(static_cast<std::size_t>(columns) * rows);
    std::vector<std::vector<Texel>> lists(texels.size());
    for (std::size_t i = 0; i < entries.size(); ++i)
    {
        const auto [atlasX, atlasY, width, height] = places[i];
        const int x = entries[i].window[0] - piece[0], y = entries[i].window[1] - piece[1];
        FragmentAtlas::Run& run = atlas.runs[entries[i].node];
        run = {run.count == 0 ? static_cast<int>(texels.size()) : run.first, run.count + 1,
               around(run.region, places[i])};
        texels.push_back(texelOf(atlasX + 4096 * atlasY, width + 4096 * height, x + 4096 * y,
                                 static_cast<double>(entries[i].instance)));
        for (int row = y / tileSize; row <= (y + height - 1) / tileSize; ++row)
            for (int column = x / tileSize; column <= (x + width - 1) / tileSize; ++column)
                lists[static_cast<std::size_t>(row) * columns + column].push_back(texels.back());
    }
    for (std::size_t tile = 0; tile < lists.size(); ++tile)
    {
        texels[tile] =
            texelOf(static_cast<double>(texels.size()), static_cast<double>(texels.size() + lists[tile].size()));
        texels.insert(texels.end(), lists[tile].begin(), lists[tile].end());
    }
    atlas.table = std::make_shared<AppendBuffer<Texel>>();
    atlas.table->append(texels);
}

}

void forEachAtlas(const std::vector<LayerEntry>& entries, std::size_t nodeCount, int width, int maxHeight,
                  const std::function<void(const FragmentAtlas&)>& use)
{
    FragmentAtlas atlas{{}, width};
    for (const LayerEntry& entry : entries)
        atlas.piece = around(atlas.piece, entry.window);
    const Rectangle& piece = atlas.piece;
    const std::vector<Rectangle> places =
        piece[2] <= width && piece[3] <= maxHeight ? pack(entries, atlas, maxHeight) : std::vector<Rectangle>();
    if (!places.empty())
    {
        atlas.runs.resize(nodeCount);
        makeTable(entries, places, atlas);
        return use(atlas);
    }
    // A million instances on one pixel are left out.
    if (piece[2] * piece[3] <= 1)
        return;
    const int axis = piece[2] > piece[3] ? 0 : 1;
    std::array halves{piece, piece};
    halves[0][2 + axis] /= 2;
    halves[1][axis] += halves[0][2 + axis];
    halves[1][2 + axis] -= halves[0][2 + axis];
    for (const Rectangle& half : halves)
    {
        std::vector<LayerEntry> within;
        for (LayerEntry entry : entries)
            if (entry.window = intersection(entry.window, half); entry.window[2] > 0 && entry.window[3] > 0)
                within.push_back(entry);
        forEachAtlas(within, nodeCount, width, maxHeight, use);
    }
}

}
