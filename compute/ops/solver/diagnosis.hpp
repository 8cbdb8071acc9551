#pragma once

// How the solvers find their right-hand side, and what they say about a matrix that does not suit.

#include "compute/ops/matrix/layouts.hpp"

namespace warplight::ops::solver {

/// Throws unless the first input is square. `cure` completes the message.
void require_square(const Request& request, std::string_view cure = {});

[[noreturn]] void refuse_non_finite(std::string_view what = "the matrix");
[[noreturn]] void refuse_singular(std::string_view cure);

/// The layout of the x of A·x = b. Throws if b does not fit.
Layout solution_layout(const Request& request);

/// The b that came as `with=` or in the matrix's file, where the call runs. Without one, b is A·1.
std::optional<ConstStorage> given_right_hand_side(Call& call);

inline constexpr std::string_view kRightHandSideHelp =
    " Without with=, b is the file's Problem.b, or else A times a column of ones.";

/// A small pivot does not show that a matrix is singular, nor a large one that it is not. So the
/// solvers try their factors on a few known solutions, and see how much of those comes back.
inline constexpr int kProbes = 4;

/// Those solutions, column by column.
std::vector<double> probe_solutions(int rows);

/// Whether that relative error leaves no digit to trust.
constexpr bool means_singular(double probe_error) { return !(probe_error < 0.1); }

/// Reports that error, with a note if half the digits are gone.
void report_conditioning(Call& call, double probe_error);

/// Reports the figure "residual", and throws if it shows that the result overflowed.
void report_residual(Call& call, double residual);

}  // namespace warplight::ops::solver
