#include <algorithm>
#include <cstring>
#include <memory>

#include <libheif/heif.h>

#include "compute/core/handles.hpp"
#include "compute/io/modules/codec.hpp"

namespace warplight::io {
namespace {

using Cause = CodecError::Cause;

void check(const heif_error& error) {
  if (error.code == heif_error_Ok) return;
  const bool is_unsupported =
      error.code == heif_error_Unsupported_feature || error.code == heif_error_Unsupported_filetype;
  throw CodecError(error.subcode == heif_suberror_End_of_data ? Cause::truncated
                   : is_unsupported                           ? Cause::unsupported
                                                              : Cause::damaged,
                   error.message);
}

void read_metadata(const heif_image_handle* handle, Decoded& decoded) {
  std::vector<heif_item_id> ids(heif_image_handle_get_number_of_metadata_blocks(handle, nullptr));
  heif_image_handle_get_list_of_metadata_block_IDs(handle, nullptr, ids.data(),
                                                   static_cast<int>(ids.size()));
  for (const heif_item_id id : ids) {
    std::string block(heif_image_handle_get_metadata_size(handle, id), '\0');
    if (heif_image_handle_get_metadata(handle, id, block.data()).code != heif_error_Ok) continue;
    if (heif_image_handle_get_metadata_type(handle, id) == std::string_view("Exif")) {
      decoded.exif = exif_in_box(block);
    } else if (heif_image_handle_get_metadata_content_type(handle, id) ==
               std::string_view("application/rdf+xml")) {
      decoded.xmp = block;
    }
  }
  decoded.has_previews = heif_image_handle_get_number_of_thumbnails(handle) > 0;
}

void read_colour(const heif_image_handle* handle, Decoded& decoded) {
  decoded.profile.resize(heif_image_handle_get_raw_color_profile_size(handle));
  if (!decoded.profile.empty()) {
    check(heif_image_handle_get_raw_color_profile(handle, decoded.profile.data()));
  }
  heif_color_profile_nclx* points = nullptr;
  if (heif_image_handle_get_nclx_color_profile(handle, &points).code != heif_error_Ok) return;
  const auto owner = owned<heif_nclx_color_profile_free>(points);
  decoded.primaries = points->color_primaries;
  decoded.transfer = points->transfer_characteristics;
}

// libheif crops, turns and mirrors the picture as the file says.
Decoded decode(std::string_view file, Receiver& receiver) {
  static const heif_error started = heif_init(nullptr);
  check(started);
  const auto context = owned<heif_context_free>(heif_context_alloc());
  check(
      heif_context_read_from_memory_without_copy(context.get(), file.data(), file.size(), nullptr));
  heif_image_handle* handle = nullptr;
  check(heif_context_get_primary_image_handle(context.get(), &handle));
  const auto handle_owner = owned<heif_image_handle_release>(handle);
  const bool is_deep = heif_image_handle_get_luma_bits_per_pixel(handle) > 8;
  const bool has_alpha = heif_image_handle_has_alpha_channel(handle) != 0;
  const int width = heif_image_handle_get_ispe_width(handle);
  const int height = heif_image_handle_get_ispe_height(handle);
  receiver.expect(1.0 * width * height, is_deep ? 22 : 11);
  // The coded stream and a grid of tiles state sizes too, and libheif bounds those by a square.
  const int side = std::max({width, height, 1024});
  receiver.expect(1.0 * side * side, 0);
  heif_context_set_maximum_image_size_limit(context.get(), side + 64);
  heif_context_set_max_decoding_threads(context.get(), receiver.threads());

  const heif_chroma layout =
      is_deep ? has_alpha ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RRGGBB_LE
      : has_alpha ? heif_chroma_interleaved_RGBA
                  : heif_chroma_interleaved_RGB;
  heif_image* image = nullptr;
  check(heif_decode_image(handle, &image, heif_colorspace_RGB, layout, nullptr));
  const auto image_owner = owned<heif_image_release>(image);
  int stride = 0;
  const std::uint8_t* rows =
      heif_image_get_plane_readonly(image, heif_channel_interleaved, &stride);
  const int bits = heif_image_get_bits_per_pixel_range(image, heif_channel_interleaved);
  const View view = receiver.allocate(
      is_deep ? DType::u16 : DType::u8, heif_image_get_width(image, heif_channel_interleaved),
      heif_image_get_height(image, heif_channel_interleaved), has_alpha ? 4 : 3);
  const int row_bytes = view.row_samples() * size_of(view.dtype);
  if (rows == nullptr || stride < row_bytes || (is_deep && (bits < 9 || bits > 16))) {
    throw CodecError(Cause::damaged, "its pixels are not as its header says");
  }
  for (int y = 0; y < view.height; ++y) {
    std::memcpy(view.row(y), rows + std::ptrdiff_t{y} * stride, row_bytes);
  }
  Decoded decoded{.white = is_deep ? (1 << bits) - 1.0 : 0,
                  .is_premultiplied = heif_image_handle_is_premultiplied_alpha(handle) != 0};
  read_colour(handle, decoded);
  read_metadata(handle, decoded);
  if (heif_context_get_number_of_top_level_images(context.get()) > 1) {
    decoded.notes = {"read only the main image of several"};
  }
  return decoded;
}

constexpr Codec kCodec{.decode = decode};

}  // namespace
}  // namespace warplight::io

const void* warplight_codec() { return &warplight::io::kCodec; }
