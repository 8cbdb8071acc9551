#include "compute/ops/table/keys/keys.hpp"

#include "compute/ops/table/contents.hpp"
#include "compute/ops/table/words.hpp"

namespace warplight::ops {

KeyList::KeyList(const Dispatcher& dispatcher, int input)
    : dispatcher_(dispatcher), columns_(columns_of(dispatcher.call(), input)) {
  keys_.table = cells_of(dispatcher.call().in(input));
}

void KeyList::add_ordered(int column, bool descending) {
  if (!columns_[column].is_text())
    return add_numbers(column, rests_of(columns_[column]), descending);
  require_order(dispatcher_, column);
  add_text(column, descending);
}

void KeyList::add_distinct(int column) {
  if (columns_[column].is_text()) return add_text(column, false);
  add_numbers(column, marks_of(columns_[column]));
}

void KeyList::add_text(int column, bool descending) {
  const Alphabet alphabet({&columns_[column]});
  add_words(column, alphabet.ranks[0], alphabet.words.size(), {}, descending);
}

Keys::Key KeyList::add_words(int column, const std::vector<int>& ranks, std::size_t words,
                             const Array<double>& cells, bool descending) {
  count_column();
  const Array<int> placed = dispatcher_.upload(ranks);
  held_.insert(held_.end(), {placed.memory(), cells.memory()});
  return keys_.keys[keys_.count++] = {column, static_cast<int>(words), placed.data(), cells.data(),
                                      descending};
}

void KeyList::add_numbers(int column, const std::vector<double>& finer, bool descending) {
  count_column();
  keys_.keys[keys_.count++] = {.column = column, .descending = descending};
  if (finer.empty()) return;
  const Array<double> placed = dispatcher_.upload(finer);
  held_.push_back(placed.memory());
  keys_.keys[keys_.count++] = {.column = column, .cells = placed.data(), .descending = descending};
}

void KeyList::count_column() {
  if (++column_count_ > Keys::kMostColumns)
    throw UsageError("it takes at most {} keys", Keys::kMostColumns);
}

Array<int> sorted_rows(const Dispatcher& dispatcher, const Keys& keys, Array<int> rows) {
  Array<std::uint64_t> bits = dispatcher.array<std::uint64_t>(rows.size());
  // Each sort keeps the order of its ties, so the least important key goes first.
  for (int which = keys.count - 1; which >= 0; --which) {
    const Keys::Key& key = keys.keys[which];
    const bool is_text = key.ranks != nullptr;
    dispatcher.each(
        moving("read keys", 20.0 * rows.count()), rows.count(),
        ReadKey{keys, which, rows.data(),
                is_text ? static_cast<std::uint64_t>(key.words) : Keys::kMissing, bits.data()});
    sort_by_key(dispatcher, bits, rows, is_text ? bits_below(key.words + 1) : 64);
  }
  return rows;
}

Grouping group_by_hash(const Dispatcher& dispatcher, const Keys& keys) {
  constexpr std::uint32_t kCachedSlots = 1 << 18;
  constexpr int kCrowded = 24;
  const int rows = keys.table.rows;
  const std::uint32_t ample = std::bit_ceil<std::uint32_t>(greater(2U * rows, 2U));
  Grouping grouping{.leader_of = dispatcher.array<int>(rows)};
  // Most tables have few groups, so a hash table that stays in the cache is tried first.
  for (const std::uint32_t slots : {lesser(ample, kCachedSlots), ample}) {
    grouping.slots = dispatcher.blanks<int>(slots);
    grouping.leaders = {keys, grouping.slots.data(), slots - 1};
    const Array<int> is_too_full = dispatcher.zeros<int>(1);
    dispatcher.each(moving("hash keys", (8.0 * keys.count + 4) * rows), rows,
                    FindLeader{grouping.leaders, slots == ample ? INT32_MAX : kCrowded,
                               is_too_full.data(), grouping.leader_of.data()},
                    30);
    if (slots == ample || dispatcher.read(is_too_full.data()) == 0) break;
  }
  return grouping;
}

}  // namespace warplight::ops
