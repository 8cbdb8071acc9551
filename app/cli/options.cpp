#include "app/cli/options.hpp"

#include <filesystem>

#include <CLI/CLI.hpp>

#include "app/cli/help/help.hpp"
#include "app/session/source_options.hpp"
#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::cli {
namespace {

class Grammar {
 public:
  explicit Grammar(Options& options) : options_(options) {
    app_.set_version_flag("--version", "warplight " WARPLIGHT_VERSION);
    app_.add_flag_callback(
        "--manual", [] { throw CLI::CallForVersion(manual_page(), 0); },
        "Print the manual page, in roff");
    app_.footer(
        "With no command, the window opens. A SPEC is name or name:key=value,key=value.\n"
        "Example: warplight run photo.png --op gaussian:sigma=3 --op sobel -o edges.png");
    app_.require_subcommand(0, 1);
    declare_desktop();
    declare_present();
    declare_run();
    declare_batch();
    declare_bench();
    declare_watch();
    declare_questions();
  }

  CLI::App& app() { return app_; }

 private:
  CLI::App& command(Command which, const std::string& name, const std::string& summary) {
    CLI::App& sub = *app_.add_subcommand(name, summary);
    sub.callback([this, which] { options_.command = which; });
    sub.add_flag("--json", options_.json, "Print one JSON document");
    return sub;
  }

  void takes_device(CLI::App& app) {
    app.add_option("--device", options_.device, "auto, cpu, gpu, gpu:N, gpu:N,M or gpu:all")
        ->type_name("DEVICE");
  }

  void takes_files(CLI::App& app, const std::string& name, const std::string& summary) {
    app.add_option(name, options_.operands, summary)->type_name("");
    for (const session::SourceOption& option : session::source_options()) {
      app.add_option("--" + option.name, options_.reading[option.name], option.summary)
          ->type_name(option.value_name);
    }
  }

  void writes_files(CLI::App& app) {
    app.add_option("--quality", options_.quality,
                   "From 1 to 100, for JPEG, WebP, AVIF, JPEG XL and video")
        ->type_name("N")
        ->check(CLI::Range(1, 100).description(""));
    app.add_option("--metadata", options_.metadata,
                   "keep (all but the location and previews), all or none")
        ->type_name("WHICH");
    app.add_flag("--overwrite", options_.overwrite, "Let a result replace an input");
  }

  void takes_steps(CLI::App& app) {
    app.add_option("--op", options_.specs, "Add a step")
        ->type_name("SPEC")
        ->allow_extra_args(false);
    app.add_flag("--trust", options_.trust, "Let the code in a session run");
    takes_device(app);
  }

  void takes_window(CLI::App& app, const std::string& moment) {
    app.add_option("--screenshot", options_.screenshot,
                   "Save the window once " + moment + ", and exit")
        ->type_name("OUT.png");
    app.add_option("--size", options_.size, "The size of the window")->type_name("WxH");
  }

  void takes_script(CLI::App& app) {
    takes_window(app, "the result is drawn");
    app.add_option("--frames", options_.frames,
                   "Draw N frames while sweeping the first number, print their times, and exit")
        ->type_name("N")
        ->check(CLI::Range(1, 1'000'000).description(""));
  }

  void declare_desktop() {
    takes_files(app_, "FILE", "Images, videos, camera:N, matrices, tables or a .warplight session");
    takes_steps(app_);
    takes_script(app_);
    app_.add_flag("--live", options_.live, "Show what programs send with wl.show or wl_show");
    app_.add_flag("--json", options_.json, "Print one JSON document");
  }

  /// Gives each operand the caption that follows it, or an empty one.
  void pair_captions(const CLI::App& present, const CLI::Option& caption) {
    std::vector<std::string> paired;
    std::size_t given = 0;
    for (const CLI::Option* option : present.parse_order()) {
      if (option->get_positional()) paired.emplace_back();
      if (option != &caption) continue;
      if (paired.empty())
        throw UsageError("--caption must follow the scene or session that it is for");
      paired.back() = options_.captions.at(given++);
    }
    options_.captions = std::move(paired);
  }

  void declare_present() {
    CLI::App& present =
        command(Command::present, "present", "Give a talk of live demos, full screen");
    present
        .add_option(
            "SCENE", options_.operands,
            "Scenes, sessions, .cu kernels and .wltalk talks, in order; by default every scene")
        ->type_name("");
    const CLI::Option* caption =
        present
            .add_option("--caption", options_.captions,
                        "Your own words for the scene or session before it")
            ->type_name("TEXT")
            ->allow_extra_args(false);
    present.parse_complete_callback(
        [this, caption, &present] { pair_captions(present, *caption); });
    present
        .add_option(
            "--input", options_.inputs,
            "Your own picture, video, camera:N, volume or matrix, for the scenes that take one")
        ->type_name("FILE")
        ->allow_extra_args(false);
    present.add_option("--save", options_.saved_talk, "Save the talk as a file, and exit")
        ->type_name("OUT.wltalk");
    present
        .add_option("--notes", options_.notes_monitor,
                    "Show the notes and a timer on this monitor, or with 0 in a window")
        ->type_name("N")
        ->check(CLI::Range(0, 64).description(""));
    present.add_flag("--list", options_.list, "Name the scenes, and exit");
    present.add_flag("--rehearse", options_.rehearse, "Warm and check each slide first");
    present
        .add_option("--export", options_.handout,
                    "Save every slide's picture, source and timings, and exit")
        ->type_name("OUT.html");
    present.add_option("--monitor", options_.monitor, "The monitor to fill, counting from 1")
        ->type_name("N")
        ->check(CLI::Range(1, 64).description(""));
    present.add_flag("--light", options_.light, "Start in the light theme");
    present.add_flag("--trust", options_.trust, "Let the code in sessions run without asking");
    takes_device(present);
    takes_script(present);
  }

  void declare_run() {
    CLI::App& run = command(Command::run, "run", "Run steps on a file, and print their times");
    takes_files(run, "FILE", "A file, a session or -; leave it out if the first step makes data");
    takes_steps(run);
    run.add_option("-o,--output", options_.output,
                   "Save the result; the extension picks the format, and - is the standard output")
        ->type_name("OUT");
    run.add_option("--format", options_.format, "With -o -, the format's extension")
        ->type_name("EXT");
    writes_files(run);
    run.add_flag("--plan", options_.plan, "Print what would run, and run nothing");
  }

  void declare_batch() {
    CLI::App& batch = command(Command::batch, "batch", "Run steps on many files");
    takes_files(batch, "FILE_OR_DIR", "Files, and folders to take the files of");
    takes_steps(batch);
    batch.add_option("--session", options_.session, "Take the steps from a session")
        ->type_name("FILE");
    batch.add_option("--out-dir", options_.out_dir, "Write each result here")->type_name("DIR");
    batch
        .add_option("--format", options_.format,
                    "The results' extension; by default each input's own")
        ->type_name("EXT");
    batch.add_option("--table", options_.table, "Gather table results into one sheet")
        ->type_name("OUT.csv");
    batch.add_option("--shard", options_.shard, "Do only part I of N, counting from 1")
        ->type_name("I/N");
    batch
        .add_option("--scheduler", options_.scheduler,
                    "Send the files to the workers of a Dask cluster")
        ->type_name("ADDRESS");
    batch.add_flag("--resume", options_.resume,
                   "Skip what an earlier run of the same batch finished");
    writes_files(batch);
  }

  void declare_bench() {
    CLI::App& bench = command(Command::bench, "bench", "Time every variant of some steps");
    takes_files(bench, "FILE", "A file or a session; leave it out if the first step makes data");
    takes_steps(bench);
    bench
        .add_option("--suite", options_.suite,
                    "peers (single kernels), jobs (whole ones) or cliffs (sweeps of each filter)")
        ->type_name("NAME");
    bench.add_option("--only", options_.only, "Keep the suite's workloads that start like this")
        ->type_name("PREFIX")
        ->allow_extra_args(false);
    bench.add_option("--sweep", options_.sweep, "Repeat for each value of a parameter")
        ->type_name("[STEP.]KEY=A,B,...");

    CLI::App& check = command(Command::check, "check", "Test every variant against the reference");
    check.add_option("OP", options_.operands, "Only these operations")->type_name("");
    check.add_flag("--small", options_.small, "Small sizes and no guard bands, for a sanitizer");
    takes_device(check);
  }

  void declare_watch() {
    CLI::App& watch =
        command(Command::watch, "watch", "Run any CUDA program, and show its kernels' times live");
    watch.add_option("PROGRAM", options_.operands, "After --, the program and its arguments")
        ->type_name("");
    CLI::Option* no_window =
        watch.add_flag("--no-window", options_.no_window, "Show the ranking in the terminal");
    watch
        .add_option("--trace", options_.trace, "Save every record for chrome://tracing or Perfetto")
        ->type_name("OUT.json");
    watch.add_option("--report", options_.report, "Save the findings and the ranking as a page")
        ->type_name("OUT.html");
    takes_window(watch, "the program has ended");
    no_window->excludes("--screenshot", "--size");

    CLI::App& compare =
        command(Command::compare, "compare", "Set two runs of watch or bench side by side");
    compare.add_option("RUN", options_.operands, "OLD.json and NEW.json, as --json printed them")
        ->type_name("");
    compare
        .add_option(
            "--fail-above", options_.fail_above,
            "Exit with 1 if anything is slower by more than this, and by more than its noise")
        ->type_name("PERCENT");
  }

  void declare_questions() {
    takes_files(command(Command::info, "info", "Describe a file"), "FILE",
                "An image, a video, a matrix or a table");
    CLI::App& ops = command(Command::ops, "ops", "List the operations, or describe one");
    ops.add_option("NAME", options_.operands, "An operation")->type_name("");
    ops.add_option("--search", options_.search, "Find steps and recipes by their purpose")
        ->type_name("WORDS");
    ops.add_flag("--markdown", options_.markdown, "Print the reference page");
    command(Command::devices, "devices", "List the GPUs, and diagnose what hinders them");
  }

  Options& options_;
  CLI::App app_{"Runs CUDA kernels on images and matrices, and shows what each one costs.",
                "warplight"};
};

/// A mistyped command would otherwise open a window on a file that does not exist.
void reject_mistyped_command(const std::string& first, CLI::App& app) {
  std::error_code ignored;
  if (first == "-" || first.find_first_of("./:") != std::string::npos ||
      std::filesystem::exists(first, ignored))
    return;
  std::vector<std::string> commands;
  for (const CLI::App* sub : app.get_subcommands({})) commands.push_back(sub->get_name());
  const std::string suggestion = suggestion_text(first, commands);
  throw UsageError(
      "there is no command or file \"{}\"{}", first,
      suggestion.empty() ? "; the commands are " + list_text(commands, "and") : suggestion);
}

CommandHelp help_of(const CLI::App& app, std::string name, std::string summary) {
  CommandHelp command{std::move(name), std::move(summary)};
  for (const CLI::Option* option : app.get_options()) {
    const bool is_operand = option->get_positional();
    FlagHelp& flag = command.flags.emplace_back(
        FlagHelp{.summary = option->get_description(), .is_operand = is_operand});
    if (is_operand) flag.names = {option->get_name()};
    for (const std::string& letter : option->get_snames()) flag.names.push_back("-" + letter);
    for (const std::string& word : option->get_lnames()) flag.names.push_back("--" + word);
    if (option->get_items_expected_max() > 0) flag.value = option->get_type_name();
  }
  return command;
}

}  // namespace

std::vector<CommandHelp> describe_commands() {
  Options unused;
  Grammar grammar(unused);
  std::vector commands = {help_of(grammar.app(), "", "Open the window")};
  for (const CLI::App* sub : grammar.app().get_subcommands({}))
    commands.push_back(help_of(*sub, sub->get_name(), sub->get_description()));
  return commands;
}

std::optional<Options> parse_options(std::span<const std::string> arguments, std::ostream& out) {
  Options options;
  Grammar grammar(options);
  // The watched program gets its words as they are, whatever they would mean to the parser.
  const bool watches = !arguments.empty() && arguments.front() == "watch";
  const auto ours = watches ? std::ranges::find(arguments, "--") : arguments.end();
  try {
    grammar.app().parse(std::vector(std::reverse_iterator(ours), arguments.rend()));
  } catch (const CLI::Success& request) {
    grammar.app().exit(request, out, out);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError("{}; {}see warplight --help", error.what(),
                     watches ? "the program and its options go after --; " : "");
  }
  if (options.command == Command::watch) {
    if (!options.operands.empty() || arguments.end() - ours < 2)
      throw UsageError("watch needs a program after --, as in: warplight watch -- python train.py");
    options.operands.assign(ours + 1, arguments.end());
  }
  if (options.command == Command::desktop && !options.operands.empty()) {
    reject_mistyped_command(options.operands.front(), grammar.app());
  }
  return options;
}

}  // namespace warplight::cli
