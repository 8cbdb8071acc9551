#include "compute/io/modules/dicom.hpp"

#include <map>
#include <numeric>

#include "compute/core/facts/origin.hpp"
#include "compute/core/text/text.hpp"
#include "compute/io/bytes.hpp"
#include "compute/io/format.hpp"
#include "compute/io/image/looks.hpp"
#include "compute/io/image/module.hpp"
#include "compute/io/isolation.hpp"
#include "compute/io/stack/folder.hpp"
#include "compute/io/stack/numbers.hpp"
#include "compute/io/stack/units.hpp"

namespace warplight::io {
namespace {

namespace fs = std::filesystem;
using Vector = DicomFrame::Vector;

constexpr Module kDicom{"DICOM", "dicom", "libgdcm3.0 and warplight"};
/// Each read takes a process, which so many files share.
constexpr int kFilesAtOnce = 16;
/// In millimetres. Scanners round their positions.
constexpr double kSamePlace = 1e-3;

double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Vector cross(const Vector& a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// The files of a folder, or the one that the input itself is.
class Files {
 public:
  Files(std::vector<fs::path> paths, const Input& input)
      : paths_(std::move(paths)),
        own_(input.twin()),
        codec_(*static_cast<const DicomCodec*>(
            table_of(kDicom, "warplight_dicom", DicomCodec{}.version))) {}

  int count() const { return std::max(static_cast<int>(paths_.size()), 1); }
  std::string name(int file) const {
    return paths_.empty() ? own_->name() : paths_[file].filename().string();
  }

  /// For each of the files, its frames' descriptions or else their pixels. GDCM ends the process
  /// on some damaged files, so it runs in another.
  std::vector<std::string> read(const std::vector<int>& files, bool pixels) const {
    const std::shared_ptr<Input> watched = own_->twin();
    std::uint64_t bytes = 0;
    std::error_code ignored;
    for (const int file : files) bytes += paths_.empty() ? 0 : fs::file_size(paths_[file], ignored);
    const auto read_each = [&](const SendRecord& send) {
      for (const int file : files) send(record_of(file, pixels));
    };
    try {
      return read_in_isolation(*watched, kDicom.format, read_each, bytes);
    } catch (const Error& error) {
      if (paths_.empty()) throw;
      if (files.size() == 1) throw Error("{}: {}", name(files[0]), error.what());
      for (const int file : files) read({file}, pixels);  // Finds the one at fault.
      throw;
    }
  }

 private:
  std::string record_of(int file, bool pixels) const {
    Input input = *own_;
    if (!paths_.empty()) input.open(paths_[file]);
    const std::string content = input.read(0, input.size());
    try {
      if (pixels) return codec_.decode(content);
      const std::vector<DicomFrame> frames = codec_.describe(content);
      return {reinterpret_cast<const char*>(frames.data()), frames.size() * sizeof(DicomFrame)};
    } catch (const CodecError& error) {
      throw error_of(kDicom, error);
    }
  }

  std::vector<fs::path> paths_;
  std::shared_ptr<const Input> own_;
  const DicomCodec& codec_;
};

struct Slice : DicomFrame {
  int file = 0;
  int frame = 0;
  double depth = 0;  ///< Along the normal of the first slice.

  std::size_t size() const { return std::size_t{1} * width * height * colours * bytes; }
};

std::vector<Slice> slices_in(const Files& files, Input& input) {
  std::vector<Slice> slices;
  for (int first = 0; first < files.count(); first += 4 * kFilesAtOnce) {
    input.progress(0);
    std::vector<int> some(std::min(4 * kFilesAtOnce, files.count() - first));
    std::iota(some.begin(), some.end(), first);
    int file = first;
    for (const std::string& record : files.read(some, false)) {
      for (std::size_t i = 0; i < record.size() / sizeof(DicomFrame); ++i)
        slices.push_back(
            {load<DicomFrame>(&record[i * sizeof(DicomFrame)]), file, static_cast<int>(i)});
      ++file;
    }
  }
  if (slices.empty())
    throw Error("this DICOM holds no image; choose the folder that has a series' files");
  return slices;
}

/// Keeps those of the only series, or of the one that --variable names by its number.
void keep_one_series(std::vector<Slice>& slices, Input& input) {
  std::map<std::pair<int, std::string>, std::string> series;
  for (const Slice& slice : slices) series[{slice.series_number, slice.series.data()}];
  std::vector<std::string> names;
  for (auto& [key, name] : series) {
    name = std::to_string(key.first);
    if (std::ranges::count(names, name) > 0) name += fmt::format("-{}", names.size() + 1);
    names.push_back(name);
  }
  if (names.size() == 1 && input.options().variable.empty()) return;
  if (input.options().variable.empty())
    throw Error("it holds {} DICOM series; choose {} with --variable", names.size(),
                list_text(names));
  const std::string chosen = choose_variable(names, "", input);
  std::erase_if(slices, [&](const Slice& slice) {
    return series[{slice.series_number, slice.series.data()}] != chosen;
  });
}

void require_alike(const std::vector<Slice>& slices, const Files& files) {
  const Slice& first = slices.front();
  const auto form = [](const Slice& one) {
    return std::tuple(one.width, one.height, one.colours, one.bytes, one.is_signed);
  };
  for (const Slice& slice : slices) {
    const char* difference =
        form(slice) != form(first) ? "size or type"
        : std::hypot(slice.spacing[0] - first.spacing[0], slice.spacing[1] - first.spacing[1]) >
                1e-3 * first.spacing[0]
            ? "spacing"
        : slice.is_placed != first.is_placed ||
                (first.is_placed && std::min(dot(slice.along_row, first.along_row),
                                             dot(slice.along_column, first.along_column)) < 0.999)
            ? "orientation"
            : nullptr;
    if (difference != nullptr)
      throw Error("{} and {} differ in {}, so they are not one volume", files.name(first.file),
                  files.name(slice.file), difference);
  }
}

/// Sorts the slices by depth, and those at one depth by time.
PageOrder arrange(std::vector<Slice>& slices, const Files& files, const Input& input) {
  const auto by_time = [](const Slice& slice) {
    return std::tuple(slice.moment, slice.instance, slice.file, slice.frame);
  };
  std::ranges::sort(slices, {}, by_time);
  const Slice first = slices.front();
  const std::int64_t count = std::ssize(slices);
  if (!first.is_placed) {
    const bool is_film = first.frame_time_ms > 0;
    const bool is_deep = !is_film && first.spacing[2] > 0;
    return PageOrder::of(
        is_deep ? "Z" : "T", {&count, 1},
        is_film || is_deep ? PageOrder::Naming::by_file : PageOrder::Naming::guessed);
  }
  for (Slice& slice : slices)
    slice.depth = dot(slice.position, cross(first.along_row, first.along_column));
  std::ranges::stable_sort(slices, {}, &Slice::depth);
  const auto is_beside = [](const Slice& a, const Slice& b) {
    return std::abs(a.depth - b.depth) < kSamePlace;
  };
  const std::int64_t times = std::ranges::count_if(
      slices, [&](const Slice& slice) { return is_beside(slice, slices[0]); });
  double least_step = INFINITY;
  for (std::int64_t i = 1; i <= count; ++i) {
    const bool ends_place = i == count || !is_beside(slices[i - 1], slices[i]);
    if (ends_place != (i % times == 0))
      throw Error("the positions have unequal numbers of slices, at {}; one is missing or doubled",
                  files.name(slices[i - 1].file));
    if (ends_place) std::ranges::sort(std::span(slices).subspan(i - times, times), {}, by_time);
    if (ends_place && i < count)
      least_step = std::min(least_step, slices[i].depth - slices[i - 1].depth);
  }
  for (std::int64_t i = times; i < count && input.options().stack.spacing.empty(); i += times) {
    const double step = slices[i].depth - slices[i - 1].depth;
    if (step <= 1.02 * least_step + 20 * kSamePlace) continue;
    throw Error(
        "{} and {} are {:.4g} mm apart, and other slices {:.4g}; one is missing, or else give "
        "--spacing",
        files.name(slices[i - 1].file), files.name(slices[i].file), step, least_step);
  }
  return PageOrder::of("ZT", std::array{count / times, times}, PageOrder::Naming::by_file);
}

Facts dicom_facts(const std::vector<Slice>& slices, int planes, Input& input) {
  const Slice& first = slices.front();
  const Slice& last = slices.back();
  const bool has_depths = first.is_placed && planes > 1;
  const double depth = has_depths ? (last.depth - first.depth) / (planes - 1) : first.spacing[2];
  Facts facts{.placement = {.spacing = spacing_in("mm", first.spacing[0], first.spacing[1],
                                                  std::round(depth * 1e6) / 1e6),
                            .time_step_s = seconds_in("ms", first.frame_time_ms)}};
  Look look;
  if (first.is_inverted) look.palette = grey_palette(true);
  if (first.window_width > 1 && first.colours == 1)
    look.range = {first.window_centre - first.window_width / 2,
                  first.window_centre + first.window_width / 2 - 1};
  facts.look = shared(look);
  if (!first.is_placed || !facts.placement.spacing) return facts;

  const PixelSpacing& spacing = *facts.placement.spacing;
  const Vector normal = cross(first.along_row, first.along_column);
  AffineMap::Rows rows{};
  double squared_step = 0;
  for (int i = 0; i < 3; ++i) {
    const double step =
        has_depths ? (last.position[i] - first.position[i]) / (planes - 1) : normal[i] * spacing.z;
    const double sign = i < 2 ? -1 : 1;  // From left and back to right and front.
    rows[i] = {sign * first.along_row[i] * spacing.x, sign * first.along_column[i] * spacing.y,
               sign * step, sign * first.position[i]};
    squared_step += step * step;
  }
  if (std::sqrt(squared_step) > 1.001 * spacing.z)
    input.note(
        "the gantry was tilted, so the volume is sheared: volumes are right, but lengths across "
        "slices are not");
  facts.origin = std::make_shared<const Origin>(Origin{
      .body = BodyPosition{AffineMap::of(rows).after({.x0 = -0.5, .y0 = -0.5, .z0 = -0.5})}});
  return facts;
}

PageReader reader_of(const Files& files, const std::shared_ptr<const std::vector<Slice>>& slices,
                     const StackNumbers& numbers, int stride) {
  return [files, slices, numbers, stride, held = std::map<int, std::string>()](
             int page, Span rows, const View& to) mutable {
    const Slice& slice = (*slices)[page];
    if (!held.contains(slice.file)) {
      std::vector<int> next;
      for (int i = page; i < std::ssize(*slices) && i < page + std::int64_t{kFilesAtOnce} * stride;
           i += stride) {
        if (std::ranges::count(next, (*slices)[i].file) == 0) next.push_back((*slices)[i].file);
      }
      held.clear();
      std::vector<std::string> records = files.read(next, true);
      for (std::size_t i = 0; i < records.size(); ++i) held[next[i]] = std::move(records[i]);
    }
    const std::string_view pixels =
        io::slice(held[slice.file], slice.frame * slice.size(), slice.size());
    StackNumbers own = numbers;
    own.rescale = {slice.slope, slice.intercept};
    for (int y = 0; y < rows.count; ++y)
      own.convert(&pixels[(rows.first + y) * (slice.size() / slice.height)], to.row_samples(),
                  to.row(y));
  };
}

Stack open_files(const Files& files, Input& input) {
  const auto slices = std::make_shared<std::vector<Slice>>(slices_in(files, input));
  keep_one_series(*slices, input);
  require_alike(*slices, files);
  const PageOrder order = arrange(*slices, files, input);
  const auto grid = [=, &input](const PageOrder& asked) {
    const Slice& first = slices->front();
    Rescale rescale;
    for (const Slice& slice : *slices) {
      if (rescale == Rescale{}) rescale = {slice.slope, slice.intercept};
    }
    const NumberType stored{
        first.is_signed ? NumberType::Family::signed_integer : NumberType::Family::unsigned_integer,
        first.bytes};
    const StackNumbers numbers =
        StackNumbers::of(stored, rescale, std::int64_t{first.colours} * asked.length(Dimension::c),
                         input.options().kind, input);
    const int planes = order.length(Dimension::z);
    const bool has_frames = std::ranges::any_of(*slices, &Slice::frame);
    PageGrid pages{.page = numbers.page(first.width, first.height, first.colours),
                   .facts = dicom_facts(*slices, planes, input),
                   .knows_depth = (first.is_placed && planes > 1) || first.spacing[2] > 0,
                   .is_lasting = !has_frames,
                   .least_run = has_frames ? static_cast<int>(slices->size()) : kFilesAtOnce};
    pages.facts.role = numbers.role();
    pages.open = [=, stride = planes > 1 ? order.length(Dimension::t) : 1] {
      return reader_of(files, slices, numbers, stride);
    };
    return pages;
  };
  return {.pages = static_cast<int>(slices->size()),
          .grid = grid,
          .order = order,
          .format = kDicom.format};
}

}  // namespace

Stack open_dicom_series(const std::vector<fs::path>& files, Input& input) {
  return open_files({files, input}, input);
}

Format dicom_format() {
  return {
      .info = {.name = kDicom.format, .extensions = {".dcm", ".dicom", ".ima"}},
      .recognises =
          [](std::string_view head) { return head.size() > 132 && head.substr(128, 4) == "DICM"; },
      .open_stack =
          [](Input& input) {
            return open_files({{}, input}, input);
          }};
}

}  // namespace warplight::io
