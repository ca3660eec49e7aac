#pragma once

#include <imgui.h>

#include <deque>
#include <functional>
#include <optional>
#include <string>

struct GLFWwindow;

namespace sdfedit {

/** Passes a window's mouse and keys to Dear ImGui, in order and with none lost, however slow the frames are. */
class Input
{
public:
    explicit Input(GLFWwindow* window);
    Input(const Input&) = delete;
    Input& operator=(const Input&) = delete;

    /** Waits at most `timeout` seconds, and delivers the events that one frame can take. */
    void poll(double timeout);
    /** Whether input waits for a later frame, as it does when the user is faster than the scene is drawn. */
    bool isBehind() const { return !_events.empty(); }
    /**
     * Between frames: whether Escape, or a click between two corners, has come since the last call. An Escape among
     * other keys that wait was typed ahead, and does not count.
     */
    bool takeInterruption(const ImVec4& button);
    /** The file dropped on the window since the last call, or empty. */
    std::string takeDroppedFile();

private:
    struct Event
    {
        enum class Kind
        {
            Motion,
            Increment, ///< A character or a turn of the wheel. They add up, and must not see a later motion.
            Switch
        };
        Kind kind;
        std::function<void()> deliver;
        /** The key that went down, or where a mouse button did. */
        int key = 0;
        std::optional<ImVec2> click = {};
    };

    static Input& of(GLFWwindow* handle);
    void deliverEvents();

    std::string _droppedFile;
    /** As of the last event. */
    ImVec2 _pointer;
    std::deque<Event> _events;
    /** Frames to draw without waiting for input, since ImGui needs a few to lay out a change. */
    int _framesToSettle = 3;
    /** A field takes frames to get the focus that a key or a click gives it. What is typed meanwhile waits. */
    int _framesToHold = 0;
};

}
