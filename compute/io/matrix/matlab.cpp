#include <cstdlib>
#include <mutex>

#include <matio.h>

#include "compute/io/bytes.hpp"
#include "compute/io/format.hpp"
#include "compute/io/matrix/array.hpp"
#include "compute/io/matrix/matlab_checks.hpp"
#include "compute/io/matrix/matlab_hdf5.hpp"
#include "compute/io/matrix/sparse.hpp"
#include "compute/io/text/encoding.hpp"

namespace warplight::io {
namespace {

using Family = NumberType::Family;
using Variable = Owned<matvar_t*, Mat_VarFree>;

// An open file. matio has one error handler for the whole process, so one is open at a time.
class MatFile {
 public:
  explicit MatFile(Input& input) {
    complaint().clear();
    Mat_LogInitFunc("warplight", [](int level, auto* message) {
      if (level <= MATIO_LOG_LEVEL_CRITICAL && complaint().empty()) complaint() = message;
    });
    if (input.path().empty()) {
      open_copy(input.all());
    } else {
      file_.reset(Mat_Open(input.path().c_str(), MAT_ACC_RDONLY));
    }
    if (!file_) throw failure();
  }

  // The next variable without its data, or null after the last.
  Variable describe_next() { return Variable(Mat_VarReadNextInfo(file_.get())); }

  Variable read(const std::string& name) {
    complaint().clear();
    Variable variable(Mat_VarRead(file_.get(), name.c_str()));
    if (!variable || has_failed()) throw failure();
    return variable;
  }

  static bool has_failed() { return !complaint().empty(); }
  static Error failure() {
    return damaged_error("MATLAB", has_failed() ? valid_utf8(complaint()) : "it is inconsistent");
  }

 private:
  // matio opens only files that have a name, and needs the name no longer once it has.
  void open_copy(std::string_view bytes) {
    std::error_code ignored;
    std::string path = std::filesystem::temp_directory_path(ignored) / "warplight-XXXXXX";
    const Descriptor copy(mkstemp(path.data()));
    for (ssize_t written = 0; written >= 0 && !bytes.empty();) {
      written = write(copy.get(), bytes.data(), bytes.size());
      bytes.remove_prefix(std::max<ssize_t>(written, 0));
    }
    if (bytes.empty()) file_.reset(Mat_Open(path.c_str(), MAT_ACC_RDONLY));
    if (copy) unlink(path.c_str());
    if (!bytes.empty()) throw Error("cannot make a temporary copy of it; free space in TMPDIR");
  }

  static std::mutex& mutex() {
    static std::mutex one;
    return one;
  }
  static std::string& complaint() {
    static std::string first;
    return first;
  }

  std::scoped_lock<std::mutex> lock_{mutex()};
  Owned<mat_t*, Mat_Close> file_;
};

double elements_of(const matvar_t& variable) {
  double count = variable.dims != nullptr && variable.rank >= 2 ? 1 : 0;
  for (int i = 0; count > 0 && i < variable.rank; ++i)
    count *= static_cast<double>(variable.dims[i]);
  return count;
}

using Visitor = std::function<void(const std::string&, const matvar_t&)>;

// Visits the variable if it is a numeric array, or those in its fields, as "Problem.A".
void visit_arrays(const std::string& name, matvar_t& variable, const Visitor& visit,
                  int depth = 0) {
  require_matlab_depth(depth);
  if (elements_of(variable) == 0) return;
  if (variable.class_type >= MAT_C_SPARSE && variable.class_type <= MAT_C_UINT64) {
    visit(name, variable);
  }
  if (variable.class_type != MAT_C_STRUCT || elements_of(variable) != 1) return;
  char* const* fields = Mat_VarGetStructFieldnames(&variable);
  if (fields == nullptr || variable.data == nullptr) return;
  for (unsigned i = 0; i < Mat_VarGetNumberOfFields(&variable); ++i) {
    matvar_t* field = Mat_VarGetStructFieldByIndex(&variable, i, 0);
    if (field != nullptr && fields[i] != nullptr)
      visit_arrays(name + '.' + fields[i], *field, visit, depth + 1);
  }
}

// The real and imaginary parts, which MATLAB keeps apart.
class Numbers {
 public:
  Numbers(const matvar_t& variable, const void* data) {
    const matio_types stored = variable.data_type;
    const bool is_unsigned = stored == MAT_T_UINT8 || stored == MAT_T_UINT16 ||
                             stored == MAT_T_UINT32 || stored == MAT_T_UINT64;
    type.family = stored == MAT_T_DOUBLE || stored == MAT_T_SINGLE ? Family::real
                  : is_unsigned                                    ? Family::unsigned_integer
                                                                   : Family::signed_integer;
    type.is_boolean = variable.isLogical != 0;
    type.bytes = static_cast<int>(Mat_SizeOf(stored));
    if (data == nullptr || type.bytes == 0) throw MatFile::failure();
    const auto* parts = static_cast<const mat_complex_split_t*>(data);
    real = static_cast<const char*>(variable.isComplex != 0 ? parts->Re : data);
    imaginary = static_cast<const char*>(variable.isComplex != 0 ? parts->Im : nullptr);
  }

  Complex at(std::size_t index) const {
    double parts[2] = {0, 0};
    widen(real + index * type.bytes, type, 1, &parts[0]);
    if (imaginary != nullptr) widen(imaginary + index * type.bytes, type, 1, &parts[1]);
    return {parts[0], parts[1]};
  }

  NumberType type;
  const char* real;
  const char* imaginary;
};

Value dense_value(const matvar_t& variable, Input& input) {
  const Numbers numbers(variable, variable.data);
  Array array{.type = numbers.type, .is_column_major = true};
  array.sizes.assign(variable.dims, variable.dims + variable.rank);
  if (numbers.imaginary == nullptr) {
    array.borrow({numbers.real, variable.nbytes});
    return value_of(array, input);
  }
  const DType part = numbers.type.matrix_dtype();
  const std::size_t size = 2 * size_of(part);
  array.type = {Family::complex, static_cast<int>(size)};
  array.stored_bytes = variable.nbytes / numbers.type.bytes * size;
  array.read = [&](std::uint64_t offset, void* to, std::size_t count) {
    for (std::size_t i = 0; i < count / size; ++i) {
      const Complex number = numbers.at(offset / size + i);
      set_number(static_cast<std::byte*>(to) + i * size, part, 0, number.real());
      set_number(static_cast<std::byte*>(to) + i * size, part, 1, number.imag());
    }
  };
  return value_of(array, input);
}

/// Compressed columns. `rows` is no longer than the list of values.
Value sparse_from_columns(const Shape& shape, std::span<const std::uint32_t> starts,
                          std::span<const std::uint32_t> rows,
                          const std::function<Complex(std::size_t)>& value_at, Input& input) {
  if (std::ssize(starts) <= shape.cols || !std::ranges::is_sorted(starts.first(shape.cols + 1)) ||
      starts[shape.cols] > rows.size()) {
    throw damaged_error("MATLAB", "it is inconsistent");
  }
  std::vector<Entries> parts(1, Entries(shape.dtype));
  parts[0].list.reserve(starts[shape.cols]);
  for (int column = 0; column < shape.cols; ++column) {
    for (std::size_t k = starts[column]; k < starts[column + 1]; ++k) {
      if (std::cmp_greater_equal(rows[k], shape.rows))
        throw damaged_error("MATLAB", "it is inconsistent");
      parts[0].add(rows[k], column, value_at(k));
    }
    input.progress((column + 1.0) / shape.cols);
  }
  return Value(assemble_sparse(shape, std::move(parts), input), {.role = Role::measurement});
}

Value sparse_value(const matvar_t& variable, Input& input) {
  const auto* csc = static_cast<const mat_sparse_t*>(variable.data);
  const Shape shape = Shape::sparse(variable.isComplex != 0 ? DType::c128 : DType::f64,
                                    static_cast<std::int64_t>(variable.dims[0]),
                                    static_cast<std::int64_t>(variable.dims[1]), 0);
  if (csc == nullptr || csc->jc == nullptr) throw MatFile::failure();
  std::optional<Numbers> numbers;  // There may be none to look at.
  const auto value_at = [&](std::size_t entry) {
    return (numbers ? *numbers : numbers.emplace(variable, csc->data)).at(entry);
  };
  return sparse_from_columns(shape, {csc->jc, csc->njc}, {csc->ir, std::min(csc->nir, csc->ndata)},
                             value_at, input);
}

Value hdf5_value(const std::string& name, Input& input) {
  const Hdf5Array stored = read_hdf5_array(input, name);
  if (!stored.is_sparse) {
    Array array{.type = stored.type, .sizes = stored.sizes, .is_column_major = true};
    array.borrow(stored.numbers);
    return value_of(array, input);
  }
  const auto indices_in = [](const std::string& bytes) {
    return std::span(reinterpret_cast<const std::uint32_t*>(bytes.data()), bytes.size() / 4);
  };
  const std::span rows = indices_in(stored.rows);
  const auto value_at = [&](std::size_t entry) {
    double parts[2] = {0, 0};
    widen(&stored.numbers[entry * stored.type.bytes], stored.type, 1, parts);
    return Complex(parts[0], parts[1]);
  };
  const DType dtype = stored.type.family == Family::complex ? DType::c128 : DType::f64;
  return sparse_from_columns(
      Shape::sparse(dtype, stored.sizes.at(0), stored.sizes.at(1), 0), indices_in(stored.starts),
      rows.first(std::min(rows.size(), stored.numbers.size() / stored.type.bytes)), value_at,
      input);
}

// Nothing if `variable` has no such array.
Value value_named(const std::string& wanted, matvar_t& variable, Input& input) {
  Value value;
  visit_arrays(variable.name, variable, [&](const std::string& name, const matvar_t& array) {
    if (name != wanted) return;
    value =
        array.class_type == MAT_C_SPARSE ? sparse_value(array, input) : dense_value(array, input);
  });
  return value;
}

Value with_right_hand_side(const Value& matrix, Value b) {
  if (!b || b.shape().kind == Kind::image || b.shape().rows != matrix.shape().rows) return matrix;
  if (b.shape().kind == Kind::sparse && b.shape().cols == 1) b = dense_from(b);
  Facts facts = matrix.facts();
  facts.right_hand_side = std::make_shared<const Value>(std::move(b));
  const ConstStorage data = matrix.host();
  return Value({data.shape(), {data.arrays().begin(), data.arrays().end()}}, std::move(facts));
}

std::string chosen_among(const std::vector<ListedArray>& arrays, Input& input) {
  std::vector<std::string> names;
  std::string natural;
  for (const auto& [name, elements] : arrays) {
    names.push_back(name);
    if (name == "Problem.A" || (natural.empty() && elements > 1)) natural = name;
  }
  return choose_variable(names, natural, input);
}

Value read_hdf5(Input& input) {
  input.begin_share(0.05);
  const std::vector<ListedArray> arrays = list_hdf5_arrays(input);
  const std::string name = chosen_among(arrays, input);
  input.begin_share(0.9);
  Value value = hdf5_value(name, input);
  if (name != "Problem.A" || std::ranges::count(arrays, "Problem.b", &ListedArray::name) == 0)
    return value;
  return with_right_hand_side(value, hdf5_value("Problem.b", input));
}

Value read_matlab(Input& input) {
  if (is_matlab_hdf5(input.head())) return read_hdf5(input);
  const double unpacked_bytes = check_matlab(input);
  MatFile file(input);
  std::vector<ListedArray> arrays;
  while (const Variable variable = file.describe_next()) {
    if (variable->name == nullptr || variable->name[0] == '\0') continue;
    visit_arrays(variable->name, *variable, [&](const std::string& name, const matvar_t& array) {
      // A stored number takes at least a byte, and matio allocates before it reads.
      if (array.class_type != MAT_C_SPARSE && elements_of(array) > unpacked_bytes) {
        throw overstated_error();
      }
      arrays.push_back({name, elements_of(array)});
    });
    input.progress(0);
  }
  if (arrays.empty() && MatFile::has_failed()) throw MatFile::failure();

  const std::string name = chosen_among(arrays, input);
  const Variable variable = file.read(name.substr(0, name.find('.')));
  input.progress(1);
  input.begin_share(0.5);
  Value value = value_named(name, *variable, input);
  if (!value) throw MatFile::failure();
  if (name != "Problem.A") return value;
  return with_right_hand_side(value, value_named("Problem.b", *variable, input));
}

}  // namespace

Format matlab_format() {
  // MATLAB also saves plain text under this extension.
  return {.info = {.name = "MATLAB", .extensions = {".mat"}},
          .recognises = is_matlab,
          .read = read_matlab,
          .has_variables = true,
          .has_signature = false};
}

}  // namespace warplight::io
