#pragma once

#include <osgSDF/src/bricks/BrickOctree.h>
#include <osgSDF/src/mesh/import/Model.h>
#include <osgSDF/src/mesh/import/TriangleSoup.h>

namespace osgSDF {

/** Gives bricks the signed distance to a repaired surface, in voxels, and the colour of the model's nearest point. */
class ModelSampler
{
public:
    /** `soup` is the model's triangles in voxels. Sheets get twice `halfThickness`. The arguments must outlive it. */
    ModelSampler(const Model& model, const std::vector<Triangle>& soup, const RepairedSurface& surface,
                 float halfThickness);

    bool hasSheets() const { return _sheets.box().valid(); }
    /** It refers to this. Until it is narrowed, only one thread may sample it. */
    BrickSource source();

private:
    struct Local;

    const Model& _model;
    const std::vector<Triangle>& _soup;
    float _halfThickness;
    TriangleTree _boundary;
    TriangleTree _sheets;
    TriangleTree _plates;
    /** Empty if there are no colours. */
    TriangleTree _soupTree;
    /** One for each worker. */
    std::vector<WindingLines> _lines;
};

}
