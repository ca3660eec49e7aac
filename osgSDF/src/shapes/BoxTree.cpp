#include <osgSDF/src/shapes/BoxTree.h>

namespace osgSDF {
namespace {

/** Splits at the median of the longest axis. */
void addNode(std::vector<Texel>& table, BoxedItem* first, BoxedItem* last, std::ptrdiff_t itemsInLeaf)
{
    osg::BoundingBoxd box, centers;
    std::for_each(first, last,
                  [&](const BoxedItem& item) { box.expandBy(item.box), centers.expandBy(item.box.center()); });
    const bool isLeaf = last - first <= itemsInLeaf;
    const std::size_t at = table.size();
    table.insert(table.end(), {texelOf(box._min), texelOf(box._max, isLeaf ? static_cast<double>(last - first) : 0.0)});
    if (isLeaf)
        std::for_each(first, last, [&](const BoxedItem& item) {
            table.insert(table.end(), item.texels.begin(), item.texels.end());
        });
    else
    {
        const osg::Vec3d sides = centers._max - centers._min;
        const auto axis = static_cast<int>(std::max_element(sides.ptr(), sides.ptr() + 3) - sides.ptr());
        BoxedItem* const middle = first + (last - first) / 2;
        std::nth_element(first, middle, last, [&](const BoxedItem& a, const BoxedItem& b) {
            return a.box.center()[axis] < b.box.center()[axis];
        });
        addNode(table, first, middle, itemsInLeaf);
        addNode(table, middle, last, itemsInLeaf);
    }
    table[at][3] = static_cast<float>(table.size() - at);
}

}

void appendBoxTree(std::vector<Texel>& table, std::vector<BoxedItem> items, std::ptrdiff_t itemsInLeaf)
{
    addNode(table, items.data(), items.data() + items.size(), itemsInLeaf);
}

}
