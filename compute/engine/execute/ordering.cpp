#include "compute/engine/execute/ordering.hpp"

#include <unordered_map>

#include "compute/core/facts/row_order.hpp"

namespace warplight::engine {
namespace {

bool holds_matrix(Kind kind) { return kind == Kind::matrix || kind == Kind::sparse; }

/// The order in which a step would have its result, if it works in that of its first input.
std::shared_ptr<const RowOrder> order_of_result(const Binding& binding) {
  const Operation& operation = *binding.operation;
  const std::shared_ptr<const RowOrder>& order = binding.request.facts().rows.order;
  if (!order || !holds_matrix(binding.request.shape().kind)) return nullptr;
  if (operation.effects.grid == Effects::Grid::kept || !operation.layout) return order;
  const std::vector<Layout> layouts = operation.layout(binding.request);
  return layouts.empty() ? nullptr : layouts.front().facts.rows.order;
}

/// Where each of `wanted` is among `given`, if those are the same labels in another order.
Permutation matching_of(const Names& wanted, const Names& given) {
  if (!wanted || !given || wanted == given || wanted->size() != given->size() ||
      *wanted == *given) {
    return nullptr;
  }
  std::unordered_map<std::string_view, int> rows;
  for (int row = 0; row < std::ssize(*given); ++row) rows.emplace((*given)[row], row);
  auto matching = std::make_shared<std::vector<int>>();
  for (const std::string& label : *wanted) {
    const auto found = rows.extract(label);
    if (!found) return nullptr;
    matching->push_back(found.mapped());
  }
  return matching;
}

/// Moves rows and columns on the host, and times each move.
class Mover {
 public:
  explicit Mover(Device* device) : device_(device) {}

  Value move(const Value& matrix, const RowOrder& order, const char* name) {
    matrix.fetch(Location::host, device_);
    const Stopwatch watch;
    Value moved = permuted(matrix, order);
    append(timings_, {{.name = name,
                       .activity = Activity::cpu,
                       .ms = watch.elapsed_ms(),
                       .cost = {.bytes = 2 * matrix.shape().bytes()}}});
    return moved;
  }

  Value restore(const Value& value) {
    const std::shared_ptr<const RowOrder> order = value.facts().rows.order;
    return order ? move(value, order->inverse(), "restore order") : value;
  }

  std::vector<Timing> take_timings() { return std::exchange(timings_, {}); }

 private:
  Device* device_;
  std::vector<Timing> timings_;
};

/// The second input, with the first's rows. Cell by cell it has the first's columns too.
Value aligned(Value second, const Value& first, bool by_cell, Mover& mover) {
  const RowIdentity& rows = first.facts().rows;
  const Shape& shape = second.shape();
  const bool moves_columns = by_cell && shape.cols == shape.rows;
  if (moves_columns && rows.order && rows.order == second.facts().rows.order) return second;
  second = mover.restore(second);
  if (second.shape().rows != first.shape().rows) return second;

  Permutation order = matching_of(rows.labels, second.facts().rows.labels);
  const bool is_in_place =
      rows.labels && second.facts().rows.labels && *rows.labels == *second.facts().rows.labels;
  if (!order && !is_in_place && rows.order) order = rows.order->rows;
  if (!order) return second;
  // A graph's labels name its columns too, where those of a dense matrix name only its rows.
  const Permutation columns = !moves_columns                        ? nullptr
                              : second.shape().kind == Kind::sparse ? order
                              : rows.order                          ? rows.order->columns
                                                                    : nullptr;
  return mover.move(second, {order, columns}, "match order");
}

Binding rebound(Binding binding, std::span<const Value> inputs) {
  std::vector<Layout> layouts;
  for (int i = 0; i < binding.request.input_count(); ++i) {
    Facts& facts = layouts.emplace_back(binding.request.layout(i)).facts;
    facts.rows = inputs[i].facts().rows;
    facts.right_hand_side = inputs[i].facts().right_hand_side;
  }
  binding.request = Request(binding.request.arguments(), std::move(layouts));
  return binding;
}

}  // namespace

Execution run_in_order(const Node& node, std::span<const Value> inputs, Device* device,
                       const RunNode& run) {
  const Binding& binding = node.binding;
  const Request& request = binding.request;
  Mover mover(device);
  std::vector<Value> arranged(inputs.begin(), inputs.end());
  const std::shared_ptr<const RowOrder> working = order_of_result(binding);
  if (!working) arranged[0] = mover.restore(inputs[0]);
  if (inputs.size() > 1) {
    const bool by_cell = binding.operation->effects.grid == Effects::Grid::kept ||
                         (working && working->is_symmetric());
    arranged[1] = holds_matrix(request.shape(0).kind) && holds_matrix(request.shape(1).kind)
                      ? aligned(inputs[1], arranged[0], by_cell, mover)
                      : mover.restore(inputs[1]);
  }
  const std::vector<Timing> before = mover.take_timings();
  Execution execution =
      before.empty() ? run(node, inputs)
                     : run(node_of(rebound(binding, arranged), *node.variant, arranged), arranged);
  for (Value& result : execution.results) {
    const std::shared_ptr<const RowOrder> order = result.facts().rows.order;
    if (order && !order->is_symmetric()) result = mover.restore(result);
  }
  PendingRows rows;
  rows.add(before);
  rows.add(execution.rows);
  rows.add(mover.take_timings());
  execution.rows = std::move(rows);
  return execution;
}

}  // namespace warplight::engine
