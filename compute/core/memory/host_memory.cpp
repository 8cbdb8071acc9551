#include "compute/core/memory/host_memory.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <optional>

#include <unistd.h>

#include "compute/core/text/text.hpp"

namespace warplight {
namespace {

namespace fs = std::filesystem;

/// The rest of the first line that starts with `key`.
std::optional<std::string> after(const fs::path& file, std::string_view key) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(key)) return line.substr(key.size());
  }
  return std::nullopt;
}

std::optional<std::size_t> number_after(const fs::path& file, std::string_view key) {
  const std::string text = after(file, key).value_or("");
  char* end = nullptr;
  const std::size_t number = std::strtoull(text.c_str(), &end, 10);
  return end != text.c_str() ? std::optional(number) : std::nullopt;
}

std::atomic<std::size_t>& budget() {
  static std::atomic<std::size_t> bytes = budget_from_environment("WARPLIGHT_HOST_MEMORY_MB");
  return bytes;
}

}  // namespace

HostMemory read_host_memory(const fs::path& root) {
  const auto kibibytes = [&](const char* key) { return number_after(root / "proc/meminfo", key); };
  const std::size_t total =
      kibibytes("MemTotal:").value_or(sysconf(_SC_PHYS_PAGES) / 1024 * sysconf(_SC_PAGESIZE));
  const std::size_t swap = kibibytes("SwapFree:").value_or(0);
  HostMemory memory{total * 1024, (kibibytes("MemAvailable:").value_or(total) + swap) * 1024};

  // Any control group between the root and this process may set a limit.
  fs::path group = root / "sys/fs/cgroup";
  for (const fs::path& name : fs::path(after(root / "proc/self/cgroup", "0::").value_or("/"))) {
    group /= name.relative_path();
    const std::optional<std::size_t> limit = number_after(group / "memory.max", "");
    if (!limit) continue;
    const std::size_t used = number_after(group / "memory.stat", "anon ").value_or(0);
    memory.total = std::min(memory.total, *limit);
    memory.available = std::min(memory.available, *limit - std::min(used, *limit));
  }
  return memory;
}

std::size_t host_memory_bytes() {
  static const std::size_t total = read_host_memory().total;
  return total;
}

void set_host_memory_budget(std::size_t bytes) { budget() = bytes; }
std::size_t host_memory_budget() { return budget(); }

std::size_t host_memory_limit() { return std::min(host_memory_bytes(), host_memory_budget()); }

std::size_t budget_from_environment(const char* variable) {
  const char* text = std::getenv(variable);
  if (text == nullptr || *text == '\0') return std::numeric_limits<std::size_t>::max();
  const std::optional<double> megabytes = parse_number(text);
  if (!megabytes || !(*megabytes >= 0 && *megabytes < 1e12))
    throw UsageError("{} must be a number of megabytes, not \"{}\"", variable, text);
  return static_cast<std::size_t>(*megabytes * 1e6);
}

}  // namespace warplight
