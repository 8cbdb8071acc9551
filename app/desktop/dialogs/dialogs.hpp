#pragma once

#include <QMainWindow>
#include <filesystem>
#include <functional>

namespace warplight::desktop {

class MainWindow;

// Each shows a file dialog, returns at once, and acts when a file is chosen.
void ask_to_open(MainWindow& window);
void ask_to_open_folder(MainWindow& window);
void ask_to_save_session(MainWindow& window);
void ask_to_export(MainWindow& window);
/// It suggests the current file's name with `ending`.
void ask_for_path(MainWindow& window, const char* title, const char* filter, const char* ending,
                  const std::function<void(const std::filesystem::path&)>& save);

/// A form of the reading options that are typed, such as the axes and the spacing.
void ask_how_to_read(MainWindow& window);

/// Lists the shortcuts of the window's menus, and what the mouse does.
void show_shortcuts(QMainWindow& window);
void show_about(QMainWindow& window);

}  // namespace warplight::desktop
