#include "compute/io/image/module.hpp"

#include <dlfcn.h>
#include <sys/resource.h>

#include "compute/core/installation.hpp"
#include "compute/core/memory/host_memory.hpp"
#include "compute/core/parallel/parallel.hpp"
#include "compute/core/text/text.hpp"
#include "compute/io/bytes.hpp"
#include "compute/io/image/code_points.hpp"
#include "compute/io/image/looks.hpp"
#include "compute/io/image/origin/carry.hpp"
#include "compute/io/image/pixels.hpp"

namespace warplight::io {
namespace {

namespace fs = std::filesystem;

// The libraries take their memory past allocate_host, and some end the process if they get none.
void require_working_room(double bytes) {
  rlimit addresses{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &addresses);
  const auto room = static_cast<double>(std::min<std::size_t>(
      {read_host_memory().available, host_memory_budget(), addresses.rlim_cur}));
  if (bytes <= room) return;
  throw OutOfHostMemory(
      "out of memory: this format needs about {} for so large an image, and {} is free; close "
      "other programs, or use TIFF",
      bytes_text(bytes), bytes_text(room));
}

class Reception : public Receiver {
 public:
  explicit Reception(const Input& input) : input_(input) {}

  void expect(double pixels, double working_bytes) override {
    require_plausible_photo(pixels, input_.size());
    require_working_room(pixels * working_bytes);
  }
  View allocate(DType dtype, std::int64_t width, std::int64_t height, int channels) override {
    const Shape shape = Shape::image(dtype, width, height, channels);
    require_plausible_photo(1.0 * shape.rows * shape.cols, input_.size());
    image = Storage::allocate(shape);
    return image.view();
  }
  bool is_cancelled() const override { return input_.options().stop.stop_requested(); }
  int threads() const override { return thread_count(); }

  Storage image;

 private:
  const Input& input_;
};

Decoded decode(const Module& module, Input& input, Reception& reception) {
  const Codec& codec = codec_of(module);
  try {
    return codec.decode(input.all(), reception);
  } catch (const CodecError& error) {
    input.progress(0);
    throw error_of(module, error);
  }
}

Storage without_equal_colours(const Storage& image) {
  const ConstView from = image.view();
  Storage grey =
      Storage::allocate(Shape::image(from.dtype, from.width, from.height, from.channels - 2));
  const View to = grey.view();
  for_each_row(to, [&](int y) {
    for (int x = 0; x < to.width; ++x) {
      for (int c = 0; c < to.channels; ++c) to.set(x, y, c, from.at<float>(x, y, 3 * c));
    }
  });
  return grey;
}

// Grey of 9 to 15 bits keeps the file's numbers. Colours are computed, and fill the type.
Look settle_white(const View& view, const Decoded& decoded) {
  const double delivered = decoded.white > 0 ? decoded.white : full_scale(view.dtype);
  const bool keeps_numbers = view.dtype == DType::u16 && view.channels == 1 &&
                             decoded.stored_bits > 8 && decoded.stored_bits < 16;
  const double white = keeps_numbers ? (1 << decoded.stored_bits) - 1.0 : full_scale(view.dtype);
  if (white != delivered) convert_samples(view, view, delivered / white);
  return look_of_depth(white, view.dtype);
}

// Fills the gaps in `exif`.
void add_shot(const Shot& shot, Exif& exif) {
  using namespace tag_type;
  const auto add_text = [](Tags& tags, std::uint16_t id, const std::string& text) {
    if (!text.empty()) tags.emplace(id, text_tag(text));
  };
  const auto add_number = [&](std::uint16_t id, std::uint16_t type, double number) {
    if (number > 0 && number < 65536) exif.photo.emplace(id, number_tag(type, {number}));
  };
  add_text(exif.image, exif_tag::kMake, shot.make);
  add_text(exif.image, exif_tag::kModel, shot.model);
  add_text(exif.image, exif_tag::kArtist, shot.artist);
  add_text(exif.photo, exif_tag::kDateTaken, shot.date);
  add_number(exif_tag::kExposure, kRational, shot.exposure_s);
  add_number(exif_tag::kFNumber, kRational, shot.f_number);
  add_number(exif_tag::kIso, kShort, shot.iso);
  add_number(exif_tag::kFocalLength, kRational, shot.focal_length_mm);
  if (!exif.location.empty() || shot.latitude.side == 0 || shot.longitude.side == 0) return;
  exif.location = {{0, {kByte, {2, 3, 0, 0}}},
                   {1, text_tag({&shot.latitude.side, 1})},
                   {2, number_tag(kRational, shot.latitude.parts)},
                   {3, text_tag({&shot.longitude.side, 1})},
                   {4, number_tag(kRational, shot.longitude.parts)}};
}

// Most RAW formats are TIFFs in their structure.
void read_own_directories(const Input& input, Origin& origin) {
  if (const std::string head = input.head(); !head.starts_with("II") && !head.starts_with("MM")) {
    return;
  }
  TagReader reader(input);
  read_exif(reader, reader.first_offset(), origin);
}

}  // namespace

Error error_of(const Module& module, const CodecError& error) {
  if (error.cause() == CodecError::Cause::truncated) return truncated_error();
  if (error.cause() == CodecError::Cause::damaged)
    return damaged_error(module.format, warplight::trimmed(error.what(), " \n"));
  return Error("this kind of {} is not supported ({}); convert the file to TIFF", module.format,
               error.what());
}

const void* table_of(const Module& module, const char* entry, int version) {
  const fs::path path = modules_folder() / fmt::format("{}.so", module.stem);
  void* library = path.is_absolute() ? dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL) : nullptr;
  if (library == nullptr) {
    const char* reason = dlerror();
    throw Error(
        "{} files need a module that cannot be opened ({}); install {}, or build where the "
        "format's library is recent",
        module.format, reason != nullptr ? reason : "its folder cannot be found", module.package);
  }
  const auto table = reinterpret_cast<const void* (*)()>(dlsym(library, entry));
  if (table == nullptr || *static_cast<const int*>(table()) != version) {
    throw Error("{} is from another version of Warplight; install {} again", path.string(),
                module.package);
  }
  return table();
}

Value read_with(const Module& module, Input& input) {
  Reception reception(input);
  const Decoded decoded = decode(module, input, reception);
  for (const std::string& note : decoded.notes) input.note(note);
  Storage image = std::move(reception.image);
  if (decoded.is_grey) image = without_equal_colours(image);
  Facts facts{.alpha = decoded.is_premultiplied ? Alpha::premultiplied : Alpha::straight,
              .colour = {decoded.is_linear, profile_from(decoded.profile)},
              .look = shared(settle_white(image.view(), decoded))};
  if (!facts.colour.profile) {
    facts.colour.profile =
        profile_of({decoded.primaries, decoded.transfer}, image.shape.channels < 3 ? 1 : 3);
  }
  Origin origin{.xmp = decoded.xmp, .had_previews = decoded.has_previews};
  // These formats state the orientation and the colours themselves, and overrule EXIF.
  read_exif(decoded.exif, origin, input);
  read_own_directories(input, origin);
  add_shot(decoded.shot, origin.exif);
  return finish_photo(std::move(image), std::move(facts), std::move(origin),
                      {.orientation = decoded.orientation});
}

void write_with(const Module& module, const IntegerFormat& format, int quality, const Value& value,
                Output& output) {
  const Codec& codec = codec_of(module);
  const Value image = fit_to(format, value, output);
  const Origin origin = carried_origin({.name = format.name}, image, output);
  constexpr double kWorkingBytes = 64;
  require_working_room(kWorkingBytes * image.shape().rows * image.shape().cols);
  try {
    output.write(codec.encode({image.host().view(), profile_bytes(image), exif_block(origin),
                               origin.xmp, quality, thread_count()}));
  } catch (const CodecError& error) {
    throw Error("cannot encode it as {}: {}; use .tif or .png", format.name, error.what());
  }
  if (const std::size_t padding = padding_for_photo(image.shape(), output.size()); padding > 0) {
    output.write(big_endian_bytes(static_cast<std::uint32_t>(padding + 8)) + "free" +
                 std::string(padding, '\0'));
  }
}

}  // namespace warplight::io
