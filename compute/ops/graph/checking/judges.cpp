#include "compute/ops/graph/checking/judges.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "compute/core/facts/column.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::ops {
namespace {

/// For each node, the weight of its edge to each head.
using Links = std::vector<std::map<int, double>>;
using Reals = std::vector<double>;

/// What becomes of an edge that is given again.
enum class Repeats : std::uint8_t { ignored, shortest, added };

void link(Links& links, int tail, int head, double weight, Repeats repeats) {
  const auto [edge, is_new] =
      links.at(tail).emplace(head, repeats == Repeats::ignored ? 1 : weight);
  if (!is_new && repeats == Repeats::shortest) edge->second = std::min(edge->second, weight);
  if (!is_new && repeats == Repeats::added) edge->second += weight;
}

using AddEdge = std::function<void(int tail, int head, double weight)>;

void read_sparse(const ConstCsrView& matrix, const AddEdge& add) {
  for (int row = 0; row < matrix.rows; ++row) {
    for (int i = matrix.offsets[row]; i < matrix.offsets[row + 1]; ++i) {
      add(row, matrix.columns[i], number_at<double>(matrix.values, matrix.dtype, i));
    }
  }
}

void read_square(const ConstView& matrix, const AddEdge& add) {
  for (int row = 0; row < matrix.height; ++row) {
    for (int column = 0; column < matrix.width; ++column) {
      if (matrix.at(column, row) != 0) add(row, column, matrix.at(column, row));
    }
  }
}

/// Nodes are known by the labels of the result's rows.
void read_list(const Trial& trial, const AddEdge& add) {
  std::map<std::string, int> by_word;
  std::map<double, int> by_number;
  for (const std::string& label : *trial.results[0].facts().rows.labels) {
    const int node = static_cast<int>(by_word.size());
    by_word.emplace(label, node);
    if (const std::optional<double> number = parse_number(label)) by_number.emplace(*number, node);
  }
  const auto& columns = trial.request.facts().columns;
  const auto is_text = [&](int x) { return columns && (*columns)[x].is_text(); };
  const ConstView list = trial.inputs[0].host().view();
  for (int row = 0; row < list.height; ++row) {
    const auto end = [&](int x) {
      const double cell = list.at(x, row);
      return is_text(x) ? by_word.at((*columns)[x].words[static_cast<int>(cell)])
                        : by_number.at(cell);
    };
    add(end(0), end(1), list.width > 2 && !is_text(2) ? list.at(2, row) : 1);
  }
}

Links links_of(const Trial& trial, Repeats repeats) {
  const bool is_weighted =
      repeats != Repeats::ignored && trial.request.arguments().boolean("weighted");
  const std::vector<std::string>& ids = *trial.results[0].facts().rows.labels;
  Links links(ids.size());
  const auto add = [&](int tail, int head, double weight) {
    link(links, tail, head, is_weighted ? std::abs(weight) : 1, repeats);
  };
  const Shape& shape = trial.request.shape();
  const bool has_row_for_each_node =
      shape.rows == shape.cols && shape.rows == std::ssize(ids) && ids.front() == "0";
  if (shape.kind == Kind::sparse) {
    read_sparse(trial.inputs[0].host().csr(), add);
  } else if (shape.kind == Kind::matrix && has_row_for_each_node) {
    read_square(trial.inputs[0].host().view(), add);
  } else {
    read_list(trial, add);
  }
  return links;
}

Links reversed(const Links& links) {
  Links back(links.size());
  for (int tail = 0; tail < std::ssize(links); ++tail) {
    for (const auto& [head, weight] : links[tail]) back[head][tail] = weight;
  }
  return back;
}

/// A graph that is symmetric already is taken as it is.
Links both_ways(Links links, Repeats repeats) {
  const Links back = reversed(links);
  if (back == links) return links;
  for (int tail = 0; tail < std::ssize(links); ++tail) {
    for (const auto& [head, weight] : back[tail]) {
      if (head != tail) link(links, tail, head, weight, repeats);
    }
  }
  return links;
}

Links chosen_links(const Trial& trial, Repeats repeats) {
  const Links links = links_of(trial, repeats);
  return trial.request.arguments().boolean("directed") ? links : both_ways(links, repeats);
}

Reals numbers_in(const Value& result) {
  const ConstView column = result.host().view();
  Reals numbers(column.height);
  for (int node = 0; node < column.height; ++node) numbers[node] = column.at(0, node);
  return numbers;
}

/// The largest difference at a node, as a share of the largest value.
double mismatch(const Trial& trial, const Reals& expected) {
  const Reals got = numbers_in(trial.results[0]);
  double largest = 0;
  double error = 0;
  for (std::size_t node = 0; node < got.size(); ++node) {
    if (std::isnan(got[node])) return HUGE_VAL;
    if (std::isfinite(expected[node])) largest = std::max(largest, expected[node]);
    if (got[node] != expected[node]) error = std::max(error, std::abs(got[node] - expected[node]));
  }
  return largest > 0 ? error / largest : error;
}

/// Dijkstra's method. `order` gets the nodes that are reached, from the nearest.
Reals distances_from(const Links& links, int source, std::vector<int>& order) {
  Reals distances(links.size(), HUGE_VAL);
  std::set<std::pair<double, int>> open = {{distances[source] = 0, source}};
  while (!open.empty()) {
    const int tail = order.emplace_back(open.extract(open.begin()).value().second);
    for (const auto& [head, length] : links[tail]) {
      if (distances[tail] + length >= distances[head]) continue;
      open.erase({distances[head], head});
      open.emplace(distances[head] = distances[tail] + length, head);
    }
  }
  return distances;
}

double path_error(const Trial& trial, Repeats repeats) {
  const std::vector<std::string>& ids = *trial.results[0].facts().rows.labels;
  const std::string& id = trial.request.arguments().text("source");
  const auto source = static_cast<int>(id.empty() ? 0 : std::ranges::find(ids, id) - ids.begin());
  std::vector<int> order;
  return source == std::ssize(ids)
             ? HUGE_VAL
             : mismatch(trial, distances_from(chosen_links(trial, repeats), source, order));
}

Reals strengths_of(const Links& links) {
  Reals strengths;
  for (const auto& edges : links) {
    double& sum = strengths.emplace_back();
    for (const auto& [head, weight] : edges) sum += weight;
  }
  return strengths;
}

/// The graph whose nodes are the groups.
Links merged(const Links& links, const Reals& groups) {
  std::map<double, int> numbers;
  for (const double group : groups) numbers.emplace(group, numbers.size());
  Links between(numbers.size());
  for (std::size_t tail = 0; tail < links.size(); ++tail) {
    for (const auto& [head, weight] : links[tail])
      between[numbers[groups[tail]]][numbers[groups[head]]] += weight;
  }
  return between;
}

/// With each node as a community.
double modularity_of(const Links& links, double resolution) {
  const Reals strengths = strengths_of(links);
  const double whole = std::reduce(strengths.begin(), strengths.end());
  double sum = 0;
  for (int node = 0; node < std::ssize(links) && whole > 0; ++node) {
    const double inside = links[node].contains(node) ? links[node].at(node) : 0;
    sum += inside / whole - resolution * std::pow(strengths[node] / whole, 2);
  }
  return sum;
}

/// Moves each node in turn to the neighbouring group that gains most, until none moves.
Reals local_groups(const Links& links, double resolution) {
  const Reals strengths = strengths_of(links);
  const double penalty = resolution / std::reduce(strengths.begin(), strengths.end());
  std::vector<int> groups(links.size());
  std::iota(groups.begin(), groups.end(), 0);
  Reals totals = strengths;
  for (bool has_moved = true; std::exchange(has_moved, false);) {
    for (int node = 0; node < std::ssize(links); ++node) {
      std::map<int, double> towards = {{groups[node], 0}};
      for (const auto& [head, weight] : links[node])
        towards[groups[head]] += head != node ? weight : 0;
      totals[groups[node]] -= strengths[node];
      const auto gain = [&](int group) {
        return towards[group] - penalty * strengths[node] * totals[group];
      };
      for (const auto& [group, weight] : towards) {
        if (gain(group) > gain(groups[node]) + 1e-9 * strengths[node])
          groups[node] = group, has_moved = true;
      }
      totals[groups[node]] += strengths[node];
    }
  }
  return {groups.begin(), groups.end()};
}

}  // namespace

double hops_error(const Trial& trial) { return path_error(trial, Repeats::ignored); }

double distance_error(const Trial& trial) { return path_error(trial, Repeats::shortest); }

double component_error(const Trial& trial) {
  const Links links = both_ways(links_of(trial, Repeats::ignored), Repeats::ignored);
  Reals parts(links.size(), -1);
  for (int node = 0, count = 0; node < std::ssize(links); ++node) {
    if (parts[node] >= 0) continue;
    std::vector<int> reached;
    distances_from(links, node, reached);
    for (const int member : reached) parts[member] = count;
    ++count;
  }
  return mismatch(trial, parts);
}

double triangle_error(const Trial& trial) {
  Links links = both_ways(links_of(trial, Repeats::ignored), Repeats::ignored);
  for (int node = 0; node < std::ssize(links); ++node) links[node].erase(node);
  Reals counts(links.size());
  for (std::size_t node = 0; node < links.size(); ++node) {
    for (const auto& [second, weight] : links[node]) {
      for (auto third = links[node].upper_bound(second); third != links[node].end(); ++third) {
        counts[node] += links[second].contains(third->first) ? 1 : 0;
      }
    }
  }
  return mismatch(trial, counts);
}

double degree_error(const Trial& trial) {
  const Links links = chosen_links(trial, Repeats::ignored);
  const Links back = reversed(links);
  const bool is_symmetric = back == links;
  Reals shares(links.size(), 1);
  for (int node = 0; node < std::ssize(links) && links.size() > 1; ++node) {
    const std::size_t ends =
        links[node].size() + (is_symmetric ? links[node].count(node) : back[node].size());
    shares[node] = static_cast<double>(ends) / static_cast<double>(links.size() - 1);
  }
  return mismatch(trial, shares);
}

double betweenness_error(const Trial& trial, const std::vector<int>& sources) {
  const Links links = chosen_links(trial, Repeats::ignored);
  const auto nodes = static_cast<double>(links.size());
  const double scale =
      nodes < 3 ? 0 : nodes / static_cast<double>(sources.size()) / (nodes - 1) / (nodes - 2);
  Reals shares(links.size());
  for (const int source : sources) {
    std::vector<int> order;
    const Reals hops = distances_from(links, source, order);
    Reals paths(links.size());
    Reals through(links.size());
    paths[source] = 1;
    for (const int tail : order) {
      for (const auto& [head, one] : links[tail])
        paths[head] += hops[head] == hops[tail] + 1 ? paths[tail] : 0;
    }
    for (auto tail = order.rbegin(); *tail != source; ++tail) {
      for (const auto& [head, one] : links[*tail]) {
        if (hops[head] == hops[*tail] + 1)
          through[*tail] += paths[*tail] / paths[head] * (1 + through[head]);
      }
      shares[*tail] += scale * through[*tail];
    }
  }
  return mismatch(trial, shares);
}

double rank_error(const Trial& trial) {
  const Arguments& arguments = trial.request.arguments();
  if (arguments.boolean("partial")) return mismatch(trial, numbers_in(trial.expected[0]));
  const Links links = chosen_links(trial, Repeats::added);
  const Reals strengths = strengths_of(links);
  const Reals ranks = numbers_in(trial.results[0]);
  const double damping = arguments.real("damping");
  Reals next(links.size());
  double jumping = 0;
  for (std::size_t tail = 0; tail < links.size(); ++tail) {
    jumping += ranks[tail] * (strengths[tail] > 0 ? 1 - damping : 1);
    for (const auto& [head, weight] : links[tail])
      next[head] += weight > 0 ? damping * ranks[tail] * weight / strengths[tail] : 0;
  }
  double moved = 0;
  for (std::size_t node = 0; node < links.size(); ++node) {
    moved += std::abs(next[node] + jumping / static_cast<double>(links.size()) - ranks[node]);
  }
  return std::abs(std::reduce(ranks.begin(), ranks.end()) - 1) +
         std::max(moved - arguments.real("tol"), 0.0);
}

double community_error(const Trial& trial) {
  const double resolution = trial.request.arguments().real("resolution");
  Links links = both_ways(links_of(trial, Repeats::added), Repeats::added);
  const double found = modularity_of(merged(links, numbers_in(trial.results[0])), resolution);
  for (std::size_t nodes = 0; std::exchange(nodes, links.size()) != links.size();) {
    links = merged(links, local_groups(links, resolution));
  }
  return std::max(modularity_of(links, resolution) - found, 0.0);
}

}  // namespace warplight::ops
