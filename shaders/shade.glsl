// The shading step, unless the host has replaced it.

void osgSDF_shade(osgSDF_Hit hit)
{
    osgSDF_output = osgSDF_litColor(hit);
}
