#pragma once

#include "app/presenter/slide.hpp"
#include "app/session/talk_file.hpp"
#include "compute/core/device.hpp"

namespace warplight::presenter {

using Talk = std::vector<Slide>;

/// Every slide of every scene, sized for `gpu`, which is null where there is none.
Talk all_scenes(const DeviceInfo* gpu);

/// "race" for "race/nbody".
std::string scene_of(const Slide& slide);

/// What the command line asks for. An operand is a talk's file, or what one of its items shows;
/// with none it is every scene. A caption that is not empty replaces the notices of its operand.
session::TalkFile outline_of(std::span<const std::string> operands,
                             std::span<const std::string> captions);

/// A scene is `SCENE` or `SCENE/SLIDE`, and perhaps `:control=value,…`. `inputs` go to each slide
/// that takes their kind, and has none of its own. Throws UsageError for what names nothing, and
/// Error for a file that cannot be read or that no slide takes.
Talk talk_of(const session::TalkFile& outline, std::span<const std::string> inputs,
             const DeviceInfo* gpu);

/// Each item that has no input gets the first that any of its slides takes. Throws as talk_of does.
session::TalkFile with_inputs(session::TalkFile outline, std::span<const std::string> inputs);

}  // namespace warplight::presenter
