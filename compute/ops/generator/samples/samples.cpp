#include "compute/ops/generator/parameters.hpp"
#include "compute/ops/generator/samples/kernels.hpp"
#include "compute/ops/table/tables.hpp"

namespace warplight::ops {
namespace {

std::vector<Layout> blobs_layout(const Request& request) {
  Columns columns;
  for (int x = 0; x < request.arguments().integer("cols"); ++x)
    columns.push_back({fmt::format("x{}", x + 1)});
  Column& classes = columns.emplace_back(text_column("class", {}));
  for (int i = 0; i < request.arguments().integer("classes"); ++i)
    classes.words.push_back(i < 26 ? std::string(1, static_cast<char>('A' + i))
                                   : fmt::format("Z{}", i - 25));
  return {table_layout(request.arguments().integer("rows"), std::move(columns), PlotHint{})};
}

void draw_blobs(Call& call) {
  const Arguments& arguments = call.arguments();
  const Cells out = cells_of(call.out());
  Dispatcher(call).cells({"draw blobs"}, out.rows, out.columns,
                         DrawBlobs{arguments.integer<std::uint64_t>("seed"),
                                   arguments.integer("classes"), arguments.real("spread"), out},
                         30);
}

void draw_edges(Call& call) {
  const Arguments& arguments = call.arguments();
  const Cells out = cells_of(call.out());
  Dispatcher(call).each(
      {"draw edges"}, out.rows,
      DrawEdge{arguments.integer<std::uint64_t>("seed"), arguments.integer("nodes"),
               arguments.integer("communities"), arguments.real("mixing"), out},
      80);
}

}  // namespace

Operation blobs_table() {
  return {
      .name = "blobs",
      .title = "Table of blobs",
      .summary =
          "Makes a table of points x1, x2 and so on around random centres, with the class of each.",
      .parameters =
          {side_parameter("rows", 10'000, "How many points.").slider(10, 1e7),
           integer("cols", 2).range(1, 4096).slider(1, 64).help("How many numbers each has."),
           integer("classes", 4).range(1, 65'536).slider(1, 26).help("How many centres."),
           real("spread", 1.5)
               .range(0, 1e3)
               .slider(0, 10)
               .help("The standard deviation about a centre. Centres lie from -10 to 10."),
           draw_seed_parameter()},
      .layout = blobs_layout,
      .tolerance = kExact,
      .cases = {{"rows=1,cols=1"}, {"rows=1025,cols=7,classes=30,seed=2"}},
      .variants = cpu_and_gpu(draw_blobs, "Each core makes a band of rows.", "hash",
                              "A thread makes each cell from a hash of its position."),
  };
}

Operation network_table() {
  return {
      .name = "network",
      .title = "Random network",
      .summary = "Makes an edge list with hubs and communities, and weights from 1 to 9.",
      .parameters =
          {side_parameter("nodes", 1000, "How many ids there are to draw from.").slider(10, 1e6),
           side_parameter("edges", 6000, "How many rows. A few repeat.").slider(10, 1e7),
           integer("communities", 8).range(1, 1e6).slider(1, 64).help("How many groups of nodes."),
           real("mixing", 0.08).range(0, 1).help("The share of edges that may leave their group."),
           draw_seed_parameter()},
      .layout =
          [](const Request& request) {
            return table_layout(request.arguments().integer("edges"),
                                {{"from"}, {"to"}, {"weight"}});
          },
      .tolerance = kExact,
      .cases = {{"nodes=1,edges=1"}, {"nodes=5,edges=40"}, {"edges=1025,mixing=0.5"}},
      .variants = cpu_and_gpu(draw_edges, "Each core makes a band of edges.", "hash",
                              "A thread makes each edge from a hash of its number."),
  };
}

}  // namespace warplight::ops
