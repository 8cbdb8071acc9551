#include "compute/engine/plan/alignment.hpp"

#include <algorithm>

namespace warplight::engine {
namespace {

Moves moves_of(const Layout& value) {
  Moves moves;
  for (const Move* move = value.facts.placement.moves.get(); move; move = move->before.get())
    moves.push_back(move);
  std::ranges::reverse(moves);
  return moves;
}

std::uint64_t source_of(const Layout& value) { return value.facts.placement.source; }

/// As after a turn and the turn back. Repeating both would only blur what is already in line.
bool lie_alike(const Layout& first, const Layout& second) {
  const auto& a = first.facts.placement.to_file;
  const auto& b = second.facts.placement.to_file;
  const Shape& shape = second.shape;
  if (!a || !b || !first.shape.has_grid_of(shape)) return false;
  const std::array<double, 4> sizes = {1.0 * shape.cols, 1.0 * shape.rows, 1.0 * shape.planes, 1};
  double pixels_apart = 0;
  for (int i = 0; i < 12; ++i)
    pixels_apart += std::abs(a->rows()[i / 4][i % 4] - b->rows()[i / 4][i % 4]) * sizes[i % 4];
  return pixels_apart < 1e-3;
}

}  // namespace

bool is_pixel_grid(const Layout& value) {
  const Shape& shape = value.shape;
  return (shape.kind == Kind::image || shape.kind == Kind::matrix) && !is_complex(shape.dtype);
}

std::optional<Moves> moves_onto(const Layout& value, const Layout& target) {
  if (!is_pixel_grid(value) || source_of(value) != source_of(target)) return std::nullopt;
  if (lie_alike(value, target)) return Moves{};
  const Moves done = moves_of(value);
  const Moves all = moves_of(target);
  const auto [left, rest] = std::ranges::mismatch(done, all, {}, &Move::key, &Move::key);
  return left == done.end() ? std::optional(Moves(rest, all.end())) : std::nullopt;
}

std::optional<Moves> moves_under(const Layout& value, const Layout& target) {
  if (!is_pixel_grid(value) || source_of(value) == source_of(target))
    return moves_onto(value, target);
  if (value.facts.placement.moves != nullptr) return std::nullopt;
  const Moves all = moves_of(target);
  const bool fits = all.empty()
                        ? target.facts.placement.to_file && value.shape.has_grid_of(target.shape)
                        : all[0]->starts_at_file && value.shape.has_grid_of(all[0]->grid);
  return fits ? std::optional(all) : std::nullopt;
}

}  // namespace warplight::engine
