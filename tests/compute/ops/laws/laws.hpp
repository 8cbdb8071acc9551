#pragma once

// What the tests of the laws in docs/semantics.md share.

#include <gtest/gtest.h>

#include "compute/core/error.hpp"
#include "compute/core/value/difference.hpp"
#include "compute/ops/operations.hpp"
#include "tests/support/pipelines.hpp"
#include "tests/support/properties.hpp"

namespace warplight::testing {

/// The built-in operations whose first input `takes` accepts. Users' code would be compiled anew
/// for each draw.
inline std::vector<std::string> names_of_operations(const std::function<bool(const Port&)>& takes) {
  std::vector<std::string> names = ops::catalog().names();
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::none_of(ops::catalog().overloads(name), [&](const Operation* operation) {
      return operation->code_parameter.empty() && !operation->inputs.empty() &&
             takes(operation->inputs[0]);
    });
  });
  return names;
}

/// The step in each variant that can run on this machine.
inline std::vector<std::string> in_each_variant(const Operation& operation,
                                                const std::string& settings) {
  std::vector<std::string> specs;
  for (const Variant& variant : operation.variants) {
    if (variant.on_gpu && test_gpu() == nullptr) continue;
    specs.push_back(fmt::format("{}:{}{}variant={}", operation.name, settings,
                                settings.empty() ? "" : ",", variant.name));
  }
  return specs;
}

/// The step, after those that make a series of an image if it needs one.
inline std::vector<std::string> with_series_for(const Operation& operation,
                                                const std::string& spec) {
  if (operation.family != "time") return {spec};
  return {"flip:as=first", "flip", "stack:axis=t,with=@first", spec};
}

/// Empty if the steps refuse the input.
inline Value result_or_refusal(const Value& input, const std::vector<std::string>& specs,
                               const NamedValues& others = {}) {
  try {
    return result_of(input, specs, others);
  } catch (const Error&) {
    return {};
  }
}

/// Both are refusals, or both have the same numbers. Sums that threads add up in any order may
/// differ in their last digits.
inline void require_same(const Value& got, const Value& expected, const std::string& what) {
  require(static_cast<bool>(got) == static_cast<bool>(expected), what + ": only one is refused");
  if (!got) return;
  const double share = difference_between(got, expected).share();
  const double allowed =
      is_integer(got.shape().dtype) ? 0 : Tolerance{}.for_type(got.shape().dtype);
  require(share <= allowed, fmt::format("{}: a {} differs from a {} by {}", what,
                                        describe(got.shape()), describe(expected.shape()), share));
}

}  // namespace warplight::testing
