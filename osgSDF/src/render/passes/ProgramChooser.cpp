#include <osgSDF/src/render/passes/ProgramChooser.h>

#include <osgSDF/src/render/data/GeneralField.h>
#include <osgSDF/src/render/gpu/HostProgram.h>

namespace osgSDF {
namespace {

bool hasGeneralProgram(const Pass* pass)
{
    return pass == &passes::layerSamples || std::count(passes::general.begin(), passes::general.end(), pass) != 0;
}

}

void ProgramChooser::setKey(const Pass& pass, const std::shared_ptr<const FieldCode>& code, const Variant& keys,
                            bool isGeneral)
{
    _key.code = pass.does(Pass::readsField) ? code : nullptr;
    _key.fragmentShader = pass.fragmentShader;
    _key.variant = keys;
    _key.shading = keys.hostShades ? _host.shading : "";
    _key.isGeneral = isGeneral;
    _key.hostProgram = nullptr;
}

Program* ProgramChooser::findOwn(const Pass& pass, const NodeDraw& node)
{
    setKey(pass, node.snapshot.gpuField->code, pass.keysOf(node.variant), pass.isAlwaysGeneral());
    return _cache.find(_key);
}

Program* ProgramChooser::findGeneral(const Pass& pass, Generality generality)
{
    setKey(pass, generalCode(generality), pass.generalKeysOf(_host.variant, generality), true);
    return _cache.find(_key);
}

/** The program is that of the last key. */
bool ProgramChooser::isReady(const Program* program) const
{
    return program && program->isReady() && !(_cache.isHeldBack && _cache.isHeldBack(_key));
}

/** Gives each step its own program if that is ready, and starts one that is missing. Returns whether none is needed. */
bool ProgramChooser::takeReady(const NodeDraw& node, Schedule& schedule)
{
    bool areReady = true;
    const FieldCode* code = node.snapshot.gpuField->code.get();
    for (Step& step : schedule.steps)
    {
        Known& known = _known[step.pass];
        step.program = known.program;
        if (known.program && known.code == code && std::memcmp(&known.variant, &node.variant, sizeof(Variant)) == 0)
            continue;
        step.program = findOwn(*step.pass, node);
        if (!step.program && !_cache.isHeldBack && !_cache.hasStartedInThisFrame())
            step.program = &request();
        if (isReady(step.program))
            known = {code, node.variant, step.program};
        else
            step.program = nullptr;
        areReady &= step.program || step.need != Step::needed;
    }
    return areReady;
}

void ProgramChooser::requestAll(const NodeDraw& node, Schedule& schedule)
{
    for (Step& step : schedule.steps)
        if (!step.program && !(step.program = findOwn(*step.pass, node)))
            step.program = &request();
}

Program& ProgramChooser::request(const Pass& pass, const Variant& keys)
{
    setKey(pass, nullptr, pass.keysOf(keys), pass.isAlwaysGeneral());
    return request();
}

Program& ProgramChooser::requestCut(const NodeDraw& cutter)
{
    setKey(passes::cutFragments, cutter.snapshot.gpuField->code, passes::cutFragments.keysOf(cutter.variant), false);
    HostProgram host = HostProgram::read(_state, _host);
    _key.hostProgram = host.program;
    _key.shading = std::move(host.fragmentStage);
    return request();
}

bool ProgramChooser::substitute(const NodeDraw& node, Schedule& schedule, bool mayBeGeneral)
{
    const std::optional<Generality> ofField = mayBeGeneral ? generalityOf(*node.snapshot.gpuField) : std::nullopt;
    for (Step& step : schedule.steps)
    {
        if (step.need != Step::needed || isReady(step.program = findOwn(*step.pass, node)))
            continue;
        const std::optional<Generality> ofKeys = step.pass->generalityOf(node.variant);
        const bool readsField = step.pass->does(Pass::readsField);
        if (!mayBeGeneral || !hasGeneralProgram(step.pass) || !ofKeys || (readsField && !ofField))
            return false;
        const Generality generality = readsField ? std::max(*ofKeys, *ofField) : Generality::Usual;
        if (_cache.generality)
            _cache.generality = std::max(*_cache.generality, generality);
        step.isGeneral = true;
        step.program = findGeneral(*step.pass, generality);
        if (_cache.isHeldBack)
            _cache.finish(*(step.program = &request()), nullptr);
        if (!isReady(step.program) || !_cache.finish(*step.program, nullptr))
            return false;
    }
    return true;
}

/** Takes the first way to draw the node whose programs are all ready, if there is one. */
bool ProgramChooser::standIn(const NodeDraw& node, Schedule& schedule)
{
    // A G-buffer keeps only the nearest instance, where blending would show others behind it.
    const bool mayDefer = !node.variant.isInstanced || node.variant.drawsLayers || !_state.getLastAppliedMode(GL_BLEND);
    const bool hasGeneral = _cache.generality || _cache.isHeldBack;
    Schedule other;
    scheduleAsIfSmall(node, other);
    bool isFound = substitute(node, other, false);
    if (!isFound && hasGeneral)
    {
        other = schedule;
        isFound = substitute(node, other, true);
    }
    if (!isFound && mayDefer)
    {
        scheduleStandIn(node, other);
        isFound = substitute(node, other, hasGeneral);
    }
    if (isFound)
        schedule = std::move(other);
    return isFound;
}

void ProgramChooser::choose(const NodeDraw& node, Schedule& schedule)
{
    // Without general programs, a frame waits for its optional steps too, so that it looks as later ones will.
    const bool isComplete = takeReady(node, schedule);
    const bool mustWait = !_objects.capabilities().compilesInBackground && !_cache.isHeldBack;
    if (isComplete ? !_cache.generality : mustWait || !standIn(node, schedule))
        requestAll(node, schedule);
    // The volume is the one optional step whose result others would read.
    if (!schedule.steps.empty() && schedule.steps.front().output == Buffer::volume && !schedule.steps.front().program)
        schedule.volume = {};
}

void ProgramChooser::prepareGeneralPrograms()
{
    const Capabilities& capabilities = _objects.capabilities();
    if (!capabilities.compilesInBackground || capabilities.samplers < 2 * unitsPerArray + mostOtherSamplers ||
        _cache.isHeldBack)
        return;
    const std::optional<Generality> chosen = _objects.preparedGenerality();
    if (!chosen && !_cache.compilesWithoutStalls())
        return;
    _cache.generality = std::max(_cache.generality.value_or(Generality::Usual), chosen.value_or(Generality::Usual));

    std::vector<Program*> programs;
    for (const Generality generality :
         {Generality::Usual, chosen && !_cache.compilesWithoutStalls() ? *chosen : *_cache.generality})
        for (const Pass* pass : passes::general)
        {
            Program* program = findGeneral(*pass, generality);
            // Unasked, they come one at a time, and so take one processor.
            if (!chosen && (program ? !program->isReady() : _cache.hasStartedInThisFrame()))
                return;
            programs.push_back(program ? program : &request());
            if (!chosen && !program)
                return;
        }
    for (Program* program : programs)
        _cache.finish(*program, nullptr);
}

}
