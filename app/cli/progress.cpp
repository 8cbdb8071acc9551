#include "app/cli/progress.hpp"

#include <iostream>
#include <utility>

#include <fmt/format.h>
#include <unistd.h>

namespace warplight::cli {
namespace {

constexpr double kTerminalMs = 250;
constexpr double kLogMs = 10'000;

}  // namespace

ProgressLine::ProgressLine(const Streams& streams)
    : out_(streams.messages),
      is_terminal_(&out_ == &std::cerr && isatty(STDERR_FILENO) != 0),
      due_ms_(is_terminal_ ? 2 * kTerminalMs : kLogMs) {}

Monitor ProgressLine::monitor(const char* activity) {
  return {.progress = [this, activity](double fraction) {
    if (watch_.elapsed_ms() < due_ms_) return;
    due_ms_ = watch_.elapsed_ms() + (is_terminal_ ? kTerminalMs : kLogMs);
    clear();
    out_ << fmt::format("{}: {:.0f}%{}", activity, 100 * fraction, is_terminal_ ? "" : "\n")
         << std::flush;
    is_shown_ = is_terminal_;
  }};
}

void ProgressLine::clear() {
  if (std::exchange(is_shown_, false)) out_ << "\r\033[K" << std::flush;
}

}  // namespace warplight::cli
