#include "app/presenter/view/lectern.hpp"

#include "app/presenter/view/parts.hpp"
#include "compute/core/text/text.hpp"
#include "render/gl/pane_painter.hpp"

namespace warplight::presenter {
namespace {

/// Long notes take smaller type before they lose any words.
void draw_notes(const render::Pen& pen, const render::Area& area, const std::string& notes) {
  for (const ImFont* font : {pen.fonts.medium, pen.fonts.regular, pen.fonts.small}) {
    render::PenPainter painter(pen, font);
    std::vector<std::string> lines;
    for (const std::string& paragraph : split(notes, '\n')) {
      const std::vector<std::string> own = painter.wrapped(paragraph, area.width());
      lines.insert(lines.end(), own.begin(), own.end());
      if (own.empty()) lines.emplace_back();
    }
    const double pitch = 1.35 * painter.line_height();
    const auto fitting = static_cast<std::size_t>(std::max(area.height() / pitch, 1.0));
    if (lines.size() > fitting && font != pen.fonts.small) continue;
    if (lines.size() > fitting) {
      lines.resize(fitting);
      lines.back() = "…";
    }
    for (double y = area.top; const std::string& line : lines)
      painter.text({area.left, std::exchange(y, y + pitch)}, {}, {}, line);
    return;
  }
}

}  // namespace

struct Lectern::Parts {
  render::PanePainter painter;
  render::ImGuiBackend imgui;
};

std::string timer_text(double seconds) {
  const auto whole = static_cast<int>(seconds);
  return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                      : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

Lectern::Lectern(int monitor, bool is_hidden)
    : screen_(
          {.size = monitor == 0 ? std::optional(instruments::WindowSize{960, 540}) : std::nullopt,
           .monitor = monitor,
           .is_hidden = is_hidden,
           .waits_for_refresh = false,
           .title = "Warplight notes"}),
      parts_(std::make_unique<Parts>()) {}

Lectern::~Lectern() { screen_.make_current(); }

void Lectern::refresh(const Show& show, bool is_stale) {
  const std::string state =
      fmt::format("{} {} {} {}", show.position(), timer_text(show.elapsed_seconds()),
                  show.palette->canvas, show.cover == Show::Cover::blank);
  if (std::exchange(drawn_, state) == state && !is_stale) return;
  screen_.make_current();
  draw(show);
  screen_.swap();
}

Value Lectern::capture(const Show& show) {
  screen_.make_current();
  return Screen::capture(screen_.size(), [&] { draw(show); });
}

void Lectern::draw(const Show& show) {
  using render::Palette;
  const auto [width, height] = screen_.size();
  const double scale = std::max(std::min(width / 800.0, height / 450.0), 0.2);
  parts_->painter.begin_frame(width, height, scale, *show.palette);
  const render::Fonts& fonts = parts_->imgui.begin_frame(width, height, scale);
  const render::Pen pen{*ImGui::GetBackgroundDrawList(), fonts, *show.palette, scale};
  render::PenPainter large(pen, fonts.large);
  render::PenPainter plain(pen, fonts.regular);
  render::PenPainter bold(pen, fonts.bold);
  const render::Area page = render::Area{0, 0, 1.0 * width, 1.0 * height}.inset(pen.px(20));

  const double left = 60.0 * show.minutes - show.elapsed_seconds();
  const render::Ink timer{show.minutes > 0 && left < 0 ? &Palette::error : &Palette::gpu};
  large.text({page.right, page.top}, {1, 0}, timer, timer_text(show.elapsed_seconds()));
  if (show.minutes > 0)
    plain.text({page.right, page.top + pen.px(32)}, {1, 0}, timer,
               left < 0 ? timer_text(-left) + " over" : timer_text(std::ceil(left)) + " left");
  plain.text({page.left, page.top}, {}, {&Palette::quiet},
             fmt::format("Slide {} of {}{}", show.position() + 1, show.talk().size(),
                         show.cover == Show::Cover::blank ? ". The screen is blank." : ""));
  bold.text({page.left, page.top + pen.px(24)}, {}, {},
            bold.elided(show.slide().title, page.width() - pen.px(150)));

  const render::Area sheet{page.left, page.top + pen.px(62), page.right, page.bottom - pen.px(30)};
  plain.fill(sheet, {&Palette::panel});
  draw_notes(pen, sheet.inset(pen.px(14)),
             show.slide().notes.empty() ? show.slide().notice : show.slide().notes);
  const bool is_last = show.position() + 1 == std::ssize(show.talk());
  plain.text({page.left, page.bottom}, {0, 1}, {&Palette::quiet},
             plain.elided(is_last ? "This is the last slide."
                                  : "Next: " + show.talk()[show.position() + 1].title,
                          page.width()));
  parts_->imgui.end_frame();
  render::PanePainter::end_frame();
}

}  // namespace warplight::presenter
