// Ambient occlusion takes samples along the normal, evenly up to its radius. A sample's shortfall is the fraction by
// which its distance to all surfaces is less than its height.

const int osgSDF_occlusionSamples = 6;

// Squaring keeps each sample from showing as an edge.
float osgSDF_occlusionFrom(float shortfall)
{
    return shortfall * shortfall * (2.0 - shortfall) * (0.65 / float(osgSDF_occlusionSamples));
}
