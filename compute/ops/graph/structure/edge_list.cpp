#include <fmt/format.h>

#include "compute/core/cells/amounts.hpp"
#include "compute/ops/graph/structure/building.hpp"
#include "compute/ops/graph/structure/listing.hpp"
#include "compute/ops/table/contents.hpp"
#include "compute/ops/table/statistics/statistics.hpp"
#include "compute/ops/table/words.hpp"

namespace warplight::ops {
namespace {

using Ends = std::array<int, 2>;

std::string id_text(double id) {
  return id == std::floor(id) && std::abs(id) < 1e18 ? fmt::to_string(static_cast<std::int64_t>(id))
                                                     : fmt::to_string(id);
}

/// Both ends of every edge as keys, and the way back from a key to its id.
struct Ids {
  Array<std::uint64_t> keys;
  int bits = 64;
  std::function<std::string(std::uint64_t)> text_of;
};

Array<std::uint64_t> read_ids(const Dispatcher& dispatcher, ReadIds job) {
  Array<std::uint64_t> keys = dispatcher.array<std::uint64_t>(2 * job.list.rows);
  job.keys = keys.data();
  dispatcher.each(moving("read ids", 2 * keys.bytes()), keys.count(), job);
  return keys;
}

Ids word_ids(const Dispatcher& dispatcher, ReadIds job, const Column& tails, const Column& heads) {
  Alphabet alphabet({&tails, &heads});
  const std::array ranks = {dispatcher.upload(alphabet.ranks[0]),
                            dispatcher.upload(alphabet.ranks[1])};
  for (int end = 0; end < 2; ++end) job.ranks[end] = ranks[end].data();
  const int bits = bits_below(std::ssize(alphabet.words));
  return {read_ids(dispatcher, job), bits,
          [words = std::move(alphabet.words)](std::uint64_t key) { return words[key]; }};
}

Ids number_ids(const Dispatcher& dispatcher, ReadIds job, const ColumnMoments& numbers) {
  const double span = numbers.most - numbers.least;
  job.is_short = numbers.are_whole && span < 0x1p52;
  job.least = numbers.least;
  if (!job.is_short)
    return {read_ids(dispatcher, job), 64,
            [](std::uint64_t key) { return id_text(number_with(key)); }};
  return {
      read_ids(dispatcher, job), bits_below(static_cast<std::int64_t>(span) + 1),
      [least = job.least](std::uint64_t key) { return id_text(least + static_cast<double>(key)); }};
}

/// With the sign's bit turned, whole numbers are in order as keys.
Ids long_ids(const Dispatcher& dispatcher, const ConstCells& list, const Columns& columns,
             Ends ends) {
  constexpr std::uint64_t kSign = std::uint64_t{1} << 63;
  std::vector<std::uint64_t> keys(2 * static_cast<std::size_t>(list.rows));
  for (int end = 0; end < 2; ++end) {
    const std::vector<double> cells = download_column(dispatcher, list, ends[end]);
    const std::vector<double> rests = rests_of(columns[ends[end]]);
    for (std::size_t row = 0; row < cells.size(); ++row) {
      const long double id =
          static_cast<long double>(cells[row]) + (rests.empty() ? 0 : rests[row]);
      keys[2 * row + end] = static_cast<std::uint64_t>(static_cast<std::int64_t>(id)) ^ kSign;
    }
  }
  return {dispatcher.upload(keys), 64,
          [](std::uint64_t key) { return std::to_string(static_cast<std::int64_t>(key ^ kSign)); }};
}

Ids ids_of(const Dispatcher& dispatcher, const Columns& columns, Ends ends,
           const ColumnMoments& numbers) {
  ReadIds job{cells_of(dispatcher.call().in()), {ends[0], ends[1]}};
  const Column& tails = columns[ends[0]];
  const Column& heads = columns[ends[1]];
  if (tails.is_text() && heads.is_text()) return word_ids(dispatcher, job, tails, heads);
  const auto is_plain = [](const Column& column) {
    return column.is_number() && !column.is_rounded &&
           (column.type == ColumnType::whole || !column.spellings);
  };
  if (is_plain(tails) && is_plain(heads)) return number_ids(dispatcher, job, numbers);
  if (tails.type == ColumnType::whole && heads.type == ColumnType::whole)
    return long_ids(dispatcher, job.list, columns, ends);
  const std::array texts = {AsText(dispatcher, 0, ends[0]), AsText(dispatcher, 0, ends[1])};
  for (int end = 0; end < 2; ++end) job.cells[end] = texts[end].cells.data();
  return word_ids(dispatcher, job, texts[0].column, texts[1].column);
}

ColumnMoments require_ends(const Dispatcher& dispatcher, const Columns& columns, Ends ends) {
  std::vector<ColumnMoments> moments = moments_of(dispatcher, {ends[0], ends[1]});
  for (int end = 0; end < 2; ++end) {
    if (moments[end].count == dispatcher.call().shape().rows) continue;
    throw Error("some edges lack an end; add a step filter:where={}!=missing before it",
                columns[ends[end]].name);
  }
  moments[0].merge(moments[1]);
  return moments[0];
}

}  // namespace

Adjacency read_dense_graph(const Dispatcher& dispatcher, Merge merge) {
  Call& call = dispatcher.call();
  const ConstCells list = cells_of(call.in());
  const Columns columns = columns_or_defaults(call);
  if (std::optional<Value> matrix = read_adjacency_matrix(dispatcher, columns)) return {*matrix};
  if (list.columns < 2 || list.rows == 0 || list.rows >= 1 << 30) {
    throw Error(
        "an edge list has a row for each edge, with the ids of its two ends, but this is a {}",
        describe(call.shape()));
  }
  EdgeColumns chosen = edge_columns(dispatcher, columns);
  const Ends ends = {chosen.tail, chosen.head};
  const Ids ids = ids_of(dispatcher, columns, ends, require_ends(dispatcher, columns, ends));
  const Runs distinct = runs_of(dispatcher, ids.keys, ids.bits);
  const int nodes = distinct.count();
  const Array<int> node_at = dispatcher.array<int>(2 * list.rows);
  const Array<std::uint64_t> id_of = dispatcher.array<std::uint64_t>(nodes);
  dispatcher.each(moving("number nodes", 2 * node_at.bytes()),
                  divide_up(node_at.count(), NumberNodes::kStretch),
                  NumberNodes{distinct.list(), node_at.data(), id_of.data()}, 100);

  const EdgeKey key = edge_key_for(nodes);
  const Array<std::uint64_t> keys = dispatcher.array<std::uint64_t>(list.rows);
  dispatcher.each(moving("list edges", 2 * keys.bytes()), list.rows,
                  KeyListedEdge{node_at.data(), key, keys.data()});
  const Runs edges = runs_of(dispatcher, keys, 2 * key.bits);
  const HeldGraph graph = graph_from(dispatcher, nodes, edges);

  // Weights that cannot be read are missing, and so refused by any later step that needs them.
  const Array<double> unread =
      chosen.weight_fault.empty() ? Array<double>() : dispatcher.upload(std::vector<double>{NAN});
  const WeightSource source = chosen.weight >= 0
                                  ? WeightSource{list.data + chosen.weight, list.columns}
                                  : WeightSource{unread.data(), 0};
  auto labels = std::make_shared<std::vector<std::string>>();
  call.untimed([&] {
    for (const std::uint64_t id : dispatcher.download(id_of)) labels->push_back(ids.text_of(id));
  });
  Adjacency adjacency{
      .matrix = Value({Shape::sparse(DType::f64, nodes, nodes, graph.heads.size()),
                       {graph.offsets.memory(), graph.heads.memory(),
                        merged_weights(dispatcher, edges, source, merge).memory()}},
                      {.role = Role::measurement, .rows = {.labels = std::move(labels)}}),
      .weight_fault = std::move(chosen.weight_fault)};
  if (edges.count() < list.rows) {
    adjacency.shortest = merged_weights(dispatcher, edges, source, Merge::min);
    adjacency.counts = merged_weights(dispatcher, edges, {}, Merge::sum);
  }
  return adjacency;
}

}  // namespace warplight::ops
