#include <fmt/format.h>

#include "compute/core/text/text.hpp"
#include "render/chart/axis.hpp"
#include "render/hud/hud.hpp"
#include "render/hud/pen_painter.hpp"

namespace warplight::render {
namespace {

struct Bar {
  std::string label;
  Colour colour;
  std::optional<double> ms;
  std::string otherwise;
};

std::string cpu_label(const Scoreboard& board) {
  return fmt::format("CPU, {} thread{}", board.cpu_threads, board.cpu_threads == 1 ? "" : "s");
}

std::vector<Bar> bars_of(const Scoreboard& board, const Palette& palette) {
  std::vector<Bar> bars;
  if (board.gpu_ms || !board.remark.empty())
    bars.push_back({"GPU kernels", palette.gpu, board.gpu_ms, "no GPU"});
  if (board.is_race) {
    const bool known = board.gpu_ms && board.transfer_ms;
    bars.push_back({"+ transfers", palette.transfer,
                    known ? std::optional(*board.gpu_ms + *board.transfer_ms) : std::nullopt, "…"});
  }
  if (board.is_race || board.cpu_ms) {
    bars.push_back({cpu_label(board), palette.cpu, board.cpu_ms, "…"});
  }
  return bars;
}

void coloured(Colour colour, const std::string& text, double opacity = 1) {
  ImGui::PushStyleColor(ImGuiCol_Text, ink(colour, opacity));
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopStyleColor();
}

void draw_bar(const Pen& pen, const Bar& bar, double longest_ms) {
  const float width = ImGui::GetContentRegionAvail().x;
  const std::string time = bar.ms ? duration_text(*bar.ms) : bar.otherwise;
  const float left = ImGui::GetCursorPosX();
  coloured(pen.palette.text, bar.label);
  ImGui::PushFont(bar.ms ? pen.fonts.bold : pen.fonts.regular);
  ImGui::SameLine(left + width - ImGui::CalcTextSize(time.c_str()).x);
  coloured(bar.ms ? bar.colour : pen.palette.quiet, time);
  ImGui::PopFont();
  if (longest_ms <= 0) return;

  const ImVec2 at = ImGui::GetCursorScreenPos();
  const auto height = static_cast<float>(pen.px(6));
  const float filled =
      std::max(static_cast<float>(bar.ms.value_or(0) / longest_ms) * width, height / 2);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(at, {at.x + width, at.y + height}, ink(pen.palette.raised), height / 2);
  if (bar.ms) list.AddRectFilled(at, {at.x + filled, at.y + height}, ink(bar.colour), height / 2);
  ImGui::Dummy({width, height * 1.6F});
}

void draw_speed_up(const Pen& pen, double ratio, double opacity) {
  ImGui::PushFont(pen.fonts.large);
  coloured(ratio >= 1 ? pen.palette.gpu : pen.palette.cpu, speed_text(ratio), opacity);
  ImGui::PopFont();
}

/// A name and two figures, in right-aligned columns.
void draw_solver_row(const Pen& pen, const char* name, const std::string& gpu,
                     const std::string& cpu, double opacity) {
  const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  coloured(pen.palette.quiet, name, opacity);
  ImGui::SameLine(right - static_cast<float>(pen.px(84)) - ImGui::CalcTextSize(gpu.c_str()).x);
  coloured(pen.palette.gpu, gpu, opacity);
  ImGui::SameLine(right - ImGui::CalcTextSize(cpu.c_str()).x);
  coloured(pen.palette.cpu, cpu, opacity);
}

void draw_solver_race(const Pen& pen, const Scoreboard& board, const SolverRace& race) {
  const Palette& palette = pen.palette;
  const SolveTimes& gpu = race.gpu;
  const SolveTimes& cpu = race.cpu;
  const double opacity = board.race_is_behind ? 0.45 : 1;
  const double longest_ms = std::max(gpu.total_ms(), cpu.total_ms());
  coloured(palette.quiet, fmt::format("One solve, to a residual of {:g}", race.target_residual));
  draw_bar(pen, {"GPU, with transfers", palette.gpu, gpu.total_ms()}, longest_ms);
  draw_bar(pen, {cpu_label(board), palette.cpu, cpu.total_ms()}, longest_ms);

  ImGui::PushTextWrapPos(-1);
  const auto times = [&](const char* name, double SolveTimes::*ms) {
    draw_solver_row(pen, name, duration_text(gpu.*ms), cpu.*ms > 0 ? duration_text(cpu.*ms) : "–",
                    opacity);
  };
  times("upload", &SolveTimes::upload_ms);
  times("set-up", &SolveTimes::set_up_ms);
  times("iterations", &SolveTimes::iterations_ms);
  times("b and x", &SolveTimes::exchange_ms);
  draw_solver_row(pen, "count", std::to_string(gpu.iterations), std::to_string(cpu.iterations),
                  opacity);
  draw_solver_row(pen, "residual", short_number(gpu.residual, 2), short_number(cpu.residual, 2),
                  opacity);
  ImGui::PopTextWrapPos();

  if (race.is_fair()) draw_speed_up(pen, cpu.total_ms() / gpu.total_ms(), opacity);
  coloured(palette.text, race.verdict(), opacity);
}

constexpr double kLineHeight = 28;
constexpr double kRaceHeight = 74;
constexpr double kSolverWidth = 290;

/// All times on one line, and a remark if there is room.
void draw_line(const Pen& pen, const Area& area, const std::vector<Bar>& bars,
               const std::string& remark) {
  PenPainter plain(pen, pen.fonts.regular);
  PenPainter bold(pen, pen.fonts.bold);
  PenPainter small(pen, pen.fonts.small);
  Point at{area.right, area.centre().y};
  const auto put = [&](PenPainter& painter, Colour colour, const std::string& text, double gap) {
    if (at.x - painter.width_of(text) < area.left) return;
    painter.text(at, {1, 0.5}, {.own = colour}, text);
    at.x -= painter.width_of(text) + pen.px(gap);
  };
  for (auto bar = bars.rbegin(); bar != bars.rend(); ++bar) {
    bar->ms ? put(bold, bar->colour, duration_text(*bar->ms), 8)
            : put(plain, pen.palette.quiet, bar->otherwise, 8);
    put(plain, pen.palette.text, bar->label, 22);
  }
  if (at.x - area.left > pen.px(120))
    small.text({area.left, at.y}, {0, 0.5}, {&Palette::quiet},
               small.elided(remark, at.x - area.left));
}

std::string agreement_text(const Scoreboard::Agreement& agreement) {
  if (agreement.largest == 0) return "✓ Identical results";
  if (agreement.score_gap)
    return fmt::format("The two models' scores are {:.4f} apart", *agreement.score_gap);
  return fmt::format("{}Largest difference {} ({}% of the range)",
                     agreement.within_rounding ? "✓ " : "", short_number(agreement.largest, 3),
                     short_number(100 * agreement.share, 2));
}

/// Three bars on the left, and what they come to on the right.
void draw_race(const Pen& pen, const Area& area, const Scoreboard& board) {
  PenPainter small(pen, pen.fonts.small);
  PenPainter bold(pen, pen.fonts.bold);
  PenPainter large(pen, pen.fonts.large);
  const std::vector<Bar> bars = bars_of(board, pen.palette);
  const double middle = std::max(area.right - pen.px(310), area.centre().x);
  const Area groove{area.left + pen.px(176), 0, middle - pen.px(20), 0};
  double longest_ms = 0;
  for (const Bar& bar : bars) longest_ms = std::max(longest_ms, bar.ms.value_or(0));
  for (double y = area.centre().y - pen.px(20); const Bar& bar : bars) {
    small.text({area.left, y}, {0, 0.5}, {}, bar.label);
    if (groove.left < middle)
      bold.text({groove.left - pen.px(10), y}, {1, 0.5}, {.own = bar.colour},
                bar.ms ? duration_text(*bar.ms) : bar.otherwise);
    if (groove.width() > pen.px(20)) {
      const double length = bar.ms ? std::max(*bar.ms / longest_ms * groove.width(), pen.px(2)) : 0;
      small.fill({groove.left, y - pen.px(3), groove.right, y + pen.px(3)}, {&Palette::raised});
      small.fill({groove.left, y - pen.px(3), groove.left + length, y + pen.px(3)},
                 {.own = bar.colour});
    }
    y += pen.px(20);
  }
  if (!board.gpu_ms || !board.cpu_ms || !board.transfer_ms || *board.gpu_ms <= 0) return;
  const double opacity = board.race_is_behind ? 0.45 : 1;
  const double ratio = *board.cpu_ms / *board.gpu_ms;
  const double room = area.right - middle;
  large.text({middle, area.top + pen.px(3)}, {},
             {ratio >= 1 ? &Palette::gpu : &Palette::cpu, opacity},
             large.elided(speed_text(ratio), room));
  small.text(
      {middle, area.top + pen.px(35)}, {}, {&Palette::transfer, opacity},
      small.elided(speed_text(*board.cpu_ms / (*board.gpu_ms + *board.transfer_ms)) +
                       " with transfers" + (board.remark.empty() ? "" : ", and steps on the CPU"),
                   room));
  if (board.agreement)
    small.text({middle, area.top + pen.px(52)}, {}, {&Palette::quiet, opacity},
               small.elided(agreement_text(*board.agreement), room));
}

void draw_solver_board(const Pen& pen, const Scene& scene, const Scoreboard& board) {
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowBorderSize = 0;
  style.WindowPadding = vec({pen.px(14), pen.px(11)});
  style.ItemSpacing = vec({pen.px(8), pen.px(4)});
  style.Colors[ImGuiCol_WindowBg] = ImColor(ink(pen.palette.panel));
  ImGui::SetNextWindowPos(vec({1.0 * scene.width, 0}), ImGuiCond_Always, {1, 0});
  ImGui::SetNextWindowSize(vec({pen.px(kSolverWidth), 0}));
  ImGui::Begin("scoreboard", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs);
  ImGui::PushTextWrapPos(0);
  draw_solver_race(pen, board, *board.solver);
  ImGui::PopTextWrapPos();
  ImGui::End();
}

}  // namespace

Bands bands_for(const Scoreboard& board) {
  if (!board.is_visible) return {};
  if (board.solver) return {.right = kSolverWidth};
  return {.top = board.is_race ? kRaceHeight : kLineHeight};
}

void draw_scoreboard(const Pen& pen, const Scene& scene, const Scoreboard& board) {
  if (!board.is_visible) return;
  if (board.solver) return draw_solver_board(pen, scene, board);
  const Area band{pen.px(10), 0, scene.width - pen.px(10), pen.px(bands_for(board).top)};
  board.is_race ? draw_race(pen, band, board)
                : draw_line(pen, band, bars_of(board, pen.palette), board.remark);
}

}  // namespace warplight::render
