#include <algorithm>

#include "app/session/flag_values.hpp"
#include "app/session/source.hpp"
#include "tests/fuzz/target.hpp"

namespace warplight::fuzz {
namespace {

void parse_device(std::string_view text) {
  const std::vector<int> ordinals = session::parse_gpu_list(text);
  ensure(!ordinals.empty() && std::ranges::min(ordinals) >= 0, "a list names GPUs");
}

void parse_shard(std::string_view text) {
  const auto [index, count] = session::parse_shard(text);
  ensure(index >= 0 && index < count, "a shard is one of its count");
}

void parse_size(std::string_view text) {
  ensure(std::ranges::min(session::parse_size(text)) > 0, "a window has an area");
}

void parse_sweep(std::string_view text) {
  const session::SweepFlag sweep = session::parse_sweep(text);
  ensure(!sweep.key.empty() && !sweep.values.empty(), "a sweep has a key and values");
}

void parse_pages(std::string_view text) {
  const std::optional<session::Pages> pages = session::parse_pages(text);
  if (!pages) return;
  ensure(pages->first >= 1 && pages->first <= pages->last, "pages are in order");
}

}  // namespace

std::vector<Target> flag_targets() {
  return {{"device", parse_device,
           [] {
             return Seeds{"gpu:0", "gpu:2,10,1"};
           }},
          {"shard", parse_shard,
           [] {
             return Seeds{"1/1", "0/16", "3/1e3"};
           }},
          {"size", parse_size,
           [] {
             return Seeds{"1600x900", "200x16384"};
           }},
          {"sweep", parse_sweep,
           [] {
             return Seeds{"sigma=1,2", "2.variant=cpu"};
           }},
          {"pages", parse_pages, [] {
             return Seeds{"all", "3", "2-17"};
           }}};
}

}  // namespace warplight::fuzz
