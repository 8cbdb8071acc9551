#include "app/session/samples.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "app/session/moving_sample.hpp"
#include "assets/assets.hpp"
#include "compute/core/error.hpp"
#include "compute/core/facts/column.hpp"
#include "compute/core/facts/look.hpp"
#include "compute/core/parallel/parallel.hpp"
#include "compute/core/text/text.hpp"
#include "compute/core/value/noise.hpp"
#include "compute/engine/execute/executor.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::session {
namespace {

Value photograph(const char* file) { return io::read_bytes(assets::bytes_of(file), file).value; }

/// Rings that grow finer outwards and a wheel of spokes, on a ramp of colours. Any fault in
/// sampling shows on them as moiré.
Value test_chart() {
  constexpr int kWidth = 7680;
  constexpr int kHeight = 4320;
  constexpr float kRadius = 1700;
  Storage storage = Storage::allocate(Shape::image(DType::u8, kWidth, kHeight, 4));
  const View view = storage.view();
  const auto pattern = [](int x, int y) {
    const float dx = static_cast<float>(x % (kWidth / 2)) - kWidth / 4.0F;
    const float dy = static_cast<float>(y) - kHeight / 2.0F;
    const float squared = dx * dx + dy * dy;
    if (squared > kRadius * kRadius) return (x / 240 + y / 240) % 2 == 0 ? 0.42F : 0.62F;
    if (x < kWidth / 2) return 0.55F + 0.45F * std::cos(squared / (12 * kRadius));
    return std::sin(36 * std::atan2(dy, dx)) > 0 ? 1.0F : 0.1F;
  };
  for_each_row(view, [&](int y) {
    auto* pixel = view.row<std::uint8_t>(y);
    const float down = static_cast<float>(y) / kHeight;
    for (int x = 0; x < kWidth; ++x, pixel += 4) {
      const float across = static_cast<float>(x) / kWidth;
      const float light = 255 * pattern(x, y);
      pixel[0] = to_pixel<std::uint8_t>(light * (1 - 0.75F * across));
      pixel[1] = to_pixel<std::uint8_t>(light * (0.95F - 0.55F * down));
      pixel[2] = to_pixel<std::uint8_t>(light * (0.3F + 0.7F * across));
      pixel[3] = 255;
    }
  });
  return Value(std::move(storage), {.alpha = Alpha::opaque});
}

/// Bright discs, some in touching pairs, under noise, as a 12-bit camera would record stained
/// nuclei.
Value nuclei() {
  constexpr int kCell = 128;
  Storage storage = Storage::allocate(Shape::image(DType::u16, 8 * kCell, 6 * kCell, 1));
  const View view = storage.view();
  for_each_row(view, [&](int y) {
    for (int x = 0; x < view.width; ++x) {
      const auto draw = [&](int which) {
        return hashed_fraction(which, y / kCell * 8 + x / kCell);
      };
      const double turn = 2 * std::numbers::pi * draw(1);
      double light = 0;
      for (int disc = 0; disc < (draw(2) < 0.45 ? 2 : 1); ++disc) {
        const double away = disc == 0 ? 17 : -17;
        const double distance = std::hypot(x % kCell - 46 - 36 * draw(3) - away * std::cos(turn),
                                           y % kCell - 46 - 36 * draw(4) - away * std::sin(turn));
        light = std::max(light, (1700 + 1100 * draw(5 + disc)) /
                                    (1 + std::exp((distance - 18 - 4 * draw(7 + disc)) / 1.3)));
      }
      const double grain =
          hashed_fraction(20, y * view.width + x) + hashed_fraction(21, y * view.width + x) - 1;
      view.set(x, y, 0, 320 + light + grain * (170 + light / 6));
    }
  });
  return Value(std::move(storage));
}

/// A ball of cells as a confocal microscope sees it, in planes twice as far apart as its pixels:
/// one channel has their nuclei, and the other the membranes between them.
Value embryo() {
  constexpr int kSide = 256;
  constexpr int kPlanes = 112;
  constexpr int kCells = 90;
  constexpr double kRadius = 78;
  std::vector<std::array<double, 3>> centres;
  for (int i = 0; i < kCells; ++i) {
    const double height = 1 - (2 * i + 1.0) / kCells;
    const double turn = i * std::numbers::pi * (3 - std::sqrt(5.0));
    const double ring = std::sqrt(1 - height * height);
    const double away = kRadius + 12 * (hashed_fraction(1, i) - 0.5);
    centres.push_back({away * ring * std::cos(turn), away * height, away * ring * std::sin(turn)});
  }
  Storage storage =
      Storage::allocate(Shape::image(DType::u16, kSide, kSide, 2).stacked(1, kPlanes));
  const View view = storage.view();
  for_each_row(view, [&](int row) {
    const double y = row % kSide - kSide / 2.0;
    const double z = 2 * (divide_up(row + 1, kSide) - 1) - kPlanes;
    for (int column = 0; column < kSide; ++column) {
      const double x = column - kSide / 2.0;
      const double depth = std::abs(std::sqrt(x * x + y * y + z * z) - kRadius);
      std::array<double, 2> nearest = {1e6, 1e6};
      int cell = 0;
      for (int i = 0; i < kCells && depth < 26; ++i) {
        const auto [cx, cy, cz] = centres[i];
        const double squared = (x - cx) * (x - cx) + (y - cy) * (y - cy) + (z - cz) * (z - cz);
        if (squared < nearest[0]) cell = i;
        nearest = {std::min(nearest[0], squared), std::clamp(squared, nearest[0], nearest[1])};
      }
      const auto fading = [](double past) { return past > 12 ? 0 : 1 / (1 + std::exp(past)); };
      const double distance = std::sqrt(nearest[0]);
      const double nucleus = (1800 + 1200 * hashed_fraction(2, cell)) *
                             fading(distance - 7.5 - 2.5 * hashed_fraction(3, cell));
      const double membrane =
          2200 * fading(std::sqrt(nearest[1]) - distance - 1.2) * fading(depth - 13);
      const double grain = hashed_fraction(4, row * kSide + column) - 0.5;
      view.set(column, row, 0, 200 + nucleus + grain * (160 + nucleus / 4));
      view.set(column, row, 1, 200 + membrane - grain * (160 + membrane / 4));
    }
  });
  return Value(
      std::move(storage),
      {.channel_names = std::make_shared<const std::vector<std::string>>(
           std::vector<std::string>{"nuclei", "membranes"}),
       .placement = {.spacing = PixelSpacing{0.5, 0.5, 1, "um"}},
       .look = std::make_shared<const Look>(Look{.channel_colours = {{0, 200, 255}, {255, 70, 170}},
                                                 .channel_ranges = {{300, 3000}, {300, 3000}}})});
}

/// The interference of two circular waves.
Value ripples() {
  constexpr int kSide = 1024;
  Storage storage = Storage::allocate(Shape::matrix(DType::f32, kSide, kSide));
  const View view = storage.view();
  const auto wave = [](double distance) {
    return std::cos(distance / 9) / std::sqrt(1 + distance / 60);
  };
  for_each_row(view, [&](int y) {
    for (int x = 0; x < kSide; ++x)
      view.set(x, y, 0, wave(std::hypot(x - 330, y - 440)) + wave(std::hypot(x - 660, y - 600)));
  });
  return Value(std::move(storage), {.role = Role::measurement});
}

/// The five-point Laplacian of a square mesh, whose points have the given numbers, row by row.
Storage laplacian(int side, const std::vector<int>& number_of_point) {
  const int points = side * side;
  std::vector<int> point_of_number(points);
  for (int point = 0; point < points; ++point) point_of_number[number_of_point[point]] = point;

  Storage storage =
      Storage::allocate(Shape::sparse(DType::f64, points, points, 5 * points - 4 * side));
  const CsrView matrix = storage.csr();
  int entry = 0;
  for (int row = 0; row < points; ++row) {
    const int first = matrix.offsets[row] = entry;
    const int point = point_of_number[row];
    for (const int other : {point - side, point - 1, point, point + 1, point + side}) {
      const bool beside = other / side == point / side || other % side == point % side;
      if (other >= 0 && other < points && beside) matrix.columns[entry++] = number_of_point[other];
    }
    std::sort(matrix.columns + first, matrix.columns + entry);
    for (int i = first; i < entry; ++i) {
      set_number(matrix.values, DType::f64, i, matrix.columns[i] == row ? 4.0 : -1.0);
    }
  }
  matrix.offsets[points] = entry;
  return storage;
}

std::vector<int> numbers_below(int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

Value small_mesh() {
  constexpr int kSide = 12;
  return Value(laplacian(kSide, numbers_below(kSide * kSide)), {.role = Role::measurement});
}

/// An evenly heated plate with cold edges, meshed in no order, as a mesh generator might leave it.
Value heated_plate() {
  constexpr int kSide = 300;
  std::vector<int> numbers = numbers_below(kSide * kSide);
  std::ranges::sort(numbers, {}, [](int point) { return hashed_fraction(1, point); });
  const Storage heat = Storage::allocate(Shape::matrix(DType::f64, kSide * kSide, 1));
  std::fill_n(heat.view().row<double>(0), kSide * kSide, 0.01);
  return Value(laplacian(kSide, numbers),
               {.role = Role::measurement, .right_hand_side = std::make_shared<const Value>(heat)});
}

/// Three arms that wind about each other, which no plane can separate, and a feature of no use.
Value spirals() {
  constexpr int kRows = 3000;
  const Storage storage = Storage::allocate(Shape::table(kRows, 4));
  for (int row = 0; row < kRows; ++row) {
    const auto noise = [&](int which) {
      return hashed_fraction(which, row) + hashed_fraction(which + 4, row) - 1;
    };
    const double radius = 0.12 + std::sqrt(hashed_fraction(0, row));
    const double turn = 5.5 * radius + row % 3 * 2 * std::numbers::pi / 3;
    std::ranges::copy(
        std::array{radius * std::cos(turn) + 0.16 * noise(1),
                   radius * std::sin(turn) + 0.16 * noise(2), noise(3), 1.0 * (row % 3)},
        storage.view().row<double>(row));
  }
  const std::vector<Column> columns = {
      {"east"}, {"north"}, {"noise"}, text_column("arm", {"first", "second", "third"})};
  return Value(storage, {.role = Role::measurement,
                         .columns = std::make_shared<const std::vector<Column>>(columns)});
}

Value random_network() {
  const engine::Outcome outcome =
      engine::Executor(ops::catalog(), nullptr, {})
          .run({{}, {parse_spec("network:nodes=900,edges=3600,communities=7")}});
  outcome.require_success();
  return outcome.result;
}

struct Maker {
  Sample sample;
  Value (*make)();
};

std::vector<Maker> makers() {
  return {
      {{"sample:coffee", "Coffee, by Rachel Michetti", {"gaussian:sigma=1.5", "sobel"}},
       [] { return photograph("coffee.png"); }},
      {{"sample:cat", "Cat, by Stefan van der Walt", {"rotate:degrees=20,border=mirror"}},
       [] { return photograph("chelsea.png"); }},
      {{"sample:camera", "Cameraman, by Lav Varshney", {"lowrank:rank=24"}},
       [] { return photograph("camera.png"); }},
      {{"sample:chart", "Test chart, 7680×4320", {"gaussian:sigma=4"}}, test_chart},
      {{"sample:nuclei",
        "Nuclei, 16-bit",
        {"gaussian", "threshold:method=otsu", "watershed", "regions"}},
       nuclei},
      {{"sample:embryo",
        "Embryo, a volume of two channels",
        {"pick:c=0", "gaussian:sigma=1.5", "threshold:method=otsu", "label"}},
       embryo},
      {{"sample:orbits", "Orbits, a video", {"flow:top_speed=10"}},
       [] { return orbits(photograph("coffee.png"), photograph("chelsea.png")); }},
      {{"sample:ripples", "Ripples, a dense matrix", {"transpose", "matmul:with=@input"}}, ripples},
      {{"sample:mesh", "Mesh Laplacian, a sparse matrix", {"matmul:with=@input"}}, small_mesh},
      {{"sample:plate", "Heated plate, a sparse system", {"reorder", "cg"}}, heated_plate},
      {{"sample:spirals", "Spirals, a table to learn from", {"boost:target=arm,trees=40"}},
       spirals},
      {{"sample:network", "Network, a list of edges", {"communities"}}, random_network},
  };
}

}  // namespace

std::vector<Sample> samples() {
  std::vector<Sample> all;
  for (const Maker& maker : makers()) all.push_back(maker.sample);
  return all;
}

Document document_of(const Sample& sample) {
  Document document{.sources = {{sample.path}}};
  for (const std::string& spec : sample.specs) document.insert(parse_spec(spec));
  return document;
}

bool is_untouched_sample(const Document& document) {
  return std::ranges::any_of(samples(),
                             [&](const Sample& sample) { return document_of(sample) == document; });
}

io::Loaded read_sample(std::string_view path) {
  std::vector<std::string> known;
  for (const Maker& maker : makers()) {
    if (maker.sample.path == path) return {.value = maker.make(), .format = "sample"};
    known.push_back(maker.sample.path);
  }
  throw UsageError("there is no {}; choose {}", path, list_text(known));
}

}  // namespace warplight::session
