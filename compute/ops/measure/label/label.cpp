#include <algorithm>
#include <mutex>
#include <numeric>

#include "compute/ops/common/volumes.hpp"
#include "compute/ops/measure/label/kernels.hpp"
#include "compute/ops/measure/label/tiles.hpp"
#include "compute/ops/measure/measurement.hpp"
#include "compute/ops/measure/objects/objects.hpp"

namespace warplight::ops {
namespace {

/// Pixels of one key that follow each other in a row.
struct PixelRun {
  int start;
  int end;
  int key;
};

/// The runs of a mask, numbered in raster order, and the union-find forest over them.
struct RunForest {
  std::vector<std::vector<PixelRun>> rows;
  std::vector<int> first_of_row;
  std::vector<int> parents;

  explicit RunForest(const Mask& mask) : rows(mask.pixels.height), first_of_row(1) {
    const ConstView& in = mask.pixels;
    with_sample_type(in.dtype, [&]<class T>(T) {
      for_each_band(in.height, in.width, [&](int first, int end) {
        std::vector<int> changes(in.width + 2);
        for (int y = first; y < end; ++y) find_runs(mask, in.row<T>(y), changes, rows[y]);
      });
    });
    for (const auto& row : rows) {
      first_of_row.push_back(first_of_row.back() + static_cast<int>(row.size()));
    }
    parents.resize(first_of_row.back());
    std::iota(parents.begin(), parents.end(), 0);
  }

  template <class T>
  static void find_runs(const Mask mask, const T* row, std::vector<int>& changes,
                        std::vector<PixelRun>& runs) {
    // Without a branch, speckle costs no more than smooth shapes do.
    const int width = mask.pixels.width;
    int count = 0;
    for (int x = 0, previous = 0; x < width; ++x) {
      const int key = mask.key_of(row[x]);
      changes[count] = x;
      count += key != previous ? 1 : 0;
      previous = key;
    }
    changes[count] = width;
    runs.reserve(count / 2 + 1);
    for (int i = 0; i < count; ++i) {
      const int key = mask.key_of(row[changes[i]]);
      if (key != 0) runs.push_back({changes[i], changes[i + 1], key});
    }
  }

  void join_to_row(int y, int other, int reach) {
    const std::vector<PixelRun>& above = rows[other];
    int node = first_of_row[y];
    int passed = 0;
    for (const PixelRun& run : rows[y]) {
      while (passed < std::ssize(above) && above[passed].end + reach <= run.start) ++passed;
      for (int i = passed; i < std::ssize(above) && above[i].start < run.end + reach; ++i) {
        if (above[i].key != run.key) continue;
        const int ours = root_in(parents.data(), node);
        const int theirs = root_in(parents.data(), first_of_row[other] + i);
        parents[greater(ours, theirs)] = lesser(ours, theirs);
      }
      ++node;
    }
  }

  /// Each band of rows touches only its own trees, so just the seams are left to one thread.
  void join_rows(const Mask& mask, int reach) {
    const int height = mask.height();
    std::mutex mutex;
    std::vector<std::pair<int, int>> seams;
    for_each_band(mask.pixels.height, mask.pixels.width, [&](int first, int end) {
      const auto join = [&](int row, int other) {
        if (other >= first) return join_to_row(row, other, reach);
        const std::scoped_lock lock(mutex);
        seams.emplace_back(row, other);
      };
      for (int row = first; row < end; ++row) {
        const int y = row % height;
        if (y > 0) join(row, row - 1);
        for (int dy = -reach; dy <= reach && row >= height; ++dy) {
          if (y + dy >= 0 && y + dy < height) join(row, row - height + dy);
        }
      }
    });
    for (const auto& [row, other] : seams) join_to_row(row, other, reach);
    for (int& parent : parents) parent = parents[parent];  // Earlier runs have their roots by now.
  }
};

/// The area of each root's object, or a negative number for one that the border clears.
std::vector<std::int64_t> areas_of(const RunForest& forest, const Labelling& job) {
  const ConstView& in = job.mask.pixels;
  std::vector<std::int64_t> areas(forest.parents.size());
  int node = 0;
  for (int y = 0; y < in.height; ++y) {
    const bool is_on_face = job.mask.is_on_face(y);
    for (const PixelRun& run : forest.rows[y]) {
      std::int64_t& area = areas[forest.parents[node++]];
      const bool touches = is_on_face || run.start == 0 || run.end == in.width;
      area = touches && job.clear_border ? -1 - in.samples() : area + run.end - run.start;
    }
  }
  return areas;
}

// OpenCV's labelling knows only one key, and its fast algorithms number in another order.
int label_by_runs(const Labelling& job) {
  const ConstView& in = job.mask.pixels;
  RunForest forest(job.mask);
  forest.join_rows(job.mask, job.diagonals ? 1 : 0);
  const bool keeps_all = job.min_area <= 1 && !job.clear_border;
  const auto areas = keeps_all ? std::vector<std::int64_t>{} : areas_of(forest, job);

  int objects = 0;
  std::vector<int>& numbers = forest.parents;
  for (int node = 0; node < std::ssize(numbers); ++node) {
    if (numbers[node] != node) {
      numbers[node] = numbers[numbers[node]];
    } else {
      numbers[node] = keeps_all || areas[node] >= job.min_area ? ++objects : 0;
    }
  }
  for_each_row(in, [&](int y) {
    int* row = job.labels + y * in.width;
    int node = forest.first_of_row[y];
    std::fill_n(row, in.width, 0);
    for (const PixelRun& run : forest.rows[y]) {
      std::fill(row + run.start, row + run.end, numbers[node++]);
    }
  });
  return objects;
}

void run_label(Call& call) {
  const Labelling job{parting_of(call), call.out().row<int>(0), joins_diagonals(call),
                      call.arguments().integer("min_area"),
                      call.arguments().boolean("clear_border")};
  call.figure("objects", label_objects(call, job));
}

/// Floods each object from its first voxel.
void label_exactly(Call& call) {
  const ConstVolume in = call.input_data().volume();
  const View out = call.out();
  const Mask mask = parting_of(call);
  set_each_sample(out, [](int, int, int) { return -1.0; });
  int objects = 0;
  for (int start = 0; start < out.samples(); ++start) {
    const int key = mask.key_at(start % out.width, start / out.width);
    std::vector<std::pair<int, int>> found;
    bool touches = false;
    const auto visit = [&](int x, int y, int z) {
      const int row = z * in.height + y;
      const bool is_outside =
          x < 0 || y < 0 || z < 0 || x >= out.width || y >= in.height || z >= in.depth;
      touches = touches || is_outside;
      if (is_outside || out.at(x, row) >= 0 || mask.key_at(x, row) != key) return;
      out.set(x, row, 0, 0.0);
      found.emplace_back(x, row);
    };
    visit(start % out.width, start / out.width % in.height, start / out.width / in.height);
    for (std::size_t next = 0; next < found.size() && key != 0; ++next) {
      const auto [x, row] = found[next];
      for (int i = 0; i < 27; ++i) {
        const std::array step = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        if (joins_diagonals(call) || std::ranges::count(step, 0) == 2)
          visit(x + step[0], row % in.height + step[1], row / in.height + step[2]);
      }
    }
    if (key == 0 || std::ssize(found) < std::max(call.arguments().integer("min_area"), 1) ||
        (touches && call.arguments().boolean("clear_border")))
      continue;
    ++objects;
    for (const auto& [x, row] : found) out.set(x, row, 0, 1.0 * objects);
  }
}

}  // namespace

int label_objects(Call& call, const Labelling& job) {
  require_numbered_pixels(call.shape());
  if constexpr (kBuiltWithCuda) {
    if (cuda::Queue* queue = queue_of(call)) return launch_label(*queue, job);
  }
  call.phase("label");
  return label_by_runs(job);
}

Operation label() {
  return {
      .name = "label",
      .title = "Label objects",
      .summary =
          "Numbers the connected objects of a mask from 1, in the order of their first pixels. "
          "Every pixel but zero is foreground. Different whole numbers stay apart where they "
          "touch.",
      .inputs = {image_input()},
      .effects = each_pixel(Numbers::labels),
      .parameters = {connectivity_parameter(),
                     integer("min_area", 0)
                         .range(0, 2e9)
                         .slider(0, 1000)
                         .unit("px")
                         .help("Objects of fewer pixels are dropped."),
                     boolean("clear_border", false)
                         .help("Drops the objects that touch the edge of the image."),
                     binary_parameter()},
      .layout = labels_layout,
      .tolerance = kExact,
      .cases = mask_cases({"", "connectivity=4", "min_area=5,clear_border=true",
                           "connectivity=4,min_area=3", "binary=true"}),
      .variants = cpu_and_gpu(
          run_label, "Union-find over runs of pixels, a band of rows on each core.", "tuned",
          "Warp votes find the runs, and a lock-free union-find joins "
          "them, always towards the earlier pixel."),
      .in_tiles = label_in_tiles,
  };
}

Operation label_in_3d(Operation flat) {
  flat.parameters[0] = volume_connectivity_parameter();
  flat.reference = label_exactly;
  flat.cases = volume_mask_cases({"", "connectivity=6", "min_area=5,clear_border=true",
                                  "connectivity=6,min_area=3", "binary=true"});
  return for_volumes(std::move(flat),
                     "In 3-D. min_area counts voxels, and the border is all six faces.");
}

}  // namespace warplight::ops
