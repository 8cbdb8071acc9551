#pragma once

#include <QColor>
#include <QIcon>

#include "render/palette.hpp"

namespace warplight::desktop {

/// Gives the application its style and font. Call it once, before any widget is made.
void install_style();

void apply_theme(const render::Palette& palette);
const render::Palette& theme();

inline QColor colour_of(render::Colour colour, double opacity = 1) {
  QColor result = QColor::fromRgb(colour);
  result.setAlphaF(static_cast<float>(opacity));
  return result;
}

QIcon application_icon();

}  // namespace warplight::desktop
