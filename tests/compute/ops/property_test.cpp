// Each variant against its reference and against the law of windows, on sizes and settings that no
// one has chosen.

#include <cstring>
#include <set>

#include <fmt/format.h>

#include "compute/core/error.hpp"
#include "compute/core/operation/slider.hpp"
#include "compute/core/value/difference.hpp"
#include "compute/core/value/noise.hpp"
#include "compute/engine/check/conformance.hpp"
#include "compute/engine/check/outliers.hpp"
#include "compute/engine/execute/execution.hpp"
#include "compute/ops/operations.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"
#include "tests/support/properties.hpp"

namespace warplight::testing {
namespace {

/// Parameters that only add work stop here, to keep the test quick.
double ceiling_of(const Parameter& parameter, bool is_in_3d) {
  static const std::map<std::string, double> in_3d = {
      {"depth", 12}, {"height", 24},       {"iterations", 3}, {"patch_radius", 2},  {"radius", 5},
      {"scale", 2},  {"search_radius", 2}, {"sigma", 2},      {"sigma_space", 1.5}, {"width", 24}};
  if (is_in_3d && in_3d.contains(parameter.name)) return in_3d.at(parameter.name);
  static const std::map<std::string, double> ceilings = {
      {"bodies", 300}, {"cols", 150},   {"count", 5000},   {"degree", 40},
      {"edges", 1000}, {"height", 150}, {"iterations", 8}, {"megabytes", 1},
      {"nodes", 300},  {"restarts", 3}, {"rounds", 40},    {"rows", 150},
      {"size", 40},    {"steps", 10},   {"trees", 6},      {"width", 150}};
  const auto found = ceilings.find(parameter.name);
  return found != ceilings.end() ? found->second : INFINITY;
}

/// Right trees differ, and score alike only on enough of the same rows.
bool grows_trees(const Operation& operation) {
  return operation.name == "boost" || operation.name == "forest";
}

/// Text and grids must suit the model's data, and some tolerances are stated for the model's
/// settings.
bool is_left_to_the_model(const Operation& operation, const Parameter& parameter) {
  const bool ends_a_solver = operation.inputs.size() == 2 &&
                             (parameter.name == "tol" || parameter.name == "max_iterations" ||
                              parameter.name == "restart");
  const bool ends_eigs = operation.name == "eigs" && parameter.name == "tol";
  // A model that has hardly learnt gets its examples wrong.
  const bool trains_pixels = operation.name == "learn" && parameter.name != "seed";
  return ends_eigs || trains_pixels || parameter.type == Parameter::Type::text ||
         parameter.type == Parameter::Type::grid || ends_a_solver ||
         (grows_trees(operation) && parameter.name == "bins");
}

std::string draw_setting(Parameter parameter, bool is_in_3d) {
  if (parameter.type == Parameter::Type::boolean) return draw_flag() ? "true" : "false";
  if (parameter.type == Parameter::Type::choice) return draw_from(parameter.choices);
  if (const double ceiling = ceiling_of(parameter, is_in_3d); ceiling < parameter.usual.most) {
    parameter = parameter.slider(parameter.allowed.least, ceiling);
    parameter.is_logarithmic = false;
  }
  return number_text(parameter, value_along(parameter, draw_real(0, 1)));
}

void draw_span(Settings& settings, const char* start_key, const char* length_key, int side) {
  const int start = draw(0, side - 1);
  settings[start_key] = std::to_string(start);
  settings[length_key] = std::to_string(draw(0, side - start));
}

std::string draw_settings(const Operation& operation, const TestCase& model,
                          const std::vector<Value>& inputs) {
  Step step{.settings = settings_of(model)};
  for (const Parameter& parameter : operation.parameters) {
    // Some values switch others off, as a width does a scale, so each is sometimes left alone.
    if (!is_left_to_the_model(operation, parameter) && draw(0, 2) > 0)
      step.settings[parameter.name] = draw_setting(parameter, operation.unit() == Unit::volume);
  }
  // A few trees that each draw their own rows and features score as chance has it.
  if (grows_trees(operation)) step.settings["row_share"] = step.settings["column_share"] = "1";
  // Hardly any window that is drawn from the sliders lies within the input.
  if (const bool crops = operation.name == "crop"; crops || operation.name == "slice") {
    draw_span(step.settings, crops ? "x" : "col", crops ? "width" : "cols", inputs[0].shape().cols);
    draw_span(step.settings, crops ? "y" : "row", crops ? "height" : "rows",
              inputs[0].shape().rows);
  }
  return step.settings.empty() ? "" : to_spec(step).substr(1);
}

/// The top left corner.
Value dense_part(const Value& value, int rows, int cols) {
  Shape shape = value.shape();
  shape.rows = rows;
  shape.cols = cols;
  Storage part = Storage::allocate(shape);
  const ConstView from = value.host().view();
  const std::size_t row_bytes = std::size_t{1} * cols * shape.channels * size_of(shape.dtype);
  for (int y = 0; y < rows * shape.grids(); ++y)
    std::memcpy(part.view().row(y), from.row(y / rows * value.shape().rows + y % rows), row_bytes);
  Facts facts = value.facts();
  facts.rows.labels.reset();
  return Value(std::move(part), facts);
}

Value sparse_part(const Value& value, int rows, int cols) {
  const ConstCsrView from = value.host().csr();
  const auto is_inside = [&](int column) { return column < cols; };
  const auto entries = std::count_if(from.columns, from.columns + from.offsets[rows], is_inside);
  Storage part = Storage::allocate(Shape::sparse(from.dtype, rows, cols, entries));
  const CsrView to = part.csr();
  const std::size_t size = size_of(from.dtype);
  int count = to.offsets[0] = 0;
  for (int y = 0; y < rows; to.offsets[++y] = count) {
    for (int k = from.offsets[y]; k < from.offsets[y + 1] && is_inside(from.columns[k]); ++k) {
      to.columns[count] = from.columns[k];
      std::memcpy(to.values + count++ * size, from.values + k * size, size);
    }
  }
  return Value(std::move(part), {.role = Role::measurement});
}

std::vector<Value> draw_images_like(std::vector<Value> inputs) {
  const int cols = draw(1, 140);
  const int rows = draw(1, std::clamp(3000 / cols / inputs[0].shape().grids(), 1, 140));
  for (Value& input : inputs) {
    Shape shape = input.shape();
    const bool is_too_small = shape.rows < rows || shape.cols < cols;
    shape.rows = rows;
    shape.cols = cols;
    input = is_too_small ? noise_of(shape, draw(1, 1000), input.facts())
                         : dense_part(input, rows, cols);
  }
  return inputs;
}

/// Cuts the inputs down so that equal sides stay equal and the longer stays no shorter. Factors
/// then still fit together, and a definite matrix stays definite.
std::vector<Value> draw_parts_of(std::vector<Value> inputs, int shortest) {
  std::map<int, int> sides;
  for (const Value& input : inputs) {
    sides[input.shape().rows] = 0;
    if (input.shape().kind != Kind::table) sides[input.shape().cols] = 0;
  }
  const int longest = inputs[0].shape().kind == Kind::matrix ? 300 : 3000;
  for (auto& [side, cut] : sides) {
    if (side > 0) shortest = cut = draw(shortest, std::min(side, longest));
  }
  for (Value& input : inputs) {
    const Shape shape = input.shape();
    const int cols = shape.kind == Kind::table ? shape.cols : sides[shape.cols];
    input = (shape.kind == Kind::sparse ? sparse_part : dense_part)(input, sides[shape.rows], cols);
  }
  return inputs;
}

TestCase draw_case(const Operation& operation, const TestCase& model) {
  std::vector<Value> inputs = model.inputs ? model.inputs() : std::vector<Value>{};
  const auto is_image = [](const Value& value) { return value.shape().kind == Kind::image; };
  if (!inputs.empty()) {
    inputs = std::ranges::all_of(inputs, is_image)
                 ? draw_images_like(inputs)
                 : draw_parts_of(inputs, grows_trees(operation) ? 1000 : 1);
  }
  return {draw_settings(operation, model, inputs), [inputs] { return inputs; }};
}

void check_case(Operation operation, const TestCase& drawn) {
  operation.cases = [&] { return std::vector{drawn}; };
  std::vector<engine::Verdict> verdicts;
  try {
    verdicts = engine::check(operation, test_gpu(), {});
  } catch (const Error& refusal) {
    discard(refusal.what());  // The reference's, since a variant's is in its verdict.
  }
  for (const engine::Verdict& verdict : verdicts) {
    require(verdict.failures.empty(),
            fmt::format("{}: {}", verdict.variant->name, fmt::join(verdict.failures, "\n")));
    require(verdict.skipped == 0 || test_gpu() == nullptr, "a GPU variant was skipped");
  }
  require(verdicts.front().passed == 1, "the cpu variant did not run");
}

class AnyCase : public ::testing::TestWithParam<std::string> {};

TEST_P(AnyCase, AgreesWithTheReference) {
  for (const Operation* operation : ops::catalog().overloads(GetParam())) {
    SCOPED_TRACE(inputs_text(*operation));
    const std::vector<TestCase> models = operation->cases();
    check_property(12, [&] { check_case(*operation, draw_case(*operation, draw_from(models))); });
  }
}

/// How far from its own place a pixel may change the result of a step that keeps the grid. Nothing
/// if every result depends on the whole image. A new operation starts with a window of one pixel.
std::optional<int> reach_of(const std::string& name, const Request& request) {
  const Arguments& given = request.arguments();
  const auto is_among = [&](const std::set<std::string>& names) { return names.contains(name); };
  const auto multiple = [&](double times, const char* key) {
    return static_cast<int>(std::ceil(times * given.real(key)));
  };
  if (is_among({"bandpass", "canny", "clahe", "classify", "correct", "distance", "equalize",
                "fill_holes", "flow", "kmeans", "label", "lowrank", "relabel", "watershed"})) {
    return std::nullopt;
  }
  if (is_among({"box", "dilate", "erode", "median"})) return given.integer("radius");
  if (is_among({"close", "open", "tophat"})) return 2 * given.integer("radius");
  if (is_among({"gaussian", "unsharp"})) return multiple(3, "sigma");
  if (is_among({"laplacian", "sobel"})) return 1;
  if (name == "features") {
    const double sigma = given.real("largest") > 0 ? given.real("largest") : 8;
    return static_cast<int>(std::ceil(3 * sigma) + 1 + std::ceil(3 * std::max(sigma / 2, 1.0)));
  }
  if (name == "bilateral") return multiple(2, "sigma_space");
  if (name == "nlmeans") return given.integer("search_radius") + given.integer("patch_radius");
  if (name == "threshold") {
    const int method = given.integer("method");
    return method == 1 ? std::nullopt : std::optional(method == 0 ? 0 : given.integer("radius"));
  }
  const int other =
      request.input_count() > 1 ? std::max(request.shape(1).rows, request.shape(1).cols) : 0;
  if (name == "convolve")
    return std::max({other, given.grid("kernel").rows, given.grid("kernel").cols}) / 2;
  if (name == "deconvolve")
    return 2 * given.integer("iterations") * (other > 0 ? other / 2 : multiple(3, "sigma"));
  return 0;
}

/// The result with NaN in the window. A border may wrap it round.
Value marked_window(const Value& result, const engine::Outlier& outlier, int reach,
                    bool has_one_channel) {
  const Shape& shape = result.shape();
  const auto is_near = [&](int place, int centre, int side) {
    return std::min(std::abs(place - centre), side - std::abs(place - centre)) <= reach;
  };
  const ConstView samples = result.host().view();
  return filled(shape.with_dtype(DType::f64), [&](int x, int y, int c) {
    const bool is_inside = is_near(x, outlier.x, shape.cols) &&
                           is_near(y % shape.rows, outlier.y % shape.rows, shape.rows) &&
                           (!has_one_channel || c == outlier.channel);
    return is_inside ? NAN : samples.at(x, y, c);
  });
}

void check_window(const Operation& operation, const TestCase& drawn) {
  std::vector<Value> inputs = drawn.inputs();
  const engine::Binding binding =
      engine::bind_step(operation, settings_of(drawn), engine::descriptions_of(inputs));
  const std::optional<int> reach = reach_of(operation.name, binding.request);
  if (!reach) return;
  std::vector<Value> spoiled = inputs;
  const engine::Outlier outlier = engine::outlier_for(inputs[0].shape(), draw(0, 1'000'000));
  spoiled[0] = engine::with_outlier(inputs[0], outlier);
  const bool has_one_channel = operation.effects.channels == Effects::Channels::apart &&
                               inputs[0].facts().alpha == Alpha::none;

  Device* gpu = test_gpu();
  for (const Variant& variant : operation.variants) {
    if (variant.on_gpu && (gpu == nullptr || variant.lack(binding.request, gpu->info()))) continue;
    const auto result_with = [&](const std::vector<Value>& given) {
      Value result = engine::execute(binding, variant, given, {.device = gpu}).results.front();
      result.fetch(Location::host, gpu);
      return result;
    };
    const Value clean = result_with(inputs);
    const Value outside = engine::outside_window(
        result_with(spoiled), clean, marked_window(clean, outlier, *reach, has_one_channel));
    const Tolerance tolerance = operation.tolerance_of(variant, binding.request);
    const double error =
        numeric_error({binding.request, inputs, {&outside, 1}, {&clean, 1}}, tolerance);
    require(error <= 2 * tolerance.single,
            fmt::format("{}, {}: {} at {}, {} of a {} changes a result beyond its window by {}",
                        variant.name, drawn.settings, outlier.value, outlier.x, outlier.y,
                        describe(inputs[0].shape()), error));
  }
}

/// `check` holds each variant to the window of the reference, which for a geometric step is the
/// only statement of it. The other windows are stated above too, so that the references are tested.
TEST_P(AnyCase, LetsAPixelReachOnlyItsWindow) {
  for (const Operation* operation : ops::catalog().overloads(GetParam())) {
    std::vector<TestCase> models = operation->cases();
    std::erase_if(models, [](const TestCase& model) {
      const std::vector<Value> inputs = model.inputs ? model.inputs() : std::vector<Value>{};
      return inputs.empty() || !engine::can_hold_outlier(inputs[0].shape());
    });
    if (models.empty() || operation->effects.grid == Effects::Grid::made) continue;
    check_property(8, [&] {
      const TestCase drawn = draw_case(*operation, draw_from(models));
      check_case(*operation, drawn);
      if (operation->effects.grid == Effects::Grid::kept) check_window(*operation, drawn);
    });
  }
}

/// Changes every pixel that the plan says a part of the result does not need.
void check_needed_region(const engine::Node& node, std::vector<Value> inputs, const Value& clean) {
  const Shape& made = clean.shape();
  const int x = draw(0, made.cols - 1);
  const int y = draw(0, made.rows - 1);
  const Region needed = engine::needed_for(node, 0, {x, y, 1, 1});
  const Value input = inputs[0];
  if (needed == Region{0, 0, input.shape().cols, input.shape().rows}) return;
  const ConstView given = input.host().view();
  inputs[0] = filled(
      input.shape(),
      [&](int column, int row, int c) {
        const bool is_needed = column >= needed.x && column < needed.x + needed.width &&
                               row % input.shape().rows >= needed.y &&
                               row % input.shape().rows < needed.y + needed.height;
        return is_needed ? given.at(column, row, c) : 0;
      },
      input.facts());
  const Value spoiled = engine::execute(node, inputs, {}).results.front();
  for (int c = 0; c < made.channels; ++c) {
    const double before = clean.host().view().at(x, y, c);
    const double after = spoiled.host().view().at(x, y, c);
    require(
        (std::isnan(before) && std::isnan(after)) ||
            std::abs(after - before) <= 1e-4 * std::max<double>(std::abs(before), 1),
        fmt::format("{} at {}, {} needs more of a {}", node.key, x, y, describe(input.shape())));
  }
}

TEST_P(AnyCase, GivesWhatItsPlanDescribesFromWhatThatNeeds) {
  for (const Operation* operation : ops::catalog().overloads(GetParam())) {
    const std::vector<TestCase> models = operation->cases();
    const bool is_on_images =
        !operation->inputs.empty() && operation->inputs[0].kind == Kind::image;
    check_property(is_on_images ? 20 : 2, [&] {
      const TestCase drawn = draw_case(*operation, draw_from(models));
      const std::vector<Value> inputs = drawn.inputs ? drawn.inputs() : std::vector<Value>{};
      engine::Execution done;
      std::optional<engine::Node> node;
      try {
        node = engine::node_of(
            engine::bind_step(*operation, settings_of(drawn), engine::descriptions_of(inputs)),
            operation->variants[0], inputs);
        done = engine::execute(*node, inputs, {});
      } catch (const Error& refusal) {
        discard(refusal.what());
      }
      for (std::size_t i = 0; done.is_as_planned && i < done.results.size(); ++i)
        require(node->results.at(i).shape == done.results[i].shape(), node->key);
      if (is_on_images && done.results[0].shape().kind == Kind::image)
        check_needed_region(*node, inputs, done.results[0]);
    });
  }
}

std::vector<std::string> built_in_names() {
  std::vector<std::string> names = ops::catalog().names();
  // Each case of a user's code would be a compilation.
  std::erase_if(names, [](const std::string& name) {
    return !ops::catalog().find(name)->code_parameter.empty();
  });
  return names;
}

INSTANTIATE_TEST_SUITE_P(Property, AnyCase, ::testing::ValuesIn(built_in_names()),
                         [](const auto& named) { return named.param; });

}  // namespace
}  // namespace warplight::testing
