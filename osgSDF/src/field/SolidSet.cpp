#include <osgSDF/src/field/SolidSet.h>

#include <osgSDF/src/tape/Evaluate.h>
#include <osgSDF/src/tape/Interpret.h>

namespace osgSDF {
namespace {

/** A domain of interpret(): nothing if the point is outside, and else the leaves that hold it, cutters aside. */
struct HoldingDomain
{
    using Value = std::optional<std::vector<std::uint32_t>>;

    Value leaf(const Leaf& leaf) const
    {
        if (evaluate(tape, {{leaf.index, Instruction::pushes, 0.0f}}, allLanes(point)).value[0] > tape.epsilon)
            return {};
        return std::vector<std::uint32_t>(leaf.isNegated || leaf.isRedistanced() ? 0 : 1, leaf.index);
    }
    static Value combine(const Instruction& instruction, Value left, const Value& right)
    {
        if (!left || !right)
            return instruction.has(Instruction::intersects) ? Value() : left ? left : right;
        left->insert(left->end(), right->begin(), right->end());
        return left;
    }

    const Tape& tape;
    osg::Vec3f point;
};

}

SolidSet::SolidSet(std::shared_ptr<const Field> source, const Shape* shape, double time)
    : field(std::move(source)), snapshotTime(time)
{
    const Tape& tape = field->renderTape();
    Instructions all;
    osg::BoundingBoxd box;
    for (std::size_t object = 0; field->box.valid() && object < field->objects.before(BlendClass::Medium); ++object)
    {
        const SolidField& solid =
            solids.emplace_back(tape, tape.instructionsOf(object), tape.space.toUnit(field->objects.list[object].box));
        all.insert(all.end(), solid.instructions.begin(), solid.instructions.end());
        box.expandBy(solid.box);
        if (object > 0)
            appendCombine(all, 0, 0.0f);
    }
    if (solids.empty())
        return;
    whole = solids.size() == 1 ? &solids.front() : &_union.emplace(tape, std::move(all), box);
    surface.emplace(*whole);
    for (const Leaf& leaf : tape.leaves)
        _leafShapes.push_back({leaf.shape, leaf.primitive});
    if (shape)
        exactness = field->tree ? exactnessOf(*field->tree) : exactnessOf(flattenTree(*shape, time));
    if (shape && field->hasCorrections)
        snapshot = osg::clone(shape, osg::CopyOp::DEEP_COPY_SHAPES | osg::CopyOp::DEEP_COPY_STATEATTRIBUTES);
}

const SolidSet::LeafShapes& SolidSet::shapesAt(const SolidField& solid, const osg::Vec3f& point) const
{
    const std::uint32_t leaf = surfaceAt(solid.tape, solid.instructionsAt(point), point).leaf;
    // A true distance knows no parts, and those that it corrects have been pruned.
    return _leafShapes[solid.tape.leaves[leaf].correctedLeaves > 0
                           ? surfaceAt(solid.tape, solid.instructions, point).leaf
                           : leaf];
}

std::vector<osg::ref_ptr<const Shape>> SolidSet::partsAt(const osg::Vec3f& point) const
{
    std::vector<osg::ref_ptr<const Shape>> parts;
    const HoldingDomain::Value leaves = interpret(whole->tape, whole->instructions, HoldingDomain{whole->tape, point});
    for (const std::uint32_t leaf : leaves.value_or(std::vector<std::uint32_t>()))
        if (std::find(parts.begin(), parts.end(), _leafShapes[leaf].part) == parts.end())
            parts.push_back(_leafShapes[leaf].part);
    // What a blend adds is in no part.
    if (parts.empty())
        parts.push_back(shapesAt(*whole, point).part);
    return parts;
}

}
