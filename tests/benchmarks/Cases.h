#pragma once

#include "Bench.h"

#include <optional>

namespace bench {

struct Case
{
    const char* name;
    const char* summary;
    void (*run)(const Options&);
};

const std::vector<Case>& cases();

void runPastes(const Options& options);
void runTerrain(const Options& options);
void runRepeats(const Options& options);

/** Measures the first SDFNode in a scene file. */
void runFile(const Options& options, const std::string& path, const std::optional<View>& view);

}
