// XML documents, through libxml2.

#pragma once

#include <libxml/tree.h>

#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace svg {

using Element = const xmlNode;
using Declarations = std::vector<std::pair<std::string, std::string>>;

class Document
{
public:
    /** Opens no file and no connection. Only a trusted text may have no limits on its sizes. Throws. */
    explicit Document(const std::string& text, bool isTrusted = false);

    Element& root() const { return *xmlDocGetRootElement(_document.get()); }
    /** The first element with this id, or null. */
    Element* find(const std::string& id) const;
    /** In the order of the text. */
    const std::vector<Element*>& elements() const { return _elements; }

private:
    std::shared_ptr<xmlDoc> _document;
    std::vector<Element*> _elements;
    std::map<std::string, Element*> _elementOfId;
};

/** Without its prefix. */
std::string_view nameOf(Element& element);
std::vector<Element*> childrenOf(Element& element);
/** The attribute in no namespace, except that "href" may be XLink's. Empty if there is none. */
std::string attributeOf(Element& element, const char* name);
/** An entry of its style, or else an attribute. */
std::string propertyOf(Element& element, const char* name);
/** Its attributes that are in no namespace, and then the entries of its style. */
Declarations propertiesOf(Element& element);
std::string textOf(Element& element);

/** Each `name: value` of a style attribute or of a style sheet. */
Declarations declarationsIn(std::string css);
/** What stands in the first url(...), or nothing. */
std::string urlIn(std::string_view value);
std::string trimmed(std::string_view text);

/** An error at the element's line. */
std::runtime_error errorAt(Element& element, const std::string& cause);

}
