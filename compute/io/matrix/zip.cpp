#include "compute/io/matrix/zip.hpp"

#include <zip.h>

#include "compute/io/inflate.hpp"

namespace warplight::io {
namespace {

Error error_from(zip_error_t& error) {
  const int code = zip_error_code_zip(&error);
  // Its directory is at the end, so a cut file is no archive at all.
  if (code == ZIP_ER_NOZIP || code == ZIP_ER_EOF) return truncated_error();
  if (code == ZIP_ER_COMPNOTSUPP)
    return Error("its ZIP method is not supported; save it with numpy.savez_compressed");
  return damaged_error("ZIP", zip_error_strerror(&error));
}

}  // namespace

Archive::Archive(Input& input) : input_(input), zip_(nullptr, zip_discard) {
  const auto serve = [](void* own, void* data, zip_uint64_t size,
                        zip_source_cmd_t command) -> zip_int64_t {
    auto& [source, position, unused] = *static_cast<Archive*>(own);
    if (command == ZIP_SOURCE_READ) {
      const std::size_t count = source.read_some(position, data, size);
      position += count;
      return static_cast<zip_int64_t>(count);
    }
    if (command == ZIP_SOURCE_SEEK) {
      const zip_int64_t wanted =
          zip_source_seek_compute_offset(position, source.size(), data, size, nullptr);
      if (wanted >= 0) position = wanted;
      return wanted >= 0 ? 0 : -1;
    }
    if (command == ZIP_SOURCE_STAT) {
      *static_cast<zip_stat_t*>(data) = {.valid = ZIP_STAT_SIZE, .size = source.size()};
      return sizeof(zip_stat_t);
    }
    if (command == ZIP_SOURCE_ERROR) {
      const zip_error_t outside{.zip_err = ZIP_ER_INCONS};
      return zip_error_to_data(&outside, data, size);
    }
    if (command == ZIP_SOURCE_TELL) return static_cast<zip_int64_t>(position);
    return command == ZIP_SOURCE_SUPPORTS ? ZIP_SOURCE_SUPPORTS_SEEKABLE : 0;
  };
  zip_error_t error{};
  const auto message = owned<zip_error_fini>(&error);
  zip_source_t* source = zip_source_function_create(serve, this, &error);
  zip_.reset(zip_open_from_source(source, ZIP_RDONLY, &error));
  if (zip_) return;
  zip_source_free(source);
  throw error_from(error);
}

std::vector<std::string> Archive::names() const {
  std::vector<std::string> names(zip_get_num_entries(zip_.get(), 0));
  for (std::size_t i = 0; i < names.size(); ++i)
    names[i] = zip_get_name(zip_.get(), i, ZIP_FL_ENC_RAW);
  return names;
}

std::string Archive::read(std::size_t index, std::size_t enough) const {
  zip_stat_t stated{};
  zip_stat_index(zip_.get(), index, 0, &stated);
  const Owned<zip_file_t*, zip_fclose> member(zip_fopen_index(zip_.get(), index, 0));
  if (!member) throw error_from(*zip_get_error(zip_.get()));
  std::string piece(std::min<std::size_t>(enough, 1 << 17), '\0');
  std::size_t done = 0;
  return joined_pieces(std::min({enough, stated.size, input_.size() * 16}), [&] {
    const zip_int64_t count =
        done < enough ? zip_fread(member.get(), piece.data(), piece.size()) : 0;
    if (count < 0) throw error_from(*zip_file_get_error(member.get()));
    done += count;
    input_.progress(static_cast<double>(done) /
                    static_cast<double>(std::max(stated.size, done + 1)));
    return std::string_view(piece.data(), count);
  });
}

}  // namespace warplight::io
