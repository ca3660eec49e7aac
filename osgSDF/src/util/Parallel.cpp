#include <osgSDF/src/util/Parallel.h>

#include <OpenThreads/Thread>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <future>
#include <list>
#include <mutex>
#include <utility>

namespace osgSDF {
namespace {

// TBB reads the affinity mask once, and gives it to its threads. It must do so before osgViewer pins its own to a core.
const int coresAtLoad = tbb::info::default_concurrency();

thread_local const std::atomic<bool>* cancelFlag = nullptr;

}

void withLargeStack(const std::function<void()>& work)
{
    // A std::thread cannot be given a size.
    struct Thread : OpenThreads::Thread
    {
        void run() override { task(); }
        std::packaged_task<void()> task;
    } thread;
    thread.task = std::packaged_task<void()>(work);
    std::future<void> done = thread.task.get_future();
    thread.setStackSize(std::size_t(32) << 20);
    if (thread.start() != 0)
        throw std::bad_alloc();
    thread.join();
    done.get();
}

Cancellable::Cancellable(const std::atomic<bool>& isCancelled) : _outer(std::exchange(cancelFlag, &isCancelled)) {}

Cancellable::~Cancellable()
{
    cancelFlag = _outer;
}

std::size_t workerCount()
{
    return std::max(coresAtLoad, 1);
}

void parallelFor(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work)
{
    std::atomic<std::size_t> next = 0;
    const auto drain = [&, isCancelled = cancelFlag](std::size_t worker) {
        for (std::size_t index = next++; index < count; index = next++)
        {
            if (isCancelled && isCancelled->load())
                throw Cancelled();
            work(index, worker);
        }
    };
    const auto threads = static_cast<int>(std::min(count, workerCount()));
    if (threads <= 1)
        return drain(0);
    // In an arena of its own, the caller always gets slot 0, and takes on no task of the host's or of another loop's.
    tbb::task_arena(threads).execute(
        [&] { tbb::parallel_for(0, threads, [&](int) { drain(tbb::this_task_arena::current_thread_index()); }); });
}

struct BackgroundTask::State
{
    Work work;
    std::mutex running;
    std::atomic<bool> isCancelled = false;
    std::atomic<bool> isDone = false;

    void run()
    {
        const std::lock_guard lock(running);
        if (!isCancelled)
            work(isCancelled);
        isDone = !isCancelled;
    }

    void cancel()
    {
        isCancelled = true;
        const std::lock_guard lock(running);
        work = nullptr;
    }
};

/** Made on first use, and so destroyed at exit ahead of the statics that its tasks read. */
struct BackgroundTask::Queue
{
    tbb::task_arena arena;
    std::mutex mutex;
    std::list<std::weak_ptr<State>> tasks;

    ~Queue()
    {
        for (const std::weak_ptr<State>& task : tasks)
            if (const auto state = task.lock())
                state->cancel();
    }
};

BackgroundTask::BackgroundTask(Work work) : _state(std::make_shared<State>())
{
    _state->work = std::move(work);
    static Queue queue;
    const std::lock_guard lock(queue.mutex);
    queue.tasks.remove_if([](const std::weak_ptr<State>& task) { return task.expired(); });
    queue.tasks.push_back(_state);
    queue.arena.enqueue([state = _state] { state->run(); });
}

BackgroundTask::~BackgroundTask()
{
    _state->cancel();
}

bool BackgroundTask::isDone() const
{
    return _state->isDone;
}

}
