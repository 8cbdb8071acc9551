#pragma once

// One node may have a million edges and its neighbour one, so a thread for each node would leave
// most of the GPU waiting for a few. Both kernels here give their threads edges instead.

#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/graph/structure/graph.hpp"

namespace warplight::ops {

inline constexpr int kEdgesPerThread = 4;
inline constexpr int kFrontierThreads = 256;

// A warp takes a stretch of edges. A thread searches all the nodes for the tail of its first edge,
// and for each later one looks ahead in growing strides.
template <class Visit>
__global__ void visit_edges(Graph graph, const __grid_constant__ Visit visit) {
  const int lane = threadIdx.x % cuda::kWarpSize;
  std::int64_t edge = (cuda::thread_index() - lane) * kEdgesPerThread + lane;
  const auto ends_before = [&](int node) { return graph.offsets[node + 1] <= edge; };
  int tail = bisect(0, graph.nodes, ends_before);
  for (int i = 0; i < kEdgesPerThread && edge < graph.edges; ++i, edge += cuda::kWarpSize) {
    int reach = 1;
    while (tail + reach < graph.nodes && ends_before(tail + reach)) reach *= 4;
    tail = bisect(tail, lesser(tail + reach, graph.nodes), ends_before);
    visit(Edge{tail, graph.heads[edge], static_cast<int>(edge)});
  }
}

// A block takes 256 items, and makes a running total of their degrees in shared memory. That lays
// their edges out in one list, in which each thread finds its own by bisection. While the frontier
// is small, several blocks share each list.
template <class Visit>
__global__ void advance_frontier(Graph graph, Frontier frontier,
                                 const __grid_constant__ Visit visit) {
  __shared__ int items[kFrontierThreads];
  __shared__ int last_edges[kFrontierThreads];
  __shared__ std::int64_t ends[kFrontierThreads];
  const std::int64_t index = cuda::thread_index();
  const int item = items[threadIdx.x] = index < frontier.count ? frontier.items[index] : kNobody;
  std::int64_t end = item == kNobody ? 0 : graph.degree(item % graph.nodes);
  last_edges[threadIdx.x] = item == kNobody ? 0 : graph.offsets[item % graph.nodes + 1];
  for (unsigned step = 1; step < kFrontierThreads; step *= 2) {
    ends[threadIdx.x] = end;
    __syncthreads();
    if (threadIdx.x >= step) end += ends[threadIdx.x - step];
    __syncthreads();
  }
  ends[threadIdx.x] = end;
  __syncthreads();

  for (std::int64_t place = blockIdx.y * kFrontierThreads + threadIdx.x;
       place < ends[kFrontierThreads - 1]; place += gridDim.y * kFrontierThreads) {
    const int owner = bisect(0, kFrontierThreads - 1, [&](int i) { return ends[i] <= place; });
    const int edge = last_edges[owner] - static_cast<int>(ends[owner] - place);
    const int reached = visit(Edge{items[owner], graph.heads[edge], edge});
    // The compiler merges a warp's additions to one counter into a single atomic.
    if (reached != kNobody) frontier.next[atomicAdd(frontier.next_count, 1)] = reached;
  }
}

template <class Visit>
void launch_edges(cuda::Queue& queue, const cuda::Label& label, const Graph& graph,
                  const Visit& visit) {
  const int warps = divide_up(graph.edges, cuda::kWarpSize * kEdgesPerThread);
  cuda::launch(queue, label, visit_edges<Visit>, cuda::grid_along(warps * cuda::kWarpSize), graph,
               visit);
}

template <class Visit>
void launch_advance(cuda::Queue& queue, const cuda::Label& label, const Graph& graph,
                    const Frontier& frontier, const Visit& visit) {
  const int lists = divide_up(frontier.count, kFrontierThreads);
  const int sharers = clamp_to(16 * queue.multiprocessors() / greater(lists, 1), 1, 64);
  cuda::launch(queue, label, advance_frontier<Visit>, {dim3(lists, sharers), kFrontierThreads},
               graph, frontier, visit);
}

}  // namespace warplight::ops

// Each makes the kernel that a visit needs for each_edge or advance.
#define WARPLIGHT_EDGES(Visit) \
  template void launch_edges(cuda::Queue&, const cuda::Label&, const Graph&, const Visit&)
#define WARPLIGHT_ADVANCE(Visit)                                                                \
  template void launch_advance(cuda::Queue&, const cuda::Label&, const Graph&, const Frontier&, \
                               const Visit&)
