#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warplight::io {

/// What is true of the image that an XMP packet is to go with.
struct XmpCorrections {
  int width = 0;
  int height = 0;
  bool has_moved = false;  ///< So places within the picture no longer hold.
  bool keeps_location = false;
};

struct CorrectedXmp {
  std::string packet;
  bool had_location = false;
  bool had_previews = false;
};

/// Never with previews. Nothing if `packet` is not XML, since it could then hide anything.
std::optional<CorrectedXmp> corrected_xmp(std::string_view packet,
                                          const XmpCorrections& corrections);

}  // namespace warplight::io
