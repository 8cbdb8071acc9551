#include "compute/io/io.hpp"

#include <algorithm>

#include "compute/core/text/text.hpp"
#include "compute/io/format.hpp"
#include "compute/io/inflate.hpp"
#include "compute/io/role.hpp"

namespace warplight::io {
namespace {

namespace fs = std::filesystem;

std::string name_in_messages(const fs::path& path) {
  return (path.has_filename() ? path.filename() : path).string();
}

// Puts the file's name in front of whatever `work` throws.
template <class Work>
auto naming(const std::string& name, const Input* input, const Work& work) {
  try {
    return work();
  } catch (const Cancelled&) {
    throw;
  } catch (const LineError& error) {
    if (input == nullptr) throw;
    throw Error("{}, line {}: {}", name, input->line_of(error.where()), error.what());
  } catch (const UsageError& error) {
    throw UsageError("{}: {}", name, error.what());
  } catch (const Error& error) {
    throw Error("{}: {}", name, error.what());
  } catch (const std::bad_alloc&) {
    throw Error("{}: out of memory; close other files or programs", name);
  }
}

const Format& unpack_and_recognise(Input& input) {
  if (is_gzip(input.head())) input.replace(gunzip(input));
  return format_of(input);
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

Stack stack_of(const Format& format, Input& input) {
  if (format.open_stack != nullptr) return format.open_stack(input);
  return {.read = [&](int) { return format.read(input); }};
}

Loaded read_input(Input& input) {
  input.progress(0);
  const ReadOptions& options = input.options();
  const Format& format = unpack_and_recognise(input);
  if (!options.variable.empty() && !format.has_variables) {
    throw Error("there is no variable \"{}\", because {} files have none; leave out --variable",
                options.variable, format.info.name);
  }
  const Stack stack = stack_of(format, input);
  Value value = read_pages(stack, input);
  if (options.kind) value = as_kind(value, *options.kind, input);
  value = with_settled_role(value, input);
  input.begin_stage(0, 1);
  input.progress(1);
  const StoredIntegers stored = input.stored_integers().value_or(StoredIntegers{});
  return {std::move(value), format.info.name, stack.pages,     input.variables(),
          input.notes(),    stored.most,      stored.is_signed};
}

const Format& format_that_holds(const Value& value, const std::string& name) {
  const Format& format = format_for_writing(name);
  const Kind kind = value.shape().kind;
  if (std::ranges::count(format.info.writable, kind) > 0) return format;
  std::vector<std::string> suitable;
  for (const FormatInfo& other : formats()) {
    if (std::ranges::count(other.writable, kind) > 0) suitable.push_back(other.extensions.front());
  }
  throw Error("{} cannot hold a {}; use {}{}", format.info.name, describe(value.shape()),
              list_text(suitable), kind == Kind::sparse ? ", or add a dense step" : "");
}

}  // namespace

Loaded read_file(const fs::path& path, const ReadOptions& options) {
  Input input(name_in_messages(path), options);
  return naming(input.name(), &input, [&] {
    input.open(path);
    return read_input(input);
  });
}

Loaded read_bytes(std::span<const std::byte> bytes, const std::string& name,
                  const ReadOptions& options) {
  Input input(name, options);
  input.borrow({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  return naming(name, &input, [&] { return read_input(input); });
}

int page_count(const fs::path& path) {
  const ReadOptions options;
  Input input(name_in_messages(path), options);
  return naming(input.name(), &input, [&] {
    input.open(path);
    if (is_gzip(input.head()) && !unpacks_to_stack(input)) return 1;
    return stack_of(unpack_and_recognise(input), input).pages;
  });
}

std::vector<std::string> write_file(const fs::path& path, const Value& value,
                                    const WriteOptions& options) {
  const std::string name = name_in_messages(path);
  return naming(name, nullptr, [&] {
    const Format& format = format_that_holds(value, name);
    Output output(path, options);
    format.write(value, output);
    if (value.facts().rows.order)
      output.note("the file has the order that reorder gave, and so will the answers from it");
    return output.commit().notes;
  });
}

Encoded write_bytes(const std::string& name, const Value& value, const WriteOptions& options) {
  return naming(name, nullptr, [&] {
    Output output(options);
    format_that_holds(value, name).write(value, output);
    return output.commit();
  });
}

void require_writable_format(const fs::path& path) {
  const std::string name = name_in_messages(path);
  naming(name, nullptr, [&] { format_for_writing(name); });
}

void replace_file(const fs::path& path, std::span<const std::byte> bytes) {
  naming(name_in_messages(path), nullptr, [&] {
    Output output(path);
    output.write(bytes.data(), bytes.size());
    output.commit();
  });
}

}  // namespace warplight::io
