#pragma once

#include <string>

#include "tests/support/fixtures.hpp"

namespace warplight::testing {

/// While this lives, the process and its children are in a locale, as they are once Qt has started.
class ScopedLocale {
 public:
  /// "C", or a name such as "de_DE.UTF-8", which is compiled, so that it need not be installed.
  explicit ScopedLocale(const std::string& name);
  ~ScopedLocale();
  ScopedLocale(const ScopedLocale&) = delete;
  ScopedLocale& operator=(const ScopedLocale&) = delete;

 private:
  TemporaryFolder folder_;
  std::string earlier_;
  std::vector<std::pair<const char*, std::optional<std::string>>> earlier_variables_;
};

}  // namespace warplight::testing
