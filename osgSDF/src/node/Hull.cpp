// A Hull asks its children for their farthest points, in the direction of each facet, until none is beyond the facets.

#include <osgSDF/Hull>

#include <osgSDF/Query>
#include <osgSDF/SDFNode>
#include <osgSDF/Shapes>
#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/shapes/Polyhedra.h>

#include <libqhull_r/qhull_ra.h>

#include <set>

namespace osgSDF {
namespace {

constexpr std::size_t maxVertices = 4000;
constexpr std::size_t maxParts = 10000;
/** Of the hull's diagonal. */
constexpr double relativeTolerance = 1e-4;

using Points = std::vector<osg::Vec3d>;

/** By Quickhull (Barber, Dobkin and Huhdanpaa 1996). It joggles the points, so they may all lie in a plane or a line.
 */
std::vector<ConvexFacet> facetsAround(Points points)
{
    points.resize(std::max<std::size_t>(points.size(), 4), osg::Vec3d(points.front()));
    osg::BoundingBoxd box;
    for (const osg::Vec3d& point : points)
        box.expandBy(point);
    Points unit;
    for (const osg::Vec3d& point : points)
        unit.push_back((point - box.center()) / std::max(box.radius(), 1e-30));

    const auto state = std::make_unique<qhT>();
    qhT* qh = state.get();
    qh_zero(qh, nullptr);
    std::string command = "qhull QJ1e-10 Pp";
    const int status =
        qh_new_qhull(qh, 3, static_cast<int>(unit.size()), unit[0].ptr(), False, command.data(), nullptr, nullptr);
    std::vector<ConvexFacet> facets;
    for (const facetT* found = qh->facet_list; status == 0 && found && found->next; found = found->next)
    {
        ConvexFacet& facet = facets.emplace_back();
        for (std::size_t i = 0; i < 3; ++i)
            facet.corners[i] = points[qh_pointid(qh, SETelemt_(found->vertices, i, vertexT)->point)];
        facet.normal.set(found->normal[0], found->normal[1], found->normal[2]);
    }
    int leftLong = 0, leftBytes = 0;
    qh_freeqhull(qh, False);
    qh_memfreeshort(qh, &leftLong, &leftBytes);
    if (facets.empty())
        throw Error("Qhull cannot find the hull of these points.");
    return facets;
}

Points cornersOf(const std::vector<ConvexFacet>& facets)
{
    std::set<osg::Vec3d> corners;
    for (const ConvexFacet& facet : facets)
        corners.insert(facet.corners.begin(), facet.corners.end());
    return {corners.begin(), corners.end()};
}

/** The radius of a ball that can roll all over the inside of a primitive's hull. */
double roundingOf(const Shape& shape, const Primitive::Lengths& lengths)
{
    if (dynamic_cast<const Sphere*>(&shape) || dynamic_cast<const Capsule*>(&shape))
        return lengths[0];
    if (dynamic_cast<const Cylinder*>(&shape))
        return lengths[2];
    const auto* box = dynamic_cast<const Box*>(&shape);
    return box && box->getRoundedEdges() == RoundedEdges::All ? lengths[3] : 0.0;
}

/** What the children consist of: formulas with their support functions, and points. */
class Parts
{
public:
    explicit Parts(const Hull& hull) { addContents(hull, {}, 0); }

    bool isEmpty() const { return _formulas.empty() && _points.empty(); }
    /** What all of them share. It is taken off their points, and the hull is grown by it. */
    double rounding() const { return _points.empty() ? _rounding : 0.0; }
    const Points& points() const { return _points; }
    void dropInnerPoints() { _points = _points.size() > 8 ? cornersOf(facetsAround(_points)) : _points; }

    /** For a direction of length 1. */
    osg::Vec3d farthest(const osg::Vec3d& direction) const
    {
        const auto point = std::max_element(_points.begin(), _points.end(), [&](const auto& a, const auto& b) {
            return a * direction < b * direction;
        });
        const Formula* best = nullptr;
        double most = point == _points.end() ? -infinity : *point * direction;
        for (const Formula& formula : _formulas)
            if (const double reach = formula.support(direction) + formula.matrix.getTrans() * direction; reach > most)
                std::tie(best, most) = std::pair(&formula, reach);
        if (!best)
            return *point;
        // The gradient of a support function is the farthest point. Off the axes, it seldom has a crease.
        const osg::Vec3d tilted = direction + osg::Vec3d(3.1, 2.3, 1.7) * 1e-5;
        osg::Vec3d gradient;
        for (int axis = 0; axis < 3; ++axis)
        {
            osg::Vec3d step;
            step[axis] = 1e-6;
            const auto core = [&](const osg::Vec3d& d) { return best->support(d) - rounding() * d.length(); };
            gradient[axis] = (core(tilted + step) - core(tilted - step)) / 2e-6;
        }
        return gradient + best->matrix.getTrans();
    }

private:
    struct Formula
    {
        double support(const osg::Vec3d& direction) const
        {
            return primitive->support(lengths, osg::Matrixd::transform3x3(matrix, direction));
        }

        const Primitive* primitive;
        Primitive::Lengths lengths;
        osg::Matrixd matrix;
    };

    void addPoints(const Points& points, const osg::Matrixd& matrix)
    {
        for (const osg::Vec3d& point : points)
            _points.push_back(point * matrix);
    }

    void addContents(const Operator& group, const osg::Matrixd& matrix, unsigned depth)
    {
        if (const auto* hull = dynamic_cast<const Hull*>(&group))
            addPoints(hull->getPoints(), matrix);
        for (unsigned i = 0; i < group.getNumChildren(); ++i)
            if (!group.getChild(i)->getHidden())
                add(*group.getChild(i), matrix, depth + 1);
    }

    void add(const Shape& shape, const osg::Matrixd& parent, unsigned depth)
    {
        if (++_count > maxParts || depth > 200)
            throw Error("A Hull holds at most " + std::to_string(maxParts) + " shapes, in 200 levels.");
        const ShapeType& type = typeOf(shape);
        const osg::Matrixd matrix = shape.getMatrix() * parent;
        const auto* blending = dynamic_cast<const Combination*>(&shape);
        if (type.content)
            addContents(type.content(shape), matrix, depth);
        else if (dynamic_cast<const Hull*>(&shape) ||
                 (type.role == Role::Union && (!blending || blending->getBlend() == 0.0)))
            addContents(*shape.asOperator(), matrix, depth);
        else if (const auto* polyhedron = dynamic_cast<const Polyhedron*>(&shape))
            addPoints(polyhedron->getVertices(), matrix);
        else if (isOneFormula(shape))
            addFormula(shape, *type.primitive, matrix);
        else
            addMesh(shape, parent);
    }

    void addFormula(const Shape& shape, const Primitive& primitive, const osg::Matrixd& matrix)
    {
        const Formula& formula = _formulas.emplace_back(
            Formula{&primitive, primitive.arguments(shape),
                    primitive.stretch ? osg::Matrixd::scale(primitive.stretch(shape)) * matrix : matrix});
        if (!std::isfinite(formula.support({1, 2, 3}) + formula.support({-1, -2, -3})))
            throw endless(shape);
        const auto [x, y, z] = axesOf(formula.matrix);
        const double square = x.length2(), skew = std::abs(x * y) + std::abs(y * z) + std::abs(z * x);
        const bool isUniform = skew + std::abs(y.length2() - square) + std::abs(z.length2() - square) < 1e-9 * square;
        _rounding = std::min(_rounding, isUniform ? roundingOf(shape, formula.lengths) * x.length() : 0.0);
    }

    void addMesh(const Shape& shape, const osg::Matrixd& parent)
    {
        const osg::ref_ptr<SDFNode> node = new SDFNode(const_cast<Shape*>(&shape));
        const osg::BoundingBoxd box = shape.getBoundingBox();
        if (isEndless(box))
            throw endless(shape);
        TessellationSettings settings;
        settings.tolerance = box.valid() ? 3e-4 * longestSide(box) : 0.0;
        settings.hasColorDetail = false;
        const Tessellation mesh = Query(*node).tessellate(settings);
        if (!mesh.error.empty() && (box.valid() || !findProblem(shape).message.empty()))
            throw Error("A Hull cannot take " + titleOf(shape) + ". " + mesh.error);
        addPoints(mesh.vertices, parent);
    }

    static Error endless(const Shape& shape)
    {
        return Error("A Hull cannot hold " + titleOf(shape) + ", which is endless. Intersect it with a Box.");
    }

    std::vector<Formula> _formulas;
    Points _points;
    double _rounding = infinity;
    std::size_t _count = 0;
};

std::shared_ptr<const ComplexPrimitive> makeHull(const ComplexRequest& request)
{
    Parts parts(static_cast<const Hull&>(request.shape));
    if (parts.isEmpty())
        return emptyComplex();
    parts.dropInnerPoints();
    Points corners = parts.points().size() <= maxVertices ? parts.points() : Points();
    osg::BoundingBoxd box;
    for (int i = 0; i < 14; ++i)
    {
        osg::Vec3d direction(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1);
        if (i >= 8)
            (direction = {})[(i - 8) / 2] = i & 1 ? 1 : -1;
        box.expandBy(corners.emplace_back(parts.farthest(direction / direction.length())));
    }
    const double tolerance = 2 * relativeTolerance * (box.radius() + parts.rounding());
    for (int round = 0;; ++round)
    {
        const std::vector<ConvexFacet> facets = facetsAround(corners);
        corners = cornersOf(facets);
        std::multimap<double, osg::Vec3d, std::greater<>> beyond;
        for (const ConvexFacet& facet : facets)
            if (const osg::Vec3d point = parts.farthest(facet.normal);
                (point - facet.corners[0]) * facet.normal > tolerance)
                beyond.emplace((point - facet.corners[0]) * facet.normal, point);
        if (beyond.empty() || corners.size() >= maxVertices - maxVertices / 50 || round == 60)
            return convexPolyhedron(facets, parts.rounding());
        // The worst come first, so that the vertices are spread evenly if they run out.
        for (auto next = beyond.begin();
             next != beyond.end() && corners.size() < maxVertices && next->first > beyond.begin()->first / 3; ++next)
            corners.push_back(next->second);
    }
}

}

void Hull::describe(ShapeType& type) const
{
    type.version = 2;
    type.addLength("Points", _points, Property::Range::Any).items = {"x y z", 0, 1000000};
    type.maxChildren = ~0u;
    type.modules = {"shared/box_tree.glsl", "shapes/Polyhedron.cpp"};
    type.borrowsFormula = true;
    type.makeComplex = makeHull;
}

}
