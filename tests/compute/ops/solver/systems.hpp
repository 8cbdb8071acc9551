#pragma once

#include "compute/ops/solver/checking.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {

/// The largest difference, as a share of the largest expected element.
inline double distance_between(const Value& got, const Value& expected) {
  return ops::solver::mismatch(ops::solver::elements_of(got), ops::solver::elements_of(expected));
}

inline Value ones(int rows) { return matrix_of(Rows(rows, {1})); }

inline const Findings& findings_of(const engine::Outcome& outcome) {
  return outcome.report.steps.back().findings;
}

inline auto has_note(const std::string& part) {
  return ::testing::Field(&Findings::notes, ::testing::Contains(::testing::HasSubstr(part)));
}

inline std::string refusal_of(const Value& input, const std::vector<std::string>& specs,
                              const NamedValues& others = {}) {
  return error_from([&] { result_of(input, specs, others); });
}

/// `matrix` as if its file had come with this b.
inline Value with_b_from_file(const Value& matrix, const Value& b) {
  const ConstStorage data = matrix.host();
  return Value({data.shape(), {data.arrays().begin(), data.arrays().end()}},
               {.right_hand_side = std::make_shared<const Value>(b)});
}

}  // namespace warplight::testing
