#include "compute/core/text/text.hpp"
#include "tests/fuzz/files.hpp"
#include "tests/support/file_builders.hpp"

namespace warplight::fuzz {
namespace {

using namespace std::string_literals;
using namespace testing;

Seeds csv_seeds() {
  return {
      written(".csv", Shape::matrix(DType::f32, 3, 2)),
      ",name,mass\nr1,\"a, \"\"b\"\"\",1e3\nr2,'=c,NA\n",
      "sep=;\r\nTitle\r\n\r\nx;y\r\nm;kg\r\n1,5;1.234,5\r\n2;-\r\nTotal;3\r\n\r\nSource: us\r\n",
      "# note\ntime (s)  size\n 1.5D+03   2 # remark\n 2   inf\n",
      "Run:\t5\n\n\"a\"\t\"b\"\n\"1\"\t1 234\t#N/A\n\"2\"\t1'234\t7\n",
      "country|2019|2020|\n#ff|1|2|\nMalm\xf6|3|4|\n",
      "\xff\xfe\x31\0,\0\x32\0\r\0\x33\0,\0\x34\0"s};
}

Seeds matrix_market_seeds() {
  const std::string banner = "%%MatrixMarket matrix ";
  return {written(".mtx", Shape::matrix(DType::c128, 2, 2)),
          banner + "coordinate real general\n% note\n3 2 3\n3 2 1.\n3 1 -2E2\n1.0e+00 1 4\n",
          banner + "coordinate pattern symmetric\n2 2 2\n2 1\n1 2 5\n",
          banner + "coordinate complex hermitian\n2 2 1\n2 1 3 4\n",
          banner + "array integer skew-symmetric\n3 3\n1\n2\n3\n"};
}

Seeds npy_seeds() {
  return {written(".npy", Shape::image(DType::u16, 2, 2, 3)),
          npy_file(">c8", "(1, 2)", "abcdefghijklmnop", true), npy_file("<f2", "(2L,)", "abcd"),
          npy_file("<i8", "()", bytes_of<std::int64_t>({-1234567890123})),
          npy_file("<f16", "(1, 1, 1)", "abcdefghijklmnop")};
}

Seeds npz_seeds() {
  const Arrays arrays = {{"n", npy_integers({7})}, {"x", npy_integers({1, 2})}};
  return {npz_file(arrays), npz_file(arrays, true)};
}

// SciPy's arrays come as name, content, name and so on, and get their archive and its checksums
// here.
constexpr char kBetweenArrays = '\xfe';

void read_scipy_arrays(std::string_view bytes) {
  const std::vector<std::string> parts = split(bytes, kBetweenArrays);
  Arrays arrays;
  for (std::size_t i = 0; i + 1 < parts.size(); i += 2) arrays.emplace_back(parts[i], parts[i + 1]);
  read_and_check(npz_file(arrays), "a.npz");
}

Seeds scipy_seeds() {
  Seeds seeds;
  for (const Arrays& arrays : scipy_examples()) {
    std::string& seed = seeds.emplace_back();
    for (const auto& [name, content] : arrays)
      seed.append(name + kBetweenArrays).append(content + kBetweenArrays);
  }
  return seeds;
}

Seeds matlab_variables() {
  const std::string pair = matlab_element(9, bytes_of<double>({3, 4}));
  const std::string indices =
      matlab_element(5, bytes_of<int>({1, 0})) + matlab_element(5, bytes_of<int>({0, 1, 2}));
  const std::string names =
      bytes_of<int>({5 | 4 << 16, 4}) + matlab_element(1, "A\0\0\0b\0\0\0c\0\0\0"s);
  const std::string text = matlab_array(4, {1, 2}, "", matlab_element(4, "h\0i\0"s));
  return {matlab_array(6 | 0x800, {2, 1}, "z", pair + pair),
          matlab_array(9, {1, 2, 2}, "image", matlab_element(2, "abcd")),
          matlab_array(5, {2, 2}, "sparse", indices + pair),
          matlab_struct({1, 1}, "s", matlab_struct({1, 1}, "", matlab_doubles({1, 2}, "", {1, 2}))),
          matlab_array(2, {1, 1}, "Problem",
                       names + matlab_array(5, {2, 2}, "", indices + pair) +
                           matlab_doubles({2, 1}, "", {5, 6}) + matlab_array(1, {1, 1}, "", text))};
}

Seeds matlab_seeds() {
  Seeds seeds = {bytes_of<int>({0, 1, 2, 0, 2}) + "x\0"s + bytes_of<double>({3, 4}),
                 bytes_of<int>({2, 2, 3, 0, 2}) + "s\0"s + bytes_of<double>({1, 2, 2, 2, 5, 0})};
  for (const std::string& variable : matlab_variables()) seeds.push_back(matlab_file(variable));
  return seeds;
}

Seeds gzip_seeds() {
  return {gzip_file("1,2\n") + gzip_file("3,4\n"), gzip_file(matrix_market_seeds().back())};
}

}  // namespace

std::vector<Target> matrix_targets() {
  return {file_target("csv", "a.csv", csv_seeds),
          file_target("matrix_market", "a.mtx", matrix_market_seeds),
          file_target("npy", "a.npy", npy_seeds),
          file_target("npz", "a.npz", npz_seeds),
          {"scipy", read_scipy_arrays, scipy_seeds},
          file_target("matlab", "a.mat", matlab_seeds),
          file_target("matlab_hdf5", "a.mat",
                      [] {
                        return Seeds{matlab_problem(true, false), matlab_problem(true, true)};
                      }),
          {"matlab_packed",
           [](std::string_view bytes) {
             read_and_check(matlab_file(std::string(bytes), true), "a.mat");
           },
           matlab_variables},
          file_target("gzip", "a.gz", gzip_seeds)};
}

}  // namespace warplight::fuzz
