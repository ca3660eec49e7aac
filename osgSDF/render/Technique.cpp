#include <osgSDF/render/Technique.h>

#include <osgSDF/render/Borrowed.h>
#include <osgSDF/render/Contexts.h>
#include <osgSDF/render/GL.h>
#include <osgSDF/render/HostState.h>
#include <osgSDF/render/Smoothing.h>

namespace osgSDF {
namespace {

constexpr GLsizei boxVertices = 8;
/** Drivers give up on a draw that runs for seconds. This many pixels times steps in a cell stay well short of that. */
constexpr double mostWorkInOneDraw = 1e8;

template <class Record>
void setUniforms(const osg::GLExtensions& gl, GLint location, const Record& record)
{
    static_assert(sizeof(Record) % sizeof(Texel) == 0);
    gl.glUniform4fv(location, sizeof(Record) / sizeof(Texel), reinterpret_cast<const float*>(&record));
}

void setBox(ViewRecord& view, const DrawItem& item)
{
    const Field& field = *item.snapshot->model->field;
    const UnitSpace& space = field.tape.space;
    const osg::BoundingBoxd box = space.toUnit(item.snapshot->instances ? field.box : item.box);
    view.horizon = osg::Vec4d((item.viewpoint - space.center) / space.scale, item.snapshot->maxDistance / space.scale);
    const double noise = field.tape.noise;
    // Rays must start outside the solid, and the rasteriser moves corners by a fraction of a pixel.
    const osg::Vec3d padding = (box._max - box._min) * 1e-3 + osg::Vec3d(noise, noise, noise) * 8.0;
    view.boxMin = osg::Vec4d(box._min - padding, noise);
    // A leaf with no thickness has zeros that are no surface, so then only a change of sign is a hit.
    const double nearEnough = field.tape.thinnestLeaf > 4.0 * noise ? 0.25 * field.tape.leastSlope : 0.0;
    view.boxMax = osg::Vec4d(box._max + padding, nearEnough);
}

/** `box` is in scene space. */
bool isBeyondNearPlane(const ViewRecord& view, const osg::BoundingBoxd& box)
{
    double least = view.nearPlane.w();
    for (int axis = 0; axis < 3; ++axis)
        least += std::min(view.nearPlane[axis] * box._min[axis], view.nearPlane[axis] * box._max[axis]);
    return least > 0.0;
}

/** One call of drawItems(). Gives back what it borrowed when it ends. */
class Pass
{
public:
    Pass(osg::State& state, ContextObjects& objects)
        : _state(state), _objects(objects), _gl(objects.gl()), _host(HostState::read(state, objects.capabilities())),
          _rays(_host.lens), _borrowed(state, objects.capabilities()),
          _hostVertexArray(state.getCurrentVertexArrayObject())
    {
        _state.bindVertexArrayObject(objects.vertexArray());
    }
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;

    ~Pass()
    {
        _state.bindVertexArrayObject(_hostVertexArray);
        _state.apply();
    }

    void draw(const DrawItem& item)
    {
        const Snapshot& snapshot = *item.snapshot;
        const Field& field = *snapshot.model->field;
        const UnitSpace scene =
            snapshot.instances ? UnitSpace{osg::Matrixd::inverse(*item.modelView).getTrans()} : field.tape.space;
        std::optional<ViewRecord> view = _rays.view(*item.modelView, scene);
        if (!view)
            return;
        setBox(*view, item);

        // The eye crosses the side of an endless box too often to wait for a compile there.
        _mayStartInside = isEndless(field.box) || !isBeyondNearPlane(*view, scene.toUnit(item.box));
        const bool isQueried = item.isHeavy && mayQuery() && queryVisibility(*view, snapshot.nodeName);
        if (isQueried)
            _gl.glBeginConditionalRender(_objects.occlusionQuery(), gl::queryWait);
        if (maySmoothInTwoPasses(snapshot))
            drawSmoothly(snapshot, *view);
        else if (use(snapshot, _host.samples > 1 ? Variant::eachSample : Variant::eachPixel) &&
                 useInstances(snapshot, scene))
            drawInStrips(snapshot, *view, _host.lens.viewport);
        if (isQueried)
            _gl.glEndConditionalRender();
    }

private:
    /** The scratch picture holds one colour and one plain depth for each pixel. */
    bool maySmoothInTwoPasses(const Snapshot& snapshot) const
    {
        return _host.samples > 1 && !_host.shadesEverySample && !snapshot.instances && _host.variant.shading.empty() &&
               !_host.variant.hasLogDepth;
    }

    /** Always has both programs linked, so that a node which grows or shrinks on screen compiles nothing. */
    void drawSmoothly(const Snapshot& snapshot, const ViewRecord& view)
    {
        const std::array<int, 4>& viewport = _host.lens.viewport;
        const std::optional<SmoothingPlan> plan = planSmoothing(view, _host.lens, *snapshot.model);
        if ((plan || snapshot.model->code.get() != _code) && !use(snapshot, Variant::centers))
            return;
        if (plan)
        {
            _borrowed.onUnit(centersUnit, GL_TEXTURE_2D,
                             [&] { _objects.scratch().bind(_gl, viewport[2], viewport[3]); });
            const Scratch::Target target(_objects.scratch(), _gl, viewport);
            drawInStrips(snapshot, plan->centersView, {0, 0, viewport[2], viewport[3]});
        }
        if (!use(snapshot, Variant::samplesBetweenCenters))
            return;
        _gl.glUniform4i(_locations->centersArea, viewport[0], viewport[1], viewport[2] - 1, viewport[3] - 1);
        _gl.glUniform1f(_locations->largestDepthStep, plan ? plan->largestDepthStep : -1.0f);
        drawInStrips(snapshot, view, viewport);
    }

    /** Whether a hidden box means a hidden shape, and whether drawing the box would go unnoticed by the host. */
    bool mayQuery() const
    {
        const auto isRunning = [&](GLenum kind) {
            GLint query = 0;
            _gl.glGetQueryiv(kind, gl::currentQuery, &query);
            return query != 0;
        };
        return _rays.doesNearerWin() && !_host.variant.hasLogDepth && !_host.variant.hasPolygonOffset &&
               _host.variant.shading.empty() && !_mayStartInside && _state.getLastAppliedMode(GL_DEPTH_TEST) &&
               !_state.getLastAppliedMode(GL_STENCIL_TEST) && !isRunning(gl::samplesPassed) &&
               !isRunning(gl::anySamplesPassed);
    }

    /** A shader that writes depth runs even where it is hidden, so the GPU is asked first. The CPU does not wait. */
    bool queryVisibility(const ViewRecord& view, const std::string& nodeName)
    {
        Variant variant;
        variant.hasFixedFunction = _host.variant.hasFixedFunction;
        variant.clipPlanes = _host.variant.clipPlanes;
        _code = nullptr;
        const MarchProgram::Locations* locations = _objects.program(nullptr, variant).apply(_state, nodeName);
        if (!locations)
            return false;
        setUniforms(_gl, locations->view, view);
        const auto writesDepth = static_cast<GLboolean>(gl::integer(GL_DEPTH_WRITEMASK));
        glDepthMask(GL_FALSE);
        _gl.glBeginQuery(gl::anySamplesPassed, _objects.occlusionQuery());
        glDrawArrays(GL_TRIANGLE_FAN, 0, boxVertices);
        _gl.glEndQuery(gl::anySamplesPassed);
        glDepthMask(writesDepth);
        return true;
    }

    bool use(const Snapshot& snapshot, Variant::Rays rays) { return useProgram(snapshot, rays) && useModel(snapshot); }

    bool useProgram(const Snapshot& snapshot, Variant::Rays rays)
    {
        const std::optional<CellTree>& cells = snapshot.model->cells;
        const bool isInstanced = snapshot.instances != nullptr;
        const bool hasStorageBuffers =
            cells && std::max(cells->size * sizeof(Word), cells->leaves.size * sizeof(Texel)) <=
                         _objects.capabilities().largestStorage;
        Variant& variant = _host.variant;
        auto chosen = std::tie(_code, variant.rays, variant.isInstanced, variant.isEndless, variant.hasStorageBuffers,
                               variant.mayStartInside);
        const auto wanted = std::tuple(snapshot.model->code.get(), rays, isInstanced,
                                       isEndless(snapshot.model->field->box), hasStorageBuffers, _mayStartInside);
        if (chosen == wanted)
            return _locations != nullptr;
        chosen = wanted;
        _model = nullptr;
        _locations = _objects.program(snapshot.model->code, _host.variant).apply(_state, snapshot.nodeName);
        if (!_locations)
            return false;
        setUniforms(_gl, _locations->host, _host.record);
        if (!_host.variant.hasFixedFunction)
            applyDefaultLights(_state);
        return true;
    }

    bool useModel(const Snapshot& snapshot)
    {
        const Model& model = *snapshot.model;
        if (&model == _model)
            return true;
        if (const std::optional<CellTree>& cells = model.cells)
        {
            _model = nullptr;
            if (!bind(wordsUnit, cells->pool, *cells->pool, cells->size, snapshot) ||
                !bind(numbersUnit, cells->leaves.pool, *cells->leaves.pool, cells->leaves.size, snapshot))
                return false;
            if (_host.variant.hasStorageBuffers)
            {
                _borrowed.bindStorage(wordsStorage, _objects.texture(cells->pool).buffer());
                _borrowed.bindStorage(numbersStorage, _objects.texture(cells->leaves.pool).buffer());
            }
            _gl.glUniform1i(_locations->root, static_cast<GLint>(cells->root));
            _gl.glUniform2i(_locations->outerSteps, static_cast<GLint>(cells->outerSteps[0]),
                            static_cast<GLint>(cells->outerSteps[1]));
        }
        else
        {
            _gl.glUniform4fv(_locations->numbers, static_cast<GLsizei>(model.numbers.size()), model.numbers[0].data());
        }
        for (std::size_t i = 0; i < model.images.size(); ++i)
            _borrowed.onUnit(static_cast<BorrowedUnit>(firstImageUnit + i), GL_TEXTURE_2D,
                             [&] { _objects.image(model.images[i]).apply(_state); });
        _model = &model;
        return true;
    }

    bool useInstances(const Snapshot& snapshot, const UnitSpace& scene)
    {
        const PackedInstances* instances = snapshot.instances.get();
        if (!instances)
            return true;
        _gl.glUniform3fv(_locations->sceneOrigin, 2, splitIntoFloats(scene.center)[0].ptr());
        return bind(instancesUnit, instances->owner, *instances, instances->count * PackedInstances::texelsPerInstance,
                    snapshot);
    }

    template <class Source>
    bool bind(BorrowedUnit unit, const ContextObjects::Owner& owner, const Source& source, std::size_t size,
              const Snapshot& snapshot)
    {
        const std::uint32_t largest = _objects.capabilities().largestBuffer;
        if (size > largest)
        {
            _objects.warnOnce("node \"" + snapshot.nodeName + "\" is not drawn: it needs a buffer of more than " +
                              std::to_string(largest) + " texels, which is this GPU's limit.");
            return false;
        }
        _borrowed.onUnit(unit, gl::textureBuffer, [&] { _objects.texture(owner).bind(_gl, source, size, largest); });
        return true;
    }

    void drawBoxes(const Snapshot& snapshot) const
    {
        if (snapshot.instances)
            _gl.glDrawArraysInstanced(GL_TRIANGLE_FAN, 0, boxVertices, static_cast<GLsizei>(snapshot.instances->count));
        else
            glDrawArrays(GL_TRIANGLE_FAN, 0, boxVertices);
    }

    void drawInStrips(const Snapshot& snapshot, const ViewRecord& view, const std::array<int, 4>& viewport)
    {
        setUniforms(_gl, _locations->view, view);
        const int width = viewport[2];
        const int height = viewport[3];
        const double workPerRow = snapshot.model->work() * width * _host.samples;
        if (workPerRow * height <= mostWorkInOneDraw)
            return drawBoxes(snapshot);

        std::array<GLint, 4> hostScissor{};
        glGetIntegerv(GL_SCISSOR_BOX, hostScissor.data());
        const bool isScissored = glIsEnabled(GL_SCISSOR_TEST);
        const std::array<GLint, 4> area = isScissored ? hostScissor : viewport;
        const int rows = std::max(1, static_cast<int>(mostWorkInOneDraw / workPerRow));
        glEnable(GL_SCISSOR_TEST);
        for (int row = 0; row < area[3]; row += rows)
        {
            glScissor(area[0], area[1] + row, area[2], std::min(rows, area[3] - row));
            drawBoxes(snapshot);
            glFlush();
        }
        glScissor(hostScissor[0], hostScissor[1], hostScissor[2], hostScissor[3]);
        if (!isScissored)
            glDisable(GL_SCISSOR_TEST);
    }

    osg::State& _state;
    ContextObjects& _objects;
    const osg::GLExtensions& _gl;
    HostState _host;
    const RayMaker _rays;
    Borrowed _borrowed;
    const GLuint _hostVertexArray;

    /** Of the item in hand. */
    bool _mayStartInside = false;
    const FieldCode* _code = nullptr;
    const Model* _model = nullptr;
    const MarchProgram::Locations* _locations = nullptr;
};

}

void drawItems(osg::State& state, const std::vector<DrawItem>& items)
{
    ContextObjects& objects = contextObjects(state);
    if (!objects.capabilities().refusal.empty())
    {
        objects.warnOnce("no SDFNode is drawn: " + objects.capabilities().refusal + ".");
        return;
    }
    Pass pass(state, objects);
    for (const DrawItem& item : items)
        pass.draw(item);
}

}
