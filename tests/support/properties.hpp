#pragma once

// Property tests. RapidCheck draws the values and shrinks a failure, behind this small face, since
// its headers take long to compile.

#include <functional>
#include <string>
#include <vector>

namespace warplight::testing {

/// Fails the test unless `property` returns on `runs` sets of drawn values. The seed is fixed.
/// RC_PARAMS, such as "seed=7 max_success=1000", overrides both.
void check_property(int runs, const std::function<void()>& property);

// These are for use within a property.

/// Both ends are included. A failure shrinks towards `least`.
int draw(int least, int most);
double draw_real(double least, double most);
/// Any bit pattern but an infinity's or a NaN's, or a short decimal.
double draw_finite();
inline bool draw_flag() { return draw(0, 1) == 1; }

template <class T>
T draw_from(const std::vector<T>& choices) {
  return choices[draw(0, static_cast<int>(choices.size()) - 1)];
}

/// Pieces, one after another.
std::string draw_text(const std::vector<std::string>& pieces, int least, int most);

void require(bool holds, const std::string& otherwise);

/// Draws again. A property fails if most of its draws end so.
[[noreturn]] void discard(const std::string& reason);

}  // namespace warplight::testing
