#include "tests/support/cost.hpp"

#include <chrono>
#include <iostream>

#include <malloc.h>

#include "tests/support/fixtures.hpp"

namespace warplight::testing {
namespace {

// A sanitizer's shadow memory and checks are no cost of the product's.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool kIsMeasurable = false;
#else
constexpr bool kIsMeasurable = true;
#endif

/// Unlike getrusage, this leaves out what the parent held when it forked.
double peak_megabytes() {
  const std::string status = contents_of("/proc/self/status");
  const std::string key = "VmHWM:";
  return std::stod(status.substr(status.find(key)).substr(key.size())) * 1024 / 1e6;
}

[[noreturn]] void measure_and_exit(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  const std::string error = error_from(work);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  const double megabytes = peak_megabytes();
  std::cerr << error << "\nafter " << elapsed.count() << " s and " << megabytes << " MB\n";
  std::_Exit(!kIsMeasurable || (elapsed.count() < 1 && megabytes < 200) ? 0 : 1);
}

}  // namespace

void expect_cheap_refusal(const std::function<void()>& work, const std::string& reason) {
  ::testing::GTEST_FLAG(death_test_style) = "threadsafe";
  EXPECT_EXIT(measure_and_exit(work), ::testing::ExitedWithCode(0), ::testing::HasSubstr(reason));
}

double heap_mb() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
}

}  // namespace warplight::testing
