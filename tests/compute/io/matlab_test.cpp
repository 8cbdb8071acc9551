// MATLAB's version 7.3, whose HDF5 can say much that MATLAB never does.

#include <csignal>

#include <hdf5.h>

#include "compute/core/parallel/hash.hpp"
#include "compute/io/isolation.hpp"
#include "tests/compute/io/samples.hpp"

namespace warplight::io {
namespace {

void set_class(hid_t object, const std::string& name) {
  const hid_t text = H5Tcopy(H5T_C_S1);
  H5Tset_size(text, name.size());
  const hid_t attribute =
      H5Acreate2(object, "MATLAB_class", text, H5Screate(H5S_SCALAR), H5P_DEFAULT, H5P_DEFAULT);
  H5Awrite(attribute, text, name.data());
  H5Aclose(attribute);
}

/// Adds an array of doubles called `x`, and writes nothing to it.
void add_array(hid_t file, hsize_t side, const std::function<void(hid_t)>& set_storage) {
  const std::array sizes = {side, side};
  const hid_t storage = H5Pcreate(H5P_DATASET_CREATE);
  set_storage(storage);
  const hid_t array =
      H5Dcreate2(file, "x", H5T_NATIVE_DOUBLE, H5Screate_simple(2, sizes.data(), nullptr),
                 H5P_DEFAULT, storage, H5P_DEFAULT);
  set_class(array, "double");
  H5Dclose(array);
}

class Version73 : public ::testing::Test {
 protected:
  /// What reading `x` says, once `change` has been made to a sound file.
  std::string error_after(const std::function<void(hid_t)>& change) {
    const auto path = folder.write("a.mat", testing::matlab_problem(true, false));
    const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT);
    change(file);
    H5Fclose(file);
    return error_from([&] { read_file(path, {.variable = "x"}); });
  }

  TemporaryFolder folder;
};

TEST_F(Version73, ReadsNothingButTheFileItself) {
  const auto other = folder.write("other.mat", testing::matlab_problem(true, false));
  EXPECT_THAT(error_after([&](hid_t file) {
                H5Lcreate_external(other.c_str(), "z", file, "x", H5P_DEFAULT, H5P_DEFAULT);
              }),
              HasSubstr("\"x\" lies elsewhere"));
  EXPECT_THAT(error_after([&](hid_t file) {
                add_array(file, 2,
                          [&](hid_t storage) { H5Pset_external(storage, other.c_str(), 0, 32); });
              }),
              HasSubstr("\"x\" lies elsewhere"));
  EXPECT_THAT(error_after([&](hid_t file) {
                add_array(file, 2, [&](hid_t storage) {
                  const std::array<hsize_t, 2> sizes = {2, 2};
                  const hid_t space = H5Screate_simple(2, sizes.data(), nullptr);
                  H5Pset_virtual(storage, space, other.c_str(), "z", space);
                });
              }),
              HasSubstr("\"x\" lies elsewhere"));
}

TEST_F(Version73, RefusesNumbersThatWereNeverWritten) {
  for (const hsize_t side : {3, 20'000}) {
    EXPECT_THAT(error_after([&](hid_t file) { add_array(file, side, [](hid_t) {}); }),
                HasSubstr("claims far more"));
  }
}

TEST_F(Version73, RefusesAStructThatHoldsItself) {
  EXPECT_THAT(error_after([](hid_t file) {
                H5Lcreate_hard(file, "Problem", file, "Problem/x", H5P_DEFAULT, H5P_DEFAULT);
              }),
              HasSubstr("nested more than 16 deep"));
}

TEST_F(Version73, ReadsOrRefusesADamagedFile) {
  const std::string sound = testing::matlab_problem(true, true);
  int refused = 0;
  for (int seed = 0; seed < 60; ++seed) {
    std::string file = sound;
    for (int i = 0; i < 12; ++i) {
      file[512 + hashed_below(seed, i, static_cast<int>(file.size()) - 512)] =
          static_cast<char>(hashed(seed, i));
    }
    refused += error_in(file, "a.mat") != "no error" ? 1 : 0;
  }
  EXPECT_GT(refused, 10);
}

TEST(Isolation, TurnsACrashOrAHugeAllocationIntoAnError) {
  const ReadOptions options;
  Input input("a.mat", options);
  input.borrow("a small file");
  const auto error_of = [&](const std::function<void(const SendRecord&)>& work) {
    return error_from([&] { read_in_isolation(input, "MATLAB", work); });
  };
  EXPECT_THAT(
      read_in_isolation(input, "MATLAB", [](const SendRecord& send) { send("a"), send(""); }),
      ElementsAre("a", ""));
  EXPECT_EQ(error_of([](const SendRecord&) { throw Error("its own words"); }), "its own words");
  EXPECT_THAT(error_of([](const SendRecord&) { std::raise(SIGSEGV); }), HasSubstr("damaged"));
  EXPECT_THAT(
      error_of([](const SendRecord& send) { send(std::string(1 << 29, 'x').substr(0, 1)); }),
      HasSubstr("damaged"));
}

}  // namespace
}  // namespace warplight::io
