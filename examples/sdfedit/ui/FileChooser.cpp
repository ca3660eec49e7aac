#include "FileChooser.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

namespace sdfedit {
namespace {

namespace fs = std::filesystem;

class FileChooser
{
public:
    FileChooser(Dialogs& dialogs, FileRequest request, std::function<void(const fs::path&)> use)
        : _dialogs(dialogs), _request(std::move(request)), _use(std::move(use))
    {
        std::error_code ignored;
        enter(fs::absolute(_request.start.has_parent_path() ? _request.start.parent_path() : ".", ignored));
        _name = _request.start.filename();
    }

    bool operator()()
    {
        const float em = ImGui::GetFontSize();
        ImGui::TextUnformatted(_folder.c_str());
        bool isChosen = false;
        ImGui::BeginChild("names", {36 * em, 18 * em}, true);
        for (const std::string& name : _names)
        {
            const bool isListed =
                name.back() == '/' || _request.extensions.empty() ||
                std::count(_request.extensions.begin(), _request.extensions.end(), fs::path(name).extension());
            if (isListed && ImGui::Selectable(name.c_str(), name == _name, ImGuiSelectableFlags_AllowDoubleClick))
            {
                _chosen = name;
                _name = name.back() == '/' ? _name : name;
                isChosen = name.back() == '/' || ImGui::IsMouseDoubleClicked(0);
            }
        }
        ImGui::EndChild();
        if (std::exchange(_wantsFocus, false) || ImGui::IsWindowAppearing())
            ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(36 * em);
        ImGui::InputTextWithHint("##name", "A name or a path", &_name, ImGuiInputTextFlags_AutoSelectAll);
        if (_request.options)
            _request.options();
        if (confirmButton(_request.extensions.empty() ? "Open" : "Save"))
        {
            _chosen = _name;
            isChosen = !_name.empty();
        }
        return cancelButton() || (isChosen && choose());
    }

private:
    void enter(const fs::path& folder)
    {
        _folder = folder.lexically_normal();
        _names = namesIn(_folder);
        _names.insert(_names.begin(), "../");
        _wantsFocus = true;
    }

    bool choose()
    {
        const char* home = std::getenv("HOME");
        fs::path path = home && _chosen.rfind("~/", 0) == 0 ? fs::path(home) / _chosen.substr(2) : _folder / _chosen;
        std::error_code ignored;
        if (fs::is_directory(path, ignored))
        {
            _name = _chosen == _name ? _request.start.filename().string() : _name;
            enter(path);
            return false;
        }
        if (!_request.extensions.empty() && !path.has_extension())
            path += _request.extensions[0];
        const auto use = [&dialogs = _dialogs, action = _use, path] { dialogs.attempt([&] { action(path); }); };
        if (!_request.extensions.empty() && fs::exists(path, ignored))
            _dialogs.ask("Replace the file?", path.string() + " is there already.", {{"Replace", use}, {"Cancel"}});
        else
            use();
        return true;
    }

    Dialogs& _dialogs;
    FileRequest _request;
    std::function<void(const fs::path&)> _use;
    fs::path _folder;
    std::vector<std::string> _names;
    std::string _name;
    std::string _chosen;
    bool _wantsFocus = true;
};

}

void chooseFile(Dialogs& dialogs, const FileRequest& request, const std::function<void(const fs::path&)>& use)
{
    dialogs.show(request.title, FileChooser(dialogs, request, use));
}

std::vector<std::string> namesIn(const fs::path& folder)
{
    std::vector<std::string> names;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored))
        if (const std::string name = entry.path().filename(); name[0] != '.')
            names.push_back(entry.is_directory(ignored) ? name + '/' : name);
    std::sort(names.begin(), names.end(), [](const std::string& a, const std::string& b) {
        return (a.back() == '/') != (b.back() == '/') ? a.back() == '/' : a < b;
    });
    return names;
}

}
