#include "Input.h"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include <algorithm>
#include <utility>

namespace sdfedit {
namespace {

/** GLFW names keys by their US position. Maps a letter to the user's layout, and the keypad to the main keys. */
int meaningOf(int key, int scancode)
{
    if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9)
        return '0' + key - GLFW_KEY_KP_0;
    if (key == GLFW_KEY_KP_DECIMAL || key == GLFW_KEY_KP_ENTER)
        return key == GLFW_KEY_KP_ENTER ? GLFW_KEY_ENTER : '.';
    const char* name = glfwGetKeyName(key, scancode);
    return name && name[0] >= 'a' && name[0] <= 'z' ? name[0] - 'a' + 'A' : key;
}

void mapKeys(ImGuiIO& io)
{
    const std::pair<ImGuiKey, int> keys[] = {{ImGuiKey_Tab, GLFW_KEY_TAB},
                                             {ImGuiKey_LeftArrow, GLFW_KEY_LEFT},
                                             {ImGuiKey_RightArrow, GLFW_KEY_RIGHT},
                                             {ImGuiKey_UpArrow, GLFW_KEY_UP},
                                             {ImGuiKey_DownArrow, GLFW_KEY_DOWN},
                                             {ImGuiKey_PageUp, GLFW_KEY_PAGE_UP},
                                             {ImGuiKey_PageDown, GLFW_KEY_PAGE_DOWN},
                                             {ImGuiKey_Home, GLFW_KEY_HOME},
                                             {ImGuiKey_End, GLFW_KEY_END},
                                             {ImGuiKey_Insert, GLFW_KEY_INSERT},
                                             {ImGuiKey_Delete, GLFW_KEY_DELETE},
                                             {ImGuiKey_Backspace, GLFW_KEY_BACKSPACE},
                                             {ImGuiKey_Space, ' '},
                                             {ImGuiKey_Enter, GLFW_KEY_ENTER},
                                             {ImGuiKey_Escape, GLFW_KEY_ESCAPE},
                                             {ImGuiKey_A, 'A'},
                                             {ImGuiKey_C, 'C'},
                                             {ImGuiKey_V, 'V'},
                                             {ImGuiKey_X, 'X'},
                                             {ImGuiKey_Y, 'Y'},
                                             {ImGuiKey_Z, 'Z'}};
    for (const auto& [meaning, key] : keys)
        io.KeyMap[meaning] = key;
}

}

Input& Input::of(GLFWwindow* handle)
{
    return *static_cast<Input*>(glfwGetWindowUserPointer(handle));
}

Input::Input(GLFWwindow* window)
{
    mapKeys(ImGui::GetIO());
    using Kind = Event::Kind;
    glfwSetWindowUserPointer(window, this);
    glfwSetCursorPosCallback(window, [](GLFWwindow* handle, double x, double y) {
        int points = 0;
        int pixels = 0;
        glfwGetWindowSize(handle, &points, nullptr);
        glfwGetFramebufferSize(handle, &pixels, nullptr);
        const double density = static_cast<double>(pixels) / std::max(points, 1);
        const ImVec2 pointer = of(handle)._pointer = ImVec2(x * density, y * density);
        of(handle)._events.push_back({Kind::Motion, [=] { ImGui::GetIO().MousePos = pointer; }});
    });
    glfwSetScrollCallback(window, [](GLFWwindow* handle, double /*x*/, double y) {
        of(handle)._events.push_back({Kind::Increment, [=] { ImGui::GetIO().MouseWheel += y; }});
    });
    glfwSetMouseButtonCallback(window, [](GLFWwindow* handle, int button, int action, int /*modifiers*/) {
        if (button < ImGuiMouseButton_COUNT)
            of(handle)._events.push_back({Kind::Switch,
                                          [=] { ImGui::GetIO().MouseDown[button] = action == GLFW_PRESS; }, 0,
                                          action == GLFW_PRESS ? std::optional(of(handle)._pointer) : std::nullopt});
    });
    glfwSetKeyCallback(window, [](GLFWwindow* handle, int key, int scancode, int action, int /*modifiers*/) {
        const int meaning = meaningOf(key, scancode);
        if (meaning != GLFW_KEY_UNKNOWN && action != GLFW_REPEAT)
            of(handle)._events.push_back({Kind::Switch,
                                          [=] { ImGui::GetIO().KeysDown[meaning] = action == GLFW_PRESS; },
                                          action == GLFW_PRESS ? key : 0});
    });
    glfwSetCharCallback(window, [](GLFWwindow* handle, unsigned character) {
        of(handle)._events.push_back({Kind::Increment, [=] { ImGui::GetIO().AddInputCharacter(character); }});
    });
    glfwSetDropCallback(
        window, [](GLFWwindow* handle, int /*count*/, const char** paths) { of(handle)._droppedFile = paths[0]; });
    glfwSetWindowRefreshCallback(window, [](GLFWwindow* handle) { of(handle)._framesToSettle = 3; });
}

void Input::deliverEvents()
{
    // This ImGui sees only the state at each frame, so a click or a key gets a frame of its own, or it could be lost.
    // A key's character comes with it.
    const bool isHeld = _framesToHold > 0;
    _framesToHold -= isHeld;
    for (bool isFirst = true; !isHeld && !_events.empty(); isFirst = false)
    {
        const Event::Kind kind = _events.front().kind;
        if (kind == Event::Kind::Switch && !isFirst)
            break;
        _events.front().deliver();
        _events.pop_front();
        _framesToSettle = 3;
        // A field that this gives the focus takes some frames to accept text.
        if (kind == Event::Kind::Switch && (!ImGui::GetIO().WantTextInput || ImGui::GetIO().KeysDown[GLFW_KEY_TAB]))
            _framesToHold = 3;
        if (kind != Event::Kind::Motion && (_events.empty() || _events.front().kind != Event::Kind::Increment))
            break;
    }
    ImGuiIO& io = ImGui::GetIO();
    io.KeyShift = io.KeysDown[GLFW_KEY_LEFT_SHIFT] || io.KeysDown[GLFW_KEY_RIGHT_SHIFT];
    io.KeyCtrl = io.KeysDown[GLFW_KEY_LEFT_CONTROL] || io.KeysDown[GLFW_KEY_RIGHT_CONTROL];
    io.KeyAlt = io.KeysDown[GLFW_KEY_LEFT_ALT];
}

void Input::poll(double timeout)
{
    if (_framesToSettle > 0 || isBehind() || timeout <= 0.0)
        glfwPollEvents();
    else
        glfwWaitEventsTimeout(timeout);
    _framesToSettle = std::max(_framesToSettle - 1, 0);
    deliverEvents();
}

bool Input::takeInterruption(const ImVec4& button)
{
    const auto known = static_cast<std::ptrdiff_t>(_events.size());
    glfwPollEvents();
    const auto isTyping = [](const Event& event) {
        return event.key > 0 && event.key != GLFW_KEY_ESCAPE && event.key < GLFW_KEY_LEFT_SHIFT;
    };
    const bool isTypedAhead = std::any_of(_events.begin(), _events.end(), isTyping);
    const auto interrupts = [&](const Event& event) {
        const ImVec2 at = event.click.value_or(ImVec2(-1, -1));
        return (event.key == GLFW_KEY_ESCAPE && !isTypedAhead) ||
               (at.x > button.x && at.y > button.y && at.x < button.z && at.y < button.w);
    };
    if (button.z == 0.0f || std::none_of(_events.begin() + known, _events.end(), interrupts))
        return false;
    // The earlier presses were tries at the same.
    const auto isTry = [](const Event& event) { return event.click || event.key == GLFW_KEY_ESCAPE; };
    _events.erase(std::remove_if(_events.begin(), _events.end(), isTry), _events.end());
    return true;
}

std::string Input::takeDroppedFile()
{
    return std::exchange(_droppedFile, {});
}

}
