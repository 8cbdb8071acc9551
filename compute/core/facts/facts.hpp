#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "compute/core/facts/alpha.hpp"
#include "compute/core/facts/placement.hpp"

namespace warplight {

// Each of these has a header of its own, for the few files that look inside it.
class Value;
struct Clip;
struct Column;
struct PlotHint;
struct Look;
struct Model;
struct Origin;
struct RowOrder;

using Names = std::shared_ptr<const std::vector<std::string>>;

/// What the numbers of a grid stand for.
enum class Role : std::uint8_t {
  picture,      ///< Light between black and a white, in a colour space. It clips at both.
  measurement,  ///< Counts, heights or distances, with no white. Also any matrix or table.
  mask,         ///< Zero for background, and one other number for the objects.
  labels,       ///< Zero for background, and each object's own number.
};

constexpr const char* name_of(Role role) {
  constexpr const char* kNames[] = {"picture", "measurement", "mask", "labels"};
  return kNames[static_cast<int>(role)];
}

/// Whether the numbers name things, so that one between two of them means nothing.
constexpr bool is_categorical(Role role) { return role == Role::mask || role == Role::labels; }

/// The colours that a picture's numbers stand for.
struct ColourSpace {
  bool is_linear = false;  ///< Proportional to light, where others are encoded for a screen.
  /// An ICC profile. Without one, the primaries are those of sRGB, and so is any encoding.
  std::shared_ptr<const std::vector<std::uint8_t>> profile;
};

/// Which of the user's rows each row of a matrix or table is.
struct RowIdentity {
  Names labels;  ///< One for each row, such as a node's id; or null.
  /// Set once a square matrix's rows and columns have left the user's order.
  std::shared_ptr<const RowOrder> order;
};

/// What the numbers of a value mean. Copies share the bulky parts. An operation's Effects say what
/// becomes of each fact.
struct Facts {
  Role role = Role::picture;
  /// A step has mixed or shaded the numbers, so equal ones do not mark an object.
  bool is_shaded = false;
  Alpha alpha = Alpha::none;
  Names channel_names;  ///< One for each channel, or null.
  ColourSpace colour;
  Placement placement;
  std::shared_ptr<const Look> look;      ///< How its file would have it shown, or null.
  std::shared_ptr<const Origin> origin;  ///< What its file said besides the numbers, or null.
  std::shared_ptr<const Clip> clip;      ///< Set if its T axis is that of a video or a camera.
  RowIdentity rows;
  std::shared_ptr<const std::vector<Column>> columns;  ///< Set for every table.
  /// The b of A·x = b, where the matrix's file came with one.
  std::shared_ptr<const Value> right_hand_side;
  /// How the step that made it would have it drawn, or null.
  std::shared_ptr<const PlotHint> plot_hint;
  /// Set for the table that stands for a model, and for a table of examples for one.
  std::shared_ptr<const Model> model;

  bool is_labels() const { return role == Role::labels; }
  /// Whether it is a picture whose numbers are encoded for a screen.
  bool is_encoded() const { return role != Role::measurement && !colour.is_linear; }
};

}  // namespace warplight
