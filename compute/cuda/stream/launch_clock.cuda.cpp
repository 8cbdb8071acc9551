#include "compute/cuda/stream/launch_clock.hpp"

#include <algorithm>

#include "compute/core/error.hpp"

namespace warplight::cuda {
namespace {

constexpr std::string_view kTiming = "timing the GPU's work";

}  // namespace

void LaunchClock::begin(const Label& label) {
  if (!runs_ || depth_++ > 0) return;
  if (count_ == kMostSpans) make_room();
  if (count_ == spans_.size()) spans_.push_back({make_event(), make_event(), {}});
  Span& span = spans_[count_];
  span.timing = {.name = label.name, .cost = label.cost};
  span.pauses.clear();
  is_in_span_ = true;
  check(cudaEventRecord(span.start.get(), stream_), label.name);
}

void LaunchClock::end() {
  if (!runs_ || --depth_ > 0) return;
  const Span& span = spans_[count_++];
  is_in_span_ = false;
  ++laps_.back().spans;
  check(cudaEventRecord(span.stop.get(), stream_), span.timing.name);
}

void LaunchClock::untimed(const std::function<void()>& work) {
  ++depth_;
  work();
  --depth_;
}

void LaunchClock::paused(const std::function<void()>& work) {
  if (!is_in_span_) return work();
  std::pair pause{make_event(), make_event()};
  check(cudaEventRecord(pause.first.get(), stream_), kTiming);
  work();
  check(cudaEventRecord(pause.second.get(), stream_), kTiming);
  spans_[count_].pauses.push_back(std::move(pause));
}

void LaunchClock::add_symbol(const std::string& symbol) {
  if (symbol.empty() || count_ == spans_.size()) return;
  std::vector<std::string>& symbols = spans_[count_].timing.symbols;
  if (std::ranges::count(symbols, symbol) == 0) symbols.push_back(symbol);
}

Lap LaunchClock::end_lap() {
  Lap ended = laps_.back().rows;
  if (runs_) laps_.emplace_back();
  return ended;
}

double LaunchClock::finish() {
  read_spans();
  const double ms = last_stop_ms_;
  reset();
  return ms;
}

void LaunchClock::abandon() noexcept {
  try {
    read_spans();
    reset();
  } catch (const Error&) {
    reset();  // After a fault there are no times to be had.
  }
}

void LaunchClock::reset() noexcept {
  count_ = 0;
  depth_ = 0;
  is_in_span_ = false;
  laps_.assign(1, {});
  first_start_ms_ = last_stop_ms_ = 0;
}

void LaunchClock::read_spans() {
  check(cudaStreamSynchronize(stream_), "waiting for the GPU");
  auto span = spans_.begin();
  for (OpenLap& lap : laps_) {
    for (; lap.spans > 0; --lap.spans, ++span) {
      const double start_ms = time_of(span->start);
      if (lap.start_ms < 0) lap.start_ms = start_ms;
      Timing& row = lap.rows->emplace_back(span->timing);
      row.ms = ms_between(span->start, span->stop);
      row.start_ms = start_ms - lap.start_ms;
      last_stop_ms_ = start_ms + row.ms;
      for (const auto& [from, to] : span->pauses) row.ms -= ms_between(from, to);
    }
  }
}

void LaunchClock::make_room() {
  // The host's work since the last launch counts, up to this event. Reading the events does not.
  const Event pause = make_event();
  check(cudaEventRecord(pause.get(), stream_), kTiming);
  read_spans();
  first_start_ms_ = time_of(pause);
  count_ = 0;
  laps_.erase(laps_.begin(), laps_.end() - 1);
  std::vector<Timing>& rows = *laps_.back().rows;
  if (rows.size() < kMostSpans / 2) return;
  rows = merged(rows);
  std::erase_if(rows, [](const Timing& row) { return row.name == kWaitingRow; });
}

double LaunchClock::time_of(const Event& event) const {
  return first_start_ms_ + ms_between(spans_.front().start, event);
}

}  // namespace warplight::cuda
