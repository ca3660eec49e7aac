// Eight fractions of a byte each, such as the visibility of each light. An array would not stay in registers. A byte of
// 0 is a fraction that is not known, and reads as 0.

#define osgSDF_Fractions uvec2

const osgSDF_Fractions osgSDF_noFractions = uvec2(0u);
const osgSDF_Fractions osgSDF_allOnes = uvec2(0xffffffffu);

uint osgSDF_byte(osgSDF_Fractions fractions, int i)
{
    return (i < 4 ? fractions.x : fractions.y) >> uint(8 * (i & 3)) & 255u;
}

float osgSDF_fraction(osgSDF_Fractions fractions, int i)
{
    return max(float(osgSDF_byte(fractions, i)) - 1.0, 0.0) * (1.0 / 254.0);
}

// The byte must have been 0.
void osgSDF_setByte(inout osgSDF_Fractions fractions, int i, float value)
{
    uint shifted = uint(value + 0.5) << uint(8 * (i & 3));
    fractions |= i < 4 ? uvec2(shifted, 0u) : uvec2(0u, shifted);
}

void osgSDF_setFraction(inout osgSDF_Fractions fractions, int i, float fraction)
{
    osgSDF_setByte(fractions, i, 1.0 + 254.0 * clamp(fraction, 0.0, 1.0));
}
