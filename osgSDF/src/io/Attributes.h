#pragma once

#include <osgSDF/Shape>
#include <osgSDF/src/io/Keywords.h>
#include <osgSDF/src/io/Values.h>

#include <unordered_map>

// A shape's Material and Medium in a file: in a `Material { }` or `Medium { }` block, or in the short form, where their
// properties stand among those of the shape.

namespace osgSDF {

/** What one block gives. A Material block takes the properties of a Medium too. */
struct AttributeBlock
{
    Token keyword;
    osg::ref_ptr<Material> material = {};
    osg::ref_ptr<Medium> medium = {};
    /** It has an Id or a Use. */
    bool isShared = false;
    /** The number after UserData, or 0. */
    double userData = 0.0;

    Material* getOrCreateMaterial() { return (material ? material : material = new Material).get(); }
    Medium* getOrCreateMedium() { return (medium ? medium : medium = new Medium).get(); }
    /** Call it once the short form has been read, since the two cannot be mixed. Throws Error. */
    void applyTo(Shape& shape) const;
};

/** By the block's keyword and its Id, in lower case. */
using AttributeLabels = std::unordered_map<std::string, AttributeBlock>;

/** Its functions throw Error. */
class AttributeReader
{
public:
    AttributeReader(Tokenizer& tokens, const osgDB::Options* options, AttributeLabels& ofFile)
        : _tokens(tokens), _options(options), _labels(ofFile)
    {
    }

    /** Returns false if `token` is no such property. */
    bool readShortForm(const Token& token, Shape& shape, Keywords& given);
    /** Reads what follows the keyword Material or Medium. */
    AttributeBlock readBlock(const Token& keyword);
    /** Those that it has given expressions. */
    const std::vector<osg::ref_ptr<ShapeAttribute>>& withTerms() const { return _withTerms; }

private:
    template <class Holder>
    bool readProperty(const Token& token, Holder& holder, Keywords& given, bool takesMaterial);

    Tokenizer& _tokens;
    const osgDB::Options* _options;
    AttributeLabels& _labels;
    /** Those of them that this SDF block has given. */
    std::unordered_set<std::string> _own;
    std::vector<osg::ref_ptr<ShapeAttribute>> _withTerms;
};

/** Whether the short form would lose something of it: its sharing, its name, its user data or its Color. */
bool needsBlock(const ShapeAttribute& attribute);

/** Whether it has a container that holds anything. */
bool hasUserData(const osg::Object& object);

/** Reads the number that follows UserData. Throws Error. */
double readUserData(Tokenizer& tokens, const Token& keyword);

/** Whether an application has declared a kind or a property with one of the keywords that every shape has. */
bool isShadowed(const Shape& shape, std::string_view keyword);

}
