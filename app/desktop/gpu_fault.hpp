#pragma once

#include <filesystem>
#include <functional>

namespace warplight::desktop {

class MainWindow;

/// Where the work is saved when the GPU stops.
std::filesystem::path rescued_session();

/// Once the GPU has stopped for good, saves the work and asks how to go on: with the CPU, through
/// MainWindow::change_device, or by calling `restart`, which should reopen rescued_session().
void watch_for_gpu_fault(MainWindow& window, std::function<void()> restart);

}  // namespace warplight::desktop
