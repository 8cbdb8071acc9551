#include "app/presenter/view/projector.hpp"

#include "app/presenter/view/parts.hpp"
#include "compute/core/error.hpp"
#include "render/subject_view.hpp"

namespace warplight::presenter {
namespace {

using render::Area;
using render::Palette;
using render::PenPainter;

/// The whole of a picture, as large as fits, in the middle of an area.
render::Pane pane_for(const render::Subject& subject, Area area, double footer_height) {
  area.bottom -= footer_height;
  const Shape& shape = subject.picture->shape();
  const bool is_curve = subject.picture->is_vector() || subject.picture->plot;
  const double step =
      is_curve ? 1 : std::max(shape.cols / area.width(), shape.rows / area.height());
  const auto width = static_cast<int>(std::max(is_curve ? area.width() : shape.cols / step, 1.0));
  const auto height = static_cast<int>(std::max(is_curve ? area.height() : shape.rows / step, 1.0));
  const render::Box box{static_cast<int>(area.centre().x - width / 2.0),
                        static_cast<int>(area.centre().y - height / 2.0), width, height};
  return {&subject,
          box,
          box,
          {0, 0, step, width, height},
          {static_cast<int>(area.left), box.y + height, static_cast<int>(area.width()),
           static_cast<int>(footer_height)}};
}

/// Paints the pane's ground. Pictures lie under the HUD, so it leaves a hole for one.
void fill_around(PenPainter& painter, const Area& area, const render::Box& hole) {
  const Area open{1.0 * hole.x, 1.0 * hole.y, 1.0 * hole.x + hole.width,
                  1.0 * hole.y + hole.height};
  for (const Area& part : {Area{area.left, area.top, area.right, open.top},
                           {area.left, open.bottom, area.right, area.bottom},
                           {area.left, open.top, open.left, open.bottom},
                           {open.right, open.top, area.right, open.bottom}})
    painter.fill(part, {&Palette::panel});
}

/// As large as the chart has room for.
const ImFont* font_for(const render::Chart& chart, const render::Fonts& fonts) {
  if (std::holds_alternative<render::Timeline>(chart)) return fonts.small;
  const auto* bars = std::get_if<render::BarChart>(&chart);
  return bars != nullptr && bars->bars.size() <= 4 ? fonts.medium : fonts.regular;
}

void draw_heading(const render::Pen& pen, const Area& area, const Show& show) {
  PenPainter large(pen, pen.fonts.large);
  PenPainter small(pen, pen.fonts.small);
  const DeviceInfo* gpu = show.threads().gpu();
  const double right_width = area.width() * 0.3;
  large.text({area.left, area.centre().y}, {0, 0.5}, {},
             large.elided(show.slide().title, area.width() - right_width));
  small.text({area.right, area.centre().y}, {1, 1},
             {gpu != nullptr ? &Palette::quiet : &Palette::transfer},
             small.elided(gpu != nullptr ? gpu->name : "No GPU: " + show.threads().why_no_gpu(),
                          right_width));
  small.text({area.right, area.centre().y}, {1, 0}, {&Palette::quiet},
             fmt::format("{} · {} / {}", show.is_paused ? "Paused" : "H for help",
                         show.position() + 1, show.talk().size()));
}

/// A long caption takes smaller type before it loses any words.
void draw_notice(const render::Pen& pen, const Area& area, const std::string& notice) {
  for (const ImFont* font : {pen.fonts.medium, pen.fonts.regular, pen.fonts.small}) {
    PenPainter painter(pen, font);
    std::vector<std::string> lines = painter.wrapped(notice, area.width());
    const double pitch = 1.15 * painter.line_height();
    const auto fitting = static_cast<std::size_t>(area.height() / pitch);
    if (lines.size() > fitting && font != pen.fonts.small) continue;
    if (lines.size() > fitting && fitting > 0)
      lines[fitting - 1] = painter.elided(lines[fitting - 1] + ' ' + lines[fitting], area.width());
    lines.resize(std::min(lines.size(), fitting));
    double y = area.centre().y - pitch * static_cast<double>(lines.size()) / 2;
    for (const std::string& line : lines)
      painter.text({area.left, std::exchange(y, y + pitch)}, {}, {}, line);
    return;
  }
}

void draw_title(const render::Pen& pen, const Area& screen, const Slide& slide) {
  PenPainter large(pen, pen.fonts.large);
  PenPainter medium(pen, pen.fonts.medium);
  const double left = screen.width() / 8;
  const std::vector<std::string> lines = large.wrapped(slide.title, screen.width() - 2 * left);
  double y =
      std::max(screen.centre().y - pen.px(40) * (1 + static_cast<double>(lines.size()) / 2), 0.0);
  for (const std::string& line : lines)
    large.text({left, std::exchange(y, y + pen.px(40))}, {}, {}, line);
  large.fill({left, y + pen.px(10), left + pen.px(72), y + pen.px(14)}, {&Palette::gpu});
  y += pen.px(32);
  for (const std::string& line : medium.wrapped(slide.notice, screen.width() - 2 * left))
    medium.text({left, std::exchange(y, y + pen.px(26))}, {}, {&Palette::quiet}, line);
}

/// Under the code, there is the compiler's first complaint.
void draw_code_pane(const render::Pen& pen, const Area& area, const PaneContent& content,
                    Show& show) {
  PenPainter bold(pen, pen.fonts.bold);
  PenPainter small(pen, pen.fonts.small);
  const Area inner = area.inset(pen.px(8));
  bold.fill(area, {&Palette::panel});
  bold.text({inner.left, inner.top}, {}, {}, show.is_editing ? "Code, being edited" : "Code");
  small.text({inner.right, inner.top}, {1, 0}, {&Palette::quiet}, content.readout);
  small.text({inner.left, inner.bottom}, {0, 1}, {content.role},
             small.elided(content.remark, inner.width()));
  draw_code(pen, {inner.left, inner.top + pen.px(25), inner.right, inner.bottom - pen.px(18)},
            show);
}

}  // namespace

struct Projector::Parts {
  render::PanePainter painter;
  render::ImGuiBackend imgui;
  std::map<std::size_t, render::SubjectView> subjects;

  void draw_content(const render::SubjectView::Tools& tools, std::size_t index, const Area& area,
                    const std::string& title, const PaneContent& content) {
    const render::Pen& pen = tools.pen;
    PenPainter bold(pen, pen.fonts.bold);
    PenPainter plain(pen, pen.fonts.regular);
    const Area inner = area.inset(pen.px(8));
    const bool is_empty = std::holds_alternative<std::monostate>(content.body);
    const std::vector<std::string> remarks = content.remark.empty() || is_empty
                                                 ? std::vector<std::string>{}
                                                 : plain.wrapped(content.remark, inner.width());
    const double remarks_top = inner.bottom - static_cast<double>(remarks.size()) * pen.px(18);
    const Area body{inner.left, inner.top + pen.px(23), inner.right,
                    remarks_top - (remarks.empty() ? 0 : pen.px(5))};
    if (body.width() < 8 || body.height() < 8) return;

    if (const auto* still = std::get_if<Still>(&content.body)) {
      const render::Pane pane = pane_for(
          still->subject, body,
          still->is_annotated || still->subject.picture->plot ? pen.px(render::kFooterHeight) : 0);
      fill_around(
          plain, area,
          still->subject.picture->is_vector() ? render::Box{pane.box.x, pane.box.y} : pane.box);
      render::Shading shading = render::shading_of(*still->subject.picture, still->look);
      shading.range = still->range.value_or(shading.range);
      subjects[index].draw(tools, pane, still->look, shading, still->is_annotated);
    } else {
      plain.fill(area, {&Palette::panel});
    }
    if (const auto* chart = std::get_if<render::Chart>(&content.body)) {
      PenPainter lettering(pen, font_for(*chart, pen.fonts));
      render::draw_chart(lettering, body, *chart);
    }
    if (is_empty) plain.notice(body, content.remark.empty() ? "Measuring…" : content.remark);
    bold.text({inner.left, inner.top}, {}, {}, bold.elided(title, inner.width()));
    PenPainter& readout = content.role == &Palette::quiet ? plain : bold;
    readout.text({inner.right, inner.top}, {1, 0}, {content.role},
                 readout.elided(content.readout, inner.width() - bold.width_of(title) - pen.px(8)));
    double y = remarks_top;
    for (const std::string& line : remarks)
      plain.text({inner.centre().x, std::exchange(y, y + pen.px(18))}, {0.5, 0}, {}, line);
  }
};

Projector::Projector(Device* device) : device_(device), parts_(std::make_unique<Parts>()) {
  if (device != nullptr) {
    status_.obstacle = render::interop_obstacle(*device);
    status_.route = status_.obstacle.empty() ? render::Route::interop : render::Route::copy;
  }
}

Projector::~Projector() = default;

Board Projector::draw(Show& show, instruments::WindowSize size, const Pointer& pointer) {
  Board board = show.board();
  constexpr double kTitleGrowth = 1.6;
  const bool is_title =
      show.cover == Show::Cover::none && show.live() != nullptr && show.slide().panes.empty();
  const double scale =
      (is_title ? kTitleGrowth : 1) *
      std::max(std::min(size.width / kLogicalWidth, size.height / kLogicalHeight), 0.2);
  parts_->painter.begin_frame(size.width, size.height, scale, *show.palette);
  parts_->imgui.set_pointer({pointer.x, pointer.y}, pointer.is_down, pointer.wheel);
  const render::Fonts& fonts = parts_->imgui.begin_frame(size.width, size.height, scale);
  ImGui::GetStyle().WindowBorderSize = 0;
  const render::Pen pen{*ImGui::GetBackgroundDrawList(), fonts, *show.palette, scale};
  const Area screen{0, 0, 1.0 * size.width, 1.0 * size.height};

  if (show.cover != Show::Cover::none || show.live() == nullptr) {
    // ImGui scrolls in the frame after it is asked to, and an idle program draws none.
    if (show.code_turns != 0) {
      draw_cover(pen, screen, show);
      parts_->imgui.discard_frame();
      parts_->imgui.begin_frame(size.width, size.height, scale);
    }
    draw_cover({*ImGui::GetBackgroundDrawList(), fonts, *show.palette, scale}, screen, show);
  } else if (is_title) {
    draw_title(pen, screen, show.slide());
  } else {
    const Area page{pen.px(18), pen.px(8), screen.right - pen.px(18), screen.bottom - pen.px(8)};
    const Area room{page.left - pen.px(4), page.top + pen.px(42), page.right + pen.px(4),
                    page.bottom - pen.px(78)};
    const double controls_left =
        show.slide().controls.empty() ? page.right : page.right - pen.px(320);
    draw_heading(pen, {page.left, page.top, page.right, room.top}, show);
    draw_notice(pen, {page.left, room.bottom, controls_left - pen.px(24), page.bottom},
                show.slide().notice);
    for (std::size_t i = 0; i < board.contents.size(); ++i) {
      const auto& [title, shares] = show.slide().panes[i];
      const auto across = [&](double share) {
        return std::round(std::lerp(room.left, room.right, share));
      };
      const auto down = [&](double share) {
        return std::round(std::lerp(room.top, room.bottom, share));
      };
      const Area area =
          Area{across(shares.left), down(shares.top), across(shares.right), down(shares.bottom)}
              .inset(pen.px(4));
      if (i == 0 && show.slide().shows_code) {
        draw_code_pane(pen, area, board.contents[0], show);
        continue;
      }
      const render::SubjectView::Tools tools{pen, parts_->painter, device_, status_};
      try {
        parts_->draw_content(tools, i, area, title, board.contents[i]);
        if (device_ != nullptr) device_->finish();
      } catch (const Error& error) {
        if (device_ != nullptr) device_->abandon();
        board.failure = error.what();
        parts_->draw_content(tools, i, area, title, {.remark = board.failure});
      }
    }
    draw_controls(pen, {controls_left, room.bottom, page.right, page.bottom}, show);
  }
  parts_->imgui.end_frame();
  render::PanePainter::end_frame();
  return board;
}

}  // namespace warplight::presenter
