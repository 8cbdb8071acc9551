#include "app/desktop/panels/convergence_view.hpp"

#include "app/desktop/widgets/series_view.hpp"
#include "app/desktop/widgets/text.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::desktop {
namespace {

const Series* residuals_in(const std::vector<Series>& all) {
  const auto found = std::ranges::find(all, "residual", &Series::name);
  return found != all.end() ? &*found : nullptr;
}

render::LineChart empty_chart() {
  return {.x = {.title = "iteration", .is_whole = true}, .y = {"relative residual", true}};
}

void add_curve(render::LineChart& chart, std::vector<double> residuals, std::string name) {
  // They can be told apart on a dark ground and on a light one.
  constexpr std::array<render::Colour, 8> kColours = {0x3D8BE8, 0xE8833D, 0x35A86B, 0xD6548F,
                                                      0x9370DB, 0xB59A1C, 0x22A5B5, 0x8A8F98};
  residuals.insert(residuals.begin(), 1);
  for (double& residual : residuals) residual = std::max(residual, 1e-17);
  render::LineChart::Curve curve =
      curve_of(residuals, {0, static_cast<double>(residuals.size() - 1)}, -1);
  curve.points.push_back({static_cast<double>(residuals.size() - 1), residuals.back()});
  curve.name = std::move(name);
  curve.ink.own = kColours.at(chart.curves.size() % kColours.size());
  chart.curves.push_back(std::move(curve));
}

}  // namespace

ConvergenceView::ConvergenceView() {
  set_names(this, "convergence", "Convergence");
  setAttribute(Qt::WA_StyledBackground);
  hide();
}

void ConvergenceView::set_frame(const Frame& frame) {
  render::LineChart chart = empty_chart();
  bool is_wanted = false;
  const session::Document& document = frame.order.document;
  for (const StepReport& step : frame.report.steps) {
    const Series* residuals = residuals_in(step.findings.series);
    if (residuals == nullptr) continue;
    is_wanted = is_wanted || step.step_id == frame.shown_step_id;
    const Settings& settings = document.steps.at(document.position_of(step.step_id)).settings;
    add_curve(
        chart, residuals->values,
        fmt::format("{}, {}: {} in {}", step.operation,
                    settings.contains("precondition") ? settings.at("precondition") : "jacobi",
                    residuals->values.size(), duration_text(step.ms())));
  }
  const std::vector<double> unfinished = std::exchange(latest_, {});
  if (frame.failure && !unfinished.empty()) add_curve(chart, unfinished, "did not converge");
  setVisible(is_wanted || (frame.failure && !unfinished.empty()));
  set_chart(std::move(chart));
}

void ConvergenceView::show_progress(const std::vector<Series>& series) {
  const Series* residuals = residuals_in(series);
  if (residuals == nullptr) return;
  latest_ = residuals->values;
  render::LineChart chart = empty_chart();
  add_curve(chart, latest_, "running");
  set_chart(std::move(chart));
  show();
}

}  // namespace warplight::desktop
