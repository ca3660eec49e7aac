#include <osgSDF/field/Tape.h>

#include <osgSDF/Shapes>
#include <osgSDF/field/Outline.h>
#include <osgSDF/field/Placement.h>
#include <osgSDF/shape/ShapeAccess.h>

#include <algorithm>
#include <deque>

namespace osgSDF {
namespace {

/** In unit space. Nothing this far out matters, short of a blend that is larger than the whole shape. */
constexpr double farAway = 8.0;

/** What a shape inherits. */
struct Context
{
    Placement placement;
    osg::Vec4f color;
    std::uint32_t frame = none;
    bool isNegated = false;
};

/** Emit the part under its context or, with no context, fold the last two values. */
struct Task
{
    const Context* context;
    std::uint32_t part;
    std::uint32_t flags = 0;
    float blend = 0.0f;
};

/** Keeps 16 bits, which leaves the GPU's steps room for the leaf's kind in the same word. */
float roundBlend(double blend)
{
    int exponent = 0;
    const double fraction = std::frexp(blend, &exponent);
    return blend < 1e-20 ? 0.0f : static_cast<float>(std::ldexp(std::round(fraction * 65536.0) / 65536.0, exponent));
}

class Flattener
{
public:
    Flattener(const Outline& outline, const UnitSpace& space) : _parts(outline.parts)
    {
        _tape.space = space;
        _tape.leaves.reserve(_parts.size());
        _tape.steps.reserve(_parts.size());
        _tasks.reserve(2 * _parts.size());
        _contexts.push_back({Placement::uniform(1.0 / space.scale, -space.center / space.scale), {}});
        _tasks.push_back({&_contexts.back(), 0});
    }

    Tape run()
    {
        while (!_tasks.empty())
        {
            const Task task = _tasks.back();
            _tasks.pop_back();
            if (task.context)
                visit(task.part, *task.context);
            else
                appendFold(_tape.steps, task.flags, task.blend);
        }
        _tape.noise = static_cast<float>(1e-6 * _largestArgument / 3.0);
        return std::move(_tape);
    }

private:
    void visit(std::uint32_t index, Context context)
    {
        const Shape& shape = *_parts[index].shape;
        context.placement = context.placement.of(shape);
        if (shape.hasColor())
            context.color = shape.getColor();

        const Role role = ShapeAccess::declaration(shape).role;
        if (role == Role::Primitive)
            addLeaf(index, context);
        else if (role == Role::Mirror)
            addFrame(index, context);
        else
            addOperands(index, role, context);
    }

    void addLeaf(std::uint32_t index, const Context& context)
    {
        const Shape& shape = *_parts[index].shape;
        const Placement& placement = context.placement;
        const Declaration& declaration = ShapeAccess::declaration(shape);
        Primitive::Lengths lengths = declaration.primitive->arguments(ShapeAccess::ownValues(shape));
        const auto largest = [&] { return *std::max_element(lengths.begin(), lengths.end()) * placement.valueScale; };
        osg::Vec3d center = placement.origin;
        if (declaration.primitive->trim && largest() > farAway)
            center +=
                placement.outerFromLocal * declaration.primitive->trim(lengths, placement.localFromOuter * -center,
                                                                       farAway / placement.valueScale);
        _tape.leastSlope = std::min(_tape.leastSlope, static_cast<float>(placement.leastSlope));

        Leaf leaf{center,
                  {},
                  toArguments(lengths, placement.valueScale),
                  context.color,
                  &declaration,
                  context.frame,
                  context.isNegated,
                  false};
        for (int i = 0; i < 3; ++i)
            leaf.rows[i] = placement.localFromOuter.rows[i] * placement.valueScale;
        leaf.part = index;
        leaf.isUpright = leaf.rows == std::array{osg::X_AXIS, osg::Y_AXIS, osg::Z_AXIS};

        const auto thinnest =
            static_cast<float>(2.0 * declaration.primitive->leastHalfWidth(lengths) * placement.valueScale);
        _tape.thinnestLeaf = std::min(_tape.thinnestLeaf, thinnest);

        // A surface far from its own centre is a difference of large numbers.
        if (const double size = largest();
            size > _largestArgument && center.length() < 3.0 * size / placement.leastSlope + farAway)
            _largestArgument = std::max(_largestArgument, std::min(size, center.length()));
        _tape.steps.push_back({static_cast<std::uint32_t>(_tape.leaves.size()), Step::starts, 0.0f});
        _tape.leaves.push_back(leaf);
        _tape.hasSeveralColors |= leaf.color != _tape.leaves.front().color;
    }

    void addFrame(std::uint32_t index, Context context)
    {
        const Placement& placement = context.placement;
        Frame frame{{}, static_cast<const Mirror&>(*_parts[index].shape).getAxes(), context.frame};
        osg::Vec3d origin;
        for (int i = 0; i < 3; ++i)
        {
            const osg::Vec3d row = placement.localFromOuter.rows[i] * placement.valueScale;
            // Along an axis that is not mirrored, the offset stays in doubles and goes to the children.
            const double offset = row * placement.origin;
            const bool isMirrored = (frame.axes & (1u << i)) != 0;
            frame.rows[i] = osg::Vec4d(row, isMirrored ? -offset : 0.0);
            origin[i] = isMirrored ? 0.0 : offset;
        }
        const double leastSlope = placement.leastSlope;
        context.placement = Placement::uniform(placement.valueScale, origin);
        context.placement.leastSlope = leastSlope;
        context.frame = static_cast<std::uint32_t>(_tape.frames.size());
        _tape.frames.push_back(frame);
        _tasks.push_back({&_contexts.emplace_back(context), index + 1});
    }

    void addOperands(std::uint32_t index, Role role, const Context& context)
    {
        const auto& combination = static_cast<const Combination&>(*_parts[index].shape);
        Task fold{nullptr, 0, 0, roundBlend(combination.getBlend() * context.placement.valueScale)};
        fold.flags |= (role == Role::Union) == context.isNegated ? Step::intersects : 0u;
        fold.flags |= combination.getBlendKind() == BlendKind::Exponential ? Step::isExponential : 0u;

        const std::uint32_t first = index + 1;
        const Context* const firstContext = &_contexts.emplace_back(context);
        const Context* laterContext = firstContext;
        if (role == Role::Subtract)
        {
            const Part& body = _parts[first];
            Context& cutter = _contexts.emplace_back(context);
            cutter.isNegated = !context.isNegated;
            if (body.colorSource || body.hasSeveralColors)
                cutter.color = body.colorSource ? body.colorSource->getColor() : osg::Vec4f();
            fold.flags |= Step::cuts | (body.hasSeveralColors ? Step::borrowsColor : 0u);
            laterContext = &cutter;
        }

        const std::uint32_t end = _parts[index].end;
        std::uint32_t largest = first;
        for (std::uint32_t child = first; child < end; child = _parts[child].end)
            if (2 * (_parts[child].end - child) > end - first)
                largest = child;

        const auto start = static_cast<std::ptrdiff_t>(_tasks.size());
        if (largest != first)
            _tasks.push_back({laterContext, largest});
        _tasks.push_back({firstContext, first});
        for (std::uint32_t child = _parts[first].end; child < end; child = _parts[child].end)
        {
            if (child != largest)
                _tasks.push_back({laterContext, child});
            _tasks.push_back(fold);
            _tasks.back().flags |= child == largest ? Step::isSwapped : 0u;
        }
        std::reverse(_tasks.begin() + start, _tasks.end());
    }

    const std::vector<Part>& _parts;
    std::deque<Context> _contexts;
    std::vector<Task> _tasks;
    Tape _tape;
    /** Up to 3, it is no worse than unit space itself. */
    double _largestArgument = 3.0;
};

}

std::vector<const Frame*> Tape::pathTo(std::uint32_t frame) const
{
    std::vector<const Frame*> path;
    for (; frame != none; frame = frames[frame].parent)
        path.insert(path.begin(), &frames[frame]);
    return path;
}

bool Tape::fitsFloats() const
{
    const auto fits = [](float value) { return std::abs(value) < 1e18f; };
    const auto leafFits = [&](const Leaf& leaf) {
        return fits(leaf.center.length()) && std::all_of(leaf.arguments.begin(), leaf.arguments.end(), fits) &&
               fits((leaf.rows[0] + leaf.rows[1] + leaf.rows[2]).length());
    };
    return std::all_of(leaves.begin(), leaves.end(), leafFits) &&
           std::all_of(
               frames.begin(), frames.end(),
               [&](const Frame& frame) { return fits((frame.rows[0] + frame.rows[1] + frame.rows[2]).length()); }) &&
           std::all_of(steps.begin(), steps.end(), [&](const Step& step) { return fits(step.blend); });
}

Tape flatten(const Outline& outline, const UnitSpace& space)
{
    return Flattener(outline, space).run();
}

}
