#include "app/cli/bench_results.hpp"

#include <fmt/format.h>

#include "compute/core/text/text.hpp"

namespace warplight::cli {
namespace {

std::string figures_text(const StepReport& step) {
  std::string text;
  for (const Figure& figure : step.findings.figures) {
    const bool is_whole = figure.value == std::round(figure.value);
    text += fmt::format("{}{} {:.{}g}", text.empty() ? "" : ", ", figure.name, figure.value,
                        is_whole ? 10 : 2);
  }
  return text;
}

Json side_json(const SolveTimes& side) {
  return {{"upload_ms", side.upload_ms},         {"set_up_ms", side.set_up_ms},
          {"iterations_ms", side.iterations_ms}, {"exchange_ms", side.exchange_ms},
          {"iterations", side.iterations},       {"residual", side.residual}};
}

std::vector<std::string> side_row(const char* name, const SolveTimes& side) {
  const auto time = [](double ms) { return ms > 0 ? duration_text(ms) : "–"; };
  return {name,
          time(side.upload_ms),
          time(side.set_up_ms),
          time(side.iterations_ms),
          time(side.exchange_ms),
          time(side.total_ms()),
          std::to_string(side.iterations),
          fmt::format("{:.2g}", side.residual)};
}

}  // namespace

BenchResults::BenchResults(std::string swept_parameter)
    : swept_parameter_(std::move(swept_parameter)) {
  table_.add(
      {swept_parameter_, "step", "variant", "median", "min", "spread", "runs", "GB/s", "GFLOP/s"});
}

void BenchResults::add(const Key& key, const engine::Measurement& measured) {
  const StepReport& step = measured.typical;
  const Spread& ms = measured.ms;
  const Timing typical{.ms = ms.median, .cost = step.cost};
  table_.add({key.swept_value, step.operation, step.variant, duration_text(ms.median),
              duration_text(ms.least), engine::spread_text(ms), std::to_string(ms.count),
              rate_text(typical.gigabytes_per_second()), rate_text(typical.gigaflops()),
              figures_text(step)});
  Json row = to_json(step);
  row.update({{"ms", ms.median},
              {"min_ms", ms.least},
              {"max_ms", ms.most},
              {"runs", ms.count},
              {"gb_per_s", typical.gigabytes_per_second()},
              {"gflop_per_s", typical.gigaflops()}});
  append("results", key, std::move(row));
}

void BenchResults::add(const Key& key, const std::string& operation, const SolverRace& race) {
  races_ << fmt::format("\n{}, to a residual of {:g}", operation, race.target_residual);
  if (!swept_parameter_.empty()) races_ << ", with " << swept_parameter_ << '=' << key.swept_value;
  races_ << '\n';
  TextTable sides("<>>>>>>>");
  sides.add({"", "upload", "set-up", "iterations", "b and x", "total", "count", "residual"});
  sides.add(side_row("GPU", race.gpu));
  sides.add(side_row("CPU", race.cpu));
  sides.print(races_);
  races_ << race.verdict() << '\n';

  const std::optional<std::int64_t> solves = race.break_even();
  append("solver_races", key,
         {{"op", operation},
          {"tol", race.target_residual},
          {"gpu", side_json(race.gpu)},
          {"cpu", side_json(race.cpu)},
          {"break_even_solves", solves ? Json(*solves) : Json()}});
}

void BenchResults::add_total(const std::string& swept_value, const Spread& ms) {
  table_.add({swept_value, "total", "", duration_text(ms.median), duration_text(ms.least),
              engine::spread_text(ms), std::to_string(ms.count)});
  if (swept_parameter_.empty()) {
    json_["total_ms"] = ms.median;
  } else {
    json_["totals"].push_back(
        {{"sweep", {{swept_parameter_, swept_value}}}, {"total_ms", ms.median}});
  }
}

void BenchResults::add_transfer(const char* of_what, const Timing& transfer) {
  table_.add({"", of_what, transfer.name, duration_text(transfer.ms), "", "", "",
              rate_text(transfer.gigabytes_per_second())});
  json_["transfers"].push_back(to_json(transfer));
}

void BenchResults::append(const char* list, const Key& key, Json row) {
  row["step"] = key.step;
  if (!swept_parameter_.empty()) row["sweep"] = {{swept_parameter_, key.swept_value}};
  json_[list].push_back(std::move(row));
}

void BenchResults::print(std::ostream& out) const {
  table_.print(out);
  out << races_.str();
}

}  // namespace warplight::cli
