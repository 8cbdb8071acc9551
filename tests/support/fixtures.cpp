#include "tests/support/fixtures.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "compute/core/error.hpp"

namespace warplight::testing {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::temp_directory_path() / "warplight-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw Error("cannot make a temporary folder");
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TemporaryFolder::write(const fs::path& name, std::string_view bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

std::string contents_of(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

fs::path source_folder() { return WARPLIGHT_SOURCE_DIR; }

std::optional<fs::path> corpus_folder() {
  const char* chosen = std::getenv("WARPLIGHT_CORPUS");
  if (chosen == nullptr) return std::nullopt;
  return chosen;
}

std::string error_from(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

Value filled(const Shape& shape, const std::function<double(int, int, int)>& sample,
             const Facts& facts) {
  Storage storage = Storage::allocate(shape);
  const View view = storage.view();
  for (int y = 0; y < view.height; ++y) {
    for (int i = 0; i < view.row_samples(); ++i) {
      const int x = i / view.channels;
      view.set(x, y, i % view.channels, sample(x, y, i % view.channels));
    }
  }
  return Value(std::move(storage), facts);
}

Rows rows_of(const Value& value) {
  const Shape& shape = value.shape();
  Rows rows(shape.rows * shape.grids(),
            std::vector<double>(static_cast<std::size_t>(shape.cols) * shape.channels));
  const ConstStorage data = value.host();
  for (int y = 0; y < std::ssize(rows); ++y) {
    if (shape.kind == Kind::sparse) {
      const ConstCsrView csr = data.csr();
      for (int k = csr.offsets[y]; k < csr.offsets[y + 1]; ++k) {
        rows[y][csr.columns[k]] = number_at<double>(csr.values, csr.dtype, k);
      }
    } else {
      for (std::size_t i = 0; i < rows[y].size(); ++i) {
        rows[y][i] = number_at<double>(data.view().row(y), shape.dtype, static_cast<int>(i));
      }
    }
  }
  return rows;
}

}  // namespace warplight::testing
