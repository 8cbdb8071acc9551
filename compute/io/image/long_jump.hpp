#pragma once

#include <array>
#include <csetjmp>
#include <string_view>

namespace warplight::io {

/// Catches the errors of libpng and libjpeg, whose handlers must not return and whose frames an
/// exception must not cross.
class LongJump {
 public:
  /// False if `work` ends in fail(). That skips destructors, so `work` may own nothing.
  template <class Work>
  [[nodiscard]] bool attempt(const Work& work) {
    if (setjmp(target_) != 0) return false;
    work();
    return true;
  }

  [[noreturn]] void fail(std::string_view reason) {
    reason_[reason.copy(reason_.data(), reason_.size() - 1)] = '\0';
    std::longjmp(target_, 1);
  }

  const char* reason() const { return reason_.data(); }

 private:
  std::jmp_buf target_{};
  std::array<char, 256> reason_{};
};

}  // namespace warplight::io
