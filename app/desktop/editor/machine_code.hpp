#pragma once

#include <QLabel>
#include <QPlainTextEdit>

#include "compute/engine/worker.hpp"
#include "compute/user/disassembly.hpp"

namespace warplight::desktop {

/// The SASS of the line that the cursor is in, under what the whole kernel takes of the GPU.
class MachineCodeView : public QWidget {
 public:
  explicit MachineCodeView(QPlainTextEdit& editor);

  /// `machine_code` is empty if there is none. It is taken apart only while this is in view.
  void show_code(const std::string& machine_code, const std::string& resources);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void disassemble();
  void show_line();

  QPlainTextEdit& editor_;
  QLabel* resources_;
  QLabel* heading_;
  QPlainTextEdit* listing_ = new QPlainTextEdit;
  std::string machine_code_;
  bool is_taken_apart_ = true;
  std::vector<user::Instruction> instructions_;
  std::string problem_ = "The machine code appears once the code has run on a GPU.";
  engine::Worker worker_;  // Last, so that it stops before the rest goes.
};

}  // namespace warplight::desktop
