#pragma once

#include <initializer_list>

#include "compute/core/operation/parameter.hpp"
#include "compute/core/timing/pending_rows.hpp"
#include "compute/core/value/value.hpp"

namespace warplight {

/// A value without its data.
struct Layout {
  Shape shape;
  Facts facts;
  bool is_absent = false;  ///< It only holds the place of an input, since a later one is given.
};

/// What is known about a step before any data is touched.
class Request {
 public:
  Request(Arguments arguments, std::vector<Layout> inputs)
      : arguments_(std::move(arguments)), inputs_(std::move(inputs)) {}

  const Arguments& arguments() const { return arguments_; }
  int input_count() const { return static_cast<int>(inputs_.size()); }
  bool has_input(int input) const { return input < input_count() && !inputs_[input].is_absent; }
  const Layout& layout(int input = 0) const { return inputs_.at(input); }
  const Shape& shape(int input = 0) const { return layout(input).shape; }
  const Facts& facts(int input = 0) const { return layout(input).facts; }

 private:
  Arguments arguments_;
  std::vector<Layout> inputs_;
};

/// What a step keeps from one run to the next. The engine owns it.
struct Prepared {
  std::string key;
  std::shared_ptr<const void> data;
};

/// One run of one variant: its inputs, already where the variant works, and room for its results.
class Call : public Request {
 public:
  struct Context {
    Device* device = nullptr;  ///< Null on the CPU.
    Allocator allocator = allocate_host;
    Monitor monitor;
    Prepared* prepared = nullptr;
    std::string inputs_key;  ///< Names the variant and its input data, for `prepared`.
  };

  Call(Request request, std::vector<ConstStorage> inputs, Context context);

  ConstView in(int input = 0) const { return input_data(input).view(); }
  const ConstStorage& input_data(int input = 0) const { return inputs_.at(input); }

  /// A result that the operation's layout announced, or that make() has made.
  View out(int result = 0) const { return result_data(result).view(); }
  const Storage& result_data(int result = 0) const { return results_.at(result).storage; }

  /// Allocates a result whose size depends on the data.
  Storage make(int result, const Layout& layout);
  /// Replaces what a result's numbers mean, where that depends on the data.
  void set_facts(int result, Facts facts);

  /// Working memory where the variant runs.
  Storage temporary(const Shape& shape) const;
  Memory allocate(std::size_t size) const { return context_.allocator(size); }

  /// Tells the user something about this run, such as a failure to converge.
  void note(std::string sentence) { findings_.notes.push_back(std::move(sentence)); }
  /// Reports a number beside the result, such as a residual or a chosen threshold.
  void figure(std::string name, double value);
  /// Adds a point to a series, which the window plots while the work goes on.
  void plot(std::string_view series, double value);
  void listing(std::string name, std::string text) {
    findings_.listings.push_back({std::move(name), std::move(text)});
  }
  /// Long work calls this often. Throws Cancelled, so call it outside parallel regions.
  void progress(double fraction) const { context_.monitor.report(fraction); }

  /// On the CPU, times what follows as a row of its own. GPU variants name their launches instead.
  void phase(std::string name);
  /// The same for all of `work`, whatever phases it names.
  void phase(std::string name, const std::function<void()>& work);
  /// Adds a row that another process measured, after the work so far.
  void record(Timing timing) { record_all({std::move(timing)}); }
  /// The same for rows that count from one start, in the order of their ends.
  void record_all(const std::vector<Timing>& timings);
  /// For work of many rounds: rows of one name become one, and on the GPU the time between
  /// launches is counted too, in a row of its own.
  void merge_rows() { merges_rows_ = true; }
  /// States the arithmetic of a run, where the operation's `flops` cannot know it beforehand.
  void count_flops(double flops, DType arithmetic) { counted_ = {0, flops, arithmetic}; }
  /// Runs work that is no part of the result, such as finding a residual, off the clock.
  void untimed(const std::function<void()>& work);

  /// What `prepare` returns, kept until an input or one of the named parameters changes.
  template <class Prepare, class T = std::invoke_result_t<Prepare>>
  std::shared_ptr<const T> prepared(std::initializer_list<std::string_view> parameters,
                                    const Prepare& prepare) {
    return std::static_pointer_cast<const T>(
        recall(parameters, [&] { return std::make_shared<const T>(prepare()); }));
  }

  const std::stop_token& stop_token() const { return context_.monitor.stop; }
  Device* device() const { return context_.device; }

  struct Finished {
    std::vector<Value> results;
    PendingRows rows;
    Findings findings;
    Cost counted;
    bool is_as_announced;  ///< False if the variant made a result, or set its facts, by itself.
  };

  /// Runs a variant, and hands over what it made. A GPU may still be working on that.
  Finished run(const std::function<void(Call&)>& variant, std::string name) &&;

 private:
  struct Result {
    Storage storage;
    Facts facts;
  };

  std::shared_ptr<const void> recall(std::span<const std::string_view> parameters,
                                     const std::function<std::shared_ptr<const void>()>& prepare);
  void end_phase();

  std::vector<ConstStorage> inputs_;
  Context context_;
  std::vector<Result> results_;
  Findings findings_;
  Cost counted_;
  std::vector<Timing> phases_;
  PendingRows kernels_;
  bool is_as_announced_ = true;
  bool phase_is_named_ = false;
  bool phase_is_held_ = false;
  bool merges_rows_ = false;
  Stopwatch phase_watch_;
};

}  // namespace warplight
