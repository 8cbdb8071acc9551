#include "compute/cuda/libraries/library.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <vector>

#include <dlfcn.h>
#include <unistd.h>

#include "compute/core/error.hpp"

namespace warplight::cuda {
namespace {

/// Where to look once the system's loader has failed.
constexpr std::array kToolkitFolders = {WARPLIGHT_CUDA_LIBRARY_DIR "/", "/usr/local/cuda/lib64/",
#ifdef WARPLIGHT_NVJPEG_DIR
                                        WARPLIGHT_NVJPEG_DIR "/",
#endif
                                        "/usr/local/cuda/lib/",
                                        "/usr/local/cuda/extras/CUPTI/lib64/"};

void* try_open(const std::string& name) {
  void* handle = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
  for (const char* folder : kToolkitFolders) {
    if (handle == nullptr) handle = dlopen((folder + name).c_str(), RTLD_LAZY | RTLD_LOCAL);
  }
  return handle;
}

}  // namespace

std::string file_name_of(const std::string& stem, int major) {
  return fmt::format("lib{}.so.{}", stem, major);
}

Library::Library(std::string title, const std::string& stem, int major)
    : title_(std::move(title)), handle_(try_open(file_name_of(stem, major))) {
  if (handle_ == nullptr) {
    throw Error(
        "{} is not installed: {} was not found; install it with the CUDA toolkit, or add its "
        "folder to LD_LIBRARY_PATH",
        title_, file_name_of(stem, major));
  }
}

bool Library::exists(const std::string& stem, int major) {
  return try_open(file_name_of(stem, major)) != nullptr;
}

bool Library::is_on_disk(const std::string& stem, int major) {
  const std::string name = file_name_of(stem, major);
  const char* from_user = std::getenv("LD_LIBRARY_PATH");
  std::vector<std::string> folders(kToolkitFolders.begin(), kToolkitFolders.end());
  std::istringstream listed(from_user != nullptr ? from_user : "");
  for (std::string folder; std::getline(listed, folder, ':');) folders.push_back(folder);
  const auto holds_it = [&](const std::filesystem::path& folder) {
    return access((folder / name).c_str(), R_OK) == 0;
  };
  if (std::ranges::any_of(folders, holds_it)) return true;
  // The loader's cache ends in the paths of all other libraries, as strings of C.
  std::ifstream cache("/etc/ld.so.cache", std::ios::binary);
  for (std::string path; std::getline(cache, path, '\0');) {
    if (path.ends_with("/" + name) && access(path.c_str(), R_OK) == 0) return true;
  }
  return false;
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
