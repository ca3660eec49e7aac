#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <thread>

namespace sdfedit {

/** Takes the fraction that is done, and returns whether to go on. */
using Progress = std::function<bool(double)>;

/** How many jobs still have their thread. A program that ends meanwhile must not destroy its statics. */
inline std::atomic<int> runningJobs = 0;

/** Work on a thread of its own, which shares nothing with the document. Destroying it cancels it, and does not wait. */
template <class Result>
class Job
{
public:
    explicit Job(std::function<Result(const Progress&)> work)
    {
        std::packaged_task<Result()> task([work = std::move(work), state = _state] {
            return work([&](double fraction) { return state->fraction = fraction, !state->isCancelled; });
        });
        _result = task.get_future();
        ++runningJobs;
        std::thread([task = std::move(task)]() mutable {
            task();
            task = {};
            --runningJobs;
        }).detach();
    }
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    ~Job() { _state->isCancelled = true; }

    /** Negative if the work does not tell. */
    double progress() const { return _state->fraction; }
    bool isDone(std::chrono::milliseconds wait = {}) const
    {
        return _result.wait_for(wait) == std::future_status::ready;
    }
    /** Waits, and throws what the work threw. Call it once. */
    Result take() { return _result.get(); }

private:
    struct State
    {
        std::atomic<double> fraction = -1.0;
        std::atomic<bool> isCancelled = false;
    };

    std::shared_ptr<State> _state = std::make_shared<State>();
    std::future<Result> _result;
};

}
