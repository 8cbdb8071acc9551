#include "app/presenter/slide_context.hpp"

#include "app/session/samples.hpp"
#include "compute/core/error.hpp"
#include "compute/core/facts/clip.hpp"
#include "compute/core/text/text.hpp"
#include "compute/ops/operations.hpp"
#include "render/plot/plot.hpp"

namespace warplight::presenter {

double Run::figure(std::string_view name) const {
  const std::vector<Figure>& figures = report.findings.figures;
  const auto found = std::ranges::find(figures, name, &Figure::name);
  return found != figures.end() ? found->value : NAN;
}

void SlideContext::set_controls(Arguments controls) {
  controls_ = std::move(controls);
  round_ = -1;
  rests_ = false;
  recent_.clear();
}

void SlideContext::begin_round(double seconds) {
  ++round_;
  seconds_ = seconds;
  if (device_ != nullptr) device_->take_transfers();
}

double SlideContext::steady(const std::string& label, double value) {
  constexpr std::size_t kMost = 15;
  RollingMedian& recent = recent_.try_emplace(label, kMost).first->second;
  recent.add(value);
  return recent.spread().median;
}

Run SlideContext::note(const std::string& label, const Step& step, const Operation& operation,
                       engine::Execution execution) {
  const double ms = steady(label, execution.report.ms());
  outlets_.note(label, {step, &operation, execution.report, recent_.at(label).spread()});
  return {std::move(execution.results), std::move(execution.report), ms};
}

Run SlideContext::execute(const std::string& label, const std::string& spec,
                          const std::vector<Value>& inputs, bool is_cold) {
  if (monitor_.stop.stop_requested()) throw Cancelled();
  const Step step = parse_spec(spec);
  return note(
      label, step,
      *engine::bind_step(ops::catalog(), step, engine::descriptions_of(inputs)).operation,
      engine::execute(
          ops::catalog(), step, inputs,
          {.device = device_, .monitor = monitor_, .prepared = &prepared_[label], .cold = is_cold},
          works_on_gpu_));
}

Run SlideContext::run(const std::string& label, const std::string& spec,
                      const std::vector<Value>& inputs) {
  return execute(label, spec, inputs, true);
}

Run SlideContext::hurry(const std::string& label, const std::string& spec,
                        const std::vector<Value>& inputs) {
  return execute(label, spec, inputs, false);
}

Value SlideContext::make(const std::string& label, const std::string& spec,
                         const std::vector<Value>& inputs) {
  std::string key = spec;
  for (const Value& input : inputs) key += fmt::format("#{}", input.id());
  auto& kept = made_[label];
  if (kept.first != key) {
    kept = {};  // Frees the old data before the new is made.
    kept = {key, engine::execute(ops::catalog(), parse_spec(spec), inputs,
                                 {.device = device_, .monitor = monitor_})
                     .results.front()};
  }
  return kept.second;
}

Value SlideContext::sample(const std::string& name) {
  const std::string path = std::string(session::kSamplePrefix) + name;
  Value& kept = made_[path].second;
  if (!kept) kept = session::read_sample(path).value;
  return kept;
}

int SlideContext::frame_due(const Clip& clip) {
  return frame_ = clip.is_endless ? clip.newest_after(frame_)
                                  : clip.frame_at(std::fmod(seconds_, clip.seconds()));
}

Footage SlideContext::footage(const std::string& sample_name) {
  const Value whole = input_ ? input_ : sample(sample_name);
  if (!is_clip(whole.shape(), whole.facts())) return {whole, round_ == 0};
  const Clip& clip = *whole.facts().clip;
  const int last = frame_;
  if (frame_due(clip) == last) return {footage_.picture};
  footage_ = {whole.part(plane_of(whole.shape(), frame_, 0), monitor_, device_), true};
  const std::int64_t dropped_before = std::exchange(dropped_, clip.counts->dropped);
  if (last >= 0)
    footage_.missed = (frame_ - last - 1 + clip.frames) % clip.frames +
                      static_cast<int>(dropped_ - dropped_before);
  return footage_;
}

ConstView SlideContext::on_host(const Value& value) const {
  return value.fetch(Location::host, device_).view();
}

Still SlideContext::still(const Value& value, const render::DisplaySettings& look,
                          std::optional<render::Range> range) const {
  return {{value.shape().kind == Kind::table ? render::prepare_table_picture(value, {}, device_)
                                             : render::prepare_picture(value, device_)},
          look,
          range};
}

PaneContent SlideContext::content_of(const Run& run, const render::DisplaySettings& look) const {
  return {still(run.value(), look), duration_text(run.ms), run.role()};
}

render::BarChart::Bar SlideContext::bar(const std::string& label, const std::string& spec,
                                        const std::vector<Value>& inputs) {
  const std::string variant = parse_spec(spec).variant;
  if (!works_on_gpu_ && variant != "auto" && variant != "cpu")
    return {.name = label, .readout = "no GPU"};
  const Run timed = run(label, spec, inputs);
  return {label, {timed.role()}, timed.ms, duration_text(timed.ms)};
}

}  // namespace warplight::presenter
