"""Videos in and out, beside what ffmpeg makes of the same files."""

import os
import resource
import signal
import subprocess
import time
import unittest

import numpy as np
from clips import X264, ClipTest, numbered, numbers_in
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from program import PROGRAM

X265 = ("-c:v", "libx265", "-crf", "12", "-x265-params", "log-level=none:keyint=12")
KINDS = {
    "a.mp4": X264,
    "open.mp4": (*X264, "-x264-params", "open-gop=1"),
    "fragments.mp4": (*X264, "-movflags", "frag_keyframe+empty_moov"),
    "a.MOV": (*X265, "-pix_fmt", "yuv420p"),
    "a.mkv": X264,
    "a.webm": ("-c:v", "libvpx-vp9", "-pix_fmt", "yuv420p", "-g", "12", "-crf", "10"),
    "vp8.webm": ("-c:v", "libvpx", "-g", "12", "-b:v", "1M"),
    "a.avi": ("-c:v", "mjpeg", "-q:v", "2"),
    "h264.avi": X264,
    "mpeg4.avi": ("-c:v", "mpeg4", "-q:v", "2", "-bf", "2"),
    "raw.avi": ("-c:v", "rawvideo", "-pix_fmt", "bgr24"),
    "a.gif": ("-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse"),
}
UNEVEN = ("-vf", "settb=1/1000,setpts=N*20+floor(N/3)*70", "-vsync", "passthrough", "-enc_time_base", "1:1000")
NO_EDIT_LIST = ("-use_editlist", "0", "-bf", "0")  # That of ffmpeg 7 would end before the last of uneven frames.
CLICK = ("-f", "lavfi", "-i", "aevalsrc=sin(4000*t)*between(t\\,1\\,1.1):d=2")


class Reading(ClipTest):
    def test_every_frame_comes_once_and_in_order_from_any_start(self):
        for name, arguments in KINDS.items():
            with self.subTest(name):
                self.encode(name, numbered(100), *arguments, rate=25)
                info = self.json("info", name)
                self.assertEqual((info["frames"], info["fps"], info["axes"]), (100, 25, "TYXC"))
                frames = self.result(name)
                self.assertEqual(numbers_in(frames), list(range(100)))
                self.assert_near(frames, self.decode(name), 2.5)
                for first in (11, 59, 95):
                    assert_array_equal(self.result(name, f"pick:t={first}-{first + 4}"), frames[first : first + 5])
                assert_array_equal(self.result(name, flags=["--page", 38]), frames[37])

    def test_grey_and_transparency(self):
        grey = numbered(3).astype(np.uint16) * 200
        self.encode("a.mkv", grey, "-c:v", "ffv1", "-pix_fmt", "gray16le")
        stored = np.frombuffer(self.ffmpeg("-i", "a.mkv", "-f", "rawvideo", "-"), np.uint16)
        assert_array_equal(self.result("a.mkv"), stored.reshape(3, 64, 96))
        self.ffmpeg("-f", "lavfi", "-i", "color=red@0.5:s=32x32:d=0.2,format=rgba", "-pix_fmt", "yuva420p", "a.webm")
        assert_allclose(self.result("a.webm")[2, 9, 9], [255, 0, 0, 127], atol=3)

    def test_a_change_of_size_is_told(self):
        parts = [self.encode(f"{side}.ts", numbered(9, side, 64), *X264, "-bf", "0") for side in (96, 128)]
        (self.folder / "list").write_text("".join(f"file {name}\n" for name in parts))
        self.ffmpeg("-f", "concat", "-i", "list", "-c", "copy", "a.mkv")
        self.assertIn("changes its size", self.call("run", "a.mkv", "-o", "a.npy").stderr)
        self.assertEqual(numbers_in(np.load(self.folder / "a.npy")), 2 * list(range(9)))
        self.assertNotIn("size", self.call("run", self.encode("b.mp4", numbered(3, 97, 65), "-c:v", "libx264")).stderr)

    def test_an_edit_hides_the_frames_before_it(self):
        self.ffmpeg("-ss", 0.5, "-i", self.encode("a.mp4", numbered(60)), "-c", "copy", "cut.mp4")
        self.assertEqual(numbers_in(self.result("cut.mp4", "invert", "invert")), list(range(15, 60)))

    def test_rotation(self):
        self.encode("a.mp4", numbered(3))
        data = (self.folder / "a.mp4").read_bytes()
        matrix = data.index(b"tkhd") + 44
        for a, b, c, d in ((0, 1, -1, 0), (-1, 0, 0, -1), (0, -1, 1, 0), (-1, 0, 0, 1)):
            numbers = (np.array([a, b, 0, c, d], ">i4") * 65536).astype(">i4").tobytes()
            (self.folder / "b.mp4").write_bytes(data[:matrix] + numbers + data[matrix + 20 :])
            size = (96, 64) if a else (64, 96)
            self.assert_near(self.result("b.mp4", "median:radius=1"), self.decode("b.mp4", *size), 2.5)
            self.assert_near(self.decode(self.convert("b.mp4", "c.mp4"), *size), self.decode("b.mp4", *size), 5)

    def test_matrices_ranges_and_depths(self):
        truth = numbered(2)
        for matrix, tag in (("bt709", "bt709"), ("bt601", "smpte170m"), ("bt2020", "bt2020nc")):
            for scope in ("tv", "pc"):
                for pixels in ("yuv420p", "yuv420p10le", "yuv444p"):
                    with self.subTest(matrix=matrix, range=scope, pixels=pixels):
                        colour = f"scale=out_color_matrix={matrix}:out_range={scope}:flags=accurate_rnd,format={pixels}"
                        tags = ("-colorspace", tag, "-color_range", scope)
                        frames = self.result(self.encode("a.mp4", truth, *X265, "-vf", colour, *tags), "flip", "flip")
                        self.assertEqual(frames.dtype, np.uint16 if "10" in pixels else np.uint8)
                        self.assert_near(frames / np.iinfo(frames.dtype).max * 255, truth, 3)

    @unittest.skipUnless(os.environ.get("WARPLIGHT_EXPECT_GPU"), "no GPU")
    def test_nvdec_gives_the_picture_that_ffmpeg_does(self):
        truth = numbered(60, 424, 250)
        deep = (*X265, "-pix_fmt", "yuv420p10le")
        for name, arguments in (("a.mp4", X264), ("a.mkv", X264), ("a.MOV", KINDS["a.MOV"]), ("b.mkv", deep)):
            for pick in ("pick", "pick:t=40-50"):
                with self.subTest(name=name, pick=pick):
                    frames = self.result(self.encode(name, truth, *arguments), pick)
                    self.assertEqual(self.report["video"]["decoder"], "NVDEC")
                    assert_allclose(frames, self.result(name, pick, limits={"WARPLIGHT_GPU_CODECS": "0"}), atol=1)
                    self.assertEqual(self.report["video"]["decoder"], "ffmpeg")
        edges = self.result("a.mp4", "sobel")
        measured = self.json("run", "a.mp4", "--op", "sobel")["result"]
        assert_allclose(measured["mean"], edges.mean((0, 1, 2), np.float64))
        assert_allclose(measured["max"], edges.max((0, 1, 2)))

    def test_a_table_has_a_row_for_each_frame_or_object_with_its_time(self):
        self.encode("a.mkv", numbered(20), *X264, *UNEVEN)
        mask = ("crop:x=0,y=0,width=96,height=8", "grayscale", "threshold")
        counts = self.table("a.mkv", *mask, "count")
        stripes = [len(f"{number:b}".replace("0", " ").split()) for number in range(20)]
        self.assertEqual(list(counts["count"]), stripes)
        assert_allclose(counts["time_s"], self.times("a.mkv"))
        self.assertEqual(list(self.table("a.mkv", *mask, "regions")["t"]), list(np.repeat(range(20), stripes)))

    def test_a_cut_off_video_says_how_far_it_got(self):
        whole = {**KINDS, "first.mp4": (*X264, "-movflags", "faststart"), "live.mkv": (*X264, "-live", "1")}
        for name in ("first.mp4", "fragments.mp4", "a.mkv", "live.mkv", "a.webm", "a.avi", "a.gif", "a.mp4"):
            with self.subTest(name):
                file = self.folder / self.encode(name, numbered(100), *whole[name])
                file.write_bytes(file.read_bytes()[: file.stat().st_size * 2 // 3])
                said = r"[\d.]+ kB, before its index" if name == "a.mp4" else r"[3-8]\d( of 100)? frames"
                self.assertRegex(self.refusal("run", name, "-o", "out.mp4"), f"{name}: .* cut off after {said}")
                self.assertFalse((self.folder / "out.mp4").exists())

    def test_damage_in_the_middle_is_an_error(self):
        file = self.folder / self.encode("a.mp4", numbered(100, 320, 240))
        packet = self.probe("a.mp4", "-show_packets")["packets"][48]
        data = bytearray(file.read_bytes())
        start, size = int(packet["pos"]) + 40, int(packet["size"]) - 40
        data[start : start + size] = b"\xff" * size
        file.write_bytes(data)
        for _ in range(5):  # ffmpeg's threads notice it in more than one way.
            self.assertRegex(self.refusal("run", "a.mp4", "--op", "invert", "-o", "b.mp4"), r"damaged after \d+ of 100")
        self.assertFalse((self.folder / "b.mp4").exists())

    def test_no_name_and_no_content_is_an_order_to_ffmpeg(self):
        self.encode("secret.mp4", numbered(9))
        for name in ("-version.mp4", "concat:secret.mp4", "a%03d b;$(c)'.mp4"):
            self.convert(f"./{self.encode(name, numbered(4))}", f"./{name}.mkv")
            self.assertEqual(self.json("info", f"./{name}.mkv")["frames"], 4)
        for start in (b"", b"\0\0\0\x10ftypisom\0\0\0\0\n"):
            (self.folder / "list.mp4").write_bytes(start + b"ffconcat version 1.0\nfile secret.mp4\n")
            self.assertIn("list.mp4: ", self.refusal("info", "list.mp4"))

    def test_without_ffmpeg_the_message_says_so(self):
        done = self.call("info", self.encode("a.mp4", numbered(2)), limits={"PATH": str(self.folder)})
        self.assertEqual(done.returncode, 1)
        self.assertIn("apt install ffmpeg", done.stderr)


class Writing(ClipTest):
    def test_every_container_keeps_the_frames_and_their_times(self):
        self.encode("even.mkv", numbered(30), rate="30000/1001")
        self.encode("uneven.mp4", numbered(30), *X264, *UNEVEN, *NO_EDIT_LIST)
        for source in ("even.mkv", "uneven.mp4"):
            for name in ("b.mp4", "b.mov", "b.mkv", "b.webm", "b.avi", "b.gif"):
                with self.subTest(source=source, name=name):
                    frames = self.decode(self.convert(source, name, "invert"))
                    self.assertEqual(numbers_in(255 - frames), list(range(30)))
                    self.assert_near(255 - frames, numbered(30), 14 if name == "b.gif" else 6)
                    assert_allclose(self.times(name), self.times(source), atol=0.006 if name == "b.gif" else 0.001)

    def test_a_gif_is_never_faster_than_players_can_show(self):
        self.convert(self.encode("a.mp4", numbered(30), rate=120), "b.gif")
        assert_allclose(self.times("b.gif"), np.arange(30) * 0.02)

    def test_a_pause_on_the_last_frame(self):
        first, *rest = map(Image.fromarray, numbered(5))
        first.save(self.folder / "a.gif", save_all=True, append_images=rest, duration=[100, 100, 100, 100, 3000])
        for name in ("b.gif", "b.mp4", "b.mkv", "b.webm"):
            with self.subTest(name):
                seconds = float(self.probe(self.convert("a.gif", name))["format"]["duration"])
                self.assertAlmostEqual(seconds, 3.4, delta=0.01)
                self.assertEqual(numbers_in(self.decode(name)), list(range(5)))

    def test_sound_that_a_format_does_not_take_as_it_is(self):
        for source, name, sound in (
            ("a.mkv", "b.webm", ("-af", "aformat=channel_layouts=5.1(side)", "-c:a", "ac3")),
            ("a.avi", "b.mp4", ("-ar", 11025, "-c:a", "mp3")),
        ):
            self.convert(self.encode(source, numbered(60), *CLICK, *sound, "-c:v", "mjpeg"), name)
            self.assertEqual(len(self.probe(name)["streams"]), 2)

    def test_a_late_start_is_not_rounded_to_a_frame(self):
        slow = self.encode("a.mp4", numbered(6), rate=2)
        self.ffmpeg("-itsoffset", 0.26, "-i", slow, *CLICK, "-c:v", "copy", "-c:a", "pcm_s16le", "late.mkv")
        for name in ("b.mp4", "b.mkv", "b.webm"):
            self.assertAlmostEqual(self.click_after_first_frame(self.convert("late.mkv", name)), 0.74, delta=0.01)

    def test_large_uneven_frames_keep_the_last_one(self):
        self.encode("a.mp4", numbered(7, 1920, 1080), *X264, *UNEVEN, "-preset", "ultrafast", *NO_EDIT_LIST)
        assert_allclose(self.times(self.convert("a.mp4", "b.mp4")), self.times("a.mp4"))

    def test_ten_bits_and_their_colours(self):
        ramp = np.broadcast_to(np.linspace(30000, 34000, 96).astype(np.uint16)[:, None], (3, 64, 96, 3))
        tags = {"color_primaries": "bt2020", "color_transfer": "smpte2084", "color_space": "bt2020nc"}
        named = ("-vf", "setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc")
        self.encode("a.mkv", ramp, "-c:v", "ffv1", "-pix_fmt", "yuv420p10le", *named)
        stream = self.probe(self.convert("a.mkv", "b.mp4", "flip", "flip"))["streams"][0]
        self.assertEqual(stream, stream | tags | {"pix_fmt": "yuv420p10le"})
        self.assert_near(self.result("b.mp4"), self.result("a.mkv"), 80)

    def click_after_first_frame(self, name):
        raw = self.ffmpeg("-copyts", "-i", name, "-af", "aresample=8000:async=1:first_pts=0", "-f", "f32le", "-")
        return np.argmax(np.abs(np.frombuffer(raw, np.float32)) > 0.3) / 8000 - self.times(name)[0]

    def test_sound_stays_in_step(self):
        self.encode("a.mp4", numbered(60), *CLICK, *X264)
        self.ffmpeg("-itsoffset", 0.25, "-i", "a.mp4", *CLICK, "-c:v", "copy", "-map", "0:v", "-map", 1, "late.mkv")
        for source, steps, seconds in (("a.mp4", (), 1), ("a.mp4", ("pick:t=21-50",), 0.3), ("late.mkv", (), 0.75)):
            for name in ("b.mp4", "b.mkv", "b.webm", "b.avi"):
                with self.subTest(source=source, steps=steps, name=name):
                    self.convert(source, name, "gaussian", *steps)
                    self.assertAlmostEqual(self.click_after_first_frame(name), seconds, delta=0.025)
        self.encode("long.mp4", numbered(200), *(word.replace("1\\,1.1):d=2", "5\\,5.1):d=7") for word in CLICK), *X264)
        self.convert("long.mp4", "b.mp4", "pick:t=135-179")
        self.assertAlmostEqual(self.click_after_first_frame("b.mp4"), 0.5, delta=0.005)
        self.assertAlmostEqual(float(self.probe("b.mp4")["format"]["duration"]), 1.5, delta=0.03)
        copied = ("-map", "0:a", "-c", "copy", "-f", "data", "-")
        self.assertEqual(
            self.ffmpeg("-i", self.convert("a.mp4", "b.mov"), *copied), self.ffmpeg("-i", "a.mp4", *copied)
        )

    def test_the_location_is_left_out_unless_it_is_asked_for(self):
        self.encode("a.mp4", numbered(2), *X264, "-metadata", "title=-y", "-metadata", "location=+48.8577+002.2950/")
        for which, kept in (("keep", {"title"}), ("all", {"title", "location"}), ("none", set())):
            tags = self.probe(self.convert("a.mp4", "b.mp4", flags=["--metadata", which]))["format"]["tags"]
            self.assertEqual(kept, {"title", "location"} & set(tags))

    def test_a_series_of_measurements_has_one_range(self):
        series = np.repeat(np.float32([100.5, 200, 300]), 33 * 47).reshape(3, 33, 47)
        self.convert(series, "b.mp4", flags=["--axes", "TYX", "--role", "measurement"])
        assert_allclose(self.decode("b.mp4", 47, 33)[:, 9, 9, 1], [0, 127, 255], atol=2)

    def start(self, name, **options):
        (self.folder / name).write_text("old")
        command = [PROGRAM, "run", "sample:orbits", "--device", "cpu", "-o", name]
        return subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)

    def assert_nothing_was_lost(self, process, name):
        process.communicate()
        self.assertNotEqual(process.returncode, 0)
        self.assertEqual([(path.name, path.read_text()) for path in self.folder.iterdir()], [(name, "old")])
        (self.folder / name).unlink()

    def test_a_full_disk_leaves_the_old_file(self):
        def fill_the_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

        for name in ("b.mp4", "b.mkv", "b.avi"):
            self.assert_nothing_was_lost(self.start(name, preexec_fn=fill_the_disk), name)

    def test_a_signal_leaves_the_old_file_and_no_ffmpeg(self):
        for number in (signal.SIGINT, signal.SIGKILL):
            process = self.start("b.mp4", start_new_session=True)
            children = ""
            while not children and process.poll() is None:
                children = subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True, check=False).stdout
            time.sleep(0.3)
            os.killpg(process.pid, number)
            self.assert_nothing_was_lost(process, "b.mp4")
            alive = ["pgrep", "-s", str(process.pid), "-r", "R,S,D"]
            deadline = time.monotonic() + 30
            while subprocess.run(alive, capture_output=True, check=False).stdout:
                self.assertLess(time.monotonic(), deadline)

    def test_memory_does_not_grow_with_the_length(self):
        def peak_kb(seconds):
            self.ffmpeg("-f", "lavfi", "-i", f"testsrc2=s=320x240:d={seconds}", "-preset", "ultrafast", "a.mp4")
            command = [PROGRAM, "run", "a.mp4", "--op", "gaussian", "--op", "temporal_median", "-o", "b.mp4"]
            env = os.environ | {"ASAN_OPTIONS": "quarantine_size_mb=0"}  # ASan would hold freed memory back.
            with subprocess.Popen(command, cwd=self.folder, env=env, stdout=subprocess.DEVNULL) as process:
                _, status, usage = os.wait4(process.pid, 0)
            self.assertEqual(status, 0)
            return usage.ru_maxrss

        self.assertLess(peak_kb(40) - peak_kb(4), 30_000)
