#pragma once

#include <QWidget>
#include <set>
#include <string>
#include <vector>

// Checks of what a window shows. Each returns a sentence for every fault that it finds.
namespace warplight::testing {

using Faults = std::vector<std::string>;

/// The window is larger than `room`, or a widget sticks out of its parent or lies on a sibling.
Faults geometry_faults(QWidget& window, QSize room);

/// Text has too little room, and no tooltip gives the whole of it.
Faults text_faults(QWidget& window);

/// A control has neither words on or beside it nor an accessible name.
Faults label_faults(QWidget& window);

/// Neither Tab nor a menu reaches a control, or Tab goes out of sight or never comes round.
/// The window must be the active one.
Faults keyboard_faults(QWidget& window);

/// A control looks the same with the focus and without it. The window must be the active one.
/// Painting is slow, so controls whose names are in `seen` are skipped, and the others added.
Faults focus_faults(QWidget& window, std::set<std::string>& seen);

/// Two commands have one shortcut, or two entries of a menu one mnemonic.
Faults shortcut_faults(QWidget& window);

}  // namespace warplight::testing
