#include "compute/io/io.hpp"

#include <algorithm>

#include "compute/core/facts/clip.hpp"
#include "compute/core/facts/model.hpp"
#include "compute/core/text/text.hpp"
#include "compute/io/format.hpp"
#include "compute/io/inflate.hpp"
#include "compute/io/role.hpp"
#include "compute/io/stack/folder.hpp"
#include "compute/io/stack/units.hpp"

namespace warplight::io {
namespace {

namespace fs = std::filesystem;

std::string name_in_messages(const fs::path& path) {
  const fs::path last = (path.has_filename() ? path : path.parent_path()).filename();
  return (last.empty() ? path : last).string();
}

// Unpacks only the beginning of a gzip file.
bool unpacks_to_stack(const Input& packed) {
  Input head(packed.name(), packed.options());
  inflate_pieces(packed.head(), Wrapping::gzip, head, [&](std::string_view piece) {
    head.replace(std::string(piece));
    return false;
  });
  return format_of(head).open_stack != nullptr;
}

Stack open_path(const fs::path& path, Input& input) {
  input.progress(0);
  if (std::error_code ignored; fs::is_directory(path, ignored)) return open_folder(path, input);
  input.open(path);
  return open_as_stack(input);
}

Loaded read_input(const Stack& stack, Input& input) {
  const ReadOptions& options = input.options();
  Value value = with_asked_spacing(read_stack(stack, input), options.stack);
  if (options.kind) value = as_kind(value, *options.kind, input);
  value = with_settled_role(value, input);
  input.begin_stage(0, 1);
  input.progress(1);
  const StoredIntegers stored = input.stored_integers().value_or(StoredIntegers{});
  return {std::move(value), stack.format, stack.pages,     input.variables(),
          input.notes(),    stored.most,  stored.is_signed};
}

const Format& format_that_holds(const Value& value, const std::string& name) {
  const Format& format = format_for_writing(name);
  const Kind kind = value.shape().kind;
  const bool is_stack = value.shape().is_stack();
  const auto holds_it = [&](const FormatInfo& info) {
    return std::ranges::count(info.writable, kind) > 0 &&
           (info.holds_stacks || !is_stack || (info.is_video && value.shape().planes == 1));
  };
  if (holds_it(format.info)) return format;
  std::vector<std::string> suitable;
  for (const FormatInfo& other : formats()) {
    if (holds_it(other) && (value.facts().model || other.extensions.front() != ".wlmodel"))
      suitable.push_back(other.extensions.front());
  }
  throw Error("{} cannot hold a {}; use {}{}", format.info.name, describe(value.shape()),
              list_text(suitable),
              kind == Kind::sparse ? ", or add a dense step"
              : is_stack           ? ", or add a pick or project step"
                                   : "");
}

}  // namespace

Loaded read_file(const fs::path& path, const ReadOptions& options) {
  Input input(name_in_messages(path), options);
  return naming(input.name(), &input, [&] { return read_input(open_path(path, input), input); });
}

Loaded read_bytes(std::span<const std::byte> bytes, const std::string& name,
                  const ReadOptions& options) {
  Input input(name, options);
  input.borrow({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  return naming(name, &input, [&] {
    input.progress(0);
    return read_input(open_as_stack(input), input);
  });
}

int page_count(const fs::path& path) {
  Input input(name_in_messages(path), {.page = 1});
  return naming(input.name(), &input, [&] {
    if (std::error_code ignored; fs::is_directory(path, ignored))
      return open_folder(path, input).pages;
    input.open(path);
    if (is_gzip(input.head()) && !unpacks_to_stack(input)) return 1;
    return open_as_stack(input).pages;
  });
}

std::vector<std::string> write_file(const fs::path& path, const Value& value,
                                    const WriteOptions& options) {
  const std::string name = name_in_messages(path);
  return naming(name, nullptr, [&] {
    const Format& format = format_that_holds(value, name);
    require_end(value.facts());
    Output output(path, options);
    if (options.gpu != nullptr && !value.source() && !format.writes_from_gpu)
      value.fetch(Location::host, options.gpu);
    format.write(value, output);
    if (value.facts().model && value.facts().model->is_trained() && !output.is_named(".wlmodel"))
      output.note("the file has only what each feature contributed; a .wlmodel has the model");
    if (value.facts().rows.order)
      output.note("the file has the order that reorder gave, and so will the answers from it");
    return output.commit().notes;
  });
}

Encoded write_bytes(const std::string& name, const Value& value, const WriteOptions& options) {
  return naming(name, nullptr, [&] {
    require_end(value.facts());
    Output output(name, options);
    format_that_holds(value, name).write(value, output);
    return output.commit();
  });
}

void require_writable_format(const fs::path& path) {
  const std::string name = name_in_messages(path);
  naming(name, nullptr, [&] { format_for_writing(name); });
}

void replace_file(const fs::path& path, std::span<const std::byte> bytes,
                  const WriteOptions& options) {
  naming(name_in_messages(path), nullptr, [&] {
    Output output(path, options);
    output.write(bytes.data(), bytes.size());
    output.commit();
  });
}

}  // namespace warplight::io
