#include "compute/ops/measure/measurement.hpp"

#include "compute/core/facts/column.hpp"
#include "compute/core/limits.hpp"
#include "compute/core/value/noise.hpp"
#include "compute/ops/common/volumes.hpp"

namespace warplight::ops {
namespace {

enum class Pattern : std::uint8_t { discs, sparse, dense, empty, full };

/// Which disc covers a pixel, from 1 to 3, or 0. Each cell of a grid holds one, which reaches into
/// the cells around it.
int disc_at(int x, int y, int cell) {
  for (int neighbour = 0; neighbour < 9; ++neighbour) {
    const int column = x / cell + neighbour % 3 - 1;
    const int row = y / cell + neighbour / 3 - 1;
    const auto draw = [&](int what) { return hashed_fraction(what, row * 4099 + column); };
    const double dx = x - (column + draw(1)) * cell;
    const double dy = y - (row + draw(2)) * cell;
    const double radius = (0.15 + 0.4 * draw(3)) * cell;
    const double share = (dx * dx + dy * dy) / (radius * radius);
    if (share < 1 && (share > 0.1 || draw(4) < 0.8)) return 1 + static_cast<int>(3 * draw(5));
  }
  return 0;
}

Value patterned_mask(const Shape& shape, Pattern pattern, const Facts& facts = {}) {
  const Storage storage = Storage::allocate(shape);
  set_each_sample(storage.view(), [&](int x, int y, int) -> double {
    const double draw = hashed_fraction(7, std::int64_t{y} * shape.width() + x);
    const int z = y / shape.rows;
    switch (pattern) {
      // In a volume the discs drift from plane to plane, and start afresh now and then.
      case Pattern::discs:
        return disc_at(x + z + z / 7 * 100, y - z * shape.rows, shape.height() > 200 ? 70 : 16);
      // These are near the density at which a path first leads right across.
      case Pattern::sparse: return draw < (shape.planes > 1 ? 0.12 : 0.42) ? 1 : 0;
      case Pattern::dense: return draw < 0.5 ? 2 : draw < 0.62 ? 5 : 0;
      default: return pattern == Pattern::full ? 9 : 0;
    }
  });
  return Value(storage, facts);
}

Value first_channel_as_matrix(const Value& image, DType dtype) {
  const ConstView in = image.host().view();
  const Storage storage = Storage::allocate(
      Shape::matrix(dtype, image.shape().rows, in.width).stacked_like(image.shape()));
  set_each_sample(storage.view(), [&](int x, int y, int) { return in.at(x, y); });
  const bool is_labels = image.facts().is_labels() && dtype == DType::i32;
  return Value(storage, {.role = is_labels ? Role::labels : Role::measurement,
                         .placement = image.facts().placement});
}

}  // namespace

void require_mask(const Request& request) {
  const Shape& shape = request.shape();
  if (shape.channels > 1) {
    throw Error(
        "it takes a mask of one channel, not a {}; add a threshold or channel step before it",
        describe(shape));
  }
}

void require_numbered_pixels(const Shape& shape) {
  if (shape.samples() <= limits::kMaxNumberedPixels) return;
  throw Error("a {} has more than {} pixels; add a crop step before it", describe(shape),
              limits::kMaxNumberedPixels);
}

Layout labels_layout(const Request& request) {
  require_mask(request);
  const Shape& shape = request.shape();
  return {Shape::matrix(DType::i32, shape.rows, shape.cols).stacked_like(shape),
          {.role = Role::labels}};
}

Layout table_layout(int rows, const std::vector<std::string>& columns) {
  auto described = std::make_shared<std::vector<Column>>();
  for (const std::string& name : columns) described->push_back({.name = name});
  return {Shape::table(rows, std::ssize(columns)),
          {.role = Role::measurement, .columns = std::move(described)}};
}

std::string channel_name(const Layout& layout, int channel) {
  const int colours = colour_channels(layout);
  if (channel == colours) return "alpha";
  if (layout.facts.channel_names) return layout.facts.channel_names->at(channel);
  if (colours == 1) return "gray";
  if (colours == 3 && layout.facts.role != Role::measurement) {
    return std::array{"red", "green", "blue"}[channel];
  }
  return fmt::format("channel_{}", channel);
}

Parameter connectivity_parameter() {
  return choice("connectivity", {"8", "4"})
      .help("With 8, pixels that meet at a corner touch; with 4, only those that share a side.");
}

Parameter volume_connectivity_parameter() {
  return choice("connectivity", {"26", "6"})
      .help(
          "With 26, voxels that meet at an edge or a corner touch; with 6, only those that share a "
          "face.");
}

bool joins_diagonals(const Request& request) {
  return request.arguments().integer("connectivity") == 0;
}

TestCases mask_cases(const std::vector<std::string>& settings) {
  return [=] {
    CaseList cases;
    const auto add = [&](int width, int height, Pattern pattern) {
      const DType dtype = std::array{DType::u8, DType::u16, DType::f32}[cases.size() % 3];
      const Shape shape = Shape::image(dtype, width, height, 1);
      cases.push_back({settings[cases.size() % settings.size()],
                       [=] { return std::vector{patterned_mask(shape, pattern)}; }});
    };
    for (const Pattern pattern : {Pattern::discs, Pattern::sparse, Pattern::dense}) {
      for (const auto& [width, height] :
           {std::pair{67, 1}, {1, 41}, {33, 9}, {31, 17}, {64, 32}, {261, 67}, {130, 131}}) {
        add(width, height, pattern);
      }
    }
    for (const Pattern pattern : {Pattern::empty, Pattern::full}) {
      add(1, 1, pattern);
      add(70, 37, pattern);
    }
    add(333, 257, Pattern::discs);
    add(4201, 9, Pattern::dense);
    return cases;
  };
}

TestCases volume_mask_cases(const std::vector<std::string>& settings) {
  return [=] {
    CaseList cases;
    for (const Pattern pattern :
         {Pattern::discs, Pattern::sparse, Pattern::dense, Pattern::full, Pattern::empty}) {
      for (const auto& [width, height, depth] :
           {std::array{1, 1, 9}, {35, 1, 6}, {33, 9, 2}, {45, 19, 20}}) {
        const std::size_t turn = cases.size();
        const DType dtype = std::array{DType::u8, DType::u16, DType::f32}[turn % 3];
        const Shape shape = Shape::image(dtype, width, height, 1).stacked(1, depth);
        const Facts facts = turn % 3 == 0 ? with_plane_spacing(2.3) : Facts{};
        cases.push_back({settings[(turn + turn / 20) % settings.size()],
                         [=] { return std::vector{patterned_mask(shape, pattern, facts)}; }});
      }
    }
    return cases;
  };
}

Operation on_matrix_masks(Operation operation) {
  operation = on_matrices(std::move(operation));
  operation.inputs[0].is_pixels = true;
  return operation;
}

Operation on_matrices(Operation operation, int inputs) {
  const bool both = inputs == 2;
  operation.inputs[0] = matrix_input({DType::i32, DType::f32, DType::f64}).taking(operation.unit());
  if (both) {
    // An image that is compared with a matrix keeps its type, and so its scale.
    operation.inputs[1].kind = Kind::matrix;
    operation.inputs[1].dtypes = {DType::u8, DType::u16, DType::i32, DType::f32, DType::f64};
  }
  operation.cases = [both, of_images = std::move(operation.cases)] {
    CaseList cases = of_images();
    for (std::size_t turn = 0; turn < cases.size(); ++turn) {
      const DType dtype = turn % 5 == 4 ? DType::f64 : turn % 7 == 5 ? DType::f32 : DType::i32;
      cases[turn].inputs = [both, dtype, images = std::move(cases[turn].inputs)] {
        std::vector<Value> values = images();
        values[0] = first_channel_as_matrix(values[0], dtype);
        if (both) values[1] = first_channel_as_matrix(values[1], dtype);
        return values;
      };
    }
    return cases;
  };
  return operation;
}

}  // namespace warplight::ops
