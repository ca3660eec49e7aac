#include <osgSDF/src/io/Keywords.h>

namespace osgSDF {

bool Keywords::match(const Token& token, std::string_view keyword)
{
    if (!token.is(keyword))
        return false;
    if (has(keyword))
        token.fail(owner() + " has " + std::string(keyword) + " twice.");
    _given.push_back(keyword);
    return true;
}

const Property* Keywords::match(const Token& token, const PropertyTable& table)
{
    const Property* property = table.find(token.text);
    return property && (property->mayRepeat() || match(token, property->keyword)) ? property : nullptr;
}

}
