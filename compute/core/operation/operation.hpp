#pragma once

#include <any>

#include "compute/core/device.hpp"
#include "compute/core/operation/effects.hpp"
#include "compute/core/operation/port.hpp"
#include "compute/core/operation/step.hpp"

namespace warplight {

class TiledCall;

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
  using CardCondition = std::function<bool(const Request&, const DeviceInfo&)>;
  struct Need {
    std::string text;  ///< Completes "it needs …".
    CardCondition is_met;
  };

  std::string name;
  std::string idea;  ///< One sentence on what this variant does differently.
  bool on_gpu = false;
  std::function<void(Call&)> run;
  std::vector<Need> requirements;
  CardCondition is_automatic;  ///< Whether `auto` may pick it. Null means always.
  std::function<Tolerance(const Request&)> own_tolerance;  ///< Null for the operation's.
  /// It may spend seconds in a library that cannot be stopped, so a stop leaves it behind.
  bool is_unstoppable = false;

  Variant needs(std::string what, Condition condition) const;
  Variant needs(Need need) const;
  Variant automatic_if(Condition condition) const;
  Variant automatic_if(CardCondition condition) const;
  Variant unstoppable() const;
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

using CaseList = std::vector<TestCase>;

/// Cases that are listed only on demand: there are thousands, and every start builds the catalog.
class TestCases : public std::function<CaseList()> {
 public:
  using function::function;
  TestCases(std::initializer_list<TestCase> few)
      : function([all = CaseList(few)] { return all; }) {}
};

/// A function of a request that gives the layouts of its results, or that of its only one.
class LayoutRule : public std::function<std::vector<Layout>(const Request&)> {
 public:
  LayoutRule() = default;
  template <std::invocable<const Request&> Rule>
  LayoutRule(Rule rule)  // NOLINT(google-explicit-constructor)
      : function([rule](const Request& request) { return std::vector<Layout>{rule(request)}; }) {}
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

/// One of the steps that run together.
struct FusedStep {
  std::string name;
  std::string variant;  ///< The one that it would take alone.
  std::any body;
  DType result_type;
  int other_input = -1;  ///< Which of the call's inputs is its second, if it has one.
};

/// How an operation runs in one kernel with its neighbours.
struct Fusion {
  static constexpr int kMostSteps = 8;

  /// What it does to each sample or window, in terms that `run` knows. Empty for a request that
  /// cannot fuse. Steps fuse where they have the same `run`.
  std::function<std::any(const Request&)> body;
  /// Takes the call's first input through the steps, and into its result.
  void (*run)(Call&, std::span<const FusedStep>) = nullptr;
  /// Only a stencil has this: whether `run` can take these steps with it, on this input.
  bool (*takes)(const Layout&, std::span<const FusedStep>) = nullptr;

  bool is_stencil() const { return takes != nullptr; }
};

/// Steps that make an input for another, in place of one that the user connects.
struct Feed {
  /// As a source in `steps`: what the feed before it made, if there was one.
  static constexpr const char* kEarlier = "@@";

  std::string port;
  /// The first reads the step's own first input, as that would be if the pipeline began with
  /// `file`.
  Pipeline steps;
  FileName file;  ///< With no path, the pipeline's own input.
};

/// Everything about one operation on one kind of input. Operations that share a name are
/// overloads: the engine takes the first whose inputs fit.
struct Operation {
  std::string name;
  std::string title;
  std::string summary;
  std::vector<Port> inputs;
  Effects effects;
  std::vector<Parameter> parameters;
  /// The parameter that holds a user's code, if one does.
  std::string code_parameter;
  /// The parameters which that code declares.
  std::function<std::vector<Parameter>(const Settings&)> declared_parameters;
  std::vector<std::string> results;  ///< Their names, where there are several.
  /// Those of the first overload count. Of several for one port, the last is connected.
  std::function<std::vector<Feed>(const Step&)> feeds;
  /// Set for an overload that is the only one for some inputs, and is never tried for others.
  std::function<bool(const Settings&, std::span<const Layout>)> claims;

  /// Checks that the inputs fit, throwing Error, and gives the results' layouts. Those that depend
  /// on the data are left off the end, for Call::make. Null means one result like the first input.
  LayoutRule layout;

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
  TestCases cases;
  std::vector<Workload> workloads;

  /// `cpu` first, then from the simplest to the fastest. `auto` takes the last that applies.
  std::vector<Variant> variants;
  Fusion fusion;  ///< Its results must equal those of the variants that `auto` takes, bit for bit.
  /// The same result for an input that is too large, where that has no reach.
  std::function<Value(TiledCall&)> in_tiles;
  /// Whether that can do with tiles of so many rows. Null means always.
  std::function<bool(const Request&, int)> suits_tiles;
  /// Set for a step on matrices that passes over them only a few times, and so is worth running on
  /// the GPU even if they spill. Steps on images always are.
  bool may_spill = false;
  /// A GPU would not help it, so nobody need be told that it ran on the CPU.
  bool is_serial = false;

  std::string family;  ///< Set by the catalog.
  std::string
      declaring_function;  ///< Set by the list of operations, so that its source can be shown.

  /// Those that the settings' code declares, and then its own.
  std::vector<Parameter> parameters_for(const Settings& settings) const;
  bool can_start_a_pipeline() const { return inputs.empty() || inputs.front().optional; }
  Unit unit() const { return inputs.empty() ? Unit::plane : inputs.front().unit; }
  const Variant* find_variant(std::string_view variant) const;
  Tolerance tolerance_of(const Variant& variant, const Request& request) const;
};

Settings settings_of(const TestCase& test);

/// For instance "sparse with matrix", or "none".
std::string inputs_text(const Operation& operation);

}  // namespace warplight
