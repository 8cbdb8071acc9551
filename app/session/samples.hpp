#pragma once

#include "app/session/document.hpp"

namespace warplight::session {

inline constexpr std::string_view kSamplePrefix = "sample:";

/// Data that comes with the program, with steps that show something on it.
struct Sample {
  std::string path;  ///< `sample:NAME`, which goes wherever a file's path does.
  std::string title;
  std::vector<std::string> specs;
};

std::vector<Sample> samples();

/// A sample with its steps.
Document document_of(const Sample& sample);

bool is_untouched_sample(const Document& document);

inline bool is_sample(std::string_view path) { return path.starts_with(kSamplePrefix); }

io::Loaded read_sample(std::string_view path);

}  // namespace warplight::session
