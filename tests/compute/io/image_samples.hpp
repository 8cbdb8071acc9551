#pragma once

#include <tiffio.h>

#include "compute/core/facts/look.hpp"
#include "compute/io/image/origin/tags.hpp"
#include "tests/compute/io/samples.hpp"

namespace warplight::io {

Tag shorts(const std::vector<double>& numbers);
Tag doubles(const std::vector<double>& numbers);
Tag fraction(double number);

struct TiffLayout {
  int width = 2;
  int height = 1;
  int bits = 16;
  int samples = 1;
  int format = SAMPLEFORMAT_UINT;
  int photometric = PHOTOMETRIC_MINISBLACK;
};

/// One page of one strip, which begins at byte 8. `tags` win over the layout's.
std::string tagged_tiff(const TiffLayout& layout, const std::string& pixels, Tags tags = {});

/// Those of the first directory of a TIFF, or of an EXIF block.
Tags first_tags(std::string_view file);

/// A 1×1 image with a channel for each of `samples`.
Value pixel_of(DType dtype, const std::vector<double>& samples, const Facts& facts = {});

}  // namespace warplight::io
