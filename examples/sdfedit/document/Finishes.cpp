#include "Finishes.h"

#include "Restructuring.h"

namespace sdfedit {

std::vector<std::pair<std::string, osgSDF::PropertyValues>> Finish::properties() const
{
    return {{"Color", {{{color.x(), color.y(), color.z(), 1.0}}}},
            {"Metallic", {{{metallic}}}},
            {"Roughness", {{{roughness}}}},
            {"Transmission", {{{transmission}}}}};
}

const std::vector<Finish>& finishes()
{
    static const std::vector<Finish> all{
        {"White plastic", {0.8, 0.8, 0.78}, 0, 0.4},  {"Black plastic", {0.02, 0.02, 0.02}, 0, 0.4},
        {"Red plastic", {0.7, 0.03, 0.03}, 0, 0.4},   {"Blue plastic", {0.03, 0.15, 0.6}, 0, 0.4},
        {"Green plastic", {0.05, 0.4, 0.08}, 0, 0.4}, {"Yellow plastic", {0.9, 0.6, 0.02}, 0, 0.4},
        {"Clay", {0.55, 0.25, 0.15}, 0, 0.9},         {"Rubber", {0.04, 0.04, 0.04}, 0, 0.9},
        {"Porcelain", {0.9, 0.9, 0.87}, 0, 0.1},      {"Lacquer", {0.35, 0.01, 0.02}, 0, 0.1},
        {"Aluminium", {0.91, 0.92, 0.92}, 1, 0.4},    {"Steel", {0.56, 0.57, 0.58}, 1, 0.25},
        {"Gold", {1.0, 0.77, 0.34}, 1, 0.2},          {"Copper", {0.95, 0.64, 0.54}, 1, 0.3},
        {"Glass", {0.95, 1.0, 0.98}, 0, 0.0, 1.0}};
    return all;
}

osgSDF::Problem applyFinish(Document& document, const Finish& finish)
{
    return document.edit(std::string("Apply ") + finish.name, [&] {
        for (const Path& item :
             document.selection().empty() ? std::vector<Path>(1, currentNode(document)) : selected(document))
        {
            const Path path = asSdfNode(document.at(item)) ? childOf(item, 0) : item;
            // A Material cannot be taken off again by its properties, so the shape is replaced by a copy that has it.
            const osg::ref_ptr<osgSDF::Shape> copy = osg::clone(&shapeAt(document, path), osg::CopyOp::SHALLOW_COPY);
            copy->inheritMaterial();
            copy->removeColor();
            for (const auto& [keyword, values] : finish.properties())
                osgSDF::setProperty(*copy->getOrCreateMaterial(), keyword, values);
            document.replace(path, *copy);
        }
    });
}

}
