#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "compute/core/value/value.hpp"
#include "tests/support/matchers.hpp"

namespace warplight::testing {

/// A new, empty folder, removed with this object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

std::string contents_of(const std::filesystem::path& file);

std::filesystem::path source_folder();

/// The public test files, from WARPLIGHT_CORPUS. Tests skip themselves where there are none.
std::optional<std::filesystem::path> corpus_folder();

/// The message of the Error that `work` throws, or "no error".
std::string error_from(const std::function<void()>& work);

/// An image or matrix whose samples are `sample(x, y, channel)`.
Value filled(const Shape& shape, const std::function<double(int, int, int)>& sample,
             const Facts& facts = {});

/// Each row of a host value, channels side by side, and with a sparse matrix's zeros filled in.
using Rows = std::vector<std::vector<double>>;
Rows rows_of(const Value& value);

}  // namespace warplight::testing
