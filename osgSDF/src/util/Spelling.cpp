#include <osgSDF/src/util/Spelling.h>

#include <osgSDF/src/util/Text.h>

#include <numeric>
#include <tuple>
#include <utility>

namespace osgSDF {
namespace {

/** Levenshtein's distance. */
std::size_t editDistance(const std::string& a, const std::string& b)
{
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a)
    {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j)
            diagonal =
                std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
    }
    return row.back();
}

}

std::string suggestion(std::string_view word, const std::vector<std::string_view>& keywords)
{
    const std::string typed = lowerCase(word.substr(0, 64));
    std::size_t least = typed.size() / 2 + 1;
    std::string_view nearest;
    for (const std::string_view keyword : keywords)
        if (const std::size_t distance = editDistance(typed, lowerCase(keyword)); distance < least)
            std::tie(least, nearest) = std::pair(distance, keyword);
    return nearest.empty() ? "" : " Did you mean " + std::string(nearest) + "?";
}

}
