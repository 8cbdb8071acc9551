#pragma once

namespace warplight::desktop {

class MainWindow;

// Each shows a file dialog, returns at once, and acts when a file is chosen.
void ask_to_open(MainWindow& window);
void ask_to_save_session(MainWindow& window);
void ask_to_export(MainWindow& window);

}  // namespace warplight::desktop
