#include <osgSDF/field/Outline.h>

#include <osgSDF/Shapes>
#include <osgSDF/tree/Placement.h>
#include <osgSDF/tree/ShapeAccess.h>
#include <osgSDF/tree/Title.h>

namespace osgSDF {
namespace {

struct OpenPart
{
    std::uint32_t index;
    unsigned nextChild;
    Nesting nesting;
};

Role roleOf(const Part& part)
{
    return ShapeAccess::declaration(*part.shape).role;
}

/** The worst case of a blend: each operand lies as far below the sharp field as it can. */
double foldBulges(double a, double b, const Blending& blending)
{
    const glsl::vec2 blended =
        glsl::Formulas().osgSDF_union(static_cast<float>(-a), static_cast<float>(-b), static_cast<float>(blending.size),
                                      static_cast<int>(blending.kind));
    return -blended.x;
}

bool haveSameColor(const Shape* a, const Shape* b)
{
    return a == b || (a && b && a->getColor() == b->getColor());
}

void absorb(Part& parent, const Part& child, bool isFirst)
{
    const Role role = roleOf(parent);
    if (isFirst)
    {
        parent.bulge = child.bulge;
        parent.colorSource = child.colorSource;
        parent.hasSeveralColors = child.hasSeveralColors;
        return;
    }
    if (role == Role::Subtract || role == Role::Shell)
        return;
    parent.hasSeveralColors |= child.hasSeveralColors || !haveSameColor(parent.colorSource, child.colorSource);
    if (role == Role::Union)
    {
        const Blending blending = blendingOf(*parent.shape);
        const bool isAllOwn = parent.bulge == parent.ownBulge && child.bulge == 0.0;
        parent.ownBulge = foldBulges(parent.ownBulge, 0.0, blending);
        parent.bulge = isAllOwn ? parent.ownBulge : foldBulges(parent.bulge, child.bulge, blending);
    }
    else
    {
        parent.bulge = std::max(parent.bulge, child.bulge);
    }
}

/** How far an operator of one child moves the surface outwards. */
double growthOf(const Part& part)
{
    const Role role = roleOf(part);
    if (role != Role::Offset && role != Role::Shell && role != Role::Displace)
        return 0.0;
    return ShapeAccess::ownValues(*part.shape)[0] * (role == Role::Shell ? 0.5 : 1.0);
}

/** How much farther from zero an operator looks at its children's values than its parent does at its own. */
double reachOf(const Part& part)
{
    if (roleOf(part) > Role::Subtract)
        return std::abs(growthOf(part));
    const Blending blending = blendingOf(*part.shape);
    const double steps = std::max(part.shape->asOperator()->getNumChildren(), 1u) - 1;
    // An exponential blend, or a chain of others, passes on a little from far away.
    return blending.size * (blending.kind == BlendKind::Exponential ? 14.0 : std::min(steps, 4.0));
}

void close(Part& part, std::size_t end)
{
    part.end = static_cast<std::uint32_t>(end);
    if (const double growth = growthOf(part); growth > 0.0)
        part.bulge += part.ownBulge = growth;
    if (part.bulge > 0.0)
        part.bulge *= smallestFactor(part.shape->getScale());
    if (part.hasSeveralColors)
        part.colorSource = nullptr;
    else if (!part.colorSource && part.shape->hasColor())
        part.colorSource = part.shape;
}

class Outliner
{
public:
    Outliner(double time, double level) : _time(time), _level(level) {}

    Outline run(const Shape& root)
    {
        _parts.reserve(1 + (root.asOperator() ? root.asOperator()->getNumChildren() : 0));
        if (!root.getHidden())
            enter(root);
        while (!_open.empty())
        {
            const Operator* group = _parts[_open.back().index].shape->asOperator();
            unsigned& next = _open.back().nextChild;
            if (!group || next >= usesOf(*group))
                leave();
            else if (const Shape& child = *group->getChild(next++ % group->getNumChildren()); !child.getHidden())
                enter(child);
            else if (next == 1 && ShapeAccess::declaration(*group).role == Role::Subtract)
                next = usesOf(*group);
        }
        return std::move(_outline);
    }

    Outline run(const Outline& whole, const std::vector<std::uint32_t>& kept)
    {
        for (const std::uint32_t index : kept)
        {
            while (!_open.empty() && whole.parts[kept[_open.back().index]].end <= index)
                leave();
            enter(*whole.parts[index].shape);
            _parts.back().finish = whole.parts[index].finish;
            _parts.back().hasSeveralFinishes = whole.parts[index].hasSeveralFinishes;
        }
        while (!_open.empty())
            leave();
        return std::move(_outline);
    }

private:
    static unsigned usesOf(const Operator& group)
    {
        return group.getNumChildren() * (ShapeAccess::declaration(group).role == Role::Shell ? 2 : 1);
    }

    void enter(const Shape& shape)
    {
        const Declaration& declaration = ShapeAccess::declaration(shape);
        OpenPart open{static_cast<std::uint32_t>(_parts.size()), 0, _open.empty() ? Nesting() : _open.back().nesting};
        Part part{&shape};
        part.named = !shape.getName().empty() ? &shape : _open.empty() ? nullptr : _parts[_open.back().index].named;
        if (declaration.role != Role::Primitive || declaration.makeBody)
        {
            if (const std::string excess = open.nesting.enter(declaration); !excess.empty())
                throw ShapeProblem(excess);
            const Part* parent = _open.empty() ? nullptr : &_parts[_open.back().index];
            part.isMorphed = parent && (parent->isMorphed || roleOf(*parent) == Role::Morph);
            const double above = (parent ? parent->level : _level) / smallestFactor(shape.getScale());
            part.level = static_cast<float>(std::min(above + (declaration.makeBody ? 0.0 : reachOf(part)), 1e18));
            _outline.isPlain &= declaration.role <= Role::Mirror;
        }
        _outline.hasMaterials |=
            ShapeAccess::material(shape) || std::abs(ShapeAccess::values(shape, Declaration::color)[3]) < 1.0;
        if (declaration.makeBody)
            addBody(part);
        else if (declaration.hasDetails())
            _visited += declaration.primitive->pieces(shape).size();
        if (++_visited > maxShapes)
            throw ShapeProblem("a node holds at most " + std::to_string(maxShapes) +
                               " shapes, counting each use of a shared one");
        _open.push_back(open);
        _parts.push_back(part);
    }

    void addBody(Part& part)
    {
        try
        {
            part.body = static_cast<std::uint32_t>(_outline.bodies.size());
            _outline.bodies.push_back(ShapeAccess::body(*part.shape, {_time, part.level}));
        }
        catch (const ShapeProblem& problem)
        {
            std::string message = problem.described();
            message.erase(message.find_last_not_of('.') + 1);
            throw ShapeProblem(titleOf(*part.shape) + ": " + message);
        }
        part.hasSeveralColors = !_outline.bodies.back()->code.color.empty();
        _outline.isAnimated |= _outline.bodies.back()->isAnimated;
    }

    void leave()
    {
        const std::uint32_t index = _open.back().index;
        _open.pop_back();
        // A paste with no surface stays, or the code would change as it came and went.
        const bool isEmpty = _parts[index].shape->asOperator() && _parts.size() == index + std::size_t(1);
        if (isEmpty)
            _parts.pop_back();
        else
            close(_parts[index], _parts.size());
        if (_open.empty())
            return;

        OpenPart& parent = _open.back();
        const Role role = roleOf(_parts[parent.index]);
        if (!isEmpty)
        {
            absorb(_parts[parent.index], _parts[index], index == parent.index + 1);
        }
        else if (role == Role::Intersect || (role == Role::Subtract && parent.nextChild == 1))
        {
            _parts.resize(parent.index + std::size_t(1));
            parent.nextChild = _parts.back().shape->asOperator()->getNumChildren();
        }
    }

    double _time;
    double _level;
    Outline _outline;
    std::vector<Part>& _parts = _outline.parts;
    std::vector<OpenPart> _open;
    std::size_t _visited = 0;
};

}

Blending blendingOf(const Shape& shape)
{
    if (ShapeAccess::declaration(shape).isAssembly())
        return {0.0, BlendKind::Quadratic};
    const auto& combination = static_cast<const Combination&>(shape);
    return {combination.getBlend(), combination.getBlendKind()};
}

Outline excerptOf(const Outline& whole, const std::vector<std::uint32_t>& kept, double time, double level)
{
    return Outliner(time, level).run(whole, kept);
}

Outline outlineOf(const Shape& root, double time)
{
    try
    {
        return Outliner(time, 0.0).run(root);
    }
    catch (const ShapeProblem& problem)
    {
        return {{}, problem.what()};
    }
}

}
