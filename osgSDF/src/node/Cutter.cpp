#include <osgSDF/src/node/Cutter.h>

#include <osgSDF/src/tape/Evaluate.h>

namespace osgSDF {
namespace {

/** The sign of a field throughout a box, or 0 if that is not known. */
int signWithin(const Field& field, const osg::BoundingBoxd& box, const osg::Matrixd& fieldFromBox)
{
    if (!field.box.valid())
        return 1;
    if (!box.valid() || isEndless(box))
        return 0;
    const Tape& tape = field.tape;
    const osg::BoundingBoxd inUnit = grown(tape.space.toUnit(transformed(box, fieldFromBox)), 1e-4);
    if (!inUnit.intersects(tape.space.toUnit(field.box)))
        return 1;
    const LaneIntervals values =
        evaluateIntervals(tape, tape.instructions,
                          lanePoints([&](int i) -> osg::Vec3f { return (inUnit.center() + inUnit.corner(i)) * 0.5; }),
                          allLanes(static_cast<float>((tape.hasEstimates ? 1.0 : 0.5) * inUnit.radius())));
    return highest(values.high) < 0.0f ? -1 : highest(scaled(values.low, -1.0f)) < 0.0f ? 1 : 0;
}

}

std::optional<Cutter> Cutter::of(const osg::Node& node, const osg::Matrixd& matrix)
{
    const auto* cut = dynamic_cast<const CutNode*>(&node);
    if (!cut || !cut->getShape())
        return {};
    Cutter cutter{cut, nullptr, matrix, {}};
    // This reports a faulty shape.
    cutter.drawable().getBoundingBox();
    cutter.field = cutter.drawable().field();
    const bool isOneSolid = cutter.field->objects.list.size() <= 1;
    if (!isOneSolid)
        cutter.drawable().warnNotDrawn("a CutNode's shape must be one solid, with no medium and no translucent part of "
                                       "an Assembly. It cuts nothing");
    return isOneSolid && cutter.field->refusal.empty() && cutter.inverse.invert(matrix) ? std::optional(cutter)
                                                                                        : std::nullopt;
}

bool Cutter::removes(const osg::Vec3d& point) const
{
    const Tape& tape = field->tape;
    const osg::Vec3f inUnit = (point - tape.space.center) / tape.space.scale;
    const float value = field->box.valid() ? evaluate(tape, tape.instructions, allLanes(inUnit)).value[0] : 1.0f;
    return (keepsInside() ? -value : value) < 2.0f * tape.epsilon;
}

Fate fateOf(const osg::BoundingBoxd& box, const osg::Matrixd& matrix, const Cutters& cutters)
{
    Fate fate = Fate::Kept;
    for (const Cutter& cutter : cutters)
    {
        const int side = signWithin(*cutter.field, box, matrix * cutter.inverse) * (cutter.keepsInside() ? -1 : 1);
        fate = std::max(fate, side > 0 ? Fate::Kept : side < 0 ? Fate::Removed : Fate::Cut);
    }
    return fate;
}

}
