// The filters that take a voxel's whole window at once, in three dimensions.

#include <numbers>

#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/common/volumes.hpp"
#include "compute/ops/filter/convolve/convolve.hpp"
#include "compute/ops/filter/denoise/falloff.hpp"
#include "compute/ops/filter/neighbourhood.hpp"
#include "compute/ops/volume/window/kernels.hpp"

namespace warplight::ops {
namespace volume {
namespace {

double voxels_in(const Offset& radii) {
  return (2.0 * radii.x + 1) * (2 * radii.y + 1) * (2 * radii.z + 1);
}

Offset radii_for(const Request& request, int radius) {
  return {radius, radius, radius_in_planes(request, radius)};
}

/// A voxel takes about `cost` simple operations.
template <class Filter>
void filter_windows(Call& call, const char* name, const Filter& filter, const Offset& margin,
                    double cost) {
  const Dispatcher dispatcher = dispatcher_of(call);
  const Volume out = call.result_data().volume();
  const int lanes = dispatcher.is_gpu() ? 1 : kCpuLanes;
  const Storage padded =
      call.temporary(Shape::image(DType::f32, round_up(out.width(), lanes) + 2 * margin.x,
                                  out.height + 2 * margin.y, 1)
                         .stacked(1, out.depth + 2 * margin.z));
  dispatcher.grid(moving("add the border", call.in().bytes() + padded.shape.bytes()),
                  padded.view().width, padded.view().height,
                  Pad{call.input_data().volume(), padded.volume(), margin, border_of(call)});

  // Each band takes a fraction of a second, so that a display's watchdog and Esc both get their
  // turn.
  const double band_cost = dispatcher.is_gpu() ? 1e11 : 2e9 * thread_count();
  const auto band =
      static_cast<int>(clamp_to<double>(band_cost / cost / out.width(), 1, out.rows.height));
  dispatcher.timed({name, {padded.shape.bytes() + out.rows.bytes(), cost * samples_of(call)}}, [&] {
    for (int first = 0; first < out.rows.height; first += band) {
      if (first > 0 && dispatcher.is_gpu()) dispatcher.queue().checkpoint();
      call.progress(1.0 * first / out.rows.height);
      dispatcher.grid({name}, divide_up(out.width(), lanes), lesser(band, out.rows.height - first),
                      EachWindow<Filter>{filter, padded.volume(), margin, out, first},
                      cost * lanes);
    }
  });
}

double sample_near(const Call& call, int x, int y, int z) {
  return reference_sample(call.input_data().volume(), x, y, z, border_of(call));
}

/// `margin` is how far the filter reads.
Operation by_windows(Operation flat, const std::string& what, Offset (*margin)(const Request&),
                     void (*run)(Call&), std::string gpu_idea) {
  flat.inputs[0] = window_input([margin](const Request& request) {
    const Offset radii = margin(request);
    return Reach{std::max(radii.x, radii.y), radii.z};
  });
  flat.flops = nullptr;
  flat.variants =
      cpu_and_gpu(run, "32 neighbouring windows at a time in vector registers, on all cores.",
                  "tuned", std::move(gpu_idea));
  return for_volumes(std::move(flat), what);
}

Offset median_radii(const Request& request) {
  constexpr int kMostRadius = 15;
  const Offset radii = radii_for(request, window_radius_of(request));
  if (std::max(radii.x, radii.z) > kMostRadius)
    throw Error("in 3-D its radius is at most {} pixels and planes; lower it, or set planes=true",
                kMostRadius);
  return radii;
}

void find_medians(Call& call) {
  const Offset radii = median_radii(call);
  if (radii.x == 1 && radii.z == 0)
    return filter_windows(call, "median", SmallMedian<1>{}, radii, 40);
  if (radii.x == 1 && radii.z == 1) {
    if (!launched<launch_median_of_cubes>(call, call.input_data().volume(),
                                          call.result_data().volume(), border_of(call)))
      filter_windows(call, "median", SmallMedian<3>{}, radii, 220);
    return;
  }
  const int bits = 8 * size_of(call.shape().dtype);
  filter_windows(call, "median", MedianByBits{radii, bits}, radii, 2 * bits * voxels_in(radii));
}

void medians_exactly(Call& call) {
  const Offset radii = median_radii(call);
  set_each_voxel(call.result_data().volume(), [&](int x, int y, int z) -> double {
    std::vector<double> window;
    for_each_offset(radii, [&](int dx, int dy, int dz) {
      window.push_back(sample_near(call, x + dx, y + dy, z + dz));
    });
    if (std::ranges::any_of(window, [](double sample) { return std::isnan(sample); })) return NAN;
    std::ranges::nth_element(window, window.begin() + std::ssize(window) / 2);
    return window[window.size() / 2];
  });
}

Offset one_each_way(const Request& /*request*/) { return {1, 1, 1}; }

void find_gradients(Call& call) {
  filter_windows(
      call, "sobel",
      Gradient{call.arguments().integer("output") - 1, static_cast<float>(planes_per_pixel(call))},
      {1, 1, 1}, 90);
}

void gradients_exactly(Call& call) {
  const int output = call.arguments().integer("output");
  set_each_voxel(call.result_data().volume(), [&](int x, int y, int z) {
    std::array<double, 3> rises{};
    for_each_offset({1, 1, 1}, [&](int dx, int dy, int dz) {
      const double smoothed =
          (2 - dx * dx) * (2 - dy * dy) * (2 - dz * dz) * sample_near(call, x + dx, y + dy, z + dz);
      for (int axis = 0; const int side : {dx, dy, dz})
        rises.at(axis++) += side != 0 ? side * smoothed : 0;
    });
    rises[2] *= planes_per_pixel(call);
    return output > 0 ? rises.at(output - 1)
                      : std::sqrt(rises[0] * rises[0] + rises[1] * rises[1] + rises[2] * rises[2]);
  });
}

/// A weight for each offset of a window. Each kernel also makes the call's result, of its type.
struct Kernel {
  Offset radii;
  std::function<double(int, int, int)> weight_at;
};

Kernel laplacian_kernel(Call& call, DType result) {
  Layout layout = signed_layout(call);
  layout.shape.dtype = result;
  call.make(0, layout);
  const auto neighbour = [all = call.arguments().integer("neighbours") == 1,
                          along_z = std::pow(planes_per_pixel(call), 2)](int dx, int dy, int dz) {
    const int steps = std::abs(dx) + std::abs(dy) + std::abs(dz);
    return steps == 0 || (steps > 1 && !all) ? 0 : dz != 0 ? along_z : 1;
  };
  double total = 0;
  for_each_offset({1, 1, 1}, [&](int dx, int dy, int dz) { total += neighbour(dx, dy, dz); });
  return {{1, 1, 1}, [=](int dx, int dy, int dz) {
            return dx == 0 && dy == 0 && dz == 0 ? -total : neighbour(dx, dy, dz);
          }};
}

Offset given_radii(const Request& request) {
  const auto [rows, cols] = kernel_size(request);
  return {cols / 2, rows / 2, request.input_count() > 1 ? request.shape(1).planes / 2 : 0};
}

Kernel given_kernel(Call& call, DType result) {
  const Convolution convolution = any_kernel(call);
  Layout layout = convolution.keeps_type ? call.layout() : signed_layout(call);
  if (result == DType::f64) layout.shape.dtype = result;
  call.make(0, layout);
  const Offset radii = given_radii(call);
  return {radii,
          [=, rows = kernel_size(call).first, kernel = convolution.kernel](int dx, int dy, int dz) {
            const int row = (radii.z - dz) * rows + radii.y - dy;
            const bool is_given =
                radii.x - dx < kernel.cols && radii.y - dy < rows && row < kernel.rows;
            return is_given ? kernel.numbers[row * kernel.cols + radii.x - dx] : 0;
          }};
}

template <Kernel (*KernelOf)(Call&, DType)>
void convolve_with(Call& call) {
  const Kernel kernel = KernelOf(call, DType::f32);
  std::vector<float> weights;
  for_each_offset(kernel.radii, [&](int dx, int dy, int dz) {
    weights.push_back(static_cast<float>(kernel.weight_at(dx, dy, dz)));
  });
  const Array<float> table = dispatcher_of(call).upload(weights);
  filter_windows(call, "convolve", WeightedSum{table.data(), kernel.radii}, kernel.radii,
                 2 * voxels_in(kernel.radii));
}

template <Kernel (*KernelOf)(Call&, DType)>
void convolve_exactly(Call& call) {
  const Kernel kernel = KernelOf(call, DType::f64);
  set_each_voxel(call.result_data().volume(), [&](int x, int y, int z) {
    double sum = 0;
    for_each_offset(kernel.radii, [&](int dx, int dy, int dz) {
      const double weight = kernel.weight_at(dx, dy, dz);
      if (weight != 0) sum += weight * sample_near(call, x + dx, y + dy, z + dz);
    });
    return sum;
  });
}

template <FalloffOf Falls>
Offset mean_margin(const Request& request) {
  const Offset search = radii_for(request, Falls(request).radius);
  const Offset patch = radii_for(request, Falls(request).patch_radius);
  return {search.x + patch.x, search.y + patch.y, search.z + patch.z};
}

template <FalloffOf Falls>
void find_means(Call& call) {
  const Falloff falloff = Falls(call);
  const Offset search = radii_for(call, falloff.radius);
  const Offset patch = radii_for(call, falloff.patch_radius);
  const double scale =
      falloff.difference * voxels_in(patch) * std::pow(full_scale(call.shape().dtype), 2);
  filter_windows(call, "weighted means",
                 WeightedMean{search, patch, static_cast<float>(std::numbers::log2e / scale),
                              static_cast<float>(std::numbers::log2e / falloff.distance),
                              static_cast<float>(1 / planes_per_pixel(call))},
                 mean_margin<Falls>(call), voxels_in(search) * (3 * voxels_in(patch) + 20));
}

template <FalloffOf Falls>
void means_exactly(Call& call) {
  const Falloff falloff = Falls(call);
  const Offset search = radii_for(call, falloff.radius);
  const Offset patch = radii_for(call, falloff.patch_radius);
  const double white = full_scale(call.shape().dtype);
  const double thickness = 1 / planes_per_pixel(call);
  const ConstVolume in = call.input_data().volume();
  const auto at = [&, border = border_of(call)](int x, int y, int z) {
    return reference_sample(in, x, y, z, border);
  };
  set_each_voxel(call.result_data().volume(), [&](int x, int y, int z) {
    double total = Denoising::kOwnWeight;
    double sum = total * at(x, y, z);
    for_each_offset(search, [&](int dx, int dy, int dz) {
      double squares = 0;
      for_each_offset(patch, [&](int i, int j, int k) {
        squares +=
            std::pow((at(x + dx + i, y + dy + j, z + dz + k) - at(x + i, y + j, z + k)) / white, 2);
      });
      const double weight =
          std::exp(-squares / voxels_in(patch) / falloff.difference -
                   (dx * dx + dy * dy + std::pow(dz * thickness, 2)) / falloff.distance);
      total += weight;
      sum += weight * at(x + dx, y + dy, z + dz);
    });
    return sum / total;
  });
}

template <FalloffOf Falls>
Operation by_weighted_means(Operation flat, const std::vector<std::string>& settings) {
  flat.reference = means_exactly<Falls>;
  flat.cases = volume_cases(settings);
  return by_windows(std::move(flat),
                    "In 3-D, one channel at a time. Along Z, the radii are scaled by the spacing.",
                    mean_margin<Falls>, find_means<Falls>,
                    "Each thread sums over its voxel's whole window.");
}

}  // namespace
}  // namespace volume

using namespace volume;

Operation median_in_3d(Operation flat) {
  flat.reference = medians_exactly;
  flat.cases =
      volume_cases(with_each_border({"radius=1"})) +
      volume_cases({"radius=2", "radius=2,border=mirror"}) +
      TestCases{
          noise_case("radius=1", {Shape::image(DType::u8, 150, 5, 1).stacked(1, 67)}),
          noise_case("radius=1,border=wrap", {Shape::image(DType::u16, 67, 6, 1).stacked(1, 33)})};
  return by_windows(
      std::move(flat),
      "In 3-D, over a box of radius 15 at most. Along Z, the radius is scaled by the spacing, "
      "and rounded to whole planes.",
      median_radii, find_medians,
      "Sorting networks for radius 1; beyond, the median is found bit by bit.");
}

Operation sobel_in_3d(Operation flat) {
  flat.parameters[0].choices.emplace_back("z");
  flat.reference = gradients_exactly;
  flat.cases =
      volume_cases({"", "output=x,border=zero", "output=y,border=wrap", "output=z,border=mirror"});
  return by_windows(
      std::move(flat),
      "In 3-D, with the 3×3×3 kernels. The rise along Z is scaled by the spacing, to be over "
      "the same length as the others.",
      one_each_way, find_gradients, "Each thread makes one voxel, from neighbours in the cache.");
}

Operation laplacian_in_3d(Operation flat) {
  flat.parameters[0] =
      choice("neighbours", {"6", "26"}).help("Those that share a face with the voxel, or all.");
  flat.reference = convolve_exactly<laplacian_kernel>;
  flat.cases = volume_cases({"", "neighbours=26,border=mirror"});
  return by_windows(
      std::move(flat),
      "In 3-D. Neighbours in other planes are weighted by (pixel size / plane spacing)².",
      one_each_way, convolve_with<laplacian_kernel>,
      "Each thread makes one voxel, from neighbours in the cache.");
}

Operation convolve_in_3d(Operation flat) {
  flat.reference = convolve_exactly<given_kernel>;
  flat.cases =
      volume_cases({"kernel=0.25 0.5;0.125 0", "kernel=1 -2 0.5;0 1 -1,border=wrap"}) +
      TestCases{noise_case("border=mirror", {Shape::image(DType::u16, 35, 9, 1).stacked(1, 7),
                                             Shape::matrix(DType::f64, 3, 2).stacked(1, 4)})};
  return by_windows(std::move(flat),
                    "In 3-D, where with= is a volume. A flat kernel lies within each plane.",
                    given_radii, convolve_with<given_kernel>,
                    "Each thread makes one voxel, from neighbours in the cache.");
}

Operation bilateral_in_3d(Operation flat) {
  return by_weighted_means<bilateral_falloff>(
      std::move(flat), {"sigma_space=0.5", "sigma_space=1,sigma_range=0.3,border=mirror"});
}

Operation nlmeans_in_3d(Operation flat) {
  return by_weighted_means<nlmeans_falloff>(std::move(flat),
                                            {"strength=0.3,patch_radius=1,search_radius=1"});
}

}  // namespace warplight::ops
