#include <osgSDF/src/tree/Exactness.h>

#include <osgSDF/Mirror>
#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/model/Transform.h>
#include <osgSDF/src/model/Warp.h>
#include <osgSDF/src/tree/BoxEstimate.h>

namespace osgSDF {
namespace {

Side opposite(Side side)
{
    return side == Side::Outside ? Side::Inside : Side::Outside;
}

Side sideOf(double offset)
{
    return offset > 0.0 ? Side::Outside : Side::Inside;
}

osg::Vec3d magnitudes(const osg::Vec3d& v)
{
    return {std::abs(v.x()), std::abs(v.y()), std::abs(v.z())};
}

bool isUniform(const osg::Vec3d& scale)
{
    return magnitudes(scale) == osg::Vec3d(1, 1, 1) * std::abs(scale.x());
}

/** The exactness of every node, in its parent's space. */
class Analysis
{
public:
    /** An Offset reads values only within a node's band, and can have a primitive absorb its scale. */
    Analysis(const FlatTree& tree, bool isForOffsets)
        : _tree(tree), _nodes(tree.nodes), _isForOffsets(isForOffsets), _all(_nodes.size()), _passes(_nodes.size())
    {
        for (auto index = static_cast<std::uint32_t>(_nodes.size()); index-- > 0;)
            _all[index] = isPrimitive(*_nodes[index].shape) ? ofPrimitive(index) : ofOperator(index);
    }

    const Exactness& of(std::uint32_t index) const { return _all[index]; }

    /** Whether the node is exact on this side if its children are. */
    bool passes(std::uint32_t index, Side side) const { return _passes[index].on(side); }

    /** Whether a child lies on the other side of its parent's surface from that of its own. */
    bool isCutter(std::uint32_t parent, std::uint32_t child) const
    {
        return child != parent + 1 && (roleAt(parent) == Role::Subtract || roleAt(parent) == Role::Shell);
    }

    /** Whether the node's shape depends on its children's values, and not just on their surfaces. */
    bool readsValues(std::uint32_t index) const
    {
        const Role role = roleAt(index);
        return role >= Role::Displace || (role <= Role::Subtract && role != Role::Primitive && !hasOneChild(index) &&
                                          blendingOf(*_nodes[index].shape).size > 0.0);
    }

    bool canAbsorbScale(std::uint32_t index) const
    {
        const Shape& shape = *_nodes[index].shape;
        const std::optional<Primitive>& primitive = typeOf(shape).primitive;
        if (!_isForOffsets || !primitive || !primitive->absorbScale || isUniform(shape.getScale()))
            return false;
        Primitive::Lengths lengths = primitive->arguments(shape);
        return primitive->absorbScale(lengths, magnitudes(shape.getScale()));
    }

    Role roleAt(std::uint32_t index) const { return typeOf(*_nodes[index].shape).role; }

private:
    bool hasOneChild(std::uint32_t index) const { return _nodes[index + 1].end == _nodes[index].end; }

    Exactness ofPrimitive(std::uint32_t index) const
    {
        const Shape& shape = *_nodes[index].shape;
        const std::optional<Primitive>& primitive = typeOf(shape).primitive;
        if (!primitive)
        {
            const ComplexPrimitive& complex = *_tree.complexes[_nodes[index].complex];
            const bool isExact = complex.isExact && isUniform(shape.getScale());
            return {isExact, isExact, complex.lipschitz <= 1.0f && !complex.isEstimated};
        }
        if (!canAbsorbScale(index) &&
            !(isUniform(shape.getScale()) && (!primitive->stretch || isUniform(primitive->stretch(shape)))))
            return {false, false, true};
        if (primitive->pieces)
            return {true, primitive->pieces(shape).size() == 1, true};
        const auto isExact = [&](Side side) {
            return !primitive->isExact || primitive->isExact(primitive->arguments(shape), side);
        };
        return {isExact(Side::Outside), isExact(Side::Inside), true};
    }

    Exactness ofOperator(std::uint32_t index)
    {
        Exactness result = _passes[index] = ruleOf(index);
        if (!isUniform(_nodes[index].shape->getScale()))
            result = _passes[index] = {false, false, result.isBound};
        for (std::uint32_t child = index + 1; child < _nodes[index].end; child = _nodes[child].end)
        {
            const Side side = isCutter(index, child) ? Side::Inside : Side::Outside;
            result = {result.outside && _all[child].on(side), result.inside && _all[child].on(opposite(side)),
                      result.isBound && _all[child].isBound};
        }
        return result;
    }

    Exactness ruleOf(std::uint32_t index) const
    {
        const FlatNode& node = _nodes[index];
        const ShapeType& type = typeOf(*node.shape);
        if (type.role == Role::Offset)
            return {node.offset >= 0.0, node.offset <= 0.0, true};
        if (type.role == Role::Shell || (hasOneChild(index) && (type.role <= Role::Subtract || type.takesTwoFields())))
            return {true, true, true};
        if (type.role == Role::Mirror)
        {
            // A child that crosses a mirror plane loses a part, which its field still sees.
            const osg::BoundingBoxd box = estimateBox(_tree, index + 1).outer;
            double clearance = infinity;
            for (int axis = 0; axis < 3; ++axis)
                if (static_cast<const Mirror&>(*node.shape).getAxes() & (1u << axis))
                    clearance = std::min(clearance, box._min[axis]);
            return {clearance >= 0.0, clearance > 0.0, true};
        }
        if (const Warp* warp = type.warp)
        {
            const bool isRigid = _isForOffsets && warp->isRigid();
            return {isRigid,
                    isRigid && warp->areCopiesApart &&
                        warp->areCopiesApart(*node.shape, estimateBox(_tree, index + 1).outer),
                    warp->isRigid() || warp->isNonExpansive};
        }
        if (type.role == Role::Sweep)
            return {true, false, true};
        if (readsValues(index))
            return {false, false, type.role != Role::Displace && type.role != Role::Thicken};
        return {type.role == Role::Union, type.role != Role::Union, true};
    }

    const FlatTree& _tree;
    const std::vector<FlatNode>& _nodes;
    bool _isForOffsets;
    std::vector<Exactness> _all;
    std::vector<Exactness> _passes;
};

/** What a node inherits. Lengths are in the space of its parent. */
struct Demand
{
    std::uint32_t node;
    double offset;
    double scale;
    osg::BoundingBoxd region;
    /** Below a corrected node: a blend or the like reads this one's values, which must stay as they are. */
    bool keepsValues = false;
    bool isInShell = false;
};

class Planner
{
public:
    explicit Planner(FlatTree& tree) : _tree(tree), _nodes(tree.nodes), _analysis(tree, true) {}

    std::vector<DistanceRequest> run(const osg::BoundingBoxd& region)
    {
        std::vector<DistanceRequest> requests;
        std::vector<std::pair<Demand, std::uint32_t>> pending{
            {{0, 0.0, 1.0, estimateBox(_tree).outer.intersect(region)}, 0}};
        while (!pending.empty())
        {
            const auto [demand, parent] = pending.back();
            pending.pop_back();
            const std::uint32_t index = demand.node;
            const Side side = sideOf(demand.offset);
            if (demand.offset != 0.0 && !_analysis.of(index).on(side) && !isWorthPassing(demand, side))
            {
                requests.push_back({index, demand.offset, demand.scale, demand.region, correctionOf(demand)});
                requests.back().correction.bandWidth = _nodes[parent].bandWidth;
                continue;
            }
            _nodes[index].absorbsScale = demand.offset != 0.0 && _analysis.canAbsorbScale(index);
            forEachChild(demand, [&](const Demand& child) { pending.emplace_back(child, index); });
        }
        return requests;
    }

private:
    /** One distance for a whole node is cheaper than one for each of many children. It also serves both its walls. */
    bool isWorthPassing(const Demand& demand, Side side) const
    {
        const std::uint32_t index = demand.node;
        const bool otherWallStops =
            demand.isInShell && !_analysis.of(index).on(opposite(side)) && !_analysis.passes(index, opposite(side));
        if (!_analysis.passes(index, side) || otherWallStops)
            return false;
        int inexact = 0;
        for (std::uint32_t child = index + 1; child < _nodes[index].end; child = _nodes[child].end)
            inexact += _analysis.of(child).on(_analysis.isCutter(index, child) ? opposite(side) : side) ? 0 : 1;
        return inexact <= 2;
    }

    template <class Visit>
    void forEachChild(const Demand& demand, Visit visit) const
    {
        const FlatNode& node = _nodes[demand.node];
        if (node.end == demand.node + 1)
            return;
        const Role role = _analysis.roleAt(demand.node);
        const osg::Vec3d factors = magnitudes(node.shape->getScale());
        Demand child = demand;
        child.scale *= std::max({factors.x(), factors.y(), factors.z()});
        child.isInShell |= role == Role::Shell;
        child.keepsValues |= _analysis.readsValues(demand.node);
        child.region = role == Role::Mirror || role >= Role::Warp
                           ? everywhere()
                           : Transform().of(*node.shape).inverse().enclose(demand.region);
        const double offset = demand.offset / smallestFactor(factors) + node.offset;
        for (child.node = demand.node + 1; child.node < node.end; child.node = _nodes[child.node].end)
        {
            child.offset = _analysis.isCutter(demand.node, child.node) ? -offset : offset;
            visit(child);
        }
    }

    /**
     * The node's own field, offset outwards, must hold the true offset, and offset inwards it must lie within that. Its
     * primitives see to this, unless an inner Offset leaves them moved the other way. That Offset is then cut short.
     */
    Correction correctionOf(Demand root)
    {
        const std::uint32_t index = root.node;
        bool isBound = _analysis.of(index).isBound;
        root.keepsValues = false;
        // With each node, whether it is to hold its true offset.
        std::vector<std::pair<Demand, bool>> pending{{root, root.offset > 0.0}};
        std::vector<std::uint32_t> absorbing;
        std::vector<std::pair<std::uint32_t, double>> shortened;
        while (!pending.empty() && isBound)
        {
            const Demand demand = pending.back().first;
            const bool holds = pending.back().second;
            pending.pop_back();
            if (!demand.keepsValues && _analysis.canAbsorbScale(demand.node))
                absorbing.push_back(demand.node);
            const double own = _nodes[demand.node].offset;
            forEachChild(demand, [&](Demand child) {
                const Exactness& exactness = _analysis.of(child.node);
                if (own != 0.0 && demand.keepsValues)
                    isBound &= exactness.on(sideOf(own)) && !absorbsAny(child.node);
                else if (own != 0.0 && (child.offset > 0.0) != holds && !exactness.on(sideOf(child.offset)))
                    shortened.emplace_back(demand.node, own - std::exchange(child.offset, 0.0));
                pending.emplace_back(child, holds != _analysis.isCutter(demand.node, child.node));
            });
        }

        const bool isPlain = isOfOneColor(index) && (isBound || !hasNamedParts(index));
        // A field that only gives colours and names must not be skipped anywhere.
        for (std::uint32_t below = index; below < _nodes[index].end && !isBound && !isPlain; ++below)
            _nodes[below].isMorphed = true;
        if (!isBound)
            return {Correction::Kind::Replaces, isPlain};
        for (const std::uint32_t primitive : absorbing)
            _nodes[primitive].absorbsScale = true;
        for (const auto& [node, offset] : shortened)
            _nodes[node].offset = offset;
        return {root.offset > 0.0 ? Correction::Kind::Outside : Correction::Kind::Inside, isPlain};
    }

    bool absorbsAny(std::uint32_t index) const
    {
        for (std::uint32_t below = index; below < _nodes[index].end; ++below)
            if (_analysis.canAbsorbScale(below))
                return true;
        return false;
    }

    /** That a pick would report. A deformer counts as one primitive. */
    bool hasNamedParts(std::uint32_t index) const
    {
        for (std::uint32_t below = index; below < _nodes[index].end;)
        {
            if (_nodes[below].named != _nodes[index].named)
                return true;
            below = _analysis.roleAt(below) >= Role::Displace ? _nodes[below].end : below + 1;
        }
        return false;
    }

    /** Cut faces count too. */
    bool isOfOneColor(std::uint32_t index) const
    {
        const FlatNode& node = _nodes[index];
        return !node.hasSeveralColors && !node.hasSeveralMaterials &&
               std::all_of(&node, &node + (node.end - index), [&](const FlatNode& below) {
                   return !below.hasSeveralColors &&
                          (!below.shape->hasColor() ||
                           (node.colorSource && below.shape->getColor() == node.colorSource->getColor()));
               });
    }

    const FlatTree& _tree;
    std::vector<FlatNode>& _nodes;
    const Analysis _analysis;
};

}

Exactness exactnessOf(const FlatTree& tree)
{
    return tree.nodes.empty() ? Exactness() : Analysis(tree, false).of(0);
}

std::vector<DistanceRequest> planOffsets(FlatTree& tree, const osg::BoundingBoxd& region)
{
    return tree.nodes.empty() ? std::vector<DistanceRequest>() : Planner(tree).run(region);
}

}
