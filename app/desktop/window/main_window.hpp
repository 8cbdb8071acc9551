#pragma once

#include <QMainWindow>
#include <QSplitter>

#include "app/desktop/files/autosave.hpp"
#include "app/desktop/files/exporter.hpp"
#include "app/desktop/files/file_watcher.hpp"
#include "app/desktop/files/live_documents.hpp"
#include "app/desktop/files/opener.hpp"
#include "app/desktop/window/timings_controller.hpp"
#include "app/desktop/window/view_bar.hpp"
#include "app/desktop/window/view_state.hpp"
#include "app/session/device_choice.hpp"

namespace warplight::desktop {

class AxisBar;
class CodeDocks;
class ConvergenceView;
class DataPanel;
class DisplayPanel;
class GridView;
class Hand;
class HandBar;
class Inspector;
class Instruments;
class ObjectLink;
class ParameterPanel;
class PipelinePanel;
class StackBar;
class StatusBar;

/// Owns the window's parts and connects them: edits go to the evaluator, and its frames to the
/// views.
class MainWindow : public QMainWindow {
 public:
  /// A window that `remembers` keeps its layout, recent files and an autosave.
  MainWindow(session::OpenDevice device, const session::Session& session, bool remembers);
  ~MainWindow() override;

  Workspace& workspace() { return workspace_; }
  Evaluator& evaluator() { return evaluator_; }
  Opener& opener() { return *opener_; }
  SessionKeeper& sessions() { return *sessions_; }
  Exporter& exporter() { return *exporter_; }
  LiveDocuments& live() { return *live_; }
  Viewport& viewport() { return *viewport_; }
  ViewBar& view_bar() { return *view_bar_; }
  Hand& hand() { return *hand_; }
  HandBar& hand_bar() { return *hand_bar_; }
  StackBar& stack_bar() { return *stack_bar_; }
  Banner& banner() { return *banner_; }
  PipelinePanel& pipeline_panel() { return *pipeline_; }
  CodeDocks& code_docks() { return *code_; }
  Instruments& instruments() { return *instruments_; }
  TimingsController& timings() { return timings_; }

  /// All that a window on another device needs to go on where this one is.
  struct Handover {
    session::Session session;
    session::History history;
    SessionKeeper::Saved saved;
    QByteArray geometry;
    QByteArray layout;
    bool listens = false;
    LiveDocuments::Entries live;
  };
  /// The window must be destroyed next.
  Handover hand_over();
  /// For a window that was made with the handover's session.
  void take_over(const Handover& handover);
  /// Called, if set, when the user chooses a device from the menu.
  std::function<void(const session::DeviceChoice&)> change_device;

  const session::OpenDevice& device() const { return device_; }
  /// Null if there is none.
  const DeviceInfo* gpu() const { return device_.gpu ? &device_.gpu->info() : nullptr; }

  /// From now on it shows what programs send. Throws Error if another window does.
  void listen();

  /// Asks for a frame of the document as it stands.
  void evaluate();

  /// Whether the screen shows the latest edit, and no file is being read or written.
  bool is_up_to_date() const;
  double ms_since_drawn() const { return since_drawn_.elapsed_ms(); }

  session::Session snapshot() const;
  ViewState view() const;
  void set_view(const ViewState& view);

  void set_grid_visible(bool visible);
  void reset_layout();

  /// Stops work under way; with none, dismisses the banner; with none, takes the keyboard's
  /// pointer away, or else puts the Draw tool down, or else takes the marks away.
  void back_out();

 protected:
  bool event(QEvent* event) override;
  bool focusNextPrevChild(bool forward) override;
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void build_docks();
  void connect_work();
  void connect_views();
  void connect_stack();
  void start_remembering();
  std::uint64_t submit();
  void show_frame();
  void show_messages(const Frame& frame);
  void show_cells();
  void make_room_for_cells();
  void trim_timings();
  void paint_docks();

  static constexpr int kRefreshMs = 16;

  session::OpenDevice device_;
  std::string no_gpu_;
  std::unique_ptr<Device> display_device_;
  session::FileCache cache_;
  Workspace workspace_;
  Evaluator evaluator_;
  TimingsController timings_;
  // These need the banner, which is made with the docks.
  std::optional<SessionKeeper> sessions_;
  std::optional<Opener> opener_;
  std::optional<Exporter> exporter_;
  std::optional<FileWatcher> watcher_;
  std::optional<Autosave> autosave_;
  FileTasks file_tasks_;  // After what its tasks use.

  ViewBar* view_bar_;
  HandBar* hand_bar_;
  std::unique_ptr<Hand> hand_;
  std::unique_ptr<ObjectLink> objects_;
  ConvergenceView* convergence_;
  Viewport* viewport_;
  GridView* grid_;
  AxisBar* axis_bar_;
  StackBar* stack_bar_;
  QWidget* picture_ = nullptr;  // Holds the viewport and the stack's bar.
  QWidget* cells_ = nullptr;    // Holds the grid and its axes.
  Banner* banner_ = nullptr;
  StatusBar* status_;
  DataPanel* data_;
  LiveDocuments* live_;
  PipelinePanel* pipeline_;
  ParameterPanel* parameters_;
  Inspector* inspector_;
  DisplayPanel* display_;
  CodeDocks* code_;
  Instruments* instruments_;
  bool remembers_;

  QByteArray first_layout_;
  std::string frame_message_;
  std::uint64_t asked_number_ = 0;  // Of the last order that was not just a clip's next frame.
  std::uint64_t drawn_number_ = 0;
  Stopwatch since_drawn_;
  QTimer held_repaint_;
  Stopwatch since_painted_;
  bool shows_grid_ = false;
};

}  // namespace warplight::desktop
