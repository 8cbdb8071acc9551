#pragma once

#include <string>

namespace warplight::cuda {

std::string file_name_of(const std::string& stem, int major);

/// One of NVIDIA's shared libraries, opened on first use and never closed. Linking them would add
/// seconds to every start, and stop the program from starting where they are missing.
class Library {
 public:
  /// Opens lib`stem`.so.`major`. Throws Error, naming `title`, if it is not installed.
  Library(std::string title, const std::string& stem, int major);

  /// Whether the library can be opened. This loads it, so ask only when about to use it.
  static bool exists(const std::string& stem, int major);

  /// Whether its file is where opening would look. This loads nothing.
  static bool is_on_disk(const std::string& stem, int major);

  /// Where it was found.
  std::string folder() const;

  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

 private:
  void* address_of(const char* name) const;

  std::string title_;
  void* handle_;
};

}  // namespace warplight::cuda

/// Declares a member that points to a library function, in a struct whose first member is a
/// Library called `library`. The second step expands names that the vendor's header redefines.
#define WARPLIGHT_IMPORT(member, function) WARPLIGHT_IMPORT_EXPANDED(member, function)
// NOLINTBEGIN(bugprone-macro-parentheses): `member` is the name being declared
#define WARPLIGHT_IMPORT_EXPANDED(member, function) \
  decltype(&::function) member = library.find<decltype(::function)>(#function)
// NOLINTEND(bugprone-macro-parentheses)
