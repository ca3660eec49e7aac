#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/passes/StepRunner.h>

#include <osgSDF/src/render/passes/HeightMap.h>

namespace osgSDF {
namespace {

constexpr int maxHitTextures = 3;

bool isGBuffer(Buffer buffer)
{
    return buffer == Buffer::viewHits || buffer == Buffer::oddHits || buffer == Buffer::evenHits;
}

GLenum formatOf(Buffer buffer)
{
    return buffer == Buffer::edges                                             ? GL_R8UI
           : buffer == Buffer::tiles                                           ? GL_R32F
           : buffer == Buffer::centers                                         ? GL_RG32UI
           : buffer == Buffer::coarseLayers || buffer == Buffer::coarserLayers ? GL_RGBA16F
                                                                               : GL_RGBA32UI;
}

/** The last texel is at or past the last pixel, so that each pixel has texels on both sides. */
int texelsAlong(double lastPixel, const Step& step)
{
    return static_cast<int>(std::ceil(lastPixel / step.uniforms.stride)) + 1;
}

}

void StepRunner::run(const NodeDraw& node, const Schedule& schedule)
{
    bool isConditional = false;
    for (const Step& step : schedule.steps)
    {
        if (!step.program || step.need == Step::compileOnly)
            continue;
        if (!run(node, schedule, step))
            break;
        if (step.output == Buffer::query)
            _gl.glBeginConditionalRender(_objects.occlusionQuery(), GL_QUERY_WAIT);
        isConditional |= step.output == Buffer::query;
        if (_state.getCheckForGLErrors() == osg::State::ONCE_PER_ATTRIBUTE)
            _state.checkGLErrors("osgSDF's pass:", step.pass->name);
    }
    if (isConditional)
        _gl.glEndConditionalRender();
    if (!node.variant.drawsLayers)
        _objects.sceneDepth().invalidate();
}

bool StepRunner::run(const NodeDraw& node, const Schedule& schedule, const Step& step)
{
    // The program comes before the output, because applying its StateSet reapplies the host's masks and modes.
    if (!_binder.use(node, schedule, step))
        return false;
    Step drawn = step;
    drawn.uniforms.hasOrder = !node.instanceOrder.empty();
    if (step.pass->does(Pass::readsSceneDepth) && _host.testsDepth)
        bindSceneDepth(node, drawn);
    if (step.output == Buffer::bound)
        return drawBox(node, drawn), true;
    const ColorOutputs outputs = reserveOutputs(node, step);
    bindInputs(step);
    if (schedule.volume.spacing > 0.0f && step.pass->does(Pass::tracesShadows))
        _objects.volume(node.snapshot.gpuField->field).texture.bind(_bindings, volumeUnit);

    if (step.output == Buffer::query)
        drawToQuery(node, drawn);
    else if (step.output != Buffer::hostFrame)
        drawToTextures(node, drawn, outputs);
    else if (step.sample >= 0)
        drawToSample(node, drawn);
    else if (step.pass->does(Pass::runsPerSample))
        forSamples(drawn.uniforms, [&] { drawBox(node, drawn); });
    else
        drawBox(node, drawn);
    return true;
}

void StepRunner::forSamples(PassUniforms& uniforms, const std::function<void()>& draw)
{
    if (!_host.drawsSamplesInTurn())
        return draw();
    for (int sample = 0; sample < _host.samples; ++sample)
    {
        const ScopedSampleMask mask(_bindings, sample);
        uniforms.within = _host.samplePositions[sample];
        uniforms.depthSample = Int(sample);
        draw();
    }
}

void StepRunner::bindSceneDepth(const NodeDraw& node, Step& step)
{
    SceneDepth& depth = _objects.sceneDepth();
    if (step.output != Buffer::bound)
        depth.update(_state, _bindings, _objects.framebuffer(), _host.projection.viewport, node.item.bin);
    step.uniforms.hasSceneDepth = depth.isValid();
    if (depth.isValid())
        depth.bind(_bindings, _host.variant.hasMultisampledDepth ? multisampledDepthUnit : depthUnit);
}

RenderTexture& StepRunner::textureOf(Buffer buffer, int index)
{
    return _objects.renderTexture(static_cast<int>(buffer) * (maxColorOutputs + 1) + index);
}

ColorOutputs StepRunner::reserveOutputs(const NodeDraw& node, const Step& step)
{
    const Rectangle& region = step.region;
    if (step.output == Buffer::volume)
    {
        ContextObjects::Volume& volume = _objects.volume(node.snapshot.gpuField->field);
        volume.texture.reserve(_bindings, GL_R16F, 1, region[2], region[3]);
        volume.isFilled = true;
        return {&volume.texture};
    }
    if (step.pass->does(Pass::hasNoBox))
    {
        // The columns change with every move of the eye, so there is room for more.
        RenderTexture& texture = textureOf(step.output);
        texture.reserve(_bindings, GL_RG32F, 1, (region[2] + 255) / 256 * 256,
                        step.output == Buffer::maxima ? maxElevations : firstRowOfStarts + maxElevations);
        return {&texture};
    }
    ColorOutputs outputs{};
    const std::array<int, 4>& viewport = _host.projection.viewport;
    // A rectangle changes with every move, so there is room for a larger one.
    const auto roomAlong = [&](double lastPixel, int most) {
        return texelsAlong(std::min(256.0 * std::ceil(lastPixel / 256.0), most - 1.0), step);
    };
    for (int i = 0; i < (step.uniforms.stride == 0 ? 0 : isGBuffer(step.output) ? step.hitTextures : 1); ++i)
    {
        RenderTexture& texture = textureOf(step.output, i);
        texture.reserve(_bindings, formatOf(step.output), 1, roomAlong(step.uniforms.lastPixel.x(), viewport[2]),
                        roomAlong(step.uniforms.lastPixel.y(), viewport[3]));
        outputs[i] = &texture;
    }
    return outputs;
}

// A texture must not be left where the program could read it while it is written, so unused units are cleared.
void StepRunner::bindInputs(const Step& step)
{
    const auto bind = [&](Buffer buffer, int unit, int index = 0) {
        const bool mayRead = unit == coarseUnit || step.pass->does(Pass::readsHits) || step.pass == &passes::hits;
        if (buffer != Buffer::nothing || (step.uniforms.stride != 0 && mayRead))
            textureOf(buffer, index).bind(_bindings, static_cast<TextureUnit>(unit));
    };
    for (int i = 0; i < maxHitTextures; ++i)
        bind(step.hits, firstHitsUnit + i, i);
    bind(step.coarse, coarseUnit);
    bind(step.reflection, reflectionUnit);
    if (step.pass->does(Pass::readsEffects))
    {
        bind(Buffer::visibility, visibilityUnit);
        bind(Buffer::occlusion, occlusionUnit);
    }
}

void StepRunner::drawToQuery(const NodeDraw& node, const Step& step)
{
    const auto writesDepth = static_cast<GLboolean>(gl::integer(GL_DEPTH_WRITEMASK));
    glDepthMask(GL_FALSE);
    _gl.glBeginQuery(GL_ANY_SAMPLES_PASSED, _objects.occlusionQuery());
    drawBox(node, step);
    _gl.glEndQuery(GL_ANY_SAMPLES_PASSED);
    glDepthMask(writesDepth);
}

void StepRunner::drawToSample(const NodeDraw& node, const Step& step)
{
    const ScopedSampleMask mask(_bindings, step.sample);
    drawBox(node, step);
}

void StepRunner::drawToTextures(const NodeDraw& node, const Step& step, const ColorOutputs& outputs)
{
    if (step.pass->does(Pass::hasNoBox))
    {
        const ScopedOffscreen offscreen(_bindings, _objects.framebuffer(), outputs, nullptr, step.region, step.region);
        return drawBox(node, step);
    }
    const auto [x, y, width, height] = _host.projection.viewport;
    // Each instance draws only its own box, and a depth test keeps the nearest.
    const bool hasInstances = node.variant.isInstanced && isGBuffer(step.output);
    RenderTexture* depth =
        hasInstances && step.output == Buffer::viewHits ? &textureOf(step.output, maxColorOutputs) : nullptr;
    if (depth)
        depth->reserve(_bindings, GL_DEPTH_COMPONENT32F, 1, width, height);
    const PassUniforms& pass = step.uniforms;
    const ScopedOffscreen offscreen(
        _bindings, _objects.framebuffer(), outputs, depth,
        {x - static_cast<int>(pass.origin.x()), y - static_cast<int>(pass.origin.y()), width, height},
        {0, 0, texelsAlong(pass.lastPixel.x(), step), texelsAlong(pass.lastPixel.y(), step)});
    if (hasInstances)
        _objects.capabilities().clearUnsigned(GL_COLOR, 0, std::array<GLuint, 4>().data());
    if (!depth)
        return drawBox(node, step);

    const Projection& projection = _host.projection;
    const float farthest = projection.doesGreaterDepthWin ? 0.0f : 1.0f;
    _objects.capabilities().clearFloats(GL_DEPTH, 0, &farthest);
    const auto hostTest = static_cast<GLenum>(gl::integer(GL_DEPTH_FUNC));
    glDepthFunc(projection.doesGreaterDepthWin || projection.doesLesserDepthWin || hostTest == GL_ALWAYS ? hostTest
                                                                                                         : GL_LEQUAL);
    drawBox(node, step);
    glDepthFunc(hostTest);
}

/** Rasterises the node's box, whose fragments do the pass's work. */
void StepRunner::drawBox(const NodeDraw& node, const Step& step)
{
    const PassUniforms& pass = step.uniforms;
    const Rectangle area = step.pass->does(Pass::hasNoBox) || step.output == Buffer::bound ? step.region
                           : pass.stride == 0                                              ? _host.projection.viewport
                                              : Rectangle{0, 0, texelsAlong(pass.lastPixel.x(), step),
                                                          texelsAlong(pass.lastPixel.y(), step)};
    splitIntoDrawCalls(node, step, {area[2], area[3]}, _calls);
    const auto oneCallDraws = [&](int rows) { return _calls.size() == 1 && _calls.front().rows >= rows; };
    // A node's rectangle has all that it can cover.
    const Rectangle covered = pass.stride == 0 && !oneCallDraws(area[3]) ? node.rectangle() : area;
    if (oneCallDraws(covered[3]))
        return draw(step, _calls.front());

    Rectangle scissor{};
    glGetIntegerv(GL_SCISSOR_BOX, scissor.data());
    const bool isScissored = gl::exchangeMode(GL_SCISSOR_TEST, true);
    const auto [x, y, width, height] = isScissored ? scissor : area;
    const int end = std::min(y + height, covered[1] + covered[3]);
    for (const DrawCall& call : _calls)
        for (int row = std::max(y, covered[1]); row < end; row += std::min(call.rows, height))
        {
            glScissor(x, row, width, std::min(call.rows, end - row));
            draw(step, call);
            glFlush();
        }
    glScissor(scissor[0], scissor[1], scissor[2], scissor[3]);
    gl::exchangeMode(GL_SCISSOR_TEST, isScissored);
}

void StepRunner::draw(const Step& step, const DrawCall& call)
{
    PassUniforms uniforms = step.uniforms;
    uniforms.firstInstance = Int(call.firstInstance);
    _binder.setPass(uniforms);
    const auto& onDrawCall = _objects.overrides.onDrawCall;
    if (onDrawCall)
        onDrawCall(nullptr);
    _gl.glDrawArraysInstanced(GL_TRIANGLE_FAN, 0, 8, call.instanceCount);
    if (onDrawCall)
        onDrawCall((step.pass->name +
                    (uniforms.stride > 1 ? " at 1/" + std::to_string(static_cast<int>(uniforms.stride)) : ""))
                       .c_str());
}

}
