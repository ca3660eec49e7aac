// A Sweep whose child is a profile. That keeps a rotation-minimising frame (Bishop 1975), and corners are mitred.

#include <osgSDF/src/model/TableFormula.h>
#include <osgSDF/src/profile/ProfileTree.h>
#include <osgSDF/src/shapes/ArcSpline.h>
#include <osgSDF/src/shapes/BoxTree.h>
#include <osgSDF/src/shapes/SweepPath.h>

namespace osgSDF {

struct SweptProfileFormulas : TableFormulas
{
    // BEGIN GLSL
    // One line or arc. Within its end planes it has its wall's value, so the joints between pieces do not show inside.
    // Table: its middle and curvature; its tangent and its normal there, with the cosine and the sine of the profile's
    // turn from the normal; its two end planes; an end's place along the first two, and the cosine and the sine there.
    vec4 osgSDF_sweptPiece(vec3 p, int at, int polygon, float slack)
    {
        vec4 middle = osgSDF_number(at);
        vec4 tangent = osgSDF_number(at + 1);
        vec4 normal = osgSDF_number(at + 2);
        vec3 binormal = osgSDF_cross3(osgSDF_xyz(tangent), osgSDF_xyz(normal));
        vec3 from = p - osgSDF_xyz(middle);
        vec2 q = vec2(dot(from, osgSDF_xyz(tangent)), dot(from, osgSDF_xyz(normal)));
        vec4 first = osgSDF_number(at + 3);
        vec4 last = osgSDF_number(at + 4);
        float beforeFirst = dot(from, osgSDF_xyz(first)) - first.w;
        float pastLast = dot(from, osgSDF_xyz(last)) - last.w;
        float beyond = max(beforeFirst, pastLast);

        // Without the centre, so that a nearly straight arc stays precise.
        vec3 inward = osgSDF_disc(vec2(-middle.w * q.x, 1.0f - middle.w * q.y), 0.0f);
        inward.z = (2.0f * q.y - middle.w * dot(q, q)) / (1.0f + inward.z);
        if (beyond > 0.0f)
        {
            vec4 end = osgSDF_number(at + 5);
            inward = vec3(-end.w * osgSDF_side(q.x), end.z, (q.y - end.y) * end.z - (abs(q.x) - end.x) * end.w);
        }
        vec3 own =
            osgSDF_polygon(osgSDF_turn(vec2(inward.z, dot(from, binormal)), vec2(tangent.w, -normal.w)), polygon);
        vec2 across = osgSDF_turn(vec2(own.x, own.y), vec2(tangent.w, normal.w));
        vec3 gradient =
            (osgSDF_xyz(tangent) * inward.x + osgSDF_xyz(normal) * inward.y) * across.x + binormal * across.y;
        if (beyond <= slack)
            return vec4(gradient, own.z);
        vec3 both = osgSDF_disc(vec2(max(own.z, 0.0f), beyond), 0.0f);
        return vec4(gradient * both.x + osgSDF_xyz(beforeFirst > pastLast ? first : last) * both.y, both.z);
    }

    // Table: the address of the tree of pieces, the overlap that hides rounding error at a joint, and the number of
    // free ends; for each of two ends, its place, its outward normal and the profile's axes there; then the polygon.
    vec4 osgSDF_sweptProfile(vec3 p, osgSDF_Table table)
    {
        vec4 head = osgSDF_number(table.at);
        int root = table.at + int(head.x);
        int end = osgSDF_nextNode(root, false);
        vec4 least = vec4(0.0f, 0.0f, 1.0f, 1e18f);
        int nearLeaf = osgSDF_nearLeaf(p, root);
        int node = nearLeaf;
        for (bool isPrimed = node == root; node < end;)
        {
            vec4 box = osgSDF_sphere(osgSDF_pastNode(p, node), 0.0f);
            bool enters = box.w <= max(least.w, 0.0f) && (node != nearLeaf || least.w == 1e18f);
            if (enters && osgSDF_number(node + 1).w > 0.0f)
            {
                vec4 piece = osgSDF_sweptPiece(p, node + 2, table.at + 9, head.y);
                piece = box.w > max(piece.w, 0.0f) ? box : piece;
                least = piece.w < least.w ? piece : least;
            }
            node = isPrimed ? osgSDF_nextNode(node, enters) : root;
            isPrimed = true;
        }
        for (int cap = table.at + 1; cap < table.at + 1 + 4 * int(head.z); cap += 4)
        {
            vec3 from = p - osgSDF_xyz(osgSDF_number(cap));
            vec3 outwards = osgSDF_xyz(osgSDF_number(cap + 1));
            float beyond = dot(from, outwards);
            if (abs(beyond) >= -least.w)
                continue;
            vec3 x = osgSDF_xyz(osgSDF_number(cap + 2));
            vec3 y = osgSDF_xyz(osgSDF_number(cap + 3));
            vec3 own = osgSDF_polygon(vec2(dot(from, x), dot(from, y)), table.at + 9);
            vec3 both = osgSDF_disc(vec2(max(own.z, 0.0f), beyond), 0.0f);
            if (own.z <= 0.0f && beyond <= 2.0f * head.y)
                least = vec4(outwards, beyond);
            else if (-both.z > least.w)
                least = vec4((x * own.x + y * own.y) * -both.x - outwards * both.y, -both.z);
        }
        return least;
    }
    // END GLSL
};

namespace {

/** Where the profile lies. */
struct Station
{
    osg::Vec3d origin, x, y;

    osg::Vec3d tangent() const { return x ^ y; }
    osg::Vec3d pointOf(const osg::Vec2d& p) const { return origin + x * p.x() + y * p.y(); }
    Station turnedBy(const osg::Quat& turn, const osg::Vec3d& place) const { return {place, turn * x, turn * y}; }
    Station along(const PathPiece& piece, double t) const { return turnedBy(piece.turnAt(t), piece.pointAt(t)); }
    /** By the least turn. */
    Station facing(const PathPiece& piece) const
    {
        osg::Vec3d axis = tangent() ^ piece.tangent;
        const double sine = axis.normalize();
        return turnedBy({std::atan2(sine, tangent() * piece.tangent), axis}, piece.start);
    }
};

/** The profile's Y is as near to +Z as it can be. On a path that starts along Z, it is +Y. */
Station firstStation(const PathPiece& piece)
{
    const bool isUpright = radial(piece.tangent) < 1e-9;
    osg::Vec3d x = (isUpright ? osg::Vec3d(0, 1, 0) : osg::Vec3d(0, 0, 1)) ^ piece.tangent;
    x.normalize();
    return {piece.start, x, piece.tangent ^ x};
}

/** The outward normals of the planes that end a piece. */
using EndNormals = std::array<osg::Vec3d, 2>;

/** Nothing if its end planes meet within the profile. */
std::optional<osg::BoundingBoxd> boxOf(const PathPiece& piece, const Station& start, const EndNormals& ends,
                                       const Ring& hull, double margin)
{
    const int steps = 1 + static_cast<int>(piece.angle * 32);
    osg::BoundingBoxd box;
    double largestRadius = 0.0;
    for (int step = 0; step <= steps; ++step)
    {
        const Station station = start.along(piece, static_cast<double>(step) / steps);
        for (const osg::Vec2d& corner : hull)
        {
            const osg::Vec3d aside = start.pointOf(corner) - start.origin;
            const auto slide = [&](const osg::Vec3d& plane) {
                return piece.angle > 0.0 ? 0.0 : -(aside * plane) / (piece.tangent * plane);
            };
            const double ownLength =
                piece.length - piece.angle * (aside * piece.normal) + slide(ends[1]) - slide(ends[0]);
            if (ownLength < -1e-9 * piece.length - margin * piece.angle)
                return {};
            largestRadius = std::max(largestRadius, piece.angle > 0.0 ? ownLength / piece.angle : 0.0);
            box.expandBy(station.pointOf(corner) + piece.tangent * slide(ends[step == 0 ? 0 : 1]));
        }
    }
    return grown(box, margin + largestRadius * std::pow(piece.angle / steps, 2) / 8);
}

std::vector<Texel> texelsOf(const PathPiece& piece, const Station& start, const EndNormals& ends)
{
    const Station middle = start.along(piece, 0.5);
    const osg::Vec3d tangent = middle.tangent(), normal = piece.turnAt(0.5) * piece.normal;
    const osg::Vec3d toEnd = piece.pointAt(1.0) - middle.origin;
    return {texelOf(middle.origin, piece.angle / piece.length),
            texelOf(tangent, middle.x * normal),
            texelOf(normal, middle.x * (tangent ^ normal)),
            texelOf(ends[0], ends[0] * (piece.start - middle.origin)),
            texelOf(ends[1], ends[1] * toEnd),
            texelOf(toEnd * tangent, toEnd * normal, std::cos(piece.angle / 2), std::sin(piece.angle / 2))};
}

/** At the start of each piece, and then at the end of the last. */
std::vector<Station> stationsOf(const std::vector<PathPiece>& pieces)
{
    std::vector<Station> stations{firstStation(pieces[0])};
    for (std::size_t i = 0; i < pieces.size(); ++i)
    {
        const Station end = stations.back().along(pieces[i], 1.0);
        stations.push_back(i + 1 < pieces.size() ? end.facing(pieces[i + 1]) : end);
    }
    return stations;
}

std::shared_ptr<const ComplexPrimitive> make(const ComplexRequest& request)
{
    const auto& sweep = static_cast<const Sweep&>(request.shape);
    if (!sweep.getRotations().empty())
        throw Error("A Sweep of a profile takes no Rotations. Turn the profile about Z.", "Rotations");
    const Outline outline = outlineOfChildren(sweep);
    std::vector<osg::Vec3d> points = sweep.getPoints();
    points.erase(std::unique(points.begin(), points.end()), points.end());
    if (outline.region.empty() || points.size() < 2)
        return emptyComplex();
    const auto complex = std::make_shared<TablePrimitive>(
        TablePrimitive::Functions{OSGSDF_FUNCTION(SweptProfileFormulas, osgSDF_sweptProfile)});
    complex->center = points[points.size() / 2];
    for (osg::Vec3d& point : points)
        point -= complex->center;
    const std::vector<PathPiece> pieces = pathThrough(points, sweep.getSmooth());
    const std::vector<Station> stations = stationsOf(pieces);
    // A loop that is not flat may come back turned, and then has two ends.
    const bool isClosed = isLoop(points) && (stations.back().facing(pieces[0]).x - stations[0].x).length() < 1e-6;

    Ring hull = convexHullOf(outline.region).at(0);
    const auto jointNormal = [&](std::size_t at) {
        const PathPiece &before = pieces[(at + pieces.size() - 1) % pieces.size()], &after = pieces[at % pieces.size()];
        osg::Vec3d sum = (at > 0 || isClosed ? before.turnAt(1.0) * before.tangent : osg::Vec3d()) +
                         (at < pieces.size() || isClosed ? after.tangent : osg::Vec3d());
        sum.normalize();
        return sum;
    };
    std::vector<BoxedItem> items;
    double steepestMitre = 0.0;
    for (std::size_t i = 0; i < pieces.size(); ++i)
    {
        const EndNormals ends{-jointNormal(i), jointNormal(i + 1)};
        const std::optional<osg::BoundingBoxd> box = boxOf(pieces[i], stations[i], ends, hull, 3 * outline.tolerance);
        if (!box || ends[0] == osg::Vec3d() || ends[1] == osg::Vec3d())
            throw Error("The path of a Sweep bends too tightly for its profile after point " +
                            std::to_string(1 + (sweep.getSmooth() ? i / 2 : i)) + ".",
                        "Points");
        items.push_back({*box, texelsOf(pieces[i], stations[i], ends)});
        complex->box.expandBy(*box);
        steepestMitre = std::max(steepestMitre, (ends[0] ^ pieces[i].tangent).length());
    }

    complex->numbers.resize(1);
    for (const auto& [end, sense] : {std::pair(stations.front(), -1.0), std::pair(stations.back(), 1.0)})
        complex->numbers.insert(complex->numbers.end(),
                                {texelOf(end.origin), texelOf(end.tangent() * sense), texelOf(end.x), texelOf(end.y)});
    PolygonTable(outline, {}).appendTo(*complex);
    complex->numbers[0] =
        texelOf(static_cast<double>(complex->numbers.size()), 1e-6 * complex->box.radius(), isClosed ? 0 : 2);
    appendBoxTree(complex->numbers, std::move(items), 1);
    complex->lipschitz = steepestMitre > 1e-6 ? static_cast<float>(std::sqrt(1 + steepestMitre)) : 1.0f;
    const auto count = static_cast<float>(pieces.size());
    complex->work = std::min(count, 4.0f) * (complex->work + 4.0f) + 4.0f * std::log2(count);
    return complex;
}

}

ShapeType::Variant sweptProfileVariant()
{
    return {[](const Shape& sweep) {
                const Shape* child = sweep.asOperator()->getChild(0);
                return child && isProfile(*child);
            },
            [](ShapeType& type) {
                type.role = Role::Primitive;
                type.maxChildren = 1;
                type.modules = {"shared/polygon.glsl", "shared/box_tree.glsl", "shapes/SweptProfile.cpp"};
                type.makeComplex = make;
            }};
}

}
