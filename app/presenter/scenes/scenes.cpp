#include "app/presenter/scenes/scenes.hpp"

#include <numbers>

#include "app/session/device_choice.hpp"
#include "compute/cuda/machine/devices.hpp"

namespace warplight::presenter {

int Card::size(int on_cpu, int on_h100, double power) const {
  constexpr double kGigaflopsOfH100 = 60'000;
  constexpr double kAmpleBytes = 4e9;
  if (gpu == nullptr) return on_cpu;
  const auto bytes = static_cast<double>(std::min(gpu->memory_bytes, cuda::memory_budget()));
  const double share =
      std::min({gpu->peak_f32_gigaflops / kGigaflopsOfH100, bytes / kAmpleBytes, 1.0});
  return std::max(static_cast<int>(on_h100 * std::pow(share, 1 / power)) / 64 * 64, on_cpu);
}

int Card::side_beyond_the_cache() const {
  if (gpu == nullptr) return 2048;
  const std::size_t bytes = std::min(std::max(5 * gpu->l2_bytes, std::size_t{64} << 20),
                                     std::min(gpu->memory_bytes, cuda::memory_budget()) / 24);
  return std::max(static_cast<int>(std::sqrt(bytes / sizeof(float))) / 256 * 256, 256);
}

Parameter amount(std::string name, int initial, int least, int most) {
  return integer(std::move(name), initial).range(least, std::max(most, initial)).logarithmic();
}

double swing(const SlideContext& context, double period_seconds) {
  return std::sin(2 * std::numbers::pi * context.seconds() / period_seconds);
}

Value square_photograph(SlideContext& context, int side) {
  const Value whole = context.footage("coffee").picture;
  const Shape& shape = whole.shape();
  const int least = std::min(shape.cols, shape.rows);
  const Value square =
      context.make("square",
                   fmt::format("crop:x={0},y={1},width={2},height={2}", (shape.cols - least) / 2,
                               (shape.rows - least) / 2, least),
                   {whole});
  return context.make("photograph", fmt::format("resize:width={}", side), {square});
}

Value square_matrix(SlideContext& context, int side, const std::string& label) {
  constexpr int kLargestSparse = 8192;
  Value whole = context.input() ? context.input() : context.sample("ripples");
  if (whole.shape().kind == Kind::sparse) {
    const Value corner = context.make(
        "corner of the input",
        fmt::format("slice:rows={},cols={}", std::min(whole.shape().rows, kLargestSparse),
                    std::min(whole.shape().cols, kLargestSparse)),
        {whole});
    whole = context.make("dense input", "dense", {corner});
  }
  const Value single = context.make("f32 input", "convert:dtype=f32", {whole});
  const Value sized =
      context.make("sized " + label, fmt::format("resize:width={0},height={0}", side), {single});
  return context.make(label, "slice", {sized});
}

std::string all_cores_label() { return session::OpenDevice{}.title(); }

}  // namespace warplight::presenter
