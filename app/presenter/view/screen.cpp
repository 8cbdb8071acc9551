#include "app/presenter/view/screen.hpp"

#include <epoxy/gl.h>

#include <GLFW/glfw3.h>

#include "compute/core/error.hpp"

namespace warplight::presenter {
namespace {

// Clickers send Page Down and Page Up, or arrows. Their other buttons send F5, Escape, B or a full
// stop, so none of those ends the talk.
constexpr std::pair<int, Key> kKeys[] = {
    {GLFW_KEY_RIGHT, Key::next},       {GLFW_KEY_DOWN, Key::next},
    {GLFW_KEY_PAGE_DOWN, Key::next},   {GLFW_KEY_SPACE, Key::next},
    {GLFW_KEY_LEFT, Key::previous},    {GLFW_KEY_UP, Key::previous},
    {GLFW_KEY_PAGE_UP, Key::previous}, {GLFW_KEY_BACKSPACE, Key::previous},
    {GLFW_KEY_HOME, Key::first},       {GLFW_KEY_END, Key::last},
    {GLFW_KEY_TAB, Key::next_control}, {GLFW_KEY_F1, Key::help},
    {GLFW_KEY_F11, Key::full_screen},  {GLFW_KEY_ESCAPE, Key::back},
    {GLFW_KEY_ENTER, Key::back}};

// These go by what was typed, so they are right in any layout of the keyboard.
constexpr std::pair<char, Key> kLetters[] = {
    {'+', Key::more},         {'=', Key::more},  {'-', Key::less},  {'r', Key::reset},
    {'l', Key::list},         {'h', Key::help},  {'?', Key::help},  {'b', Key::blank},
    {'.', Key::blank},        {'p', Key::pause}, {'t', Key::theme}, {'f', Key::full_screen},
    {'y', Key::trust},        {'q', Key::quit},  {'e', Key::edit},  {'n', Key::notes},
    {'z', Key::restart_timer}};

constexpr std::pair<int, Edit> kEdits[] = {{GLFW_KEY_LEFT, Edit::left},
                                           {GLFW_KEY_RIGHT, Edit::right},
                                           {GLFW_KEY_UP, Edit::up},
                                           {GLFW_KEY_DOWN, Edit::down},
                                           {GLFW_KEY_HOME, Edit::home},
                                           {GLFW_KEY_END, Edit::end},
                                           {GLFW_KEY_BACKSPACE, Edit::erase_before},
                                           {GLFW_KEY_DELETE, Edit::erase_after},
                                           {GLFW_KEY_ENTER, Edit::new_line},
                                           {GLFW_KEY_TAB, Edit::indent}};

std::string last_complaint() {
  const char* text = nullptr;
  glfwGetError(&text);
  return text != nullptr ? text : "no reason was given";
}

GLFWmonitor* monitor_numbered(int number) {
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  if (number <= count) return count > 0 ? monitors[std::max(number - 1, 0)] : nullptr;
  std::string names;
  for (int i = 0; i < count; ++i)
    names += fmt::format("; {} is {}", i + 1, glfwGetMonitorName(monitors[i]));
  throw UsageError("there is no monitor {}{}", number, names);
}

}  // namespace

Screen::Screen(const Options& options) {
  if (glfwInit() == 0)
    throw Error(
        "there is no display for the presenter ({}); on Wayland it may need Xwayland, and xvfb-run "
        "supplies one",
        last_complaint());
  static std::weak_ptr<void> in_use;
  library_ = in_use.lock();
  if (library_.use_count() == 0) in_use = library_ = {&in_use, [](void*) { glfwTerminate(); }};
  monitor_ = monitor_numbered(options.monitor);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);  // The speaker may work on another monitor.
  const auto [width, height] = options.size.value_or(instruments::WindowSize{1280, 720});
  window_ = glfwCreateWindow(width, height, options.title, nullptr, nullptr);
  if (window_ == nullptr) {
    throw Error(
        "this display has no OpenGL 3.3 ({}); install a graphics driver, or libgl1-mesa-dri to "
        "draw in software",
        last_complaint());
  }
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(options.waits_for_refresh ? 1 : 0);
  listen();
  if (options.is_hidden) return;
  if (monitor_ != nullptr) {
    int left = 0;
    int top = 0;
    glfwGetMonitorPos(monitor_, &left, &top);
    glfwSetWindowPos(window_, left, top);
  }
  glfwShowWindow(window_);
  if (!options.size) set_full(true);
}

Screen::~Screen() { glfwDestroyWindow(window_); }

void Screen::listen() {
  static constexpr auto kStale = [](GLFWwindow* window) -> Screen& {
    auto& screen = *static_cast<Screen*>(glfwGetWindowUserPointer(window));
    screen.is_stale_ = true;
    return screen;
  };
  glfwSetWindowUserPointer(window_, this);
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int code, int, int action, int held) {
    if (code == GLFW_KEY_Q && held == GLFW_MOD_CONTROL) glfwSetWindowShouldClose(window, GLFW_TRUE);
    Stroke stroke;
    for (const auto& [known, key] : kKeys) {
      if (known == code && action == GLFW_PRESS) stroke.key = key;
    }
    for (const auto& [known, edit] : kEdits) {
      if (known == code && action != GLFW_RELEASE) stroke.edit = edit;
    }
    if (code == GLFW_KEY_SPACE && action != GLFW_RELEASE) stroke.letter = ' ';
    if (stroke.key || stroke.edit || stroke.letter != 0) kStale(window).strokes_.push_back(stroke);
  });
  glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned typed) {
    if (typed == ' ') return;  // It comes as a key, which does not turn slides as it repeats.
    Stroke& stroke = kStale(window).strokes_.emplace_back(Stroke{.letter = typed});
    for (const auto& [letter, key] : kLetters) {
      if (typed < 128 && letter == std::tolower(static_cast<int>(typed))) stroke.key = key;
    }
  });
  glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
    Screen& screen = kStale(window);
    int width = 1;
    glfwGetWindowSize(window, &width, nullptr);
    const double scale = 1.0 * screen.size().width / std::max(width, 1);
    screen.pointer_.x = x * scale;
    screen.pointer_.y = y * scale;
  });
  glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int) {
    if (button != GLFW_MOUSE_BUTTON_LEFT) return;
    Screen& screen = kStale(window);
    screen.pointer_.is_down = action == GLFW_PRESS;
    screen.was_pressed_ = screen.was_pressed_ || action == GLFW_PRESS;
  });
  glfwSetScrollCallback(
      window_, [](GLFWwindow* window, double, double by) { kStale(window).pointer_.wheel += by; });
  glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { kStale(window); });
  glfwSetFramebufferSizeCallback(window_, [](GLFWwindow* window, int, int) { kStale(window); });
}

instruments::WindowSize Screen::size() const {
  instruments::WindowSize size;
  glfwGetFramebufferSize(window_, &size.width, &size.height);
  return size;
}

std::string Screen::opengl_vendor() const {
  return reinterpret_cast<const char*>(glGetString(GL_VENDOR));
}
bool Screen::is_closing() const { return glfwWindowShouldClose(window_) != 0; }
bool Screen::is_full() const { return glfwGetWindowMonitor(window_) != nullptr; }

void Screen::set_full(bool is_full) {
  // A projector can be unplugged at any time.
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  if (count == 0) return;
  if (std::count(monitors, monitors + count, monitor_) == 0) monitor_ = monitors[0];
  const GLFWvidmode& mode = *glfwGetVideoMode(monitor_);
  if (is_full)
    return glfwSetWindowMonitor(window_, monitor_, 0, 0, mode.width, mode.height, mode.refreshRate);
  int left = 0;
  int top = 0;
  glfwGetMonitorPos(monitor_, &left, &top);
  glfwSetWindowMonitor(window_, nullptr, left + mode.width / 6, top + mode.height / 6,
                       mode.width * 2 / 3, mode.height * 2 / 3, GLFW_DONT_CARE);
}

bool Screen::wait(double seconds) {
  if (seconds > 0 && !is_stale_) {
    glfwWaitEventsTimeout(seconds);
  } else {
    glfwPollEvents();
  }
  return std::exchange(is_stale_, false);
}

Pointer Screen::take_pointer() {
  // A click that began and ended between two frames still gets one frame down, and then one up.
  Pointer pointer = pointer_;
  pointer.is_down = std::exchange(was_pressed_, false) || pointer.is_down;
  is_stale_ = is_stale_ || pointer.is_down != pointer_.is_down;
  pointer_.wheel = 0;
  return pointer;
}

void Screen::make_current() { glfwMakeContextCurrent(window_); }

int Screen::monitor_count() {
  int count = 0;
  glfwGetMonitors(&count);
  return count;
}

void Screen::swap() { glfwSwapBuffers(window_); }

Value Screen::capture(instruments::WindowSize size, const std::function<void()>& draw) {
  GLuint framebuffer = 0;
  GLuint pixels = 0;
  glGenFramebuffers(1, &framebuffer);
  glGenRenderbuffers(1, &pixels);
  const std::shared_ptr<void> owner(nullptr, [&](void*) {
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(1, &pixels);
  });
  glBindRenderbuffer(GL_RENDERBUFFER, pixels);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, size.width, size.height);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, pixels);
  draw();
  Storage image = Storage::allocate(Shape::image(DType::u8, size.width, size.height, 3));
  for (int y = 0; y < size.height; ++y)
    glReadPixels(0, size.height - 1 - y, size.width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                 image.view().row(y));
  return Value(std::move(image));
}

}  // namespace warplight::presenter
