#include "compute/engine/alignment.hpp"

#include <algorithm>

#include "compute/core/error.hpp"

namespace warplight::engine {
namespace {

Moves moves_of(const Value& value) {
  Moves moves;
  for (const Move* move = value.facts().placement.moves.get(); move; move = move->before.get())
    moves.push_back(move);
  std::ranges::reverse(moves);
  return moves;
}

std::uint64_t source_of(const Value& value) {
  const std::uint64_t source = value.facts().placement.source;
  return source != 0 ? source : value.id();
}

bool has_size(const Value& value, int rows, int cols) {
  return value.shape().rows == rows && value.shape().cols == cols;
}

/// As after a turn and the turn back. Repeating both would only blur what is already in line.
bool lie_alike(const Value& first, const Value& second) {
  const auto& a = first.facts().placement.to_file;
  const auto& b = second.facts().placement.to_file;
  const Shape& shape = second.shape();
  if (!a || !b || !has_size(first, shape.rows, shape.cols)) return false;
  const double pixels_apart = (std::abs(a->xx - b->xx) + std::abs(a->yx - b->yx)) * shape.cols +
                              (std::abs(a->xy - b->xy) + std::abs(a->yy - b->yy)) * shape.rows +
                              std::abs(a->x0 - b->x0) + std::abs(a->y0 - b->y0);
  return pixels_apart < 1e-3;
}

}  // namespace

bool is_pixel_grid(const Value& value) {
  if (!value) return false;
  const Shape& shape = value.shape();
  return (shape.kind == Kind::image || shape.kind == Kind::matrix) && !is_complex(shape.dtype);
}

std::optional<Moves> moves_onto(const Value& value, const Value& target) {
  if (!is_pixel_grid(value) || source_of(value) != source_of(target)) return std::nullopt;
  if (lie_alike(value, target)) return Moves{};
  const Moves done = moves_of(value);
  const Moves all = moves_of(target);
  const auto [left, rest] = std::ranges::mismatch(done, all, {}, &Move::key, &Move::key);
  return left == done.end() ? std::optional(Moves(rest, all.end())) : std::nullopt;
}

std::optional<Moves> moves_under(const Value& value, const Value& target) {
  if (!is_pixel_grid(value) || source_of(value) == source_of(target))
    return moves_onto(value, target);
  if (value.facts().placement.moves != nullptr) return std::nullopt;
  const Moves all = moves_of(target);
  const bool fits = all.empty()
                        ? target.facts().placement.to_file &&
                              has_size(value, target.shape().rows, target.shape().cols)
                        : all[0]->starts_at_file && has_size(value, all[0]->rows, all[0]->cols);
  return fits ? std::optional(all) : std::nullopt;
}

Value Aligner::moved(const Value& value, const Moves& moves, Device* device, const Monitor& monitor,
                     std::vector<Timing>* timings) {
  if (moves.empty()) return value;
  std::string key = std::to_string(value.id());
  for (const Move* move : moves) key += "#" + move->key;
  current_.insert(earlier_.extract(key));
  if (const auto kept = current_.find(key); kept != current_.end()) return kept->second;

  const Conditions conditions{.device = device, .monitor = monitor};
  Value result = value;
  for (const Move* move : moves) {
    Execution execution;
    try {
      execution = execute(*catalog_, move->step, {&result, 1}, conditions);
    } catch (const OutOfDeviceMemory&) {
      execution = execute(*catalog_, move->step, {&result, 1}, conditions, false);
    }
    result = execution.results.front();
    for (Timing& timing : execution.report.kernels)
      timing.name = fmt::format("line up: {}", timing.name);
    if (timings != nullptr) append(*timings, execution.report.kernels);
  }
  return current_[key] = result;
}

}  // namespace warplight::engine
