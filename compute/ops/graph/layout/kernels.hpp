#pragma once

// Edges pull their ends together, and all nodes push each other apart, in proportion to their
// degrees. The motion is chaotic, so this folder is compiled without fused multiplications and
// sums across threads are integers: the CPU and the GPU then draw the very same picture.

#include "compute/ops/graph/structure/graph.hpp"

namespace warplight::ops {

struct alignas(8) NodePlace {
  float x;
  float y;
};

struct ScatterNodes {
  std::uint64_t seed;
  NodePlace* positions;

  WARPLIGHT_PORTABLE void operator()(int node) const {
    positions[node] = {static_cast<float>(2 * hashed_fraction(2 * seed, node) - 1),
                       static_cast<float>(2 * hashed_fraction(2 * seed + 1, node) - 1)};
  }
};

/// Grids over the plane, each twice as fine as the one before, that hold the mass in each square.
/// From far away a square pushes like one body, so a node meets at most 27 in each grid.
struct Pyramid {
  static constexpr float kReach = 3;  ///< No node goes further from the origin along an axis.
  static constexpr float kUnit = 1 << 20;

  struct Load {
    std::int64_t mass;
    std::int64_t x;  ///< Times the mass, in kUnit.
    std::int64_t y;
  };
  struct alignas(16) Body {
    NodePlace centre;
    float mass;
  };

  int finest;  ///< Its grid has 2^finest squares along a side. 0 if there is no pyramid.
  Load* loads;
  Body* bodies;

  WARPLIGHT_PORTABLE static int first_of(int level) { return ((1 << 2 * level) - 1) / 3; }
  WARPLIGHT_PORTABLE static int index_of(int level, int x, int y) {
    return first_of(level) + (y << level) + x;
  }
  WARPLIGHT_PORTABLE int square_at(float coordinate) const {
    const float share = (clamp_to(coordinate, -kReach, kReach) + kReach) / (2 * kReach);
    return clamp_to(static_cast<int>(share * static_cast<float>(1 << finest)), 0,
                    (1 << finest) - 1);
  }
};

struct LoadNode {
  Graph graph;
  const NodePlace* positions;
  Pyramid pyramid;

  WARPLIGHT_PORTABLE void operator()(int node) const {
    const auto [x, y] = positions[node];
    const std::int64_t mass = graph.degree(node) + 1;
    Pyramid::Load& load =
        pyramid
            .loads[Pyramid::index_of(pyramid.finest, pyramid.square_at(x), pyramid.square_at(y))];
    add_atomically(&load.mass, mass);
    add_atomically(&load.x, mass * static_cast<std::int64_t>(x * Pyramid::kUnit));
    add_atomically(&load.y, mass * static_cast<std::int64_t>(y * Pyramid::kUnit));
  }
};

struct WeighSquare {
  Pyramid pyramid;
  int level;

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    const int index = Pyramid::index_of(level, at.column, at.row);
    Pyramid::Load load = level == pyramid.finest ? pyramid.loads[index] : Pyramid::Load{};
    for (int i = 0; i < 4 && level < pyramid.finest; ++i) {
      const Pyramid::Load& part =
          pyramid.loads[Pyramid::index_of(level + 1, 2 * at.column + i % 2, 2 * at.row + i / 2)];
      load = {load.mass + part.mass, load.x + part.x, load.y + part.y};
    }
    pyramid.loads[index] = load;
    const auto mass = static_cast<float>(load.mass);
    const float divisor = greater(mass, 1.0F) * Pyramid::kUnit;
    pyramid.bodies[index] = {
        {static_cast<float>(load.x) / divisor, static_cast<float>(load.y) / divisor}, mass};
  }
};

struct MoveByForces {
  Graph graph;
  const NodePlace* from;
  Pyramid pyramid;
  float repulsion;  ///< Over the mass of all nodes.
  float softening;  ///< Added to a squared distance, so that close pairs do not explode.
  float longest_step;
  NodePlace* to;

  WARPLIGHT_PORTABLE void add_push(NodePlace& push, NodePlace at, const Pyramid::Body& body) const {
    const float dx = at.x - body.centre.x;
    const float dy = at.y - body.centre.y;
    const float strength = body.mass / (dx * dx + dy * dy + softening);
    push = {push.x + dx * strength, push.y + dy * strength};
  }

  WARPLIGHT_PORTABLE NodePlace push_at(NodePlace at) const {
    NodePlace push{};
    for (int node = 0; node < graph.nodes && pyramid.finest == 0; ++node)
      add_push(push, at, {from[node], static_cast<float>(graph.degree(node) + 1)});
    for (int level = 2; level <= pyramid.finest; ++level) {
      // The squares that the coarser grid left as too near, less those that are too near for this.
      const int own_x = pyramid.square_at(at.x) >> (pyramid.finest - level);
      const int own_y = pyramid.square_at(at.y) >> (pyramid.finest - level);
      const int last = (1 << level) - 1;
      for (int y = greater(own_y / 2 * 2 - 2, 0); y <= lesser(own_y / 2 * 2 + 3, last); ++y) {
        for (int x = greater(own_x / 2 * 2 - 2, 0); x <= lesser(own_x / 2 * 2 + 3, last); ++x) {
          const bool is_near = x >= own_x - 1 && x <= own_x + 1 && y >= own_y - 1 && y <= own_y + 1;
          if (!is_near || level == pyramid.finest)
            add_push(push, at, pyramid.bodies[Pyramid::index_of(level, x, y)]);
        }
      }
    }
    return push;
  }

  /// Towards the middle of the neighbours. A few dozen of a hub's stand for them all.
  WARPLIGHT_PORTABLE NodePlace pull_on(int node) const {
    const int degree = graph.degree(node);
    const int stride = degree / 64 + 1;
    NodePlace sum{};
    for (int i = 0; i < degree; i += stride) {
      const NodePlace other = from[graph.heads[graph.offsets[node] + i]];
      sum = {sum.x + (other.x - from[node].x), sum.y + (other.y - from[node].y)};
    }
    const float share = static_cast<float>(stride) / static_cast<float>(degree + stride);
    return {sum.x * share, sum.y * share};
  }

  WARPLIGHT_PORTABLE void operator()(int node) const {
    const NodePlace at = from[node];
    const NodePlace push = push_at(at);
    const NodePlace pull = pull_on(node);
    // Gravity grows with the distance, which keeps loose parts in a ring just outside the rest.
    const float gravity = 0.02F + 0.05F * (at.x * at.x + at.y * at.y);
    const float dx = pull.x + repulsion * push.x - gravity * at.x;
    const float dy = pull.y + repulsion * push.y - gravity * at.y;
    const float share = lesser(0.9F, longest_step / std::sqrt(dx * dx + dy * dy + 1e-20F));
    to[node] = {clamp_to(at.x + dx * share, -Pyramid::kReach, Pyramid::kReach),
                clamp_to(at.y + dy * share, -Pyramid::kReach, Pyramid::kReach)};
  }
};

}  // namespace warplight::ops
