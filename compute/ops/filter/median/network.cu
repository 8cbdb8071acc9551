// Small medians by sorting networks: fixed sequences of min and max, with no branches, all in
// registers.
//
// A thread owns one 32-bit word of several rows. It sorts each row of the window once, for all the
// results that hold it. Two results, one above the other, share all rows but one each, so those
// rows are merged once for both.

#include <bit>

#include "compute/cuda/kernel/cache.cuh"
#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/filter/median/kernels.hpp"
#include "compute/ops/filter/median/ranks.cuh"

namespace warplight::ops {

namespace {

using namespace cuda;

// In memory, so that the compiler cannot see what they are, and has to multiply.
__constant__ Word plus_and_minus_one[] = {1, ~0U};

/// Min and max share a unit that takes an instruction only every other cycle. But the greater of
/// two is their sum less the lesser, even as bits that carry, and multiply-adds have their own
/// unit. This pays where both results are needed. A NaN still goes low, and leaves nonsense for the
/// high one.
template <class Key>
struct RanksBySum : Ranks<Key> {
  __device__ __forceinline__ static Key high(Key a, Key b) {
    const Word sum = std::bit_cast<Word>(a) * plus_and_minus_one[0] + std::bit_cast<Word>(b);
    return std::bit_cast<Key>(std::bit_cast<Word>(Ranks<Key>::low(a, b)) * plus_and_minus_one[1] +
                              sum);
  }
};

/// A list that held a NaN begins with one.
template <class Key, int Shared, int Own>
__device__ __forceinline__ Key median_of(const List<Key, Shared>& shared,
                                         const List<Key, Own>& own) {
  const Key middle = middle_of(shared, own);
  if constexpr (std::is_same_v<Key, float>)
    return isnan(shared.at[0]) || isnan(own.at[0]) ? NAN : middle;
  else
    return middle;
}

template <int Radius, int Results = (Radius < 3 ? 8 : 4)>
struct Patch {
  static constexpr int kSide = 2 * Radius + 1;
  static constexpr int kResults = Results;
  static constexpr int kRows = kResults + 2 * Radius;

  Word words[kRows][kSide];

  template <class Key, class ToKey>
  __device__ __forceinline__ List<Key, kResults> medians(const ToKey& to_key) const {
    List<Key, kSide> rows[kRows];
#pragma unroll
    for (int i = 0; i < kRows; ++i) {
#pragma unroll
      for (int j = 0; j < kSide; ++j) rows[i].at[j] = to_key(words[i][j]);
      rows[i] = sorted<RanksBySum>(rows[i]);
    }
    List<Key, 2 * kSide> pairs[kRows / 2 - 1];
#pragma unroll
    for (int i = 0; i < kRows / 2 - 1; ++i) {
      // Sums keep more numbers alive, and the largest network of words has no registers for them.
      if constexpr (Radius == 5 && std::is_same_v<Key, Word>)
        pairs[i] = merged(rows[2 * i + 1], rows[2 * i + 2]);
      else
        pairs[i] = merged<RanksBySum>(rows[2 * i + 1], rows[2 * i + 2]);
    }
    List<Key, kResults> results;
#pragma unroll
    for (int i = 0; i < kResults; i += 2) {
      // Four results have all pairs but one in common.
      const auto shared = merged(all_merged<Radius - 1>(pairs + i / 4 * 2 + 1),
                                 pairs[i / 4 * 2 + i / 2 % 2 * Radius]);
      results.at[i] = median_of(shared, rows[i]);
      results.at[i + 1] = median_of(shared, rows[i + kSide]);
    }
    return results;
  }

  /// The windows of the word at `byte`, from row `y` down.
  template <class T>
  __device__ __forceinline__ void load(const WindowJob& job, int byte, int y) {
    const int row_bytes = job.in.row_samples() * static_cast<int>(sizeof(T));
    const int reach = Radius * job.in.channels * static_cast<int>(sizeof(T));
    if (byte >= reach && byte + 4 + reach <= row_bytes && y >= Radius &&
        y + kResults + Radius <= job.in.height) {
      if (job.in.channels == 1) return load_within<sizeof(T)>(job.in, byte, y - Radius);
      if (job.in.channels == 2) return load_within<2 * sizeof(T)>(job.in, byte, y - Radius);
      if (job.in.channels == 3) return load_within<3 * sizeof(T)>(job.in, byte, y - Radius);
      load_within<4 * sizeof(T)>(job.in, byte, y - Radius);
    } else {
      load_at_edge<T>(job, byte, y - Radius);
    }
  }

  // A neighbour's samples start at any byte, so they are cut out of two aligned words. With the
  // size of a pixel known, each word is loaded once, and a row needs only one address.
  template <int PixelBytes>
  __device__ __forceinline__ void load_within(const ConstView& in, int byte, int top) {
    const std::byte* row = in.row(top) + byte;
#pragma unroll
    for (int i = 0; i < kRows; ++i, row += in.stride) {
#pragma unroll
      for (int j = 0; j < kSide; ++j) {
        const int offset = (j - Radius) * PixelBytes;
        const Word* from = reinterpret_cast<const Word*>(row) + (offset >> 2);
        words[i][j] = offset % 4 == 0 ? *from : __funnelshift_r(from[0], from[1], (offset & 3) * 8);
      }
    }
  }

  // One sample of each word at a time. Columns come in from the right, in a loop that is not
  // unrolled, or this rare case would decide how many registers every thread takes.
  template <class T>
  __device__ __forceinline__ void load_at_edge(const WindowJob& job, int byte, int top) {
    using Bits = std::conditional_t<sizeof(T) == 4, Word, T>;
    const ConstView& in = job.in;
    int rows[kRows];
#pragma unroll
    for (int i = 0; i < kRows; ++i) rows[i] = inside(top + i, in.height, job.border);
#pragma unroll 1
    for (int step = -Radius; step <= Radius; ++step) {
#pragma unroll
      for (int i = 0; i < kRows; ++i) {
#pragma unroll
        for (int j = 0; j < kSide; ++j) words[i][j] = j + 1 < kSide ? words[i][j + 1] : 0;
      }
#pragma unroll 1
      for (int part = 0; part < 4; part += sizeof(T)) {
        const int sample = (byte + part) / static_cast<int>(sizeof(T));
        const int x = inside(sample / in.channels + step, in.width, job.border);
        const int source = x * in.channels + sample % in.channels;
#pragma unroll
        for (int i = 0; i < kRows; ++i) {
          asm volatile("" : "+r"(rows[i]));  // Or each row's address would be kept in two more.
          const Word bits = x >= 0 && rows[i] >= 0 ? in.row<Bits>(rows[i])[source] : 0;
          words[i][kSide - 1] |= bits << 8 * part;
        }
      }
    }
  }
};

constexpr int kBlockWords = 64;
constexpr int kBlockPatches = 2;
/// A thread loads all its samples before it compares any, so other blocks have to fill the wait.
template <class T, int Radius>
constexpr int kBlocksAtOnce = Radius == 1   ? 7
                              : Radius == 2 ? (sizeof(T) == 4 ? 5 : 4)
                                            : 1;

template <class T, int Radius>
__global__ void __launch_bounds__(kBlockWords* kBlockPatches, kBlocksAtOnce<T, Radius>)
    median_network(WindowJob job, int rows_ahead) {
  using Own = Patch<Radius>;
  const int byte = thread_x() * 4;
  const int y = thread_y() * Own::kResults;
  if (byte >= job.in.row_samples() * static_cast<int>(sizeof(T)) || y >= job.in.height) return;
  Own patch{};
  patch.template load<T>(job, byte, y);
  prefetch_eight_rows(job.in, y + rows_ahead, byte);

  using Key = std::conditional_t<sizeof(T) == 4, float, Word>;
  auto results = patch.template medians<Key>([](Word word) -> Key {
    if constexpr (sizeof(T) == 4) {
      return __uint_as_float(word);
    } else {
      return word;
    }
  });
  if constexpr (sizeof(T) == 1) {
    // The high byte of a 16-bit median is the median of the high bytes, whatever lies below them.
    // So bytes need no unpacking: bytes 1 and 3 are done, and a shift brings up the other two.
    const auto others = patch.template medians<Word>([](Word word) { return word << 8; });
#pragma unroll
    for (int i = 0; i < Own::kResults; ++i) {
      results.at[i] = __byte_perm(others.at[i], results.at[i], 0x7351);
    }
  }
  std::byte* to = job.out.row(y) + byte;
#pragma unroll
  for (int i = 0; i < Own::kResults; ++i, to += job.out.stride) {
    // Or the compiler would put each result's comparisons behind a branch.
    asm volatile("" ::"r"(std::bit_cast<Word>(results.at[i])));
    if (y + i < job.out.height) *reinterpret_cast<Key*>(to) = results.at[i];
  }
}

template <class T, int Radius = largest_network_radius(kDTypeOf<T>)>
void launch_network(Queue& queue, const WindowJob& job) {
  if constexpr (Radius > 1) {
    if (job.radius < Radius) return launch_network<T, Radius - 1>(queue, job);
  }
  const int words = divide_up(job.in.row_samples(), 4 / size_of(job.in.dtype));
  const Grid grid = grid_over(words, divide_up(job.in.height, Patch<Radius>::kResults), kBlockWords,
                              kBlockPatches);
  launch(queue, {"median_network"}, median_network<T, Radius>, grid, job,
         rows_of_a_wave(queue, job.in));
}

constexpr int kWalkPlanes = 32;

// In a volume a thread walks along Z. It sorts each plane's nine once, and merges every second
// pair.
template <class T>
__global__ void __launch_bounds__(kBlockWords* kBlockPatches)
    median_of_cubes(ConstVolume in, Volume out, Border border) {
  using Key = std::conditional_t<sizeof(T) == 4, float, Word>;
  constexpr int kParts = sizeof(T) == 1 ? 2 : 1;
  struct Plane {
    List<Key, 9> parts[kParts];
  };
  const int byte = thread_x() * 4;
  const int y = thread_y() % in.height;
  const int first = thread_y() / in.height * kWalkPlanes;
  if (byte >= in.width() * static_cast<int>(sizeof(T)) || first >= in.depth) return;
  in.rows.channels = 1;  // Lets the compiler share the loads of a row.
  const auto sorted_plane = [&](int z) {
    z = inside(z, in.depth, border);
    Patch<1, 1> patch{};
    if (z >= 0) patch.template load<T>({in.plane(z), {}, border, 1}, byte, y);
    Plane plane;
#pragma unroll
    for (int part = 0; part < kParts; ++part) {
#pragma unroll
      for (int i = 0; i < 9; ++i)
        plane.parts[part].at[i] = std::bit_cast<Key>(patch.words[i / 3][i % 3] << 8 * part);
      plane.parts[part] = sorted<RanksBySum>(plane.parts[part]);
    }
    return plane;
  };
  Plane before = sorted_plane(first - 1);
  Plane own = sorted_plane(first);
#pragma unroll 1
  for (int z = first; z < lesser(first + kWalkPlanes, in.depth); z += 2) {
    const Plane next = sorted_plane(z + 1);
    const Plane after = sorted_plane(z + 2);
    Key medians[2][kParts];
#pragma unroll
    for (int part = 0; part < kParts; ++part) {
      const auto shared = merged(own.parts[part], next.parts[part]);
      medians[0][part] = median_of(shared, before.parts[part]);
      medians[1][part] = median_of(shared, after.parts[part]);
    }
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      if constexpr (kParts == 2) medians[i][0] = __byte_perm(medians[i][1], medians[i][0], 0x7351);
      if (z + i < in.depth) out.row<Key>(y, z + i)[thread_x()] = medians[i][0];
    }
    before = next;
    own = after;
  }
}

}  // namespace

void launch_median_of_cubes(Queue& queue, const ConstVolume& in, const Volume& out, Border border) {
  const Grid grid = grid_over(divide_up(in.width(), 4 / size_of(in.rows.dtype)),
                              in.height * divide_up(in.depth, kWalkPlanes), kWarpSize, 4);
  with_pixel_type(in.rows.dtype, [&]<class T>(T) {
    launch(queue, {"median_of_cubes"}, median_of_cubes<T>, grid, in, out, border);
  });
}

void launch_median_by_network(Queue& queue, const WindowJob& job) {
  with_pixel_type(job.in.dtype, [&]<class T>(T) { launch_network<T>(queue, job); });
}

}  // namespace warplight::ops
