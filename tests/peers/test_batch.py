"""A batch goes on after an interruption, and its JPEG files do not depend on who decodes them."""

import os
import signal
import subprocess
import unittest.mock

import numpy as np
from clips import ClipTest, numbered
from numpy.testing import assert_array_equal
from PIL import Image, ImageCms
from program import PROGRAM, blobs, noise

ON_CPU = {"WARPLIGHT_GPU_CODECS": "0"}


class Resume(ClipTest):
    def setUp(self):
        super().setUp()
        state = unittest.mock.patch.dict(os.environ, XDG_STATE_HOME=str(self.folder / "state"))
        state.start()
        self.addCleanup(state.stop)
        (self.folder / "in").mkdir()
        self.images = [noise((300, 400), np.uint8, seed) for seed in range(40)]
        for i, image in enumerate(self.images):
            Image.fromarray(image).save(self.folder / f"in/{i}.png")

    def interrupt(self, number, *arguments):
        with subprocess.Popen([PROGRAM, "batch", *arguments], cwd=self.folder, stderr=subprocess.PIPE) as process:
            while not process.stderr.readline().startswith(b"[5/"):
                self.assertIsNone(process.poll())
            process.send_signal(number)
        self.assertNotEqual(process.returncode, 0)

    def test_no_step_runs_twice_on_a_file_that_it_replaces(self):
        batch = ("in", "--op", "invert", "--out-dir", "in", "--overwrite")
        self.assertIn("no record", self.refusal("batch", *batch, "--resume"))
        self.interrupt(signal.SIGKILL, *batch)
        self.assertGreaterEqual(self.json("batch", *batch, "--resume")["skipped"], 5)
        self.assertEqual(self.json("batch", *batch, "--resume")["skipped"], 40)
        for i, image in enumerate(self.images):
            assert_array_equal(Image.open(self.folder / f"in/{i}.png"), 255 - image)

    def test_the_sheet_has_the_rows_of_the_earlier_run(self):
        batch = ("in", "--op", "median:radius=3", "--op", "threshold", "--op", "count", "--table")
        self.json("batch", *batch, "whole.csv")
        self.interrupt(signal.SIGINT, *batch, "parts.csv")
        self.assertGreaterEqual(self.json("batch", *batch, "parts.csv", "--resume")["skipped"], 5)
        self.assertEqual((self.folder / "parts.csv").read_text(), (self.folder / "whole.csv").read_text())

    def test_whatever_has_changed_is_done_again(self):
        batch = ("batch", "in", "--out-dir", "out", "--resume", "--op")
        report = self.json(*batch, "gaussian")
        self.assertEqual((report["skipped"], len(os.listdir(self.folder / "out"))), (0, 40))
        self.assertTrue(
            all(report["stage_ms"][stage] > 0 for stage in ("read", "decode", "kernels", "encode", "write"))
        )
        (self.folder / "out/3.png").unlink()
        (self.folder / "out/4.png").write_text("spoilt")
        Image.fromarray(self.images[0]).save(self.folder / "in/5.png")
        again = [file["file"] for file in self.json(*batch, "gaussian")["files"] if not file.get("skipped")]
        self.assertEqual(again, ["in/3.png", "in/4.png", "in/5.png"])
        self.assertEqual(self.json(*batch, "gaussian:sigma=3")["skipped"], 0)
        self.assertEqual(self.json(*batch, "gaussian")["skipped"], 0)

    def test_videos_are_taken_when_they_are_meant(self):
        self.encode("in/a.mkv", numbered(5))
        batch = ("--op", "invert", "--out-dir", "out")
        self.assertEqual([file["file"] for file in self.json("batch", "in", *batch)["passed_over"]], ["in/a.mkv"])
        self.json("batch", "in/a.mkv", *batch)
        self.assert_near(255 - self.decode("out/a.mkv"), numbered(5), 6)


@unittest.skipUnless(os.environ.get("WARPLIGHT_EXPECT_GPU"), "no GPU")
class Jpeg(ClipTest):
    def setUp(self):
        super().setUp()
        (self.folder / "in").mkdir()
        self.photo = Image.fromarray((np.stack([blobs((203, 301), seed) for seed in range(3)], -1) * 255).astype("u1"))

    def both_ways(self, *arguments):
        command = ("batch", "in", "--op", "flip", *arguments, "--out-dir")
        return [self.call(*command, name, limits=limits) for name, limits in (("gpu", {}), ("cpu", ON_CPU))]

    def test_pixels_orientation_colour_and_metadata(self):
        profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        for turn in range(1, 9):
            for colour in range(3):
                exif = Image.Exif()
                exif.update({274: turn, 315: "An author"})
                options = {"exif": exif, "dpi": (100, 200), "icc_profile": profile, "optimize": turn % 2 == 0}
                self.photo.save(self.folder / f"in/{turn}{colour}.jpg", subsampling=colour, **options)
        self.photo.save(self.folder / "in/progressive.jpg", progressive=True)
        self.photo.convert("L").save(self.folder / "in/grey.jpg")
        self.photo.convert("CMYK").save(self.folder / "in/inks.jpg")
        for extension, said, most in (("png", "decoded 24 and encoded 0", 4), ("jpg", "decoded 24 and encoded 26", 20)):
            self.assertIn(said, self.both_ways("--format", extension)[0].stderr)
            for file in (self.folder / "cpu").glob(f"*.{extension}"):
                with (
                    self.subTest(file.name),
                    Image.open(file) as cpu,
                    Image.open(self.folder / "gpu" / file.name) as gpu,
                ):
                    self.assertEqual((gpu.info, gpu.size), (cpu.info, cpu.size))
                    self.assertEqual(getattr(gpu, "quantization", 0), getattr(cpu, "quantization", 0))
                    difference = np.abs(np.int16(gpu) - np.int16(cpu))
                    self.assertLessEqual(difference.max(), most)
                    self.assertLess(difference.mean(), most / 8)

    def test_the_same_files_are_refused(self):
        self.photo.save(self.folder / "a.jpg")
        whole = (self.folder / "a.jpg").read_bytes()
        draw = np.random.default_rng(1)
        for i in range(300):
            data = bytearray(whole)
            at = draw.integers(2, len(data) if i % 2 else 700)
            data[at : len(data) if i % 9 == 0 else at + i % 3] = draw.bytes(i % 4)
            (self.folder / f"in/{i}.jpg").write_bytes(data)
        on_gpu, on_cpu = (
            {line.split("] ")[1] for line in done.stderr.splitlines() if "failed" in line} for done in self.both_ways()
        )
        self.assertGreater(len(on_cpu), 50)
        self.assertEqual(on_gpu, on_cpu)
