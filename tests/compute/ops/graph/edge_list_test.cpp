#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"
#include "tests/support/tables.hpp"

namespace warplight::testing {
namespace {

std::vector<double> by_node(const std::string& csv, const std::vector<std::string>& specs,
                            const io::ReadOptions& options = {}) {
  std::vector<double> values;
  for (const std::vector<double>& row : rows_of(result_of(table_from(csv, options), specs)))
    values.push_back(row[0]);
  return values;
}

std::vector<std::string> ids_of(const std::string& csv) {
  return *result_of(table_from(csv), {"components"}).facts().rows.labels;
}

std::string refusal(const std::string& csv, const std::string& spec) {
  return error_from([&] { by_node(csv, {spec}); });
}

constexpr const char* kRoads = "from,to,km\na,b,2\na,b,9\nb,c,1\n";

TEST(RepeatedEdges, APathTakesTheShortestEvenAfterOtherSteps) {
  EXPECT_THAT(by_node(kRoads, {"sssp"}), ElementsAre(0, 2, 3));
  EXPECT_THAT(by_node(kRoads, {"graph", "sssp"}), ElementsAre(0, 2, 3));
  EXPECT_THAT(by_node(kRoads, {"pagerank", "bfs", "sssp"}), ElementsAre(0, 2, 3));
  EXPECT_THAT(by_node(kRoads, {"sssp:weighted=false"}), ElementsAre(0, 1, 2));
  EXPECT_THAT(by_node(kRoads, {"graph:weighted=false", "sssp"}), ElementsAre(0, 1, 2));
  EXPECT_THAT(by_node("from,to\na,b\na,b\nb,c\n", {"sssp"}), ElementsAre(0, 1, 2));
  const std::string both_ways = "from,to,km\na,b,9\nb,a,2\nb,c,1\n";
  EXPECT_THAT(by_node(both_ways, {"sssp:directed=false"}), ElementsAre(0, 2, 3));
  EXPECT_THAT(by_node(both_ways, {"graph:directed=false", "sssp"}), ElementsAre(0, 2, 3));
  // A step on the matrix makes it a matrix like any other.
  EXPECT_THAT(by_node(kRoads, {"graph", "transpose", "sssp:source=c"}), ElementsAre(12, 1, 0));
}

TEST(RepeatedEdges, AddUpInFlows) {
  // With damping d, b and c get (1 - d) / 3 and their shares of d times a's rank, which is 18/37.
  const std::vector ranks = {18 / 37.0, 0.05 + 0.85 * 0.75 * 18 / 37, 0.05 + 0.85 * 0.25 * 18 / 37};
  const std::string weighted = "from,to,w\na,b,1\na,c,1\na,b,2\nb,a,1\nc,a,1\n";
  const std::string listed = "from,to,w\na,b,5\na,b,6\na,c,7\na,b,8\nb,a,9\nc,a,1\n";
  EXPECT_THAT(by_node(weighted, {"pagerank"}), Pointwise(DoubleNear(1e-8), ranks));
  EXPECT_THAT(by_node(listed, {"pagerank:weighted=false"}), Pointwise(DoubleNear(1e-8), ranks));
  EXPECT_THAT(by_node(listed, {"columns:drop=w", "pagerank"}), Pointwise(DoubleNear(1e-8), ranks));
  EXPECT_THAT(by_node("from,to,w\na,b,1\nb,a,2\na,c,1\n", {"pagerank:directed=false"}),
              Pointwise(DoubleNear(1e-8), ranks));
}

TEST(RepeatedEdges, CountOnceWhereOnlyTheLinksMatter) {
  const std::string once = "from,to\na,b\nb,c\nc,a\nc,d\n";
  for (const char* spec :
       {"bfs", "components", "triangles", "centrality", "centrality:measure=betweenness"})
    EXPECT_EQ(by_node(once + "a,b\nc,d\nc,d\n", {spec}), by_node(once, {spec})) << spec;
}

TEST(RepeatedEdges, GraphMergesThemAsItIsTold) {
  const Value list = table_from("u,v,w\n1,2,5\n2,2,1\n1,2,8\n1,2,7\n");
  for (const auto& [how, weight] :
       {std::pair{"keep", 20.0}, {"sum", 20}, {"min", 5}, {"max", 8}, {"last", 7}})
    EXPECT_EQ(rows_of(result_of(list, {std::string("graph:repeats=") + how})),
              (Rows{{0, weight}, {0, 1}}));
  EXPECT_EQ(rows_of(result_of(list, {"graph:directed=false"})), (Rows{{0, 20}, {20, 1}}));
  EXPECT_EQ(rows_of(result_of(list, {"graph:weighted=false,repeats=last"})),
            (Rows{{0, 1}, {0, 1}}));
}

TEST(EdgeList, KeepsItsFirstEdge) {
  EXPECT_NEAR(by_node("ann,bob\nbob,cy\ncy,ann\ncy,dee\n", {"pagerank"})[1], 0.2646, 5e-5);
  for (const char* weight : {"$7.50", "７.５"})
    EXPECT_THAT(by_node(std::string("a,b,") + weight + "\nb,c,2\nc,d,1\n", {"sssp"}),
                ElementsAre(0, 7.5, 9.5, 10.5));
  EXPECT_THAT(refusal("a,b,far\nb,c,2\nc,a,1\n", "sssp"), HasSubstr("the weight far"));
  const std::string apart = "ann,bob\ncy,dee\n";
  EXPECT_THAT(refusal(apart, "components"), HasSubstr("--header yes or --header no"));
  EXPECT_THAT(by_node(apart, {"components"}, {.table = {.has_header = false}}),
              ElementsAre(0, 0, 1, 1));
  EXPECT_THAT(ids_of("person,friend\ncy,dee\n"), ElementsAre("cy", "dee"));
}

TEST(EdgeList, ItsHeaderChoosesTheColumns) {
  for (const char* csv :
       {"weight,to,from\n2,b,a\n1,c,b\n", "id,Target,Source,Cost\n7,b,a,2\n8,c,b,1\n",
        "FromNodeId,year,ToNodeId,weight\na,2020,b,2\nb,2021,c,1\n",
        "source_type,source,target,km\nx,a,b,2\nx,b,c,1\n", "w,x,y\n2,a,b\n1,b,c\n"})
    EXPECT_THAT(by_node(csv, {"sssp"}), ElementsAre(0, 2, 3)) << csv;
  EXPECT_THAT(by_node("from,to,kind\na,b,road\nb,c,rail\n", {"sssp"}), ElementsAre(0, 1, 2));
  const std::string stray = "from,to,km\na,b,2\nb,c,far\nc,d,1\n";
  EXPECT_THAT(refusal(stray, "sssp"), HasSubstr("the weight far"));
  EXPECT_THAT(by_node(stray, {"bfs"}), ElementsAre(0, 1, 2, 3));
}

TEST(EdgeList, IdsAreExact) {
  EXPECT_THAT(ids_of("9007199254740993,9007199254740992\n-5,9007199254740993\n"),
              ElementsAre("-5", "9007199254740992", "9007199254740993"));
  EXPECT_THAT(ids_of("u,v\n007,7\n7,10\n"), ElementsAre("007", "7", "10"));
  EXPECT_THAT(ids_of("u,v\n1.1,1.10\n1.10,2.0\n2,1.1\n"), ElementsAre("1.1", "1.10", "2"));
  EXPECT_THAT(ids_of("from,to\nZo\u00eb,al\nal,Zoe\u0308\n"), ElementsAre("Zo\u00eb", "al"));
  EXPECT_THAT(by_node("from,to\nZo\u00eb,al\n", {"bfs:source=Zoe\u0308"}), ElementsAre(0, 1));
}

TEST(EdgeList, IsToldFromAnAdjacencyMatrix) {
  const std::string star = "0,1,1\n1,0,0\n1,0,0\n";
  EXPECT_THAT(refusal(star, "components"),
              AllOf(HasSubstr("--kind sparse"), HasSubstr("--kind table")));
  EXPECT_THAT(refusal("a,b,c\n" + star, "components"), HasSubstr("--kind sparse"));
  EXPECT_THAT(by_node(star, {"bfs"}, {.kind = Kind::sparse}), ElementsAre(0, 1, 1));
  EXPECT_THAT(by_node(star, {"bfs"}, {.kind = Kind::table}), ElementsAre(0, 1));
  EXPECT_THAT(by_node("0,1,2\n1,2,3\n0,2,9\n", {"sssp"}), ElementsAre(0, 2, 5));
  EXPECT_THAT(by_node("0,2,0,0\n0,0,3,0\n0,0,0,4\n0,0,0,0\n", {"sssp"}), ElementsAre(0, 2, 5, 9));
  for (const char* corner : {"", "town"})
    EXPECT_THAT(
        by_node(corner + std::string(",x,y,z\nx,0,2,0\ny,0,0,3\nz,0,0,0\n"), {"sssp:source=x"}),
        ElementsAre(0, 2, 5));
}

}  // namespace
}  // namespace warplight::testing
