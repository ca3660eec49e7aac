#include "Xml.h"

#include <libxml/entities.h>
#include <libxml/parser.h>

#include <algorithm>
#include <array>

namespace svg {
namespace {

const char* charsOf(const xmlChar* text)
{
    return text ? reinterpret_cast<const char*>(text) : "";
}

std::string take(xmlChar* text)
{
    const std::unique_ptr<xmlChar, xmlFreeFunc> owner(text, xmlFree);
    return charsOf(text);
}

std::shared_ptr<xmlDoc> parse(const std::string& text, int options)
{
    struct FirstError
    {
        int line = 0;
        std::array<char, 200> message{};
    } first;
    const std::shared_ptr<xmlParserCtxt> parser(xmlNewParserCtxt(), xmlFreeParserCtxt);
    if (!parser)
        throw std::bad_alloc();
    parser->_private = &first;
    // The error is const from libxml2 2.12 on.
    parser->sax->serror = [](void* context, auto* error) {
        auto* own = static_cast<FirstError*>(static_cast<xmlParserCtxt*>(context)->_private);
        if (!own || error->level < XML_ERR_ERROR || !error->message || own->message[0] != 0)
            return;
        own->line = error->line;
        std::string_view(error->message).copy(own->message.data(), own->message.size() - 1);
    };
    std::shared_ptr<xmlDoc> document(xmlCtxtReadMemory(parser.get(), text.data(), text.size(), nullptr, nullptr,
                                                       options | XML_PARSE_NONET | XML_PARSE_BIG_LINES),
                                     xmlFreeDoc);
    if (document && xmlDocGetRootElement(document.get()))
        return document;
    std::string message = trimmed(first.message.data());
    message.resize(std::min(message.find('\n'), message.size()));
    throw std::runtime_error("line " + std::to_string(std::max(first.line, 1)) +
                             ": It is not well-formed XML: " + (message.empty() ? "It is empty" : message) + ".");
}

/** Throws if one of them names a file. */
bool hasEntities(const xmlDoc& document)
{
    bool hasAny = false;
    for (const xmlNode* node = document.intSubset ? document.intSubset->children : nullptr; node; node = node->next)
        if (node->type == XML_ENTITY_DECL)
        {
            hasAny = true;
            if (reinterpret_cast<const xmlEntity*>(node)->etype != XML_INTERNAL_GENERAL_ENTITY)
                throw std::runtime_error("Its entity \"" + std::string(charsOf(node->name)) +
                                         "\" is external or is a parameter entity, and those are not read.");
        }
    return hasAny;
}

}

Document::Document(const std::string& text, bool isTrusted)
{
    xmlInitParser();
    _document = parse(text, isTrusted ? XML_PARSE_HUGE : 0);
    if (hasEntities(*_document))
        _document = parse(text, XML_PARSE_NOENT);
    for (std::vector<Element*> pending{&root()}; !pending.empty();)
    {
        Element& element = *_elements.emplace_back(pending.back());
        pending.pop_back();
        if (std::string id = attributeOf(element, "id"); !id.empty())
            _elementOfId.emplace(std::move(id), &element);
        const std::vector<Element*> children = childrenOf(element);
        pending.insert(pending.end(), children.rbegin(), children.rend());
    }
}

Element* Document::find(const std::string& id) const
{
    const auto entry = _elementOfId.find(id);
    return entry == _elementOfId.end() ? nullptr : entry->second;
}

std::string_view nameOf(Element& element)
{
    return charsOf(element.name);
}

std::vector<Element*> childrenOf(Element& element)
{
    std::vector<Element*> children;
    for (Element* child = element.children; child; child = child->next)
        if (child->type == XML_ELEMENT_NODE)
            children.push_back(child);
    return children;
}

std::string attributeOf(Element& element, const char* name)
{
    const auto* key = reinterpret_cast<const xmlChar*>(name);
    xmlChar* value = xmlGetNoNsProp(&element, key);
    if (!value && std::string_view(name) == "href")
        value = xmlGetNsProp(&element, key, reinterpret_cast<const xmlChar*>("http://www.w3.org/1999/xlink"));
    return trimmed(take(value));
}

std::string propertyOf(Element& element, const char* name)
{
    const Declarations style = declarationsIn(attributeOf(element, "style"));
    const auto entry = std::find_if(style.rbegin(), style.rend(), [&](const auto& each) { return each.first == name; });
    return entry == style.rend() ? attributeOf(element, name) : entry->second;
}

Declarations propertiesOf(Element& element)
{
    Declarations all;
    for (const xmlAttr* attribute = element.properties; attribute; attribute = attribute->next)
        if (const std::string name = charsOf(attribute->name); !attribute->ns && name != "style")
            all.emplace_back(name, trimmed(take(xmlNodeListGetString(element.doc, attribute->children, 1))));
    const Declarations style = declarationsIn(attributeOf(element, "style"));
    all.insert(all.end(), style.begin(), style.end());
    return all;
}

std::string textOf(Element& element)
{
    return take(xmlNodeGetContent(&element));
}

Declarations declarationsIn(std::string css)
{
    for (std::size_t open = 0; (open = css.find("/*", open)) != css.npos;)
    {
        const std::size_t length = std::min(css.find("*/", open + 2), css.size() - 2) + 2 - open;
        css.replace(open, length, length, ' ');
    }
    Declarations all;
    for (std::size_t start = 0; start < css.size();)
    {
        const std::size_t end = std::min(css.find_first_of(";{}", start), css.size());
        const std::string_view entry = std::string_view(css).substr(start, end - start);
        // What stands before a brace is a selector.
        if (const std::size_t colon = entry.find(':'); colon != entry.npos && css[end] != '{')
        {
            std::string name = trimmed(entry.substr(0, colon));
            for (char& letter : name)
                letter += letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0;
            const std::string_view value = entry.substr(colon + 1);
            all.emplace_back(name, trimmed(value.substr(0, value.find('!'))));
        }
        start = end + 1;
    }
    return all;
}

std::string urlIn(std::string_view value)
{
    const std::size_t open = value.find("url(");
    if (open == value.npos)
        return {};
    value.remove_prefix(open + 4);
    const std::string url = trimmed(value.substr(0, value.find(')')));
    return url.size() >= 2 && (url[0] == '"' || url[0] == '\'') ? url.substr(1, url.size() - 2) : url;
}

std::string trimmed(std::string_view text)
{
    constexpr const char* space = " \t\r\n";
    const std::size_t first = text.find_first_not_of(space);
    return first == text.npos ? "" : std::string(text.substr(first, text.find_last_not_of(space) + 1 - first));
}

std::runtime_error errorAt(Element& element, const std::string& cause)
{
    return std::runtime_error("line " + std::to_string(xmlGetLineNo(&element)) + ": " + cause);
}

}
