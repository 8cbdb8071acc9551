#pragma once

#include <QMainWindow>
#include <QSplitter>

#include "app/desktop/panels/timings_model.hpp"
#include "app/desktop/window/autosave.hpp"
#include "app/desktop/window/files.hpp"
#include "app/desktop/window/view_bar.hpp"
#include "app/desktop/window/view_state.hpp"
#include "app/desktop/work/race.hpp"
#include "app/session/device_choice.hpp"

namespace warplight::desktop {

class AxisBar;
class CodeDocks;
class DataPanel;
class DisplayPanel;
class GridView;
class Inspector;
class Instruments;
class ParameterPanel;
class PipelinePanel;
class StatusBar;

/// Lays out the parts of the window, and passes edits to the evaluator and its frames to them.
class MainWindow : public QMainWindow {
 public:
  /// A window that `remembers` keeps its layout, recent files and an autosave.
  MainWindow(session::OpenDevice device, const session::Session& session, bool remembers);
  ~MainWindow() override;

  Workspace& workspace() { return workspace_; }
  Evaluator& evaluator() { return evaluator_; }
  Files& files() { return *files_; }
  Viewport& viewport() { return *viewport_; }
  ViewBar& view_bar() { return *view_bar_; }
  Banner& banner() { return *banner_; }
  PipelinePanel& pipeline_panel() { return *pipeline_; }
  CodeDocks& code_docks() { return *code_; }
  Instruments& instruments() { return *instruments_; }
  const TimingsModel& timings() const { return timings_; }

  /// All that a window on another device needs to go on where this one is.
  struct Handover {
    session::Session session;
    session::History history;
    Files::Saved saved;
    QByteArray geometry;
    QByteArray layout;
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

  /// Asks for a frame of the document as it stands.
  void evaluate();

  /// Whether the screen shows the latest edit, and no file is being read or written.
  bool is_up_to_date() const;
  double ms_since_drawn() const { return since_drawn_.elapsed_ms(); }

  session::Session snapshot() const;
  ViewState view() const;
  void set_view(const ViewState& view);
  render::Scoreboard scoreboard() const;
  /// The last solver race, with the medians of the Timings dock.
  std::optional<SolverRace> solver_race() const;

  void set_scoreboard_visible(bool visible);
  void set_grid_visible(bool visible);
  void reset_layout();

  /// Stops work under way; with none, dismisses the banner; with none, takes the keyboard's
  /// pointer away, or else the marks.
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
  void start_remembering();
  void show_frame();
  void show_messages(const Frame& frame);
  void show_cells();
  void show_race(const RaceResult& result);
  void show_title();

  session::OpenDevice device_;
  std::string no_gpu_;
  std::unique_ptr<Device> display_device_;
  session::FileCache cache_;
  Workspace workspace_;
  TimingsModel timings_;
  Evaluator evaluator_;
  Race race_;
  std::optional<Files> files_;
  std::optional<Autosave> autosave_;
  Errands errands_;  // After what its errands use.

  ViewBar* view_bar_;
  Viewport* viewport_;
  GridView* grid_;
  AxisBar* axis_bar_;
  QWidget* cells_ = nullptr;  // Holds those two.
  Banner* banner_ = nullptr;
  StatusBar* status_;
  DataPanel* data_;
  PipelinePanel* pipeline_;
  ParameterPanel* parameters_;
  Inspector* inspector_;
  DisplayPanel* display_;
  CodeDocks* code_;
  Instruments* instruments_;
  bool remembers_;

  QByteArray first_layout_;
  RaceResult race_result_;
  std::string frame_message_;
  std::uint64_t drawn_number_ = 0;
  Stopwatch since_drawn_;
  bool shows_scoreboard_ = true;
  bool shows_grid_ = false;
};

}  // namespace warplight::desktop
