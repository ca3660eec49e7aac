#pragma once

#include <string>
#include <thread>

namespace sdfedit {

/**
 * Collects OSG's warnings for as long as it lives, in place of the handler that was there. A warning goes to the latest
 * of these on its own thread, or else to the earliest of all.
 */
class Warnings
{
public:
    Warnings();
    Warnings(const Warnings&) = delete;
    Warnings& operator=(const Warnings&) = delete;
    ~Warnings();

    /** Those since the last call, a line each. */
    std::string take();

private:
    struct Dispatcher;

    std::thread::id _thread = std::this_thread::get_id();
    std::string _text;
};

}
