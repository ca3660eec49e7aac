// The linear bounds that segment tracing steps by. One that is slightly too tight seldom shows in a picture.

#include <support/Vocabulary.h>

#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/model/Warp.h>
#include <osgSDF/src/shapes/Registry.h>

#include <gtest/gtest.h>

namespace test {
namespace {

using namespace osgSDF;
using glsl::vec2;
using glsl::vec3;
using Formulas = glsl::TableFormulas;

vec3 randomVector(Random& random, double length)
{
    const osg::Vec3f v = random.direction() * length;
    return {v.x(), v.y(), v.z()};
}

/** `line(p, travel, sense)` must stay below sense times `value`. */
template <class Value, class Line>
void expectLineBelow(Random& random, Value value, Line line)
{
    for (int i = 0; i < 1000; ++i)
    {
        const vec3 p = randomVector(random, random.between(0, 1.6));
        const vec3 travel = randomVector(random, std::pow(10.0, random.between(-2, 0.5)));
        const float sense = i % 2 == 0 ? 1.0f : -1.0f;
        const vec2 ends = line(p, travel, sense);
        for (const float fraction : {0.0f, 0.1f, 0.5f, 1.0f})
            ASSERT_GE(sense * value(p + travel * fraction), ends.x + (ends.y - ends.x) * fraction - 2e-5f) << i;
    }
}

TEST(SegmentBounds, StayBelowTheirFields)
{
    for (unsigned seed = 0; seed < 10 && !HasFailure(); ++seed)
    {
        SCOPED_TRACE(seed);
        Random random(seed);
        for (const ShapePtr& shape :
             {randomShape(*findType("HeightField"), random), randomShape(*findType("Extrusion"), random),
              parse("Extrusion { Rounding 0.2 Rectangle { Size 2 1 Rounding 0.3 } }"),
              parse("Hull { Box { Rotation 10 20 30 } Cone { Position 0.5 0 0 } }")})
        {
            const auto complex = std::static_pointer_cast<const TablePrimitive>(complexOf(*shape));
            const Raster* image = complex->images.empty() ? nullptr : complex->images[0].get();
            expectLineBelow(
                random, [&](vec3 p) { return complex->functions.field.call(complex->numbers, p, {}, image).w; },
                [&](vec3 p, vec3 travel, float sense) {
                    return complex->functions.line.call(complex->numbers, p, travel, sense, {}, image);
                });
        }

        for (const ShapeType& type : builtInTypes())
        {
            if (!type.primitive || !type.primitive->segmentBounds.call)
                continue;
            SCOPED_TRACE(type.keyword);
            const Primitive::Lengths lengths = type.primitive->arguments(*randomPrimitive(type, random));
            Arguments arguments;
            std::copy(lengths.begin(), lengths.end(), arguments.begin());
            const auto value = [&](vec3 p) {
                return type.primitive->sample(allLanes({p.x, p.y, p.z}), arguments).value[0];
            };
            expectLineBelow(random, value, [&](vec3 p, vec3 travel, float sense) {
                const vec2 ends = type.primitive->segmentBounds.call(p, travel, arguments);
                return vec2(value(p), sense > 0.0f ? ends.x : ends.y) * sense;
            });
        }

        const std::vector<Texel> noise{texelOf(0.1, 2.0, 3.0, seed)};
        const auto depth = [&](vec3 p) { return -Formulas(noise).osgSDF_bumps(p, vec3(0.0f), 1.0f, 0).height.w; };
        expectLineBelow(random, depth, [&](vec3 p, vec3 travel, float sense) {
            return vec2(sense * depth(p), sense * depth(p) - Formulas(noise).osgSDF_bumps(p, travel, sense, 0).rise);
        });
    }
}

TEST(SegmentBounds, WarpsStayWithinTheirDriftOfTheTangent)
{
    for (const ShapeType& type : builtInTypes())
    {
        for (unsigned seed = 0; seed < 5000 && type.warp; ++seed)
        {
            const Warp& warp = *type.warp;
            Random random(seed);
            const ShapePtr shape = type.create();
            const Property& first = type.properties[ShapeType::commonCount];
            AnyValue value = first.defaults;
            value.numbers[0] *= random.between(0.5, 4.0);
            first.set(*shape, value);
            const Warp::Plan plan = warp.plan(*shape, grown({{}, {}}, 1.0), 1.0);
            const auto map = [&](vec3 p, float copy) {
                return warp.map.call(plan.numbers, p, vec3(copy, 0.0f, 0.0f), 0);
            };

            const vec3 p = randomVector(random, random.between(0, 2));
            const vec3 travel = randomVector(random, std::pow(10.0, random.between(-2, 0.3)));
            const vec2 bounds = warp.bounds.call(plan.numbers, p, length(travel), 0);
            const auto fraction = static_cast<float>(random.between(0, 1));
            const Formulas::osgSDF_Warped start = map(p, 0.0f);
            const vec3 tangent =
                start.point + vec3(dot(start.x, travel), dot(start.y, travel), dot(start.z, travel)) * fraction;
            // Past the seam of a Bend, the same copy has the other index.
            const auto nearest = [&](vec3 to) {
                return std::min(length(map(p + travel * fraction, 0.0f).point - to),
                                length(map(p + travel * fraction, 1.0f).point - to));
            };
            ASSERT_LE(nearest(tangent), bounds.y * fraction + 2e-5f) << type.keyword << " " << seed;
            ASSERT_LE(nearest(start.point), bounds.x * length(travel) * fraction + 2e-5f)
                << type.keyword << " " << seed;
        }
    }
}

}
}
