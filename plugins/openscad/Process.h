#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

namespace scad {

enum class Outcome
{
    Succeeded,
    Failed,
    NotStarted,
    TimedOut
};

/**
 * Runs a program from the PATH, with no shell and no input, and ends it if it takes too long. All that it prints goes
 * to the file `log`. The arguments are in UTF-8, and the first is the program.
 */
Outcome run(std::vector<std::string> arguments, const std::filesystem::path& log, std::chrono::milliseconds limit);

}
