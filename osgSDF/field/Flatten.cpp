#include <osgSDF/field/Tape.h>

#include <osgSDF/Shapes>
#include <osgSDF/field/BoxEstimate.h>
#include <osgSDF/field/Compound.h>
#include <osgSDF/tree/Placement.h>
#include <osgSDF/tree/ShapeAccess.h>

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
    double offset = 0.0;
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

/** The opacity goes with the finish. */
osg::Vec4f leafColorOf(const Shape& shape)
{
    return {ShapeAccess::vector(shape, Declaration::color), 1.0f};
}

class Flattener
{
public:
    /** Only the top tape lies in unit space, where it is known what is far away. */
    Flattener(const Outline& outline, std::uint32_t root, const Context& context, Tape earlier = {})
        : _outline(outline), _parts(outline.parts), _isTop(root == 0), _tape(std::move(earlier))
    {
        const std::size_t count = _parts[root].end - root;
        _tape.leaves.reserve(count);
        _tape.steps.reserve(count);
        _tasks.reserve(2 * count);
        _tasks.push_back({&_contexts.emplace_back(context), root});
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
        _tape.noise = std::max(_tape.noise, static_cast<float>(1e-6 * _largestArgument / 3.0));
        return std::move(_tape);
    }

private:
    void visit(std::uint32_t index, Context context)
    {
        const Shape& shape = *_parts[index].shape;
        context.placement = context.placement.of(shape);
        if (shape.hasColor())
            context.color = leafColorOf(shape);

        const Declaration& declaration = ShapeAccess::declaration(shape);
        const Role role = declaration.role;
        const bool hasOneChild = _parts[index].end > index + 1 && _parts[index + 1].end == _parts[index].end;
        if (declaration.primitive)
            addPrimitive(index, *declaration.primitive, context);
        else if (role == Role::Primitive)
            addBody(index, context, _outline.bodies[_parts[index].body], context.placement.valueScale,
                    _parts[index].level);
        else if (role == Role::Mirror)
            addFrame(index, context);
        else if (role == Role::Offset || role == Role::Shell)
            addOffset(index, role, context);
        else if (role == Role::Morph && hasOneChild)
            _tasks.push_back({&_contexts.emplace_back(context), index + 1});
        else if (declaration.isCompound())
            addCompound(index, context);
        else
            addOperands(index, role, context);
    }

    void addPrimitive(std::uint32_t index, const Primitive& primitive, Context context)
    {
        const Shape& shape = *_parts[index].shape;
        if (!primitive.pieces)
            return addFormula(index, primitive, primitive.arguments(ShapeAccess::ownValues(shape)), context);
        const Placement whole = context.placement;
        const std::size_t first = _tape.leaves.size();
        for (const Primitive::Piece& piece : primitive.pieces(shape))
        {
            context.placement = whole.of({1, 1, 1}, piece.rotation, piece.position);
            addFormula(index, primitive, piece.arguments, context);
            if (_tape.leaves.size() > first + 1)
                appendFold(_tape.steps, context.isNegated ? Step::intersects : 0u, 0.0f);
        }
    }

    void addFormula(std::uint32_t index, const Primitive& primitive, Primitive::Lengths lengths, const Context& context)
    {
        const Placement& placement = context.placement;
        const auto largest = [&] { return *std::max_element(lengths.begin(), lengths.end()) * placement.valueScale; };
        osg::Vec3d center = placement.origin;
        if (primitive.trim && _isTop && largest() > farAway)
            center +=
                placement.outerFromLocal * primitive.trim(lengths, placement.localFromOuter * -center,
                                                          (farAway + std::abs(context.offset)) / placement.valueScale);
        Leaf& leaf = addLeaf(index, context, center, largest(), primitive.thickness(lengths) * placement.valueScale);
        leaf.arguments = toArguments(lengths, placement.valueScale);
        leaf.isEndless = primitive.support(lengths, {1, 0, 0}) == infinity;
        _tape.work += 1.0f;
    }

    void addCompound(std::uint32_t index, const Context& context)
    {
        const Part& part = _parts[index];
        const double scale = context.placement.valueScale;
        std::vector<Tape> children;
        for (std::uint32_t child = index + 1; child < part.end; child = _parts[child].end)
            children.push_back(Flattener(_outline, child, {Placement::uniform(scale, {}), context.color}).run());
        const auto [childBox, ownBox] = compoundBoxes(_outline, index);
        const std::shared_ptr<const Compound> compound =
            Compound::of(*part.shape, std::move(children), {scale, part.level, childBox, ownBox, part.isMorphed});

        Context colored = context;
        colored.color = compound->children[0].leaves[0].color;
        addBody(index, colored, compound, 1.0, part.level * scale);
        _tape.leastSlope =
            std::min(_tape.leastSlope, static_cast<float>(context.placement.leastSlope) * compound->leastSlope);
        for (const Tape& child : compound->children)
            _tape.hasSeveralColors |= child.hasSeveralColors || child.leaves[0].color != colored.color;
    }

    void addBody(std::uint32_t index, const Context& context, const std::shared_ptr<const Body>& body, double scale,
                 double level)
    {
        const osg::BoundingBoxd box = body->boxAt(level);
        const double size = box.valid() && !isEndless(box) ? box.radius() * scale : 0.0;
        const Placement& placement = context.placement;
        Leaf& leaf = addLeaf(index, context, placement.origin + placement.outerFromLocal * body->center, size,
                             body->thickness * scale);
        leaf.isEndless = isEndless(box);
        leaf.arguments = {leaf.isEndless ? static_cast<float>(farAway) : static_cast<float>(size)};
        const bool isMorphed = _parts[index].isMorphed;
        leaf.use = _tape.bodies
                       .emplace_back(new BodyUse{body, static_cast<float>(scale), isMorphed ? infinity : level,
                                                 isMorphed ? everywhere() : box, _tape.bodies.size()})
                       .get();
        _tape.work += body->work;
        _tape.hasEstimates |= body->isEstimated;
        _tape.hasSeveralColors |= !body->code.color.empty();
    }

    Leaf& addLeaf(std::uint32_t index, const Context& context, const osg::Vec3d& center, double size, double thickness)
    {
        const Placement& placement = context.placement;
        Leaf leaf{center,
                  {},
                  {},
                  context.color,
                  &ShapeAccess::declaration(*_parts[index].shape),
                  context.frame,
                  context.isNegated,
                  false};
        for (int i = 0; i < 3; ++i)
            leaf.rows[i] = placement.localFromOuter.rows[i] * placement.valueScale;
        leaf.part = index;
        leaf.shape = _parts[index].named ? _parts[index].named : _parts[index].shape;
        leaf.primitive = _parts[index].shape;
        leaf.finish = _parts[index].finish;
        leaf.offset = static_cast<float>(context.offset);
        leaf.isUpright = leaf.rows == std::array{osg::X_AXIS, osg::Y_AXIS, osg::Z_AXIS};

        _tape.leastSlope = std::min(_tape.leastSlope, static_cast<float>(placement.leastSlope));
        // What an offset eats away altogether leaves no zeros behind.
        thinDownTo(std::abs(thickness + 2.0 * context.offset));
        // A surface far from its own centre is a difference of large numbers.
        if (size > _largestArgument && center.length() < 3.0 * size / placement.leastSlope + farAway)
            _largestArgument = std::max(_largestArgument, std::min(size, center.length()));
        _tape.steps.push_back({static_cast<std::uint32_t>(_tape.leaves.size()), Step::starts, 0.0f});
        _tape.leaves.push_back(leaf);
        _tape.hasSeveralColors |= leaf.color != _tape.leaves.front().color || leaf.finish != 0;
        return _tape.leaves.back();
    }

    void thinDownTo(double thickness)
    {
        _tape.thinnestLeaf = static_cast<float>(std::min<double>(_tape.thinnestLeaf, thickness));
    }

    /** Every fold moves with its operands, so an offset can go to the leaves. A Shell is the child grown, less it
     * shrunk. */
    void addOffset(std::uint32_t index, Role role, const Context& context)
    {
        const double own = ShapeAccess::ownValues(*_parts[index].shape)[0] * context.placement.valueScale;
        _tape.hasOffsets = true;
        if (role == Role::Shell)
        {
            thinDownTo(std::abs(own + 2.0 * context.offset));
            Context& hollow = _contexts.emplace_back(context);
            hollow.isNegated = !context.isNegated;
            hollow.offset = -(context.offset + own / 2);
            _tasks.push_back({nullptr, 0, context.isNegated ? 0u : Step::intersects});
            _tasks.push_back({&hollow, _parts[index + 1].end});
        }
        _contexts.emplace_back(context).offset += role == Role::Shell ? own / 2 : own;
        _tasks.push_back({&_contexts.back(), index + 1});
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
        const Blending blending = blendingOf(*_parts[index].shape);
        Task fold{nullptr, 0, 0, roundBlend(blending.size * context.placement.valueScale)};
        fold.flags |= (role == Role::Union) == context.isNegated ? Step::intersects : 0u;
        fold.flags |= blending.kind == BlendKind::Exponential ? Step::isExponential : 0u;
        fold.flags |= blending.kind == BlendKind::Chamfer ? Step::isChamfer : 0u;

        const std::uint32_t first = index + 1;
        const Context* const firstContext = &_contexts.emplace_back(context);
        const Context* laterContext = firstContext;
        if (role == Role::Subtract)
        {
            const Part& body = _parts[first];
            Context& cutter = _contexts.emplace_back(context);
            cutter.isNegated = !context.isNegated;
            cutter.offset = -context.offset;
            if (body.colorSource || body.hasSeveralColors)
                cutter.color = body.colorSource ? leafColorOf(*body.colorSource) : osg::Vec4f();
            fold.flags |= Step::cuts | (body.hasSeveralColors || body.hasSeveralFinishes ? Step::borrowsColor : 0u);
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

    const Outline& _outline;
    const std::vector<Part>& _parts;
    bool _isTop;
    std::deque<Context> _contexts;
    std::vector<Task> _tasks;
    Tape _tape;
    /** Up to 3, it is no worse than unit space itself. */
    double _largestArgument = 3.0;
};

Tape withSolid(Tape tape, const Outline& outline, const UnitSpace& space)
{
    if (!tape.steps.empty())
        tape.laterSolids.push_back(static_cast<std::uint32_t>(tape.steps.size()));
    tape.space = space;
    return Flattener(outline, 0, {Placement::uniform(1.0 / space.scale, -space.center / space.scale), {}},
                     std::move(tape))
        .run();
}

}

Tape flatten(const Outline& outline, const UnitSpace& space)
{
    return withSolid({}, outline, space);
}

Tape flatten(const std::vector<Outline>& outlines, const UnitSpace& space)
{
    Tape tape;
    for (const Outline& outline : outlines)
        tape = withSolid(std::move(tape), outline, space);
    return tape;
}

}
