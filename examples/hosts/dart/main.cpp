// A DART robot arm whose links are SDFNodes. It swings past a post, and a line shows the least clearance.

#include <osgSDF/Query>
#include <osgSDF/Shapes>

#include <dart/dynamics/BodyNode.hpp>
#include <dart/dynamics/RevoluteJoint.hpp>
#include <dart/gui/osg/RealTimeWorldNode.hpp>
#include <dart/gui/osg/Viewer.hpp>
#include <dart/simulation/World.hpp>
#include <osg/MatrixTransform>
#include <osg/ShapeDrawable>
#include <osgDB/WriteFile>

#include <array>
#include <iostream>

namespace {

using dart::dynamics::BodyNode;

constexpr double linkLength = 0.8;

osg::ref_ptr<osgSDF::SDFNode> makeLink(const osg::Vec3& color)
{
    const osg::ref_ptr<osgSDF::Tube> bone = new osgSDF::Tube;
    bone->setPoints({{0, 0, 0, 0.1}, {0, 0, linkLength, 0.06}});
    const osg::ref_ptr<osgSDF::Union> link = bone | osg::ref_ptr(new osgSDF::Sphere(0.15));
    link->setBlend(0.1);
    link->setColor(color);
    return new osgSDF::SDFNode(link);
}

class Arm : public dart::gui::osg::RealTimeWorldNode
{
public:
    explicit Arm(bool isMesh) : RealTimeWorldNode(dart::simulation::World::create())
    {
        BodyNode* body = nullptr;
        for (const osg::Vec3& color : {osg::Vec3(1.0f, 0.5f, 0.1f), osg::Vec3(0.2f, 0.5f, 0.9f)})
        {
            dart::dynamics::RevoluteJoint::Properties joint;
            joint.mName = "joint " + std::to_string(_links.size());
            joint.mAxis = Eigen::Vector3d::UnitY();
            joint.mT_ParentBodyToJoint.translation().z() = body ? linkLength : 0.0;
            const BodyNode::AspectProperties part("link " + std::to_string(_links.size()));
            body = _skeleton->createJointAndBodyNodePair<dart::dynamics::RevoluteJoint>(body, joint, part).second;
            body->setLocalCOM({0, 0, linkLength / 2});
            const Link& link = _links.emplace_back(Link{body, makeLink(color), new osg::MatrixTransform});
            link.transform->addChild(isMesh ? osgSDF::tessellateScene(*link.node).scene.get() : link.node.get());
            addChild(link.transform);
        }
        _skeleton->setPositions(Eigen::Vector2d(0.4, 0.9));
        getWorld()->addSkeleton(_skeleton);
        addChild(_post);
        _line->setVertexArray(_ends);
        _line->addPrimitiveSet(new osg::DrawArrays(GL_LINES, 0, 2));
        _line->setDataVariance(osg::Object::DYNAMIC);
        _line->setColorArray(new osg::Vec4Array(1, std::array{osg::Vec4(0, 0, 0, 1)}.data()), osg::Array::BIND_OVERALL);
        _line->getOrCreateStateSet()->setMode(GL_LIGHTING, osg::StateAttribute::OFF);
        _line->setUseDisplayList(false);
        addChild(_line);
    }

    double clearance() const { return _clearance; }

    void customPostRefresh() override
    {
        _clearance = HUGE_VAL;
        for (const Link& link : _links)
        {
            // Eigen's matrices are the transposes of OSG's, and are stored by columns.
            link.transform->setMatrix(osg::Matrixd(link.body->getWorldTransform().data()));
            if (const auto gap =
                    osgSDF::Query(*link.node, link.transform->getMatrix()).getClearance(*_post, {}, _clearance))
            {
                _clearance = gap->distance;
                (*_ends)[0] = gap->point;
                (*_ends)[1] = gap->otherPoint;
            }
        }
        _ends->dirty();
        _line->dirtyBound();
    }

private:
    struct Link
    {
        BodyNode* body;
        osg::ref_ptr<osgSDF::SDFNode> node;
        osg::ref_ptr<osg::MatrixTransform> transform;
    };

    dart::dynamics::SkeletonPtr _skeleton = dart::dynamics::Skeleton::create();
    std::vector<Link> _links;
    osg::ref_ptr<osg::Node> _post = new osg::ShapeDrawable(new osg::Box({1.55f, 0.25f, 0.4f}, 0.2f, 0.2f, 1.6f));
    osg::ref_ptr<osg::Vec3Array> _ends = new osg::Vec3Array(2);
    osg::ref_ptr<osg::Geometry> _line = new osg::Geometry;
    double _clearance = 0.0;
};

}

int main(int argc, char** argv)
{
    osg::ArgumentParser arguments(&argc, argv);
    if (arguments.read("--help"))
    {
        std::cout << "Usage: sdfdart [--mesh] [--picture FILE]\n\n--mesh draws triangles in place of the shapes.\n";
        return 0;
    }
    const osg::ref_ptr<Arm> arm = new Arm(arguments.read("--mesh"));
    dart::gui::osg::Viewer viewer;
    viewer.addWorldNode(arm);
    viewer.setUpViewInWindow(0, 0, 640, 480);
    viewer.getCameraManipulator()->setHomePosition({2.5, -3.5, 1.5}, {0.5, 0, 0.5}, osg::Z_AXIS);
    viewer.home();
    std::string picture;
    if (!arguments.read("--picture", picture))
    {
        viewer.simulate(true);
        return viewer.run();
    }
    viewer.setThreadingModel(osgViewer::Viewer::SingleThreaded);
    viewer.frame();
    viewer.captureScreen(picture);
    viewer.frame();
    std::cout << "Clearance " << arm->clearance() << "\n";
}
