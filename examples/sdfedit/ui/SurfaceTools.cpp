// The pointer tools that work on the surfaces of the scene: drawing, dropping, sculpting and measuring.

#include "Overlay.h"
#include "PointerTools.h"

#include <osgSDF/Shapes>
#include <sdfedit/document/Adding.h>
#include <sdfedit/document/Controls.h>
#include <sdfedit/document/Units.h>
#include <sdfedit/view/Picking.h>

namespace sdfedit {
namespace {

class SurfaceTool : public PointerTool
{
protected:
    explicit SurfaceTool(Workbench& workbench) : bench(workbench) {}

    /** What is under the pointer. During a drag, the scene counts as it was at the start. */
    std::optional<osgSDF::Hit> hit()
    {
        if (!ImGui::IsItemHovered() && !ImGui::IsItemActive())
            return {};
        if (!surface || (!bench.isDragging && _state != bench.document().state()))
        {
            surface.emplace(bench.document());
            _state = bench.document().state();
        }
        const Orbit::Ray ray = bench.orbit.rayThrough(pointer());
        return surface->castRay(ray.start, ray.end);
    }

    Workbench& bench;
    std::optional<Surface> surface;

private:
    std::uint64_t _state = 0;
};

class DropTool : public SurfaceTool
{
public:
    explicit DropTool(Workbench& workbench) : SurfaceTool(workbench)
    {
        bench.document().endGesture();
        surface.emplace(bench.document(), bench.document().outermostSelection());
        bench.isDragging = true;
    }

    const char* hint() const override { return "Click a surface to stand the selection on it.   Escape cancels."; }

    bool run() override
    {
        const std::optional<osgSDF::Hit> found = hit();
        if (found && found->point != _last)
        {
            const osg::Vec3d onGrid = snapped(_last = found->point, bench.stepAt(found->point));
            bench.report(standOn(bench.document(), onGrid - found->normal * ((onGrid - found->point) * found->normal),
                                 found->normal));
        }
        if (isPressed(ImGuiKey_Escape))
            bench.document().cancelGesture();
        bench.mode = found && ImGui::IsItemClicked() ? Mode::Select : bench.mode;
        return found.has_value();
    }

private:
    osg::Vec3d _last;
};

class SculptTool : public SurfaceTool
{
public:
    explicit SculptTool(Workbench& workbench) : SurfaceTool(workbench)
    {
        if (const osg::BoundingSphere& bound = bench.document().top().getBound();
            bound.valid() && std::abs(std::log(bench.brush.radius * 10 / bound.radius())) > 1.5)
            bench.brush.radius = roundNumber(bound.radius() / 10);
    }

    const char* hint() const override
    {
        return "Drag on the surface.   Ctrl does the opposite.   [ and ] size the brush.   Drag beside the model to "
               "orbit.";
    }

    bool run() override
    {
        for (const auto& [key, factor] : {std::pair('[', 0.8), {']', 1.25}})
            if (ImGui::IsKeyPressed(key))
                bench.brush.radius = snapped(bench.brush.radius * factor, powerOfTenBelow(bench.brush.radius / 20));
        const std::optional<osgSDF::Hit> found = hit();
        if (found)
            drawCircle(bench.orbit, found->point, found->normal, bench.brush.radius);
        if (found && ImGui::IsItemClicked() && !ImGui::GetIO().KeyShift)
        {
            _stroke.emplace(bench.document(), brush(), pick(bench.document(), bench.orbit.rayThrough(pointer())));
            _reached = pointer();
            bench.isDragging = true;
            bench.announce("");
        }
        if (!_stroke)
            return false;
        const osgSDF::Problem problem = follow();
        if (!problem.message.empty())
            bench.report(problem);
        else if (isPressed(ImGuiKey_Escape))
            bench.document().cancelGesture();
        else if (ImGui::IsMouseDown(ImGuiMouseButton_Left))
            return true;
        bench.document().endGesture();
        _stroke.reset();
        bench.isDragging = false;
        return true;
    }

private:
    BrushSettings brush() const
    {
        using osgSDF::Brush;
        BrushSettings brush = bench.brush;
        const bool isOpposite = ImGui::GetIO().KeyCtrl;
        if (brush.kind == Brush::Paint ? !isOpposite : bench.colorsStrokes)
            brush.color = bench.paint;
        if (isOpposite && (brush.kind == Brush::Add || brush.kind == Brush::Carve))
            brush.kind = brush.kind == Brush::Add ? Brush::Carve : Brush::Add;
        return brush;
    }

    /** Keeps to the surface between the pointer's places, which are far apart in a quick stroke. */
    osgSDF::Problem follow()
    {
        const osg::Vec2d run = pointer() - _reached;
        const int steps = std::clamp(static_cast<int>(run.length() / 4), 1, 100);
        std::vector<osgSDF::Hit> hits;
        for (int i = 1; i <= steps; ++i)
            if (const Orbit::Ray ray = bench.orbit.rayThrough(_reached + run * (1.0 * i / steps));
                std::optional<osgSDF::Hit> found = surface->castRay(ray.start, ray.end))
                hits.push_back(std::move(*found));
        _reached = pointer();
        return _stroke->extend(hits);
    }

    std::optional<StrokeGesture> _stroke;
    osg::Vec2d _reached;
};

class MeasureTool : public SurfaceTool
{
public:
    explicit MeasureTool(Workbench& workbench) : SurfaceTool(workbench) {}

    const char* hint() const override
    {
        return "Click two points on the surface.   Ctrl measures straight through a wall.";
    }

    bool run() override
    {
        const std::optional<osgSDF::Hit> found = hit();
        std::vector<osgSDF::Hit> shown = _ends.size() == 2 || !found ? _ends : withPoint(*found);
        if (found && ImGui::IsItemClicked())
            shown = _ends = withPoint(*found);
        for (const osgSDF::Hit& end : shown)
            drawDot(bench.orbit, end.point, false);
        if (shown.size() == 2)
        {
            const osg::Vec3d run = shown[1].point - shown[0].point;
            const std::string unit = " " + symbolOf(unitOf(bench.document().top()));
            const bool areParallel = std::abs(shown[0].normal * shown[1].normal) > 0.9999 &&
                                     std::abs(run * shown[0].normal) > 1e-4 * run.length();
            const std::string text =
                (areParallel ? shortText(std::abs(run * shown[0].normal)) + unit + " between the faces\n" : "") +
                shortText(run.length()) + unit + " between the points";
            drawLine(bench.orbit, shown[0].point, shown[1].point);
            drawLabel(bench.orbit, shown[0].point + run / 2, text);
        }
        return found.has_value();
    }

private:
    std::vector<osgSDF::Hit> withPoint(const osgSDF::Hit& point) const
    {
        const double size = 2 * bench.document().top().getBound().radius();
        if (const auto behind =
                ImGui::GetIO().KeyCtrl && surface
                    ? surface->castRay(point.point - point.normal * (1e-5 * size), point.point - point.normal * size)
                    : std::nullopt)
            return {point, *behind};
        return _ends.size() == 1 ? std::vector{_ends[0], point} : std::vector{point};
    }

    std::vector<osgSDF::Hit> _ends;
};

/** It draws in the plane of the face that is clicked first, or else in that of the grid. */
class PenTool : public SurfaceTool
{
public:
    PenTool(Workbench& workbench, bool drawsProfile) : SurfaceTool(workbench), _drawsProfile(drawsProfile) {}

    const char* hint() const override
    {
        return _drawsProfile ? "Click for a corner, or drag for a curve.   Enter adds it, and Shift+Enter cuts with "
                               "it.   Backspace takes a point back."
                             : "Click along the path.   Enter adds a tube, and Shift+Enter cuts with it.   Backspace "
                               "takes a point back.";
    }

    bool run() override
    {
        if (_points.empty())
            choosePlane();
        const osg::Vec3d normal = osg::Matrixd::transform3x3(osg::Vec3d(0, 0, 1), _plane);
        const auto place = bench.orbit.pointOnPlane(pointer(), _plane.getTrans(), normal);
        const osg::Vec3d local =
            place ? snapped(*place * osg::Matrixd::inverse(_plane), bench.stepAt(*place)) : osg::Vec3d();
        const osg::Vec2d here(local.x(), local.y());
        const bool closes = _points.size() > 1 && isNearPointer(bench.orbit, inWorld(_points[0].position));
        if (place && ImGui::IsItemClicked() && !(closes && _drawsProfile))
            _points.push_back({closes ? _points[0].position : here});
        else if (place && _drawsProfile && !_points.empty() && ImGui::IsItemActive() &&
                 ImGui::IsMouseDragging(ImGuiMouseButton_Left))
            _points.back().tangent = here - _points.back().position;
        if (isPressed(ImGuiKey_Backspace) && !_points.empty())
            _points.pop_back();
        draw(place && ImGui::IsItemHovered() && !ImGui::IsItemActive() ? std::optional(here) : std::nullopt, closes);
        if (_points.size() > 1 && (isPressed(ImGuiKey_Enter) || (closes && ImGui::IsItemClicked())))
            bench.dialogs.attempt([&] { finish(ImGui::GetIO().KeyShift); });
        return true;
    }

private:
    osg::Vec3d inWorld(const osg::Vec2d& point) const { return osg::Vec3d(point, 0.0) * _plane; }

    void choosePlane()
    {
        const std::optional<osgSDF::Hit> found = hit();
        osg::Vec3d normal;
        normal[bench.orbit.gridAxis()] = bench.orbit.backward()[bench.orbit.gridAxis()] < 0.0 ? -1.0 : 1.0;
        normal = found ? snapped(found->normal, 1e-4) : normal;
        normal.normalize();
        _plane = frameOn(normal);
        _plane.setTrans(normal * (found ? snapped(found->point * normal, bench.orbit.gridStep() / 1000) : 0.0));
    }

    void draw(const std::optional<osg::Vec2d>& next, bool closes) const
    {
        constexpr int steps = 16;
        std::vector<PenPoint> points = _points;
        if (next)
            points.push_back(closes ? _points[0] : PenPoint{*next});
        for (std::size_t i = 0; i < points.size(); ++i)
        {
            const PenPoint &from = points[i > 0 ? i - 1 : 0], &to = points[i];
            const auto at = [&](double t) {
                const double s = 1 - t;
                return inWorld(from.position * (s * s * (1 + 2 * t)) + to.position * (t * t * (1 + 2 * s)) +
                               (from.tangent * s - to.tangent * t) * (3 * s * t));
            };
            for (int step = 0; step < steps && i > 0; ++step)
                drawLine(bench.orbit, at(1.0 * step / steps), at((step + 1.0) / steps));
            drawLine(bench.orbit, inWorld(to.position - to.tangent), inWorld(to.position + to.tangent), true);
            drawDot(bench.orbit, inWorld(to.position), closes && i == 0);
        }
        if (next)
            drawLabel(bench.orbit, inWorld(*next), shortText(next->x()) + "  " + shortText(next->y()));
    }

    void finish(bool cuts)
    {
        osg::BoundingBoxd box;
        std::vector<osg::Vec3d> corners;
        for (const PenPoint& point : _points)
            box.expandBy(corners.emplace_back(point.position, 0.0));
        const double height = roundNumber(box.radius() / (_drawsProfile ? 2 : 12) + 1e-9);
        osg::ref_ptr<osgSDF::Operator> solid;
        if (_drawsProfile)
        {
            const osg::ref_ptr<osgSDF::Extrusion> extrusion = new osgSDF::Extrusion;
            extrusion->setHeight(cuts ? 2 * height : height);
            extrusion->addChild(profileThrough(_points));
            solid = extrusion;
        }
        else
        {
            const osg::ref_ptr<osgSDF::Sweep> sweep = new osgSDF::Sweep;
            sweep->setPoints(corners);
            sweep->setSmooth(true);
            sweep->addChild(osg::ref_ptr(new osgSDF::Circle(height)));
            solid = sweep;
        }
        solid->setMatrix(osg::Matrixd::translate(0, 0, _drawsProfile && !cuts ? height / 2 : 0.0) * _plane);
        solid->setPosition(tidied(solid->getPosition()));
        solid->setRotation(snapped(solid->getRotation(), 1e-8));
        solid->setScale(1.0);
        bench.report(addShape(bench.document(), *solid, cuts ? "Subtract" : "Union", true));
        bench.mode = bench.status.empty() ? Mode::Select : bench.mode;
    }

    bool _drawsProfile;
    osg::Matrixd _plane;
    std::vector<PenPoint> _points;
};

}

std::unique_ptr<PointerTool> makePenTool(Workbench& bench, bool drawsProfile)
{
    return std::make_unique<PenTool>(bench, drawsProfile);
}

std::unique_ptr<PointerTool> makeDropTool(Workbench& bench)
{
    return std::make_unique<DropTool>(bench);
}

std::unique_ptr<PointerTool> makeSculptTool(Workbench& bench)
{
    return std::make_unique<SculptTool>(bench);
}

std::unique_ptr<PointerTool> makeMeasureTool(Workbench& bench)
{
    return std::make_unique<MeasureTool>(bench);
}

}
