#include <osgSDF/ComplexShape>

#include <osgSDF/Glsl>
#include <osgSDF/src/model/ShapeAccess.h>

namespace osgSDF {
namespace {

std::unique_ptr<ComplexCache> copyOf(ComplexCache& original)
{
    const std::lock_guard lock(original.mutex);
    // NOLINTNEXTLINE(modernize-make-unique): it cannot initialise an aggregate.
    return std::unique_ptr<ComplexCache>(
        new ComplexCache{original.built, original.isStale, original.hadColor, original.compiled});
}

bool isOwn(const Shape& shape, const Property& property)
{
    return &property - PropertyTable::of(shape).properties.data() >= ShapeType::commonCount;
}

}

ComplexShape::ComplexShape() : _cache(std::make_unique<ComplexCache>()) {}

ComplexShape::ComplexShape(const ComplexShape& other, const osg::CopyOp& copyop)
    : Shape(other, copyop), _cache(copyOf(*other._cache))
{
}

ComplexShape::~ComplexShape() = default;

void ComplexShape::propertyChanged(const Property& property)
{
    _cache->isStale |= isOwn(*this, property);
    Shape::propertyChanged(property);
}

ComplexOperator::ComplexOperator() : _cache(std::make_unique<ComplexCache>()) {}

ComplexOperator::ComplexOperator(const ComplexOperator& other, const osg::CopyOp& copyop)
    : Operator(other, copyop), _cache(copyOf(*other._cache))
{
}

ComplexOperator::~ComplexOperator() = default;

void ComplexOperator::propertyChanged(const Property& property)
{
    _cache->isStale |= isOwn(*this, property);
    Shape::propertyChanged(property);
}

std::shared_ptr<const ComplexPrimitive> complexOf(const Shape& shape, const ComplexContext& context)
{
    constexpr std::size_t capacity = 8;
    const ShapeType& type = typeOf(shape);
    ComplexCache& cache = ShapeAccess::cache(shape);
    const std::lock_guard lock(cache.mutex);
    const bool hasColor = type.dependsOnColor && shape.hasColor();
    cache.isStale |= std::exchange(cache.hadColor, hasColor) != hasColor;

    // Only an estimated box depends on the isovalue.
    const auto found = std::find_if(cache.built.begin(), cache.built.end(), [&](const ComplexCache::Built& old) {
        return !old.complex->isEstimated || old.context.bandWidth == context.bandWidth;
    });
    if (!cache.isStale && found != cache.built.end())
    {
        if (found->complex->isAnimated && found->context.time != context.time)
            *found = {type.makeComplex({shape, context, found->complex.get(), true}), context};
        return found->complex;
    }

    const ComplexPrimitive* previous = cache.built.empty() ? nullptr : cache.built.back().complex.get();
    std::shared_ptr<const ComplexPrimitive> complex = type.makeComplex({shape, context, previous, false});
    if (std::exchange(cache.isStale, false) || cache.built.size() == capacity)
        cache.built.clear();
    cache.built.push_back({complex, context});
    return complex;
}

std::shared_ptr<const ComplexPrimitive> emptyComplex()
{
    struct Empty : ComplexPrimitive
    {
        Empty() { isEmpty = true; }
        LaneSamples sample(const LanePoints& /*points*/) const override { return {{}, allLanes(FLT_MAX)}; }
    };
    return std::make_shared<const Empty>();
}

std::string titleOf(const Shape& shape)
{
    if (!shape.getName().empty())
        return shape.className() + (" \"" + shape.getName()) + "\"";
    const auto* glsl = dynamic_cast<const Glsl*>(&shape);
    if (glsl && !glsl->getFile().empty())
        return "the Glsl of " + glsl->getFile();
    return std::string("a ") + shape.className();
}

}
