#include "compute/cuda/launch_clock.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace warplight::cuda {
namespace {

constexpr std::string_view kTiming = "timing the GPU's work";

double ms_between(const Event& from, const Event& to) {
  float ms = 0;
  check(cudaEventElapsedTime(&ms, from.get(), to.get()), kTiming);
  return ms;
}

}  // namespace

void LaunchClock::begin(const Label& label) {
  if (depth_++ > 0) return;
  if (count_ == kMostSpans) make_room();
  if (count_ == spans_.size()) spans_.push_back({make_event(), make_event(), {}});
  Span& span = spans_[count_];
  span.timing = {.name = label.name, .cost = label.cost};
  check(cudaEventRecord(span.start.get(), stream_), label.name);
}

void LaunchClock::end() {
  if (--depth_ > 0) return;
  const Span& span = spans_[count_++];
  check(cudaEventRecord(span.stop.get(), stream_), span.timing.name);
}

void LaunchClock::untimed(const std::function<void()>& work) {
  ++depth_;
  work();
  --depth_;
}

void LaunchClock::add_symbol(const std::string& symbol) {
  if (symbol.empty() || count_ == spans_.size()) return;
  std::vector<std::string>& symbols = spans_[count_].timing.symbols;
  if (std::ranges::count(symbols, symbol) == 0) symbols.push_back(symbol);
}

std::vector<Timing> LaunchClock::finish() {
  read_spans();
  std::vector<Timing> rows = std::exchange(rows_, {});
  forget();
  return rows;
}

void LaunchClock::forget() noexcept {
  count_ = 0;
  depth_ = 0;
  rows_.clear();
  first_start_ms_ = 0;
}

void LaunchClock::read_spans() {
  check(cudaStreamSynchronize(stream_), count_ > 0 ? spans_[count_ - 1].timing.name : "the GPU");
  for (const Span& span : std::span(spans_).first(count_)) {
    Timing& row = rows_.emplace_back(span.timing);
    row.ms = ms_between(span.start, span.stop);
    row.start_ms = time_of(span.start);
  }
}

void LaunchClock::make_room() {
  // The host's work since the last launch counts, up to this event. Reading the events does not.
  const Event pause = make_event();
  check(cudaEventRecord(pause.get(), stream_), kTiming);
  read_spans();
  first_start_ms_ = time_of(pause);
  count_ = 0;
  rows_ = merged(rows_);
  std::erase_if(rows_, [](const Timing& row) { return row.name == kWaitingRow; });
}

double LaunchClock::time_of(const Event& event) const {
  return first_start_ms_ + ms_between(spans_.front().start, event);
}

}  // namespace warplight::cuda
