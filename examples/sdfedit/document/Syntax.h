#pragma once

#include <string>
#include <vector>

// The text of an .osgt file as a tree that knows where each part is. It knows few keywords, and checks nothing.

namespace sdfedit {

/** A property with its values, a block with its contents, or a Use. Its views lie in the text that was parsed. */
struct Clause
{
    /** In lower case. A Parameter's or a Uniform's has its name too. */
    std::string key;
    /** From its keyword to its last value or its closing brace. */
    std::string_view whole;
    /** Those of a block are what stands before its brace. */
    std::vector<std::string_view> values = {};
    /** Null if it is no block. */
    const char* brace = nullptr;
    std::vector<Clause> contents = {};
    /** Of all but the layout and the labels. */
    std::size_t hash = 0;

    const char* begin() const { return whole.data(); }
    const char* end() const { return whole.data() + whole.size(); }
    /** Whether its place among its siblings matters: a shape, a node or an instance. */
    bool isChild() const;
    /** The first of its contents with this key, or null. */
    const Clause* find(const std::string& wanted) const;
};

/** The whole text as one block. Throws std::runtime_error if its braces do not match, or nest too deeply. */
Clause parseSyntax(const std::string& text);

}
