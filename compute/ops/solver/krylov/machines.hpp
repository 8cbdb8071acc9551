#pragma once

// The two places where a solver's steps run.

#include <algorithm>

#include "compute/core/parallel.hpp"
#include "compute/ops/solver/krylov/incomplete.hpp"
#include "compute/ops/solver/krylov/workspace.hpp"

namespace warplight::ops::solver {

template <class Step>
WARPLIGHT_VECTORISED Sums run_stretch(const Workspace& shared, const Step& step, int first,
                                      int end) {
  // What the loop writes cannot change these copies, so they stay in registers.
  const Workspace w = shared;
  const Scalars scalars = w.state->scalars;
  const Step own = step;
  double one = 0;
  double other = 0;
  if constexpr (Multiplies<Step>) {
    for (int row = first; row < end; ++row) {
      double product = 0;
      for (int i = w.matrix.offsets[row]; i < w.matrix.offsets[row + 1]; ++i) {
        product += w.values()[i] * own.operand[w.matrix.columns[i]];
      }
      const Sums terms = own.at(w, scalars, row, product);
      one += terms.first;
      other += terms.second;
    }
  } else if constexpr (AddsUp<Step>) {
    const auto add = [&](int i, double& to_one, double& to_other) {
      const Sums terms = own.at(w, scalars, i);
      to_one += terms.first;
      to_other += terms.second;
    };
#pragma omp simd reduction(+ : one, other)
    for (int i = first; i < end; ++i) add(i, one, other);
  } else {
    for (int i = first; i < end; ++i) own.at(w, scalars, i);
  }
  return {one, other};
}

class CpuMachine {
 public:
  static constexpr int kIterationsUnseen = 1;

  explicit CpuMachine(Call& call) : call_(call) {}

  void timed(const char* name, const std::function<void()>& work) {
    call_.phase(name);
    work();
  }
  std::unique_ptr<IncompleteFactors> incomplete(double* values) {
    return incomplete_on_cpu(call_, values);
  }
  void zero(void* data, std::size_t size) { std::fill_n(static_cast<char*>(data), size, 0); }
  State read(const State* state) { return *state; }

  /// The stretches do not depend on the number of threads, and so neither do the sums.
  template <class Step>
  void run(const Workspace& w, const Step& step, int count) {
    if (w.state->scalars.status != Status::running) return;
    constexpr int kStretch = 1024;
    const double item_cost = Multiplies<Step> ? 1 + 1.0 * w.matrix.entries / w.matrix.rows : 1;
    const int stretches = divide_up(count, kStretch);
    of_stretches_.resize(stretches);
    for_each_band(stretches, kStretch * item_cost, [&](int first, int end) {
      for (int stretch = first; stretch < end; ++stretch) {
        const int start = stretch * kStretch;
        of_stretches_[stretch] =
            run_stretch(w, step, start, start + lesser(kStretch, count - start));
      }
    });
    if constexpr (AddsUp<Step>) {
      Sums total;
      for (const Sums& sums : of_stretches_) {
        total = {total.first + sums.first, total.second + sums.second};
      }
      step.finish(w, w.state->scalars, total);
    }
  }

 private:
  Call& call_;
  std::vector<Sums> of_stretches_;
};

class GpuMachine {
 public:
  static constexpr int kIterationsUnseen = kBatch;

  GpuMachine(Call& call, cuda::Queue& queue)
      : call_(call), queue_(queue), tally_(queue.scratch<Tally>(1)) {
    zero(tally_, sizeof(Tally));
  }

  void timed(const char* name, const std::function<void()>& work) { queue_.timed({name}, work); }
  std::unique_ptr<IncompleteFactors> incomplete(double* values) {
    return incomplete_by_cusparse(call_, queue_, values);
  }
  void zero(void* data, std::size_t size) { queue_.zero(data, size); }
  State read(const State* state) { return queue_.read(state); }

  template <class Step>
  void run(const Workspace& w, const Step& step, int count) {
    launch_step(queue_, w, tally_, step, count);
  }

 private:
  Call& call_;
  cuda::Queue& queue_;
  Tally* tally_;
};

}  // namespace warplight::ops::solver
