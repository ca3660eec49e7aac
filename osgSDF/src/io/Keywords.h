#pragma once

#include <osgSDF/src/io/Tokenizer.h>
#include <osgSDF/src/model/PropertyTable.h>
#include <osgSDF/src/util/Spelling.h>

namespace osgSDF {

/** The keywords that have been given between one pair of braces. Most may be given only once. */
class Keywords
{
public:
    /** `owner` is for messages. */
    explicit Keywords(std::string_view owner) : _owner(owner) {}

    /** Whether `token` is `keyword`, which must be a lasting string. Throws Error if it has been given before. */
    bool match(const Token& token, std::string_view keyword);
    /** The property that `token` names, or null. */
    const Property* match(const Token& token, const PropertyTable& table);

    bool has(std::string_view keyword) const
    {
        return std::find(_given.begin(), _given.end(), keyword) != _given.end();
    }
    std::size_t count() const { return _given.size(); }
    std::string owner() const { return std::string(_owner); }

private:
    std::string_view _owner;
    std::vector<std::string_view> _given;
};

}
