#include "app/desktop/files/exporter.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>

#include "app/desktop/widgets/text.hpp"
#include "app/session/inputs.hpp"
#include "app/session/scripts.hpp"
#include "compute/core/error.hpp"
#include "compute/core/facts/clip.hpp"
#include "compute/core/facts/model.hpp"
#include "compute/cuda/machine/devices.hpp"
#include "compute/io/format.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::desktop {
namespace {

std::string with_notes(std::string message, const std::vector<std::string>& notes) {
  for (const std::string& note : notes) message += "\n" + note;
  return message;
}

/// A host copy that goes when it has been used, where Value::fetch's would stay in the cache.
Value on_host(const Value& value) {
  if (value.source() || value.is_at(Location::host)) return value;
  const ConstStorage data = value.nearest();
  return Value(cuda::open_gpu(static_cast<int>(data.location()))->transfer(data), value.facts());
}

/// A clip's result for all its frames, which are made as they are read.
std::function<void()> with_all_frames(
    const FramePointer& frame, const Monitor& monitor,
    const std::function<std::function<void()>(const Value&, const Monitor&)>& work) {
  engine::Job job = job_of(frame);
  job.frame.reset();
  job.shown_steps.clear();
  const Location location = frame->gpu;
  const std::unique_ptr<Device> gpu =
      location != Location::host ? cuda::open_gpu(static_cast<int>(location)) : nullptr;
  engine::Executor executor(ops::catalog(), gpu.get(), {.keep_steps = false});
  engine::Outcome outcome = executor.run(job, monitor);
  outcome.require_success();
  executor.download(outcome.result, outcome.report, monitor);
  return work(outcome.result, monitor);
}

/// Whether a file of that name is meant for all the frames of a clip, and not for the one on show.
bool holds_all_frames(const std::filesystem::path& path, const Frame& frame) {
  const io::Format* format = io::format_named_by(path.filename());
  if (!frame.clip || format == nullptr) return false;
  return format->info.is_video ||
         (!frame.clip->is_endless &&
          (format->info.holds_stacks || frame.result.shape().kind == Kind::table));
}

}  // namespace

Exporter::Exporter(FileParts parts) : parts_(parts) {
  connect(&parts_.evaluator, &Evaluator::cancelled, this, [this] { awaiting_result_.clear(); });
  connect(&parts_.evaluator, &Evaluator::frame_ready, this, [this] {
    if (parts_.evaluator.is_busy()) return;
    for (const auto& proceed : std::exchange(awaiting_result_, {})) proceed();
  });
}

void Exporter::with_result(const std::string& title,
                           std::function<std::function<void()>(const Value&, const Monitor&)> work,
                           const std::filesystem::path& path) {
  const auto proceed = [this, title, path, work = std::move(work)] {
    const Frame& frame = *parts_.evaluator.frame();
    if (frame.failure || !frame.result || frame.order.document != parts_.workspace.document()) {
      return parts_.banner.complain("There is no result yet" +
                                    (frame.failure ? ": " + frame.failure->message : "."));
    }
    if (holds_all_frames(path, frame)) {
      return parts_.file_tasks.start(
          title, [work, whole = parts_.evaluator.frame()](const Monitor& monitor) {
            return with_all_frames(whole, monitor, work);
          });
    }
    parts_.file_tasks.start(title, [work, result = frame.result](const Monitor& monitor) {
      return work(on_host(result), monitor);
    });
  };
  when_settled(proceed);
}

void Exporter::when_settled(std::function<void()> proceed) {
  if (!parts_.evaluator.is_busy()) return proceed();
  awaiting_result_.push_back(std::move(proceed));
}

void Exporter::export_result(const std::filesystem::path& path) {
  try {
    session::require_not_among(session::files_read_by(parts_.workspace.document()), path,
                               "choose another name");
  } catch (const Error& error) {
    return parts_.banner.complain(error.what());
  }
  with_result(
      "Exporting " + path.filename().string(),
      [this, path, options = write_options_](const Value& result, const Monitor& monitor) mutable {
        // A result in memory is written to its end, even if the window closes.
        options.monitor = result.source() ? monitor : Monitor{.progress = monitor.progress};
        const std::vector<std::string> notes = io::write_file(path, result, options);
        return [this, message = with_notes("Exported " + path.string(), notes)] {
          parts_.banner.inform(message);
        };
      },
      path);
}

void Exporter::export_model(const std::filesystem::path& path) {
  when_settled([this, path] {
    const Frame& frame = *parts_.evaluator.frame();
    if (!frame.model || frame.order.document != parts_.workspace.document())
      return parts_.banner.complain("There is no model yet.");
    parts_.file_tasks.start("Saving " + path.filename().string(),
                            [this, path, model = frame.model](const Monitor&) {
                              const std::vector<std::string> notes =
                                  io::write_file(path, value_of(model.facts().model));
                              return [this, message = with_notes("Saved " + path.string(), notes)] {
                                parts_.banner.inform(message);
                              };
                            });
  });
}

void Exporter::copy_result() {
  with_result("Copying", [this](const Value& result, const Monitor&) {
    const bool is_image =
        result.shape().kind == Kind::image || result.facts().role == Role::picture;
    const io::Encoded encoded = io::write_bytes(is_image                              ? ".png"
                                                : result.shape().kind == Kind::sparse ? ".mtx"
                                                                                      : ".tsv",
                                                result);
    const QByteArray bytes(reinterpret_cast<const char*>(encoded.bytes.data()),
                           std::ssize(encoded.bytes));
    return [=, this, image = is_image ? QImage::fromData(bytes) : QImage(), notes = encoded.notes] {
      auto* data = new QMimeData;
      data->setData(is_image ? "image/png" : "text/plain", bytes);
      if (!image.isNull()) data->setImageData(image);
      QGuiApplication::clipboard()->setMimeData(data);
      parts_.banner.inform(with_notes("Copied the result.", notes));
    };
  });
}

void Exporter::copy_command_line() { copy_as(session::command_line_of); }
void Exporter::copy_python() { copy_as(session::python_of); }

void Exporter::copy_as(std::string (*text_of)(const session::Document&, const std::string&)) {
  const Value& result = parts_.evaluator.frame()->result;
  const std::string output =
      "result" + (result ? usual_extension(*parts_.evaluator.frame()) : ".npy");
  try {
    constexpr qsizetype kMostShown = 300;
    const QString command = qt(text_of(parts_.workspace.document(), output));
    QGuiApplication::clipboard()->setText(command);
    parts_.banner.inform(("Copied: " + command.left(kMostShown).simplified() +
                          (command.size() > kMostShown ? "…" : ""))
                             .toStdString());
  } catch (const Error& error) {
    parts_.banner.complain(error.what());
  }
}

}  // namespace warplight::desktop
