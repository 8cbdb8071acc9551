#include <list>

#include "compute/core/device.hpp"
#include "compute/io/format.hpp"
#include "compute/io/image/pixels.hpp"
#include "compute/io/video/cursor.hpp"
#include "compute/io/video/frame_source.hpp"
#include "compute/io/video/write.hpp"

namespace warplight::io {
namespace {

/// Several readers may be at different places at once, such as the picture on show, the CPU's side
/// of a race and an export. Each keeps to the cursor that is nearest before it.
class VideoSource final : public FrameSource {
 public:
  VideoSource(const ProbedVideo& video, const Input& input)
      : FrameSource(video.file->frame_shape().stacked(video.clip.frames, 1)),
        video_(video.file),
        counts_(video.clip.counts),
        input_(input.twin()) {}

 private:
  struct Place {
    Location location;
    int furthest = 0;  ///< That has been asked of it since it last went back.
    std::mutex mutex;
    Cursor cursor;
  };

  ConstStorage frame(int time, Device* device, const Monitor& monitor) const override {
    const std::shared_ptr<Place> place =
        place_for(time, device != nullptr ? device->location() : Location::host);
    const std::scoped_lock lock(place->mutex);
    return naming(input_->name(), nullptr, [&] {
      input_->require_unchanged();
      return place->cursor.frame(time, device, monitor);
    });
  }

  std::shared_ptr<Place> place_for(int time, Location location) const {
    constexpr std::size_t kMostPlaces = 3;
    const std::scoped_lock lock(mutex_);
    const auto distance = [&](const std::shared_ptr<Place>& place) {
      const int ahead = time - place->furthest;
      const bool has_it = ahead <= 0 && -ahead < place->cursor.frames_kept() &&
                          (location == place->location || location == Location::host);
      const bool leads_to_it =
          ahead > 0 && location == place->location && is_on_the_way(*video_, place->furthest, time);
      return has_it ? 0 : leads_to_it ? ahead : INT32_MAX;
    };
    const auto nearest = std::ranges::min_element(places_, {}, distance);
    if (nearest != places_.end() && distance(*nearest) < INT32_MAX) {
      places_.splice(places_.begin(), places_, nearest);
    } else {
      if (places_.size() == kMostPlaces) places_.pop_back();
      places_.emplace_front(new Place{.location = location, .cursor = {video_, counts_}});
    }
    places_.front()->furthest = std::max(places_.front()->furthest, time);
    return places_.front();
  }

  std::shared_ptr<const VideoFile> video_;
  std::shared_ptr<FrameCounts> counts_;
  std::shared_ptr<const Input> input_;
  mutable std::mutex mutex_;
  mutable std::list<std::shared_ptr<Place>> places_;  // The most recently used first.
};

Stack open_video(const ContainerKind& kind, Input& input) {
  ProbedVideo video = probe_video(kind, input);
  const Monitor monitor{input.options().stop};
  if (video.file->channels == 4) {
    // Every GIF could be transparent, and one that starts opaque stays so.
    const bool is_opaque =
        kind.demuxer == std::string_view("gif") &&
        finish_image(read_with_ffmpeg(video.file, 0, false, *video.clip.counts)->next(monitor))
                .facts()
                .alpha == Alpha::opaque;
    if (is_opaque) video.file->channels = 3;
    if (!is_opaque) video.facts.alpha = Alpha::straight;
  }
  video.clip.file = video.file;
  input.state_role();
  const Value all =
      clip_value(std::make_shared<const VideoSource>(video, input), video.clip, video.facts);
  return {.pages = all.shape().times,
          .read =
              [all, facts = video.facts, monitor](int page) {
                return all.part(plane_of(all.shape(), page - 1, 0), monitor).with_facts(facts);
              },
          .clip = all,
          .order = PageOrder::of("T", std::array<std::int64_t, 1>{all.shape().times},
                                 PageOrder::Naming::settled)};
}

template <std::size_t Index>
Format format_numbered() {
  const ContainerKind& kind = container_kinds().at(Index);
  return {.info = {.name = kind.name,
                   .extensions = kind.extensions,
                   .writable = {Kind::image, Kind::matrix},
                   .is_video = true},
          .recognises = kind.recognises,
          .open_stack = [](Input& input) { return open_video(container_kinds()[Index], input); },
          .write = [](const Value& value,
                      Output& output) { write_video(container_kinds()[Index], value, output); }};
}

}  // namespace

std::vector<Format> video_formats() {
  return {format_numbered<0>(), format_numbered<1>(), format_numbered<2>(),
          format_numbered<3>(), format_numbered<4>(), format_numbered<5>()};
}

}  // namespace warplight::io
