#pragma once

#include "Input.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace sdfedit {

/** A window with a current GL context, in which Dear ImGui runs. Its coordinates are the screen's own pixels. */
class Window
{
public:
    /** A size or a scale of 0 is chosen to suit the screen. Throws std::runtime_error. */
    Window(int width, int height, float scale);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    float scale() const { return _scale; }
    ImFont* codeFont() const { return _codeFont; }
    Input& input() { return *_input; }
    void setTitle(const std::string& title);

    /** Waits at most `timeout` seconds for input, and starts ImGui's frame. */
    void beginFrame(double timeout);
    void endFrame();
    /** Shows the last frame again, under an overlay. The next one may be half made. */
    void repeatFrame(ImDrawList& overlay);

    /** Whether the user has asked to close the window since the last call. */
    bool takeCloseRequest();

private:
    GLFWwindow* _handle = nullptr;
    float _scale;
    ImFont* _codeFont = nullptr;
    std::string _title;
    std::optional<Input> _input;
    double _time = 0.0;
    std::vector<std::unique_ptr<ImDrawList, void (*)(ImDrawList*)>> _lastFrame;
};

}
