#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/passes/Binder.h>

#include <osgSDF/src/render/codegen/Layouts.h>
#include <osgSDF/src/render/data/CutMeshes.h>
#include <osgSDF/src/render/data/SensorFrame.h>
#include <osgSDF/src/render/passes/Effects.h>

namespace osgSDF {

bool Binder::use(const NodeDraw& node, const Schedule& schedule, const Step& step)
{
    const Snapshot& snapshot = node.snapshot;
    if (!_objects.programs().finish(*step.program, &snapshot.nodeName))
        return false;
    useProgram(*step.program,
               step.output == Buffer::query         ? Program::query
               : step.pass == &passes::cutFragments ? Program::mesh
               : step.output != Buffer::hostFrame   ? Program::texture
               : node.variant.drawsLayers           ? Program::layers
                                                    : Program::opaque,
               node.hostUniforms ? *node.hostUniforms : _host.uniforms);
    if (_locations->keys >= 0)
    {
        Variant keys = node.variant;
        keys.isPerSample &= step.pass->does(Pass::runsPerSample);
        const KeyValues values = valuesOf(keys);
        _gl.glUniform4iv(_locations->keys, static_cast<GLsizei>(values.size() / 4), values.data());
    }
    setUniforms(_gl, _locations->view, node.view);
    setUniforms(_gl, _locations->heights, schedule.heights);
    setUniforms(_gl, _locations->volume, schedule.volume);
    return (!step.pass->does(Pass::readsField) || useField(node, step.isGeneral)) && useEffects(node) &&
           (!snapshot.instances || useInstances(node)) && (!node.item.cut || useCut(node, *step.pass)) &&
           (!node.item.sensor || useSensor(node, *step.pass));
}

bool Binder::use(Program& program, Program::Output output, const ViewUniforms& view, const EffectsUniforms& effects,
                 const HostUniforms& host)
{
    static const auto* const name = new std::string("LitScene, environment or merged layers");
    if (!_objects.programs().finish(program, name))
        return false;
    useProgram(program, output, host);
    setUniforms(_gl, _locations->view, view);
    setUniforms(_gl, _locations->effects, effects);
    return true;
}

void Binder::leaveProgram()
{
    if (std::exchange(_program, nullptr))
        _state.apply();
}

bool Binder::bind(TextureUnit unit, const std::shared_ptr<AppendBuffer<Texel>>& texels, const std::string& name)
{
    return bind(unit, texels, *texels, texels->size(), name);
}

void Binder::setPass(const PassUniforms& uniforms)
{
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a difference in bits alone only costs an upload.
    if (!_pass || std::memcmp(&*_pass, &uniforms, sizeof uniforms) != 0)
        setUniforms(_gl, _locations->pass, _pass.emplace(uniforms));
}

void Binder::upload(const NodeDraw& node)
{
    const Snapshot& snapshot = node.snapshot;
    _field = nullptr;
    if (snapshot.gpuField->grid)
        bindBuffers(buffersOf(*snapshot.gpuField), snapshot);
    useImages(node);
    if (node.variant.textures > 0)
        _objects.images().bindFiltered(_bindings, snapshot.objects().materials.textures, node.variant.packsTextures);
    if (const PackedInstances* instances = snapshot.instances.get())
        bind(instancesUnit, instances->owner, *instances, instances->count * texelsIn<InstanceRecord>,
             snapshot.nodeName);
}

void Binder::useProgram(Program& program, Program::Output output, const HostUniforms& host)
{
    if (&program != _program || output != _output)
    {
        _program = &program;
        _output = output;
        _field = nullptr;
        _hostUniforms = nullptr;
        _pass.reset();
        _locations = &program.apply(_state, output, _bindings.units());
        const auto setUnit = [&](GLint location, int unit) {
            if (location >= 0)
                _gl.glUniform1i(location, unit);
        };
        // Samplers of two types must not share a unit, even if one is never read.
        setUnit(_locations->environment, _host.environment ? _host.environment->unit : _bindings.units()[noCubeUnit]);
        setUnit(_locations->firstTexture, _host.variant.firstTextureUnit);
        setUnit(_locations->secondTexture, _host.variant.secondTextureUnit);
        if (!_host.variant.hasFixedFunction)
            applyLights(_state, _host);
    }
    if (std::exchange(_hostUniforms, &host) != &host)
        setUniforms(_gl, _locations->host, host);
    setUniforms(_gl, _locations->scene, scene);
}

bool Binder::useField(const NodeDraw& node, bool isGeneral)
{
    const Snapshot& snapshot = node.snapshot;
    const GpuField& field = *snapshot.gpuField;
    if (&field == _field)
        return true;
    _field = nullptr;
    if (field.grid || isGeneral)
    {
        const FieldBuffers buffers = buffersOf(field);
        if (!bindBuffers(buffers, snapshot))
            return false;
        if (node.variant.hasStorageBuffers && !isGeneral)
        {
            _bindings.bindStorage(wordsStorage, _objects.texture(buffers.words).buffer());
            _bindings.bindStorage(numbersStorage, _objects.texture(buffers.numbers).buffer());
        }
        _gl.glUniform1i(_locations->directory, static_cast<GLint>(buffers.directory));
        setUniforms(_gl, _locations->general, generalUniformsOf(field));
    }
    else
        _gl.glUniform4fv(_locations->numbers, static_cast<GLsizei>(field.numbers.size()), field.numbers[0].data());
    _field = useImages(node) ? &field : nullptr;
    return _field != nullptr;
}

bool Binder::bindBuffers(const FieldBuffers& buffers, const Snapshot& snapshot)
{
    return bind(wordsUnit, buffers.words, *buffers.words, buffers.wordCount, snapshot.nodeName) &&
           bind(numbersUnit, buffers.numbers, *buffers.numbers, buffers.numberCount, snapshot.nodeName);
}

bool Binder::useEffects(const NodeDraw& node)
{
    const Snapshot& snapshot = node.snapshot;
    if (_locations->settings >= 0)
    {
        const std::vector<Texel> texels = settingsTexels(snapshot.settings, snapshot.space.scale);
        _gl.glUniform4fv(_locations->settings, static_cast<GLsizei>(texels.size()), texels[0].data());
    }
    if (_locations->effects < 0)
        return true;
    setUniforms(_gl, _locations->effects, effectsUniforms(node, _state));
    const RenderObjects& objects = snapshot.objects();
    if (node.variant.textures > 0)
        _objects.images().bindFiltered(_bindings, objects.materials.textures, node.variant.packsTextures);
    if (node.variant.media > 0)
        _objects.images().bindWorleyNoise(_bindings);
    return !node.variant.hasMaterials || bind(objectsUnit, objects.table, snapshot.nodeName);
}

bool Binder::useInstances(const NodeDraw& node)
{
    const Snapshot& snapshot = node.snapshot;
    const PackedInstances& instances = *snapshot.instances;
    _gl.glUniform3fv(_locations->sceneOrigin, 2, splitIntoFloats(node.scene.center)[0].ptr());
    if (!node.instanceOrder.empty())
    {
        std::vector<Texel> indices((node.instanceOrder.size() + 3) / 4);
        for (std::size_t i = 0; i < node.instanceOrder.size(); ++i)
            indices[i / 4][i % 4] = static_cast<float>(node.instanceOrder[i]);
        const auto order = std::make_shared<AppendBuffer<Texel>>();
        order->append(indices);
        if (!bind(orderUnit, order, snapshot.nodeName))
            return false;
    }
    return bind(instancesUnit, instances.owner, instances, instances.count * texelsIn<InstanceRecord>,
                snapshot.nodeName);
}

bool Binder::useCut(const NodeDraw& node, const Pass& pass)
{
    const CutFrame& cut = *node.item.cut;
    const Snapshot& snapshot = node.snapshot;
    setUniforms(
        _gl, _locations->cut,
        CutUniforms{rowsOf(node.unitFromScene), cut.keptSide, Int(cut.meshes ? cut.meshes->size() / 6 : 0), {}});
    if (_locations->samplePositions >= 0)
        _gl.glUniform2fv(_locations->samplePositions, std::min(_host.samples, 32), _host.samplePositions[0].ptr());
    return !pass.does(Pass::marchesOpaque) ||
           (bind(cutMeshesUnit, cut.meshes, snapshot.nodeName) &&
            bind(cutTrianglesUnit, cut.triangles, *cut.triangles, cut.triangleTexels, snapshot.nodeName));
}

bool Binder::useSensor(const NodeDraw& node, const Pass& pass)
{
    const SensorFrame& sensor = *node.item.sensor;
    setUniforms(_gl, _locations->sensor, sensor.uniforms);
    if (sensor.map)
        _bindings.onUnit(viewshedUnit, GL_TEXTURE_CUBE_MAP, [&] {
            sensor.map->apply(_state);
            // OSG would set this only with ARB_shadow, which a core context does not list.
            glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        });
    return pass.footprint != Footprint::segments || bind(orderUnit, sensor.segments, node.snapshot.nodeName);
}

bool Binder::useImages(const NodeDraw& node)
{
    const Rasters& images = node.snapshot.gpuField->images;
    bool doFit = !node.variant.packsImages || _objects.images().bindPacked(_bindings, images);
    for (std::size_t i = 0; i < images.size() && doFit; ++i)
        if (!(node.variant.packsImages && isPackable(*images[i])) && (doFit = _objects.capabilities().fits(*images[i])))
            _objects.images().bindExact(_bindings, static_cast<TextureUnit>(firstImageUnit + i), images[i], images);
    if (!doFit)
        _objects.warnOnce("node \"" + node.snapshot.nodeName +
                          "\" is not drawn: its images are too large for this GPU, whose textures have at most " +
                          std::to_string(_objects.capabilities().textureSide) + " pixels on a side.");
    return doFit;
}

template <class Source>
bool Binder::bind(TextureUnit unit, const ContextObjects::Owner& owner, const Source& source, std::size_t size,
                  const std::string& name)
{
    const Capabilities& capabilities = _objects.capabilities();
    const std::size_t largest = capabilities.largestBuffer;
    if (size > largest)
        _objects.warnOnce("node \"" + name + "\" is not drawn: it needs a buffer of more than " +
                          std::to_string(largest) + " texels, which is this GPU's limit.");
    else
        _bindings.onUnit(unit, BufferTexture::targetIn(capabilities),
                         [&] { _objects.texture(owner).bind(_gl, capabilities, source, size); });
    return size <= largest;
}

}
