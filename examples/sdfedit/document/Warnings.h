#pragma once

#include <osg/Notify>
#include <osg/ref_ptr>

#include <mutex>
#include <string>
#include <utility>

namespace sdfedit {

/** Collects OSG's warnings for as long as it lives, in place of the handler that was there. */
class Warnings
{
public:
    Warnings() { osg::setNotifyHandler(_collector); }
    Warnings(const Warnings&) = delete;
    Warnings& operator=(const Warnings&) = delete;
    ~Warnings() { osg::setNotifyHandler(_previous); }

    /** Those since the last call, a line each. */
    std::string take()
    {
        const std::lock_guard lock(_collector->mutex);
        std::string text = std::exchange(_collector->text, {});
        text.erase(text.find_last_not_of('\n') + 1);
        return text;
    }

private:
    struct Collector : osg::NotifyHandler
    {
        void notify(osg::NotifySeverity severity, const char* message) override
        {
            const std::lock_guard lock(mutex);
            if (severity <= osg::WARN && text.size() < 2000 && text.find(message) == std::string::npos)
                text += message;
        }

        std::mutex mutex;
        std::string text;
    };

    osg::ref_ptr<osg::NotifyHandler> _previous = osg::getNotifyHandler();
    osg::ref_ptr<Collector> _collector = new Collector;
};

}
