#include "Warnings.h"

#include <osg/Notify>
#include <osg/ref_ptr>

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

namespace sdfedit {

struct Warnings::Dispatcher : osg::NotifyHandler
{
    /** Never destroyed: a cancelled job may outlive the program's statics. */
    static Dispatcher& instance()
    {
        static const auto* const only = new osg::ref_ptr(new Dispatcher);
        return **only;
    }

    void notify(osg::NotifySeverity severity, const char* message) override
    {
        const std::lock_guard lock(mutex);
        if (severity > osg::WARN || all.empty())
            return;
        const auto own = std::find_if(all.rbegin(), all.rend(),
                                      [](const Warnings* one) { return one->_thread == std::this_thread::get_id(); });
        std::string& text = (own == all.rend() ? all.front() : *own)->_text;
        if (text.size() < 2000 && text.find(message) == std::string::npos)
            text += message;
    }

    std::mutex mutex;
    std::vector<Warnings*> all;
    osg::ref_ptr<osg::NotifyHandler> previous;
};

Warnings::Warnings()
{
    Dispatcher& dispatcher = Dispatcher::instance();
    const std::lock_guard lock(dispatcher.mutex);
    if (dispatcher.all.empty())
    {
        dispatcher.previous = osg::getNotifyHandler();
        osg::setNotifyHandler(&dispatcher);
    }
    dispatcher.all.push_back(this);
}

Warnings::~Warnings()
{
    Dispatcher& dispatcher = Dispatcher::instance();
    const std::lock_guard lock(dispatcher.mutex);
    dispatcher.all.erase(std::find(dispatcher.all.begin(), dispatcher.all.end(), this));
    if (dispatcher.all.empty())
        osg::setNotifyHandler(dispatcher.previous);
}

std::string Warnings::take()
{
    const std::lock_guard lock(Dispatcher::instance().mutex);
    std::string text = std::exchange(_text, {});
    return text.erase(text.find_last_not_of('\n') + 1);
}

}
