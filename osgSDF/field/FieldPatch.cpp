#include <osgSDF/field/FieldPatch.h>

#include <osgSDF/field/BoxEstimate.h>
#include <osgSDF/field/BoxSearch.h>
#include <osgSDF/tree/ShapeAccess.h>

#include <numeric>

namespace osgSDF {
namespace {

/** One part and those above it, as if they had no other children. */
struct Branch
{
    Outline outline;
    bool cuts = false;
};

Branch branchTo(const Outline& whole, std::uint32_t index)
{
    Branch branch;
    for (std::uint32_t parent = 0; parent != index;)
    {
        branch.outline.parts.push_back(whole.parts[parent]);
        std::uint32_t child = parent + 1;
        while (whole.parts[child].end <= index)
            child = whole.parts[child].end;
        branch.cuts |=
            child != parent + 1 && ShapeAccess::declaration(*whole.parts[parent].shape).role == Role::Subtract;
        parent = child;
    }
    branch.outline.parts.push_back(whole.parts[index]);
    for (Part& part : branch.outline.parts)
        part.end = static_cast<std::uint32_t>(branch.outline.parts.size());
    return branch;
}

/** Whether the leaf is too far from every side of a tight box to be what reaches it. */
bool isWellInside(const Leaf& leaf, const Tape& tape, const osg::BoundingBoxd& box)
{
    const double radius = std::accumulate(leaf.arguments.begin(), leaf.arguments.end(), 0.0) / tape.leastSlope;
    const osg::Vec3d reach = (box._max - box._min) * BoxEstimate::slack + osg::Vec3d(radius, radius, radius);
    return leaf.frame == none && contains(box, {osg::Vec3d(leaf.center) - reach, osg::Vec3d(leaf.center) + reach});
}

}

std::optional<Field> patchField(const Field& before, const std::vector<const Shape*>& primitives)
{
    if (!before.outline)
        return {};
    Field field = before;
    Tape& tape = field.tape;
    const osg::BoundingBoxd unitBox = tape.space.toUnit(field.box);
    for (Leaf& leaf : tape.leaves)
    {
        if (std::find(primitives.begin(), primitives.end(), field.outline->parts[leaf.part].shape) == primitives.end())
            continue;
        const Branch branch = branchTo(*field.outline, leaf.part);
        const Tape alone = flatten(branch.outline, tape.space);
        if (alone.noise > tape.noise || !alone.fitsFloats() ||
            (!branch.cuts && !contains(field.box, estimateBox(branch.outline).outer)))
            return {};
        field.isEstimateTight &= isWellInside(leaf, before.tape, unitBox);

        const Leaf& moved = alone.leaves.front();
        std::tie(leaf.center, leaf.rows, leaf.arguments, leaf.isUpright) =
            std::tie(moved.center, moved.rows, moved.arguments, moved.isUpright);
        tape.thinnestLeaf = std::min(tape.thinnestLeaf, alone.thinnestLeaf);
        tape.leastSlope = std::min(tape.leastSlope, alone.leastSlope);
    }
    if (!field.isEstimateTight && !isFilled(tape, unitBox))
        return {};
    return field;
}

}
