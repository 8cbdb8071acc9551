#pragma once

#include "compute/io/stack/stack.hpp"

namespace warplight::io {

/// The DICOM series in a folder, or else its numbered slices.
Stack open_folder(const std::filesystem::path& folder, Input& input);

/// The images that these DICOM files hold, in the order of their positions.
Stack open_dicom_series(const std::vector<std::filesystem::path>& files, Input& input);

}  // namespace warplight::io
