#pragma once

// Sorting networks: fixed sequences of min and max, with no branches. They are written in full, and
// the compiler drops every comparison whose result is not used.

#include "compute/core/parallel/portable.hpp"

namespace warplight::ops {

/// Has `low(a, b)` and `high(a, b)`. Whoever sorts a type says how.
template <class Key>
struct Ranks;

template <class Key, int N>
struct List {
  Key at[greater(N, 1)];

  /// `Count` items from `First`, `Step` apart.
  template <int First, int Count, int Step = 1>
  WARPLIGHT_PORTABLE List<Key, Count> part() const {
    List<Key, Count> chosen{};
    WARPLIGHT_UNROLL
    for (int i = 0; i < Count; ++i) chosen.at[i] = at[First + i * Step];
    return chosen;
  }
};

// Batcher's merge: merge the even items and the odd items, and one comparison puts each right.
template <template <class> class By = Ranks, class Key, int A, int B>
WARPLIGHT_PORTABLE List<Key, A + B> merged(const List<Key, A>& a, const List<Key, B>& b) {
  if constexpr (A == 0) {
    return b;
  } else if constexpr (B == 0) {
    return a;
  } else if constexpr (A + B == 2) {
    return {By<Key>::low(a.at[0], b.at[0]), By<Key>::high(a.at[0], b.at[0])};
  } else {
    constexpr int kOdds = A / 2 + B / 2;
    constexpr int kEvens = A + B - kOdds;
    const auto evens =
        merged<By>(a.template part<0, (A + 1) / 2, 2>(), b.template part<0, (B + 1) / 2, 2>());
    const auto odds = merged<By>(a.template part<1, A / 2, 2>(), b.template part<1, B / 2, 2>());
    List<Key, A + B> all;
    all.at[0] = evens.at[0];
    all.at[A + B - 1] = kEvens == kOdds ? odds.at[kOdds - 1] : evens.at[kEvens - 1];
    WARPLIGHT_UNROLL
    for (int i = 0; i < lesser(kOdds, kEvens - 1); ++i) {
      all.at[2 * i + 1] = By<Key>::low(odds.at[i], evens.at[i + 1]);
      all.at[2 * i + 2] = By<Key>::high(odds.at[i], evens.at[i + 1]);
    }
    return all;
  }
}

template <template <class> class By = Ranks, class Key, int N>
WARPLIGHT_PORTABLE List<Key, N> sorted(const List<Key, N>& list) {
  if constexpr (N == 1) {
    return list;
  } else {
    return merged<By>(sorted<By>(list.template part<0, N / 2>()),
                      sorted<By>(list.template part<N / 2, N - N / 2>()));
  }
}

template <int Count, class Key, int N>
WARPLIGHT_PORTABLE List<Key, Count * N> all_merged(const List<Key, N>* lists) {
  if constexpr (Count == 0) {
    return {};
  } else if constexpr (Count == 1) {
    return lists[0];
  } else {
    return merged(all_merged<Count - 1>(lists), lists[Count - 1]);
  }
}

// The middle of two sorted lists: the least top of any way to take just over half from their ends.
template <class Key, int Shared, int Own>
WARPLIGHT_PORTABLE Key middle_of(const List<Key, Shared>& shared, const List<Key, Own>& own) {
  constexpr int kRank = (Shared + Own) / 2;
  Key middle = shared.at[kRank];
  WARPLIGHT_UNROLL
  for (int i = 0; i < Own; ++i)
    middle = Ranks<Key>::low(middle, Ranks<Key>::high(own.at[i], shared.at[kRank - 1 - i]));
  return middle;
}

}  // namespace warplight::ops
