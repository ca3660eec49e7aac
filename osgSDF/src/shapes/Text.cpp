#include <osgSDF/Text>

#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/profile/Curves.h>
#include <osgSDF/src/profile/Font.h>

namespace osgSDF {
namespace {

constexpr std::size_t longestString = 10000;

void move(NamedNumbers& commands, const osg::Vec2d& by, double scale = 1.0)
{
    for (auto& command : commands)
        for (std::size_t i = 0; i < command.second.size(); ++i)
            command.second[i] = (command.second[i] + by[static_cast<int>(i % 2)]) * scale;
}

/** Throws Error. */
NamedNumbers commandsOf(const Text& text)
{
    if (text.getString().size() > longestString)
        throw Error("The String of a Text passes the limit of " + std::to_string(longestString) + " bytes.", "String");
    const AnyValue font = declaredTypeOf(text).find("Font")->get(text);
    ShapedText shaped =
        shapeText(text.getString(), font.entries.empty() ? nullptr : font.entries.data(), text.getSpacing());
    NamedNumbers all;
    double baseline = 0.0;
    for (auto& [commands, advance] : shaped.lines)
    {
        move(commands, {-0.5 * static_cast<int>(text.getAlign()) * advance, baseline});
        all.insert(all.end(), commands.begin(), commands.end());
        baseline -= shaped.lineHeight * text.getLineSpacing();
    }
    double anchor = 0.0;
    if (const VerticalAlignment alignment = text.getVerticalAlign(); alignment != VerticalAlignment::Baseline)
    {
        osg::BoundingBoxd ink;
        for (const Polyline& line : polylinesOf(all, 0.0))
            ink.expandBy(boxOf({line.points}));
        anchor = alignment == VerticalAlignment::Bottom ? ink.yMin()
                 : alignment == VerticalAlignment::Top  ? ink.yMax()
                                                        : ink.center().y();
    }
    move(all, {0.0, -anchor}, text.getSize());
    return all;
}

}

NamedNumbers Text::getPathData() const
try
{
    return commandsOf(*this);
}
catch (const std::exception& error)
{
    OSG_WARN << "osgSDF: " << error.what() << std::endl;
    return {};
}

void Text::describe(ShapeType& type) const
{
    type.add("String", _string);
    type.addFile("Font", _font, fontEntry);
    type.addLength("Size", _size);
    type.addChoice("Align", _align, {"Left", "Center", "Right"});
    type.addChoice("VerticalAlign", _verticalAlign, {"Baseline", "Bottom", "Center", "Top"});
    type.add("Spacing", _spacing, Property::Range::NotNegative);
    type.add("LineSpacing", _lineSpacing, Property::Range::NotNegative);
    type.region = [](const Shape& shape, double tolerance) {
        return filledPath(commandsOf(static_cast<const Text&>(shape)), FillRule::NonZero, tolerance);
    };
    Profile::describe(type);
}

}
