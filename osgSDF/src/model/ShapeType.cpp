#include <osgSDF/src/model/ShapeType.h>

#include <osgSDF/ComplexOperator>
#include <osgSDF/src/model/Warp.h>

namespace osgSDF {

ShapeType::ShapeType(const Shape& prototype)
    : PropertyTable(prototype.className(), prototype), _defaultShape(&prototype)
{
    add("Scale", prototype._scale, Property::Range::NotZero).kind = Property::Kind::Scale;
    add("Rotation", prototype._rotation);
    addLength("Position", prototype._position, Property::Range::Any);
    add("Color", prototype._color, Property::Range::Fraction);
    isComplexOperator = dynamic_cast<const ComplexOperator*>(&prototype) != nullptr;
    prototype.describe(*this);
    if ((role == Role::Primitive || role == Role::Warp) && !borrowsFormula)
        modules.push_back("shapes/" + std::string(keyword) + ".cpp");
}

Shape* ShapeType::create() const
{
    return static_cast<Shape*>(_defaultShape->cloneType());
}

Warp& ShapeType::setWarp(const Warp& functions)
{
    role = Role::Warp;
    modules.emplace_back("shared/warps.glsl");
    return *(warp = new Warp(functions));
}

}
