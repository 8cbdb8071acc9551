// Saving between two steps and reopening changes nothing. Tables have a test of their own.

#include "compute/io/io.hpp"
#include "tests/compute/ops/laws/laws.hpp"

namespace warplight::testing {
namespace {

/// Between them they give every role, and every type that a file must bring back.
std::vector<std::vector<std::string>> earlier_steps() {
  return {{},
          {"gaussian:sigma=1"},
          {"sobel"},
          {"convert:dtype=f32,space=linear"},
          {"threshold:method=otsu"},
          {"threshold:method=otsu", "label"},
          {"threshold:method=otsu", "distance"}};
}

/// Each does something else for another role, alpha, colour space or type.
std::vector<std::string> later_steps() {
  return {"resize:scale=1.5",
          "rotate:degrees=20",
          "invert",
          "median",
          "convert:space=srgb",
          "label",
          "regions",
          "count",
          "norm"};
}

Value reopened(const Value& value, const std::string& extension) {
  return io::read_bytes(io::write_bytes(extension, value).bytes, "saved" + extension).value;
}

/// An array holds numbers alone: no colour, and no word on what the numbers are.
bool is_its_numbers_alone(const Value& value) {
  const Facts& facts = value.facts();
  const Shape& shape = value.shape();
  const bool has_natural_role = shape.kind == Kind::image && is_integer(shape.dtype)
                                    ? facts.role == Role::picture && !facts.is_shaded
                                    : facts.role == Role::measurement && shape.kind == Kind::matrix;
  // Its axes are told by its shape alone.
  const bool has_usual_axes =
      !shape.is_stack() || (shape.axes() == "ZYX" && shape.cols > 4 && shape.dtype != DType::f64);
  return has_usual_axes && !facts.placement.spacing && facts.alpha == Alpha::none &&
         !facts.colour.is_linear && shape.channels <= 4 &&
         (has_natural_role || (facts.is_labels() && reopened(value, ".npy").facts().is_labels()));
}

std::vector<std::string> formats_for(const Value& value) {
  const Shape& shape = value.shape();
  if (shape.kind == Kind::sparse)
    return shape.dtype == DType::f64 ? std::vector<std::string>{".mtx"}
                                     : std::vector<std::string>{};
  std::vector<std::string> formats;
  if (!is_complex(shape.dtype)) formats.emplace_back(".tif");
  if (shape.is_stack()) formats.emplace_back(is_complex(shape.dtype) ? ".nii" : ".ome.tif");
  if (shape.dtype == DType::f64 && !shape.is_stack() && !value.facts().rows.labels)
    formats.emplace_back(".csv");
  if (is_its_numbers_alone(value)) formats.emplace_back(".npy");
  return formats;
}

/// Returns whether the step took the value.
bool saving_changes_nothing(const Value& value, const std::string& spec,
                            const NamedValues& others = {}) {
  if (!value || value.shape().kind == Kind::table) return false;
  const Value expected = result_or_refusal(value, {spec}, others);
  for (const std::string& format : formats_for(value)) {
    require_same(result_or_refusal(reopened(value, format), {spec}, others), expected,
                 fmt::format("{} of a {} ({}) through {}", spec, describe(value.shape()),
                             name_of(value.facts().role), format));
  }
  return static_cast<bool>(expected);
}

/// Returns how many steps gave a result.
int check_drawn_case(const Operation& operation, const std::vector<TestCase>& models) {
  const TestCase model = draw_from(models);
  const std::vector<Value> inputs = model.inputs ? model.inputs() : std::vector<Value>{};
  if (inputs.empty() || inputs[0].shape().samples() > 30'000) discard("too large");
  NamedValues others;
  std::string settings = model.settings;
  if (inputs.size() > 1) {
    others["second"] = inputs[1];
    settings += settings.empty() ? "with=second" : ",with=second";
  }
  const bool is_image = inputs[0].shape().kind == Kind::image;
  const Value before = is_image ? result_of(inputs[0], draw_from(earlier_steps())) : inputs[0];
  const std::string later = draw_from(later_steps());
  int results = 0;
  for (const std::string& spec : in_each_variant(operation, settings)) {
    results += saving_changes_nothing(before, spec, others) ? 1 : 0;
    saving_changes_nothing(result_or_refusal(before, {spec}, others), later);
  }
  return results;
}

bool takes_grids(const Port& input) { return input.kind != Kind::table && !input.is_graph; }

class Saving : public ::testing::TestWithParam<std::string> {};

TEST_P(Saving, ChangesNothing) {
  for (const Operation* operation : ops::catalog().overloads(GetParam())) {
    if (operation->inputs.empty() || !takes_grids(operation->inputs[0])) continue;
    SCOPED_TRACE(inputs_text(*operation));
    const std::vector<TestCase> models = operation->cases();
    int results = 0;
    check_property(10, [&] { results += check_drawn_case(*operation, models); });
    EXPECT_GT(results, 0);
  }
}

INSTANTIATE_TEST_SUITE_P(Property, Saving, ::testing::ValuesIn(names_of_operations(takes_grids)),
                         [](const auto& named) { return named.param; });

}  // namespace
}  // namespace warplight::testing
