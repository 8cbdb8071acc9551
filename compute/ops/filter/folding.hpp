#pragma once

// The sum, least or greatest of every square window, on the CPU. Nothing is ever subtracted, so a
// NaN or a huge sample reaches only the windows that hold it.
//
// A `Fold` has a type `Item`, `enter(sample)` to make one, `of(a, b)` to join two, and
// `leave(item, sample, y)` to store a window's.

#include <vector>

#include "compute/core/parallel.hpp"
#include "compute/ops/filter/spans.hpp"
#include "compute/ops/filter/window.hpp"

namespace warplight::ops {
namespace folding {

template <class Fold, class Item>
void join(const Item* a, const Item* b, Item* joined, int count) {
#pragma omp simd
  for (int i = 0; i < count; ++i) joined[i] = Fold::of(a[i], b[i]);
}

/// Along a row, windows of 2, 4, 8… pixels are each made of two of the last, and the binary digits
/// of `side` say which of them make up the whole. `span` and `spare` are overwritten.
template <class Fold, class Item>
void fold_across(Item* span, Item* spare, int side, int channels, Item* results, int count) {
  std::copy_n(span, count, results);
  for (int width = 2, covered = 1; width <= side; width *= 2) {
    join<Fold>(span, span + width / 2 * channels, spare, count + (side - width) * channels);
    std::swap(span, spare);
    if ((side & width) == 0) continue;
    join<Fold>(results, span + covered * channels, results, count);
    covered += width;
  }
}

/// Down the columns it is van Herk's way. Rows come in blocks of `side`, so a window is a tail of
/// one block and a head of the next. Each new row takes the place of a tail that is spent.
template <class T, class Fold>
WARPLIGHT_VECTORISED void fold_band(const WindowJob& job, const Fold& shared, int top, int bottom) {
  using Item = typename Fold::Item;
  const Fold fold = shared;  // No store in the loops can change a copy.
  const int side = 2 * job.radius + 1;
  const int reach = job.radius * job.in.channels;
  const int strip = lesser(static_cast<int>(8000 / sizeof(Item)), job.in.row_samples());
  std::vector<Item> span(strip + 2 * reach);
  std::vector<Item> spare(span.size());
  std::vector<Item> block(static_cast<std::size_t>(side) * strip);
  std::vector<Item> head(strip);
  for (int left = 0; left < job.in.row_samples(); left += strip) {
    const int count = lesser(strip, job.in.row_samples() - left);
    for (int step = 0; step < bottom - top + side - 1; ++step) {
      const int place = step % side;
      Item* row = &block[place * strip];
      read_span<T>(job.in, job.border, top - job.radius + step, left - reach, left + count + reach,
                   span.data(), [](T sample) { return Fold::enter(sample); });
      fold_across<Fold>(span.data(), spare.data(), side, job.in.channels, row, count);
      if (place == 0) {
        std::copy_n(row, count, head.data());
      } else {
        join<Fold>(head.data(), row, head.data(), count);
      }
      const int y = top + step - (side - 1);
      const Item* heads = head.data();
      if (place == side - 1) {
#pragma omp simd
        for (int i = 0; i < count; ++i) fold.leave(heads[i], left + i, y);
        for (; row > &block[strip]; row -= strip) join<Fold>(row - strip, row, row - strip, count);
      } else if (y >= top) {
#pragma omp simd
        for (int i = 0; i < count; ++i) fold.leave(Fold::of(row[strip + i], heads[i]), left + i, y);
      }
    }
  }
}

}  // namespace folding

/// `job.in` holds samples of type T.
template <class T, class Fold>
void fold_windows(const WindowJob& job, const Fold& fold) {
  // Each band folds `radius` rows above and below it again, so bands are few and not too thin.
  const ConstView& in = job.in;
  const int bands = clamp_to(in.height / (2 * job.radius + 8), 1, thread_count());
  const auto start_of = [&](std::int64_t band) {
    return static_cast<int>(band * in.height / bands);
  };
  for_each_band(bands, 8.0 * static_cast<double>(in.samples()) / bands, [&](int first, int end) {
    folding::fold_band<T>(job, fold, start_of(first), start_of(end));
  });
}

}  // namespace warplight::ops
