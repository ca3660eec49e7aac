#pragma once

#include "Workbench.h"

namespace sdfedit {

/** Edits the properties of the item that was selected last, its parent's blend and its node's settings. */
class PropertyPanel
{
public:
    explicit PropertyPanel(Workbench& bench) : _bench(bench) {}

    void draw();

private:
    struct Row
    {
        osgSDF::PropertyInfo info;
        osgSDF::PropertyValues values;
        std::vector<std::string> expressions;
    };
    struct Section
    {
        std::string title;
        Path path;
        std::vector<Row> rows;
    };

    void commit(const Path& path, const Row& row, const osgSDF::PropertyValues& before);
    void collect(const Path& path);
    void addSection(const std::string& title, const Path& path, osgSDF::PropertyInfo::Group group);
    void drawRow(const Path& path, Row& row);
    void drawFile(const Path& path, const Row& row);

    Workbench& _bench;
    /** Cached, since a Mesh has too many vertices to fetch in each frame. */
    std::vector<Section> _sections;
    std::uint64_t _revision = 0;
};

}
