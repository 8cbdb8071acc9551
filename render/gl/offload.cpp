#include "render/gl/offload.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include <sys/wait.h>
#include <unistd.h>

#include "compute/core/environment.hpp"

namespace warplight::render {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 2> kOffload = {
    {{"__NV_PRIME_RENDER_OFFLOAD", "1"}, {"__GLX_VENDOR_LIBRARY_NAME", "nvidia"}}};

std::string first_word_of(const std::filesystem::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

[[noreturn]] void try_offload_and_exit(const std::function<std::string()>& opengl_vendor) {
  constexpr unsigned kPatienceSeconds = 10;
  alarm(kPatienceSeconds);
  close(STDERR_FILENO);
  try {
    _exit(opengl_vendor().starts_with("NVIDIA") ? 0 : 1);
  } catch (const std::exception&) {
    _exit(1);
  }
}

}  // namespace

bool has_hybrid_graphics(const std::filesystem::path& root) {
  std::error_code ignored;
  if (!std::filesystem::exists(root / "proc/driver/nvidia/version", ignored)) return false;
  return std::ranges::any_of(
      std::filesystem::directory_iterator(root / "sys/class/drm", ignored), [](const auto& card) {
        const std::string vendor = first_word_of(card.path() / "device/vendor");
        const bool intel_or_amd = vendor == "0x8086" || vendor == "0x1002";
        return intel_or_amd && first_word_of(card.path() / "device/boot_vga") == "1";
      });
}

void prefer_nvidia_opengl(const std::function<std::string()>& opengl_vendor) {
  const auto is_set = [](const auto& variable) { return std::getenv(variable.first) != nullptr; };
  if (std::ranges::any_of(kOffload, is_set) || is_switched_off("WARPLIGHT_INTEROP") ||
      !has_hybrid_graphics())
    return;
  for (const auto& [name, value] : kOffload) setenv(name, value, 1);
  const pid_t child = fork();
  if (child == 0) try_offload_and_exit(opengl_vendor);
  int status = 1;
  if (child > 0) waitpid(child, &status, 0);
  if (status == 0) return;
  for (const auto& [name, value] : kOffload) unsetenv(name);
}

}  // namespace warplight::render
