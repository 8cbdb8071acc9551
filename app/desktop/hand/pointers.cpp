// Gestures that point at something in the picture: a horizon, or a grey.

#include <numbers>

#include <fmt/format.h>

#include "app/desktop/hand/gesture.hpp"
#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::desktop {
namespace {

using Phase = Pointing::Phase;

class Levelling final : public Gesture {
 public:
  bool is_single() const override { return true; }
  std::string hint() const override {
    return "Drag along something that should be level or upright.";
  }

  void point(const Pointing& event, const Surface& surface, const HandOptions& /*options*/,
             Step& step) override {
    const Vertex at{event.at.x, event.at.y};
    if (event.phase == Phase::press) line_ = {at, at};
    if (line_.empty() || event.phase == Phase::hover || event.phase == Phase::leave) return;
    line_[1] = at;
    if (event.phase != Phase::release) return;
    const Vertex from = std::exchange(line_, {}).front();
    if (std::hypot(at.x - from.x, at.y - from.y) < surface.grip)
      throw Error(
          "A click has no direction. Drag along something that should be level or upright.");
    const double degrees = std::atan2(at.y - from.y, at.x - from.x) * 180 / std::numbers::pi;
    // Any quarter turns that it had are kept.
    const auto old = step.settings.find("degrees");
    const double turned = old != step.settings.end() ? parse_number(old->second).value_or(0) : 0;
    step.settings["degrees"] =
        fmt::format("{:.2f}", turned - std::remainder(turned, 90) + std::remainder(degrees, 90));
  }

  std::vector<render::Sketch> sketches(const Surface& /*surface*/, const HandOptions& /*options*/,
                                       const Step& /*step*/) const override {
    if (line_.empty()) return {};
    return {{{.points = line_}, render::kDarkPalette.transfer}};
  }

 private:
  std::vector<Vertex> line_;
};

class Picking final : public Gesture {
 public:
  bool is_single() const override { return true; }
  std::string hint() const override { return "Click something that should be grey or white."; }

  void point(const Pointing& event, const Surface& surface, const HandOptions& /*options*/,
             Step& step) override {
    constexpr int kSide = 5;  // So that noise does not count.
    if (event.phase != Phase::release) return;
    const Shape& shape = surface.shape();
    if (shape.channels < 3) throw Error("This picture has no colours to balance.");
    std::array<double, 3> sums{};
    double count = 0;
    for (const render::Reading& reading :
         render::read_cells(surface.picture->data(),
                            {.origin_x = event.at.x - (kSide - 1) / 2.0,
                            .origin_y = event.at.y - (kSide - 1) / 2.0,
                            .width = kSide,
                            .height = kSide},
                            surface.device)) {
      count += reading.is_stored ? full_scale(shape.dtype) : 0;
      for (std::size_t c = 0; reading.is_stored && c < sums.size(); ++c)
        sums.at(c) += reading.numbers[c];
    }
    const auto [least, most] = std::ranges::minmax(sums);
    if (!(least > 1e-3 * count) || count == 0)
      throw Error("That is too dark, or outside the picture. Click something grey or white.");
    if (is_integer(shape.dtype) && most > 0.995 * count)
      throw Error(
          "That is burnt out, and so has lost its colour. Click something a little darker.");
    step.settings["neutral"] =
        fmt::format("{:.4g} {:.4g} {:.4g}", sums[0] / count, sums[1] / count, sums[2] / count);
  }

  std::vector<render::Sketch> sketches(const Surface& /*surface*/, const HandOptions& /*options*/,
                                       const Step& /*step*/) const override {
    return {};
  }
};

}  // namespace

std::unique_ptr<Gesture> levelling_gesture() { return std::make_unique<Levelling>(); }
std::unique_ptr<Gesture> picking_gesture() { return std::make_unique<Picking>(); }

}  // namespace warplight::desktop
