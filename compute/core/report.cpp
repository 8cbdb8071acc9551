#include "compute/core/report.hpp"

#include <algorithm>

namespace warplight {
namespace {

double total_ms(const std::vector<Timing>& timings) {
  double total = 0;
  for (const Timing& timing : timings) total += timing.ms;
  return total;
}

}  // namespace

void append(std::vector<Timing>& timings, const std::vector<Timing>& later) {
  const double start = timings.empty() ? 0 : timings.back().end_ms();
  for (const Timing& timing : later) timings.emplace_back(timing).start_ms += start;
}

std::string Findings::listing(std::string_view name) const {
  const auto found = std::ranges::find(listings, name, &Listing::name);
  return found != listings.end() ? found->text : "";
}

double StepReport::ms() const {
  if (std::ranges::all_of(kernels, [](const Timing& row) { return row.stream == 0; }))
    return total_ms(kernels);
  return std::ranges::max(kernels, {}, &Timing::end_ms).end_ms();
}

double Report::transfers_ms() const { return total_ms(transfers); }

double Report::steps_ms() const {
  double total = 0;
  for (const StepReport& step : steps) total += step.ms();
  return total;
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
