"""wl.show and wl_show with a real window in a process of its own. The window's tests check what it draws."""

import contextlib
import os
import shutil
import signal
import socket
import struct
import subprocess
import time
from pathlib import Path

from support import PROGRAM, ROOT, FolderTest, wait_for

LOOP = """
print(flush=True)
for step in range(10**9):
    wl.show(np.full((300, 400), step, "f4"), name="frames"); wl.show(step, name="steps")
    if step % 100 == 0: print(step, flush=True)
    time.sleep(0.002)"""


class LiveTest(FolderTest):
    def setUp(self):
        if "DISPLAY" not in os.environ or not shutil.which("xdotool"):
            self.skipTest("there is no display, or no xdotool")
        super().setUp()
        homes = ("XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME")
        self.environment = os.environ | dict.fromkeys(homes, str(self.folder))
        self.addCleanup(self.kill_window)

    def sockets(self):
        return list(self.folder.glob("warplight/live-*"))

    def window(self):
        """The id of the process that listens in this test's own folder."""
        for path in self.sockets():
            with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as probe, contextlib.suppress(OSError):
                probe.connect(str(path))
                return struct.unpack("3i", probe.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0]

    def kill_window(self):
        if window := self.window():
            os.kill(window, signal.SIGKILL)
            wait_for(lambda: not self.window())

    def has_title(self, title):
        """Whether this test's own window has it. An earlier test's may still be on the display."""
        window = self.window()
        search = ["xdotool", "search", "--all", "--pid", str(window), "--name", f"^{title} "]
        return window is not None and subprocess.run(search, capture_output=True).returncode == 0


class Live(LiveTest):
    def test_the_window_outlives_its_script_and_serves_the_next(self):
        self.script("wl.show(np.eye(9), name='layer 1/weights')", env=self.environment)
        window = self.window()
        wait_for(lambda: self.has_title("layer 1/weights"))
        self.script("wl.show(np.eye(9), name='other'); wl.flush()", env=self.environment)
        wait_for(lambda: self.has_title("other"))
        self.assertEqual(self.window(), window)
        self.assertEqual((self.folder / "warplight").stat().st_mode & 0o777, 0o700)

    def test_a_killed_script_leaves_the_window_whole(self):
        script = self.start_script(LOOP, env=self.environment)
        wait_for(lambda: self.has_title("frames"))
        window = self.window()
        script.kill()
        self.script("wl.show(np.eye(9), name='frames'); wl.flush()", env=self.environment)
        self.assertEqual(self.window(), window)

    def test_a_stopped_or_killed_window_does_not_hold_the_script_up(self):
        script = self.start_script(LOOP, env=self.environment)
        wait_for(lambda: self.has_title("frames"))
        window = self.window()
        for number in (signal.SIGSTOP, signal.SIGKILL):
            os.kill(window, number)
            os.read(script.stdout.fileno(), 1 << 16)
            for _ in range(5):
                start = time.monotonic()
                self.assertTrue(os.read(script.stdout.fileno(), 1 << 16))
                self.assertLess(time.monotonic() - start, 3)
        wait_for(lambda: not self.sockets())
        self.assertFalse(Path(f"/proc/{window}/fd").exists() and os.listdir(f"/proc/{window}/fd"))

    def test_what_cannot_be_shown_is_an_error(self):
        code = "try: {}; wl.flush()\nexcept wl.Error as error: print(error)"
        for call, changed, cause in (
            ("wl.show(np.eye(2), name='')", {}, "printable text"),
            ("wl.show({'a': [1]})", {}, "images and dense matrices"),
            ("wl.show(np.eye(2))", {"DISPLAY": ":64999"}, "the window did not open"),
        ):
            self.assertIn(cause, self.script(code.format(call), env=self.environment | changed))

    def test_a_c_program_builds_against_the_installed_package(self):
        build, prefix = Path(PROGRAM).parent, self.folder / "prefix"
        if not (build / "cmake_install.cmake").exists():
            self.skipTest("this is no build tree")
        for command in (
            ["cmake", "--install", build, "--prefix", prefix, "--component", "main"],
            ["cmake", "-GNinja", "-S", ROOT / "examples", "-B", "examples", f"-DCMAKE_PREFIX_PATH={prefix}"],
            ["cmake", "--build", "examples"],
        ):
            done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        done = subprocess.run([self.folder / "examples/count"], env=self.environment, capture_output=True, text=True)
        self.assertEqual((done.stdout, done.stderr), ("12 discs\n", ""))
        self.assertEqual(os.readlink(f"/proc/{self.window()}/exe"), str(prefix / "bin/warplight"))
        wait_for(lambda: self.has_title("discs"))
