#include "compute/io/video/encoding.hpp"

#include "compute/core/facts/luma.hpp"

namespace warplight::io {
namespace {

using namespace std::string_view_literals;

constexpr int kQuality = 84;

std::string seconds_text(double seconds) { return fmt::format("{:.6f}", seconds); }

/// Keeps a file's sound in step with the frames that are written.
class Sound {
 public:
  Sound(const ContainerKind& kind, const Clip& clip, Output& output) : kind_(kind), clip_(clip) {
    const VideoFile* file = clip.file.get();
    if (file == nullptr || file->sound_streams.empty()) return;
    if (kind.sound_encoder == nullptr) {
      output.note(fmt::format("{} holds no sound; .mp4 keeps it", kind.name));
      return;
    }
    file_ = file;
    start_s_ = std::max(
        static_cast<double>(file->stamps.at(clip.first)) * file->time_base.value() - file->start_s,
        0.0);
    // An AVI's streams all start together.
    is_cut_ = clip.frames < std::ssize(file->stamps) || kind.encodes_with("mjpeg");
  }

  /// For how long it plays before the first frame.
  double lead_s() const { return is_cut_ ? 0 : start_s_; }

  Words input_and_streams() const {
    if (file_ == nullptr) return {"-map", "0"};
    Words words = file_->container.as_input() + Words{"-map", "0"};
    // Opus knows only these layouts.
    std::string filters = kind_.sound_encoder == "libopus"sv
                              ? "aformat=channel_layouts=mono|stereo|3.0|quad|5.0|5.1|6.1|7.1"
                              : "anull";
    if (is_cut_) {
      // A decoder needs a run-up after a seek. Silence fills in for sound that starts late.
      const double run_up_s = std::min(start_s_, 2.0);
      if (run_up_s < start_s_) words = Words{"-ss", seconds_text(start_s_ - run_up_s)} + words;
      filters += fmt::format(
          ",aresample=async=1:min_hard_comp=0.02:first_pts=0,atrim=start={}:duration={},asetpts="
          "PTS-STARTPTS",
          seconds_text(run_up_s), seconds_text(clip_.seconds()));
    }
    for (std::size_t i = 0; i < file_->sound_streams.size(); ++i) {
      // A copy can be cut only between its packets.
      const bool is_copied =
          !is_cut_ && std::ranges::count(kind_.sound_codecs, file_->sound_codecs[i]) > 0;
      words =
          words +
          Words{"-map", fmt::format("1:{}", file_->sound_streams[i]), fmt::format("-c:a:{}", i)} +
          (is_copied ? Words{"copy"}
                     : Words{kind_.sound_encoder, fmt::format("-filter:a:{}", i), filters});
    }
    return words + Words{"-max_muxing_queue_size", "65536"};
  }

 private:
  const ContainerKind& kind_;
  const Clip& clip_;
  const VideoFile* file_ = nullptr;  // Null if no sound is written.
  double start_s_ = 0;  // From the start of the file to the first frame that is written.
  bool is_cut_ = false;
};

Words tags_of(const Clip& clip, Output& output) {
  constexpr std::size_t kLongest = 4096;
  constexpr std::array kHarmless = {"title",     "artist", "comment",
                                    "copyright", "date",   "creation_time"};
  const KeptMetadata kept = output.options().metadata;
  Words words = {"-map_metadata:g", "-1", "-map_chapters", "-1"};
  if (!clip.file) return words;
  if (clip.file->has_subtitles) output.note("its subtitles are left out");
  for (const auto& [key, text] : clip.file->tags) {
    const bool is_location = key == "location" || key.ends_with(".iso6709");
    if (is_location && kept == KeptMetadata::keep) {
      output.note(
          "the camera's location is left out; --metadata all keeps it, as can Export options");
    } else if (kept != KeptMetadata::none &&
               (is_location || std::ranges::count(kHarmless, key) > 0)) {
      words = words +
              Words{"-metadata", (is_location ? "location" : key) + "=" + text.substr(0, kLongest)};
    }
  }
  return words;
}

/// No later frame says when the last one ends, and ffmpeg's guess knows nothing of a pause there.
Words holding_the_last_frame(const ContainerKind& kind, const Clip& clip) {
  const int end = clip.first + clip.frames;
  const double seconds = clip.seconds_before(end) - clip.seconds_before(end - 1);
  if (kind.encodes_with("gif"))
    return {"-final_delay",
            std::to_string(std::clamp<std::int64_t>(std::llround(100 * seconds), 2, UINT16_MAX))};
  const double before = clip.seconds_before(end - 1) - clip.seconds_before(clip.first);
  if (!clip.starts || seconds < 0.1 || before <= 0) return {};
  // As a share of the time before it, since the filter's TB is not the unit of its packets.
  return {"-bf", "0", "-bsf:v",
          fmt::format("setts=duration=if(eq(N\\,{})\\,(PTS-STARTPTS)*{:.9g}\\,DURATION)",
                      clip.frames - 1, seconds / before)};
}

VideoEncoding as_gif(const Shape& shape, Output& output) {
  output.note("GIF has 256 colours in a frame, and times in hundredths of a second");
  // A palette for each frame needs no second pass.
  return {
      .raw_name = std::array{"Y800"sv, "Y2\0\x08"sv, "RGB\x18"sv, "RGBA"sv}.at(shape.channels - 1),
      .arguments = {"-vf",
                    "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1"}};
}

VideoEncoding as_yuv(const ContainerKind& kind, const Value& first, const Clip& clip,
                     Output& output) {
  const Shape& shape = first.shape();
  const int quality = output.options().quality.value_or(kQuality);
  const PixelSpacing spacing = first.facts().placement.spacing.value_or(PixelSpacing{});
  const std::string aspect = fmt::format("setsar={:.9g}:1000,", spacing.x / spacing.y);
  if (kind.encodes_with("mjpeg")) {
    return {YuvCoding{.halves_x = false, .halves_y = false},
            "444P",
            {"-vf", aspect + "setparams=range=pc", "-pix_fmt", "yuvj444p", "-qmin", "1", "-q:v",
             std::to_string(1 + (100 - quality) / 8)}};
  }
  const bool is_odd = shape.cols % 2 != 0 || shape.rows % 2 != 0;
  const bool halves = !is_odd && quality < 100;
  const bool is_deep = shape.dtype == DType::u16;
  if (is_deep) output.note(fmt::format("{} gets 10 bits of the 16; .tif keeps all", kind.name));
  if (is_odd)
    output.note("its odd size takes full-resolution colour, which not every player can show");
  // The only profile that reaches here is the one that the source's tags stand for.
  const auto tag = [&](const std::string VideoFile::*name) {
    return first.facts().colour.profile && !(*clip.file.*name).empty() ? *clip.file.*name : "bt709";
  };
  const bool is_wide = tag(&VideoFile::primaries) == "bt2020";
  const YuvCoding coding{.red_share = is_wide ? 0.2627F : kRedLuma,
                         .blue_share = is_wide ? 0.0593F : kBlueLuma,
                         .is_full_range = false,
                         .bits = is_deep ? 10 : 8,
                         .halves_x = halves,
                         .halves_y = halves};
  const std::string colours = fmt::format(
      "setparams=range=tv:colorspace={}:color_primaries={}:color_trc={}",
      is_wide ? "bt2020nc" : "bt709", tag(&VideoFile::primaries), tag(&VideoFile::transfer));
  return {
      coding, is_deep ? (halves ? "Y3\x0b\x0a"sv : "Y3\0\x0a"sv) : (halves ? "I420"sv : "444P"sv),
      Words{"-vf", aspect + colours} +
          (kind.encodes_with("libx264")
               ? Words{"-preset", "veryfast", "-crf", std::to_string(std::min(101 - quality, 51))}
               : Words{"-cpu-used", "4", "-row-mt", "1", "-b:v", "0", "-crf",
                       std::to_string(std::min((100 - quality) * 3 / 2, 63))})};
}

}  // namespace

Timeline::Timeline(const ContainerKind& kind, const Clip& clip, double lead_s)
    : clip_(clip), tick_(clip.tick) {
  if (kind.encodes_with("gif")) {
    tick_ = {1, 100};
    least_ticks_ = 2;  // Players take a shorter time for a tenth of a second.
  } else if (kind.encodes_with("mjpeg") && clip.starts) {
    tick_ = {1, 1000};  // AVI stores an empty frame for each tick between two others.
  } else if (lead_s > 0) {
    // Ticks as long as a frame would round the lead away.
    tick_.denominator *= std::max<std::int64_t>(std::llround(tick_.value() * 4000), 1);
  }
}

std::int64_t Timeline::next() {
  const double seconds =
      clip_.seconds_before(clip_.first + given_) - clip_.seconds_before(clip_.first);
  return last_ = given_++ == 0 ? 0
                               : std::max<std::int64_t>(std::llround(seconds / tick_.value()),
                                                        last_ + least_ticks_);
}

bool Timeline::is_slowed() const {
  return clip_.frames_per_second() * tick_.value() * least_ticks_ > 1.01;
}

VideoEncoding encoding_for(const ContainerKind& kind, const Value& first, const Clip& clip,
                           Output& output) {
  VideoEncoding encoding =
      kind.encodes_with("gif") ? as_gif(first.shape(), output) : as_yuv(kind, first, clip, output);
  const Sound sound(kind, clip, output);
  const Fraction tick = encoding.timeline.emplace(kind, clip, sound.lead_s()).tick();
  if (encoding.timeline->is_slowed())
    output.note(
        fmt::format("{} cannot show frames so quickly, so it plays more slowly", kind.name));
  encoding.arguments =
      Words{"-nostdin", "-y",  "-xerror", "-itsoffset", seconds_text(sound.lead_s()),
            "-f",       "ivf", "-c:v",    "rawvideo",   "-i",
            "pipe:0"} +
      sound.input_and_streams() +
      Words{"-vsync",
            "passthrough",
            "-enc_time_base:v",
            fmt::format("{}:{}", tick.numerator, tick.denominator),
            "-c:v",
            kind.video_encoder} +
      encoding.arguments + holding_the_last_frame(kind, clip) + tags_of(clip, output) +
      Words{"-fflags", "+bitexact", "-f", kind.muxer};
  return encoding;
}

}  // namespace warplight::io
