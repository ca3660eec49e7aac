#pragma once

#include "Bench.h"

#include <osgSDF/Shape>

#include <optional>

// The cases that sdfbench runs. docs/performance.md has their results.

namespace bench {

const View carView{{0.9, -0.7, 0.55}, {0, 0, 0.1}};
const View wideView{{2.0, -3.6, 2.2}, {}};

struct Case
{
    const char* name;
    const char* summary;
    void (*run)(const Options&);
};

const std::vector<Case>& cases();

void runGlsl(const Options& options);
void runTerrain(const Options& options);
void runRepeats(const Options& options);
void runParts(const Options& options);
void runEditor(const Options& options);
void runShells(const Options& options);
void runEffects(const Options& options);
void runStart(const Options& options);
void runScenes(const Options& options);
void runEdges(const Options& options);
void runLitScene(const Options& options);
void runDomes(const Options& options);
void runGallery(const Options& options);
void runGeneral(const Options& options);
void runPreparedStalls(const Options& options);
void runWatchdog(const Options& options);
void runStalls(const Options& options);
void runFiles(const Options& options);
void runQueries(const Options& options);
void runScaling(const Options& options);
void runCut(const Options& options);
void runSensors(const Options& options);
void runClearances(const Options& options);
void runMilling(const Options& options);
void runGrid(const Options& options);

void measureQueries(const std::string& name, osgSDF::Shape& shape);

/** Times each kind of shadow, and ambient occlusion, against the same sunlit picture without. */
void measureShadows(Bench& bench, const std::string& name, const osgSDF::Shape& shape);

/** Measures the first SDFNode in a scene file. */
void runFile(const Options& options, const std::string& path, const std::optional<View>& view);

}
