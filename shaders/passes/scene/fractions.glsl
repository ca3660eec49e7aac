// Eight fractions in two targets, which the casters of a LitScene lower by blending.

layout(location = 0) out vec4 osgSDF_fractions[2];

void osgSDF_writeVisibility(float visibility)
{
    osgSDF_fractions[0] = mix(vec4(1.0), vec4(visibility), equal(ivec4(0, 1, 2, 3), ivec4(osgSDF_scene_light)));
    osgSDF_fractions[1] = mix(vec4(1.0), vec4(visibility), equal(ivec4(4, 5, 6, 7), ivec4(osgSDF_scene_light)));
    if (visibility >= 1.0)
        discard;
}

// For ambient occlusion, each is 1 less a sample's shortfall.
void osgSDF_writeClearances(mat2x4 clearances)
{
    osgSDF_fractions[0] = clearances[0];
    osgSDF_fractions[1] = clearances[1];
    if (clearances[1].y >= 1.0)
        discard;
}

void osgSDF_setClearance(inout mat2x4 clearances, int index, float value)
{
    clearances[0] = mix(clearances[0], vec4(value), equal(ivec4(1, 2, 3, 4), ivec4(index)));
    clearances[1] = mix(clearances[1], vec4(value), equal(ivec4(5, 6, 7, 8), ivec4(index)));
}

const mat2x4 osgSDF_allClear = mat2x4(vec4(1.0), vec4(1.0));
