#include "tests/support/locale.hpp"

#include <clocale>
#include <cstdlib>

#include "compute/core/error.hpp"

namespace warplight::testing {

ScopedLocale::ScopedLocale(const std::string& name) : earlier_(std::setlocale(LC_ALL, nullptr)) {
  if (const std::size_t dot = name.find('.'); dot != std::string::npos) {
    const std::string command = fmt::format("localedef -i {} -f {} '{}'", name.substr(0, dot),
                                            name.substr(dot + 1), (folder_ / name).string());
    if (std::system(command.c_str()) != 0)
      throw Error("{} failed; install the locales package", command);
  }
  for (const auto& [variable, value] :
       {std::pair{"LOCPATH", folder_.path().string()}, {"LC_ALL", name}, {"LANG", name}}) {
    const char* earlier = std::getenv(variable);
    earlier_variables_.emplace_back(
        variable, earlier != nullptr ? std::optional<std::string>(earlier) : std::nullopt);
    setenv(variable, value.c_str(), 1);
  }
  if (std::setlocale(LC_ALL, "") == nullptr) throw Error("the locale {} cannot be used", name);
}

ScopedLocale::~ScopedLocale() {
  for (const auto& [variable, value] : earlier_variables_) {
    if (value) {
      setenv(variable, value->c_str(), 1);
    } else {
      unsetenv(variable);
    }
  }
  std::setlocale(LC_ALL, earlier_.c_str());
}

}  // namespace warplight::testing
