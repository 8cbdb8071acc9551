#include "compute/cuda/library.hpp"

#include <array>
#include <climits>

#include <dlfcn.h>

#include "compute/core/error.hpp"

namespace warplight::cuda {
namespace {

std::string file_name(const std::string& stem, int major) {
  return fmt::format("lib{}.so.{}", stem, major);
}

void* try_open(const std::string& name) {
  constexpr const char* kBuiltWith = WARPLIGHT_CUDA_LIBRARY_DIR "/";
  for (const char* folder : {"", kBuiltWith, "/usr/local/cuda/lib64/", "/usr/local/cuda/lib/",
                             "/usr/local/cuda/extras/CUPTI/lib64/"}) {
    if (void* handle = dlopen((folder + name).c_str(), RTLD_LAZY | RTLD_LOCAL)) return handle;
  }
  return nullptr;
}

}  // namespace

Library::Library(std::string title, const std::string& stem, int major)
    : title_(std::move(title)), handle_(try_open(file_name(stem, major))) {
  if (handle_ == nullptr) {
    throw Error(
        "{} is not installed: {} was not found; install it with the CUDA toolkit, or choose "
        "another variant",
        title_, file_name(stem, major));
  }
}

bool Library::exists(const std::string& stem, int major) {
  return try_open(file_name(stem, major)) != nullptr;
}

std::string Library::folder() const {
  std::array<char, PATH_MAX> origin{};
  return dlinfo(handle_, RTLD_DI_ORIGIN, origin.data()) == 0 ? origin.data() : "";
}

void* Library::address_of(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) throw Error("the installed {} is too old: it lacks {}", title_, name);
  return address;
}

}  // namespace warplight::cuda
