#include "compute/core/facts/clip.hpp"

#include <algorithm>

#include "compute/core/error.hpp"

namespace warplight {

int Clip::frame_at(double seconds) const {
  const auto ticks = static_cast<std::int64_t>(std::floor(seconds / tick.value() + 1e-6));
  const std::int64_t frame =
      starts ? std::ranges::upper_bound(*starts, ticks) - starts->begin() - 1 : ticks;
  return static_cast<int>(std::clamp<std::int64_t>(frame, first, first + frames - 1));
}

int Clip::newest_after(int last) const {
  const int next = next_frame();
  return last + 1 < next ? next - 1 : next;
}

std::shared_ptr<const Clip> Clip::part(const Span& times) const {
  auto some = std::make_shared<Clip>(*this);
  some->first += times.first;
  some->frames = times.count;
  some->is_endless = is_endless && times.count == frames;
  return some;
}

std::string describe(const Shape& shape, const Facts& facts) {
  // Labels are stored as a matrix, but lie on an image, whose width comes first.
  if (facts.is_labels() && shape.kind == Kind::matrix && !shape.is_stack())
    return fmt::format("{}×{} {} labels", shape.cols, shape.rows, name_of(shape.dtype));
  if (!is_clip(shape, facts)) return describe(shape);
  const Clip& clip = *facts.clip;
  return fmt::format("{}, {} at {}{:.4g} a second", describe(shape.stacked(1, shape.planes)),
                     clip.is_endless ? "live frames" : fmt::format("{} frames", clip.frames),
                     clip.starts ? "about " : "", clip.frames_per_second());
}

std::vector<std::string> notes_on_frames(const Clip* clip) {
  if (clip == nullptr || clip->counts->resized == 0) return {};
  return {"the video changes its size, and every frame is scaled to that of the first"};
}

void require_end(const Facts& facts) {
  if (facts.clip && facts.clip->is_endless)
    throw Error(
        "a camera has no end; begin with a step such as pick:t=0-299, or pick:t=0 for one frame");
}

}  // namespace warplight
