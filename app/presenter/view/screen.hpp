#pragma once

#include <functional>

#include "app/instruments/script.hpp"
#include "app/presenter/code_cursor.hpp"

struct GLFWwindow;
struct GLFWmonitor;

namespace warplight::presenter {

enum class Key : std::uint8_t {
  next,
  previous,
  first,
  last,
  next_control,
  more,
  less,
  reset,
  list,
  help,
  blank,
  pause,
  theme,
  full_screen,
  trust,
  edit,
  notes,
  restart_timer,
  back,
  quit,
};

/// One press, with all that it can mean. While code is edited, the last two come first.
struct Stroke {
  std::optional<Key> key;
  std::optional<Edit> edit;
  char32_t letter = 0;
};

struct Pointer {
  double x = 0;  ///< In screen pixels.
  double y = 0;
  bool is_down = false;
  double wheel = 0;
};

/// A GLFW window with an OpenGL 3.3 context, which is current from the start.
class Screen {
 public:
  struct Options {
    std::optional<instruments::WindowSize> size;  ///< Without one, it fills the monitor.
    int monitor = 0;                              ///< From 1, or 0 for the main one.
    bool is_hidden = false;
    bool waits_for_refresh = true;
    const char* title = "Warplight presenter";
  };

  /// Throws Error, with the cure, if there is no display or no such OpenGL.
  explicit Screen(const Options& options);
  ~Screen();
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;

  /// In screen pixels.
  instruments::WindowSize size() const;
  std::string opengl_vendor() const;
  bool is_closing() const;
  bool is_full() const;
  void set_full(bool is_full);

  /// Waits for input, for so long at most. Returns whether the screen must be drawn again for it.
  bool wait(double seconds);
  std::vector<Stroke> take_strokes() { return std::exchange(strokes_, {}); }
  Pointer take_pointer();

  /// For one of several.
  void make_current();
  static int monitor_count();

  void swap();
  /// What `draw` draws, as an image of this size, whether or not the window can be seen.
  static Value capture(instruments::WindowSize size, const std::function<void()>& draw);

 private:
  void listen();

  std::shared_ptr<void> library_;
  GLFWmonitor* monitor_ = nullptr;
  GLFWwindow* window_ = nullptr;
  std::vector<Stroke> strokes_;
  Pointer pointer_;
  bool was_pressed_ = false;
  bool is_stale_ = true;
};

}  // namespace warplight::presenter
