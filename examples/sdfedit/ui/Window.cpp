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
        // Some desktops report a scale of 1 on high-DPI screens.
        glfwGetWindowContentScale(_handle, &_scale, nullptr);
        _scale =
            std::max<float>(_scale, std::min(screen.width, screen.height) / 1080); // NOLINT(bugprone-integer-division)
    }

    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.SetClipboardTextFn = [](void*, const char* text) { glfwSetClipboardString(nullptr, text); };
    io.GetClipboardTextFn = [](void*) { return glfwGetClipboardString(nullptr); };
    addFont("DejaVuSans.ttf", fontSize * _scale);
    _codeFont = addFont("DejaVuSansMono.ttf", fontSize * _scale);
    ImGuiStyle& style = ImGui::GetStyle();
    style.FrameRounding = 3.0f;
    style.ItemSpacing = {4, 4};
    style.Colors[ImGuiCol_WindowBg] = style.Colors[ImGuiCol_PopupBg] = {0.11f, 0.115f, 0.125f, 1.0f};
    style.Colors[ImGuiCol_ModalWindowDimBg] = {0.0f, 0.0f, 0.0f, 0.5f};
    style.ScaleAllSizes(_scale);
    ImGui_ImplOpenGL3_Init();
    _input.emplace(_handle);
}

Window::~Window()
{
    _lastFrame.clear();
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
    glfwTerminate();
}

void Window::setTitle(const std::string& title)
{
    if (std::exchange(_title, title) != title)
        glfwSetWindowTitle(_handle, title.c_str());
}

void Window::beginFrame(double timeout)
{
    _input->poll(timeout);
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
    ImDrawData& frame = *ImGui::GetDrawData();
    ImGui_ImplOpenGL3_RenderDrawData(&frame);
    glfwSwapBuffers(_handle);
    _lastFrame.clear();
    for (int i = 0; i < frame.CmdListsCount; ++i)
        _lastFrame.emplace_back(frame.CmdLists[i]->CloneOutput(), IM_DELETE<ImDrawList>);
}

void Window::repeatFrame(ImDrawList& overlay)
{
    std::vector<ImDrawList*> lists;
    lists.reserve(_lastFrame.size() + 1);
    for (const auto& list : _lastFrame)
        lists.push_back(list.get());
    lists.push_back(&overlay);
    ImDrawData frame;
    frame.CmdLists = lists.data();
    frame.CmdListsCount = static_cast<int>(lists.size());
    frame.DisplaySize = ImGui::GetIO().DisplaySize;
    frame.FramebufferScale = {1, 1};
    ImGui_ImplOpenGL3_RenderDrawData(&frame);
    glfwSwapBuffers(_handle);
}

bool Window::takeCloseRequest()
{
    const bool isRequested = glfwWindowShouldClose(_handle);
    glfwSetWindowShouldClose(_handle, GLFW_FALSE);
    return isRequested;
}

}
