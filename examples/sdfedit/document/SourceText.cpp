#include "SourceText.h"

#include "Syntax.h"
#include "Typing.h"

#include <osgSDF/Properties>

#include <osgDB/FileNameUtils>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <unordered_map>

namespace sdfedit {
namespace {

using Clauses = std::vector<const Clause*>;

Clauses childrenOf(const Clause& block)
{
    Clauses children;
    for (const Clause& clause : block.contents)
        if (clause.isChild())
            children.push_back(&clause);
    return children;
}

/** By their key, and by how many of that key come before. Labels and OSG's numbers for its objects are left out. */
using Properties = std::map<std::pair<std::string, int>, const Clause*>;

Properties propertiesOf(const Clause& block)
{
    Properties properties;
    std::map<std::string, int> counts;
    for (const Clause& clause : block.contents)
        if (!clause.isChild() && clause.key != "id" && clause.key != "uniqueid")
            properties[{clause.key, counts[clause.key]++}] = &clause;
    return properties;
}

/** What a shape's property has when it is left out. Empty if that is not plain numbers. */
std::vector<std::string> defaultsOf(const Clause& block, const Clause& property)
{
    const osg::ref_ptr<osgSDF::Shape> shape = osgSDF::createShape(block.key);
    const osgSDF::PropertyValues values = shape ? osgSDF::getProperty(*shape, property.key) : osgSDF::PropertyValues();
    std::vector<std::string> texts;
    const bool isNumeric = !property.values.empty() && property.values[0][0] < 'A';
    for (std::size_t i = 0;
         isNumeric && values.size() == 1 && i < std::min(values[0].numbers.size(), property.values.size()); ++i)
        texts.push_back(digitsOf(values[0].numbers[i]));
    return texts.size() <= 3 ? texts : std::vector<std::string>();
}

/** The typed Material or Medium block that a new property of a shape belongs in, or null. */
const Clause* attributeBlockFor(const Clause& shape, const Clause& property)
{
    const auto has = [&](const osg::Object& attribute) {
        const std::vector<osgSDF::PropertyInfo> all = osgSDF::getProperties(attribute);
        return property.key != "color" && std::any_of(all.begin(), all.end(), [&](const osgSDF::PropertyInfo& info) {
                   return osgDB::equalCaseInsensitive(info.keyword, property.key);
               });
    };
    return has(osgSDF::Material::getDefault()) ? shape.find("material")
           : has(osgSDF::Medium::getDefault()) ? shape.find("medium")
                                               : nullptr;
}

/** Replacements within one stretch of a text. */
class Splices
{
public:
    explicit Splices(std::string_view text) : _text(text) {}

    void replace(std::string_view old, std::string text)
    {
        _all.emplace(old.data(), std::pair(old.size(), std::move(text)));
    }
    void insert(const char* at, std::string text) { _all.emplace(at, std::pair(0, std::move(text))); }

    std::string result() const
    {
        std::string text;
        const char* done = _text.data();
        for (const auto& [at, splice] : _all)
        {
            text.append(done, std::max(at, done)).append(splice.second);
            done = std::max(done, at + splice.first);
        }
        return text.append(done, _text.data() + _text.size());
    }

private:
    std::string_view _text;
    std::multimap<const char*, std::pair<std::size_t, std::string>> _all;
};

/** The spaces with which the line of a place begins. The text begins with a header, so a line has a break before it. */
std::string_view indentAt(const char* place)
{
    while (place[-1] != '\n')
        --place;
    return {place, std::strspn(place, " \t")};
}

bool startsLine(const Clause& clause)
{
    const std::string_view indent = indentAt(clause.begin());
    return indent.data() + indent.size() == clause.begin();
}

/** Where its line ends, if nothing but a comment follows it. Otherwise null. */
const char* endOfOwnLine(const char* after)
{
    const std::string_view rest(after, std::strcspn(after, "\r\n"));
    const std::size_t next = rest.find_first_not_of(" \t");
    return next == rest.npos || rest[next] == '#' || rest.substr(next, 2) == "//" ? after + rest.size() : nullptr;
}

/** Moves all but the first line from one indent to another. Strings stay as they are. */
std::string reindented(const std::string& text, std::string_view from, std::string_view to)
{
    std::string result;
    bool inString = false;
    for (std::size_t i = 0; i < text.size(); ++i)
    {
        result += text[i];
        if (inString && text[i] == '\\' && i + 1 < text.size())
            result += text[++i];
        else if (text[i] == '"')
            inString = !inString;
        else if (text[i] == '\n' && !inString && text.compare(i + 1, from.size(), from) == 0)
            result.append(to), i += from.size();
    }
    return result;
}

class Merger
{
public:
    Merger(const Clause& typed, const Clause& before, std::string newline) : _newline(std::move(newline))
    {
        pairUp(typed, before);
    }

    /** The text of `typed`, with the changes from `before` to `after`. */
    std::string merged(const Clause& typed, const Clause& before, const Clause& after)
    {
        Splices splices(typed.whole);
        changeValues(splices, typed, before.values, after.values);
        if (after.key == "use")
            splices.replace(typed.values.at(0), labelFor(after, typed.values[0]));
        if (const Clause* id = after.find("id"); id && typed.find("id"))
        {
            // A copy of a block cannot have its label too.
            const std::string_view label = typed.find("id")->values.at(0);
            splices.replace(label, _merged.insert(&typed).second ? _labels[id->values.at(0)] = label : newLabel(*id));
        }
        else if (id)
            splices.insert(typed.brace + 1, " Id " + newLabel(*id));
        if (const Clause* id = after.find("uniqueid"); id && typed.find("uniqueid"))
            _numbers[id->values.at(0)] = typed.find("uniqueid")->values.at(0);
        // A Use is the same whatever it names, so those below are looked at even if the hashes agree.
        changeProperties(splices, typed, before, after);
        changeChildren(splices, typed, before, after);
        return splices.result();
    }

private:
    void pairUp(const Clause& typed, const Clause& before)
    {
        for (const char* key : {"id", "uniqueid"})
            if (const Clause* id = typed.find(key); id && !id->values.empty())
                _taken.insert(std::string(id->values[0]));
        if (before.brace && before.isChild())
            _unchanged.emplace(before.hash, std::pair(&typed, &before));
        const Clauses own = childrenOf(typed), written = childrenOf(before);
        for (std::size_t i = 0; own.size() == written.size() && i < own.size(); ++i)
            pairUp(*own[i], *written[i]);
        for (const Clause& clause : before.contents)
            if (const Clause* same = clause.brace && !clause.isChild() ? typed.find(clause.key) : nullptr)
                pairUp(*same, clause);
    }

    std::string newLabel(const Clause& id)
    {
        std::string label(id.values.at(0));
        while (!_taken.insert(label).second)
            label += '_';
        return _labels[id.values[0]] = label;
    }

    /** OSG's number for an object. A shared one has it at each use. */
    std::string numberFor(std::string_view written)
    {
        std::string& number = _numbers[written];
        for (int next = 1; number.empty(); ++next)
            number = _taken.insert(std::to_string(next)).second ? std::to_string(next) : "";
        return number;
    }

    std::string labelFor(const Clause& use, std::string_view otherwise) const
    {
        const auto found = _labels.find(use.values.at(0));
        return found == _labels.end() ? std::string(otherwise) : found->second;
    }

    /** The text of something new, at an indent. What has only been moved into it stays as it was typed. */
    std::string written(const Clause& clause, std::string_view indent, bool isNested = false)
    {
        std::vector<std::pair<const Clause*, const Clause*>> candidates;
        if (const auto known = _unchanged.find(clause.hash); known != _unchanged.end())
            candidates.push_back(known->second);
        // It may have been both edited and wrapped.
        std::copy_if(_orphans.begin(), _orphans.end(), std::back_inserter(candidates),
                     [&](const auto& orphan) { return isNested && orphan.second->key == clause.key; });
        for (const auto& [typed, before] : candidates)
            if (_used.insert(typed).second)
                return reindented(merged(*typed, *before, clause), indentAt(typed->begin()), indent);
        Splices splices(clause.whole);
        if (clause.key == "use" || clause.key == "id" || clause.key == "uniqueid")
            splices.replace(clause.values.at(0), clause.key == "use"  ? labelFor(clause, clause.values[0])
                                                 : clause.key == "id" ? newLabel(clause)
                                                                      : numberFor(clause.values[0]));
        for (const Clause& inner : clause.contents)
            splices.replace(inner.whole, written(inner, indentAt(inner.begin()), true));
        std::string text = reindented(splices.result(), indentAt(clause.begin()), indent);
        // OSG ends each line with a space.
        for (std::size_t at = 0; text.find('"') == text.npos && (at = text.find(" \n", at)) != text.npos;)
            text.replace(at, 2, _newline);
        return text;
    }

    template <class Text>
    static void changeValues(Splices& splices, const Clause& typed, const std::vector<std::string_view>& before,
                             const std::vector<Text>& after)
    {
        if (std::equal(before.begin(), before.end(), after.begin(), after.end()) || typed.key == "use")
            return;
        if (typed.values.size() == before.size() && before.size() == after.size())
        {
            for (std::size_t i = 0; i < after.size(); ++i)
                if (before[i] != after[i])
                    splices.replace(typed.values[i], std::string(after[i]));
            return;
        }
        if (typed.values.empty())
            throw std::runtime_error("A property has no values.");
        std::string text;
        for (const Text& value : after)
            text.append(text.empty() ? "" : " ").append(value);
        const char* const first = typed.values[0].data();
        splices.replace(
            {first, static_cast<std::size_t>(typed.values.back().data() - first) + typed.values.back().size()}, text);
    }

    /** With its line and the comment on that, if it has the line to itself. */
    static void remove(Splices& splices, const Clause& clause)
    {
        const char* first = clause.begin();
        const char* const lineEnd = startsLine(clause) ? endOfOwnLine(clause.end()) : nullptr;
        while (first[-1] == ' ' || first[-1] == '\t')
            --first;
        if (lineEnd)
            first -= first[-2] == '\r' ? 2 : 1;
        else if (startsLine(clause))
            first = clause.begin();
        splices.replace({first, static_cast<std::size_t>((lineEnd ? lineEnd : clause.end()) - first)}, "");
    }

    /** Puts a clause after `previous`, or first in the block. It gets a line of its own if its neighbour has one. */
    void add(Splices& splices, const Clause& block, const Clause* previous, const Clause& clause,
             const Clause* neighbour)
    {
        const char* const place = previous ? previous->end() : block.brace + 1;
        const char* const lineEnd = neighbour && startsLine(*neighbour) ? endOfOwnLine(place) : nullptr;
        const std::string indent(indentAt(lineEnd ? neighbour->begin() : block.begin()));
        splices.insert(lineEnd ? lineEnd : place, (lineEnd    ? _newline + indent
                                                   : previous ? "  "
                                                              : " ") +
                                                      written(clause, indent));
    }

    void changeProperties(Splices& splices, const Clause& typed, const Clause& before, const Clause& after)
    {
        Properties own = propertiesOf(typed);
        const Properties old = propertiesOf(before), now = propertiesOf(after);
        // The library writes a plain Material's properties among the shape's own.
        for (const char* key : {"material", "medium"})
            if (typed.find(key) && !before.find(key))
                own.merge(propertiesOf(*typed.find(key)));
        const auto lookUp = [](const Properties& all, const auto& key) {
            return all.count(key) != 0 ? all.at(key) : nullptr;
        };
        for (const auto& [key, was] : old)
        {
            const Clause* mine = now.count(key) == 0 ? lookUp(own, key) : nullptr;
            const std::vector<std::string> defaults = mine ? defaultsOf(typed, *was) : std::vector<std::string>();
            if (mine)
                defaults.empty() ? remove(splices, *mine) : changeValues(splices, *mine, was->values, defaults);
        }
        const Clause* previous = typed.find("uniqueid") ? typed.find("uniqueid") : typed.find("id");
        std::map<std::string, int> counts;
        for (const Clause& clause : after.contents)
        {
            const std::pair key(clause.key, counts[clause.key]++);
            if (now.count(key) == 0)
                continue;
            const Clause *mine = lookUp(own, key), *was = lookUp(old, key);
            if (mine && (mine->brace != nullptr) == (clause.brace != nullptr))
                splices.replace(mine->whole, merged(*mine, was ? *was : *mine, clause));
            else if (mine)
                splices.replace(mine->whole, written(clause, indentAt(mine->begin())));
            else if (const Clause* block = !was ? attributeBlockFor(typed, clause) : nullptr)
                add(splices, *block, block->contents.empty() ? nullptr : &block->contents.back(), clause, nullptr);
            else if (!was || was->hash != clause.hash)
                add(splices, typed, previous, clause,
                    previous             ? previous
                    : typed.key == "sdf" ? typed.contents.data()
                                         : nullptr);
            const bool isOwn = mine && mine >= typed.contents.data() && mine <= &typed.contents.back();
            previous = isOwn ? mine : previous;
        }
    }

    /** For each of `now`, the index of the one in `old` that it is or was, or -1. They keep their order. */
    static std::vector<int> align(const Clauses& old, const Clauses& now)
    {
        std::vector<int> matches(now.size(), -1);
        const auto pass = [&](auto areAlike) {
            for (std::size_t i = 0, from = 0; i < now.size(); ++i)
            {
                const auto next =
                    std::find_if(matches.begin() + i, matches.end(), [](int match) { return match >= 0; });
                const std::size_t limit = next == matches.end() ? old.size() : *next;
                for (std::size_t k = from; matches[i] < 0 && k < limit; ++k)
                    matches[i] = areAlike(*old[k], *now[i]) ? static_cast<int>(k) : -1;
                from = matches[i] < 0 ? from : matches[i] + 1;
            }
        };
        const auto holds = [](const Clause& outer, const Clause& inner) {
            return std::any_of(outer.contents.begin(), outer.contents.end(),
                               [&](auto& one) { return one.hash == inner.hash; });
        };
        pass([](const Clause& a, const Clause& b) { return a.hash == b.hash; });
        pass([&](const Clause& a, const Clause& b) {
            const Clauses children = childrenOf(a);
            return a.key == b.key && ((!holds(a, b) && !holds(b, a)) || (!children.empty() && holds(b, *children[0])));
        });
        return matches;
    }

    void changeChildren(Splices& splices, const Clause& typed, const Clause& before, const Clause& after)
    {
        const Clauses own = childrenOf(typed), old = childrenOf(before), now = childrenOf(after);
        if (own.size() != old.size() && before.hash == after.hash)
            return;
        if (own.size() != old.size())
            throw std::runtime_error("The text has other children than the scene.");
        const std::vector<int> matches = align(old, now);
        for (const int match : matches)
            _used.insert(match < 0 ? nullptr : own[match]);
        for (std::size_t i = 0; i < own.size(); ++i)
            if (_used.count(own[i]) == 0)
                _orphans.emplace_back(own[i], old[i]);
        const Clause* previous = nullptr;
        for (const Clause& clause : typed.contents)
            previous = own.empty() || &clause < own[0] ? &clause : previous;
        std::size_t next = 0;
        for (std::size_t i = 0; i < now.size(); ++i)
        {
            const bool isReplacement =
                matches[i] < 0 && next < own.size() &&
                std::find(matches.begin(), matches.end(), static_cast<int>(next)) == matches.end();
            for (; matches[i] > static_cast<int>(next); ++next)
                remove(splices, *own[next]);
            if (matches[i] < 0 && !isReplacement)
            {
                add(splices, typed, previous, *now[i], own.empty() ? previous : own[0]);
                continue;
            }
            previous = own[next];
            splices.replace(previous->whole, isReplacement ? written(*now[i], indentAt(previous->begin()))
                                                           : merged(*previous, *old[next], *now[i]));
            ++next;
        }
        for (; next < own.size(); ++next)
            remove(splices, *own[next]);
    }

    std::string _newline;
    /** The blocks as they were, typed and written, by their hash. */
    std::unordered_map<std::size_t, std::pair<const Clause*, const Clause*>> _unchanged;
    /** The typed blocks that have their place in the result, and those whose label has been written. */
    std::set<const Clause*> _used, _merged;
    /** Those that have left their parent, typed and written. */
    std::vector<std::pair<const Clause*, const Clause*>> _orphans;
    /** From the library's labels to those of the result. */
    std::map<std::string_view, std::string> _labels, _numbers;
    std::set<std::string> _taken;
};

}

std::string withChanges(const std::string& typed, const std::string& before, const std::string& after)
{
    if (before == after)
        return typed;
    const Clause own = parseSyntax(typed), old = parseSyntax(before), now = parseSyntax(after);
    if (typed.rfind("#Ascii", 0) != 0 || own.contents.size() != 1 || old.contents.size() != 1 ||
        now.contents.size() != 1)
        throw std::runtime_error("The text is not that of one scene.");
    return Merger(own, old, typed.find("\r\n") == typed.npos ? "\n" : "\r\n").merged(own, old, now);
}

}
