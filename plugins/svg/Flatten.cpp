#include "Flatten.h"

#include <cairo-svg.h>
#include <librsvg/rsvg.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

namespace svg {
namespace {

constexpr double pixelsPerInch = 96.0, millimetersPerPixel = 25.4 / pixelsPerInch;
/** cairo keeps coordinates in 24.8 fixed point. So the page is made large, but all that is drawn must stay in range. */
constexpr double usualPageSide = 65536.0, leastPageSide = 4096.0, maxCoordinate = 4e6;
constexpr std::size_t maxFlatBytes = 200000000;

/** Throws what a function of librsvg reports through its last argument. */
template <class Function, class... Arguments>
auto call(Function function, Arguments... arguments)
{
    GError* error = nullptr;
    const auto result = function(arguments..., &error);
    const std::unique_ptr<GError, void (*)(GError*)> owner(error, g_error_free);
    if (!result)
        throw std::runtime_error(std::string("librsvg cannot draw it: ") + (error ? error->message : "") + ".");
    return result;
}

/** 0 if it is a percentage. */
double pixelsOf(const RsvgLength& length)
{
    switch (length.unit)
    {
    case RSVG_UNIT_PX:
        return length.length;
    case RSVG_UNIT_IN:
        return length.length * pixelsPerInch;
    case RSVG_UNIT_CM:
        return length.length * 10.0 / millimetersPerPixel;
    case RSVG_UNIT_MM:
        return length.length / millimetersPerPixel;
    case RSVG_UNIT_PT:
        return length.length * pixelsPerInch / 72.0;
    case RSVG_UNIT_PC:
        return length.length * pixelsPerInch / 6.0;
    default:
        return 0.0;
    }
}

/** In pixels. It is 0 where the drawing does not say. */
osg::Vec2d statedPage(RsvgHandle* handle)
{
    osg::Vec2d page;
    if (rsvg_handle_get_intrinsic_size_in_pixels(handle, &page.x(), &page.y()))
        return page;
    gboolean hasWidth = FALSE, hasHeight = FALSE, hasBox = FALSE;
    RsvgLength width, height;
    RsvgRectangle box;
    rsvg_handle_get_intrinsic_dimensions(handle, &hasWidth, &width, &hasHeight, &height, &hasBox, &box);
    page.set(hasWidth ? pixelsOf(width) : 0.0, hasHeight ? pixelsOf(height) : 0.0);
    if (!hasBox)
        return page;
    const double scale = std::max(page.x() / box.width, page.y() / box.height);
    return osg::Vec2d(box.width, box.height) * (scale > 0.0 ? scale : 1.0);
}

/** The box of all that is drawn, on the page or off it. */
RsvgRectangle inkOf(RsvgHandle* handle, const osg::Vec2d& page)
{
    const RsvgRectangle viewport{0, 0, page.x() > 0.0 ? page.x() : 100.0, page.y() > 0.0 ? page.y() : 100.0};
    RsvgRectangle ink{}, logical{};
    call(rsvg_handle_get_geometry_for_layer, handle, nullptr, &viewport, &ink, &logical);
    return ink;
}

cairo_status_t append(void* closure, const unsigned char* data, unsigned size) noexcept
try
{
    std::string& xml = *static_cast<std::string*>(closure);
    xml.append(reinterpret_cast<const char*>(data), size);
    return xml.size() > maxFlatBytes ? CAIRO_STATUS_WRITE_ERROR : CAIRO_STATUS_SUCCESS;
}
catch (const std::exception&)
{
    return CAIRO_STATUS_NO_MEMORY;
}

std::string draw(RsvgHandle* handle, const osg::Vec2d& page, double scale)
{
    std::string xml;
    const std::shared_ptr<cairo_surface_t> surface(
        cairo_svg_surface_create_for_stream(append, &xml, std::ceil(page.x() * scale), std::ceil(page.y() * scale)),
        cairo_surface_destroy);
    // Pango would see a scale in the context's matrix, and overflow its font sizes.
    cairo_surface_set_device_scale(surface.get(), scale, scale);
    // What cairo cannot write as a path, it makes an image. That is refused later, so it may as well be small.
    cairo_surface_set_fallback_resolution(surface.get(), 0.1, 0.1);
    const std::shared_ptr<cairo_t> context(cairo_create(surface.get()), cairo_destroy);
    const RsvgRectangle viewport{0, 0, page.x(), page.y()};
    call(rsvg_handle_render_document, handle, context.get(), &viewport);
    cairo_surface_finish(surface.get());
    if (xml.size() > maxFlatBytes)
        throw std::runtime_error("Its outlines are past the limit of 200 MB.");
    if (const cairo_status_t status = cairo_surface_status(surface.get()))
        throw std::runtime_error(std::string("cairo cannot draw it: ") + cairo_status_to_string(status) + ".");
    return xml;
}

}

FlatDrawing flatten(const std::string& text)
{
    // With no base URL, librsvg refuses to load any other resource.
    const std::shared_ptr<RsvgHandle> handle(
        call(rsvg_handle_new_from_data, reinterpret_cast<const guint8*>(text.data()), text.size()), g_object_unref);
    rsvg_handle_set_dpi(handle.get(), pixelsPerInch);
    // These change only colours and pixels.
    constexpr std::string_view plain = "* { mix-blend-mode: normal !important; shape-rendering: auto !important }";
    call(rsvg_handle_set_stylesheet, handle.get(), reinterpret_cast<const guint8*>(plain.data()), plain.size());

    osg::Vec2d page = statedPage(handle.get());
    const RsvgRectangle ink = inkOf(handle.get(), page);
    const osg::Vec2d end(ink.x + ink.width, ink.y + ink.height);
    page.set(page.x() > 0.0 ? page.x() : end.x(), page.y() > 0.0 ? page.y() : end.y());
    const double side = std::max(page.x(), page.y());
    if (page.x() <= 0.0 || page.y() <= 0.0)
        throw std::runtime_error("It paints nothing on its page.");
    if (!(side * millimetersPerPixel >= 0.01 && side * millimetersPerPixel <= 1e6))
        throw std::runtime_error("Its page must be from 0.01 mm to 1 km long.");
    const double reach = std::max({side, -ink.x, -ink.y, end.x(), end.y()});
    const double scale = std::min(usualPageSide / side, maxCoordinate / reach);
    if (!(scale * side >= leastPageSide))
        throw std::runtime_error("It paints something about 1000 pages or more away from its page. Remove that.");
    return {draw(handle.get(), page, scale), page * scale, millimetersPerPixel / scale};
}

}
