"""A camera, behind the system calls of Video4Linux: see support/camera/stand_in.cpp."""

import os

import numpy as np
from clips import ClipTest
from numpy.testing import assert_allclose


class Camera(ClipTest):
    def plug_in(self, content=b"YUYV"):
        self.plug = self.folder / "plug"
        self.plug.write_bytes(content)
        return {
            "LD_PRELOAD": os.environ["WARPLIGHT_CAMERA_STAND_IN"],
            "CAMERA_STAND_IN": str(self.plug),
            "ASAN_OPTIONS": "verify_asan_link_order=0",
        }

    def numbers(self, frames):
        return np.rint(frames[:, 9, 9, 1] / 255 * 219).astype(int)

    def test_every_raw_format_gives_its_colours_and_frames_in_order(self):
        for name in (b"YUYV", b"UYVY", b"NV12", b"YU12"):
            with self.subTest(name):
                frames = self.result("camera:77", "pick:t=0-9", limits=self.plug_in(name))
                self.assertEqual(frames.shape, (10, 48, 64, 3))
                assert_allclose(frames[:, 5:, 40:].reshape(-1, 3) - [254, 0, 0], 0, atol=1)
                self.assertTrue((np.diff(self.numbers(frames)) % 220 > 0).all())

    def test_damaged_jpeg_frames_are_dropped(self):
        picture = np.random.default_rng(1).integers(0, 255, (48, 64, 3), np.uint8)
        camera = self.plug_in(self.convert(picture, "a.jpg").read_bytes())
        frames = self.result("camera:77", "pick:t=0-5", limits=camera)
        self.assertGreater(self.report["video"]["dropped"], 1)
        self.assertTrue((frames == self.result("a.jpg")).all())

    def test_the_newest_frame_wins(self):
        slow = ("resize:scale=16", "median:radius=15", "resize:scale=0.0625")
        frames = self.result("camera:77", "pick:t=0-7", *slow, flags=["--device", "cpu"], limits=self.plug_in())
        self.assertGreater(self.report["video"]["dropped"], 0)
        self.assertGreater((np.diff(self.numbers(frames)) % 220).max(), 1)

    def test_it_records_through_steps_over_time_and_a_users_formula(self):
        steps = ("pick:t=0-19", "running_mean", "expr:code=1-a")
        self.convert("camera:77", "a.mp4", *steps, limits=self.plug_in())
        frames = self.decode("a.mp4", 64, 48)
        self.assertEqual(len(frames), 20)
        assert_allclose(frames[:, 20, 50] - [0, 255, 255], 0, atol=4)

    def test_work_without_an_end_is_refused(self):
        for steps in (("-o", "a.mp4"), ("--op", "grayscale", "--op", "count"), ("--op", "project:axis=t")):
            self.assertIn("pick:t=0-299", self.call("run", "camera:77", *steps, limits=self.plug_in()).stderr)
        info = self.json("info", "camera:77", limits=self.plug_in())
        self.assertEqual((info["frames"], info["fps"], info["width"]), (None, 100, 64))

    def test_unplugging_it_is_a_message(self):
        camera = self.plug_in() | {"CAMERA_UNPLUGS_AT": "100"}
        done = self.call("run", "camera:77", "--op", "pick:t=0-9999", "-o", "a.mp4", limits=camera)
        self.assertEqual(done.returncode, 1)
        self.assertIn("camera:77: the camera was unplugged", done.stderr)
        self.assertEqual(list(self.folder.iterdir()), [])
        self.assertIn("no such camera", self.call("info", "camera:77", limits=camera).stderr)
