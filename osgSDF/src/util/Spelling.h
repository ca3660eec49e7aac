#pragma once

#include <string>
#include <vector>

namespace osgSDF {

/** " Did you mean X?" if one of `keywords` is near to `word`, and otherwise nothing. */
std::string suggestion(std::string_view word, const std::vector<std::string_view>& keywords);

}
