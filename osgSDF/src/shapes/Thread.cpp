#include <osgSDF/Thread>

#include <osgSDF/src/model/TableFormula.h>

namespace osgSDF {

struct ThreadFormulas : TableFormulas
{
    // BEGIN GLSL
    // The distance to half a period of the basic profile of ISO 68-1, at a radius and a height above a crest's middle.
    vec3 osgSDF_threadProfile(vec2 p, float major, float minor, float pitch)
    {
        vec2 crest = vec2(major, pitch / 16.0f);
        vec2 flank = vec2(minor, 0.375f * pitch) - crest;
        vec2 offset = p - crest - flank * clamp(dot(p - crest, flank) / dot(flank, flank), 0.0f, 1.0f);
        vec2 normal = vec2(0.5f, 0.8660254f);
        bool isOverCrest = p.y < crest.y;
        float level = p.x - (isOverCrest ? major : minor);
        if ((isOverCrest || p.y > 0.375f * pitch) && level * level < dot(offset, offset))
        {
            offset = vec2(level, 0.0f);
            normal = vec2(1.0f, 0.0f);
        }
        float side = osgSDF_side(p.x - crest.x - flank.x * clamp((p.y - crest.y) / flank.y, 0.0f, 1.0f));
        vec3 nearest = osgSDF_disc(offset, 0.0f);
        return nearest.z < 1e-4f * major ? vec3(normal.x, normal.y, side * nearest.z) : nearest * side;
    }

    // Table: the major and the minor radius, the pitch, and half the length; how far the faces are moved outwards.
    vec4 osgSDF_thread(vec3 p, osgSDF_Table table)
    {
        vec4 size = osgSDF_number(table.at);
        float growth = osgSDF_number(table.at + 1).x;
        vec4 radial = osgSDF_radial(p);
        float lead = size.z / (2.0f * OSGSDF_PI);
        float height = p.z - lead * atan(p.y, p.x + 1e-20f);
        height -= size.z * floor(height / size.z + 0.5f);
        vec3 profile = osgSDF_threadProfile(vec2(radial.w, abs(height)), size.x, size.y, size.z);
        float rise = profile.y * osgSDF_side(height);
        vec2 across = osgSDF_turn(vec2(profile.x, -rise * lead / max(radial.w, lead)), osgSDF_xy(radial));
        vec4 field = vec4(across.x, across.y, rise, profile.z - growth);
        // A cone takes over near the axis, where the helix is too steep.
        float core = 0.25f * (radial.w - size.x - size.y) - growth;
        field = core > field.w ? vec4(osgSDF_xyz(radial) * 0.25f, core) : field;
        vec4 rod = osgSDF_extrude(vec3(radial.x, radial.y, radial.w - size.x - growth), p.z, size.w);
        return rod.w > field.w ? rod : field;
    }
    // END GLSL

    static TablePrimitive::Functions functions() { return {OSGSDF_FUNCTION(ThreadFormulas, osgSDF_thread)}; }

    static std::shared_ptr<const ComplexPrimitive> make(const ComplexRequest& request)
    {
        const auto& thread = static_cast<const Thread&>(request.shape);
        const double pitch = thread.getPitch(), major = thread.getDiameter() / 2;
        if (3 * pitch > thread.getDiameter())
            throw Error("The Pitch of a Thread must be at most a third of its Diameter.");
        if (2 * thread.getClearance() > pitch)
            throw Error("The Clearance of a Thread must be at most half of its Pitch.");
        // The flanks span five eighths of the height of an equilateral triangle.
        const double minor = major - 0.625 * pitch * std::sqrt(0.75);
        const double growth = thread.getInternal() ? thread.getClearance() : -thread.getClearance();
        const auto complex = std::make_shared<TablePrimitive>(functions());
        const osg::Vec3d half(major + growth, major + growth, thread.getLength() / 2);
        complex->box = {-half, half};
        complex->numbers = {texelOf(major, minor, pitch, half.z()), texelOf(growth)};
        complex->lipschitz = static_cast<float>(std::hypot(1.0, pitch / (2 * osg::PI * (minor - major / 3))));
        complex->thickness = static_cast<float>(std::min(pitch / 2, thread.getLength()));
        complex->featureSize = 0.5f * complex->thickness;
        complex->work = 4.0f;
        return complex;
    }
};

void Thread::describe(ShapeType& type) const
{
    type.version = 2;
    type.addLength("Diameter", _diameter, Property::Range::Positive);
    type.addLength("Pitch", _pitch, Property::Range::Positive);
    type.addLength("Length", _length);
    type.addChoice("Internal", _isInternal, {"FALSE", "TRUE"});
    type.addLength("Clearance", _clearance);
    type.formula = ThreadFormulas::functions().code();
    type.makeComplex = ThreadFormulas::make;
}

}
