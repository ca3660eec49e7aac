// A scene in a QOpenGLWidget. F moves the widget to a window of its own and back, which loses its context each time.

#include <osgSDF/Query>
#include <osgSDF/Shapes>

#include <osg/ShapeDrawable>
#include <osgViewer/Viewer>

#include <QApplication>
#include <QKeyEvent>
#include <QMainWindow>
#include <QOpenGLContext>
#include <QOpenGLWidget>

#include <iostream>

namespace {

class SceneWidget : public QOpenGLWidget
{
public:
    explicit SceneWidget(osg::Node* scene) : _scene(scene) {}
    SceneWidget(const SceneWidget&) = delete;
    SceneWidget& operator=(const SceneWidget&) = delete;
    ~SceneWidget() override { closeViewer(); }

protected:
    void initializeGL() override
    {
        connect(
            context(), &QOpenGLContext::aboutToBeDestroyed, this, [this] { closeViewer(); }, Qt::DirectConnection);
        _viewer = new osgViewer::Viewer;
        _window = _viewer->setUpViewerAsEmbeddedInWindow(0, 0, 1, 1);
        _viewer->setSceneData(_scene);
        _viewer->getCamera()->setViewMatrixAsLookAt({3, -5, 2.5}, {}, osg::Z_AXIS);
    }

    void paintGL() override
    {
        // Qt draws into a framebuffer object, which it replaces at each resize.
        _window->setDefaultFboId(defaultFramebufferObject());
        const QSize pixels = size() * devicePixelRatioF();
        _viewer->getCamera()->setViewport(0, 0, pixels.width(), pixels.height());
        _viewer->getCamera()->setProjectionMatrixAsPerspective(30.0, 1.0 * width() / height(), 1.0, 100.0);
        _viewer->frame();
    }

private:
    /** OSG must hear that a context ends, while that is current. */
    void closeViewer()
    {
        if (!_viewer)
            return;
        disconnect(context(), nullptr, this, nullptr);
        makeCurrent();
        _window->close();
        _window = nullptr;
        _viewer = nullptr;
        doneCurrent();
    }

    osg::ref_ptr<osg::Node> _scene;
    osg::ref_ptr<osgViewer::Viewer> _viewer;
    osg::ref_ptr<osgViewer::GraphicsWindow> _window;
};

class MainWindow : public QMainWindow
{
public:
    explicit MainWindow(osg::Node* scene) : view(new SceneWidget(scene))
    {
        setCentralWidget(view);
        resize(400, 300);
        _other.resize(400, 300);
    }

    void moveView()
    {
        QMainWindow& from = centralWidget() ? *this : _other;
        QMainWindow& to = centralWidget() ? _other : *this;
        to.setCentralWidget(from.takeCentralWidget());
        _other.setVisible(&to == &_other);
    }

    SceneWidget* view;

protected:
    void keyPressEvent(QKeyEvent* event) override
    {
        if (event->key() == Qt::Key_F)
            moveView();
    }

private:
    QMainWindow _other;
};

osg::ref_ptr<osg::Node> makeScene()
{
    const osg::ref_ptr<osgSDF::Sphere> hollow = new osgSDF::Sphere(1.0);
    hollow->setColor(osg::Vec3(1.0f, 0.4f, 0.1f));
    const osg::ref_ptr<osg::Group> scene = new osg::Group;
    scene->addChild(new osgSDF::SDFNode(osg::ref_ptr(new osgSDF::Box({1.6, 1.6, 1.6})) - hollow));
    scene->addChild(new osg::ShapeDrawable(new osg::Cylinder({}, 0.3f, 2.4f)));
    return scene;
}

}

int main(int argc, char** argv)
{
    QSurfaceFormat format;
    format.setDepthBufferSize(24);
    format.setSamples(4);
    QSurfaceFormat::setDefaultFormat(format);
    const QApplication application(argc, argv);
    osg::ArgumentParser arguments(&argc, argv);
    if (arguments.read("--help"))
    {
        std::cout << "Usage: sdfqt [--mesh] [--picture FILE]\n\n--mesh draws triangles in place of the shapes.\n";
        return 0;
    }
    MainWindow window(arguments.read("--mesh") ? osgSDF::tessellateScene(*makeScene()).scene : makeScene());
    window.show();
    std::string picture;
    if (!arguments.read("--picture", picture))
        return QApplication::exec();
    QImage image;
    for (int move = 0; move < 3; ++move, window.moveView())
    {
        QApplication::processEvents();
        image = window.view->grabFramebuffer();
    }
    return image.save(QString::fromStdString(picture)) ? 0 : 1;
}
