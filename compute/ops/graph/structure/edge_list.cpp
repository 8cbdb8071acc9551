#include <fmt/format.h>

#include "compute/ops/graph/structure/building.hpp"
#include "compute/ops/table/keys/keys.hpp"
#include "compute/ops/table/statistics/statistics.hpp"

namespace warplight::ops {
namespace {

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

Ids word_ids(Array<std::uint64_t> keys, std::vector<std::string> alphabet) {
  const int bits = bits_below(std::ssize(alphabet));
  return {std::move(keys), bits,
          [alphabet = std::move(alphabet)](std::uint64_t key) { return alphabet[key]; }};
}

/// Where only one of the two columns happens to hold an id that is no number.
Ids mixed_ids(const Place& place, const ConstCells& list) {
  const Columns& columns = columns_of(place.call());
  const std::vector<double> cells =
      place.download(list.data, std::int64_t{list.rows} * list.columns);
  Column ends;
  for (int end = 0; end < 2 * list.rows; ++end) {
    const double id = ConstCells{cells.data(), list.rows, list.columns}.at(end / 2, end % 2);
    const Column& column = columns[end % 2];
    ends.words.push_back(column.is_text() ? column.words[static_cast<std::size_t>(id)]
                                          : id_text(id));
  }
  std::vector<std::string> alphabet = alphabet_of({&ends});
  const std::vector<int> ranks = ranks_in(alphabet, ends);
  return word_ids(place.upload(std::vector<std::uint64_t>(ranks.begin(), ranks.end())),
                  std::move(alphabet));
}

Ids ids_of(const Place& place, const ConstCells& list, const ColumnMoments& numbers) {
  const Columns& columns = columns_of(place.call());
  if (columns[0].is_text() != columns[1].is_text()) return mixed_ids(place, list);
  Ids ids{place.array<std::uint64_t>(2 * list.rows)};
  const double span = numbers.most - numbers.least;
  ReadIds job{list, {}, numbers.are_whole && span < 0x1p52, numbers.least, ids.keys.data()};
  std::array<Array<int>, 2> ranks;
  if (columns[0].is_text()) {
    std::vector<std::string> alphabet = alphabet_of({&columns[0], &columns[1]});
    for (int end = 0; end < 2; ++end)
      job.ranks[end] = (ranks[end] = place.upload(ranks_in(alphabet, columns[end]))).data();
    ids = word_ids(ids.keys, std::move(alphabet));
  } else if (job.is_short) {
    ids.bits = bits_below(static_cast<std::int64_t>(span) + 1);
    ids.text_of = [least = job.least](std::uint64_t key) {
      return id_text(least + static_cast<double>(key));
    };
  } else {
    ids.text_of = [](std::uint64_t key) { return id_text(number_with(key)); };
  }
  place.each(moving("read ids", 2 * ids.keys.bytes()), ids.keys.count(), job);
  return ids;
}

void mention_misplaced_ends(Call& call) {
  const Columns& columns = columns_of(call);
  for (std::size_t i = 1; i < columns.size(); ++i) {
    std::string name = columns[i].name;
    for (char& letter : name)
      letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    const bool is_tail = name == "from" || name == "source" || name == "src";
    const bool is_head = name == "to" || name == "target" || name == "dst";
    if (!is_tail && !(is_head && i > 1)) continue;
    return call.note(fmt::format(
        "edges lead from \"{}\" to \"{}\", the first two columns; if \"{}\" belongs elsewhere, put "
        "them in order with a columns step",
        columns[0].name, columns[1].name, columns[i].name));
  }
}

}  // namespace

Value read_edge_list(const Place& place) {
  Call& call = place.call();
  const ConstCells list = cells_of(call.in());
  if (list.columns < 2 || list.rows == 0 || list.rows >= 1 << 30) {
    throw Error(
        "an edge list has a row for each edge, with the ids of its two ends, but this is a {}",
        describe(call.shape()));
  }
  mention_misplaced_ends(call);
  std::vector<ColumnMoments> ends = moments_of(place, {0, 1});
  for (int end = 0; end < 2; ++end) {
    if (ends[end].count == list.rows) continue;
    throw Error("some edges lack an end; add a step filter:where={}!=missing before it",
                columns_of(call)[end].name);
  }
  ends[0].merge(ends[1]);
  const Ids ids = ids_of(place, list, ends[0]);
  const Runs distinct = runs_of(place, ids.keys, ids.bits);
  const int nodes = distinct.count();
  const Array<int> node_at = place.array<int>(2 * list.rows);
  const Array<std::uint64_t> id_of = place.array<std::uint64_t>(nodes);
  place.each(moving("number nodes", 2 * node_at.bytes()),
             divide_up(node_at.count(), NumberNodes::kStretch),
             NumberNodes{distinct.list(), node_at.data(), id_of.data()}, 100);

  const EdgeKey key = edge_key_for(nodes);
  const Array<std::uint64_t> keys = place.array<std::uint64_t>(list.rows);
  place.each(moving("list edges", 2 * keys.bytes()), list.rows,
             KeyListedEdge{node_at.data(), key, keys.data()});
  const bool has_weights = list.columns > 2 && !columns_of(call)[2].is_text();
  const HeldGraph graph = graph_from(place, nodes, runs_of(place, keys, 2 * key.bits),
                                     {has_weights ? list.data + 2 : nullptr, list.columns});
  const Array<double> weights = graph.all_weights(place);

  auto labels = std::make_shared<std::vector<std::string>>();
  call.untimed([&] {
    for (const std::uint64_t id : place.download(id_of)) labels->push_back(ids.text_of(id));
  });
  return Value({Shape::sparse(DType::f64, nodes, nodes, graph.heads.size()),
                {graph.offsets.memory(), graph.heads.memory(), weights.memory()}},
               {.role = Role::measurement, .rows = {.labels = std::move(labels)}});
}

}  // namespace warplight::ops
