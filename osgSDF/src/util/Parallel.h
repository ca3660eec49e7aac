#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>

// Parallel loops and background tasks, on oneTBB's thread pool.

namespace osgSDF {

/** The most threads that parallelFor() uses. */
std::size_t workerCount();

/**
 * Calls work(index, worker) for each index below `count`, starting them in rising order, and waits for all. Calls that
 * overlap have different workers, below workerCount(). Worker 0 is the calling thread. Rethrows what `work` throws.
 */
void parallelFor(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work);

/** Waits for work that recurses deeply, which runs on a thread of its own: the host's may have only 512 KB of stack. */
void withLargeStack(const std::function<void()>& work);

/** What a parallelFor() throws within a Cancellable. It is no std::exception, so nothing takes it for a fault. */
struct Cancelled
{
};

/** While it lives, each parallelFor() that this thread calls stops when the flag is set. */
class Cancellable
{
public:
    explicit Cancellable(const std::atomic<bool>& isCancelled);
    Cancellable(const Cancellable&) = delete;
    Cancellable& operator=(const Cancellable&) = delete;
    ~Cancellable();

private:
    const std::atomic<bool>* _outer;
};

/** Runs a function on another thread, even on one core. It is cancelled when this is destroyed, and at exit. */
class BackgroundTask
{
public:
    /** It must not throw, and should return soon after the flag is set. */
    using Work = std::function<void(const std::atomic<bool>& isCancelled)>;

    explicit BackgroundTask(Work work);
    BackgroundTask(const BackgroundTask&) = delete;
    BackgroundTask& operator=(const BackgroundTask&) = delete;
    /** Waits for the work if it is running. If it has not started, it never will. */
    ~BackgroundTask();

    bool isDone() const;

private:
    struct State;
    struct Queue;
    std::shared_ptr<State> _state;
};

}
