#include "compute/io/video/write.hpp"

#include <numeric>

#include "compute/core/facts/look.hpp"
#include "compute/core/value/statistics.hpp"
#include "compute/io/image/fit.hpp"
#include "compute/io/image/pixels.hpp"
#include "compute/io/video/encoding.hpp"

namespace warplight::io {
namespace {

/// The times of a series that did not come from a video.
Clip clip_to_write(const Value& value, Output& output) {
  if (value.facts().clip) return *value.facts().clip;
  // A time lapse is not meant to be watched at the pace at which it was taken.
  const double step_s = value.facts().placement.time_step_s;
  if (step_s >= 1e-3 && step_s <= 1) {
    constexpr std::int64_t kPerSecond = 60'000;  // All the usual rates are whole in it.
    const std::int64_t step = std::llround(step_s * kPerSecond);
    const std::int64_t common = std::gcd(step, kPerSecond);
    return {.frames = value.shape().times, .tick = {step / common, kPerSecond / common}};
  }
  if (value.shape().times > 1) output.note("it plays at 25 frames a second");
  return {.frames = value.shape().times, .tick = {1, 25}};
}

/// A measurement is stretched to the range of all its frames, or it would flicker. A camera gives
/// its frames only once, so its first has to do.
std::optional<Look::Range> range_of(const Value& value, const Clip& clip, Output& output) {
  const Facts& facts = value.facts();
  if (facts.role != Role::measurement || value.shape().dtype == DType::u8 ||
      (facts.look && facts.look->range_is_depth))
    return std::nullopt;
  std::vector<ChannelStatistics> channels;
  const auto survey = [&](const Tile&, const ConstStorage& slab) { include(channels, slab); };
  if (clip.frames_kept == 0) output.each_slab(value, survey, 0, 2);
  if (clip.frames_kept > 0) survey({}, value.part(plane_of(value.shape(), 0, 0)).host());
  Look::Range range{channels.front().least, channels.front().most};
  for (const ChannelStatistics& channel : channels)
    range = {std::min(range.low, channel.least), std::max(range.high, channel.most)};
  const bool are_fractions = !is_integer(value.shape().dtype) && range.low >= 0 && range.high <= 1;
  return are_fractions
             ? Look::Range{0, 1}
             : Look::Range{range.low, range.high > range.low ? range.high : range.low + 1};
}

/// Frames go to ffmpeg as IVF, which is little more than a size and a time before each.
class Encoder {
 public:
  Encoder(const ContainerKind& kind, const Value& first, const Clip& clip, int file, Output& output)
      : clip_(clip),
        monitor_(output.options().monitor),
        encoding_(encoding_for(kind, first, clip, output)),
        frames_(theirs_),
        child_("ffmpeg", encoding_.arguments + Words{Ffmpeg::kOtherFile},
               {.input = theirs_.get(),
                .container = clip.file ? clip.file->container.file->get() : -1,
                .other = file}) {
    theirs_ = Descriptor();
    send("DKIF", 4);
    send(std::array<std::uint16_t, 2>{0, 32});
    send(encoding_.raw_name.data(), 4);
    send(std::array{static_cast<std::uint16_t>(first.shape().cols),
                    static_cast<std::uint16_t>(first.shape().rows)});
    send(std::array<std::uint32_t, 4>{
        static_cast<std::uint32_t>(encoding_.timeline->tick().denominator),
        static_cast<std::uint32_t>(encoding_.timeline->tick().numerator),
        static_cast<std::uint32_t>(clip.frames), 0});
  }

  void add(const ConstView& frame) {
    packed_.clear();
    if (encoding_.coding) {
      packed_.resize(packed_bytes(frame.width, frame.height, *encoding_.coding));
      yuv_from_rgb(frame, *encoding_.coding, packed_.data());
    }
    for (int y = 0; y < frame.height && !encoding_.coding; ++y)
      packed_.insert(packed_.end(), frame.row(y), frame.row(y) + row_bytes(frame));
    send(static_cast<std::uint32_t>(packed_.size()));
    send(encoding_.timeline->next());
    send(packed_.data(), packed_.size());
    ++written_;
  }

  void finish() {
    frames_.close();
    const Ffmpeg::Ending ending = child_.finish(monitor_);
    // Some versions report a failure to write the end of the file, and still call it a success.
    if (!ending.is_good || ending.log.find("Error ") != std::string::npos) throw failure(ending);
  }

 private:
  Error failure(const Ffmpeg::Ending& ending) const {
    if (ending.log.find("No space left") != std::string::npos ||
        ending.log.find("quota") != std::string::npos)
      return Error("cannot write it: the disk is full; free space or save elsewhere");
    return Error("ffmpeg could not write it, after {} of {} frames: {}", written_, clip_.frames,
                 ending.reason());
  }

  void send(const void* bytes, std::size_t count) {
    if (!frames_.write(bytes, count, monitor_)) throw failure(child_.finish(monitor_));
  }
  template <class Numbers>
  void send(const Numbers& numbers) {
    send(&numbers, sizeof numbers);
  }

  const Clip& clip_;
  const Monitor& monitor_;
  VideoEncoding encoding_;
  Descriptor theirs_;
  Channel frames_;
  Ffmpeg child_;
  std::vector<std::byte> packed_;
  int written_ = 0;
};

}  // namespace

void write_video(const ContainerKind& kind, const Value& value, Output& output) {
  const Shape& shape = value.shape();
  const Clip clip = clip_to_write(value, output);
  const bool can_be_deep = kind.encodes_with("libx264") || kind.encodes_with("libvpx-vp9");
  // Floats would ask for 16 bits, and most players show only 8.
  IntegerFormat format{
      .name = kind.name,
      .deepest = can_be_deep && shape.dtype == DType::u16 ? DType::u16 : DType::u8,
      .has_alpha = kind.encodes_with("gif"),
      .has_profile = can_be_deep && clip.file && clip.file->profile == value.facts().colour.profile,
      .is_lossy = true,
      .longest_side = 16'384};
  Facts facts = value.facts();
  const std::optional<Look::Range> range = range_of(value, clip, output);
  if (range)
    facts.look = std::make_shared<const Look>(Look{.range = range, .range_is_depth = true});

  output.write_by_descriptor([&](int file) {
    std::optional<Encoder> encoder;
    const auto add_frames = [&](const Tile& tile, const ConstStorage& slab) {
      if (tile.rows.count < shape.rows) throw Error("one frame is too large for the memory");
      for (int time = tile.times.first; time < tile.times.end(); ++time) {
        // What is lost of the first frame is lost of all.
        Output unheard(std::string(), {});
        const Value frame =
            fit_to(format, Value(*slab.shared(tile, plane_of(shape, time, 0)), facts),
                   encoder ? unheard : output);
        if (!encoder) encoder.emplace(kind, frame, clip, file, output);
        format.skips_survey = true;
        encoder->add(frame.host().view());
      }
    };
    const int pass = range && clip.frames_kept == 0 ? 1 : 0;
    output.each_slab(value, add_frames, pass, pass + 1);
    encoder->finish();
  });
}

}  // namespace warplight::io
