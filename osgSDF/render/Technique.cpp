#include <osgSDF/render/Technique.h>

#include <osgSDF/render/Contexts.h>
#include <osgSDF/render/HostState.h>

namespace osgSDF {
namespace {

constexpr GLsizei boxVertices = 36;

template <class Record>
void setUniforms(const osg::GLExtensions& gl, GLint location, const Record& record)
{
    static_assert(sizeof(Record) % sizeof(Texel) == 0);
    gl.glUniform4fv(location, sizeof(Record) / sizeof(Texel), reinterpret_cast<const float*>(&record));
}

void setBox(ViewRecord& view, const Field& field)
{
    const osg::BoundingBoxd box = field.tape.space.toUnit(field.box);
    const double noise = field.tape.noise;
    // Rays must start outside the solid, and the rasteriser moves corners by a fraction of a pixel.
    const osg::Vec3d padding = (box._max - box._min) * 1e-3 + osg::Vec3d(noise, noise, noise) * 8.0;
    view.boxMin = osg::Vec4d(box._min - padding, noise);
    view.boxMax = osg::Vec4d(box._max + padding, 0.0);
}

/** One call of drawItems(). Gives back what it borrowed when it ends. */
class Pass
{
public:
    Pass(osg::State& state, ContextObjects& objects)
        : _state(state), _objects(objects), _gl(objects.gl()), _host(HostState::read(state, objects.capabilities())),
          _rays(_host.lens), _hostVertexArray(state.getCurrentVertexArrayObject())
    {
        _state.bindVertexArrayObject(objects.vertexArray());
    }
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;

    ~Pass()
    {
        for (const auto& [unit, texture] : _hostTextures)
        {
            _gl.glActiveTexture(GL_TEXTURE0 + unit);
            glBindTexture(gl::textureBuffer, texture);
        }
        if (!_hostTextures.empty())
            _gl.glActiveTexture(GL_TEXTURE0 + _state.getActiveTextureUnit());
        _state.bindVertexArrayObject(_hostVertexArray);
        _state.apply();
    }

    void draw(const DrawItem& item)
    {
        const Model& model = *item.snapshot->model;
        std::optional<ViewRecord> view = _rays.view(*item.modelView, model.field->tape.space);
        if (!view || !use(*item.snapshot))
            return;
        setBox(*view, *model.field);
        setUniforms(_gl, _locations->view, *view);
        glDrawArrays(GL_TRIANGLES, 0, boxVertices);
    }

private:
    bool use(const Snapshot& snapshot)
    {
        const Model& model = *snapshot.model;
        if (model.code.get() != _code)
        {
            _code = model.code.get();
            _model = nullptr;
            _locations = _objects.program(model.code, _host.variant).apply(_state, snapshot.nodeName);
            if (_locations)
                setUniforms(_gl, _locations->host, _host.record);
            if (_locations && !_host.variant.hasFixedFunction)
                applyDefaultLights(_state);
        }
        if (!_locations)
            return false;
        if (&model == _model)
            return true;

        if (!model.cells)
            _gl.glUniform4fv(_locations->numbers, static_cast<GLsizei>(model.numbers.size()), model.numbers[0].data());
        else if (!bindCells(*model.cells, snapshot.nodeName))
            return false;
        _model = &model;
        return true;
    }

    bool bindCells(const CellTree& cells, const std::string& nodeName)
    {
        const std::uint32_t largest = _objects.capabilities().largestBuffer;
        if (std::max(cells.size, cells.leaves.size) > largest)
        {
            _objects.warnOnce("node \"" + nodeName + "\" is not drawn: it needs a buffer of more than " +
                              std::to_string(largest) + " texels, which is this GPU's limit.");
            return false;
        }
        bindPool(wordsUnit, cells.pool, cells.size, gl::rg32ui);
        bindPool(numbersUnit, cells.leaves.pool, cells.leaves.size, gl::rgba32f);
        _gl.glUniform1i(_locations->root, static_cast<GLint>(cells.root));
        return true;
    }

    template <class Element>
    void bindPool(BorrowedUnit unit, const std::shared_ptr<Pool<Element>>& pool, std::uint32_t size, GLenum format)
    {
        _gl.glActiveTexture(GL_TEXTURE0 + unit);
        if (_hostTextures.count(unit) == 0)
            _hostTextures[unit] = static_cast<GLuint>(gl::integer(gl::textureBindingBuffer));
        _objects.texture(pool).bind(_gl, *pool, size, format, _objects.capabilities().largestBuffer);
        _gl.glActiveTexture(GL_TEXTURE0 + _state.getActiveTextureUnit());
    }

    osg::State& _state;
    ContextObjects& _objects;
    const osg::GLExtensions& _gl;
    const HostState _host;
    const RayMaker _rays;
    const GLuint _hostVertexArray;
    std::map<BorrowedUnit, GLuint> _hostTextures;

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
