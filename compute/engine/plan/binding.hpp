#pragma once

#include "compute/core/operation/catalog.hpp"

namespace warplight::engine {

/// All that planning may know of a value.
Layout description_of(const Value& value);
std::vector<Layout> descriptions_of(std::span<const Value> values);

/// A step matched to its data: the overload that fits, and the request as its variants will see it.
struct Binding {
  const Operation* operation = nullptr;
  Request request;
  Settings settings;
  /// Set where the first input arrives multiplied by its alpha: the type that the result returns
  /// to.
  std::optional<DType> unweighted_type;
  /// The first input is i32 labels, for variants that only pick among f32 pixels. They get the
  /// labels' bits, which keep their order and stay exact past 2^24.
  bool picks_labels = false;
  /// The request is for one part of the images: a plane or a volume, with some of the channels.
  bool runs_in_parts = false;
  /// The request has all the planes as one tall image, since each pixel is taken alone.
  bool is_flattened = false;
};

/// Picks the overload that needs the least conversion. Throws Error, naming the step that would
/// help, if none fits.
Binding bind_step(const Catalog& catalog, const Step& step, std::span<const Layout> inputs);

Binding bind_step(const Operation& operation, const Settings& settings,
                  std::span<const Layout> inputs);

/// The variant called `wanted`, or the fastest that applies for "auto". `gpu` is null on the CPU.
/// Adds a note where that is not what was asked for, and throws where a named variant cannot run.
const Variant& choose_variant(const Binding& binding, const std::string& wanted,
                              const DeviceInfo* gpu, std::vector<std::string>& notes);

/// The facts of a result: those that its layout states, and those of `input`, the step's first, as
/// the operation's Effects change them.
Facts facts_after(const Binding& binding, const Layout& input, const Layout& result);

}  // namespace warplight::engine
