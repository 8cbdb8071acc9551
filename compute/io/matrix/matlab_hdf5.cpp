#include "compute/io/matrix/matlab_hdf5.hpp"

#include <algorithm>
#include <map>

#include <hdf5.h>

#include "compute/core/text/text.hpp"
#include "compute/core/text/unicode.hpp"
#include "compute/io/bytes.hpp"
#include "compute/io/inflate.hpp"
#include "compute/io/isolation.hpp"
#include "compute/io/matrix/matlab_checks.hpp"

namespace warplight::io {
namespace {

using Family = NumberType::Family;

template <class Status>
Status checked(Status status) {
  if (status < 0) throw damaged_error("MATLAB", "its HDF5 structure is inconsistent");
  return status;
}

class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { H5Idec_ref(id_); }
  hid_t operator*() const { return id_; }

 private:
  hid_t id_;
};

[[noreturn]] void refuse_outside(std::string_view name) {
  throw Error("its variable \"{}\" lies elsewhere, which is not followed; save the array itself",
              printable(valid_utf8(name)));
}

bool has_attribute(const Handle& object, const char* name) {
  return checked(H5Aexists(*object, name)) > 0;
}

/// Zero or empty if there is none.
template <class Content>
Content attribute_of(const Handle& object, const char* name, hid_t type) {
  Content content{};
  if (!has_attribute(object, name)) return content;
  const Handle attribute(H5Aopen(*object, name, H5P_DEFAULT));
  checked(H5Sget_simple_extent_npoints(*Handle(H5Aget_space(*attribute))) == 1 ? 0 : -1);
  checked(H5Aread(*attribute, type, &content));
  return content;
}

std::string class_of(const Handle& object) {
  using Name = std::array<char, 32>;
  const Handle text(H5Tcopy(H5T_C_S1));
  H5Tset_size(*text, sizeof(Name));
  return attribute_of<Name>(object, "MATLAB_class", *text).data();
}

std::optional<NumberType> type_of_class(const std::string& name) {
  if (name == "logical") return NumberType{Family::unsigned_integer, 1, false, true};
  if (name == "double" || name == "single")
    return NumberType{Family::real, name == "double" ? 8 : 4};
  for (const int bytes : {1, 2, 4, 8}) {
    if (name == fmt::format("int{}", 8 * bytes)) return NumberType{Family::signed_integer, bytes};
    if (name == fmt::format("uint{}", 8 * bytes))
      return NumberType{Family::unsigned_integer, bytes};
  }
  return std::nullopt;
}

hid_t memory_type_of(const NumberType& type) {
  if (type.family == Family::real)
    return H5Tcopy(type.bytes == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE);
  if (type.family == Family::complex) {
    const hid_t part = type.bytes == 8 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
    const hid_t pair = H5Tcreate(H5T_COMPOUND, type.bytes);
    H5Tinsert(pair, "real", 0, part);
    H5Tinsert(pair, "imag", type.bytes / 2, part);
    return pair;
  }
  const bool is_signed = type.family == Family::signed_integer;
  const std::array signed_types = {H5T_NATIVE_INT8, H5T_NATIVE_INT16, H5T_NATIVE_INT32,
                                   H5T_NATIVE_INT64};
  const std::array unsigned_types = {H5T_NATIVE_UINT8, H5T_NATIVE_UINT16, H5T_NATIVE_UINT32,
                                     H5T_NATIVE_UINT64};
  return H5Tcopy(
      (is_signed ? signed_types : unsigned_types)[std::countr_zero<unsigned>(type.bytes)]);
}

/// The members of a group: in the order of a struct's fields, or else by name.
std::vector<std::string> members_of(const Handle& group, std::uint64_t file_bytes) {
  std::vector<std::string> names;
  const auto add = [](hid_t, const char* name, const H5L_info_t*, void* to) {
    static_cast<std::vector<std::string>*>(to)->emplace_back(name);
    return 0;
  };
  checked(H5Literate(*group, H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names));
  if (!has_attribute(group, "MATLAB_fields")) return names;
  const Handle fields(H5Aopen(*group, "MATLAB_fields", H5P_DEFAULT));
  const hssize_t count = checked(H5Sget_simple_extent_npoints(*Handle(H5Aget_space(*fields))));
  require_plausible(static_cast<double>(count), file_bytes);
  const Handle type(H5Aget_type(*fields));
  checked(H5Tget_class(*type) == H5T_VLEN ? 0 : -1);
  std::vector<hvl_t> letters(count);
  checked(H5Aread(*fields, *type, letters.data()));
  std::map<std::string_view, std::size_t> places;
  for (const hvl_t& field : letters) {
    places.emplace(std::string_view(static_cast<const char*>(field.p), field.len), places.size());
  }
  std::ranges::stable_sort(names, {}, [&](const std::string& name) {
    const auto found = places.find(name);
    return found != places.end() ? found->second : places.size();
  });
  return names;
}

/// An open file, in the child.
class File {
 public:
  using Visitor = std::function<void(const std::string&, const Handle&, const NumberType&)>;

  File(const Input& input, std::string_view content)
      : bytes_(input.size()), file_(open(input, content)) {}

  void visit_arrays(const Visitor& visit) {
    visit_members(Handle(H5Gopen2(*file_, "/", H5P_DEFAULT)), "", visit, 0);
  }

  static hid_t open_member(const Handle& group, const std::string& name) {
    H5L_info_t link;
    checked(name.find('/') == std::string::npos
                ? H5Lget_info(*group, name.c_str(), &link, H5P_DEFAULT)
                : -1);
    if (link.type != H5L_TYPE_HARD) refuse_outside(name);
    return H5Oopen(*group, name.c_str(), H5P_DEFAULT);
  }

  /// In MATLAB's order. Throws unless the file itself could hold that many numbers.
  std::vector<std::int64_t> sizes_of(const Handle& dataset, const std::string& name) const {
    const Handle storage(H5Dget_create_plist(*dataset));
    const H5D_layout_t layout = H5Pget_layout(*storage);
    if (layout == H5D_VIRTUAL || H5Pget_external_count(*storage) != 0) refuse_outside(name);
    int deflations = 0;
    for (int i = 0; i < H5Pget_nfilters(*storage); ++i) {
      const H5Z_filter_t filter =
          H5Pget_filter2(*storage, i, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
      deflations += filter == H5Z_FILTER_DEFLATE ? 1 : 0;
      if (filter < H5Z_FILTER_DEFLATE || filter > H5Z_FILTER_FLETCHER32 || deflations > 1) {
        throw damaged_error("MATLAB", "an array is compressed in a way that MATLAB does not use");
      }
    }
    const auto number_bytes = static_cast<double>(H5Tget_size(*Handle(H5Dget_type(*dataset))));
    std::array<hsize_t, H5S_MAX_RANK> extents{};
    const auto require_room = [&](int rank) {
      double bytes = std::max(number_bytes, 1.0);
      for (int i = 0; i < rank; ++i) bytes *= static_cast<double>(std::max<hsize_t>(extents[i], 1));
      require_plausible(bytes, bytes_, kMostDeflateRatio);
    };
    if (layout == H5D_CHUNKED)
      require_room(checked(H5Pget_chunk(*storage, H5S_MAX_RANK, extents.data())));
    const int rank = checked(
        H5Sget_simple_extent_dims(*Handle(H5Dget_space(*dataset)), extents.data(), nullptr));
    require_room(rank);
    return {extents.rend() - rank, extents.rend()};
  }

  /// Makes `type` complex if the numbers are.
  std::string numbers_of(const Handle& dataset, const std::string& name, NumberType& type) const {
    if (H5Tget_class(*Handle(H5Dget_type(*dataset))) == H5T_COMPOUND) {
      type = {Family::complex, 2 * size_of(type.matrix_dtype())};
    }
    std::size_t size = type.bytes;
    for (const std::int64_t extent : sizes_of(dataset, name)) size *= extent;
    if (size > most_streamed_bytes())
      throw Error("\"{}\" is too large for this machine's memory", name);
    // HDF5 would fill in for what was never written.
    require_plausible(static_cast<double>(size) / type.bytes, H5Dget_storage_size(*dataset),
                      kMostDeflateRatio);
    std::string numbers(size, '\0');
    checked(H5Dread(*dataset, *Handle(memory_type_of(type)), H5S_ALL, H5S_ALL, H5P_DEFAULT,
                    numbers.data()));
    return numbers;
  }

  /// A sparse array leaves out the parts that would be empty.
  std::string part_of(const Handle& sparse, const char* part, NumberType& type) const {
    if (checked(H5Lexists(*sparse, part, H5P_DEFAULT)) == 0) return {};
    return numbers_of(Handle(open_member(sparse, part)), part, type);
  }

 private:
  static hid_t open(const Input& input, std::string_view content) {
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    H5PLset_loading_state(0);
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    H5Pset_file_locking(*access, false, true);
    if (!input.path().empty()) return H5Fopen(input.path().c_str(), H5F_ACC_RDONLY, *access);
    H5Pset_fapl_core(*access, content.size(), false);
    H5Pset_file_image(*access, const_cast<char*>(content.data()), content.size());
    return H5Fopen("/dev/null/none", H5F_ACC_RDONLY, *access);  // The name must be no file's.
  }

  void visit_members(const Handle& group, const std::string& prefix, const Visitor& visit,
                     int depth) {
    require_matlab_depth(depth);
    for (const std::string& member : members_of(group, bytes_)) {
      // Groups can share members, so a small file could hold an enormous tree.
      if (++visited_ > bytes_ / 8) throw overstated_error();
      if (member.starts_with('#')) continue;
      const Handle object(open_member(group, member));
      const std::string name = prefix + valid_utf8(member);
      const std::string kind = class_of(object);
      const bool is_group = H5Iget_type(*object) == H5I_GROUP;
      if (is_group && kind == "struct") visit_members(object, name + '.', visit, depth + 1);
      const std::optional<NumberType> type = type_of_class(kind);
      if (type && is_group == has_attribute(object, "MATLAB_sparse") &&
          attribute_of<int>(object, "MATLAB_empty", H5T_NATIVE_INT) == 0) {
        visit(name, object, *type);
      }
    }
  }

  std::uint64_t bytes_;
  Handle file_;
  std::uint64_t visited_ = 0;
};

std::vector<std::int64_t> array_sizes(const File& file, const Handle& array,
                                      const std::string& name) {
  if (H5Iget_type(*array) != H5I_GROUP) return file.sizes_of(array, name);
  const std::vector<std::int64_t> starts =
      file.sizes_of(Handle(File::open_member(array, "jc")), name);
  checked(starts.size() == 1 && starts[0] > 0 ? 0 : -1);
  return {attribute_of<std::int64_t>(array, "MATLAB_sparse", H5T_NATIVE_INT64), starts[0] - 1};
}

template <class T>
std::string_view record_of(std::span<const T> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

template <class T>
std::vector<T> items_in(const std::string& record) {
  std::vector<T> items(record.size() / sizeof(T));
  std::copy_n(record.data(), items.size() * sizeof(T), reinterpret_cast<char*>(items.data()));
  return items;
}

using Sender = std::function<void(const File&, const std::string&, const Handle&, NumberType,
                                  const SendRecord&)>;

std::vector<std::string> for_each_array(Input& input, const Sender& sender) {
  const std::string_view content = input.path().empty() ? input.all() : "";
  return read_in_isolation(input, "MATLAB", [&](const SendRecord& send) {
    File file(input, content);
    file.visit_arrays([&](const std::string& name, const Handle& array, const NumberType& type) {
      sender(file, name, array, type, send);
    });
  });
}

}  // namespace

std::vector<ListedArray> list_hdf5_arrays(Input& input) {
  const std::vector<std::string> records =
      for_each_array(input, [](const File& file, const std::string& name, const Handle& array,
                               NumberType, const SendRecord& send) {
        send(name);
        send(record_of<std::int64_t>(array_sizes(file, array, name)));
      });
  std::vector<ListedArray> arrays;
  for (std::size_t i = 0; i + 1 < records.size(); i += 2) {
    const std::vector<std::int64_t> sizes = items_in<std::int64_t>(records[i + 1]);
    double elements = sizes.size() >= 2 ? 1 : 0;
    for (const std::int64_t size : sizes) elements *= static_cast<double>(size);
    if (elements > 0) arrays.push_back({records[i], elements});
  }
  return arrays;
}

Hdf5Array read_hdf5_array(Input& input, const std::string& wanted) {
  std::vector<std::string> records =
      for_each_array(input, [&](const File& file, const std::string& name, const Handle& array,
                                NumberType type, const SendRecord& send) {
        if (name != wanted) return;
        const bool is_sparse = H5Iget_type(*array) == H5I_GROUP;
        send(record_of<std::int64_t>(array_sizes(file, array, name)));
        send(is_sparse ? file.part_of(array, "data", type) : file.numbers_of(array, name, type));
        send(record_of<NumberType>({&type, 1}));
        if (!is_sparse) return;
        NumberType index{Family::unsigned_integer, 4};
        send(file.part_of(array, "ir", index));
        send(file.part_of(array, "jc", index));
      });
  checked(records.size() == 3 || records.size() == 5 ? 0 : -1);
  const bool is_sparse = records.size() == 5;
  records.resize(5);
  return {items_in<std::int64_t>(records[0]),
          items_in<NumberType>(records[2]).at(0),
          std::move(records[1]),
          is_sparse,
          std::move(records[3]),
          std::move(records[4])};
}

}  // namespace warplight::io
