#include "app/desktop/files/live_documents.hpp"

#include <QGridLayout>
#include <QPushButton>

#include "app/desktop/widgets/text.hpp"
#include "compute/core/error.hpp"

namespace warplight::desktop {
namespace {

using session::Document;

std::string live_path_of(const Document& document) {
  const session::Source* source = document.current_source();
  return source != nullptr && session::is_live(source->path) ? source->path : "";
}

}  // namespace

LiveDocuments::LiveDocuments(FileParts parts, std::function<ViewState()> current_view)
    : parts_(parts),
      current_view_(std::move(current_view)),
      shown_(live_path_of(parts.workspace.document())),
      count_(plain_label({}, "quiet")) {
  set_names(pause_, "pause", "Pause");
  pause_->setToolTip("Hold this frame while the program goes on");
  auto* keep = new QPushButton("Keep a copy");
  set_names(keep, "keep", "Keep a copy");
  keep->setToolTip("Keep this frame under a name of its own, to compare later ones with");
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(0, 0, 0, 0);
  grid->addWidget(count_, 0, 0, 1, 2);
  grid->addWidget(pause_, 1, 0);
  grid->addWidget(keep, 1, 1);
  connect(keep, &QPushButton::clicked, this, &LiveDocuments::keep_copy);
  connect(pause_, &QCheckBox::clicked, this, [this](bool pauses) {
    Entry& entry = entries_[shown_];
    entry.is_paused = pauses;
    if (pauses) return;
    session::set_live(shown_, entry.newest);
    Q_EMIT changed();
  });
  parts_.workspace.complete_edit = [this](const Document& before, Document& after) {
    if (live_path_of(before) != live_path_of(after) && before.steps == after.steps &&
        !before.sources.empty())
      after.steps = entries_[live_path_of(after)].steps;
  };
  connect(&parts_.workspace, &Workspace::document_changed, this, &LiveDocuments::follow_document);
  follow_document();
}

LiveDocuments::~LiveDocuments() { parts_.workspace.complete_edit = nullptr; }

void LiveDocuments::listen(std::optional<int> gpu) {
  const std::filesystem::path socket = api::socket_path();
  Descriptor listening = api::listen_at(socket);
  if (!listening) throw Error("another window on this display shows what programs send");
  const auto refuse = [this](const std::string& reason) {
    QMetaObject::invokeMethod(this, [this, reason] {
      parts_.banner.complain("A program's frame was refused: " + reason);
    });
  };
  receiver_.emplace(
      std::move(listening), socket, gpu,
      api::Receiver::Listener{std::bind_front(&LiveDocuments::receive, this), refuse});
}

void LiveDocuments::receive(const std::string& name, const Value& value, pid_t sender) {
  const std::scoped_lock lock(mutex_);
  if (arrivals_.empty())
    QMetaObject::invokeMethod(this, &LiveDocuments::take_arrivals, Qt::QueuedConnection);
  const auto known = std::ranges::find(arrivals_, name, &Arrival::name);
  (known != arrivals_.end() ? *known : arrivals_.emplace_back()) = {name, value, sender};
}

LiveDocuments::Entries LiveDocuments::hand_over(Device* gpu) {
  receiver_.reset();
  for (auto& [path, entry] : entries_) {
    if (!entry.newest) continue;
    try {
      for (const Value& value : {entry.newest, session::read_live(path).value}) {
        value.fetch(Location::host, gpu);
        if (gpu != nullptr) value.evict(gpu->location());
      }
    } catch (const Error&) {
      session::set_live(path, entry.newest = {});  // The GPU has stopped, and the frame is lost.
    }
  }
  return entries_;
}

void LiveDocuments::take_arrivals() {
  std::unique_lock lock(mutex_);
  const auto arrivals = std::exchange(arrivals_, {});
  lock.unlock();
  bool is_on_show = false;
  for (const auto& [name, value, sender] : arrivals) {
    const std::string path = std::string(session::kLivePrefix) + name;
    const bool is_new = !entries_.contains(path);
    is_on_show |= take(path, value);
    entries_[path].sender = sender;
    // Otherwise a second program would draw unseen, behind the last picture of the first.
    const Entry& shown = entries_[shown_];
    if (is_new && !shown_.empty() && !shown.is_paused && shown.sender != sender)
      bring_forward(path);
  }
  show_state();
  if (is_on_show) Q_EMIT changed();
}

bool LiveDocuments::take(const std::string& path, const Value& value) {
  Entry& entry = entries_[path];
  entry.newest = value;
  const bool is_first = entry.frames++ == 0;
  if (is_first && value.shape().times > 1) entry.view.stack.form = StackView::Form::sheet;
  if (entry.is_paused) return false;
  session::set_live(path, value);
  const Document& document = parts_.workspace.document();
  // One that the user has closed comes back with its next frame, but does not take the screen.
  if (std::ranges::count(document.sources, path, &session::Source::path) == 0) {
    parts_.workspace.edit("Show " + file_name_of(path),
                          [&](Document& changed) { changed.sources.push_back({path}); });
    return false;
  }
  const Comparison comparison = current_view_().comparison;
  return path == shown_ || path == comparison.main.source || path == comparison.other.source ||
         std::ranges::any_of(document.steps,
                             [&](const Step& step) { return step.source("with") == path; });
}

void LiveDocuments::bring_forward(const std::string& path) {
  parts_.workspace.edit("Show " + file_name_of(path), [&](Document& changed) {
    changed.current = changed.position_of_file(path);
  });
}

void LiveDocuments::keep_copy() {
  if (!entries_[shown_].newest) return;
  std::string path = shown_;
  for (int number = 1; entries_.contains(path); ++number)
    path = fmt::format("{} (copy {})", shown_, number);
  entries_[path] = {.steps = parts_.workspace.document().steps, .sender = entries_[shown_].sender};
  take(path, session::read_live(shown_).value);
  entries_[path].view = current_view_();
  parts_.banner.inform(
      fmt::format("Kept as \"{}\". Wipe, Side by side and Difference can compare with it.",
                  file_name_of(path)));
}

void LiveDocuments::follow_document() {
  const Document& document = parts_.workspace.document();
  const std::string path = live_path_of(document);
  entries_[path].steps = document.steps;
  if (path != shown_) {
    entries_[std::exchange(shown_, path)].view = current_view_();
    Q_EMIT view_restored(entries_[path].view);
  }
  show_state();
}

void LiveDocuments::show_state() {
  setVisible(!shown_.empty());
  const Entry& entry = entries_[shown_];
  pause_->setChecked(entry.is_paused);
  show_text(*count_,
            fmt::format("{} frame{} received", entry.frames, entry.frames == 1 ? "" : "s"));
}

}  // namespace warplight::desktop
