#pragma once

#include "compute/engine/plan/binding.hpp"

namespace warplight::engine {

/// Where a node's input comes from.
struct Source {
  static constexpr int kGiven = -1;

  int node = kGiven;  ///< An id.
  int result = 0;
  std::string file;          ///< If it is given: the file that holds it, or none for the input.
  bool takes_graph = false;  ///< Not that value, but the graph whose nodes it is about.

  bool operator==(const Source&) const = default;
};

/// How a node that is too large to run at once is cut up.
struct Tiling {
  TileSize size;               ///< Of a tile of its result, without any overlap.
  std::int64_t most_rows = 0;  ///< Of its first input, over all planes, that fit in memory at once.
  bool uses_passes = false;    ///< It runs through its operation's `in_tiles`.
};

/// One run of one variant, as far as that can be known without any data.
struct Node {
  Binding binding;
  const Variant* variant = nullptr;
  std::vector<Layout> inputs;     ///< By port, before the conversions that the binding asks for.
  std::vector<Layout> announced;  ///< The results, as the variant writes them.
  std::vector<Layout> results;    ///< As later nodes get them.
  /// False if only running it shows what its results are, such as how many rows a filter leaves.
  bool is_settled = true;
  std::string key;             ///< Equal for two nodes that do the same to their inputs.
  std::uint64_t identity = 0;  ///< The same, if their inputs are made alike too.

  // Its place in a plan.
  int id = 0;
  int step_id = 0;
  std::vector<Source> sources;  ///< By port.
  int passed = 0;               ///< The result that the next step reads.
  /// Set if it only prepares an input of its step: the words before its rows of the timings.
  const char* prepares = nullptr;
  bool is_kept = false;  ///< Something other than the next step wants its results.
  bool may_fuse = false;
  std::vector<std::string> notes;
  /// If it does the work of several steps: their nodes. Its binding is that of the last one, and
  /// its inputs are the first one's, followed by the others' second ones.
  std::vector<Node> fused;
  std::optional<Tiling> tiling;

  const std::string& name() const { return binding.operation->name; }
  /// The memory that its results and its converted inputs take. Kernels may borrow more.
  double bytes() const;
  /// The same with its inputs.
  double held_bytes() const;
  /// Whether its first input is a whole video or a camera.
  bool takes_a_clip() const;
  /// Of its first input. Nothing if a result may depend on a whole unit of that.
  std::optional<Reach> reach() const;
};

/// Throws Error if the inputs do not fit each other. `origin` stands for what they were made from.
Node node_of(Binding binding, const Variant& variant, std::vector<Layout> inputs,
             const std::string& origin);
Node node_of(Binding binding, const Variant& variant, std::span<const Value> inputs);

/// What the operations' `fusion` is given for these members of a node.
std::vector<FusedStep> fused_steps(std::span<const Node> members);

/// A first result, once the conversions around its variant are undone.
Layout restored(const Binding& binding, Layout made);

/// What an operation's `in_tiles` is asked about these parts of its inputs. One that takes volumes
/// or stacks gets all their channels.
Request request_for_passes(const Node& node, std::span<const Layout> parts);

/// The same node for one tile of each input.
Node on_tiles(const Node& node, std::span<const Tile> tiles);

/// What the results for all parts of a node's input make together, unless they are tables.
Shape joined_shape(const Node& node, const Shape& part);

/// The planes or volumes of the first input that a node takes one by one.
TileSize unit_size(const Node& node);

/// Result number `index`, with all the facts that it has from the node's input.
Layout described(const Node& node, int index, Layout result);

/// Whether the rows of an input have labels or an order, which the executor then has to match.
bool needs_ordering(const Request& request, std::span<const Layout> inputs);

/// The part of one of the inputs that decides a part of the first result, which has the size of
/// `node.results.front()`.
Region needed_for(const Node& node, int input, const Region& part);
/// The same for a tile, and for each input.
std::vector<Tile> needed_for(const Node& node, const Tile& part);
/// What goes with a tile of the first input: that, and then a tile of each other input.
std::vector<Tile> tiles_beside(const Node& node, const Tile& first);

}  // namespace warplight::engine
