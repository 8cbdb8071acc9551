// The filters and the morphology whose window is a box, in three dimensions.

#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/common/volumes.hpp"
#include "compute/ops/volume/separable/finishing.hpp"
#include "compute/ops/volume/separable/passes.hpp"

namespace warplight::ops {
namespace volume {
namespace {

using Radii = std::array<int, 3>;

std::array<double, 3> sigmas_of(const Request& request) {
  const double sigma = request.arguments().real("sigma");
  const double along_z = sigma * planes_per_pixel(request);
  if (3 * along_z > GaussianWeights::kMostRadius) {
    throw Error("by the spacing, sigma is {:.3g} planes, and the limit is {}; check the spacing",
                along_z, GaussianWeights::kMostRadius / 3);
  }
  return {sigma, sigma, along_z};
}

Radii bell_radii(const Request& request) {
  return {three_sigmas(request), three_sigmas(request),
          static_cast<int>(std::ceil(3 * sigmas_of(request)[2]))};
}

Radii box_radii(const Request& request) {
  const int radius = window_radius_of(request);
  return {radius, radius, radius_in_planes(request, radius)};
}

BoxJob job_of(const Call& call, Radii (*radii)(const Request&)) {
  return {call.input_data().volume(), call.result_data().volume(), radii(call), border_of(call)};
}

void blur_exactly(Call& call) {
  const BoxJob job = job_of(call, bell_radii);
  const auto bell = [sigmas = sigmas_of(call)](int axis, int offset) {
    return std::exp(-0.5 * std::pow(offset / sigmas.at(axis), 2));
  };
  std::array<double, 3> totals{};
  for (int axis = 0; axis < 3; ++axis) {
    for (int i = -job.radii.at(axis); i <= job.radii.at(axis); ++i)
      totals.at(axis) += bell(axis, i);
  }
  fold_exactly(job, 0, [&](double sum, double sample, int axis, int offset) {
    return sum + bell(axis, offset) / totals.at(axis) * sample;
  });
}

Sharpening sharpening_of(const Call& call) {
  return {call.arguments().single("amount"),
          call.arguments().single("threshold") * full_scale(call.shape().dtype), 1};
}

void sharpen(Call& call) {
  BoxJob job = job_of(call, bell_radii);
  const Storage blurred = call.temporary(call.shape().with_dtype(DType::f32));
  job.out = blurred.volume();
  blur(call, job, sigmas_of(call));
  const View out = call.out();
  dispatcher_of(call).grid(moving("add detail", 2 * out.bytes() + blurred.shape.bytes()), out.width,
                           out.height,
                           Sharpen{call.in(), blurred.view(), out, sharpening_of(call)});
}

void sharpen_exactly(Call& call) {
  blur_exactly(call);
  const Sharpening sharpening = sharpening_of(call);
  set_each_sample(call.out(), [&](int x, int y, int) {
    const double detail = call.in().at(x, y) - call.out().at(x, y);
    const double beyond = std::max(std::abs(detail) - sharpening.threshold, 0.0);
    return call.in().at(x, y) + sharpening.amount * std::copysign(beyond, detail);
  });
}

void extremes_exactly(Call& /*call*/, const BoxJob& job, bool greatest) {
  fold_exactly(job, greatest ? -HUGE_VAL : HUGE_VAL, [&](double so_far, double sample, int, int) {
    if (std::isnan(sample)) return sample;
    return greatest ? std::max(so_far, sample) : std::min(so_far, sample);
  });
}

using FindExtremes = void (*)(Call&, const BoxJob&, bool);

template <FindExtremes Find, bool Dilates>
void once(Call& call) {
  Find(call, job_of(call, box_radii), Dilates);
}

template <FindExtremes Find>
void there_and_back(Call& call, bool dilates_first) {
  const BoxJob job = job_of(call, box_radii);
  const Storage between = call.temporary(call.result_data().shape);
  Find(call, {job.in, between.volume(), job.radii, job.border}, dilates_first);
  Find(call, {between.volume(), job.out, job.radii, job.border}, !dilates_first);
}

template <FindExtremes Find, bool DilatesFirst>
void twice(Call& call) {
  there_and_back<Find>(call, DilatesFirst);
}

bool wants_dark(const Request& request) { return request.arguments().integer("objects") == 1; }

void keep_small(Call& call) {
  there_and_back<find_extremes>(call, wants_dark(call));
  const View out = call.out();
  dispatcher_of(call).grid(moving("subtract background", 3 * out.bytes()), out.width, out.height,
                           SubtractBackground{{call.in(), out, wants_dark(call), 1}});
}

void keep_small_exactly(Call& call) {
  there_and_back<extremes_exactly>(call, wants_dark(call));
  set_each_sample(call.out(), [&](int x, int y, int) {
    const double rise = call.in().at(x, y) - call.out().at(x, y);
    return std::max(wants_dark(call) ? -rise : rise, 0.0);
  });
}

struct Recipe {
  Radii (*radii)(const Request&);
  int rounds;
  void (*run)(Call&);
  void (*reference)(Call&);
  std::vector<std::string> settings;
};

Operation by_passes(Operation flat, const Recipe& recipe) {
  const bool is_bell = recipe.radii == bell_radii;
  flat.inputs = {
      window_input([radii = recipe.radii, rounds = recipe.rounds](const Request& request) {
        return Reach{rounds * radii(request)[0], rounds * radii(request)[2]};
      })};
  Operation operation =
      for_volumes(std::move(flat),
                  is_bell ? "In 3-D. Along Z, σ is scaled by the spacing."
                          : "In 3-D, over a box. Along Z, the radius is scaled by the spacing, "
                            "and rounded to whole planes.");
  operation.layout = [radii = recipe.radii](const Request& request) {
    radii(request);  // It refuses what is past the limit.
    return request.layout();
  };
  operation.flops = [radii = recipe.radii, rounds = recipe.rounds](const Request& request) {
    const auto [x, y, z] = radii(request);
    return 2 * rounds * samples_of(request) * (2 * (x + y + z) + 3);
  };
  operation.reference = recipe.reference;
  operation.cases =
      volume_cases(with_each_border({recipe.settings[0]})) + volume_cases(recipe.settings) +
      TestCases{
          noise_case(recipe.settings[0], {Shape::image(DType::u16, 130, 67, 1).stacked(1, 30)}),
          noise_case(recipe.settings.back() + ",border=mirror",
                     {Shape::image(DType::u8, 193, 33, 1).stacked(1, 9)})};
  operation.variants = cpu_and_gpu(
      recipe.run, "A pass along each axis, a vectorised row at a time, on all cores.", "tuned",
      "Up to a radius of 9, or 6 in f32, one kernel marches along Z with its windows in registers. "
      "Beyond, "
      "there is a pass along each axis.");
  return operation;
}

template <bool Dilates>
Operation extremes(Operation flat) {
  return by_passes(std::move(flat), {box_radii,
                                     1,
                                     once<find_extremes, Dilates>,
                                     once<extremes_exactly, Dilates>,
                                     {"radius=3", "radius=1", "radius=25", "radius=7"}});
}

template <bool DilatesFirst>
Operation extremes_and_back(Operation flat) {
  return by_passes(std::move(flat), {box_radii,
                                     2,
                                     twice<find_extremes, DilatesFirst>,
                                     twice<extremes_exactly, DilatesFirst>,
                                     {"radius=2"}});
}

}  // namespace
}  // namespace volume

using namespace volume;

Operation gaussian_in_3d(Operation flat) {
  const auto run = [](Call& call) { blur(call, job_of(call, bell_radii), sigmas_of(call)); };
  return by_passes(
      std::move(flat),
      {bell_radii, 1, run, blur_exactly, {"sigma=2", "sigma=0.4", "sigma=9", "sigma=3"}});
}

Operation unsharp_in_3d(Operation flat) {
  return by_passes(
      std::move(flat),
      {bell_radii, 1, sharpen, sharpen_exactly, {"sigma=1", "sigma=2,amount=2,threshold=0.1"}});
}

Operation box_in_3d(Operation flat) {
  const auto exactly = [](Call& call) {
    const BoxJob job = job_of(call, box_radii);
    fold_exactly(job, 0, [&](double mean, double sample, int axis, int) {
      return mean + sample / (2 * job.radii.at(axis) + 1);
    });
  };
  const auto run = [](Call& call) { average(call, job_of(call, box_radii)); };
  return by_passes(std::move(flat),
                   {box_radii, 1, run, exactly, {"radius=2", "radius=1", "radius=12"}});
}

Operation erode_in_3d(Operation flat) { return extremes<false>(std::move(flat)); }
Operation dilate_in_3d(Operation flat) { return extremes<true>(std::move(flat)); }
Operation opening_in_3d(Operation flat) { return extremes_and_back<false>(std::move(flat)); }
Operation closing_in_3d(Operation flat) { return extremes_and_back<true>(std::move(flat)); }

Operation tophat_in_3d(Operation flat) {
  return by_passes(
      std::move(flat),
      {box_radii, 2, keep_small, keep_small_exactly, {"radius=2", "radius=3,objects=dark"}});
}

}  // namespace warplight::ops
