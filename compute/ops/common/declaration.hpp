#pragma once

// What the file that declares an operation needs.

#include "compute/core/error.hpp"
#include "compute/core/operation/operation.hpp"
#include "compute/core/parallel/parallel.hpp"
#include "compute/cuda/machine/devices.hpp"
#include "compute/ops/common/cases.hpp"

namespace warplight::ops {

using Numbers = Effects::Numbers;

inline Variant cpu(void (*run)(Call&), std::string idea) {
  return {.name = "cpu", .idea = std::move(idea), .run = run};
}

/// For a function that works wherever its call does.
inline Variant gpu(void (*run)(Call&), std::string name, std::string idea) {
  return {.name = std::move(name), .idea = std::move(idea), .on_gpu = true, .run = run};
}

/// Calls `Launch(queue, ArgumentOf(call)...)`, or with no arguments named, `Launch(call, queue)`.
/// They are template arguments so that a build without CUDA can leave them out.
template <auto Launch, auto... ArgumentOf>
Variant gpu(std::string name, std::string idea) {
  Variant variant{.name = std::move(name), .idea = std::move(idea), .on_gpu = true};
  if constexpr (kBuiltWithCuda && sizeof...(ArgumentOf) > 0) {
    variant.run = [](Call& call) { Launch(cuda::queue_of(*call.device()), ArgumentOf(call)...); };
  } else if constexpr (kBuiltWithCuda) {
    variant.run = [](Call& call) { Launch(call, cuda::queue_of(*call.device())); };
  }
  return variant;
}

/// Calls `Run(ArgumentOf(call)...)`.
template <auto Run, auto... ArgumentOf>
Variant cpu(std::string idea) {
  return cpu([](Call& call) { Run(ArgumentOf(call)...); }, std::move(idea));
}

inline ConstView input_of(const Call& call) { return call.in(); }
inline View output_of(const Call& call) { return call.out(); }

/// The need of a variant that reads its first input through a texture.
inline Variant::Need texture_size_need() {
  return {"an image of at most 131000×65000", [](const Request& request, const DeviceInfo&) {
            return cuda::fits_texture(request.shape().width(), request.shape().height());
          }};
}

/// The need of a variant that calls one of NVIDIA's libraries.
template <bool (*IsInstalled)()>
Variant::Need library_need(const std::string& title) {
  return {title + ", which is not installed", [](const Request&, const DeviceInfo&) {
            if constexpr (kBuiltWithCuda) return IsInstalled();
            return false;
          }};
}

inline Parameter border_parameter(std::string initial = "clamp") {
  return choice("border", {"clamp", "mirror", "wrap", "zero"}, std::move(initial))
      .help("What lies beyond the edge of the image.");
}

inline Border border_of(const Request& request) {
  return request.arguments().choice<Border>("border");
}

/// The input of a filter that has a `border`, and reads no further than `radius(request)`.
template <class Radius>
Port window_input(Radius radius) {
  return image_input().reaching([radius](const Request& request) {
    return border_of(request) == Border::wrap ? std::nullopt
                                              : std::optional<Reach>(radius(request));
  });
}

inline int window_radius_of(const Request& request) {
  return request.arguments().integer("radius");
}
inline int three_sigmas(const Request& request) {
  return static_cast<int>(std::ceil(3 * request.arguments().real("sigma")));
}

/// The layout of the first input, after a filter or a resampling that has a `border`: zeros from
/// beyond the edge make an opaque image partly transparent.
inline Layout bordered_layout(const Request& request) {
  Layout layout = request.layout();
  if (layout.facts.alpha == Alpha::opaque && border_of(request) == Border::zero) {
    layout.facts.alpha = Alpha::straight;
  }
  return layout;
}

/// How many of an image's channels are colours, which is all of them unless the last is alpha.
inline int colour_channels(const Layout& layout) {
  return layout.shape.channels - (layout.facts.alpha == Alpha::none ? 0 : 1);
}

inline double samples_of(const Request& request) {
  return static_cast<double>(request.shape().samples());
}

/// Sets each sample of a reference's result to `value(x, y, channel)`.
template <class Function>
void set_each_sample(const View& result, const Function& value) {
  for_each_band(result.height, result.row_samples() * 100.0, [&](int first, int end) {
    for (int y = first; y < end; ++y) {
      for (int x = 0; x < result.width; ++x) {
        for (int c = 0; c < result.channels; ++c) result.set(x, y, c, double{value(x, y, c)});
      }
    }
  });
}

/// A sample at any position, for references. It walks back into the image one reflection or period
/// at a time, and so shares no arithmetic with the `inside` of the variants.
double reference_sample(const ConstView& image, std::int64_t x, std::int64_t y, int channel,
                        Border border);
double reference_sample(const ConstVolume& volume, int x, int y, int z, Border border);

}  // namespace warplight::ops
