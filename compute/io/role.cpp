#include "compute/io/role.hpp"

#include <mutex>

#include "compute/core/memory/host_memory.hpp"
#include "compute/core/parallel/parallel.hpp"
#include "compute/io/image/pixels.hpp"

namespace warplight::io {
namespace {

/// What tells labels from shading. A pair is two neighbouring pixels, neither of them zero.
struct Patches {
  // Labels reach f32 kernels as bits, and larger ones would be NaN there.
  static constexpr double kHighest = 2e9;

  std::int64_t zeros = 0;
  std::int64_t equal_pairs = 0;
  std::int64_t unequal_pairs = 0;
  double most = 0;
  // Of the numbers that border on the background. Shading has only its faintest there.
  double least_at_edge = INFINITY;
  double most_at_edge = 0;
  bool are_counts = true;  ///< All are whole, and none is negative.

  void add_pair(double a, double b) {
    if (a != 0 && b != 0) {
      ++(a == b ? equal_pairs : unequal_pairs);
    } else if (a != b) {
      least_at_edge = std::min(least_at_edge, a + b);
      most_at_edge = std::max(most_at_edge, a + b);
    }
  }

  template <class T>
  void add_row(const T* row, const T* above, int width) {
    for (int x = 0; x < width; ++x) {
      const T number = row[x];
      zeros += number == 0 ? 1 : 0;
      if (x > 0) add_pair(number, row[x - 1]);
      if (above != nullptr) add_pair(number, above[x]);
      if (x > 0 && number == row[x - 1]) continue;
      are_counts = are_counts && number >= 0 && number <= kHighest && number == std::floor(number);
      most = std::max<double>(most, number);
    }
  }

  void merge(const Patches& other) {
    zeros += other.zeros;
    equal_pairs += other.equal_pairs;
    unequal_pairs += other.unequal_pairs;
    most = std::max(most, other.most);
    least_at_edge = std::min(least_at_edge, other.least_at_edge);
    most_at_edge = std::max(most_at_edge, other.most_at_edge);
    are_counts = are_counts && other.are_counts;
  }
};

/// Of every `step`th row, each beside the one above it.
Patches patches_of(const ConstView& grid, int step) {
  Patches all;
  std::mutex mutex;
  const auto scan = [&]<class T>(T) {
    for_each_band(divide_up(grid.height, step), 8.0 * grid.width, [&](int first, int end) {
      Patches part;
      for (int y = first * step; y < std::min<std::int64_t>(std::int64_t{end} * step, grid.height);
           y += step)
        part.add_row(grid.row<T>(y), y > 0 ? grid.row<T>(y - 1) : nullptr, grid.width);
      const std::scoped_lock lock(mutex);
      all.merge(part);
    });
  };
  if (grid.dtype == DType::i32) {
    scan(std::int32_t{});
  } else if (grid.dtype == DType::f64) {
    scan(double{});
  } else {
    with_pixel_type(grid.dtype, scan);
  }
  return all;
}

/// Whether at least half of the numbers up to `most` occur.
bool numbers_are_dense(const ConstView& grid, int most) {
  std::vector<bool> seen(most + 1);
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x) seen[static_cast<int>(grid.at(x, y))] = true;
  }
  return 2 * std::ranges::count(seen, true) > most;
}

/// All of a value that is in memory, and of any other some bands from all through it.
ConstStorage sample_of(const Value& value) {
  if (!value.source()) return value.host();
  constexpr int kBands = 16;
  const auto band_bytes = static_cast<std::ptrdiff_t>(slab_bytes(kBands << 20) / kBands);
  const Shape& shape = value.shape();
  const auto rows =
      static_cast<int>(std::clamp<std::ptrdiff_t>(band_bytes / shape.stride(), 1, shape.rows));
  const Storage sample = Storage::allocate(shape_of_tile(shape, {{}, {0, kBands}, {0, rows}}));
  for (int band = 0; band < kBands; ++band) {
    const auto along = [&](int length) { return static_cast<int>((band + 0.5) / kBands * length); };
    const int grid = along(shape.grids());
    const Tile tile{
        {grid / shape.planes}, {grid % shape.planes}, {along(shape.rows - rows + 1), rows}};
    convert_samples(value.part(tile).host().view(), sample.view().band(band * rows, rows));
  }
  return ConstStorage(sample);
}

Value in_role(const Value& value, Role role) {
  Facts facts = value.facts();
  facts.role = role;
  facts.is_shaded = false;
  if (role != Role::picture) facts.colour = {};
  if (is_categorical(role)) facts.look = nullptr;
  return value.with_facts(std::move(facts));
}

Value in_asked_role(const Value& value, Role role) {
  const Shape& shape = value.shape();
  const bool is_grid = shape.kind == Kind::image || shape.kind == Kind::matrix;
  if (!is_grid || is_complex(shape.dtype) || (is_categorical(role) && shape.channels > 1)) {
    throw Error("a {} cannot have the role \"{}\"; leave out --role", describe(shape),
                name_of(role));
  }
  return in_role(value, role);
}

}  // namespace

bool looks_like_labels(const ConstView& grid) {
  if (grid.channels > 1 || is_complex(grid.dtype)) return false;
  // A few rows are enough to rule out a photograph.
  constexpr int kSampledRows = 32;
  const Patches sample = patches_of(grid, divide_up(grid.height, kSampledRows));
  if (!sample.are_counts || sample.unequal_pairs > sample.equal_pairs + 1000) return false;

  const Patches all = patches_of(grid, 1);
  if (!all.are_counts || 20 * all.zeros < grid.samples() ||
      all.equal_pairs <= 4 * all.unequal_pairs || all.least_at_edge >= all.most_at_edge) {
    return false;
  }
  // A drawing in a few flat greys is bright, and leaves most numbers out.
  const double white = full_scale(grid.dtype);
  return white == 1 || all.most < white / 4 || numbers_are_dense(grid, static_cast<int>(all.most));
}

Value with_settled_role(const Value& value, Input& input) {
  if (const std::optional<Role> role = input.options().role) return in_asked_role(value, *role);
  const Shape& shape = value.shape();
  const bool may_be_labels = (shape.kind == Kind::image && shape.channels == 1) ||
                             (shape.kind == Kind::matrix && is_integer(shape.dtype));
  if (input.role_is_stated() || !may_be_labels || is_categorical(value.facts().role) ||
      !looks_like_labels(sample_of(value).view())) {
    return value;
  }
  input.note(
      "its flat patches of whole numbers are taken as labels; --role picture says otherwise");
  return in_role(value, Role::labels);
}

}  // namespace warplight::io
