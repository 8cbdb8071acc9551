#pragma once

#include <string>
#include <vector>

#include "compute/io/io.hpp"

namespace warplight::testing {

/// What a file with this text holds, as CSV.
Value table_from(const std::string& csv, const io::ReadOptions& options = {});
/// The CSV that a value on the host is exported as.
std::string csv_of(const Value& value);

/// A column of a table on the host, by name.
std::vector<double> column_in(const Value& table, const std::string& name);

}  // namespace warplight::testing
