#include "app/instruments/sweep.hpp"

#include <algorithm>

#include "app/instruments/profile.hpp"
#include "compute/core/error.hpp"
#include "compute/core/operation/slider.hpp"
#include "compute/core/text/text.hpp"
#include "compute/engine/measure/benchmark.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::instruments {
namespace {

using render::Palette;

render::Ink ink_of(const SweepPoint& point) {
  return {point.on_gpu ? &Palette::gpu : &Palette::cpu};
}

render::LineChart curve_of(const Sweep& sweep) {
  render::LineChart chart{
      .x = {sweep.parameter}, .y = {"median time", false, true, {0}}, .curves = {{}}};
  render::LineChart::Curve& curve = chart.curves.front();
  for (const SweepPoint& point : sweep.points) {
    if (point.ms.count == 0) continue;
    curve.ink = ink_of(point);
    curve.points.push_back({*parse_number(point.name), point.ms.median});
  }
  std::ranges::sort(curve.points, {}, &render::Point::x);
  if (curve.points.empty()) return chart;
  const double first = curve.points.front().x;
  const double last = curve.points.back().x;
  chart.x.is_logarithmic = chart.y.is_logarithmic = first > 0 && last > 50 * first;
  if (const auto& baseline = sweep.baseline)
    chart.curves.push_back({"baseline",
                            {&Palette::accent},
                            {{first, baseline->ms.median}, {last, baseline->ms.median}},
                            false});
  return chart;
}

}  // namespace

void run_sweep(const engine::Job& job, const std::string& parameter,
               std::vector<std::string> values, Device* device, const Monitor& monitor,
               const std::function<void(const SweepPoint&)>& report) {
  engine::Executor executor(ops::catalog(), device, {.fall_back_to_cpu = false, .fuse = false});
  if (values.empty()) {
    for (const Variant& variant :
         whole_outcome(executor, job, monitor).steps.back().node->binding.operation->variants)
      values.push_back(variant.name);
  }
  for (const std::string& value : values) {
    engine::Job changed = job;
    assign(changed.steps.back(), parameter, value);
    SweepPoint point{.name = value, .spec = to_spec(changed.steps.back())};
    try {
      const engine::Outcome outcome = whole_outcome(executor, changed, monitor);
      const engine::StepOutcome& step = outcome.steps.back();
      if (parameter == "variant" && step.node->variant->name != value) throw Error("no GPU");
      point.ms = engine::measure(*step.node, step.inputs, device, monitor).ms;
      point.on_gpu = step.node->variant->on_gpu;
      point.remark = parameter == "variant" ? step.node->variant->idea : step.node->variant->name;
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      point.remark = error.what();
    }
    report(point);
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

render::Chart chart_of(const Sweep& sweep) {
  const auto is_number = [](const SweepPoint& point) {
    return parse_number(point.name).has_value();
  };
  if (sweep.points.size() > 1 && std::ranges::all_of(sweep.points, is_number))
    return curve_of(sweep);
  render::BarChart chart;
  const auto add = [&](const std::string& name, render::Ink ink, const Spread& ms) {
    if (ms.count > 0)
      chart.bars.push_back({name, ink, ms.median, duration_text(ms.median), "", ms.least, ms.most});
  };
  if (sweep.baseline) add("baseline", {&Palette::accent}, sweep.baseline->ms);
  for (const SweepPoint& point : sweep.points) add(point.name, ink_of(point), point.ms);
  return chart;
}

Table table_of(const Sweep& sweep) {
  Table table{{sweep.parameter, "Median", "Minimum", "Spread", "Runs", "Against baseline", ""},
              "<>>>>><"};
  for (const auto& [name, spec, ms, on_gpu, remark] : sweep.points) {
    if (ms.count == 0) {
      table.rows.push_back({name, "", "", "", "", "", remark});
      continue;
    }
    table.rows.push_back({name, duration_text(ms.median), duration_text(ms.least),
                          engine::spread_text(ms), std::to_string(ms.count),
                          sweep.baseline ? speed_text(sweep.baseline->ms.median / ms.median) : "",
                          remark});
  }
  return table;
}

}  // namespace warplight::instruments
