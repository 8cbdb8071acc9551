#include "compute/io/video/decoders.hpp"

#include <cinttypes>
#include <deque>

#include "compute/core/device.hpp"
#include "compute/io/image/pixels.hpp"

namespace warplight::io {
namespace {

Words seeking(const VideoFile& video, int frame) {
  const int key = video.key_before(frame);
  if (key == 0) return {};
  const double seconds = static_cast<double>(video.stamps[key]) * video.time_base.value();
  return {"-seek_timestamp", "1", "-noaccurate_seek", "-ss", fmt::format("{:.6f}", seconds + 1e-6)};
}

/// An ffmpeg with two outputs of the same packets: their bytes, and a line about each.
class PacketStream {
 public:
  struct Packet {
    std::int64_t stamp = 0;
    std::size_t size = 0;
  };

  /// Both outputs get `both`, and then `for_lines` or `for_bytes`.
  PacketStream(const VideoFile& video, const Words& for_input, const Words& both,
               const Words& for_lines, const Words& for_bytes)
      : lines_(their_lines_),
        bytes_(their_bytes_),
        child_("ffmpeg",
               Words{"-nostdin", "-xerror", "-copyts", "-noautorotate"} + for_input +
                   video.container.as_input() + output_of(video) + both + for_lines +
                   Words{"-f", "framecrc", Ffmpeg::kOtherPipe} + output_of(video) + both +
                   for_bytes + Words{"-f", "rawvideo", "pipe:1"},
               {.output = their_bytes_.get(),
                .container = video.container.file->get(),
                .other = their_lines_.get()}) {
    their_lines_ = Descriptor();
    their_bytes_ = Descriptor();
  }

  /// Nothing at the end.
  std::optional<Packet> next(const Monitor& monitor) {
    while (const std::optional<std::string> line = lines_.read_line(monitor)) {
      Packet packet;
      // NOLINTNEXTLINE(cert-err34-c): ffmpeg has printed these from numbers of the same types
      if (std::sscanf(line->c_str(), "0, %*d, %" SCNd64 ", %*d, %zu", &packet.stamp,
                      &packet.size) == 2)
        return packet;
    }
    return std::nullopt;
  }

  void read(void* to, std::size_t count, const Monitor& monitor) {
    if (!bytes_.read(to, count, monitor)) throw early_end(monitor);
  }

  /// With several threads, ffmpeg may forget that it has patched a frame up, and only log that.
  void require_no_damage() const {
    const std::string log = child_.log();
    for (const char* sign : {"error while decoding", "cu_qp_delta", "CABAC_MAX_BIN"}) {
      if (const std::size_t at = log.find(sign); at != std::string::npos)
        throw Error("{}", Ffmpeg::Ending{.log = log.substr(at)}.reason());
    }
  }

  Error early_end(const Monitor& monitor) {
    bytes_.close();
    const Ffmpeg::Ending ending = child_.finish(monitor);
    return Error("{}", ending.log.empty() ? "it ends there" : ending.reason());
  }

 private:
  static Words output_of(const VideoFile& video) {
    return {"-map", "0:" + video.stream, "-flush_packets", "1"};
  }

  Descriptor their_lines_;
  Descriptor their_bytes_;
  Channel lines_;
  Channel bytes_;
  Ffmpeg child_;
};

/// Tells which of a decoder's pictures are the wanted frames.
class FrameOrder {
 public:
  FrameOrder(const VideoFile& video, int first)
      : video_(video), next_(first), to_skip_(video.is_counted ? first : 0) {}

  /// Throws if a frame is missing before it.
  bool takes(std::int64_t stamp) {
    if (next_ == std::ssize(video_.stamps) || to_skip_-- > 0) return false;
    if (!video_.is_counted && stamp < video_.stamps[next_]) return false;
    if (!video_.is_counted && stamp > video_.stamps[next_]) throw Error("that frame is missing");
    ++next_;
    return true;
  }

 private:
  const VideoFile& video_;
  int next_;
  int to_skip_;
};

class FfmpegReader final : public FrameReader {
 public:
  FfmpegReader(std::shared_ptr<const VideoFile> video, int first, bool seeks, FrameCounts& counts)
      : video_(std::move(video)),
        order_(*video_, first),
        counts_(counts),
        // The lines are about the first two rows of each frame, and so tell its own width.
        stream_(*video_, (seeks ? seeking(*video_, first) : Words{}) + video_->decoder,
                {"-vsync", "passthrough", "-enc_time_base",
                 fmt::format("{}:{}", video_->time_base.numerator, video_->time_base.denominator)},
                {"-vf", choosing(first) + ",crop=iw:min(ih\\,2):0:0:exact=1", "-noautoscale",
                 "-pix_fmt", "gray", "-c:v", "rawvideo"},
                {"-vf", choosing(first), "-s",
                 fmt::format("{}x{}", video_->picture.width, video_->picture.height), "-sws_flags",
                 "bicubic+accurate_rnd+full_chroma_int", "-pix_fmt", pixel_format()}) {}

  Storage next(const Monitor& monitor) override {
    const auto& [width, height, coding] = video_->picture;
    Shape stored = video_->frame_shape();
    stored.cols = width;
    stored.rows = height;
    const bool is_yuv = !video_->yuv_format.empty();
    const std::size_t size =
        is_yuv ? packed_bytes(width, height, coding) : static_cast<std::size_t>(stored.bytes());
    const Memory bytes = allocate_host(size);
    for (bool is_taken = false; !is_taken;) {
      const std::optional<PacketStream::Packet> packet = stream_.next(monitor);
      if (!packet) throw stream_.early_end(monitor);
      stream_.read(bytes->data, size, monitor);
      is_taken = order_.takes(packet->stamp);
      if (is_taken && std::cmp_not_equal(packet->size, width * std::min(height, 2)))
        ++counts_.resized;
    }
    stream_.require_no_damage();
    if (!is_yuv) return upright(from_packed_rows(stored, bytes->data), coding.orientation);
    Storage frame = Storage::allocate(video_->frame_shape());
    rgb_from_yuv(packed_planes(bytes->data, width, height, coding), frame.view());
    return frame;
  }

 private:
  std::string choosing(int first) const {
    return video_->is_counted ? "setpts=N"
                              : fmt::format("select=gte(pts\\,{})", video_->stamps[first]);
  }

  std::string pixel_format() const {
    if (!video_->yuv_format.empty()) return video_->yuv_format;
    if (video_->channels == 1) return video_->picture.coding.bits > 8 ? "gray16le" : "gray";
    if (video_->picture.coding.bits > 8) return video_->channels == 4 ? "rgba64le" : "rgb48le";
    return video_->channels == 4 ? "rgba" : "rgb24";
  }

  std::shared_ptr<const VideoFile> video_;
  FrameOrder order_;
  FrameCounts& counts_;
  PacketStream stream_;
};

/// ffmpeg only takes the packets out of their container.
class GpuReader final : public FrameReader {
 public:
  GpuReader(std::shared_ptr<const VideoFile> video, int first,
            std::unique_ptr<VideoDecoder> decoder)
      : video_(std::move(video)),
        order_(*video_, first),
        decoder_(std::move(decoder)),
        stream_(*video_, seeking(*video_, first),
                {"-c:v", "copy", "-bsf:v",
                 video_->gpu_codec == VideoCodec::h264 ? "h264_mp4toannexb" : "hevc_mp4toannexb"},
                {}, {}) {}

  Storage next(const Monitor& monitor) override {
    const VideoDecoder::Show show = [this](std::int64_t stamp, const auto& make) {
      if (order_.takes(stamp)) ready_.push_back(make());
    };
    while (ready_.empty()) {
      if (has_ended_) throw stream_.early_end(monitor);
      const std::optional<PacketStream::Packet> packet = stream_.next(monitor);
      has_ended_ = !packet;
      bytes_.resize(packet ? packet->size : 0);
      stream_.read(bytes_.data(), bytes_.size(), monitor);
      if (has_ended_ || !bytes_.empty()) decoder_->feed(bytes_, packet ? packet->stamp : 0, show);
    }
    Storage frame = std::move(ready_.front());
    ready_.pop_front();
    return frame;
  }

 private:
  std::shared_ptr<const VideoFile> video_;
  FrameOrder order_;
  std::unique_ptr<VideoDecoder> decoder_;
  PacketStream stream_;
  std::string bytes_;
  std::deque<Storage> ready_;
  bool has_ended_ = false;
};

}  // namespace

std::unique_ptr<FrameReader> read_with_ffmpeg(std::shared_ptr<const VideoFile> video, int first,
                                              bool seeks, FrameCounts& counts) {
  return std::make_unique<FfmpegReader>(std::move(video), first, seeks, counts);
}

std::unique_ptr<FrameReader> read_with_gpu(std::shared_ptr<const VideoFile> video, int first,
                                           const Device& gpu) {
  // Only stamps would show that the GPU had left out a frame.
  if (!video->gpu_codec || video->is_counted) return nullptr;
  std::unique_ptr<VideoDecoder> decoder = gpu.open_video_decoder(*video->gpu_codec, video->picture);
  if (!decoder) return nullptr;
  return std::make_unique<GpuReader>(std::move(video), first, std::move(decoder));
}

}  // namespace warplight::io
