#include "compute/ops/sampling/warp/warp.hpp"

#include "compute/ops/common/anywhere.hpp"

namespace warplight::ops::sampling {
namespace {

FixedPointLine fixed_point_line(const double* row) {
  const auto fixed = [](double number) -> std::int64_t {
    return std::llround(std::ldexp(number, FixedPointLine::kFractionBits));
  };
  // A Coordinate counts from the centre of the first pixel.
  return {fixed((row[0] + row[1]) / 2 + row[2] - 0.5), fixed(row[0]), fixed(row[1])};
}

bool hits_only_centres(const FixedPointLine& line) {
  constexpr std::int64_t kFraction = (std::int64_t{1} << FixedPointLine::kFractionBits) - 1;
  return ((line.origin | line.per_column | line.per_row) & kFraction) == 0;
}

/// As gpu(), for a launcher and a geometry that is known only at run time.
template <void (*Launch)(cuda::Queue&, const Warp&)>
Variant warp_variant(std::string name, std::string idea, [[maybe_unused]] Geometry geometry) {
  Variant variant{.name = std::move(name), .idea = std::move(idea), .on_gpu = true};
  if constexpr (kBuiltWithCuda) {
    variant.run = [geometry](Call& call) {
      Launch(cuda::queue_of(*call.device()), warp_of(call, geometry(call)));
    };
  }
  return variant;
}

Variant texture_variant(Geometry geometry) {
  const auto tolerance = [geometry](const Request& request) {
    return taps_of(geometry(request).filter) == 2 ? hardware_tolerance(request) : Tolerance{};
  };
  // The coarse weights are worth about a level of a u8 image, and hundreds of a u16 one.
  const auto is_good_enough = [geometry](const Request& request) {
    constexpr int kLongestSide = 1 << 15;
    const Shape& shape = request.shape();
    return shape.dtype == DType::u8 && geometry(request).filter == Filter::bilinear &&
           std::max(shape.width(), shape.height()) <= kLongestSide;
  };
  return warp_variant<launch_warp_texture>(
             "texture",
             "The texture unit makes the border and blends four texels in one fetch, with weights "
             "of 8 bits.",
             geometry)
      .needs(texture_size_need())
      .within(tolerance)
      .automatic_if(is_good_enough);
}

/// Whole pixels are added to positions in fixed point, so a piece rounds as the whole does.
Mapping shifted_for(Mapping mapping, const Piece& piece) {
  const int top = piece.result.rows.first;
  mapping.fixed_x.origin += mapping.fixed_x.per_row * top;
  mapping.fixed_y.origin += mapping.fixed_y.per_row * top - (std::int64_t{piece.source.rows.first}
                                                             << FixedPointLine::kFractionBits);
  mapping.matrix[2] += mapping.matrix[1] * top;
  mapping.matrix[5] += mapping.matrix[4] * top - piece.source.rows.first;
  return mapping;
}

/// In rows of the source. A filter may be widened by as much as the image shrinks.
double reach_of(const Resampling& resampling) {
  return taps_of(resampling.filter) * std::max(std::abs(resampling.mapping.matrix[4]), 1.0) / 2 + 1;
}

void warp_piece(Call& call, const Request& /*whole*/, const Piece& /*piece*/, const Warp& warp) {
  if (!(suits_tuned_warp(warp.mapping, warp.filter) ? launched<launch_warp_tuned>(call, warp)
                                                    : launched<launch_warp_global>(call, warp)))
    warp_on_cpu(call, warp);
}

}  // namespace

Mapping mapping_of(const Homography& matrix, int width, int height) {
  Mapping mapping;
  std::ranges::copy(matrix, mapping.matrix);
  // Kernels also work out the positions of threads that lie a little past the result.
  const auto fits = [&](const double* row) {
    constexpr double kOverhang = 256;
    return std::abs(row[0]) * (width + kOverhang) + std::abs(row[1]) * (height + kOverhang) +
               std::abs(row[2]) <
           0x1p22;
  };
  if (matrix[6] == 0 && matrix[7] == 0 && matrix[8] == 1 && fits(&matrix[0]) && fits(&matrix[3])) {
    mapping.form = Mapping::Form::affine;
    mapping.fixed_x = fixed_point_line(&matrix[0]);
    mapping.fixed_y = fixed_point_line(&matrix[3]);
  }
  return mapping;
}

Resampling resampling_of(const Request& request, const Mapping& mapping, int width, int height) {
  // At the centre of a pixel every filter gives that pixel, and this one does it exactly.
  const bool copies = mapping.form == Mapping::Form::affine && hits_only_centres(mapping.fixed_x) &&
                      hits_only_centres(mapping.fixed_y) && filter_of(request) != Filter::mipmap;
  return {mapping, copies ? Filter::nearest : filter_of(request), border_of(request), width,
          height};
}

Movement movement_of(const Resampling& resampling) {
  const double* m = resampling.mapping.matrix;
  Movement movement{.blends = resampling.filter != Filter::nearest};
  if (resampling.mapping.form <= Mapping::Form::projective && m[6] == 0 && m[7] == 0) {
    movement.to_input = {m[0] / m[8], m[1] / m[8], m[2] / m[8],
                         m[3] / m[8], m[4] / m[8], m[5] / m[8]};
  }
  return movement;
}

Layout resampled_layout(const Request& request, const Resampling& resampling) {
  Layout layout = resampling.border == Border::zero ? bordered_layout(request) : request.layout();
  layout.shape =
      Shape::image(layout.shape.dtype, resampling.width, resampling.height, layout.shape.channels);
  return layout;
}

Warp warp_of(const Call& call, const Resampling& resampling) {
  return {call.in(), call.out(), resampling.mapping, resampling.filter, resampling.border};
}

Parameter filter_parameter(std::string initial) {
  return choice("filter", {"nearest", "bilinear", "bicubic", "lanczos", "mipmap"},
                std::move(initial))
      .help(
          "How the image is read between its pixels: the nearest, a blend of 2×2, Catmull-Rom on "
          "4×4, Lanczos on 6×6, or a blend of two halved copies, which smooths whatever shrinks.");
}

Parameter blend_masks_parameter() {
  return boolean("blend_masks", false)
      .help(
          "Gives a mask smooth edges, as a picture. Otherwise a mask takes the nearest pixel, "
          "whatever the filter, as labels always do.");
}

Filter filter_of(const Request& request) {
  const Role role = request.facts().role;
  const bool stays_whole =
      role == Role::labels || (role == Role::mask && !request.arguments().boolean("blend_masks"));
  return stays_whole ? Filter::nearest : request.arguments().choice<Filter>("filter");
}

Parameter side_parameter(std::string name, std::string help) {
  return integer(std::move(name), 0)
      .range(0, 1 << 30)
      .slider(0, 8192)
      .unit("px")
      .help(std::move(help));
}

Tolerance hardware_tolerance(const Request& request) {
  // The position along each axis is rounded to 1/256 of a texel, and then so is each weight.
  // Before that it passes through an f32, which is coarse far from the origin.
  const double side = std::max(request.shape().width(), request.shape().height());
  return {.single = 2.0 / 256 + side * 0x1p-22};
}

TestCases warp_cases(const std::vector<std::string>& settings) {
  return [=] {
    // Five filters and four borders share no factor, so twenty turns give every pair.
    constexpr std::array kFilters = {"bilinear", "nearest", "bicubic", "lanczos", "mipmap"};
    constexpr std::array kBorders = {"zero", "clamp", "mirror", "wrap"};
    std::vector<std::string> all;
    for (std::size_t turn = 0; turn < kFilters.size() * kBorders.size(); ++turn) {
      all.push_back(fmt::format("{},filter={},border={}",
                                settings[(turn + turn / 5) % settings.size()], kFilters[turn % 5],
                                kBorders[turn % 4]));
    }
    CaseList cases = image_cases(all)();
    // Bilinear has kernels of its own, one for each type and channel count.
    for (int turn = 0; turn < 12; ++turn) {
      const DType dtype = std::array{DType::u8, DType::u16, DType::f32}[turn % 3];
      cases.push_back(
          noise_case(fmt::format("{},filter=bilinear,border={}", settings[0], kBorders[turn / 3]),
                     {Shape::image(dtype, 75, 40, turn % 4 + 1)}));
    }
    return cases;
  };
}

Operation warp_operation(Operation operation, Geometry geometry,
                         ExactMapping (*exact)(const Request&), const std::string& border) {
  operation.inputs = {image_input()};
  operation.parameters.push_back(filter_parameter("bilinear"));
  operation.parameters.push_back(border_parameter(border));
  operation.parameters.push_back(blend_masks_parameter());
  operation.effects =
      moves_pixels([geometry](const Request& request) { return movement_of(geometry(request)); });
  operation.layout = [geometry](const Request& request) {
    return resampled_layout(request, geometry(request));
  };
  operation.flops = [geometry](const Request& request) {
    const Resampling resampling = geometry(request);
    const int taps = taps_of(resampling.filter);
    return 2.0 * taps * (taps + 1) * request.shape().channels * resampling.width *
           resampling.height;
  };
  operation.weights_by_alpha = true;
  operation.reference = [exact](Call& call) { resample_exactly(call, exact(call)); };
  operation.variants = {
      {.name = "cpu",
       .idea = "Our own loop over tiles on all cores, as OpenCV rounds positions to 1/32 pixel.",
       .run = [geometry](Call& call) { warp_on_cpu(call, warp_of(call, geometry(call))); }},
      warp_variant<launch_warp_global>(
          "global", "Each thread loads its pixels from global memory and blends them itself.",
          geometry),
      texture_variant(geometry)};
  return operation;
}

Operation with_pieces(Operation operation, Geometry geometry, WarpPiece run) {
  operation.suits_tiles = [geometry](const Request& request, int rows) {
    const Resampling whole = geometry(request);
    return whole.mapping.form == Mapping::Form::affine && whole.filter != Filter::mipmap &&
           whole.border != Border::wrap &&
           std::abs(whole.mapping.matrix[3]) * whole.width + 2 * reach_of(whole) < 1.5 * rows;
  };
  operation.in_tiles = [geometry, run](TiledCall& call) {
    const Resampling whole = geometry(call);
    return resampled_in_pieces(
        call, resampled_layout(call, whole), *movement_of(whole).to_input, reach_of(whole),
        whole.border,
        [whole, run, request = static_cast<const Request&>(call)](
            Call& part, const Piece& piece, const View& to, const Tile& tile) {
          const Span& rows = piece.result.rows;
          run(part, request, piece,
              {part.in(), to.band(rows.first - tile.rows.first, rows.count),
               shifted_for(whole.mapping, piece), whole.filter, whole.border});
        });
  };
  return operation;
}

Operation with_tuned_warp(Operation operation, Geometry geometry) {
  const auto applies = [geometry](const Request& request) {
    const Resampling resampling = geometry(request);
    return suits_tuned_warp(resampling.mapping, resampling.filter);
  };
  // No texture has three channels, and padding them takes longer than the texture saves.
  Variant& texture = operation.variants.back();
  texture = texture.automatic_if(
      [applies, otherwise = texture.is_automatic](const Request& request, const DeviceInfo& card) {
        return otherwise(request, card) && !(request.shape().channels == 3 && applies(request));
      });
  operation.variants.insert(
      operation.variants.end() - 1,
      warp_variant<launch_warp_tuned>(
          "tuned",
          "Each thread makes a few pixels, and one test for the border lets all their loads "
          "overlap.",
          geometry)
          .needs("filter=bilinear or bicubic, and positions between the pixels", applies));
  return with_pieces(std::move(operation), geometry, warp_piece);
}

}  // namespace warplight::ops::sampling
