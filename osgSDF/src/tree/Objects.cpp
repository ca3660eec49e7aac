#include <osgSDF/src/tree/Objects.h>

namespace osgSDF {
namespace {

constexpr std::uint32_t none = UINT32_MAX;

/** In place of a group: a cutter or another operand that only modifies, so it goes into each object of its operator. */
constexpr std::uint32_t tool = none;

class Splitter
{
public:
    Splitter(const FlatTree& tree, const Materials& materials)
        : _nodes(tree.nodes), _materials(materials), _infos(_nodes.size())
    {
        for (auto index = static_cast<std::uint32_t>(_nodes.size()); index-- > 0;)
            summarize(index);
        for (std::uint32_t index = 0; index < _nodes.size(); ++index)
            groupChildren(index);
    }

    std::vector<ObjectNodes> run()
    {
        std::map<std::uint32_t, Walls> groups;
        for (std::uint32_t index = 0; index < _nodes.size(); ++index)
            if (isLeaf(index) && _infos[index].group != tool)
                groups[_infos[index].group] |= _infos[index].walls | _infos[index].toolWalls;

        std::vector<ObjectNodes> objects;
        const auto isOpaque = [&](std::uint32_t group) { return groups.at(group) == opaque && !isMedium(group); };
        if (ObjectNodes rest = objectOf(BlendClass::Opaque, isOpaque); !rest.nodes.empty())
            objects.push_back(std::move(rest));
        for (const auto& [group, walls] : groups)
        {
            if (isOpaque(group))
                continue;
            if (objects.size() == maxObjects)
                throw Error("it has more than " + std::to_string(maxObjects) +
                            " solids, counting each translucent one, each medium, and all opaque parts as one. "
                            "Put several in one Union, and give that the Extinction");
            const BlendClass blendClass = isMedium(group)        ? BlendClass::Medium
                                          : walls == translucent ? BlendClass::Translucent
                                                                 : BlendClass::Mixed;
            objects.push_back(objectOf(blendClass, [own = group](std::uint32_t other) { return other == own; }));
        }
        std::stable_sort(objects.begin(), objects.end(),
                         [](const ObjectNodes& a, const ObjectNodes& b) { return a.blendClass < b.blendClass; });
        return objects;
    }

private:
    using Walls = unsigned;
    static constexpr Walls opaque = 1;
    static constexpr Walls translucent = 2;

    struct NodeInfo
    {
        std::uint32_t parent = none;
        /** The topmost node of its object. */
        std::uint32_t group = 0;
        /** Something is split off, here or below. */
        bool separates = false;
        /** The kinds of wall at and below the node, and those that tools above it add. */
        Walls walls = 0;
        Walls toolWalls = 0;
    };

    const ShapeType& typeAt(std::uint32_t index) const { return typeOf(*_nodes[index].shape); }
    bool isLeaf(std::uint32_t index) const { return _nodes[index].end == index + 1; }
    bool isMedium(std::uint32_t index) const { return _materials.of(index).medium->getExtinction() > 0.0; }
    bool hasOwnExtinction(std::uint32_t index) const
    {
        const Medium* own = _nodes[index].shape->getMedium();
        return own && own->hasExtinction();
    }

    void summarize(std::uint32_t index)
    {
        NodeInfo& info = _infos[index];
        info.separates = hasOwnExtinction(index) || typeAt(index).isAssembly();
        if (const ResolvedMaterial& material = _materials.of(index); isLeaf(index) && !material.isOfCut)
            info.walls =
                std::abs(material.opacity) < 1.0 || material.surface->getTransmission() > 0.0 ? translucent : opaque;
        for (std::uint32_t child = index + 1; child < _nodes[index].end; child = _nodes[child].end)
        {
            _infos[child].parent = index;
            info.separates |= _infos[child].separates;
            info.walls |= _infos[child].walls;
        }
    }

    /** The child that the others of an operator act on, or `none` if all are alike. */
    std::uint32_t subjectOf(std::uint32_t index) const
    {
        const Role role = typeAt(index).role;
        if (role == Role::Intersect || role == Role::Morph)
            for (std::uint32_t child = index + 1; child < _nodes[index].end; child = _nodes[child].end)
                if (_infos[child].separates)
                    return child;
        return role == Role::Union ? none : index + 1;
    }

    void groupChildren(std::uint32_t index)
    {
        const NodeInfo& info = _infos[index];
        const std::uint32_t subject = subjectOf(index);
        const auto isTool = [&](std::uint32_t child) {
            return info.group == tool || (subject != none && child != subject);
        };
        Walls toolWalls = info.toolWalls;
        for (std::uint32_t child = index + 1; child < _nodes[index].end; child = _nodes[child].end)
            toolWalls |= isTool(child) && typeAt(index).role != Role::Shell ? _infos[child].walls : 0;
        for (std::uint32_t child = index + 1; child < _nodes[index].end; child = _nodes[child].end)
        {
            const bool isApart = hasOwnExtinction(child) || typeAt(index).isAssembly();
            _infos[child].group = isTool(child) ? tool : isApart ? child : info.group;
            _infos[child].toolWalls = toolWalls;
        }
    }

    template <class IsWanted>
    ObjectNodes objectOf(BlendClass blendClass, IsWanted isWanted) const
    {
        ObjectNodes object{blendClass, {}, nullptr};
        std::vector<bool> isKept(_nodes.size());
        for (std::uint32_t index = 0; index < _nodes.size(); ++index)
        {
            if (!isLeaf(index) || _infos[index].group == tool || !isWanted(_infos[index].group))
                continue;
            object.material = object.material ? object.material : &_materials.of(index);
            for (std::uint32_t above = index; above != none && !isKept[above]; above = _infos[above].parent)
                isKept[above] = true;
        }
        for (std::uint32_t index = 0; index < _nodes.size(); ++index)
        {
            isKept[index] = isKept[index] || (_infos[index].group == tool && isKept[_infos[index].parent]);
            if (isKept[index])
                object.nodes.push_back(index);
        }
        return object;
    }

    const std::vector<FlatNode>& _nodes;
    const Materials& _materials;
    std::vector<NodeInfo> _infos;
};

}

std::vector<ObjectNodes> splitIntoObjects(const FlatTree& tree, const Materials& materials)
{
    return Splitter(tree, materials).run();
}

}
