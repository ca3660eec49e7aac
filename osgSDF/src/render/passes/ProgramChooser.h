#pragma once

#include <osgSDF/src/render/passes/Schedule.h>

namespace osgSDF {

/**
 * Gives each step of a schedule its program. A driver can take seconds over a new one, so meanwhile the step gets a
 * general program, which is slower but draws the same picture. A frame waits only if there is none.
 */
class ProgramChooser
{
public:
    ProgramChooser(osg::State& state, ContextObjects& objects, const HostState& host)
        : _state(state), _objects(objects), _host(host)
    {
    }

    /** It may replace the schedule. Optional steps may get no program. */
    void choose(const NodeDraw& node, Schedule& schedule);
    /** Starts to compile all that the schedule lacks, and gives it those programs. */
    void requestAll(const NodeDraw& node, Schedule& schedule);
    /** The program of a pass that draws no node. It may still be compiling. */
    Program& request(const Pass& pass, const Variant& keys);
    /** The program that draws a mesh under the host's current state, less what a cutter removes. */
    Program& requestCut(const NodeDraw& cutter);
    /** Makes the general programs: now if the host has asked for them, or else in the background. That is done only
     * where it cannot stall, since they take many times as long as a node's own. */
    void prepareGeneralPrograms();

private:
    void setKey(const Pass& pass, const std::shared_ptr<const FieldCode>& code, const Variant& keys, bool isGeneral);
    /** Each sets the key. */
    Program* findOwn(const Pass& pass, const NodeDraw& node);
    Program* findGeneral(const Pass& pass, Generality generality);
    Program& request() { return _cache.request(_key, _state, _objects.capabilities()); }
    bool takeReady(const NodeDraw& node, Schedule& schedule);
    bool isReady(const Program* program) const;
    bool substitute(const NodeDraw& node, Schedule& schedule, bool mayBeGeneral);
    bool standIn(const NodeDraw& node, Schedule& schedule);

    osg::State& _state;
    ContextObjects& _objects;
    const HostState& _host;
    ProgramCache& _cache = _objects.programs();
    ProgramKey _key;
    /** What takeReady() has found ready for each pass. The next node is likely to need the same. */
    struct Known
    {
        const FieldCode* code;
        Variant variant;
        Program* program;
    };
    std::map<const Pass*, Known> _known;
};

}
