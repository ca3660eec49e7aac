#pragma once

#include <osgSDF/src/util/Boxes.h>
#include <osgSDF/src/util/Lanes.h>
#include <osgSDF/src/util/Texel.h>

#include <osg/Vec4f>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace osgSDF {

/** What a complex primitive may depend on, beside its shape. */
struct ComplexContext
{
    double time = 0.0;
    /** The highest isovalue of its field that a blend, an offset or an effect above it reads. */
    double bandWidth = 0.0;
};

/** Its GLSL: expressions in the variables of shaders/field/complex/formula.glsl. */
struct ShaderCode
{
    /** The gradient and the value. */
    std::string field;
    /** The value alone. */
    std::string value;
    /** A bound along a segment. Empty if the Lipschitz bound is all that is known. */
    std::string line = {};
    /** Empty if it has no colours of its own. */
    std::string color = {};
    /** For user GLSL, its functions. Here and above, $self stands for a name of its own, and $imageN for a sampler. */
    std::shared_ptr<const std::string> userCode = {};
    /** The shader module that it needs in place of those of its shape's type, or empty. */
    std::string_view module = {};
    /** Its own colours show only where no shape gives it one. */
    bool yieldsColor = false;
    /** `color` is a premultiplied vec4, which goes over the colour of its leaf. */
    bool isColorLayer = false;
};

/** A leaf that is more than a formula of four lengths: it has a table, images or code of its own. It is immutable. */
class ComplexPrimitive
{
public:
    virtual ~ComplexPrimitive() = default;

    /** Points are relative to `center`. */
    virtual LaneSamples sample(const LanePoints& points) const = 0;
    /** The values within `radius` of each centre. */
    virtual LaneIntervals bound(const LanePoints& centers, const Lanes& radius) const
    {
        return lipschitzRange(sample(centers).value, scaled(radius, lipschitz));
    }

    /** Premultiplied by its weight. Nothing if it has the colour of its leaf. */
    virtual std::optional<osg::Vec4f> colorAt(const osg::Vec3f& /*point*/) const { return {}; }

    /** Holds every point whose value is at most `isovalue`. */
    osg::BoundingBoxd boxAt(double isovalue) const { return grown(box, std::fmax(isovalue - boxIsovalue, 0.0)); }

    /** Subtracted from the table, so that floats serve for a shape far from its origin. */
    osg::Vec3d center;
    /** Relative to `center`. It holds every point whose value is at most `boxIsovalue`. */
    osg::BoundingBoxd box;
    double boxIsovalue = 0.0;
    /** What a camera should frame, if it is endless. */
    osg::BoundingBoxd framingBox;
    /** The global Lipschitz bound. */
    float lipschitz = 1.0f;
    float thickness = FLT_MAX;
    /** Samples this far apart show every part of its surface. 0 if that is not known. */
    float featureSize = 0.0f;
    /** The cost of a value, where that of a sphere is 1. */
    float work = 1.0f;
    /** The box and the Lipschitz bound come from sampling, and the field need not ever be negative. */
    bool isEstimated = false;
    /** Its value is the exact distance, inside and outside. */
    bool isExact = false;
    /** It is the true distance to another field's surface: see tree/Exactness.h. No feature hides between samples. */
    bool isRedistanced = false;
    bool isAnimated = false;
    /** It has no solid and no table, and is left out of its tree. */
    bool isEmpty = false;
    /** It, or something within it, has colours of its own that vary over its surface. */
    bool hasColors = false;

    std::vector<Texel> numbers;
    std::vector<std::shared_ptr<const Raster>> images;
    ShaderCode code;
    /** For a deformer: ComplexRecord::children. */
    osg::Vec4f childRanges;
    /** Not 0 for one that is built anew with each tape. Equal keys and numbers then mean equal fields. */
    std::size_t key = 0;
    /** The shape's uniforms that its source cannot take, each with the reason. A file may not have them. */
    std::map<std::string, std::string> rejectedUniforms;
};

/** One that `isEmpty`. */
std::shared_ptr<const ComplexPrimitive> emptyComplex();

class UserGlsl;

/** What a ComplexShape or a ComplexOperator has built from its properties. */
struct ComplexCache
{
    struct Built
    {
        std::shared_ptr<const ComplexPrimitive> complex;
        ComplexContext context;
    };

    /** One for each isovalue at which the shape is used. */
    std::vector<Built> built = {};
    /** The shape has been edited since. What was built is kept until it is replaced, as parts of it may be reused. */
    bool isStale = false;
    /** Whether the shape had a colour, which overrides those of the primitive. */
    bool hadColor = false;
    /** Keeps a Glsl's code in the cache of compiled sources. */
    std::shared_ptr<const UserGlsl> compiled = {};
    /** Guards all of these. */
    std::recursive_mutex mutex = {};
};

}
