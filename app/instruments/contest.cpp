#include "app/instruments/contest.hpp"

#include <algorithm>

#include "app/instruments/profile.hpp"
#include "compute/core/error.hpp"
#include "compute/core/slider.hpp"
#include "compute/core/text.hpp"
#include "compute/engine/benchmark.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::instruments {
namespace {

using render::Palette;

render::Ink ink_of(const Contender& contender) {
  return {contender.on_gpu ? &Palette::gpu : &Palette::cpu};
}

render::LineChart curve_of(const Contest& contest) {
  render::LineChart chart{
      .x = {contest.parameter}, .y = {"median time", false, true, {0}}, .curves = {{}}};
  render::LineChart::Curve& curve = chart.curves.front();
  for (const Contender& contender : contest.contenders) {
    if (contender.ms.count == 0) continue;
    curve.ink = ink_of(contender);
    curve.points.push_back({*parse_number(contender.name), contender.ms.median});
  }
  std::ranges::sort(curve.points, {}, &render::Point::x);
  if (curve.points.empty()) return chart;
  const double first = curve.points.front().x;
  const double last = curve.points.back().x;
  chart.x.is_logarithmic = chart.y.is_logarithmic = first > 0 && last > 50 * first;
  if (const auto& baseline = contest.baseline)
    chart.curves.push_back({"baseline",
                            {&Palette::accent},
                            {{first, baseline->ms.median}, {last, baseline->ms.median}},
                            false});
  return chart;
}

}  // namespace

void hold_contest(const engine::Job& job, const std::string& parameter,
                  std::vector<std::string> values, Device* device, const Monitor& monitor,
                  const std::function<void(const Contender&)>& report) {
  engine::Runner runner(ops::catalog(), device, {.fall_back_to_cpu = false});
  if (values.empty()) {
    for (const Variant& variant :
         whole_outcome(runner, job, monitor).steps.back().binding.operation->variants)
      values.push_back(variant.name);
  }
  for (const std::string& value : values) {
    engine::Job changed = job;
    assign(changed.steps.back(), parameter, value);
    Contender contender{.name = value, .spec = to_spec(changed.steps.back())};
    try {
      const engine::Outcome outcome = whole_outcome(runner, changed, monitor);
      const engine::StepOutcome& step = outcome.steps.back();
      if (parameter == "variant" && step.variant->name != value) throw Error("no GPU");
      contender.ms = engine::measure(step.binding, *step.variant, step.inputs, device, monitor).ms;
      contender.on_gpu = step.variant->on_gpu;
      contender.remark = parameter == "variant" ? step.variant->idea : step.variant->name;
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      contender.remark = error.what();
    }
    report(contender);
  }
}

std::vector<std::string> values_to_sweep(const Parameter& parameter) {
  if (parameter.type == Parameter::Type::boolean) return {"false", "true"};
  if (!parameter.is_number()) return parameter.choices;
  constexpr int kGaps = 7;
  std::vector<std::string> values;
  for (int i = 0; i <= kGaps; ++i) {
    const std::string value = number_text(parameter, value_along(parameter, 1.0 * i / kGaps));
    if (values.empty() || values.back() != value) values.push_back(value);
  }
  return values;
}

render::Chart chart_of(const Contest& contest) {
  const auto is_number = [](const Contender& contender) {
    return parse_number(contender.name).has_value();
  };
  if (contest.contenders.size() > 1 && std::ranges::all_of(contest.contenders, is_number))
    return curve_of(contest);
  render::BarChart chart;
  const auto add = [&](const std::string& name, render::Ink ink, const Spread& ms) {
    if (ms.count > 0)
      chart.bars.push_back({name, ink, ms.median, duration_text(ms.median), "", ms.least, ms.most});
  };
  if (contest.baseline) add("baseline", {&Palette::accent}, contest.baseline->ms);
  for (const Contender& contender : contest.contenders)
    add(contender.name, ink_of(contender), contender.ms);
  return chart;
}

Table table_of(const Contest& contest) {
  Table table{{contest.parameter, "Median", "Minimum", "Spread", "Runs", "Against baseline", ""},
              "<>>>>><"};
  for (const auto& [name, spec, ms, on_gpu, remark] : contest.contenders) {
    if (ms.count == 0) {
      table.rows.push_back({name, "", "", "", "", "", remark});
      continue;
    }
    table.rows.push_back(
        {name, duration_text(ms.median), duration_text(ms.least),
         fmt::format("{:.0f}%", 100 * (ms.most - ms.least) / ms.median), std::to_string(ms.count),
         contest.baseline ? speed_text(contest.baseline->ms.median / ms.median) : "", remark});
  }
  return table;
}

}  // namespace warplight::instruments
