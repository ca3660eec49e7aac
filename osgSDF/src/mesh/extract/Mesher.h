// The mesher: meshSolid() at the end, and before it the stages that it runs, in order. Each stage has a
// file of its own. Lengths are in unit space, and any function may throw Error.

#pragma once

#include <osgSDF/src/bricks/TriangleTree.h>
#include <osgSDF/src/mesh/extract/CubeSplitter.h>
#include <osgSDF/src/mesh/extract/Quadric.h>
#include <osgSDF/src/query/Geometry.h>
#include <osgSDF/src/tree/Materials.h>

namespace osgSDF {

/** The thinnest walls and slits that make up a significant part of the surface, and the area of one side of them. */
struct ThinWalls
{
    double thickness = infinity;
    double area = 0.0;
};

/** Estimates the walls under `maxThickness` from a few rays through a finite box. */
ThinWalls findThinWalls(const SolidField& solid, const osg::BoundingBoxd& box, double maxThickness);

/**
 * The signed octree of dual contouring.
 *
 * Unlike a PruningOctree, it follows the geometry: its lattice comes from the tolerance, it is refined until the
 * surface is flat in each cube, and it keeps the signs at corners and no tapes.
 */
struct ContourOctree : Lattice
{
    /** The root is first. */
    std::vector<Cube> cubes;
    /** See CubeSplitter::speck(). */
    std::vector<osg::Vec3f> specks = {};
};

/** `box` holds the surface. Throws if more than `maxSurfaceCubes` leaves have a part of it. */
ContourOctree buildContourOctree(const MeshingContext& context, const osg::BoundingBoxd& box,
                                 std::size_t maxSurfaceCubes);

/** A closed, manifold mesh. Vertices that are close in the list are mostly close in space. */
struct ContourMesh
{
    std::vector<osg::Vec3d> vertices;
    /** For each vertex, the tangent planes of the patch that it represents. Valid until projectEdges() has run. */
    std::vector<Quadric> quadrics;
    /** Three vertex indices for each triangle, anticlockwise when seen from outside. */
    std::vector<std::uint32_t> corners;
    /** Those of its octree. */
    std::vector<osg::Vec3f> specks = {};

    std::vector<Triangle> triangles() const;
};

inline std::uint32_t nextCorner(std::uint32_t corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

constexpr const char* discontinuousFieldMessage = "The shape's field is not continuous, so it has no closed surface.";

ContourMesh dualContour(const MeshingContext& context, const ContourOctree& tree);

/** Moves the vertices that are too far from the surface onto it. */
void projectVertices(const MeshingContext& context, ContourMesh& mesh);

/**
 * Moves vertices out to the sharp edges and corners that their cubes have kept them from. The mesh may then intersect
 * itself.
 */
void sharpenVertices(const MeshingContext& context, ContourMesh& mesh);

/** Collapses edges for as long as the mesh stays manifold and within the tolerance. */
void simplify(const MeshingContext& context, ContourMesh& mesh, double firstProgress = 0.6);

struct SmallHandles
{
    bool wereCut = false;
    /** Some are left that may be true. */
    bool remain = false;
};

/** Removes handles and tunnels that the lattice makes where the solid is thinner than a cube, as at a knife edge. */
SmallHandles removeFalseHandles(const MeshingContext& context, ContourMesh& mesh);

/** Splits the edges that are too far from the surface, at a point on it. */
void projectEdges(const MeshingContext& context, ContourMesh& mesh);

/** Where two sheets touch, their vertices can coincide, and a reader of STL would weld them. This parts them. */
void separateVertices(const MeshingContext& context, ContourMesh& mesh);

/** Puts a vertex into each of these edges, whose lower vertex is first. */
using Edge = std::pair<std::uint32_t, std::uint32_t>;
void splitEdges(ContourMesh& mesh, const std::map<Edge, std::uint32_t>& newVertices);
std::vector<Edge> edgesOf(const ContourMesh& mesh);

struct ShadedMesh
{
    /** A vertex's attributes on one side of its creases (Hoppe, "Efficient implementation of progressive meshes"). */
    struct Wedge
    {
        std::uint32_t vertex;
        osg::Vec3f normal;
        /** The whole colour is the first, plus the inherited one times the second. */
        osg::Vec3f color;
        osg::Vec3f inherited;
        /** Negative if it is inherited. */
        float opacity;
        std::uint32_t leaf;
        /** An index into the records of the MaterialTable, if that has any. */
        std::uint32_t material;
    };

    std::vector<osg::Vec3d> vertices;
    std::vector<Wedge> wedges;
    /** Three wedge indices for each triangle. */
    std::vector<std::uint32_t> corners;
    bool hasColors = false;
    double tolerance = 0.0;
};

/** With `hasDetail`, it first splits the triangles across which a pattern, a texture or a Paint varies. */
ShadedMesh addVertexAttributes(const MeshingContext& context, ContourMesh mesh, const MaterialTable& materials,
                               bool hasDetail);

/** Lengths are in unit space. */
struct MeshRequest
{
    /** The solid is cut to it. */
    osg::BoundingBoxd region;
    /** 0 for the default. */
    double tolerance;
    /** For messages: the world length of 1. */
    double worldScale;
    std::function<bool(double)> progress;
    bool hasDetail;
};

/** The tolerance that a request starts from. It may be lowered for thin parts. */
double toleranceOf(const SolidField& solid, const MeshRequest& request);

/** The result has no triangles only if the region has no solid. */
ShadedMesh meshSolid(const SolidField& solid, const MeshRequest& request, const MaterialTable& materials);

/**
 * A mesh to measure distances to. It lies within `tolerance` of the surface if that takes few enough triangles, and is
 * otherwise coarser, which then sets `tolerance`.
 */
ContourMesh meshForDistances(const SolidField& solid, const osg::BoundingBoxd& region, double& tolerance);

}
