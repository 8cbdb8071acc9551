#pragma once

#include <QCheckBox>
#include <QLabel>

#include "app/api/live/receiver.hpp"
#include "app/desktop/files/file_parts.hpp"
#include "app/desktop/window/view_state.hpp"

namespace warplight::desktop {

/// What programs show: each name is a source with steps and a view of its own. As a widget, it is
/// the controls of the current one.
class LiveDocuments : public QWidget {
  Q_OBJECT

 public:
  LiveDocuments(FileParts parts, std::function<ViewState()> current_view);
  ~LiveDocuments() override;

  /// Throws Error if another window listens already.
  void listen(std::optional<int> gpu);
  bool is_listening() const { return receiver_.has_value(); }
  /// Any thread may call it.
  void receive(const std::string& name, const Value& value, pid_t sender);

  struct Entry {
    Value newest;
    std::uint64_t frames = 0;
    bool is_paused = false;
    Pipeline steps;
    ViewState view;
    pid_t sender = 0;
  };
  /// By path. All files share the empty one, as they share their steps.
  using Entries = std::map<std::string, Entry>;

  /// For a window on another device, so the values come to the host by way of `gpu`.
  Entries hand_over(Device* gpu);
  void take_over(Entries entries) { entries_ = std::move(entries); }

 Q_SIGNALS:
  /// The data of a source that the picture depends on is new.
  void changed();
  void view_restored(const warplight::desktop::ViewState& view);

 private:
  struct Arrival {
    std::string name;
    Value value;
    pid_t sender = 0;
  };

  void take_arrivals();
  /// Returns whether the picture depends on it.
  bool take(const std::string& path, const Value& value);
  void bring_forward(const std::string& path);
  void keep_copy();
  void follow_document();
  void show_state();

  FileParts parts_;
  std::function<ViewState()> current_view_;
  Entries entries_;
  std::string shown_;
  QCheckBox* pause_ = new QCheckBox("Pause");
  QLabel* count_;

  std::mutex mutex_;
  std::vector<Arrival> arrivals_;          // The newest of each name.
  std::optional<api::Receiver> receiver_;  // After what its thread uses.
};

}  // namespace warplight::desktop
