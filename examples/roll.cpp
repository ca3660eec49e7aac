// A ball rolls down endless terrain, and bounces off its closest point.

#include <osgSDF/Query>
#include <osgSDF/Shapes>

#include <osg/PositionAttitudeTransform>
#include <osgViewer/Viewer>

#include <iostream>

namespace {

constexpr double radius = 2.0;
constexpr double tick = 1.0 / 120;

struct Ball
{
    void advance(const osgSDF::Query& ground)
    {
        velocity.z() -= 9.81 * tick;
        center += velocity * tick;
        // The distance is a bound, and far quicker to find than a closest point.
        const auto contact = ground.getDistance(center) < radius ? ground.getClosestPoint(center) : std::nullopt;
        if (contact && contact->distance < radius)
        {
            center = contact->point + contact->normal * radius;
            velocity -= contact->normal * 1.3 * std::min(velocity * contact->normal, 0.0);
            spin = (contact->normal ^ velocity) / radius;
        }
        attitude *= osg::Quat(spin.length() * tick, spin);
    }

    osg::Vec3d center;
    osg::Vec3d velocity{0, 6, 0};
    osg::Vec3d spin;
    osg::Quat attitude;
};

}

int main(int argc, char** argv)
{
    osg::ArgumentParser arguments(&argc, argv);
    if (arguments.read("--help"))
    {
        std::cout << "Usage: sdfroll [osgviewer's window options]\n";
        return 0;
    }
    const osg::ref_ptr<osgSDF::Terrain> terrain = new osgSDF::Terrain;
    terrain->setOctaves(7);
    const osg::ref_ptr<osgSDF::SDFNode> land = new osgSDF::SDFNode(terrain);
    const osg::ref_ptr<osgSDF::Sphere> sphere = new osgSDF::Sphere(radius);
    sphere->setColor(osg::Vec3(0.9f, 0.3f, 0.1f));
    sphere->setPattern(osgSDF::Pattern::Stripes);
    sphere->setPatternColor({1, 1, 1});
    const osg::ref_ptr<osg::PositionAttitudeTransform> mover = new osg::PositionAttitudeTransform;
    mover->addChild(new osgSDF::SDFNode(sphere));
    const osg::ref_ptr<osg::Group> scene = new osg::Group;
    scene->addChild(land);
    scene->addChild(mover);

    const osgSDF::Query ground(*land);
    Ball ball;
    ball.center.z() = terrain->getHeightAt(0, 0) + 3 * radius;
    osgViewer::Viewer viewer(arguments);
    viewer.setSceneData(scene);
    viewer.realize();
    for (double time = 0.0; !viewer.done(); viewer.frame())
    {
        const double now = viewer.getFrameStamp()->getSimulationTime();
        for (time = std::max(time, now - 0.1); time < now; time += tick)
            ball.advance(ground);
        mover->setPosition(ball.center);
        mover->setAttitude(ball.attitude);
        viewer.getCamera()->setViewMatrixAsLookAt(ball.center + osg::Vec3d(6, -18, 22), ball.center, osg::Z_AXIS);
    }
}
