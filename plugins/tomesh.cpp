// The pseudo-loader for FILE[.TOLERANCE][.NAME=VALUE,...].tomesh: reads a scene, and replaces its SDFNodes with
// triangle meshes.

#include "PseudoLoader.h"

#include <osgSDF/ParameterOwner>
#include <osgSDF/Query>

#include <osg/Timer>
#include <osgDB/FileNameUtils>
#include <osgDB/Registry>

#include <algorithm>
#include <charconv>

namespace {

/** Splits "part.osgt.0.001" into its file and its tolerance, which is what follows the last extension. */
std::pair<std::string, std::string> splitTolerance(const std::string& name)
{
    std::string file = name;
    const auto isNumber = [](const std::string& text) {
        return !text.empty() && text.find_first_not_of("0123456789eE+-,") == text.npos && text != "e";
    };
    for (int parts = 0; parts < 2 && isNumber(osgDB::getFileExtension(file)); ++parts)
        file = osgDB::getNameLessExtension(file);
    return {file, name.substr(std::min(file.size() + 1, name.size()))};
}

/** Splits "part.osgt.width=80,wall=1.5" into its file and its parameters. */
std::pair<std::string, std::string> splitParameters(const std::string& name)
{
    const std::size_t lastEquals = name.rfind('=');
    if (lastEquals == name.npos || name.find_first_not_of("0123456789eE+-.,", lastEquals + 1) != name.npos)
        return {name, ""};
    const std::size_t extension = name.find('.', name.size() - osgDB::getSimpleFileName(name).size());
    const std::size_t dot = name.rfind('.', name.find('=', extension));
    return dot == name.npos ? std::pair(name, std::string()) : std::pair(name.substr(0, dot), name.substr(dot + 1));
}

class ToMesh : public PseudoLoader
{
public:
    ToMesh() { supportsExtension("tomesh", "A scene with each osgSDF::SDFNode as triangles"); }

    const char* className() const override { return "osgSDF meshing pseudo-loader"; }

    ReadResult readNode(const std::string& name, const Options* options) const override
    {
        if (!acceptsExtension(osgDB::getLowerCaseFileExtension(name)))
            return ReadResult::FILE_NOT_HANDLED;
        const auto [rest, parameters] = splitParameters(osgDB::getNameLessExtension(name));
        const auto [file, number] = splitTolerance(rest);
        osgSDF::TessellationSettings settings;
        const char* const end = number.data() + number.size();
        if (!number.empty() &&
            (std::from_chars(number.data(), end, settings.tolerance).ptr != end || !(settings.tolerance > 0.0)))
            return fail("\"" + number + "\" is no tolerance. Give a number above 0, as in part.osgt.0.001.tomesh.");
        osgSDF::Problem problem;
        const osg::ref_ptr<osg::Node> scene = osgSDF::readWithParameters(file, parameters, problem, options);
        if (!scene)
            return fail(problem.message);

        settings.progress = [timer = osg::ElapsedTime()](double fraction) mutable {
            if (timer.elapsedTime() > 3.0)
            {
                OSG_NOTICE << "osgSDF: meshing a node: " << std::lround(100 * fraction) << "%\n";
                timer.reset();
            }
            return true;
        };
        const osgSDF::TessellatedScene result = osgSDF::tessellateScene(*scene, settings);
        if (!result.scene)
            return fail("Cannot mesh \"" + file + "\". " + result.error);
        if (!result.scene->getBound().valid())
            return fail("\"" + file + "\" has no solid.");
        return result.scene.get();
    }
};

}

REGISTER_OSGPLUGIN(tomesh, ToMesh)
