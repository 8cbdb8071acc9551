#include "app/desktop/editor/machine_code.hpp"

#include <QVBoxLayout>

#include "app/desktop/editor/code_edit.hpp"
#include "app/desktop/widgets/text.hpp"
#include "compute/core/error.hpp"

namespace warplight::desktop {

MachineCodeView::MachineCodeView(QPlainTextEdit& editor)
    : editor_(editor), resources_(plain_label({}, "quiet")), heading_(plain_label({}, "section")) {
  heading_->setObjectName("sass heading");
  set_names(listing_, "sass", "Machine code");
  listing_->setReadOnly(true);
  listing_->setFont(code_font());
  listing_->setLineWrapMode(QPlainTextEdit::NoWrap);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(8, 6, 0, 0);
  column->setSpacing(4);
  column->addWidget(resources_);
  column->addWidget(heading_);
  column->addWidget(listing_, 1);
  connect(&editor, &QPlainTextEdit::cursorPositionChanged, this, &MachineCodeView::show_line);
  show_code({}, {});
  show_line();
}

void MachineCodeView::show_code(const std::string& machine_code, const std::string& resources) {
  show_text(*resources_, resources);
  if (std::exchange(machine_code_, machine_code) == machine_code) return;
  is_taken_apart_ = false;
  instructions_.clear();
  problem_ =
      machine_code.empty() ? "There is no machine code for this run." : "Reading the machine code…";
  show_line();
  if (isVisible()) disassemble();
}

void MachineCodeView::showEvent(QShowEvent* /*event*/) {
  disassemble();
  show_line();
}

void MachineCodeView::disassemble() {
  if (std::exchange(is_taken_apart_, true) || machine_code_.empty()) return;
  worker_.submit(
      [this, code = machine_code_](const std::stop_token&) {
        std::vector<user::Instruction> found;
        std::string problem;
        try {
          found = user::disassemble(code);
        } catch (const Error& error) {
          problem = error.what();
        }
        QMetaObject::invokeMethod(this, [=, this] {
          if (code != machine_code_) return;
          instructions_ = found;
          problem_ = problem;
          show_line();
        });
      },
      0);
}

void MachineCodeView::show_line() {
  const int line = editor_.textCursor().blockNumber() + 1;
  const auto own = std::ranges::count(instructions_, line, &user::Instruction::line);
  const auto all =
      std::ranges::count_if(instructions_, [](const auto& one) { return !one.address.empty(); });
  show_text(*heading_,
            !problem_.empty() ? problem_
            : own > 0         ? fmt::format("Line {}: {} of {} instructions", line, own, all)
                      : fmt::format("Line {} has no instructions. These are all {}.", line, all));
  std::string text;
  for (const user::Instruction& instruction :
       isVisible() ? instructions_ : std::vector<user::Instruction>{}) {
    if (own > 0 && instruction.line != line) continue;
    const std::string meaning = user::meaning_of(instruction);
    text += fmt::format("{:4} {:{}}{}\n", instruction.address, instruction.text,
                        meaning.empty() ? 1 : 32, meaning.empty() ? "" : " // " + meaning);
  }
  if (listing_->toPlainText() != qt(text)) listing_->setPlainText(qt(text));
}

}  // namespace warplight::desktop
