#include <algorithm>
#include <array>

#include <sys/wait.h>
#include <unistd.h>

#include "compute/core/environment.hpp"
#include "compute/cuda/machine/diagnosis.hpp"
#include "render/gl/interop.hpp"

namespace warplight::render {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 2> kOffload = {
    {{"__NV_PRIME_RENDER_OFFLOAD", "1"}, {"__GLX_VENDOR_LIBRARY_NAME", "nvidia"}}};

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

void prefer_nvidia_opengl(const std::function<std::string()>& opengl_vendor) {
  const auto is_set = [](const auto& variable) { return std::getenv(variable.first) != nullptr; };
  if (std::ranges::any_of(kOffload, is_set) || is_switched_off("WARPLIGHT_INTEROP") ||
      !cuda::read_machine().is_hybrid)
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
