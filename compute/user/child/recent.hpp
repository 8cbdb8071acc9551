#pragma once

#include <algorithm>
#include <list>
#include <string>

#include "compute/user/protocol.hpp"

namespace warplight::user {

/// The modules that were used last, by what they were compiled from.
template <class Module>
class RecentModules {
 public:
  /// Makes the order's module the newest, and returns whether there is one.
  bool recall(const Message<Order>& order) {
    const auto found = std::ranges::find(entries_, key_of(order), &Entry::first);
    if (found == entries_.end()) return false;
    entries_.splice(entries_.begin(), entries_, found);
    return true;
  }

  void keep(const Message<Order>& order, Module module) {
    constexpr std::size_t kMost = 32;
    entries_.emplace_front(key_of(order), std::move(module));
    if (entries_.size() > kMost) entries_.pop_back();
  }

  const Module& newest() const { return entries_.front().second; }

 private:
  using Entry = std::pair<std::string, Module>;

  static std::string key_of(const Message<Order>& order) {
    return order.texts.at(Order::kSource) + (order.head.fast_math ? "1" : "0") +
           (order.head.checks_addresses ? "1" : "0");
  }

  std::list<Entry> entries_;
};

}  // namespace warplight::user
