#include "compute/ops/learning/pixels/features/bank.hpp"

#include "compute/core/memory/host_memory.hpp"
#include "compute/core/text/text.hpp"
#include "compute/ops/common/volumes.hpp"
#include "compute/ops/volume/separable/passes.hpp"

namespace warplight::ops {
namespace {

double sigma_of(int scale) { return std::ldexp(FeatureBank::kSmallestScale, scale); }
double outer_sigma_of(int scale) { return std::max(sigma_of(scale) / 2, 1.0); }
int radius_of(double sigma) { return static_cast<int>(std::ceil(3 * sigma)); }

double sigma_along_z(double sigma, const Request& request) {
  constexpr double kWidest = 64;
  return std::clamp(sigma * planes_per_pixel(request), 0.01, kWidest);
}

FeatureBank description_of(const Request& request) {
  const Facts& facts = request.facts();
  FeatureBank bank{.channels = colour_channels(request.layout()),
                   .dtype = request.shape().dtype,
                   .is_in_3d = request.shape().planes > 1};
  if (facts.channel_names)
    bank.channel_names.assign(facts.channel_names->begin(),
                              facts.channel_names->begin() + bank.channels);
  if (const auto& spacing = facts.placement.spacing; spacing && !spacing->unit.empty()) {
    bank.pixel_width = spacing->x;
    bank.unit = spacing->unit;
  }
  return bank;
}

double metres_of(const FeatureBank& bank) {
  const std::map<std::string, double> units = {{"nm", 1e-9}, {"um", 1e-6}, {"mm", 1e-3}, {"m", 1}};
  return units.contains(bank.unit) ? bank.pixel_width * units.at(bank.unit) : 0;
}

TileSize tile_size_for(const Call& call, const FeatureBank& bank, const Reach& reach) {
  const Shape& shape = call.shape();
  const double room = call.device() != nullptr
                          ? static_cast<double>(std::min(call.device()->info().memory_bytes / 16,
                                                         cuda::memory_budget() / 4))
                          : std::min(static_cast<double>(host_memory_limit()) / 8, 160e6);
  const double rows = std::min(room / (4.0 * (bank.features() + 16)), 1e9) / shape.cols;
  // A tile shaped like its margin wastes the least work on that.
  const double planes =
      bank.is_in_3d ? std::max(rows / shape.rows, std::sqrt(rows * reach.planes / reach.pixels))
                    : 1;
  TileSize size{.planes = static_cast<int>(std::clamp<double>(planes, 1, shape.planes))};
  size.rows = static_cast<int>(std::clamp<double>(rows / size.planes, 1, shape.rows));
  // Tiles of one size leave no sliver at the end.
  size.planes = divide_up(shape.planes, divide_up(shape.planes, size.planes));
  size.rows = divide_up(shape.rows, divide_up(shape.rows, size.rows));
  return size;
}

Slab slab_of(const Tile& tile, const Shape& shape) {
  return {(tile.times.first * shape.planes + tile.planes.first) * shape.rows + tile.rows.first,
          tile.rows.count, shape.rows};
}

template <bool IsIn3d>
void describe_tile(Call& call, const FeatureBank& bank, const Tile& tile, const Tile& around,
                   float* features, std::int64_t pitch) {
  constexpr int kParts = IsIn3d ? 6 : 3;
  const Dispatcher dispatcher = dispatcher_of(call);
  const Shape& image = call.shape();
  const Shape shape =
      Shape::image(DType::f32, image.cols, around.rows.count, 1).stacked(1, around.planes.count);
  std::array<Storage, 3 + kParts> room;
  for (Storage& storage : room) storage = call.temporary(shape);
  const auto& [raw, smooth] = std::tie(room[0], room[1]);
  const int rows = raw.view().height;
  const auto blur = [&](const Storage& from, const Storage& to, double sigma) {
    const double deep = sigma_along_z(sigma, call);
    volume::blur(call,
                 {from.volume(),
                  to.volume(),
                  {radius_of(sigma), radius_of(sigma), IsIn3d ? radius_of(deep) : 0},
                  Border::clamp},
                 {sigma, sigma, deep});
  };
  const Field field{smooth.volume(), static_cast<float>(planes_per_pixel(call))};
  MultiplySlopes<IsIn3d> multiply{field};
  DescribePixel<IsIn3d> describe{.smooth = field,
                                 .tile = {(tile.planes.first - around.planes.first) * shape.rows +
                                              tile.rows.first - around.rows.first,
                                          tile.rows.count, shape.rows},
                                 .features = features,
                                 .pitch = pitch};
  // Each part is blurred into the room that the one before it has left.
  for (int i = 0; i < kParts; ++i) {
    multiply.parts[i] = room[3 + i].view();
    describe.structure[i] = room[2 + i].view();
  }
  for (int channel = 0; channel < bank.channels; ++channel) {
    dispatcher.grid({"read a channel"}, shape.cols, rows,
                    ReadChannel{call.in(), slab_of(around, image), channel,
                                1 / full_scale(image.dtype), raw.view()});
    for (int scale = 0; scale < bank.scales; ++scale) {
      blur(raw, smooth, sigma_of(scale));
      dispatcher.grid({"multiply slopes"}, shape.cols, rows, multiply);
      for (int i = 0; i < kParts; ++i) blur(room[3 + i], room[2 + i], outer_sigma_of(scale));
      dispatcher.grid({"describe pixels"}, shape.cols, static_cast<int>(tile.rows_in_all()),
                      describe, 60);
      describe.features += bank.at_each_scale() * pitch;
    }
  }
}

}  // namespace

std::vector<Parameter> bank_parameters() {
  return {
      real("largest", 0)
          .range(0, 64)
          .slider(0, 32)
          .unit("px")
          .help(
              "Features are taken at σ = 0.5, 1, 2 and so on up to this. 0 means 8, or 4 in 3-D."),
      boolean("planes", false).help("Takes each plane of a volume alone, and not in 3-D.")};
}

FeatureBank bank_for(const Request& request) {
  FeatureBank bank = description_of(request);
  bank.is_in_3d = bank.is_in_3d && !request.arguments().boolean("planes");
  const double asked = request.arguments().real("largest");
  const double largest = asked > 0 ? asked : bank.is_in_3d ? 4 : 8;
  while (sigma_of(bank.scales) <= largest) ++bank.scales;
  if (bank.features() > FeatureBank::kMostFeatures) {
    throw Error("{} channels make {} features, and the limit is {}; pick fewer, or lower largest",
                bank.channels, bank.features(), FeatureBank::kMostFeatures);
  }
  return bank;
}

void require_alike(const FeatureBank& learnt, const FeatureBank& given, std::string_view learner) {
  constexpr double kMostStretch = 1.25;
  if (learnt.channels != given.channels) {
    throw Error(
        "{} images of {} channel{}, but this has {}; add a channel, grayscale or convert step",
        learner, learnt.channels, learnt.channels == 1 ? "" : "s", given.channels);
  }
  if (learnt.dtype != given.dtype) {
    throw Error("{} {} images, but this is {}; add a convert step that gives it their range",
                learner, name_of(learnt.dtype), name_of(given.dtype));
  }
  if (learnt.is_in_3d != given.is_in_3d) {
    throw Error("{} {}, but this is {}", learner, learnt.is_in_3d ? "volumes" : "single planes",
                given.is_in_3d ? "a volume; set planes=true" : "one plane; learn with planes=true");
  }
  if (learnt.channel_names != given.channel_names &&
      std::ranges::is_permutation(learnt.channel_names, given.channel_names)) {
    throw Error("{} the channels {}, but here they come in another order", learner,
                list_text(learnt.channel_names, "and"));
  }
  const double stretch = metres_of(given) / metres_of(learnt);
  if (stretch > 0 && std::isfinite(stretch) && std::max(stretch, 1 / stretch) > kMostStretch) {
    throw Error("{} pixels of {:g} {}, but these are {:g} {}; add resize:scale={:.3g}", learner,
                learnt.pixel_width, learnt.unit, given.pixel_width, given.unit, stretch);
  }
}

void require_fitting(const FeatureBank& learnt, const Request& request) {
  FeatureBank given = description_of(request);
  given.is_in_3d = given.is_in_3d && learnt.is_in_3d;
  require_alike(learnt, given, "the model learnt from");
}

std::vector<std::string> feature_names(const FeatureBank& bank) {
  std::vector<std::string> kinds = {"smooth", "gradient", "laplacian"};
  for (const char* tensor : {"hessian", "structure"}) {
    for (int i = 1; i <= (bank.is_in_3d ? 3 : 2); ++i)
      kinds.push_back(fmt::format("{}{}", tensor, i));
  }
  std::vector<std::string> names;
  for (int channel = 0; channel < bank.channels; ++channel) {
    const std::string prefix = bank.channels > 1 ? fmt::format("c{}_", channel) : "";
    for (int scale = 0; scale < bank.scales; ++scale) {
      for (const std::string& kind : kinds)
        names.push_back(fmt::format("{}{}_{}", prefix, kind, sigma_of(scale)));
    }
  }
  return names;
}

Reach reach_of(const FeatureBank& bank, const Request& request) {
  const double inner = sigma_of(bank.scales - 1);
  const double outer = outer_sigma_of(bank.scales - 1);
  const int planes =
      radius_of(sigma_along_z(inner, request)) + 1 + radius_of(sigma_along_z(outer, request));
  return {radius_of(inner) + 1 + radius_of(outer), bank.is_in_3d ? planes : 0};
}

void visit_features(Call& call, const FeatureBank& bank,
                    const std::function<void(const FeaturePlanes&)>& visit,
                    const std::function<bool(const FeaturePlanes&)>& wanted) {
  const Dispatcher dispatcher = dispatcher_of(call);
  const Shape& shape = call.shape();
  const Reach reach = reach_of(bank, call);
  const TileSize size = tile_size_for(call, bank, reach);
  // An odd number of cache lines, so that a pixel's features do not compete for the same few sets.
  const std::int64_t pitch =
      round_up<std::int64_t>(std::int64_t{size.planes} * size.rows * shape.cols, 64) + 32 -
      (dispatcher.is_gpu() ? 0 : 16);
  const Array<float> room = dispatcher.array<float>(pitch * bank.features());
  const std::vector<Tile> tiles = tiles_of(whole_of(shape), size);
  for (double done = 0; const Tile& tile : tiles) {
    call.progress(done++ / static_cast<double>(tiles.size()));
    const FeaturePlanes planes{room.data(),          pitch,
                               bank.features(),      shape.cols,
                               slab_of(tile, shape), static_cast<int>(tile.rows_in_all())};
    if (wanted && !wanted(planes)) continue;
    const Tile around{tile.times, tile.planes.grown(reach.planes, reach.planes, shape.planes),
                      tile.rows.grown(reach.pixels, reach.pixels, shape.rows)};
    dispatcher.timed(moving("features", 4.0 * planes.pixels() * planes.count), [&] {
      (bank.is_in_3d ? describe_tile<true> : describe_tile<false>)(call, bank, tile, around,
                                                                   room.data(), pitch);
    });
    visit(planes);
  }
}

}  // namespace warplight::ops
