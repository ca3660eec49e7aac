#include <osgSDF/src/profile/Font.h>

#include <osgSDF/src/model/NamedFiles.h>

#include <osgDB/FileNameUtils>
#include <osgDB/fstream>
#include <osgText/Font>

#include <hb-ft.h>
#include FT_OUTLINE_H

#include <iomanip>
#include <sstream>

namespace osgSDF {
namespace {

constexpr std::streamoff maxFontBytes = 256 << 20;

template <class Object, class Result>
auto owned(Object* object, Result (*destroy)(Object*))
{
    return std::unique_ptr<Object, Result (*)(Object*)>(object, destroy);
}

/** It has a library of its own, since FreeType's are not safe from two threads. The bytes must outlive it. */
class Face
{
public:
    Face(std::string_view bytes, const std::string& name)
    {
        FT_Library library = nullptr;
        FT_Face face = nullptr;
        FT_Init_FreeType(&library);
        _library.reset(library);
        FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(bytes.data()), static_cast<FT_Long>(bytes.size()),
                           0, &face);
        _face.reset(face);
        if (!face || !FT_IS_SCALABLE(face) || face->units_per_EM == 0)
            throw Error("\"" + name + "\" is not a font with outlines.");
        // HarfBuzz then gives 64ths of the font's units.
        FT_Set_Char_Size(face, 0, FT_F26Dot6(64) * face->units_per_EM, 72, 72);
    }

    FT_Face get() const { return _face.get(); }

private:
    std::unique_ptr<FT_LibraryRec_, FT_Error (*)(FT_Library)> _library{nullptr, FT_Done_FreeType};
    std::unique_ptr<FT_FaceRec_, FT_Error (*)(FT_Face)> _face{nullptr, FT_Done_Face};
};

struct Pen
{
    template <class... Points>
    static int add(void* self, const char* word, Points... points)
    {
        Pen& pen = *static_cast<Pen*>(self);
        std::vector<double>& numbers = pen.commands.emplace_back(word, std::vector<double>()).second;
        for (const FT_Vector* point : {points...})
            numbers.insert(numbers.end(), {pen.x + static_cast<double>(point->x) * pen.scale,
                                           pen.y + static_cast<double>(point->y) * pen.scale});
        return 0;
    }

    NamedNumbers& commands;
    double x, y, scale;
};

bool addGlyph(FT_Face face, unsigned glyph, Pen pen)
{
    using Point = const FT_Vector*;
    const FT_Outline_Funcs functions{
        [](Point to, void* self) { return Pen::add(self, "Move", to); },
        [](Point to, void* self) { return Pen::add(self, "Line", to); },
        [](Point control, Point to, void* self) { return Pen::add(self, "Quadratic", control, to); },
        [](Point first, Point second, Point to, void* self) { return Pen::add(self, "Cubic", first, second, to); },
        0,
        0};
    return FT_Load_Glyph(face, glyph, FT_LOAD_NO_SCALE) == 0 && face->glyph->format == FT_GLYPH_FORMAT_OUTLINE &&
           FT_Outline_Decompose(&face->glyph->outline, &functions, &pen) == 0;
}

std::string describedCharacter(hb_codepoint_t code, std::string_view text)
{
    std::ostringstream described;
    described.imbue(std::locale::classic());
    const std::size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    described << (code < ' ' ? "" : "\"" + std::string(text.substr(0, length)) + "\", ") << "U+" << std::uppercase
              << std::hex << std::setfill('0') << std::setw(4) << code;
    return described.str();
}

ShapedText::Line shapeLine(std::string_view text, FT_Face face, hb_font_t* font, double spacing, std::size_t number)
{
    constexpr hb_codepoint_t invalid = 0x110000;
    const auto buffer = owned(hb_buffer_create(), hb_buffer_destroy);
    hb_buffer_set_replacement_codepoint(buffer.get(), invalid);
    hb_buffer_set_cluster_level(buffer.get(), HB_BUFFER_CLUSTER_LEVEL_CHARACTERS);
    hb_buffer_add_utf8(buffer.get(), text.data(), static_cast<int>(text.size()), 0, -1);
    unsigned count = 0;
    std::map<std::uint32_t, hb_codepoint_t> characters;
    const hb_glyph_info_t* infos = hb_buffer_get_glyph_infos(buffer.get(), &count);
    for (unsigned i = 0; i < count; ++i)
        if ((characters[infos[i].cluster] = infos[i].codepoint) == invalid)
            throw Error("String is not valid UTF-8.", "String", number);
    // Its guess would take the language from the locale, so that a file would differ from one machine to the next.
    hb_buffer_set_language(buffer.get(), hb_language_from_string("und", -1));
    hb_buffer_guess_segment_properties(buffer.get());
    // A ligature cannot be spaced out.
    const hb_feature_t noLigatures{HB_TAG('l', 'i', 'g', 'a'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END};
    hb_shape(font, buffer.get(), &noLigatures, spacing == 1.0 ? 0 : 1);

    infos = hb_buffer_get_glyph_infos(buffer.get(), &count);
    const hb_glyph_position_t* positions = hb_buffer_get_glyph_positions(buffer.get(), nullptr);
    const double unit = 1.0 / face->units_per_EM;
    ShapedText::Line line;
    for (unsigned i = 0; i < count; ++i)
    {
        const Pen pen{line.commands, line.advance + positions[i].x_offset * unit / 64,
                      positions[i].y_offset * unit / 64, unit};
        if (infos[i].codepoint == 0 || !addGlyph(face, infos[i].codepoint, pen))
            throw Error("The font " + std::string(face->family_name ? face->family_name : "") + " has no glyph for " +
                            describedCharacter(characters[infos[i].cluster], text.substr(infos[i].cluster)) + ".",
                        "String", number);
        line.advance += positions[i].x_advance * unit / 64 * spacing;
    }
    return line;
}

/** Without letter case, spaces or punctuation. */
std::string plainName(const std::string& name)
{
    std::string plain = lowerCase(name);
    plain.erase(std::remove_if(plain.begin(), plain.end(), [](char c) { return c == ' ' || c == '-' || c == '_'; }),
                plain.end());
    return plain;
}

}

Entry fontEntry(const std::string& name, const osgDB::Options* options)
{
    Entry entry{name};
    entry.path = OpenFile(name, options).path();
    const std::string path = entry.path.empty() ? osgText::findFontFile(name) : entry.path;
    const auto missing = [&] { return Error("Cannot find the font \"" + name + "\"."); };
    osgDB::ifstream file(path.c_str(), std::ios::binary | std::ios::ate);
    const std::streamoff size = file ? std::streamoff(file.tellg()) : 0;
    if (size <= 0)
        throw missing();
    if (size > maxFontBytes)
        throw Error("The font \"" + name + "\" passes the limit of 256 MB.");
    std::string bytes(static_cast<std::size_t>(size), '\0');
    file.seekg(0).read(bytes.data(), size);

    // Through Fontconfig, osgText answers any name with some font.
    const Face face(bytes, name);
    const std::string wanted = plainName(osgDB::getStrippedName(name.substr(0, name.find(':', 2))));
    const std::string family = plainName(face.get()->family_name ? face.get()->family_name : "");
    const std::string style = plainName(face.get()->style_name ? face.get()->style_name : "");
    if (entry.path.empty() && wanted != plainName(osgDB::getStrippedName(path)) && wanted != family &&
        wanted != family + style)
        throw missing();
    entry.loaded = std::make_shared<const std::string>(std::move(bytes));
    return entry;
}

ShapedText shapeText(const std::string& utf8, const Entry* font, double spacing)
{
    const Face face(font ? *static_cast<const std::string*>(font->loaded.get()) : defaultFontBytes, "");
    const auto shaper = owned(hb_ft_font_create(face.get(), nullptr), hb_font_destroy);
    ShapedText text{{}, static_cast<double>(face.get()->height) / face.get()->units_per_EM};
    std::istringstream lines(utf8);
    for (std::string line; std::getline(lines, line);)
    {
        line.erase(line.find_last_not_of('\r') + 1);
        std::replace(line.begin(), line.end(), '\t', ' ');
        text.lines.push_back(shapeLine(line, face.get(), shaper.get(), spacing, text.lines.size() + 1));
    }
    return text;
}

}
