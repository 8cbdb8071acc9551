#include "compute/io/video/probe.hpp"

#include <charconv>
#include <cinttypes>

#include <nlohmann/json.hpp>

#include "compute/core/text/text.hpp"
#include "compute/io/video/pixel_formats.hpp"

namespace warplight::io {
namespace {

using Json = nlohmann::json;

Ffmpeg::Ending ask_ffprobe(const Container& container, const Words& questions, const Input& input,
                           const std::function<void(const std::string&)>& hear) {
  const Monitor monitor{input.options().stop};
  Descriptor theirs;
  Channel answers(theirs);
  Ffmpeg child("ffprobe", questions + container.as_input(),
               {.output = theirs.get(), .container = container.file->get()});
  theirs = Descriptor();
  while (const std::optional<std::string> line = answers.read_line(monitor)) hear(*line);
  return child.finish(monitor);
}

/// The number after `key` in a line such as "packet|pts=512|flags=K_". Nothing for N/A.
std::optional<std::int64_t> number_after(std::string_view key, std::string_view line) {
  const std::size_t at = line.find(key);
  std::int64_t number = 0;
  if (at == std::string_view::npos ||
      std::from_chars(line.data() + at + key.size(), line.data() + line.size(), number).ec !=
          std::errc())
    return std::nullopt;
  return std::clamp(number, -(std::int64_t{1} << 60), std::int64_t{1} << 60);
}

std::optional<Fraction> fraction_in(const Json& stream, const char* key) {
  const std::string text = stream.value(key, "");
  Fraction found{0, 0};
  std::sscanf(text.c_str(), "%10" SCNd64 "%*[/:]%10" SCNd64, &found.numerator,  // NOLINT(cert-*)
              &found.denominator);
  return found.numerator > 0 && found.denominator > 0 ? std::optional(found) : std::nullopt;
}

struct Listing {
  std::int64_t last_duration = 0;
  bool leaves_doubt = false;  ///< Some packet may be no frame, or only half of one.
  Ffmpeg::Ending ending;
};

Listing list_packets(VideoFile& video, Input& input) {
  Listing listing;
  std::vector<std::int64_t>& key_stamps = video.key_stamps;
  std::int64_t latest = INT64_MIN;
  const auto hear = [&](const std::string& line) {
    if (!line.starts_with("packet|")) return;
    const std::string flags = line.substr(line.find("flags=") + 6, 2);
    const std::optional<std::int64_t> stamp = number_after("|pts=", line);
    video.is_counted |= !stamp;
    if (stamp && flags.starts_with('K')) key_stamps.push_back(*stamp);
    if (const auto place = number_after("|pos=", line))
      input.progress(
          std::min(static_cast<double>(*place) / static_cast<double>(input.size()), 1.0));
    if (flags.ends_with('D')) return;  // An edit has cut it out, though later frames may need it.
    video.stamps.push_back(stamp.value_or(0));
    listing.leaves_doubt |= key_stamps.empty() || video.stamps.back() < key_stamps.front();
    if (video.stamps.back() < latest) return;
    latest = video.stamps.back();
    listing.last_duration = number_after("|duration=", line).value_or(0);
  };
  listing.ending = ask_ffprobe(video.container,
                               {"-select_streams", video.stream, "-show_entries",
                                "packet=pts,duration,pos,flags", "-of", "compact"},
                               input, hear);
  std::ranges::sort(video.stamps);
  video.is_counted |= std::ranges::adjacent_find(video.stamps) != video.stamps.end();
  std::ranges::sort(key_stamps);
  return listing;
}

/// Takes the stamps from the decoder. It has none for the last frames of some files.
void list_frames(VideoFile& video, Input& input) {
  std::vector<std::int64_t>& stamps = video.stamps;
  const auto packets = static_cast<double>(std::exchange(stamps, {}).size());
  std::int64_t gap = 1;
  const auto hear = [&](const std::string& line) {
    if (!line.starts_with("frame|")) return;
    const std::optional<std::int64_t> stamp = number_after("timestamp=", line);
    const bool follows = stamp && (stamps.empty() || *stamp > stamps.back());
    video.is_counted |= !follows;
    if (follows && !stamps.empty()) gap = std::min<std::int64_t>(*stamp - stamps.back(), INT32_MAX);
    stamps.push_back(follows ? *stamp : stamps.empty() ? 0 : stamps.back() + gap);
    input.progress(std::min(static_cast<double>(stamps.size()) / packets, 1.0));
  };
  ask_ffprobe(video.container,
              {"-threads", "0", "-select_streams", video.stream, "-show_entries",
               "frame=best_effort_timestamp", "-of", "compact"},
              input, hear);
  if (video.is_counted) video.key_stamps.clear();
}

/// A steady rate is kept as such, since a container may have rounded its stamps to milliseconds.
Clip clip_of(const VideoFile& video, const Json& stream, std::int64_t last_duration) {
  auto starts = std::make_shared<std::vector<std::int64_t>>();
  for (const std::int64_t stamp : video.stamps) starts->push_back(stamp - video.stamps.front());
  const int frames = static_cast<int>(starts->size());
  for (const char* key : {"r_frame_rate", "avg_frame_rate"}) {
    const std::optional<Fraction> rate = fraction_in(stream, key);
    if (!rate) continue;
    const double ticks = 1 / rate->value() / video.time_base.value();
    const auto is_on_time = [&](const std::int64_t& start) {
      return std::abs(static_cast<double>(start) - static_cast<double>(&start - starts->data()) *
                                                       ticks) <= std::min(1.0, ticks / 4);
    };
    if (std::ranges::all_of(*starts, is_on_time) &&
        static_cast<double>(last_duration) < 2.5 * ticks)
      return {.frames = frames, .tick = {rate->denominator, rate->numerator}};
  }
  const std::int64_t last_gap = frames > 1 ? starts->back() - (*starts)[frames - 2] : 1;
  starts->push_back(starts->back() + (last_duration > 1 ? last_duration : last_gap));
  return {.frames = frames, .tick = video.time_base, .starts = starts};
}

/// The matrix [a b; c d] takes the stored pixel (p, q) to (a·p + c·q, b·p + d·q).
int orientation_of(const Json& stream, Input& input) {
  for (const Json& side : stream.value("side_data_list", Json::array())) {
    int a = 0;
    int b = 0;
    int c = 0;
    int d = 0;
    // NOLINTNEXTLINE(cert-err34-c): ffprobe has printed these from ints
    if (std::sscanf(side.value("displaymatrix", "").c_str(), " %*x: %d %d %*d %*x: %d %d", &a, &b,
                    &c, &d) != 4)
      continue;
    if (a != 0 && b != 0) input.note("its slanted rotation is rounded to a quarter turn");
    if (std::llabs(a) >= std::llabs(b)) return d >= 0 ? (a >= 0 ? 1 : 2) : (a < 0 ? 3 : 4);
    return b > 0 ? (c > 0 ? 5 : 6) : (c < 0 ? 7 : 8);
  }
  return 1;
}

/// Returns the first stream of moving pictures.
Json read_header(VideoFile& video, bool is_cut_off, Input& input) {
  std::string text;
  const Ffmpeg::Ending ending =
      ask_ffprobe(video.container, {"-show_streams", "-show_format", "-of", "json"}, input,
                  [&](const std::string& line) { text += line; });
  const Json all = Json::parse(text, nullptr, false);
  if (!ending.is_good || !all.contains("streams") || all["streams"].empty()) {
    if (!is_cut_off && ending.log.find("moov atom not found") == std::string::npos)
      throw damaged_error("video", ending.reason());
    throw Error(
        "the video is cut off after {}, before its index, so no frame can be read; copy it again, "
        "or wait until it is completely written",
        bytes_text(static_cast<double>(input.size())));
  }
  Json chosen;
  for (const Json& stream : all["streams"]) {
    const std::string kind = stream.value("codec_type", "");
    if (kind == "audio" && stream.contains("codec_name")) {
      // MP4 does not take MP3 at the lowest rates, so that goes by another name and is not copied.
      const bool is_low = parse_number(stream.value("sample_rate", "0")).value_or(0) < 16'000;
      video.sound_codecs.push_back(stream["codec_name"] == "mp3" && is_low ? "low mp3"
                                                                           : stream["codec_name"]);
      video.sound_streams.push_back(stream["index"]);
    }
    video.has_subtitles |= kind == "subtitle";
    if (kind != "video" || stream.value("/disposition/attached_pic"_json_pointer, 0) != 0) continue;
    if (!chosen.is_null()) input.note("it has several video streams, and the first is read");
    if (chosen.is_null()) chosen = stream;
  }
  if (chosen.is_null()) throw Error("it holds no pictures, only sound or other data");
  const Json tags = all.value("/format/tags"_json_pointer, Json::object());
  for (const auto& [key, tag] : tags.items()) video.tags[lower_case(key)] = tag;
  video.start_s = parse_number(all.value("/format/start_time"_json_pointer, "0")).value_or(0);
  return chosen;
}

}  // namespace

Shape VideoFile::frame_shape() const {
  const Shape rgb = picture.shape();
  return Shape::image(rgb.dtype, rgb.cols, rgb.rows, channels);
}

int VideoFile::key_before(int frame) const {
  const auto after = std::ranges::upper_bound(key_stamps, stamps.at(frame));
  if (after == key_stamps.begin()) return 0;
  return static_cast<int>(std::ranges::lower_bound(stamps, after[-1]) - stamps.begin());
}

ProbedVideo probe_video(const ContainerKind& kind, Input& input) {
  const auto video = std::make_shared<VideoFile>(VideoFile{{input.as_file(), kind.demuxer}});
  const bool is_cut_off = kind.is_cut_off(input);
  const Json stream = read_header(*video, is_cut_off, input);
  video->stream = std::to_string(stream.value("index", 0));
  video->time_base = fraction_in(stream, "time_base").value_or(Fraction{1, 1000});

  input.begin_share(0.5);
  const Listing listing = list_packets(*video, input);
  if (is_cut_off || listing.ending.log.find("ended prematurely") != std::string::npos) {
    const std::string all = stream.value("nb_frames", "");
    throw Error(
        "the video is cut off after {}{} frames; copy it again, or wait until it is completely "
        "written",
        video->stamps.size(),
        all.empty() || kind.demuxer != std::string("mov") ? "" : " of " + all);
  }
  // Matroska's reader goes on past a damaged part, and only says so.
  if (!listing.ending.is_good || listing.ending.log.find("[matroska") != std::string::npos)
    throw damaged_error("video", listing.ending.reason());

  const std::string codec = stream.value("codec_name", "unknown");
  const std::string fields = stream.value("field_order", "progressive");
  if (!stream.contains("pix_fmt") && !video->stamps.empty())
    throw Error("ffmpeg cannot decode its pictures, whose codec is {}", printable(codec));
  const bool is_interlaced = fields != "progressive" && fields != "unknown";
  if (is_interlaced) input.note("it is interlaced, and each frame keeps both of its fields");
  input.begin_share(1);
  // VP8 has packets that are never shown.
  if (listing.leaves_doubt || video->is_counted || is_interlaced || codec == "vp8")
    list_frames(*video, input);
  if (video->stamps.empty()) throw Error("it holds no frames");
  if (codec == "h264") video->gpu_codec = VideoCodec::h264;
  if (codec == "hevc") video->gpu_codec = VideoCodec::hevc;

  video->picture = {stream.value("width", 0), stream.value("height", 0)};
  const auto named = [&](const char* key) {
    const std::string name = stream.value(key, "");
    return name == "unknown" || name == "unspecified" || name == "reserved" ? "" : name;
  };
  // WebM keeps transparency beside the pictures, where only libvpx looks.
  const Json tags = stream.value("tags", Json::object());
  if (codec.starts_with("vp") &&
      (tags.value("alpha_mode", "") == "1" || tags.value("ALPHA_MODE", "") == "1"))
    video->decoder = {"-c:v", codec == "vp8" ? "libvpx" : "libvpx-vp9"};
  describe_pixels({video->decoder.empty() ? named("pix_fmt") : "yuva420p", named("color_space"),
                   named("color_range"), named("chroma_location"), named("color_primaries"),
                   named("color_transfer")},
                  *video, input);
  const int orientation = video->picture.coding.orientation = orientation_of(stream, input);

  Facts facts{.colour = {.profile = video->profile}};
  if (const double wide = fraction_in(stream, "sample_aspect_ratio").value_or(Fraction{}).value();
      wide != 1)
    facts.placement.spacing = orientation < 5 ? PixelSpacing{wide, 1} : PixelSpacing{1, wide};
  return {video, clip_of(*video, stream, listing.last_duration), facts};
}

}  // namespace warplight::io
