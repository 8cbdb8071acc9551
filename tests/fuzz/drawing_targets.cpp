#include <zlib.h>

#include "compute/core/drawing/coverage.hpp"
#include "compute/core/facts/model.hpp"
#include "compute/io/io.hpp"
#include "tests/fuzz/target.hpp"

namespace warplight::fuzz {
namespace {

constexpr std::size_t kModelHeader = 16;

void draw_marks(std::string_view text) {
  const Marks marks = parse_marks(text);
  const Marks again = parse_marks(to_text(marks));
  ensure(again.size() == marks.size(), "marks can be written and read again");
  for (std::size_t i = 0; i < marks.size(); ++i) {
    ensure(again[i].ground == marks[i].ground, "a mark stays on its file and its plane");
    for (const RowSpan& span : spans_of(marks[i], 40, 30))
      ensure(span.y >= 0 && span.y < 30 && span.first >= 0 && span.end <= 40,
             "a mark stays inside");
  }
}

/// The fuzzer could never guess a checksum, so its bytes are what follows that.
void read_model(std::string_view fields) {
  const std::array<std::uint32_t, 2> header = {
      1, static_cast<std::uint32_t>(
             crc32_z(0, reinterpret_cast<const Bytef*>(fields.data()), fields.size()))};
  const std::string file = "\x89WLMODEL" +
                           std::string(reinterpret_cast<const char*>(header.data()), 8) +
                           std::string(fields);
  const Value model = io::read_bytes(std::as_bytes(std::span(file)), "fuzz.wlmodel").value;
  const std::vector<std::byte> again = io::write_bytes(".wlmodel", model).bytes;
  ensure(io::read_bytes(again, "fuzz.wlmodel").value.shape() == model.shape(),
         "a model can be written and read again");
}

Seeds model_seeds() {
  Model line{.learner = "test", .terms = {{"a"}, {"b"}}, .target = {"prediction"}};
  Model stump = line;
  line.widths = {2, 1};
  line.weights = {1, 2, 3};
  stump.roots = {0};
  stump.nodes.resize(1);
  stump.nodes[0].term = -1;
  stump.nodes[0].next = 0;
  stump.leaves = {1};
  Seeds seeds;
  for (const Model& model : {line, stump}) {
    const std::vector<std::byte> file =
        io::write_bytes(".wlmodel", value_of(std::make_shared<const Model>(model))).bytes;
    seeds.emplace_back(reinterpret_cast<const char*>(file.data()) + kModelHeader,
                       file.size() - kModelHeader);
  }
  return seeds;
}

}  // namespace

std::vector<Target> drawing_targets() {
  return {{"marks", draw_marks,
           [] {
             return Seeds{
                 "brush 1 2.5 3 3 30 7;ellipse 2 5 5 9 6 4 8;plane 0;split 3 0 3 9;merge 0 1 8 1",
                 "file /a%3Bb.png;part page=2;time 3;polygon 7 0 0 20 5 3 30;over;grow 2 "
                 "7,1;delete 1 1"};
           }},
          {"model", read_model, model_seeds}};
}

}  // namespace warplight::fuzz
