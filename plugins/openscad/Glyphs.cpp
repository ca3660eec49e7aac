// osgSDF::Text takes no direction, script or language, and spaces and aligns by other rules.

#include "Glyphs.h"

#include "Curves.h"
#include "Sweeps.h"

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include <hb-ft.h>
#include FT_OUTLINE_H

#include <algorithm>
#include <memory>

namespace scad {
namespace {

/** OpenSCAD's size is in points at 100 to the inch, and it advances and aligns by a little less than the font says. */
constexpr double emPerSize = 100.0 / 72.0, layoutFactor = 1000.0 / 1024.0;

/** An em in FreeType's 26.6 numbers: so fine that their rounding does not show. */
constexpr int unitsPerEm = 2048 * 64;

template <class Object, class Release>
std::unique_ptr<Object, Release> own(Object* object, Release release)
{
    return {object, release};
}

const FcChar8* asFontconfig(const char* text)
{
    return reinterpret_cast<const FcChar8*>(text);
}

/** The file, and the index of the face in it. */
std::pair<std::string, int> findFont(const Statement& statement, Context& context)
{
    if (!context.fontconfig)
        context.fontconfig = own(FcInitLoadConfigAndFonts(), FcConfigDestroy);
    auto* const config = static_cast<FcConfig*>(context.fontconfig.get());
    const std::string name = statement.text("font");
    const auto wanted =
        own(FcNameParse(asFontconfig(name.empty() ? "Liberation Sans:style=Regular" : name.c_str())), FcPatternDestroy);
    if (!wanted)
        throw Error(excerpt(name) + " is no font's name.");
    FcChar8* text = nullptr;
    const bool hasFamily = FcPatternGetString(wanted.get(), FC_FAMILY, 0, &text) == FcResultMatch;
    const std::string family = hasFamily ? reinterpret_cast<const char*>(text) : "";
    FcPatternAddBool(wanted.get(), FC_OUTLINE, FcTrue);
    FcPatternAddBool(wanted.get(), FC_SCALABLE, FcTrue);
    FcConfigSubstitute(config, wanted.get(), FcMatchPattern);
    FcDefaultSubstitute(wanted.get());
    FcResult result = FcResultNoMatch;
    const auto found = own(FcFontMatch(config, wanted.get(), &result), FcPatternDestroy);
    if (!found || FcPatternGetString(found.get(), FC_FILE, 0, &text) != FcResultMatch)
        throw Error("No font is installed.");
    std::pair<std::string, int> font(reinterpret_cast<const char*>(text), 0);
    FcPatternGetInteger(found.get(), FC_INDEX, 0, &font.second);

    bool isSame = !hasFamily;
    for (int i = 0; !isSame && FcPatternGetString(found.get(), FC_FAMILY, i, &text) == FcResultMatch; ++i)
        isSame = FcStrCmpIgnoreCase(text, asFontconfig(family.c_str())) == 0;
    if (!isSame)
        context.report(context.notices, statement,
                       "The font " + excerpt(family) + " is not installed. " + excerpt(font.first) + " stands in.");
    return font;
}

std::vector<Ring> ringsOf(FT_Outline& outline, unsigned steps)
{
    struct Pen
    {
        std::vector<Ring> rings;
        unsigned steps;

        static int draw(void* self, std::initializer_list<const FT_Vector*> points)
        {
            Pen& pen = *static_cast<Pen*>(self);
            Ring controls;
            for (const FT_Vector* point : points)
                controls.emplace_back(static_cast<double>(point->x), static_cast<double>(point->y));
            addBezier(pen.rings.back(), controls, controls.size() == 1 ? 1 : pen.steps);
            return 0;
        }
    } pen{{}, steps};
    using Point = const FT_Vector*;
    const FT_Outline_Funcs functions = {
        [](Point to, void* self) {
            static_cast<Pen*>(self)->rings.push_back({{static_cast<double>(to->x), static_cast<double>(to->y)}});
            return 0;
        },
        [](Point to, void* self) { return Pen::draw(self, {to}); },
        [](Point control, Point to, void* self) {
            return Pen::draw(self, {control, to});
        },
        [](Point first, Point second, Point to, void* self) {
            return Pen::draw(self, {first, second, to});
        },
        0,
        0};
    FT_Outline_Decompose(&outline, &functions, &pen);
    return std::move(pen.rings);
}

/** `shifts` go with the words. The first is the default. */
double alignment(const Statement& text, const char* argument,
                 std::initializer_list<std::pair<const char*, double>> shifts)
{
    const std::string word = text.text(argument, shifts.begin()->first);
    for (const auto& [known, shift] : shifts)
        if (word == known)
            return shift;
    throw Error(std::string(argument) + " cannot be " + excerpt(word) + ".");
}

}

Region glyphsOf(const Statement& text, Context& context)
{
    const std::string string = text.text("text");
    const double size = text.number("size", 10.0), spacing = text.number("spacing", 1.0);
    if (string.size() > 4000)
        throw Error("It is over 4,000 bytes long.");
    if (string.empty() || size <= 0.0)
        return {};
    const auto [file, index] = findFont(text, context);
    context.spend(2000); // For loading the font.
    FT_Library freetype = nullptr;
    FT_Face face = nullptr;
    const bool hasStarted = FT_Init_FreeType(&freetype) == 0;
    const auto library = own(freetype, FT_Done_FreeType);
    if (!hasStarted || FT_New_Face(freetype, file.c_str(), index, &face) != 0 ||
        FT_Set_Char_Size(face, 0, unitsPerEm, 72, 72) != 0)
        throw Error("Cannot read the font " + excerpt(file) + ".");

    const auto font = own(hb_ft_font_create(face, nullptr), hb_font_destroy);
    const auto buffer = own(hb_buffer_create(), hb_buffer_destroy);
    hb_buffer_add_utf8(buffer.get(), string.data(), static_cast<int>(string.size()), 0, -1);
    hb_buffer_set_direction(buffer.get(), hb_direction_from_string(text.text("direction").c_str(), -1));
    hb_buffer_set_script(buffer.get(), hb_script_from_string(text.text("script").c_str(), -1));
    const std::string language = text.text("language");
    hb_buffer_set_language(buffer.get(), hb_language_from_string(language.empty() ? "en" : language.c_str(), -1));
    hb_buffer_guess_segment_properties(buffer.get());
    hb_shape(font.get(), buffer.get(), nullptr, 0);
    unsigned count = 0;
    const hb_glyph_info_t* glyphs = hb_buffer_get_glyph_infos(buffer.get(), &count);
    const hb_glyph_position_t* positions = hb_buffer_get_glyph_positions(buffer.get(), nullptr);

    const unsigned steps = std::clamp(Fineness(text).sides(size) / 8 + 1, 2u, 32u);
    std::vector<Ring> rings;
    osg::Vec2d pen;
    double ascent = 0.0, descent = 0.0, widest = 0.0;
    for (unsigned i = 0; i < count; ++i)
    {
        if (glyphs[i].codepoint == 0 ||
            FT_Load_Glyph(face, glyphs[i].codepoint, FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP))
            throw Error("The font " + excerpt(file) + " has no glyph for byte " +
                        std::to_string(glyphs[i].cluster + 1) + " of " + excerpt(string) + ".");
        FT_BBox box;
        FT_Outline_Get_CBox(&face->glyph->outline, &box);
        ascent = std::max(ascent, static_cast<double>(box.yMax));
        descent = std::min(descent, static_cast<double>(box.yMin));
        widest = std::max(widest, static_cast<double>(box.xMax - box.xMin));
        const osg::Vec2d origin = (pen + osg::Vec2d(positions[i].x_offset, positions[i].y_offset)) * layoutFactor;
        append(rings, transformed(fillNonZero(ringsOf(face->glyph->outline, steps)),
                                  osg::Matrixd::translate(origin.x(), origin.y(), 0.0)));
        pen += osg::Vec2d(positions[i].x_advance, positions[i].y_advance) * spacing;
    }

    const bool isVertical = HB_DIRECTION_IS_VERTICAL(hb_buffer_get_direction(buffer.get()));
    const double width = isVertical ? widest : pen.x();
    const double top = isVertical ? pen.y() : ascent, bottom = isVertical ? 0.0 : descent;
    const double x = alignment(text, "halign", {{"left", 0.0}, {"center", width / 2.0}, {"right", width}});
    const double y = alignment(text, "valign",
                               {{"baseline", 0.0}, {"bottom", bottom}, {"center", (top + bottom) / 2.0}, {"top", top}});
    const double scale = size * emPerSize / unitsPerEm;
    return fillNonZero(
        transformed(std::move(rings), osg::Matrixd::translate(-x * layoutFactor, -y * layoutFactor, 0.0) *
                                          osg::Matrixd::scale(scale, scale, 1.0)));
}

}
