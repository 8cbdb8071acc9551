// Flipping, turning or cropping and then measuring equals measuring a file that was saved that way.

#include <fmt/format.h>

#include "compute/core/parallel/hash.hpp"
#include "tests/compute/ops/laws/laws.hpp"
#include "tests/support/fixtures.hpp"

namespace warplight::testing {
namespace {

/// A step, and its result by plain indexing.
struct Geometry {
  std::string spec;
  Value moved;
};

Geometry draw_geometry(const Value& image) {
  const ConstView in = image.host().view();
  const int w = in.width;
  const int h = in.height;
  const auto made = [&](const std::string& spec, int width, int height, const auto& source_of) {
    const auto sample = [&](int x, int y, int c) {
      const auto [column, row] = source_of(x, y);
      return in.at(column, row, c);
    };
    return Geometry{spec, filled(Shape::image(in.dtype, width, height, in.channels), sample,
                                 {.role = image.facts().role})};
  };
  using Pixel = std::pair<int, int>;
  switch (draw(0, 6)) {
    case 0: return made("flip", w, h, [=](int x, int y) { return Pixel{w - 1 - x, y}; });
    case 1:
      return made("flip:direction=vertical", w, h, [=](int x, int y) {
        return Pixel{x, h - 1 - y};
      });
    case 2:
      return made("rotate:degrees=90", h, w, [=](int x, int y) { return Pixel{w - 1 - y, x}; });
    case 3:
      return made("rotate:degrees=-90", h, w, [=](int x, int y) { return Pixel{y, h - 1 - x}; });
    case 4:
      return made("rotate:degrees=180", w, h, [=](int x, int y) {
        return Pixel{w - 1 - x, h - 1 - y};
      });
    case 5: return made("transpose", h, w, [](int x, int y) { return Pixel{y, x}; });
    default: break;
  }
  const int left = draw(0, w / 2);
  const int top = draw(0, h / 2);
  const int width = draw(w / 4 + 1, w - left);
  const int height = draw(h / 4 + 1, h - top);
  return made(fmt::format("crop:x={},y={},width={},height={}", left, top, width, height), width,
              height, [=](int x, int y) {
                return Pixel{left + x, top + y};
              });
}

/// Blocks of several brightnesses with noise on them, alike in no two directions.
Value draw_image() {
  const DType dtype = draw_from<DType>({DType::u8, DType::u16, DType::f32});
  const int seed = draw(1, 1000);
  const int width = draw(12, 48);
  const Shape shape =
      Shape::image(dtype, width, draw_flag() ? width : draw(12, 48), draw_from<int>({1, 1, 3}));
  return filled(shape, [&](int x, int y, int c) {
    return full_scale(dtype) * (0.9 * hashed_fraction(seed, y / 4 * 100 + x / 5) +
                                0.1 * hashed_fraction(seed + c + 1, y * 100 + x));
  });
}

std::vector<std::string> joined(std::initializer_list<std::vector<std::string>> parts) {
  std::vector<std::string> all;
  for (const auto& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

/// Returns how many steps gave a result.
int check_drawn_order(const Operation& operation, const std::string& settings) {
  const Value image = draw_image();
  const Geometry first = draw_geometry(image);
  const Geometry second = draw_geometry(first.moved);
  const std::vector<std::string> cut = {
      draw_from<std::string>({"threshold", "grayscale", "gamma"})};
  int results = 0;
  for (const std::string& spec : in_each_variant(operation, settings)) {
    const std::vector<std::string> last = with_series_for(operation, spec);
    const Value expected = result_or_refusal(second.moved, joined({cut, last}));
    for (const auto& steps : {joined({{first.spec, second.spec}, cut, last}),
                              joined({{first.spec}, cut, {second.spec}, last}),
                              joined({cut, {first.spec, second.spec}, last})}) {
      require_same(result_or_refusal(image, steps), expected,
                   fmt::format("{}", fmt::join(steps, " → ")));
    }
    results += expected ? 1 : 0;
  }
  return results;
}

bool takes_images(const Port& input) { return input.kind == Kind::image; }

class Order : public ::testing::TestWithParam<std::string> {};

TEST_P(Order, DoesNotMatter) {
  const auto overloads = ops::catalog().overloads(GetParam());
  const Operation& operation = **std::ranges::find_if(overloads, [](const Operation* one) {
    return !one->inputs.empty() && takes_images(one->inputs[0]);
  });
  const std::vector<TestCase> models = operation.cases();
  int results = 0;
  // Few drawings keep the colours that a white balance needs.
  check_property(operation.family == "measure" || operation.name == "white_balance" ? 30 : 4, [&] {
    // The cases of an operation on stacks name planes that an image lacks.
    std::string settings = operation.name == "pick" ? "c=0" : draw_from(models).settings;
    if (operation.inputs.back().lies_under_first && draw_flag())
      settings += settings.empty() ? "with=@input" : ",with=@input";
    results += check_drawn_order(operation, settings);
  });
  EXPECT_GT(results, 0);
}

/// A second input that must be named or drawn lies where the user put it.
std::vector<std::string> names_with_one_input() {
  std::vector<std::string> names = names_of_operations(takes_images);
  std::erase_if(names, [](const std::string& name) {
    const std::vector<Port>& inputs = ops::catalog().find(name)->inputs;
    return (inputs.size() > 1 && !inputs[1].optional) || name == "within" || name == "examples" ||
           name == "learn";
  });
  return names;
}

INSTANTIATE_TEST_SUITE_P(Property, Order, ::testing::ValuesIn(names_with_one_input()),
                         [](const auto& named) { return named.param; });

TEST(Labels, MeasureAlikeInAnyOrder) {
  check_property(40, [] {
    const Value labels = result_of(draw_image(), {"threshold", "watershed:min_distance=2"});
    const Geometry geometry = draw_geometry(result_of(labels, {"convert:dtype=u16"}));
    for (const char* name : {"regions", "count", "label", "fill_holes"}) {
      for (const std::string& spec : in_each_variant(*ops::catalog().find(name), "")) {
        require_same(result_of(labels, {geometry.spec, spec}), result_of(geometry.moved, {spec}),
                     geometry.spec + " → " + spec);
      }
    }
  });
}

}  // namespace
}  // namespace warplight::testing
