#include "app/session/batch/plan.hpp"

#include <algorithm>
#include <fstream>

#include "app/session/device_choice.hpp"
#include "app/session/inputs.hpp"
#include "app/session/samples.hpp"
#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::session {
namespace {

namespace fs = std::filesystem;

bool is_earlier_sheet(const fs::path& file) {
  std::string heading;
  std::getline(std::ifstream(file), heading);
  return heading.starts_with("file,page,");
}

bool starts_on_images(const Pipeline& steps) {
  const auto first = std::ranges::find(steps, true, &Step::enabled);
  if (first == steps.end()) return false;
  const std::vector<Port>& inputs = ops::catalog().find(first->operation)->inputs;
  return !inputs.empty() && inputs.front().kind == Kind::image;
}

/// One source for each page that is asked for and exists.
std::vector<Source> pages_of(const fs::path& file, Source reading) {
  reading.path = file;
  const std::optional<Pages> range = reading.pages;
  if (!range || range->first == range->last || reading.projection != Projection::none)
    return {reading};
  int count = range->first;
  try {
    count = std::max(io::page_count(file), count);
  } catch (const Error&) {
    // Reading the page meets the same fault, and reports it with the file.
  }
  std::vector<Source> pages;
  for (int page = range->first; page <= std::min(range->last, count); ++page) {
    pages.emplace_back(reading).pages = Pages{page, page};
  }
  return pages;
}

std::string stem_of(const fs::path& file) {
  if (is_sample(file.string())) return file.string().substr(kSamplePrefix.size());
  return (file.extension() == ".gz" ? file.stem() : file).stem();
}

/// Names that would meet keep their old extension, and then take a number.
void name_outputs(std::vector<BatchItem>& items, const fs::path& folder) {
  std::map<std::string, int> uses;
  for (const BatchItem& item : items) ++uses[lower_case(item.output_stem.native())];
  std::set<std::string> taken;
  for (const auto& [name, count] : uses) {
    if (count == 1) taken.insert(name);
  }
  for (BatchItem& item : items) {
    std::string name = item.output_stem;
    if (uses[lower_case(name)] > 1) {
      std::string base = name + fs::path(item.source.path).extension().string();
      std::replace(base.begin() + std::ssize(name), base.end(), '.', '-');
      name = base;
      for (int number = 2; !taken.insert(lower_case(name)).second; ++number)
        name = fmt::format("{}-{}", base, number);
    }
    item.output_stem = folder / name;
  }
}

/// The input's own format where that holds the result without loss of depth.
std::string natural_extension(const fs::path& input, const Value& read, const Value& made) {
  const Shape& result = made.shape();
  // One channel may also be a mask or a measurement, which a lossy format would spoil.
  const bool is_still_grey =
      result.channels == 1 && read.shape().channels == 1 && made.facts().role == Role::picture;
  std::string own = lower_case(input.extension().native());
  if (lower_case(input.filename().native()).ends_with(".nii.gz")) own = ".nii.gz";
  const auto is_one_of = [&](std::initializer_list<std::string_view> list) {
    return std::ranges::count(list, own) > 0;
  };
  const bool image = result.kind == Kind::image;
  if ((image || result.kind == Kind::matrix) && is_one_of({".nii", ".nii.gz"})) return own;
  if (image && result.planes == 1 && result.times > 1 && result.dtype <= DType::u16 &&
      names_a_video(input))
    return own;
  if (result.is_stack()) return is_one_of({".npy"}) ? own : lossless_extension(result);
  const bool fits =
      (result.kind == Kind::matrix && !is_complex(result.dtype) && is_one_of({".csv", ".mtx"})) ||
      (image && is_one_of({".tif", ".tiff", ".npy"})) ||
      (image && result.dtype == DType::f32 && own == ".exr") ||
      (result.dtype == DType::u8 && (result.channels == 3 || is_still_grey) &&
       is_one_of({".jpg", ".jpeg", ".webp", ".avif", ".jxl"}));
  return fits ? own : lossless_extension(result);
}

void check_request(BatchRequest& request) {
  if (request.inputs.empty()) throw UsageError("batch needs files or folders");
  if (request.out_dir.empty() && request.table.empty()) {
    throw UsageError("batch needs somewhere to write: --out-dir DIR, --table OUT.csv or both");
  }
  if (!request.table.empty() && lower_case(request.table.extension().native()) != ".csv") {
    throw UsageError("--table writes CSV, so its name must end in .csv");
  }
  ops::catalog().validate(request.steps);
  parse_device(request.device_of_workers);
  if (request.format.empty()) return;
  if (!request.format.starts_with('.')) request.format.insert(0, ".");
  if (request.format.find('/') != std::string::npos)
    throw UsageError("--format takes an extension, such as png");
  io::require_writable_format("output" + request.format);
}

}  // namespace

std::string extension_for(const std::string& format, const fs::path& input, const Value& read,
                          const Value& made) {
  return format.empty() ? natural_extension(input, read, made) : format;
}

BatchPlan::BatchPlan(BatchRequest request) : request_(std::move(request)) {
  check_request(request_);
  std::vector<BatchItem> all;
  for (const fs::path& file : gather_files()) {
    const std::vector<Source> pages = pages_of(file, request_.reading);
    for (const Source& page : pages) {
      all.push_back(
          {page,
           stem_of(file) + (pages.size() > 1 ? fmt::format("-p{:03}", page.pages->first) : "")});
    }
  }
  shared_inputs_ = files_read_by({.steps = request_.steps});
  for (const auto* inputs : {&inputs_, &shared_inputs_, &spared_}) {
    if (!request_.table.empty())
      require_not_among(*inputs, request_.table, "give --table another name");
  }
  name_outputs(all, request_.out_dir);

  for (std::size_t i = 0; i < all.size(); ++i) {
    BatchItem& item = all[i];
    if (request_.out_dir.empty()) {
      item.output_stem.clear();
    } else {
      const std::string own = fs::path(item.source.path).extension();
      require_writable(
          item, item.output_stem.string() + (request_.format.empty() ? own : request_.format));
    }
    if (static_cast<int>(i % request_.shard.count) == request_.shard.index) items_.push_back(item);
  }
}

std::vector<fs::path> BatchPlan::gather_files() {
  std::vector<fs::path> files;
  for (const fs::path& input : request_.inputs) {
    std::error_code ignored;
    const bool is_folder = fs::is_directory(input, ignored);
    const FolderContents contents = is_folder ? contents_of_folder(input) : FolderContents{{input}};
    // A phone's folder of photographs has a few videos too, which are seldom meant.
    const bool takes_videos = !is_folder || names_a_video("output" + request_.format) ||
                              std::ranges::all_of(contents.readable, names_a_video);
    // Nor are the notes and the sheets that lie among pictures.
    const bool takes_text =
        !is_folder || request_.reading.kind || !starts_on_images(request_.steps) ||
        2 * std::ranges::count_if(contents.readable, names_text) > std::ssize(contents.readable);
    const fs::path place = identity_of(input);
    for (const fs::path& file : contents.readable) {
      const bool lies_in_place = is_folder && !fs::is_symlink(file, ignored);
      // A sheet that an earlier run or another shard left in the folder is not data.
      if (is_folder && file.extension() == ".csv" && is_earlier_sheet(file)) {
        passed_over_.push_back({file, "it is the sheet of another batch"});
      } else if (!takes_videos && names_a_video(file)) {
        passed_over_.push_back({file, "it is a video among other files; name it to take it"});
      } else if (!takes_text && names_text(file)) {
        passed_over_.push_back({file, "it is text among pictures; name it to take it"});
        spared_.insert(identity_of(file));
      } else if (inputs_.insert(lies_in_place ? place / file.filename() : identity_of(file))
                     .second) {
        files.push_back(file);
      }
    }
    std::ranges::copy(contents.others, std::back_inserter(passed_over_));
  }
  if (files.empty())
    throw Error("there are no images or matrices in {}", request_.inputs.front().string());
  std::erase_if(passed_over_, [&](const PassedOver& other) {
    std::error_code ignored;
    return inputs_.contains(identity_of(other.path)) ||
           fs::equivalent(other.path, request_.out_dir, ignored);
  });
  return files;
}

void BatchPlan::require_writable(const BatchItem& item, const fs::path& output) const {
  constexpr std::string_view kElsewhere = "write to another folder or format";
  // Resolving every name of a large folder takes as long as a good part of the work.
  if (std::error_code ignored; !fs::exists(output, ignored)) return;
  for (const auto* others : {&shared_inputs_, &spared_})
    require_not_among(*others, output, kElsewhere);
  if (identity_of(output) != identity_of(item.source.path)) {
    require_not_among(inputs_, output, kElsewhere);
  } else if (!request_.overwrites) {
    require_not_among(inputs_, output, fmt::format("{}, or give --overwrite", kElsewhere));
  }
}

fs::path BatchPlan::output_for(const BatchItem& item, const std::string& extension) const {
  fs::path output = item.output_stem;
  output += extension;
  require_writable(item, output);
  if (!request_.table.empty() && identity_of(output) == identity_of(request_.table)) {
    throw UsageError("{} is also the name of the sheet; give --table another", output.string());
  }
  return output;
}

}  // namespace warplight::session
