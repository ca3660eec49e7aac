#pragma once

#include <osg/Image>

#include <filesystem>
#include <string_view>

// Files that are whole or as they were, whenever the program or the machine stops. These throw std::runtime_error.

namespace common {

/** Keeps the file's permissions, and writes through a symbolic link. */
void replaceFile(const std::filesystem::path& path, std::string_view bytes);

/** In the format that the extension names. */
void saveImage(const osg::Image& image, const std::filesystem::path& path);

}
