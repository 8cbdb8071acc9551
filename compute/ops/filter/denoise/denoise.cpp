#include <bit>
#include <numbers>

#include "compute/core/error.hpp"
#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/common/elementary.hpp"
#include "compute/ops/filter/denoise/falloff.hpp"
#include "compute/ops/filter/denoise/kernels.hpp"
#include "compute/ops/filter/neighbourhood.hpp"

namespace warplight::ops {
namespace {

Denoising denoising_of(const Call& call, const Falloff& falloff) {
  // Colours that are already multiplied by alpha are right only if it is filtered with them.
  const Alpha alpha = call.facts().alpha;
  const int colours =
      alpha == Alpha::premultiplied ? call.shape().channels : colour_channels(call.layout());
  const double terms = colours * std::pow(2 * falloff.patch_radius + 1, 2);
  const double unit = std::pow(full_scale(call.shape().dtype), 2);
  return {call.in(),
          call.out(),
          border_of(call),
          colours,
          alpha == Alpha::straight,
          falloff.radius,
          falloff.patch_radius,
          static_cast<float>(std::numbers::log2e / (falloff.difference * terms * unit)),
          static_cast<float>(std::numbers::log2e / falloff.distance)};
}

double exact_weight(const Denoising& job, const Falloff& falloff, int x, int y, int dx, int dy) {
  const auto at = [&](int column, int row, int c) {
    return reference_sample(job.in, column, row, c, job.border) / full_scale(job.in.dtype);
  };
  double squares = 0;
  int terms = 0;
  for (int j = y - falloff.patch_radius; j <= y + falloff.patch_radius; ++j) {
    for (int i = x - falloff.patch_radius; i <= x + falloff.patch_radius; ++i) {
      for (int c = 0; c < job.colours; ++c, ++terms) {
        squares += std::pow(at(i + dx, j + dy, c) - at(i, j, c), 2);
      }
    }
  }
  return std::exp(-squares / terms / falloff.difference - (dx * dx + dy * dy) / falloff.distance) *
         (job.by_alpha ? at(x + dx, y + dy, job.colours) : 1);
}

void denoise_exactly(const Call& call, const Falloff& falloff) {
  const Denoising job = denoising_of(call, falloff);
  const int side = 2 * falloff.radius + 1;
  for_each_band(job.in.height * job.in.width, 1e3, [&](int first, int end) {
    for (int pixel = first; pixel < end; ++pixel) {
      const int x = pixel % job.in.width;
      const int y = pixel / job.in.width;
      double total = Denoising::kOwnWeight;
      double sums[4] = {};
      for (int offset = 0; offset < side * side; ++offset) {
        const int dx = offset % side - falloff.radius;
        const int dy = offset / side - falloff.radius;
        const double weight = exact_weight(job, falloff, x, y, dx, dy);
        total += weight;
        for (int c = 0; c < job.colours; ++c) {
          sums[c] += weight * reference_sample(job.in, x + dx, y + dy, c, job.border);
        }
      }
      for (int c = 0; c < job.in.channels; ++c) {
        const double own = job.in.at(x, y, c);
        job.out.set(x, y, c,
                    c < job.colours ? (sums[c] + Denoising::kOwnWeight * own) / total : own);
      }
    }
  });
}

/// The weights of each pixel's neighbours, and their weighted differences from it.
struct Sums {
  std::array<std::vector<float>, 4> shifts;
  std::vector<float> weights;
};

/// A tile of the image, small enough for the cache, with each channel in a plane of floats.
/// Every array is indexed alike, so that a loop over it runs straight on from row to row.
struct Planes {
  int pitch;
  int first;  ///< The first and one past the last pixel that gets a result.
  int end;
  std::array<std::vector<float>, 4> samples;
  Sums row;  ///< Over one row of offsets.
  Sums all;
  std::vector<float> squares;
  std::vector<float> columns;
};

template <int Colours>
float squared_difference(const std::array<const float*, 4>& samples, int i, int offset) {
  float sum = 0;
#pragma GCC unroll 4
  for (int c = 0; c < Colours; ++c) {
    const float apart = samples[c][i + offset] - samples[c][i];
    sum += apart * apart;
  }
  return sum;
}

/// Sums each item with the `radius` before and after it, which are `step` apart.
void sum_neighbours(const float* from, float* to, int first, int end, int radius, int step) {
  for (int reach = 1; reach <= radius; ++reach) {
    const float* so_far = reach == 1 ? from : to;
#pragma omp simd
    for (int i = first; i < end; ++i)
      to[i] = so_far[i] + from[i - reach * step] + from[i + reach * step];
  }
}

template <int Colours>
WARPLIGHT_VECTORISED void add_offset(const Denoising job, Planes& tile, int dx, int dy) {
  const int offset = dy * tile.pitch + dx;
  const int patch = job.patch_radius;
  const int first = tile.first;
  const int end = tile.end;
  std::array<const float*, 4> samples{};
  std::array<float*, 4> shifts{};
  for (int c = 0; c < 4; ++c)
    samples[c] = tile.samples[c].data(), shifts[c] = tile.row.shifts[c].data();
  float* squares = tile.squares.data();
  float* weights = tile.row.weights.data();
  const int reach = patch * (tile.pitch + 1);
#pragma omp simd
  for (int i = first - reach; i < end + reach; ++i) {
    squares[i] = squared_difference<Colours>(samples, i, offset);
  }
  sum_neighbours(squares, tile.columns.data(), first - patch, end + patch, patch, tile.pitch);
  sum_neighbours(tile.columns.data(), squares, first, end, patch, 1);

  const float power = -job.nearness * static_cast<float>(dx * dx + dy * dy);
#pragma omp simd
  for (int i = first; i < end; ++i) squares[i] = power_of_two(power - job.likeness * squares[i]);
  if constexpr (Colours < 4) {
    const float unit = 1 / full_scale(job.in.dtype);
    for (int i = first; job.by_alpha && i < end; ++i)
      squares[i] *= samples[Colours][i + offset] * unit;
  }
#pragma omp simd
  for (int i = first; i < end; ++i) {
    weights[i] += squares[i];
#pragma GCC unroll 4
    for (int c = 0; c < Colours; ++c) {
      shifts[c][i] += squares[i] * (samples[c][i + offset] - samples[c][i]);
    }
  }
}

WARPLIGHT_VECTORISED void move_sums(std::vector<float>& from, std::vector<float>& to) {
  for (std::size_t i = 0; i < from.size(); ++i) to[i] += std::exchange(from[i], 0.0F);
}

void denoise_tile(const Denoising& job, const ConstView& padded, const View& out, int left,
                  int width) {
  const int margin = job.radius + job.patch_radius;
  const int pitch = width + 2 * margin;
  const std::vector<float> zeros(static_cast<std::size_t>(pitch) * padded.height);
  const int first = margin * (pitch + 1);
  Planes tile{pitch, first, first + (out.height - 1) * pitch + width, {}, {{}, zeros}, {{}, zeros},
              zeros, zeros};
  for (int c = 0; c < out.channels; ++c) {
    tile.samples[c] = tile.row.shifts[c] = tile.all.shifts[c] = zeros;
    for (int y = 0; y < padded.height; ++y) {
      for (int x = 0; x < pitch; ++x)
        tile.samples[c][y * pitch + x] = padded.at<float>(left + x, y, c);
    }
  }
  constexpr std::array kAdders = {add_offset<1>, add_offset<2>, add_offset<3>, add_offset<4>};
  for (int dy = -job.radius; dy <= job.radius; ++dy) {
    for (int dx = -job.radius; dx <= job.radius; ++dx) kAdders[job.colours - 1](job, tile, dx, dy);
    // Summing each row apart keeps the rounding of a wide search small.
    move_sums(tile.row.weights, tile.all.weights);
    for (int c = 0; c < job.colours; ++c) move_sums(tile.row.shifts[c], tile.all.shifts[c]);
  }
  for (int y = 0; y < out.height; ++y) {
    for (int x = 0, i = first + y * pitch; x < width; ++x, ++i) {
      const float share = 1 / (tile.all.weights[i] + Denoising::kOwnWeight);
      for (int c = 0; c < out.channels; ++c) {
        out.set(left + x, y, c,
                tile.samples[c][i] + (c < job.colours ? tile.all.shifts[c][i] * share : 0));
      }
    }
  }
}

// OpenCV's bilateral filter has a round window and sums absolute differences, and takes neither u16
// nor four channels.
void denoise(const Call& call, const Falloff& falloff) {
  constexpr int kTileWidth = 256;
  const Denoising job = denoising_of(call, falloff);
  if (launched<launch_denoising>(call, job)) return;
  const int margin = job.radius + job.patch_radius;
  const double sample_cost = 4 * std::pow(2 * job.radius + 1, 2);
  for_each_padded_strip(call, margin, sample_cost, [&](const ConstView& padded, int first) {
    const View out = job.out.band(first, padded.height - 2 * margin);
    for (int left = 0; left < out.width; left += kTileWidth) {
      if (call.stop_token().stop_requested()) throw Cancelled();
      denoise_tile(job, padded, out, left, lesser(kTileWidth, out.width - left));
    }
  });
}

template <FalloffOf Falls>
Operation with_weighted_means(Operation operation, std::string idea) {
  operation.inputs = {window_input(
      [](const Request& request) { return Falls(request).radius + Falls(request).patch_radius; })};
  operation.effects = each_colour(Numbers::blended);
  operation.flops = [](const Request& request) {
    const Falloff falloff = Falls(request);
    const double for_pixel = 3 + 4 * falloff.patch_radius;
    return std::pow(2 * falloff.radius + 1, 2) * samples_of(request) *
           (5 + for_pixel / request.shape().channels);
  };
  operation.reference = [](Call& call) { denoise_exactly(call, Falls(call)); };
  operation.variants =
      cpu_and_gpu([](Call& call) { denoise(call, Falls(call)); },
                  "One offset at a time over a tile, in vectorised loops on all cores.", "tuned",
                  std::move(idea));
  return operation;
}

/// For each kernel that colours in bytes can take, with tiles within the image.
CaseList colour_cases() {
  CaseList cases = {noise_case("sigma_space=10", {Shape::image(DType::u8, 35, 18, 3)})};
  for (int radius = 1; radius <= 9; ++radius)
    cases.push_back(noise_case(fmt::format("sigma_space={}", radius / 2.0),
                               {Shape::image(DType::u8, 75, 75, 3)}));
  return cases;
}

}  // namespace

Operation bilateral() {
  return with_weighted_means<bilateral_falloff>(
      {.name = "bilateral",
       .title = "Bilateral filter",
       .summary = "Smooths without crossing edges: neighbours within ceil(2 × sigma_space) are "
                  "weighted by "
                  "Gaussians of their distance and of their RMS difference in colour. Alpha stays "
                  "as it is.",
       .parameters = {real("sigma_space", 3)
                          .range(0.1, Denoising::kMostBilateralRadius / 2.0)
                          .unit("px")
                          .help("How far the smoothing reaches."),
                      real("sigma_range", 0.1)
                          .range(1e-6, 1e12)
                          .slider(0.002, 1)
                          .logarithmic()
                          .help("Differences well above this are kept as edges; 1 is full scale."),
                      border_parameter()},
       .cases = small_image_cases({"sigma_space=0.5", "sigma_space=1,sigma_range=0.3", ""}) +
                long_image_cases({"sigma_space=1,sigma_range=0.2"}) + colour_cases},
      "Neighbours slide through registers, two instructions compare two pixels of bytes, and each "
      "weight is the hardware's own exponential.");
}

Operation nlmeans() {
  return with_weighted_means<nlmeans_falloff>(
      {.name = "nlmeans",
       .title = "Non-local means",
       .summary =
           "Removes noise by averaging pixels whose surroundings look alike. A weight is exp(−d / "
           "strength²), where d is the mean squared difference of two patches. Alpha stays as it "
           "is.",
       .parameters = {real("strength", 0.06)
                          .range(1e-6, 1e12)
                          .slider(0.002, 0.5)
                          .logarithmic()
                          .help("A little more than the standard deviation of the noise; 1 is full "
                                "scale."),
                      integer("patch_radius", 2)
                          .range(1, Denoising::kMostPatchRadius)
                          .unit("px")
                          .help("The radius of the squares that are compared."),
                      integer("search_radius", 5)
                          .range(1, Denoising::kMostSearchRadius)
                          .unit("px")
                          .help("How far to look for like patches."),
                      border_parameter()},
       .cases = small_image_cases({"strength=0.3,patch_radius=1,search_radius=3",
                                   "strength=0.4,search_radius=2",
                                   "strength=0.5,patch_radius=3,search_radius=1"}) +
                long_image_cases({"strength=0.3,patch_radius=1,search_radius=1"}) +
                TestCases{noise_case("strength=0.2,patch_radius=3,search_radius=14",
                                     {Shape::image(DType::u8, 5, 4, 3)})}},
      "Neighbouring patches share their squared differences, through registers and warp shuffles.");
}

}  // namespace warplight::ops
