#include "Highlight.h"

#include <sdfedit/document/Arranging.h>

#include <osgSDF/Shading>
#include <osgSDF/Shapes>

#include <osg/ColorMask>
#include <osg/Geometry>
#include <osg/Texture2D>

namespace sdfedit {
namespace {

constexpr std::size_t mostHighlights = 64;

const char* const maskShading = R"(
layout(location = 0) out vec4 mask;
void osgSDF_shade(osgSDF_Hit hit) { mask = vec4(1.0 - 0.6 * abs(hit.normal.z), 0.0, 0.0, 1.0); }
)";

const char* const overlayVertices = R"(#version 120
varying vec2 place;
void main()
{
    place = gl_Vertex.xy;
    gl_Position = vec4(2.0 * place - 1.0, 0.0, 1.0);
})";

const char* const overlayFragments = R"(#version 120
uniform sampler2D mask;
uniform vec2 sampleOffset;
varying vec2 place;
float cover(float x, float y) { return min(1.0, 255.0 * texture2D(mask, place + sampleOffset * vec2(x, y)).a); }
void main()
{
    float around = cover(1.0, 0.0) + cover(-1.0, 0.0) + cover(0.0, 1.0) + cover(0.0, -1.0);
    gl_FragColor = cover(0.0, 0.0) > 0.5 ? vec4(0.35, 0.7, 1.0, 0.6 * texture2D(mask, place).r)
                                         : vec4(1.0, 0.62, 0.15, min(1.0, 0.6 * around));
})";

/** A node that shows a shape without its siblings, as the modifiers above it copy and bend it. */
osg::ref_ptr<osg::Node> isolate(const Document& document, Path path)
{
    osg::ref_ptr<osgSDF::Shape> shape = asShape(document.at(path));
    for (path.pop_back(); asShape(document.at(path)); path.pop_back())
    {
        const osgSDF::Shape& parent = *asShape(document.at(path));
        const bool isKept = osgSDF::getMaxChildren(parent) == 1 || dynamic_cast<const osgSDF::Extrusion*>(&parent) ||
                            dynamic_cast<const osgSDF::Revolution*>(&parent);
        const osg::ref_ptr<osgSDF::Shape> standIn = osgSDF::createShape(isKept ? parent.className() : "Union");
        for (const osgSDF::PropertyInfo& info : osgSDF::getProperties(*standIn))
            if (info.group != osgSDF::PropertyInfo::Group::Material)
                osgSDF::setProperty(*standIn, info.keyword, osgSDF::getProperty(parent, info.keyword));
        standIn->asOperator()->addChild(shape.get());
        shape = standIn;
    }
    const osg::ref_ptr<osgSDF::SDFNode> node = new osgSDF::SDFNode(shape);
    if (const osgSDF::SDFNode* home = asSdfNode(document.at(path)))
        node->setMaxDistance(home->getMaxDistance());
    return node;
}

}

Highlight::Highlight()
{
    const osg::ref_ptr<osg::Texture2D> mask = new osg::Texture2D;
    mask->setInternalFormat(GL_RGBA);
    mask->setResizeNonPowerOfTwoHint(false);
    mask->setFilter(osg::Texture::MIN_FILTER, osg::Texture::NEAREST);
    mask->setFilter(osg::Texture::MAG_FILTER, osg::Texture::NEAREST);
    for (const auto direction : {osg::Texture::WRAP_S, osg::Texture::WRAP_T})
        mask->setWrap(direction, osg::Texture::CLAMP_TO_EDGE);
    _mask->setRenderOrder(osg::Camera::PRE_RENDER);
    _mask->setRenderTargetImplementation(osg::Camera::FRAME_BUFFER_OBJECT);
    _mask->setViewport(0, 0, 1, 1);
    _mask->setClearColor({0, 0, 0, 0});
    _mask->attach(osg::Camera::COLOR_BUFFER, mask);
    _mask->getOrCreateStateSet()->setAttribute(new osgSDF::Shading(maskShading), osg::StateAttribute::OVERRIDE);
    _outlined->setAttribute(new osg::ColorMask(false, false, false, true), osg::StateAttribute::OVERRIDE);

    const osg::ref_ptr<osg::Geometry> overlay = osg::createTexturedQuadGeometry({}, osg::X_AXIS, osg::Y_AXIS);
    // With no bounds, it is never culled and has no say in the near and far planes.
    overlay->setComputeBoundingBoxCallback(new osg::Drawable::ComputeBoundingBoxCallback);
    overlay->setCullingActive(false);
    const osg::ref_ptr<osg::Program> program = new osg::Program;
    program->addShader(new osg::Shader(osg::Shader::VERTEX, overlayVertices));
    program->addShader(new osg::Shader(osg::Shader::FRAGMENT, overlayFragments));
    osg::StateSet& state = *overlay->getOrCreateStateSet();
    state.setAttribute(program);
    state.setTextureAttribute(0, mask);
    state.addUniform(_sampleOffset);
    state.setMode(GL_BLEND, osg::StateAttribute::ON);
    state.setMode(GL_DEPTH_TEST, osg::StateAttribute::OFF);
    state.setRenderBinDetails(1000000, "RenderBin");
    _root->addChild(_mask);
    _root->addChild(overlay);
}

void Highlight::resize(int width, int height, float lineWidth)
{
    _mask->resize(width, height, osg::Camera::RESIZE_VIEWPORT | osg::Camera::RESIZE_ATTACHMENTS);
    _sampleOffset->set(osg::Vec2(lineWidth / width, lineWidth / height));
}

void Highlight::follow(const Document& document)
{
    std::vector<Path> paths = document.outermostSelection();
    paths.resize(std::min(paths.size(), mostHighlights));
    // The items are shared with the scene, but a parameter can also change the operators that are copied.
    std::vector<double> parameters;
    for (const Path& path : paths)
        if (const osgSDF::ParameterOwner* owner = document.ownerOf(path))
            for (const osgSDF::ParameterInfo& parameter : owner->getParameters())
                parameters.push_back(parameter.value);
    if (std::exchange(_parameters, parameters) != parameters || paths != _paths || document.structure() != _structure)
    {
        _mask->removeChildren(0, _mask->getNumChildren());
        for (const Path& path : paths)
        {
            osg::Node* node = document.at(path).asNode();
            const osg::ref_ptr<osg::MatrixTransform> transform = new osg::MatrixTransform;
            transform->addChild(node ? node : isolate(document, path).get());
            transform->setStateSet(isCutter(document, path) ? _ghostly : _outlined);
            _mask->addChild(transform);
        }
        _paths = paths;
        _structure = document.structure();
    }
    for (std::size_t i = 0; i < paths.size(); ++i)
    {
        const Path holder = asShape(document.at(paths[i])) ? document.nodePathOf(paths[i]) : parentOf(paths[i]);
        _mask->getChild(i)->asTransform()->asMatrixTransform()->setMatrix(document.worldMatrix(holder));
    }
    _root->setNodeMask(paths.empty() ? 0u : ~0u);
}

}
