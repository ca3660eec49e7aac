#pragma once

// The syntax tree of a .csg file.

#include <osg/Matrixd>

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace scad {

constexpr std::size_t mostBytes = std::size_t{64} << 20;
constexpr double largestNumber = 1e9;

/** Why a file is refused. It never leaves the plugin. */
struct Error : std::runtime_error
{
    using std::runtime_error::runtime_error;
};

/** One whose message already starts with a line of the .csg. */
struct PlacedError : Error
{
    using Error::Error;
};

struct Value
{
    using List = std::vector<Value>;
    /** The first is `undef`. */
    std::variant<std::monostate, bool, double, std::string, List> content;

    // These throw if it is of another type. A number is finite, and no larger than largestNumber.
    double number() const;
    const List& list() const;
    std::vector<double> numbers(std::size_t least, std::size_t most) const;
    /** Throws unless it is a whole number below `count`. */
    unsigned index(std::size_t count) const;
};

enum class Kind
{
    Cube,
    Sphere,
    Cylinder,
    Polyhedron,
    Surface,
    ImportedSolid,
    LinearExtrude,
    RotateExtrude,

    Square,
    Circle,
    Polygon,
    Text,
    ImportedDrawing,
    Offset,
    Projection,

    Union,
    Difference,
    Intersection,
    Hull,
    Minkowski,
    Multmatrix,
    Resize,
    Color
};

struct Statement
{
    Kind kind = Kind::Union;
    std::string_view name = "group";
    unsigned line = 1;
    /** 2 or 3, or 0 if it holds no geometry. All of its children that have any agree on theirs. */
    int dimension = 0;
    /** One that was given by position has its usual name. */
    std::vector<std::pair<std::string, Value>> arguments;
    std::vector<Statement> children;

    /** Null if it is missing or `undef`. */
    const Value* find(std::string_view argument) const;

    // These throw if the argument is of another type.
    double number(std::string_view argument, double otherwise) const;
    bool flag(std::string_view argument) const;
    std::string text(std::string_view argument, const char* otherwise = "") const;
    /** Of `count` numbers, filled up with `otherwise`. A single number stands for all. */
    osg::Vec3d vector(std::string_view argument, std::size_t count, double otherwise) const;
    const Value::List& list(std::string_view argument) const;

    /** "line 3: cube", for messages. */
    std::string place() const;
};

/** Takes the whole text or nothing, in any locale. It must be finite, and no larger than largestNumber. */
std::optional<double> toNumber(std::string_view text);

/** In lower case, with no dot. */
std::string extensionOf(const std::string& file);

/** Cut short, and with no control characters, for a message. */
std::string excerpt(std::string_view text);

}
