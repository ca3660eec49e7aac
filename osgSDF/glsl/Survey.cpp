#include <osgSDF/glsl/Survey.h>

#include <osgSDF/glsl/SolidSearch.h>

#include <algorithm>

namespace osgSDF {
namespace {

using paste::Points;
using paste::Sampler;

struct Effort
{
    paste::SearchEffort search;
    /** In the interpreter's operations. */
    double searchWork;
    std::size_t slopePoints;
    double slopeWork;
};

constexpr Effort thorough{{32.0, 4096, 32, 8}, 6e7, 256, 1.5e7};
constexpr Effort quick{{6.0, 256, 8, 3}, 4e6, 64, 2e6};

/** In the paste's time: how long what is costly to find out is taken to stay true. */
constexpr double shelfLife = 1.0;
constexpr double steepest = 16.0;

const osg::BoundingBoxd endless(-INFINITY, -INFINITY, -INFINITY, INFINITY, INFINITY, INFINITY);

/** Spread evenly through the box or, without a finite one, at several scales around the origin. */
Points scatter(const osg::BoundingBoxd& box, std::size_t count)
{
    // Roberts's R3 sequence, from "The Unreasonable Effectiveness of Quasirandom Sequences".
    const osg::Vec3d strides(0.8191725134, 0.6710436067, 0.5497004779);
    const bool isFinite = box.valid() && std::isfinite(box.radius());
    Points points(count);
    for (std::size_t i = 0; i < count; ++i)
        for (int axis = 0; axis < 3; ++axis)
        {
            const double part = std::fmod(0.5 + strides[axis] * static_cast<double>(i + 1), 1.0);
            points[i][axis] = isFinite ? box._min[axis] + part * (box._max[axis] - box._min[axis])
                                       : (part - 0.5) * std::pow(4.0, 1 + i % 4);
        }
    return points;
}

/**
 * Steps from each point down the gradient by the value, and notes how many times too long that is. Gives points
 * nearer the surface.
 */
Points noteOvershoots(Sampler& sampler, const Points& points, std::vector<double>& overshoots)
{
    const std::vector<double> sampled = sampler.valuesAt(points);
    Points starts;
    std::vector<double> values;
    for (std::size_t i = 0; i < points.size(); ++i)
        // Any nearer, and rounding would pass for overshoot.
        if (sampled[i] > 1e-4 * points[i].length())
        {
            starts.push_back(points[i]);
            values.push_back(sampled[i]);
        }
    constexpr std::array<double, 4> parts{0.125, 0.25, 0.5, 1.0};
    Points directions = sampler.gradientsAt(starts, values);
    Points stops;
    for (std::size_t i = 0; i < starts.size(); ++i)
    {
        directions[i].normalize();
        for (const double part : parts)
            stops.push_back(starts[i] - directions[i] * (values[i] * part));
    }
    const std::vector<double> reached = sampler.valuesAt(stops);
    Points nearer;
    for (std::size_t i = 0; i < starts.size() && !sampler.isSpent(); ++i)
    {
        double outside = 0.0;
        double lastValue = values[i];
        double crossing = 1.0;
        for (std::size_t k = 0; k < parts.size() && crossing == 1.0; ++k)
        {
            const double value = reached[parts.size() * i + k];
            if (value < 0.0)
                crossing = outside + (parts[k] - outside) * lastValue / (lastValue - value);
            outside = parts[k];
            lastValue = value;
        }
        overshoots.push_back(crossing > 0.0 ? 1.0 / crossing : 1.0);
        nearer.push_back(starts[i] - directions[i] * (values[i] * crossing * 0.7));
    }
    return nearer;
}

void measureWork(Sampler& sampler, const Points& points, Survey& survey)
{
    double work = 0.0;
    int count = 0;
    int shortfalls = 0;
    for (; count < 15 && !sampler.isSpent(); ++count)
    {
        const Paste::Result result = sampler.runAlone(points[count]);
        work += static_cast<double>(result.work);
        shortfalls += result.ranOut ? 1 : 0;
    }
    survey.workPerPoint = work / count;
    survey.ranOut = 2 * shortfalls > count;
}

float measureSlope(Sampler& sampler, Points points)
{
    // Each point takes three rounds of one batch.
    points.resize(std::min(points.size(), static_cast<std::size_t>(sampler.batchesLeft() / 4.0)));
    std::vector<double> overshoots{1.0};
    for (int round = 0; round < 3; ++round)
        points = noteOvershoots(sampler, points, overshoots);
    // Not the highest, as most fields have a jump somewhere that a march gets away with.
    const auto high = overshoots.begin() + static_cast<std::ptrdiff_t>(overshoots.size() * 95 / 100);
    std::nth_element(overshoots.begin(), high, overshoots.end());
    return *high < 1.02 ? 1.0f : static_cast<float>(std::min(*high, steepest));
}

struct Surveyor
{
    const Paste& paste;
    const PasteInputs& inputs;
    float level;
    double time;

    bool isFresh(double since) const { return std::abs(time - since) < shelfLife; }

    paste::FoundSolid search(const Effort& effort, const osg::Vec3d& home) const
    {
        Sampler sampler(paste, inputs, level, effort.searchWork);
        return searchForSolid(sampler, effort.search, home);
    }

    void measure(const Effort& effort, Survey& survey) const
    {
        Sampler sampler(paste, inputs, level, effort.slopeWork);
        const Points points = scatter(survey.box, effort.slopePoints);
        measureWork(sampler, points, survey);
        survey.slope = std::max(survey.thorough.slope, measureSlope(sampler, points));
        survey.slopeTime = time;
    }

    void findBox(Survey& survey) const
    {
        const paste::FoundSolid found = search(thorough, {});
        survey.thorough.box = survey.box = found.isEndless ? endless : found.box;
        survey.thorough.time = time;
    }

    void refreshBox(Survey& survey) const
    {
        const bool wasEndless = survey.isEndless();
        if (wasEndless && isFresh(survey.thorough.time))
            return;
        const bool wasFinite = survey.box.valid() && !wasEndless;
        const paste::FoundSolid found = search(quick, wasFinite ? survey.box.center() : osg::Vec3d());
        if (wasEndless && found.isEndless && found.isComplete)
        {
            survey.thorough.time = time;
        }
        else if (!wasEndless && !found.isEndless && found.isComplete && found.box.valid() == wasFinite)
        {
            survey.box = found.box;
        }
        else if (!found.isComplete && isFresh(survey.thorough.time))
        {
            survey.box = survey.thorough.box;
            survey.box.expandBy(found.isEndless ? osg::BoundingBoxd() : found.box);
        }
        else
        {
            findBox(survey);
        }
    }
};

}

Survey survey(const Paste& paste, const PasteInputs& inputs, float level, const std::optional<osg::BoundingBoxd>& given,
              double time, const Survey* previous)
{
    const Surveyor surveyor{paste, inputs, level, time};
    Survey result = previous ? *previous : Survey();
    if (given)
        result.box = *given;
    else if (previous)
        surveyor.refreshBox(result);
    else
        surveyor.findBox(result);

    if (!previous || !surveyor.isFresh(previous->slopeTime))
        surveyor.measure(previous ? quick : thorough, result);
    if (!previous)
        result.thorough.slope = result.slope;
    return result;
}

}
