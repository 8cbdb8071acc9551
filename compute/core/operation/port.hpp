#pragma once

#include <optional>

#include "compute/core/operation/call.hpp"

namespace warplight {

/// How much of a stack an operation takes at once. The engine runs it for each such unit.
enum class Unit : std::uint8_t { plane, volume, stack };

/// In pixels along X and Y, and in planes.
struct Reach {
  int pixels = 0;
  int planes = 0;

  Reach(int within_plane, int along_z = 0)  // NOLINT(google-explicit-constructor)
      : pixels(within_plane), planes(along_z) {}
  bool operator==(const Reach&) const = default;
};

/// One input of an operation: what it accepts, and how much of that it needs.
///
/// The engine converts what is close enough, as a timed row: a matrix to a one-channel image,
/// a one-channel image or a table of numbers to a matrix, a matrix to a table, and a type to a
/// wider one in `dtypes`.
struct Port {
  Kind kind = Kind::image;
  std::vector<DType> dtypes;
  /// A first input is optional for an operation that can also start a pipeline.
  bool optional = false;
  /// Where `with=` is absent, the pipeline's input stands in, moved onto the first input's grid.
  bool defaults_to_pipeline_input = false;
  /// Where it is not connected, it takes what the step before was given.
  bool defaults_to_earlier_input = false;
  /// It is read under the first input's objects, so even a named one is moved onto their grid.
  bool lies_under_first = false;
  /// It is a matrix that stands for an image, so no table will do.
  bool is_pixels = false;
  /// The variants take more than kKernelChannels at once.
  bool takes_any_channels = false;
  /// It takes any image or real matrix, with no conversion.
  bool takes_any_grid = false;
  /// Besides a sparse matrix it takes a table that lists edges. Given a result for each node, it
  /// takes the graph which that came from.
  bool is_graph = false;
  /// The key by which a step connects it. The catalog calls the first `in`, and the second `with`.
  /// Any further one is declared as `with.SOMETHING`.
  std::string name;
  /// An overload for volumes is the one that takes an image with a Z axis, unless `planes` is set.
  Unit unit = Unit::plane;
  /// How far away, at most, a pixel of it can change a result that keeps the grid. Where
  /// this is null or gives nothing, a result may depend on all of it.
  std::function<std::optional<Reach>(const Request&)> reach;

  Port reaching(decltype(reach) pixels) const {
    Port changed = *this;
    changed.reach = std::move(pixels);
    return changed;
  }
  Port taking(Unit at_once) const {
    Port changed = *this;
    changed.unit = at_once;
    return changed;
  }
};

inline Port image_input(std::vector<DType> dtypes = {DType::u8, DType::u16, DType::f32}) {
  return {Kind::image, std::move(dtypes)};
}
/// For results that depend on the pixel at their own place alone.
inline Port pixel_input() {
  return image_input().reaching([](const Request&) { return 0; });
}
inline Port grid_input() {
  Port port = image_input();
  port.takes_any_channels = port.takes_any_grid = true;
  return port;
}
inline Port matrix_input(std::vector<DType> dtypes = {DType::f32, DType::f64}) {
  return {Kind::matrix, std::move(dtypes)};
}
inline Port sparse_input(std::vector<DType> dtypes = {DType::f32, DType::f64}) {
  return {Kind::sparse, std::move(dtypes)};
}
inline Port table_input() { return {Kind::table, {DType::f64}}; }
inline Port graph_input() {
  return {.kind = Kind::sparse,
          .dtypes = {DType::f32, DType::f64, DType::c64, DType::c128},
          .is_graph = true};
}
inline Port under_first(Port input, std::string name = {}) {
  input.lies_under_first = true;
  input.name = std::move(name);
  return input;
}
inline Port optional(Port input) {
  input.optional = true;
  return input;
}

}  // namespace warplight
