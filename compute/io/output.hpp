#pragma once

#include <string_view>

#include "compute/core/handles.hpp"
#include "compute/io/io.hpp"

namespace warplight::io {

/// One write in progress, to memory or to a file that appears only when it is complete.
class Output {
 public:
  /// Writes to memory.
  Output(std::string name, WriteOptions options)
      : options_(std::move(options)), name_(std::move(name)) {}
  /// Writes to a hidden file beside `path`, which goes away unless commit() succeeds.
  explicit Output(const std::filesystem::path& path, WriteOptions options = {});
  ~Output();

  const WriteOptions& options() const { return options_; }

  /// Whether the name ends so, in any letter case.
  bool is_named(std::string_view ending) const;

  /// Goes through a value in the order in which it is stored, a slab at a time, as pass `pass` of
  /// `passes`. Reports progress, and throws as soon as a write has failed or the user asks to stop.
  void each_slab(const Value& value, const TileSource::Visit& visit, int pass = 0,
                 int passes = 1) const;

  /// C libraries call this, so it does not throw. commit() reports the first failure.
  void write(const void* data, std::size_t count) noexcept;
  void write(std::string_view bytes) noexcept { write(bytes.data(), bytes.size()); }
  /// In place of all other writing, lets a child process fill an open file.
  void write_by_descriptor(const std::function<void(int)>& fill);
  void seek(std::uint64_t position) noexcept;
  std::uint64_t position() const { return position_; }
  std::uint64_t size() const { return size_; }

  /// Tells the user what the format could not keep, once.
  void note(std::string text);

  /// Puts the file in place. The result has bytes only if there is no file.
  Encoded commit();

 private:
  void flush() noexcept;
  void write_through(const std::byte* data, std::size_t count, std::uint64_t offset) noexcept;

  WriteOptions options_;
  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  Descriptor file_;
  bool is_nameless_ = false;  // Until commit(), nothing is called `temporary_`.
  Encoded result_;  // With a file, its bytes are those just before `position_` that are unwritten.
  std::uint64_t position_ = 0;
  std::uint64_t size_ = 0;
  int failure_ = 0;
};

}  // namespace warplight::io
