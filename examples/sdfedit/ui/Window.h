#pragma once

#include <deque>
#include <functional>
#include <string>

struct GLFWwindow;
struct ImFont;

namespace sdfedit {

/** A window with a current GL context, in which Dear ImGui runs. Its coordinates are the screen's own pixels. */
class Window
{
public:
    /** A size or a scale of 0 suits the screen. Throws std::runtime_error. */
    Window(int width, int height, float scale);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    float scale() const { return _scale; }
    ImFont* codeFont() const { return _codeFont; }
    void setTitle(const std::string& title);

    /** Waits that long at most for input, and starts ImGui's frame. */
    void beginFrame(double patience);
    void endFrame();
    /** Whether input waits for a later frame, as it does when the user is faster than the scene is drawn. */
    bool isBehind() const { return !_events.empty(); }

    /** Each of these tells once. */
    bool takeCloseRequest();
    std::string takeDroppedFile();

private:
    struct Event
    {
        enum class Kind
        {
            Motion,
            Text,
            Switch
        };
        Kind kind;
        std::function<void()> deliver;
    };

    static Window& of(GLFWwindow* handle);
    void listen();
    void deliverEvents();

    GLFWwindow* _handle = nullptr;
    float _scale;
    ImFont* _codeFont = nullptr;
    std::string _title;
    std::string _droppedFile;
    std::deque<Event> _events;
    /** ImGui lays out what has changed over the next frames. */
    int _framesToSettle = 3;
    /** A field takes frames to get the focus that a key or a click gives it. What is typed meanwhile waits. */
    int _framesToHold = 0;
    double _time = 0.0;
};

}
