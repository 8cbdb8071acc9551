#include "compute/io/format.hpp"

#include <algorithm>

#include "compute/core/text/text.hpp"
#include "compute/io/inflate.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

// In the order in which they are tried: the formats without a signature come last.
const std::vector<Format>& all_formats() {
  static const std::vector<Format> all = [] {
    std::vector<Format> listed = {
        png_format(),   jpeg_format(),  tiff_format(), exr_format(), webp_format(),
        avif_format(),  jxl_format(),   heic_format(), raw_format(), hdr_format(),
        bmp_format(),   pnm_format(),   npy_format(),  npz_format(), matrix_market_format(),
        dicom_format(), nifti_format(), model_format()};
    std::ranges::move(video_formats(), std::back_inserter(listed));
    listed.insert(listed.end(), {tga_format(), matlab_format(), csv_format(), tsv_format()});
    return listed;
  }();
  return all;
}

}  // namespace

const Format* format_named_by(const std::string& name) {
  const std::string lower = lower_case(name);
  const auto ends_name = [&](const std::string& extension) { return lower.ends_with(extension); };
  for (const Format& format : all_formats()) {
    if (std::ranges::any_of(format.info.extensions, ends_name)) return &format;
  }
  return nullptr;
}

Stack open_as_stack(Input& input) {
  if (is_gzip(input.head())) input.replace(gunzip(input));
  const Format& format = format_of(input);
  const std::string& variable = input.options().variable;
  Stack stack = format.open_stack != nullptr
                    ? format.open_stack(input)
                    : Stack{.read = [&](int) { return format.read(input); }};
  if (!variable.empty() && !format.has_variables && input.variables().empty()) {
    throw Error("there is no variable \"{}\", because {} files have none; leave out --variable",
                variable, format.info.name);
  }
  stack.format = format.info.name;
  return stack;
}

std::string extension_of(const std::string& name) {
  const std::size_t dot = name.rfind('.');
  return dot == std::string::npos ? "" : lower_case(std::string_view(name).substr(dot));
}

const Format& format_of(Input& input) {
  if (input.size() == 0) throw Error("the file is empty");
  for (const Format& format : all_formats()) {
    if (format.claims != nullptr && format.claims(input)) return format;
  }
  const std::string head = input.head();
  const Format* named = format_named_by(input.name());
  // An error page saved as photo.png is text, but nobody wants to see it as a table.
  const bool signature_is_due = named != nullptr && named->has_signature;
  if (named != nullptr && named->recognises(head) && signature_is_due) return *named;
  for (const Format& format : all_formats()) {
    if ((format.has_signature || !signature_is_due) && format.recognises(head)) {
      const bool same_reader = named != nullptr && named->recognises == format.recognises;
      return same_reader ? *named : format;
    }
  }
  if (signature_is_due) {
    throw Error("the file does not begin as {} files do; it is damaged, or has the wrong extension",
                named->info.name);
  }
  if (named != nullptr) {
    throw Error("it has binary data that is not {} or any known format; it is damaged, or misnamed",
                named->info.name);
  }
  std::vector<std::string> names;
  for (const Format& format : all_formats()) names.push_back(format.info.name);
  throw Error("the format is not recognised; convert the file to {}", list_text(names));
}

const Format& format_for_writing(const std::string& name) {
  const Format* format = format_named_by(name);
  if (format != nullptr && format->write != nullptr) return *format;
  std::vector<std::string> known;
  for (const Format& other : all_formats()) {
    if (other.write != nullptr) known.push_back(other.info.extensions.front());
  }
  const std::string extension = extension_of(name);
  if (extension.empty()) {
    throw UsageError("the name needs an extension to choose the format: {}", list_text(known));
  }
  throw UsageError("{} files cannot be written; use {}", extension, list_text(known));
}

std::vector<FormatInfo> formats() {
  std::vector<FormatInfo> infos;
  for (const Format& format : all_formats()) {
    infos.push_back(format.info);
    infos.back().readable = format.read != nullptr || format.open_stack != nullptr;
  }
  return infos;
}

}  // namespace warplight::io
