#pragma once

#include "Document.h"

#include <filesystem>

// The other files that a scene names.

namespace sdfedit {

/** Where they are looked for from now on. Earlier folders stay, for the steps that are undone. */
void lookForFilesIn(const std::filesystem::path& folder);
/** The latest first. */
std::vector<std::filesystem::path> searchedFolders();

bool isFoundFrom(const std::filesystem::path& folder, const std::string& name);

/** Within an edit, makes the names right for a scene at this path. Throws Refusal if that would replace one of them. */
void rebaseNames(Document& document, const std::filesystem::path& scene);

}
