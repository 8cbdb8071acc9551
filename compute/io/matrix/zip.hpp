#pragma once

#include "compute/io/input.hpp"

struct zip;

namespace warplight::io {

/// A ZIP archive. The input must outlive it.
class Archive {
 public:
  explicit Archive(Input& input);
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;

  std::vector<std::string> names() const;

  /// A member's content, checked against its CRC, as the current stage of the input.
  std::string read(std::size_t index) const { return read(index, SIZE_MAX); }
  /// The same, but it stops once it has `enough`.
  std::string read(std::size_t index, std::size_t enough) const;

 private:
  Input& input_;
  std::uint64_t position_ = 0;
  std::unique_ptr<zip, void (*)(zip*)> zip_;
};

}  // namespace warplight::io
