#include "compute/user/address_checks.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "compute/core/text/text.hpp"
#include "compute/user/diagnostics.hpp"
#include "compute/user/ptx.hpp"

namespace warplight::user {
namespace {

using ptx::Space;

// A violation's code: its kind, the space, and above them the line.
enum class Offence : std::uint8_t { none, read, write, misaligned, trap };
constexpr int kFieldBits = 4;

std::uint32_t code_of(Offence offence, Space space, int line) {
  return (static_cast<std::uint32_t>(line) << kFieldBits | static_cast<std::uint32_t>(space))
             << kFieldBits |
         static_cast<std::uint32_t>(offence);
}

constexpr std::string_view kRegisters = R"(
.reg .pred %warplight_ok, %warplight_also;
.reg .b32 %warplight_code, %warplight_w<4>;
.reg .b64 %warplight_address, %warplight_start, %warplight_size;
)";

// One store writes the whole record, so two threads that both offend do not mix theirs.
constexpr std::string_view kStop = R"(
$warplight_stop:
mov.u32 %warplight_w0, %ctaid.x;
mov.u32 %warplight_w1, %ctaid.y;
mov.u32 %warplight_w2, %tid.x;
mov.u32 %warplight_w3, %tid.y;
mad.lo.u32 %warplight_w2, %warplight_w3, 65536, %warplight_w2;
st.global.v4.u32 [warplight_violation], {%warplight_code, %warplight_w0, %warplight_w1, %warplight_w2};
exit;
)";

class Rewriter {
 public:
  explicit Rewriter(std::string_view ptx)
      : lines_(ptx, kUserFile),
        has_unnamed_memory_(ptx.find(") malloc") != std::string_view::npos ||
                            ptx.find("cvta.param") != std::string_view::npos) {}

  void read_line(std::string_view line) {
    line = trimmed(line.substr(0, line.find("//")), " \t\r");
    lines_.read(line);
    if (is_line_information(line)) return;
    if (line.find(".entry ") != std::string_view::npos) is_in_kernel_ = true;
    // Inline assembly can put several statements, and braces, on one line.
    while (!line.empty()) {
      const std::size_t end = line.starts_with('{') || line.starts_with('}')
                                  ? 1
                                  : std::min(line.find(';'), line.size() - 1) + 1;
      read_statement(line.substr(0, end));
      line = trimmed(line.substr(end), " \t");
    }
  }

  std::string text() && { return std::move(text_); }

  static bool is_line_information(std::string_view line) {
    return line.starts_with(".loc\t") || line.starts_with(".loc ") || line.starts_with(".file");
  }

 private:
  template <class... Args>
  void emit(fmt::format_string<Args...> format, Args&&... args) {
    text_ += fmt::format(format, std::forward<Args>(args)...) + '\n';
  }

  void read_statement(std::string_view statement) {
    depth_ += std::ranges::count(statement, '{') - std::ranges::count(statement, '}');
    if (statement == "}" && depth_ == 0) {
      text_ += "ret;" + std::string(kStop);
      variables_.resize(module_variables_);
      is_in_kernel_ = false;
    }
    if (auto variable = ptx::variable_in(statement)) variables_.push_back(std::move(*variable));
    for (const ptx::Access& access : ptx::accesses_in(statement)) check(access);
    if (statement == "trap;") {
      emit("mov.u32 %warplight_code, {};\nbra $warplight_stop;",
           code_of(Offence::trap, Space::generic, lines_.line()));
      return;
    }
    emit("{}", statement);
    if (statement.starts_with(".address_size")) {
      emit(".visible .const .align 8 .b8 {}[{}];", kExtentsVariable, 3 * sizeof(Extent));
      emit(".visible .global .align 16 .b8 {}[{}];", kViolationVariable, sizeof(Violation));
    }
    if (statement == "{" && depth_ == 1) {
      text_ += kRegisters;
      module_variables_ = variables_.size();
    }
  }

  void check(const ptx::Access& access) {
    if (!load_address(access)) return;
    emit("and.b64 %warplight_size, %warplight_address, {};", access.size - 1);
    emit("setp.eq.u64 %warplight_ok, %warplight_size, 0;");
    stop_unless_ok(Offence::misaligned, access);

    const auto may_be = [&](Space space) {
      return access.space == space || access.space == Space::generic;
    };
    if (may_be(Space::global) && has_unnamed_memory_) return;
    // A function that was not inlined cannot name the arrays of those that call it.
    if (!is_in_kernel_ && (access.space == Space::shared || access.space == Space::local)) return;
    emit("setp.ne.u32 %warplight_ok, 0, 0;");
    if (!is_in_kernel_ && access.space == Space::generic) {
      for (const char* space : {"shared", "local"}) {
        emit("isspacep.{} %warplight_also, %warplight_address;", space);
        emit("or.pred %warplight_ok, %warplight_ok, %warplight_also;");
      }
    }
    for (std::size_t slot = access.writes ? 2 : 0; slot < 3 && may_be(Space::global); ++slot) {
      emit("ld.const.u64 %warplight_start, [{}+{}];", kExtentsVariable, slot * sizeof(Extent));
      emit("ld.const.u64 %warplight_size, [{}+{}];", kExtentsVariable, slot * sizeof(Extent) + 8);
      allow_extent(access);
    }
    for (const ptx::Variable& variable : variables_) {
      if (!may_be(variable.space) || (access.writes && variable.space == Space::constant)) continue;
      if (access.space == Space::generic) {
        emit("cvta.{}.u64 %warplight_start, {};", ptx::name_of(variable.space), variable.name);
      } else {
        emit("mov.u64 %warplight_start, {};", variable.name);
      }
      if (variable.size) {
        emit("mov.u64 %warplight_size, {};", *variable.size);
      } else {
        emit("mov.u32 %warplight_w0, %dynamic_smem_size;");
        emit("cvt.u64.u32 %warplight_size, %warplight_w0;");
      }
      allow_extent(access);
    }
    stop_unless_ok(access.writes ? Offence::write : Offence::read, access);
  }

  /// False for a base of unknown width, which only inline assembly has.
  bool load_address(const ptx::Access& access) {
    const std::string& base = access.base;
    const auto variable = std::ranges::find(variables_, base, &ptx::Variable::name);
    if (variable != variables_.end() && access.space == Space::generic) {
      emit("cvta.{}.u64 %warplight_address, {};", ptx::name_of(variable->space), base);
    } else if (variable != variables_.end() || base.starts_with("%rd") || base.starts_with("%SP")) {
      emit("mov.u64 %warplight_address, {};", base);
    } else if (base.starts_with("%r")) {
      emit("add.s32 %warplight_w0, {}, {};", base, access.offset);
      emit("cvt.u64.u32 %warplight_address, %warplight_w0;");
      return true;
    } else {
      return false;
    }
    emit("add.s64 %warplight_address, %warplight_address, {};", access.offset);
    return true;
  }

  /// Accepts an access whose last byte lies in the extent. The distance is unsigned, so one before
  /// the start is huge; and the access is aligned, so it does not straddle the start.
  void allow_extent(const ptx::Access& access) {
    emit("sub.s64 %warplight_start, %warplight_address, %warplight_start;");
    emit("add.s64 %warplight_start, %warplight_start, {};", access.size - 1);
    emit("setp.lt.or.u64 %warplight_ok, %warplight_start, %warplight_size, %warplight_ok;");
  }

  void stop_unless_ok(Offence offence, const ptx::Access& access) {
    if (!access.guard.empty()) {
      const bool is_negated = access.guard.starts_with('!');
      emit("{}.pred %warplight_also, {};", is_negated ? "mov" : "not",
           access.guard.substr(is_negated ? 1 : 0));
      emit("or.pred %warplight_ok, %warplight_ok, %warplight_also;");
    }
    emit("mov.u32 %warplight_code, {};", code_of(offence, access.space, lines_.line()));
    emit("@!%warplight_ok bra $warplight_stop;");
  }

  ptx::LineTracker lines_;
  bool has_unnamed_memory_;  // The heap, or the parameters through a pointer.
  std::string text_;
  std::vector<ptx::Variable> variables_;  // The module's, and then the current function's.
  std::size_t module_variables_ = 0;
  std::ptrdiff_t depth_ = 0;
  bool is_in_kernel_ = false;
};

/// The names of inlined functions come last.
std::vector<std::string> lines_of_code(std::string_view ptx) {
  return split(ptx.substr(0, ptx.find("\t.section\t.debug")), '\n');
}

}  // namespace

std::string with_address_checks(std::string_view ptx) {
  Rewriter rewriter(ptx);
  for (const std::string& line : lines_of_code(ptx)) rewriter.read_line(line);
  return std::move(rewriter).text();
}

std::string without_line_information(std::string_view ptx) {
  std::string text;
  for (const std::string& line : lines_of_code(ptx)) {
    if (!Rewriter::is_line_information(trimmed(line, " \t"))) text += line + '\n';
  }
  return text;
}

std::string to_text(const Violation& violation) {
  constexpr std::uint32_t kField = (1U << kFieldBits) - 1;
  const auto offence = static_cast<Offence>(violation.code & kField);
  const auto space = static_cast<Space>(violation.code >> kFieldBits & kField);
  const bool writes = offence == Offence::write;
  const std::string who =
      fmt::format("thread ({}) of block ({})", fmt::join(violation.thread, ", "),
                  fmt::join(violation.block, ", "));
  const char* place = space == Space::shared     ? "its shared memory"
                      : space == Space::local    ? "its local arrays"
                      : space == Space::constant ? "its constant arrays"
                      : writes                   ? "the output"
                                                 : "the inputs and the output";
  const std::string message =
      offence == Offence::trap ? who + " reached a trap, or code whose behaviour is undefined"
      : offence == Offence::misaligned
          ? fmt::format("an illegal memory access: {} uses a misaligned address", who)
          : fmt::format("an illegal memory access: {} {} outside {}", who,
                        writes ? "writes" : "reads", place);
  const auto line = static_cast<int>(violation.code >> 2 * kFieldBits);
  return line > 0 ? to_text(std::array{Diagnostic{line, 1, message}}) : message;
}

}  // namespace warplight::user
