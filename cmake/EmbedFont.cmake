# Writes OUTPUT, a C++ file that defines osgSDF::defaultFontBytes as the bytes of FONT. Run with cmake -P.

file(READ "${FONT}" bytes HEX)
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
file(WRITE "${OUTPUT}" "#include <osgSDF/src/profile/Font.h>

static const unsigned char bytes[] = {
${bytes}};
const std::string_view osgSDF::defaultFontBytes(reinterpret_cast<const char*>(bytes), sizeof bytes);
")
