// The pointer tools that change a shape's own numbers: its points and its faces.

#include "Overlay.h"
#include "PointerTools.h"

#include <sdfedit/document/Controls.h>
#include <sdfedit/document/Units.h>

namespace sdfedit {
namespace {

bool hasLeftClick()
{
    return ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] > 4.0f;
}

/** What they share: the one selected item, and a drag of one of its controls. */
template <class Control>
class ControlTool : public PointerTool
{
protected:
    explicit ControlTool(Workbench& workbench) : bench(workbench) {}

    /** Lists the controls again after an edit. Returns false if no single item is selected. */
    template <class List>
    bool refresh(List list)
    {
        const Document& document = bench.document();
        if (document.selection().size() != 1)
            return bench.isDragging = false, dragged.reset(), false;
        path = document.selection()[0];
        matrix = document.worldMatrix(path);
        if (std::exchange(_revision, document.revision()) != document.revision())
            controls = list(document.at(path));
        return true;
    }

    void grab(const Control& control)
    {
        bench.document().endGesture();
        dragged = control;
        bench.isDragging = true;
    }

    /** Escape takes the drag back. */
    void releaseIfDone()
    {
        if (isPressed(ImGuiKey_Escape))
            bench.document().cancelGesture();
        else if (ImGui::IsMouseDown(ImGuiMouseButton_Left))
            return;
        dragged.reset();
        bench.isDragging = false;
    }

    Workbench& bench;
    Path path;
    osg::Matrixd matrix;
    std::vector<Control> controls;
    std::optional<Control> dragged;

private:
    std::uint64_t _revision = 0;
};

class PointTool : public ControlTool<ControlPoint>
{
public:
    explicit PointTool(Workbench& workbench) : ControlTool(workbench) {}

    const char* hint() const override
    {
        return controls.empty() ? nullptr
                                : "Drag a point.   Click the middle of an edge to add one.   Alt-click removes one.";
    }

    bool run() override
    {
        if (!refresh(controlPointsOf))
            return controls.clear(), false;
        std::optional<ControlPoint> hot, hotEdge;
        for (const ControlPoint& point : controls)
        {
            const ControlPoint* previous = point.previous < 0 ? nullptr : &controls[point.previous];
            const bool isEdge = previous && previous->isOnCurve && point.isOnCurve;
            if (previous && (previous->isOnCurve || point.isOnCurve))
                drawLine(bench.orbit, previous->position * matrix, point.position * matrix, true);
            if (const osg::Vec3d middle = isEdge ? (previous->position + point.position) / 2 : osg::Vec3d();
                isEdge && !dragged && isNearPointer(bench.orbit, middle * matrix))
                (hotEdge = point)->position = middle;
            const bool isHot = !dragged && !hot && isNearPointer(bench.orbit, point.position * matrix);
            hot = isHot ? point : hot;
            drawDot(bench.orbit, point.position * matrix, isHot, !point.isOnCurve);
            if (const auto pixel = bench.orbit.pixelOf(point.position * matrix))
                bench.widgets.add("Point " + std::to_string(&point - controls.data()), toImGui(*pixel),
                                  toImGui(*pixel));
        }
        if (dragged)
            return drag(*dragged), true;
        if (hotEdge && !hot)
            drawDot(bench.orbit, hotEdge->position * matrix, true, true);
        if (!ImGui::IsItemClicked())
            return hot || hotEdge;
        if (hot && ImGui::GetIO().KeyAlt)
            bench.report(removePoint(bench.document(), path, *hot));
        else if (hot)
            grab(*hot);
        else if (hotEdge)
        {
            bench.report(insertPoint(bench.document(), path, *hotEdge, hotEdge->position));
            if (bench.status.empty())
                grab(*hotEdge);
        }
        return hot || hotEdge;
    }

private:
    void drag(const ControlPoint& point)
    {
        osg::Vec3d axis;
        axis[std::max(point.fixedAxis, 0)] = 1.0;
        const osg::Matrixd inverse = osg::Matrixd::inverse(matrix);
        const osg::Vec3d normal =
            point.fixedAxis < 0 ? bench.orbit.backward() : osg::Matrixd::transform3x3(inverse, axis);
        const auto place = bench.orbit.pointOnPlane(pointer(), point.position * matrix, normal);
        if (place && hasLeftClick())
            bench.report(movePoint(bench.document(), path, point, snapped(*place * inverse, bench.stepAt(*place))));
        releaseIfDone();
    }
};

class ResizeTool : public ControlTool<Face>
{
public:
    explicit ResizeTool(Workbench& workbench) : ControlTool(workbench) {}

    const char* hint() const override
    {
        return controls.empty() ? "Select a primitive to resize." : "Drag a face.   Ctrl snaps to the grid.";
    }

    bool run() override
    {
        if (!refresh(facesOf))
            return controls.clear(), false;
        const Face* hot = nullptr;
        for (const Face& face : controls)
        {
            const osg::Vec3d center = face.center * matrix, normal = osg::Matrixd::transform3x3(face.normal, matrix);
            if (std::abs(normal * bench.orbit.backward()) > 0.98 * normal.length())
                continue;
            hot = !dragged && !hot && isNearPointer(bench.orbit, center) ? &face : hot;
            drawDot(bench.orbit, center, hot == &face, normal * bench.orbit.backward() < 0.0);
            if (const auto pixel = bench.orbit.pixelOf(center))
                bench.widgets.add("Face " + std::to_string(&face - controls.data()), toImGui(*pixel), toImGui(*pixel));
            if (hot == &face || (dragged && dragged->normal == face.normal))
                drawLabel(bench.orbit, center, face.keyword + " " + shortText(numberOf(face)));
        }
        if (hot && ImGui::IsItemClicked())
        {
            grab(*hot);
            _start = {hot->center * matrix, osg::Matrixd::transform3x3(hot->normal, matrix), numberOf(*hot)};
        }
        else if (dragged)
            drag(*dragged);
        return hot || dragged;
    }

private:
    double numberOf(const Face& face) const
    {
        return osgSDF::getProperty(bench.document().at(path), face.keyword).at(0).numbers.at(face.index);
    }

    void drag(const Face& face)
    {
        // In the plane through the face's axis that faces the eye.
        const auto& [origin, axis, before] = _start;
        const auto place = bench.orbit.pointOnPlane(pointer(), origin, axis ^ (bench.orbit.backward() ^ axis));
        if (const double step = bench.stepAt(origin); place && hasLeftClick())
            bench.report(moveFace(bench.document(), path, face,
                                  std::max(snapped(before + (*place - origin) * axis / axis.length2(), step), step)));
        releaseIfDone();
    }

    /** The face's centre and normal in the world, and its number. */
    std::tuple<osg::Vec3d, osg::Vec3d, double> _start;
};

}

std::unique_ptr<PointerTool> makePointTool(Workbench& bench)
{
    return std::make_unique<PointTool>(bench);
}

std::unique_ptr<PointerTool> makeResizeTool(Workbench& bench)
{
    return std::make_unique<ResizeTool>(bench);
}

}
