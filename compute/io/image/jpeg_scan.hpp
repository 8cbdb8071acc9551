#pragma once

// A GPU's JPEG decoder makes up pixels where the data is damaged, and does not say so. Stepping
// through the Huffman codes, without working out what they stand for, finds that damage in a
// fraction of the time of decoding.

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace warplight::io {

struct HuffmanTable {
  std::span<const std::uint8_t> counts;  ///< Of the codes of 1 to 16 bits.
  std::span<const std::uint8_t> symbols;
};

/// The one scan of a baseline JPEG.
struct JpegScan {
  struct Component {
    int blocks = 1;  ///< In each unit.
    HuffmanTable first_coefficient;
    HuffmanTable other_coefficients;
  };

  std::string_view data;  ///< To the end of the file.
  std::vector<Component> components;
  std::int64_t units = 0;
  int restart_interval = 0;  ///< In units; 0 for none.
};

/// Whether every block is whole, and the picture's last marker follows the last one. A scan that
/// is not flawless may still be one that libjpeg accepts.
bool is_flawless(const JpegScan& scan);

}  // namespace warplight::io
