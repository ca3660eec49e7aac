#include "Model.h"

#include <osgSDF/Query>

#include <osg/Billboard>
#include <osg/Camera>
#include <osg/LOD>
#include <osg/Notify>
#include <osg/ValueObject>

#include <map>
#include <set>

namespace exporting {
namespace {

using osgSDF::Unit;

constexpr std::size_t maxPlacements = 1000000;

/** XML and JSON hold only UTF-8, and XML no control characters. Each other byte becomes "_". */
std::string cleanName(std::string name)
{
    for (std::size_t i = 0; i < name.size();)
    {
        const auto lead = static_cast<unsigned char>(name[i]);
        const std::size_t length = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
        bool isValid = length == 1 || (lead >= 0xc2 && lead <= 0xf4 && i + length <= name.size());
        unsigned code = length == 1 ? lead : lead & 0x7fu >> length;
        for (std::size_t j = 1; isValid && j < length; ++j)
        {
            isValid = (name[i + j] & 0xc0) == 0x80;
            code = code << 6 | (name[i + j] & 0x3f);
        }
        constexpr unsigned least[] = {0, 0x20, 0x80, 0x800, 0x10000};
        if (isValid && code >= least[length] && code <= 0x10ffff && code >> 11 != 0x1b && code >> 1 != 0x7fff)
            i += length;
        else
            name[i++] = '_';
    }
    return name;
}

/** As tessellateScene() has kept it. */
Unit unitOf(const osg::Node& node)
{
    int unit = 0;
    node.getUserValue("osgSDF::Unit", unit);
    return unit > 0 && unit <= static_cast<int>(Unit::Foot) ? static_cast<Unit>(unit) : Unit::Unspecified;
}

class Collector : public osg::NodeVisitor
{
public:
    Collector() : osg::NodeVisitor(TRAVERSE_ACTIVE_CHILDREN) {}

    void apply(osg::Drawable& drawable) override { place(drawable, {&drawable}, {}); }

    void apply(osg::Geode& geode) override
    {
        std::vector<const osg::Drawable*> drawables;
        for (unsigned i = 0; i < geode.getNumChildren(); ++i)
            if (!geode.getDrawable(i))
                geode.getChild(i)->accept(*this);
            else if (validNodeMask(*geode.getDrawable(i)))
                drawables.push_back(geode.getDrawable(i));
        place(geode, drawables, {});
    }

    void apply(osg::Billboard& billboard) override
    {
        for (unsigned i = 0; i < billboard.getNumDrawables() && i < billboard.getPositionList().size(); ++i)
            if (const osg::Drawable* drawable = billboard.getDrawable(i); drawable && validNodeMask(*drawable))
                place(*drawable, {drawable}, osg::Matrixd::translate(billboard.getPosition(i)));
    }

    /** Takes the finest level. */
    void apply(osg::LOD& lod) override
    {
        const unsigned count = std::min(lod.getNumChildren(), lod.getNumRanges());
        const auto coarseness = [&](unsigned i) {
            return lod.getRangeMode() == osg::LOD::DISTANCE_FROM_EYE_POINT ? lod.getMinRange(i) : -lod.getMaxRange(i);
        };
        float finest = HUGE_VALF;
        for (unsigned i = 0; i < count; ++i)
            finest = std::min(finest, coarseness(i));
        for (unsigned i = 0; i < count; ++i)
            if (coarseness(i) == finest)
                lod.getChild(i)->accept(*this);
    }

    /** One with its own view, below the root, draws an overlay or a texture. */
    void apply(osg::Camera& camera) override
    {
        if (camera.getReferenceFrame() == osg::Transform::RELATIVE_RF || getNodePath().size() == 1)
            traverse(camera);
    }

    Model finish()
    {
        for (std::size_t i = 0; i < _units.size(); ++i)
            if (_units[i] != Unit::Unspecified)
            {
                const double scale = getMetersPerUnit(_units[i]) / getMetersPerUnit(_model.unit);
                _model.placements[i].matrix.postMultScale(osg::Vec3d(scale, scale, scale));
            }
        for (const std::string& what : _leftOut)
            OSG_WARN << "osgSDF: The export holds only triangles, and leaves out " << what << "." << std::endl;
        return std::move(_model);
    }

private:
    using States = std::vector<const osg::StateSet*>;

    void place(const osg::Node& owner, const std::vector<const osg::Drawable*>& drawables, osg::Matrixd matrix)
    {
        States states;
        std::string name;
        Unit unit = Unit::Unspecified;
        for (const osg::Node* node : getNodePath())
        {
            if (node->getStateSet() && !node->asDrawable())
                states.push_back(node->getStateSet());
            if (!node->getName().empty())
                name = node->getName();
            if (unit == Unit::Unspecified)
                unit = unitOf(*node);
        }
        matrix.postMult(osg::computeLocalToWorld(getNodePath()));
        if (!std::isfinite(determinantOf(matrix) + matrix.getTrans().length2()) || matrix(0, 3) != 0.0 ||
            matrix(1, 3) != 0.0 || matrix(2, 3) != 0.0 || std::abs(matrix(3, 3) - 1.0) > 1e-6)
            throw std::runtime_error(titleOf(name) + " has a transform that is not affine, or not finite.");
        // A scale of 0 is a way to hide.
        if (determinantOf(matrix) == 0.0)
            return;
        const auto [known, isNew] = _solids.try_emplace({&owner, states});
        if (isNew)
            known->second = addSolid(name, drawables, states);
        if (!known->second)
            return;
        if (_model.placements.size() == maxPlacements)
            throw std::runtime_error("The scene has over " + std::to_string(maxPlacements) + " instances.");
        _model.placements.push_back({*known->second, matrix});
        _units.push_back(unit);
        if (_model.unit == Unit::Unspecified)
            _model.unit = unit;
    }

    std::optional<std::size_t> addSolid(const std::string& name, const std::vector<const osg::Drawable*>& drawables,
                                        const States& states)
    {
        Solid solid{cleanName(name), {}};
        for (const osg::Drawable* drawable : drawables)
        {
            if (!drawable->asGeometry())
            {
                _leftOut.insert(std::string("each ") + drawable->libraryName() + "::" + drawable->className());
                continue;
            }
            const osg::ref_ptr<osg::StateSet> state = new osg::StateSet;
            for (const osg::StateSet* above : states)
                state->merge(*above);
            if (drawable->getStateSet())
                state->merge(*drawable->getStateSet());
            Surface surface;
            try
            {
                surface = surfaceOf(*drawable->asGeometry(), *state);
            }
            catch (const std::runtime_error& error)
            {
                throw std::runtime_error(titleOf(name) + " is faulty. " + error.what());
            }
            if (surface.isPartial)
                _leftOut.insert("points, lines and patches");
            for (Surface& part : splitByColor(surface))
                if (!part.indices.empty())
                    solid.surfaces.push_back(std::move(part));
        }
        if (solid.surfaces.empty())
            return std::nullopt;
        _model.solids.push_back(std::move(solid));
        return _model.solids.size() - 1;
    }

    Model _model;
    /** For each placement, the outermost on its path. */
    std::vector<Unit> _units;
    std::map<std::pair<const osg::Node*, States>, std::optional<std::size_t>> _solids;
    std::set<std::string> _leftOut;
};

}

Model modelOf(const osg::Node& scene, double tolerance)
{
    osgSDF::TessellationSettings settings;
    settings.tolerance = tolerance;
    settings.separatesParts = true;
    const osgSDF::TessellatedScene meshed = osgSDF::tessellateScene(scene, settings);
    if (!meshed.scene)
        throw std::runtime_error(meshed.error);
    Collector collector;
    meshed.scene->accept(collector);
    Model model = collector.finish();
    if (model.placements.empty())
        throw std::runtime_error("The scene shows no solid.");
    return model;
}

std::string titleOf(const std::string& name)
{
    return name.empty() ? "A mesh" : "The mesh \"" + name + "\"";
}

}
