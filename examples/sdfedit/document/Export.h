#pragma once

#include "Document.h"

#include <atomic>
#include <filesystem>
#include <future>
#include <optional>

namespace sdfedit {

/**
 * Writes the shapes that are shown, as they are now, to a binary STL, 3MF, glb or OBJ file, on another thread. Meshes
 * are left out.
 */
class Export
{
public:
    struct Outcome
    {
        bool isWritten;
        std::string message;
    };

    /** A tolerance of 0 stands for a thousandth of each node's length. */
    Export(const Document& document, const std::filesystem::path& path, double tolerance);
    /** Cancels it, and waits. */
    ~Export() { cancel(); }

    /** From 0 to 1. */
    double progress() const { return _progress; }
    /** An existing file is then left untouched. */
    void cancel() { _isCancelled = true; }
    /** Empty while it runs. */
    std::optional<Outcome> outcome() const;

private:
    std::atomic<double> _progress = 0.0;
    std::atomic<bool> _isCancelled = false;
    /** A copy, for the formats that keep parts. */
    osg::ref_ptr<osg::Node> _scene;
    std::shared_future<Outcome> _outcome;
};

}
