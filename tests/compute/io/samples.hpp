#pragma once

#include "compute/io/io.hpp"
#include "tests/support/file_builders.hpp"
#include "tests/support/fixtures.hpp"

namespace warplight::io {

using testing::bytes_of;
using testing::error_from;
using testing::filled;
using testing::npy_file;
using testing::Rows;
using testing::rows_of;
using testing::TemporaryFolder;

Loaded read_string(std::string_view bytes, const std::string& name,
                   const ReadOptions& options = {});
Rows rows_in(std::string_view bytes, const std::string& name, const ReadOptions& options = {});
std::string error_in(std::string_view bytes, const std::string& name,
                     const ReadOptions& options = {});

std::string encoded(const std::string& name, const Value& value);
Value round_trip(const std::string& name, const Value& value, const ReadOptions& options = {});

/// Random samples that fill the type's range, or 0..1 for floats.
Value noise(const Shape& shape, const Facts& facts = {});

}  // namespace warplight::io
