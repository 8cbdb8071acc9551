#pragma once

// The sum, least or greatest of every square window, on the CPU. Nothing is ever subtracted, so a
// NaN or a huge sample reaches only the windows that hold it.
//
// A `Fold` has a type `Item`, `enter(sample)` to make one, `of(a, b)` to join two, and
// `leave(item, sample, y)` to store a window's.

#include <vector>

#include "compute/core/parallel/parallel.hpp"
#include "compute/ops/filter/spans.hpp"
#include "compute/ops/filter/window.hpp"

namespace warplight::ops {
namespace folding {

template <class Fold, class Item>
void join(const Item* a, const Item* b, Item* joined, int count) {
#pragma omp simd
  for (int i = 0; i < count; ++i) joined[i] = Fold::of(a[i], b[i]);
}

/// Joins `Parts` items that lie `step` apart, and with `Adds` also what `joined` holds.
template <class Fold, int Parts, bool Adds, class Item>
void join_run(const Item* items, int step, Item* joined, int count) {
#pragma omp simd
  for (int i = 0; i < count; ++i) {
    Item whole = Adds ? Fold::of(joined[i], items[i]) : items[i];
    // Written out, since GCC does not vectorise a loop that holds another.
    if constexpr (Parts > 1) whole = Fold::of(whole, items[i + step]);
    if constexpr (Parts > 2) whole = Fold::of(whole, items[i + 2 * step]);
    if constexpr (Parts > 3) whole = Fold::of(whole, items[i + 3 * step]);
    joined[i] = whole;
  }
}

/// Along a row, windows of 4, 16, 64… pixels are each made of four of the last, and the digits of
/// `side` in base 4 say how many of each make up the whole. `span` and `spare` are overwritten.
template <class Fold, class Item>
void fold_across(Item* span, Item* spare, int side, int channels, Item* results, int count) {
  // The side is odd, so its last digit is 1 or 3.
  int covered = side % 4;
  if (covered == 1) join_run<Fold, 1, false>(span, 0, results, count);
  if (covered == 3) join_run<Fold, 3, false>(span, channels, results, count);
  for (int width = 4; width <= side; width *= 4) {
    join_run<Fold, 4, false>(span, width / 4 * channels, spare, count + (side - width) * channels);
    std::swap(span, spare);
    const int digit = side / width % 4;
    const Item* first = span + covered * channels;
    if (digit == 1) join_run<Fold, 1, true>(first, 0, results, count);
    if (digit == 2) join_run<Fold, 2, true>(first, width * channels, results, count);
    if (digit == 3) join_run<Fold, 3, true>(first, width * channels, results, count);
    covered += digit * width;
  }
}

/// A strip's rows lie far apart, where the processor does not look ahead by itself. This asks for
/// the samples of input row `y`, and for the place of the results that it completes.
template <class T>
void prefetch_rows(const WindowJob& job, int y, int left, int count) {
  const T* in = job.in.row<T>(clamp_to(y, 0, job.in.height - 1)) + left;
  const T* out = job.out.row<T>(clamp_to(y - job.radius, 0, job.in.height - 1)) + left;
  constexpr int kCacheLine = 64;
  for (int i = 0; i < count; i += kCacheLine / sizeof(T)) {
    __builtin_prefetch(in + i, 0, 2);
    __builtin_prefetch(out + i, 1, 2);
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
  const int strip = lesser(static_cast<int>(4000 / sizeof(Item)), job.in.row_samples());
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
      prefetch_rows<T>(job, top - job.radius + step + 1, left, count);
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
