#include <osgSDF/field/Outline.h>

#include <osgSDF/Shapes>
#include <osgSDF/field/Placement.h>
#include <osgSDF/shape/ShapeAccess.h>

namespace osgSDF {
namespace {

struct OpenPart
{
    std::uint32_t index;
    unsigned nextChild;
    unsigned mirrors;
};

Role roleOf(const Part& part)
{
    return ShapeAccess::declaration(*part.shape).role;
}

/** The worst case of a blend: each operand lies as far below the sharp field as it can. */
double foldBulges(double a, double b, const Combination& combination)
{
    const glsl::vec2 blended = glsl::Formulas().osgSDF_union(static_cast<float>(-a), static_cast<float>(-b),
                                                             static_cast<float>(combination.getBlend()),
                                                             combination.getBlendKind() == BlendKind::Exponential);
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
    if (role == Role::Subtract)
        return;
    parent.hasSeveralColors |= child.hasSeveralColors || !haveSameColor(parent.colorSource, child.colorSource);
    if (role == Role::Union)
    {
        const auto& combination = static_cast<const Combination&>(*parent.shape);
        const bool isAllOwn = parent.bulge == parent.ownBulge && child.bulge == 0.0;
        parent.ownBulge = foldBulges(parent.ownBulge, 0.0, combination);
        parent.bulge = isAllOwn ? parent.ownBulge : foldBulges(parent.bulge, child.bulge, combination);
    }
    else
    {
        parent.bulge = std::max(parent.bulge, child.bulge);
    }
}

void close(Part& part, std::size_t end)
{
    part.end = static_cast<std::uint32_t>(end);
    if (part.bulge > 0.0)
        part.bulge *= smallestFactor(part.shape->getScale());
    if (part.hasSeveralColors)
        part.colorSource = nullptr;
    else if (!part.colorSource && part.shape->hasColor())
        part.colorSource = part.shape;
}

}

Outline outlineOf(const Shape& root)
{
    std::vector<Part> parts;
    std::vector<OpenPart> open;
    std::size_t visited = 0;
    const auto enter = [&](const Shape& shape, unsigned mirrorsAbove) {
        const bool isMirror = ShapeAccess::declaration(shape).role == Role::Mirror;
        open.push_back({static_cast<std::uint32_t>(parts.size()), 0, mirrorsAbove + (isMirror ? 1 : 0)});
        parts.push_back({&shape});
        ++visited;
    };

    parts.reserve(1 + (root.asOperator() ? root.asOperator()->getNumChildren() : 0));
    enter(root, 0);
    while (!open.empty())
    {
        if (visited > maxShapes)
            return {{},
                    "a node holds at most " + std::to_string(maxShapes) + " shapes, counting each use of a shared one"};
        const OpenPart current = open.back();
        if (current.mirrors > maxNestedMirrors)
            return {{}, "Mirrors nest at most " + std::to_string(maxNestedMirrors) + " deep"};

        const Operator* group = parts[current.index].shape->asOperator();
        if (group && current.nextChild < group->getNumChildren())
        {
            enter(*group->getChild(open.back().nextChild++), current.mirrors);
            continue;
        }

        open.pop_back();
        const bool isEmpty = group && parts.size() == current.index + std::size_t(1);
        if (isEmpty)
            parts.pop_back();
        else
            close(parts[current.index], parts.size());
        if (open.empty())
            break;

        OpenPart& parent = open.back();
        const Role role = roleOf(parts[parent.index]);
        if (!isEmpty)
        {
            absorb(parts[parent.index], parts[current.index], current.index == parent.index + 1);
        }
        else if (role == Role::Intersect || (role == Role::Subtract && parent.nextChild == 1))
        {
            parts.resize(parent.index + std::size_t(1));
            parent.nextChild = parts.back().shape->asOperator()->getNumChildren();
        }
    }
    return {std::move(parts), {}};
}

}
