#pragma once

// Owners of descriptors and mappings, and starting a process.

#include <span>
#include <string>
#include <utility>
#include <vector>

#include <sys/types.h>

namespace warplight::user {

class Descriptor {
 public:
  Descriptor() = default;
  /// Throws Error, with errno's text, if `number` is negative.
  explicit Descriptor(int number);
  ~Descriptor();
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }

  int get() const { return number_; }

 private:
  int number_ = -1;
};

/// A file that lives in memory, and holds `text` to begin with.
Descriptor memory_file(const std::string& text = {});
std::string contents_of(const Descriptor& file);

/// The start of a file, shared with whoever else maps it.
class Mapping {
 public:
  Mapping() = default;
  ~Mapping() { unmap(); }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  /// Does nothing if that much is mapped already.
  std::byte* map(int file, std::size_t size);

 private:
  void unmap() noexcept;

  void* data_ = nullptr;
  std::size_t size_ = 0;
};

/// Starts a program with `descriptors` as its 0, 1, 2 and so on, and no others. Throws Error.
pid_t spawn(const std::vector<std::string>& command, std::span<const int> descriptors,
            bool leads_a_group);

/// Waits for a process to end, and gives its status as waitpid does.
int reap(pid_t process);

}  // namespace warplight::user
