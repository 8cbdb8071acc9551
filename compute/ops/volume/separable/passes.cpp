#include "compute/ops/volume/separable/passes.hpp"

#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/common/volumes.hpp"
#include "compute/ops/measure/mask.hpp"
#include "compute/ops/volume/separable/finishing.hpp"
#include "compute/ops/volume/separable/kernels.hpp"
#include "compute/ops/volume/separable/march.hpp"

namespace warplight::ops::volume {
namespace {

Shape shape_like(const ConstVolume& volume, DType dtype) {
  return Shape::image(dtype, volume.width(), volume.height, 1).stacked(1, volume.depth);
}

template <class Fold, class T, class Item>
WARPLIGHT_VECTORISED void fold_line(const Fold& fold, const T* __restrict line, int tap,
                                    Item* __restrict results, int count) {
  for (int x = 0; x < count; ++x)
    results[x] = fold.with(results[x], static_cast<Item>(line[x]), tap);
}

template <class T, class Item>
WARPLIGHT_VECTORISED void store_line(const Item* __restrict results, T* __restrict to, int count) {
  for (int x = 0; x < count; ++x) {
    if constexpr (std::is_floating_point_v<T>) {
      to[x] = static_cast<T>(results[x]);
    } else {
      to[x] = to_pixel<T>(static_cast<float>(results[x]));
    }
  }
}

/// The CPU takes one tap at a time over a whole row, which vectorises. Rows come in their order
/// along the axis, so that those which the next one needs are in the cache.
template <class Fold, class T>
void fold_rows(const Pass<Fold>& pass, int first, int end) {
  using Item = typename Fold::Item;
  const ConstVolume& in = pass.in;
  const int width = in.width();
  std::vector<Item> results(width);
  std::vector<T> line(width + 2 * pass.radius);
  for (int index = first; index < end; ++index) {
    const int y = pass.axis == 2 ? index / in.depth : index % in.height;
    const int z = pass.axis == 2 ? index % in.depth : index / in.height;
    if (pass.axis == 0) {
      std::copy_n(in.row<T>(y, z), width, line.begin() + pass.radius);
      for (int i = 0; i < pass.radius; ++i) {
        for (const int x : {-1 - i, width + i})
          line[x + pass.radius] = sample_at<T>(in.plane(z), x, y, 0, pass.border);
      }
    }
    std::ranges::fill(results, Fold::kStart);
    for (int tap = 0; tap <= 2 * pass.radius; ++tap) {
      const int at =
          inside((pass.axis == 1 ? y : z) + tap - pass.radius, in.size(pass.axis), pass.border);
      // Across rows the line stays zero, and is what lies beyond such a border.
      const T* from = pass.axis == 0 || at < 0 ? line.data() + tap
                      : pass.axis == 1         ? in.row<T>(at, z)
                                               : in.row<T>(y, at);
      fold_line(pass.fold, from, tap, results.data(), width);
    }
    with_sample_type(pass.out.rows.dtype, [&]<class To>(To) {
      store_line(results.data(), pass.out.template row<To>(y, z), width);
    });
  }
}

template <class Fold>
void run_pass(Call& call, const Pass<Fold>& pass) {
  const Dispatcher dispatcher = dispatcher_of(call);
  const ConstView& rows = pass.in.rows;
  const double taps = 2 * pass.radius + 1;
  const cuda::Label label{
      std::array{"along X", "along Y", "along Z"}[pass.axis],
      {rows.bytes() + pass.out.rows.bytes(), 2 * taps * static_cast<double>(rows.samples())}};
  if (!dispatcher.is_gpu()) {
    call.phase(label.name);
    return with_sample_type(rows.dtype, [&]<class T>(T) {
      for_each_band(rows.height, taps * rows.width, [&](int first, int end) {
        if (call.stop_token().stop_requested()) throw Cancelled();
        fold_rows<Fold, T>(pass, first, end);
      });
    });
  }
  if (pass.axis == 0) {
    return dispatcher.grid(label, divide_up(rows.width, pass.kRun),
                           divide_up(rows.height, pass.kLanes), AlongRows<Fold>{pass});
  }
  const AcrossRows<Fold> body{pass};
  dispatcher.grid(label, divide_up(rows.width, pass.kLanes), body.items_down(), body);
}

/// `fold_along(axis)` says what each pass does. Between them, the volume is of the type `between`.
template <class FoldAlong>
void fold_box(Call& call, const BoxJob& job, DType between, const FoldAlong& fold_along) {
  const int last = job.radii[2] > 0 ? 2 : 1;
  Storage earlier;
  for (int axis = 0; axis <= last; ++axis) {
    const Storage made = axis < last ? call.temporary(shape_like(job.in, between)) : Storage{};
    run_pass(call,
             Pass<decltype(fold_along(0))>{fold_along(axis), axis == 0 ? job.in : earlier.volume(),
                                           axis < last ? made.volume() : job.out, axis,
                                           job.radii.at(axis), job.border});
    earlier = made;
  }
}

/// Whether one kernel has done it all. `weight(axis, distance)` is for a weighted mean.
bool marched(const Call& call, const BoxJob& job, March::Kind kind,
             const std::function<float(int, int)>& weight = nullptr) {
  if (call.device() == nullptr || job.border == Border::wrap || job.radii[2] == 0 ||
      std::ranges::max(job.radii) >
          (is_integer(job.in.rows.dtype) ? March::kMostRadius : March::kMostRadiusOfFloats))
    return false;
  March march{job.in, job.out, job.border, kind, {job.radii[0], job.radii[1], job.radii[2]}, {}};
  for (int axis = 0; weight && axis < 3; ++axis) {
    for (int apart = 0; apart <= job.radii.at(axis); ++apart)
      march.weights[axis][apart] = weight(axis, apart);
  }
  return launched<launch_march>(call, march);
}

}  // namespace

void blur(Call& call, const BoxJob& job, const std::array<double, 3>& sigmas) {
  const std::array bells = {gaussian_weights(sigmas[0]), gaussian_weights(sigmas[1]),
                            gaussian_weights(sigmas[2])};
  const auto weight = [&](int axis, int apart) {
    return bells.at(axis).at[bells.at(axis).radius + apart];
  };
  if (marched(call, job, March::Kind::weighted, weight)) return;
  fold_box(call, job, DType::f32, [&](int axis) { return Weigh{bells.at(axis)}; });
}

void average(Call& call, const BoxJob& job) {
  const auto share = [&](int axis, int /*apart*/) {
    return 1 / static_cast<float>(2 * job.radii.at(axis) + 1);
  };
  if (marched(call, job, March::Kind::weighted, share)) return;
  fold_box(call, job, DType::f32, [&](int axis) { return Average{share(axis, 0)}; });
}

void find_extremes(Call& call, const BoxJob& job, bool greatest) {
  if (marched(call, job, greatest ? March::Kind::greatest : March::Kind::least)) return;
  if (greatest) return fold_box(call, job, job.in.rows.dtype, [](int) { return Extreme<true>{}; });
  fold_box(call, job, job.in.rows.dtype, [](int) { return Extreme<false>{}; });
}

void cut_at_mean(Call& call, const BoxJob& job, double offset, bool inverts) {
  const auto totals_of = [&](Total::Of what) {
    Storage totals = call.temporary(shape_like(job.in, DType::f64));
    fold_box(call, {job.in, totals.volume(), job.radii, job.border}, DType::f64,
             [&](int axis) { return Total{axis == 0 ? what : Total::Of::all}; });
    return totals;
  };
  const ConstView& in = job.in.rows;
  const bool has_gaps = !is_integer(in.dtype);
  const Storage sums = totals_of(has_gaps ? Total::Of::data : Total::Of::all);
  const Storage counts = has_gaps ? totals_of(Total::Of::count_of_data) : Storage{};
  dispatcher_of(call).grid(moving("cut at the mean", in.bytes() + sums.shape.bytes()), in.width,
                           in.height,
                           CutAtMean{in, sums.view(), has_gaps ? counts.view() : View{},
                                     job.voxels(), offset, inverts, job.out.rows});
}

void fold_exactly(const BoxJob& job, double start,
                  const std::function<double(double, double, int, int)>& fold) {
  Storage earlier;
  for (int axis = 0; axis < 3; ++axis) {
    const Storage made = Storage::allocate(shape_like(job.in, DType::f64));
    const ConstVolume from = axis == 0 ? job.in : earlier.volume();
    set_each_voxel(axis < 2 ? made.volume() : job.out, [&](int x, int y, int z) {
      double so_far = start;
      for (int offset = -job.radii.at(axis); offset <= job.radii.at(axis); ++offset) {
        std::array at = {x, y, z};
        at.at(axis) += offset;
        so_far =
            fold(so_far, reference_sample(from, at[0], at[1], at[2], job.border), axis, offset);
      }
      return so_far;
    });
    earlier = made;
  }
}

}  // namespace warplight::ops::volume
