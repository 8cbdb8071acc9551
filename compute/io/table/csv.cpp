#include "compute/io/table/csv.hpp"

#include <algorithm>

#include "compute/io/format.hpp"
#include "compute/io/text/encoding.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

bool looks_like_text(std::string_view head) {
  return std::ranges::none_of(head_text(head), [](unsigned char c) {
    return c < ' ' && !is_space(static_cast<char>(c)) && c != '\x1b';
  });
}

template <char Delimiter>
Format delimited_format(const char* name, const std::vector<std::string>& extensions) {
  return {.info = {.name = name, .extensions = extensions, .writable = {Kind::matrix, Kind::table}},
          .recognises = looks_like_text,
          .read = read_csv,
          .write = [](const Value& value, Output& to) { write_delimited(value, Delimiter, to); },
          .has_signature = false};
}

}  // namespace

Format csv_format() { return delimited_format<','>("CSV", {".csv", ".txt", ".dat"}); }
Format tsv_format() { return delimited_format<'\t'>("TSV", {".tsv", ".tab"}); }

}  // namespace warplight::io
