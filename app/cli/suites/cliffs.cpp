#include "app/cli/suites/suites.hpp"
#include "compute/core/text/text.hpp"
#include "compute/core/value/noise.hpp"
#include "compute/engine/execute/executor.hpp"
#include "compute/engine/measure/benchmark.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::cli {
namespace {

constexpr int kWidth = 4096;
constexpr int kHeight = 3072;

/// One place in a sweep.
struct Setting {
  std::string name;
  Shape shape;
  Settings settings = {};
};

/// Whole numbers one by one, and then steps of a fifth.
std::vector<double> values_of(const Parameter& parameter) {
  constexpr double kLargest = 128;
  std::vector<double> values;
  for (double value = std::max(parameter.allowed.least, parameter.usual.least);
       value <= std::min(parameter.allowed.most, kLargest);) {
    values.push_back(value);
    value = parameter.type == Parameter::Type::integer
                ? std::max(value + 1, std::round(1.2 * value))
                : std::ceil(12 * value) / 10;
  }
  return values;
}

class Sweeper {
 public:
  explicit Sweeper(SuiteRun& run) : run_(run) {}

  void sweep(const Operation& operation) {
    for (const DType dtype : {DType::u8, DType::u16, DType::f32}) {
      std::vector<Setting> channels;
      for (const int count : {1, 2, 3, 4}) {
        channels.push_back({std::to_string(count), Shape::image(dtype, kWidth, kHeight, count)});
        if (count == 2) continue;
        const std::string format = fmt::format("{} {}×{}", operation.name, name_of(dtype), count);
        sweep_radii(operation, format, channels.back().shape);
        if (count != 3) continue;
        std::vector<Setting> widths;
        for (const int width : {kWidth * 3 / 4, kWidth - 1, kWidth, kWidth + 1, kWidth * 5 / 4})
          widths.push_back({std::to_string(width), Shape::image(dtype, width, kHeight, count)});
        walk(operation, format + " width", widths);
      }
      walk(operation, fmt::format("{} {} channels", operation.name, name_of(dtype)), channels);
    }
    std::vector<Setting> types;
    for (const DType dtype : {DType::u8, DType::u16, DType::f32})
      types.push_back({name_of(dtype), Shape::image(dtype, kWidth, kHeight, 3)});
    walk(operation, operation.name + " type", types);
  }

 private:
  struct Point {
    double ms = 0;
    Cost cost;
  };

  void sweep_radii(const Operation& operation, const std::string& format, const Shape& shape) {
    for (const Parameter& parameter : operation.parameters) {
      const bool is_radius =
          parameter.name.ends_with("radius") || parameter.name.starts_with("sigma");
      if (!is_radius || parameter.unit_name != "px" || !parameter.dependences.empty()) continue;
      std::vector<Setting> settings;
      for (const double value : values_of(parameter))
        settings.push_back(
            {fmt::format("{}", value), shape, {{parameter.name, fmt::format("{}", value)}}});
      walk(operation, format + " " + parameter.name, settings);
    }
  }

  /// Nothing if the operation refuses such an input, as one on masks refuses colour.
  std::optional<Point> measure(const Operation& operation, const Setting& setting) {
    Device* gpu = run_.device().gpu.get();
    Value& input = inputs_[describe(setting.shape)];
    if (!input) input = noise_of(setting.shape, 1);
    const Step step{.operation = operation.name, .settings = setting.settings};
    if (engine::Executor(ops::catalog(), gpu, {}).plan({input, {step}})->failure)
      return std::nullopt;
    const std::vector<StepReport> runs =
        engine::sample(gpu, {.fewest = 1, .most = 3, .patience_ms = 20}, {}, [&] {
          return engine::execute(ops::catalog(), step, {&input, 1}, {.device = gpu, .cold = true})
              .report;
        });
    const StepReport& fastest = *std::ranges::min_element(runs, {}, &StepReport::ms);
    return Point{fastest.ms(), fastest.cost};
  }

  /// A step is explained by as large a one in the bytes or in the arithmetic.
  void walk(const Operation& operation, const std::string& name,
            std::span<const Setting> settings) {
    constexpr double kLargestStep = 1.5;
    constexpr double kLongestMs = 100;
    if (!run_.wants(name)) return;
    Json times = Json::object();
    std::vector<std::string> cliffs;
    Point last;
    for (std::size_t i = 0; i < settings.size() && last.ms < kLongestMs; ++i) {
      const std::optional<Point> point = measure(operation, settings[i]);
      if (!point) return;
      times[settings[i].name] = point->ms;
      const double work = std::max({1.0, point->cost.bytes / std::max(last.cost.bytes, 1.0),
                                    point->cost.flops / std::max(last.cost.flops, 1.0)});
      const double step = i > 0 ? point->ms / last.ms : 1;
      if (step > kLargestStep * work || step < 1 / kLargestStep)
        cliffs.push_back(
            fmt::format("cliff: {} from {} to {}: {:.2f}× the time for {:.2f}× the work", name,
                        settings[i - 1].name, settings[i].name, step, work));
      last = *point;
    }
    run_.add(name, times);
    for (const std::string& cliff : cliffs) run_.remark(cliff);
  }

  SuiteRun& run_;
  std::map<std::string, Value> inputs_;
};

}  // namespace

void find_cliffs(SuiteRun& run) {
  const std::array families = {"sampling", "filter", "morphology", "tone"};
  Sweeper sweeper(run);
  for (const std::string& name : ops::catalog().names()) {
    const Operation& operation = *ops::catalog().find(name);
    const bool takes_one_image = operation.inputs.size() == 1 ||
                                 (operation.inputs.size() > 1 && operation.inputs[1].optional);
    if (takes_one_image && std::ranges::count(families, operation.family) > 0)
      sweeper.sweep(operation);
  }
}

}  // namespace warplight::cli
