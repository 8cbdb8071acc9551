#pragma once

#include <functional>

#include "compute/core/facts/facts.hpp"

namespace warplight {

class Request;

/// Where the pixels of a geometric step's result come from.
struct Movement {
  std::optional<AffineMap> to_input;  ///< Absent if straight lines bend, or parallel ones meet.
  bool blends = false;                ///< Some pixel is a mixture of several.
  std::string
      channel_key;  ///< A setting that only chooses channels, and so is no part of the move.
};

/// What an operation does to the facts of its first input. The engine applies this to every result,
/// so a layout states only what is new: a size, an alpha channel, a table's columns.
struct Effects {
  /// Decides the placement, the notes of origin and the row identity.
  enum class Grid : std::uint8_t {
    made,   ///< The result has cells of its own, and nothing of the input's place.
    kept,   ///< Each cell lies where it lay.
    moved,  ///< The cells move as `movement` says.
  };
  /// Decides the role, the colour and the look.
  enum class Numbers : std::uint8_t {
    stated,     ///< As the layout says.
    described,  ///< The same, and so are the channels' names and the look.
    picked,     ///< Each is one of the input's, so masks and labels stay what they are.
    blended,    ///< Each mixes its neighbours, on the input's scale.
    toned,      ///< Each is on a new scale.
    negated,    ///< As toned, but a mask stays one.
    measured,   ///< They are a new quantity.
    mask,
    labels,
  };
  /// Decides the channels' names and colours, and how an image of many channels is run.
  enum class Channels : std::uint8_t {
    together,  ///< A result depends on several of them.
    apart,     ///< Each channel of the result comes from the same one of the input.
    /// Together where they are colours. Those that have names, or are too many, go one by one.
    as_colours,
  };

  Grid grid = Grid::made;
  Numbers numbers = Numbers::stated;
  Channels channels = Channels::together;
  std::function<Movement(const Request&)> movement;
};

/// For an operation that gives a number for each sample of its input, from that sample's channel.
inline Effects each_channel(Effects::Numbers numbers) {
  return {Effects::Grid::kept, numbers, Effects::Channels::apart};
}

/// For an operation that gives a result for each pixel or element, from all of its channels.
inline Effects each_pixel(Effects::Numbers numbers) {
  return {Effects::Grid::kept, numbers, Effects::Channels::together};
}

/// For an operation that treats the colours of a pixel alike, and leaves their number as it is.
inline Effects each_colour(Effects::Numbers numbers) {
  return {Effects::Grid::kept, numbers, Effects::Channels::as_colours};
}

/// For a geometric operation.
inline Effects moves_pixels(std::function<Movement(const Request&)> movement) {
  return {Effects::Grid::moved, Effects::Numbers::picked, Effects::Channels::apart,
          std::move(movement)};
}

}  // namespace warplight
