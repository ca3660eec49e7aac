#include <osgSDF/src/tree/FlatTree.h>

#include <osgSDF/Shapes>
#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/model/Transform.h>

namespace osgSDF {
namespace {

struct OpenNode
{
    std::uint32_t index;
    unsigned nextChild;
    Nesting nesting;
    /** Whose children come next. For an inner Offset, that is the operator above it. */
    const Operator* group;
    std::vector<double> innerOffsets = {};
};

Role roleOf(const FlatNode& node)
{
    return typeOf(*node.shape).role;
}

bool needsFirstChild(Role role)
{
    return role == Role::Subtract || role == Role::Thicken;
}

/** The worst case of a blend: each operand lies as far below the sharp field as it can. */
double blendedBulge(double a, double b, const Blending& blending)
{
    const glsl::vec2 blended =
        glsl::Formulas().osgSDF_union(static_cast<float>(-a), static_cast<float>(-b), static_cast<float>(blending.size),
                                      static_cast<int>(blending.kind));
    return -blended.x;
}

void addChild(FlatNode& parent, const FlatNode& child, bool isFirst)
{
    const Role role = roleOf(parent);
    if (isFirst)
    {
        parent.bulge = child.bulge;
        parent.colorSource = child.colorSource;
        parent.hasSeveralColors = child.hasSeveralColors;
        return;
    }
    if (role == Role::Subtract || role == Role::Shell || role == Role::Thicken)
        return;
    const Shape *a = parent.colorSource, *b = child.colorSource;
    parent.hasSeveralColors |= child.hasSeveralColors || !(a == b || (a && b && a->getColor() == b->getColor()));
    if (role == Role::Union)
    {
        const Blending blending = blendingOf(*parent.shape);
        const bool isAllOwn = parent.bulge == parent.ownBulge && child.bulge == 0.0;
        parent.ownBulge = blendedBulge(parent.ownBulge, 0.0, blending);
        parent.bulge = isAllOwn ? parent.ownBulge : blendedBulge(parent.bulge, child.bulge, blending);
    }
    else
        parent.bulge = std::max(parent.bulge, child.bulge);
}

/** How far an operator of one child moves the surface outwards. */
double growthOf(const FlatNode& node)
{
    if (roleOf(node) == Role::Thicken)
    {
        const osg::Vec2d thickness = static_cast<const Thicken&>(*node.shape).getThickness();
        return std::max(thickness.x(), thickness.y()) / 2;
    }
    return roleOf(node) == Role::Displace ? static_cast<const Displace&>(*node.shape).getAmplitude() : node.offset;
}

/** How much farther from zero an operator looks at its children's values than its parent does at its own. */
double bandGrowthOf(const FlatNode& node)
{
    if (roleOf(node) > Role::Subtract)
        return std::abs(growthOf(node));
    const Blending blending = blendingOf(*node.shape);
    if (blending.size == 0.0)
        return 0.0;
    const double combines = std::max(node.shape->asOperator()->getNumChildren(), 1u) - 1;
    // An exponential blend, or a chain of others, passes on a little from far away.
    return blending.size * (blending.kind == BlendKind::Exponential ? 14.0 : std::min(combines, 4.0));
}

void close(FlatNode& node, std::size_t end)
{
    node.end = static_cast<std::uint32_t>(end);
    if (const double growth = growthOf(node); growth > 0.0)
        node.bulge += node.ownBulge = growth;
    if (node.bulge > 0.0)
        node.bulge *= smallestFactor(node.shape->getScale());
    if (node.hasSeveralColors)
        node.colorSource = nullptr;
    else if (!node.colorSource && node.shape->hasColor())
        node.colorSource = node.shape;
}

template <class Build>
auto blaming(const Shape& shape, Build build)
try
{
    return build();
}
catch (const Error& problem)
{
    std::string message = problem.described();
    message.erase(message.find_last_not_of('.') + 1);
    throw Error(titleOf(shape) + ": " + message);
}

/** Walks with a stack of its own, since a tree can be deeper than the call stack. */
class Flattener
{
public:
    Flattener(double time, double bandWidth) : _time(time), _bandWidth(bandWidth) {}

    FlatTree run(const Shape& root)
    {
        _nodes.reserve(1 + (root.asOperator() ? root.asOperator()->getNumChildren() : 0));
        if (!root.getHidden())
            enter(root);
        while (!_open.empty())
        {
            auto& [index, next, nesting, group, innerOffsets] = _open.back();
            if (next < innerOffsets.size())
                enterInnerOffset(*group, innerOffsets[next++]);
            else if (!group || next >= group->getNumChildren())
                leave();
            else if (const Shape& child = *group->getChild(next++); !child.getHidden())
                enter(child);
            else if (next == 1 && needsFirstChild(typeOf(*group).role))
                next = group->getNumChildren();
        }
        return std::move(_tree);
    }

    FlatTree run(const FlatTree& whole, const std::vector<std::uint32_t>& kept)
    {
        for (const std::uint32_t index : kept)
        {
            while (!_open.empty() && whole.nodes[kept[_open.back().index]].end <= index)
                leave();
            enter(*whole.nodes[index].shape, whole.nodes[index].offset);
            _nodes.back().material = whole.nodes[index].material;
            _nodes.back().hasSeveralMaterials = whole.nodes[index].hasSeveralMaterials;
        }
        while (!_open.empty())
            leave();
        return std::move(_tree);
    }

private:
    /** Its shape has no name, transform or colour. */
    static const Shape& innerOffset()
    {
        static const auto* const plain = new osg::ref_ptr(new Offset);
        return **plain;
    }

    void enterInnerOffset(const Operator& group, double offset)
    {
        enter(innerOffset(), offset);
        _open.back().group = &group;
    }

    void enter(const Shape& shape, std::optional<double> offset = {})
    {
        const ShapeType& type = typeOf(shape);
        OpenNode open{static_cast<std::uint32_t>(_nodes.size()), 0, _open.empty() ? Nesting() : _open.back().nesting,
                      type.role == Role::Primitive ? nullptr : shape.asOperator()};
        FlatNode node{&shape};
        if (type.content)
        {
            open.group = blaming(shape, [&] { return &type.content(shape); });
            _tree.isPlain = false;
        }
        if (type.offsets)
        {
            Offsets offsets = offset ? Offsets{*offset} : type.offsets(shape);
            node.offset = offsets.outer;
            open.innerOffsets = std::move(offsets.inner);
            _tree.hasOffsets = true;
            _tree.shapeCount -= &shape == &innerOffset() ? 1 : 0;
        }
        node.named = !shape.getName().empty() ? &shape : _open.empty() ? nullptr : _nodes[_open.back().index].named;
        if (type.role != Role::Primitive || type.makeComplex)
        {
            open.nesting.enter(type);
            const FlatNode* parent = _open.empty() ? nullptr : &_nodes[_open.back().index];
            node.isMorphed = parent && (parent->isMorphed || roleOf(*parent) >= Role::Morph);
            const double above = (parent ? parent->bandWidth : _bandWidth) / smallestFactor(shape.getScale());
            node.bandWidth = static_cast<float>(std::min(above + (type.makeComplex ? 0.0 : bandGrowthOf(node)), 1e18));
            _tree.isPlain &= type.role <= Role::Mirror;
        }
        _tree.hasMaterials |= needsMaterialTable(shape);
        if (type.makeComplex)
            addComplex(node);
        else if (type.primitive && type.primitive->pieces)
            _tree.shapeCount += type.primitive->pieces(shape).size();
        if (++_tree.shapeCount > maxShapes)
            throw Error("a node holds at most " + std::to_string(maxShapes) +
                        " shapes, counting each use of a shared one");
        _open.push_back(std::move(open));
        _nodes.push_back(node);
    }

    void addComplex(FlatNode& node)
    {
        node.complex = static_cast<std::uint32_t>(_tree.complexes.size());
        _tree.complexes.push_back(blaming(*node.shape, [&] {
            return complexOf(*node.shape, {_time, node.bandWidth});
        }));
        node.hasSeveralColors = !_tree.complexes.back()->code.color.empty();
        _tree.isAnimated |= _tree.complexes.back()->isAnimated;
    }

    void leave()
    {
        const std::uint32_t index = _open.back().index;
        _open.pop_back();
        // User GLSL with no surface stays, or the code would change as it came and went.
        const ShapeType& type = typeOf(*_nodes[index].shape);
        const bool isEmpty = type.makeComplex ? _tree.complexes.back()->isEmpty
                                              : type.role != Role::Primitive && _nodes.size() == index + std::size_t(1);
        if (isEmpty && type.makeComplex)
        {
            _tree.complexes.pop_back();
            _tree.isPlain = false;
        }
        if (isEmpty)
            _nodes.pop_back();
        else
            close(_nodes[index], _nodes.size());
        if (_open.empty())
            return;

        OpenNode& parent = _open.back();
        const Role role = roleOf(_nodes[parent.index]);
        if (!isEmpty)
            addChild(_nodes[parent.index], _nodes[index], index == parent.index + 1);
        else if (role == Role::Intersect || (needsFirstChild(role) && parent.nextChild == 1))
        {
            _nodes.resize(parent.index + std::size_t(1));
            parent.nextChild = _nodes.back().shape->asOperator()->getNumChildren();
        }
    }

    double _time;
    double _bandWidth;
    FlatTree _tree;
    std::vector<FlatNode>& _nodes = _tree.nodes;
    std::vector<OpenNode> _open;
};

}

Blending blendingOf(const Shape& shape)
{
    if (typeOf(shape).isAssembly() || typeOf(shape).content)
        return {0.0, BlendKind::Quadratic};
    const auto& combination = static_cast<const Combination&>(shape);
    return {combination.getBlend(), combination.getBlendKind()};
}

FlatTree subtreeOf(const FlatTree& whole, const std::vector<std::uint32_t>& kept, double time, double bandWidth)
{
    return Flattener(time, bandWidth).run(whole, kept);
}

FlatTree flattenTree(const Shape& root, double time)
{
    return Flattener(time, 0.0).run(root);
}

}
