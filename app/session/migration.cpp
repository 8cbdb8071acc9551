// docs/sessions.md lists what format 1 left to defaults that have since changed.

#include <algorithm>

#include <fmt/format.h>

#include "app/session/session_json.hpp"
#include "compute/core/error.hpp"
#include "compute/core/facts/look.hpp"
#include "compute/core/limits.hpp"
#include "compute/core/text/text.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::session {
namespace {

bool is_one_of(const Step& step, std::initializer_list<std::string_view> operations) {
  return std::ranges::count(operations, step.operation) > 0;
}

bool resamples(const Step& step) {
  return is_one_of(step, {"resize", "rotate", "affine", "perspective", "lens", "polar", "swirl"});
}

bool moves_pixels(const Step& step) {
  return resamples(step) || is_one_of(step, {"crop", "flip", "transpose"});
}

bool keeps_numbers(const Step& step) {
  return moves_pixels(step) || is_one_of(step, {"median", "erode", "dilate", "open", "close"});
}

bool reads_objects(const Step& step) {
  return is_one_of(step, {"label", "watershed", "regions", "count", "fill_holes"});
}

std::string setting_of(const Step& step, const std::string& key) {
  return step.settings.contains(key) ? step.settings.at(key) : "";
}

/// Empty if the file cannot be read, which its own step will report.
io::Loaded look_into(Source source) {
  if (!source.pages && source.projection == Projection::none) source.pages = Pages{};
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(source.path, ignored)) return {};
  try {
    return read_source(source);
  } catch (const Error&) {
    return {};
  }
}

/// Format 1 took every array of two dimensions as a matrix of f64.
bool was_plain_matrix(const io::Loaded& file) {
  return file.value && file.value.shape().kind == Kind::matrix &&
         is_integer(file.value.shape().dtype) && file.stored_most == 0;
}

/// Format 1 applied it to the numbers.
bool has_inverting_look(const io::Loaded& file) {
  const Look* look = file.value ? file.value.facts().look.get() : nullptr;
  return look != nullptr && !look->palette.empty() &&
         look->palette.front() == Look::Rgb{255, 255, 255} && look->palette.back() == Look::Rgb{};
}

/// The step that turns a file's numbers into those that format 1 read from it, if they differ.
std::optional<Step> correction_for(const io::Loaded& file) {
  if (was_plain_matrix(file)) return Step{.operation = "real"};
  if (has_inverting_look(file)) return Step{.operation = "invert"};
  const double most = file.stored_most;
  if (most == 0) return std::nullopt;
  const double white = file.is_stored_signed || most > 65535 ? 1 : most > 255 ? 65535 : 255;
  if (white == most) return std::nullopt;
  return Step{.operation = "multiply", .settings = {{"value", fmt::format("{}", white / most)}}};
}

class FromFormat1 {
 public:
  explicit FromFormat1(Session& session)
      : session_(session), document_(session.document), steps_(document_.steps) {}

  void run() {
    const Pipeline before = steps_;
    for (Source& source : document_.sources) pin_source(source);
    pin_steps();
    correct_files();
    pick_first_pages();
    renumber_view(before);
  }

 private:
  /// Whether the input's numbers reach a step that reads objects.
  bool input_is_measured() const {
    const auto first = std::ranges::find_if(
        steps_, [](const Step& step) { return step.enabled && !keeps_numbers(step); });
    return first != steps_.end() && reads_objects(*first);
  }

  /// A file of labels that is measured was meant as labels, and now is read as them.
  void pin_source(Source& source) {
    io::Loaded file = look_into(source);
    // A file that is away for now may be a stack when it is back.
    const bool may_be_stack =
        file.value ? file.pages > 1 : lower_case(source.path).find(".tif") != std::string::npos;
    if (may_be_stack && !source.pages && source.projection == Projection::none)
      source.pages = Pages{};
    const bool is_labels = file.value && file.value.facts().is_labels();
    const bool stays_labels = is_labels && input_is_measured();
    if (!stays_labels && !source.kind && was_plain_matrix(file)) {
      source.kind = Kind::matrix;
    } else if (!stays_labels && is_labels) {
      source.role = is_integer(file.value.shape().dtype) ? Role::picture : Role::measurement;
    }
    if (&source != document_.current_source()) return;
    roles_["@input"] = stays_labels ? Role::labels : Role::picture;
    if (!stays_labels && source.kind != Kind::matrix) input_correction_ = correction_for(file);
  }

  Role role_of(const std::string& source) {
    if (names_a_file(source) && !roles_.contains(source)) {
      const io::Loaded& file = file_named(source);
      const bool is_labels = file.value && file.value.facts().is_labels();
      roles_[source] = is_labels ? Role::labels : Role::picture;
    }
    return roles_[source];
  }

  const io::Loaded& file_named(const std::string& path) {
    if (!files_.contains(path)) files_[path] = look_into({.path = path});
    return files_[path];
  }

  void pin_steps() {
    Role previous = role_of("@input");
    bool has_moved = false;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      Role role = steps_[i].sources.contains("in") ? role_of(steps_[i].source("in")) : previous;
      const std::string dtype = setting_of(steps_[i], "dtype");
      if (role == Role::labels && steps_[i].operation == "convert" &&
          (dtype == "u8" || dtype == "u16")) {
        // Every label became white.
        Step cut{.operation = "threshold", .enabled = steps_[i].enabled};
        assign(cut, "in", steps_[i].source("in"));
        if (insert(cut, i)) steps_[++i].sources.erase("in");
        role = Role::mask;
      }
      Step& step = steps_[i];
      role = pin_step(step, role);
      if (step.operation == "compare" && has_moved) step.sources.emplace("with", "@input");
      has_moved = has_moved || moves_pixels(step);
      if (step.enabled) previous = role;
      if (!step.name.empty()) roles_["@" + step.name] = previous;
    }
  }

  /// Returns the role of the step's result, given that of its input.
  static Role pin_step(Step& step, Role role) {
    if (step.operation == "rotate") {
      const double degrees = parse_number(setting_of(step, "degrees")).value_or(30);
      if (std::abs(std::remainder(degrees, 180)) == 90) step.settings["size"] = "keep";
    }
    if (resamples(step) && role == Role::mask && setting_of(step, "filter") != "nearest") {
      step.settings["blend_masks"] = "true";
      return Role::picture;
    }
    if (is_one_of(step, {"cg", "bicgstab", "gmres", "pagerank", "svm"}))
      step.settings["partial"] = "true";
    if (step.operation == "distance") step.settings["pixels"] = "true";
    if (reads_objects(step) && !is_categorical(role)) step.settings["binary"] = "true";
    if (is_one_of(step, {"label", "watershed"})) return Role::labels;
    if (step.operation == "fill_holes") return role == Role::labels ? role : Role::mask;
    if (is_one_of(step, {"threshold", "canny"})) return Role::mask;
    const bool stays_mask =
        role == Role::mask && is_one_of(step, {"invert", "convert", "grayscale", "channel"});
    return keeps_numbers(step) || stays_mask ? role : Role::picture;
  }

  /// Makes up for each file whose numbers have changed.
  void correct_files() {
    if (std::ranges::none_of(steps_, &Step::enabled)) return;
    std::map<std::string, Step> corrections;
    for (const Step& step : steps_) {
      for (const auto& [port, path] : step.sources) {
        if (!names_a_file(path) || (role_of(path) == Role::labels && reads_objects(step))) continue;
        if (std::optional<Step> correction = correction_for(file_named(path)))
          corrections[path] = *correction;
      }
    }
    if (input_correction_) corrections["@input"] = *input_correction_;
    read_through(corrections);
  }

  /// Format 1 read only the first page of a file that a step names.
  void pick_first_pages() {
    std::map<std::string, Step> picks;
    for (const Step& step : steps_) {
      for (const auto& [port, path] : step.sources) {
        if (!names_a_file(path) || file_named(path).pages == 1) continue;
        const int last_channel = file_named(path).value.shape().channels - 1;
        picks[path] = {
            .operation = "pick",
            .settings = {{"t", "0"}, {"z", "0"}, {"c", fmt::format("0-{}", last_channel)}}};
      }
    }
    if (std::ranges::any_of(steps_, &Step::enabled)) read_through(picks);
  }

  /// Puts each step in front, to read the source that is its key, and lets the others read it.
  void read_through(std::map<std::string, Step>& corrections) {
    if (corrections.empty()) return;
    Step& first = *std::ranges::find_if(steps_, &Step::enabled);
    if (document_.current_source() != nullptr && !makes_data(first))
      first.sources.emplace("in", "@input");
    for (auto& [source, correction] : corrections) {
      assign(correction, "in", source);
      correction.name = unused_name();
      if (!insert(correction, 0)) return;
      for (Step& step : std::span(steps_).subspan(1)) {
        if (step.operation == "compare") step.sources.emplace("with", "@input");
        for (auto& [port, named] : step.sources) {
          if (named == source) named = "@" + correction.name;
        }
      }
    }
  }

  static bool makes_data(const Step& step) {
    const Operation* operation = ops::catalog().find(step.operation);
    return operation != nullptr && operation->inputs.empty();
  }

  std::string unused_name() const {
    for (int number = 1;; ++number) {
      std::string name = fmt::format("as_read_{}", number);
      if (std::ranges::count(steps_, name, &Step::name) == 0) return name;
    }
  }

  bool insert(const Step& step, std::size_t position) {
    const bool has_room = std::ssize(steps_) < limits::kMaxSteps;
    if (has_room) document_.insert(step, static_cast<int>(position));
    session_.notes.push_back(
        fmt::format("{} {} step, which keeps this session's results from version 0.1",
                    has_room ? "added a" : "there is no room for the", step.operation));
    return has_room;
  }

  /// The view names steps by their positions.
  void renumber_view(const Pipeline& before) {
    for (const char* key : {"shown", "compared"}) {
      const auto side = session_.view.find(key);
      if (side == session_.view.end()) continue;
      const std::size_t digits = side->second.find(':');
      const double position = parse_number(side->second.substr(0, digits)).value_or(0);
      if (!(position >= 1 && position <= static_cast<double>(before.size()))) continue;
      const int id = before[static_cast<std::size_t>(position) - 1].id;
      side->second.replace(0, digits, std::to_string(document_.position_of(id) + 1));
    }
  }

  Session& session_;
  Document& document_;
  Pipeline& steps_;
  std::map<std::string, Role> roles_;  // By the text of an in=.
  std::map<std::string, io::Loaded> files_;
  std::optional<Step> input_correction_;
};

}  // namespace

void migrate(Session& session) {
  if (std::exchange(session.format, kSessionVersion) == 1) FromFormat1(session).run();
}

}  // namespace warplight::session
