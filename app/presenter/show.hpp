#pragma once

#include "app/presenter/live_slide.hpp"
#include "app/presenter/talk.hpp"
#include "app/presenter/view/screen.hpp"

namespace warplight::presenter {

/// A talk under way: which slide is live, where its controls stand, and what covers it.
class Show {
 public:
  enum class Cover : std::uint8_t { none, list, help, blank };

  /// The first slide starts at once.
  Show(Talk talk, TaskThreads& threads, bool is_light);

  const Talk& talk() const { return talk_; }
  int position() const { return position_; }
  const Slide& slide() const { return talk_.at(position_); }
  const TaskThreads& threads() const { return threads_; }
  /// Null while the slide waits to be trusted.
  const LiveSlide* live() const { return live_.get(); }
  Board board() const;

  void go_to(int position);
  void trust();
  /// The screen's own keys do nothing here.
  void press(Key key);
  /// Returns false if it is not for the code that is being edited.
  bool type(const Stroke& stroke);
  double elapsed_seconds() const { return timer_.elapsed_ms() / 1000; }

  /// From 0 to 1 along a control's slider.
  double place_of(int control) const;
  std::string value_of(int control) const;
  /// Returns whether the value has changed.
  bool move(int control, double place);
  /// The number of the latest settings, as Board::settings_shown counts them.
  int settings() const { return settings_; }

  Cover cover = Cover::none;
  const render::Palette* palette;
  int selected_control = 0;
  bool is_paused = false;
  bool is_editing = false;
  CodeCursor cursor;
  int minutes = 0;     ///< How long the talk is meant to be, or 0.
  int code_turns = 0;  ///< How far the keys have scrolled untrusted code since it was last drawn.

 private:
  void start();
  void set_code(std::string code);
  void nudge(int direction);

  Talk talk_;
  TaskThreads& threads_;
  int position_ = 0;
  int settings_ = 0;
  Stopwatch timer_;
  std::map<int, std::string> first_code_;  // Of the slides whose code has been edited.
  std::unique_ptr<LiveSlide> live_;
};

}  // namespace warplight::presenter
