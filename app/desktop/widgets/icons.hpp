#pragma once

#include <QIcon>

namespace warplight::desktop {

/// A line drawing in the theme's colours, sharp at any scale. Empty for an unknown name.
QIcon icon_named(std::string_view name);

}  // namespace warplight::desktop
