#include "app/session/moving_sample.hpp"

#include <cstring>
#include <numbers>

#include "compute/engine/execute/execution.hpp"
#include "compute/io/video/frame_source.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::session {
namespace {

constexpr int kWidth = 1280;
constexpr int kHeight = 720;
constexpr int kFrames = 240;

Value after(const std::string& spec, const Value& image) {
  return engine::execute(ops::catalog(), parse_spec(spec), {&image, 1}, {}).results.front();
}

/// A frame is only copied together, so it takes no time from the race that shows it.
class Orbits final : public io::FrameSource {
 public:
  Orbits(const Value& scene, const Value& patch)
      : FrameSource(Shape::image(DType::u8, kWidth, kHeight, 3).stacked(kFrames, 1)) {
    const Value wide = after(fmt::format("crop:x=0,y=60,width={},height={}", kWidth, kHeight),
                             after(fmt::format("resize:width={}", kWidth), scene));
    for (int seed = 0; seed < 5; ++seed) {
      const std::string grain = fmt::format("noise:sigma=0.03,seed={}", seed);
      takes_.push_back({after(grain, wide).host(), after(grain, patch).host()});
    }
  }

 private:
  struct Take {
    ConstStorage scene;
    ConstStorage patch;
  };
  struct Orbit {
    int radius;
    double wide;
    double high;
    int turns;  ///< In the whole clip.
  };

  ConstStorage frame(int time, Device* /*device*/, const Monitor& /*monitor*/) const override {
    const Take& take = takes_[time % takes_.size()];
    const Storage frame = Storage::allocate(take.scene.shape());
    const View to = frame.view();
    std::memcpy(to.data, take.scene.view().data, to.stride * to.height);
    const ConstView patch = take.patch.view();
    for (const Orbit& orbit : {Orbit{45, 400, 60, 2}, {70, 520, 270, -1}, {140, 210, 130, 1}}) {
      const double angle = 2 * std::numbers::pi * orbit.turns * time / kFrames + orbit.radius;
      const std::ptrdiff_t x = std::lround(kWidth / 2.0 + orbit.wide * std::cos(angle));
      const auto y = static_cast<int>(std::lround(kHeight / 2.0 + orbit.high * std::sin(angle)));
      for (int down = -orbit.radius; down <= orbit.radius; ++down) {
        const std::ptrdiff_t half =
            std::lround(std::sqrt(orbit.radius * orbit.radius - down * down));
        std::memcpy(to.row(y + down) + 3 * (x - half),
                    patch.row(patch.height / 2 + down) + 3 * (patch.width / 2 - half), 6 * half);
      }
    }
    return ConstStorage(frame);
  }

  std::vector<Take> takes_;
};

}  // namespace

Value orbits(const Value& scene, const Value& patch) {
  return io::clip_value(std::make_shared<const Orbits>(scene, patch), {.tick = {1, 60}});
}

}  // namespace warplight::session
