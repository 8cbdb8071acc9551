#pragma once

#include "compute/ops/common/no_data.hpp"
#include "compute/ops/learning/examples/kernels.hpp"

namespace warplight::ops {

/// Centres in groups of eight, with the same coordinate of all eight side by side. A coordinate of
/// a point is then read once for eight distances, which are one vector on the CPU and eight
/// registers on the GPU.
struct CentreGroups {
  static constexpr int kGroup = 8;

  struct alignas(16) Lanes {
    float of[kGroup];
  };
  struct Nearest {
    int centre;
    float squared_distance;
  };

  const Lanes* lanes;
  int count;
  int width;

  WARPLIGHT_PORTABLE Nearest nearest_to(const float* point) const {
    // A distance's bits above its centre's number: the least of these takes no branch to find.
    std::uint64_t nearest = std::uint64_t{std::bit_cast<std::uint32_t>(HUGE_VALF)} << 32;
    for (int first = 0; first < count; first += kGroup) {
      Lanes sums{};
      for (int axis = 0; axis < width; ++axis) {
        const float coordinate = point[axis];
#ifdef __CUDACC__
        const Lanes centres = lanes[first / kGroup * width + axis];  // Two 16-byte loads.
#else
        const Lanes& centres = lanes[first / kGroup * width + axis];
#pragma omp simd
#endif
        for (int i = 0; i < kGroup; ++i)
          sums.of[i] = std::fma(coordinate - centres.of[i], coordinate - centres.of[i], sums.of[i]);
      }
      WARPLIGHT_UNROLL
      for (int i = 0; i < kGroup; ++i) {
        const std::uint64_t distance = std::bit_cast<std::uint32_t>(sums.of[i]);
        nearest = lesser(nearest, distance << 32 | static_cast<std::uint32_t>(first + i));
      }
    }
    return {static_cast<int>(nearest & 0xFFFFFFFF),
            std::bit_cast<float>(static_cast<std::uint32_t>(nearest >> 32))};
  }
};

/// Gives a point to its nearest centre. The clusters' sums are integers, so a point that changes
/// cluster can be taken out of one and put into another exactly. After the first rounds few do, and
/// the atomics all but vanish.
struct AssignPoint {
  static constexpr float kUnit = 1 << 30;
  /// Squared distances of the training and of the held-out points.
  using Total = Sums<2>;

  const float* points;  ///< Training points lie within -1 to 1.
  const std::uint8_t* roles;
  CentreGroups centres;
  int* labels;
  std::int64_t* sums;  ///< For each copy and cluster: the coordinates, and then the size.
  int copy_size;
  int copies;

  WARPLIGHT_PORTABLE void add(int worker, int cluster, const float* point,
                              std::int64_t sign) const {
    std::int64_t* to =
        sums + worker % copies * std::int64_t{copy_size} + cluster * (centres.width + 1);
    for (int axis = 0; axis < centres.width; ++axis)
      add_to_own(to + axis, sign * static_cast<std::int64_t>(point[axis] * kUnit));
    add_to_own(to + centres.width, sign);
  }

  WARPLIGHT_PORTABLE void operator()(Total& total, Cell at) const {
    const float* point = points + std::int64_t{at.row} * centres.width;
    const auto [cluster, squared_distance] = centres.nearest_to(point);
    const std::uint8_t role = roles[at.row];
    total.of[0] += role == kTraining ? squared_distance : 0;
    total.of[1] += role == kHeldOut ? squared_distance : 0;
    const int old = labels[at.row];
    if (old == cluster) return;
    labels[at.row] = cluster;
    if (role != kTraining) return;
    if (old >= 0) add(at.worker, old, point, -1);
    add(at.worker, cluster, point, 1);
  }
};

struct JoinCopies {
  const std::int64_t* sums;
  int copy_size;
  int copies;
  std::int64_t* joined;

  WARPLIGHT_PORTABLE void operator()(int index) const {
    std::int64_t sum = 0;
    for (std::int64_t copy = 0; copy < copies; ++copy) sum += sums[copy * copy_size + index];
    joined[index] = sum;
  }
};

/// Copies a sample of the points. One that is not for training becomes NaN.
struct SamplePoints {
  const float* points;
  const std::uint8_t* roles;
  int rows;
  int width;
  int count;
  std::uint64_t seed;
  float* sample;

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    const std::int64_t row = drawn_from_stretch(seed, at.row, count, rows);
    sample[at.row * width + at.column] =
        roles[row] == kTraining ? points[row * width + at.column] : NAN;
  }
};

struct ReadPoint {
  Design design;
  float* points;

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    points[std::int64_t{at.row} * design.count + at.column] =
        static_cast<float>(design.at(at.row, at.column));
  }
};

struct WidenLabel {
  const int* labels;
  double* numbers;

  WARPLIGHT_PORTABLE void operator()(int row) const { numbers[row] = labels[row]; }
};

/// An image's colours as points. A pixel that cannot be seen has no say.
struct ImageColours {
  ConstView image;
  int colours;
  float scale;

  WARPLIGHT_PORTABLE bool has_numbers(int x, int y) const {
    for (int c = 0; c < colours; ++c) {
      if (!is_data(image.at<float>(x, y, c))) return false;
    }
    return true;
  }
};

struct FindBrightest {
  struct Total {
    float magnitude = 0;

    WARPLIGHT_PORTABLE void merge(const Total& other) {
      magnitude = greater(magnitude, other.magnitude);
    }
  };

  ImageColours pixels;

  WARPLIGHT_PORTABLE void operator()(Total& total, Cell at) const {
    for (int c = 0; c < pixels.colours; ++c) {
      const float sample =
          pixels.image.at<float>(at.row % pixels.image.width, at.row / pixels.image.width, c);
      if (is_data(sample)) total.merge({std::fabs(sample)});
    }
  }
};

struct ReadPixel {
  ImageColours pixels;
  float* points;
  std::uint8_t* roles;

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    const auto& [image, colours, scale] = pixels;
    const std::int64_t index = std::int64_t{at.row} * image.width + at.column;
    const bool has_numbers = pixels.has_numbers(at.column, at.row);
    for (int c = 0; c < colours; ++c)
      points[index * colours + c] = has_numbers ? image.at<float>(at.column, at.row, c) * scale : 0;
    const bool is_clear =
        colours < image.channels && image.at<float>(at.column, at.row, colours) == 0;
    roles[index] = has_numbers && !is_clear ? kTraining : kUnknown;
  }
};

struct PaintPixel {
  ImageColours pixels;
  const int* labels;
  const float* centres;
  View out;

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    const float* centre =
        centres + labels[std::int64_t{at.row} * out.width + at.column] * pixels.colours;
    const int painted = pixels.has_numbers(at.column, at.row) ? pixels.colours : 0;
    for (int c = 0; c < out.channels; ++c)
      out.set(
          at.column, at.row, c,
          c < painted ? centre[c] / pixels.scale : pixels.image.at<float>(at.column, at.row, c));
  }
};

}  // namespace warplight::ops
