#include "app/presenter/show.hpp"

#include "app/presenter/scenes/scenes.hpp"
#include "compute/core/operation/slider.hpp"

namespace warplight::presenter {

Show::Show(Talk talk, TaskThreads& threads, bool is_light)
    : palette(is_light ? &render::kLightPalette : &render::kDarkPalette),
      talk_(std::move(talk)),
      threads_(threads) {
  start();
}

Board Show::board() const {
  return live_ ? live_->board() : Board{.contents = std::vector<PaneContent>(slide().panes.size())};
}

void Show::start() {
  live_.reset();
  settings_ = 0;
  is_paused = is_editing = false;
  cursor = {};
  if (slide().untrusted_code.empty()) live_ = std::make_unique<LiveSlide>(slide(), threads_);
}

void Show::go_to(int position) {
  position = std::clamp(position, 0, static_cast<int>(talk_.size()) - 1);
  if (std::exchange(position_, position) == position) return;
  selected_control = 0;
  start();
}

void Show::trust() {
  if (!std::exchange(talk_.at(position_).untrusted_code, "").empty()) start();
}

std::string Show::value_of(int control) const {
  const Parameter& parameter = slide().controls.at(control);
  const Settings& settings = slide().settings;
  return settings.contains(parameter.name) ? settings.at(parameter.name) : parameter.default_text;
}

double Show::place_of(int control) const {
  const Parameter& parameter = slide().controls.at(control);
  const Arguments arguments(slide().controls, slide().settings);
  if (parameter.is_number()) return place_along(parameter, number_in(arguments, parameter));
  return arguments.integer<double>(parameter.name) /
         static_cast<double>(parameter.choices.size() - 1);
}

bool Show::move(int control, double place) {
  const Parameter& parameter = slide().controls.at(control);
  place = std::clamp(place, 0.0, 1.0);
  const std::string value = parameter.is_number()
                                ? number_text(parameter, value_along(parameter, place))
                                : parameter.choices.at(std::lround(
                                      place * static_cast<double>(parameter.choices.size() - 1)));
  if (value == value_of(control)) return false;
  talk_.at(position_).settings[parameter.name] = value;
  if (live_) settings_ = live_->set_controls(arguments_of(slide()));
  return true;
}

void Show::set_code(std::string code) {
  Slide& own = talk_.at(position_);
  first_code_.try_emplace(position_, own.code);
  own.code = std::move(code);
  // A slider keeps its place for as long as its declaration keeps its value.
  const std::vector<Parameter> before = std::exchange(own.controls, sliders_in(own.code));
  for (const Parameter& old : before) {
    const auto now = std::ranges::find(own.controls, old.name, &Parameter::name);
    if (now == own.controls.end() || now->type != old.type || now->default_text != old.default_text)
      own.settings.erase(old.name);
  }
  selected_control = 0;
  if (live_) settings_ = live_->set_controls(arguments_of(own));
}

bool Show::type(const Stroke& stroke) {
  if (!is_editing || (stroke.letter == 0 && !stroke.edit)) return false;
  std::string code = slide().code;
  stroke.edit ? cursor.apply(code, *stroke.edit) : cursor.type(code, stroke.letter);
  if (code != slide().code) set_code(std::move(code));
  return true;
}

void Show::nudge(int direction) {
  constexpr int kNotches = 32;
  if (!live_) code_turns += direction;
  if (!live_ || slide().controls.empty()) return;
  const double start = place_of(selected_control);
  for (int notch = 1; notch <= kNotches; ++notch) {
    if (move(selected_control, start + 1.0 * direction * notch / kNotches)) return;
  }
}

void Show::press(Key key) {
  const auto toggle = [&](Cover wanted) { cover = cover == wanted ? Cover::none : wanted; };
  // A blank screen comes back as it was, whatever the key.
  if (cover == Cover::blank) return toggle(Cover::blank);
  switch (key) {
    case Key::next: return go_to(position_ + 1);
    case Key::previous: return go_to(position_ - 1);
    case Key::first: return go_to(0);
    case Key::last: return go_to(static_cast<int>(talk_.size()));
    case Key::more: return nudge(1);
    case Key::less: return nudge(-1);
    case Key::list: return toggle(Cover::list);
    case Key::help: return toggle(Cover::help);
    case Key::blank: return toggle(Cover::blank);
    case Key::back:
      cover = Cover::none;
      is_editing = false;
      break;
    case Key::edit: is_editing = live_ && cover == Cover::none && slide().shows_code; break;
    case Key::restart_timer: timer_ = {}; break;
    case Key::next_control:
      selected_control =
          (selected_control + 1) % std::max(static_cast<int>(slide().controls.size()), 1);
      break;
    case Key::reset:
      if (first_code_.contains(position_)) set_code(first_code_.at(position_));
      talk_.at(position_).settings.clear();
      return start();
    case Key::pause:
      is_paused = !is_paused;
      if (live_) live_->set_paused(is_paused);
      break;
    case Key::theme:
      palette = palette == &render::kDarkPalette ? &render::kLightPalette : &render::kDarkPalette;
      break;
    case Key::trust:
      if (cover == Cover::none) trust();
      break;
    case Key::notes:
    case Key::full_screen:
    case Key::quit: break;
  }
}

}  // namespace warplight::presenter
