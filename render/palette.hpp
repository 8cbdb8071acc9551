#pragma once

#include <array>
#include <cstdint>

namespace warplight::render {

using Colour = std::uint32_t;  ///< 0xRRGGBB

/// The colours of one theme, shared by the widgets and the HUD.
struct Palette {
  Colour canvas;  ///< Behind the picture.
  Colour window;
  Colour panel;
  Colour raised;  ///< Buttons and fields.
  Colour line;
  Colour text;
  Colour quiet;  ///< Text of second importance.
  Colour accent;
  Colour gpu;
  Colour transfer;
  Colour cpu;
  Colour error;
  std::array<Colour, 4> channels;
};

inline constexpr Palette kDarkPalette = {
    .canvas = 0x101216,
    .window = 0x16191F,
    .panel = 0x1D2129,
    .raised = 0x2A303B,
    .line = 0x343B48,
    .text = 0xE4E8EF,
    .quiet = 0x97A1B2,
    .accent = 0x5AA9F0,
    .gpu = 0x5FD08A,
    .transfer = 0xF0B95A,
    .cpu = 0x9D9BF5,
    .error = 0xF2777A,
    .channels = {0xF2777A, 0x5FD08A, 0x6AAEF5, 0xB8C0CC},
};

inline constexpr Palette kLightPalette = {
    .canvas = 0xDDE1E7,
    .window = 0xECEFF3,
    .panel = 0xFCFCFD,
    .raised = 0xE6EAF0,
    .line = 0xC9D0DA,
    .text = 0x1C222C,
    .quiet = 0x5A6575,
    .accent = 0x1A6ABD,
    .gpu = 0x117840,
    .transfer = 0x945E00,
    .cpu = 0x5F5BD0,
    .error = 0xC4303A,
    .channels = {0xD03A42, 0x178A4A, 0x1C6FC4, 0x6A7484},
};

}  // namespace warplight::render
