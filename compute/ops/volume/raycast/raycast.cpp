#include <numbers>

#include "compute/core/facts/look.hpp"
#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/common/volumes.hpp"
#include "compute/ops/tone/histogram/counting.hpp"
#include "compute/ops/volume/raycast/kernels.hpp"

namespace warplight::ops {
namespace volume {
namespace {

/// What is kept of a channel from one picture to the next.
struct Channel {
  ConstStorage voxels;
  std::shared_ptr<const cuda::VolumeTexture> texture;
  std::optional<tone::ValueRange> range;
};

struct Channels {
  mutable std::map<int, Channel> by_index;
};

ConstStorage cast_voxels(Call& call, int index) {
  if (call.shape().channels == 1) return call.input_data();
  Shape shape = call.shape();
  shape.channels = 1;
  const Storage alone = call.temporary(shape);
  dispatcher_of(call).copy_channels({call.in(), alone.view(), index, 0, 1});
  return ConstStorage(alone);
}

/// A row of `channels` for each that is shown. Without a range, its ends are equal.
std::vector<std::vector<double>> shown_channels(const Request& request) {
  const NumberGrid& given = request.arguments().grid("channels");
  const int channels = colour_channels(request.layout());
  std::vector<std::vector<double>> rows;
  for (auto row = given.numbers.begin(); row != given.numbers.end(); row += given.cols)
    rows.emplace_back(row, row + given.cols);
  const Look look = request.facts().look ? *request.facts().look : Look{};
  for (int c = 0; given.rows == 0 && c < std::min(channels, Look::kShownAtFirst); ++c) {
    const auto [red, green, blue] = look.colour_of_channel(c, channels);
    const Look::Range range = look.range_of_channel(c).value_or(Look::Range{});
    rows.push_back({1.0 * c, range.low, range.high, 1.0 * red, 1.0 * green, 1.0 * blue});
  }
  const auto is_wrong = [&](const std::vector<double>& row) {
    return row.size() < 6 || row.size() % 3 != 0 || row.size() > 3 + 3 * Tint::kMostStops ||
           !(row[0] >= 0 && row[0] < request.shape().channels);
  };
  if (std::ssize(rows) > Rays::kMostChannels || std::ranges::any_of(rows, is_wrong)) {
    throw UsageError(
        "channels must have up to {} rows such as 0 100 4000 0 255 0: a channel below {}, its "
        "range, and 1 to {} colours",
        Rays::kMostChannels, request.shape().channels, Tint::kMostStops);
  }
  return rows;
}

Tint tint_of(std::span<const double> row) {
  const double span = row[2] - row[1];
  Tint tint{static_cast<float>(row[1]),
            static_cast<float>(span != 0 ? 1 / span : 1),
            row.size() == 6 ? 1 : 0,
            {}};
  for (std::size_t i = 3; i < row.size(); i += 3)
    tint.stops[tint.stop_count++] =
        Vector{static_cast<float>(row[i]), static_cast<float>(row[i + 1]),
               static_cast<float>(row[i + 2])} *
        (1.0F / 255);
  return tint;
}

/// With no turn, the viewer looks along Z, and sees the planes as they are shown by themselves.
Rays rays_of(Call& call) {
  const Arguments& given = call.arguments();
  const Shape& shape = call.shape();
  const PixelSpacing spacing = call.facts().placement.spacing.value_or(PixelSpacing{});
  const auto turn = [&](const char* name) {
    return given.single(name) * std::numbers::pi_v<float> / 180;
  };
  const float yaw = turn("yaw");
  const float pitch = turn("pitch");
  const Vector right{std::cos(yaw), 0, std::sin(yaw)};
  const Vector ahead{-right.z, 0, right.x};
  const Vector down = Vector{0, std::cos(pitch), 0} + ahead * -std::sin(pitch);

  // Lengths count pixels along X.
  Rays rays{
      .out = call.out(),
      .size = {static_cast<float>(shape.cols), static_cast<float>(shape.rows),
               static_cast<float>(shape.planes)},
      .per_length = {1, static_cast<float>(spacing.x / spacing.y),
                     static_cast<float>(spacing.x / spacing.z)},
      .forwards = Vector{0, std::sin(pitch), 0} + ahead * std::cos(pitch),
      .rendering = call.facts().is_labels() ? Rendering::labels : given.choice<Rendering>("mode"),
      .level = given.single("level"),
      .draws_box = given.boolean("box")};
  const Vector sides = rays.size * Vector{1, 1 / rays.per_length.y, 1 / rays.per_length.z};
  const float diagonal = std::sqrt(sides.dot(sides));
  rays.pixel_length = diagonal / given.single("zoom") /
                      static_cast<float>(std::min(rays.out.width, rays.out.height));
  rays.per_column = right * rays.per_length * rays.pixel_length;
  rays.per_row = down * rays.per_length * rays.pixel_length;
  rays.origin = rays.size * 0.5F + rays.per_column * (static_cast<float>(1 - rays.out.width) / 2) +
                rays.per_row * (static_cast<float>(1 - rays.out.height) / 2);
  const Vector in_voxels = rays.forwards * rays.per_length;
  const float step_length = given.single("step") / std::sqrt(in_voxels.dot(in_voxels));
  rays.per_step = in_voxels * step_length;
  // At full opacity, a hundredth of the way across is nearly opaque.
  rays.density = 300 * std::pow(given.single("opacity"), 2.0F) * step_length / diagonal;

  const float clip = given.single("clip");
  const int clip_axis = given.integer("clip_axis");
  const float depth =
      Vector{std::abs(rays.forwards.x), std::abs(rays.forwards.y), std::abs(rays.forwards.z)}.dot(
          sides);
  rays.first_time = clip_axis == 0 && clip > 0 ? (clip - 0.5F) * depth / step_length : -HUGE_VALF;
  rays.low = rays.size * Vector{clip_axis == 1 ? clip : 0, clip_axis == 2 ? clip : 0,
                                clip_axis == 3 ? clip : 0};
  call.figure("pixel_size", rays.pixel_length * spacing.x);
  return rays;
}

template <class Source>
void cast_rays(Call& call) {
  constexpr bool kUsesTexture = std::is_same_v<Source, FromTexture>;
  CastRay<Source> body{rays_of(call), {}};
  const auto kept = call.prepared({}, [] { return Channels{}; });
  for (std::vector<double>& row : shown_channels(call)) {
    const auto index = static_cast<int>(row[0]);
    Channel& channel = kept->by_index[index];
    const bool lacks_range =
        row[1] == row[2] && !channel.range && body.rendering != Rendering::labels;
    if (channel.voxels.arrays().empty() && (!channel.texture || lacks_range))
      channel.voxels = cast_voxels(call, index);
    if (lacks_range) channel.range = tone::range_of(call, channel.voxels.view());
    if (row[1] == row[2] && channel.range)
      row[1] = channel.range->least, row[2] = channel.range->most;
    if constexpr (!kUsesTexture) {
      body.sources[body.channels] = {channel.voxels.volume()};
    } else if constexpr (kBuiltWithCuda) {
      const auto filter = body.rendering == Rendering::labels ? cuda::TextureFilter::point
                                                              : cuda::TextureFilter::linear;
      if (!channel.texture)
        channel.texture = cuda::volume_texture_of(*queue_of(call), channel.voxels.volume(), filter,
                                                  Border::clamp);
      channel.voxels = {};
      body.sources[body.channels] = {*channel.texture};
    }
    body.tints[body.channels++] = tint_of(row);
  }
  const double steps = std::cbrt(samples_of(call)) / call.arguments().real("step");
  dispatcher_of(call).grid({"cast rays"}, body.out.width, body.out.height, body, 40 * steps);
}

/// The share of the pixels that differ by more than the texture's weights explain. A ray that
/// grazes a surface or the box may rightly meet it in one variant, and miss it in another.
double share_that_differ(const Trial& trial) {
  const ConstView got = trial.results[0].host().view();
  const ConstView expected = trial.expected[0].host().view();
  int differing = 0;
  for (int y = 0; y < got.height; ++y) {
    for (int i = 0; i < got.row_samples(); ++i)
      differing +=
          std::abs(got.row<std::uint8_t>(y)[i] - expected.row<std::uint8_t>(y)[i]) > 4 ? 1 : 0;
  }
  return differing / static_cast<double>(got.samples());
}

/// Smooth waves in each channel, or blocks of labels among them.
CaseList raycast_cases() {
  CaseList cases;
  for (const char* settings :
       {"mode=maximum", "mode=blend,yaw=-130,clip=0.3", "mode=surface,level=0.6,pitch=-70",
        "yaw=0,pitch=0,clip=0.5,clip_axis=z,step=2", "channels=0 0 0 0 0 80 255 255 0",
        "zoom=1.5"}) {
    const std::size_t turn = cases.size();
    cases.push_back(
        {fmt::format("width=75,height=50,{}", settings), [turn] {
           const bool is_labels = turn == 5;
           const DType dtype =
               is_labels ? DType::u16 : std::array{DType::u16, DType::f32, DType::u8}.at(turn % 3);
           const Storage voxels = Storage::allocate(
               Shape::image(dtype, 37, 29, is_labels ? 1 : 1 + turn % 2 * 4).stacked(1, 11));
           set_each_sample(voxels.view(), [&](int x, int row, int c) {
             const int z = row / 29;
             const double wave = 0.5 + 0.5 * std::sin(x / 4.0 + c) * std::cos(row % 29 / 5.0) *
                                           std::sin(z / 3.0 + 1);
             const int block = 1 + x / 12;
             return is_labels ? (wave > 0.6 ? block : 0) : wave * full_scale(dtype);
           });
           Facts facts = with_plane_spacing(2);
           facts.role = is_labels ? Role::labels : Role::picture;
           return std::vector{Value(voxels, facts)};
         }});
  }
  return cases;
}

}  // namespace
}  // namespace volume

Operation raycast() {
  using namespace volume;
  Port voxels = image_input().taking(Unit::volume);
  voxels.takes_any_channels = true;
  const auto side = [](const char* name, int initial) {
    return integer(name, initial)
        .range(1, 16'384)
        .slider(64, 4096)
        .unit("px")
        .help("Of the picture.");
  };
  Operation operation{
      .name = "raycast",
      .title = "3-D view",
      .summary =
          "Makes an RGB picture of a volume from parallel rays, with its voxels as far apart as "
          "its "
          "spacing says. Labels are shown as surfaces, each in its own colour.",
      .inputs = {voxels},
      .parameters = {real("yaw", 30)
                         .range(-36'000, 36'000)
                         .slider(-180, 180)
                         .unit("°")
                         .help("The turn about Y. At 0 the view is along Z."),
                     real("pitch", 20)
                         .range(-36'000, 36'000)
                         .slider(-90, 90)
                         .unit("°")
                         .help("How far above the viewer is."),
                     real("zoom", 1).range(0.05, 64).slider(0.5, 8).logarithmic().help(
                         "At 1 the volume fits at every angle."),
                     choice("mode", {"maximum", "blend", "surface"})
                         .help("The brightest voxel on each ray; all of them, through a transfer "
                               "function; or the iso-surface at the level."),
                     real("level", 0.3)
                         .not_with("mode", {"maximum"})
                         .range(0, 1)
                         .help("As a share of the range: where the surface is, and below which a "
                               "blend is clear."),
                     real("opacity", 0.4)
                         .only_with("mode", {"blend"})
                         .range(0, 1)
                         .help("Of a blend, at the top of the range."),
                     real("clip", 0).range(0, 1).help(
                         "The share of the volume that a plane cuts away."),
                     choice("clip_axis", {"view", "x", "y", "z"})
                         .not_with("clip", {"0"})
                         .help("That plane faces the viewer, or lies across an axis."),
                     grid("channels")
                         .help("A row for each channel to show: its number, the stored values at "
                               "the ends of its range (or "
                               "0 0 for its extremes), and its colour or colour map as red, green "
                               "and blue to 255."),
                     boolean("box", true).help("Draws the edges of the volume."),
                     real("step", 1).range(0.1, 64).slider(0.25, 8).logarithmic().help(
                         "Voxels from one sample of a ray to the next."),
                     side("width", 1024), side("height", 768)},
      .layout =
          [](const Request& request) {
            shown_channels(request);  // It refuses what is wrong.
            return Layout{Shape::image(DType::u8, request.arguments().integer("width"),
                                       request.arguments().integer("height"), 3)};
          },
      .tolerance = {.single = 0.01},
      .error = share_that_differ,
      .cases = raycast_cases,
      .variants = cpu_and_gpu(
          cast_rays<FromMemory>, "A ray for each pixel, on all cores.", "global",
          "Each thread follows a ray, and loads and blends eight voxels at every step."),
  };
  operation.variants.push_back(
      gpu(cast_rays<FromTexture>, "texture",
          "Each step is one fetch from a 3-D texture, which is kept from one picture to the next.")
          .needs(volume_texture_need()));
  return operation;
}

}  // namespace warplight::ops
