#include "compute/core/facts/luma.hpp"
#include "compute/ops/filter/canny/kernels.hpp"
#include "compute/ops/filter/neighbourhood.hpp"
#include "compute/ops/measure/label/tiles.hpp"
#include "compute/ops/measure/measurement.hpp"
#include "compute/ops/measure/objects/objects.hpp"

namespace warplight::ops {
namespace {

Canny canny_of(const Call& call, const View& out) {
  const Arguments& arguments = call.arguments();
  const float unit = 1 / full_scale(call.shape().dtype);
  Canny canny{.in = call.in(),
              .out = out,
              .weights = gaussian_weights(arguments.real("sigma")),
              .alpha_unit = call.facts().alpha == Alpha::straight ? unit : 0,
              .low = lesser(arguments.single("low"), arguments.single("high")),
              .high = arguments.single("high")};
  const int colours = colour_channels(call.layout());
  constexpr float kLuma[] = {kRedLuma, kGreenLuma, kBlueLuma};
  for (int c = 0; c < colours; ++c) {
    canny.shares[c] = unit * (colours == 3 ? kLuma[c] : 1 / static_cast<float>(colours));
  }
  return canny;
}

std::pair<double, double> exact_slope(const ConstView& smooth, int x, int y) {
  const auto at = [&](int dx, int dy) {
    return reference_sample(smooth, x + dx, y + dy, 0, Border::clamp);
  };
  return {at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1),
          at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1)};
}

/// The size of the gradient where it is a crest, and otherwise -1.
double exact_crest(const ConstView& smooth, int x, int y) {
  if (x == 0 || y == 0 || x == smooth.width - 1 || y == smooth.height - 1) return -1;
  const auto size_at = [&](double dx, double dy) {
    double size = 0;
    for (int j = -1; j <= 1; ++j) {
      for (int i = -1; i <= 1; ++i) {
        const double share =
            std::max(1 - std::abs(dx - i), 0.0) * std::max(1 - std::abs(dy - j), 0.0);
        if (share == 0) continue;
        const auto [along_x, along_y] = exact_slope(smooth, x + i, y + j);
        size += share * std::hypot(along_x, along_y);
      }
    }
    return size;
  };
  const auto [dx, dy] = exact_slope(smooth, x, y);
  const double step = std::abs(dx) >= std::abs(dy) ? dx : dy;
  const double size = std::hypot(dx, dy);
  const bool is_crest = size * (1 - Canny::kTie) > size_at(-dx / step, -dy / step) &&
                        size * (1 + Canny::kTie) >= size_at(dx / step, dy / step);
  return is_crest ? size : -1;
}

void canny_exactly(Call& call) {
  const Canny canny = canny_of(call, call.out());
  const Storage first = call.temporary(call.result_data().shape);
  const View smooth = canny.out;
  const View crests = first.view();
  set_each_sample(crests, [&](int x, int y, int) {
    double sum = 0;
    for (int c = 0; c < canny.in.channels; ++c) sum += canny.shares[c] * canny.in.at(x, y, c);
    if (canny.alpha_unit != 0) sum *= canny.in.at(x, y, canny.in.channels - 1) * canny.alpha_unit;
    return is_data(static_cast<float>(sum)) ? sum : NAN;
  });
  gaussian_exactly(crests, smooth, call.arguments().real("sigma"), Border::clamp);
  set_each_sample(crests, [&](int x, int y, int) { return exact_crest(smooth, x, y); });

  set_each_sample(canny.out, [](int, int, int) { return 0.0; });
  std::vector<std::pair<int, int>> to_visit;
  for (int y = 0; y < crests.height; ++y) {
    for (int x = 0; x < crests.width; ++x) {
      if (crests.at(x, y) >= canny.high) to_visit.emplace_back(x, y);
    }
  }
  while (!to_visit.empty()) {
    const auto [x, y] = to_visit.back();
    to_visit.pop_back();
    if (crests.at(x, y) < canny.low || canny.out.at(x, y) != 0) continue;
    canny.out.set(x, y, 0, 255.0);
    for (int i = 0; i < 9; ++i) to_visit.emplace_back(x + i % 3 - 1, y + i / 3 - 1);
  }
}

void blur_and_find_gradient_sizes(Call& call, const Blur& blur, const View& sizes) {
  const FindGradientSizes find{{}, blur.out, sizes};
  if (launched<launch_blur_tuned>(call, blur))
    return dispatcher_of(call).grid(moving("find gradient sizes", 2 * sizes.bytes()), sizes.width,
                                    sizes.height, find);
  call.phase("blur");
  blur_on_cpu(blur);
  call.phase("find gradient sizes");
  for_each_row(sizes, [=, last = sizes.width - 1](int y) {
    auto* row = sizes.row<float>(y);
    // Between its ends a row needs no clamping, and so can be vectorised.
#pragma omp simd
    for (int x = 1; x < last; ++x) row[x] = slope_at(find.smooth, x - 1, x, x + 1, y).size();
    for (const int x : {0, last}) find(x, y);
  });
}

Shape edges_shape(const Request& request) {
  return Shape::image(DType::u8, request.shape().cols, request.shape().rows, 1);
}

/// Gives each pixel of `edges` its EdgeStrength.
void find_crests(Call& call, const View& edges) {
  const Canny canny = canny_of(call, edges);
  if constexpr (kBuiltWithCuda) {
    if (cuda::Queue* queue = queue_of(call);
        queue != nullptr && launch_crests_in_tiles(*queue, canny))
      return;
  }
  const auto pass = [&](const char* name, double bytes, const auto& body) {
    dispatcher_of(call).grid(moving(name, bytes), edges.width, edges.height, body);
  };
  // Each image's memory is used again after its last reader.
  const Shape shape = edges_shape(call).with_dtype(DType::f32);
  const std::array storage = {call.temporary(shape), call.temporary(shape)};
  const View gray = storage[0].view();
  const View smooth = storage[1].view();
  const View& sizes = gray;
  with_pixel_type(canny.in.dtype, [&]<class T>(T) {
    pass("find brightness", canny.in.bytes() + gray.bytes(), FindBrightness<T>{{}, canny, gray});
  });
  blur_and_find_gradient_sizes(call, {gray, smooth, Border::clamp, canny.weights}, sizes);
  pass("find crests", 9 * edges.bytes(),
       FindCrests{{}, smooth, sizes, canny.low, canny.high, edges});
}

/// For each chain, from 1, whether it has a strong edge.
Array<std::uint8_t> find_strong_chains(Call& call, const ConstView& edges, const int* chains,
                                       int count) {
  const Dispatcher dispatcher = dispatcher_of(call);
  Array<std::uint8_t> is_strong = dispatcher.zeros<std::uint8_t>(count + 1);
  dispatcher.grid(moving("find strong chains", edges.bytes()), edges.width, edges.height,
                  FindStrongChains{{}, edges, chains, is_strong.data()});
  return is_strong;
}

// OpenCV's Canny takes only bytes or 16-bit gradients, and rounds directions to 45 degrees.
void run_canny(Call& call) {
  const View edges = call.out();
  find_crests(call, edges);
  if (launched<launch_keep_marked>(call, edges, kStrongEdge)) return;
  const Storage room = call.temporary(edges_shape(call).with_dtype(DType::f32));
  int* chains = room.view().row<int>(0);
  const Array<std::uint8_t> is_strong =
      find_strong_chains(call, edges, chains, label_objects(call, {{edges}, chains}));
  call.phase("keep strong chains");
  for_each_row(edges, [&](int y) {
    const int* own = chains + std::ptrdiff_t{y} * edges.width;
    std::uint8_t* row = edges.row<std::uint8_t>(y);
    for (int x = 0; x < edges.width; ++x) row[x] = is_strong.data()[own[x]] != 0 ? 255 : 0;
  });
}

DerivedMask crests_in_tiles(const TiledCall& whole) {
  // The gradient takes one row beyond the blur, and a crest looks at the gradient of one more.
  const int reach = gaussian_weights(whole.arguments().real("sigma")).radius + 2;
  const std::vector<Tile> tiles = overlapping(whole.tiles(), whole.shape());
  std::vector<Tile> reads = tiles;
  for (Tile& read : reads) read.rows = rows_around(read.rows, reach, whole.shape().rows);
  return {whole.tiles(), reads, [tiles, reads](Call& call, int index) {
            const Storage all = call.temporary(edges_shape(call));
            find_crests(call, all.view());
            return ConstStorage(*ConstStorage(all).shared(reads[index], tiles[index]));
          }};
}

/// A chain may be strong through an edge in any other tile.
Value canny_in_tiles(TiledCall& whole) {
  const DerivedMask crests = crests_in_tiles(whole);
  TiledLabels chains(whole, {}, crests);
  std::vector<int> levels(chains.objects());
  whole.pass(crests.reads, [&](Call& call, int index) {
    const TiledLabels::Labelled own = chains.label(call, index);
    const Array<std::uint8_t> found =
        find_strong_chains(call, own.mask.view(), own.storage.view().row<int>(0), own.parts);
    return [&, index, is_strong = dispatcher_of(call).download(found)] {
      for (int part = 0; const int chain : chains.numbers_in(index)) {
        if (is_strong[++part] != 0) levels[chain - 1] = 255;
      }
    };
  });
  chains.relabel(levels);
  return whole.deferred(
      {edges_shape(whole)},
      [chains = std::move(chains)](const Tile& tile, const TiledCall::RunOnTile& run) {
        const Storage wide = chains.labels_of(tile, run);
        Storage edges;
        run({tile.times, tile.planes, {tile.rows.first}}, [&](Call& call) {
          edges = call.temporary(shape_of_tile(edges_shape(call), tile));
          dispatcher_of(call).convert(wide.view(), edges.view());
        });
        return edges;
      });
}

double share_of_differing_pixels(const Trial& trial) {
  const ConstView got = trial.results[0].host().view();
  const ConstView expected = trial.expected[0].host().view();
  double differing = 0;
  for (int y = 0; y < got.height; ++y) {
    for (int x = 0; x < got.width; ++x) differing += got.at(x, y) != expected.at(x, y) ? 1 : 0;
  }
  return differing / static_cast<double>(got.samples());
}

std::vector<Layout> canny_layout(const Request& request) {
  const Layout mask{edges_shape(request)};
  require_numbered_pixels(mask.shape);
  return {mask};
}

}  // namespace

Operation canny() {
  const auto threshold = [](std::string name, double initial) {
    return real(std::move(name), initial).range(0, 1e30).slider(0.002, 2).logarithmic();
  };
  return {
      .name = "canny",
      .title = "Canny edges",
      .summary =
          "Finds thin, connected edges in the brightness, as a u8 mask of 0 and 255. The "
          "thresholds "
          "apply to the unnormalised Sobel gradient, with full scale as 1. The outermost pixels "
          "are "
          "never edges.",
      .inputs = {image_input()},
      .effects = each_pixel(Numbers::mask),
      .parameters =
          {real("sigma", 1.4)
               .range(0.1, 64)
               .slider(0.3, 10)
               .logarithmic()
               .unit("px")
               .help("The Gaussian blur that comes first."),
           threshold("low", 0.1)
               .help("An edge goes on while its gradient reaches this, "
                     "or high if that is less."),
           threshold("high", 0.2).help("An edge is kept if its gradient anywhere reaches this.")},
      .layout = canny_layout,
      .reference = canny_exactly,
      // Rounding can tip a gradient over a threshold, and a pixel is then wholly different.
      .tolerance = {.single = 5e-4},
      .error = share_of_differing_pixels,
      .cases = image_cases({"sigma=0.3,low=0.5,high=1", "", "sigma=3,low=0.02,high=0.06",
                            "sigma=5,low=0.01,high=0.02", "sigma=8,low=0.005,high=0.01",
                            "sigma=10,low=0.005,high=0.01", "sigma=11,low=0.005,high=0.01"}),
      .variants = cpu_and_gpu(run_canny, "A blur, then crests and labelling on all cores.", "tuned",
                              "One kernel blurs a tile and finds its crests. Union-find then joins "
                              "weak edges to strong ones at once, however long the chain."),
      .in_tiles = canny_in_tiles,
  };
}

}  // namespace warplight::ops
