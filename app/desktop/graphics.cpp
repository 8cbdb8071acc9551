#include "app/desktop/graphics.hpp"

#include <QGuiApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <fstream>

#include <sys/wait.h>
#include <unistd.h>

#include "compute/core/error.hpp"

namespace warplight::desktop {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 2> kOffload = {
    {{"__NV_PRIME_RENDER_OFFLOAD", "1"}, {"__GLX_VENDOR_LIBRARY_NAME", "nvidia"}}};

std::string first_word_of(const std::filesystem::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

/// Who makes the OpenGL that a context would get; empty if there is none of version 3.3.
std::string opengl_vendor() {
  QOffscreenSurface surface;
  surface.create();
  QOpenGLContext context;
  if (!context.create() || !context.makeCurrent(&surface) ||
      context.format().version() < std::pair(3, 3))
    return {};
  return reinterpret_cast<const char*>(context.functions()->glGetString(GL_VENDOR));
}

[[noreturn]] void try_offload_and_exit() {
  constexpr unsigned kPatienceSeconds = 10;
  alarm(kPatienceSeconds);
  close(STDERR_FILENO);
  std::string name = "warplight";
  char* argument = name.data();
  int count = 1;
  configure_opengl();
  const QGuiApplication application(count, &argument);
  _exit(opengl_vendor().starts_with("NVIDIA") ? 0 : 1);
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

void prefer_nvidia_opengl() {
  const auto is_set = [](const auto& variable) {
    return qEnvironmentVariableIsSet(variable.first);
  };
  if (std::ranges::any_of(kOffload, is_set) || qgetenv("WARPLIGHT_INTEROP") == "0" ||
      !has_hybrid_graphics())
    return;
  for (const auto& [name, value] : kOffload) qputenv(name, value);
  const pid_t child = fork();
  if (child == 0) try_offload_and_exit();
  int status = 1;
  if (child > 0) waitpid(child, &status, 0);
  if (status == 0) return;
  for (const auto& [name, value] : kOffload) qunsetenv(name);
}

void configure_opengl() {
  QCoreApplication::setAttribute(Qt::AA_DontCreateNativeWidgetSiblings);
  QSurfaceFormat format;
  format.setRenderableType(QSurfaceFormat::OpenGL);
  format.setVersion(3, 3);
  format.setProfile(QSurfaceFormat::CoreProfile);
  QSurfaceFormat::setDefaultFormat(format);
}

void require_display() {
  for (const char* variable : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
    if (!qEnvironmentVariableIsEmpty(variable)) return;
  }
  throw Error(
      "there is no display for the window; \"warplight run\" needs none, and xvfb-run supplies "
      "one");
}

void require_opengl() {
  if (!opengl_vendor().empty()) return;
  throw Error(
      "this display has no OpenGL 3.3; install a graphics driver, or libgl1-mesa-dri to draw in "
      "software");
}

}  // namespace warplight::desktop
