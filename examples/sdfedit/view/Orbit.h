#pragma once

#include <osg/BoundingSphere>
#include <osg/Matrixd>
#include <osg/Vec2d>

#include <optional>

namespace sdfedit {

/** A camera that circles a point, with Z up. Pixels count from the window's top left corner. */
class Orbit
{
public:
    struct Ray
    {
        osg::Vec3d start;
        osg::Vec3d end;
    };

    void setRectangle(const osg::Vec2d& corner, const osg::Vec2d& size);
    const osg::Vec2d& size() const { return _size; }

    /** In degrees. */
    void turn(double yaw, double pitch);
    /** Yaw 0 is from the front, which is -Y. The view is orthographic until it is turned. */
    void lookFrom(double yaw, double pitch);
    void lookFromBehind() { lookFrom(_yaw + 180.0, -_pitch); }
    void togglePerspective();
    void pan(const osg::Vec2d& pixels);
    /** Zooms about a pixel. */
    void zoom(double factor, const osg::Vec2d& pixel);
    /** Fits the bounds into view, from the distance of osgviewer's home position. */
    void frame(const osg::BoundingSphered& bounds);

    /** Frames a scene whose size has changed so much that the view no longer suits it. */
    void follow(const osg::BoundingSphered& before, const osg::BoundingSphered& after);

    const osg::Vec3d& center() const { return _center; }
    /** The axis that it looks along, or else 2. The grid lies across that. */
    int gridAxis() const;
    /** The grid's spacing: a power of ten. */
    double gridStep() const;
    /** Towards the eye. */
    osg::Vec3d backward() const { return rotation() * osg::Vec3d(0, 0, 1); }
    osg::Quat rotation() const;
    osg::Matrixd viewMatrix() const;
    osg::Matrixd projectionMatrix() const;

    /** The length that a pixel covers at a point. Negative behind the eye. */
    double pixelLength(const osg::Vec3d& point) const;
    std::optional<osg::Vec2d> pixelOf(const osg::Vec3d& point) const;
    Ray rayThrough(const osg::Vec2d& pixel) const;
    /** Where the ray through a pixel meets a plane. Nothing if that is seen edge on, or lies behind. */
    std::optional<osg::Vec3d> pointOnPlane(const osg::Vec2d& pixel, const osg::Vec3d& origin,
                                           const osg::Vec3d& normal) const;

private:
    bool hasPerspective() const { return _wantsPerspective && !_isAlongAxis; }
    double eyeDistance() const { return hasPerspective() ? _distance : 10.0 * _distance; }
    /** From the centre to what is at the pixel, at the centre's depth. */
    osg::Vec3d offsetAt(const osg::Vec2d& pixel) const;

    osg::Vec2d _corner;
    osg::Vec2d _size = {1, 1};
    osg::Vec3d _center;
    double _distance = 5.5;
    double _yaw = 30.0;
    double _pitch = 25.0;
    bool _wantsPerspective = true;
    bool _isAlongAxis = false;
};

}
