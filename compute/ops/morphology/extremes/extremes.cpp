// Erosion and dilation by a square, and the operations that are made of the two.

#include <bit>

#include <opencv2/imgproc.hpp>

#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/common/opencv.hpp"
#include "compute/ops/filter/folding.hpp"
#include "compute/ops/filter/neighbourhood.hpp"
#include "compute/ops/morphology/extremes/kernels.hpp"
#include "compute/ops/tone/pointwise/pointwise.hpp"

namespace warplight::ops {
namespace {

constexpr const char* kCpuIdea =
    "One band of rows on each core: OpenCV's morphology for integers, and van Herk's for floats.";

enum class Recipe : std::uint8_t { erode, dilate, open, close };

/// Calls `step(call, job, dilates)` once or twice.
template <class Step>
void follow(Recipe recipe, const Call& call, const Step& step) {
  const WindowJob job = window_job_of(call);
  if (recipe == Recipe::erode || recipe == Recipe::dilate)
    return step(call, job, recipe == Recipe::dilate);
  const Storage between = call.temporary(call.result_data().shape);
  step(call, {job.in, between.view(), job.border, job.radius}, recipe == Recipe::close);
  step(call, {between.view(), job.out, job.border, job.radius}, recipe == Recipe::open);
}

void extreme_exactly(const Call& /*call*/, const WindowJob& job, bool dilates) {
  fold_exactly(job.in, job.out, job.radius, job.border, dilates ? -HUGE_VAL : HUGE_VAL,
               [&](double so_far, double sample, int) {
                 if (std::isnan(sample)) return sample;
                 return dilates ? std::max(so_far, sample) : std::min(so_far, sample);
               });
}

/// Samples are compared as integers of the same order, with NaN at the end that wins. That takes
/// one instruction, where a minimum of floats that keeps NaN takes three.
template <bool Greatest>
struct Extreme {
  using Item = std::int32_t;
  View out;

  /// Reverses the order of the negative ones, and is its own inverse.
  static Item ordered(Item bits) { return bits ^ (bits >> 31 & INT32_MAX); }

  static Item enter(float sample) {
    return std::isnan(sample) ? (Greatest ? INT32_MAX : INT32_MIN)
                              : ordered(std::bit_cast<Item>(sample));
  }
  static Item of(Item a, Item b) { return Greatest ? greater(a, b) : lesser(a, b); }
  void leave(Item extreme, int sample, int y) const {
    out.row<float>(y)[sample] = std::bit_cast<float>(ordered(extreme));
  }
};

void find_extremes(const Call& call, const WindowJob& job, bool dilates) {
  if (dilates ? launched<launch_dilate>(call, job) : launched<launch_erode>(call, job)) return;
  // What OpenCV makes of a NaN depends on where in the window it lies.
  if (job.in.dtype == DType::f32) {
    return dilates ? fold_windows<float>(job, Extreme<true>{job.out})
                   : fold_windows<float>(job, Extreme<false>{job.out});
  }
  const cv::Mat square = cv::Mat::ones(2 * job.radius + 1, 2 * job.radius + 1, CV_8U);
  filter_in_bands(job.in, job.out, job.radius, job.border,
                  [&](const cv::Mat& in, cv::Mat& out, int border) {
                    (dilates ? cv::dilate : cv::erode)(in, out, square, {-1, -1}, 1, border, {});
                  });
}

TestCases few_cases() {
  return small_image_cases({"radius=1", "radius=4"}) + long_image_cases({"radius=50"});
}

/// A ramp under the noise, without which a wide window has the same extreme everywhere.
CaseList wide_cases() {
  CaseList cases;
  for (const std::string& settings :
       with_each_border({"radius=40", "radius=72", "radius=75", "radius=130"})) {
    const int turn = static_cast<int>(cases.size());
    const Shape shape =
        Shape::image(turn % 3 == 2 ? DType::u16 : DType::u8, turn % 2 == 0 ? 9001 : 99,
                     turn % 2 == 0 ? 3 : 1100, (turn + turn / 4) % 4 + 1);
    cases.push_back({settings, [shape] {
                       const Storage image = Storage::allocate(shape);
                       set_each_sample(image.view(), [&](int x, int y, int c) {
                         const int level = (x + 2 * y) / 3 % 230 + (x * 7 + y * 5 + c * 11) % 23;
                         return full_scale(shape.dtype) / 255.0 * level;
                       });
                       return std::vector{Value(image)};
                     }});
  }
  return cases;
}

TestCases many_cases() {
  return image_cases({"radius=1", "radius=2,border=wrap", "radius=3,border=zero",
                      "radius=7,border=mirror"}) +
         long_image_cases({"radius=12", "radius=48", "radius=65", "radius=200"}) + wide_cases;
}

template <Recipe What>
tone::Stencil stages_of(const Request& request) {
  const CascadeStage least{CascadeStage::Kind::least, window_radius_of(request),
                           border_of(request)};
  const CascadeStage greatest{CascadeStage::Kind::greatest, least.radius, least.border};
  if (What == Recipe::open) return {nullptr, {least, greatest}};
  if (What == Recipe::close) return {nullptr, {greatest, least}};
  return {nullptr, {What == Recipe::erode ? least : greatest}};
}

template <Recipe What>
Operation declare(const char* name, const char* title, const char* summary) {
  constexpr int kSteps = What == Recipe::open || What == Recipe::close ? 2 : 1;
  return {
      .name = name,
      .title = title,
      .summary = summary,
      .inputs = {window_input(
          [](const Request& request) { return kSteps * window_radius_of(request); })},
      .effects = each_channel(Numbers::picked),
      .parameters = {window_radius_parameter(2, 500), border_parameter()},
      .layout = bordered_layout,
      .flops = [](const Request& request) { return 6 * kSteps * samples_of(request); },
      .reference = [](Call& call) { follow(What, call, extreme_exactly); },
      .tolerance = kExact,
      .cases = kSteps == 1 ? many_cases() : few_cases(),
      .variants =
          cpu_and_gpu([](Call& call) { follow(What, call, find_extremes); }, kCpuIdea, "tuned",
                      "Rows and columns in one kernel, in which eight neighbouring windows share "
                      "their middle. Wide windows of whole numbers grow fourfold in each round."),
      .fusion = tone::stencil_fusion(stages_of<What>),
  };
}

Prominence prominence_of(const Call& call) {
  return {call.in(), call.out(), call.arguments().integer("objects") == 1,
          colour_channels(call.layout())};
}

Recipe background_of(const Prominence& job) { return job.is_dark ? Recipe::close : Recipe::open; }

void tophat_exactly(Call& call) {
  const Prominence job = prominence_of(call);
  follow(background_of(job), call, extreme_exactly);
  set_each_sample(job.out, [&](int x, int y, int c) {
    const double rise = job.in.at(x, y, c) - job.out.at(x, y, c);
    return c < job.colours ? std::max(job.is_dark ? -rise : rise, 0.0) : job.in.at(x, y, c);
  });
}

void run_tophat(Call& call) {
  const Prominence job = prominence_of(call);
  follow(background_of(job), call, [&](const Call&, const WindowJob& step, bool dilates) {
    const bool is_last = dilates != job.is_dark;
    if (!is_last || !launched<launch_prominence>(call, step, job))
      find_extremes(call, step, dilates);
  });
  if (call.device() != nullptr) return;
  with_pixel_type(job.in.dtype, [&]<class T>(T) {
    for_each_row(job.in, [&](int y) {
      const Prominence own = job;  // Bytes that are stored could otherwise be the job's.
      const T* samples = own.in.row<T>(y);
      T* row = own.out.row<T>(y);
      for (int i = 0; i < own.in.row_samples(); ++i) row[i] = own.of(samples[i], row[i]);
    });
  });
  pass_alpha_on(job.in, job.out, job.colours);
}

}  // namespace

Operation erode() {
  Operation operation = declare<Recipe::erode>(
      "erode", "Erode",
      "Replaces each sample by the least in the square around it, so bright things shrink.");
  operation.workloads = image_workloads({{"erode radius=7", "radius=7"}});
  return operation;
}

Operation dilate() {
  return declare<Recipe::dilate>(
      "dilate", "Dilate",
      "Replaces each sample by the greatest in the square around it, so bright things grow.");
}

Operation opening() {
  return declare<Recipe::open>(
      "open", "Open",
      "Erodes and then dilates, which removes bright things smaller than the square.");
}

Operation closing() {
  return declare<Recipe::close>(
      "close", "Close", "Dilates and then erodes, which fills dark gaps smaller than the square.");
}

Operation tophat() {
  return {
      .name = "tophat",
      .title = "Top-hat",
      .summary =
          "Keeps what is smaller than the square, and removes an uneven background: the image "
          "minus its opening, or its closing minus the image. Alpha stays as it is.",
      .inputs = {window_input(
          [](const Request& request) { return 2 * window_radius_of(request); })},
      .effects = each_channel(Numbers::toned),
      .parameters = {window_radius_parameter(15, 500),
                     choice("objects", {"bright", "dark"})
                         .help("Whether the things to keep are brighter or darker than their "
                               "surroundings. They come out bright either way."),
                     border_parameter()},
      .flops = [](const Request& request) { return 13 * samples_of(request); },
      .reference = tophat_exactly,
      .cases = few_cases() + small_image_cases({"radius=2,objects=dark", "radius=5,objects=dark"}),
      .variants =
          cpu_and_gpu(run_tophat, kCpuIdea, "tuned",
                      "The kernels of erode and dilate, of which the second also subtracts."),
  };
}

}  // namespace warplight::ops
