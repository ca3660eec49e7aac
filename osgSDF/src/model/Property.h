#pragma once

#include <osgSDF/PropertyOwner>
#include <osgSDF/src/mesh/import/Model.h>
#include <osgSDF/src/model/Expression.h>
#include <osgSDF/src/util/Error.h>
#include <osgSDF/src/util/Text.h>

#include <map>

// Reflection for the typed members of a PropertyOwner. Files, setters and <osgSDF/Properties> all go through it.

namespace osgDB {
class Options;
}

namespace osgSDF {

/** No length, factor or angle is larger, so their squares fit in a float. */
constexpr double largestNumber = 1e15;

class Voxels;

/** One occurrence of a property of variable size: a text, a list, an image, a model or a volume. */
struct Entry
{
    /** The text, or the name of a file or of a uniform. */
    std::string text = {};
    std::vector<double> numbers = {};
    /** What a text file holds. */
    std::string content = {};
    std::shared_ptr<const Raster> raster = {};
    std::shared_ptr<const Model> model = {};
    /** Where the file was found. Empty if that was not on disk. */
    std::string path = {};
    std::shared_ptr<const Voxels> voxels = {};
    /** What Property::load has made of the file. */
    std::shared_ptr<const void> loaded = {};
};

/** One number of a property that an expression gives. */
struct Term
{
    /** Into AnyValue::entries, if there are any, and then into the numbers. */
    std::size_t entry;
    std::size_t index;
    ExpressionPtr expression;
    /** Where it was read, for errors. */
    std::size_t line = 0;

    bool operator<(const Term& other) const { return std::pair(entry, index) < std::pair(other.entry, other.index); }
    bool operator==(const Term& other) const
    {
        return entry == other.entry && index == other.index && expression == other.expression;
    }
};
/** In rising order. */
using Terms = std::vector<Term>;

/** The terms of one PropertyOwner, by keyword. No list is empty. */
struct Bindings : std::map<std::string_view, Terms>
{
};

/** The value of any property, with its C++ type erased. The property's kind says which of the first two it uses. */
struct AnyValue
{
    using Numbers = std::array<double, 4>;

    Numbers numbers = {};
    std::vector<Entry> entries = {};
    /** False for an Inheritable that is inherited. */
    bool isSet = true;
    /** Property::get leaves these out. */
    Terms terms = {};

    /** The number that a term gives, or null if there is no such number. */
    double* find(const Term& term);
};

/** One property of a class: its keyword, its syntax, its range and the member that holds it. */
struct Property
{
    enum class Kind
    {
        // These use AnyValue::numbers.
        Number,
        Span, ///< Two numbers, the lower first.
        Pair,
        Vector,
        Scale,  ///< Three numbers, for which one may stand.
        Color,  ///< Four numbers, of which the last may be left out.
        Choice, ///< An index into `words`.
        Flags,  ///< A bit for each of `words`.
                // These use AnyValue::entries.
        Text,
        File,   ///< The name of a text file, and what it holds.
        Image,  ///< The name of an image file, or its pixels.
        Model,  ///< The name of a model's file, and its triangles.
        Volume, ///< The name of a 3D image's file, or its voxels.
        Loaded, ///< The name of a file, and what `load` makes of it. It cannot be embedded.
        List,
        Lists,   ///< A list that may be given many times.
        Named,   ///< A name and its numbers, which may be given once for each name.
        Commands ///< Any sequence of `words`, each with its numbers.
    };
    enum class Range
    {
        Any,
        NotNegative,
        Positive,
        NotZero,
        Fraction,
        Whole
    };

    /** What a list consists of. The items of an image are the pixels along one side. */
    struct Items
    {
        /** One word for each number of an item, as in "x y z radius". */
        std::string_view form;
        std::size_t fewest = 0;
        std::size_t most = 0;
        /** A further check of a list that is not empty, or null. It calls Property::require. */
        void (*check)(const Property&, const std::vector<double>&) = nullptr;

        std::size_t stride() const { return 1 + std::count(form.begin(), form.end(), ' '); }
    };

    /** Where the member lies in its owner, and how its C++ type converts. */
    struct Member
    {
        std::ptrdiff_t offset = 0;
        AnyValue (*read)(const void* member) = nullptr;
        void (*write)(void* member, AnyValue&& value) = nullptr;
        void (*copy)(const void* from, void* to) = nullptr;
        /** Interprets `offset` for a member that lies outside its owner, or is null. */
        void* (*locate)(PropertyOwner& owner, std::ptrdiff_t offset) = nullptr;
    };

    std::string_view keyword;
    Kind kind;
    Range range = Range::Any;
    std::vector<std::string_view> words = {};
    double least = -largestNumber;
    double most = largestNumber;
    Items items = {};
    /** The power of length in its numbers: 1 for a length, and -1 for something per length. */
    int dimension = 0;
    /** A Color whose alpha must be 1. */
    bool isOpaque = false;
    /** It may be typed in hexadecimal, as node masks are. */
    bool isMask = false;
    /** A Span of angles, which may start above its end. */
    bool wraps = false;
    /** One of the RenderSettings whose shader code is left out while it is 0. There is room for eight. */
    bool isEffect = false;
    /** A kind of shape, or one of its properties, may have the same keyword. That one then comes first. */
    bool mayBeShadowed = false;
    /** The first format Version that has it. */
    int version = 1;
    /** For Kind::Loaded. Throws Error. */
    Entry (*load)(const std::string& name, const osgDB::Options* options) = nullptr;
    /** For Kind::Commands: the numbers of each word, as in "x y". A word may have several such groups. */
    std::vector<std::string_view> forms = {};
    AnyValue defaults = {};
    Member member = {};

    /** Narrows the range, as the property is declared. */
    Property& between(double low, double high);

    bool hasEntries() const { return kind >= Kind::Text; }
    bool mayRepeat() const { return kind == Kind::Lists || kind == Kind::Named; }
    /** How many of AnyValue::numbers it uses. */
    unsigned count() const;

    /** "must be one of", and the words. */
    std::string wordRule() const;
    /** Throws an Error such as "Radius must not be negative." unless `holds`. */
    void require(bool holds, std::string_view rule) const;
    /** These throw Error if the value is out of range. */
    void check(const AnyValue& value) const;
    void check(const Entry& entry) const;

    AnyValue get(const PropertyOwner& owner) const { return member.read(addressIn(owner)); }
    /**
     * Does not check the value. Tells the owner, unless it has these numbers already. If the value has no terms, each
     * number that does not change keeps its own.
     */
    void set(PropertyOwner& owner, AnyValue value) const;
    const Terms& termsOf(const PropertyOwner& owner) const;
    /** Leaves the numbers as they are, and tells the owner. */
    void setTerms(PropertyOwner& owner, Terms terms) const;
    static bool hasTerms(const PropertyOwner& owner) { return owner._bindings != nullptr; }
    /** Whether a file can leave it out. */
    bool isDefault(const AnyValue& value) const;
    void* addressIn(const PropertyOwner& owner) const;
};

}
