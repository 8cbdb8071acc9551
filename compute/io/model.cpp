// .wlmodel: a signature, a version, the CRC-32 of the rest, and then the fields of a Model in the
// order of `visit`. Numbers are little-endian, and a list or a text begins with its length.

#include "compute/core/facts/model.hpp"

#include <zlib.h>

#include "compute/io/bytes.hpp"
#include "compute/io/format.hpp"

namespace warplight::io {
namespace {

constexpr std::string_view kSignature = "\x89WLMODEL";
constexpr std::uint32_t kVersion = 1;
constexpr std::size_t kHeaderBytes = kSignature.size() + 8;
constexpr std::uint64_t kLargestFile = std::uint64_t{2} << 30;

template <class Archive>
void visit(Archive& archive, Model::Term& term) {
  archive(term.column, term.is_word, term.word, term.centre, term.scale, term.is_time,
          term.importance);
}

template <class Archive>
void visit(Archive& archive, FeatureBank& bank) {
  archive(bank.channels, bank.dtype, bank.is_in_3d, bank.scales, bank.channel_names,
          bank.pixel_width, bank.unit);
}

template <class Archive>
void visit(Archive& archive, Model& model) {
  Column& target = model.target;
  archive(model.learner, model.terms, model.bank, model.answer, target.name, target.type,
          target.words, target.time_form, model.classes, model.centre, model.spread, model.outputs,
          model.roots, model.nodes, model.leaves, model.leaf_width, model.widths, model.weights);
}

template <class T>
concept Plain = std::is_trivially_copyable_v<T> && !std::is_same_v<T, bool>;

/// Goes through fields, and either adds them to `bytes` or fills them from `rest`.
template <bool Reads>
struct Fields {
  std::string bytes;
  std::string_view rest;

  template <class... Each>
  void operator()(Each&... fields) {
    (field(fields), ...);
  }

  void raw(void* data, std::size_t size) {
    if (size == 0) return;
    if constexpr (Reads) {
      std::memcpy(data, slice(rest, 0, size).data(), size);
      rest.remove_prefix(size);
    } else {
      bytes.append(static_cast<const char*>(data), size);
    }
  }

  void field(Plain auto& number) { raw(&number, sizeof number); }
  void field(Model::Term& term) { visit(*this, term); }

  void field(bool& flag) {
    std::uint8_t byte = flag ? 1 : 0;
    field(byte);
    flag = byte != 0;
  }

  void field(std::optional<FeatureBank>& bank) {
    bool is_there = bank.has_value();
    field(is_there);
    if (is_there) visit(*this, bank ? *bank : bank.emplace());
  }

  template <std::ranges::range List, class Item = typename List::value_type>
  void field(List& list) {
    auto count = static_cast<std::uint32_t>(list.size());
    field(count);
    if (Reads) require_plausible(1.0 * count * (Plain<Item> ? sizeof(Item) : 4), rest.size());
    if constexpr (Plain<Item>) {
      list.resize(count);
      raw(list.data(), count * sizeof(Item));
    } else {
      for (std::uint32_t i = 0; i < count; ++i) field(Reads ? list.emplace_back() : list[i]);
    }
  }
};

std::uint32_t checksum_of(std::string_view bytes) {
  return static_cast<std::uint32_t>(crc32_z(0, unsigned_data(bytes), bytes.size()));
}

Value read_model(Input& input) {
  if (input.size() > kLargestFile) throw Error("it is too large for a model: the limit is 2 GiB");
  const std::string_view all = input.all();
  if (const auto version = little_endian<std::uint32_t>(all, kSignature.size());
      version != kVersion) {
    throw Error("it is a model of format {}, and this Warplight reads format {}; update to open it",
                version, kVersion);
  }
  const auto checksum = little_endian<std::uint32_t>(all, kSignature.size() + 4);
  Fields<true> fields{.rest = all.substr(kHeaderBytes)};
  if (checksum != checksum_of(fields.rest))
    throw Error("the model is damaged or cut short: its checksum is wrong; save it again");
  Model model;
  visit(fields, model);
  if (!fields.rest.empty()) throw Error("the model is damaged: more follows its end");
  require_sound(model);
  model.target.is_derived = true;
  return value_of(std::make_shared<const Model>(std::move(model)));
}

void write_model(const Value& value, Output& output) {
  const std::shared_ptr<const Model>& held = value.facts().model;
  if (!held || !held->is_trained())
    throw Error("this table is no model; end with a learn step, or give a learner take=model");
  Model model = *held;
  Fields<false> fields;
  visit(fields, model);
  if (kHeaderBytes + fields.bytes.size() > kLargestFile)
    throw Error("the model is larger than 2 GiB; give it fewer or shallower trees");
  const std::array header = {kVersion, checksum_of(fields.bytes)};
  output.write(kSignature);
  output.write(header.data(), sizeof header);
  output.write(fields.bytes);
}

}  // namespace

Format model_format() {
  return {
      .info = {.name = "Warplight model", .extensions = {".wlmodel"}, .writable = {Kind::table}},
      .recognises = [](std::string_view head) { return head.starts_with(kSignature); },
      .read = read_model,
      .write = write_model};
}

}  // namespace warplight::io
