#pragma once

// All that the DICOM module and the program share. Both functions throw a CodecError.

#include <array>

#include "compute/io/modules/codec.hpp"

namespace warplight::io {

/// What a file says of one of its images. It has no pointers, so that it can cross a pipe.
struct DicomFrame {
  using Vector = std::array<double, 3>;

  std::array<char, 65> series{};  ///< Its unique name.
  int series_number = 0;
  int instance = 0;
  int moment = 0;  ///< Its place in time, where the file numbers those.
  int width = 0;
  int height = 0;
  int colours = 1;
  int bytes = 0;
  bool is_signed = false;
  bool is_inverted = false;  ///< The least number is shown white.
  bool is_placed = false;
  /// In millimetres towards the patient's left, back and head.
  Vector position{};
  Vector along_row{};
  Vector along_column{};
  Vector spacing{};  ///< Along X, Y and Z; 0 where it is not given.
  double slope = 1;
  double intercept = 0;
  double window_centre = 0;
  double window_width = 0;
  double frame_time_ms = 0;
};

struct DicomCodec {
  /// Rises with every change to this header.
  int version = 1;
  /// Empty for a file that holds no image, such as a report.
  std::vector<DicomFrame> (*describe)(std::string_view file) = nullptr;
  /// The stored numbers of all frames, with colours as RGB.
  std::string (*decode)(std::string_view file) = nullptr;
};

}  // namespace warplight::io

extern "C" [[gnu::visibility("default")]] const void* warplight_dicom();
