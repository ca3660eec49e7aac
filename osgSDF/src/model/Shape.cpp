// Shape::getBoundingBox and getBound need the shape's field, so they are in node/FieldCache.cpp.

#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/model/Transform.h>

namespace osgSDF {
namespace {

/** The angles about the fixed X, Y and Z axes that make up a rotation matrix. */
osg::Vec3d eulerAnglesOf(const osg::Matrixd& m)
{
    // Solving for X last, from what Z leaves, stays exact in gimbal lock.
    const double cosY = std::hypot(m(0, 0), m(0, 1));
    const double z = cosY < 1e-12 ? 0.0 : std::atan2(m(0, 1), m(0, 0));
    const double y = std::atan2(-m(0, 2), cosY);
    const double x =
        std::atan2(std::sin(z) * m(2, 0) - std::cos(z) * m(2, 1), std::cos(z) * m(1, 1) - std::sin(z) * m(1, 0));
    // Adding zero turns -0 into 0, which would otherwise be saved with its sign.
    return osg::Vec3d(x, y, z) * osg::RadiansToDegrees(1.0) + osg::Vec3d();
}

}

std::recursive_mutex& ShapeAccess::linkMutex()
{
    // Never destroyed: a host may keep shapes in statics of its own.
    static auto* const mutex = new std::recursive_mutex;
    return *mutex;
}

void ShapeAccess::noteTerms(const Shape& shape)
{
    const std::lock_guard lock(linkMutex());
    if (!shape._mayHoldTerms)
        forSelfAndAncestors(shape, [](const Shape& above) { const_cast<Shape&>(above)._mayHoldTerms = true; });
}

// The copy constructor of the final class copies the properties.
Shape::Shape(const Shape& other, const osg::CopyOp& copyop)
    : osg::Object(other, copyop), _levels(other._levels), _isHidden(other._isHidden),
      _mayHoldComplex(other._mayHoldComplex), _mayHoldTerms(other._mayHoldTerms)
{
    const auto copy = [&](auto& slot, auto* original) {
        if (!original)
            return;
        const bool isDeep = original->_isImplicit || (copyop.getCopyFlags() & osg::CopyOp::DEEP_COPY_STATEATTRIBUTES);
        attach(slot, isDeep ? osg::clone(original, copyop) : original, original->_isImplicit);
    };
    copy(_material, other._material.get());
    copy(_medium, other._medium.get());
}

Shape::~Shape()
{
    inheritMaterial();
}

void Shape::propertyChanged(const Property& property)
{
    const void* const member = property.addressIn(*this);
    ShapeEdit edit{ShapeEdit::Kind::Other, this};
    if (Property::hasTerms(*this))
        ShapeAccess::noteTerms(*this);
    // A choice can change the formula.
    if (isOneFormula(*this) && property.kind != Property::Kind::Choice)
        edit.kind = member == &_color ? ShapeEdit::Kind::Recolored : ShapeEdit::Kind::Moved;
    else if (asOperator() && typeOf(*this).isCsg() && (member == &_position || member == &_rotation))
        edit.kind = ShapeEdit::Kind::Moved;
    ShapeAccess::notify(*this, edit);
}

void Shape::setName(const std::string& name)
{
    if (isSavableName(*this, name))
        osg::Object::setName(name);
}

void Shape::setRotation(const osg::Quat& rotation)
{
    setRotation(eulerAnglesOf(osg::Matrixd(rotation / rotation.length())));
}

bool Shape::setMatrix(const osg::Matrixd& matrix)
{
    return trySetting(*this, [&] {
        const auto [x, y, z] = axesOf(matrix);
        osg::Vec3d scale(x.length(), y.length(), z.length());
        const std::vector<Property>& properties = typeOf(*this).properties;
        properties[ShapeType::scale].check(MemberTraits<osg::Vec3d>::erase(scale));
        properties[ShapeType::position].check(MemberTraits<osg::Vec3d>::erase(matrix.getTrans()));
        // Any axis can take a mirroring. The one that points most backwards leaves the smallest rotation.
        const osg::Vec3d forwards(matrix(0, 0) / scale[0], matrix(1, 1) / scale[1], matrix(2, 2) / scale[2]);
        if (isMirroring(matrix))
            scale[static_cast<int>(std::min_element(forwards.ptr(), forwards.ptr() + 3) - forwards.ptr())] *= -1.0;
        const osg::Vec3d rotation =
            eulerAnglesOf(osg::Matrixd::scale(osg::componentDivide(osg::Vec3d(1, 1, 1), scale)) * matrix);

        // The tolerance admits a matrix that was held in floats.
        const osg::Matrixd result = Transform().of(scale, rotation, matrix.getTrans()).matrix();
        for (int i = 0; i < 16; ++i)
            if (!(std::abs(result.ptr()[i] - matrix.ptr()[i]) <= 1e-5 * (i < 12 ? std::abs(scale[i / 4]) : 1.0)))
                throw Error("A shape's matrix can scale, rotate and translate, but not shear or project.");
        setScale(scale);
        setRotation(rotation);
        setPosition(matrix.getTrans());
    });
}

osg::Matrixd Shape::getMatrix() const
{
    return Transform().of(_scale, _rotation, _position).matrix();
}

void Shape::setHidden(bool isHidden)
{
    if (std::exchange(_isHidden, isHidden) != isHidden)
        ShapeAccess::notify(*this);
}

template <class Attribute>
void Shape::attach(osg::ref_ptr<Attribute>& slot, Attribute* attribute, bool isImplicit)
{
    if (!slot && !attribute)
        return;
    const std::lock_guard lock(ShapeAccess::linkMutex());
    if (slot)
        slot->_parents.erase(this);
    if (attribute)
    {
        attribute->_parents.insert(this);
        attribute->_isImplicit = isImplicit;
        if (Property::hasTerms(*attribute))
            ShapeAccess::noteTerms(*this);
    }
    slot = attribute;
    // A shape that is being constructed or destroyed has no type, and nothing to tell.
    if (!_parents.empty() || !_observer.expired())
        ShapeAccess::notify(*this);
}

void Shape::setMaterial(Material* material)
{
    attach(_material, material, false);
}

Material* Shape::getOrCreateMaterial()
{
    if (!_material)
        attach(_material, new Material, true);
    return _material.get();
}

void Shape::setMedium(Medium* medium)
{
    attach(_medium, medium, false);
}

Medium* Shape::getOrCreateMedium()
{
    if (!_medium)
        attach(_medium, new Medium, true);
    return _medium.get();
}

void Shape::inheritMaterial()
{
    setMaterial(nullptr);
    setMedium(nullptr);
}

}
