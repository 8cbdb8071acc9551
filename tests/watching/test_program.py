"""The watched program behaves as it would alone, and files are whole or absent."""

import contextlib
import fcntl
import json
import os
import pty
import resource
import signal
import struct
import subprocess
import termios

from support import PROGRAM, SENDER, WatchTest, kernels, process, wait_for

WAITING = "print('ready', flush=True); import sys; sys.stdin.readline()\n"
# It counts one signal's arrivals for a while after the first.
COUNTING = """
import signal, sys, time
number = int(sys.argv[1])
signal.pthread_sigmask(signal.SIG_BLOCK, [number])
print('ready', flush=True)
signal.sigwait([number])
sys.exit(11 if signal.sigtimedwait([number], 0.5) else 10)
"""


class Passing(WatchTest):
    def test_streams_arguments_and_status(self):
        words = ["--json", "[a,b]", "", "--", "a b", "$HOME", "-h"]
        script = "import sys; print(sys.stdin.read(), sys.argv[1:]); print('oh', file=sys.stderr); sys.exit(7)"
        child = self.start(script, words=words)
        out, messages = child.communicate("typed")
        self.assertEqual((child.returncode, out), (7, f"typed {words}\n"))
        self.assertTrue(messages.startswith("oh\n"))

    def test_json_moves_its_output_aside(self):
        run = self.watch("print('hello'); raise SystemExit(3)", status=3)
        self.assertEqual((run["exit_status"], run["kernels"], run["transfers"], run["dropped"]), (3, [], [], 0))
        self.assertRegex(self.messages, "(?s)^hello\n.*(never started CUDA|there is no GPU|made without CUPTI)")

    def test_it_inherits_what_it_would_alone(self):
        def prepare():
            signal.signal(signal.SIGHUP, signal.SIG_IGN)
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])

        with open(self.folder / "extra", "w") as extra:
            # The last seven digits leave out the signals that the C library keeps for itself.
            masks = ["sed", "-nE", r"s/^Sig(Blk|Ign).*(.{7})$/\2/p", "/proc/self/status"]
            for command in (masks, ["ls", "/proc/self/fd"]):
                alone, watched = (
                    subprocess.run(
                        [*before, *command],
                        capture_output=True,
                        check=True,
                        cwd=self.folder,
                        pass_fds=[extra.fileno()],
                        preexec_fn=prepare,
                    ).stdout
                    for before in ([], [PROGRAM, "watch", "--no-window", "--trace", "t.json", "--"])
                )
                self.assertEqual(watched, alone)

    def test_signals_arrive_once(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGQUIT):
            child = self.start(COUNTING, words=[str(int(number))])
            child.stdout.readline()
            child.send_signal(number)
            self.assertEqual(child.wait(), 10)

    def test_a_crash_passes_through_and_keeps_the_records(self):
        script = self.sending(process(kernels([5000] * 3)).removesuffix("end\n")) + "os.kill(os.getpid(), 9)"
        run = self.watch(script, "--trace", "t.json", "--report", "r.html", status=-9)
        self.assertEqual((run["exit_status"], run["kernels"][0]["calls"]), (137, 3))
        self.assertIn("test (process 5) ended abruptly", self.messages)
        self.assertEqual(len(json.loads((self.folder / "t.json").read_text())["traceEvents"]), 5)
        self.assertIn("signal 9", (self.folder / "r.html").read_text())

    def test_it_outlives_warplight_which_leaves_the_old_files(self):
        (self.folder / "t.json").write_text("old")
        child = self.start(WAITING + "print('alive')", "--trace", "t.json", "--report", "r.html")
        child.stdout.readline()
        child.kill()
        self.assertEqual(child.communicate("\n")[0], "alive\n")
        self.assertEqual([(path.name, path.read_text()) for path in self.folder.iterdir()], [("t.json", "old")])

    def test_a_full_disk_is_a_failure_and_leaves_the_old_files(self):
        def fill_the_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        for flag, name in (("--trace", "t.json"), ("--report", "r.html")):
            (self.folder / name).write_text("old")
            run = self.watch(
                self.sending(process(kernels([5000] * 99))), flag, name, status=1, preexec_fn=fill_the_disk
            )
            self.assertEqual((run["kernels"][0]["calls"], (self.folder / name).read_text()), (99, "old"))
            self.assertIn(f"{name}: cannot write it", self.messages)

    def test_wrong_calls_are_refused_before_it_runs(self):
        (self.folder / "config.json").write_text("mine")
        for arguments, status, words in (
            (["touch", "ran"], 2, "after --"),
            (["touch", "-c", "ran"], 2, "after --"),
            (["--"], 2, "after --"),
            (["--trace", "train.py", "--", "touch", "ran"], 2, "ends in .json"),
            (["--trace", "./config.json", "--", "touch", "ran", "", "config.json"], 2, "would replace"),
            (["--report", "none/r.html", "--", "touch", "ran"], 1, "there is no folder none"),
            (["--trace", "t.json", "--", "./nothing"], 127, "./nothing cannot be started"),
        ):
            done = self.call("watch", "--no-window", *arguments)
            self.assertEqual(done.returncode, status, arguments)
            self.assertIn(words, done.stderr)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["config.json"])

    def test_another_profiler_keeps_its_place(self):
        script = "import os; print(os.environ['CUDA_INJECTION64_PATH'])"
        self.watch(script, env=os.environ | {"CUDA_INJECTION64_PATH": "/other.so"})
        self.assertRegex(self.messages, "^/other.so\n.*another profiler")

    def test_a_process_that_stays_behind_is_not_waited_for(self):
        script = SENDER + "send('process 5 helper\\n')\nif os.fork() == 0:\n os.close(1); os.close(2); link.recv(1)"
        self.watch(script)
        self.assertIn("helper (process 5) is still running", self.messages)


class Terminal(WatchTest):
    def start_in_terminal(self, script, **options):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        os.set_blocking(ours, False)
        self.terminal, self.shown = ours, b""
        child = self.start(
            script,
            **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
            env=os.environ | {"TERM": "xterm"},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
            **options,
        )
        os.close(theirs)
        return child

    def shows(self, text):
        with contextlib.suppress(OSError):
            self.shown += os.read(self.terminal, 1 << 16)
        return text in self.shown

    def test_the_ranking_refreshes_below_the_output(self):
        script = self.sending(process(kernels([5000] * 3), "a\x1b[2J\x9bb").removesuffix("end\n"))
        child = self.start_in_terminal(script + f"input(); send({kernels([5000] * 1231)!r}); input()")
        wait_for(lambda: self.shows(rb"a\x1b[2J\x9bb"))
        self.assertIn(b"\x1b[1;12r", self.shown)
        os.write(self.terminal, b"\n")
        wait_for(lambda: self.shows(b"1,234"))
        os.write(self.terminal, b"\n")
        wait_for(lambda: self.shows(b"ended abruptly"))
        self.assertEqual(child.wait(), 0)
        self.assertGreater(self.shown.rindex(b"\x1b[r"), self.shown.rindex(b"\x1b[1;12r"))
        self.assertNotIn(b"\x1b[2J", self.shown)

    def test_control_z_gives_the_whole_terminal_back(self):
        child = self.start_in_terminal("input()")
        wait_for(lambda: self.shows(b"Waiting"))
        self.shown = b""
        os.write(self.terminal, b"\x1a")
        wait_for(lambda: self.shows(b"\x1b[r"))
        os.killpg(child.pid, signal.SIGCONT)
        wait_for(lambda: self.shows(b"\x1b[12A"))
        os.write(self.terminal, b"\n")
        self.assertEqual(child.wait(), 0)

    def test_control_c_arrives_once(self):
        child = self.start_in_terminal(COUNTING, words=[str(int(signal.SIGINT))])
        wait_for(lambda: self.shows(b"ready"))
        os.write(self.terminal, b"\x03")
        self.assertEqual(child.wait(), 10)
