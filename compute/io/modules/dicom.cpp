#include "compute/io/modules/dicom.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <sstream>

#include <gdcmImageReader.h>
#include <gdcmMediaStorage.h>
#include <gdcmSequenceOfItems.h>
#include <gdcmTrace.h>

namespace warplight::io {
namespace {

using Cause = CodecError::Cause;
using gdcm::DataSet;
using gdcm::Tag;

std::string_view bytes_in(const DataSet& set, const Tag& tag) {
  const gdcm::ByteValue* value =
      set.FindDataElement(tag) ? set.GetDataElement(tag).GetByteValue() : nullptr;
  return value == nullptr ? std::string_view()
                          : std::string_view(value->GetPointer(), value->GetLength());
}

int short_in(const DataSet& set, const Tag& tag, std::uint16_t absent = 0) {
  if (const std::string_view bytes = bytes_in(set, tag); bytes.size() == 2)
    std::memcpy(&absent, bytes.data(), 2);
  return absent;
}

/// Of a decimal or an integer string, whose parts backslashes divide.
std::vector<double> numbers_in(const DataSet& set, const Tag& tag) {
  std::vector<double> numbers;
  std::istringstream parts{std::string(bytes_in(set, tag))};
  for (std::string part; std::getline(parts, part, '\\');) {
    const std::size_t start = part.find_first_not_of(std::string_view(" +\0", 3));
    if (start == std::string::npos) continue;
    const auto [end, fault] =
        std::from_chars(&part[start], part.data() + part.size(), numbers.emplace_back());
    if (fault != std::errc() || (*end != ' ' && *end != '\0') || !std::isfinite(numbers.back()))
      throw CodecError(Cause::damaged, "\"" + part.substr(0, 20) + "\" is not a number");
  }
  return numbers;
}

double first_or(const std::vector<double>& numbers, double absent) {
  return numbers.empty() ? absent : numbers[0];
}

int whole_in(const DataSet& set, const Tag& tag, int absent = 0) {
  return static_cast<int>(std::clamp(first_or(numbers_in(set, tag), absent), -1e9, 1e9));
}

std::vector<DataSet> items_in(const DataSet& set, const Tag& tag) {
  std::vector<DataSet> items;
  if (!set.FindDataElement(tag)) return items;
  const gdcm::SmartPointer<gdcm::SequenceOfItems> sequence = set.GetDataElement(tag).GetValueAsSQ();
  for (std::size_t i = 1; sequence != nullptr && i <= sequence->GetNumberOfItems(); ++i)
    items.push_back(sequence->GetItem(i).GetNestedDataSet());
  return items;
}

/// An enhanced file keeps an attribute in a group for each frame, or in one that all frames share.
class Attributes {
 public:
  explicit Attributes(const DataSet& top)
      : top_(top),
        shared_(items_in(top, {0x5200, 0x9229})),
        own_(items_in(top, {0x5200, 0x9230})) {}

  std::vector<double> numbers(std::size_t frame, const Tag& group, const Tag& tag) const {
    for (const DataSet* groups : {frame < own_.size() ? &own_[frame] : nullptr,
                                  shared_.empty() ? nullptr : shared_.data()}) {
      if (groups == nullptr) continue;
      for (const DataSet& item : items_in(*groups, group)) {
        if (item.FindDataElement(tag)) return numbers_in(item, tag);
      }
    }
    return numbers_in(top_, tag);
  }

  bool describes_each_frame() const { return !own_.empty(); }

 private:
  const DataSet& top_;
  std::vector<DataSet> shared_;
  std::vector<DataSet> own_;
};

/// What holds for all frames of a file.
DicomFrame common_to(const DataSet& top) {
  const std::string_view model = bytes_in(top, {0x28, 0x04});
  if (model.starts_with("PALETTE")) throw CodecError(Cause::unsupported, "indexed colour");
  if (top.FindDataElement(Tag(0x28, 0x3000)))
    throw CodecError(Cause::unsupported, "a table in place of a rescale");
  if (bytes_in(top, {0x08, 0x08}).find("MOSAIC") != std::string_view::npos)
    throw CodecError(Cause::unsupported, "a mosaic of slices");
  const int bits = short_in(top, {0x28, 0x100});
  DicomFrame frame{.series_number = whole_in(top, {0x20, 0x11}),
                   .instance = whole_in(top, {0x20, 0x13}),
                   .moment = whole_in(top, {0x20, 0x100}),
                   .width = short_in(top, {0x28, 0x11}),
                   .height = short_in(top, {0x28, 0x10}),
                   .colours = short_in(top, {0x28, 0x02}, 1),
                   .bytes = bits / 8,
                   .is_signed = short_in(top, {0x28, 0x103}) == 1,
                   .is_inverted = model.starts_with("MONOCHROME1"),
                   .frame_time_ms = first_or(numbers_in(top, {0x18, 0x1063}), 0)};
  if ((bits != 8 && bits != 16 && bits != 32) || (frame.colours != 1 && frame.colours != 3))
    throw CodecError(Cause::unsupported, std::to_string(frame.colours) + " samples of " +
                                             std::to_string(bits) + " bits");
  bytes_in(top, {0x20, 0x0e}).copy(frame.series.data(), frame.series.size() - 1);
  return frame;
}

void place(DicomFrame& frame, std::size_t index, const Attributes& attributes,
           const std::vector<double>& offsets) {
  const std::vector<double> spacing = attributes.numbers(index, {0x28, 0x9110}, {0x28, 0x30});
  if (spacing.size() == 2) frame.spacing = {spacing[1], spacing[0], 0};
  frame.spacing[2] = std::abs(first_or(attributes.numbers(index, {0x28, 0x9110}, {0x18, 0x88}), 0));
  const std::vector<double> position = attributes.numbers(index, {0x20, 0x9113}, {0x20, 0x32});
  const std::vector<double> turn = attributes.numbers(index, {0x20, 0x9116}, {0x20, 0x37});
  frame.is_placed = position.size() == 3 && turn.size() == 6;
  for (int i = 0; i < 3 && frame.is_placed; ++i) {
    const int j = (i + 1) % 3;
    const int k = (i + 2) % 3;
    const double depth = index < offsets.size() ? offsets[index] - offsets[0] : 0;
    frame.position[i] = position[i] + depth * (turn[j] * turn[3 + k] - turn[k] * turn[3 + j]);
    frame.along_row[i] = turn[i];
    frame.along_column[i] = turn[3 + i];
  }
}

std::vector<DicomFrame> describe(std::string_view file) {
  gdcm::Trace::WarningOff();
  std::istringstream stream{std::string(file)};
  gdcm::Reader reader;
  reader.SetStream(stream);
  if (!reader.Read())
    throw CodecError(stream.eof() ? Cause::truncated : Cause::damaged, "it cannot be parsed");
  const DataSet& top = reader.GetFile().GetDataSet();
  if (!top.FindDataElement(Tag(0x7fe0, 0x10))) {
    gdcm::MediaStorage storage;
    storage.SetFromFile(reader.GetFile());
    if (top.FindDataElement(Tag(0x7fe0, 0x08)) || top.FindDataElement(Tag(0x7fe0, 0x09)))
      throw CodecError(Cause::unsupported, "pixels that are real numbers");
    if (gdcm::MediaStorage::IsImage(storage) || top.FindDataElement(Tag(0x28, 0x10)))
      throw CodecError(Cause::truncated, "it has no pixels");
    return {};
  }
  // GDCM fills what is missing of the pixels with zeros, so their start is sought in the file.
  const std::string_view pixels = bytes_in(top, {0x7fe0, 0x10});
  const std::size_t start = file.rfind(std::string_view("\xe0\x7f\x10\0", 4),
                                       file.size() - std::min(pixels.size(), file.size()));
  const gdcm::TransferSyntax& syntax = reader.GetFile().GetHeader().GetDataSetTransferSyntax();
  if (!syntax.IsEncoded() && syntax != gdcm::TransferSyntax::ExplicitVRBigEndian &&
      (start == std::string_view::npos ||
       start + (syntax.IsImplicit() ? 8 : 12) + pixels.size() > file.size()))
    throw CodecError(Cause::truncated, "its pixels end early");
  const int count = whole_in(top, {0x28, 0x08}, 1);
  if (count < 1 || static_cast<std::size_t>(count) > file.size())
    throw CodecError(Cause::damaged, "its count of frames");
  const Attributes attributes(top);
  const std::vector<double> offsets = numbers_in(top, {0x3004, 0x0c});
  const double dose = first_or(numbers_in(top, {0x3004, 0x0e}), 1);
  std::vector<DicomFrame> frames(count, common_to(top));
  for (std::size_t i = 0; i < frames.size(); ++i) {
    DicomFrame& frame = frames[i];
    place(frame, i, attributes, offsets);
    frame.is_placed =
        frame.is_placed && (count == 1 || attributes.describes_each_frame() || !offsets.empty());
    frame.slope = first_or(attributes.numbers(i, {0x28, 0x9145}, {0x28, 0x1053}), dose);
    frame.intercept = first_or(attributes.numbers(i, {0x28, 0x9145}, {0x28, 0x1052}), 0);
    frame.window_centre = first_or(attributes.numbers(i, {0x28, 0x9132}, {0x28, 0x1050}), 0);
    frame.window_width = first_or(attributes.numbers(i, {0x28, 0x9132}, {0x28, 0x1051}), 0);
  }
  return frames;
}

std::string interleaved(const std::string& planes, std::size_t pixels, std::size_t bytes) {
  std::string result(planes.size(), '\0');
  for (std::size_t i = 0; i < planes.size() / bytes; ++i) {
    const std::size_t frame = i / (3 * pixels);
    planes.copy(&result[(3 * (frame * pixels + i % pixels) + i / pixels % 3) * bytes], bytes,
                i * bytes);
  }
  return result;
}

void rgb_from_luma_and_chroma(std::string& pixels) {
  for (std::size_t i = 0; i + 2 < pixels.size(); i += 3) {
    const double luma = static_cast<std::uint8_t>(pixels[i]);
    const double blue = static_cast<std::uint8_t>(pixels[i + 1]) - 128;
    const double red = static_cast<std::uint8_t>(pixels[i + 2]) - 128;
    const std::array rgb = {luma + 1.402 * red, luma - 0.344136 * blue - 0.714136 * red,
                            luma + 1.772 * blue};
    for (std::size_t c = 0; c < 3; ++c)
      pixels[i + c] = static_cast<char>(std::lround(std::clamp(rgb[c], 0.0, 255.0)));
  }
}

/// A JPEG 2000 stream may hold signed numbers of fewer than 16 bits as if they had no sign.
void extend_signs(std::string& pixels, int bits) {
  const int spare = 16 - std::clamp(bits, 1, 16);
  for (std::size_t i = 0; spare > 0 && i + 1 < pixels.size(); i += 2) {
    std::uint16_t stored = 0;
    std::memcpy(&stored, &pixels[i], 2);
    const auto number =
        static_cast<std::int16_t>(static_cast<std::int16_t>(stored << spare) >> spare);
    std::memcpy(&pixels[i], &number, 2);
  }
}

std::string decode(std::string_view file) {
  using Model = gdcm::PhotometricInterpretation;
  std::istringstream stream{std::string(file)};
  gdcm::ImageReader reader;
  reader.SetStream(stream);
  if (!reader.Read()) throw CodecError(Cause::damaged, "it cannot be parsed");
  const gdcm::Image& image = reader.GetImage();
  const Model::PIType model = image.GetPhotometricInterpretation().GetType();
  std::string pixels(image.GetBufferLength(), '\0');
  const gdcm::ByteValue* plain = image.GetDataElement().GetByteValue();
  if (plain != nullptr &&
      plain->GetLength() < (model == Model::YBR_FULL_422 ? pixels.size() / 3 * 2 : pixels.size()))
    throw CodecError(Cause::truncated, "its pixels end early");
  if (!image.GetBuffer(pixels.data()))
    throw CodecError(Cause::damaged, "its pixels cannot be decoded");
  const gdcm::PixelFormat& format = image.GetPixelFormat();
  // GDCM mixes up the bytes of these, and says nothing.
  const gdcm::TransferSyntax& syntax = image.GetTransferSyntax();
  if (syntax == gdcm::TransferSyntax::RLELossless && format.GetSamplesPerPixel() > 1 &&
      format.GetBitsAllocated() > 8)
    throw CodecError(Cause::unsupported, "run-length colour of more than 8 bits");
  if (syntax == gdcm::TransferSyntax::ExplicitVRBigEndian && format.GetBitsAllocated() > 16)
    throw CodecError(Cause::unsupported, "big-endian samples of 32 bits");
  const DataSet& top = reader.GetFile().GetDataSet();
  if (format.GetBitsAllocated() == 16 && short_in(top, {0x28, 0x103}) == 1)
    extend_signs(pixels, short_in(top, {0x28, 0x101}, 16));
  if (format.GetSamplesPerPixel() != 3) return pixels;
  if (image.GetPlanarConfiguration() == 1)
    pixels = interleaved(pixels, std::size_t{image.GetColumns()} * image.GetRows(),
                         format.GetBitsAllocated() / 8);
  if (model == Model::RGB || model == Model::YBR_RCT || model == Model::YBR_ICT) return pixels;
  if ((model != Model::YBR_FULL && model != Model::YBR_FULL_422) || format.GetBitsAllocated() != 8)
    throw CodecError(Cause::unsupported, "its colour model");
  rgb_from_luma_and_chroma(pixels);
  return pixels;
}

constexpr DicomCodec kCodec{.describe = describe, .decode = decode};

}  // namespace
}  // namespace warplight::io

const void* warplight_dicom() { return &warplight::io::kCodec; }
