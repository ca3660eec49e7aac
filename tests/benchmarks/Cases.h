#pragma once

#include "Bench.h"

#include <osgSDF/Shape>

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
void runEffects(const Options& options);
void runFiles(const Options& options);
void runQueries(const Options& options);

void measureQueries(const std::string& name, osgSDF::Shape& shape);

/** With each kind of shadow and with occlusion, against the same sunlit picture without. */
void measureShadows(Bench& bench, const std::string& name, const osgSDF::Shape& shape);

/** Measures the first SDFNode in a scene file. */
void runFile(const Options& options, const std::string& path, const std::optional<View>& view);

}
