#pragma once

#include <osgSDF/src/render/gpu/Link.h>
#include <osgSDF/src/render/gpu/TextureUnits.h>

namespace osgSDF {

/** One program in one context, and the StateSets that carry it. */
class Program
{
public:
    /** Of the uniforms with these names. -1 for one that the program does not read. */
    struct Locations
    {
        GLint view, host, effects, settings, pass, keys, general, heights, volume, numbers, directory, sceneOrigin,
            environment, scene, mesh, firstTexture, secondTexture, cut, sensor, samplePositions;
    };

    /** What a draw writes, which decides how much of the host's state acts on it. */
    enum Output
    {
        opaque,
        layers,
        query,
        /** The host's own drawable, under all of its state. */
        mesh,
        texture
    };

    /** Starts to compile. The context must be current. */
    Program(const ProgramKey& key, osg::State& state, const Capabilities& capabilities);

    /** Whether the driver has ended its work, so that the next two would not wait. */
    bool isReady() const { return !_link || _link->isComplete(); }
    /** False if it did not compile. That is reported once, if there is a node that it keeps from being drawn. */
    bool finish(const std::string* nodeName);
    std::optional<bool> endsInBackground() const { return _link ? _link->endsInBackground() : std::nullopt; }
    /** Lays a finished program over the host's state, until the next State::apply(). */
    const Locations& apply(osg::State& state, Output output, const TextureUnits& units);

private:
    class Attribute;
    struct Uniforms
    {
        Locations locations;
        /** What its samplers are set to. */
        TextureUnits units;
    };

    osg::ref_ptr<osg::StateSet> stateSetFor(Output output) const;
    void setSamplers(const osg::GLExtensions& gl, GLuint handle, const TextureUnits& units) const;

    Variant _variant;
    osg::ref_ptr<osg::Program> _attribute;
    /** Null for one that has the host's shaders, which OSG links. */
    osg::ref_ptr<Link> _link;
    bool _isLinked = false;
    std::array<osg::ref_ptr<osg::StateSet>, texture + 1> _stateSets;
    /** For each of its GL programs. OSG makes one for each set of the host's defines. */
    std::map<GLuint, std::optional<Uniforms>> _uniforms;
};

}
