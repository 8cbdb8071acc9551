#pragma once

// A window that is a box can be folded one axis at a time: 3 × 13 taps in place of 13³. A thread
// makes eight results along the axis, so each sample that it loads serves up to eight windows. It
// does that for four lines side by side, which share the weights and the tests of the border.

#include "compute/cuda/dispatch/body.hpp"
#include "compute/ops/common/no_data.hpp"
#include "compute/ops/common/pixel.hpp"
#include "compute/ops/filter/gaussian/kernels.hpp"

namespace warplight::ops::volume {

struct Weigh {
  using Item = float;
  static constexpr Item kStart = 0;
  GaussianWeights weights;

  WARPLIGHT_PORTABLE Item with(Item sum, Item sample, int tap) const {
    return sum + weights.at[tap] * sample;
  }
};

struct Average {
  using Item = float;
  static constexpr Item kStart = 0;
  float share;

  WARPLIGHT_PORTABLE Item with(Item sum, Item sample, int /*tap*/) const {
    return sum + share * sample;
  }
};

template <bool Greatest>
struct Extreme {
  using Item = float;
  static constexpr Item kStart = Greatest ? -HUGE_VALF : HUGE_VALF;

  WARPLIGHT_PORTABLE Item with(Item so_far, Item sample, int /*tap*/) const {
    return Greatest ? greatest_of(so_far, sample) : least_of(so_far, sample);
  }
};

/// Exact for integers, and the same on the CPU and the GPU for floats.
struct Total {
  using Item = double;
  static constexpr Item kStart = 0;
  enum class Of : std::uint8_t { all, data, count_of_data };
  Of what;

  WARPLIGHT_PORTABLE Item with(Item sum, Item sample, int /*tap*/) const {
    if (what == Of::all) return sum + sample;
    return sum + (!is_data(static_cast<float>(sample)) ? 0 : what == Of::data ? sample : 1);
  }
};

/// One pass along one axis.
template <class Fold>
struct Pass {
  using Item = typename Fold::Item;
  static constexpr int kRun = 8;
  static constexpr int kLanes = 4;
  using Results = Item[kRun][kLanes];

  Fold fold;
  ConstVolume in;
  Volume out;
  int axis;
  int radius;
  Border border;

  /// `load(T{}, position, lanes)` gives the four lines' samples at a position within the volume.
  template <class Load>
  WARPLIGHT_PORTABLE void fold_run(int first, Results& results, const Load& load) const {
    WARPLIGHT_UNROLL
    for (int i = 0; i < kRun * kLanes; ++i) results[i / kLanes][i % kLanes] = Fold::kStart;
    const auto walk = [&](auto type) {
      const int size = in.size(axis);
#ifdef __CUDA_ARCH__
#pragma unroll 4
#endif
      for (int step = 0; step < kRun + 2 * radius; ++step) {
        Item lanes[kLanes] = {};
        const int position = inside(first - radius + step, size, border);
        if (position >= 0) load(type, position, lanes);
        WARPLIGHT_UNROLL
        for (int i = 0; i < kRun; ++i) {
          if (static_cast<unsigned>(step - i) > 2U * radius) continue;
          WARPLIGHT_UNROLL
          for (int lane = 0; lane < kLanes; ++lane)
            results[i][lane] = fold.with(results[i][lane], lanes[lane], step - i);
        }
      }
    };
    if (in.rows.dtype == DType::u8) return walk(std::uint8_t{});
    if (in.rows.dtype == DType::u16) return walk(std::uint16_t{});
    in.rows.dtype == DType::f32 ? walk(float{}) : walk(Item{});
  }

  template <int Count, class T>
  WARPLIGHT_PORTABLE static void read(const T* from, Item* to) {
    if constexpr (std::is_same_v<Item, double>) {
      for (int i = 0; i < Count; ++i) to[i] = from[i];
    } else {
      const Pixel<Count> samples = read_pixel<Count>(from);
      WARPLIGHT_UNROLL
      for (int i = 0; i < Count; ++i) to[i] = samples.at[i];
    }
  }

  /// Four neighbours from `x`. Those past the end of the row fall in its padding.
  WARPLIGHT_PORTABLE void write(int x, int row, Item a, Item b, Item c, Item d) const {
    if (x >= out.width()) return;
    if constexpr (std::is_same_v<Item, double>) {
      double* to = out.rows.template row<double>(row) + x;
      to[0] = a, to[1] = b, to[2] = c, to[3] = d;
    } else {
      write_any_pixel(out.rows, x / kLanes, row, Pixel<kLanes>{a, b, c, d});
    }
  }
};

/// Along X. The lines are four rows, of whatever planes.
template <class Fold>
struct AlongRows : Pass<Fold> {
  using Base = Pass<Fold>;
  using Base::kLanes;
  using Base::kRun;

  WARPLIGHT_PORTABLE void operator()(int run, int group) const {
    const ConstView& rows = this->in.rows;
    typename Base::Results results;
    this->fold_run(run * kRun, results, [&](auto type, int x, auto* lanes) {
      WARPLIGHT_UNROLL
      for (int lane = 0; lane < kLanes; ++lane) {
        const int row = lesser(group * kLanes + lane, rows.height - 1);
        Base::template read<1>(rows.row<decltype(type)>(row) + x, lanes + lane);
      }
    });
    WARPLIGHT_UNROLL
    for (int part = 0; part < 2 * kLanes; ++part) {
      const int lane = part / 2;
      const int i = part % 2 * kLanes;
      if (group * kLanes + lane >= rows.height) return;
      this->write(run * kRun + i, group * kLanes + lane, results[i][lane], results[i + 1][lane],
                  results[i + 2][lane], results[i + 3][lane]);
    }
  }
};

/// Along Y or Z. The lines are four neighbours in a row, which load in one instruction.
template <class Fold>
struct AcrossRows : Pass<Fold> {
  using Base = Pass<Fold>;
  using Base::kLanes;
  using Base::kRun;

  WARPLIGHT_PORTABLE int runs_along() const { return divide_up(this->in.size(this->axis), kRun); }
  WARPLIGHT_PORTABLE int items_down() const { return runs_along() * this->in.size(3 - this->axis); }

  WARPLIGHT_PORTABLE void operator()(int group, int item) const {
    // Neighbouring threads share most of their rows, which then come from the cache.
    const int first = item % runs_along() * kRun;
    const int height = this->in.height;
    const int start = item / runs_along() * (this->axis == 1 ? height : 1);
    const int pitch = this->axis == 1 ? 1 : height;
    typename Base::Results results;
    this->fold_run(first, results, [&](auto type, int position, auto* lanes) {
      const auto* row = this->in.rows.template row<decltype(type)>(start + position * pitch);
      Base::template read<kLanes>(row + group * kLanes, lanes);
    });
    WARPLIGHT_UNROLL
    for (int i = 0; i < kRun; ++i) {
      if (first + i >= this->in.size(this->axis)) return;
      this->write(group * kLanes, start + (first + i) * pitch, results[i][0], results[i][1],
                  results[i][2], results[i][3]);
    }
  }
};

}  // namespace warplight::ops::volume
