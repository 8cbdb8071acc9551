#pragma once

#include <ostream>

#include "app/desktop/desktop.hpp"

namespace warplight::desktop {

class MainWindow;

/// Carries out `--frames` and `--screenshot` on a window that is on show. Throws if the pipeline
/// fails.
int run_script(MainWindow& window, const instruments::Script& script, std::ostream& out);

}  // namespace warplight::desktop
