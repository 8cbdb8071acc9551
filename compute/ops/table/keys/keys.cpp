#include "compute/ops/table/keys/keys.hpp"

namespace warplight::ops {

std::vector<std::string> alphabet_of(std::initializer_list<const Column*> columns) {
  std::vector<std::string> words;
  for (const Column* column : columns)
    words.insert(words.end(), column->words.begin(), column->words.end());
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  return words;
}

std::vector<int> ranks_in(const std::vector<std::string>& alphabet, const Column& column) {
  std::vector<int> ranks(column.words.size());
  for_each_band(static_cast<int>(ranks.size()), 200, [&](int first, int end) {
    for (int word = first; word < end; ++word) {
      ranks[word] = static_cast<int>(std::ranges::lower_bound(alphabet, column.words[word]) -
                                     alphabet.begin());
    }
  });
  return ranks;
}

KeyList::KeyList(const Place& place, int input)
    : place_(place), columns_(columns_of(place.call(), input)) {
  keys_.table = cells_of(place.call().in(input));
}

void KeyList::add(int column, bool descending, const std::vector<std::string>* alphabet) {
  if (keys_.count == Keys::kMost) throw UsageError("it takes at most {} keys", Keys::kMost);
  Keys::Key& key = keys_.keys[keys_.count++] = {.column = column, .descending = descending};
  if (!columns_[column].is_text()) return;
  std::vector<std::string> own;
  if (alphabet == nullptr) alphabet = &(own = alphabet_of({&columns_[column]}));
  key.ranks = ranks_.emplace_back(place_.upload(ranks_in(*alphabet, columns_[column]))).data();
  key.words = static_cast<int>(alphabet->size());
}

Array<int> sorted_rows(const Place& place, const Keys& keys, Array<int> rows) {
  Array<std::uint64_t> bits = place.array<std::uint64_t>(rows.size());
  // Each sort keeps the order of its ties, so the least important key goes first.
  for (int which = keys.count - 1; which >= 0; --which) {
    const Keys::Key& key = keys.keys[which];
    const bool is_text = key.ranks != nullptr;
    place.each(
        moving("read keys", 20.0 * rows.count()), rows.count(),
        ReadKey{keys, which, rows.data(),
                is_text ? static_cast<std::uint64_t>(key.words) : Keys::kMissing, bits.data()});
    sort_by_key(place, bits, rows, is_text ? bits_below(key.words + 1) : 64);
  }
  return rows;
}

Grouping group_by_hash(const Place& place, const Keys& keys) {
  constexpr std::uint32_t kCachedSlots = 1 << 18;
  constexpr int kCrowded = 24;
  const int rows = keys.table.rows;
  const std::uint32_t ample = std::bit_ceil<std::uint32_t>(greater(2U * rows, 2U));
  Grouping grouping{.leader_of = place.array<int>(rows)};
  // Most tables have few groups, so a hash table that stays in the cache is tried first.
  for (const std::uint32_t slots : {lesser(ample, kCachedSlots), ample}) {
    grouping.slots = place.blanks<int>(slots);
    grouping.leaders = {keys, grouping.slots.data(), slots - 1};
    const Array<int> is_too_full = place.zeros<int>(1);
    place.each(moving("hash keys", (8.0 * keys.count + 4) * rows), rows,
               FindLeader{grouping.leaders, slots == ample ? INT32_MAX : kCrowded,
                          is_too_full.data(), grouping.leader_of.data()},
               30);
    if (slots == ample || place.read(is_too_full.data()) == 0) break;
  }
  return grouping;
}

}  // namespace warplight::ops
