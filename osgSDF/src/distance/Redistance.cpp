#include <osgSDF/src/distance/Redistance.h>

#include <osgSDF/src/compile/Compile.h>
#include <osgSDF/src/distance/DistancePrimitives.h>
#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/model/Transform.h>
#include <osgSDF/src/tree/BoxEstimate.h>
#include <osgSDF/src/tree/Exactness.h>
#include <osgSDF/src/util/WeakCache.h>

namespace osgSDF {
namespace {

// As fractions of a subtree's size. Polishing takes most of the mesh's error away.
constexpr double maxMeshTolerance = 3e-3;
constexpr double thinPartsMeshTolerance = 8e-4;
constexpr double minMeshTolerance = 1e-5;

constexpr std::size_t maxCorrections = 256;
constexpr unsigned maxDepth = 8;

template <class... Values>
void appendBytes(std::string& key, const Values&... values)
{
    (key.append(reinterpret_cast<const char*>(&values), sizeof(Values)), ...);
}

/** Equal for equal surfaces, whatever their colours. It holds addresses, so it lasts only as long as the tape. */
void appendKey(std::string& key, const Tape& tape);

void appendKey(std::string& key, const ComplexPrimitive& complex)
{
    if (complex.key == 0)
        return appendBytes(key, &complex);
    appendBytes(key, complex.key);
    key.append(reinterpret_cast<const char*>(complex.numbers.data()), complex.numbers.size() * sizeof(Texel));
}

void appendKey(std::string& key, const Tape& tape)
{
    appendBytes(key, tape.space);
    for (const Instruction& instruction : tape.instructions)
        appendBytes(key, instruction.leaf, instruction.flags & ~Instruction::showsCutColor, instruction.blend);
    for (const Frame& frame : tape.frames)
        appendBytes(key, frame);
    for (const Leaf& leaf : tape.leaves)
    {
        appendBytes(key, leaf.center, leaf.rows, leaf.arguments, leaf.type, leaf.frame, leaf.isNegated, leaf.offset);
        if (leaf.complex)
        {
            appendBytes(key, leaf.complex->scale);
            appendKey(key, *leaf.complex->primitive);
        }
    }
}

/** The subtree that a request is for, as a tree of its own. */
struct Subject
{
    FlatTree tree;
    /** Stands in for a primitive, without its transform. */
    osg::ref_ptr<Shape> untransformed = {};
    double period = 0.0;
};

/** A primitive's distance is made in its own space, so it is kept when that moves. Changes the request to suit. */
Subject subjectOf(const FlatTree& whole, DistanceRequest& request, double time)
{
    const Shape& shape = *whole.nodes[request.node].shape;
    const osg::Vec3d scale = shape.getScale();
    const double factor = smallestFactor(scale);
    if (!isPrimitive(shape) || std::max({std::abs(scale.x()), std::abs(scale.y()), std::abs(scale.z())}) != factor)
    {
        std::vector<std::uint32_t> nodes(whole.nodes[request.node].end - request.node);
        std::iota(nodes.begin(), nodes.end(), request.node);
        return {subtreeOf(whole, nodes, time, 0.0)};
    }
    // The clone shares what this builds.
    if (typeOf(shape).makeComplex)
        complexOf(shape, {time, 0.0});
    Subject subject{{}, osg::clone(&shape)};
    subject.untransformed->setMatrix({});
    subject.tree = flattenTree(*subject.untransformed, time);
    if (const auto& primitive = typeOf(shape).primitive; primitive && primitive->period)
        subject.period = primitive->period(primitive->arguments(shape));
    request.correction.isLocal = true;
    request.offset /= factor;
    request.scale *= factor;
    request.region = Transform().of(scale, shape.getRotation(), shape.getPosition()).inverse().enclose(request.region);
    return subject;
}

/** Sets the request's distance. It stays null for an endless subtree whose own field is no bound. */
void fulfil(const FlatTree& whole, DistanceRequest& request, const RedistanceSettings& outer)
{
    Correction& correction = request.correction;
    const double reach = std::abs(request.offset) + correction.bandWidth;
    request.region = grown(request.region, 1.1 * reach);
    Subject subject = subjectOf(whole, request, outer.time);
    const bool isHybrid = correction.kind != Correction::Kind::Replaces;

    // A subtree is cut to what can show of it only if it is far larger, since that changes with other edits.
    osg::BoundingBoxd box = estimateBox(subject.tree).outer;
    osg::BoundingBoxd region = longestSide(box) > 4.0 * longestSide(request.region) ? request.region : everywhere();
    if (subject.period > 0.0)
        region = grown({{}, {}}, 0.85 * subject.period);
    else if (isEndless(box.intersect(region)) && !isHybrid)
        return;
    else if (isEndless(box.intersect(region)))
    {
        // Beyond its finite parts, the subtree's own field has to serve. Only an inside distance can end in that way.
        region = grown(regionOfInterestOf(subject.tree), 2.0 * std::abs(request.offset));
        correction.isComplement = request.offset > 0.0;
    }

    const double tolerance = outer.tolerance / request.scale;
    const FlatTree tree =
        redistanced(std::move(subject.tree), {outer.time, tolerance, region, outer.warning, outer.depth + 1});
    box = correction.isComplement ? everywhere() : estimateBox(tree).outer;
    const osg::BoundingBoxd meshed = box.intersect(region);
    if (longestSide(meshed) == 0.0)
        return;
    const UnitSpace space{meshed.center(), 0.55 * longestSide(meshed)};
    Tape tape = compileTape(tree, space);
    if (correction.isComplement)
        tape = complementOf(std::move(tape));

    const double size = longestSide(meshed) / space.scale;
    // Polishing cannot find the tip of a knife edge that is in bricks, so the mesh has to come near it.
    const double thinnest = tolerance == 0.0 && !tree.corrections.empty() ? 0.0 : tape.thinnestLeaf;
    const double coarsest = std::clamp(thinnest / 5.0, thinPartsMeshTolerance * size, maxMeshTolerance * size);
    const double unitTolerance =
        std::clamp(tolerance > 0.0 ? 0.5 * tolerance / space.scale : infinity, minMeshTolerance * size, coarsest);
    const bool isBound = isHybrid && tree.corrections.empty();
    std::string key;
    appendKey(key, tape);
    appendBytes(key, region, unitTolerance, isBound);
    const std::shared_ptr<const TrueDistance> distance = cached<TrueDistance>(key, [&] {
        return std::make_shared<const TrueDistance>(std::move(tape), space.toUnit(box), space.toUnit(region),
                                                    unitTolerance, isBound);
    });

    const double offset = correction.isComplement ? -request.offset : request.offset;
    const bool isNested = outer.depth > 0;
    correction.distance =
        cached<ComplexPrimitive>(std::tuple(distance.get(), offset, tolerance, isHybrid, isNested), [&] {
            return tolerance > 0.0 ? directDistance(distance, offset, subject.period, tolerance)
                                   : sampledDistance(*whole.nodes[request.node].shape, distance, offset, subject.period,
                                                     isHybrid, isNested);
        });
}

}

FlatTree redistanced(FlatTree tree, const RedistanceSettings& settings)
{
    if (!tree.hasOffsets)
        return tree;
    const FlatTree original = tree;
    std::vector<DistanceRequest> requests = planOffsets(tree, settings.region);
    if (requests.size() > maxCorrections || (!requests.empty() && settings.depth == maxDepth))
        throw Error("its Offsets, Shells, Fillets and Rounds need more than " + std::to_string(maxCorrections) +
                    " true distances, or more than " + std::to_string(maxDepth) + " within one another");
    for (DistanceRequest& request : requests)
    {
        fulfil(original, request, settings);
        const FlatNode& node = original.nodes[request.node];
        if (request.correction.distance)
            tree.corrections.emplace(request.node, request.correction);
        else if (settings.warning && isEndless(estimateBox(original, request.node).outer))
            *settings.warning =
                titleOf(*node.shape) +
                " is endless, so an Offset or a Shell of it is not of uniform width. Intersect the result with a Box";
    }
    return tree;
}

}
