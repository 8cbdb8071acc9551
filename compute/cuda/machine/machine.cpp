#include <fstream>

#include "compute/cuda/machine/diagnosis.hpp"

namespace warplight::cuda {
namespace {

namespace fs = std::filesystem;

std::string first_word_of(const fs::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

}  // namespace

Machine read_machine(const fs::path& root) {
  std::error_code ignored;
  const std::string kernel = first_word_of(root / "proc/sys/kernel/osrelease");
  Machine machine{.is_wsl = kernel.find("icrosoft") != std::string::npos};

  for (const fs::path& device : fs::directory_iterator(root / "sys/bus/pci/devices", ignored)) {
    // Class 03 is a display controller. A card's sound and USB functions have the same vendor.
    if (first_word_of(device / "vendor") != "0x10de" ||
        !first_word_of(device / "class").starts_with("0x03"))
      continue;
    machine.has_nvidia_card = true;
    if (machine.card_driver != "nvidia")
      machine.card_driver = fs::read_symlink(device / "driver", ignored).filename();
  }

  if (!fs::exists(root / "proc/driver/nvidia/version", ignored)) return machine;
  for (const fs::path& card : fs::directory_iterator(root / "sys/class/drm", ignored)) {
    const std::string vendor = first_word_of(card / "device/vendor");
    const bool intel_or_amd = vendor == "0x8086" || vendor == "0x1002";
    if (intel_or_amd && first_word_of(card / "device/boot_vga") == "1") machine.is_hybrid = true;
  }
  return machine;
}

}  // namespace warplight::cuda
