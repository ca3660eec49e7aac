#pragma once

#include "Workbench.h"

#include <sdfedit/document/Job.h>

namespace sdfedit {

/** Runs work on another thread, behind a dialog with its progress and Cancel. `then` gets the result on this one. */
template <class Work, class Then>
void inBackground(Workbench& bench, const std::string& title, Work work, const Then& then)
{
    using namespace std::chrono_literals;
    const auto job = std::make_shared<Job<decltype(work(Progress()))>>(std::move(work));
    const auto finish = [&bench, job, then] { bench.dialogs.attempt([&] { then(job->take()); }); };
    // A dialog would only flash.
    if (job->isDone(30ms))
        return finish();
    bench.isWorking = true;
    bench.dialogs.show(title, [&bench, job, finish] {
        const double fraction = job->progress();
        ImGui::ProgressBar(fraction < 0.0 ? std::fmod(ImGui::GetTime() / 2, 1.0) : fraction,
                           {20 * ImGui::GetFontSize(), 0}, fraction < 0.0 ? "Working" : nullptr);
        const bool isCancelled = cancelButton(), isDone = job->isDone();
        if (isCancelled)
            bench.announce("Cancelled");
        else if (isDone)
            finish();
        bench.isWorking = !isCancelled && !isDone;
        return !bench.isWorking;
    });
}

}
