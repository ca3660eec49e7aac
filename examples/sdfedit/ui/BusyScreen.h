#pragma once

#include "Window.h"

#include <sdfedit/document/Document.h>

namespace sdfedit {

/**
 * While it lives, it is the documents' runner. Their work goes to another thread. If that is slow, the window shows its
 * last frame, with a panel that can cancel the work. Other input waits in line.
 */
class BusyScreen
{
public:
    explicit BusyScreen(Window& window);
    BusyScreen(const BusyScreen&) = delete;
    BusyScreen& operator=(const BusyScreen&) = delete;
    ~BusyScreen();

private:
    void run(const std::string& name, const Document::Work& work, bool mayCancel);
    /** Returns the corners of the button. With no label, there is none. */
    ImVec4 draw(const std::string& title, const char* button, double seconds);

    Window& _window;
};

}
