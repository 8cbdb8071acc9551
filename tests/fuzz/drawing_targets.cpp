#include <zlib.h>

#include "compute/core/drawing/coverage.hpp"
#include "compute/engine/execute/executor.hpp"
#include "compute/io/io.hpp"
#include "compute/ops/learning/model/samples.hpp"
#include "compute/ops/learning/pixels/features/bank.hpp"
#include "compute/ops/operations.hpp"
#include "tests/fuzz/target.hpp"

namespace warplight::fuzz {
namespace {

constexpr std::size_t kModelHeader = 16;

Value small_image() {
  const Storage image = Storage::allocate(Shape::image(DType::u8, 9, 7, 1));
  for (int i = 0; i < 63; ++i) image.view().set(i % 9, i / 9, 0, i % 9 < 6 ? 1.0 + i % 2 : 0);
  return Value(image);
}

void run(const Value& input, const Step& step, const Value& other = {}) {
  engine::Executor(ops::catalog(), nullptr, {})
      .run({input, {step}, [&](const std::string&) { return other; }})
      .require_success();
}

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
  run(small_image(), {.operation = "correct", .settings = {{kMarksKey, std::string(text)}}});
}

/// The fuzzer could never guess a checksum, so its bytes are what follows that.
void apply_model(std::string_view fields) {
  const std::array<std::uint32_t, 2> header = {
      1, static_cast<std::uint32_t>(
             crc32_z(0, reinterpret_cast<const Bytef*>(fields.data()), fields.size()))};
  const std::string file = "\x89WLMODEL" +
                           std::string(reinterpret_cast<const char*>(header.data()), 8) +
                           std::string(fields);
  const Value model = io::read_bytes(std::as_bytes(std::span(file)), "fuzz.wlmodel").value;
  const bool is_of_pixels = model.facts().model->bank.has_value();
  run(is_of_pixels ? small_image() : matrix_of({{1, 2}, {NAN, -3}}),
      {.operation = is_of_pixels ? "classify" : "predict", .sources = {{"with", "model"}}}, model);
}

Seeds model_seeds() {
  Model pixels{.learner = "test",
               .bank = FeatureBank{},
               .answer = Model::Answer::chosen,
               .classes = {1, 2},
               .outputs = 2};
  for (std::string& name : ops::feature_names(*pixels.bank))
    pixels.terms.push_back({std::move(name)});
  const Model rows{
      .learner = "test", .terms = {{"column 1"}, {"column 2"}}, .target = {"prediction"}};
  Seeds seeds;
  for (const Model& model : {pixels, rows}) {
    for (const int hidden_layers : {-1, 0, 1}) {
      const std::vector<std::byte> file =
          io::write_bytes(".wlmodel", ops::with_random_numbers(model, hidden_layers, 1)).bytes;
      seeds.emplace_back(reinterpret_cast<const char*>(file.data()) + kModelHeader,
                         file.size() - kModelHeader);
    }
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
          {"model", apply_model, model_seeds}};
}

}  // namespace warplight::fuzz
