#include "compute/io/format.hpp"
#include "compute/io/image/statement.hpp"
#include "compute/io/image/tiff/directory.hpp"
#include "compute/io/image/tiff/page.hpp"
#include "compute/io/stack/numbers.hpp"

namespace warplight::io {
namespace {

using namespace std::string_view_literals;

/// What all readers of a file share.
struct Contents {
  Directory directory;
  TiffDescription description;
  std::string statement;
  int channels = 1;  ///< Among which ImageJ's pages take turns.

  Value read(int page, TiffFile& file, Input& input, std::optional<Span> rows = {}) const {
    directory.turn_to(page, file, input);
    Value value = read_tiff_page(file, description, page % channels, input, rows);
    if (input.options().stack.level == 0) return value;
    // Only the full size says where the pixels lie.
    const TiffPage small(file);
    const Directory::Form& full = directory.forms[page];
    TagReader reader(input);
    const Tags tags = reader.read(directory.offsets[page], [](auto id) {
      return id == TIFFTAG_XRESOLUTION || id == TIFFTAG_YRESOLUTION || id == TIFFTAG_RESOLUTIONUNIT;
    });
    Facts facts = value.facts();
    std::optional<PixelSpacing>& spacing = facts.placement.spacing =
        description.spacing(small, tags);
    if (spacing) {
      spacing->x *= 1.0 * full.width / small.width;
      spacing->y *= 1.0 * full.height / small.height;
    }
    return value.with_facts(std::move(facts));
  }
};

PageGrid grid_of(const std::shared_ptr<const Contents>& contents, const PageOrder& order,
                 TiffFile& file, Input& input) {
  constexpr Span kProbedRows{0, 64};
  const Value top = contents->read(order.page_at(0, 0, 0), file, input, kProbedRows);
  const TiffPage page(file);
  const Shape& found = top.shape();
  const int rows = file.field<std::uint16_t>(TIFFTAG_ORIENTATION) >= ORIENTATION_LEFTTOP
                       ? static_cast<int>(page.width)
                       : page.rows.count;
  const std::int64_t channels = std::int64_t{found.channels} * order.length(Dimension::c);
  // A count that the file's size cannot bear is refused before memory is taken for it.
  if (contents->directory.sequence.room == 0) require_decodable(file, page, input, order.count());
  const auto statement =
      statement_in(contents->statement, found.cols, rows,
                   static_cast<int>(std::min<std::int64_t>(channels, INT32_MAX)));
  NumberType stored = number_type_of(found.dtype);
  if (found.dtype == DType::f64 && !page.is_float() && !top.facts().origin->no_data)
    stored.family = NumberType::Family::signed_integer;
  const std::optional<Kind> kind =
      input.options().kind || !statement ? input.options().kind : statement->kind;
  const StackNumbers numbers = StackNumbers::of(stored, {}, channels, kind, input);

  PageGrid grid{.page = numbers.page(found.cols, rows, found.channels),
                .facts = top.facts(),
                .is_lasting = input.is_lasting()};
  contents->description.describe(order, grid);
  if (statement && input.options().stack.level == 0) {
    statement->apply_to(grid.facts, input);
    grid.knows_depth = grid.knows_depth || order.naming == PageOrder::Naming::by_file;
  }
  grid.open = [contents, numbers, found, original = input.twin()]() -> PageReader {
    const std::shared_ptr<Input> own = original->twin();
    return [contents, numbers, found, own, handle = std::make_shared<TiffFile>(*own)](
               int index, Span some, const View& to) {
      const Value part = contents->read(index, *handle, *own, some);
      const Shape& shape = part.shape();
      if (shape.cols != found.cols || shape.rows != some.count || shape.channels != found.channels)
        throw Error(
            "page {} has another size or other colours than the first; choose one with --page",
            index + 1);
      numbers.convert(part.host().view(), to);
    };
  };
  return grid;
}

Stack open_tiff(Input& input) {
  const auto file = std::make_shared<TiffFile>(input);
  TagReader reader(input);
  const Tags first_tags = page_tags(*file, reader);
  Directory directory(*file, input);
  const Error damage = directory.is_damaged ? file->failure() : truncated_error();
  const Directory::Form first = directory.forms.front();
  const TiffDescription description(first_tags, static_cast<int>(directory.offsets.size()),
                                    first.samples, input);
  const std::int64_t images = description.imagej_count("images");
  if (directory.offsets.size() == 1 && images > 1) directory.find_sequence(*file, input);
  Stack stack{.pages = static_cast<int>(std::max(std::ssize(directory.offsets),
                                                 std::min(images, directory.sequence.room))),
              .levels = 1 + static_cast<int>(directory.levels_below(0, input).size()),
              .page_bytes = first.bits / 8.0 * first.samples * first.width * first.height /
                            std::ldexp(1, 2 * std::min(input.options().stack.level, 30))};
  stack.order = description.order(stack.pages, stack.fault);
  if (stack.pages < images || (directory.is_damaged && stack.pages != images)) {
    stack.fault = input.options().page && input.options().last_page != kAllPages
                      ? fmt::format("the file is truncated or damaged after page {}", stack.pages)
                      : fmt::format("after page {}, {}", stack.pages, damage.what());
  } else if (stack.order.naming == PageOrder::Naming::guessed && directory.has_only_previews() &&
             !input.options().page && input.options().last_page == 0) {
    input.note(fmt::format("read page 1 of {}, since the others are smaller; --page chooses those",
                           stack.pages));
    stack.order = {};
  } else if (stack.fault.empty() && !input.options().page && input.options().last_page == 0) {
    stack.fault = directory.unevenness(stack.order);
  }
  if (stack.levels > 1 && input.options().stack.level == 0)
    input.note(fmt::format("read the full size of a pyramid; --level chooses a smaller, up to {}",
                           stack.levels - 1));
  const auto contents = std::make_shared<const Contents>(
      Contents{std::move(directory), description, std::string(text_of(first_tags, kStatementTag)),
               static_cast<int>(std::clamp<std::int64_t>(description.imagej_count("channels"), 1,
                                                         stack.pages))});
  stack.read = [file, contents, &input](int page) {
    return contents->read(page - 1, *file, input);
  };
  stack.grid = [file, contents, &input](const PageOrder& order) {
    return grid_of(contents, order, *file, input);
  };
  return stack;
}

bool is_tiff(std::string_view head) {
  constexpr std::string_view kSignatures[] = {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv};
  return std::ranges::count(kSignatures, head.substr(0, 4)) > 0;
}

}  // namespace

Format tiff_format() {
  return {.info = {.name = "TIFF",
                   .extensions = {".tif", ".tiff", ".btf"},
                   .writable = {Kind::image, Kind::matrix},
                   .holds_stacks = true},
          .recognises = is_tiff,
          .open_stack = open_tiff,
          .write = write_tiff};
}

}  // namespace warplight::io
