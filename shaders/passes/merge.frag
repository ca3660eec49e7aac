// Sorts the fragments of all nodes at a pixel, and blends them. render/scene/FragmentAtlas.h describes the tables.
//
// A fragment that is spread is two events, between which its extinction adds to that of the others. The nearest few
// events are kept in registers, and the fragments are read again for the next few, so there is no limit on their count.

#include "passes/output.glsl"
#include "passes/pixels.glsl"
#include "shading/fragments.glsl"

uniform osgSDF_Buffer osgSDF_order;
uniform usampler2D osgSDF_fragments[OSGSDF_SLOTS / 2];
uniform sampler2D osgSDF_coarseLayers;

const int osgSDF_room = 8;

struct osgSDF_Events
{
    // The fragment, with the event's depth in place of its own, and how much the extinction changes there.
    uvec2 fragments[osgSDF_room];
    float rates[osgSDF_room];
    int count;
    // Earlier rounds have taken those before this depth, and so many at it.
    float takenDepth;
    int takenTies;
};

float osgSDF_depthOf(uvec2 fragment)
{
    return uintBitsToFloat(fragment.x & ~15u);
}

// An insertion sort, which keeps ties in their order.
void osgSDF_addEvent(inout osgSDF_Events events, uvec2 fragment, float rate)
{
    float depth = osgSDF_depthOf(fragment);
    if (depth > events.takenDepth || (depth == events.takenDepth && --events.takenTies < 0))
    {
        bool isPlaced = false;
        for (int i = 0; i < osgSDF_room; ++i)
        {
            isPlaced = isPlaced || i >= events.count || depth < osgSDF_depthOf(events.fragments[i]);
            uvec2 displaced = events.fragments[i];
            float displacedRate = events.rates[i];
            events.fragments[i] = isPlaced ? fragment : displaced;
            events.rates[i] = isPlaced ? rate : displacedRate;
            fragment = isPlaced ? displaced : fragment;
            rate = isPlaced ? displacedRate : rate;
        }
        events.count += 1;
    }
}

void osgSDF_addFragment(inout osgSDF_Events events, uvec2 fragment, uvec2 before)
{
    float extent = osgSDF_depthOf(fragment) - osgSDF_depthOf(before);
    float rate = 0.0;
    if (OSGSDF_SLOTS > 2 && osgSDF_isSpread(fragment) && extent > 0.0 && before.x != 0u)
    {
        rate = log(1.0 - min(osgSDF_fragmentOpacity(fragment), 0.999)) / extent;
        osgSDF_addEvent(events, uvec2(before.x & ~15u | fragment.x & 15u, fragment.y), -rate);
    }
    osgSDF_addEvent(events, fragment, rate);
}

uvec4 osgSDF_pairAt(ivec2 texel, int i)
{
#if OSGSDF_SLOTS > 2
    return i == 0   ? texelFetch(osgSDF_fragments[0], texel, 0)
           : i == 1 ? texelFetch(osgSDF_fragments[1], texel, 0)
           : i == 2 ? texelFetch(osgSDF_fragments[2], texel, 0)
           : i == 3 ? texelFetch(osgSDF_fragments[3], texel, 0)
                    : uvec4(0u);
#else
    return i == 0 ? texelFetch(osgSDF_fragments[0], texel, 0) : uvec4(0u);
#endif
}

void osgSDF_gather(inout osgSDF_Events events, ivec2 pixel)
{
    ivec2 tile = pixel >> 5;
    ivec2 list = ivec2(osgSDF_fetch(osgSDF_order, tile.y * ((int(osgSDF_pass_lastPixel.x) >> 5) + 1) + tile.x).xy);
    for (int index = list.x; index < list.y; ++index)
    {
        ivec4 entry = ivec4(osgSDF_fetch(osgSDF_order, index));
        ivec2 within = pixel - ivec2(entry.z & 4095, entry.z >> 12);
        ivec2 texel = within + ivec2(entry.x & 4095, entry.x >> 12);
        uvec4 pair = uvec4(0u);
        if (all(lessThan(uvec2(within), uvec2(entry.y & 4095, entry.y >> 12))))
            pair = osgSDF_pairAt(texel, 0);
        for (int slot = 1; pair.x != 0u; ++slot)
        {
            osgSDF_addFragment(events, pair.xy, pair.zw);
            uvec4 next = osgSDF_pairAt(texel, pair.z == 0u ? 4 : (slot + 1) / 2);
            pair = uvec4(pair.zw, slot % 2 == 1 ? next.xy : next.zw);
        }
    }
}

// Premultiplied, with the opacity in alpha.
vec4 osgSDF_merged(ivec2 pixel)
{
    osgSDF_Events events;
    for (int i = 0; i < osgSDF_room; ++i)
    {
        events.fragments[i] = uvec2(0u);
        events.rates[i] = 0.0;
    }
    vec4 sum = vec4(0.0, 0.0, 0.0, 1.0);
    // The colour times the extinction, the extinction, and how many fragments are open.
    vec4 medium = vec4(0.0);
    int open = 0;
    float depth = -1e38;
    int ties = 0;
    for (events.count = osgSDF_room + 1; events.count > osgSDF_room && sum.a > 0.002;)
    {
        events.count = 0;
        events.takenDepth = depth;
        events.takenTies = ties;
        osgSDF_gather(events, pixel);
        for (int i = 0; i < osgSDF_room; ++i)
        {
            if (i < events.count)
            {
                uvec2 fragment = events.fragments[i];
                float next = osgSDF_depthOf(fragment);
                if (OSGSDF_SLOTS > 2 && open > 0 && medium.a > 0.0)
                {
                    float passed = exp(-medium.a * (next - depth));
                    sum = vec4(sum.rgb + medium.rgb * (sum.a * (1.0 - passed) / medium.a), sum.a * passed);
                }
                ties = next == depth ? ties + 1 : 1;
                depth = next;
                float rate = events.rates[i];
                float opacity = rate == 0.0 ? osgSDF_fragmentOpacity(fragment) : 0.0;
                vec3 color = osgSDF_fragmentColor(fragment);
                sum = vec4(sum.rgb + color * (sum.a * opacity), sum.a * (1.0 - opacity));
                open += int(sign(rate));
                medium = open > 0 ? medium + rate * vec4(color, 1.0) : vec4(0.0);
            }
        }
    }
    return vec4(sum.rgb, 1.0 - sum.a);
}

void main()
{
    ivec2 pixel = osgSDF_pixel();
    bool isWanted = osgSDF_pass_hasEdges == 0 || texelFetch(osgSDF_coarseLayers, pixel, 0).a < 0.0;
    vec4 color = isWanted ? osgSDF_merged(pixel) : vec4(0.0);
    osgSDF_output = color;
    if (color == vec4(0.0) && osgSDF_pass_stride == 0)
        discard;
}
