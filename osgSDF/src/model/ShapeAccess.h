#pragma once

#include <osgSDF/ComplexOperator>
#include <osgSDF/ComplexShape>
#include <osgSDF/src/model/ShapeType.h>

#include <osg/Node>

// What the library needs of a Shape beyond its public API: its type, its edits, and walks over a tree.

namespace osgSDF {

/** The most levels that a tree may have. The library never recurses over a tree; this bounds the cost of an edit. */
constexpr unsigned maxLevels = 10000;

using NodePredicate = std::function<bool(const osg::Node&)>;

/** What an edit did, as far as a compiled field can be patched to follow it. */
struct ShapeEdit
{
    enum class Kind
    {
        Other,
        Moved,     ///< A primitive was moved or resized, or a CSG operator was moved or turned.
        Recolored, ///< A primitive's own colour changed.
        Added,     ///< `parent` got a primitive, just after its child `previous`.
        Removed    ///< `parent` lost a primitive.
    };

    Kind kind = Kind::Other;
    const Shape* shape = nullptr;
    /** The operator whose list of children has changed, if any. */
    const Shape* parent = nullptr;
    const Shape* previous = nullptr;
    /** What haveSameColor said of `shape` and `previous` at the time. */
    bool hasSameColor = false;
};

/** Both have the same colour of their own, or none. */
inline bool haveSameColor(const Shape& a, const Shape& b)
{
    return a.hasColor() == b.hasColor() && a.getColor() == b.getColor();
}

/** Hears of each edit to one shape or to anything below it. */
class ShapeObserver
{
public:
    virtual ~ShapeObserver() = default;
    /** Called with ShapeAccess::linkMutex() held. */
    virtual void shapeChanged(const ShapeEdit& edit) = 0;
    /** Of the nodes that have the shape as their root. */
    virtual std::size_t userCount() const = 0;
    virtual bool anyUser(const NodePredicate& matches) const = 0;
};

struct ShapeAccess
{
    static unsigned levels(const Shape& shape) { return shape._levels; }
    /** False only if no ComplexShape is in the tree. It takes constant time. */
    static bool mayHaveComplex(const Shape& shape);
    /** False only if no expression is in the tree, its materials and imported files included. */
    static bool mayHaveTerms(const Shape& shape);
    static void noteTerms(const Shape& shape);
    static std::weak_ptr<ShapeObserver>& observer(Shape& shape) { return shape._observer; }
    /** By operators and by nodes. */
    static std::size_t useCount(const Shape& shape)
    {
        const std::lock_guard lock(linkMutex());
        const std::shared_ptr<ShapeObserver> nodes = shape._observer.lock();
        return shape._parents.size() + (nodes ? nodes->userCount() : 0);
    }
    static std::size_t useCount(const ShapeAttribute& attribute) { return attribute._parents.size(); }
    /** Whether it is in the tree of a node that matches. */
    static bool isUsedBy(const Shape& shape, const NodePredicate& matches);
    static bool isUsedBy(const ShapeAttribute& attribute, const NodePredicate& matches);
    static ComplexCache& cache(const Shape& shape)
    {
        return shape.asOperator() ? *static_cast<const ComplexOperator&>(shape)._cache
                                  : *static_cast<const ComplexShape&>(shape)._cache;
    }
    static bool isImplicit(const ShapeAttribute& attribute) { return attribute._isImplicit; }
    static void setImplicit(ShapeAttribute& attribute, bool isImplicit) { attribute._isImplicit = isImplicit; }
    /** Null if it has none. */
    static std::shared_ptr<const Raster> texture(const Material& material)
    {
        return material._texture ? material._texture->raster : nullptr;
    }

    /** Guards all parent lists and observers: a pager thread may free a node that shares shapes with a live one. */
    static std::recursive_mutex& linkMutex();

    /** Tells the observers of `shapes` and of all their ancestors. */
    template <class Shapes>
    static void notifyAll(const Shapes& shapes, const ShapeEdit& edit = {});
    static void notify(const Shape& shape, const ShapeEdit& edit = {}) { notifyAll(std::array{&shape}, edit); }

    /** Visits each of them once, though there may be exponentially many paths to it. */
    template <class Visit>
    static void forSelfAndAncestors(const Shape& shape, Visit visit);
};

/** The type that has its keyword and its properties. */
inline const ShapeType& declaredTypeOf(const Shape& shape)
{
    return static_cast<const ShapeType&>(PropertyTable::of(shape));
}

/** The type that evaluates it, which may be a variant. Take its properties from declaredTypeOf(). */
inline const ShapeType& typeOf(const Shape& shape)
{
    const ShapeType& type = declaredTypeOf(shape);
    return type.variant.applies && type.variant.applies(shape) ? *type.variant.type : type;
}

/** Whether it is a leaf of a FlatTree. An Extrusion is, though it may have children. */
inline bool isPrimitive(const Shape& shape)
{
    return typeOf(shape).role == Role::Primitive;
}

/** Whether the shape compiles to one leaf that is a formula, as a Sphere does and a Tube or a Mesh does not. */
inline bool isOneFormula(const Shape& shape)
{
    const std::optional<Primitive>& primitive = typeOf(shape).primitive;
    return primitive && !primitive->pieces;
}

inline bool ShapeAccess::mayHaveComplex(const Shape& shape)
{
    return shape._mayHoldComplex || typeOf(shape).makeComplex || typeOf(shape).content;
}

inline bool ShapeAccess::mayHaveTerms(const Shape& shape)
{
    return shape._mayHoldTerms || declaredTypeOf(shape).content;
}

/** The first shape at or below `root` for which `matches` holds, or null. It tries each once, depth first. */
const Shape* findShape(const Shape& root, const std::function<bool(const Shape&)>& matches);

/** What a ComplexShape or a ComplexOperator evaluates. It is cached until the shape is edited. Safe from many threads.
 * Throws Error. */
std::shared_ptr<const ComplexPrimitive> complexOf(const Shape& shape, const ComplexContext& context = {});

/** Either may be null. */
inline std::array<const ShapeAttribute*, 2> attributesOf(const Shape& shape)
{
    return {shape.getMaterial(), shape.getMedium()};
}

/** Copies the properties that are set in `from`, which has the same class as `to`. Tells no observer. */
void overlay(const ShapeAttribute& from, ShapeAttribute& to);

/** Whether the shape says more of its look than an opaque colour, which is all that a leaf of a tape can hold. */
bool needsMaterialTable(const Shape& shape);

template <class Shapes>
void ShapeAccess::notifyAll(const Shapes& shapes, const ShapeEdit& edit)
{
    const std::lock_guard lock(linkMutex());
    // An observer may turn out to be the last owner of its shapes, so it must outlive the walk over them.
    std::vector<std::shared_ptr<ShapeObserver>> observers;
    bool isRebuilt = false;
    for (const Shape* shape : shapes)
        forSelfAndAncestors(*shape, [&](const Shape& changed) {
            if (declaredTypeOf(changed).isComplexOperator && (&changed != shape || edit.parent == shape))
                isRebuilt = cache(changed).isStale = true;
            if (auto observer = changed._observer.lock())
                observers.push_back(std::move(observer));
        });
    for (const auto& observer : observers)
        observer->shapeChanged(isRebuilt ? ShapeEdit() : edit);
}

template <class Visit>
void ShapeAccess::forSelfAndAncestors(const Shape& shape, Visit visit)
{
    const Shape* current = &shape;
    for (visit(*current); current->_parents.size() == 1; visit(*current))
        current = current->_parents.front();
    if (current->_parents.empty())
        return;

    std::unordered_set<const Shape*> seen;
    std::vector<const Shape*> pending(current->_parents.begin(), current->_parents.end());
    while (!pending.empty())
    {
        current = pending.back();
        pending.pop_back();
        if (!seen.insert(current).second)
            continue;
        visit(*current);
        pending.insert(pending.end(), current->_parents.begin(), current->_parents.end());
    }
}

/** For messages: its kind, and its name if it has one. */
std::string titleOf(const Shape& shape);

}
