#include <algorithm>
#include <array>
#include <atomic>
#include <bit>

#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/measure/regions/kernels.hpp"

namespace warplight::ops {
namespace {

template <class T>
void add_details(const RegionSums& regions, int label, int first, int end, int row) {
  const int plane = row / regions.height;
  const double y = row - plane * regions.height;
  const double z = plane;
  const double n = end - first;
  const double x = n * (first + end - 1) / 2;
  const std::array products = {n * first * (end - 1) + (n - 1) * n * (2 * n - 1) / 6,
                               x * y,
                               n * y * y,
                               x * z,
                               n * y * z,
                               n * z * z};
  const std::array extremes = {-1.0 * first, end - 1.0, -y, y, -z, z};
  double* shape = regions.shape_of(label);
  for (int i = 0; i < 6; ++i) {
    if (products[i] != 0) add_atomically(shape + RegionSums::kProducts + i, products[i]);
    raise_extreme(shape + RegionSums::kExtremes + i, extremes[i]);
  }
  for (int c = 0; c < regions.intensity.channels; ++c) {
    double squares = 0;
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (int i = first; i < end; ++i) {
      const double number = regions.intensity.row<T>(row)[i * regions.intensity.channels + c];
      squares += number * number;
      least = lesser(least, number);
      most = greater(most, number);
    }
    double* own = regions.channel_of(label, c);
    add_atomically(own + RegionSums::kSquares, squares);
    raise_extreme(own + RegionSums::kLeast, -least);
    raise_extreme(own + RegionSums::kMost, most);
  }
}

template <class T>
void add_row_to_sums(const RegionSums& regions, int y) {
  const int* row = regions.labels.row<int>(y);
  const int channels = regions.intensity.channels;
  const int z = y / regions.height;
  for (int start = 0, end = 0; start < regions.labels.width; start = end) {
    while (end < regions.labels.width && row[end] == row[start]) ++end;
    if (row[start] <= 0) continue;
    const double length = end - start;
    double* sums = regions.of(row[start]);
    const auto add = [&](double amount) {
      if (amount != 0) std::atomic_ref(*sums).fetch_add(amount, std::memory_order_relaxed);
      ++sums;
    };
    for (const double amount :
         {length, length * (start + end - 1) / 2, length * (y - z * regions.height), length * z})
      add(amount);
    for (int c = 0; c < channels; ++c) {
      const T* samples = regions.intensity.row<T>(y) + c;
      double sum = 0;
      for (int x = start; x < end; ++x) sum += samples[x * channels];
      add(sum);
    }
    if (regions.is_detailed) add_details<T>(regions, row[start], start, end, y);
  }
}

void find_rim_bits(const RimBits& bits, int y) {
  const int* row = bits.labels.row<int>(y);
  for (int word = y * bits.across(), x = 0; x < bits.labels.width; ++word) {
    unsigned found = 0;
    for (unsigned bit = 1; bit != 0 && x < bits.labels.width; bit <<= 1, ++x) {
      const int own = row[x];
      if (own > 0 && (own != bits.label_at(x, y - 1) || own != bits.label_at(x, y + 1) ||
                      own != bits.label_at(x - 1, y) || own != bits.label_at(x + 1, y)))
        found |= bit;
    }
    bits.words[word] = found;
    bits.counts[word] = std::popcount(found);
  }
}

}  // namespace

RegionTally sum_regions_on_cpu(const RegionSums& regions, const RimBits& bits) {
  std::fill(regions.sums, regions.of(regions.highest_label + 1), 0.0);
  with_pixel_type(regions.intensity.dtype, [&]<class T>(T) {
    for_each_row(regions.labels, [&](int y) {
      add_row_to_sums<T>(regions, y);
      if (bits.words != nullptr) find_rim_bits(bits, y);
    });
  });
  RegionTally tally;
  for (int label = 1; label <= regions.highest_label; ++label) {
    if (regions.of(label)[0] > 0) tally = {tally.present + 1, label};
  }
  return tally;
}

}  // namespace warplight::ops
