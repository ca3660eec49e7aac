#pragma once

#include <osg/Texture>
#include <osg/Vec3f>
#include <osg/Vec4f>

#include <string>
#include <vector>

namespace test {

/**
 * Runs `vec4 probe(vec3 point)` at each point, in a context of its own. The GLSL is 330 core without the #version
 * line, and may declare `uniform sampler2D probeImages[N]` to read the textures.
 * Throws std::runtime_error if there is no context, or the shader fails.
 */
std::vector<osg::Vec4f> runOnGpu(const std::string& glsl, const std::vector<osg::Vec3f>& points,
                                 const std::vector<osg::ref_ptr<osg::Texture>>& textures = {});

}
