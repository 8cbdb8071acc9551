#include "compute/core/operation/tiled_call.hpp"
#include "compute/ops/tone/noise/function.hpp"
#include "compute/ops/tone/pointwise/pointwise.hpp"

namespace warplight::ops {
namespace {

tone::Function noise_function(const Request& request) {
  const Arguments& given = request.arguments();
  return tone::AddNoise{{},
                        given.choice<tone::NoiseKind>("distribution"),
                        given.single("sigma"),
                        given.single("density"),
                        given.integer<std::uint64_t>("seed")};
}

Value noise_in_tiles(TiledCall& whole) {
  return whole.deferred(whole.layout(), [all = whole_of(whole.shape())](
                                            const Tile& tile, const TiledCall::RunOnTile& run) {
    Storage noisy;
    run(tile, [&](Call& call) {
      noisy = call.temporary(call.shape());
      auto function = std::get<tone::AddNoise>(noise_function(call));
      for (const RowRun& rows : shared_rows(tile, all)) {
        function.first_index = std::int64_t{rows.to} * call.in().row_samples();
        tone::map_samples(call, "noise",
                          {call.in().band(rows.from, rows.count), call.facts().alpha},
                          noisy.view().band(rows.from, rows.count), function);
      }
    });
    return noisy;
  });
}

}  // namespace

Operation noise() {
  return tone::pointwise(
      {
          .name = "noise",
          .title = "Add noise",
          .summary =
              "Adds independent noise to every colour. A seed gives the same noise on the CPU "
              "and the GPU.",
          .inputs = {image_input()},  // A sample's noise depends on its place in the whole.
          .effects = each_pixel(Numbers::toned),
          .parameters =
              {real("sigma", 0.1)
                   .not_with("distribution", {"salt_pepper"})
                   .range(0, 1e30)
                   .slider(0, 0.5)
                   .help("The standard deviation of normal or uniform noise; integers count as "
                         "0..1."),
               choice("distribution", {"normal", "uniform", "salt_pepper"})
                   .help("Salt and pepper sets some samples to 0 or 1, and leaves the rest."),
               real("density", 0.05)
                   .only_with("distribution", {"salt_pepper"})
                   .range(0, 1)
                   .help("The share of the samples that salt and pepper replaces."),
               integer("seed", 0).range(0, 0x1p53).slider(0, 100).help("Picks the noise.")},
          .in_tiles = noise_in_tiles,
      },
      noise_function, {"seed=7", "distribution=uniform", "distribution=salt_pepper,density=0.3"});
}

}  // namespace warplight::ops
