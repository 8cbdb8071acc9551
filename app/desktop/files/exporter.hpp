#pragma once

#include "app/desktop/files/file_parts.hpp"

namespace warplight::desktop {

/// Takes the result out of the window: to a file, or to the clipboard.
class Exporter : public QObject {
 public:
  explicit Exporter(FileParts parts);

  io::WriteOptions& write_options() { return write_options_; }

  /// These wait for the result of the latest edit.
  /// The last model that a step has learnt.
  void export_model(const std::filesystem::path& path);
  void export_result(const std::filesystem::path& path);
  void copy_result();
  /// Whether one of those is waiting, and would be dropped if the window closed.
  bool awaits_result() const { return !awaiting_result_.empty(); }
  /// Waits for the exports that have their result.
  void finish_writing() { parts_.file_tasks.finish(); }

  void copy_command_line();
  void copy_python();

 private:
  void when_settled(std::function<void()> proceed);
  void copy_as(std::string (*text_of)(const session::Document&, const std::string&));
  void with_result(const std::string& title,
                   std::function<std::function<void()>(const Value&, const Monitor&)> work,
                   const std::filesystem::path& path = {});

  FileParts parts_;
  io::WriteOptions write_options_;
  std::vector<std::function<void()>> awaiting_result_;
};

}  // namespace warplight::desktop
