#pragma once

#include "app/presenter/slide.hpp"
#include "compute/core/device.hpp"

namespace warplight::presenter {

using Talk = std::vector<Slide>;

/// Every slide of every scene, sized for `gpu`, which is null where there is none.
Talk all_scenes(const DeviceInfo* gpu);

/// "race" for "race/nbody".
std::string scene_of(const Slide& slide);

/// An operand is a session, or `SCENE` or `SCENE/SLIDE` and perhaps `:control=value,…`. A caption
/// that is not empty replaces the notices of its operand. Throws UsageError for what names nothing,
/// and Error for a session that cannot be read.
Talk talk_of(std::span<const std::string> operands, std::span<const std::string> captions,
             const DeviceInfo* gpu);

}  // namespace warplight::presenter
