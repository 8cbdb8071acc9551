// The order in which a matrix is stored changes no answer.

#include <fmt/format.h>

#include "compute/core/facts/row_order.hpp"
#include "compute/core/value/difference.hpp"
#include "compute/core/value/noise.hpp"
#include "compute/ops/operations.hpp"
#include "tests/compute/ops/solver/systems.hpp"

namespace warplight::testing {
namespace {

using Specs = std::vector<std::string>;

constexpr int kSide = 23;

/// A definite chain whose links differ, with point i in row 7i.
Value shuffled_chain() {
  Rows rows(kSide, std::vector<double>(kSide));
  for (int i = 0; i < kSide; ++i) {
    const int row = i * 7 % kSide;
    const int next = (i + 1) * 7 % kSide;
    rows[row][row] = 5 + i;
    if (i + 1 < kSide) rows[row][next] = rows[next][row] = 1 + i / 20.0;
  }
  return result_of(matrix_of(rows), {"sparse"});
}

Value noise(int cols, int seed = 1) {
  return noise_of(Shape::matrix(DType::f64, kSide, cols), seed, {.role = Role::measurement});
}

Value labelled(const Value& value, int stride) {
  auto labels = std::make_shared<std::vector<std::string>>();
  for (int row = 0; row < kSide; ++row) labels->push_back(fmt::format("n{}", row * stride % kSide));
  Facts facts = value.facts();
  facts.rows.labels = std::move(labels);
  return value.with_facts(std::move(facts));
}

Value in_users_order(const Value& value) {
  const auto& order = value.facts().rows.order;
  return order ? permuted(value, order->inverse()) : value;
}

Specs after(Specs first, const Specs& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

double apart(const Value& got, const Value& expected) {
  return difference_between(got, expected).share();
}

TEST(RowOrder, SolversGiveTheUsersXForTheUsersB) {
  const Value a = shuffled_chain();
  for (const int columns : {1, kSide}) {
    const Value x = noise(columns);
    const Value b = result_of(a, {"matmul:with=x"}, {{"x", x}});
    for (const Specs& before :
         {Specs{"reorder"}, Specs{"reorder", "reorder"}, Specs{"reorder", "transpose"}}) {
      for (Specs solver : {Specs{"solve"}, Specs{"cg"}, Specs{"bicgstab"}, Specs{"gmres"},
                           Specs{"dense", "solve"}, Specs{"dense", "lstsq"}}) {
        SCOPED_TRACE(fmt::format("{}, {} columns", fmt::join(after(before, solver), " "), columns));
        if (before.back() != "transpose") {
          EXPECT_LT(distance_between(result_of(with_b_from_file(a, b), after(before, solver)), x),
                    1e-6);
        }
        solver.back() += ":with=b";
        EXPECT_LT(distance_between(result_of(a, after(before, solver), {{"b", b}}), x), 1e-6);
      }
    }
  }
}

// Factors differ with the order, a slice is cut from what is shown, and an image step takes a
// matrix as it looks. All the others must not notice.
TEST(RowOrder, ChangesTheAnswerOfNoOperation) {
  const Value a = shuffled_chain();
  const NamedValues others = {{"vector", noise(1)},
                              {"square", noise(kSide)},
                              {"thin", result_of(noise(kSide, 2), {"sparse:threshold=0.7"})}};
  int compared = 0;
  for (const std::string& name : ops::catalog().names()) {
    const Operation& operation = *ops::catalog().find(name);
    if (operation.inputs.empty() || !operation.code_parameter.empty() || name == "lu" ||
        name == "qr" || name == "cholesky" || name == "reorder" || name == "label" ||
        name == "distance" || name == "watershed" || name == "fill_holes" || name == "correct") {
      continue;
    }
    for (const std::string with : {"", ":with=vector", ":with=square", ":with=thin"}) {
      for (const Specs& steps : {Specs{name + with}, Specs{"dense", name + with}}) {
        SCOPED_TRACE(fmt::to_string(fmt::join(steps, " ")));
        engine::Outcome plain;
        if (error_from([&] { plain = outcome_of(a, steps, others); }) != "no error" ||
            plain.steps.back().node->binding.request.shape().kind == Kind::image) {
          continue;
        }
        const Value reordered = result_of(a, after({"reorder"}, steps), others);
        EXPECT_LT(apart(in_users_order(reordered), plain.result), name == "layout" ? 1e-3 : 1e-6);
        ++compared;
      }
    }
  }
  EXPECT_GT(compared, 60);
}

TEST(RowOrder, StaysWhereItIsOfUse) {
  const Value a = shuffled_chain();
  const Rows narrow = rows_of(result_of(a, {"reorder"}));
  EXPECT_NE(narrow, rows_of(a));
  EXPECT_EQ(rows_of(result_of(a, {"reorder", "abs", "transpose", "dense", "transpose",
                                  "multiply:value=1", "sparse"})),
            narrow);
  // The factor of a chain is as narrow as the chain, and still a factor of the user's matrix.
  const Value factor = result_of(a, {"reorder", "dense", "cholesky"});
  EXPECT_EQ(result_of(factor, {"sparse"}).shape().entries, 2 * kSide - 1);
  EXPECT_LT(apart(result_of(factor, {"matmul:with=t"}, {{"t", result_of(factor, {"transpose"})}}),
                  result_of(a, {"dense"})),
            1e-14);
  // As a second input it is the user's matrix too.
  EXPECT_EQ(rows_of(result_of(a, {"dense", "subtract:with=r"},
                              {{"r", result_of(a, {"reorder", "dense"})}})),
            Rows(kSide, std::vector<double>(kSide)));
  EXPECT_EQ(rows_of(result_of(a, {"reorder", "reorder:take=order"})),
            rows_of(result_of(a, {"reorder:take=order"})));
}

TEST(RowOrder, ASliceSaysWhichRowsItHas) {
  const Value a = shuffled_chain();
  const Rows order = rows_of(result_of(a, {"reorder:take=order"}));
  const auto user = [&](int place) { return static_cast<int>(order[place][0]); };
  for (const Specs& before : {Specs{"reorder"}, Specs{"reorder", "dense"}}) {
    const Value row = result_of(a, after(before, {"slice:row=4,rows=1"}));
    EXPECT_THAT(*row.facts().rows.labels, ::testing::ElementsAre(std::to_string(user(4))));
    EXPECT_EQ(rows_of(row)[0], rows_of(a)[user(4)]);
    EXPECT_EQ(rows_of(result_of(a, after(before, {"slice:col=4,cols=1"}))),
              rows_of(result_of(a, {fmt::format("slice:col={},cols=1", user(4))})));
    const Rows block = rows_of(result_of(a, after(before, {"slice:rows=2,cols=2"})));
    EXPECT_EQ(block[0][1], rows_of(a)[user(0)][user(1)]);
  }
}

TEST(RowOrder, CanBeForgotten) {
  const Value a = shuffled_chain();
  const Value numbers =
      filled(Shape::matrix(DType::f64, kSide, 1), [](int, int y, int) { return y; });
  const Value problem = with_b_from_file(a, result_of(a, {"matmul:with=x"}, {{"x", numbers}}));
  EXPECT_LT(distance_between(result_of(problem, {"reorder:renumber=true", "solve"}),
                             result_of(problem, {"reorder:take=order"})),
            1e-13);
}

TEST(RowLabels, MatchTheRowsOfASecondInput) {
  const Value a = labelled(shuffled_chain(), 1);
  const Value x = labelled(noise(1), 1);
  const Value b = result_of(a, {"matmul:with=x"}, {{"x", x}});
  const ConstView plain = b.host().view();
  const Value shuffled =
      labelled(filled(b.shape(), [&](int, int y, int) { return plain.at(0, y * 5 % kSide); }), 5);
  for (const Value& given : {b, shuffled}) {
    for (const Specs& steps : {Specs{"solve:with=b"}, Specs{"reorder", "solve:with=b"}}) {
      const Value found = result_of(a, steps, {{"b", given}});
      EXPECT_LT(distance_between(found, x), 1e-13);
      EXPECT_EQ(*found.facts().rows.labels, *a.facts().rows.labels);
    }
  }
  EXPECT_EQ(rows_of(result_of(b, {"subtract:with=b"}, {{"b", shuffled}})), Rows(kSide, {0}));
}

}  // namespace
}  // namespace warplight::testing
