#include <osgSDF/field/Records.h>

namespace osgSDF {

void appendLeaf(std::vector<Texel>& texels, const Leaf& leaf, std::uint32_t framePath)
{
    const Arguments& arguments = leaf.arguments;
    texels.push_back({leaf.center.x(), leaf.center.y(), leaf.center.z(), arguments[0]});
    texels.push_back(
        {arguments[1], arguments[2], arguments[3], framePath == none ? -1.0f : static_cast<float>(framePath)});
    for (const osg::Vec3f& row : leaf.rows)
        texels.push_back({row.x(), row.y(), row.z(), 0.0f});
    texels.push_back({leaf.color.r(), leaf.color.g(), leaf.color.b(), leaf.color.a()});
}

void appendFrame(std::vector<Texel>& texels, const Frame& frame, bool isLast)
{
    for (const osg::Vec4f& row : frame.rows)
        texels.push_back({row.x(), row.y(), row.z(), row.w()});
    const auto mirrors = [&](unsigned axis) { return frame.axes & (1u << axis) ? 1.0f : 0.0f; };
    texels.push_back({mirrors(0), mirrors(1), mirrors(2), isLast ? 1.0f : 0.0f});
}

void appendFramePath(std::vector<Texel>& texels, const Tape& tape, std::uint32_t frame)
{
    for (const Frame* step : tape.pathTo(frame))
        appendFrame(texels, *step, step == &tape.frames[frame]);
    texels.resize((texels.size() + texelsPerLeaf - 1) / texelsPerLeaf * texelsPerLeaf);
}

unsigned kindOf(const Leaf& leaf)
{
    static const Declaration* const first = declarations().data();
    return static_cast<unsigned>(leaf.declaration - first);
}

}
