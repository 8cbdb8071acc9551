#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>

#include "compute/core/value.hpp"

namespace warplight::io {

struct ReadOptions {
  int page = 1;              ///< From 1, in a file that has several.
  std::string variable;      ///< In a file that has several; empty for the natural choice.
  std::optional<Kind> kind;  ///< Reads the data as this kind rather than the natural one.
  std::stop_token stop;      ///< Makes a long read throw Cancelled.
  std::function<void(double)> progress;  ///< Told the fraction done, on the calling thread.
};

struct Loaded {
  Value value;  ///< On the host.
  std::string format;
  int pages = 1;
  std::vector<std::string> variables;
  std::vector<std::string> notes;  ///< For the user: what was left unread, for instance.
};

/// Reads a file, recognising its format by its content. Every Error starts with the file's name.
Loaded read_file(const std::filesystem::path& path, const ReadOptions& options = {});

/// The same for data in memory. `name` is used in messages.
Loaded read_bytes(std::span<const std::byte> bytes, const std::string& name,
                  const ReadOptions& options = {});

/// Writes a host value in the format that the extension names. The file appears whole or not at
/// all. Returns a note for each thing that the format could not keep, such as depth or range.
std::vector<std::string> write_file(const std::filesystem::path& path, const Value& value);

/// Throws UsageError unless write_file knows the extension, so that work can fail before it starts.
void require_writable_format(const std::filesystem::path& path);

/// Replaces a file's content in one step, or throws and leaves the old content.
void replace_file(const std::filesystem::path& path, std::span<const std::byte> bytes);

struct FormatInfo {
  std::string name;
  std::vector<std::string> extensions;  ///< Lower case, with the dot; the usual one first.
  bool readable = false;
  std::vector<Kind> writable;  ///< The kinds of value that it can be written from.
};

std::vector<FormatInfo> formats();

}  // namespace warplight::io
