#include <osgSDF/Stroke>

#include <osgSDF/src/model/ShapeType.h>

namespace osgSDF {

void Stroke::describe(ShapeType& type) const
{
    Tube::describe(type);
    type.version = 2;
    type.addChoice("Brush", _brush, {"Add", "Carve", "Smooth", "Paint"});
    type.addLength("Blend", _blend);
    type.add("Strength", _strength, Property::Range::Fraction);
    type.addChoice("Symmetry", _symmetry, {"Off", "X", "Y", "Z"});
    type.modules = {"shapes/Tube.cpp"};
    type.borrowsFormula = true;
}

}
