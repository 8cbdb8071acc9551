#pragma once

// What an EXR's header holds besides the layout of its pixels.

#include <ImfHeader.h>

#include "compute/io/input.hpp"
#include "compute/io/output.hpp"

namespace warplight::io {

struct ExrChannels {
  std::vector<std::string> names;  ///< As the file has them, in the image's order.
  Facts facts;
};

/// Every channel, with the colours first; or the colours or the one channel that the input's
/// options ask for as a variable.
ExrChannels channels_in(const Imf::Header& header, Input& input);

/// Adds the primaries, the notes of origin and our own statement.
void read_attributes(const Imf::Header& header, const Shape& shape, Facts& facts, Input& input);

/// Gives `header` the channels and attributes of `image`, and returns the channels' names.
std::vector<std::string> describe_in(Imf::Header& header, const Value& image, Output& output);

}  // namespace warplight::io
