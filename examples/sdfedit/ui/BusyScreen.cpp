#include "BusyScreen.h"

#include <osg/Timer>

#include <future>

namespace sdfedit {

BusyScreen::BusyScreen(Window& window) : _window(window)
{
    Document::runner = [this, own = std::this_thread::get_id()](const std::string& name, const Document::Work& work,
                                                                bool mayCancel) {
        std::this_thread::get_id() == own ? run(name, work, mayCancel) : work(std::atomic<bool>(false));
    };
}

BusyScreen::~BusyScreen()
{
    Document::runner = nullptr;
}

void BusyScreen::run(const std::string& name, const Document::Work& work, bool mayCancel)
{
    using namespace std::chrono_literals;
    const osg::ElapsedTime timer;
    std::atomic<bool> isCancelled = false;
    std::future<void> done = std::async(std::launch::async, [&] { work(isCancelled); });
    // The panel would only flash.
    if (done.wait_for(400ms) == std::future_status::ready)
        return done.get();
    _window.input().takeInterruption({});
    do
    {
        const bool hasButton = mayCancel && !isCancelled;
        const ImVec4 button =
            draw(isCancelled ? "Cancelling" : name, hasButton ? "Cancel" : nullptr, timer.elapsedTime());
        isCancelled = isCancelled || (hasButton && _window.input().takeInterruption(button));
    } while (done.wait_for(50ms) != std::future_status::ready);
    done.get();
}

ImVec4 BusyScreen::draw(const std::string& title, const char* button, double seconds)
{
    const ImGuiIO& io = ImGui::GetIO();
    const float em = ImGui::GetFontSize(), left = io.DisplaySize.x / 2 - 10 * em, top = io.DisplaySize.y / 2 - 3 * em;
    const auto at = [&](float x, float y) { return ImVec2(std::floor(left + x * em), std::floor(top + y * em)); };
    ImDrawList list(ImGui::GetDrawListSharedData());
    list._ResetForNewFrame();
    list.PushTextureID(io.Fonts->TexID);
    list.PushClipRect({0, 0}, io.DisplaySize);
    list.AddRectFilled({0, 0}, io.DisplaySize, ImGui::GetColorU32(ImGuiCol_ModalWindowDimBg, 0.5f));
    list.AddRectFilled(at(-1, -1), at(21, button ? 6.0f : 4.0f), ImGui::GetColorU32(ImGuiCol_PopupBg));
    list.AddText(at(0, 0), ImGui::GetColorU32(ImGuiCol_Text),
                 (title + ": " + std::to_string(static_cast<int>(seconds)) + " s").c_str());
    list.AddRectFilled(at(0, 1.6f), at(20, 2.8f), ImGui::GetColorU32(ImGuiCol_FrameBg));
    const auto slider = static_cast<float>(8.0 - 8.0 * std::cos(2.0 * seconds));
    list.AddRectFilled(at(slider, 1.6f), at(slider + 4, 2.8f), ImGui::GetColorU32(ImGuiCol_PlotHistogram));
    const ImVec2 least = at(0, 3.6f), most = at(4.5f, 5.0f);
    if (button)
    {
        list.AddRectFilled(least, most, ImGui::GetColorU32(ImGuiCol_Button), ImGui::GetStyle().FrameRounding);
        list.AddText(at(0.8f, 3.8f), ImGui::GetColorU32(ImGuiCol_Text), button);
    }
    _window.repeatFrame(list);
    return {least.x, least.y, most.x, most.y};
}

}
