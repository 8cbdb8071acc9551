#pragma once

// MATLAB's version 7.3 is HDF5, in which a file can point to other files, to plug-ins and back to
// itself. matio follows all of those. This reads only numbers that lie in the file itself.

#include "compute/io/matrix/array.hpp"

namespace warplight::io {

struct ListedArray {
  std::string name;  ///< Of a field of a struct, as "Problem.A".
  double elements;
};

/// The numbers of a dense or sparse array, column by column.
struct Hdf5Array {
  std::vector<std::int64_t> sizes;
  NumberType type;
  std::string numbers;
  bool is_sparse = false;
  std::string rows;    ///< 32 bits for each entry.
  std::string starts;  ///< 32 bits for each column, and one more.
};

/// The numeric arrays that are not empty.
std::vector<ListedArray> list_hdf5_arrays(Input& input);

/// `wanted` is one of those.
Hdf5Array read_hdf5_array(Input& input, const std::string& wanted);

}  // namespace warplight::io
