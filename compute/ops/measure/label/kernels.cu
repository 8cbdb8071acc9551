// Connected components by union-find. Every run of pixels points to an earlier run of its object,
// so the root of each tree holds the object's first pixel, however the threads race. Numbering the
// roots in order then gives the same labels as a scan on one core.
//
// A thread takes 32 pixels, and finds their runs, and where those meet, in two words of bits. Only
// the first and the last kernel touch the pixels themselves.

#include <bit>

#include "compute/cuda/kernel/warp_sum.cuh"
#include "compute/ops/measure/label/kernels.hpp"
#include "compute/ops/measure/ranking.cuh"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kThreads = 256;
constexpr int kWarps = kThreads / kWarpSize;

/// 32 pixels of a row. No run goes on past its end.
struct alignas(8) Word {
  unsigned objects;
  unsigned starts;

  /// How many runs come before the one that a pixel lies in.
  __device__ int rank_of(int bit) const { return __popc(starts << (31 - bit)) - 1; }
  __device__ int length_from(int start) const {
    return __ffsll(static_cast<long long>((~objects | starts | 1ULL << 32) >> (start + 1)));
  }
  __device__ unsigned run_from(int start) const {
    return ~0U >> (32 - length_from(start)) << start;
  }
};

template <class Visit>
__device__ __forceinline__ void for_each_bit(std::uint64_t bits, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(__ffsll(static_cast<long long>(bits)) - 1);
}

/// A run's word, and then its rank there. So runs are in the order of their pixels.
using Run = unsigned;

struct Runs {
  Word* words;
  Run* parents;
  int* areas;      ///< Null if all objects are kept.
  unsigned* keys;  ///< The highest of the objects', and of their negatives.
  int width;
  int across;  ///< Words in a row.
  int count;
  int rank_bits;

  __device__ bool has_several_keys() const { return keys[0] != -keys[1]; }
  Grid grid() const { return grid_along(count, kThreads); }
  Cost cost() const { return {.bytes = 8.0 * count}; }
  __device__ int first_pixel(int word) const {
    return word / across * width + word % across * kWarpSize;
  }
  __device__ Run run_in(int word, int rank) const {
    return static_cast<Run>(word) << rank_bits | rank;
  }
  __device__ Run run_at(int x, int row) const {
    const int word = row * across + x / kWarpSize;
    return run_in(word, words[word].rank_of(x % kWarpSize));
  }
  __device__ unsigned word_of(Run run) const { return run >> rank_bits; }
  __device__ unsigned rank_of(Run run) const { return run & ((1U << rank_bits) - 1); }
  /// The first runs of all words lie together, then the second ones, and so on. Most words have
  /// few, so what is used of these arrays fits in the cache.
  __device__ unsigned place_of(Run run) const { return rank_of(run) * count + word_of(run); }
  __device__ Run* parent(Run run) const { return parents + place_of(run); }
  __device__ int& area(Run run) const { return areas[place_of(run)]; }

  /// Calls `visit(run, start)` for each run of a word.
  template <class Visit>
  __device__ __forceinline__ void for_each_in(int word, const Word& own, const Visit& visit) const {
    Run run = run_in(word, 0);
    for (unsigned rest = own.starts; rest != 0; rest &= rest - 1) visit(run++, lowest_bit_of(rest));
  }
};

/// A load that may come from the multiprocessor's own cache, but that the compiler must repeat.
template <class T>
__device__ T cached(const T* place) {
  T value = 0;
  asm volatile("ld.global.ca.b32 %0, [%1];" : "=r"(value) : "l"(place) : "memory");
  return value;
}

template <class T, bool ByValue>
__global__ void find_runs(Mask mask, Runs runs) {
  const int index = lesser(static_cast<int>(thread_index()), runs.count - 1);
  const int left = index % runs.across * kWarpSize;
  const T* from = mask.pixels.row<T>(index / runs.across) + left;
  const int count = lesser(runs.width - left, kWarpSize);
  Pack<T, kWarpSize> pixels;
  if (count == kWarpSize &&
      reinterpret_cast<std::uintptr_t>(from) % alignof(decltype(pixels)) == 0) {
    pixels = load_pack<kWarpSize>(from);
  } else {
#pragma unroll
    for (int i = 0; i < kWarpSize; ++i) pixels[i] = from[lesser(i, count - 1)];
  }
  const Mask keys{mask.pixels, mask.inverted, ByValue};
  Word own{};
  unsigned highest[2] = {};
  unsigned before = 0;
#pragma unroll
  for (int i = 0; i < kWarpSize; ++i) {
    const unsigned key = keys.key_of(pixels[i]);
    if (key != 0) own.objects |= 1U << i;
    if constexpr (ByValue) {
      if (key != before) own.starts |= 1U << i;
      before = key;
      highest[0] = max(highest[0], key);
      highest[1] = max(highest[1], -key);
    }
  }
  own.objects &= ~0U >> (kWarpSize - count);
  own.starts = own.objects & (ByValue ? own.starts : ~(own.objects << 1));
#pragma unroll
  for (int i = 0; ByValue && i < 2; ++i) {
    highest[i] = most_over_lanes(highest[i]);
    if (lane_in_warp() == 0 && highest[i] > cached(runs.keys + i))
      atomicMax(runs.keys + i, highest[i]);
  }
  runs.words[index] = own;
  runs.for_each_in(index, own, [&](Run run, int /*start*/) {
    *runs.parent(run) = run;
    if (runs.areas != nullptr) runs.area(run) = 0;
  });
}

// Shortens the path as it goes. That needs no atomics: it never writes to a root, and whichever of
// two racing writes wins, the node points to one of its ancestors. A stale parent from the cache is
// an ancestor too, so the threads of a large object need not all queue for its root.
__device__ Run find_root(const Runs& runs, Run node) {
  Run parent = cached(runs.parent(node));
  while (parent != node) {
    const Run grandparent = cached(runs.parent(parent));
    if (grandparent != parent) *runs.parent(node) = grandparent;
    node = parent;
    parent = grandparent;
  }
  return node;
}

/// Returns an ancestor of both.
__device__ Run unite(const Runs& runs, Run a, Run b) {
  while (true) {
    a = find_root(runs, a);
    b = find_root(runs, b);
    if (a == b) return a;
    const Run later = greater(a, b);
    a = lesser(a, b);
    // The swap fails if the later one is no root any more, and then gives its parent.
    b = atomicCAS(runs.parent(later), later, a);
    if (b == later) return a;
  }
}

// In a mask, most meetings of two runs follow from others, and are passed over. Numbers that turn
// out to be all the same are a mask too.
__global__ void join_runs(Mask mask, int height, bool diagonals, Runs runs) {
  const auto index = static_cast<int>(thread_index());
  const Word own = index < runs.count ? runs.words[index] : Word{};
  if (own.objects == 0) return;
  mask.by_value = mask.by_value && runs.has_several_keys();
  const int row = index / runs.across;
  const int left = index % runs.across * kWarpSize;
  const int y = row % height;
  // Bit 0 is the pixel before the word, and bit 33 the one after it.
  const auto objects_in = [&](int rows_back, bool exists) -> std::uint64_t {
    if (!exists) return 0;
    const Word* other = runs.words + index - rows_back * runs.across;
    return (left > 0 ? other[-1].objects >> 31 : 0) | std::uint64_t{other->objects} << 1 |
           (left + kWarpSize < runs.width ? (other[1].objects & 1ULL) << 33 : 0);
  };
  const std::uint64_t beside = objects_in(0, true);
  const std::uint64_t above = objects_in(1, y > 0);
  const std::uint64_t behind = objects_in(height, row >= height);
  const std::uint64_t behind_above = objects_in(height + 1, row >= height && y > 0);
  const std::uint64_t behind_below = objects_in(height - 1, row >= height && y + 1 < height);
  const auto grown = [&](std::uint64_t bits) {
    return diagonals ? bits | bits << 1 | bits >> 1 : bits;
  };

  runs.for_each_in(index, own, [&](Run root, int start) {
    const int key = mask.by_value ? mask.key_at(left + start, row) : 1;
    const std::uint64_t run = ((1ULL << own.length_from(start)) - 1) << (start + 1);
    // A stretch of `met` is left out if any of its pixels is `known` to be joined already.
    const auto join = [&](int other_row, std::uint64_t met, std::uint64_t known) {
      if (met == 0) return;
      std::uint64_t firsts = met & ~(met << 1);
      if (mask.by_value) {
        firsts |= met & (runs.words[index + (other_row - row) * runs.across].starts | 1ULL << 32)
                            << 1;
      }
      for_each_bit(firsts, [&](int bit) {
        const int x = left + bit - 1;
        const std::uint64_t stretch = met & ~(met + (1ULL << bit));
        if (mask.by_value ? mask.key_at(x, other_row) == key : (stretch & known) == 0)
          root = unite(runs, root, runs.run_at(x, other_row));
      });
    };
    join(row - 1, above & grown(run), 0);
    if (start == 0) join(row, beside & 1, (above & 3) == 3 ? 1 : 0);
    const std::uint64_t met_behind = behind & grown(run);
    join(row - height, met_behind, run & above & behind_above);
    if (!diagonals) return;
    join(row - height - 1, behind_above & grown(run), grown(met_behind));
    join(row - height + 1, behind_below & grown(run), grown(met_behind));
  });
}

__global__ void add_areas(Runs runs) {
  const auto index = static_cast<int>(thread_index());
  const Word own = index < runs.count ? runs.words[index] : Word{};
  runs.for_each_in(index, own, [&](Run run, int start) {
    atomicAdd(&runs.area(find_root(runs, run)), own.length_from(start));
  });
}

// An object with no area is dropped.
__global__ void clear_border_objects(Mask mask, Runs runs) {
  const auto index = static_cast<int>(thread_index());
  const Word own = index < runs.count ? runs.words[index] : Word{};
  runs.for_each_in(index, own, [&](Run run, int start) {
    const int x = index % runs.across * kWarpSize + start;
    if (mask.is_on_face(index / runs.across) || x == 0 || x + own.length_from(start) == runs.width)
      runs.area(find_root(runs, run)) = 0;
  });
}

/// The ranks of the roots of a word that are kept, and how many its block has before them.
struct alignas(8) Roots {
  unsigned bits;
  int before;
};

__global__ void count_roots(Runs runs, int min_area, Roots* roots, int* block_counts) {
  __shared__ int totals[kWarps];
  const auto index = static_cast<int>(thread_index());
  unsigned bits = 0;
  runs.for_each_in(
      index, index < runs.count ? runs.words[index] : Word{}, [&](Run run, int /*start*/) {
        if (*runs.parent(run) == run && (runs.areas == nullptr || runs.area(run) >= min_area))
          bits |= 1U << runs.rank_of(run);
      });
  int through = sum_through_lane(__popc(bits));
  if (lane_in_warp() == kWarpSize - 1) totals[threadIdx.x / kWarpSize] = through;
  __syncthreads();
  for (unsigned warp = 0; warp < threadIdx.x / kWarpSize; ++warp) through += totals[warp];
  if (index < runs.count) roots[index] = {bits, through - __popc(bits)};
  if (threadIdx.x == kThreads - 1) block_counts[blockIdx.x] = through;
}

// Each lane finds the labels of its word's runs, and then the warp writes word after word.
template <int MostRuns>
__global__ void write_labels(Runs runs, const Roots* roots, const int* block_starts, int* labels) {
  struct Place {
    Word word;
    int first;
    int pixels;
  };
  __shared__ int found[kThreads][MostRuns + 1];
  __shared__ Place places[kThreads];
  const auto index = static_cast<int>(thread_index());
  Place own{};
  if (index < runs.count)
    own = {runs.words[index], runs.first_pixel(index),
           runs.width - index % runs.across * kWarpSize};
  places[threadIdx.x] = own;
  runs.for_each_in(index, own.word, [&](Run run, int /*start*/) {
    const Run root = find_root(runs, run);
    const unsigned word = runs.word_of(root);
    const unsigned so_far = roots[word].bits << (31 - runs.rank_of(root));
    found[threadIdx.x][runs.rank_of(run)] =
        so_far >> 31 != 0 ? block_starts[word / kThreads] + roots[word].before + __popc(so_far) : 0;
  });
  __syncwarp();
  const int lane = lane_in_warp();
#pragma unroll 8
  for (int i = 0; i < kWarpSize; ++i) {
    const unsigned owner = threadIdx.x - lane + i;
    const Place place = places[owner];
    const bool is_object = (place.word.objects >> lane & 1) != 0;
    if (lane < place.pixels)
      labels[place.first + lane] = is_object ? found[owner][place.word.rank_of(lane)] : 0;
  }
}

// Here an object's area only says whether it has a mark.
__global__ void find_marks(ConstView image, int mark, Runs runs) {
  const auto index = static_cast<int>(thread_index());
  const Word own = index < runs.count ? runs.words[index] : Word{};
  if (own.objects == 0) return;
  const auto pixels = load_pack<kWarpSize>(image.row<std::uint8_t>(index / runs.across) +
                                           index % runs.across * kWarpSize);
  unsigned marks = 0;
#pragma unroll
  for (int i = 0; i < kWarpSize; ++i) marks |= pixels[i] == mark ? 1U << i : 0;
  runs.for_each_in(index, own, [&](Run run, int start) {
    if ((marks & own.run_from(start)) != 0) runs.area(find_root(runs, run)) = 1;
  });
}

__global__ void keep_marked(Runs runs, View image) {
  const auto index = static_cast<int>(thread_index());
  const Word own = index < runs.count ? runs.words[index] : Word{};
  if (own.objects == 0) return;
  unsigned kept = 0;
  runs.for_each_in(index, own, [&](Run run, int start) {
    if (runs.area(find_root(runs, run)) != 0) kept |= own.run_from(start);
  });
  Pack<unsigned, kWarpSize / 4> pixels;
  // The product puts four bits into the lowest places of four bytes.
#pragma unroll
  for (int i = 0; i < kWarpSize / 4; ++i)
    pixels[i] = ((kept >> 4 * i & 15) * 0x204081 & 0x01010101) * 255;
  store_pack(image.row<unsigned>(index / runs.across) + index % runs.across * kWarpSize / 4,
             pixels);
}

Runs launch_joined_runs(Queue& queue, const Mask& mask, bool diagonals, bool has_areas) {
  const ConstView& in = mask.pixels;
  const int across = divide_up(in.width, kWarpSize);
  const int count = across * in.height;
  const int most_runs = divide_up(lesser(in.width, kWarpSize), mask.by_value ? 1 : 2);
  const std::int64_t places = std::int64_t{count} * most_runs;
  const Runs runs{queue.scratch<Word>(count),
                  queue.scratch<Run>(places),
                  has_areas ? queue.scratch<int>(places) : nullptr,
                  queue.scratch<unsigned>(2),
                  in.width,
                  across,
                  count,
                  static_cast<int>(std::bit_width(most_runs - 1U))};
  with_sample_type(in.dtype, [&]<class T>(T) {
    const Label label{"find_runs", {.bytes = in.bytes() + runs.cost().bytes}};
    if (mask.by_value) queue.zero(runs.keys, 2 * sizeof(unsigned));
    launch(queue, label, mask.by_value ? find_runs<T, true> : find_runs<T, false>, runs.grid(),
           mask, runs);
  });
  launch(queue, {"join_runs", runs.cost()}, join_runs, runs.grid(), mask, mask.height(), diagonals,
         runs);
  return runs;
}

}  // namespace

void launch_keep_marked(Queue& queue, const View& image, int mark) {
  const Runs runs = launch_joined_runs(queue, {image}, true, true);
  launch(queue, {"find_marks", runs.cost()}, find_marks, runs.grid(), image, mark, runs);
  launch(queue, {"keep_marked", runs.cost()}, keep_marked, runs.grid(), runs, image);
}

int launch_label(Queue& queue, const Labelling& job) {
  const Runs runs =
      launch_joined_runs(queue, job.mask, job.diagonals, job.min_area > 1 || job.clear_border);
  const Cost of_words = runs.cost();
  const Grid grid = runs.grid();
  if (runs.areas != nullptr) launch(queue, {"add_areas", of_words}, add_areas, grid, runs);
  if (job.clear_border)
    launch(queue, {"clear_border_objects", of_words}, clear_border_objects, grid, job.mask, runs);
  const auto blocks = static_cast<int>(grid.blocks.x);
  Roots* roots = queue.scratch<Roots>(runs.count);
  int* starts = queue.scratch<int>(blocks + 1);
  launch(queue, {"count_roots", of_words}, count_roots, grid, runs, greater(job.min_area, 1), roots,
         starts);
  launch_starts(queue, starts, blocks);
  launch(queue,
         {"write_labels",
          {.bytes = of_words.bytes + 4.0 * static_cast<double>(job.mask.pixels.samples())}},
         job.mask.by_value ? write_labels<kWarpSize> : write_labels<kWarpSize / 2>, grid, runs,
         roots, starts, job.labels);
  return queue.read(starts + blocks);
}

}  // namespace warplight::ops
