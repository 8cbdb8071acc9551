#pragma once

#include <optional>

#include "compute/core/call.hpp"
#include "compute/core/device.hpp"
#include "compute/core/effects.hpp"

namespace warplight {

/// What an operation accepts as its first input, or as `with=`.
///
/// The engine converts what is close enough, as a timed row: a matrix to a one-channel image,
/// a one-channel image or a table of numbers to a matrix, a matrix to a table, and a type to a
/// wider one in `dtypes`.
struct Input {
  Kind kind = Kind::image;
  std::vector<DType> dtypes;
  /// A first input is optional for an operation that can also start a pipeline.
  bool optional = false;
  /// Where `with=` is absent, the pipeline's input stands in, moved onto the first input's grid.
  bool defaults_to_pipeline_input = false;
  /// It is read under the first input's objects, so even a named one is moved onto their grid.
  bool lies_under_first = false;
  /// It is a matrix that stands for an image, so no table will do.
  bool is_pixels = false;
  /// The variants take more than kKernelChannels at once.
  bool takes_any_channels = false;
  /// Besides a sparse matrix it takes a table that lists edges. Given a result for each node, it
  /// takes the graph which that came from.
  bool is_graph = false;
};

inline Input image_input(std::vector<DType> dtypes = {DType::u8, DType::u16, DType::f32}) {
  return {Kind::image, std::move(dtypes)};
}
inline Input matrix_input(std::vector<DType> dtypes = {DType::f32, DType::f64}) {
  return {Kind::matrix, std::move(dtypes)};
}
inline Input sparse_input(std::vector<DType> dtypes = {DType::f32, DType::f64}) {
  return {Kind::sparse, std::move(dtypes)};
}
inline Input table_input() { return {Kind::table, {DType::f64}}; }
inline Input graph_input() {
  return {.kind = Kind::sparse,
          .dtypes = {DType::f32, DType::f64, DType::c64, DType::c128},
          .is_graph = true};
}
inline Input optional(Input input) {
  input.optional = true;
  return input;
}

/// The largest error allowed, as a share of the result's scale: the full range of an integer
/// image, and otherwise the largest magnitude. Integers are also allowed their rounding.
struct Tolerance {
  double single = 2e-6;  ///< For results that are integers, f32 or c64.
  double twice = 1e-13;  ///< For f64 and c128.

  double for_type(DType dtype) const {
    return dtype == DType::f64 || dtype == DType::c128 ? twice : single;
  }
};

inline constexpr Tolerance kExact{0, 0};

/// One way to run an operation.
struct Variant {
  using Condition = std::function<bool(const Request&)>;
  struct Need {
    std::string text;  ///< Completes "it needs …".
    std::function<bool(const Request&, const DeviceInfo&)> is_met;
  };

  std::string name;
  std::string idea;  ///< One sentence on what this variant does differently.
  bool on_gpu = false;
  std::function<void(Call&)> run;
  std::vector<Need> requirements;
  Condition is_automatic;  ///< Whether `auto` may pick it. Null means always.
  std::function<Tolerance(const Request&)> own_tolerance;  ///< Null for the operation's.

  Variant needs(std::string what, Condition condition) const;
  Variant needs(Need need) const;
  Variant needs_capability(int compute_capability) const;
  Variant automatic_if(Condition condition) const;
  /// Runs only when named: a rung of a ladder that a later one does not replace, say.
  Variant only_on_request() const;
  Variant within(Tolerance tolerance) const;
  Variant within(std::function<Tolerance(const Request&)> tolerance) const;

  /// The first need that is not met, if any.
  std::optional<std::string> lack(const Request& request, const DeviceInfo& device) const;
};

/// Inputs and settings on which `check` runs every variant.
struct TestCase {
  std::string settings;  ///< As in a spec: `sigma=2,border=wrap`.
  std::function<std::vector<Value>()> inputs;
};

/// A job of the benchmark suite, under the name that other libraries' timings of it have.
struct Workload {
  std::string name;
  TestCase job;
};

/// What a variant made, beside what the reference made. All values are on the host.
struct Trial {
  const Request& request;
  std::span<const Value> inputs;
  std::span<const Value> results;
  std::span<const Value> expected;
};

/// Everything about one operation on one kind of input. Operations that share a name are
/// overloads: the engine takes the first whose inputs fit.
struct Operation {
  std::string name;
  std::string title;
  std::string summary;
  std::vector<Input> inputs;
  Effects effects;
  std::vector<Parameter> parameters;
  /// The parameter that holds a user's code, if one does.
  std::string code_parameter;
  /// The parameters which that code declares.
  std::function<std::vector<Parameter>(const Settings&)> declared_parameters;
  std::vector<std::string> results;  ///< Their names, where there are several.

  /// Checks that the inputs fit, throwing Error, and gives the results' layouts. Those that depend
  /// on the data are left off the end, for Call::make. Null means one result like the first input.
  std::function<std::vector<Layout>(const Request&)> layout;

  /// Arithmetic operations, for GFLOP/s. Null means that only memory traffic counts.
  std::function<double(const Request&)> flops;
  /// The least memory traffic. Null means the sizes of the inputs and the results.
  std::function<double(const Request&)> bytes;

  /// Set for blurs and resampling. An image with real transparency then reaches the variants
  /// multiplied by its alpha, in f32, and their result is divided again.
  bool weights_by_alpha = false;

  /// A plain rendering of the semantics, whose real results are f64 and unrounded. Where there is
  /// none, the GPU is checked against the `cpu` variant.
  std::function<void(Call&)> reference;
  Tolerance tolerance;
  /// For results that may rightly differ, such as labels or factors: the error of a trial, which
  /// is held against the tolerance. Null compares number by number.
  std::function<double(const Trial&)> error;
  std::function<std::vector<TestCase>()> cases;
  std::vector<Workload> workloads;

  /// `cpu` first, then from the simplest to the fastest. `auto` takes the last that applies.
  std::vector<Variant> variants;

  std::string family;              ///< Set by the catalog.
  std::string declaring_function;  ///< Set by its family's list, so that its source can be shown.

  /// Those that the settings' code declares, and then its own.
  std::vector<Parameter> parameters_for(const Settings& settings) const;
  bool can_start_a_pipeline() const { return inputs.empty() || inputs.front().optional; }
  const Variant* find_variant(std::string_view variant) const;
  Tolerance tolerance_of(const Variant& variant, const Request& request) const;
};

Settings settings_of(const TestCase& test);

/// For instance "sparse with matrix", or "none".
std::string inputs_text(const Operation& operation);

}  // namespace warplight
