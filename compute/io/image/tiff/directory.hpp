#pragma once

#include "compute/io/image/tiff/samples.hpp"
#include "compute/io/stack/stack.hpp"

namespace warplight::io {

/// Where the pages of a TIFF file are. They count from 0.
struct Directory {
  /// What must be the same in all pages of a stack.
  struct Form {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    int samples = 0;
    int bits = 0;
    int format = 0;

    explicit Form(const TiffPage& page)
        : width(page.width),
          height(page.height),
          samples(page.samples),
          bits(page.bits),
          format(page.format) {}
    std::string text() const {
      return fmt::format("{}×{} with {} {}-bit sample{}", width, height, samples, bits,
                         samples == 1 ? "" : "s");
    }
    bool operator==(const Form&) const = default;
  };

  /// Past 4 GB, ImageJ describes only the first image of a stack, and stores the others after it.
  struct Sequence {
    std::uint64_t page_bytes = 0;
    std::int64_t room = 0;  ///< For so many pages in the file.
  };

  std::vector<std::uint64_t> offsets;
  std::vector<Form> forms;
  std::vector<std::uint64_t> reduced;  ///< The smaller pages that follow the first.
  Sequence sequence;
  bool is_damaged = false;

  Directory(TiffFile& file, Input& input);

  void find_sequence(const TiffFile& file, const Input& input);
  /// The lesser levels of a page's pyramid.
  std::vector<std::uint64_t> levels_below(int page, const Input& input) const;
  /// Puts `file` on a page, at the level that the input's options ask for.
  void turn_to(int page, TiffFile& file, const Input& input) const;
  /// Why the pages of `order` are no stack, if they are none.
  std::string unevenness(const PageOrder& order) const;
  /// Scanners of slides put previews after the image, and do not mark them as such.
  bool has_only_previews() const;
};

}  // namespace warplight::io
