#include <osgSDF/src/compile/Compile.h>

#include <osgSDF/Shapes>
#include <osgSDF/src/compile/Deformer.h>
#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/model/Transform.h>
#include <osgSDF/src/tree/BoxEstimate.h>

#include <deque>

namespace osgSDF {
namespace {

/** In unit space. Nothing this far out matters, short of a blend that is larger than the whole shape. */
constexpr double farAway = 8.0;

/** What a shape inherits. */
struct Context
{
    Transform transform;
    osg::Vec4f color;
    std::uint32_t frame = none;
    bool isNegated = false;
    double offset = 0.0;
};

Context negated(Context context)
{
    context.isNegated = !context.isNegated;
    context.offset = -context.offset;
    return context;
}

/** Compiles the node in its context or, with no context, combines the top two values. */
struct Task
{
    const Context* context;
    std::uint32_t node;
    std::uint32_t flags = 0;
    float blend = 0.0f;
    /** Of a node that has a Correction. */
    enum
    {
        both,
        ownField,
        correction
    } part = both;
};

/** Keeps 16 bits, which leaves the GPU's instructions room for the leaf's kind in the same word. */
float roundBlend(double blend)
{
    int exponent = 0;
    const double fraction = std::frexp(blend, &exponent);
    return blend < 1e-20 ? 0.0f : static_cast<float>(std::ldexp(std::round(fraction * 65536.0) / 65536.0, exponent));
}

/** The opacity is in the MaterialRecord. */
osg::Vec4f leafColorOf(const Shape& shape)
{
    return {shape.getColor().r(), shape.getColor().g(), shape.getColor().b(), 1.0f};
}

/** Pushes transforms, offsets and negation down to the leaves, in doubles. It keeps a stack of its own. */
class Compiler
{
public:
    /** Only the top tape lies in unit space, where it is known what is far away. */
    Compiler(const FlatTree& tree, std::uint32_t root, const Context& context, Tape earlier = {})
        : _tree(tree), _nodes(tree.nodes), _isTop(root == 0), _tape(std::move(earlier))
    {
        const std::size_t count = _nodes[root].end - root;
        _tape.instructions.reserve(count);
        _tasks.reserve(2 * count);
        _tasks.push_back({&_contexts.emplace_back(context), root});
    }

    Tape run()
    {
        while (!_tasks.empty())
        {
            const Task task = _tasks.back();
            _tasks.pop_back();
            const auto correction = _tree.corrections.find(task.node);
            if (!task.context)
                appendCombine(_tape.instructions, task.flags, task.blend);
            else if (correction == _tree.corrections.end() || task.part == Task::ownField)
                visit(task.node, *task.context);
            else if (task.part == Task::correction)
                addCorrection(task.node, correction->second, *task.context);
            else
                addCorrected(task.node, correction->second, *task.context);
        }
        _tape.epsilon = std::max(_tape.epsilon, static_cast<float>(1e-6 * _largestArgument / 3.0));
        return std::move(_tape);
    }

private:
    void visit(std::uint32_t index, Context context)
    {
        const Shape& shape = *_nodes[index].shape;
        const osg::Vec3d scale = shape.getScale();
        const osg::Vec3d signs(std::copysign(1, scale.x()), std::copysign(1, scale.y()), std::copysign(1, scale.z()));
        context.transform = _nodes[index].absorbsScale
                                ? context.transform.of(signs, shape.getRotation(), shape.getPosition())
                                : context.transform.of(shape);
        if (shape.hasColor())
            context.color = leafColorOf(shape);

        const ShapeType& type = typeOf(shape);
        const Role role = type.role;
        const bool hasOneChild = _nodes[index].end > index + 1 && _nodes[index + 1].end == _nodes[index].end;
        if (_nodes[index].absorbsScale)
        {
            Primitive::Lengths lengths = type.primitive->arguments(shape);
            type.primitive->absorbScale(lengths, osg::componentMultiply(scale, signs));
            addFormula(index, *type.primitive, lengths, context);
        }
        else if (type.primitive)
            addPrimitive(index, *type.primitive, context);
        else if (role == Role::Primitive)
            addComplex(index, context, _tree.complexes[_nodes[index].complex], context.transform.valueScale,
                       _nodes[index].bandWidth);
        else if (role == Role::Mirror)
            addFrame(index, context);
        else if (role == Role::Offset)
            addOffset(index, context);
        else if (role == Role::Shell)
            addShell(index, context);
        else if (type.takesTwoFields() && hasOneChild)
            _tasks.push_back({&_contexts.emplace_back(context), index + 1});
        else if (type.isDeformer())
            addDeformer(index, context);
        else
            addOperands(index, role, context);
    }

    void addPrimitive(std::uint32_t index, const Primitive& primitive, Context context)
    {
        const Shape& shape = *_nodes[index].shape;
        if (!primitive.pieces)
            return addFormula(index, primitive, primitive.arguments(shape), context);
        const Transform whole = context.transform;
        const std::size_t first = _tape.leaves.size();
        for (const Primitive::Piece& piece : primitive.pieces(shape))
        {
            context.transform = whole.of({1, 1, 1}, piece.rotation, piece.position);
            addFormula(index, primitive, piece.arguments, context);
            if (_tape.leaves.size() > first + 1)
                appendCombine(_tape.instructions, context.isNegated ? Instruction::intersects : 0u, 0.0f);
        }
    }

    void addFormula(std::uint32_t index, const Primitive& primitive, Primitive::Lengths lengths, const Context& context)
    {
        const Transform& transform = context.transform;
        const auto largest = [&] { return *std::max_element(lengths.begin(), lengths.end()) * transform.valueScale; };
        osg::Vec3d center = transform.origin;
        if (primitive.trim && _isTop && largest() > farAway)
            center +=
                transform.outerFromLocal * primitive.trim(lengths, transform.localFromOuter * -center,
                                                          (farAway + std::abs(context.offset)) / transform.valueScale);
        Leaf& leaf = addLeaf(index, context, center, largest(), primitive.thickness(lengths) * transform.valueScale);
        for (std::size_t i = 0; i < lengths.size(); ++i)
            leaf.arguments[i] = static_cast<float>(lengths[i] * transform.valueScale);
        leaf.isEndless = primitive.support(lengths, {1, 0, 0}) == infinity;
        _tape.work += 1.0f;
    }

    void addDeformer(std::uint32_t index, const Context& context)
    {
        const FlatNode& node = _nodes[index];
        const double scale = context.transform.valueScale;
        std::vector<Tape> children;
        for (std::uint32_t child = index + 1; child < node.end; child = _nodes[child].end)
            children.push_back(Compiler(_tree, child, {Transform::uniform(scale, {}), context.color}).run());
        const std::shared_ptr<const Deformer> deformer = Deformer::of(
            *node.shape, std::move(children), {scale, node.bandWidth, deformerBoxes(_tree, index), node.isMorphed});

        Context colored = context;
        colored.color = deformer->children[0].leaves[0].color;
        addComplex(index, colored, deformer, 1.0, node.bandWidth * scale);
        _tape.minGradient =
            std::min(_tape.minGradient, static_cast<float>(context.transform.minGradient) * deformer->minGradient);
        for (const Tape& child : deformer->children)
            _tape.hasSeveralColors |= child.hasSeveralColors || child.leaves[0].color != colored.color;
    }

    void addComplex(std::uint32_t index, const Context& context, const std::shared_ptr<const ComplexPrimitive>& complex,
                    double scale, double bandWidth)
    {
        const osg::BoundingBoxd box = complex->boxAt(bandWidth);
        const double size = box.valid() && !isEndless(box) ? box.radius() * scale : 0.0;
        const Transform& transform = context.transform;
        Leaf& leaf = addLeaf(index, context, transform.origin + transform.outerFromLocal * complex->center, size,
                             complex->thickness * scale);
        leaf.isEndless = isEndless(box);
        leaf.arguments = {leaf.isEndless ? static_cast<float>(farAway) : static_cast<float>(size)};
        const bool isMorphed = _nodes[index].isMorphed;
        leaf.complex =
            _tape.complexes
                .emplace_back(new ComplexLeaf{complex, static_cast<float>(scale), isMorphed ? infinity : bandWidth,
                                              isMorphed ? everywhere() : box, _tape.complexes.size()})
                .get();
        _tape.work += complex->work;
        _tape.hasEstimates |= complex->isEstimated;
        _tape.hasSeveralColors |= complex->hasColors;
    }

    Leaf& addLeaf(std::uint32_t index, const Context& context, const osg::Vec3d& center, double size, double thickness)
    {
        const Transform& transform = context.transform;
        Leaf leaf{center, {}, {}, context.color, &typeOf(*_nodes[index].shape), context.frame, context.isNegated};
        for (int i = 0; i < 3; ++i)
            leaf.rows[i] = transform.localFromOuter.rows[i] * transform.valueScale;
        leaf.node = index;
        leaf.shape = _nodes[index].named ? _nodes[index].named : _nodes[index].shape;
        leaf.primitive = _nodes[index].shape;
        leaf.material = _nodes[index].material;
        leaf.offset = static_cast<float>(context.offset);
        leaf.isUpright = leaf.rows == std::array{osg::X_AXIS, osg::Y_AXIS, osg::Z_AXIS};

        _tape.minGradient = std::min(_tape.minGradient, static_cast<float>(transform.minGradient));
        // What an offset eats away altogether leaves no zeros behind.
        thinDownTo(std::abs(thickness + 2.0 * context.offset));
        leaf.thickness = static_cast<float>(std::min<double>(thickness + 2.0 * context.offset, FLT_MAX));
        // A surface far from its own centre is a difference of large numbers.
        if (size > _largestArgument && center.length() < 3.0 * size / transform.minGradient + farAway)
            _largestArgument = std::max(_largestArgument, std::min(size, center.length()));
        _tape.instructions.push_back({static_cast<std::uint32_t>(_tape.leaves.size()), Instruction::pushes, 0.0f});
        Leaf& added = _tape.add(leaf);
        _tape.hasSeveralColors |= leaf.color != _tape.leaves.front().color || leaf.material != 0;
        return added;
    }

    void thinDownTo(double width) { _tape.thinnestLeaf = std::min<double>(_tape.thinnestLeaf, width); }

    /** An offset commutes with every combine, so it goes to the leaves. */
    void addOffset(std::uint32_t index, const Context& context)
    {
        _tape.hasOffsets = true;
        _contexts.emplace_back(context).offset += _nodes[index].offset * context.transform.valueScale;
        _tasks.push_back({&_contexts.back(), index + 1});
    }

    /** The grown child, less the shrunk one. */
    void addShell(std::uint32_t index, const Context& context)
    {
        thinDownTo(2.0 * std::abs(_nodes[index + 1].offset * context.transform.valueScale + context.offset));
        _tasks.push_back({nullptr, 0, context.isNegated ? 0u : Instruction::intersects});
        _tasks.push_back({&_contexts.emplace_back(negated(context)), _nodes[index + 1].end});
        _tasks.push_back({&_contexts.emplace_back(context), index + 1});
    }

    /** The node's own field comes first. It keeps the surface exact wherever it is exact, and gives the colours. */
    void addCorrected(std::uint32_t index, const Correction& correction, const Context& context)
    {
        const bool replaces = correction.kind == Correction::Kind::Replaces;
        if (replaces && correction.isOfOneColor)
            return addCorrection(index, correction, context);
        std::uint32_t flags =
            (correction.kind == Correction::Kind::Inside) == context.isNegated ? Instruction::intersects : 0u;
        flags |= correction.isOfOneColor ? 0u : Instruction::cuts | Instruction::showsCutColor;
        Context& own = _contexts.emplace_back(context);
        // A field that is no bound is lowered until it never counts.
        if (replaces)
            own.offset = 16.0 * (std::abs(own.offset) +
                                 correction.distance->framingBox.radius() *
                                     placementOf(correction, *_nodes[index].shape, context.transform).valueScale);
        _tasks.push_back({nullptr, 0, flags});
        _tasks.push_back({&context, index, 0, 0.0f, Task::correction});
        _tasks.push_back({&own, index, 0, 0.0f, Task::ownField});
    }

    void addCorrection(std::uint32_t index, const Correction& correction, const Context& outer)
    {
        Context context = correction.isComplement ? negated(outer) : outer;
        context.transform = placementOf(correction, *_nodes[index].shape, outer.transform);
        if (!correction.isOfOneColor)
            context.color = {0.0f, 0.0f, 0.0f, -1.0f};
        else if (_nodes[index].colorSource)
            context.color = leafColorOf(*_nodes[index].colorSource);
        const double scale = context.transform.valueScale;
        const auto isOther = [&](const Leaf& leaf) { return leaf.node < index || leaf.node >= _nodes[index].end; };
        const std::size_t end = _tape.leaves.size();
        std::size_t first = end;
        while (first > _firstLeaf && !isOther(_tape.leaves[first - 1]))
            --first;
        addComplex(index, context, correction.distance, scale,
                   correction.bandWidth * outer.transform.valueScale / scale);
        _tape.leaves.edit(end).correctedLeaves = static_cast<std::uint32_t>(end - first);
    }

    void addFrame(std::uint32_t index, Context context)
    {
        const Transform& transform = context.transform;
        Frame frame{{}, static_cast<const Mirror&>(*_nodes[index].shape).getAxes(), context.frame};
        osg::Vec3d origin;
        for (int i = 0; i < 3; ++i)
        {
            const osg::Vec3d row = transform.localFromOuter.rows[i] * transform.valueScale;
            // Along an axis that is not mirrored, the offset stays in doubles and goes to the children.
            const double offset = row * transform.origin;
            const bool isMirrored = (frame.axes & (1u << i)) != 0;
            frame.rows[i] = osg::Vec4d(row, isMirrored ? -offset : 0.0);
            origin[i] = isMirrored ? 0.0 : offset;
        }
        const double minGradient = transform.minGradient;
        context.transform = Transform::uniform(transform.valueScale, origin);
        context.transform.minGradient = minGradient;
        context.frame = static_cast<std::uint32_t>(_tape.frames.size());
        _tape.frames.push_back(frame);
        _tasks.push_back({&_contexts.emplace_back(context), index + 1});
    }

    void addOperands(std::uint32_t index, Role role, const Context& context)
    {
        const Blending blending = blendingOf(*_nodes[index].shape);
        Task combine{nullptr, 0, 0, roundBlend(blending.size * context.transform.valueScale)};
        combine.flags |= (role == Role::Union) == context.isNegated ? Instruction::intersects : 0u;
        combine.flags |= blending.kind == BlendKind::Exponential ? Instruction::isExponential : 0u;
        combine.flags |= blending.kind == BlendKind::Chamfer ? Instruction::isChamfer : 0u;

        const std::uint32_t first = index + 1;
        const Context* const firstContext = &_contexts.emplace_back(context);
        const Context* laterContext = firstContext;
        if (role == Role::Subtract)
        {
            const FlatNode& cut = _nodes[first];
            Context& cutter = _contexts.emplace_back(negated(context));
            if (cut.colorSource || cut.hasSeveralColors)
                cutter.color = cut.colorSource ? leafColorOf(*cut.colorSource) : osg::Vec4f();
            combine.flags |=
                Instruction::cuts | (cut.hasSeveralColors || cut.hasSeveralMaterials ? Instruction::showsCutColor : 0u);
            laterContext = &cutter;
        }

        // An operand that is over half of the subtree goes first, which keeps the stack shallow.
        const std::uint32_t end = _nodes[index].end;
        std::uint32_t largest = first;
        for (std::uint32_t child = first; child < end; child = _nodes[child].end)
            if (2 * (_nodes[child].end - child) > end - first)
                largest = child;

        const auto start = static_cast<std::ptrdiff_t>(_tasks.size());
        if (largest != first)
            _tasks.push_back({laterContext, largest});
        _tasks.push_back({firstContext, first});
        for (std::uint32_t child = _nodes[first].end; child < end; child = _nodes[child].end)
        {
            if (child != largest)
                _tasks.push_back({laterContext, child});
            _tasks.push_back(combine);
            _tasks.back().flags |= child == largest ? Instruction::isSwapped : 0u;
        }
        std::reverse(_tasks.begin() + start, _tasks.end());
    }

    const FlatTree& _tree;
    const std::vector<FlatNode>& _nodes;
    bool _isTop;
    std::deque<Context> _contexts;
    std::vector<Task> _tasks;
    Tape _tape;
    /** Those before it belong to earlier objects. */
    std::size_t _firstLeaf = _tape.leaves.size();
    /** Up to 3, it is no worse than unit space itself. */
    double _largestArgument = 3.0;
};

}

Tape compileTape(const FlatTree& tree, const UnitSpace& space, Tape earlier)
{
    if (!earlier.instructions.empty())
        earlier.laterObjects.push_back(static_cast<std::uint32_t>(earlier.instructions.size()));
    earlier.space = space;
    const Transform unitFromLocal = Transform::uniform(1.0 / space.scale, -space.center / space.scale);
    return Compiler(tree, 0, {unitFromLocal, {}}, std::move(earlier)).run();
}

}
