#pragma once

#include <cerrno>
#include <memory>
#include <string>
#include <system_error>
#include <utility>

#include <unistd.h>

namespace warplight {

template <auto Release>
struct Releaser {
  void operator()(auto* handle) const { static_cast<void>(Release(handle)); }
};

/// Owns a handle of a C library. Errors on release are dropped, as nothing could be done about
/// them.
template <class Handle, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Release>>;

/// For what is null only when memory has run out.
template <auto Release, class T>
Owned<T*, Release> owned(T* made) {
  if (made == nullptr) throw std::bad_alloc();
  return Owned<T*, Release>(made);
}

/// Owns a file descriptor, or nothing if it is negative.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }

 private:
  int number_;
};

/// The system's words for an errno, fit for the middle of a sentence.
inline std::string system_reason(int code) {
  std::string reason = std::generic_category().message(code);
  if (!reason.empty() && reason[0] >= 'A' && reason[0] <= 'Z') reason[0] += 'a' - 'A';
  return reason;
}

}  // namespace warplight
