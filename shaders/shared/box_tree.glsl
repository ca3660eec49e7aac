// A binary tree of boxes in preorder, which is walked without a stack. shapes/BoxTree.cpp writes it. Each node has its
// lower corner and the length of its subtree; its upper corner and, in a leaf, the number of its items; and then those.

// From the nearest point of a node's box.
vec3 osgSDF_pastNode(vec3 p, int node)
{
    vec4 low = osgSDF_number(node);
    vec4 high = osgSDF_number(node + 1);
    return p - vec3(clamp(p.x, low.x, high.x), clamp(p.y, low.y, high.y), clamp(p.z, low.z, high.z));
}

// The leaf that is reached by going to the nearer child each time.
int osgSDF_nearLeaf(vec3 p, int node)
{
    while (osgSDF_number(node + 1).w == 0.0f)
    {
        int second = node + 2 + int(osgSDF_number(node + 2).w);
        vec3 pastFirst = osgSDF_pastNode(p, node + 2);
        vec3 pastSecond = osgSDF_pastNode(p, second);
        node = dot(pastSecond, pastSecond) < dot(pastFirst, pastFirst) ? second : node + 2;
    }
    return node;
}

int osgSDF_nextNode(int node, bool enters)
{
    return node + (enters && osgSDF_number(node + 1).w == 0.0f ? 2 : int(osgSDF_number(node).w));
}

vec3 osgSDF_cross3(vec3 a, vec3 b)
{
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
