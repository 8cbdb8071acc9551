#pragma once

#include <filesystem>
#include <string>

namespace warplight::cuda {

/// What Linux says about the graphics hardware, without CUDA's help.
struct Machine {
  bool is_wsl = false;
  bool has_nvidia_card = false;
  std::string card_driver;  ///< The kernel's module that holds that card; empty if none does.
  bool is_hybrid = false;   ///< NVIDIA's driver is loaded, but another maker's GPU has the screen.
};

/// `root` is the folder that holds `proc` and `sys`.
Machine read_machine(const std::filesystem::path& root = "/");

}  // namespace warplight::cuda
