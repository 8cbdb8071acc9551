#include "compute/io/text/printing.hpp"

#include <algorithm>
#include <atomic>

namespace warplight::io {

void print_in_parallel(std::int64_t count, std::int64_t numbers, Output& output,
                       const std::function<void(int, std::string&)>& print) {
  constexpr std::int64_t kNumbersInPiece = 1 << 16;
  const std::int64_t pieces = std::min(numbers / kNumbersInPiece + 1, count);
  std::atomic<bool> out_of_memory = false;
#pragma omp parallel for ordered schedule(dynamic) if (pieces > 1)
  for (std::int64_t piece = 0; piece < pieces; ++piece) {
    std::string text;
    try {
      for (auto index = count * piece / pieces; index < count * (piece + 1) / pieces; ++index) {
        print(static_cast<int>(index), text);
      }
    } catch (const std::bad_alloc&) {
      out_of_memory = true;  // An exception must not leave a parallel region.
    }
#pragma omp ordered
    output.write(text);
  }
  if (out_of_memory) throw std::bad_alloc();
}

}  // namespace warplight::io
