#include <algorithm>

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>

#include "compute/io/bytes.hpp"
#include "compute/io/format.hpp"
#include "compute/io/image/exr/attributes.hpp"
#include "compute/io/image/fit.hpp"
#include "compute/io/image/pixels.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

class InputStream : public Imf::IStream {
 public:
  explicit InputStream(const Input& input) : Imf::IStream(input.name().c_str()), input_(input) {}

  bool read(char* to, int count) override {
    if (count < 0 || input_.read_some(position_, to, count) != static_cast<std::size_t>(count)) {
      ended_early_ = true;
      throw Iex::InputExc("early end of file");
    }
    position_ += count;
    return position_ < input_.size();
  }
  std::uint64_t tellg() override { return position_; }
  void seekg(std::uint64_t position) override { position_ = position; }

  // Runs `work`, turning OpenEXR's exceptions into ours.
  template <class Work>
  auto translating(const Work& work) const {
    try {
      return work();
    } catch (const Iex::BaseExc& error) {
      throw ended_early_ ? truncated_error() : damaged_error("EXR", error.what());
    } catch (const std::logic_error& error) {
      throw damaged_error("EXR", error.what());
    }
  }

 private:
  const Input& input_;
  std::uint64_t position_ = 0;
  bool ended_early_ = false;
};

class OutputStream : public Imf::OStream {
 public:
  explicit OutputStream(Output& output) : Imf::OStream("EXR"), output_(output) {}

  void write(const char* bytes, int count) override { output_.write(bytes, count); }
  std::uint64_t tellp() override { return output_.position(); }
  void seekp(std::uint64_t position) override { output_.seek(position); }

 private:
  Output& output_;
};

Imf::FrameBuffer frame_buffer(const ConstView& view, std::span<const std::string> channels,
                              const Imath::Box2i& window, Imf::PixelType type = Imf::FLOAT) {
  Imf::FrameBuffer buffer;
  for (int c = 0; c < view.channels; ++c) {
    buffer.insert(channels[c], Imf::Slice::Make(type, view.row<float>(0) + c, window,
                                                view.channels * sizeof(float), view.stride));
  }
  return buffer;
}

Storage allocate_for(const Imf::Header& header, std::int64_t channels, Input& input) {
  const Imath::Box2i& window = header.dataWindow();
  const Shape shape = Shape::image(DType::f32, std::int64_t{window.max.x} - window.min.x + 1,
                                   std::int64_t{window.max.y} - window.min.y + 1, channels);
  // DWA shrinks a flat image in three stages. The others deflate it at best, from halves of which
  // the colours may be at half resolution.
  const double ratio = header.compression() >= Imf::DWAA_COMPRESSION ? 1 << 18 : 1 << 13;
  require_plausible(shape.bytes(), input.size(), ratio);
  if (header.hasTileDescription()) {
    constexpr double kUsualTile = 1 << 20;  // which may be larger than a small image
    const Imf::TileDescription& tile = header.tileDescription();
    require_plausible(1.0 * tile.xSize * tile.ySize - kUsualTile, input.size(), ratio);
  }
  if (window != header.displayWindow()) {
    input.note("read the data window, which differs from the display window");
  }
  return Storage::allocate(shape);
}

// Luminance with colour at half resolution, which only OpenEXR's RGBA interface puts together.
Value read_luminance_and_chroma(Input& input) {
  InputStream stream(input);
  Imf::RgbaInputFile file(stream);
  Storage image = allocate_for(file.header(), (file.channels() & Imf::WRITE_A) != 0 ? 4 : 3, input);
  const View view = image.view();
  const Imath::V2i origin = file.dataWindow().min;
  std::vector<Imf::Rgba> row(view.width);
  file.setFrameBuffer(row.data() - origin.x, 1, 0);
  for (int y = 0; y < view.height; ++y) {
    file.readPixels(origin.y + y);
    for (int x = 0; x < view.width; ++x) {
      const float pixel[] = {row[x].r, row[x].g, row[x].b, row[x].a};
      std::copy_n(pixel, view.channels, view.row<float>(y) + x * view.channels);
    }
    input.progress((y + 1.0) / view.height);
  }
  Facts facts{.alpha = Alpha::premultiplied, .colour = {.is_linear = true}};
  read_attributes(file.header(), image.shape, facts, input);
  return finish_image(std::move(image), facts);
}

Storage widened_ids(const ConstView& ids) {
  Storage matrix = Storage::allocate(Shape::matrix(DType::f64, ids.height, ids.width));
  for (int y = 0; y < ids.height; ++y)
    std::copy_n(ids.row<std::uint32_t>(y), ids.width, matrix.view().row<double>(y));
  return matrix;
}

// OpenEXR has rounded any channel of whole numbers to f32.
void require_exact_ids(const Imf::Header& header, std::span<const std::string> names,
                       const ConstView& view) {
  for (int c = 0; c < view.channels; ++c) {
    if (header.channels()[names[c]].type != Imf::UINT) continue;
    for (int y = 0; y < view.height; ++y) {
      for (int x = 0; x < view.width; ++x) {
        if (view.at(x, y, c) < 0x1p24) continue;
        throw Error(
            "channel {} has whole numbers past 2^24, which would merge; choose it alone, or the "
            "colour, with --variable",
            excerpt(names[c]));
      }
    }
  }
}

Value read_part(Imf::MultiPartInputFile& file, int index, Input& input) {
  const Imf::Header& header = file.header(index);
  if (index == 0 && header.channels().findChannel("RY") != nullptr) {
    if (!input.options().variable.empty()) {
      throw Error("luminance and chroma are read together; leave out --variable");
    }
    return read_luminance_and_chroma(input);
  }
  ExrChannels channels = channels_in(header, input);
  Storage image = allocate_for(header, std::ssize(channels.names), input);
  read_attributes(header, image.shape, channels.facts, input);
  const Imath::Box2i& window = header.dataWindow();
  Imf::InputPart part(file, index);
  const bool holds_ids =
      channels.names.size() == 1 && header.channels()[channels.names[0]].type == Imf::UINT;
  part.setFrameBuffer(
      frame_buffer(image.view(), channels.names, window, holds_ids ? Imf::UINT : Imf::FLOAT));
  constexpr int kRowsInBand = 256;  // a whole number of blocks, in every compression
  for (int y = 0; y < image.shape.rows; y += kRowsInBand) {
    const int end = std::min(y + kRowsInBand, image.shape.rows);
    part.readPixels(window.min.y + y, window.min.y + end - 1);
    input.progress(1.0 * end / image.shape.rows);
  }
  if (holds_ids) return Value(widened_ids(image.view()), channels.facts);
  require_exact_ids(header, channels.names, image.view());
  return finish_image(std::move(image), channels.facts);
}

// OpenEXR makes room for an attribute before it finds that the file does not hold it.
void check_attributes(const Input& input) {
  constexpr std::uint64_t kLongestPrefix = 2 * 256 + 4;  // a name, a type and a size
  constexpr std::uint32_t kHasParts = 1 << 12;
  const bool has_parts = (little_endian<std::uint32_t>(input.head(), 4) & kHasParts) != 0;
  bool is_header_empty = true;
  for (std::uint64_t offset = 8;;) {
    if (offset >= input.size()) throw truncated_error();
    const std::string prefix = input.read(offset, std::min(kLongestPrefix, input.size() - offset));
    if (prefix[0] == '\0') {  // ends a header, and an empty header ends the list of parts
      if (!has_parts || std::exchange(is_header_empty, true)) return;
      ++offset;
      continue;
    }
    const std::size_t name_end = prefix.find('\0');
    const std::size_t type_end = prefix.find('\0', name_end + 1);
    if (type_end == std::string::npos) throw truncated_error();
    offset += type_end + 5 + little_endian<std::uint32_t>(prefix, type_end + 1);
    is_header_empty = false;
  }
}

Stack open_exr(Input& input) {
  check_attributes(input);
  const auto stream = std::make_shared<InputStream>(input);
  // The deleter holds on to the stream, which must outlive the file.
  const std::shared_ptr<Imf::MultiPartInputFile> file(
      stream->translating([&] { return new Imf::MultiPartInputFile(*stream); }),
      [stream](const Imf::MultiPartInputFile* opened) { delete opened; });
  return {file->parts(), [stream, file, &input](int page) {
            return stream->translating([&] { return read_part(*file, page - 1, input); });
          }};
}

void write_exr(const Value& value, Output& output) {
  const Value image = fit_to_linear(value, output);
  const ConstView view = image.host().view();
  try {
    Imf::Header header(view.width, view.height);
#if OPENEXR_VERSION_MAJOR >= 3
    header.zipCompressionLevel() = 1;
#endif
    const std::vector<std::string> channels = describe_in(header, image, output);
    OutputStream stream(output);
    Imf::OutputFile file(stream, header);
    file.setFrameBuffer(frame_buffer(view, channels, header.dataWindow()));
    file.writePixels(view.height);
  } catch (const Iex::BaseExc& error) {
    throw Error("cannot encode it as EXR: {}", error.what());
  }
}

}  // namespace

Format exr_format() {
  return {.info = {.name = "EXR", .extensions = {".exr"}, .writable = {Kind::image, Kind::matrix}},
          .recognises = [](std::string_view head) { return head.starts_with("v/1\x01"); },
          .open_stack = open_exr,
          .write = write_exr,
          .has_variables = true};
}

}  // namespace warplight::io
