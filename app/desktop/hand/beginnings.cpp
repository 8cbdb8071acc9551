#include "app/desktop/hand/beginnings.hpp"

#include <algorithm>
#include <set>

#include "compute/core/error.hpp"
#include "compute/core/timing/solver_race.hpp"
#include "compute/engine/plan/alignment.hpp"

namespace warplight::desktop {
namespace {

using session::Document;

/// The position of the last step whose result passes a test, -1 for the input, or else nothing.
std::optional<int> last_giving(const Document& document, const Frame& frame,
                               bool (*test)(const Layout&), int before = INT32_MAX) {
  for (int position = std::min(static_cast<int>(document.steps.size()), before); position-- > 0;) {
    const auto layout = frame.layouts.find(document.steps[position].id);
    if (layout != frame.layouts.end() && test(layout->second)) return position;
  }
  const Value& input = frame.input.value;
  return input && test({input.shape(), input.facts()}) ? std::optional(-1) : std::nullopt;
}

bool is_grid(const Layout& layout) { return engine::is_pixel_grid(layout); }
bool has_objects(const Layout& layout) {
  return is_grid(layout) && is_categorical(layout.facts.role);
}
bool is_picture(const Layout& layout) { return is_grid(layout) && !has_objects(layout); }

std::string source_at(Document& document, int position) {
  return position < 0 ? "@input" : "@" + document.name_step(position);
}

int last_named(const Document& document, const std::string& operation, int selected_id) {
  int found = 0;
  for (const Step& step : document.steps) {
    if (step.operation == operation && (found == 0 || found != selected_id)) found = step.id;
  }
  return found;
}

int insert_after(Document& document, int position, const std::string& spec) {
  return document.insert(parse_spec(spec), position + 1).id;
}

int begin_learning(Document& document, const Frame& frame) {
  const std::optional<int> picture = last_giving(document, frame, is_picture);
  if (!picture) throw Error("Open an image first.");
  const std::string image = source_at(document, *picture);
  const int id =
      document.insert({.operation = "learn", .sources = {{"in", image}}, .enabled = false}).id;
  const std::string model = source_at(document, document.position_of(id));
  document.insert(
      {.operation = "classify", .sources = {{"in", image}, {"with", model}}, .enabled = false});
  return id;
}

std::size_t classes_in(const Step& step) {
  std::set<int> classes;
  for (const Mark& mark : session::marks_of(step)) classes.insert(mark.value);
  return classes.size() - classes.count(0);
}

bool applies(const Step& step, const Step& learner) {
  return step.operation == "classify" && step.source("with") == "@" + learner.name;
}

}  // namespace

int begin_by_hand(const std::string& operation, Document& document, const Frame& frame,
                  int selected_id) {
  const int selected = document.position_of(selected_id);
  if (selected >= 0 && document.steps[selected].operation == operation) return selected_id;
  if (operation == "learn" || operation == "watershed") {
    if (const int known = last_named(document, operation, selected_id); known != 0) return known;
    if (operation == "learn") return begin_learning(document, frame);
  }
  if (operation == "watershed" || operation == "correct") {
    const std::optional<int> objects = last_giving(document, frame, has_objects);
    if (!objects)
      throw Error("There are no objects yet. Add a threshold step, or learn from strokes.");
    const bool is_there = *objects >= 0 && document.steps[*objects].operation == operation;
    return is_there ? document.steps[*objects].id : insert_after(document, *objects, operation);
  }
  if (operation == "within") {
    if (selected < 0) throw Error("Select the step that is to be limited first.");
    const auto next = document.steps.begin() + selected + 1;
    if (next != document.steps.end() && next->operation == operation) return next->id;
    const auto result = frame.layouts.find(selected_id);
    const bool measures = result != frame.layouts.end() && !is_grid(result->second);
    const int id = insert_after(document, measures ? selected - 1 : selected,
                                measures ? "within:outside=nan" : "within");
    document.steps[document.position_of(id)].enabled = false;
    return id;
  }
  const std::optional<int> picture = last_giving(document, frame, is_grid, selected + 1);
  if (!picture) throw Error("Open an image first.");
  return insert_after(document, *picture,
                      operation == "rotate" ? "rotate:degrees=0,size=inside,filter=bicubic"
                      : operation == "perspective"
                          ? "perspective:corners=0.1 0.1;0.9 0.1;0.9 0.9;0.1 0.9,filter=bicubic"
                          : operation);
}

void follow_marks(const Step& before, Document& document) {
  Step& own = document.steps.at(document.position_of(before.id));
  if (own.operation != "learn" && own.operation != "within") return;
  const std::size_t needed = own.operation == "learn" ? 2 : 1;
  const bool is_ready = classes_in(own) >= needed;
  if (is_ready == (classes_in(before) >= needed)) return;
  own.enabled = is_ready;
  for (Step& step : document.steps) {
    if (applies(step, own)) step.enabled = is_ready;
  }
}

int add_objects(Document& document, int learn_id) {
  const Step learner = document.steps.at(document.position_of(learn_id));
  const auto classifier = std::ranges::find_if(
      document.steps, [&](const Step& step) { return step.enabled && applies(step, learner); });
  if (classifier == document.steps.end())
    throw Error("Paint the objects and the background first.");
  const auto next = classifier + 1;
  if (next != document.steps.end() && next->operation == "objects") return next->id;
  const auto position = static_cast<int>(classifier - document.steps.begin());
  const bool has_border = std::ranges::count(session::marks_of(learner), 3, &Mark::value) > 0;
  const int id = insert_after(document, position, has_border ? "objects:border=3" : "objects");
  insert_after(document, position + 1, "regions");
  return id;
}

int keep_listed_objects(Document& document, const Frame& frame) {
  const std::optional<int> table = last_giving(
      document, frame, [](const Layout& layout) { return layout.shape.kind == Kind::table; });
  const std::optional<int> objects = last_giving(document, frame, has_objects, table.value_or(0));
  if (!table || !objects)
    throw Error("There is no table of objects. Add a regions step, and a filter.");
  return document
      .insert({.operation = "relabel",
               .sources = {{"in", source_at(document, *objects)},
                           {"with", source_at(document, *table)}}},
              *table + 1)
      .id;
}

int add_rival_solvers(Document& document, const Frame& frame, int selected_id) {
  int id = 0;
  for (const StepReport& step : frame.report.steps) {
    if (solve_times_of(step) && (id == 0 || id != selected_id)) id = step.step_id;
  }
  int position = document.position_of(id);
  if (position < 0) throw Error("There is no iterative solver. Add cg, bicgstab or gmres first.");
  if (document.steps[position].source("in").empty()) {
    const std::string matrix = source_at(document, position - 1);
    document.steps[position].sources["in"] = matrix;
  }
  Step own = document.steps[position];
  own.settings.erase("restart");
  own.settings.try_emplace("precondition", "jacobi");
  own.settings["partial"] = "true";
  const bool is_definite = own.operation == "cg";
  for (const auto& [method, preconditioner] :
       {std::pair<std::string, const char*>{own.operation, "none"},
        {own.operation, "jacobi"},
        {own.operation, is_definite ? "ic0" : "ilu0"},
        {own.operation == "bicgstab" ? "gmres" : "bicgstab", "jacobi"}}) {
    Step rival{.operation = method, .settings = own.settings, .sources = own.sources};
    rival.settings["precondition"] = preconditioner;
    const bool is_there = std::ranges::any_of(document.steps, [&](const Step& step) {
      return step.operation == rival.operation && step.settings == rival.settings;
    });
    if (!is_there && (method != own.operation || rival.settings != own.settings))
      document.insert(std::move(rival), position++);
  }
  return id;
}

}  // namespace warplight::desktop
