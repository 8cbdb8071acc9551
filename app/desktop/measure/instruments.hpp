#pragma once

#include <QDockWidget>
#include <QMainWindow>

#include "app/desktop/measure/sweep_panel.hpp"
#include "app/instruments/exports.hpp"

namespace warplight::desktop {

/// The Timeline, Roofline, Compare and Device docks. They measure only while they are in view.
class Instruments : public QObject {
 public:
  enum class Tab : std::uint8_t { timeline, roofline, compare, device };
  using Use = std::function<void(const instruments::Dossier&)>;

  /// `complain` is told why a dossier could not be had.
  Instruments(QMainWindow& window, QDockWidget& timings, Workspace& workspace, Evaluator& evaluator,
              const DeviceInfo* gpu, std::function<void(const std::string&)> complain);

  void bring_up(Tab tab);
  SweepPanel& sweep_panel() { return *sweep_; }
  /// Null unless one is in view.
  const ChartView* chart_in_view() const;

  /// Calls `use` once the pipeline as it stands has been measured.
  void with_dossier(Use use);
  bool is_measuring() const {
    return thread_.is_running() || pause_.isActive() || sweep_->is_running();
  }

 private:
  bool is_in_view(Tab tab) const;
  bool is_wanted() const;
  void schedule();
  void measure();
  void show_profile(const std::string& problem);
  void show_device();

  QMainWindow& window_;
  Evaluator& evaluator_;
  const DeviceInfo* gpu_;
  std::function<void(const std::string&)> complain_;
  Reading* timeline_ = new Reading("timeline", Qt::Vertical);
  Reading* roofline_ = new Reading("roofline", Qt::Horizontal);
  SweepPanel* sweep_;
  TableView* device_ = new TableView;
  std::array<QDockWidget*, 4> docks_{};
  std::array<bool, 4> in_view_{};
  QTimer pause_;
  QTimer sensors_;
  std::optional<std::pair<std::uint64_t, Mode>> measured_;  // The result that the profile is of.
  std::optional<instruments::Profile> profile_;
  std::string problem_;
  std::vector<Use> waiting_;
  MeasurementThread thread_;
};

}  // namespace warplight::desktop
