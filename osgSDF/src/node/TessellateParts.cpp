// Meshes a node for formats that know parts, materials and instances: see TessellationSettings::separatesParts.

#include <osgSDF/src/node/Tessellate.h>

#include <osgSDF/Union>
#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/node/ShapeDrawable.h>

#include <osg/MatrixTransform>
#include <osg/UserDataContainer>

#include <set>
#include <unordered_map>

namespace osgSDF {
namespace {

constexpr std::size_t maxParts = 10000;
/** Assemblies below this depth stay whole, which bounds the recursion. */
constexpr unsigned maxDepth = 200;

struct Part
{
    osg::ref_ptr<Shape> shape;
    std::string name;
};

osg::ref_ptr<Operator> shallowCopyOf(const Operator& original)
{
    return osg::clone(&original, osg::CopyOp::SHALLOW_COPY);
}

/** The shape itself, or a Union that stands for an Import. Null for a primitive, such as an Extrusion. Throws Error. */
osg::ref_ptr<const Operator> operatorOf(const Shape& shape)
{
    if (!typeOf(shape).content || shape.getHidden())
        return isPrimitive(shape) ? nullptr : shape.asOperator();
    const osg::ref_ptr<Union> imported = new Union;
    imported->setName(shape.getName());
    imported->setScale(shape.getScale());
    imported->setRotation(shape.getRotation());
    imported->setPosition(shape.getPosition());
    imported->setMaterial(const_cast<Material*>(shape.getMaterial()));
    imported->setMedium(const_cast<Medium*>(shape.getMedium()));
    if (shape.hasColor())
        imported->setColor(shape.getColor());
    imported->addChild(const_cast<Operator*>(&typeOf(shape).content(shape)));
    return imported;
}

/** Finds the children of Assemblies, each under copies of the operators that act on it. */
class PartFinder
{
public:
    /** Empty if the shape is one solid. Throws Error. */
    std::vector<Part> split(const Shape& shape, unsigned depth = 0)
    {
        const osg::ref_ptr<const Operator> parent = operatorOf(shape);
        if (!parent || shape.getHidden() || depth == maxDepth || _solids.count(&shape) != 0)
            return {};
        const Role role = typeOf(shape).role;
        const auto* combination = dynamic_cast<const Combination*>(&shape);
        // A blend, a fillet or a hull across parts joins them.
        std::vector<Part> parts;
        if (role == Role::Union && !(combination && combination->getBlend() != 0.0))
            parts = splitUnion(*parent, depth);
        else if (role == Role::Intersect || role == Role::Subtract || role == Role::Mirror || role == Role::Warp)
            parts = splitSubject(*parent, role == Role::Intersect ? parent->getNumChildren() : 1, depth);
        if (parts.empty())
            _solids.insert(&shape);
        return parts;
    }

private:
    std::vector<Part> splitUnion(const Operator& parent, unsigned depth)
    {
        std::vector<Part> parts;
        std::vector<Shape*> rest;
        for (unsigned i = 0; i < parent.getNumChildren(); ++i)
        {
            auto* child = const_cast<Shape*>(parent.getChild(i));
            const std::vector<Part> own = split(*child, depth + 1);
            parts.insert(parts.end(), own.begin(), own.end());
            if (own.empty() && !child->getHidden())
                typeOf(parent).isAssembly() ? parts.push_back({child, child->getName()}) : rest.push_back(child);
            if (parts.size() > maxParts)
                throw Error("It has over " + std::to_string(maxParts) + " parts. Put several in one Union.");
        }
        if (parts.empty())
            return {};
        const osg::ref_ptr<Operator> bare = shallowCopyOf(parent);
        bare->removeChildren(0, bare->getNumChildren());
        for (Part& part : parts)
        {
            const osg::ref_ptr<Operator> copy = shallowCopyOf(*bare);
            copy->addChild(part.shape.get());
            part.shape = copy;
        }
        for (Shape* child : rest)
            bare->addChild(child);
        if (!rest.empty())
            parts.push_back({bare, rest.size() == 1 ? rest[0]->getName() : parent.getName()});
        return parts;
    }

    /** The subject is the first of the `candidates` first children that has parts. The others act on each of those. */
    std::vector<Part> splitSubject(const Operator& parent, unsigned candidates, unsigned depth)
    {
        for (unsigned i = 0; i < std::min(candidates, parent.getNumChildren()); ++i)
            if (std::vector<Part> parts = split(*parent.getChild(i), depth + 1); !parts.empty())
            {
                for (Part& part : parts)
                {
                    const osg::ref_ptr<Operator> copy = shallowCopyOf(parent);
                    copy->setChild(i, part.shape.get());
                    part.shape = copy;
                }
                return parts;
            }
        return {};
    }

    /** Those that are known to have no parts. Shared subtrees would otherwise take exponential time. */
    std::set<const Shape*> _solids;
};

/** A Geometry for each material, with its vertices measured from `origin`. */
osg::ref_ptr<osg::Geode> geodeOf(const Tessellation& mesh, const osg::Vec3d& origin)
{
    const osg::Geometry& whole = *mesh.geometry;
    const auto& corners = static_cast<const osg::DrawElementsUInt&>(*whole.getPrimitiveSet(0));
    const auto& normals = static_cast<const osg::Vec3Array&>(*whole.getNormalArray());
    const auto& colors = static_cast<const osg::Vec4Array&>(*whole.getColorArray());
    std::vector<std::vector<std::size_t>> trianglesOf(mesh.materials.size());
    for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle)
        trianglesOf[mesh.triangleMaterials[triangle]].push_back(triangle);

    osg::ref_ptr<osg::Geode> geode = new osg::Geode;
    for (std::size_t material = 0; material < trianglesOf.size(); ++material)
    {
        const osg::ref_ptr<osg::Vec3Array> points = new osg::Vec3Array, ownNormals = new osg::Vec3Array;
        const osg::ref_ptr<osg::Vec4Array> ownColors = new osg::Vec4Array;
        const osg::ref_ptr<osg::DrawElementsUInt> indices = new osg::DrawElementsUInt(GL_TRIANGLES);
        std::unordered_map<unsigned, unsigned> known;
        for (const std::size_t triangle : trianglesOf[material])
            for (unsigned i = 0; i < 3; ++i)
            {
                const unsigned wedge = corners[3 * triangle + i];
                const auto [entry, isNew] = known.try_emplace(wedge, points->size());
                indices->push_back(entry->second);
                if (!isNew)
                    continue;
                points->push_back(mesh.vertices[mesh.triangles[triangle][i]] - origin);
                ownNormals->push_back(normals[wedge]);
                ownColors->push_back(colors[colors.size() == 1 ? 0 : wedge]);
            }
        const osg::ref_ptr<osg::Geometry> geometry = new osg::Geometry;
        geometry->setUseVertexBufferObjects(true);
        geometry->setVertexArray(points);
        geometry->setNormalArray(ownNormals, osg::Array::BIND_PER_VERTEX);
        geometry->setColorArray(ownColors, osg::Array::BIND_PER_VERTEX);
        geometry->addPrimitiveSet(indices);
        geometry->setUserDataContainer(osg::clone(whole.getUserDataContainer(), osg::CopyOp::SHALLOW_COPY));
        geometry->getUserDataContainer()->addUserObject(const_cast<Material*>(mesh.materials[material].get()));
        geode->addDrawable(geometry);
    }
    return geode;
}

/** Adds each instance of one part of `node` to `group`. */
void addInstances(osg::Group& group, const SDFNode& node, const SolidSet& set, const std::string& name,
                  const TessellationSettings& settings)
{
    std::map<osg::Vec4, std::vector<osg::Matrixd>> matricesOf;
    double maxScale = 0.0;
    for (const PlacedInstance& instance : ShapeDrawable::of(node).copies(set, {}))
    {
        matricesOf[instance.color.value_or(settings.color)].push_back(instance.transform.worldFromShape);
        maxScale = std::max(maxScale, instance.transform.maxScale / set.field->tape.space.scale);
    }
    // A shape that is faulty or endless has no copies, and must still say so.
    if (matricesOf.empty() && set.field->refusal.empty() && !isEndless(set.field->box))
        return;
    std::vector<osg::Vec4> colors;
    colors.reserve(matricesOf.size());
    for (const auto& entry : matricesOf)
        colors.push_back(entry.first);
    TessellationSettings own = settings;
    own.tolerance /= maxScale > 0.0 ? maxScale : 1.0;
    tessellateInColors(set, colors, own, [&](const osg::Vec4& color, const Tessellation& mesh) {
        const bool isFarOut = mesh.geometry->getVertexArray()->getType() == osg::Array::Vec3dArrayType;
        const osg::Vec3d origin = isFarOut ? mesh.centerOfMass : osg::Vec3d();
        const osg::ref_ptr<osg::Geode> geode = geodeOf(mesh, origin);
        geode->setName(name);
        for (const osg::Matrixd& matrix : matricesOf[color])
        {
            const osg::ref_ptr<osg::MatrixTransform> transform =
                new osg::MatrixTransform(osg::Matrixd::translate(origin) * matrix);
            // The Optimizer would put a static transform back into the vertices.
            transform->setDataVariance(osg::Object::DYNAMIC);
            transform->addChild(geode);
            group.addChild(transform);
        }
    });
}

}

osg::ref_ptr<osg::Group> tessellateParts(const SDFNode& node, const TessellationSettings& settings)
{
    osg::ref_ptr<osg::Group> group = new osg::Group;
    if (!node.getShape())
        return group;
    const std::shared_ptr<const SolidSet> whole = ShapeDrawable::of(node).solids();
    const std::string& name = node.getName().empty() ? node.getShape()->getName() : node.getName();
    const std::vector<Part> parts = PartFinder().split(*node.getShape());
    if (parts.empty())
        addInstances(*group, node, *whole, name, settings);
    for (std::size_t i = 0; i < parts.size(); ++i)
    {
        const osg::ref_ptr<SDFNode> piece = new SDFNode(node);
        piece->setShape(parts[i].shape.get());
        // The shapes are shared with the scene, so their expressions must not follow this time.
        ShapeDrawable::of(*piece).setOwner(nullptr);
        ShapeDrawable::of(*piece).setTime(whole->snapshotTime);
        TessellationSettings own = settings;
        if (settings.progress)
            own.progress = [&](double fraction) { return settings.progress((i + fraction) / parts.size()); };
        addInstances(*group, node, *ShapeDrawable::of(*piece).solids(), parts[i].name.empty() ? name : parts[i].name,
                     own);
    }
    return group;
}

}
