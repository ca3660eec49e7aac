#include "Window.h"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_opengl3.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <utility>

namespace sdfedit {
namespace {

constexpr float fontSize = 15.0f;

[[noreturn]] void fail()
{
    const char* reason = nullptr;
    glfwGetError(&reason);
    throw std::runtime_error(std::string("Cannot open a window. ") + (reason ? reason : ""));
}

/** GLFW names keys by their place on a US keyboard. A shortcut means the letter, and either kind of digit. */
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

ImFont* addFont(const char* name, float size)
{
    // Latin, Greek, Cyrillic, punctuation, arrows and geometric shapes.
    static const ImWchar ranges[] = {0x20, 0x52F, 0x2010, 0x2027, 0x2190, 0x21FF, 0x25A0, 0x25FF, 0};
    const std::filesystem::path file = std::filesystem::path(SDFEDIT_FONT_FOLDER) / name;
    if (!std::filesystem::exists(file))
        throw std::runtime_error("The font " + file.string() + " is not installed.");
    return ImGui::GetIO().Fonts->AddFontFromFileTTF(file.c_str(), size, nullptr, ranges);
}

}

Window::Window(int width, int height, float scale) : _scale(scale)
{
    if (!glfwInit())
        fail();
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode screen = monitor ? *glfwGetVideoMode(monitor) : GLFWvidmode{1920, 1080, 8, 8, 8, 60};
    _handle = glfwCreateWindow(width > 0 ? width : screen.width * 4 / 5, height > 0 ? height : screen.height * 4 / 5,
                               "sdfedit", nullptr, nullptr);
    if (!_handle)
        fail();
    glfwMakeContextCurrent(_handle);
    glfwSwapInterval(1);
    if (scale <= 0.0f)
    {
        // A desktop may not say that its screen is dense.
        glfwGetWindowContentScale(_handle, &_scale, nullptr);
        _scale =
            std::max<float>(_scale, std::min(screen.width, screen.height) / 1080); // NOLINT(bugprone-integer-division)
    }

    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigDragClickToInputText = true;
    io.SetClipboardTextFn = [](void*, const char* text) { glfwSetClipboardString(nullptr, text); };
    io.GetClipboardTextFn = [](void*) { return glfwGetClipboardString(nullptr); };
    mapKeys(io);
    addFont("DejaVuSans.ttf", fontSize * _scale);
    _codeFont = addFont("DejaVuSansMono.ttf", fontSize * _scale);
    ImGuiStyle& style = ImGui::GetStyle();
    style.FrameRounding = 3.0f;
    style.ItemSpacing = {4, 4};
    style.Colors[ImGuiCol_WindowBg] = style.Colors[ImGuiCol_PopupBg] = {0.11f, 0.115f, 0.125f, 1.0f};
    style.Colors[ImGuiCol_ModalWindowDimBg] = {0.0f, 0.0f, 0.0f, 0.5f};
    style.ScaleAllSizes(_scale);
    ImGui_ImplOpenGL3_Init();
    listen();
}

Window::~Window()
{
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
    glfwTerminate();
}

Window& Window::of(GLFWwindow* handle)
{
    return *static_cast<Window*>(glfwGetWindowUserPointer(handle));
}

void Window::listen()
{
    using Kind = Event::Kind;
    glfwSetWindowUserPointer(_handle, this);
    glfwSetCursorPosCallback(_handle, [](GLFWwindow* handle, double x, double y) {
        int points = 0;
        int pixels = 0;
        glfwGetWindowSize(handle, &points, nullptr);
        glfwGetFramebufferSize(handle, &pixels, nullptr);
        const double density = static_cast<double>(pixels) / std::max(points, 1);
        of(handle)._events.push_back(
            {Kind::Motion, [=] { ImGui::GetIO().MousePos = ImVec2(x * density, y * density); }});
    });
    glfwSetScrollCallback(_handle, [](GLFWwindow* handle, double /*x*/, double y) {
        of(handle)._events.push_back({Kind::Motion, [=] { ImGui::GetIO().MouseWheel += y; }});
    });
    glfwSetMouseButtonCallback(_handle, [](GLFWwindow* handle, int button, int action, int /*modifiers*/) {
        if (button < ImGuiMouseButton_COUNT)
            of(handle)._events.push_back(
                {Kind::Switch, [=] { ImGui::GetIO().MouseDown[button] = action == GLFW_PRESS; }});
    });
    glfwSetKeyCallback(_handle, [](GLFWwindow* handle, int key, int scancode, int action, int /*modifiers*/) {
        const int meaning = meaningOf(key, scancode);
        if (meaning != GLFW_KEY_UNKNOWN && action != GLFW_REPEAT)
            of(handle)._events.push_back(
                {Kind::Switch, [=] { ImGui::GetIO().KeysDown[meaning] = action == GLFW_PRESS; }});
    });
    glfwSetCharCallback(_handle, [](GLFWwindow* handle, unsigned character) {
        of(handle)._events.push_back({Kind::Text, [=] { ImGui::GetIO().AddInputCharacter(character); }});
    });
    glfwSetDropCallback(
        _handle, [](GLFWwindow* handle, int /*count*/, const char** paths) { of(handle)._droppedFile = paths[0]; });
    glfwSetWindowRefreshCallback(_handle, [](GLFWwindow* handle) { of(handle)._framesToSettle = 3; });
}

void Window::deliverEvents()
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
        if (kind == Event::Kind::Switch && !ImGui::GetIO().WantTextInput)
            _framesToHold = 2;
        if (kind != Event::Kind::Motion && (_events.empty() || _events.front().kind != Event::Kind::Text))
            break;
    }
    ImGuiIO& io = ImGui::GetIO();
    io.KeyShift = io.KeysDown[GLFW_KEY_LEFT_SHIFT] || io.KeysDown[GLFW_KEY_RIGHT_SHIFT];
    io.KeyCtrl = io.KeysDown[GLFW_KEY_LEFT_CONTROL] || io.KeysDown[GLFW_KEY_RIGHT_CONTROL];
    io.KeyAlt = io.KeysDown[GLFW_KEY_LEFT_ALT];
}

void Window::setTitle(const std::string& title)
{
    if (std::exchange(_title, title) != title)
        glfwSetWindowTitle(_handle, title.c_str());
}

void Window::beginFrame(double patience)
{
    if (_framesToSettle > 0 || isBehind() || patience <= 0.0)
        glfwPollEvents();
    else
        glfwWaitEventsTimeout(patience);
    _framesToSettle = std::max(_framesToSettle - 1, 0);
    deliverEvents();

    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(_handle, &width, &height);
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = ImVec2(width, height);
    const double now = glfwGetTime();
    io.DeltaTime = std::max(now - std::exchange(_time, now), 1e-6);
    // A key whose release waits behind a slow frame must not repeat.
    if (std::any_of(std::begin(io.KeysDown), std::end(io.KeysDown), [](bool isDown) { return isDown; }))
        io.DeltaTime = std::min(io.DeltaTime, 0.05f);
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
}

void Window::endFrame()
{
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(_handle);
}

bool Window::takeCloseRequest()
{
    const bool isRequested = glfwWindowShouldClose(_handle);
    glfwSetWindowShouldClose(_handle, GLFW_FALSE);
    return isRequested;
}

std::string Window::takeDroppedFile()
{
    return std::exchange(_droppedFile, {});
}

}
