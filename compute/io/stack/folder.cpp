#include "compute/io/stack/folder.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "compute/io/format.hpp"
#include "compute/io/stack/numbers.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

namespace fs = std::filesystem;

/// A file's name, as the numbers in it and the text before each.
struct Name {
  fs::path path;
  std::vector<std::string> words;
  std::vector<std::int64_t> numbers;

  explicit Name(fs::path file) : path(std::move(file)) {
    const std::string stem = lower_case(path.stem().native());
    for (auto word = stem.begin(); word != stem.end();) {
      const auto digits = std::find_if(word, stem.end(), is_digit);
      words.emplace_back(word, digits);
      word = std::find_if_not(digits, stem.end(), is_digit);
      if (digits != word) numbers.push_back(count_from(std::string(digits, word)).value_or(0));
    }
  }

  std::string text() const { return path.filename(); }
};

/// The axis that a number counts along, by the word before it, as in `cell_t03_z12_c1`; or 0.
char letter_after(std::string_view text) {
  while (!text.empty() && std::isalpha(static_cast<unsigned char>(text.back())) == 0)
    text.remove_suffix(1);
  const std::string_view word =
      text.substr(text.find_last_not_of("abcdefghijklmnopqrstuvwxyz") + 1);
  if (word == "t" || word == "time") return 'T';
  if (word == "c" || word == "ch" || word == "channel") return 'C';
  return word == "z" || word == "slice" ? 'Z' : 0;
}

/// Sorts the names. Throws unless they are one run of numbers, or a full grid of several.
PageOrder order_of(std::vector<Name>& names) {
  std::ranges::stable_sort(names, {}, &Name::numbers);
  const Name& first = names.front();
  for (std::size_t i = 1; i < names.size(); ++i) {
    if (names[i].words == first.words && names[i].numbers.size() == first.numbers.size() &&
        names[i].numbers != names[i - 1].numbers)
      continue;
    throw Error(
        "{} and {} are not numbered slices of one volume; move one away, or open a file inside the "
        "folder",
        names[i - 1].text(), names[i].text());
  }
  std::string letters;
  std::vector<std::int64_t> lengths;
  for (std::size_t place = 0; place < first.numbers.size(); ++place) {
    std::map<std::int64_t, const Name*> seen;
    for (const Name& name : names) seen.emplace(name.numbers[place], &name);
    if (seen.size() == 1) continue;
    std::int64_t step = INT64_MAX;
    for (auto next = std::next(seen.begin()); next != seen.end(); ++next)
      step = std::min(step, next->first - std::prev(next)->first);
    for (auto next = std::next(seen.begin()); next != seen.end(); ++next) {
      if (next->first - std::prev(next)->first == step) continue;
      throw Error("slice {} is missing, between {} and {}", std::prev(next)->first + step,
                  std::prev(next)->second->text(), next->second->text());
    }
    letters += letter_after(first.words[place]);
    lengths.push_back(std::ssize(seen));
  }
  const bool is_named =
      letters.size() == 1 || (letters.find('\0') == std::string::npos &&
                              std::set(letters.begin(), letters.end()).size() == letters.size());
  if (letters.size() > 3)
    throw Error("its names differ in {} numbers, which is more than T, Z and C", letters.size());
  if (letters.size() == 1 && letters[0] == 0) letters = "Z";
  if (!is_named) letters = std::string("TZC").substr(0, letters.size());
  PageOrder order = PageOrder::of(
      letters, lengths, is_named ? PageOrder::Naming::by_file : PageOrder::Naming::guessed);
  const int due = order.count();
  if (due != std::ssize(names))
    throw Error("slices are missing: the names count {}, but there are {} files",
                fmt::join(lengths, "×"), names.size());
  return order;
}

Value read_slice(const fs::path& path, Input& input) {
  return naming(path.filename(), &input, [&] {
    input.open(path);
    const Stack stack = open_as_stack(input);
    if (stack.pages > 1)
      throw Error("it has {} pages, and so is no slice; open it by itself", stack.pages);
    return read_stack(stack, input);
  });
}

Value read_slice(const fs::path& path) {
  Input input(path.filename(), {});
  return read_slice(path, input);
}

PageGrid grid_of(const std::shared_ptr<const std::vector<Name>>& names, int channels,
                 Input& input) {
  Input own(names->front().text(), {});
  const Value first = read_slice(names->front().path, own);
  for (const std::string& note : own.notes()) input.note(note);
  if (own.role_is_stated()) input.state_role();
  const Shape shape = first.shape();
  // Wide integers come in the narrowest type that each file allows, so only the file tells.
  const bool is_wide = own.stored_integers() && own.stored_integers()->bits > 16;
  const StackNumbers numbers =
      StackNumbers::of(number_type_of(is_wide ? DType::i32 : shape.dtype), {},
                       std::int64_t{channels} * shape.channels, input.options().kind, input);
  const PageReader reader = [=](int page, Span rows, const View& to) {
    const Name& name = (*names)[page];
    const Value slice = read_slice(name.path);
    const Shape& found = slice.shape();
    if (!found.has_grid_of(shape) || found.channels != shape.channels ||
        (found.dtype != shape.dtype && !is_wide)) {
      throw Error("{} is a {}, but {} is a {}", name.text(), describe(found), names->front().text(),
                  describe(shape));
    }
    numbers.convert(slice.part({.rows = rows}).host().view(), to);
  };
  return {.page = numbers.page(shape.cols, shape.rows, shape.channels),
          .facts = first.facts(),
          .is_lasting = true,
          .open = [reader] { return PageReader(reader); }};
}

std::string without_digits(const fs::path& file) {
  std::string name = file.filename();
  std::erase_if(name, is_digit);
  return name;
}

bool is_dicom(const fs::path& path) {
  Input file(path.filename(), {});
  naming(file.name(), nullptr, [&] { file.open(path); });
  return dicom_format().recognises(file.head()) || extension_of(path) == ".dcm";
}

}  // namespace

Stack open_folder(const fs::path& folder, Input& input) {
  std::error_code failure;
  const fs::directory_iterator entries(folder, failure);
  if (failure) throw Error("the folder cannot be read: {}", failure.message());
  std::set<fs::path> files;
  for (const fs::directory_entry& entry : entries) {
    if (entry.is_regular_file(failure) && !entry.path().filename().native().starts_with('.'))
      files.insert(entry.path());
  }
  std::vector<fs::path> dicom;
  auto names = std::make_shared<std::vector<Name>>();
  for (const fs::path& file : files) {
    input.progress(0);
    const Format* format = format_named_by(file.filename());
    if (is_dicom(file)) {
      dicom.push_back(file);
    } else if (format != nullptr && !format->has_variables && !format->info.is_video &&
               std::ranges::count(format->info.writable, Kind::sparse) == 0 &&
               (format->has_signature ||
                std::ranges::count(format->info.writable, Kind::table) == 0)) {
      names->emplace_back(file);
    }
  }
  if (!dicom.empty()) {
    // A slice that is missing at an end of the series would leave no gap to notice.
    for (const fs::path& file : files) {
      if (std::ranges::binary_search(dicom, file) ||
          without_digits(file) != without_digits(dicom.front()))
        continue;
      throw Error("{} is named as the DICOM files are, but is empty or damaged",
                  file.filename().string());
    }
    return open_dicom_series(dicom, input);
  }
  if (names->empty())
    throw Error("this folder holds no images; choose a file, or a folder of slices");
  if (!input.options().variable.empty())
    throw Error("a folder of slices has no variables; leave out --variable");
  const PageOrder order = order_of(*names);
  return {.pages = static_cast<int>(names->size()),
          .read = [names](int page) { return read_slice((*names)[page - 1].path); },
          .grid =
              [names, &input](const PageOrder& asked) {
                return grid_of(names, asked.length(Dimension::c), input);
              },
          .order = order,
          .format = format_named_by(names->front().text())->info.name + " slices"};
}

}  // namespace warplight::io
