#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"
#include "tests/support/tables.hpp"

namespace warplight::testing {
namespace {

constexpr double kNever = HUGE_VAL;

/// A triangle with a tail, and a pair apart.
Value routes() { return table_from("from,to,km\nb,c,1\na,b,1\na,c,5\nc,d,2\ny,x,1\n"); }

std::vector<double> by_node(const Value& graph, const std::vector<std::string>& specs) {
  std::vector<double> values;
  for (const std::vector<double>& row : rows_of(result_of(graph, specs))) values.push_back(row[0]);
  return values;
}

TEST(Graph, IdsMayBeAnyWordsOrNumbers) {
  const auto ids_of = [](const Value& list) {
    return *result_of(list, {"components"}).facts().rows.labels;
  };
  EXPECT_THAT(ids_of(routes()), ElementsAre("a", "b", "c", "d", "x", "y"));
  EXPECT_THAT(ids_of(matrix_of({{9e15, -4}, {10, 9}})),
              ElementsAre("-4", "9", "10", "9000000000000000"));
  EXPECT_THAT(ids_of(matrix_of({{0.5, 100}, {7, 0.5}, {7, 100}})), ElementsAre("0.5", "7", "100"));
  EXPECT_THAT(ids_of(table_from("u,v\n1,2\n2,hub\n")), ElementsAre("1", "2", "hub"));
}

TEST(Graph, OneEdgeWithoutItsOppositeIsNoticedWhereverItIs) {
  Rows links;
  for (int node = 0; node < 120; node += 3)
    links.insert(links.end(), {{0, node + 3.0}, {node + 3.0, 0}});
  const Value whole = result_of(matrix_of(links), {"graph"});
  for (std::size_t gone = 0; gone < links.size(); ++gone) {
    Rows rest = links;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(gone));
    EXPECT_EQ(rows_of(result_of(matrix_of(rest), {"graph:directed=false,repeats=max"})),
              rows_of(whole));
  }
  // In a ring, every node has as many edges in as out.
  EXPECT_EQ(rows_of(result_of(matrix_of({{0, 1}, {1, 2}, {2, 0}}), {"graph:directed=false"})),
            (Rows{{0, 1, 1}, {1, 0, 1}, {1, 1, 0}}));
}

TEST(Graph, AResultKeepsItsNameInFilesAndTables) {
  EXPECT_THAT(csv_of(result_of(routes(), {"communities"})), ::testing::StartsWith(",community\n"));
  EXPECT_EQ(csv_of(result_of(routes(), {"components", "filter:where=component=1"})),
            ",component\nx,1\ny,1\n");
}

TEST(Graph, SearchesFollowTheEdgesDirections) {
  EXPECT_THAT(by_node(routes(), {"bfs"}), ElementsAre(0, 1, 1, 2, kNever, kNever));
  EXPECT_THAT(by_node(routes(), {"sssp"}), ElementsAre(0, 1, 2, 4, kNever, kNever));
  EXPECT_THAT(by_node(routes(), {"bfs:source=d"}),
              ElementsAre(kNever, kNever, kNever, 0, kNever, kNever));
  EXPECT_THAT(by_node(routes(), {"sssp:source=d,directed=false"}),
              ElementsAre(4, 3, 2, 0, kNever, kNever));
}

TEST(Graph, CountsAndCentralities) {
  EXPECT_THAT(by_node(routes(), {"components"}), ElementsAre(0, 0, 0, 0, 1, 1));
  EXPECT_THAT(by_node(routes(), {"triangles"}), ElementsAre(1, 1, 1, 0, 0, 0));
  EXPECT_THAT(by_node(routes(), {"centrality"}), ElementsAre(0.4, 0.4, 0.6, 0.2, 0.2, 0.2));
  // Of the 20 ordered pairs of other nodes, a and b reach d through c, and undirected also back.
  EXPECT_NEAR(by_node(routes(), {"centrality:measure=betweenness"})[2], 0.1, 1e-15);
  EXPECT_NEAR(by_node(routes(), {"centrality:measure=betweenness,directed=false"})[2], 0.2, 1e-15);
}

TEST(Graph, PageRankSpreadsTheRankOfDeadEnds) {
  // r0 = (1 - d + d·r1) / 2, and the two sum to 1.
  EXPECT_THAT(by_node(matrix_of({{0, 1}}), {"pagerank:damping=0.5"}),
              Pointwise(DoubleNear(1e-9), std::vector{0.4, 0.6}));
}

TEST(Graph, AResultForEachNodePassesItsGraphOn) {
  EXPECT_EQ(by_node(routes(), {"pagerank", "triangles", "sssp"}), by_node(routes(), {"sssp"}));
}

TEST(Graph, CommunitiesAreThePlantedOnes) {
  const engine::Outcome outcome =
      outcome_of({}, {"network:nodes=6000,edges=90000,communities=5,mixing=0.05", "communities"});
  EXPECT_EQ(figure_of(outcome, "communities"), 5);
  const Rows found = rows_of(outcome.result);
  for (int node = 0; node < 6000; node += 7) EXPECT_EQ(found.at(node)[0], node % 5);
}

TEST(Graph, ALayoutPutsNeighboursCloseAndGoesOnWhereItStopped) {
  for (const std::string nodes : {"300", "1500"}) {
    const Value list =
        result_of({}, {"network:edges=9000,communities=4,mixing=0.02,nodes=" + nodes});
    const Rows places = rows_of(result_of(list, {"layout:steps=60"}));
    const auto mean_distance = [&](std::size_t apart) {
      double sum = 0;
      for (std::size_t node = 0; node < 200; ++node)
        sum += std::hypot(places[node][0] - places[node + apart][0],
                          places[node][1] - places[node + apart][1]);
      return sum;
    };
    EXPECT_LT(mean_distance(4), mean_distance(5) / 2);
    EXPECT_EQ(rows_of(result_of(
                  list, {"layout:steps=25,as=early", "layout:steps=35,start=25,with=@early"})),
              places);
  }
}

TEST(Graph, SaysWhatIsNoGraph) {
  const auto error = [](const Value& value, const char* spec) {
    return error_from([&] { result_of(value, {spec}); });
  };
  EXPECT_THAT(error(routes(), "bfs:source=z"), HasSubstr("no node \"z\""));
  EXPECT_THAT(error(matrix_of({{0, 1, -2}}), "sssp"), HasSubstr("negative length"));
  EXPECT_THAT(error(matrix_of({{0, 1, NAN}}), "pagerank"), HasSubstr("weighted=false"));
  EXPECT_THAT(error(table_from("u,v\n1,2\n3,\n"), "bfs"), HasSubstr("filter:where=v!=missing"));
  EXPECT_THAT(error(matrix_of({{1, 2, 3, 4}}), "bfs"), HasSubstr("add a sparse step"));
  EXPECT_THAT(error(result_of(matrix_of({{1, 2}}), {"sparse"}), "bfs"), HasSubstr("is square"));
}

TEST(Graph, GivesNetworkXsAnswersOnTheKarateClub) {
  if (!corpus_folder()) GTEST_SKIP() << "no corpus";
  const Value club = io::read_file(*corpus_folder() / "matrices/karate.mtx").value;
  EXPECT_NEAR(by_node(club, {"pagerank"})[33], 0.1009191823, 1e-9);
  EXPECT_NEAR(by_node(club, {"centrality:measure=betweenness"})[0], 0.4376352814, 1e-9);
  EXPECT_EQ(figure_of(outcome_of(club, {"triangles"}), "triangles"), 45);
  EXPECT_NEAR(figure_of(outcome_of(club, {"communities"}), "modularity"), 0.4188, 0.02);
}

}  // namespace
}  // namespace warplight::testing
