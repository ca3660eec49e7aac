#pragma once

#include <istream>
#include <string>

/** All of a stream, or else a little over `most` bytes of it, for the caller to refuse. */
inline std::string contentOf(std::istream& stream, std::size_t most)
{
    std::string text, block(1 << 16, '\0');
    while (text.size() <= most && stream.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0)
        text.append(block, 0, static_cast<std::size_t>(stream.gcount()));
    return text;
}
