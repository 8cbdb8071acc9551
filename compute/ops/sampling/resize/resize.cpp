#include "compute/ops/sampling/resize/resize.hpp"

#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/sampling/resize/fit.hpp"

namespace warplight::ops {
namespace sampling {
namespace {

Shape resized_shape(const Request& request) {
  const Shape& shape = request.shape();
  const double width = request.arguments().integer("width");
  const double height = request.arguments().integer("height");
  const auto fit = request.arguments().choice<Fit>("fit");
  const double scale = fit != Fit::stretch ? fitting_scale(fit, {width, height, 0},
                                                           {shape.width(), shape.height(), 1})
                       : width > 0         ? width / shape.width()
                       : height > 0        ? height / shape.height()
                                           : request.arguments().real("scale");
  const auto side = [&](double given, int old) {
    return std::max(std::llround(given > 0 && fit == Fit::stretch ? given : old * scale), 1LL);
  };
  return Shape::image(shape.dtype, side(width, shape.width()), side(height, shape.height()),
                      shape.channels);
}

bool antialiases(const Request& request) {
  const Filter filter = filter_of(request);
  return request.arguments().boolean("antialias") && filter != Filter::nearest &&
         filter != Filter::mipmap;
}

Resize resize_of(const Call& call) {
  return {call.in(), call.out(), axes_of(call), border_of(call)};
}

void resize_exactly(Call& call) {
  const double wide = static_cast<double>(call.in().width) / call.out().width;
  const double tall = static_cast<double>(call.in().height) / call.out().height;
  resample_exactly(
      call, {[=](Complex at) { return Complex(at.real() * wide, at.imag() * tall); }},
      antialiases(call) ? Point{std::max(wide, 1.0), std::max(tall, 1.0)} : Point{1, 1});
}

void resize_on_host(Call& call, const Resize& resize, const Warp& warp) {
  if (warp.filter == Filter::mipmap || resize.axes.down.filter_taps == 1)
    return warp_on_cpu(call, warp);
  resize_on_cpu(resize);
}

void resize_with_tables(Call& call) {
  resize_on_host(call, resize_of(call), warp_of(call, resize_geometry(call)));
}

/// A filter of its natural width makes a resize a warp like any other.
template <void (*Stretched)(cuda::Queue&, const Resize&), void (*Plain)(cuda::Queue&, const Warp&)>
void resize_on_gpu(Call& call, cuda::Queue& queue) {
  if (axes_of(call).is_stretched()) return Stretched(queue, resize_of(call));
  Plain(queue, warp_of(call, resize_geometry(call)));
}

void launch_one_pass(cuda::Queue& queue, const Resize& resize, const Warp& warp) {
  if (resize.axes.is_stretched() || warp.mapping.form != Mapping::Form::affine) {
    return launch_resize_tiled(queue, resize);
  }
  if (taps_of(warp.filter) > 2) return launch_resize_sliding(queue, warp);
  // With so few taps, two passes have nothing to share.
  (warp.filter == Filter::bilinear ? launch_warp_tuned : launch_warp_global)(queue, warp);
}

void resize_in_one_pass(Call& call, cuda::Queue& queue) {
  launch_one_pass(queue, resize_of(call), warp_of(call, resize_geometry(call)));
}

void resize_piece(Call& call, const Request& whole, const Piece& piece, const Warp& warp) {
  Resize resize{warp.in, warp.out, axes_of(whole), warp.border};
  resize.axes.down.size = warp.out.height;
  resize.axes.down.first_result = piece.result.rows.first;
  resize.axes.down.first_source = piece.source.rows.first;
  if (!launched<launch_one_pass>(call, resize, warp)) resize_on_host(call, resize, warp);
}

Movement resize_movement(const Request& request) {
  Movement movement = movement_of(resize_geometry(request));
  movement.blends = movement.blends || axes_of(request).is_stretched();
  return movement;
}

Tolerance resize_texture_tolerance(const Request& request) {
  const bool hardware_blends = taps_of(filter_of(request)) == 2 && !axes_of(request).is_stretched();
  return hardware_blends ? hardware_tolerance(request) : Tolerance{};
}

double resize_flops(const Request& request) {
  const auto [across, down] = axes_of(request);
  return 2.0 * request.shape().channels * down.size *
         (1.0 * request.shape().width() * down.taps + 1.0 * across.size * across.taps);
}

CaseList resize_cases() {
  constexpr std::array kTypes = {DType::u8, DType::u16, DType::f32};
  CaseList cases =
      warp_cases({"scale=0.5", "scale=0.75,antialias=false", "scale=1.3", "width=19,height=50"})();
  // Several tiles across, at shrinkings on either side of the tuned kernel's limit.
  for (const std::string& settings :
       with_each_border({"scale=0.75,antialias=false", "scale=0.1,filter=lanczos", "width=7",
                         "width=3000,height=9"})) {
    const std::size_t turn = cases.size();
    const DType dtype = kTypes[turn % 3];
    const auto channels = static_cast<std::int64_t>((turn + turn / 4) % 4 + 1);
    cases.push_back(noise_case(settings, {Shape::image(dtype, 701, 23, channels)}));
  }
  // Wide enough for tiles that touch no edge, in every type and channel count.
  for (int turn = 0; turn < 12; ++turn) {
    const int channels = turn % 4 + 1;
    for (const char* settings :
         {"scale=0.6", "scale=0.9,antialias=false", "scale=0.13,antialias=false,filter=lanczos"}) {
      cases.push_back(
          noise_case(settings, {Shape::image(kTypes[turn % 3], 1301 / channels, 21, channels)}));
    }
  }
  return cases;
}

}  // namespace

Axes axes_of(const Request& request) {
  const auto axis = [&](int from, int to) {
    // Keeps a filter's reach, and the samples that it spans, well within an int.
    constexpr double kMostStretch = 1 << 22;
    const double step = static_cast<double>(from) / to;
    const double stretch = antialiases(request) ? std::max(step, 1.0) : 1;
    if (stretch > kMostStretch) {
      throw Error("cannot shrink {} pixels to {} at once; use two resize steps", from, to);
    }
    const int taps = taps_of(filter_of(request));
    return Axis{to, step, stretch, taps, static_cast<int>(std::ceil(taps * stretch))};
  };
  const Shape shape = resized_shape(request);
  return {axis(request.shape().width(), shape.width()),
          axis(request.shape().height(), shape.height())};
}

Resampling resize_geometry(const Request& request) {
  const auto [across, down] = axes_of(request);
  const Homography matrix = {across.step, 0, 0, 0, down.step, 0, 0, 0, 1};
  return resampling_of(request, mapping_of(matrix, across.size, down.size), across.size, down.size);
}

}  // namespace sampling

Operation resize() {
  using namespace sampling;
  Operation operation{
      .name = "resize",
      .title = "Resize",
      .summary = "Changes the size of an image, by a factor or to a width and height.",
      .inputs = {image_input()},
      .effects = moves_pixels(resize_movement),
      .parameters =
          {real("scale", 0.5)
               .only_with("width", {"0"})
               .only_with("height", {"0"})
               .only_with("depth", {"0"})
               .range(1e-4, 1000)
               .slider(0.05, 4)
               .logarithmic()
               .help("The factor, unless a width or a height is given."),
           side_parameter("width", "The new width, or 0 to follow the height and keep the aspect."),
           side_parameter("height",
                          "The new height, or 0 to follow the width and keep the aspect."),
           choice("fit", {"stretch", "inside", "shrink"})
               .help("inside takes the width and the height as a box, and keeps the aspect within "
                     "it. "
                     "shrink does the same, but leaves a smaller image as it is."),
           filter_parameter("bicubic"),
           boolean("antialias", true)
               .not_with("filter", {"nearest", "mipmap"})
               .help("Widens a bilinear, bicubic or Lanczos filter when shrinking, so that every "
                     "pixel of the source counts."),
           border_parameter(), blend_masks_parameter()},
      .layout =
          [](const Request& request) {
            return resampled_layout(request, resize_geometry(request));
          },
      .flops = resize_flops,
      .weights_by_alpha = true,
      .reference = resize_exactly,
      .cases = resize_cases,
      .workloads = image_workloads(
          {{"resize scale=0.75 bicubic", "scale=0.75,filter=bicubic,antialias=false"}}),
      .variants =
          {cpu(resize_with_tables,
               "Two vectorised passes with tables of weights on all cores, as OpenCV has another "
               "cubic and does not antialias."),
           gpu<resize_on_gpu<launch_resize_global, launch_warp_global>>(
               "global",
               "Each thread loads its pixels from global memory and blends them itself, in two "
               "passes when it antialiases."),
           gpu<resize_on_gpu<launch_resize_texture, launch_warp_texture>>(
               "texture",
               "The texture unit makes the border and blends four texels in one fetch, with "
               "weights of 8 bits; wider filters fetch texel by texel.")
               .needs(texture_size_need())
               .within(resize_texture_tolerance)
               .only_on_request(),
           gpu<resize_in_one_pass>("tuned",
                                   "Both passes in one kernel: rows slide through registers, or, "
                                   "when it antialiases, a tile passes through shared memory.")
               .needs("a filter other than mipmap",
                      [](const Request& request) { return filter_of(request) != Filter::mipmap; })},
  };
  return with_pieces(std::move(operation), resize_geometry, resize_piece);
}

}  // namespace warplight::ops
