#include "compute/core/timing/report.hpp"

#include <algorithm>
#include <utility>

namespace warplight {
namespace {

double sum_ms(const std::vector<Timing>& timings) {
  double total = 0;
  for (const Timing& timing : timings) total += timing.ms;
  return total;
}

}  // namespace

void append(std::vector<Timing>& timings, const std::vector<Timing>& later) {
  const double start = timings.empty() ? 0 : timings.back().end_ms();
  for (const Timing& timing : later) timings.emplace_back(timing).start_ms += start;
}

std::vector<Timing> merged(const std::vector<Timing>& timings) {
  std::vector<Timing> rows;
  for (const Timing& timing : timings) {
    const auto row = std::ranges::find(rows, timing.name, &Timing::name);
    if (row == rows.end()) {
      rows.push_back(timing);
      continue;
    }
    row->ms += timing.ms;
    row->cost.bytes += timing.cost.bytes;
    row->cost.flops += timing.cost.flops;
    for (const std::string& symbol : timing.symbols) {
      if (std::ranges::count(row->symbols, symbol) == 0) row->symbols.push_back(symbol);
    }
  }
  if (timings.size() > 1 && timings.front().activity == Activity::kernel) {
    rows.push_back(
        {kWaitingRow, Activity::cpu, std::max(timings.back().end_ms() - sum_ms(rows), 0.0)});
  }
  double start_ms = 0;
  for (Timing& row : rows) {
    row.start_ms = start_ms;
    start_ms += row.ms;
  }
  return rows;
}

std::string Findings::listing(std::string_view name) const {
  const auto found = std::ranges::find(listings, name, &Listing::name);
  return found != listings.end() ? found->text : "";
}

double StepReport::ms() const {
  if (std::ranges::all_of(kernels, [](const Timing& row) { return row.stream == 0; }))
    return sum_ms(kernels);
  return std::ranges::max(kernels, {}, &Timing::end_ms).end_ms();
}

double Report::transfers_ms() const { return sum_ms(transfers); }

double Report::steps_ms() const {
  double total = 0;
  for (const StepReport& step : steps) total += step.ms();
  return total;
}

void RollingMedian::add(double ms, const std::string& signature) {
  if (std::exchange(signature_, signature) != signature) counted_ = 0;
  history_.push_back(ms);
  if (history_.size() > capacity_) history_.pop_front();
  counted_ = std::min(counted_ + 1, static_cast<int>(history_.size()));
}

Spread spread_of(std::vector<double> samples) {
  if (samples.empty()) return {};
  std::sort(samples.begin(), samples.end());
  const std::size_t count = samples.size();
  return {.median = (samples[(count - 1) / 2] + samples[count / 2]) / 2,
          .least = samples.front(),
          .most = samples.back(),
          .p99 = samples[divide_up<std::size_t>(count * 99, 100) - 1],
          .count = static_cast<int>(count)};
}

}  // namespace warplight
