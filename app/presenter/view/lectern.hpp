#pragma once

#include "app/presenter/show.hpp"

namespace warplight::presenter {

/// The speaker's own screen: the slide's notes, what comes next, and the time. It has an OpenGL
/// context of its own, which it leaves current.
class Lectern {
 public:
  /// It fills that monitor, or with 0 it is a window.
  explicit Lectern(int monitor, bool is_hidden = false);
  ~Lectern();

  Screen& screen() { return screen_; }

  /// Draws, if anything that it shows has changed or `is_stale`.
  void refresh(const Show& show, bool is_stale);
  Value capture(const Show& show);

 private:
  struct Parts;

  void draw(const Show& show);

  Screen screen_;
  std::unique_ptr<Parts> parts_;
  std::string drawn_;
};

/// "12:05", or "1:02:05".
std::string timer_text(double seconds);

}  // namespace warplight::presenter
