#pragma once

#include "Document.h"

namespace sdfedit {

/** A ready-made material. */
struct Finish
{
    const char* name;
    /** Linear, as in glTF. */
    osg::Vec3d color;
    double metallic;
    double roughness;
    double transmission = 0.0;

    std::vector<std::pair<std::string, osgSDF::PropertyValues>> properties() const;
};

const std::vector<Finish>& finishes();

/** To the selected shapes, and to the shape of a selected node. */
osgSDF::Problem applyFinish(Document& document, const Finish& finish);

}
