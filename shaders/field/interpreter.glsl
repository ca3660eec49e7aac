// The field of a large tape: a stack machine that runs the instructions of one cell, as tape/Interpret.h does.
//
// GLSL has no recursion, so this is a template. It is filled in once with osgSDF for the tape itself, and once for each
// kind of deformer whose children are pruned.

vec4 $self_fieldBound(osgSDF_Tape tape, osgSDF_LeafRays unused, osgSDF_Ray ray, inout osgSDF_Segment segment)
{
    const uint flags = OSGSDF_POPS | OSGSDF_PUSHES | OSGSDF_INTERSECTS | OSGSDF_IS_EXPONENTIAL | OSGSDF_IS_NEGATED |
                       OSGSDF_IS_FRAMED | OSGSDF_IS_UPRIGHT;
    vec4 stack[OSGSDF_STACK_DEPTH + 1];
    osgSDF_Ray start = osgSDF_advanced(ray, segment.t);
    for (int index = tape.first; index < tape.end;)
    {
        uvec2 word = osgSDF_word(index++);
        vec4 operand;
        if (OSGSDF_STACK_DEPTH > 0 && OSGSDF_HAS(OSGSDF_POPS))
        {
            operand = stack[0];
            OSGSDF_POP;
        }
        else
        {
            // An intersection is empty wherever one operand is, so far from that a costly other one is not needed.
            if (OSGSDF_IS_COMPLEX && !OSGSDF_HAS(OSGSDF_PUSHES) && OSGSDF_SENSE * segment.side < 0.0 &&
                segment.extent > 0.0 &&
                stack[0].x > 4.0 * segment.coneRadius + 8.0 * segment.epsilon +
                                 osgSDF_complex_bandWidth(OSGSDF_LEAF) * osgSDF_complex_scale(OSGSDF_LEAF))
                continue;
            osgSDF_Ray inner = start;
#if OSGSDF_HAS_FRAMES
            if (OSGSDF_HAS(OSGSDF_IS_FRAMED))
            {
                inner = ray;
                for (int frame = OSGSDF_FIRST_FRAME; frame >= 0; frame = osgSDF_nextFrame(frame))
                    inner = osgSDF_mirrorRay(frame, inner, segment.t, segment.mirrorPlanes);
                inner = osgSDF_advanced(inner, segment.t);
            }
#endif
            inner = osgSDF_intoLeaf(OSGSDF_LEAF, OSGSDF_HAS(OSGSDF_IS_UPRIGHT), inner);
            if (OSGSDF_IS_COMPLEX)
                operand = $self_complexBound(OSGSDF_LEAF, OSGSDF_POLARITY, inner, segment);
            else
                operand = osgSDF_leafBound(OSGSDF_KIND, OSGSDF_LEAF, OSGSDF_POLARITY, OSGSDF_HAS(OSGSDF_IS_UPRIGHT),
                                           inner, segment);
        }

        if (OSGSDF_HAS(OSGSDF_PUSHES))
            OSGSDF_PUSH;
        else
            operand =
                osgSDF_combineBounds(stack[0], operand, OSGSDF_SENSE, OSGSDF_BLEND, osgSDF_blendKind(word), segment);
        stack[0] = operand;

        // Most lists go on with a run of equal blends with upright leaves of one kind, which is decoded only once.
        word = osgSDF_word(index);
        bool isInRun = index < tape.end && (word.x & flags) == OSGSDF_IS_UPRIGHT && !OSGSDF_CHAMFERS &&
                       !OSGSDF_IS_COMPLEX && OSGSDF_BLEND != 0.0;
        if (isInRun)
        {
            uint first = word.y;
            int kind = OSGSDF_KIND;
            float blend = OSGSDF_BLEND;
            while (isInRun)
            {
                operand =
                    osgSDF_leafBound(kind, OSGSDF_LEAF, 1.0, true, osgSDF_intoLeaf(OSGSDF_LEAF, true, start), segment);
                stack[0].xy = vec2(osgSDF_quadraticUnion(stack[0].x, operand.x, blend).x,
                                   osgSDF_quadraticUnion(stack[0].y, operand.y, blend).x);
                word = osgSDF_word(++index);
                isInRun = index < tape.end && word.y == first && (word.x & flags) == OSGSDF_IS_UPRIGHT;
            }
            stack[0].zw = vec2(0.0);
        }
    }
    return stack[0];
}

osgSDF_Surface $self_fieldSurface(osgSDF_Tape tape, vec3 point, inout osgSDF_Segment segment)
{
    osgSDF_Surface stack[OSGSDF_STACK_DEPTH + 1];
    stack[0] = osgSDF_noSurface;
    for (int index = tape.first; index < tape.end; ++index)
    {
        uvec2 word = osgSDF_word(index);
        osgSDF_Surface operand;
        if (OSGSDF_STACK_DEPTH > 0 && OSGSDF_HAS(OSGSDF_POPS))
        {
            operand = stack[0];
            OSGSDF_POP;
        }
        else
        {
            osgSDF_FramePoint at = osgSDF_FramePoint(point, mat3(1.0));
#if OSGSDF_HAS_FRAMES
            if (OSGSDF_HAS(OSGSDF_IS_FRAMED))
                for (int frame = OSGSDF_FIRST_FRAME; frame >= 0; frame = osgSDF_nextFrame(frame))
                    at = osgSDF_mirrorPoint(frame, at);
#endif
            if (OSGSDF_IS_COMPLEX)
                operand = $self_complexSurface(OSGSDF_LEAF, OSGSDF_POLARITY, at.point, segment);
            else
                operand = osgSDF_leafSurface(OSGSDF_KIND, OSGSDF_LEAF, OSGSDF_POLARITY, OSGSDF_HAS(OSGSDF_IS_UPRIGHT),
                                             at.point);
            if (OSGSDF_ANY_FRAMED)
                operand = osgSDF_leaveFrame(operand, at);
        }

        if (OSGSDF_HAS(OSGSDF_PUSHES))
            OSGSDF_PUSH;
        else
            operand = osgSDF_combineSurfaces(word, stack[0], operand);
        stack[0] = operand;
    }
    return stack[0];
}
