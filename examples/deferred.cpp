// A deferred renderer's view of SDF nodes: they fill its G-buffer beside the meshes, and one pass lights them all.

#include <osgSDF/SDFNode>
#include <osgSDF/Shading>
#include <osgSDF/Shapes>

#include <osg/Geometry>
#include <osg/ShapeDrawable>
#include <osg/Texture2D>
#include <osgGA/TrackballManipulator>
#include <osgViewer/Viewer>

#include <iostream>

namespace {

const char* const sdfToGBuffer = R"(
    layout(location = 0) out vec4 albedo;
    layout(location = 1) out vec4 normal;
    void osgSDF_shade(osgSDF_Hit hit)
    {
        albedo = hit.diffuse;
        normal = vec4(hit.normal * 0.5 + 0.5, 1.0);
    })";

const char* const meshVertex = R"(
    varying vec3 normal;
    void main()
    {
        normal = gl_NormalMatrix * gl_Normal;
        gl_FrontColor = gl_Color;
        gl_Position = ftransform();
    })";

const char* const meshToGBuffer = R"(
    varying vec3 normal;
    void main()
    {
        gl_FragData[0] = gl_Color;
        gl_FragData[1] = vec4(normalize(normal) * 0.5 + 0.5, 1.0);
    })";

const char* const cartoonLight = R"(
    uniform sampler2D albedos, normals;
    void main()
    {
        vec3 normal = texture2D(normals, gl_TexCoord[0].xy).xyz * 2.0 - 1.0;
        float light = max(dot(normal, vec3(0.48, 0.6, 0.64)), 0.0);
        gl_FragColor = texture2D(albedos, gl_TexCoord[0].xy) * (0.3 + 0.175 * ceil(4.0 * light));
    })";

osg::ref_ptr<osg::Node> makeScene()
{
    const osg::ref_ptr<osgSDF::Torus> ring = new osgSDF::Torus(1.0, 0.3);
    const osg::ref_ptr<osgSDF::Capsule> post = new osgSDF::Capsule(0.6, 1.5);
    ring->setColor(osg::Vec4(1.0f, 0.5f, 0.1f, 1.0f));
    const osg::ref_ptr<osgSDF::Union> top = ring | post;
    top->setBlend(0.4);

    osg::ref_ptr<osg::Group> scene = new osg::Group;
    scene->addChild(new osgSDF::SDFNode(top));
    scene->addChild(new osg::ShapeDrawable(new osg::Box(osg::Vec3(0.9f, -0.5f, 0.0f), 1.0f)));

    // The meshes take the Program, and the SDF nodes take the Shading.
    const osg::ref_ptr<osg::Program> meshProgram = new osg::Program;
    meshProgram->addShader(new osg::Shader(osg::Shader::VERTEX, meshVertex));
    meshProgram->addShader(new osg::Shader(osg::Shader::FRAGMENT, meshToGBuffer));
    scene->getOrCreateStateSet()->setAttribute(meshProgram);
    scene->getOrCreateStateSet()->setAttribute(new osgSDF::Shading(sdfToGBuffer));
    return scene;
}

osg::ref_ptr<osg::Node> drawDeferred(osg::Node* scene)
{
    constexpr int size = 1024;
    const osg::ref_ptr<osg::Camera> geometryPass = new osg::Camera;
    geometryPass->setRenderOrder(osg::Camera::PRE_RENDER);
    geometryPass->setRenderTargetImplementation(osg::Camera::FRAME_BUFFER_OBJECT);
    geometryPass->setViewport(0, 0, size, size);
    geometryPass->addChild(scene);

    const osg::ref_ptr<osg::Camera> lightPass = new osg::Camera;
    lightPass->setReferenceFrame(osg::Camera::ABSOLUTE_RF);
    lightPass->setRenderOrder(osg::Camera::NESTED_RENDER);
    lightPass->addChild(osg::createTexturedQuadGeometry({-1, -1, 0}, {2, 0, 0}, {0, 2, 0}));
    osg::StateSet& state = *lightPass->getOrCreateStateSet();
    const osg::ref_ptr<osg::Program> light = new osg::Program;
    light->addShader(new osg::Shader(osg::Shader::FRAGMENT, cartoonLight));
    state.setAttribute(light);

    for (const int target : {0, 1})
    {
        const osg::ref_ptr<osg::Texture2D> texture = new osg::Texture2D;
        texture->setTextureSize(size, size);
        texture->setInternalFormat(GL_RGBA8);
        texture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::LINEAR);
        geometryPass->attach(osg::Camera::BufferComponent(osg::Camera::COLOR_BUFFER0 + target), texture);
        state.setTextureAttribute(target, texture);
        state.addUniform(new osg::Uniform(target == 0 ? "albedos" : "normals", target));
    }

    osg::ref_ptr<osg::Group> root = new osg::Group;
    root->addChild(geometryPass);
    root->addChild(lightPass);
    return root;
}

}

int main(int argc, char** argv)
{
    osg::ArgumentParser arguments(&argc, argv);
    if (arguments.read("--help"))
    {
        std::cout << "Usage: sdfdeferred [--frames N] [osgviewer's window options]\n";
        return 0;
    }
    unsigned frames = ~0u;
    arguments.read("--frames", frames);

    osgViewer::Viewer viewer(arguments);
    viewer.setSceneData(drawDeferred(makeScene()));
    viewer.setCameraManipulator(new osgGA::TrackballManipulator);
    for (unsigned frame = 0; frame < frames && !viewer.done(); ++frame)
        viewer.frame();
}
